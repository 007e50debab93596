//! Offers what only a talk has: speakers, moods, the targets of jumps, and the fields of `talk`.

use super::Completer;
use crate::ide::Category;
use crate::ide::context::{Context, Expected};
use crate::script::Kind;
use crate::script::talk::TALK_FIELDS;
use crate::syntax::Statement;
use crate::syntax::talk::TalkPart;

impl Completer<'_> {
    /// Says whether that is all which fits here.
    pub(super) fn talk(&mut self, statement: &Statement, context: &Context<'_>) -> bool {
        let view = self.view;
        let Expected::Value(kind) = context.expected else { return false };
        if kind != Kind::Text && view.follows_talk(self.start) {
            TALK_FIELDS
                .iter()
                .for_each(|(names, help)| self.spelled(names.all(), Category::Key, names.first(), help));
            return true;
        }
        let Some(fragment) = statement.fragment_at(self.start) else { return false };
        let is_first_word = fragment.range().start == self.start;
        match fragment.talk_part {
            Some(TalkPart::Speaker | TalkPart::Narration) if is_first_word => {
                self.own(view.talk_parts(TalkPart::Speaker), Category::Actor, "speaker");
                self.own(view.index.analysis.names.actors.spellings(), Category::Actor, "actor");
            }
            Some(TalkPart::Mood) if is_first_word => {
                self.own(view.talk_parts(TalkPart::Mood), Category::Word, "mood")
            }
            Some(TalkPart::Jump) if is_first_word => {
                view.scripts().for_each(|script| self.own_call(script));
            }
            Some(part) => {
                if !matches!(kind, Kind::Text | Kind::Script | Kind::Name) && !view.follows_dot(self.start) {
                    self.own(view.talk_locals(statement, self.start), Category::Parameter, "local");
                }
                if part == TalkPart::Condition && is_first_word {
                    self.spelled(
                        ["else", "否則", "否则"],
                        Category::Word,
                        "else",
                        "The branch for when none above it holds.",
                    );
                }
                return false;
            }
            None => return false,
        }
        true
    }
}
