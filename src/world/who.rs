//! What a step or the camera is told to follow.

use crate::math::Vec2;
use crate::script::{ActorId, Failure, Value};
use crate::source::Name;

/// Someone whom a step keeps track of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Nobody,
    Actor(ActorId),
    /// The one actor of this name, or else the nearest with this tag.
    Named(Name),
    /// A point of the stage.
    Point(Vec2),
}

impl Who {
    pub fn of(value: &Value) -> Result<Self, Failure> {
        match (value, value.as_vector()) {
            (Value::None, _) => Ok(Self::Nobody),
            (Value::Actor(id), _) => Ok(Self::Actor(*id)),
            (Value::Text(name), _) => Ok(Self::Named(Name::new(name))),
            (_, Some(point)) => Ok(Self::Point(point)),
            _ => Err(Failure::expected("an actor or a tag", value, "name one, such as `hero`")),
        }
    }
}

/// Whether a `who` is a list of actors, tags or points. A list of two numbers is one point.
pub fn is_list_of_several(who: &Value) -> bool {
    matches!(who, Value::List(_)) && who.as_vector().is_none()
}
