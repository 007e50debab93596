//! The built-in steps, one family a file.

mod camera;
mod change;
mod commands;
pub mod control;
mod costume;
mod curves;
mod edges;
mod flash;
mod focus;
mod levels;
mod options;
mod pose;
mod push;
mod reach;
mod separate;
mod steering;
mod straight;
mod talk;
mod timing;
mod tween_lists;

use crate::script::Declaration;
use crate::world::Routine;

/// What steps are added to.
pub trait Register {
    fn add(&mut self, declaration: Declaration, step: impl Routine);
}

/// Adds every built-in step.
pub fn register(steps: &mut impl Register) {
    straight::register(steps);
    curves::register(steps);
    change::register(steps);
    pose::register(steps);
    flash::register(steps);
    push::register(steps);
    reach::register(steps);
    steering::register(steps);
    separate::register(steps);
    edges::register(steps);
    control::register(steps);
    commands::register(steps);
    levels::register(steps);
    options::register(steps);
    costume::register(steps);
    camera::register(steps);
    focus::register(steps);
    talk::register(steps);
}
