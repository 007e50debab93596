//! Parses scripts: steps joined by `,` and `+`.

use std::ops::Range;

use super::mistakes::{self, excerpt};
use super::signs::{Signs, after, is_name_part, run_end, sign_at, skip_space, trim};
use super::{Call, NESTING_LIMIT, Script, arguments};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::syntax::{Snippet, Word};

const JOINING: &str = "join steps with `,` (one after another) or `+` (at the same time)";

/// Parses a script. Steps with mistakes are reported and left out.
pub fn parse_script(snippet: &Snippet, problems: &mut Diagnostics) -> Script {
    Parser::new(snippet, problems).sequence()
}

/// Parses exactly one `name` or `name(arguments)`.
pub fn parse_call(snippet: &Snippet, problems: &mut Diagnostics) -> Option<Call> {
    const FORM: &str = "write one name, or a name with its arguments in brackets: `name(a, b)`";
    let mut parser = Parser::new(snippet, problems);
    let text = parser.text;
    if !parser.at_name() {
        parser.fail(trim(text, 0..text.len()), "a name is missing here", FORM);
        return None;
    }
    let call = parser.call()?;
    let rest = trim(text, parser.at..text.len());
    if rest.is_empty() || after(text, rest.start, ',') == Some(rest.end) {
        return Some(call);
    }
    let (name, extra) = (excerpt(&call.name.text), excerpt(&text[rest.clone()]));
    if call.span == call.name.span && parser.at_name_part() {
        parser.fail(rest, "arguments need brackets", format!("write `{name}({extra})`"));
    } else {
        parser.fail(rest, format!("did not expect `{extra}` after `{name}`"), FORM);
    }
    None
}

struct Parser<'a> {
    snippet: &'a Snippet,
    text: &'a str,
    at: usize,
    signs: Signs<'a>,
    depth: usize,
    /// Whether a mistake took the rest of the text with it, so that brackets left open are no news.
    given_up: bool,
    problems: &'a mut Diagnostics,
}

impl<'a> Parser<'a> {
    fn new(snippet: &'a Snippet, problems: &'a mut Diagnostics) -> Self {
        let text = snippet.text();
        Self { snippet, text, at: 0, signs: Signs::new(text), depth: 0, given_up: false, problems }
    }

    /// Moves to the next sign, and gives it.
    fn peek(&mut self) -> Option<char> {
        self.at = skip_space(self.text, self.at);
        sign_at(self.text, self.at).map(|(sign, _)| sign)
    }

    /// Passes the next sign, and gives its place.
    fn take(&mut self) -> Range<usize> {
        let start = self.at;
        self.at = sign_at(self.text, start).map_or(start, |(_, end)| end);
        start..self.at
    }

    fn at_end(&mut self) -> bool {
        self.peek().is_none_or(|sign| sign == ')' && self.depth > 0)
    }

    fn at_name_part(&mut self) -> bool {
        self.peek().is_some_and(is_name_part)
    }

    fn at_name(&mut self) -> bool {
        self.at_name_part() && sign_at(self.text, self.at).is_some_and(|(sign, _)| !sign.is_ascii_digit())
    }

    fn fail(&mut self, range: Range<usize>, message: impl Into<String>, help: impl Into<String>) {
        self.problems.push(Diagnostic::error(self.snippet.span_of(range), message).help(help));
        if self.problems.is_full() {
            self.give_up();
        }
    }

    fn give_up(&mut self) {
        self.at = self.text.len();
        self.given_up = true;
    }

    fn sequence(&mut self) -> Script {
        let mut members = Vec::new();
        while !self.at_end() {
            members.extend(self.together());
            if !self.at_end() {
                self.separator();
            }
        }
        join(members, Script::Sequence)
    }

    /// Passes the comma after a step, or reports what stands in its place.
    fn separator(&mut self) {
        let Some(sign) = self.peek() else { return };
        if sign == ',' {
            self.take();
        } else if self.at_name() {
            let name = self.at..self.name_end();
            let message = format!("a comma is missing before `{}`", excerpt(&self.text[name.clone()]));
            self.fail(name, message, JOINING);
        } else if matches!(sign, ';' | '。' | '&' | '|') {
            let start = self.at;
            self.at = run_end(self.text, start, |next| next == sign);
            self.fail(start..self.at, format!("`{sign}` does not join steps"), JOINING);
        } else {
            let junk = self.skip_junk();
            let help = match sign {
                ')' => "no bracket is open here; remove it",
                '*' | '×' => "to do a step several times, write `repeat(3, step)`",
                _ => JOINING,
            };
            self.fail(
                junk.clone(),
                format!("did not expect `{}` after a step", excerpt(&self.text[junk])),
                help,
            );
            if matches!(self.peek(), Some(',' | '+')) {
                self.take();
            }
        }
    }

    fn together(&mut self) -> Option<Script> {
        let mut members = Vec::from_iter(self.step());
        while self.peek() == Some('+') {
            let plus = self.take();
            if self.at_end() || self.peek() == Some(',') {
                self.fail(plus, "a step is missing after `+`", "add the step, or remove the `+`");
            } else {
                members.extend(self.step());
            }
        }
        Some(join(members, Script::Together)).filter(|script| !matches!(script, Script::Empty))
    }

    fn step(&mut self) -> Option<Script> {
        match self.peek()? {
            '(' => self.bracketed(),
            sign @ (',' | '+') => {
                let place = self.at..after(self.text, self.at, sign)?;
                self.fail(
                    place,
                    format!("a step is missing before `{sign}`"),
                    format!("add the step, or remove the `{sign}`"),
                );
                None
            }
            _ if self.at_name() => self.named_step().map(Script::Call),
            sign => {
                let junk = self.skip_junk();
                let help = match sign {
                    '[' | '{' => "steps are grouped with round brackets: `(a, b)`",
                    '"' | '\'' | '“' | '「' => "the steps of a script need no quotes",
                    _ => "a step is a name with its arguments in brackets, such as `move(10, 20)`",
                };
                self.fail(junk.clone(), format!("`{}` is not a step", excerpt(&self.text[junk])), help);
                None
            }
        }
    }

    fn bracketed(&mut self) -> Option<Script> {
        let opener = self.take();
        let opener = self.snippet.span_of(opener);
        if self.depth == NESTING_LIMIT {
            self.problems.push(mistakes::too_deep(opener));
            self.give_up();
            return None;
        }
        self.depth += 1;
        let inside = self.sequence();
        self.depth -= 1;
        if self.take().is_empty() && !self.given_up {
            self.problems.push(mistakes::unclosed(opener, '('));
            self.give_up();
        }
        match inside {
            Script::Empty => None,
            Script::Sequence(_) => Some(inside),
            // Brackets end the names that are given inside them, so they are not simply left out.
            only => Some(Script::Sequence(vec![only])),
        }
    }

    /// A call, unless its arguments turn out to follow it without their brackets.
    fn named_step(&mut self) -> Option<Call> {
        let start = self.at;
        let call = self.call()?;
        if call.span == call.name.span && self.assignment(start, &call.name.text) {
            return None;
        }
        let next_is_call = self.at_name() && after(self.text, self.name_end(), '(').is_some();
        let ends = self.peek().is_none_or(|sign| ",+);。&|*×".contains(sign));
        if call.span != call.name.span || next_is_call || ends {
            return Some(call);
        }
        let other = if self.at_name() { ", or put a comma between two steps" } else { "" };
        let rest = self.skip_junk();
        let (name, extra) = (excerpt(&call.name.text), excerpt(&self.text[rest.clone()]));
        let extra = extra.trim_start_matches([':', '：', '[', '【', ' ']).trim_end_matches([']', '】']);
        self.fail(rest, "arguments need round brackets", format!("write `{name}({extra})`{other}"));
        None
    }

    /// Reports and passes `name = value` or `name += value`, if that is what follows the name.
    fn assignment(&mut self, start: usize, name: &str) -> bool {
        let operator = sign_at(self.text, self.at).filter(|(sign, _)| "+-*/".contains(*sign));
        let Some(value) = after(self.text, operator.map_or(self.at, |(_, end)| end), '=') else {
            return false;
        };
        let mut end = self.skip_junk().end;
        while self.peek() == Some('+') {
            end = self.skip_junk().end;
        }
        let (name, value) = (excerpt(name), excerpt(self.text[value..end].trim()));
        let value = match operator {
            Some((operator, _)) => mistakes::spelled_out(&name, operator, &value),
            None => value,
        };
        let help = format!("to change a value, write `set({name} = {value})`");
        self.fail(start..end, "an assignment is not a step", help);
        true
    }

    /// Nothing is subtracted in a script, so the names in it may hold hyphens, and dots as paths do.
    fn name_end(&self) -> usize {
        let mut end = run_end(self.text, self.at, is_name_part);
        while let Some(('-' | '.', next)) = sign_at(self.text, end)
            && sign_at(self.text, next).is_some_and(|(sign, _)| is_name_part(sign))
        {
            end = run_end(self.text, next, is_name_part);
        }
        end
    }

    fn call(&mut self) -> Option<Call> {
        let start = self.at;
        self.at = self.name_end();
        let name = Word::new(&self.text[start..self.at], self.snippet.span_of(start..self.at));
        if self.peek() != Some('(') {
            return Some(Call { span: name.span, name, arguments: Vec::new() });
        }
        let read = arguments::read(self.snippet, self.signs.resume(self.at), self.depth, self.problems);
        let Some((arguments, end)) = read else {
            self.give_up();
            return None;
        };
        self.at = end;
        Some(Call { name, arguments, span: self.snippet.span_of(start..end) })
    }

    /// Passes at least one sign, and all up to where the next step could start. Gives what it passed.
    fn skip_junk(&mut self) -> Range<usize> {
        let (start, enclosed) = (self.at, self.depth > 0);
        let (mut end, mut depth) = (self.text.len(), 0);
        for sign in self.signs.resume(start) {
            let stops = matches!(sign.sign, ',' | '+') || (enclosed && sign.sign == ')');
            if stops && depth == 0 && sign.start > start {
                end = sign.start;
                break;
            }
            depth = sign.depth + usize::from(matches!(sign.sign, '(' | '[' | '{'));
        }
        self.at = end;
        trim(self.text, start..end)
    }
}

fn join(mut members: Vec<Script>, several: fn(Vec<Script>) -> Script) -> Script {
    if members.len() > 1 { several(members) } else { members.pop().unwrap_or(Script::Empty) }
}
