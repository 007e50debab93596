//! The outline round letters: all that lies within a distance of their ink.
//!
//! Two sweeps hand each pixel its nearest inked one, so a wide outline costs no more than a thin one.

use super::mask::Mask;

/// For a pixel, its nearest inked pixel, and how far it is to the edge of the ink there.
#[derive(Clone, Copy)]
struct Nearest {
    x: i16,
    y: i16,
    /// How far the edge of the ink is from that pixel's centre.
    edge: f32,
    distance: f32,
}

/// What a pixel has until some ink is found.
const FAR: Nearest = Nearest { x: 0, y: 0, edge: 0.0, distance: f32::INFINITY };

impl Nearest {
    /// Takes a neighbour's ink for the pixel at `x`, `y`, if it is nearer. Ink beyond `reach` is not handed on.
    #[inline(always)]
    fn consider(&mut self, beside: &Self, x: i32, y: i32, reach: f32) {
        if beside.distance < self.distance && beside.distance < reach {
            let (across, down) = (i32::from(beside.x) - x, i32::from(beside.y) - y);
            let distance = ((across * across + down * down) as f32).sqrt() + beside.edge;
            if distance < self.distance {
                *self = Self { distance, ..*beside };
            }
        }
    }
}

/// The ink of `mask`, spread by `width` pixels all round.
pub(super) fn spread(mask: &Mask, width: f32) -> Vec<u8> {
    let (columns, rows, reach) = (mask.window.width(), mask.window.height(), width + 0.5);
    // A border of one pixel gives every pixel of the mask all its neighbours.
    let stride = columns + 2;
    let mut field = vec![FAR; stride * (rows + 2)];
    for (y, row) in (1..).zip(mask.ink.chunks(columns.max(1))) {
        for (x, &ink) in (1..).zip(row).filter(|(_, ink)| **ink > 0) {
            // The edge of the ink passes through the centre of a pixel that is half inked.
            let edge = 0.5 - f32::from(ink) / 255.0;
            field[y * stride + x] = Nearest { x: x as i16, y: y as i16, edge, distance: edge };
        }
    }
    for y in 1..=rows {
        let (above, rest) = field.split_at_mut(y * stride);
        sweep(&mut rest[..stride], &above[(y - 1) * stride..], y as i32, reach);
    }
    for y in (1..=rows).rev() {
        let (rest, below) = field.split_at_mut((y + 1) * stride);
        sweep(&mut rest[y * stride..], &below[..stride], y as i32, reach);
    }
    let mut spread = Vec::with_capacity(columns * rows);
    for row in field.chunks(stride).skip(1).take(rows) {
        spread
            .extend(row[1..=columns].iter().map(|nearest| ((reach - nearest.distance) * 255.0 + 0.5) as u8));
    }
    spread
}

/// Hands each pixel of a row the ink of its left neighbour and of the row swept `before`, then of its right neighbour.
fn sweep(row: &mut [Nearest], before: &[Nearest], y: i32, reach: f32) {
    let inner = 1..row.len() - 1;
    for x in inner.clone() {
        let mut own = row[x];
        for beside in [&row[x - 1], &before[x - 1], &before[x], &before[x + 1]] {
            own.consider(beside, x as i32, y, reach);
        }
        row[x] = own;
    }
    for x in inner.rev() {
        let right = row[x + 1];
        row[x].consider(&right, x as i32, y, reach);
    }
}
