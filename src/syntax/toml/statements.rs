//! A TOML file's statements, from the events of the parser that the `toml` crate itself loads with.

use std::ops::Range;

use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{Raw, Source};

use super::inside_quotes;
use crate::syntax::builder::Builder;
use crate::syntax::statement::{DEEPEST, Recorder, Segment};
use crate::syntax::{Quoting, Snippet, Written, key, literal};

pub(in crate::syntax) fn record(builder: &Builder, recorder: &mut Recorder) {
    let text = literal::with_line_feeds(builder.text);
    let mut start = 0;
    for end in restarts(&text).into_iter().chain([text.len()]) {
        let source = Source::new(&text[start..end]);
        let mut events: Vec<Event> = Vec::new();
        let mut guarded = RecursionGuard::new(&mut events, DEEPEST as u32);
        parse_document(&source.lex().into_vec(), &mut guarded, &mut ());
        let mut reader = Reader { builder, recorder, state: State::Between, open: Vec::new() };
        for event in events {
            if let Some(raw) = source.get(event) {
                reader.read(event, raw, start + event.span().start()..start + event.span().end());
            }
        }
        reader.finish(end);
        start = end;
    }
}

/// Where to start the parser afresh.
///
/// A bracket that is never closed makes the parser take all the rest of the file for its contents. But a line
/// such as `key = 1` or `[name]` cannot stand in a list, so it shows that the bracket was left open by mistake.
/// A file without errors has no such line, and is parsed in one piece.
fn restarts(text: &str) -> Vec<usize> {
    let tokens = Source::new(text).lex().into_vec();
    let (mut restarts, mut open, mut previous) = (Vec::new(), Vec::new(), TokenKind::Newline);
    for whole in tokens.split_inclusive(|token| token.kind() == TokenKind::Newline) {
        let is_blank = |kind| matches!(kind, TokenKind::Whitespace | TokenKind::Comment | TokenKind::Newline);
        let line: Vec<Token> = whole.iter().copied().filter(|token| !is_blank(token.kind())).collect();
        let awaits_key = open.last() == Some(&TokenKind::LeftCurlyBracket)
            && matches!(previous, TokenKind::LeftCurlyBracket | TokenKind::Comma);
        if !open.is_empty() && (is_header(text, &line) || is_pair(&line) && !awaits_key) {
            restarts.push(whole[0].span().start());
            open.clear();
        }
        for token in line {
            previous = token.kind();
            match previous {
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => open.push(previous),
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => _ = open.pop(),
                _ => {}
            }
        }
    }
    restarts
}

fn is_pair(line: &[Token]) -> bool {
    let is_in_key = |kind| {
        matches!(kind, TokenKind::Atom | TokenKind::Dot | TokenKind::BasicString | TokenKind::LiteralString)
    };
    line.iter().map(Token::kind).find(|&kind| !is_in_key(kind)) == Some(TokenKind::Equals)
}

fn is_header(text: &str, line: &[Token]) -> bool {
    let [bracket, name, ..] = line else { return false };
    let name = &text[name.span().start()..name.span().end()];
    bracket.kind() == TokenKind::LeftSquareBracket
        && name.starts_with(char::is_alphabetic)
        && !["true", "false", "inf", "nan"].contains(&name)
}

/// What is being read.
enum State {
    Between,
    /// A dotted name, of a header or a key.
    Names {
        is_header: bool,
        segments: Vec<Segment>,
        range: Range<usize>,
        after_dot: bool,
    },
    /// What follows an `=`, and where it starts if it has.
    Value(Option<usize>),
}

/// A bracket that is open.
#[derive(PartialEq, Eq)]
enum Open {
    Table,
    /// A list, or a table where none can be.
    List,
}

struct Reader<'r, 'a> {
    builder: &'r Builder<'a>,
    recorder: &'r mut Recorder,
    state: State,
    open: Vec<Open>,
}

impl Reader<'_, '_> {
    /// The parser makes up an event with an empty range for what is missing, so its brackets always pair up.
    fn read(&mut self, event: Event, raw: Raw, range: Range<usize>) {
        let in_list = self.open.last() == Some(&Open::List);
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => {
                self.end_names();
                self.state = State::Names { is_header: true, segments: Vec::new(), range, after_dot: true };
            }
            EventKind::StdTableClose | EventKind::ArrayTableClose => {
                if let State::Names { range: whole, .. } = &mut self.state {
                    whole.end = whole.end.max(range.end);
                }
                self.end_names();
            }
            EventKind::SimpleKey if !in_list => self.name(raw, range, event.encoding().is_some()),
            EventKind::KeySep => {
                if let State::Names { after_dot, .. } = &mut self.state {
                    *after_dot = true;
                }
            }
            EventKind::KeyValSep if !in_list => {
                let has_key = matches!(self.state, State::Names { is_header: false, .. });
                self.end_names();
                if has_key && !range.is_empty() {
                    self.recorder.value(range.end..range.end);
                    self.state = State::Value(None);
                }
            }
            EventKind::Scalar if !range.is_empty() => self.scalar(raw, range, event.encoding().is_some()),
            EventKind::InlineTableOpen
                if matches!(self.state, State::Value(None)) && self.recorder.depth() < DEEPEST =>
            {
                self.recorder.open_table(range.end);
                self.open.push(Open::Table);
                self.state = State::Between;
            }
            EventKind::InlineTableOpen | EventKind::ArrayOpen => {
                self.extend_value(range);
                self.open.push(Open::List);
            }
            EventKind::InlineTableClose | EventKind::ArrayClose => self.close(range),
            EventKind::ValueSep if !in_list => self.end_names(),
            EventKind::Newline if self.open.is_empty() => self.end_names(),
            _ => {}
        }
    }

    fn name(&mut self, raw: Raw, token: Range<usize>, in_string: bool) {
        if !matches!(self.state, State::Names { after_dot: true, .. }) {
            self.end_names();
            self.state = State::Names {
                is_header: false,
                segments: Vec::new(),
                range: token.clone(),
                after_dot: false,
            };
        }
        let State::Names { is_header, segments, range, after_dot } = &mut self.state else { return };
        let mut decoded = String::new();
        raw.decode_key(&mut decoded, &mut ());
        let section = self.recorder.section().filter(|_| !*is_header);
        let table = segments.last().map(|segment| segment.name).or(section);
        let path =
            key::foreign(self.builder, table, &decoded, inside_quotes(self.builder.text, token.clone()));
        segments.extend(path.iter().map(|word| Segment::new(word, in_string)));
        range.end = range.end.max(token.end);
        *after_dot = false;
    }

    /// Records the header or key that was being read, if any.
    fn end_names(&mut self) {
        match std::mem::replace(&mut self.state, State::Between) {
            State::Names { segments, .. } if segments.is_empty() => {}
            State::Names { is_header: true, segments, range, .. } => self.recorder.header(segments, range),
            State::Names { is_header: false, segments, range, .. } => self.recorder.key(segments, range),
            State::Between | State::Value(_) => {}
        }
    }

    fn scalar(&mut self, raw: Raw, range: Range<usize>, is_string: bool) {
        if !matches!(self.state, State::Value(_)) {
            return;
        }
        let Builder { file, text, .. } = *self.builder;
        let written = if is_string {
            let mut decoded = String::new();
            _ = raw.decode_scalar(&mut decoded, &mut ());
            literal::string(self.builder, &decoded, inside_quotes(text, range.clone()))
        } else {
            Written::Text(Snippet::verbatim(file, text, range.clone()), Quoting::Bare)
        };
        self.recorder.fragment(written, self.open.last() == Some(&Open::List));
        self.extend_value(range);
    }

    fn extend_value(&mut self, range: Range<usize>) {
        if let (State::Value(start), false) = (&mut self.state, range.is_empty()) {
            self.recorder.value(*start.get_or_insert(range.start)..range.end);
        }
    }

    fn close(&mut self, range: Range<usize>) {
        match self.open.pop() {
            Some(Open::Table) => {
                self.end_names();
                self.recorder.close_table(range.end);
            }
            Some(Open::List) => self.extend_value(range),
            None => {}
        }
    }

    fn finish(mut self, end: usize) {
        while !self.open.is_empty() {
            self.close(end..end);
        }
        self.end_names();
    }
}
