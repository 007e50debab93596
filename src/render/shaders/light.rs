//! Adds one light, less its shadows, to a tile of a picture of light.
//!
//! It works on whole strips with no mask. That is safe because a light adds nothing beyond its radius, and whatever
//! it adds outside the picture's bounds is never used.
//!
//! Shadows are a polygon, but most strips lie wholly inside it or wholly outside. So its edges are gone through once
//! for the tile: one that passes above a strip only changes a sum for each column, and only a strip that an edge
//! crosses has its coverage worked out row by row.

use std::ops::Range;

use super::polygon::{Piece, add_up, crosses, fraction};
use crate::render::item::Edge;
use crate::render::lanes::{Lanes, Reals, Row, WIDTH};
use crate::render::lighting::PackedLight;
use crate::render::strip::{HEIGHT, Rows, Strip, heights};
use crate::render::tile::TILE_WIDTH;

const STRIPS: usize = TILE_WIDTH / WIDTH;

/// A nearness below 1 adds nothing. This is far enough below that for no rounding to matter.
const FAINT: f32 = 0.5;

pub struct LightInTile<'a, V: Lanes> {
    light: &'a PackedLight,
    left: i32,
    top: f32,
    /// The strips and the rows that it may reach.
    strips: Range<usize>,
    rows: Range<usize>,
    /// For each vector's worth of rows, the nearness that is lost by being above or below the middle.
    losses: [V::Real; HEIGHT],
}

impl<'a, V: Lanes> LightInTile<'a, V> {
    /// `strips` and `rows` are those that its bounds touch, in the tile whose top left is at `[left, top]`.
    #[inline(always)]
    pub fn new(light: &'a PackedLight, [left, top]: [i32; 2], strips: Range<usize>, rows: u32) -> Self {
        let ([x, y], top) = (light.centre, top as f32);
        let dy = y.clamp(top, top + (HEIGHT - 1) as f32) - y;
        let reach = ((PackedLight::PEAK - FAINT) / light.falloff - dy * dy).max(0.0).sqrt();
        let strip_at = |x: f32| (x - left as f32).clamp(0.0, TILE_WIDTH as f32) as usize / WIDTH;
        let strips = strips.start.max(strip_at(x - reach))..strips.end.min(strip_at(x + reach) + 1);
        let rows = rows.trailing_zeros() as usize / V::ROWS
            ..(HEIGHT - rows.leading_zeros() as usize).div_ceil(V::ROWS);
        let mut losses = [V::Real::splat(0.0); HEIGHT];
        for (index, loss) in losses.iter_mut().enumerate().take(HEIGHT / V::ROWS) {
            let dy = heights::<V>(rows_of::<V>(index), V::Real::splat(top)) - V::Real::splat(y);
            *loss = dy * dy * V::Real::splat(light.falloff);
        }
        Self { light, left, top, strips, rows, losses }
    }

    #[inline(always)]
    pub fn add(&self, picture: &mut [Strip; STRIPS]) {
        for index in self.strips.clone() {
            self.add_unshadowed(picture, index);
        }
    }

    /// `scratch` may hold anything.
    #[inline(always)]
    pub fn add_with_shadows(
        &self,
        picture: &mut [Strip; STRIPS],
        edges: &[Edge],
        scratch: &mut [Strip; STRIPS],
    ) {
        let (above, crossed) = self.trace(edges, scratch);
        for index in self.strips.clone() {
            let sum = V::columns(&above[index]);
            if crossed >> index & 1 == 1 {
                add_up(&mut scratch[index], sum);
                let sums = &scratch[index];
                self.add_to_strip(
                    picture,
                    index,
                    #[inline(always)]
                    |rows, amount| amount * (V::Real::splat(1.0) - fraction(sums.load::<V>(rows))),
                );
                continue;
            }
            let open = V::Real::splat(1.0) - fraction(sum);
            if sum.any() == 0 {
                self.add_unshadowed(picture, index);
            } else if V::Real::splat(0.0).less_than(open).any() != 0 {
                self.add_to_strip(
                    picture,
                    index,
                    #[inline(always)]
                    |_, amount| amount * open,
                );
            }
        }
    }

    /// Gives for each strip the coverage that comes from above the tile, and a bit for each strip that an edge
    /// crosses. For those, `changes` gets how the coverage changes from row to row.
    #[inline(always)]
    fn trace(&self, edges: &[Edge], changes: &mut [Strip; STRIPS]) -> ([Row; STRIPS], u32) {
        let (mut above, mut crossed) = ([Row::default(); STRIPS], 0u32);
        let strip_at = |x: f32| (x as i32 - self.left).max(0) as usize / WIDTH;
        for edge in edges.iter().filter(|edge| crosses(edge, self.left, TILE_WIDTH)) {
            if edge.y.min(edge.y + (edge.right - edge.left) * edge.slope) > self.top + (HEIGHT + 1) as f32 {
                continue;
            }
            for index in
                self.strips.start.max(strip_at(edge.left))..self.strips.end.min(strip_at(edge.right) + 1)
            {
                let piece = Piece::<V>::new(edge, self.left + (index * WIDTH) as i32);
                let (rows, under) = piece.rows(self.top);
                if rows.any() == 0 {
                    above[index] = (V::columns(&above[index]) + piece.coverage_from_above(under)).row(0);
                    continue;
                }
                if crossed >> index & 1 == 0 {
                    changes[index] = Strip::default();
                    crossed |= 1 << index;
                }
                piece.add_changes(&mut changes[index], self.top);
            }
        }
        (above, crossed)
    }

    #[inline(always)]
    fn add_unshadowed(&self, picture: &mut [Strip; STRIPS], index: usize) {
        self.add_to_strip(
            picture,
            index,
            #[inline(always)]
            |_, amount| amount,
        );
    }

    /// `dim` gives what the shadows leave of the amount of light in some rows.
    #[inline(always)]
    fn add_to_strip(
        &self,
        picture: &mut [Strip; STRIPS],
        index: usize,
        dim: impl Fn(Rows, V::Real) -> V::Real,
    ) {
        let dx =
            V::counting(self.left + (index * WIDTH) as i32).real() - V::Real::splat(self.light.centre[0]);
        let most = V::Real::splat(PackedLight::PEAK) - dx * dx * V::Real::splat(self.light.falloff);
        let (strip, color) = (&mut picture[index], V::splat(self.light.color));
        // The limit changes nothing, but spares the bounds checks.
        for at in self.rows.start..self.rows.end.min(HEIGHT / V::ROWS) {
            let (rows, nearness) = (rows_of::<V>(at), (most - self.losses[at]).max(V::Real::splat(0.0)));
            let added = color.scale(dim(rows, nearness * nearness).truncate_small());
            strip.store(rows, strip.load::<V>(rows).add_channels(added));
        }
    }
}

/// The rows of a strip's first vector, or its second, and so on.
#[inline(always)]
pub fn rows_of<V: Lanes>(index: usize) -> Rows {
    [index * V::ROWS, index * V::ROWS + V::ROWS - 1]
}
