//! A layer's tiles, kept in the order in which they are drawn, so that a view is a few slices.
//!
//! A map may be huge and mostly empty, so only filled cells are stored. They are sorted by the height of their
//! corner on the screen (on an oblique grid, by row) and then across, and cells at one height form a line. One binary
//! search finds the lines in view and another the cells of each. A tile may be larger than its cell, so the view is
//! first grown by the furthest that any tile of the layer reaches.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Cell, Grid, Tile, TileUse};
use crate::math::{Affine, Rect, Vec2};

/// The cells of a layer that hold a tile. Empty ones take no memory.
#[derive(Clone, Debug)]
pub struct Cells {
    filled: Vec<Filled>,
    lines: Vec<Line>,
    /// Holds the picture of any tile here, measured from the corner of its cell.
    reach: Rect,
}

/// A tile where it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedTile {
    pub cell: Cell,
    /// Which of the map's tiles the cell holds.
    pub tile: usize,
    /// Which of them gives the picture: the same, unless it is animated.
    pub frame: usize,
    /// From that picture's pixels, with the origin at its top left, to the map's.
    pub place: Affine,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Filled {
    pub column: i16,
    pub row: i16,
    pub used: TileUse,
}

/// The cells that are at one height on the screen.
#[derive(Clone, Debug)]
struct Line {
    y: f64,
    cells: Range<usize>,
}

impl Filled {
    fn cell(&self) -> Cell {
        Cell::new(self.column.into(), self.row.into())
    }

    #[inline]
    fn key(&self, grid: &Grid) -> Vec2 {
        grid.sort_key(self.cell())
    }
}

impl Cells {
    pub(super) const NONE: Self =
        Self { filled: Vec::new(), lines: Vec::new(), reach: Rect { min: Vec2::ZERO, max: Vec2::ZERO } };

    pub(super) fn footprint(&self) -> usize {
        self.filled.capacity() * size_of::<Filled>() + self.lines.capacity() * size_of::<Line>()
    }

    pub(super) fn new(mut filled: Vec<Filled>, grid: &Grid, tiles: &[Tile]) -> Self {
        filled.sort_by(|a, b| {
            let (a, b) = (a.key(grid), b.key(grid));
            a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x))
        });
        filled.dedup_by_key(|filled| filled.cell());
        filled.shrink_to_fit();
        let mut lines: Vec<Line> = Vec::new();
        for line in filled.chunk_by(|a, b| a.key(grid).y == b.key(grid).y) {
            let start = lines.last().map_or(0, |line| line.cells.end);
            lines.push(Line { y: line[0].key(grid).y, cells: start..start + line.len() });
        }
        Self { reach: reach(&filled, grid, tiles), filled, lines }
    }

    /// Every cell that holds a tile, in the order in which they are drawn.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, TileUse)> + '_ {
        self.filled.iter().map(|filled| (filled.cell(), filled.used))
    }

    /// The tile in a cell.
    pub fn get(&self, grid: &Grid, cell: Cell) -> Option<TileUse> {
        let corner = grid.corner(cell);
        self.with_corner_in(grid, corner, corner).next().map(|(_, used)| used)
    }

    /// The cells whose tiles could touch `view`.
    pub(super) fn near<'a>(
        &'a self,
        grid: &'a Grid,
        view: Rect,
    ) -> impl Iterator<Item = (Cell, TileUse)> + 'a {
        self.with_corner_in(grid, view.min - self.reach.max, view.max - self.reach.min)
    }

    fn with_corner_in<'a>(
        &'a self,
        grid: &'a Grid,
        from: Vec2,
        to: Vec2,
    ) -> impl Iterator<Item = (Cell, TileUse)> + 'a {
        let area = grid.sort_keys(Rect { min: from, max: to });
        let lines = between(&self.lines, area.min.y, area.max.y, |line| line.y);
        let inside = move |line: &Line| {
            between(&self.filled[line.cells.clone()], area.min.x, area.max.x, |filled| filled.key(grid).x)
        };
        lines.iter().flat_map(inside).map(|filled| (filled.cell(), filled.used))
    }
}

/// The part of a sorted list whose keys are from `low` to `high`.
fn between<T>(sorted: &[T], low: f64, high: f64, key: impl Fn(&T) -> f64) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| key(item) < low)..];
    &rest[..rest.partition_point(|item| key(item) <= high)]
}

fn reach(filled: &[Filled], grid: &Grid, tiles: &[Tile]) -> Rect {
    let mut seen = BTreeSet::new();
    let first = Cell::new(0, 0);
    let mut reach = Rect::new(grid.rect(first).min - grid.corner(first), grid.rect(first).size());
    for used in filled.iter().map(|filled| filled.used).filter(|used| seen.insert(*used)) {
        let tile = &tiles[used.tile()];
        for tile in tile.frames.iter().map(|frame| &tiles[frame.tile]).chain([tile]) {
            reach = reach.union(&tile.place(used, grid, Vec2::ZERO).bounds(tile.rect()));
        }
    }
    reach
}
