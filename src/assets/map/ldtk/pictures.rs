//! The painted tiles of an LDtk layer, whether by hand or by its rules.
//!
//! LDtk lists them in the order in which they are drawn, at any pixel, and often several in one place. A layer of a
//! map has one tile in a cell. So the list is dealt into a stack of layers, each tile just above the highest one that
//! it overlaps. A tile that is off the grid, or faded, is a tile of its own with that offset or that opacity.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::super::cells::Filled;
use super::super::loader::{ITEM_COST, Loader};
use super::super::node::{Node, Value, whole};
use super::super::{Cell, Cells, Properties, Property, REACH_LIMIT, Tile, TileUse, problem, too_large};
use super::{LdtkProject, grid_size, list, pair};
use crate::assets::{Area, AssetError, Sprite};
use crate::math::{Rect, Vec2};

/// The most tiles of one layer that lie over one another.
const MOST_STACKED: usize = 256;
/// A tile's number, by which scripts name it, is its tileset's number times this, plus its own.
const TILESET_STEP: u32 = 100_000;

/// A tileset's number, the left and top of a tile in its image, and its opacity out of 255.
type Cutout = (u32, i32, i32, u8);

pub struct Pictures<'a> {
    tilesets: BTreeMap<u32, &'a Node>,
    /// The enum values and the text that the project gives to tiles, by tileset and tile.
    notes: BTreeMap<(u32, u32), (Vec<&'a str>, &'a str)>,
    sprites: BTreeMap<Cutout, Arc<Sprite>>,
    /// The map's tile for each cutout at each offset from its cell.
    tiles: BTreeMap<(Cutout, i64, i64), usize>,
}

/// A tile's box, its cell, and its height in the stack.
type Stacked = (Rect, Cell, usize);

/// The layers of the stack, and the tiles in each square of the level.
#[derive(Default)]
struct Stack {
    layers: Vec<Vec<Filled>>,
    squares: BTreeMap<(i32, i32), Vec<Stacked>>,
}

impl<'a> Pictures<'a> {
    pub fn new(project: &'a LdtkProject) -> Self {
        let tilesets = project.definitions("tilesets");
        let mut notes = BTreeMap::<_, (Vec<&str>, &str)>::new();
        for (&set, &tileset) in &tilesets {
            for tag in tileset.nodes("enumTags") {
                for id in list(tag, "tileIds").iter().filter_map(|id| whole(id.number()?)) {
                    notes.entry((set, id)).or_default().0.push(tag.text("enumValueId"));
                }
            }
            for data in tileset.nodes("customData") {
                notes.entry((set, data.count("tileId", 0).unwrap_or(0))).or_default().1 = data.text("data");
            }
        }
        Self { tilesets, notes, sprites: BTreeMap::new(), tiles: BTreeMap::new() }
    }

    /// The stack of one layer, from the back.
    pub fn stacks(
        &mut self,
        loader: &mut Loader<'_, '_>,
        layer: &Node,
        definition: &Node,
    ) -> Result<Vec<Cells>, AssetError> {
        let painted: Vec<&Node> = layer.nodes("gridTiles").chain(layer.nodes("autoLayerTiles")).collect();
        if painted.is_empty() {
            return Ok(Vec::new());
        }
        let set = layer.count("__tilesetDefUid", 0)?;
        let tileset =
            *self.tilesets.get(&set).ok_or_else(|| layer.wrong("this layer's tileset is not defined"))?;
        if tileset.text("relPath").is_empty() {
            let message =
                format!("layer `{}` is not drawn: its tileset has no image", layer.text("__identifier"));
            let help = "LDtk's own icons are not saved with a project; choose a picture file";
            loader.warn(problem(layer.line, message, help));
            return Ok(Vec::new());
        }
        let (side, cell) = (f64::from(tileset.count("tileGridSize", 0)?), loader.grid.cell.x);
        let pivot = definition.vector("tilePivotX", "tilePivotY", 0.0)?;
        let shift = pivot * (f64::from(grid_size(layer)?) - side);
        let mut stack = Stack::default();
        for node in painted {
            let corner = pair(node, "px")? + shift;
            let (column, row) = ((corner.x / cell).floor(), (corner.y / cell).floor());
            if column.abs().max(row.abs()) > f64::from(REACH_LIMIT) {
                return Err(too_large(node.line));
            }
            // A tile of another size than its cell stands on the cell's bottom.
            let offset = corner - Vec2::new(column, row) * cell + Vec2::new(0.0, side - cell);
            let tile = self.tile(loader, node, (set, tileset), offset)?;
            let flips = node.count("f", 0)?;
            let used = TileUse::mirrored(tile, flips & 1 != 0, flips & 2 != 0);
            let filled = Filled { column: column as i16, row: row as i16, used };
            if !stack.add(filled, Rect::new(corner, Vec2::ONE * side), side.max(cell)) {
                let message =
                    format!("more tiles lie over one another here than the limit of {MOST_STACKED}");
                return Err(problem(
                    node.line,
                    message,
                    "in LDtk, turn off \"tile stacking\", and paint them again",
                ));
            }
        }
        loader.spend(ITEM_COST * stack.layers.len(), layer.line)?;
        Ok(stack.layers.into_iter().map(|filled| Cells::new(filled, &loader.grid, &loader.tiles)).collect())
    }

    fn tile(
        &mut self,
        loader: &mut Loader<'_, '_>,
        node: &Node,
        (set, tileset): (u32, &Node),
        offset: Vec2,
    ) -> Result<usize, AssetError> {
        let (source, opacity) = (pair(node, "src")?, node.number("a", 1.0)?.clamp(0.0, 1.0));
        let cutout = (set, source.x as i32, source.y as i32, (opacity * 255.0).round() as u8);
        let key = (cutout, (offset.x * 256.0) as i64, (offset.y * 256.0) as i64);
        if let Some(&known) = self.tiles.get(&key) {
            return Ok(known);
        }
        loader.spend(ITEM_COST, node.line)?;
        let sprite = match self.sprites.get(&cutout) {
            Some(sprite) => sprite.clone(),
            None => self.sprites.entry(cutout).or_insert(cut(loader, tileset, cutout, node.line)?).clone(),
        };
        let id = node.count("t", 0)?;
        let (tags, data) =
            self.notes.get(&(set, id)).map_or((&[][..], ""), |(tags, data)| (&tags[..], *data));
        loader.spend(tags.len() * ITEM_COST + data.len(), node.line)?;
        let properties = [("tags", &*tags.join(",")), ("data", data)]
            .map(|(name, text)| (!text.is_empty()).then(|| (Arc::from(name), Property::Text(text.into()))));
        loader.tiles.push(Tile {
            size: Vec2::new(sprite.width().into(), sprite.height().into()),
            sprite: Some(sprite),
            class: tags.first().copied().unwrap_or_default().to_owned(),
            number: set.checked_add(1).and_then(|set| set.checked_mul(TILESET_STEP)?.checked_add(id)),
            properties: Properties::from_iter(properties.into_iter().flatten()),
            offset,
            ..Tile::default()
        });
        self.tiles.insert(key, loader.tiles.len() - 1);
        Ok(loader.tiles.len() - 1)
    }
}

fn cut(
    loader: &mut Loader<'_, '_>,
    tileset: &Node,
    (_, x, y, opacity): Cutout,
    line: u32,
) -> Result<Arc<Sprite>, AssetError> {
    let (path, side) = (tileset.text("relPath"), tileset.count("tileGridSize", 0)?);
    let naming = Node { line, fields: vec![("image".into(), Value::Text(path.into()))] };
    let (image, area) = (loader.image(&naming, &loader.path.clone())?, Area::new(x, y, side, side));
    // LDtk keeps a last row or column that the image only partly fills.
    if side == 0 || side > image.width().max(image.height()) || !image.holds(Area::new(x, y, 1, 1)) {
        let help = "if the image has shrunk, open the project in LDtk and paint those tiles again";
        return Err(problem(line, format!("this tile lies outside `{path}`"), help));
    }
    let mut picture = image.crop(area);
    for pixel in picture.rgba_mut().chunks_exact_mut(4) {
        pixel[3] = ((u32::from(pixel[3]) * u32::from(opacity) + 127) / 255) as u8;
    }
    loader.sprite(&picture, Area::new(0, 0, side, side), line)
}

impl Stack {
    /// False if the stack is full there. No tile is wider than a `square`, so only the nine around it are searched.
    fn add(&mut self, filled: Filled, rect: Rect, square: f64) -> bool {
        let cell = Cell::new(filled.column.into(), filled.row.into());
        let (x, y) = ((rect.min.x / square).floor() as i32, (rect.min.y / square).floor() as i32);
        let around = (0..9).filter_map(|at| self.squares.get(&(x + at % 3 - 1, y + at / 3 - 1))).flatten();
        let overlaps = |other: &Rect| {
            other.min.x < rect.max.x
                && rect.min.x < other.max.x
                && other.min.y < rect.max.y
                && rect.min.y < other.max.y
        };
        let below = around.filter(|(other, its_cell, _)| overlaps(other) || *its_cell == cell);
        let height = below.map(|(_, _, height)| height + 1).max().unwrap_or(0);
        if height == MOST_STACKED {
            return false;
        }
        if height == self.layers.len() {
            self.layers.push(Vec::new());
        }
        self.layers[height].push(filled);
        self.squares.entry((x, y)).or_default().push((rect, cell, height));
        true
    }
}
