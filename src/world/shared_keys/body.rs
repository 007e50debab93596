//! The keys that say how an actor collides and falls.

use super::{Keys, Look};
use crate::math::{Rect, Vec2};
use crate::scene::Key;
use crate::script::{Solid, Value};
use crate::world::region::Region;

/// What an actor is hit by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hitbox {
    /// Its own shape or box.
    #[default]
    Own,
    None,
    Given {
        is_round: bool,
        size: Vec2,
        at: Vec2,
    },
}

/// An actor's `hitbox`, `solid`, `body` and `gravity_scale`.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodySettings {
    pub hitbox: Hitbox,
    /// Where its hitbox is its picture, the [`Region::reach`] of an actor that is given no size.
    pub reach: Option<Vec2>,
    pub solid: Solid,
    pub is_body: bool,
    pub gravity_scale: f64,
}

impl BodySettings {
    pub(super) fn new(keys: Keys<'_>, look: &Look) -> Self {
        let hitbox = match keys.given.get(Key::Hitbox).map(Value::items) {
            None => Hitbox::Own,
            Some([Value::Text(shape), Value::Vector(size), Value::Vector(at)]) => {
                Hitbox::Given { is_round: &**shape == "circle", size: *size, at: *at }
            }
            Some(_) => Hitbox::None,
        };
        let size = look.picture_size().filter(|_| hitbox == Hitbox::Own && look.points.is_empty());
        let region =
            size.map(|size| Region { rect: Rect::new(-size.times(look.anchor), size), is_round: false });
        let solid = match keys.value(Key::Solid) {
            Value::Flag(true) => Solid::Yes,
            word => Key::Solid.decode(word).unwrap_or(Solid::No),
        };
        Self {
            hitbox,
            reach: region.map(|region| region.reach()),
            solid,
            is_body: keys.flag(Key::Body),
            gravity_scale: keys.number(Key::GravityScale),
        }
    }
}
