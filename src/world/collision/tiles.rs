//! The tiles of maps, as things to run into.

use super::contacts::{Contact, Touch};
use super::figure::Figure;
use super::grid::Allowance;
use super::group::Sought;
use super::piece::{Carrier, Piece};
use crate::math::{Rect, Vec2};
use crate::scene::Blocking;
use crate::world::maps::TileBox;
use crate::world::{Slot, World};

/// Tiles are charged for as if each had this area.
const TILE_AREA: f64 = 64.0;

/// Enough to find a tile again.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    id: u64,
    centre: Vec2,
}

impl Tile {
    pub fn of(tile: &TileBox<'_>) -> Self {
        Self { id: tile.id, centre: tile.rect.centre() }
    }
}

/// Which tiles of a map a contact is with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Patch {
    /// Each tile that blocks makes a contact of its own. The others, such as those of a lake, make one together.
    pub id: Option<u64>,
    pub sought: Sought,
}

impl World {
    /// Gives the tiles in an area that fit, each with its way through this tick.
    pub(super) fn each_tile(
        &self,
        area: &Rect,
        sought: Sought,
        allowance: &mut Allowance,
        mut each: impl FnMut(&TileBox<'_>, Piece),
    ) {
        if !self.has_tiles() || !allowance.allows(self.tile_cost(area)) {
            return;
        }
        self.tiles_in(area.grown(1e-3), !matches!(sought, Sought::Tag(_)), |tile| {
            if self.tile_fits(&tile, sought) {
                each(&tile, Piece::new(tile.map, Figure::upright(tile.rect), self.motion(tile.map)));
            }
        });
    }

    fn tile_cost(&self, area: &Rect) -> usize {
        let cost = |size: Vec2| (size.x * size.y / TILE_AREA) as usize;
        match cost(area.size()) {
            small @ ..1000 => small,
            large => self.maps_bounds().map_or(large, |all| cost(all.size()).min(large)),
        }
    }

    fn tile_fits(&self, tile: &TileBox<'_>, sought: Sought) -> bool {
        match sought {
            Sought::Tag(tag) => self.tile_has_tag(tile, tag),
            Sought::Anything | Sought::Solids => tile.blocking != Blocking::None,
        }
    }

    /// Tests some actors against the tiles that they all look for.
    pub(super) fn listen_to_tiles(
        &self,
        ears: &[(Sought, Slot)],
        allowance: &mut Allowance,
        touches: &mut Vec<Touch>,
    ) {
        let mut carrier = Carrier::STAGE;
        for &(sought, slot) in ears.iter().filter(|ear| self.is_under_way(ear.1)) {
            self.each_piece(slot, &mut carrier, |own| {
                self.each_tile(&own.bounds(), sought, allowance, |tile, piece| {
                    let blocks = || tile.blocking != Blocking::None && self.body(slot).is_body;
                    touches.extend(self.touch(&own, &piece, Some(patch(tile, sought)), blocks));
                });
            });
        }
    }

    /// Gives the contacts that an actor has with a tile that has stopped it.
    pub(super) fn tile_contacts(&self, slot: Slot, pressed: Tile, mut each: impl FnMut(Contact)) {
        self.tiles_in(Rect::new(pressed.centre, Vec2::ZERO), false, |tile| {
            for sought in self.tags_heard_by(slot).map(Sought::from) {
                if tile.id == pressed.id && self.tile_fits(&tile, sought) {
                    let (listener, other) = (self.actors.id(slot), self.actors.id(tile.map));
                    each(Contact { listener, other, tiles: Some(patch(&tile, sought)) });
                }
            }
        });
    }
}

fn patch(tile: &TileBox<'_>, sought: Sought) -> Patch {
    Patch { id: (tile.blocking != Blocking::None).then_some(tile.id), sought }
}
