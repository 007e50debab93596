//! Asks the maps about their tiles: which block or have a tag, and which is at a point.

use super::Maps;
use crate::assets::Cell;
use crate::math::{Affine, Rect, Vec2, mix};
use crate::scene::{Blocking, Level, TileInfo};
use crate::script::Value;
use crate::source::Name;
use crate::world::stage::{Slot, Stage};

/// One box of a tile, or of a solid object, of a map.
#[derive(Clone, Copy, Debug)]
pub struct TileBox<'a> {
    /// On the stage.
    pub rect: Rect,
    pub blocking: Blocking,
    /// The actor that shows the map.
    pub map: Slot,
    /// The same in every tick, and for all the boxes of one tile.
    pub id: u64,
    own: &'a TileInfo,
    layer: &'a TileInfo,
    cell: Option<Cell>,
}

impl Maps {
    /// Whether [`Self::tiles_in`] could find anything.
    #[inline]
    pub fn has_tiles(&self) -> bool {
        !self.holders.is_empty()
    }

    /// Visits, from the back layer to the front, each box that touches an area of the stage. With `only_blocking`
    /// it passes over those that do not block. It allocates nothing, and its cost follows the area.
    pub fn tiles_in<'a>(
        &self,
        stage: &'a Stage,
        area: Rect,
        only_blocking: bool,
        mut visit: impl FnMut(TileBox<'a>),
    ) {
        for (slot, level) in self.levels(stage) {
            let to_stage = stage.transform(slot) * stage.map_origin(slot, level);
            let Some(back) = to_stage.inverse() else { continue };
            // Boxes that only share an edge with the area count, and rounding must not lose them.
            let local = back.bounds(area);
            let local = Rect::around(local.centre(), local.size() + Vec2::ONE * 1e-6);
            let mut offer = |tile: TileBox<'a>| {
                let rect = placed(&to_stage, tile.rect);
                if rect.touches(&area) {
                    visit(TileBox { rect, map: slot, id: mix(tile.id, u64::from(slot)), ..tile });
                }
            };
            boxes(level, local, only_blocking, &mut offer);
        }
    }

    /// The frontmost tile at a point of the stage, as a value whose properties a dot reaches.
    pub fn tile_at(&self, stage: &Stage, point: Vec2, tag: Option<Name>) -> Value {
        let mut found = None;
        self.tiles_in(stage, Rect::new(point, Vec2::ZERO), false, |tile| {
            if is_on_tile(stage, &tile, point) && tag.is_none_or(|tag| tile_has_tag(stage, &tile, tag)) {
                found = Some(tile);
            }
        });
        found.map_or(Value::None, |tile| tile_value(&tile))
    }
}

/// Whether a tile has a tag: its class, its layer's name or class, or their `tags`. One that blocks also has
/// `solid` and the tags of its map's actor.
pub fn tile_has_tag(stage: &Stage, tile: &TileBox<'_>, tag: Name) -> bool {
    tile.own.tags.contains(&tag)
        || tile.layer.tags.contains(&tag)
        || tile.blocking != Blocking::None && (stage.has_tag(tile.map, tag) || TileInfo::is_solid_tag(tag))
}

/// A box has its top and left edges only. The boxes round diamonds and hexagons overlap, so there the cell counts.
fn is_on_tile(stage: &Stage, tile: &TileBox<'_>, point: Vec2) -> bool {
    let in_cell = |(level, cell): (&Level, Cell)| {
        let back = (stage.transform(tile.map) * stage.map_origin(tile.map, level)).inverse();
        let at = level.layers.iter().position(|layer| std::ptr::eq(layer, tile.layer));
        let offset = at.map_or(Vec2::ZERO, |at| level.map.layers[at].offset);
        back.is_some_and(|back| level.map.grid.cell_at(back.point(point) - offset) == cell)
    };
    let slanted = stage.level(tile.map).filter(|level| !level.map.grid.is_orthogonal());
    point.x < tile.rect.max.x && point.y < tile.rect.max.y && slanted.zip(tile.cell).is_none_or(in_cell)
}

fn tile_value(tile: &TileBox<'_>) -> Value {
    let (centre, size) = (tile.rect.centre(), tile.rect.size());
    let name = if tile.own.name.is_empty() { &tile.layer.name } else { &tile.own.name };
    let solid = match tile.blocking {
        Blocking::Top => Value::Text("top".into()),
        way => Value::Flag(way == Blocking::All),
    };
    let numbers = [("x", centre.x), ("y", centre.y), ("width", size.x), ("height", size.y)];
    let numbers = numbers.map(|(name, number)| (name, Value::finite(number).unwrap_or_default()));
    let own = [("name", Value::Text(name.clone())), ("solid", solid)].into_iter().chain(numbers);
    let properties = tile.own.properties.iter().chain(&tile.layer.properties).cloned();
    Value::pairs(own.map(|(name, value)| (name.into(), value)).chain(properties)).unwrap_or_default()
}

/// Like [`Affine::bounds`], but boxes that share an edge still do so exactly afterwards.
fn placed(transform: &Affine, rect: Rect) -> Rect {
    let corner = |x: f64, y: f64| Rect::new(transform.point(Vec2::new(x, y)), Vec2::ZERO);
    let Rect { min, max } = rect;
    corner(min.x, min.y)
        .union(&corner(max.x, max.y))
        .union(&corner(min.x, max.y))
        .union(&corner(max.x, min.y))
}

/// The boxes near an area, in the map's own pixels.
fn boxes<'a>(level: &'a Level, area: Rect, only_blocking: bool, offer: &mut impl FnMut(TileBox<'a>)) {
    let map = &*level.map;
    for (at, (layer, info)) in map.layers.iter().zip(&level.layers).enumerate() {
        for (cell, used) in map.cells_near(layer, area).filter(|_| !info.is_gone) {
            let (tile, own) = (&map.tiles[used.tile()], &level.tiles[used.tile()]);
            let unsaid = if tile.boxes.is_empty() { Blocking::None } else { Blocking::All };
            let blocking = own.blocking.or(info.blocking).unwrap_or(unsaid);
            if own.is_gone || only_blocking && blocking == Blocking::None {
                continue;
            }
            let corner = map.grid.corner(cell) + layer.offset;
            let rect = match map.grid.is_orthogonal() {
                true => Rect {
                    min: corner,
                    max: map.grid.corner(Cell::new(cell.column + 1, cell.row + 1)) + layer.offset,
                },
                false => Rect::new(map.grid.rect(cell).min + layer.offset, map.grid.rect(cell).size()),
            };
            let id = mix(mix(at as u64, cell.column as u64), cell.row as u64);
            let whole = TileBox { rect, blocking, map: 0, id, own, layer: info, cell: Some(cell) };
            if tile.boxes.is_empty() {
                offer(whole);
            }
            for shape in &tile.boxes {
                let rect = placed(&tile.place(used, &map.grid, corner), shape.bounds());
                offer(TileBox { rect, cell: None, ..whole });
            }
        }
    }
    let reached = level.blocks.partition_point(|block| block.rect.min.x <= area.max.x);
    for (id, block) in (0..).zip(&level.blocks[..reached]).filter(|(_, block)| block.rect.touches(&area)) {
        let (own, layer) = (&block.info, &level.layers[block.layer]);
        let blocking = own.blocking.or(layer.blocking).unwrap_or(Blocking::All);
        offer(TileBox { rect: block.rect, blocking, map: 0, id, own, layer, cell: None });
    }
}
