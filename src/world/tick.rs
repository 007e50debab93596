//! One tick, phase by phase.

use super::World;
use super::input::Input;
use super::runner::Runner;
use super::simulation::Simulation;

impl World {
    /// Lets one tick pass with this input.
    pub fn step(&mut self, input: &Input) {
        self.sim.begin_tick(input);
        self.run_scripts();
        self.apply_gravity();
        self.apply_velocities();
        self.runner().settle_steps();
        self.collide();
        self.poll_triggers();
        self.conclude_tick();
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

    /// Stops bodies at solids, and starts the handlers of the contacts that begin or end.
    fn collide(&mut self) {
        let began = self.stopwatch.start();
        let Simulation { stage, maps, camera, physics, effects, .. } = &mut self.sim;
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
        self.update_live_keys();
    }

    fn animate(&mut self) {
        let Simulation { stage, maps, animation, events, .. } = &mut self.sim;
        animation.face_directions(stage);
        maps.count_paused_tick(stage);
        animation.animate(stage, events);
    }

    /// Evaluates the keys in braces, and brings what follows from keys up to date.
    pub(super) fn update_live_keys(&mut self) {
        self.runner().evaluator().update_live();
        self.run_pending();
        self.sim.animation.face_directions(&mut self.sim.stage);
        self.aim_camera();
    }

    pub(super) fn aim_camera(&mut self) {
        let Simulation { stage, maps, camera, budget, .. } = &mut self.sim;
        budget.begin_run();
        camera.follow(stage, maps, budget);
    }
}
