//! What is particular to `.talk` files, and to the record `talk`. The rest is answered as for any named script.

use std::collections::BTreeSet;
use std::ops::Range;

use super::context::Expected;
use super::file_view::{FileView, touches};
use crate::diagnostic::Diagnostics;
use crate::script::talk::TALK_FIELDS;
use crate::script::{Kind, Meaning, Special};
use crate::source::Name;
use crate::syntax::Statement;
use crate::syntax::talk::{self, LineKind, TalkPart};

pub fn expected_in(part: TalkPart) -> Expected {
    Expected::Value(match part {
        TalkPart::Speaker | TalkPart::Mood | TalkPart::Narration | TalkPart::Words => Kind::Text,
        TalkPart::Condition => Kind::Condition,
        TalkPart::Steps | TalkPart::Jump => Kind::Script,
    })
}

impl<'a> FileView<'a> {
    /// Every speaker, or every mood, of the game's talks.
    pub fn talk_parts(self, part: TalkPart) -> BTreeSet<&'a str> {
        let statements = self.index.files().flat_map(|file| self.index.statements(file));
        let fragments = statements.flat_map(|statement| &statement.fragments);
        fragments.filter(|it| it.talk_part == Some(part)).map(|it| it.snippet.text()).collect()
    }

    /// The parameters of a talk, and the names that its `let`s have given above a place.
    pub fn talk_locals(self, talk: &Statement, at: usize) -> Vec<&'a str> {
        let declared =
            self.index.analysis.references.iter().filter(|it| it.meaning == Meaning::Parameter(it.span));
        let above = declared.map(|it| it.span).filter(|span| {
            span.file == self.file && talk.range.start <= span.start as usize && (span.end as usize) < at
        });
        above.map(|span| self.index.analysis.sources.text(span)).collect()
    }

    /// Whether the name at a place follows the built-in `talk` and a dot.
    pub fn follows_talk(self, at: usize) -> bool {
        let names = &self.index.analysis.names;
        self.before_dot(at).map(|whole| Name::new(&self.text[whole])).is_some_and(|name| {
            let is_authors = names.vars.has(name) || names.globals.has(name) || names.actors.has(name);
            !is_authors && self.vocabulary.special(name) == Some(Special::Talk)
        })
    }

    /// What there is to say of a field of `talk`.
    pub fn talk_field_help(self, word: &Range<usize>) -> Option<String> {
        let name = Name::new(&self.text[word.clone()]);
        let (names, help) = TALK_FIELDS.iter().find(|(names, _)| names.has(name))?;
        self.follows_talk(word.start).then(|| format!("`talk.{}`\n\n{help}", names.first()))
    }

    /// The sign at the start of a talk's line, if a place is on that, and what it means.
    pub fn talk_sign_help(self, at: usize) -> Option<(Range<usize>, String)> {
        let source = self.index.analysis.sources.get(self.file);
        let lines = talk::is_talk_file(self.path)
            .then(|| talk::lines(self.file, &source.text, &mut Diagnostics::default()))?;
        let line = lines.into_iter().find(|line| touches(&source.range(line.span), at))?;
        let help = match line.kind {
            LineKind::Head(_) => "Begins a talk, which is a named script. It ends at the next `==`.",
            LineKind::Steps(_) => "Steps, run by the actor that began the talk.",
            LineKind::Choice(_) => {
                "A choice, with what follows it indented. It may end in `(if condition)` or `(once)`."
            }
            LineKind::If(_) | LineKind::Else(_) => {
                "A branch: the indented lines are played only if it holds."
            }
            LineKind::Jump(_) => "Goes on in another talk, and does not come back.",
            LineKind::Say(_) => return None,
        };
        let start = line.span.start as usize;
        let sign = start..start + self.text[source.range(line.span)].find(char::is_whitespace)?;
        sign.contains(&at).then(|| (sign, help.to_owned()))
    }
}
