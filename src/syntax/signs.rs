//! The characters that give a line its shape, in each form in which people type them.

use std::ops::Range;

use crate::source::narrow;

/// Whether a character has no width. These come along when text is pasted from the web or a chat.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub(super) fn is_blank(character: char) -> bool {
    !character.is_ascii_graphic() && (character.is_whitespace() || is_invisible(character))
}

/// How many bytes at the start of `text` are ASCII that cannot quote, nest, split or comment. Most lines
/// have little else, and skipping them is what makes large files quick.
pub(super) fn plain_length(text: &str) -> usize {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'_' | b'-' | b',');
    text.bytes().position(|byte| !is_plain(byte)).unwrap_or(text.len())
}

/// A range of `text` without the blanks at either end.
pub fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches(is_blank);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(is_blank).len()
}

pub(super) fn starts_with_comment(text: &str) -> bool {
    matches!(text.chars().next(), Some('#' | ';' | '＃' | '；'))
}

/// Whether a comment starts at this byte, in the middle of a line.
pub(super) fn is_comment_at(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    starts_with_comment(after) && before.ends_with(is_blank) && after.chars().nth(1).is_none_or(is_blank)
}

pub(super) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '＂' | '＇' | '“' | '”' | '‘' | '’' | '「' | '『')
}

pub(super) fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '＇' | '‘' | '’')
}

/// Editors that curl quotes often curl them the wrong way, so either one of a pair closes.
pub(super) fn closes(quote: char, character: char) -> bool {
    match quote {
        '「' => character == '」',
        '『' => character == '』',
        '“' | '”' => matches!(character, '“' | '”'),
        '‘' | '’' => matches!(character, '‘' | '’'),
        '"' | '\'' => character == quote,
        _ => narrow(character) == narrow(quote),
    }
}

/// Where the quote that closes `quote` is in `text`.
pub(super) fn closing_quote(quote: char, text: &str) -> Option<Range<usize>> {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if closes(quote, character) {
            return Some(at..at + character.len_utf8());
        }
    }
    None
}

/// What is inside `text`, if it is one pair of quotes from end to end.
pub(super) fn inside_quotes(text: &str) -> Option<Range<usize>> {
    let quote = text.chars().next().filter(|&first| is_quote(first))?;
    let start = quote.len_utf8();
    let close = closing_quote(quote, &text[start..])?;
    (start + close.end == text.len()).then_some(start..start + close.start)
}

/// A bracket or quote, and its place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opener {
    pub sign: char,
    pub at: usize,
}

/// Follows brackets and quotes through a text, one character at a time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Nesting {
    pub depth: usize,
    pub quote: Option<Opener>,
    outermost: Option<Opener>,
    escaped: bool,
    /// The quote that the last character closed, if that may yet prove an apostrophe.
    perhaps_open: Option<Opener>,
    previous: char,
}

impl Nesting {
    /// Whether the next character stands outside all brackets and quotes.
    pub fn is_outside(&self) -> bool {
        self.depth == 0 && self.quote.is_none()
    }

    /// The sign to blame if the text ends here.
    pub fn unclosed(&self) -> Option<Opener> {
        self.quote.or(self.outermost.filter(|_| self.depth > 0))
    }

    /// The part of a line that needs passing.
    pub fn skip_plain(&self, text: &str, range: Range<usize>) -> Range<usize> {
        let length = if self.quote.is_none() { plain_length(&text[range.clone()]) } else { 0 };
        // The last one is left, since it decides what a quotation mark after it means.
        range.start + length.saturating_sub(1)..range.end
    }

    pub fn pass(&mut self, at: usize, sign: char) {
        let previous = std::mem::replace(&mut self.previous, sign);
        if let Some(quote) = self.perhaps_open.take().filter(|_| sign.is_ascii_alphabetic()) {
            self.quote = Some(quote);
        }
        if let Some(quote) = self.quote {
            if !self.escaped && closes(quote.sign, sign) {
                self.perhaps_open = self.quote.take().filter(|quote| is_apostrophe(quote.sign));
            }
            self.escaped = !self.escaped && sign == '\\';
            return;
        }
        match narrow(sign) {
            '(' | '[' | '{' => {
                if self.depth == 0 {
                    self.outermost = Some(Opener { sign, at });
                }
                self.depth += 1;
            }
            // Which bracket closes which is the grammar's concern.
            ')' | ']' | '}' => self.depth = self.depth.saturating_sub(1),
            // The marks in `bob's.png` and `5" nail` open nothing.
            '\'' | '’' if previous.is_alphanumeric() => {}
            '"' if previous.is_ascii_digit() => {}
            _ if is_quote(sign) => self.quote = Some(Opener { sign, at }),
            _ => {}
        }
    }
}

impl Opener {
    pub fn range(self) -> Range<usize> {
        self.at..self.at + self.sign.len_utf8()
    }

    /// The grammar's own words, so that the mistake is listed once when it reads the value too.
    pub fn message(self) -> String {
        if is_quote(self.sign) {
            return "this quoted text is never closed".to_owned();
        }
        format!("this `{}` is never closed", narrow(self.sign))
    }

    pub fn help(self) -> String {
        let closer = match narrow(self.sign) {
            '(' => ')',
            '[' => ']',
            '{' => '}',
            '“' => '”',
            '‘' => '’',
            '「' => '」',
            '『' => '』',
            same => same,
        };
        format!("add the `{closer}` that ends it")
    }
}
