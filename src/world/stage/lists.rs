//! What an actor remembers of the lists that its children follow with `for`. `spawn/lists.rs` makes the copies.

use super::Stage;
use super::actors::{NONE, Slot, flag};
use crate::scene::DefId;
use crate::script::{ActorId, Value};
use crate::source::Name;

/// The id of no actor, for an item whose copy is gone.
pub const NOBODY: ActorId = ActorId { slot: NONE, generation: 0 };

/// The copies of one section under one parent.
#[derive(Clone, Debug, Default)]
pub struct FollowedList {
    /// The section's own name, which outlasts a reload.
    pub section: Name,
    /// Each item with its copy. One that a script has destroyed keeps its entry, so it is not made again.
    pub entries: Vec<(Value, ActorId)>,
    /// Whether the entries are those of the present scene's `for`.
    pub is_evaluated: bool,
    /// All that the `for` read when it was last evaluated, where that is known.
    pub inputs: Option<Vec<Value>>,
}

impl Stage {
    /// The item of the nearest copy made by `for` that an actor is, or is inside.
    pub fn item(&self, slot: Slot) -> Option<&Value> {
        self.actors.lineage(slot).find_map(|slot| self.actors.item.at(slot).as_ref())
    }

    /// Whether `for` has made an actor.
    #[inline]
    pub fn is_listed(&self, slot: Slot) -> bool {
        self.actors.item.at(slot).is_some()
    }

    /// What a parent remembers of a section's list. At first it takes over the copies that a reload has brought back.
    pub fn followed_list(&mut self, parent: Slot, id: DefId) -> &mut FollowedList {
        let section = self.scene.definition(id).word.name;
        let actors = &mut self.actors;
        let known = actors.lists.at(parent).iter().position(|list| list.section == section);
        let at = known.unwrap_or_else(|| {
            let copies = actors.children(parent).filter(|&child| actors.definition.get(child) == id);
            let entries = copies.filter_map(|child| Some((actors.item.at(child).clone()?, actors.id(child))));
            let list = FollowedList { section, entries: entries.collect(), ..FollowedList::default() };
            actors.lists.at_mut(parent).push(list);
            actors.lists.at(parent).len() - 1
        });
        &mut actors.lists.at_mut(parent)[at]
    }

    /// Has an actor's lists evaluated again under an edited scene, and forgets those whose sections have no `for`.
    pub fn outdate_lists(&mut self, parent: Slot) {
        if self.actors.lists.at(parent).is_empty() {
            return;
        }
        let (scene, definition) = (&self.scene, self.actors.definition.get(parent));
        self.actors.lists.at_mut(parent).retain_mut(|list| {
            list.is_evaluated = false;
            scene.child(definition, list.section).is_some_and(|id| scene.definition(id).list.is_some())
        });
    }

    /// Puts a section's copies in the order of their items, where the section stands among its siblings.
    pub fn order_copies(&mut self, parent: Slot, id: DefId) {
        let actors = &mut self.actors;
        let mut children: Vec<Slot> = actors.children(parent).collect();
        let is_own = |&child: &Slot| actors.definition.get(child) == id && !actors.is_added(child);
        let mut copies: Vec<Slot> = children.iter().copied().filter(is_own).collect();
        copies.sort_by_key(|&copy| (actors.is(copy, flag::DOOMED), actors.index.get(copy)));
        children.retain(|child| !is_own(child));
        let comes_later = |&child: &Slot| actors.is_added(child) || actors.definition.get(child) > id;
        let at = children.iter().position(comes_later).unwrap_or(children.len());
        children.splice(at..at, copies);
        actors.first_child.set(parent, NONE);
        children.into_iter().for_each(|child| actors.attach(child, parent));
        self.note_tree_change();
        self.note_layout_change(parent);
    }
}
