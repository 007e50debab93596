//! Finds the actor that a name means, and numbers the copies of a section.

use std::collections::BTreeMap;

use super::Stage;
use super::actors::{NONE, ROOT, Slot, flag};
use crate::scene::{DefId, STAGE, Scene};
use crate::script::ActorId;
use crate::source::Name;

/// A section with no more descendants has its children gone through, to find one by name.
const FEW_DESCENDANTS: DefId = 32;

impl Stage {
    /// The parent of the prototype that is nearest in the tree to the spawner.
    pub fn sibling_parent(&self, definition: DefId, spawner: Slot) -> Slot {
        self.instance_near(self.scene.definition(definition).parent, spawner).unwrap_or(ROOT)
    }

    /// The actor of a section that shares most ancestors with `near`: each ship has its own `ship.gun`.
    fn instance_near(&self, section: DefId, near: Slot) -> Option<Slot> {
        if section == STAGE {
            return Some(ROOT);
        }
        self.actors.lineage(near).find(|&slot| self.actors.definition.get(slot) == section).or_else(|| {
            let declared = self.scene.definition(section);
            self.child_named(self.instance_near(declared.parent, near)?, declared.word.name)?
        })
    }

    /// Nothing if the actor declares no such child; else the child, if it is still there.
    pub fn child_named(&self, parent: Slot, name: Name) -> Option<Option<Slot>> {
        let definition = self.scene.child(self.actors.definition.get(parent), name)?;
        let in_copy = || self.declared_in_copies.get(&(parent, definition)).copied();
        let declared =
            self.declared[definition as usize].or_else(in_copy).and_then(|id| self.actors.find(id));
        let declared = declared.filter(|&slot| self.declared_parent(slot) == parent);
        Some(declared.or_else(|| {
            self.actors.children(parent).find(|&child| self.actors.definition.get(child) == definition)
        }))
    }

    /// The actor that a name means to `from`: among its children, then its siblings, and so on outward,
    /// and then anywhere.
    pub fn named(&self, from: Slot, name: Name) -> Option<Slot> {
        let declared = self.declared_as(from, name);
        match self.placed_as(name) {
            Some(placed) if declared.is_none_or(|slot| self.is_prototype(slot) && self.is_off(slot)) => {
                self.actors.find(placed)
            }
            _ => declared,
        }
    }

    /// Whether an actor or an ancestor is inactive, which is known even before the scene begins.
    pub fn is_off(&self, slot: Slot) -> bool {
        self.actors.lineage(slot).any(|slot| self.actors.is(slot, flag::INACTIVE | flag::DOOMED))
    }

    fn declared_as(&self, from: Slot, name: Name) -> Option<Slot> {
        let own =
            |slot: Slot| (slot != ROOT && self.definition(slot).word.name == name).then_some(Some(slot));
        let near =
            self.actors.lineage(from).find_map(|slot| self.child_named(slot, name).or_else(|| own(slot)));
        near.unwrap_or_else(|| self.instance(*self.scene.by_name.get(&name)?))
    }

    /// The first actor of a definition.
    pub fn instance(&self, definition: u32) -> Option<Slot> {
        match self.scene.definition(definition) {
            _ if definition == crate::scene::STAGE => Some(ROOT),
            declared => self.child_named(self.instance(declared.parent)?, declared.word.name)?,
        }
    }

    /// The actor of this name, if there is just one and it is no copy.
    pub fn only(&self, from: Slot, name: Name) -> Option<Slot> {
        self.named(from, name).filter(|&slot| {
            let is_named_object = || {
                self.placed_as(name) == Some(self.actors.id(slot))
                    && !self.definition(slot).name_tags.contains(&name)
            };
            self.actors.copy.get(slot) == NONE || is_named_object()
        })
    }

    /// Whether an actor has never run and is no copy, which is how prototypes are.
    pub(super) fn is_prototype(&self, slot: Slot) -> bool {
        !self.actors.is(slot, flag::STARTED) && self.actors.copy.get(slot) == NONE
    }

    /// Lets a declared actor be found by its section, and keeps later copies from taking its `#n`.
    pub fn note_declared(&mut self, slot: Slot) {
        self.recent_names = Default::default();
        let copy = self.actors.copy.get(slot);
        if copy != NONE {
            let serial = self.serials.entry(self.definition(slot).path).or_default();
            *serial = (copy + 1).max(*serial);
        } else if self
            .actors
            .lineage(self.declared_parent(slot))
            .all(|slot| self.actors.copy.get(slot) == NONE)
        {
            self.declared[self.actors.definition.get(slot) as usize] = Some(self.actors.id(slot));
        } else {
            let (parent, definition) = (self.declared_parent(slot), self.actors.definition.get(slot));
            let has_many = self.definition(parent).end - self.actors.definition.get(parent) > FEW_DESCENDANTS;
            if has_many || self.actors.declared_parent.differs(slot) {
                self.declared_in_copies.insert((parent, definition), self.actors.id(slot));
            }
        }
    }

    /// The actor behind an id that a step holds, which may have begun in an earlier world.
    #[inline]
    pub fn remembered(&self, id: ActorId) -> Option<Slot> {
        self.actors.find(id).or_else(|| self.actors.find(*self.former_ids.get(&id)?))
    }

    /// The actor that a map made and that this name means: a named object, or its only copy of a prototype.
    #[inline]
    pub fn placed_as(&self, name: Name) -> Option<ActorId> {
        if self.map_names.is_empty() { None } else { self.map_names.get(&name).copied() }
    }

    /// Lets an actor go by a name from a map, unless another does already.
    pub fn add_map_name(&mut self, name: Name, actor: ActorId) {
        self.map_names.entry(name).or_insert(actor);
        self.note_tag_change();
    }

    pub fn clear_map_names(&mut self) {
        self.map_names.clear();
        self.note_tag_change();
    }

    /// For each id that a traveller had in an earlier world, the one that it has now.
    pub fn former_ids(&self) -> &BTreeMap<ActorId, ActorId> {
        &self.former_ids
    }

    pub fn set_former_ids(&mut self, ids: BTreeMap<ActorId, ActorId>) {
        self.former_ids = ids;
    }

    /// Uses up the next `#n` of a definition.
    pub fn take_copy_number(&mut self, definition: DefId) -> u32 {
        let serial = self.serials.entry(self.scene.definition(definition).path).or_default();
        std::mem::replace(serial, serial.saturating_add(1).min(NONE - 1))
    }

    /// Gives a declared copy the next `#n` that is free, and says which that is.
    pub fn renumber(&mut self, slot: Slot) -> u32 {
        let free = self.serials[&self.definition(slot).path];
        self.actors.copy.set(slot, free);
        self.note_declared(slot);
        free
    }

    /// Forgets the next `#n` of the sections that neither the present scene nor the one before it has.
    pub fn forget_copy_numbers(&mut self, old: &Scene) {
        self.serials
            .retain(|path, _| self.scene.by_path.contains_key(path) || old.by_path.contains_key(path));
    }
}
