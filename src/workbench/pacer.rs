//! Runs each tick when it is due, so that a game keeps to real time.
//!
//! The time step is fixed: a tick is always 1/rate of a second of the game, however long frames take, which is what
//! makes the same input give the same state everywhere. So a frame runs as many ticks as have come due since the
//! last one, which may be none. Each tick's due time follows from the one before it, never from the time at which
//! it was run, so uneven frames cause no drift. Two limits keep a slow machine from falling ever further behind:
//! see [`LONGEST_DEBT`] and [`LONGEST_BURST`].

use std::ops::ControlFlow::{self, Continue};
use std::time::Duration;

/// A host's clock, which gives the time since any fixed moment.
pub type Clock = fn() -> Duration;

/// The most time that is made up for. After a longer stall, or on a machine too slow for the game, the game
/// slows down and does not run ever more ticks to catch up.
const LONGEST_DEBT: Duration = Duration::from_millis(250);

/// The longest that ticks may keep a frame from being drawn, when the game has fallen behind.
const LONGEST_BURST: Duration = Duration::from_millis(30);

/// A game, as the pacer sees it.
pub trait Paced {
    /// Ticks in a second of real time. Any tick may change it.
    fn rate(&self) -> f64;

    /// Whether it takes no more ticks.
    fn is_over(&self) -> bool {
        false
    }

    fn tick(&mut self) -> ControlFlow<()>;
}

/// Knows when the next tick is due.
#[derive(Clone, Copy, Debug)]
pub struct Pacer {
    clock: Clock,
    /// Without one, the next frame has a tick at once.
    due: Option<Duration>,
    slack: f64,
}

impl Pacer {
    /// `slack` is the part of a tick by which a frame may be early or late and still get exactly one, not none and
    /// then two. A host that is called once for each refresh of the screen needs some; one that sleeps needs none.
    pub fn new(clock: Clock, slack: f64) -> Self {
        Self { clock, due: None, slack }
    }

    /// When the next tick is due.
    pub fn due(&self) -> Duration {
        self.due.unwrap_or_default()
    }

    /// Forgets the time that has passed. The next tick is due at this time or, with none, at the next frame.
    pub fn reset(&mut self, due: Option<Duration>) {
        self.due = due;
    }

    /// Runs the ticks that are due at `frame_time`. The work on this frame `began` at that time of the clock.
    pub fn run_due_ticks(
        &mut self,
        game: &mut impl Paced,
        frame_time: Duration,
        began: Duration,
    ) -> ControlFlow<()> {
        let due = self.due.get_or_insert(frame_time);
        let slack = Duration::from_secs_f64(self.slack / game.rate());
        let mut now = frame_time + slack;
        while !game.is_over() && *due <= now {
            let forgiven = (now - *due).saturating_sub(LONGEST_DEBT);
            *due += forgiven + Duration::from_secs_f64(1.0 / game.rate());
            game.tick()?;
            now = frame_time.saturating_sub(slack);
            if (self.clock)().saturating_sub(began) > LONGEST_BURST {
                break;
            }
        }
        Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Counter {
        rate: f64,
        ticks: usize,
    }

    impl Paced for Counter {
        fn rate(&self) -> f64 {
            self.rate
        }

        fn tick(&mut self) -> ControlFlow<()> {
            self.ticks += 1;
            Continue(())
        }
    }

    /// How many ticks each frame gets.
    fn ticks_by_frame(
        mut pacer: Pacer,
        rate: f64,
        milliseconds: impl IntoIterator<Item = u64>,
    ) -> Vec<usize> {
        let frame = |time| {
            let mut counter = Counter { rate, ticks: 0 };
            _ = pacer.run_due_ticks(&mut counter, Duration::from_millis(time), Duration::ZERO);
            counter.ticks
        };
        milliseconds.into_iter().map(frame).collect()
    }

    const STILL: Clock = || Duration::ZERO;

    #[test]
    fn uneven_frames_do_not_drift() {
        for rate in [1, 30, 60, 144] {
            let frames = (0..600_000).filter(|ms| ms % 23 == 0 || ms % 37 == 0).chain([599_999]);
            let ticks = ticks_by_frame(Pacer::new(STILL, 0.0), rate as f64, frames);
            assert_eq!(ticks.iter().sum::<usize>(), 600 * rate);
        }
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        assert_eq!(ticks_by_frame(Pacer::new(STILL, 0.0), 50.0, [0, 3_600_000]), [1, 13]);
    }

    #[test]
    fn slack_gives_one_tick_to_each_frame_that_is_nearly_on_time() {
        let frames = [0, 19, 41, 59, 81];
        assert_eq!(ticks_by_frame(Pacer::new(STILL, 0.0), 50.0, frames), [1, 0, 2, 0, 2]);
        assert_eq!(ticks_by_frame(Pacer::new(STILL, 0.25), 50.0, frames), [1; 5]);
    }

    #[test]
    fn slow_ticks_make_way_for_drawing() {
        assert_eq!(ticks_by_frame(Pacer::new(|| 2 * LONGEST_BURST, 0.0), 50.0, [0, 200]), [1, 1]);
    }
}
