//! One turn of the play loop: chooses a tick's input, plays it, and counts the time.
//!
//! The window, the web page and the commands that have neither all advance a game through a [`Session`], so a
//! `.play` file means the same in each. They differ only in when they ask for a tick (the [pacer](super::pacer)
//! says, or at once) and in where the game's notices then go.

use std::ops::ControlFlow;

use crate::diagnostic::Problem;
use crate::engine::{ExpectationChecker, Game, Playback, TickInput};
use crate::syntax::Elapsed;
#[cfg(feature = "desktop")]
use crate::syntax::Time;
use crate::world::Input;

/// A game that is being played.
pub struct Session {
    pub game: Game,
    /// A `.play` file, which takes the place of the devices.
    pub playback: Option<Playback>,
    elapsed: Elapsed,
}

/// How much a test has checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TestCounts {
    pub ticks: usize,
    pub expectations: usize,
}

impl Session {
    pub fn new(game: Game, playback: Option<Playback>) -> Self {
        Self { game, playback, elapsed: Elapsed::default() }
    }

    /// Plays a tick with the input of the `.play` file or, if there is none, of the devices.
    pub fn tick(&mut self, devices: &Input) {
        self.tick_through(TickInput { input: *devices, restarts: false }, |input, game| game.play(input));
    }

    /// The same, where `play` applies the chosen input to the game. The timeline uses that to keep a history.
    pub fn tick_through(&mut self, devices: TickInput, play: impl FnOnce(&TickInput, &mut Game)) {
        self.elapsed.tick(self.game.rate());
        let input = match &mut self.playback {
            Some(playback) => playback.next(&self.game.state().world),
            None => devices,
        };
        play(&input, &mut self.game);
    }

    /// The lines of the `.play` file that have made no sense since the last call.
    pub fn take_input_problems(&mut self) -> Vec<Problem> {
        self.playback.as_mut().map(Playback::take_problems).unwrap_or_default()
    }

    /// Plays the `.play` file to its end. At each moment, the first too, `judge` gets what is wrong with that
    /// moment's expectations, and may give the test up.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn test(&mut self, mut judge: impl FnMut(&mut Self, Vec<Problem>) -> ControlFlow<()>) -> TestCounts {
        let (mut checker, mut ticks) = (ExpectationChecker::default(), 0);
        while let Some(playback) = &self.playback {
            let unmet = checker.check(playback, &self.game);
            let is_last = playback.ends_here(self.game.rate());
            if judge(self, unmet).is_break() || is_last {
                break;
            }
            self.tick(&Input::default());
            ticks += 1;
        }
        TestCounts { ticks, expectations: checker.count }
    }
}

/// For the commands that play up to a given time.
#[cfg(feature = "desktop")]
impl Session {
    /// The ticks played, through all scenes.
    pub fn ticks(&self) -> u64 {
        self.elapsed.ticks
    }

    /// The time played. Scenes may differ in rate, so it does not follow from the ticks.
    pub fn seconds(&self) -> f64 {
        self.elapsed.seconds
    }

    /// Whether this is the tick nearest to a time, or a later one.
    pub fn has_reached(&self, time: Time) -> bool {
        self.elapsed.has_reached(time, self.game.rate())
    }
}
