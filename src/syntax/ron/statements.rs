//! A RON file's statements, which go on past its mistakes.
//!
//! The `ron` crate stops at the first mistake and tells no places, so this walk is led by the cursor that
//! follows that crate during a load. Tokens, strings and keys are therefore the loader's own. What is added
//! here is only the way on after a mistake: a token that fits nowhere is skipped, and a string or a list that
//! was left open ends before the next line that starts with a key.

use std::ops::Range;

use super::cursor::{Ahead, Cursor};
use super::{is_call, key_path};
use crate::syntax::builder::Builder;
use crate::syntax::statement::{DEEPEST, Recorder, Segment};
use crate::syntax::{Quoting, Snippet, Written, literal};

const CLOSERS: [char; 3] = [')', ']', '}'];

pub(in crate::syntax) fn record(builder: &mut Builder, recorder: &mut Recorder) {
    let text = literal::with_line_feeds(builder.text);
    let mut walk = Walk { builder, recorder, text: &text, cursor: Cursor::new(&text) };
    if let Ahead::Bracket { inside, .. } = walk.cursor.ahead() {
        walk.cursor.at = inside;
        walk.entries();
    }
}

struct Walk<'w, 'a> {
    builder: &'w mut Builder<'a>,
    recorder: &'w mut Recorder,
    text: &'w str,
    cursor: Cursor<'w>,
}

impl Walk<'_, '_> {
    /// Moves past blanks, comments and `skipped`, and gives the next character.
    fn peek(&mut self, skipped: &[char]) -> Option<char> {
        self.cursor.skip(skipped);
        // The cursor stops before a comment that is never closed.
        self.cursor.rest().chars().next().filter(|_| !self.cursor.rest().starts_with("/*"))
    }

    /// Passes the next token, or one character that is none. Gives it with its start.
    fn take(&mut self) -> (usize, Ahead) {
        let token = self.cursor.ahead();
        let start = self.cursor.at;
        let token = match token {
            Ahead::String { inside, end } => self.ended_string(inside, end),
            Ahead::Bare(range) if range.is_empty() => {
                Ahead::Bare(start..self.text.ceil_char_boundary(start + 1))
            }
            other => other,
        };
        self.cursor.at = match &token {
            Ahead::String { end, .. } => *end,
            Ahead::Bare(range) => range.end,
            Ahead::Bracket { inside, .. } => *inside,
        };
        (start, token)
    }

    /// A string has lost its closing quote if it has none, or if what follows that cannot follow a string.
    fn ended_string(&self, inside: Range<usize>, end: usize) -> Ahead {
        let is_unclosed = end == inside.start;
        let next = self.cursor.moved_to(end).rest().chars().next();
        if !is_unclosed && next.is_none_or(|next| ",:)]}".contains(next)) {
            return Ahead::String { inside, end };
        }
        let limit = if is_unclosed { self.text.len() } else { inside.end };
        let mut line_ends =
            self.text[inside.start..limit].match_indices('\n').map(|(at, _)| inside.start + at);
        match line_ends.find(|&at| self.is_before_key(at)) {
            Some(end) => Ahead::String { inside: inside.start..end, end },
            None => Ahead::String { inside: inside.start..limit, end: end.max(limit) },
        }
    }

    /// Whether the line after the line end at an offset starts with `name:`.
    fn is_before_key(&self, line_end: usize) -> bool {
        let line = self.text[line_end + 1..].trim_start_matches([' ', '\t']);
        let rest = line.trim_start_matches(|sign: char| sign.is_alphanumeric() || sign == '_');
        rest.len() < line.len() && rest.trim_start_matches(' ').starts_with(':')
    }

    /// Reads entries, and the bracket that closes them.
    fn entries(&mut self) {
        while let Some(next) = self.peek(&[',', ':']) {
            if CLOSERS.contains(&next) {
                self.cursor.at += 1;
                return;
            }
            self.entry();
        }
    }

    fn entry(&mut self) {
        let (start, token) = self.take();
        let (decoded, range, in_string) = match token {
            Ahead::String { inside, .. } => (self.decoded(start, inside.clone()), inside, true),
            Ahead::Bare(range) => {
                let name = self.text[range.clone()].trim_start_matches("r#");
                (name.to_owned(), range.end - name.len()..range.end, false)
            }
            Ahead::Bracket { .. } => return self.items(|_, _, _| {}),
        };
        let Some(path) = key_path(self.builder, self.recorder.section(), &decoded, range) else { return };
        self.recorder
            .key(path.iter().map(|word| Segment::new(word, in_string)).collect(), start..self.cursor.at);
        if matches!(self.peek(&[]), Some(':' | '=')) {
            self.cursor.at += 1;
            self.value();
        }
    }

    fn value(&mut self) {
        let mut options = 0;
        self.recorder.value(self.cursor.at..self.cursor.at);
        while self.peek(&[]).is_some_and(|next| !",:)]}".contains(next)) {
            let (start, token) = self.take();
            match token {
                // `Some(1)` is 1.
                Ahead::Bracket { name, .. } if &self.text[name.clone()] == "Some" => {
                    options += 1;
                    continue;
                }
                Ahead::Bracket { name, inside } => self.bracket(name, inside),
                token => {
                    self.scalar(start, token, false);
                    self.recorder.value(start..self.cursor.at);
                }
            }
            break;
        }
        for _ in 0..options {
            self.cursor.close();
        }
    }

    fn bracket(&mut self, name: Range<usize>, inside: usize) {
        let is_call = is_call(&self.text[name.clone()]);
        if self.is_table(inside, is_call) && self.recorder.depth() < DEEPEST {
            self.recorder.open_table(inside);
            self.entries();
            self.recorder.close_table(self.cursor.at);
            return;
        }
        if is_call {
            self.items(|_, _, _| {});
            self.scalar(name.start, Ahead::Bare(name.start..self.cursor.at), false);
        } else {
            self.items(|walk, start, token| walk.scalar(start, token, true));
        }
        self.recorder.value(name.start..self.cursor.at);
    }

    /// Round brackets hold a table if a `:` follows their first token. If nothing follows it yet, it is more
    /// likely a key than an item.
    fn is_table(&mut self, inside: usize, is_call: bool) -> bool {
        if !self.text[..inside].ends_with('(') {
            return self.text[..inside].ends_with('{');
        }
        let is_table = match self.peek(&[]) {
            None | Some(')') => !is_call,
            Some(first) if first.is_ascii_digit() || "-+.".contains(first) => false,
            Some(_) => match (self.take().1, self.peek(&[])) {
                (Ahead::Bracket { .. }, _) | (_, Some(',' | ')')) => false,
                (_, Some(':')) => true,
                _ => !is_call,
            },
        };
        self.cursor.at = inside;
        is_table
    }

    /// Passes a list and the lists in it. `visit` is given each token with its start.
    fn items(&mut self, visit: impl Fn(&mut Self, usize, Ahead)) {
        let mut depth = 1_usize;
        while depth > 0 {
            let passed = self.cursor.at;
            let next = self.peek(&[',', ':']);
            let line_end = self.text[passed..self.cursor.at].rfind('\n').map(|at| passed + at);
            if next.is_none() || line_end.is_some_and(|at| self.is_before_key(at)) {
                self.cursor.at = passed;
                return;
            }
            if self.cursor.rest().starts_with(CLOSERS) {
                self.cursor.at += 1;
                depth -= 1;
                continue;
            }
            match self.take() {
                (_, Ahead::Bracket { .. }) => depth += 1,
                (start, token) => visit(self, start, token),
            }
        }
    }

    fn scalar(&mut self, start: usize, token: Ahead, in_list: bool) {
        let written = match token {
            Ahead::String { inside, .. } => {
                literal::string(self.builder, &self.decoded(start, inside.clone()), inside)
            }
            Ahead::Bare(range) => {
                Written::Text(Snippet::verbatim(self.builder.file, self.builder.text, range), Quoting::Bare)
            }
            Ahead::Bracket { .. } => return,
        };
        self.recorder.fragment(written, in_list);
    }

    /// What the string that opens at `start` says. One with a bad escape is taken as it stands.
    fn decoded(&self, start: usize, inside: Range<usize>) -> String {
        let written = &self.text[inside];
        if self.text[start..].starts_with('r') || !written.contains('\\') {
            return written.to_owned();
        }
        ron::from_str(&format!("\"{written}\"")).unwrap_or_else(|_| written.to_owned())
    }
}
