//! Reads one line of a talk: its indentation, its sign, and the parts that the sign calls for.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{FileId, Span, fold, narrow};
use crate::syntax::Snippet;
use crate::syntax::grammar::is_name_part;
use crate::syntax::signs::{Nesting, is_blank, is_invisible, starts_with_comment, trim};

/// The most characters in a speaker with a mood. What is longer is a sentence that happens to have a colon.
const LONGEST_SPEAKER: usize = 48;
const TAB_WIDTH: usize = 4;

const IF: [&str; 3] = ["if", "如果", "若"];
const ELSE: [&str; 3] = ["else", "否則", "否则"];
const ONCE: [&str; 2] = ["once", "一次"];

/// A line that is neither empty nor a comment.
#[derive(Clone, Debug)]
pub struct Line {
    /// In half-width columns.
    pub indent: usize,
    /// Without the blanks at either end.
    pub span: Span,
    pub kind: LineKind,
}

#[derive(Clone, Debug)]
pub enum LineKind {
    Head(Snippet),
    Say(Speech),
    Steps(Snippet),
    Choice(Choice),
    If(Snippet),
    /// With the condition of `? else if …`.
    Else(Option<Snippet>),
    Jump(Snippet),
}

/// `Speaker (mood): words`
#[derive(Clone, Debug)]
pub struct Speech {
    pub speaker: Option<Snippet>,
    pub mood: Option<Snippet>,
    pub words: Snippet,
}

/// `* words (if condition) (once)`
#[derive(Clone, Debug)]
pub struct Choice {
    pub words: Snippet,
    pub conditions: Vec<Snippet>,
    /// A condition whose bracket is not closed yet.
    pub unfinished: Option<Snippet>,
    pub is_once: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Head,
    Jump,
    Steps,
    Choice,
    Branch,
}

/// A file's lines, whatever their line ends.
pub fn lines(file: FileId, text: &Arc<str>, problems: &mut Diagnostics) -> Vec<Line> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for raw in text.split_inclusive(['\n', '\r']) {
        let content = trim(text, start..start + raw.len());
        let indent = width(&text[start..content.start]);
        start += raw.len();
        if !content.is_empty() && !starts_with_comment(&text[content.clone()]) {
            let content = Snippet::verbatim(file, text, content);
            lines.push(Line { indent, span: content.span(), kind: kind_of(&content, problems) });
        }
    }
    lines
}

fn width(blanks: &str) -> usize {
    blanks.chars().fold(0, |column, blank| match blank {
        '\t' => (column / TAB_WIDTH + 1) * TAB_WIDTH,
        '\u{3000}' => column + 2,
        _ if is_invisible(blank) => column,
        _ => column + 1,
    })
}

/// A part of a snippet, without the blanks at either end.
fn part(text: &Snippet, range: Range<usize>) -> Snippet {
    text.slice(trim(text.text(), range))
}

fn from(text: &Snippet, start: usize) -> Snippet {
    part(text, start..text.text().len())
}

/// A Chinese input method types `》` for `>`, and editors turn `-` into a dash.
fn plain_sign(sign: char) -> char {
    match sign {
        '》' => '>',
        '–' | '—' => '-',
        other => narrow(other),
    }
}

/// The sign that a line starts with, and its length in bytes.
fn sign_of(text: &str) -> Option<(Sign, usize)> {
    let mut signs = text.chars();
    let (first, second) = (signs.next()?, signs.next());
    let both = first.len_utf8() + second.map_or(0, char::len_utf8);
    Some(match (plain_sign(first), second.map(plain_sign)) {
        ('=', Some('=')) => (Sign::Head, both),
        ('-', Some('>')) => (Sign::Jump, both),
        ('→', _) => (Sign::Jump, first.len_utf8()),
        ('>', _) => (Sign::Steps, first.len_utf8()),
        ('*', _) => (Sign::Choice, first.len_utf8()),
        ('?', _) => (Sign::Branch, first.len_utf8()),
        _ => return None,
    })
}

fn kind_of(line: &Snippet, problems: &mut Diagnostics) -> LineKind {
    let text = line.text();
    if let Some(first) = text.chars().next().filter(|&first| narrow(first) == '\\') {
        return LineKind::Say(Speech { speaker: None, mood: None, words: from(line, first.len_utf8()) });
    }
    let Some((sign, length)) = sign_of(text) else { return LineKind::Say(speech(line)) };
    let rest = from(line, length);
    // Nobody says `==` or `->`, so alone on a line those lack their name.
    let is_bare = rest.text().is_empty() && matches!(sign, Sign::Head | Sign::Jump);
    if !text[length..].starts_with(is_blank) && !is_bare {
        if looks_like_code(sign, rest.text()) {
            let sign = &text[..length];
            let problem = Diagnostic::warning(
                line.span(),
                format!("`{sign}` counts only before a space, so this line is said"),
            );
            problems.push(
                problem.help(format!(
                    "put a space after `{sign}`; if these are words, start the line with `\\`"
                )),
            );
        }
        return LineKind::Say(speech(line));
    }
    match sign {
        Sign::Head => {
            let name = rest.text().trim_end_matches(|sign| narrow(sign) == '=');
            LineKind::Head(part(&rest, 0..name.len()))
        }
        Sign::Jump => LineKind::Jump(rest),
        Sign::Steps => LineKind::Steps(rest),
        Sign::Choice => LineKind::Choice(choice(&rest, problems)),
        Sign::Branch => branch(rest),
    }
}

/// Whether what follows a sign with no space was more likely meant as what that sign begins.
fn looks_like_code(sign: Sign, rest: &str) -> bool {
    let rest = fold(rest);
    let is_name = |text: &str| !text.is_empty() && text.chars().all(is_name_part);
    match sign {
        Sign::Head => is_name(rest.trim_matches(['=', ' '])),
        Sign::Jump => is_name(&rest),
        Sign::Steps => rest.split_once('(').is_some_and(|(step, _)| is_name(step)) && rest.ends_with(')'),
        Sign::Branch => {
            ELSE.contains(&&*rest) || rest.starts_with(is_name_part) && rest.contains(['<', '>', '='])
        }
        Sign::Choice => rest.starts_with(is_name_part) && !rest.contains('*'),
    }
}

/// What follows one of some words, if the text starts with it. A Chinese word needs no space after it.
fn after_word(text: &Snippet, words: &[&str]) -> Option<Snippet> {
    words.iter().find_map(|word| {
        let length: usize = text.text().chars().take(word.chars().count()).map(char::len_utf8).sum();
        let (first, rest) = text.text().split_at(length);
        let is_whole = !word.is_ascii() || !rest.starts_with(is_name_part);
        (fold(first) == *word && is_whole).then(|| from(text, length))
    })
}

fn branch(rest: Snippet) -> LineKind {
    match after_word(&rest, &ELSE) {
        Some(after) if after.text().is_empty() => LineKind::Else(None),
        Some(after) if let Some(condition) = after_word(&after, &IF) => LineKind::Else(Some(condition)),
        _ => LineKind::If(rest),
    }
}

fn speech(line: &Snippet) -> Speech {
    let Some(colon) = speakers_colon(line.text()) else {
        return Speech { speaker: None, mood: None, words: line.clone() };
    };
    let (head, words) = (part(line, 0..colon.start), from(line, colon.end));
    let inside = head.text().strip_suffix(|sign| narrow(sign) == ')');
    let bracket = inside.and_then(|inside| {
        Some((inside.len(), inside.char_indices().rfind(|&(_, sign)| narrow(sign) == '(')?))
    });
    let (speaker, mood) = match bracket {
        Some((end, (start, sign))) => {
            (part(&head, 0..start), Some(part(&head, start + sign.len_utf8()..end)))
        }
        None => (head, None),
    };
    let if_any = |text: Snippet| (!text.text().is_empty()).then_some(text);
    Speech { speaker: if_any(speaker), mood: mood.and_then(if_any), words }
}

/// The colon after a speaker. There is none in `12:30`, in `The sign reads:`, or after a whole clause.
fn speakers_colon(text: &str) -> Option<Range<usize>> {
    let mut depth = 0_usize;
    for (at, sign) in text.char_indices().take(LONGEST_SPEAKER) {
        match narrow(sign) {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ',' if depth == 0 && sign != '、' => return None,
            '。' | '"' | '“' | '「' | '『' if depth == 0 => return None,
            ':' if depth == 0 => {
                let end = at + sign.len_utf8();
                let (before, after) = (text[..at].chars().next_back()?, text[end..].chars().next()?);
                let is_time = narrow(before).is_ascii_digit() && narrow(after).is_ascii_digit();
                // Chinese has no spaces, whichever colon it is typed with.
                let is_set_off =
                    is_blank(after) || !(sign.is_ascii() && before.is_ascii() && after.is_ascii());
                return (is_set_off && !is_time).then_some(at..end);
            }
            _ => {}
        }
    }
    None
}

/// `(if …)` and `(once)` may stand before the words or after them. Any other brackets are words.
fn choice(text: &Snippet, problems: &mut Diagnostics) -> Choice {
    let (mut conditions, mut unfinished, mut is_once) = (Vec::new(), None, false);
    let (mut words, mut at) = (0..text.text().len(), 0);
    while let Some((offset, sign)) = text.text()[at..].char_indices().find(|&(_, sign)| narrow(sign) == '(') {
        let open = at + offset;
        at = open + sign.len_utf8();
        let inside = from(text, at);
        let is_condition = after_word(&inside, &IF).is_some();
        if !is_condition && after_word(&inside, &ONCE).is_none() {
            continue;
        }
        let Some(close) = closer(text.text(), open) else {
            let problem = Diagnostic::error(text.span_of(open..at), "this `(` is never closed");
            problems.push(problem.help("add the `)` that ends it"));
            (words.end, unfinished) = (words.end.min(open), after_word(&inside, &IF));
            break;
        };
        let inside = part(text, at..close.start);
        at = close.end;
        let is_first = trim(text.text(), words.start..open).is_empty();
        let rest = from(text, at);
        let is_last = rest.text().is_empty() || rest.text().starts_with(|sign| narrow(sign) == '(');
        if !is_first && !is_last {
            continue;
        }
        match (after_word(&inside, &IF), after_word(&inside, &ONCE)) {
            (Some(condition), _) => conditions.push(condition),
            (_, Some(after)) if after.text().is_empty() => is_once = true,
            _ => continue,
        }
        if is_first {
            words.start = at;
        } else {
            words.end = words.end.min(open);
        }
    }
    Choice { words: part(text, words), conditions, unfinished, is_once }
}

/// The bracket that closes the one at `open`.
fn closer(text: &str, open: usize) -> Option<Range<usize>> {
    let mut nesting = Nesting::default();
    text[open..].char_indices().find_map(|(at, sign)| {
        nesting.pass(at, sign);
        nesting.is_outside().then(|| open + at..open + at + sign.len_utf8())
    })
}
