//! Mipmaps: smaller copies of a sprite, from which the smooth filter draws it below half size.
//!
//! That filter mixes only the four pixels nearest to a place. Once a sprite is shrunk by more than half, some of its
//! pixels are never read, and which ones changes as it moves: it shimmers. A mipmap has averaged them all beforehand.
//!
//! Each side is halved on its own, so a card that is squashed to turn it over stays sharp along its length. A mipmap
//! is made when it first shows, and is kept by the sprite that it was made from. Every frame of a sheet and every
//! tile is a sprite of its own, so nothing can bleed in from a neighbour.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use crate::assets::Sprite;
use crate::math::{Affine, Vec2};

/// A hair under a half, so that rounding errors do not switch a sprite that turns at exactly half size.
const HALF: f64 = 0.5 - 1e-6;

/// Whether a transform draws things below half size, along either of their sides.
#[inline]
pub fn is_below_half_size(transform: &Affine) -> bool {
    [transform.x_axis, transform.y_axis].iter().any(|axis| axis.x * axis.x + axis.y * axis.y < HALF * HALF)
}

/// The mipmap to draw in a sprite's place, and the transform under which it fills the same box.
pub fn mipmap<'a>(sprite: &'a Arc<Sprite>, transform: &Affine) -> (&'a Arc<Sprite>, Affine) {
    let size = |sprite: &Sprite| Vec2::new(sprite.width().into(), sprite.height().into());
    // A side is halved until its pixels are as near as they can come to the size of the frame's.
    let most_pixels = |axis: Vec2, pixels: f64| match axis.length() {
        scale if scale < HALF => (pixels * scale * SQRT_2).max(1.0),
        _ => pixels,
    };
    let whole = size(sprite);
    let most = Vec2::new(most_pixels(transform.x_axis, whole.x), most_pixels(transform.y_axis, whole.y));
    let mut level = sprite;
    loop {
        let now = size(level);
        let sides = [now.x > most.x, now.y > most.y];
        if sides == [false; 2] {
            return (level, *transform * Affine::scaling(Vec2::new(whole.x / now.x, whole.y / now.y)));
        }
        level = level.halved(sides, || halve(level, sides));
    }
}

/// What one column, or row, of a mipmap is made of: up to three of its source's, by weights that add up to 256.
struct Mix {
    first: u32,
    weights: [u64; 3],
}

/// The mixes along a side of so many pixels. An odd side is rounded up, and its pixels are shared out by area.
fn mixes(pixels: u32, is_halved: bool) -> Vec<Mix> {
    let (from, to) = (u64::from(pixels), u64::from(if is_halved { pixels.div_ceil(2) } else { pixels }));
    let mix = |index: u64| {
        let first = index * from / to;
        // How much of the new pixel lies before an old one begins.
        let before = |old: u64| ((old * to).saturating_sub(index * from) * 256 / from).min(256);
        Mix { first: first as u32, weights: [0, 1, 2].map(|at| before(first + at + 1) - before(first + at)) }
    };
    (0..to).map(mix).collect()
}

/// The sprite with its width, its height or both halved. `reference::halved` is the rule.
fn halve(sprite: &Sprite, [across, down]: [bool; 2]) -> Sprite {
    // Several channels are multiplied at once, each with room to spare above it.
    const TWO_CHANNELS: u64 = 0x0000_ffff_0000_ffff;
    const ROUNDING: u64 = 0x0000_8000_0000_8000;
    let spread = |pixel: u32| u64::from(pixel & 0x00ff_00ff) | u64::from(pixel & 0xff00_ff00) << 24;

    let (columns, rows, trim) = (mixes(sprite.width(), across), mixes(sprite.height(), down), sprite.trim());
    let mut pixels = Vec::with_capacity(columns.len() * rows.len());
    let mut line = vec![0; sprite.width() as usize + 2];
    for row in &rows {
        line.fill(0);
        for (y, &weight) in (row.first..).zip(&row.weights) {
            if weight > 0 && (trim.top..trim.top + trim.height).contains(&y) {
                for (sum, &pixel) in line[trim.left as usize..].iter_mut().zip(sprite.row(y - trim.top)) {
                    *sum += spread(pixel) * weight;
                }
            }
        }
        pixels.extend(columns.iter().map(|column| {
            let (mut blue_green, mut red_alpha) = (ROUNDING, ROUNDING);
            for (sum, weight) in line[column.first as usize..][..3].iter().zip(column.weights) {
                blue_green += (sum & TWO_CHANNELS) * weight;
                red_alpha += (sum >> 16 & TWO_CHANNELS) * weight;
            }
            let channels = [red_alpha >> 48, red_alpha >> 16, blue_green >> 48, blue_green >> 16];
            u32::from_be_bytes(channels.map(|channel| channel as u8))
        }));
    }
    Sprite::new(columns.len() as u32, rows.len() as u32, pixels)
}
