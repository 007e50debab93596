//! What a map needs so that scripts can fill its cells: tiles that no cell holds yet, and a blank map to begin with.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::cells::Filled;
use super::grid::Layout;
use super::loader::Loader;
use super::{CELL_LIMIT, Cell, Cells, Grid, Layer, LayerContent, Map, PlacedTile, Properties, REACH_LIMIT};
use super::{Tile, TileUse, too_large};
use crate::assets::AssetError;
use crate::math::{Rect, Vec2};

/// The most tiles of its tilesets that a map loads without using them.
const MOST_SPARE_TILES: usize = 16_384;

impl Map {
    /// A grid of text with one symbol in every cell. A space leaves them empty.
    pub fn blank(columns: usize, rows: usize, symbol: char, cell: Vec2) -> Result<Self, AssetError> {
        if columns.max(rows) > REACH_LIMIT as usize || columns * rows > CELL_LIMIT {
            return Err(too_large(0));
        }
        let (mut tiles, mut filled) = (Vec::new(), Vec::new());
        if !symbol.is_whitespace() {
            tiles.push(Tile { symbol: Some(symbol), size: cell, ..Tile::default() });
            for row in 0..rows as i16 {
                filled.extend((0..columns as i16).map(|column| Filled {
                    column,
                    row,
                    used: TileUse::plain(0),
                }));
            }
        }
        let grid = Grid { cell, tile_size: cell, layout: Layout::Orthogonal { order: Vec2::ONE } };
        Ok(Self {
            grid,
            bounds: Rect::new(Vec2::ZERO, Vec2::new(columns as f64, rows as f64).times(cell)),
            background: None,
            parallax_origin: Vec2::ZERO,
            properties: Properties::default(),
            bytes: 0,
            warnings: Vec::new(),
            layers: vec![Layer::plain(LayerContent::Tiles(Cells::new(filled, &grid, &tiles)))],
            tiles,
        })
    }

    /// Gives a grid of text a tile for each of these symbols that it lacks.
    pub fn add_symbols(&mut self, symbols: impl Iterator<Item = char>) {
        let mut known: BTreeSet<char> = self.tiles.iter().filter_map(|tile| tile.symbol).collect();
        for symbol in symbols.filter(|&symbol| !symbol.is_whitespace() && known.insert(symbol)) {
            self.tiles.push(Tile { symbol: Some(symbol), size: self.grid.cell, ..Tile::default() });
        }
    }

    /// Whether a cell is within the map's bounds.
    pub fn has_cell(&self, cell: Cell) -> bool {
        let is_in_reach = |line: i32| (-REACH_LIMIT..=REACH_LIMIT).contains(&line);
        is_in_reach(cell.column)
            && is_in_reach(cell.row)
            && self.bounds.contains(self.grid.rect(cell).centre())
    }

    /// Holds a cell and the picture of any tile in it, measured from the cell's corner.
    pub fn reach(&self) -> Rect {
        let first = Cell::new(0, 0);
        let cell =
            Rect::new(self.grid.rect(first).min - self.grid.corner(first), self.grid.rect(first).size());
        let picture = |tile: &Tile| tile.place(TileUse::plain(0), &self.grid, Vec2::ZERO).bounds(tile.rect());
        self.tiles.iter().map(picture).fold(cell, |all, picture| all.union(&picture))
    }

    /// A tile in a cell as it looks `milliseconds` into its animation, unless it is out of view.
    #[inline]
    pub fn placed(
        &self,
        layer: &Layer,
        (cell, used): (Cell, TileUse),
        view: Rect,
        milliseconds: u64,
    ) -> Option<PlacedTile> {
        let frame = self.frame(used.tile(), milliseconds);
        let tile = &self.tiles[frame];
        let place = tile.place(used, &self.grid, self.grid.corner(cell) + layer.offset);
        let Rect { min, max } = place.bounds(tile.rect());
        let seen = min.x < view.max.x && view.min.x < max.x && min.y < view.max.y && view.min.y < max.y;
        seen.then_some(PlacedTile { cell, tile: used.tile(), frame, place })
    }
}

impl Grid {
    /// Which of two cells is drawn first.
    pub fn drawing_order(&self, one: Cell, other: Cell) -> Ordering {
        let (one, other) = (self.sort_key(one), self.sort_key(other));
        one.y.total_cmp(&other.y).then(one.x.total_cmp(&other.x))
    }
}

impl TileUse {
    /// Neither mirrored nor turned.
    pub fn plain(tile: usize) -> Self {
        Self::new(tile, 0)
    }
}

impl Loader<'_, '_> {
    /// Loads the tiles of the map's tilesets that it does not use, those with a class or properties first. One that cannot be
    /// loaded is left out, since the map itself is sound without it.
    pub(super) fn load_spare_tiles(&mut self) {
        let numbering = self.numbering.clone();
        let (mut described, mut plain) = (Vec::new(), Vec::new());
        for (&first, &set) in numbering.iter() {
            let (own, count) = self.tilesets[set].ids();
            described.extend(own.filter_map(|id| first.checked_add(id)));
            plain.extend((0..count).take(MOST_SPARE_TILES).filter_map(|id| first.checked_add(id)));
            plain.truncate(MOST_SPARE_TILES);
        }
        for number in described.into_iter().chain(plain).take(MOST_SPARE_TILES) {
            _ = self.tile_use(number, &numbering, 0);
        }
    }

    /// Gives each tile the number that the map's file has for it.
    pub(super) fn number_tiles(&mut self) {
        let firsts: BTreeMap<usize, u32> = self.numbering.iter().map(|(&first, &set)| (set, first)).collect();
        for (tile, (set, id)) in self.tiles.iter_mut().zip(&self.tile_sources) {
            tile.number = firsts.get(set).and_then(|first| first.checked_add(*id));
        }
    }
}
