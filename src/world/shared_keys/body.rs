//! The keys that say how an actor collides and falls.

use std::sync::Arc;

use super::{Keys, Look};
use crate::math::{Polygon, Rect, Vec2};
use crate::scene::{Key, Shape};
use crate::script::{Solid, Value};
use crate::world::region::Region;

/// What an actor is hit by.
#[derive(Clone, Debug, Default, PartialEq)]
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
    /// The outline of a circle, or of a polygon or line that has no `points`. It depends on the actor's size.
    Drawn(Shape),
    /// In the actor's own coordinates.
    Polygon(Arc<Polygon>),
    /// A polygon that is past the limits. The box stands in for it.
    TooIntricate,
}

impl Hitbox {
    fn new(value: Option<&Value>, look: &Look) -> Self {
        let Some(value) = value else { return Self::Own };
        match value.items() {
            [Value::Text(shape), Value::Vector(size), Value::Vector(at)] => {
                Self::Given { is_round: &**shape == "circle", size: *size, at: *at }
            }
            [_, corners] => {
                let corners: Vec<Vec2> = corners.items().iter().filter_map(Value::as_vector).collect();
                Self::cut(Polygon::filled(&corners))
            }
            _ if *value == Value::None => Self::None,
            _ => match look.shape {
                Some(Shape::Polygon) if !look.points.is_empty() => Self::cut(Polygon::filled(&look.points)),
                Some(Shape::Line) if !look.points.is_empty() => {
                    Self::cut(Polygon::line(&look.points, look.thickness))
                }
                Some(shape @ (Shape::Circle | Shape::Polygon | Shape::Line)) => Self::Drawn(shape),
                _ => Self::Own,
            },
        }
    }

    fn cut(polygon: Option<Polygon>) -> Self {
        polygon.map_or(Self::TooIntricate, |polygon| Self::Polygon(Arc::new(polygon)))
    }
}

/// An actor's `hitbox`, `solid`, `body` and `gravity_scale`.
#[derive(Clone, Debug, Default)]
pub struct BodySettings {
    pub hitbox: Hitbox,
    /// Where its hitbox is its picture, the [`Region::reach`] of an actor that is given no size.
    pub reach: Option<Vec2>,
    pub solid: Solid,
    pub is_body: bool,
    pub is_rigid: bool,
    pub gravity_scale: f64,
}

impl BodySettings {
    /// Whether it is an ordinary body, which slides along the solids that it meets.
    pub fn slides(&self) -> bool {
        self.is_body && !self.is_rigid
    }

    pub(super) fn new(keys: Keys<'_>, look: &Look) -> Self {
        let hitbox = Hitbox::new(keys.given.get(Key::Hitbox), look);
        let size = look.picture_size().filter(|_| hitbox == Hitbox::Own && look.points.is_empty());
        let region =
            size.map(|size| Region { rect: Rect::new(-size.times(look.anchor), size), is_round: false });
        let is_rigid = keys.value(Key::Body).as_text().is_some();
        let solid = match keys.value(Key::Solid) {
            _ if is_rigid && keys.given.get(Key::Solid).is_none() => Solid::Yes,
            Value::Flag(true) => Solid::Yes,
            word => Key::Solid.decode(word).unwrap_or(Solid::No),
        };
        Self {
            hitbox,
            reach: region.map(|region| region.reach()),
            solid,
            is_body: keys.flag(Key::Body),
            is_rigid,
            gravity_scale: keys.number(Key::GravityScale),
        }
    }
}
