//! Draws a light less the shadows of solids and solid tiles.
//!
//! Such a light has a layer of its own, on which the shadows are painted black before it is added to the others.
//! A shadow begins at the sides of a solid that face away from the light, so the solid itself is lit.

use super::lens::Lenses;
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{Blend, DrawList, Layer};
use crate::scene::Blocking;
use crate::world::{ROOT, Slot, Solid, World};

/// How many sides stand for a round hitbox.
const ROUND_SIDES: u32 = 16;

/// A light, in the frame's pixels.
pub struct Light {
    pub slot: Slot,
    pub centre: Vec2,
    pub radius: f64,
    pub color: Color,
    pub casts_shadows: bool,
}

/// A convex part of a solid actor, in the frame's pixels.
struct Obstacle {
    slot: Slot,
    bounds: Rect,
    corners: Vec<Vec2>,
}

/// Adds the lights to a picture of light.
pub fn add_lights(world: &World, lenses: &Lenses, lights: &[Light], list: &mut DrawList) {
    let obstacles =
        if lights.iter().any(|it| it.casts_shadows) { obstacles(world, lenses) } else { Vec::new() };
    let camera = lenses.of(world, None);
    for light in lights {
        let area = Rect::around(light.centre, Vec2::ONE * (2.0 * light.radius));
        if !light.casts_shadows || !area.touches(&lenses.frame) || list.is_overfull() {
            list.light(light.centre, light.radius, light.color);
            continue;
        }
        list.push_clip(&Affine::translation(light.centre), area.size());
        list.push_layer(Layer { blend: Blend::Add, ..Layer::default() });
        list.light(light.centre, light.radius, light.color);
        for obstacle in obstacles.iter().filter(|it| it.slot != light.slot && it.bounds.touches(&area)) {
            cast(list, light, &obstacle.corners);
        }
        if let Some(back) = camera.inverse() {
            world.tiles_in(back.bounds(area), true, |tile| match tile.triangle {
                _ if tile.blocking == Blocking::Top => {}
                Some(triangle) => cast(list, light, &triangle.map(|corner| camera.point(corner))),
                None => cast(list, light, &corners(tile.rect).map(|corner| camera.point(corner))),
            });
        }
        list.pop();
        list.pop();
    }
}

fn corners(Rect { min, max }: Rect) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

fn obstacles(world: &World, lenses: &Lenses) -> Vec<Obstacle> {
    let mut found = Vec::new();
    let is_solid = |slot: Slot| slot != ROOT && matches!(world.body(slot).solid, Solid::Yes);
    for slot in world.actors.subtree(ROOT).filter(|&slot| is_solid(slot) && world.is_present(slot)) {
        let Some(region) = world.hitbox(slot) else { continue };
        let transform = lenses.of(world, world.plane(slot)) * world.transform(slot);
        let mut add = |points: &[Vec2]| {
            let corners = points.iter().map(|&point| transform.point(point)).collect();
            found.push(Obstacle { slot, bounds: region.bounds(&transform), corners });
        };
        if let Some(polygon) = world.polygon(slot) {
            polygon.triangles().iter().for_each(|triangle| add(&triangle[..]));
        } else if region.is_round {
            let rim = |at: u32| {
                let direction = Vec2::from_angle(360.0 * f64::from(at) / f64::from(ROUND_SIDES));
                region.rect.centre() + direction.times(region.rect.size() * 0.5)
            };
            add(&(0..ROUND_SIDES).map(rim).collect::<Vec<_>>());
        } else {
            add(&corners(region.rect));
        }
    }
    found
}

/// Paints the shadow of a convex shape. One that holds the light casts none.
fn cast(list: &mut DrawList, light: &Light, corners: &[Vec2]) {
    let count = corners.len();
    let ray = |at: usize| corners[at % count] - light.centre;
    let sweep = |at: usize| ray(at).x * ray(at + 1).y - ray(at).y * ray(at + 1).x;
    // A side faces away if it goes round the light the same way as the whole outline goes round the shape.
    let winding: f64 = (0..count).map(sweep).sum();
    let faces_away = |at: usize| sweep(at) * winding > 0.0;
    let Some(first) = (1..=count).find(|&at| faces_away(at) && !faces_away(at - 1)) else { return };
    let last = first + (first..first + count).take_while(|&at| faces_away(at)).count();
    let length = |vector: Vec2| vector.dot(vector).sqrt();
    let unit = |vector: Vec2| vector * (1.0 / length(vector));
    // The far end has two sides, each within a right angle, which at this distance lie beyond light and shape.
    let far = 2.0 * (first..=last).map(|at| length(ray(at))).fold(light.radius, f64::max);
    let (from, to) = (unit(ray(first)), unit(ray(last)));
    let middle = unit(Vec2::new(to.y - from.y, from.x - to.x)) * winding.signum();
    let outline: Vec<Vec2> = (first..=last).map(ray).chain([to, middle, from].map(|way| way * far)).collect();
    list.polygon(&Affine::translation(light.centre), &outline, Color::BLACK.into());
}
