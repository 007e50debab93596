//! Compiles records, and decides where a dot may reach into one.
//!
//! A name after a dot must be a key, a var or a child of some actor, which is how `target.hpp` is caught at load.
//! A record can have any field, so that check is lifted, but only in a scene that has records at all, and only where
//! the left side could be one.

use super::Compiler;
use super::blocks::Arguments;
use crate::diagnostic::Diagnostic;
use crate::script::{Expr, Form, Keys, Query, Special, Value, Vocabulary};
use crate::source::{Name, narrow};
use crate::syntax::Word;
use crate::syntax::grammar::{self, ExprKind, is_name_part};

/// The built-in functions that give records, and the built-in names that are one.
const RECORD_FUNCTIONS: [&str; 4] = ["record", "table", "peek", "ray"];
const RECORD_NAMES: [&str; 1] = ["talk"];

/// After these words a bracket begins a value, and is no call.
const BEFORE_VALUES: [&str; 4] = ["and", "or", "in", "not"];

/// Whether a file may make a record. It is asked before any line is compiled, so it only skims the text: for
/// `name =` in round brackets that are no call, and for the built-in sources of records. A wrong yes costs little.
fn makes_records(text: &str, vocabulary: &Vocabulary) -> bool {
    // For each open bracket, whether it is a round one that no name calls.
    let mut open: Vec<bool> = Vec::new();
    // The word before the sign at hand, if only spaces are between them.
    let (mut word, mut is_in_word) = (0..0, false);
    let mut signs = text.char_indices().peekable();
    while let Some((at, typed)) = signs.next() {
        if is_name_part(typed) {
            word = if is_in_word { word.start } else { at }..at + typed.len_utf8();
            is_in_word = true;
            continue;
        }
        let (sign, before) = (narrow(typed), &text[word.clone()]);
        is_in_word = false;
        match sign {
            ' ' | '\t' => continue,
            '(' if gives_record(before, vocabulary) => return true,
            '.' if is_record(before, vocabulary) => return true,
            '(' => open.push(before.is_empty() || BEFORE_VALUES.contains(&before)),
            '[' | '{' => open.push(false),
            ')' | ']' | '}' => _ = open.pop(),
            // The sign after these belongs to a comparison.
            '<' | '>' | '!' => _ = signs.next_if(|&(_, next)| narrow(next) == '='),
            '=' if signs.next_if(|&(_, next)| narrow(next) == '=').is_some() => {}
            '=' if open.last() == Some(&true) => return true,
            '#' | ';' if text[..at].ends_with('\n') || at == 0 => {
                while signs.next_if(|&(_, next)| next != '\n').is_some() {}
            }
            _ => {}
        }
        word = 0..0;
    }
    false
}

fn gives_record(word: &str, vocabulary: &Vocabulary) -> bool {
    let function = vocabulary.function(Name::new(word));
    function.is_some_and(|(_, function)| RECORD_FUNCTIONS.contains(&function.names.first()))
}

fn is_record(word: &str, vocabulary: &Vocabulary) -> bool {
    let Some(special) = vocabulary.special(Name::new(word)) else { return false };
    let mut names = crate::script::SPECIALS.iter().filter(|(own, ..)| *own == special);
    names.any(|(_, names, _)| RECORD_NAMES.contains(&names.first()))
}

impl Compiler<'_> {
    pub fn look_for_records(&self) {
        let mut files = self.sources.files();
        self.names.has_records.get_or_init(|| files.any(|file| makes_records(&file.text, self.vocabulary)));
    }

    pub(super) fn may_be_record(&self, whole: &Expr) -> bool {
        match &whole.form {
            Form::Constant(value) => matches!(value, Value::Record(_)),
            Form::Record(..) => true,
            Form::Actor(_) | Form::Key(_) | Form::Worn(..) | Form::Tuple(_) | Form::List(_) => false,
            Form::Special(
                Special::Own | Special::Parent | Special::Stage | Special::Other | Special::Caller,
            ) => false,
            Form::Special(Special::Normal | Special::Mouse) => false,
            Form::Query(Query::Nearest | Query::Touching | Query::At, _) => false,
            // A key or a child of an actor.
            Form::Field(_, field) if field.spelling.is_none() && !self.names.vars.has(field.name) => false,
            _ => self.names.has_records.get() == Some(&true) && !self.current.is_plain_string,
        }
    }

    /// `(name = "Sword", atk = 5)`
    pub(super) fn record<'p>(&mut self, fields: impl Iterator<Item = (&'p Word, &'p grammar::Expr)>) -> Form {
        let (mut keys, mut values, mut spans) = (Keys::default(), Vec::new(), Vec::new());
        for (key, value) in fields {
            let value = self.expression(value);
            match keys.insert(key.text.clone()) {
                Ok(_) => {
                    values.push(value);
                    spans.push(key.span);
                }
                Err(first) => {
                    let problem =
                        Diagnostic::error(key.span, format!("the field `{}` is given twice", key.text));
                    self.report(problem.help("remove one").also(spans[first], "first here"));
                }
            }
        }
        Form::Record(keys.into(), values.into())
    }

    /// `record(name = "Sword")`, if all the arguments have names.
    pub(super) fn record_call(&mut self, arguments: &Arguments) -> Option<Form> {
        let named = arguments.iter().map(|(key, value)| Some((key.as_ref()?, value)));
        let fields: Vec<_> = named.collect::<Option<_>>()?;
        Some(self.record(fields.into_iter()))
    }

    /// An expression that is only asked whether it is true.
    pub(super) fn condition(&mut self, parsed: &grammar::Expr) -> Expr {
        self.check_condition(parsed);
        self.expression(parsed)
    }

    /// `(hp = 0)` is a record, which is always true. As a condition it can only be a slip.
    pub(super) fn check_condition(&mut self, parsed: &grammar::Expr) {
        if let ExprKind::Record(fields) = &parsed.kind
            && let [(key, value)] = &fields[..]
        {
            let help = format!("to compare, write `{} == {}`", key.text, self.sources.text(value.span));
            self.error(parsed.span, "a single `=` does not compare", help);
        }
    }
}
