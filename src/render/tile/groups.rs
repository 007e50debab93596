//! Draws a tile whose placements include the markers of layers and of rotated clips.
//!
//! A group needs no picture as large as the frame, because each of its pixels depends only on the same pixel
//! of its contents. So it is drawn one tile at a time, like everything else: its opening marker sets the tile's
//! pixels aside as a *backdrop*, and its closing marker combines what was drawn since with that backdrop.
//!
//! The markers cut the placements into runs, and each run goes through [`Tile::draw`] on its own. An item
//! therefore hides only others of its run, which is always right: what is opaque within a layer need not be
//! opaque once the layer is faded.
//!
//! All of a group's markers have the same bounds, which hold all of its contents. So a tile has either every
//! marker of a group or nothing of it, and only the pixels within those bounds need be set aside or combined.

use std::mem::swap;

use super::{Pixels, Tile, effects, strip_left, strips};
use crate::render::DrawList;
use crate::render::item::{Bounds, Marker, Placement};
use crate::render::lanes::Lanes;
use crate::render::offscreen::Picture;
use crate::render::strip::{Blender, HEIGHT, Sink, Strip, columns, rows};

/// A stack of the pixels that open groups have set aside. Each level is allocated when it is first needed, and
/// there is at most one more than the list's limit on nesting.
#[derive(Default)]
pub struct Backdrops {
    levels: Vec<Pixels>,
    depth: usize,
}

impl Backdrops {
    /// A new top of the stack, with any pixels in it.
    pub(super) fn push(&mut self) -> &mut Pixels {
        if self.depth == self.levels.len() {
            self.levels.push(Pixels::default());
        }
        self.depth += 1;
        &mut self.levels[self.depth - 1]
    }

    pub(super) fn pop(&mut self) -> &mut Pixels {
        self.depth -= 1;
        &mut self.levels[self.depth]
    }
}

impl Tile {
    /// Draws all the placements of the tile whose top left is at `corner`. `pictures` are those of the list's offscreens.
    #[inline(always)]
    pub fn draw_with_groups<V: Lanes>(
        &mut self,
        list: &DrawList,
        pictures: &[Picture],
        placements: &[Placement],
        corner: [i32; 2],
        background: u32,
        backdrops: &mut Backdrops,
    ) {
        V::out_of_line(
            #[inline(always)]
            || {
                backdrops.depth = 0;
                let mut background = Some(background);
                let mut run_start = 0;
                for (at, placement) in placements.iter().enumerate() {
                    let Some(marker) = list.marker(placement) else { continue };
                    if run_start < at || background.is_some() {
                        self.draw::<V>(list, &placements[run_start..at], corner, background.take());
                    }
                    run_start = at + 1;
                    self.apply::<V>(list, pictures, marker, placement.bounds, corner, backdrops);
                }
                if run_start < placements.len() || background.is_some() {
                    self.draw::<V>(list, &placements[run_start..], corner, background);
                }
            },
        );
    }

    #[inline(always)]
    fn apply<V: Lanes>(
        &mut self,
        list: &DrawList,
        pictures: &[Picture],
        marker: Marker,
        bounds: Bounds,
        [left, top]: [i32; 2],
        backdrops: &mut Backdrops,
    ) {
        let touched = strips(bounds, left);
        match marker {
            Marker::Lighting(lighting) => self.light::<V>(list, lighting, bounds, [left, top], backdrops),
            Marker::Recolor { overlay, saturation } => {
                for strip in &mut self.strips[touched] {
                    effects::recolor::<V>(strip, overlay, saturation);
                }
            }
            Marker::BeginLayer | Marker::BeginMask => {
                swap(&mut self.strips, backdrops.push());
                self.strips[touched].fill(Strip::default());
            }
            Marker::EndLayer { tint, blend } => {
                let layer = backdrops.pop();
                swap(&mut self.strips, layer);
                for index in touched {
                    let (strip, front) = (&mut self.strips[index], &layer[index]);
                    let columns = columns::<V>(bounds, strip_left(left, index));
                    Blender { strip, rows: rows(bounds, top), columns, tint, blend }.take(
                        #[inline(always)]
                        |rows| front.load::<V>(rows),
                    );
                }
            }
            Marker::EndMask => {
                let mask = backdrops.pop();
                swap(&mut self.strips, mask);
                for index in touched {
                    effects::mask::<V>(&mut self.strips[index], &mask[index]);
                }
            }
            Marker::Picture { index, cut, tint, blend, .. } => {
                let picture = &pictures[index as usize];
                let y = top - i32::from(bounds.top) + i32::from(cut[1]);
                for index in touched {
                    let (strip, columns) =
                        (&mut self.strips[index], columns::<V>(bounds, strip_left(left, index)));
                    let x = strip_left(left, index) - i32::from(bounds.left) + i32::from(cut[0]);
                    Blender { strip, rows: rows(bounds, top), columns, tint, blend }.take_cheap(
                        #[inline(always)]
                        |[first, last]| {
                            V::load([picture.eight(x, y + first as i32), picture.eight(x, y + last as i32)])
                        },
                    );
                }
            }
            Marker::BeginClip => backdrops.push()[touched.clone()].copy_from_slice(&self.strips[touched]),
            Marker::EndClip => {
                // The tile holds the mask. On the stack are the clip's contents and, under them, its backdrop.
                backdrops.depth -= 2;
                let (lower, upper) = backdrops.levels.split_at_mut(backdrops.depth + 1);
                let (backdrop, mask) = (&lower[backdrops.depth], &mut upper[0]);
                swap(&mut self.strips, mask);
                for index in touched {
                    keep_within_mask::<V>(&mut self.strips[index], &backdrop[index], &mask[index]);
                }
            }
        }
    }
}

/// Takes a strip back to its backdrop as far as the mask is clear. Outside the group's bounds the two are the
/// same, so whole strips can be mixed.
#[inline(always)]
fn keep_within_mask<V: Lanes>(drawn: &mut Strip, backdrop: &Strip, mask: &Strip) {
    for first in (0..HEIGHT).step_by(V::ROWS) {
        let rows = [first, first + V::ROWS - 1];
        let (pixels, coverage) = (drawn.load::<V>(rows), mask.load::<V>(rows).shift_right(V::splat(24)));
        let mixed = backdrop.load::<V>(rows).lerp(pixels, coverage);
        let is_partial = coverage.less_than(V::splat(255));
        drawn.store(rows, (mixed & is_partial) | pixels.without(is_partial));
    }
}
