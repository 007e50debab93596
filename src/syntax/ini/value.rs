//! Finds where an INI value ends, through comments and continued lines.
//!
//! A value goes on while a bracket or quote is open, or its line ends in `,` or `+`. The hard case is a line
//! like `speed = 3` under an open bracket: it may be a named argument, or the next key after a forgotten `)`.
//! The parser takes it for an argument but keeps a checkpoint, and goes back there if the bracket never closes.
//! So one forgotten bracket costs one error and one value, never the rest of the file. Lines that were once
//! searched in vain are not searched again, which keeps a file of such mistakes linear.

use std::ops::Range;

use smallvec::SmallVec;

use super::Parser;
use super::line::Line;
use crate::source::narrow;
use crate::syntax::grammar::unquote;
use crate::syntax::signs::{
    Nesting, closing_quote, is_apostrophe, is_blank, is_comment_at, is_invisible, is_quote,
    starts_with_comment, trim,
};
use crate::syntax::{Quoting, Snippet, Written};

/// A value so far.
#[derive(Default)]
struct PartialValue {
    /// What it has of each line.
    pieces: SmallVec<[Range<usize>; 2]>,
    nesting: Nesting,
    has_invisible: bool,
}

/// Where a value ends if its bracket turns out never to close.
struct Checkpoint {
    pieces: usize,
    nesting: Nesting,
    resume_at: usize,
}

/// How a line stands to the unfinished value above it.
#[derive(PartialEq, Eq)]
enum Next {
    Continues,
    /// It looks like a key or a section, but may be a named argument or an item.
    Ambiguous,
    Ends,
}

impl PartialValue {
    fn take(&mut self, text: &str, range: Range<usize>) {
        let mut end = range.end;
        let rest = self.nesting.skip_plain(text, range.clone());
        for (at, sign) in text[rest.clone()].char_indices() {
            let at = rest.start + at;
            if self.nesting.quote.is_none() && is_comment_at(text, at) {
                end = trim(text, range.start..at).end.max(range.start);
                break;
            }
            self.has_invisible |= is_invisible(sign);
            self.nesting.pass(at, sign);
        }
        self.nesting.pass(end, ' ');
        self.pieces.push(range.start..end);
    }

    /// The last character so far, in its ASCII form.
    fn last(&self, text: &str) -> Option<char> {
        text[self.pieces.last()?.clone()].chars().next_back().map(narrow)
    }

    fn is_unfinished(&self, text: &str) -> bool {
        !self.nesting.is_outside() || matches!(self.last(text), Some(',' | '+'))
    }

    /// Takes the last character off, and tells where it was.
    fn drop_last(&mut self, text: &str) -> Range<usize> {
        let Some(piece) = self.pieces.last_mut() else { return 0..0 };
        let last = text.floor_char_boundary(piece.end - 1)..piece.end;
        piece.end = piece.start + text[piece.start..last.start].trim_end_matches(is_blank).len();
        last
    }
}

impl Parser<'_, '_> {
    /// Passes on to the next line if the value begins there: nothing but a comment follows the `=`, and that line is
    /// indented further and is neither a section nor a key.
    pub(super) fn value_below(&mut self, line: &Line, value: &Range<usize>) -> Option<Line> {
        if !value.is_empty() && !is_comment_at(self.text, value.start) {
            return None;
        }
        let mut ahead = self.lines.clone();
        let below = ahead.find(|line| !is_comment(&self.text[line.range.clone()]))?;
        if below.indent <= line.indent || !below.may_begin_value(self.text) {
            return None;
        }
        self.lines = ahead;
        Some(below)
    }

    /// The value that starts at `range` of `line`, with the lines that continue it.
    pub(super) fn value(&mut self, line: &Line, range: Range<usize>) -> Written {
        let mut value = PartialValue::default();
        value.take(self.text, range);
        self.continue_value(line, &mut value);
        if let Some(opener) = value.nesting.unclosed() {
            self.unclosed(opener);
        } else if value.is_unfinished(self.text) {
            // A comma after every line is a habit from other formats, and can mean nothing else.
            let is_plus = value.last(self.text) == Some('+');
            let last = value.drop_last(self.text);
            if is_plus {
                self.builder.error(last, "nothing follows this `+`", "finish the value, or remove the `+`");
            }
        }
        let snippet = self.join(&value);
        match snippet.text().starts_with(is_quote).then(|| unquote(&snippet)).flatten() {
            Some(inside) => Written::Text(inside, Quoting::Quoted),
            None => Written::Text(snippet, Quoting::Bare),
        }
    }

    /// The same for a key that holds text: the rest of the line, unless all of it is in quotes.
    pub(super) fn text_value(&mut self, line: &Line, range: Range<usize>) -> Written {
        let text = &self.text[range.clone()];
        let mut quoted = 0;
        if let Some(quote) = text.chars().next().filter(|&first| is_quote(first)) {
            let inside = quote.len_utf8();
            match closing_quote(quote, &text[inside..]) {
                Some(close) => quoted = inside + close.end,
                // An apostrophe may start a word, as in 'twas.
                None if is_apostrophe(quote) => {}
                None => return self.value(line, range),
            }
        }
        let starts_comment = |&at: &usize| {
            matches!(self.text.as_bytes()[at], b'#' | b';') && is_comment_at(self.text, at) && text.len() > 1
        };
        let end = (range.start + quoted..range.end).find(starts_comment).unwrap_or(range.end);
        let whole =
            Snippet::verbatim(self.builder.file, self.builder.text, trim(self.text, range.start..end));
        if quoted == 0 {
            return Written::Text(whole, Quoting::Bare);
        }
        let has_wide_comment = text[quoted..].trim_start().starts_with(['＃', '；']);
        let length =
            if has_wide_comment { quoted } else { whole.text().trim_end_matches([',', '，']).len() };
        match unquote(&whole.slice(0..length)) {
            Some(inside) => Written::Text(inside, Quoting::Quoted),
            None => Written::Text(whole, Quoting::Bare),
        }
    }

    fn continue_value(&mut self, first: &Line, value: &mut PartialValue) {
        let mut checkpoint = None;
        while value.is_unfinished(self.text) {
            let mut ahead = self.lines.clone();
            let in_quotes = value.nesting.quote.is_some();
            let Some(line) = ahead.find(|line| in_quotes || !is_comment(&self.text[line.range.clone()]))
            else {
                break;
            };
            match self.next(first, &line, value) {
                Next::Ambiguous if line.range.start >= self.searched_to => {
                    let (pieces, nesting) = (value.pieces.len(), value.nesting);
                    checkpoint.get_or_insert(Checkpoint { pieces, nesting, resume_at: self.lines.at });
                }
                Next::Ambiguous | Next::Ends => break,
                Next::Continues => {}
            }
            self.lines = ahead;
            value.take(self.text, line.range);
            if value.nesting.is_outside() {
                checkpoint = None;
            }
        }
        if let Some(Checkpoint { pieces, nesting, resume_at }) = checkpoint {
            value.pieces.truncate(pieces);
            value.nesting = nesting;
            self.searched_to = std::mem::replace(&mut self.lines.at, resume_at);
        }
    }

    fn next(&self, first: &Line, line: &Line, value: &PartialValue) -> Next {
        let is_pair = line.is_plain_pair(self.text);
        if !is_pair && !line.is_plain_section(self.text) {
            return Next::Continues;
        }
        let may_belong = match value.nesting.quote {
            Some(quote) => {
                let text = &self.text[line.range.clone()];
                closing_quote(quote.sign, text).is_some_and(|close| !text[close.end..].contains(is_quote))
            }
            None => {
                let wants_argument = is_pair && matches!(value.last(self.text), Some(',' | '('));
                value.nesting.depth > 0 && (wants_argument || line.indent > first.indent)
            }
        };
        if may_belong { Next::Ambiguous } else { Next::Ends }
    }

    /// The pieces with a space between them, and without invisible characters outside quotes.
    fn join(&self, value: &PartialValue) -> Snippet {
        if let ([only], false) = (&*value.pieces, value.has_invisible) {
            return Snippet::verbatim(self.builder.file, self.builder.text, only.clone());
        }
        let (mut joined, mut anchors) = (String::new(), Vec::new());
        let mut nesting = Nesting::default();
        for piece in value.pieces.iter().filter(|piece| !piece.is_empty()) {
            if !joined.is_empty() {
                joined.push(' ');
                nesting.pass(piece.start, ' ');
            }
            anchors.push((joined.len() as u32, piece.start as u32));
            for (at, sign) in self.text[piece.clone()].char_indices() {
                if is_invisible(sign) && nesting.quote.is_none() {
                    anchors.push((joined.len() as u32, (piece.start + at + sign.len_utf8()) as u32));
                } else {
                    joined.push(sign);
                    nesting.pass(at, sign);
                }
            }
        }
        if anchors.is_empty() {
            anchors.push((0, value.pieces[0].start as u32));
        }
        Snippet::rebuilt(self.builder.file, &joined, anchors)
    }
}

/// Whether a line in the middle of a value is a comment. One such as `#f00,` is a colour in a list.
fn is_comment(line: &str) -> bool {
    let is_colour = line.strip_prefix('#').is_some_and(|digits| {
        let rest = digits.trim_start_matches(|digit: char| digit.is_ascii_hexdigit());
        let next = rest.trim_start().chars().next().map(narrow);
        matches!(digits.len() - rest.len(), 3 | 4 | 6 | 8)
            && matches!(next, None | Some(',' | ')' | ']' | '#' | ';'))
    });
    starts_with_comment(line) && !is_colour
}
