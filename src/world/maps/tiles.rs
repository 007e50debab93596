//! Asks the maps about their tiles: which block or have a tag, and which is at a point.

use super::Maps;
use crate::assets::{Cell, TileUse};
use crate::math::{Affine, Rect, Triangle, Vec2, mix, triangle_bounds, triangle_covers};
use crate::scene::{Blocking, Level, TileInfo};
use crate::script::Value;
use crate::source::Name;
use crate::world::stage::{Slot, Stage};

/// One box of a tile, or of a solid object, of a map.
#[derive(Clone, Copy, Debug)]
pub struct TileBox<'a> {
    /// On the stage.
    pub rect: Rect,
    /// For a slope or another polygon, the part of it that this is, on the stage. `rect` is then round the whole.
    pub triangle: Option<Triangle>,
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
                let triangle = tile.triangle.map(|corners| corners.map(|corner| to_stage.point(corner)));
                if triangle.map_or(rect, |triangle| triangle_bounds(&triangle)).touches(&area) {
                    visit(TileBox { rect, triangle, map: slot, id: mix(tile.id, u64::from(slot)), ..tile });
                }
            };
            for layer in (0..level.layers.len()).filter(|&layer| !level.layers[layer].is_gone) {
                self.each_cell_near((stage.actors.id(slot), level), layer, local, |cell, used| {
                    boxes_of_cell(stage, level, (layer, cell, used), only_blocking, &mut offer);
                });
            }
            boxes_of_objects(level, local, &mut offer);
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
    if let Some(triangle) = &tile.triangle {
        return triangle_covers(triangle, point);
    }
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

/// The boxes of the tile in a cell of a layer, in the map's own pixels.
#[inline]
fn boxes_of_cell<'a>(
    stage: &Stage,
    level: &'a Level,
    (at, cell, used): (usize, Cell, TileUse),
    only_blocking: bool,
    offer: &mut impl FnMut(TileBox<'a>),
) {
    let (map, layer) = (&*level.map, &level.map.layers[at]);
    let (tile, own, blocking) =
        (&map.tiles[used.tile()], &level.tiles[used.tile()], level.blocking(at, used.tile()));
    if own.is_gone || only_blocking && blocking == Blocking::None {
        return;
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
    let whole = TileBox {
        rect,
        triangle: None,
        blocking,
        map: 0,
        id,
        own,
        layer: &level.layers[at],
        cell: Some(cell),
    };
    let like = own.like.filter(|_| own.has_shaped_prototype).and_then(|like| stage.instance(like));
    if let Some((like, polygon)) = like.and_then(|like| Some((like, stage.polygon(like)?))) {
        // It lies in the cell just as the prototype is drawn there.
        let place = Affine { origin: rect.centre(), ..stage.local_transform(like) }
            .shifted(-stage.extent(like).centre());
        return offer_triangles(whole, polygon.triangles(), &place, offer);
    }
    if tile.boxes.is_empty() {
        offer(whole);
    }
    for (nth, shape) in tile.boxes.iter().enumerate() {
        let place = tile.place(used, &map.grid, corner);
        let part = TileBox { rect: placed(&place, shape.bounds()), cell: None, ..whole };
        offer_triangles(part, own.slopes.get(nth).map_or(&[], Vec::as_slice), &place, offer);
    }
}

/// The boxes of the solid objects near an area, in the map's own pixels.
fn boxes_of_objects<'a>(level: &'a Level, area: Rect, offer: &mut impl FnMut(TileBox<'a>)) {
    let reached = level.blocks.partition_point(|block| block.rect.min.x <= area.max.x);
    for (id, block) in (0..).zip(&level.blocks[..reached]).filter(|(_, block)| block.rect.touches(&area)) {
        let (own, layer) = (&block.info, &level.layers[block.layer]);
        let blocking = own.blocking.or(layer.blocking).unwrap_or(Blocking::All);
        let whole =
            TileBox { rect: block.rect, triangle: None, blocking, map: 0, id, own, layer, cell: None };
        offer_triangles(whole, &block.triangles, &Affine::IDENTITY, offer);
    }
}

/// With no triangles, it is the box itself.
fn offer_triangles<'a>(
    whole: TileBox<'a>,
    triangles: &[Triangle],
    place: &Affine,
    offer: &mut impl FnMut(TileBox<'a>),
) {
    if triangles.is_empty() {
        offer(whole);
    }
    for triangle in triangles {
        offer(TileBox { triangle: Some(triangle.map(|corner| place.point(corner))), ..whole });
    }
}
