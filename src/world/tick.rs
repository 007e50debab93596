//! One tick, phase by phase.

use super::World;
use super::input::Input;
use super::runner::Runner;
use super::simulation::Simulation;
use super::spawn::Spawner;

/// What handlers change in an interface after so many rounds is settled in the next tick.
const MOST_INTERFACE_ROUNDS: usize = 4;

impl World {
    /// Lets one tick pass with this input.
    pub fn step(&mut self, input: &Input) {
        let Some(input) = &self.sim.freeze.admit(input) else {
            self.sim.camera.keep_shaking();
            return self.stand_still();
        };
        self.sim.begin_tick(input);
        self.sim.flashes.fade(&mut self.sim.stage);
        self.work_controls();
        self.talk_player().hear_and_play();
        self.run_scripts();
        self.apply_gravity();
        self.apply_velocities();
        self.runner().settle_steps();
        self.collide();
        self.poll_triggers();
        self.deliver_drops();
        self.conclude_tick();
    }

    /// Lets this tick's input act on widgets, lists and draggables.
    fn work_controls(&mut self) {
        if self.uses_interface() {
            let mut runner = Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts);
            self.controls.read_input(runner.evaluator(), &mut self.layouts);
        }
    }

    fn deliver_drops(&mut self) {
        let runner = &mut Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts);
        self.controls.deliver_drops(runner, &mut self.layouts);
    }

    /// Advances the motions in their pools, and then the scripts that have more to do.
    fn run_scripts(&mut self) {
        self.runner().sweep_motions();
        self.runner().run_scripts();
        self.sim.events.end_scripts();
    }

    /// Finds who takes part in collisions, and lets the bodies among them gather speed.
    fn apply_gravity(&mut self) {
        let began = self.stopwatch.start();
        self.sim.physics.begin_tick(&mut self.sim.stage);
        if !self.sim.physics.computed_tag_listeners().is_empty() {
            self.runner().work_out_tags();
            self.sim.physics.list_participants(&mut self.sim.stage);
        }
        self.sim.physics.apply_gravity(&mut self.sim.stage);
        self.stopwatch.stop(began);
    }

    fn apply_velocities(&mut self) {
        self.sim.stage.apply_velocities(&mut self.sim.effects);
        self.sim.stage.forget_rebounds();
    }

    /// Moves the rigid bodies, stops the others at solids, and starts the handlers of the contacts that begin or end.
    fn collide(&mut self) {
        let began = self.stopwatch.start();
        let Simulation { stage, maps, camera, physics, budget, effects, .. } = &mut self.sim;
        physics.move_rigid_bodies(stage, maps, budget, effects);
        physics.collide(stage, maps, camera, effects);
        self.runner().deliver_changes();
        self.stopwatch.stop(began);
    }

    fn poll_triggers(&mut self) {
        self.triggers.poll(&mut Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts));
    }

    /// What ends every tick, tick 0 included. Each phase may cause events, spawns and removals, and those are
    /// run before the next.
    pub(super) fn conclude_tick(&mut self) {
        self.run_pending();
        if self.tick == 0 {
            self.poll_triggers();
            self.run_pending();
        }
        self.animate();
        self.run_pending();
        self.talk_player().conclude();
        self.run_pending();
        self.update_live_keys();
        self.trails.record(&self.sim.stage, &mut self.sim.effects);
    }

    fn animate(&mut self) {
        let Simulation { stage, maps, animation, events, .. } = &mut self.sim;
        animation.face_directions(stage);
        maps.count_paused_tick(stage);
        animation.animate(stage, events);
    }

    /// Evaluates the keys in braces, and brings what follows from keys up to date.
    pub(super) fn update_live_keys(&mut self) {
        self.sim.follow_language();
        self.evaluate_live_keys();
        // The language may itself be in braces.
        if self.sim.follow_language() {
            self.evaluate_live_keys();
        }
        self.talk_player().lay_out();
        self.run_pending();
        self.settle_interface();
        self.sim.animation.face_directions(&mut self.sim.stage);
        self.aim_camera();
    }

    fn evaluate_live_keys(&mut self) {
        // A key in braces may ask for a size or a place that a layout gives.
        self.lay_out();
        self.runner().evaluator().update_live(|evaluator, slot| Spawner::new(evaluator).follow_lists(slot));
    }

    pub(super) fn lay_out(&mut self) {
        if self.uses_interface() {
            self.layouts.update(&mut self.sim);
        }
    }

    /// A handler of `focus` may open a modal or move the focus again, so this goes round a few times.
    fn settle_interface(&mut self) {
        self.sim.typing.is_heard = self.scene.interface.hears_typing;
        if !self.uses_interface() {
            return;
        }
        for _ in 0..MOST_INTERFACE_ROUNDS {
            let runner = &mut Runner::new(&mut self.sim, &mut self.variables, &mut self.scripts);
            self.controls.settle(runner, &mut self.layouts);
            if !self.has_pending() {
                return;
            }
            self.run_pending();
        }
        self.lay_out();
    }

    pub(super) fn aim_camera(&mut self) {
        let Simulation { stage, maps, camera, budget, .. } = &mut self.sim;
        budget.begin_run();
        camera.follow(stage, maps, budget);
    }
}
