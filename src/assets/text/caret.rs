//! Between the bytes of a text and places in its layout, for a caret and a selection.

use std::ops::Range;

use super::layout::Layout;
use crate::math::{Rect, Vec2};

/// A line in its place.
#[derive(Clone, Debug)]
pub(super) struct Row {
    /// With the spaces and the line end that follow it.
    pub bytes: Range<usize>,
    pub left: f64,
    pub width: f64,
    pub top: f64,
    pub baseline: f64,
    pub height: f64,
    pub is_reversed: bool,
}

/// A cluster, before which a caret can stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub byte: u32,
    /// The x of the side where reading enters it, and of the side where it leaves.
    pub edges: [f32; 2],
}

impl Layout {
    /// Each place where a caret can stand on a line, in the text's order: its byte, and its x.
    fn carets(&self, number: usize) -> impl Iterator<Item = (usize, f64)> {
        let row = &self.rows[number];
        let before = |byte: usize| self.stops.partition_point(|stop| (stop.byte as usize) < byte);
        let stops = &self.stops[before(row.bytes.start)..before(row.bytes.end)];
        // The end of any other line is the start of the next.
        let end = (number + 1 == self.rows.len())
            .then(|| (row.bytes.end, stops.last().map_or(row.left, |stop| stop.edges[1].into())));
        stops.iter().map(|stop| (stop.byte as usize, f64::from(stop.edges[0]))).chain(end)
    }

    /// Where the caret is before a byte of the text: as high as its line, and of no width.
    pub fn caret(&self, offset: usize) -> Rect {
        let Some(number) = self.rows.iter().rposition(|row| row.bytes.start <= offset) else {
            return Rect::new(Vec2::ZERO, Vec2::ZERO);
        };
        let row = &self.rows[number];
        let x = self.carets(number).take_while(|caret| caret.0 <= offset).last().map_or(row.left, |it| it.1);
        Rect { min: Vec2::new(x, row.top), max: Vec2::new(x, row.top + row.height) }
    }

    /// The byte whose caret is nearest to a point.
    pub fn offset_at(&self, point: Vec2) -> usize {
        if self.rows.is_empty() {
            return 0;
        }
        let number = self.rows.iter().rposition(|row| row.top <= point.y).unwrap_or(0);
        let distance = |caret: &(usize, f64)| (caret.1 - point.x).abs();
        self.carets(number).min_by(|a, b| distance(a).total_cmp(&distance(b))).map_or(0, |caret| caret.0)
    }
}
