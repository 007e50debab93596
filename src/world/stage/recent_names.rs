//! Remembers whom the last few names have meant.
//!
//! Each of a crowd that runs `chase(hero)` looks the name up in every tick, outward through the tree. Siblings that are
//! made from one section all come to the same actor, so only the first of them needs to look.

use super::Stage;
use super::actors::{ROOT, Slot};
use crate::scene::DefId;
use crate::source::Name;

/// Who asks, for which name, and in which version of the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Question {
    definition: DefId,
    parent: Slot,
    name: Name,
    version: u64,
}

/// Each name has one place, which it shares with others.
#[derive(Clone, Debug, Default)]
pub(super) struct RecentNames([Option<(Question, Option<Slot>)>; 8]);

impl Stage {
    /// What [`Self::only`] gives.
    #[inline]
    pub(super) fn only_as_lately(&mut self, from: Slot, name: Name) -> Option<Slot> {
        let (definition, parent) = (self.actors.definition.get(from), self.actors.parent.get(from));
        let question = Question { definition, parent, name, version: self.version };
        let place = name.0 as usize % self.recent_names.0.len();
        if let Some((asked, answer)) = self.recent_names.0[place]
            && asked == question
        {
            return answer;
        }
        let answer = self.only(from, name);
        // Its own name and its children's differ for each. One from a map depends on who is active.
        let is_same_for_siblings = from != ROOT
            && self.definition(from).word.name != name
            && self.scene.child(definition, name).is_none()
            && self.placed_as(name).is_none();
        if is_same_for_siblings {
            self.recent_names.0[place] = Some((question, answer));
        }
        answer
    }
}
