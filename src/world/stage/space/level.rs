//! The cells in which a grid files its boxes of one size.
//!
//! A box is filed once, under the cell of its top left corner, so a search also looks as far left and up as the
//! largest box reaches. The cells of a row lie side by side, and a search reads one stretch of boxes for each row. That
//! makes a row dear and a column free, so cells are tall and narrow.
//!
//! The cells span the boxes, about one for each. Where the boxes stand in clusters the cells are made finer, and
//! their rows are wound round the same few buckets, where cells that are far apart may meet.

use std::ops::Range;

use crate::math::quads::{Axes, lines};
use crate::world::region::Cover;

/// A cell's width and height, in spacings.
const SHAPE: [f32; 2] = [0.5, 2.0];
/// Finer cells would give a search more rows than they spare it boxes.
const LEAST_SPACING: f32 = 4.0;
/// A spacing that suits the sizes of most games, for when a few boxes far away have spoilt the first guess.
pub const USUAL_SPACING: f32 = 32.0;
/// With more boxes than this in the bucket of the average box, the cells are too coarse.
const CROWDED: f32 = 4.0;
/// Makes up for a difference that has been rounded down.
const ROUNDING: f32 = 1.0001;
/// The most columns or rows on each side of the origin, so that an `f32` can count them. What lies further out shares
/// the last.
const MOST_LINES: f32 = 1e6;

/// Unlike `min` and `max`, these are one instruction each. They give the second number if the first is none.
#[inline(always)]
fn lesser(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

#[inline(always)]
fn greater(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

/// The boxes of a level, summed up.
#[derive(Clone, Copy, Debug)]
pub struct Census {
    pub count: usize,
    /// Holds their top left corners.
    corners: Cover,
    /// Of their longer sides.
    pub shortest_side: f32,
    pub longest_side: f32,
}

impl Census {
    pub const EMPTY: Self =
        Self { count: 0, corners: super::packed::BLANK, shortest_side: f32::INFINITY, longest_side: 0.0 };

    #[inline(always)]
    pub fn add(&mut self, cover: &Cover) {
        let corners = &mut self.corners;
        (corners.left, corners.right) =
            (lesser(corners.left, cover.left), greater(corners.right, cover.left));
        (corners.top, corners.bottom) = (lesser(corners.top, cover.top), greater(corners.bottom, cover.top));
        let side = greater(cover.right - cover.left, cover.bottom - cover.top);
        (self.shortest_side, self.longest_side) =
            (lesser(self.shortest_side, side), greater(self.longest_side, side));
        self.count += 1;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Level {
    census: Census,
    /// How far apart neighbours are taken to be.
    spacing: f32,
    axes: Axes,
    last_row: u32,
    /// Its first bucket among those of all levels. It has `mask + 1`.
    pub first: usize,
    mask: usize,
    /// How many buckets further on the cell below is.
    stride: usize,
    /// How far any box now reaches from the corner that it was filed under: left or up, and right or down.
    behind: f32,
    ahead: f32,
}

/// Cells of a size that span a box.
fn axes(corners: &Cover, cell: [f32; 2]) -> Axes {
    let mut axes = Axes::default();
    for lane in 0..4 {
        let (from, to) = [(corners.left, corners.right), (corners.top, corners.bottom)][lane % 2];
        // Counting from a box that has strayed far would round the places of all the others to one.
        let (origin, scale) = (0_f32.clamp(from, to), 1.0 / cell[lane % 2]);
        let (before, after) =
            (((origin - from) * scale).min(MOST_LINES), ((to - origin) * scale).min(MOST_LINES));
        (axes.origin[lane], axes.scale[lane], axes.offset[lane]) = (origin, scale, before);
        // There are at least two rows, as `Level::window` needs.
        axes.last[lane] = (before + after).floor().max(1.0);
    }
    axes
}

impl Level {
    /// With cells for boxes that are spread evenly.
    pub fn new(census: &Census) -> Self {
        let (axes, ahead) = (Axes::default(), census.longest_side * ROUNDING);
        let mut level = Self {
            census: *census,
            spacing: 0.0,
            axes,
            last_row: 0,
            first: 0,
            mask: 0,
            stride: 0,
            behind: 0.0,
            ahead,
        };
        let (Cover { left, top, right, bottom }, count) = (census.corners, census.count as f32);
        level.lay_out(((right - left) * (bottom - top) / count).sqrt().max(census.corners.size() / count));
        level
    }

    fn least_spacing(&self) -> f32 {
        LEAST_SPACING.max(0.5 * self.census.longest_side)
    }

    fn lay_out(&mut self, spacing: f32) {
        self.spacing = spacing.max(self.least_spacing());
        self.axes = axes(&self.census.corners, SHAPE.map(|side| side * self.spacing));
        let [last_column, last_row, ..] = self.axes.last;
        let (columns, rows) = (f64::from(last_column) + 1.0, f64::from(last_row) + 1.0);
        let buckets =
            ((columns * rows).min(2.0 * self.census.count as f64 + 16.0) as usize).next_power_of_two();
        let widest = (buckets as f64 / rows).max((buckets as f64).sqrt() * 1.618);
        self.stride = if columns <= widest { columns as usize } else { (widest as usize - 1) | 1 };
        (self.mask, self.last_row) = (buckets - 1, last_row as u32);
    }

    /// Makes the cells finer if so many pairs of boxes in one bucket are too many. Says whether it has.
    pub fn refine(&mut self, pairs: u64) -> bool {
        let company = 2.0 * pairs as f32 / self.census.count as f32;
        let is_worth_it = company > CROWDED && self.spacing > 1.5 * self.least_spacing();
        if is_worth_it {
            self.lay_out((self.spacing / company.sqrt()).min(USUAL_SPACING));
        }
        is_worth_it
    }

    pub fn spacing(&self) -> f64 {
        self.spacing.into()
    }

    pub fn buckets(&self) -> usize {
        self.mask + 1
    }

    #[inline(always)]
    fn bucket(&self, column: u32, row: u32) -> usize {
        (row as usize).wrapping_mul(self.stride).wrapping_add(column as usize) & self.mask
    }

    #[inline(always)]
    pub fn bucket_of(&self, cover: &Cover) -> usize {
        let [column, row, ..] = lines(&self.axes, [cover.left, cover.top, cover.right, cover.bottom]);
        self.first + self.bucket(column, row)
    }

    /// Lets a box that was filed as `filed` become `cover` in the same bucket, by having every search look further.
    /// Says whether it has, which it does not for one that has gone or grown far.
    #[inline]
    pub fn stretch_to(&mut self, filed: &Cover, cover: &Cover) -> bool {
        let behind = greater(filed.left - cover.left, filed.top - cover.top) * ROUNDING;
        let ahead = greater(cover.right - filed.left, cover.bottom - filed.top) * ROUNDING;
        if (behind <= self.behind) & (ahead <= self.ahead) {
            return true;
        }
        let slack = 4.0 * self.spacing.min(USUAL_SPACING).max(self.least_spacing());
        let is_near = behind <= slack && ahead <= self.census.longest_side + slack;
        if is_near {
            (self.behind, self.ahead) = (self.behind.max(behind), self.ahead.max(ahead));
        }
        is_near
    }

    /// The cells that hold every box which may touch an area.
    #[inline(always)]
    pub fn window(&self, area: &Cover) -> Window {
        let (ahead, behind) = (self.ahead, self.behind);
        let [left, top, right, bottom] = lines(
            &self.axes,
            [area.left - ahead, area.top - ahead, area.right + behind, area.bottom + behind],
        );
        // Most areas meet one row or two. Always reading two spares a guess at which it is.
        let top = top.min(self.last_row - 1);
        Window {
            start: self.bucket(left, top),
            columns: (right + 1).saturating_sub(left) as usize,
            rows: (bottom.max(top + 1) - top + 1) as usize,
        }
    }

    /// The buckets of a window of the usual kind, which is two rows that have none in common.
    #[inline(always)]
    pub fn two_rows(&self, window: Window) -> Option<[Range<usize>; 2]> {
        let Window { start, columns, rows } = window;
        let is_usual =
            (rows == 2) & (columns <= self.stride) & (start + self.stride + columns <= self.buckets());
        let (upper, lower) = (self.first + start, self.first + start + self.stride);
        is_usual.then_some([upper..upper + columns, lower..lower + columns])
    }

    /// The buckets of any window, in stretches. No bucket is in two.
    pub fn stretches(&self, window: Window) -> impl Iterator<Item = Range<usize>> {
        let Window { start, columns, rows } = window;
        let (span, buckets) =
            ((rows - 1).saturating_mul(self.stride).saturating_add(columns), self.buckets());
        let rows_overlap = columns > self.stride || span > buckets;
        let (count, length) = if rows_overlap { (1, span.min(buckets)) } else { (rows, columns) };
        let starts = (0..count).map(move |row| (start + row * self.stride) & self.mask);
        // One that passes the last bucket goes on at the first.
        let parts = starts.flat_map(move |start| {
            [start..buckets.min(start + length), 0..(start + length).saturating_sub(buckets)]
        });
        parts.filter(|part| !part.is_empty()).map(|part| self.first + part.start..self.first + part.end)
    }
}

/// Some rows and columns of a level's cells.
#[derive(Clone, Copy)]
pub struct Window {
    /// The bucket of the top left one.
    start: usize,
    columns: usize,
    rows: usize,
}
