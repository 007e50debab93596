//! Comments that were meant as part of their line: in INI, ` ; ` and ` # ` end a value.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scene::Key;
use crate::scene::outline::{Group, Outline, Setting};
use crate::script::{Length, Names, Vocabulary, callee_of, without_var};
use crate::source::{Name, Sources, Span};
use crate::syntax::grammar::{self, Call, Script};
use crate::syntax::{Quoting, Snippet, Syntax, Written};

pub fn check(
    outline: &Outline,
    sources: &Sources,
    names: &Names,
    vocabulary: &Vocabulary,
    problems: &mut Diagnostics,
) {
    let reader = CommentReader { sources, names, vocabulary };
    let mut is_named_script = vec![false; outline.settings.len()];
    outline.scripts.iter().for_each(|&id| is_named_script[id as usize] = true);
    for (line, is_named_script) in outline.settings.iter().zip(is_named_script) {
        let Written::Text(value, Quoting::Bare) = &line.value else { continue };
        let Some((sign, span, comment)) = reader.after(value.span()) else { continue };
        let is_script = is_named_script || line.group == Group::On || line.is(Key::Script);
        let (message, help) = match sign {
            ';' | '；' if is_script && reader.is_steps(&comment, value.text()) => (
                format!("`{sign}` starts a comment, so these steps never run"),
                "join steps with `,` (one after another) or `+` (at the same time); start a real comment with `#`".to_owned(),
            ),
            ';' | '；' if reader.is_other_key(comment.text(), line) => (
                format!("`{sign}` starts a comment, so this key is not read"),
                "put each key on a line of its own; start a real comment with `#`".to_owned(),
            ),
            '#' if (line.is(Key::Text) || line.is(Key::Title)) && is_number(comment.text()) => (
                "`#` between spaces starts a comment, so the text ends here".to_owned(),
                format!("put the text in quotes: `\"{} # {}\"`", value.text(), comment.text()),
            ),
            _ => continue,
        };
        problems.push(Diagnostic::warning(span, message).help(help));
    }
}

fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok() || text.starts_with('{') && text.ends_with('}')
}

struct CommentReader<'a> {
    sources: &'a Sources,
    names: &'a Names,
    vocabulary: &'a Vocabulary,
}

impl CommentReader<'_> {
    /// The comment after an INI value: its sign, its place, and its text.
    fn after(&self, value: Span) -> Option<(char, Span, Snippet)> {
        let file = self.sources.try_get(value.file)?;
        let rest = &file.text[file.range(value).end..];
        let start = file.text.len() - rest.trim_start_matches([' ', '\t', '\u{3000}']).len();
        let sign = file.text[start..].chars().next().filter(|sign| matches!(sign, ';' | '；' | '#'))?;
        if Syntax::of(&file.path) != Syntax::Ini {
            return None;
        }
        let end = file.text[start..].find(['\r', '\n']).map_or(file.text.len(), |length| start + length);
        // A real comment may follow the one that was not meant.
        let words = start + sign.len_utf8();
        let end = file.text[words..end].find(" # ").map_or(end, |length| words + length);
        let comment = Snippet::verbatim(value.file, &file.text, words..end).trimmed();
        Some((sign, Span::new(value.file, start..end), comment))
    }

    /// Whether a comment reads as a script. A lone word such as `left` or `jump` more likely describes the line.
    fn is_steps(&self, comment: &Snippet, before: &str) -> bool {
        let first =
            comment.slice(0..comment.text().find([';', '；']).unwrap_or(comment.text().len())).trimmed();
        let mut problems = Diagnostics::default();
        let script = grammar::parse_script(&first, &mut problems);
        let mut calls = Vec::new();
        collect_calls(&script, &mut calls);
        let is_known = |call: &&Call| {
            self.names.scripts.has(call.name.name) || self.vocabulary.step(call.name.name).is_some()
        };
        let is_plainly_step = |call: &&Call| match self.vocabulary.step(call.name.name) {
            _ if call.span != call.name.span => true,
            Some((_, step)) => {
                matches!(step.length, Length::Instant | Length::Endless)
                    && step.parameters.iter().all(|parameter| !parameter.required)
                    && !step.names.all().any(|name| before.contains(name))
            }
            None => false,
        };
        !problems.has_errors() && calls.iter().all(is_known) && calls.iter().any(is_plainly_step)
    }

    /// Whether a comment reads as `key = value`. The line's own key again is an older value, kept on purpose.
    fn is_other_key(&self, comment: &str, line: &Setting) -> bool {
        let Some((key, _)) = comment.split_once(['=', '＝']) else { return false };
        let (key, is_var) = without_var(key.trim());
        let is_handler = key.split_once(' ').is_some_and(|(on, event)| {
            matches!(on, "on" | "當" | "当") && self.vocabulary.event(Name::new(callee_of(event))).is_some()
        });
        let known = self.vocabulary.key(Name::new(key)).map(|(id, _)| id);
        let is_same = Name::new(key) == line.key.name
            || known.is_some() && known == self.vocabulary.key(line.key.name).map(|(id, _)| id);
        !is_same && (is_var || is_handler || known.is_some())
    }
}

fn collect_calls<'s>(script: &'s Script, calls: &mut Vec<&'s Call>) {
    match script {
        Script::Sequence(members) | Script::Together(members) => {
            members.iter().for_each(|it| collect_calls(it, calls))
        }
        Script::Call(call) => calls.push(call),
        Script::Empty => {}
    }
}
