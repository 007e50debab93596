//! The keys that an actor gets from how its object, its tile and its layer look in Tiled.

use super::Override;
use super::cells::Builder;
use crate::assets::{LayerBlend, MapLayer, MapObject, ObjectShape, ObjectText};
use crate::math::{Color, Vec2};
use crate::scene::{DefId, Flip, Key, Target};
use crate::script::{Choice, Value};
use crate::source::Span;

/// A key, and its value if the map has anything to say of it.
type Given = (Key, Option<Value>);

impl Builder<'_, '_> {
    pub(super) fn object_look(
        &self,
        prototype: DefId,
        layer: &MapLayer,
        object: &MapObject,
        span: Span,
    ) -> Vec<Override> {
        let mut given = vec![
            (Key::Size, (object.size != Vec2::ZERO).then_some(Value::Vector(object.size))),
            (Key::Visible, (!(object.visible && layer.visible)).then_some(Value::Flag(false))),
        ];
        given.extend(turned(object.rotation, object.tile.map_or(Vec2::ONE, |used| used.mirror())));
        given.extend(self.layer_look(prototype, layer, object.opacity));
        match &object.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => {
                given.push((
                    Key::Points,
                    Value::list(points.iter().copied().map(Value::Vector).collect()).ok(),
                ));
            }
            ObjectShape::Text(text) => given.extend(styled(text)),
            _ => {}
        }
        overrides(given, span)
    }

    /// For an actor that takes the place of a painted tile. A hidden layer does not hide it: such a layer holds
    /// markers that only the author should see.
    pub(super) fn tile_look(
        &self,
        prototype: DefId,
        layer: &MapLayer,
        (degrees, mirror): (f64, Vec2),
        span: Span,
    ) -> Vec<Override> {
        overrides(turned(degrees, mirror).into_iter().chain(self.layer_look(prototype, layer, 1.0)), span)
    }

    /// An object's own opacity takes the place of the prototype's. The layer's opacity and tint multiply.
    fn layer_look(&self, prototype: DefId, layer: &MapLayer, own_opacity: f64) -> [Given; 4] {
        let declared = |key| self.constant(prototype, key);
        let opacity = match own_opacity < 1.0 {
            true => own_opacity,
            false => declared(Key::Opacity).and_then(Value::as_number).unwrap_or(1.0),
        };
        let tint = declared(Key::Tint).and_then(Value::as_color).unwrap_or(Color::WHITE);
        let blend = match layer.blend {
            LayerBlend::Normal => None,
            LayerBlend::Add => Some("add"),
            LayerBlend::Multiply => Some("multiply"),
        };
        [
            (
                Key::Opacity,
                (own_opacity * layer.opacity < 1.0).then_some(Value::Number(opacity * layer.opacity)),
            ),
            (Key::Tint, (layer.tint != Color::WHITE).then(|| Value::Color(tint.times(layer.tint)))),
            (Key::Blend, blend.map(word)),
            (Key::Parallax, (layer.parallax != Vec2::ONE).then_some(Value::Vector(layer.parallax))),
        ]
    }
}

fn turned(degrees: f64, mirror: Vec2) -> [Given; 2] {
    let flip = Flip { x: mirror.x < 0.0, y: mirror.y < 0.0 };
    [
        (Key::Rotation, (degrees != 0.0).then_some(Value::Number(degrees))),
        (Key::Flip, (flip.x || flip.y).then(|| word(flip.word()))),
    ]
}

fn styled(text: &ObjectText) -> [Given; 5] {
    [
        (Key::FontSize, text.size.map(Value::Number)),
        (Key::TextColor, text.color.map(Value::Color)),
        (Key::Align, text.align.map(word)),
        (Key::Valign, text.valign.map(word)),
        (Key::Text, Value::text(&text.text).ok()),
    ]
}

fn word(word: &str) -> Value {
    Value::Text(word.into())
}

fn overrides(given: impl IntoIterator<Item = Given>, span: Span) -> Vec<Override> {
    let constant = |(key, value): Given| Some(Override::constant(Target::Key(key), value?, span));
    given.into_iter().filter_map(constant).collect()
}
