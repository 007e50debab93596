//! Polygons, by exact area: each edge adds, or takes away, the part of every pixel that lies below it.

use super::{ItemInTile, Shader, covering};
use crate::render::item::Edge;
use crate::render::lanes::{Lanes, Reals, WIDTH};
use crate::render::strip::{HEIGHT, Sink, Strip, span};
use crate::render::tile::TILE_WIDTH;

/// How far from an edge, in pixels, rounding may still matter.
const MARGIN: f32 = 1.0 / 16.0;

pub struct Polygon<'a> {
    edges: &'a [Edge],
    top: f32,
    color: u32,
}

/// The part of an edge within each column of a strip.
pub struct Piece<V: Lanes> {
    top: V::Real,
    height: V::Real,
    /// The coverage of a pixel that is wholly below it.
    weight: V::Real,
}

impl<V: Lanes> Piece<V> {
    #[inline(always)]
    pub fn new(edge: &Edge, x: i32) -> Self {
        let from = V::counting(x).real().clamp(edge.left, edge.right);
        let to = V::counting(x + 1).real().clamp(edge.left, edge.right);
        let [y, left, slope] =
            [V::Real::splat(edge.y), V::Real::splat(edge.left), V::Real::splat(edge.slope)];
        let (first, last) = (y + (from - left) * slope, y + (to - left) * slope);
        let height = (last - first).abs().max(V::Real::splat(Edge::LEVEL));
        Self { top: first.min(last), height, weight: (to - from) * V::Real::splat(edge.weight) }
    }

    /// The rows of a tile that it crosses, and those that lie wholly below it.
    #[inline(always)]
    pub fn rows(&self, top: f32) -> (V, V) {
        let first = self.top - V::Real::splat(top + MARGIN);
        let end = self.top + self.height - V::Real::splat(top - 1.0 - MARGIN);
        let is_there = V::Real::splat(0.0).less_than(self.weight.abs());
        (span::<V>(first, end) & is_there, span::<V>(end, V::Real::splat(HEIGHT as f32)) & is_there)
    }

    /// The coverage of a pixel that is wholly below it, in the columns where the tile's first row is.
    #[inline(always)]
    pub fn coverage_from_above(&self, under: V) -> V {
        self.weight.truncate() & (V::splat(0) - (under & V::splat(1)))
    }

    /// Adds to each row of a strip how much more it covers of that row than of the one above.
    #[inline(always)]
    pub fn add_changes(&self, changes: &mut Strip, top: f32) {
        let (rows, under) = self.rows(top);
        let (rows, under) = (rows.any(), under.any());
        // Columns that the piece is not in have no weight, and the others are done after `end`.
        let first = (rows | under).trailing_zeros() as usize;
        let end = (HEIGHT - rows.leading_zeros() as usize).max(first);
        let (per_height, mut before) = (V::Real::splat(1.0) / self.height, V::splat(0));
        for row in first..end {
            let coverage = self.coverage(top + row as f32, per_height);
            changes.0[row] = (V::columns(&changes.0[row]) + coverage - before).row(0);
            before = coverage;
        }
        if let Some(change) = changes.0.get_mut(end) {
            *change = (V::columns(change) + self.weight.truncate() - before).row(0);
        }
    }

    /// The coverage of the pixels whose top is at `y`.
    #[inline(always)]
    fn coverage(&self, y: f32, per_height: V::Real) -> V {
        let (to_top, to_bottom) = (V::Real::splat(y) - self.top, V::Real::splat(y + 1.0) - self.top);
        let over = (to_top * per_height).clamp(0.0, 1.0);
        let within = (to_bottom * per_height).clamp(0.0, 1.0);
        let depth = to_bottom - (over + within) * (V::Real::splat(0.5) * self.height);
        ((over + (within - over) * depth) * self.weight).truncate()
    }
}

impl<'a> Polygon<'a> {
    #[inline(always)]
    pub fn new(subject: ItemInTile<'a>) -> Self {
        // Neighbours in the list are neighbours on the frame, so this drops most edges of a long line.
        let is_near = |edge: &Edge| crosses(edge, subject.left, TILE_WIDTH);
        let edges = subject.list.edges_of(subject.item);
        let edges = &edges[edges.iter().position(is_near).unwrap_or(edges.len())..];
        let edges = &edges[..edges.iter().rposition(is_near).map_or(0, |last| last + 1)];
        Self { edges, top: subject.top as f32, color: subject.item.color }
    }
}

#[inline(always)]
pub fn crosses(edge: &Edge, x: i32, width: usize) -> bool {
    (edge.right > x as f32) & (edge.left < (x + width as i32) as f32)
}

/// Turns the changes from row to row into sums of coverage, from that of the row above the first.
#[inline(always)]
pub fn add_up<V: Lanes>(changes: &mut Strip, mut sum: V) {
    for row in &mut changes.0 {
        sum = sum + V::columns(row);
        *row = sum.row(0);
    }
}

/// How much of a pixel is inside, from 0 to 1.
#[inline(always)]
pub fn fraction<V: Lanes>(sum: V) -> V::Real {
    (sum.real().abs() * V::Real::splat(1.0 / Edge::FULL as f32)).min(V::Real::splat(1.0))
}

#[inline(always)]
fn is_inside<V: Lanes>(sum: V) -> V {
    sum.less_than(V::splat(0)) | V::splat(0).less_than(sum)
}

impl<V: Lanes> Shader<V> for Polygon<'_> {
    const IS_TINTED: bool = false;

    /// The rows from the first that an edge crosses to the last, and beyond them where that is inside.
    #[inline(always)]
    fn maybe_touched(&self, x: i32) -> V {
        let (none, one) = (V::splat(0), V::splat(1));
        let (mut crossed, mut at_top, mut at_bottom) = (none, none, none);
        for edge in self.edges.iter().filter(|edge| crosses(edge, x, WIDTH)) {
            let piece = Piece::<V>::new(edge, x);
            let (rows, under) = piece.rows(self.top);
            crossed = crossed | rows;
            at_top = at_top + piece.coverage_from_above(under);
            at_bottom = at_bottom + (piece.weight.truncate() & under.less_than(none));
        }
        let mut upward = crossed | is_inside(at_bottom) & V::splat(1 << (HEIGHT - 1));
        let downward = crossed | is_inside(at_top) & one;
        for shift in [1, 2, 4, 8, 16] {
            upward = upward | upward.shift_right(V::splat(shift));
        }
        // Negating sets every bit above the lowest.
        upward & (downward | (none - downward))
    }

    #[inline(always)]
    fn must_shade_to_hide(&self) -> bool {
        true
    }

    #[inline(always)]
    fn shade(&self, x: i32, sink: impl Sink<V>) {
        // First how coverage changes from each row to the next, then the running sum of that.
        let mut sums = Strip::default();
        for edge in self.edges.iter().filter(|edge| crosses(edge, x, WIDTH)) {
            Piece::<V>::new(edge, x).add_changes(&mut sums, self.top);
        }
        add_up(&mut sums, V::splat(0));
        sink.take(
            #[inline(always)]
            |rows| covering(self.color, fraction(sums.load::<V>(rows))),
        );
    }
}
