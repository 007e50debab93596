//! The lines of an INI file, and what each looks like by itself.

use std::ops::Range;

use crate::source::narrow;
use crate::syntax::signs::{Nesting, Opener, is_comment_at, is_invisible, starts_with_comment, trim};

/// The lines that are not blank, with any line ends.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    text: &'a str,
    pub at: usize,
}

pub(super) struct Line {
    /// Without the blanks at either end.
    pub range: Range<usize>,
    pub indent: usize,
}

pub(super) enum Shape {
    Comment,
    Section {
        name: Range<usize>,
        rest: Range<usize>,
    },
    Pair {
        key: Range<usize>,
        value: Range<usize>,
    },
    /// `[name`
    UnclosedSection(Opener),
    /// A bracket or quote in a key or a section's name runs to the end of the line.
    Unclosed(Opener),
    Other,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        while self.at < self.text.len() {
            let (start, rest) = (self.at, &self.text.as_bytes()[self.at..]);
            let length = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
            self.at += length + 1;
            let range = trim(self.text, start..start + length);
            if !range.is_empty() {
                return Some(Line { indent: range.start - start, range });
            }
        }
        None
    }
}

impl Line {
    pub fn starts_section(&self, text: &str) -> bool {
        text[self.range.clone()].starts_with(|first| narrow(first) == '[')
    }

    pub fn shape(&self, text: &str) -> Shape {
        let Range { start, end } = self.range;
        if starts_with_comment(&text[start..end]) {
            return Shape::Comment;
        }
        let is_section = self.starts_section(text);
        let mut nesting = Nesting::default();
        let from = nesting.skip_plain(text, start..end).start;
        for (at, sign) in text[from..end].char_indices() {
            let (at, after) = (from + at, from + at + sign.len_utf8());
            if nesting.is_outside() && narrow(sign) == '=' {
                let key = trim(text, start..at);
                return if key.is_empty() {
                    Shape::Other
                } else {
                    Shape::Pair { key, value: trim(text, after..end) }
                };
            }
            if nesting.is_outside() && is_comment_at(text, at) {
                break;
            }
            nesting.pass(at, sign);
            if is_section && nesting.is_outside() {
                return Shape::Section {
                    name: text.ceil_char_boundary(start + 1)..at,
                    rest: trim(text, after..end),
                };
            }
        }
        match nesting.unclosed() {
            Some(opener) if is_section && opener.at == start => Shape::UnclosedSection(opener),
            Some(opener) => Shape::Unclosed(opener),
            None => Shape::Other,
        }
    }

    /// Whether the line looks like a section, and not like a list such as `[1, 2]`.
    pub fn is_plain_section(&self, text: &str) -> bool {
        let Shape::Section { name, rest } = self.shape(text) else { return false };
        let is_list = text[name].contains(|sign| narrow(sign) == ',');
        !is_list && (rest.is_empty() || starts_with_comment(&text[rest]))
    }

    /// Whether the line is neither a key nor a section. A comparison is no key, and `[x for x in list]` no section.
    pub fn may_begin_value(&self, text: &str) -> bool {
        match self.shape(text) {
            Shape::Pair { key, value } => {
                let is_equals = |sign: char| narrow(sign) == '=';
                let touches_equals = text[key.end..].starts_with(is_equals);
                text[value].starts_with(is_equals)
                    || touches_equals && text[key].ends_with(|sign| matches!(narrow(sign), '<' | '>' | '!'))
            }
            Shape::Section { name, .. } => {
                let has = |word: &str| {
                    text[name.clone()].split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
                };
                !self.is_plain_section(text) || !is_plain_key(&text[name.clone()]) || has("for") && has("in")
            }
            _ => true,
        }
    }

    /// Whether the line looks like `key = value`, and not like a comparison.
    pub fn is_plain_pair(&self, text: &str) -> bool {
        let Shape::Pair { key, value } = self.shape(text) else { return false };
        is_plain_key(&text[key]) && !text[value].starts_with(['=', '＝'])
    }
}

/// Whether a text is names and dots, apart from what it has in brackets and quotes.
pub(super) fn is_plain_key(text: &str) -> bool {
    let mut nesting = Nesting::default();
    let fits = |(at, sign): (usize, char)| {
        let was_inside = !nesting.is_outside();
        nesting.pass(at, sign);
        let is_in_names = sign.is_alphanumeric() || sign.is_whitespace() || is_invisible(sign);
        was_inside || !nesting.is_outside() || is_in_names || matches!(narrow(sign), '_' | '-' | '.' | '。')
    };
    !text.is_empty() && text.char_indices().all(fits) && nesting.is_outside()
}
