//! Tile maps: one model for Tiled's files, LDtk's levels, and for grids typed as text.
//!
//! Positions are in the map's own pixels, with the origin where Tiled has it.

mod cells;
mod data;
mod editable;
mod grid;
mod json;
mod ldtk;
mod loader;
mod node;
mod object;
mod project;
mod property;
mod template;
#[cfg(test)]
mod tests;
mod text;
mod tile;
mod tiled;
mod tileset;
mod xml;

pub use cells::{Cells, PlacedTile};
pub use grid::{Cell, Grid};
pub use ldtk::{LdtkLevel, LdtkProject};
pub use object::{Object, ObjectShape, ObjectText};
pub use property::{Properties, Property};
pub use tile::{Tile, TileUse};

use std::sync::Arc;

use crate::assets::{AssetError, Sprite};
use crate::math::{Affine, Color, Rect, Vec2};

/// The most cells in all the layers of a map.
const CELL_LIMIT: usize = crate::math::limit(1 << 24);

/// How many cells from the origin a map may reach.
const REACH_LIMIT: i32 = 32_000;

/// A map, with everything that its tilesets and templates add.
#[derive(Clone, Debug)]
pub struct Map {
    pub grid: Grid,
    /// Holds every cell: the declared size or, for an infinite map, its chunks. Layer offsets and
    /// tiles larger than a cell may reach further.
    pub bounds: Rect,
    pub background: Option<Color>,
    /// When the middle of the view is here, parallax shifts no layer.
    pub parallax_origin: Vec2,
    pub properties: Properties,
    /// What it takes of the game's memory limit for pixels.
    pub bytes: usize,
    /// What loaded, but should be mended.
    pub warnings: Vec<AssetError>,
    /// Only the tiles that the map uses, whatever their tileset.
    pub tiles: Vec<Tile>,
    /// Back to front. Groups are gone: each layer has what its groups gave it.
    pub layers: Vec<Layer>,
}

/// One sheet of tiles, of objects, or a picture.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub class: String,
    pub visible: bool,
    pub opacity: f64,
    pub tint: Color,
    pub blend: LayerBlend,
    /// Already counted in the place of every tile and object.
    pub offset: Vec2,
    /// How fast it scrolls: 1 with the map, 0 not at all.
    pub parallax: Vec2,
    pub properties: Properties,
    pub content: LayerContent,
}

/// How each tile or object of a layer joins what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerBlend {
    Normal,
    Add,
    Multiply,
}

/// What a layer holds.
#[derive(Clone, Debug)]
pub enum LayerContent {
    Tiles(Cells),
    /// In the order in which they are drawn.
    Objects(Vec<Object>),
    /// A picture with its top left at the layer's offset.
    Image {
        sprite: Arc<Sprite>,
        repeat_x: bool,
        repeat_y: bool,
    },
}

impl Map {
    /// Roughly the memory that it holds, in bytes.
    pub fn footprint(&self) -> usize {
        let of_layer = |layer: &Layer| layer.cells().footprint() + layer.objects().len() * loader::ITEM_COST;
        self.bytes + self.tiles.len() * loader::ITEM_COST + self.layers.iter().map(of_layer).sum::<usize>()
    }

    /// The tiles of a layer that overlap `view`, in the order in which they are drawn, as they look
    /// `milliseconds` into their animations. The cost follows the view, not the map.
    pub fn tiles_in<'a>(
        &'a self,
        layer: &'a Layer,
        view: Rect,
        milliseconds: u64,
    ) -> impl Iterator<Item = PlacedTile> + 'a {
        self.cells_near(layer, view).filter_map(move |filled| self.placed(layer, filled, view, milliseconds))
    }

    /// The cells of a layer whose tiles could touch an area, in the order in which they are drawn.
    pub fn cells_near<'a>(
        &'a self,
        layer: &'a Layer,
        area: Rect,
    ) -> impl Iterator<Item = (Cell, TileUse)> + 'a {
        layer.cells().near(&self.grid, Rect { min: area.min - layer.offset, max: area.max - layer.offset })
    }

    /// The tile that a layer has in the cell under a point.
    pub fn tile_at(&self, layer: &Layer, point: Vec2) -> Option<&Tile> {
        let used = layer.cells().get(&self.grid, self.grid.cell_at(point - layer.offset))?;
        Some(&self.tiles[used.tile()])
    }

    /// The tile whose picture `tile` shows at a time.
    pub fn frame(&self, tile: usize, milliseconds: u64) -> usize {
        let frames = &self.tiles[tile].frames;
        let Some(time) = frames.last().and_then(|last| milliseconds.checked_rem(last.until)) else {
            return tile;
        };
        frames[frames.partition_point(|frame| frame.until <= time)].tile
    }

    /// The tile that a tile object shows at a time, and the transform from its pixels to the map's.
    pub fn object_picture(&self, object: &Object, milliseconds: u64) -> Option<(usize, Affine)> {
        let used = object.tile?;
        let frame = self.frame(used.tile(), milliseconds);
        let size = self.tiles[frame].rect().size();
        let scale =
            Vec2::new(object.size.x / size.x * used.mirror().x, object.size.y / size.y * used.mirror().y);
        Some((frame, Affine::new(object.centre, object.rotation, scale).shifted(size * -0.5)))
    }

    /// How far parallax moves a layer when the middle of the view is at `centre`.
    pub fn parallax_shift(&self, layer: &Layer, centre: Vec2) -> Vec2 {
        let away = centre - self.parallax_origin;
        Vec2::new(away.x * (1.0 - layer.parallax.x), away.y * (1.0 - layer.parallax.y))
    }
}

impl Layer {
    /// Its tiles; none unless it is a tile layer.
    pub fn cells(&self) -> &Cells {
        static NONE: Cells = Cells::NONE;
        if let LayerContent::Tiles(cells) = &self.content { cells } else { &NONE }
    }

    /// Its objects; none unless it is an object layer.
    pub fn objects(&self) -> &[Object] {
        if let LayerContent::Objects(objects) = &self.content { objects } else { &[] }
    }

    fn plain(content: LayerContent) -> Self {
        Self {
            name: String::new(),
            class: String::new(),
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            blend: LayerBlend::Normal,
            offset: Vec2::ZERO,
            parallax: Vec2::new(1.0, 1.0),
            properties: Properties::default(),
            content,
        }
    }
}

fn problem(line: u32, message: impl Into<String>, help: impl Into<String>) -> AssetError {
    AssetError { message: message.into(), help: help.into(), line: (line > 0).then_some(line) }
}

fn too_large(line: u32) -> AssetError {
    let message = format!("the map is over the limit of {CELL_LIMIT} cells in all and {REACH_LIMIT} a side");
    problem(line, message, "split it into several levels")
}
