//! Finds what stops a light: the sides of solids and of solid tiles.
//!
//! A shadow begins at the sides of a solid that face away from the light, so the solid itself is lit. Every solid
//! is cut into convex *parts*, whose sides all go clockwise. Where two parts touch along a whole side, they go along
//! it in opposite ways, and both are dropped. What is left is the outline of each wall as a whole, so a row of tiles
//! is lit as one solid, and its straight runs become single lines.

use std::cmp::Ordering;
use std::ops::Range;

use super::lens::Lenses;
use super::lights::near;
use crate::math::{Affine, Rect, Vec2};
use crate::render::Light;
use crate::scene::Blocking;
use crate::world::{NONE, ROOT, Slot, Solid, World};

/// How many sides stand for a round hitbox.
const ROUND_SIDES: u32 = 24;
/// Corners are rounded to so many steps a pixel, so that those which meet are equal.
const STEPS: f64 = 64.0;
/// A light that is at most so many pixels inside a solid stands on its surface.
const SKIN: f64 = 1.5;

/// The solids near the lights of one frame, in the frame's pixels. It keeps its memory.
#[derive(Default)]
pub struct Obstacles {
    corners: Vec<Vec2>,
    parts: Vec<Part>,
    /// Sorted so that the sides of a straight run follow one another.
    sides: Vec<Side>,
    walls: Vec<[Vec2; 2]>,
}

struct Part {
    corners: Range<usize>,
    /// The actor that it is a part of; none for a tile.
    slot: Slot,
    /// That actor's parts, or only itself.
    siblings: Range<usize>,
}

#[derive(Clone, Copy)]
struct Side {
    /// In the order of `y` and then of `x`, whichever way the side goes.
    ends: [Vec2; 2],
    is_reversed: bool,
    part: usize,
}

impl Side {
    fn clockwise(&self) -> [Vec2; 2] {
        if self.is_reversed { [self.ends[1], self.ends[0]] } else { self.ends }
    }

    fn bounds(&self) -> Rect {
        Rect::new(self.ends[0], Vec2::ZERO).union(&Rect::new(self.ends[1], Vec2::ZERO))
    }

    fn by_place(&self, other: &Self) -> Ordering {
        let place = |side: &Self| match side.ends {
            [from, to] if from.x == to.x => (0, [from.x, from.y, to.y, 0.0]),
            [from, to] => (1, [from.y, from.x, to.y, to.x]),
        };
        place(self).partial_cmp(&place(other)).expect("corners are finite")
    }
}

/// Above 0 if the point lies on the inner side of a line that goes clockwise round a shape.
fn inwardness([from, to]: [Vec2; 2], point: Vec2) -> f64 {
    let (along, aside) = (to - from, point - from);
    along.x * aside.y - along.y * aside.x
}

fn sides_of(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
}

impl Obstacles {
    /// Finds the solids that may stand in the way of these lights.
    pub fn gather<'a>(&mut self, world: &World, lenses: &Lenses, lights: impl Iterator<Item = &'a Light>) {
        self.corners.clear();
        self.parts.clear();
        self.sides.clear();
        let Some(lit) = lights.map(Light::area).reduce(|all, area| all.union(&area)) else { return };
        let (area, camera) = (near(lenses.frame, lit), lenses.of(world, None));
        for &slot in world.order() {
            if slot != ROOT && world.is_present(slot) && world.body(slot).solid == Solid::Yes {
                self.add_actor(
                    world,
                    slot,
                    &(lenses.of(world, world.plane(slot)) * world.transform(slot)),
                    area,
                );
            }
        }
        if let Some(back) = camera.inverse() {
            world.tiles_in(back.bounds(area), true, |tile| match tile.triangle {
                _ if tile.blocking == Blocking::Top => {}
                Some(triangle) => self.add_part(&camera, triangle, NONE),
                None => self.add_part(&camera, tile.rect.corners(), NONE),
            });
        }
        self.drop_inner_sides();
    }

    pub fn side_count(&self) -> usize {
        self.sides.len()
    }

    /// Moves a light that stands on a solid to just outside it. One at a hero's feet would otherwise be held by
    /// the floor in some frames, and shine through it.
    pub fn lifted(&self, mut light: Light, slot: Slot) -> Light {
        for side in &self.sides {
            if side.bounds().grown(SKIN).contains(light.centre) && self.parts[side.part].slot != slot {
                let [from, to] = side.clockwise();
                let (along, length) = (to - from, (to - from).length());
                let depth = inwardness([from, to], light.centre) / length;
                if (0.0..=SKIN).contains(&depth) {
                    light.centre += Vec2::new(along.y, -along.x) * ((depth + 1.0 / STEPS) / length);
                }
            }
        }
        light
    }

    /// The lines at which a light's shadows begin. The actor that has the light casts none, nor does what holds it.
    pub fn walls(&mut self, light: &Light, slot: Slot) -> &[[Vec2; 2]] {
        let area = light.area();
        self.walls.clear();
        // An actor may have many sides, so the answer for the last one is kept.
        let mut last_holder = (usize::MAX, false);
        for side in &self.sides {
            let [from, to] = side.ends;
            if inwardness(side.clockwise(), light.centre) <= 0.0 || !side.bounds().touches(&area) {
                continue;
            }
            let part = &self.parts[side.part];
            if last_holder.0 != part.siblings.start {
                last_holder = (part.siblings.start, part.slot == slot || self.holds(part, light.centre));
            }
            match self.walls.last_mut() {
                _ if last_holder.1 => {}
                Some(wall) if wall[1] == from && inwardness(*wall, to) == 0.0 => wall[1] = to,
                _ => self.walls.push(side.ends),
            }
        }
        &self.walls
    }

    /// Whether a point is within a part or any of its siblings, or on the edge.
    fn holds(&self, part: &Part, point: Vec2) -> bool {
        let covers = |part: &Part| {
            sides_of(&self.corners[part.corners.clone()]).all(|side| inwardness(side, point) >= 0.0)
        };
        self.parts[part.siblings.clone()].iter().any(covers)
    }

    fn add_actor(&mut self, world: &World, slot: Slot, transform: &Affine, area: Rect) {
        let Some(region) = world.hitbox(slot).filter(|region| region.bounds(transform).touches(&area)) else {
            return;
        };
        let first = self.parts.len();
        if let Some(polygon) = world.polygon(slot) {
            polygon.triangles().iter().for_each(|&triangle| self.add_part(transform, triangle, slot));
        } else if region.is_round {
            let rim = |at: u32| {
                let direction = Vec2::from_angle(360.0 * f64::from(at) / f64::from(ROUND_SIDES));
                region.rect.centre() + direction.times(region.rect.size() * 0.5)
            };
            self.add_part(transform, (0..ROUND_SIDES).map(rim), slot);
        } else {
            self.add_part(transform, region.rect.corners(), slot);
        }
        let siblings = first..self.parts.len();
        self.parts[first..].iter_mut().for_each(|part| part.siblings = siblings.clone());
    }

    /// Adds a convex shape, unless it is flat or not finite.
    fn add_part(&mut self, transform: &Affine, corners: impl IntoIterator<Item = Vec2>, slot: Slot) {
        let (first, part) = (self.corners.len(), self.parts.len());
        let rounded = |point: Vec2| crate::render::whole_pixel(point * STEPS) / STEPS;
        self.corners.extend(corners.into_iter().map(|corner| rounded(transform.point(corner))));
        let corners = &mut self.corners[first..];
        let area: f64 = sides_of(corners).map(|side| inwardness(side, corners[0])).sum();
        if area == 0.0 || !area.is_finite() {
            return self.corners.truncate(first);
        }
        if area < 0.0 {
            corners.reverse();
        }
        for [from, to] in sides_of(corners).filter(|[from, to]| from != to) {
            let is_reversed = (to.y, to.x) < (from.y, from.x);
            self.sides.push(Side {
                ends: if is_reversed { [to, from] } else { [from, to] },
                is_reversed,
                part,
            });
        }
        self.parts.push(Part { corners: first..self.corners.len(), slot, siblings: part..part + 1 });
    }

    /// Keeps one of each side that is there twice, and none if it is there both ways.
    fn drop_inner_sides(&mut self) {
        self.sides.sort_unstable_by(|one, other| one.by_place(other).then(one.part.cmp(&other.part)));
        let (mut kept, mut at) = (0, 0);
        while let Some(&side) = self.sides.get(at) {
            let alike = self.sides[at..].iter().take_while(|other| other.ends == side.ends);
            let (count, is_inner) =
                (alike.clone().count(), alike.clone().any(|other| other.is_reversed != side.is_reversed));
            if !is_inner {
                self.sides[kept] = side;
                kept += 1;
            }
            at += count;
        }
        self.sides.truncate(kept);
    }
}
