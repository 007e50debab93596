//! Live actors and the tick. A world is plain data that can be cloned: it reads no clock and no file.
//!
//! A world is a list of parts. Each keeps its state in private fields and borrows what else it needs, and each
//! imports only those before it in this order, which `tests/suite/world_layers.rs` holds:
//!
//! | Parts | Job |
//! |---|---|
//! | `input`, `budget`, `region`, `plane`, `who`, `shared_keys`, `effects`, `stopwatch`, `kept`, `saves` | Plain values that the rest share |
//! | `stage` | The actors: their fields, their tree, their geometry, and finding them |
//! | `events`, `maps`, `camera`, `flashes`, `animation`, `physics`, `interface`, `translation`, `talk`, `trails` | What acts on actors without a script |
//! | `simulation` | All of the above as one thing to borrow, and the keys that reach into them |
//! | `layout`, `eval`, `spawn` | Sizes and places in menus; expressions and vars; making actors |
//! | `step`, `rhai`, `runner`, `talk_player`, `triggers` | Steps and their pools; running scripts, talks and handlers |
//! | `controls` | What input does to widgets, lists and draggables |
//! | `placement`, `persistence`, `reload` | The actors of maps; what outlives a scene; the merge after an edit |
//!
//! No part names [`World`], which holds them and calls them in order: start at `tick.rs`.

mod animation;
mod budget;
mod camera;
mod controls;
mod effects;
mod eval;
mod events;
mod flashes;
mod footprint;
mod input;
mod inspect;
mod interface;
mod kept;
mod layout;
mod maps;
mod pending;
mod persistence;
mod physics;
mod placement;
mod plane;
mod region;
mod reload;
mod rhai;
mod runner;
mod saves;
mod shared_keys;
mod simulation;
mod spawn;
mod stage;
mod state;
mod step;
mod stopwatch;
pub mod talk;
mod talk_player;
mod tick;
mod trails;
mod transition;
mod translation;
mod triggers;
mod who;

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

pub use animation::Play;
pub use budget::Costs;
pub use effects::{Effect, Go, Request};
pub use eval::Location;
#[cfg(feature = "desktop")]
pub use input::Reach;
pub use input::{Chord, Edit, Input};
#[cfg(any(feature = "desktop", feature = "web"))]
pub use input::{FocusedField, is_typing_key};
pub use interface::{Interface, control_area, field_corner, slider_track};
pub use kept::{Kept, KeptSection};
pub use persistence::{Carryover, Records, SceneEntry, Unrestored, record_of_vars};
pub use physics::{Heading, mass, sideways};
pub use plane::Plane;
pub use rhai::function_names as rhai_functions;
#[cfg(any(test, feature = "web"))]
pub use runner::Ahead;
pub use saves::SaveSlots;
pub use shared_keys::{LaidOutText, Look, MissingFile, Panel, Solid, Widget};
pub use simulation::Simulation;
pub use stage::{Actors, NONE, ROOT, Slot, Sought, flag};
pub use step::{Command, Context, Progress, Routine, Start, Step, Steps};
pub use trails::Trail;
pub use transition::Transition;
pub use who::Who;

use crate::scene::{Library, Scene};
use controls::Controls;
use effects::Effects;
use eval::Variables;
use layout::Layouts;
use persistence::{
    PersistentState, TravellerScripts, finish_restore, keep_changed_vars, restore_kept_vars,
    restore_plain_globals,
};
use placement::Placements;
use reload::Removed;
use runner::{Runner, Scripts};
use stage::Stage;
use stopwatch::Stopwatch;
use talk_player::TalkPlayer;
use trails::Trails;
use triggers::Triggers;

/// A running scene. It derefs to its [`Stage`], so whoever has one can read its scene and its actors.
#[derive(Clone)]
pub struct World {
    sim: Simulation,
    variables: Variables,
    scripts: Scripts,
    triggers: Triggers,
    layouts: Layouts,
    controls: Controls,
    placements: Placements,
    persistence: PersistentState,
    removed: Removed,
    /// How long collisions have taken.
    stopwatch: Stopwatch,
    trails: Trails,
    /// How a scene change covers the picture.
    pub transition: Transition,
}

impl Deref for World {
    type Target = Stage;

    #[inline(always)]
    fn deref(&self) -> &Stage {
        &self.sim.stage
    }
}

impl World {
    /// A scene at its tick 0, entered with what earlier ones have left: every `start` and every script has run
    /// for zero time.
    pub fn enter(
        scene: Arc<Scene>,
        steps: &Steps,
        seed: u64,
        entry: &SceneEntry,
        saves: SaveSlots,
        kept: Kept,
    ) -> Self {
        let mut world = Self {
            variables: Variables::new(&scene),
            sim: Simulation::new(scene, seed),
            scripts: Scripts::new(steps),
            triggers: Triggers::default(),
            layouts: Layouts::default(),
            controls: Controls::default(),
            placements: Placements::default(),
            persistence: PersistentState::new(entry),
            removed: Removed::default(),
            stopwatch: Stopwatch::default(),
            trails: Trails::default(),
            transition: Transition::default(),
        };
        (world.sim.saves, world.sim.kept) = (saves, kept);
        restore_kept_vars(&world.sim, &mut world.variables);
        world.make_actors(entry);
        world.lay_out();
        world.aim_camera();
        world.conclude_tick();
        world.sim.stage.shrink_to_fit();
        world.sim.animation.shrink_to_fit();
        world.scripts.shrink_to_fit();
        world
    }

    /// Makes the scene's actors and gives them their values. None has started yet.
    fn make_actors(&mut self, entry: &SceneEntry) {
        let runner = &mut Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts);
        runner.sim.stage.actors.first_generation = entry.first_generation();
        restore_plain_globals(&runner.sim.stage, runner.variables, entry);
        runner.spawner().set_stage();
        runner.sim.apply_choices();
        persistence::restore_cells(runner.sim, entry);
        self.placements.place_all(runner, ROOT);
        let pending = self.persistence.restore(runner, &mut self.triggers, entry);
        self.persistence.unrestored.extend(persistence::restore_cells(runner.sim, entry));
        self.persistence.restore_talk(runner, entry);
        runner.sim.stage.refresh(&mut runner.sim.budget, ROOT);
        runner.evaluator().compute_globals();
        runner.spawner().start_lists(ROOT);
        runner.evaluator().compute_subtree(ROOT);
        finish_restore(runner, entry, pending);
    }

    /// Goes on under an edited scene, with the seed that goes with it.
    pub fn merge(&mut self, scene: Arc<Scene>, seed: u64) {
        self.sim.stage.seed = seed;
        let old = self.scene.clone();
        self.sim.forget_edited_options(&scene);
        let runner = &mut Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts);
        self.removed.merge(runner, &mut self.triggers, &mut self.placements, scene);
        self.sim.refill_texts();
        self.talk_player().merge(&old);
        self.run_pending();
        self.talk_player().conclude();
        self.sim.apply_choices();
        self.layouts.outdate(&mut self.sim.stage);
        self.run_pending();
        self.update_live_keys();
    }

    /// What the world has asked of the outside.
    pub fn effects(&mut self) -> &mut Effects {
        &mut self.sim.effects
    }

    /// What is kept for the player outside any save.
    pub fn kept(&self) -> &Kept {
        &self.sim.kept
    }

    /// Who takes the player's typing.
    #[cfg(any(feature = "desktop", feature = "web"))]
    pub fn typing(&self) -> &input::Typing {
        &self.sim.typing
    }

    /// The buttons that the player has chosen.
    pub fn rebinding(&self) -> &simulation::Rebinding {
        &self.sim.rebinding
    }

    /// Takes a library that has the files which were wanted.
    pub fn supply(&mut self, library: Arc<Library>) {
        self.sim.supply(library);
        self.lay_out();
    }

    /// The saves that `saved` and `peek` see.
    pub fn saves_mut(&mut self) -> &mut SaveSlots {
        &mut self.sim.saves
    }

    /// Brings what is kept up to date with the vars of `[vars.kept]`.
    pub fn keep_changed_vars(&mut self) {
        keep_changed_vars(&mut self.sim, &mut self.variables);
    }

    /// Takes other kept values in the middle of a scene.
    pub fn restore_kept(&mut self, kept: Kept) {
        self.sim.kept = kept;
        restore_kept_vars(&self.sim, &mut self.variables);
    }

    /// Counts a tick of the game in which this scene stands still.
    pub fn stand_still(&mut self) {
        self.persistence.stand_still(&self.sim.stage);
    }

    /// The globals and the travellers, for the next scene or a save.
    pub fn carryover(&mut self) -> Carryover {
        let runner = &mut Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts);
        self.persistence.carryover(runner, &self.triggers)
    }

    /// The actors that stay in this scene, to be found as they are now.
    pub fn lasting_actors(&mut self) -> Records {
        let runner = &mut Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts);
        self.persistence.lasting_actors(runner, &self.triggers)
    }

    /// What the records that this world was entered with held, and the scene had no place for.
    pub fn take_unrestored(&mut self) -> Vec<Unrestored> {
        std::mem::take(&mut self.persistence.unrestored)
    }

    /// The running scripts of the travellers, if there are any.
    pub fn traveller_scripts(&self) -> Option<TravellerScripts> {
        let scripts = talk_player::without_lines(&self.scripts, &self.sim.talk);
        TravellerScripts::suspend(&self.sim.stage, &scripts, &self.triggers)
    }

    /// Lends a clock that counts from any fixed moment, or takes it back. Gives the time that collisions have
    /// taken by the last one.
    pub fn lend_clock(&mut self, clock: Option<fn() -> Duration>) -> Duration {
        std::mem::replace(&mut self.stopwatch, Stopwatch::new(clock)).spent()
    }

    /// Begins to count the work of each script, or stops. Gives what has been counted so far.
    pub fn count_costs(&mut self, is_on: bool) -> Option<Costs> {
        self.sim.budget.count_costs(is_on)
    }

    fn talk_player(&mut self) -> TalkPlayer<'_> {
        TalkPlayer::new(self.runner())
    }

    fn runner(&mut self) -> Runner<'_> {
        Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts)
    }
}
