//! Keeps pace with the RON parser, to know where each key and value is. It checks nothing; the parser does.

use std::ops::Range;

use crate::source::narrow;
use crate::syntax::signs::is_blank;

pub struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
}

/// The start of the next key or value.
pub enum Ahead {
    String {
        inside: Range<usize>,
        end: usize,
    },
    /// A number or a word.
    Bare(Range<usize>),
    /// An opening bracket, after a name that may be empty.
    Bracket {
        name: Range<usize>,
        inside: usize,
    },
}

impl<'a> Cursor<'a> {
    /// Starts after any attributes, such as `#![enable(implicit_some)]`.
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self { text, at: 0 };
        cursor.skip(&[]);
        while cursor.rest().starts_with("#!") {
            cursor.at += cursor.rest().find(']').map_or(2, |end| end + 1);
            cursor.skip(&[]);
        }
        cursor
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Moves to the next key or value, and looks at it.
    pub fn ahead(&mut self) -> Ahead {
        self.skip(&[',', ':']);
        if let Some(string) = self.string() {
            return string;
        }
        let ends_word = |sign: char| is_blank(sign) || ",:()[]{}/\"".contains(narrow(sign));
        let name = self.at..self.at + self.rest().find(ends_word).unwrap_or(self.rest().len());
        let after = self.moved_to(name.end);
        let is_word = self.rest().starts_with(|first: char| first.is_alphabetic() || first == '_');
        let brackets: &[char] = match (name.is_empty(), is_word) {
            (true, _) => &['(', '[', '{'],
            (false, true) => &['('],
            (false, false) => &[],
        };
        if after.rest().starts_with(brackets) {
            Ahead::Bracket { name, inside: after.at + 1 }
        } else {
            Ahead::Bare(name)
        }
    }

    /// Moves past the bracket that ends a table or a list, if it is there, and tells where that is.
    pub fn close(&mut self) -> usize {
        let before = self.at;
        self.skip(&[',']);
        self.at = if self.rest().starts_with([')', ']', '}']) { self.at + 1 } else { before };
        self.at
    }

    /// A cursor at the first token from an offset on.
    pub fn moved_to(&self, at: usize) -> Self {
        let mut cursor = Self { text: self.text, at };
        cursor.skip(&[]);
        cursor
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn string(&self) -> Option<Ahead> {
        let rest = self.rest();
        let (open, close, length) = if let Some(raw) = rest.strip_prefix('r') {
            let hashes = raw.len() - raw.trim_start_matches('#').len();
            let inside = raw[hashes..].strip_prefix('"')?;
            (hashes + 2, hashes + 1, inside.find(&format!("\"{}", &raw[..hashes])))
        } else {
            let quote = rest.bytes().next().filter(|first| b"\"'".contains(first))?;
            let mut escaped = false;
            let closes = |byte| {
                let was_escaped = std::mem::replace(&mut escaped, false);
                escaped = !was_escaped && byte == b'\\';
                !was_escaped && byte == quote
            };
            (1, 1, rest[1..].bytes().position(closes))
        };
        let start = self.at + open;
        let end = length.map_or(start, |length| start + length + close);
        Some(Ahead::String { inside: start..start + length.unwrap_or(0), end })
    }

    /// Skips white space, comments and the given signs.
    pub fn skip(&mut self, signs: &[char]) {
        loop {
            let rest = self.rest().trim_start_matches(|sign| is_space(sign) || signs.contains(&sign));
            self.at = self.text.len() - rest.len();
            if rest.starts_with("//") {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else if let Some(length) = block_comment_length(rest.as_bytes()) {
                self.at += length;
            } else {
                return;
            }
        }
    }
}

/// What RON counts as white space.
fn is_space(sign: char) -> bool {
    matches!(sign, '\t'..='\r' | ' ' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// Block comments nest.
fn block_comment_length(text: &[u8]) -> Option<usize> {
    let mut rest = text.strip_prefix(b"/*")?;
    let mut depth = 1_usize;
    while depth > 0 {
        (depth, rest) = match rest {
            [b'/', b'*', rest @ ..] => (depth + 1, rest),
            [b'*', b'/', rest @ ..] => (depth - 1, rest),
            [_, rest @ ..] => (depth, rest),
            [] => return None,
        };
    }
    Some(text.len() - rest.len())
}
