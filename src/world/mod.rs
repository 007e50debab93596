//! Live actors and the tick. A world is plain data that can be cloned: it reads no clock and no file.

mod access;
mod actors;
mod animation;
mod birth;
mod budget;
mod camera;
mod collision;
mod column;
mod context;
mod eval;
mod events;
mod functions;
mod geometry;
mod hoard;
mod input;
mod journey;
mod life;
mod maps;
mod merge;
mod paths;
mod place;
mod pool;
mod query;
mod rhai;
mod runner;
mod settings;
mod shared_keys;
mod spawn;
mod state;
mod step;
mod tick;
mod triggers;

use std::sync::Arc;

pub use actors::{Actors, NONE, ROOT, Slot, flag};
pub use animation::Play;
pub use camera::Plane;
pub use collision::{Heading, sideways};
pub use context::{Context, Start};
pub use input::Input;
pub use journey::{Arrival, Go, Luggage, Party, Request};
pub use place::Location;
pub use pool::Steps;
pub use query::Who;
pub use shared_keys::{BodySettings, LaidOutText, Look, Panel, SharedKeys, Solid, StageSettings, Wanted};
pub use step::{Command, Progress, Routine, Step};

use crate::diagnostic::Diagnostic;
use crate::scene::{Definition, Library, Scene, Target};
use crate::script::{ActorId, Failure, Value};
use crate::source::{NameMap, Span};
use crate::syntax::Word;

/// Something that a tick asks of the outside.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Log(String),
    /// A script has stopped. Each place in a file reports once for each load.
    Problem(Diagnostic),
    /// A file to load and hand back through [`World::supply`].
    Want(Wanted),
    /// With the place of the step that made it.
    Request(Request, Span),
}

/// A var of `[vars]`.
#[derive(Clone, Debug)]
pub struct Global {
    pub word: Word,
    pub value: Value,
    /// Whether it still waits for its start value.
    is_pending: bool,
}

/// A running scene.
#[derive(Clone)]
pub struct World {
    pub scene: Arc<Scene>,
    /// The scene's assets, and those that scripts have asked for since.
    pub library: Arc<Library>,
    pub seed: u64,
    /// Ticks since the scene began.
    pub tick: u64,
    pub input: Input,
    pub actors: Actors,
    pub globals: Vec<Global>,
    pub effects: Vec<Effect>,
    pub journey: journey::Journey,

    /// Seconds that keep [`World::time`] from jumping when a reload changes the rate.
    time_shift: f64,
    global_places: NameMap<usize>,
    /// The stage and all actors in tree order, as of the last [`World::reorder`].
    order: Vec<Slot>,
    /// Those of `order` that have handlers or live keys.
    watchers: Vec<Slot>,
    /// How many of those have handlers for messages.
    listeners: usize,
    is_reordered: bool,
    /// The actor of each definition that has just one.
    declared: Vec<Option<ActorId>>,
    /// The shared keys that the actors of each definition start with.
    looks: Vec<Option<Arc<SharedKeys>>>,
    /// The next `#n` for each definition's path.
    serials: NameMap<u32>,
    tagged: query::TagIndex,
    /// The sum of [`Definition::weight`] over all actors.
    weight: usize,

    /// Actors whose `start` is due.
    newborn: Vec<ActorId>,
    /// Actors to remove at the end of the tick.
    doomed: Vec<ActorId>,
    scripts: runner::Scripts,
    events: events::Events,
    physics: collision::Physics,
    animation: animation::Animation,
    budget: budget::Budget,
    hoard: hoard::Hoard,
    limbo: merge::Limbo,
    maps: maps::Maps,
    stand_in: rhai::StandIn,
    pub camera: camera::Camera,

    /// The keys and vars being worked out, innermost last.
    computing: Vec<(Slot, Target)>,
    /// The pending keys and vars that have no bit in [`Actors::pending`].
    overflow: std::collections::BTreeSet<(Slot, usize)>,
    /// The places that have reported a failure.
    reported: Vec<Span>,
    /// Room for arguments and for texts, kept so that a tick allocates nothing.
    stack: Vec<Value>,
    scratch: String,
    /// The watchers whose triggers are being looked at, and whether each was running when that began.
    polled: Vec<(Slot, bool)>,
}

impl World {
    #[inline]
    pub fn definition(&self, slot: Slot) -> &Definition {
        self.scene.definition(self.actors.definition.get(slot))
    }

    #[inline]
    pub fn shared_keys(&self, slot: Slot) -> &SharedKeys {
        self.actors.shared_keys.at(slot).as_deref().expect("every actor is given its keys when it is made")
    }

    #[inline]
    pub fn look(&self, slot: Slot) -> &Look {
        &self.shared_keys(slot).look
    }

    #[inline]
    pub fn body(&self, slot: Slot) -> &BodySettings {
        &self.shared_keys(slot).body
    }

    #[inline]
    pub fn stage_settings(&self) -> &StageSettings {
        self.shared_keys(ROOT).stage().expect("the stage is made with `SharedKeys::for_stage`")
    }

    /// Seconds since the scene began.
    pub fn time(&self) -> f64 {
        self.tick as f64 / self.scene.rate + self.time_shift
    }

    /// How many actors there are beside the stage, inactive ones included.
    pub fn actor_count(&self) -> usize {
        self.order.len() - 1
    }

    /// Tells the author why a script has stopped.
    pub fn report(&mut self, failure: Failure) {
        if let Err(at) = self.reported.binary_search(&failure.span()) {
            self.reported.insert(at, failure.span());
            self.effects.push(Effect::Problem(failure.into_diagnostic()));
        }
    }
}
