//! How an actor moves when the camera does.

use crate::math::Vec2;

/// How an actor and its children move when the camera does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// Pinned to the screen.
    Fixed,
    /// A `pace` of 1 is with the level, and 0 not at all. Nothing is shifted while the camera is at the `origin`,
    /// which is the middle of the stage unless given.
    Parallax { pace: Vec2, origin: Option<Vec2> },
}
