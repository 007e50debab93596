//! The outline round a picture. `reference/effects.rs` has its rule.
//!
//! Each pixel needs the greatest alpha in a disc round it. A disc is a row of columns that grow taller toward its
//! middle. So a row of running maxima is made taller step by step, and at each step is read that far to the left and
//! to the right. The cost grows with the width, and not with its square. Alpha is a pixel's top byte, so the greatest
//! pixel has the greatest alpha.

use super::picture::{Picture, mix_into};
use super::team::{BandJob, Team};
use crate::render::effects::squared_radius;
use crate::render::lanes::Lanes;
use crate::render::list::BLOCK;
use crate::render::renderer::WorkerMemory;

/// One worker's memory for outlines: a row each.
#[derive(Default)]
pub struct OutlineMemory {
    columns: Vec<u32>,
    wider: Vec<u32>,
}

pub fn apply(team: &Team<'_>, picture: &mut Picture, source: &mut Picture, width: u32, color: u32) {
    source.resize([picture.width, picture.height]);
    source.rows_mut().copy_from_slice(picture.rows_mut());
    team.share(picture, BLOCK, &Outlining { source, width, color });
}

struct Outlining<'a> {
    source: &'a Picture,
    /// In 256ths of a pixel.
    width: u32,
    color: u32,
}

impl BandJob for Outlining<'_> {
    #[inline(always)]
    fn run<V: Lanes>(&self, block: usize, band: &mut [u32], memory: &mut WorkerMemory) {
        let OutlineMemory { columns, wider } = &mut memory.outline;
        let (whole, part, stride) = (self.width as usize / 256, self.width % 256, self.source.stride());
        for (row, y) in band.chunks_exact_mut(stride).zip(block * BLOCK..self.source.height) {
            self.spread(y, whole, columns, row);
            if part > 0 {
                wider.resize(stride, 0);
                self.spread(y, whole + 1, columns, wider);
                mix_into::<V>(
                    row,
                    wider,
                    #[inline(always)]
                    |narrow, wide| narrow.lerp(wide, V::splat(part)),
                );
            }
            mix_into::<V>(
                row,
                self.source.row(y),
                #[inline(always)]
                |spread, own| {
                    let rim = spread.shift_right(V::splat(24)) - own.shift_right(V::splat(24));
                    own.add_channels(V::splat(self.color).scale(rim))
                },
            );
        }
    }
}

impl Outlining<'_> {
    /// Gives each pixel of a row the greatest in the disc round it.
    #[inline(always)]
    fn spread(&self, y: usize, radius: usize, columns: &mut Vec<u32>, row: &mut [u32]) {
        let source = self.source;
        columns.clear();
        columns.resize(row.len() + 2 * radius, 0);
        row.fill(0);
        // How many rows above and below are in `columns`, the middle one counted on both sides.
        let mut taken = 0;
        for across in (0..=radius).rev() {
            while across * across + taken * taken <= squared_radius(radius) {
                for other in [y.wrapping_sub(taken), y + taken] {
                    if other < source.height {
                        raise(&mut columns[radius..][..row.len()], source.row(other));
                    }
                }
                taken += 1;
            }
            // The picture's padding must not count.
            columns[radius + source.width..radius + row.len()].fill(0);
            raise(row, &columns[radius - across..]);
            raise(row, &columns[radius + across..]);
        }
    }
}

/// Raises each pixel to the one in `others`, if that is greater.
#[inline(always)]
fn raise(pixels: &mut [u32], others: &[u32]) {
    for (own, other) in pixels.as_chunks_mut::<BLOCK>().0.iter_mut().zip(others.as_chunks::<BLOCK>().0) {
        let (mut greater, mut at) = (*own, 0);
        while at < BLOCK {
            greater[at] = if other[at] > greater[at] { other[at] } else { greater[at] };
            at += 1;
        }
        *own = greater;
    }
}
