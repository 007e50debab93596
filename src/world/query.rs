//! Finds actors by name and by tag.

use std::sync::Arc;

use super::{ROOT, Slot, World, flag};
use crate::math::Vec2;
use crate::scene::{Binding, Key, Scene, Target};
use crate::script::{ActorId, Failure, Op, Value, spread};
use crate::source::{Name, NameMap};

/// How many actors can be looked at for the cost of a step.
pub const SCANNED_PER_STEP: usize = 16;

/// The actors that a step acts on.
pub type Subjects = smallvec::SmallVec<[ActorId; 4]>;

/// Someone whom a step keeps track of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Nobody,
    Actor(ActorId),
    /// The one actor of this name, or else the nearest with this tag.
    Named(Name),
    /// A point of the stage.
    Point(Vec2),
}

impl Who {
    pub fn of(value: &Value) -> Result<Self, Failure> {
        match (value, value.as_vector()) {
            (Value::None, _) => Ok(Self::Nobody),
            (Value::Actor(id), _) => Ok(Self::Actor(*id)),
            (Value::Text(name), _) => Ok(Self::Named(Name::new(name))),
            (_, Some(point)) => Ok(Self::Point(point)),
            _ => Err(Failure::expected("an actor or a tag", value, "name one, such as `hero`")),
        }
    }
}

/// The actors with each tag that has been asked about, in tree order, active or not.
#[derive(Clone, Debug, Default)]
pub struct TagIndex {
    version: u64,
    lists: NameMap<(Option<u64>, Vec<Slot>)>,
    /// What [`patterns`] gives for the scene, once that has been needed.
    patterns: Option<Arc<NameMap<()>>>,
}

impl TagIndex {
    /// Notes that actors or tags have come or gone.
    pub fn invalidate(&mut self) {
        self.version += 1;
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn forget_scene(&mut self) {
        self.patterns = None;
    }
}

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
    for heir in scene.definitions.iter().filter(|definition| definition.kin.len() > 1) {
        let own = heir.word.name;
        if names.contains_key(&own) || !heir.constants.iter().any(|&id| switches_off(scene.binding(id))) {
            names.extend(heir.kin.iter().filter(|&&name| name != own).map(|&name| (name, ())));
        }
    }
    names
}

impl World {
    #[inline]
    pub fn has_tag(&self, slot: Slot, tag: Name) -> bool {
        slot != ROOT
            && (self.definition(slot).kin.contains(&tag)
                || self.shared_keys(slot).tags.contains(&tag)
                || self.placed_as(tag) == Some(self.actors.id(slot)))
    }

    /// Lends the list of the actors with a tag, active or not.
    pub fn with_tagged<T>(
        &mut self,
        tag: Name,
        then: impl FnOnce(&mut Self, &[Slot]) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        /// Tags made up at run time must not pile up.
        const MOST_LISTS: usize = 1024;
        let current = self.tagged.version;
        let listed = self.tagged.lists.get(&tag).filter(|(version, _)| *version == Some(current));
        self.budget.spend(listed.map_or(self.actors.len(), |(_, slots)| slots.len()) / SCANNED_PER_STEP)?;
        let (version, mut slots) = self.tagged.lists.remove(&tag).unwrap_or_default();
        if version != Some(current) {
            slots.clear();
            slots.extend(self.actors.subtree(ROOT).filter(|&slot| self.has_tag(slot, tag)));
        }
        let outcome = then(self, &slots);
        if self.tagged.lists.len() < MOST_LISTS {
            self.tagged.lists.insert(tag, (Some(current), slots));
        }
        outcome
    }

    /// Nothing if the actor declares no such child; else the child, if it is still there.
    pub(super) fn child_named(&self, parent: Slot, name: Name) -> Option<Option<Slot>> {
        let definition = self.scene.child(self.actors.definition.get(parent), name)?;
        let declared = self.declared[definition as usize].and_then(|id| self.actors.find(id));
        let declared = declared.filter(|&slot| self.actors.parent.get(slot) == parent);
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
    pub(super) fn is_off(&self, slot: Slot) -> bool {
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
    pub(super) fn only(&self, from: Slot, name: Name) -> Option<Slot> {
        self.named(from, name).filter(|&slot| {
            let is_named_object = || {
                self.placed_as(name) == Some(self.actors.id(slot))
                    && !self.definition(slot).kin.contains(&name)
            };
            self.actors.copy.get(slot) == super::NONE || is_named_object()
        })
    }

    /// The present actor that `who` means to `from` now.
    pub fn find(&mut self, from: Slot, who: Who) -> Result<Option<Slot>, Failure> {
        match who {
            Who::Nobody | Who::Point(_) => Ok(None),
            Who::Actor(id) => Ok(self.remembered(id)),
            Who::Named(name) => {
                match self.only(from, name).filter(|&slot| slot != from && self.is_present(slot)) {
                    Some(slot) => Ok(Some(slot)),
                    None => self.nearest(from, name),
                }
            }
        }
    }

    /// All the actors that a value means: the one of that name, or all with that tag, or those in a list.
    /// An inactive actor is meant by its name unless it is a pattern for others.
    pub(super) fn subjects(&mut self, from: Slot, who: &Value) -> Result<Subjects, Failure> {
        let mut subjects = Subjects::new();
        for item in spread(std::slice::from_ref(who)) {
            match Who::of(item)? {
                Who::Actor(id) => subjects.extend(self.actors.find(id).map(|_| id)),
                Who::Named(name) => {
                    let (named, before) = (self.only(from, name), subjects.len());
                    if named.is_none_or(|slot| !self.is_present(slot)) {
                        self.with_tagged(name, |world, slots| {
                            // Inactive ones are meant too, so that `activate` reaches them.
                            let is_meant =
                                |&&slot: &&Slot| world.is_present(slot) || !world.is_prototype(slot);
                            subjects.extend(slots.iter().filter(is_meant).map(|&slot| world.actors.id(slot)));
                            Ok(())
                        })?;
                    }
                    let own = named.filter(|&slot| subjects.len() == before && !self.is_pattern(slot));
                    subjects.extend(own.map(|slot| self.actors.id(slot)));
                }
                Who::Nobody | Who::Point(_) => {}
            }
        }
        self.budget.spend(subjects.len() / 4)?;
        Ok(subjects)
    }

    /// Whether an actor has never run and is no copy, which is how prototypes are.
    fn is_prototype(&self, slot: Slot) -> bool {
        !self.actors.is(slot, flag::STARTED) && self.actors.copy.get(slot) == super::NONE
    }

    /// Whether a prototype's name stands for its copies and heirs, even while there are none.
    fn is_pattern(&mut self, slot: Slot) -> bool {
        if !self.actors.is(slot, flag::INACTIVE) || !self.is_prototype(slot) {
            return false;
        }
        let own = self.scene.definition(self.actors.definition.get(slot));
        let patterns = self.tagged.patterns.get_or_insert_with(|| Arc::new(patterns(&self.scene)));
        patterns.contains_key(&own.word.name) || self.serials.contains_key(&own.path)
    }

    /// Where `who` is on the stage.
    pub fn whereabouts(&mut self, from: Slot, who: Who) -> Result<Option<Vec2>, Failure> {
        match who {
            Who::Point(point) => Ok(Some(point)),
            _ => match (self.find(from, who)?, who) {
                (None, Who::Named(name)) if self.placed_as(name).is_none() => Ok(self.landmark(name)),
                (found, _) => found.map(|slot| self.settled_position(slot)).transpose(),
            },
        }
    }

    /// An actor's place on the stage, once its `x` and `y` have their start values.
    pub(super) fn settled_position(&mut self, slot: Slot) -> Result<Vec2, Failure> {
        let mut next = slot;
        while next != ROOT && !self.computing.is_empty() {
            self.compute_pending(next, Target::Key(Key::Position))?;
            next = self.actors.parent.get(next);
        }
        Ok(self.world_position(slot))
    }

    pub(super) fn nearest(&mut self, from: Slot, tag: Name) -> Result<Option<Slot>, Failure> {
        let here = self.world_position(from);
        self.with_tagged(tag, |world, slots| {
            let others = slots.iter().filter(|&&slot| slot != from && world.is_present(slot));
            let apart = others
                .map(|&slot| (world.world_position(slot) - here, slot))
                .map(|(apart, slot)| (apart.dot(apart), slot));
            Ok(apart.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, slot)| slot))
        })
    }
}
