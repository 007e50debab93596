//! What motions share: their parameters, and how far along they are at a time.

use crate::math::{Ease, Vec2, snap};
use crate::script::{Failure, Kind, Parameter};
use crate::world::{Context, Start, flag};

pub const SPEED: Parameter =
    Parameter::new("speed 速率 速度", Kind::Speed, "Pixels a second; the actor's `speed` unless given.");
pub const EASE: Parameter =
    Parameter::new("ease 緩動 缓动", Kind::Choice(Ease::NAMES), "How it gathers and loses speed.").bounds();

/// The course of a motion through time.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    seconds: f64,
    ease: Ease,
    /// Whether it stops at its end, rather than keeping up its pace.
    is_bounded: bool,
}

impl Timing {
    /// A motion over a distance, in the time that `for=` gives or else at a speed.
    pub fn over(start: &mut Start<'_>, distance: f64, speed: f64) -> Result<Self, Failure> {
        let seconds =
            start.given("for").unwrap_or(if distance == 0.0 { 0.0 } else { (distance / speed).abs() });
        if !seconds.is_finite() {
            return Err(Failure::new(
                "at a speed of 0 this would never arrive",
                "give it a `speed=` or a `for=`",
            ));
        }
        start.lasts(seconds);
        Ok(Self { seconds, ease: ease(start), is_bounded: true })
    }

    /// A motion with no distance, whose whole is what it does in [`Self::seconds`].
    pub fn open(start: &mut Start<'_>) -> Self {
        let seconds = start.given("for").unwrap_or(1.0);
        start.lasts(seconds);
        Self {
            seconds,
            ease: ease(start),
            is_bounded: start.given("for").is_some() || start.choice("ease").is_some(),
        }
    }

    pub fn seconds(self) -> f64 {
        self.seconds
    }

    #[inline]
    fn is_over(self, time: f64) -> bool {
        self.is_bounded && time >= self.seconds * (1.0 - 1e-12)
    }

    /// How much of the whole is done at a time.
    #[inline]
    pub fn fraction(self, time: f64) -> f64 {
        if self.is_over(time) { 1.0 } else { self.ease.apply(time / self.seconds) }
    }

    /// So much of `whole` is done at a time. Differences between these add up to exactly the whole.
    #[inline]
    pub fn part(self, whole: f64, time: f64) -> f64 {
        if self.is_over(time) { whole } else { snap(whole * self.fraction(time)) }
    }
}

/// Whether bounces have turned a motion back, across and down.
#[derive(Clone, Copy, Default)]
pub struct Reversal([bool; 2]);

impl Reversal {
    /// A displacement as the bounces so far have left it.
    #[inline]
    pub fn apply(&mut self, way: Vec2, context: &Context<'_>) -> Vec2 {
        let has_met = |side: u32| context.sim.stage.actors.is(context.slot, side);
        if self.0 == [false; 2] && !has_met(flag::MET) {
            return way;
        }
        let along = |is_reversed: &mut bool, part: f64, [back, ahead]: [u32; 2]| {
            let part = if *is_reversed { -part } else { part };
            let turns = part > 0.0 && has_met(ahead) || part < 0.0 && has_met(back);
            *is_reversed ^= turns;
            if turns { -part } else { part }
        };
        Vec2::new(
            along(&mut self.0[0], way.x, [flag::MET_LEFT, flag::MET_RIGHT]),
            along(&mut self.0[1], way.y, [flag::MET_ABOVE, flag::MET_BELOW]),
        )
    }
}

pub fn ease(start: &Start<'_>) -> Ease {
    start.choice("ease").map_or(Ease::Linear, |at| Ease::ALL[at])
}

/// The speed that a step was given, else its actor's.
pub fn speed(start: &Start<'_>) -> f64 {
    start.given("speed").unwrap_or(start.speed())
}

/// Moves `last` on to `now`, and gives the difference.
#[inline(always)]
pub fn since<T: Copy + std::ops::Sub<Output = T>>(last: &mut T, now: T) -> T {
    now - std::mem::replace(last, now)
}
