//! The tiles of maps, as things to run into.

use super::Physics;
use super::contacts::{Contact, Touch, test_pair};
use super::grid::Allowance;
use super::leg::{Leg, ParentCache};
use crate::math::{Rect, Vec2};
use crate::scene::Blocking;
use crate::world::maps::{Maps, TileBox, tile_has_tag};
use crate::world::region::Collider;
use crate::world::stage::{Slot, Sought, Stage};

/// Tiles are charged for as if each had this area.
const TILE_AREA: f64 = 64.0;

/// Enough to find a tile again.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    id: u64,
    centre: Vec2,
}

impl Tile {
    pub fn id(self) -> u64 {
        self.id
    }

    pub fn of(tile: &TileBox<'_>) -> Self {
        Self { id: tile.id, centre: tile.triangle.map_or(tile.rect.centre(), |[a, b, c]| (a + b + c) / 3.0) }
    }
}

/// Which tiles of a map a contact is with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Patch {
    /// Each tile that blocks makes a contact of its own. The others, such as those of a lake, make one together.
    pub id: Option<u64>,
    pub sought: Sought,
}

impl Physics {
    /// Tests some actors against the tiles that they all look for.
    pub(super) fn listen_to_tiles(
        &self,
        stage: &Stage,
        maps: &Maps,
        listeners: &[(Sought, Slot)],
        allowance: &mut Allowance,
        touches: &mut Vec<Touch>,
    ) {
        let mut parent_cache = ParentCache::STAGE;
        for &(sought, slot) in listeners.iter().filter(|listener| stage.is_under_way(listener.1)) {
            self.each_part_leg(stage, slot, &mut parent_cache, |own| {
                each_tile(stage, maps, &own.bounds(), sought, allowance, |tile, leg| {
                    let blocks = || tile.blocking != Blocking::None && stage.body(slot).is_body;
                    touches.extend(test_pair(stage, &own, &leg, Some(patch(tile, sought)), blocks));
                });
            });
        }
    }

    /// Gives the contacts that an actor has with a tile that has stopped it.
    pub(super) fn tile_contacts(
        &self,
        stage: &Stage,
        maps: &Maps,
        slot: Slot,
        pressed: Tile,
        mut each: impl FnMut(Contact),
    ) {
        maps.tiles_in(stage, Rect::new(pressed.centre, Vec2::ZERO), false, |tile| {
            for sought in self.tags_heard_by(stage, slot).map(Sought::from) {
                if tile.id == pressed.id && tile_fits(stage, &tile, sought) {
                    let (listener, other) = (stage.actors.id(slot), stage.actors.id(tile.map));
                    each(Contact { listener, other, tiles: Some(patch(&tile, sought)) });
                }
            }
        });
    }
}

/// Gives the tiles in an area that fit, each with its way through this tick.
pub(super) fn each_tile(
    stage: &Stage,
    maps: &Maps,
    area: &Rect,
    sought: Sought,
    allowance: &mut Allowance,
    mut each: impl FnMut(&TileBox<'_>, Leg),
) {
    if !maps.has_tiles() || !allowance.allows(tile_cost(stage, maps, area)) {
        return;
    }
    maps.tiles_in(stage, area.grown(1e-3), !matches!(sought, Sought::Tag(_)), |tile| {
        if tile_fits(stage, &tile, sought)
            && let Some(collider) =
                tile.triangle.map_or(Some(Collider::upright(tile.rect)), Collider::triangle)
        {
            each(&tile, Leg::new(tile.map, collider, stage.motion(tile.map)));
        }
    });
}

fn tile_cost(stage: &Stage, maps: &Maps, area: &Rect) -> usize {
    let cost = |size: Vec2| (size.x * size.y / TILE_AREA) as usize;
    match cost(area.size()) {
        small @ ..1000 => small,
        large => maps.maps_bounds(stage).map_or(large, |all| cost(all.size()).min(large)),
    }
}

fn tile_fits(stage: &Stage, tile: &TileBox<'_>, sought: Sought) -> bool {
    match sought {
        Sought::Tag(tag) => tile_has_tag(stage, tile, tag),
        Sought::Anything | Sought::Solids => tile.blocking != Blocking::None,
    }
}

fn patch(tile: &TileBox<'_>, sought: Sought) -> Patch {
    Patch { id: (tile.blocking != Blocking::None).then_some(tile.id), sought }
}
