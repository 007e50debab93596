//! What outlives a scene: globals, travellers and what stays behind; and how a world begins with them.

mod arrive;
mod pack;
mod record;

use std::sync::Arc;

pub use arrive::Arrival;
pub use record::{Luggage, Party};

use super::{Effect, NONE, ROOT, Slot, World, flag};
use crate::scene::Persistence;
use crate::script::Failure;
use crate::source::{Name, Span};

/// The most changes of scene, saves, loads and different sounds that one tick passes on.
const MOST_REQUESTS: usize = 64;

/// Something that a script asks of the game as a whole.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Go(Go),
    /// Each with the name of a slot.
    Save(Arc<str>),
    Load(Arc<str>),
    Sound {
        written: Arc<str>,
        volume: f64,
        pitch: f64,
    },
}

/// The arguments of `go`.
#[derive(Clone, Debug, PartialEq)]
pub struct Go {
    pub scene: Arc<str>,
    pub at: Option<Arc<str>>,
    pub reset: bool,
    /// In seconds, out and in together.
    pub fade: f64,
}

/// A world's place in the game.
#[derive(Clone, Default)]
pub struct Journey {
    /// The ticks and the seconds that the game has spent outside this world's own ticks.
    pub before: (u64, f64),
    /// How dark a fade has made the picture, from 0 to 1.
    pub curtain: f64,
    /// The slots that hold a save which can be loaded.
    pub saved: Vec<Name>,
    /// The paths of destroyed actors that would come back with the scene, and how long each stays away.
    gone: Vec<(Arc<str>, Persistence)>,
}

impl World {
    /// Ticks since the game began, through every change of scene.
    pub fn game_ticks(&self) -> u64 {
        self.journey.before.0 + self.tick
    }

    /// The same in seconds. Scenes may differ in rate, so it does not follow from the ticks.
    pub fn game_time(&self) -> f64 {
        match self.journey.before {
            // One division rounds once, so whole seconds stay whole.
            (ticks, seconds) if seconds == ticks as f64 / self.scene.rate => {
                self.game_ticks() as f64 / self.scene.rate + self.time_shift
            }
            (_, seconds) => seconds + self.time(),
        }
    }

    /// Counts a tick in which nothing happens.
    pub fn stand_still(&mut self) {
        let ((ticks, seconds), rate) = (self.journey.before, self.scene.rate);
        let is_even = seconds == ticks as f64 / rate;
        self.journey.before =
            (ticks + 1, if is_even { (ticks + 1) as f64 / rate } else { seconds + 1.0 / rate });
    }

    /// Passes a request on. One that has been made in this tick is left out, as is a sound too many.
    pub fn request(&mut self, request: Request, span: Span) -> Result<(), Failure> {
        let is_sound = |request: &Request| matches!(request, Request::Sound { .. });
        let (mut count, mut is_made) = (0, false);
        for effect in &self.effects {
            let Effect::Request(earlier, _) = effect else { continue };
            count += usize::from(is_sound(earlier) == is_sound(&request));
            // After a change of scene, the same `save` keeps something else.
            let outdates =
                matches!((earlier, &request), (Request::Go(_) | Request::Load(_), Request::Save(_)));
            is_made = *earlier == request || is_made && !outdates;
        }
        if is_made {
            return Ok(());
        }
        if count < MOST_REQUESTS {
            self.effects.push(Effect::Request(request, span));
        } else if !is_sound(&request) {
            let message =
                format!("this passes the limit of {MOST_REQUESTS} of `go`, `save` and `load` in a tick");
            return Err(Failure::new(message, "a loop needs a step that takes time, such as `wait(1t)`"));
        }
        Ok(())
    }

    /// How long an actor lasts: by its own `persistent`, or by that of the nearest above it which has one.
    fn persistence(&self, slot: Slot) -> Option<Persistence> {
        self.actors.lineage(slot).find_map(|slot| self.own_persistence(slot))
    }

    /// Whether an actor is a traveller that only another scene declares.
    pub(super) fn is_abroad(&self, slot: Slot) -> bool {
        self.own_persistence(slot) == Some(Persistence::Game)
            && self.scene.home_of(self.actors.definition.get(slot)) != &*self.scene.path
    }

    fn own_persistence(&self, slot: Slot) -> Option<Persistence> {
        self.shared_keys(slot).persistence()
    }

    /// Whether loading the scene would make this actor again.
    fn is_native(&self, slot: Slot) -> bool {
        !self.actors.is(slot, flag::SPAWNED) || self.placement(slot).is_some()
    }

    /// The cell or object of a map that an actor stands for. A traveller belongs to no map.
    fn placement(&self, slot: Slot) -> Option<Name> {
        let key = self.actors.placement.get(slot);
        (key != Name::default() && self.persistence(slot) != Some(Persistence::Game)).then_some(key)
    }

    /// An actor's path, but with a map's copies named for their places, as an edit may change their numbers.
    pub(super) fn address(&self, slot: Slot) -> String {
        if self.actors.lineage(slot).all(|slot| self.placement(slot).is_none()) {
            return self.path(slot);
        }
        let (parent, name) = (self.actors.parent.get(slot), &self.definition(slot).word.text);
        let above = if parent == ROOT { String::new() } else { self.address(parent) + "." };
        match (self.placement(slot), self.actors.copy.get(slot)) {
            (Some(key), _) => format!("{above}{name}@{:016x}", key.0),
            (None, NONE) => format!("{above}{name}"),
            (None, copy) => format!("{above}{name}#{copy}"),
        }
    }

    /// Remembers the lasting actors in a subtree that is about to be removed.
    pub(super) fn note_gone(&mut self, top: Slot) {
        if !self.is_native(top) {
            return;
        }
        let mut gone = std::mem::take(&mut self.journey.gone);
        match self.persistence(self.actors.parent.get(top)) {
            Some(lasting) => gone.push((self.address(top).into(), lasting)),
            None => {
                let stays = |&slot: &Slot| self.own_persistence(slot) == Some(Persistence::Scene);
                let lost = self.actors.subtree(top).filter(stays).filter(|&slot| self.is_native(slot));
                gone.extend(lost.map(|slot| (self.address(slot).into(), Persistence::Scene)));
            }
        }
        self.journey.gone = gone;
    }
}
