//! The trait that steps are written against, what a step sees, and the pools that hold the steps under way.
//!
//! A step is shared and immutable. What it remembers for one actor is a small `Copy` value in that step's pool, so
//! a world stays a plain value that can be cloned, and a crowd that runs the same motion is one tight loop. A step
//! can evaluate and set anything, but cannot reach the runner: no step ends or starts a script.

mod context;
mod pool;

pub use context::{Context, Start};
pub use pool::{Placing, Pool, Steps};

use crate::math::Vec2;
use crate::script::Failure;
use crate::world::simulation::Simulation;
use crate::world::stage::Slot;

/// Something that a script can do. One value serves every actor, so what differs goes in [`Self::State`].
///
/// The engine keeps the time: it ends the step when its length is up, hands what is left of the tick to
/// the next step, and lets an open step run on at the end of a script. The [`Declaration`](crate::Declaration)
/// says which of those applies.
///
/// Rewinding copies the state and plays on from it, so a step must keep nothing anywhere else, and must give
/// the same result for the same state. [`Context::random`] and [`Vec2::from_angle`] are the same on every
/// machine, which `f64::sin` is not.
///
/// ```
/// use paperstage::{Context, Declaration, Failure, Progress, Registry, Start, Step, Vec2};
///
/// struct Fall;
///
/// impl Step for Fall {
///     /// Pixels a second each second.
///     type State = f64;
///
///     fn start(&self, start: &mut Start<'_>) -> Result<f64, Failure> {
///         Ok(start.number("pull"))
///     }
///
///     fn advance(&self, pull: &mut f64, context: &mut Context<'_>) -> Result<Progress, Failure> {
///         let speed = *pull * (context.time() - context.delta() / 2.0);
///         Ok(Progress::moved(Vec2::new(0.0, speed * context.delta())))
///     }
/// }
///
/// // Scenes can now say `script = right(100) + fall(pull=300)`.
/// let fall = Declaration::motion("fall 掉落", "Drops faster and faster.").number("pull", "900", "How hard.");
/// Registry::new().step(fall, Fall);
/// ```
pub trait Step: Send + Sync + 'static {
    /// What the step remembers for one actor.
    type State: Copy + Send + Sync + 'static;

    /// Begins the step with its arguments. A command does all its work here.
    fn start(&self, start: &mut Start<'_>) -> Result<Self::State, Failure>;

    /// Lets time pass: first none at all, then up to a tick at a time. Actors take their turns in no set order.
    fn advance(&self, state: &mut Self::State, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let _ = (state, context);
        Ok(Progress::STILL)
    }
}

/// A step as its pool runs it. Every [`Step`] is one, and a few built-in steps use what it adds.
pub trait Routine: Send + Sync + 'static {
    type State: Copy + Send + Sync + 'static;

    /// Whether [`Self::settle`] does anything.
    const SETTLES: bool = false;

    /// Whether the step's progress follows from one angle. The sines and cosines of many actors are then worked
    /// out together, and [`Self::angle`] and [`Self::advance_to`] take the place of [`Self::advance`].
    const GOES_ROUND: bool = false;

    fn start(&self, start: &mut Start<'_>) -> Result<Self::State, Failure>;

    fn advance(&self, _state: &mut Self::State, _context: &mut Context<'_>) -> Result<Progress, Failure> {
        Ok(Progress::STILL)
    }

    /// Under [`Self::GOES_ROUND`], the angle in degrees at so many seconds from the step's start.
    fn angle(&self, _state: &Self::State, _time: f64) -> f64 {
        0.0
    }

    /// Under [`Self::GOES_ROUND`], goes on to the angle that has this unit vector.
    fn advance_to(&self, _state: &mut Self::State, _unit: Vec2) -> Progress {
        Progress::STILL
    }

    /// A quick test that [`Self::settle`] would do nothing.
    fn is_settled(&self, _state: &Self::State, _sim: &Simulation, _slot: Slot) -> bool {
        false
    }

    /// Runs once a tick, after all motions and velocities.
    fn settle(&self, _state: &mut Self::State, _context: &mut Context<'_>) {}
}

impl<S: Step> Routine for S {
    type State = S::State;

    #[inline(always)]
    fn start(&self, start: &mut Start<'_>) -> Result<S::State, Failure> {
        Step::start(self, start)
    }

    #[inline(always)]
    fn advance(&self, state: &mut S::State, context: &mut Context<'_>) -> Result<Progress, Failure> {
        Step::advance(self, state, context)
    }
}

/// What a step has done in the time that it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub(crate) displacement: Vec2,
    pub(crate) left: Option<f64>,
}

impl Progress {
    /// No movement, and not finished.
    pub const STILL: Self = Self::moved(Vec2::ZERO);

    /// The actor moves so far in its parent's coordinates, on top of whatever else moves it.
    #[inline(always)]
    pub const fn moved(displacement: Vec2) -> Self {
        Self { displacement, left: None }
    }

    /// The step is over before its length is up, with so many of the given seconds left over.
    #[must_use]
    pub const fn finished(self, left: f64) -> Self {
        Self { left: Some(left), ..self }
    }
}

/// A step that takes no time.
pub struct Command(pub fn(&mut Start<'_>) -> Result<(), Failure>);

impl Step for Command {
    type State = ();

    fn start(&self, start: &mut Start<'_>) -> Result<(), Failure> {
        (self.0)(start)
    }
}
