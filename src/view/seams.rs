//! Joins tiles that are shapes without a seam.
//!
//! A shape's edge is soft: it covers a part of a pixel. Two that meet within a pixel each cover their part of it, and
//! what is behind them still shows through. So the cell of such a tile is stretched, by less than a pixel, to the
//! whole pixels that a picture in that cell would cover. The same goes for an actor that a map has made, along each
//! axis where it fills whole cells and for as long as it stands still.

use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use super::{Inherited, Painter};
use crate::assets::Sprite;
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{Filter, whole_pixel};
use crate::scene::Shape;
use crate::world::{Look, Slot, World};

/// So many maps are looked at for the cells that an actor may fill.
const MOST_GRIDS: usize = 16;

/// The first cell, on the frame, of each upright map whose cells do not lie on whole pixels.
pub type Grids = SmallVec<[Rect; 2]>;

pub fn grids_between_pixels(world: &World, lens: &Affine) -> Grids {
    let cells = world.levels().filter_map(|(slot, level)| {
        let transform = *lens * world.transform(slot) * world.map_origin(slot, level);
        let cell = transform.bounds(Rect::new(Vec2::ZERO, level.map.grid.cell));
        let is_whole = whole_pixel(cell.min) == cell.min && whole_pixel(cell.max) == cell.max;
        (level.map.grid.is_orthogonal() && transform.is_upright() && !is_whole).then_some(cell)
    });
    cells.take(MOST_GRIDS).collect()
}

/// Whether a look is a shape with straight sides, which may meet those of its neighbours.
pub fn has_soft_sides(look: &Look) -> bool {
    match look.shape {
        Some(shape) => matches!(shape, Shape::Rect | Shape::Polygon),
        None => look.is_blank() && !look.is_round,
    }
}

/// An upright transform, changed along some axes so that the sides of `area` fall on whole pixels.
#[inline]
pub fn on_whole_pixels(transform: &Affine, area: Rect, [across, down]: [bool; 2]) -> Affine {
    let (from, to) = (whole_pixel(transform.point(area.min)), whole_pixel(transform.point(area.max)));
    let mut snapped = *transform;
    if across {
        snapped.x_axis.x = (to.x - from.x) / area.size().x;
        snapped.origin.x = from.x - snapped.x_axis.x * area.min.x;
    }
    if down {
        snapped.y_axis.y = (to.y - from.y) / area.size().y;
        snapped.origin.y = from.y - snapped.y_axis.y * area.min.y;
    }
    snapped
}

impl Painter<'_> {
    /// Draws an actor's shape.
    #[inline(always)]
    pub(super) fn shape_of(
        &mut self,
        slot: Slot,
        shape: Shape,
        extent: Rect,
        color: Color,
        look: &Look,
        own: &Inherited,
    ) {
        if !self.grids.is_empty() && self.world.actors.placement.differs(slot) {
            return self.placed_shape(slot, shape, extent, color, look, own);
        }
        self.shape(shape, extent, color, look, own);
    }

    #[inline(never)]
    fn placed_shape(
        &mut self,
        slot: Slot,
        shape: Shape,
        extent: Rect,
        color: Color,
        look: &Look,
        own: &Inherited,
    ) {
        let (mut own, area) = (*own, own.transform.bounds(extent));
        if has_soft_sides(look)
            && own.transform.is_upright()
            && area.touches(&self.frame)
            && self.world.motion(slot) == Vec2::ZERO
        {
            let fills_cells = |part: fn(Vec2) -> f64| {
                let fits = |cell: &Rect| {
                    let cells = [area.min, area.max].map(|side| part(side - cell.min) / part(cell.size()));
                    cells[1] - cells[0] > 0.5
                        && cells.iter().all(|cells| (cells - cells.round()).abs() < 1e-6)
                };
                self.grids.iter().any(fits)
            };
            own.transform =
                on_whole_pixels(&own.transform, extent, [fills_cells(|it| it.x), fills_cells(|it| it.y)]);
        }
        self.shape(shape, extent, color, look, &own);
    }

    /// Draws a tile of a turned map as a picture of one colour, if it is only a coloured box, and says whether it has.
    /// No stretch could put its slanted sides on whole pixels, but those of a picture are hard at any angle.
    pub(super) fn turned_box(&mut self, slot: Slot, own: &Inherited) -> bool {
        static WHITE: LazyLock<Arc<Sprite>> = LazyLock::new(|| Arc::new(Sprite::new(1, 1, vec![u32::MAX])));
        let (world, look) = (self.world, self.world.look(slot));
        let is_box = match look.shape {
            Some(shape) => shape == Shape::Rect && !look.has_picture(),
            None => has_soft_sides(look) && world.actors.color.get(slot).is_some(),
        };
        let has_more = look.outline.is_some() || look.text.is_some() || look.model.is_some();
        if !is_box || has_more || super::finishes::Finish::of(world, slot).is_some() {
            return false;
        }
        let extent = world.extent(slot);
        let place = own.transform.shifted(extent.min) * Affine::scaling(extent.size());
        self.list.sprite(&place, &WHITE, own.paint(world.color(slot), look.blend), Filter::Nearest);
        true
    }
}
