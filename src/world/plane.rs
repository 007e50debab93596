//! How an actor moves when the camera does.

use crate::math::Vec2;

/// How an actor and its children move when the camera does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// Pinned to the screen.
    Fixed,
    /// 1 is with the level, 0 not at all.
    Parallax(Vec2),
}
