//! Makes the actors that maps place, and brings them up to date when a map is edited.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::math::Vec2;
use crate::scene::{DefId, Key, Level, MapGift, Placement, Target};
use crate::script::{ActorId, Failure, MOST_NESTING};
use crate::source::{Name, NameMap};
use crate::world::{NONE, ROOT, Slot, World, flag};

/// An actor that a map has made. It stays listed when the actor is destroyed, so that it is not made again.
#[derive(Clone)]
pub struct Made {
    holder: ActorId,
    key: Name,
    actor: ActorId,
    /// Where the map put it, in the coordinates of its `x` and `y`.
    pub at: Vec2,
    pub gifts: Arc<[MapGift]>,
    /// Whether the last reload took it off the map.
    is_withdrawn: bool,
}

/// What a map made before a reload, by its holder's slot and its key.
type Earlier = NameMap<Made>;

fn earlier_key(holder: ActorId, key: Name) -> Name {
    key.child(Name(u64::from(holder.slot) << 32 | u64::from(holder.generation)))
}

impl World {
    /// Has every active map that has not done so make its actors.
    pub(in crate::world) fn furnish_maps(&mut self, top: Slot) {
        self.maps_under(top).into_iter().for_each(|slot| self.furnish_if_due(slot));
    }

    fn maps_under(&self, top: Slot) -> Vec<Slot> {
        if self.scene.maps.is_empty() {
            return Vec::new();
        }
        self.actors.subtree(top).filter(|&slot| self.level(slot).is_some()).collect()
    }

    /// A map that is spawned or activated makes its actors then.
    #[inline]
    pub(in crate::world) fn furnish_if_due(&mut self, slot: Slot) {
        let id = self.actors.id(slot);
        if self.level(slot).is_none() || self.is_off(slot) || self.maps.holders.contains(&id) {
            return;
        }
        if self.maps.holders.iter().any(|&holder| self.actors.find(holder).is_none()) && self.limbo.is_empty()
        {
            self.maps.holders.retain(|&holder| self.actors.find(holder).is_some());
            self.maps.made.retain(|made| self.actors.find(made.holder).is_some());
            self.maps.rests.retain(|&holder, _| self.actors.find(holder).is_some());
        }
        self.furnish(slot, &mut Earlier::default());
    }

    #[cold]
    fn furnish(&mut self, holder: Slot, earlier: &mut Earlier) {
        /// Every question about tiles goes through them all.
        const MOST_HOLDERS: usize = 1024;
        let (scene, id) = (self.scene.clone(), self.actors.id(holder));
        let Some(level) = scene.maps.of(self.actors.definition.get(holder)) else { return };
        if self.maps.depth >= MOST_NESTING || self.maps.holders.len() >= MOST_HOLDERS {
            let message = format!(
                "this passes the limit of {MOST_HOLDERS} maps at once, or of {MOST_NESTING} inside one another"
            );
            return self.report(Failure::new(message, "look for maps that place one another").at(level.span));
        }
        self.maps.holders.push(id);
        let spent = self.budget.suspend_run();
        self.budget.begin_run();
        for key in [Key::Position, Key::Scale, Key::Rotation, Key::Flip, Key::Anchor] {
            if let Err(failure) = self.compute_pending(holder, Target::Key(key)) {
                self.report(failure);
            }
        }
        // All are there before any is given its values, which may name the others.
        let cast = self.cast(holder, level, earlier);
        for (placement, slot, before) in &cast {
            let Some(slot) = self.actors.find(*slot) else {
                self.maps.made.extend(before.clone());
                continue;
            };
            self.budget.begin_run();
            let at = self.equip(holder, level, placement, slot, before.as_ref());
            let (key, actor, gifts) = (placement.key, self.actors.id(slot), placement.gifts.clone());
            self.maps.made.push(Made { holder: id, key, actor, at, gifts, is_withdrawn: false });
        }
        self.maps.depth += 1;
        for (placement, actor, _) in
            cast.iter().filter(|(placement, _, before)| before.is_none() && !placement.is_original)
        {
            // While a scene begins, all actors start together, in tree order.
            if self.is_present(ROOT) {
                self.refresh(actor.slot);
                self.compute_subtree(actor.slot);
            }
            let inner = placement.prototype..scene.definition(placement.prototype).end;
            if scene.maps.iter().any(|(other, _)| inner.contains(&other)) {
                self.furnish_maps(actor.slot);
            }
        }
        self.maps.depth -= 1;
        self.budget.resume_run(spent);
        self.line_up(
            holder,
            cast.iter().filter(|(placement, ..)| !placement.is_original).map(|(_, actor, _)| *actor),
        );
    }

    /// The actor for each placement, with what was known of it before a reload.
    fn cast<'l>(
        &mut self,
        holder: Slot,
        level: &'l Level,
        earlier: &mut Earlier,
    ) -> Vec<(&'l Placement, ActorId, Option<Made>)> {
        let (id, mut cast) = (self.actors.id(holder), Vec::with_capacity(level.placements.len()));
        let mut parents = BTreeMap::<DefId, Slot>::new();
        for placement in &level.placements {
            let original = self.instance(placement.prototype).filter(|_| placement.is_original);
            let key = earlier_key(id, placement.key);
            // An edit may have turned the one that went there itself into a prototype, or the other way round.
            let is_copy =
                |made: &Made| self.actors.find(made.actor).map(|slot| self.actors.copy.get(slot) != NONE);
            let fits = earlier.get(&key).is_some_and(|made| is_copy(made) != Some(placement.is_original));
            let before = if fits { earlier.remove(&key) } else { None };
            let actor = match (&before, original) {
                (Some(before), _) => before.actor,
                (None, Some(original)) => self.actors.id(original),
                (None, None) if placement.is_original => continue,
                (None, None) => {
                    let prototype = placement.prototype;
                    let parent =
                        *parents.entry(prototype).or_insert_with(|| self.sibling_parent(prototype, holder));
                    if let Err(failure) = self.check_room(parent, 1) {
                        self.report(failure.at(level.span));
                        break;
                    }
                    let slot = self.make_copy(prototype, parent, None);
                    self.actors.placement.set(slot, placement.key);
                    self.populate(slot);
                    self.actors.id(slot)
                }
            };
            for &name in &placement.names {
                self.maps.named.entry(name).or_insert(actor);
            }
            cast.push((placement, actor, before));
        }
        cast
    }

    /// Puts copies where their prototype stands among its siblings, so that the order of the sections is the order
    /// of drawing; but never behind the map.
    fn line_up(&mut self, holder: Slot, copies: impl Iterator<Item = ActorId>) {
        let mut families = BTreeMap::<Slot, Vec<Slot>>::new();
        for slot in copies.filter_map(|id| self.actors.find(id)) {
            families.entry(self.actors.parent.get(slot)).or_default().push(slot);
        }
        for (parent, mut copies) in families {
            let actors = &mut self.actors;
            let map = actors.lineage(holder).find(|&slot| slot != ROOT && actors.parent.get(slot) == parent);
            let least = map.map_or(0, |slot| actors.definition.get(slot));
            let own: std::collections::BTreeSet<Slot> = copies.iter().copied().collect();
            let others: Vec<Slot> = actors.children(parent).filter(|slot| !own.contains(slot)).collect();
            copies.sort_by_key(|&slot| actors.definition.get(slot));
            let mut copies = copies.into_iter().peekable();
            // Spawned ones come after every declared one, but for the copies of other maps.
            let last_declared = others.iter().rposition(|&slot| !actors.is(slot, flag::SPAWNED));
            actors.first_child.set(parent, NONE);
            for (at, other) in others.into_iter().enumerate() {
                let rank = match actors.is(other, flag::SPAWNED) {
                    true if Some(other) == map || Some(at) < last_declared => 0,
                    true if map.is_some_and(|map| actors.is(map, flag::SPAWNED)) => 0,
                    true => NONE,
                    false => actors.definition.get(other),
                };
                while let Some(copy) = copies.next_if(|&copy| actors.definition.get(copy).max(least) < rank) {
                    actors.attach(copy, parent);
                }
                actors.attach(other, parent);
            }
            copies.for_each(|copy| actors.attach(copy, parent));
        }
        self.note_tree_change();
    }

    /// After a reload: new cells and objects make their actors, and changed ones change them. Gives the actors
    /// whose cells are gone for the first time, which the next reload may bring back.
    pub(in crate::world) fn refurnish(&mut self) -> Vec<Slot> {
        let made = std::mem::take(&mut self.maps.made);
        let order: Vec<Name> = made.iter().map(|made| earlier_key(made.holder, made.key)).collect();
        let mut earlier: Earlier = order.iter().copied().zip(made).collect();
        self.maps.named.clear();
        for holder in std::mem::take(&mut self.maps.holders) {
            if let Some(slot) = self.actors.find(holder).filter(|_| !self.maps.holders.contains(&holder)) {
                self.furnish(slot, &mut earlier);
            }
        }
        // A map that the last reload removed may be back.
        for slot in self.maps_under(ROOT) {
            if self.is_present(slot) && !self.maps.holders.contains(&self.actors.id(slot)) {
                self.furnish(slot, &mut earlier);
            }
        }
        let mut withdrawn = Vec::new();
        for made in order.iter().filter_map(|key| earlier.remove(key)) {
            match self.actors.find(made.actor) {
                Some(slot) if self.actors.copy.get(slot) == NONE => {
                    if !self.maps.made.iter().any(|other| other.actor == made.actor) {
                        made.gifts.iter().for_each(|gift| self.take_back(slot, gift.target));
                        self.actors.gifts.at_mut(slot).clear();
                    }
                    continue;
                }
                Some(slot) if made.is_withdrawn => {
                    self.actors.detach(slot);
                    self.release(slot);
                }
                Some(slot) => withdrawn.push(slot),
                None => {}
            }
            if !made.is_withdrawn {
                self.maps.made.push(Made { is_withdrawn: true, ..made });
            }
        }
        withdrawn
    }
}
