//! Makes copies of actors while the game runs.

use super::eval::Scope;
use super::{NONE, ROOT, Slot, Who, World, flag};
use crate::scene::{DefId, Key, STAGE, Target};
use crate::script::{Expr, Failure, Kind, Spawn, Value};

/// What making one actor costs, in steps. It is paid in slivers so that a burst may be as large as a scene.
const COST_IN_SLIVERS: usize = 4;

impl World {
    /// Carries out a `spawn` step. The copies are there at once, and start at the end of the tick.
    /// Gives the last.
    pub(super) fn spawn(&mut self, spawn: &Spawn, scope: &Scope<'_>) -> Result<Option<Slot>, Failure> {
        self.budget.check_round()?;
        let definition = self.prototype(&spawn.prototype, scope)?;
        let count = spawn.count.as_ref().map(|count| self.number(count, Kind::Count, scope)).transpose()?;
        let parent = match &spawn.parent {
            Some(parent) => self.given_parent(parent, scope)?,
            None => self.sibling_parent(definition, scope.subject),
        };
        self.check_room(parent, self.least_of(definition, count.map_or(1, |count| count as usize)))?;
        let mut last = None;
        for burst in 0..count.map_or(1, |count| count as u32) {
            let index = count.map(|_| burst);
            let base = self.stack.len();
            let outcome = self.spawn_one(
                spawn,
                definition,
                parent,
                index,
                &Scope { index: index.unwrap_or(scope.index), ..*scope },
            );
            self.stack.truncate(base);
            last = Some(outcome?);
        }
        Ok(last)
    }

    fn spawn_one(
        &mut self,
        spawn: &Spawn,
        definition: DefId,
        parent: Slot,
        index: Option<u32>,
        scope: &Scope<'_>,
    ) -> Result<Slot, Failure> {
        self.check_room(parent, 1)?;
        self.budget.check_brood()?;
        let (base, before) = (self.stack.len(), self.actors.len());
        for gift in &spawn.gifts {
            let value = self.eval(&gift.value, scope)?;
            self.stack.push(value);
        }
        let slot = self.make_copy(definition, parent, index);
        let mut outcome = Ok(());
        for (at, gift) in spawn.gifts.iter().enumerate() {
            let target = match gift.key {
                _ if let Some(text) = &gift.slot => {
                    self.make_slot(slot, gift.name, text);
                    Target::Wear(gift.name)
                }
                Some(key) if self.definition(slot).var(gift.name).is_none() => Target::Key(key.into()),
                _ => Target::Var(gift.name),
            };
            let (value, span) = (std::mem::take(&mut self.stack[base + at]), gift.value.span);
            outcome = outcome
                .and_then(|()| self.write(slot, target, value, span).map_err(|failure| failure.at(span)));
            self.actors.gifts.at_mut(slot).push(target);
        }
        // The stage stands nowhere, so what it spawns starts at the prototype's own place.
        let stands = spawn.parent.is_none() && scope.subject != ROOT;
        self.complete_copy(slot, stands.then(|| self.world_position(scope.subject)));
        self.budget.note_spawned(self.actors.len() - before);
        (0..COST_IN_SLIVERS * (self.actors.len() - before)).for_each(|_| self.budget.tally());
        outcome.and_then(|()| self.budget.spend(0)).map(|()| slot)
    }

    /// An active copy with the next `#n`. [`Self::complete_copy`] must follow, after any gifts.
    pub(super) fn make_copy(&mut self, definition: DefId, parent: Slot, index: Option<u32>) -> Slot {
        let serial = self.serials.entry(self.scene.definition(definition).path).or_default();
        let copy = std::mem::replace(serial, serial.saturating_add(1).min(NONE - 1));
        let slot = self.make(definition, parent, copy, index.unwrap_or(copy));
        self.actors.mark(slot, flag::SPAWNED, true);
        self.actors.mark(slot, flag::INACTIVE, false);
        slot
    }

    /// Gives a copy its children and computed keys, and puts it at a point of the stage but for a given `x` or `y`.
    pub(super) fn complete_copy(&mut self, slot: Slot, at: Option<crate::math::Vec2>) {
        self.populate(slot);
        self.refresh(slot);
        if let Some(at) = at {
            // Its declared place comes first, so that working it out later does not shift it.
            _ = self.compute_pending(slot, Target::Key(Key::Position));
            let is_given =
                |axis: Key| self.actors.gifts.at(slot).iter().any(|gift| gift.overlaps(Target::Key(axis)));
            let (given, mut at) = (self.actors.position.get(slot), self.to_parent(slot, at));
            at.x = if is_given(Key::X) { given.x } else { at.x };
            at.y = if is_given(Key::Y) { given.y } else { at.y };
            self.actors.position.set(slot, if at.is_finite() { at } else { given });
        }
        let spent = self.budget.suspend_run();
        self.compute_subtree(slot);
        self.budget.resume_run(spent);
    }

    fn prototype(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<DefId, Failure> {
        let value = self.eval(expr, scope)?;
        let found = match &value {
            Value::Actor(id) => Some(self.actors.definition.get(id.slot)),
            Value::Text(path) => self.scene.resolve(self.actors.definition.get(scope.owner), path),
            _ => None,
        };
        let help = "name a section of this scene, such as `bullet` or `ship.bullet`";
        found
            .filter(|&found| found != STAGE)
            .ok_or_else(|| Failure::expected("an actor to copy", &value, help).at(expr.span))
    }

    fn given_parent(&mut self, expr: &Expr, scope: &Scope<'_>) -> Result<Slot, Failure> {
        let who = Who::of(&self.eval(expr, scope)?).map_err(|failure| failure.at(expr.span))?;
        let named = if let Who::Named(name) = who {
            self.only(scope.owner, name).filter(|&slot| self.is_present(slot))
        } else {
            None
        };
        named.or(self.find(scope.owner, who)?).ok_or_else(|| Failure::absent().at(expr.span))
    }

    /// The parent of the prototype that is nearest in the tree to the spawner.
    pub(super) fn sibling_parent(&self, definition: DefId, spawner: Slot) -> Slot {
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

    /// An expression as a number of this kind.
    pub(super) fn number(&mut self, expr: &Expr, kind: Kind, scope: &Scope<'_>) -> Result<f64, Failure> {
        kind.coerce(self.eval(expr, scope)?)
            .and_then(|value| value.number())
            .map_err(|failure| failure.at(expr.span))
    }
}
