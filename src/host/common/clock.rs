//! Says when each tick is due, so that a game keeps to real time.

use std::ops::{AddAssign, Sub};
use std::time::Duration;

/// The most time that is made up for. After a longer stall, or on a machine too slow for the game, the game
/// slows down and does not run ever more ticks to catch up.
const LONGEST_DEBT: Duration = Duration::from_millis(250);

/// The longest that ticks may keep a frame from being drawn, when the game has fallen behind.
pub const LONGEST_BURST: Duration = Duration::from_millis(30);

/// A steady beat. It is told the time, as an instant or as the time since some start, and never reads it.
#[derive(Clone, Copy, Debug)]
pub struct Clock<T> {
    due: T,
}

impl<T: Copy + Ord + AddAssign<Duration> + Sub<Output = Duration>> Clock<T> {
    pub fn new(now: T) -> Self {
        Self { due: now }
    }

    /// When the next tick is due.
    pub fn due(&self) -> T {
        self.due
    }

    /// Takes a tick if one is due, at `rate` ticks a second.
    pub fn take(&mut self, now: T, rate: f64) -> bool {
        if now < self.due {
            return false;
        }
        self.due += (now - self.due).saturating_sub(LONGEST_DEBT) + Duration::from_secs_f64(1.0 / rate);
        true
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    fn ticks_by(clock: &mut Clock<Instant>, now: Instant, rate: f64) -> usize {
        std::iter::from_fn(|| clock.take(now, rate).then_some(())).count()
    }

    #[test]
    fn uneven_frames_do_not_drift() {
        for rate in [1, 30, 60, 144] {
            let start = Instant::now();
            let mut clock = Clock::new(start);
            let frames = (0..600_000).filter(|ms| ms % 23 == 0 || ms % 37 == 0).chain([599_999]);
            let ticks = frames.map(|ms| ticks_by(&mut clock, start + Duration::from_millis(ms), rate as f64));
            assert_eq!(ticks.sum::<usize>(), 600 * rate);
        }
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        let start = Instant::now();
        assert_eq!(ticks_by(&mut Clock::new(start), start + Duration::from_secs(3600), 50.0), 13);
    }
}
