//! The level's light.
//!
//! The level is drawn as usual and then multiplied by a picture of its light. A `fixed` actor must keep its place
//! in the order and stay bright, so it ends a *stretch* of the level, which is lit before the actor is drawn. Each
//! later stretch is drawn in a layer of its own, so that lighting it darkens nothing behind it.

use super::shadows::{Light, add_lights};
use super::{Inherited, Painter};
use crate::math::Color;
use crate::render::Layer;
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
                radius: radius
                    * scale
                    * world.shared_keys(slot).get(Key::LightScale).and_then(Value::as_number).unwrap_or(1.0),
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

    /// Ends the stretch if this actor must stay bright. Give the result to [`Self::return_to_light`] once it is drawn.
    pub(super) fn leave_light(&mut self, slot: Slot) -> Option<Color> {
        let (world, lighting) = (self.world, &self.view.lighting);
        let is_raised = world.actors.is(slot, flag::INTERFACE) && {
            let layout = world.layout_settings(slot);
            layout.is_modal || layout.pin.is_some()
        };
        let stays_bright = lighting.ambient.is_some()
            && world.look(slot).plane == Some(Plane::Fixed)
            && !is_raised
            && self.list.group_depth() == usize::from(lighting.is_in_layer);
        if stays_bright { self.end_stretch() } else { None }
    }

    /// Begins the next stretch, if one was ended.
    pub(super) fn return_to_light(&mut self, ambient: Option<Color>) {
        if ambient.is_some() {
            self.list.push_layer(Layer::default());
            self.view.lighting.ambient = ambient;
            self.view.lighting.is_in_layer = true;
        }
    }
}
