//! Maps typed as a grid of characters.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthChar;

use super::cells::Filled;
use super::grid::Layout;
use super::{CELL_LIMIT, Cells, Grid, Layer, LayerContent, Map, Properties, REACH_LIMIT, Tile, TileUse};
use super::{problem, too_large};
use crate::assets::AssetError;
use crate::assets::decode::decode;
use crate::math::{Rect, Vec2};

impl Map {
    /// Reads a grid in which each character, however wide, is one `cell` and a space is an empty one.
    ///
    /// The map has one layer, and a tile with a [`symbol`](Tile::symbol) for each character used.
    /// Row `n` is line `n + 1` of the file.
    pub fn from_text(bytes: &[u8], cell: Vec2) -> Result<Self, AssetError> {
        if !(cell.x > 0.0 && cell.y > 0.0 && (cell.x + cell.y).is_finite()) {
            return Err(problem(0, "a map's cells must be larger than 0", "write `cell = 32`, for instance"));
        }
        let text = decode(bytes)?.replace("\r\n", "\n");
        let (mut tiles, mut filled, mut known) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut size = Vec2::ZERO;
        for (row, line) in text.split(['\n', '\r']).enumerate() {
            for (column, symbol) in symbols(line).enumerate() {
                check(symbol, column, row)?;
                if symbol.is_whitespace() {
                    continue;
                }
                let tile = *known.entry(symbol).or_insert_with(|| {
                    tiles.push(Tile { symbol: Some(symbol), size: cell, ..Tile::default() });
                    tiles.len() - 1
                });
                filled.push(Filled { column: column as i16, row: row as i16, used: TileUse::new(tile, 0) });
                size = Vec2::new(size.x.max(column as f64 + 1.0), row as f64 + 1.0);
            }
            if size.x * size.y > CELL_LIMIT as f64 {
                return Err(too_large(row as u32 + 1));
            }
        }
        if filled.is_empty() {
            return Err(problem(
                0,
                "the map is empty",
                "type a row of characters on each line, such as `#..#`",
            ));
        }
        let grid = Grid { cell, tile_size: cell, layout: Layout::Orthogonal { order: Vec2::new(1.0, 1.0) } };
        Ok(Self {
            grid,
            bounds: Rect::new(Vec2::ZERO, Vec2::new(size.x * cell.x, size.y * cell.y)),
            background: None,
            parallax_origin: Vec2::ZERO,
            properties: Properties::default(),
            bytes: 0,
            warnings: Vec::new(),
            layers: vec![Layer::plain(LayerContent::Tiles(Cells::new(filled, &grid, &tiles)))],
            tiles,
        })
    }
}

/// The characters that take up room. Keyboards put an invisible mark after many an emoji.
fn symbols(line: &str) -> impl Iterator<Item = char> {
    line.trim_end().chars().filter(|symbol| symbol.width() != Some(0))
}

fn check(symbol: char, column: usize, row: usize) -> Result<(), AssetError> {
    let line = row as u32 + 1;
    if symbol == '\t' {
        let message =
            format!("there is a tab in column {}, and editors differ on how wide that is", column + 1);
        Err(problem(line, message, "put a space for each empty cell"))
    } else if symbol.is_control() {
        let message =
            format!("there is a control character (U+{:04X}) in column {}", u32::from(symbol), column + 1);
        Err(problem(line, message, "save the map as plain text, in UTF-8"))
    } else if column.max(row) >= REACH_LIMIT as usize {
        Err(too_large(line))
    } else {
        Ok(())
    }
}
