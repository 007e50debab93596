//! Finds actors by tag, and works out which actors a step's `who` means.

use std::sync::Arc;

use super::Stage;
use super::actors::{ROOT, Slot, flag};
use super::tags::Tagged;
use crate::scene::{Binding, Key, Scene, Target};
use crate::script::{ActorId, Failure, Op, Value, spread};
use crate::source::{Name, NameMap};
use crate::world::budget::Budget;
use crate::world::who::Who;

/// How many actors can be looked at for the cost of a step.
pub const SCANNED_PER_STEP: usize = 16;

/// The actors that a step acts on.
pub type Subjects = smallvec::SmallVec<[ActorId; 4]>;

/// The names of the sections that `spawn` or a map makes copies of, or that an actor in the game inherits from.
fn patterns(scene: &Scene) -> NameMap<()> {
    let spawned = scene.code.nodes.iter().filter_map(|node| match &node.op {
        Op::Spawn(spawn) => spawn.prototype.as_constant()?.as_text()?.rsplit('.').next().map(Name::new),
        _ => None,
    });
    let placed = scene.maps.iter().flat_map(|(_, level)| &level.placements).filter(|it| !it.is_original);
    let placed = placed.map(|placement| scene.definition(placement.prototype).word.name);
    let mut names: NameMap<()> = spawned.chain(placed).map(|name| (name, ())).collect();
    let switches_off = |binding: &Binding| {
        binding.target == Target::Key(Key::Active) && binding.expr.as_constant() == Some(&Value::Flag(false))
    };
    for heir in scene.definitions.iter().filter(|definition| definition.name_tags.len() > 1) {
        let own = heir.word.name;
        if names.contains_key(&own) || !heir.constants.iter().any(|&id| switches_off(scene.binding(id))) {
            names.extend(heir.name_tags.iter().filter(|&&name| name != own).map(|&name| (name, ())));
        }
    }
    names
}

impl Stage {
    #[inline]
    pub fn has_tag(&self, slot: Slot, tag: Name) -> bool {
        slot != ROOT
            && (self.definition(slot).name_tags.contains(&tag)
                || self.shared_keys(slot).tags.contains(&tag)
                || self.placed_as(tag) == Some(self.actors.id(slot)))
    }

    /// Lends the list of the actors with a tag, active or not.
    pub fn with_tagged<T>(
        &mut self,
        budget: &mut Budget,
        tag: Name,
        then: impl FnOnce(&Self, &[Slot]) -> T,
    ) -> Result<T, Failure> {
        let slots = self.tagged(budget, tag)?;
        Ok(then(self, &slots))
    }

    /// The present actor that `who` means to `from` now.
    pub fn find(&mut self, budget: &mut Budget, from: Slot, who: Who) -> Result<Option<Slot>, Failure> {
        match who {
            Who::Nobody | Who::Point(_) => Ok(None),
            Who::Actor(id) => Ok(self.remembered(id)),
            Who::Named(name) => {
                match self.only_as_lately(from, name).filter(|&slot| slot != from && self.is_present(slot)) {
                    Some(slot) => Ok(Some(slot)),
                    None => self.nearest(budget, from, name),
                }
            }
        }
    }

    /// All the actors that a value means: the one of that name, or all with that tag, or those in a list.
    /// An inactive actor is meant by its name unless it is a pattern for others.
    pub fn subjects(&mut self, budget: &mut Budget, from: Slot, who: &Value) -> Result<Subjects, Failure> {
        let mut subjects = Subjects::new();
        for item in spread(std::slice::from_ref(who)) {
            match Who::of(item)? {
                Who::Actor(id) => subjects.extend(self.actors.find(id).map(|_| id)),
                Who::Named(name) => {
                    let (named, before) = (self.only(from, name), subjects.len());
                    if named.is_none_or(|slot| !self.is_present(slot)) {
                        self.with_tagged(budget, name, |stage, slots| {
                            // Inactive ones are meant too, so that `activate` reaches them.
                            let is_meant =
                                |&&slot: &&Slot| stage.is_present(slot) || !stage.is_prototype(slot);
                            subjects.extend(slots.iter().filter(is_meant).map(|&slot| stage.actors.id(slot)));
                        })?;
                    }
                    let own = named.filter(|&slot| subjects.len() == before && !self.is_pattern(slot));
                    subjects.extend(own.map(|slot| self.actors.id(slot)));
                }
                Who::Nobody | Who::Point(_) => {}
            }
        }
        budget.spend(subjects.len() / 4)?;
        Ok(subjects)
    }

    /// Whether a prototype's name stands for its copies and heirs, even while there are none.
    fn is_pattern(&mut self, slot: Slot) -> bool {
        if !self.actors.is(slot, flag::INACTIVE) || !self.is_prototype(slot) {
            return false;
        }
        let own = self.scene.definition(self.actors.definition.get(slot));
        let patterns = self.patterns.get_or_insert_with(|| Arc::new(patterns(&self.scene)));
        patterns.contains_key(&own.word.name) || self.serials.contains_key(&own.path)
    }

    /// The actors with a tag, active or not, for a caller that changes the stage while it reads them.
    pub fn tagged(&mut self, budget: &mut Budget, tag: Name) -> Result<Tagged, Failure> {
        let known = self.tagged.as_ref().and_then(|index| index.count(self, tag));
        budget.spend(known.unwrap_or(self.actors.len()) / SCANNED_PER_STEP)?;
        let mut index = self.tagged.take().unwrap_or_default();
        let slots = index.find(self, tag);
        self.tagged = Some(index);
        Ok(slots)
    }
}
