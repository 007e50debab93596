//! The solid tiles near rigid bodies, as colliders of Rapier's.
//!
//! A map may be far too large to hand over whole. So the stage is cut into squares, and the tiles of a square are
//! added when a body first comes near it. When a map changes or moves, or too many squares have been left behind,
//! the squares that are needed now are searched again, and the tiles that were not found again are taken away.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rapier2d::prelude::*;

use super::super::tiles::Tile;
use super::contacts::{FACES, Marks};
use super::members::Members;
use super::shapes::{Material, cuboid, of_triangles};
use super::solver::{Solver, vec2, vector};
use crate::math::{Affine, Rect, Vec2, mix};
use crate::scene::{Blocking, Scene};
use crate::world::maps::{Maps, TileBox};
use crate::world::stage::{Slot, Stage};

/// The side of a square, in pixels.
const SQUARE: f64 = 64.0;
/// The most squares each way that one body brings in.
const MOST_SQUARES: i64 = 64;
/// Edges that are nearer lie against each other, in pixels.
const FLUSH: f64 = 1e-3;

#[derive(Clone, Default)]
pub struct Tiles {
    /// What the tiles below were found in.
    scene: Option<Arc<Scene>>,
    solids_version: u64,
    maps: Vec<(Slot, Affine, Material)>,
    searched: BTreeSet<(i64, i64)>,
    /// How many squares the last search from scratch needed.
    needed: usize,
    /// By a fingerprint of the tile's box and sides, with the round that last found it.
    colliders: BTreeMap<u64, (ColliderHandle, u64)>,
    tiles: BTreeMap<(u32, u32), Tile>,
    round: u64,
}

impl Tiles {
    pub fn update(&mut self, solver: &mut Solver, stage: &Stage, maps: &Maps, members: &Members) {
        if !maps.has_tiles() && self.colliders.is_empty() {
            return;
        }
        let is_stale = self.note_maps(stage, maps) || self.searched.len() > 1024 + 2 * self.needed;
        if is_stale {
            self.searched.clear();
            self.round += 1;
        }
        let tick = 1.0 / stage.scene.rate;
        for (slot, collider, velocity) in members.free() {
            let Some(collider) = collider.map(|collider| &solver.colliders[collider]) else { continue };
            let Some(body) = collider.parent().map(|body| &solver.bodies[body]) else { continue };
            if body.is_sleeping() && !is_stale {
                continue;
            }
            // A collision may send it any way within the tick, and it may turn.
            let (size, place) =
                (stage.bounds(slot).size(), vec2(body.translation()) - stage.world_position(slot));
            let reach =
                size.length() * 0.5 + (velocity.length() + stage.gravity(slot).length() * tick) * tick + 16.0;
            let area = Rect::around(stage.bounds(slot).centre() + place, Vec2::ONE * 2.0 * reach);
            self.search(solver, stage, maps, area);
        }
        if is_stale {
            self.needed = self.searched.len();
            self.colliders.retain(|_, &mut (collider, round)| {
                if round != self.round {
                    solver.remove_collider(collider);
                    self.tiles.remove(&collider.into_raw_parts());
                }
                round == self.round
            });
        }
    }

    pub fn tile_of(&self, collider: ColliderHandle) -> Option<Tile> {
        self.tiles.get(&collider.into_raw_parts()).copied()
    }

    /// Whether the maps differ from those of the last tick.
    fn note_maps(&mut self, stage: &Stage, maps: &Maps) -> bool {
        let now =
            || maps.levels(stage).map(|(slot, _)| (slot, stage.transform(slot), Material::of(stage, slot)));
        let is_same = self.scene.as_ref().is_some_and(|scene| Arc::ptr_eq(scene, &stage.scene))
            && self.solids_version == maps.solids_version()
            && now().eq(self.maps.iter().copied());
        if !is_same {
            (self.scene, self.solids_version) = (Some(stage.scene.clone()), maps.solids_version());
            self.maps = now().collect();
        }
        !is_same
    }

    fn search(&mut self, solver: &mut Solver, stage: &Stage, maps: &Maps, area: Rect) {
        let squares = |from: f64, to: f64| {
            let middle = ((from + to) * 0.5 / SQUARE).floor() as i64;
            let (first, last) = ((from / SQUARE).floor() as i64, (to / SQUARE).floor() as i64);
            first.max(middle.saturating_sub(MOST_SQUARES / 2))
                ..=last.min(middle.saturating_add(MOST_SQUARES / 2))
        };
        for row in squares(area.min.y, area.max.y) {
            for column in squares(area.min.x, area.max.x) {
                if self.searched.insert((column, row)) {
                    let square = Rect::new(Vec2::new(column as f64, row as f64) * SQUARE, Vec2::ONE * SQUARE);
                    maps.tiles_in(stage, square, true, |tile| self.add(solver, stage, maps, &tile));
                }
            }
        }
    }

    fn add(&mut self, solver: &mut Solver, stage: &Stage, maps: &Maps, tile: &TileBox<'_>) {
        let is_one_way = tile.blocking == Blocking::Top;
        let closed =
            if is_one_way || tile.triangle.is_some() { 0 } else { closed_sides(stage, maps, tile.rect) };
        let (marks, material) = (Marks { slot: tile.map, closed, is_one_way }, Material::of(stage, tile.map));
        let corners = tile.triangle.unwrap_or([tile.rect.min, tile.rect.max, Vec2::ZERO]);
        let numbers = corners.iter().flat_map(|corner| [corner.x, corner.y]).chain(material.numbers());
        let key = numbers.fold(mix(tile.id, marks.pack() as u64), |key, number| mix(key, number.to_bits()));
        if let Some((_, round)) = self.colliders.get_mut(&key) {
            *round = self.round;
            return;
        }
        let centre = tile.rect.centre();
        let shape = match tile.triangle {
            Some(corners) => of_triangles(vec![corners.map(|corner| corner - centre)]),
            None => Some(cuboid(tile.rect.size() * 0.5)),
        };
        // A tile that is walled in on all sides is never touched.
        if let Some(shape) = shape.filter(|_| closed != 0b1111) {
            let collider =
                solver.colliders.insert(material.collider(shape, marks).translation(vector(centre)));
            self.colliders.insert(key, (collider, self.round));
            self.tiles.insert(collider.into_raw_parts(), Tile::of(tile));
        }
    }
}

/// A bit for each side of a box that another solid box covers whole.
fn closed_sides(stage: &Stage, maps: &Maps, own: Rect) -> u8 {
    let mut closed = 0;
    maps.tiles_in(stage, own.grown(FLUSH), true, |other| {
        if other.blocking != Blocking::All || other.triangle.is_some() {
            return;
        }
        for (side, face) in FACES.into_iter().enumerate() {
            // Two points just outside the side, one near each of its ends.
            let middle = own.centre() + face.times(own.size() * 0.5 + Vec2::ONE * FLUSH);
            let along = Vec2::new(face.y, face.x).times(own.size() * 0.5 - Vec2::ONE * FLUSH);
            if other.rect.contains(middle + along) && other.rect.contains(middle - along) {
                closed |= 1 << side;
            }
        }
    });
    closed
}
