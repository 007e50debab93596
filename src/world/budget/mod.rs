//! Bounds the work of one tick, so that no script can hang the game.
//!
//! Work is counted in steps and never timed, so a script is stopped at the same point on every machine. Each run
//! of a script has a few steps of its own and draws the rest from an allowance that the whole tick shares, so one
//! script that runs away does not stop the well-behaved ones.

mod costs;

pub use costs::Costs;

use crate::script::Failure;

/// The steps that one run of a script may take in a tick.
const PER_RUN: usize = crate::math::limit(1_000_000);
/// The same for a run that goes through its data with `for`, `while` or `each`, as one over a whole board does.
const PER_LONG_RUN: usize = crate::math::limit(4_000_000);
/// The steps of a run that are its own, so that scripts which run away do not stop the others.
const FREE: usize = 100;
/// Once so many runs have been stopped in a tick, even their free steps add up, and are cut to a tenth.
const MOST_STOPPED: usize = 10_000;
/// Once so many messages have been refused in a tick, or so many of their handlers stopped, they are a flood. Those
/// that still wait are dropped, since delivering them would take seconds only to fail in the same way.
const FLOOD: usize = 10_000;
/// The further steps that all runs of a tick share.
const PER_TICK: usize = crate::math::limit(8_000_000);
/// How many parts of an expression cost as much as a step.
pub const FRACTIONS_PER_STEP: usize = 8;
/// How often spawns and messages may cause further ones within a tick.
const MOST_ROUNDS: u32 = 64;
/// From this round on, what runs has been caused by a chain of spawns and messages.
const CHAINED: u32 = 3;
/// The most actors that such chains make in a tick. Copies that each spawn two are stopped while that is quick.
const MOST_CHAINED_ACTORS: usize = crate::math::limit(100_000);

/// What is left of a tick's allowance.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    run: usize,
    is_long_run: bool,
    tick: usize,
    /// How many runs have been stopped in this tick.
    stopped: usize,
    /// How many of those count toward a [`FLOOD`].
    flood: usize,
    /// Whether the limit on steps under way has been passed in this tick.
    had_too_many_steps: bool,
    fractions: usize,
    /// How many actors chains have made in this tick.
    chained_actors: usize,
    /// How many spawns and messages in a chain have led to what is running now.
    round: u32,
    /// The steps of this tick that were paid for outside any run's own count.
    shared: usize,
    counter: costs::Counter,
}

impl Budget {
    pub fn begin_tick(&mut self) {
        *self = Self { counter: std::mem::take(&mut self.counter), ..Self::default() };
    }

    /// Begins a round of the spawns, messages and removals that the last round has caused, unless there have
    /// been too many. Past `MOST_ROUNDS` nothing more is spawned or sent, so only removals can go on; a
    /// chain of those that is longer still continues in the next tick.
    pub fn begin_round(&mut self) -> bool {
        if self.round > 2 * MOST_ROUNDS {
            return false;
        }
        self.round += 1;
        true
    }

    pub fn reset_rounds(&mut self) {
        self.round = 0;
    }

    /// Starts counting for another script. What a chain of events has caused gets nothing free.
    #[inline]
    pub fn begin_run(&mut self) {
        self.run = match self.round {
            CHAINED.. => FREE,
            _ if self.stopped > MOST_STOPPED => FREE - FREE / 10,
            _ => 0,
        };
        (self.fractions, self.is_long_run) = (0, false);
    }

    /// Lets the present run take [`PER_LONG_RUN`] steps.
    #[inline]
    pub fn allow_long_run(&mut self) {
        self.is_long_run = true;
    }

    #[inline]
    fn is_run_spent(&self) -> bool {
        self.run > if self.is_long_run { PER_LONG_RUN } else { PER_RUN }
    }

    /// Sets the count of the present run aside while others run inside it.
    pub fn suspend_run(&self) -> (usize, usize, bool) {
        (self.run, self.fractions, self.is_long_run)
    }

    pub fn resume_run(&mut self, suspended: (usize, usize, bool)) {
        (self.run, self.fractions, self.is_long_run) = suspended;
    }

    /// Notes a fraction of a step, which the next [`Self::spend`] pays for.
    #[inline]
    pub fn tally(&mut self) {
        self.fractions += 1;
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Failure> {
        let steps = steps + self.fractions / FRACTIONS_PER_STEP;
        self.fractions %= FRACTIONS_PER_STEP;
        self.run = self.run.saturating_add(steps);
        if self.run <= FREE {
            return Ok(());
        }
        self.tick = self.tick.saturating_add(steps);
        if self.is_run_spent() || self.tick > PER_TICK { Err(self.exhausted()) } else { Ok(()) }
    }

    /// Pays for work that has a limit of its own, from what the whole tick shares.
    pub fn spend_shared(&mut self, steps: usize) -> Result<(), Failure> {
        self.shared = self.shared.saturating_add(steps);
        self.tick = self.tick.saturating_add(steps);
        if self.tick > PER_TICK { Err(self.exhausted()) } else { Ok(()) }
    }

    /// Pays for a message, a step for each actor that it reaches. None of those is free.
    pub fn spend_on_message(&mut self, listeners: usize) -> Result<(), Failure> {
        self.shared = self.shared.saturating_add(listeners);
        self.tick = self.tick.saturating_add(listeners.max(1));
        if self.tick <= PER_TICK {
            return Ok(());
        }
        self.stopped += 1;
        self.note_refused_message();
        Err(Failure::new(
            "the scripts and their messages passed the limit of 8,000,000 steps without any time going by",
            "a message costs a step for each actor that listens for it; `send(name, who)` reaches only some",
        ))
    }

    pub fn note_too_many_steps(&mut self) {
        self.had_too_many_steps = true;
    }

    pub fn had_too_many_steps(&self) -> bool {
        self.had_too_many_steps
    }

    pub fn note_refused_message(&mut self) {
        self.flood += 1;
    }

    pub fn is_flooded(&self) -> bool {
        self.flood > FLOOD
    }

    #[cold]
    fn exhausted(&mut self) -> Failure {
        self.stopped += 1;
        if self.round >= CHAINED {
            self.flood += 1;
        }
        let message = match self.is_run_spent() {
            true if self.is_long_run => {
                "this script passed the limit of 4,000,000 steps without any time going by"
            }
            true => "this script passed the limit of 1,000,000 steps without any time going by",
            false => "the scripts together passed the limit of 8,000,000 steps without any time going by",
        };
        Failure::new(message, "a loop needs a step that takes time, such as `wait(1t)`")
    }

    pub fn note_spawned(&mut self, actors: usize) {
        if self.round >= CHAINED {
            self.chained_actors += actors;
        }
    }

    /// Fails if a spawn now would add to a chain that has made too many actors.
    pub fn check_chained_actors(&self) -> Result<(), Failure> {
        if self.round < CHAINED || self.chained_actors < MOST_CHAINED_ACTORS {
            return Ok(());
        }
        let message = "spawns that caused one another passed the limit of 100,000 actors in a tick";
        Err(Failure::new(message, "let time pass first, with `wait(1t)`"))
    }

    /// Fails if a spawn or message now would carry on a chain that has no end.
    pub fn check_round(&self) -> Result<(), Failure> {
        if self.round < MOST_ROUNDS {
            return Ok(());
        }
        let message =
            format!("spawns and messages caused one another past the limit of {MOST_ROUNDS} times in a tick");
        Err(Failure::new(message, "let time pass first, with `wait(1t)`"))
    }
}
