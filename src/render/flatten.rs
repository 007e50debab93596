//! Stacks sprites into one, so that a doll is tinted, faded and turned as a whole.

use super::{Blend, pixel};
use crate::assets::{Sprite, premultiply};
use crate::math::Color;

/// A sprite with its top left at a whole pixel.
#[derive(Clone, Copy, Debug)]
pub struct StackedSprite<'a> {
    pub sprite: &'a Sprite,
    pub x: i32,
    pub y: i32,
    pub tint: Color,
    /// Swaps left and right within the sprite's own box.
    pub mirrored: bool,
}

/// Draws sprites, the first at the back, onto a clear sprite. What sticks out is cut off.
pub fn flatten<'a>(width: u32, height: u32, layers: impl IntoIterator<Item = StackedSprite<'a>>) -> Sprite {
    let mut pixels = vec![0; width as usize * height as usize];
    for layer in layers {
        let (trim, tint) = (layer.sprite.trim(), premultiply(layer.tint));
        let inset = if layer.mirrored { layer.sprite.width() - trim.left - trim.width } else { trim.left };
        let (left, top) = (i64::from(layer.x) + i64::from(inset), i64::from(layer.y) + i64::from(trim.top));
        let cut = left.min(0).unsigned_abs() as usize;
        for y in top.max(0)..(top + i64::from(trim.height)).min(height.into()) {
            let back = &mut pixels[y as usize * width as usize..][..width as usize];
            let back = &mut back[left.clamp(0, width.into()) as usize..];
            let front = layer.sprite.row((y - top) as u32).iter();
            if layer.mirrored {
                stack(front.rev().skip(cut), tint, back);
            } else {
                stack(front.skip(cut), tint, back);
            }
        }
    }
    Sprite::new(width, height, pixels)
}

fn stack<'a>(front: impl Iterator<Item = &'a u32>, tint: u32, back: &mut [u32]) {
    for (&front, back) in front.zip(back).filter(|(front, _)| **front != 0) {
        let front = if tint == pixel::WHITE { front } else { pixel::times(front, tint) };
        *back = if front >> 24 == 255 { front } else { pixel::blend(Blend::Normal, front, *back) };
    }
}
