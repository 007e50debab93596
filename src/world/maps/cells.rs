//! Reads and changes the cells of maps.
//!
//! A map as its file has it stays in the scene. What scripts have changed lies over it, for each actor that shows the
//! map and for each layer. A change names its tile and its layer as the author does, so it still means the same once
//! the file has been edited.

use std::sync::Arc;

use super::Maps;
use super::edits::{Edit, Edits};
use crate::assets::{Cell, Map, PlacedTile, TileUse};
use crate::math::Rect;
use crate::scene::{Blocking, Level, Palette, TileCode};
use crate::script::{ActorId, Failure, Value};
use crate::source::Name;
use crate::world::budget::Budget;
use crate::world::stage::Stage;

/// The most memory for the changed cells of all maps: enough for the largest map, changed whole.
const MOST_BYTES: usize = crate::math::limit(512 << 20);

/// A cell, and the layer if a script has named one.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub cell: Cell,
    pub layer: Option<usize>,
}

/// What scripts have changed in one actor's map.
#[derive(Clone, Debug)]
pub struct Changes {
    /// The map that they lie over, and how its scene names its tiles and layers.
    pub(super) map: Arc<Map>,
    pub(super) palette: Arc<Palette>,
    /// One for each of its layers.
    pub(super) layers: Vec<Edits>,
    /// The keys of the actors that the map places just once, and that a change has destroyed.
    pub(super) removed: Vec<Name>,
}

impl Changes {
    pub(super) fn none(level: &Level) -> Self {
        let layers = vec![Edits::default(); level.map.layers.len()];
        Self { map: level.map.clone(), palette: level.palette.clone(), layers, removed: Vec::new() }
    }
}

impl Maps {
    /// Changes whenever a script changes what blocks in any cell.
    pub fn solids_version(&self) -> u64 {
        self.solids_version
    }

    /// The memory that changed cells take, in bytes, as if no copy of the world shared it.
    pub fn footprint(&self) -> usize {
        self.changes.values().flat_map(|changes| &changes.layers).map(Edits::footprint).sum()
    }

    /// Nothing if the layer is as its file has it.
    #[inline]
    pub(super) fn edits(&self, holder: ActorId, layer: usize) -> Option<&Edits> {
        self.changes.get(&holder)?.layers.get(layer).filter(|edits| !edits.is_empty())
    }

    /// The tile that a layer has in a cell now, which must be on the map.
    pub(super) fn tile_in(&self, holder: ActorId, level: &Level, layer: usize, cell: Cell) -> Option<usize> {
        match self.edits(holder, layer).and_then(|edits| edits.get(cell)) {
            Some(edit) => level.palette.tile(edit.tile),
            None => level.map.layers[layer].cells().get(&level.map.grid, cell).map(TileUse::tile),
        }
    }

    /// The frontmost tile in a cell, or that of a layer. An IntGrid's value comes before the pictures that show it.
    pub fn read_cell(&self, holder: ActorId, level: &Level, Spot { cell, layer }: Spot) -> Value {
        if !level.has_cell(cell) {
            return Value::None;
        }
        let layers = (0..level.layers.len())
            .rev()
            .filter(|&at| layer.is_none_or(|layer| level.is_same_layer(at, layer)));
        let tiles = layers.filter_map(|at| self.tile_in(holder, level, at, cell));
        level.palette.value(tiles.min_by_key(|&tile| level.map.tiles[tile].sprite.is_some()))
    }

    /// Puts a tile in a cell, or empties it, so that reading the same spot gives that. The tile goes on its own layer
    /// unless the spot names one, and what would cover it is taken away.
    pub fn write_cell(
        &mut self,
        stage: &mut Stage,
        budget: &mut Budget,
        (holder, level): (ActorId, &Level),
        Spot { cell, layer }: Spot,
        tile: Option<usize>,
    ) -> Result<(), Failure> {
        if !level.has_cell(cell) {
            let message = format!("the cell {}, {} is outside the map", cell.column, cell.row);
            return Err(Failure::new(
                message,
                "columns and rows count from 0; a cell outside reads as `none`",
            ));
        }
        budget.spend(level.layers.len() / 4)?;
        if self.footprint() > MOST_BYTES {
            let message =
                format!("the changed cells of the maps are past the limit of {} MiB", MOST_BYTES >> 20);
            return Err(Failure::new(message, "change cells that lie closer together, or split the level"));
        }
        let is_meant = |at: &usize| layer.is_none_or(|layer| level.is_same_layer(*at, layer));
        let mut filled = (0..level.layers.len()).rev().filter(is_meant);
        let home = tile.and_then(|tile| level.palette.home(tile)).filter(is_meant).or_else(|| {
            filled
                .find(|&at| self.tile_in(holder, level, at, cell).is_some())
                .or(layer)
                .or(level.palette.first_layer())
        });
        let Some(home) = home else {
            return Err(Failure::new("this map has no layer of tiles", "add one in the map's editor"));
        };
        let is_picture = |tile: usize| level.map.tiles[tile].sprite.is_some();
        for at in (0..level.layers.len()).filter(is_meant) {
            let (old, new) = (self.tile_in(holder, level, at, cell), tile.filter(|_| at == home));
            let is_kept =
                at < home && tile.zip(old).is_some_and(|(tile, old)| is_picture(old) || !is_picture(tile));
            if old != new && !is_kept {
                self.replace(stage, budget, (holder, level), (at, cell), [old, new])?;
            }
        }
        Ok(())
    }

    fn replace(
        &mut self,
        stage: &mut Stage,
        budget: &mut Budget,
        (holder, level): (ActorId, &Level),
        (layer, cell): (usize, Cell),
        [old, new]: [Option<usize>; 2],
    ) -> Result<(), Failure> {
        let before = self.edits(holder, layer).and_then(|edits| edits.get(cell));
        let makes_actors =
            |tile: Option<usize>| tile.is_some_and(|tile| level.palette.makes_actors(layer, tile));
        self.changes.entry(holder).or_insert_with(|| Changes::none(level));
        if makes_actors(old) || makes_actors(new) {
            let placed =
                old.map(|tile| level.placements_in(layer, cell, tile, before.map(|edit| edit.round)));
            self.replace_actors(stage, budget, (holder, level), (layer, cell), &placed.unwrap_or_default())?;
        }
        let blocks =
            |tile: Option<usize>| tile.is_some_and(|tile| level.blocking(layer, tile) != Blocking::None);
        self.solids_version += u64::from(blocks(old) || blocks(new));
        let round = before.map_or(0, |edit| edit.round).wrapping_add(makes_actors(new).into());
        let tile = new.map_or(TileCode::EMPTY, |tile| level.palette.code(tile));
        if let Some(edits) = self.changes.get_mut(&holder).and_then(|changes| changes.layers.get_mut(layer)) {
            edits.set(cell, Edit { tile, round });
        }
        Ok(())
    }

    /// Visits the cells of a layer whose tiles could touch an area of the map, as they are now.
    #[inline]
    pub(super) fn each_cell_near(
        &self,
        (holder, level): (ActorId, &Level),
        layer: usize,
        area: Rect,
        mut visit: impl FnMut(Cell, TileUse),
    ) {
        let (in_file, edits) =
            (level.map.cells_near(&level.map.layers[layer], area), self.edits(holder, layer));
        for (cell, used) in in_file.filter(|&(cell, _)| edits.is_none_or(|edits| edits.get(cell).is_none())) {
            visit(cell, used);
        }
        let Some(edits) = edits else { return };
        edits.each_within(level.cells_reaching(layer, area), &mut |cell, edit| {
            if let Some(tile) = level.palette.tile(edit.tile) {
                visit(cell, TileUse::plain(tile));
            }
        });
    }

    /// Visits the tiles of a layer that overlap a view, in the order in which they are drawn, as they look
    /// `milliseconds` into their animations.
    pub fn each_tile_shown(
        &self,
        (holder, level): (ActorId, &Level),
        at: usize,
        (view, milliseconds): (Rect, u64),
        visit: impl FnMut(PlacedTile),
    ) {
        let (map, layer) = (&level.map, &level.map.layers[at]);
        if self.edits(holder, at).is_none() {
            return map.tiles_in(layer, view, milliseconds).for_each(visit);
        }
        let mut cells = Vec::new();
        self.each_cell_near((holder, level), at, view, |cell, used| {
            if !level.tiles[used.tile()].is_gone {
                cells.push((cell, used));
            }
        });
        cells.sort_by(|a, b| map.grid.drawing_order(a.0, b.0));
        cells.into_iter().filter_map(|it| map.placed(layer, it, view, milliseconds)).for_each(visit);
    }
}
