//! Lights, and the effects that make an actor and its children one picture.
//!
//! The level is drawn as usual and then multiplied by a picture of its light. A `fixed` actor must keep its place
//! in the order and stay bright, so it ends a *stretch* of the level, which is lit before the actor is drawn. Each
//! later stretch is drawn in a layer of its own, so that lighting it darkens nothing behind it.

use super::shadows::{Light, add_lights};
use super::{Inherited, Painter};
use crate::math::Color;
use crate::render::{Layer, Recolor};
use crate::scene::Key;
use crate::script::Value;
use crate::world::{Plane, ROOT, Slot, World, flag};

/// The light of the frame being drawn.
#[derive(Default)]
pub struct Lighting {
    /// None unless a stretch of a dark level is being drawn.
    ambient: Option<Color>,
    lights: Vec<Light>,
    is_in_layer: bool,
}

fn color(world: &World, slot: Slot, key: Key) -> Option<Color> {
    world.shared_keys(slot).get(key).and_then(Value::as_color)
}

fn number(world: &World, slot: Slot, key: Key) -> Option<f64> {
    world.shared_keys(slot).get(key).and_then(Value::as_number)
}

pub(super) fn recolor(world: &World, slot: Slot) -> Recolor {
    let saturation = number(world, slot, Key::Saturation).unwrap_or(1.0).clamp(0.0, 1.0);
    Recolor {
        overlay: color(world, slot, Key::Overlay).filter(|it| it.a > 0).unwrap_or(Color::CLEAR),
        saturation: (saturation * 255.0 + 0.5) as u8,
    }
}

impl Painter<'_> {
    /// Draws the stage and its descendants in their light.
    pub(super) fn lit_level(&mut self, outer: &Inherited) {
        let lighting = &mut self.view.lighting;
        lighting.ambient = color(self.world, ROOT, Key::Ambient).filter(|&it| it != Color::WHITE);
        lighting.is_in_layer = false;
        lighting.lights.clear();
        if lighting.ambient.is_some() {
            self.gather_lights(ROOT, outer);
        }
        self.subtree(ROOT, outer);
        self.end_stretch();
    }

    fn gather_lights(&mut self, slot: Slot, outer: &Inherited) {
        let world = self.world;
        let light = world.shared_keys(slot).get(Key::Light);
        if light.is_none() && !world.actors.first_child.differs(slot) {
            return;
        }
        let Some(own) = self.inherit(slot, outer) else { return };
        let light = light.and_then(|value| match value.items() {
            [Value::Number(radius), Value::Color(color)] => Some((*radius, *color)),
            _ => value.as_number().map(|radius| (radius, Color::WHITE)),
        });
        if let Some((radius, own_color)) = light {
            let (across, down) = (own.transform.x_axis, own.transform.y_axis);
            let scale = across.dot(across).max(down.dot(down)).sqrt();
            let shadows = [slot, ROOT].into_iter().find_map(|it| world.shared_keys(it).get(Key::Shadows));
            let tint = color(world, slot, Key::LightTint).unwrap_or(Color::WHITE);
            self.view.lighting.lights.push(Light {
                slot,
                casts_shadows: shadows.is_some_and(Value::is_true),
                centre: own.transform.origin,
                radius: radius * scale * number(world, slot, Key::LightScale).unwrap_or(1.0),
                color: own_color.times(tint).faded(own.opacity),
            });
        }
        for child in world.actors.children(slot) {
            self.gather_lights(child, &own);
        }
    }

    /// Lights the stretch that has been drawn, and gives the ambient colour if there was one.
    fn end_stretch(&mut self) -> Option<Color> {
        let lighting = &mut self.view.lighting;
        let ambient = lighting.ambient.take()?;
        if !self.list.is_group_empty() {
            self.list
                .illuminate(ambient, |list| add_lights(self.world, &self.lenses, &lighting.lights, list));
        }
        if std::mem::take(&mut lighting.is_in_layer) {
            self.list.pop();
        }
        Some(ambient)
    }

    /// An actor that may have effects or stand outside the level's light, with its descendants.
    #[inline(never)]
    pub(super) fn subtree_with_effects(&mut self, slot: Slot, own: &Inherited) {
        let (world, lighting) = (self.world, &self.view.lighting);
        let is_raised = world.actors.is(slot, flag::INTERFACE) && {
            let layout = world.layout_settings(slot);
            layout.is_modal || layout.pin.is_some()
        };
        let stays_bright = lighting.ambient.is_some()
            && world.look(slot).plane == Some(Plane::Fixed)
            && !is_raised
            && self.list.group_depth() == usize::from(lighting.is_in_layer);
        let ambient = if stays_bright { self.end_stretch() } else { None };
        if world.actors.is(slot, flag::INTERFACE) {
            self.interface_subtree(slot, own);
        } else {
            self.as_one_picture(slot, own, |painter, own| {
                painter.children_round(slot, own, |painter| painter.actor(slot, own));
            });
        }
        if ambient.is_some() {
            self.list.push_layer(Layer::default());
            self.view.lighting.ambient = ambient;
            self.view.lighting.is_in_layer = true;
        }
    }

    /// Has `draw` draw an actor and its children, in a layer if its keys ask for one.
    pub(super) fn as_one_picture(
        &mut self,
        slot: Slot,
        own: &Inherited,
        draw: impl FnOnce(&mut Self, &Inherited),
    ) {
        let (world, recolor) = (self.world, recolor(self.world, slot));
        let is_flattened = world.shared_keys(slot).get(Key::Flatten).is_some_and(Value::is_true);
        if slot == ROOT || !is_flattened && recolor == Layer::default().recolor {
            return draw(self, own);
        }
        let opacity = if is_flattened { own.opacity } else { 1.0 };
        self.list.push_layer(Layer { opacity, blend: world.look(slot).blend, recolor });
        draw(self, &Inherited { opacity: if is_flattened { 1.0 } else { own.opacity }, ..*own });
        self.list.pop();
    }
}
