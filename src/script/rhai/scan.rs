//! Finds the functions in a Rhai file: where each is written, a fingerprint of its code, and the names in it.
//!
//! Rhai's own tree keeps no place for a function, and there is none at all for a file with an error.

use std::ops::Range;

use crate::math::mix;
use crate::source::Name;

/// What `spawn` is called once it has been hidden from Rhai, which reserves the word. It is as long.
pub const SPAWN: &str = "Spawn";

/// One `fn` at the top of a file.
pub struct Scanned {
    pub name: Range<usize>,
    /// Where its last brace ends.
    pub end: usize,
    /// Equal for equal code, whatever its comments and spacing.
    pub fingerprint: u64,
    pub mentions: Vec<Name>,
}

/// A file, scanned.
#[derive(Default)]
pub struct Scan {
    pub functions: Vec<Scanned>,
    /// The fingerprint of all that is outside the functions.
    pub rest: u64,
    /// The text to compile.
    pub text: String,
}

pub fn scan(text: &str) -> Scan {
    let mut scan = Scan { text: text.to_owned(), ..Scan::default() };
    let (mut at, mut depth, mut is_inside, mut previous) = (0, 0_usize, false, "");
    while at < text.len() {
        let (length, counts) = token(&text[at..]);
        let (range, word) = (at..at + length, &text[at..at + length]);
        at += length;
        if !counts {
            continue;
        }
        if word == "spawn" {
            scan.text.replace_range(range.clone(), SPAWN);
        }
        if depth == 0 && previous == "fn" {
            scan.functions.push(Scanned { name: range, end: at, fingerprint: 0, mentions: Vec::new() });
            is_inside = true;
        }
        match scan.functions.last_mut().filter(|_| is_inside) {
            Some(function) => {
                function.end = at;
                function.fingerprint = mix(function.fingerprint, Name::exact(word).0);
                // A text may name a function too: `Fn("nearer")`, or `${score()}`.
                let names = word.split(|letter| !is_name_part(letter)).filter(|name| !name.is_empty());
                function.mentions.extend(names.map(Name::exact));
            }
            None if word != "fn" && word != "private" => scan.rest = mix(scan.rest, Name::exact(word).0),
            None => {}
        }
        depth = (depth + usize::from(word == "{")).saturating_sub(usize::from(word == "}"));
        is_inside &= !(depth == 0 && word == "}");
        previous = word;
    }
    scan
}

/// Each call whose first argument is a quoted text: the function's name, and what is inside the quotes.
#[cfg(any(test, feature = "web"))]
pub fn calls_with_text(text: &str) -> Vec<(&str, &str)> {
    let (mut calls, mut before, mut at) = (Vec::new(), ["", ""], 0);
    while at < text.len() {
        let (length, is_code) = token(&text[at..]);
        let word = &text[at..at + length];
        at += length;
        if !is_code {
            continue;
        }
        if let ([name, "("], Some(inside)) = (before, word.strip_prefix('"')) {
            calls.push((name, inside.trim_end_matches('"')));
        } else if let Some(template) = word.strip_prefix('`') {
            // Such a text has no backtick inside, so this goes one level deep.
            calls.extend(template.split("${").skip(1).flat_map(calls_with_text));
        }
        before = [before[1], word];
    }
    calls
}

fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The length of what a text starts with, and whether that is code rather than space or a comment.
fn token(text: &str) -> (usize, bool) {
    let run = |test: fn(char) -> bool| text.find(|letter| !test(letter)).unwrap_or(text.len());
    match text.chars().next().unwrap_or(' ') {
        _ if text.starts_with("//") => (run(|letter| !matches!(letter, '\n' | '\r')), false),
        _ if text.starts_with("/*") => (block_comment(text.as_bytes()), false),
        quote @ ('"' | '\'' | '`') => (quoted(text.as_bytes(), quote as u8), true),
        first if first.is_whitespace() => (run(char::is_whitespace), false),
        first if is_name_part(first) => (run(is_name_part), true),
        first => (first.len_utf8(), true),
    }
}

/// Such comments nest.
fn block_comment(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        match &text[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}

fn quoted(text: &[u8], quote: u8) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != quote {
        at += if text[at] == b'\\' && quote != b'`' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}
