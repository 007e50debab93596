//! Draws the part of a map that is on the screen.

use super::lens::with_parallax;
use super::seams::{has_soft_sides, on_whole_pixels};
use super::{Inherited, Painter};
use crate::assets::{LayerBlend, LayerContent, MapLayer, PlacedTile};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{Blend, Filter, Paint, is_below_half_size};
use crate::scene::Level;
use crate::world::{Slot, World, flag};

/// The most times that an image layer is repeated along one side of the frame.
const MOST_REPEATS: f64 = 512.0;

/// A part of a map that is drawn apart from the rest, among the map's siblings.
#[derive(Clone, Copy)]
pub struct Piece {
    map: Slot,
    layer: usize,
    part: Part,
}

#[derive(Clone, Copy)]
enum Part {
    Layer,
    Tile(PlacedTile),
    Object(usize),
}

/// One layer as it lies on the frame.
struct PlacedLayer<'a> {
    map: Slot,
    level: &'a Level,
    layer: &'a MapLayer,
    at: usize,
    /// Its transform is from the map's pixels to the frame's.
    own: Inherited,
    paint: Paint,
    /// For its tiles, or its repeated image.
    joining_filter: Filter,
    /// The part of the map that the frame shows.
    visible_area: Rect,
    /// How long its tiles have played for.
    milliseconds: u64,
}

impl<'a> Painter<'a> {
    /// The layers that are drawn with the map.
    pub(super) fn map(&mut self, slot: Slot, own: &Inherited) {
        let Some(level) = self.world.level(slot) else { return };
        for at in (0..level.layers.len()).filter(|&at| !level.layers[at].is_apart()) {
            if let Some(placed) = self.place_layer(slot, at, own) {
                self.layer(&placed);
            }
        }
    }

    /// Lists the other layers of a map for sorting among its siblings, each with its depth and its foot.
    pub(super) fn pieces(
        &mut self,
        map: Slot,
        outer: &Inherited,
        mut add: impl FnMut(&mut Self, f64, f64, Piece),
    ) {
        let world = self.world;
        let (Some(level), Some(own)) = (world.level(map), self.inherit(map, outer)) else { return };
        let to_parent = world.local_transform(map) * world.map_origin(map, level);
        for (layer, info) in level.layers.iter().enumerate().filter(|(_, info)| info.is_apart()) {
            let Some(placed) = self.place_layer(map, layer, &own) else { continue };
            let depth = info.depth.unwrap_or(0.0) + 0.0;
            if !info.sorts_by_y || matches!(placed.layer.content, LayerContent::Image { .. }) {
                add(self, depth, f64::INFINITY, Piece { map, layer, part: Part::Layer });
                continue;
            }
            placed.each_tile(world, |tile| {
                let cell = level.map.grid.rect(tile.cell);
                let foot = to_parent.bounds(Rect::new(cell.min + placed.layer.offset, cell.size())).max.y;
                add(self, depth, foot, Piece { map, layer, part: Part::Tile(tile) });
            });
            for at in placed.scenery() {
                let foot = to_parent.bounds(placed.layer.objects()[at].bounds()).max.y;
                add(self, depth, foot, Piece { map, layer, part: Part::Object(at) });
            }
        }
    }

    /// `outer` is what the map's parent hands down.
    pub(super) fn piece(&mut self, piece: Piece, outer: &Inherited) {
        let Some(own) = self.inherit(piece.map, outer) else { return };
        self.as_one_picture(piece.map, &own, |painter, own| {
            let Some(placed) = painter.place_layer(piece.map, piece.layer, own) else { return };
            match piece.part {
                Part::Layer => painter.layer(&placed),
                Part::Tile(tile) => painter.tile(&placed, &tile),
                Part::Object(at) => painter.object(&placed, at),
            }
        });
    }

    fn place_layer(&self, slot: Slot, at: usize, own: &Inherited) -> Option<PlacedLayer<'a>> {
        let level = self.world.level(slot)?;
        let layer = &level.map.layers[at];
        if !layer.visible || level.layers[at].is_gone {
            return None;
        }
        let transform = own.transform * self.world.map_origin(slot, level);
        let shift = level.map.parallax_shift(layer, transform.inverse()?.point(self.frame.centre()));
        let transform = with_parallax(transform, transform.vector(shift));
        let own =
            Inherited { transform, tint: own.tint.times(layer.tint), opacity: own.opacity * layer.opacity };
        let blend = match layer.blend {
            LayerBlend::Normal => self.world.look(slot).blend,
            LayerBlend::Add => Blend::Add,
            LayerBlend::Multiply => Blend::Multiply,
        };
        let paint = own.paint(Color::WHITE, blend);
        let milliseconds = (self.world.map_time(slot) * 1000.0 + 1e-6) as u64;
        // The smooth filter would show where tiles meet, until they are so small that only their mipmaps look right.
        // Tiles of other grids meet along slanted sides, which it would leave partly clear at any size.
        let are_boxes = level.map.grid.is_orthogonal() || matches!(layer.content, LayerContent::Image { .. });
        let joining_filter =
            if are_boxes && is_below_half_size(&transform) { self.filter } else { Filter::Nearest };
        Some(PlacedLayer {
            map: slot,
            level,
            layer,
            at,
            own,
            paint,
            joining_filter,
            milliseconds,
            visible_area: transform.inverse()?.bounds(self.frame),
        })
    }

    fn layer(&mut self, placed: &PlacedLayer<'_>) {
        let LayerContent::Image { sprite, repeat_x, repeat_y } = &placed.layer.content else {
            if placed.level.tiles.iter().any(|info| !info.is_gone) {
                placed.each_tile(self.world, |tile| self.tile(placed, &tile));
            }
            return placed.scenery().for_each(|at| self.object(placed, at));
        };
        let (size, offset) = (Vec2::new(sprite.width().into(), sprite.height().into()), placed.layer.offset);
        let (from, to) = (placed.visible_area.min - offset, placed.visible_area.max - offset);
        let steps = |repeats: bool, from: f64, to: f64, side: f64| {
            let first = if repeats { (from / side).floor() } else { 0.0 };
            let count = if repeats { ((to / side).ceil() - first).min(MOST_REPEATS) } else { 1.0 };
            (0..count as u32).map(move |step| (first + f64::from(step)) * side)
        };
        let filter = if *repeat_x || *repeat_y { placed.joining_filter } else { self.filter };
        for y in steps(*repeat_y, from.y, to.y, size.y) {
            for x in steps(*repeat_x, from.x, to.x, size.x) {
                self.list.sprite(
                    &placed.own.transform.shifted(offset + Vec2::new(x, y)),
                    sprite,
                    placed.paint,
                    filter,
                );
            }
        }
    }

    #[inline]
    fn tile(&mut self, placed: &PlacedLayer<'_>, tile: &PlacedTile) {
        let (map, info) = (&placed.level.map, &placed.level.tiles[tile.tile]);
        match (&map.tiles[tile.frame].sprite, info.like) {
            _ if info.is_gone => {}
            (Some(sprite), _) => self.list.sprite(
                &(placed.own.transform * tile.place),
                sprite,
                placed.paint,
                placed.joining_filter,
            ),
            (None, Some(like)) => {
                let transform = placed.own.transform.shifted(map.grid.rect(tile.cell).centre());
                self.prototype_as_tile(like, map.grid.cell, &Inherited { transform, ..placed.own });
            }
            (None, None) => {}
        }
    }

    /// Draws a prototype's own look, in a cell that is centred on the origin.
    fn prototype_as_tile(&mut self, like: u32, cell: Vec2, outer: &Inherited) {
        let (world, actors) = (self.world, &self.world.actors);
        let Some(slot) = world
            .instance(like)
            .filter(|&slot| !actors.is(slot, flag::HIDDEN) && world.level(slot).is_none())
        else {
            return;
        };
        let place = Affine { origin: Vec2::ZERO, ..world.local_transform(slot) }
            .shifted(-world.extent(slot).centre());
        let (needs_joining, is_turned) = (has_soft_sides(world.look(slot)), !outer.transform.is_upright());
        let cell = match needs_joining && !is_turned {
            true => on_whole_pixels(&outer.transform, Rect::around(Vec2::ZERO, cell), [true; 2]),
            false => outer.transform,
        };
        let own = outer.handed_to(actors, slot, cell * place);
        self.as_one_picture(slot, &own, |painter, own| {
            if !(is_turned && painter.turned_box(slot, own)) {
                painter.actor(slot, own);
            }
        });
    }

    fn object(&mut self, placed: &PlacedLayer<'_>, at: usize) {
        let (map, object) = (&placed.level.map, &placed.layer.objects()[at]);
        if let Some((tile, place)) = map.object_picture(object, placed.milliseconds)
            && let Some(sprite) = &map.tiles[tile].sprite
        {
            let paint = Paint { color: placed.paint.color.faded(object.opacity), ..placed.paint };
            self.list.sprite(&(placed.own.transform * place), sprite, paint, self.filter);
        }
    }
}

impl PlacedLayer<'_> {
    /// Visits the tiles that show, in the order in which they are drawn.
    fn each_tile(&self, world: &World, visit: impl FnMut(PlacedTile)) {
        let holder = (world.actors.id(self.map), self.level);
        world.maps().each_tile_shown(holder, self.at, (self.visible_area, self.milliseconds), visit);
    }

    /// The places in the layer of the tile objects that show.
    fn scenery(&self) -> impl Iterator<Item = usize> {
        let (all, objects) = (&self.level.scenery, self.layer.objects());
        let own = all[all.partition_point(|&(layer, _)| layer < self.at)..]
            .iter()
            .take_while(|(layer, _)| *layer == self.at);
        own.map(|&(_, at)| at)
            .filter(|&at| objects[at].visible && objects[at].bounds().touches(&self.visible_area))
    }
}
