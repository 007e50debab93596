//! The level's light.
//!
//! The level is drawn as usual and then multiplied by a picture of its light. A `fixed` actor must keep its place
//! in the order and stay bright, so it ends a *stretch* of the level, which is lit before the actor is drawn. Each
//! later stretch is drawn in a layer of its own, so that lighting it darkens nothing behind it.

use super::shadows::Obstacles;
use super::{Inherited, Painter};
use crate::math::{Color, Rect, Vec2, limit};
use crate::render::{Layer, Light, ListPosition};
use crate::scene::{Key, Level};
use crate::script::Value;
use crate::world::{Plane, ROOT, Slot, World, flag};

/// The most lights that may reach the screen at once.
const MOST_LIGHTS: usize = limit(50_000);
/// The most pairs of a light with shadows and a side of a solid that one frame looks at.
const MOST_SHADOW_TESTS: usize = limit(20_000_000);

/// The light of the frame being drawn.
#[derive(Default)]
pub struct Lighting {
    /// None unless a stretch of a dark level is being drawn.
    ambient: Option<Color>,
    /// Where the stretch began, if it is in a layer.
    layer_start: Option<ListPosition>,
    /// How many groups are open round the stretch.
    depth: usize,
    lamps: Vec<Lamp>,
    obstacles: Obstacles,
    shadow_tests: usize,
    has_too_many_lights: bool,
}

/// A light that reaches the screen.
struct Lamp {
    light: Light,
    /// The actor that has it, or the prototype of a tile.
    slot: Slot,
    casts_shadows: bool,
}

impl Lighting {
    /// The message and the help for a limit that the last frame passed.
    pub fn problem(&self) -> Option<(&'static str, &'static str)> {
        if self.has_too_many_lights {
            return Some((
                "more than the limit of 50,000 lights reach the screen",
                "those past it do not shine; give `light` to fewer actors, or make the lights smaller",
            ));
        }
        (self.shadow_tests > MOST_SHADOW_TESTS).then_some((
            "the lights with `shadows`, times the sides of the solids near them, pass the limit of 20,000,000",
            "those past it do not shine; give `shadows = true` to fewer lights",
        ))
    }
}

/// An actor's light, at the origin of what it hands down.
fn light_of(world: &World, slot: Slot, own: &Inherited) -> Option<Light> {
    let keys = world.shared_keys(slot);
    let value = keys.get(Key::Light)?;
    let (radius, color) = match value.items() {
        [Value::Number(radius), Value::Color(color)] => (*radius, *color),
        _ => (value.as_number()?, Color::WHITE),
    };
    let scale = keys.get(Key::LightScale).and_then(Value::as_number).unwrap_or(1.0);
    let tint = keys.get(Key::LightTint).and_then(Value::as_color).unwrap_or(Color::WHITE);
    Some(Light {
        centre: own.transform.origin,
        radius: radius * scale * own.enlargement(),
        color: color.times(tint).faded(own.opacity),
    })
}

impl Inherited {
    /// How many pixels of the frame one of the actor's is, along its more enlarged axis.
    pub(super) fn enlargement(&self) -> f64 {
        self.transform.x_axis.length().max(self.transform.y_axis.length())
    }
}

impl Painter<'_> {
    /// Draws the stage and its descendants in their light.
    pub(super) fn lit_level(&mut self, outer: &Inherited) {
        let lighting = &mut self.view.lighting;
        let ambient = self.world.shared_keys(ROOT).get(Key::Ambient).and_then(Value::as_color);
        // A clear ambient colour darkens nothing.
        let ambient = ambient.map(|it| Color::WHITE.toward(Color { a: 255, ..it }, f64::from(it.a) / 255.0));
        lighting.ambient = ambient.filter(|&it| it != Color::WHITE);
        (lighting.layer_start, lighting.depth) = (None, self.list.group_depth());
        (lighting.shadow_tests, lighting.has_too_many_lights) = (0, false);
        lighting.lamps.clear();
        if lighting.ambient.is_some() {
            self.gather_lights(ROOT, outer);
            let Lighting { lamps, obstacles, .. } = &mut self.view.lighting;
            let lights = lamps.iter().filter(|lamp| lamp.casts_shadows).map(|lamp| &lamp.light);
            obstacles.gather(self.world, &self.lenses, lights);
        }
        self.sky();
        self.subtree(ROOT, outer);
        self.end_stretch();
    }

    fn gather_lights(&mut self, slot: Slot, outer: &Inherited) {
        let (world, level) = (self.world, self.world.level(slot));
        if world.shared_keys(slot).get(Key::Light).is_none()
            && !world.actors.first_child.differs(slot)
            && level.is_none()
        {
            return;
        }
        let Some(own) = self.inherit(slot, outer) else { return };
        if let Some(light) = light_of(world, slot, &own) {
            self.add_lamp(slot, light);
        }
        if let Some(level) = level {
            self.gather_lights_of_tiles(slot, level, &own);
        }
        for child in world.actors.children(slot) {
            self.gather_lights(child, &own);
        }
    }

    /// A tile that looks like a prototype has that prototype's light, in the middle of its cell.
    fn gather_lights_of_tiles(&mut self, map: Slot, level: &Level, own: &Inherited) {
        let world = self.world;
        let transform = own.transform * world.map_origin(map, level);
        let lamp_of = |tile: usize, centre: Vec2| {
            let slot = world.instance(level.tiles[tile].like?)?;
            let own = Inherited { transform: transform.shifted(centre), ..*own };
            Some((slot, light_of(world, slot, &own)?))
        };
        let radii = (0..level.tiles.len()).filter_map(|tile| Some(lamp_of(tile, Vec2::ZERO)?.1.radius));
        let (Some(reach), Some(back)) = (radii.reduce(f64::max), transform.inverse()) else { return };
        let area = back.bounds(near(self.frame, self.frame.grown(reach)));
        for (at, layer) in level.map.layers.iter().enumerate() {
            if layer.visible && !level.layers[at].is_gone {
                world.maps().each_tile_shown((world.actors.id(map), level), at, (area, 0), |tile| {
                    let centre = level.map.grid.rect(tile.cell).centre() + layer.offset;
                    if let Some((slot, light)) =
                        lamp_of(tile.tile, centre).filter(|_| !level.tiles[tile.tile].is_gone)
                    {
                        self.add_lamp(slot, light);
                    }
                });
            }
        }
    }

    fn add_lamp(&mut self, slot: Slot, light: Light) {
        let lighting = &mut self.view.lighting;
        if !self.list.shows_light(&light) {
            return;
        }
        if lighting.lamps.len() == MOST_LIGHTS {
            lighting.has_too_many_lights = true;
            return;
        }
        let shadows = [slot, ROOT].into_iter().find_map(|it| self.world.shared_keys(it).get(Key::Shadows));
        lighting.lamps.push(Lamp { light, slot, casts_shadows: shadows.is_some_and(Value::is_true) });
    }

    /// Lights the stretch that has been drawn, and gives the ambient colour if there was one.
    fn end_stretch(&mut self) -> Option<Color> {
        let Lighting { ambient, layer_start, lamps, obstacles, shadow_tests, .. } = &mut self.view.lighting;
        let ambient = ambient.take()?;
        self.list.multiply(*layer_start, ambient, |list| {
            for lamp in lamps.iter() {
                if !lamp.casts_shadows {
                    list.light(&lamp.light, &[]);
                } else if list.shows_light(&lamp.light) {
                    *shadow_tests = shadow_tests.saturating_add(obstacles.side_count());
                    if *shadow_tests <= MOST_SHADOW_TESTS {
                        let light = obstacles.lifted(lamp.light, lamp.slot);
                        list.light(&light, obstacles.walls(&light, lamp.slot));
                    }
                }
            }
        });
        if layer_start.take().is_some() {
            self.list.pop();
        }
        Some(ambient)
    }

    /// Ends the stretch if this actor must stay bright. Give the result to [`Self::return_to_light`] once it is drawn.
    pub(super) fn leave_light(&mut self, slot: Slot) -> Option<Color> {
        let (world, lighting) = (self.world, &self.view.lighting);
        if lighting.ambient.is_none() || world.look(slot).plane != Some(Plane::Fixed) {
            return None;
        }
        let is_raised = world.actors.is(slot, flag::INTERFACE) && {
            let layout = world.layout_settings(slot);
            layout.is_modal || layout.pin.is_some()
        };
        let is_in_group =
            self.list.group_depth() != lighting.depth + usize::from(lighting.layer_start.is_some());
        if is_raised || is_in_group { None } else { self.end_stretch() }
    }

    /// Begins the next stretch, if one was ended.
    pub(super) fn return_to_light(&mut self, ambient: Option<Color>) {
        if ambient.is_some() {
            self.list.push_layer(Layer::default());
            self.view.lighting.ambient = ambient;
            self.view.lighting.layer_start = Some(self.list.position());
        }
    }
}

/// The part of an area that is at most a screen away from the screen. Maps are searched no further for lights or for
/// solids, so that a huge light costs no more in a huge level.
pub fn near(frame: Rect, area: Rect) -> Rect {
    let Rect { min, max } = frame.grown(frame.size().x.max(frame.size().y));
    let within = |point: Vec2| Vec2::new(point.x.max(min.x).min(max.x), point.y.max(min.y).min(max.y));
    Rect { min: within(area.min), max: within(area.max) }
}
