//! Blurs, glows, shadows and bloom. `reference/effects.rs` has their rules.
//!
//! One job blurs the columns of a picture and writes them as the rows of another. Run twice, it has blurred both ways
//! and turned the picture back.

use super::line::{self, Step};
use super::picture::{Picture, mix_into};
use super::team::{BandJob, Team};
use crate::render::effects::{BoxBlur, Halo, Mix};
use crate::render::lanes::{Lanes, Reals};
use crate::render::list::BLOCK;
use crate::render::pixel::WHITE;
use crate::render::renderer::WorkerMemory;

/// One worker's memory for blurring.
#[derive(Default)]
pub struct BlurMemory {
    line: Vec<Step>,
    /// Blurred rows that wait to be mixed with the picture.
    rows: Vec<u32>,
}

/// How a picture is blurred.
#[derive(Clone, Copy)]
pub struct Blurring {
    pub blur: BoxBlur,
    pub offset: [i32; 2],
    pub mix: Mix,
    pub repeats_edges: bool,
}

impl Blurring {
    pub fn apply(self, team: &Team<'_>, picture: &mut Picture, turned: &mut Picture) {
        turned.resize([picture.height, picture.width]);
        team.share(turned, BLOCK, &Columns { source: picture, blurring: self, is_first: true });
        team.share(picture, BLOCK, &Columns { source: turned, blurring: self, is_first: false });
    }
}

struct Columns<'a> {
    source: &'a Picture,
    blurring: Blurring,
    is_first: bool,
}

impl BandJob for Columns<'_> {
    #[inline(always)]
    fn run<V: Lanes>(&self, block: usize, band: &mut [u32], memory: &mut WorkerMemory) {
        let BlurMemory { line, rows } = &mut memory.blur;
        let (blur, length) = (self.blurring.blur, self.source.height + 2 * self.blurring.blur.reach());
        // The rows are written in whole blocks, and so reach past the result.
        line.resize(line.len().max(length + BLOCK), Step::CLEAR);
        self.read::<V>(block, &mut line[..length]);
        V::out_of_line(
            #[inline(always)]
            || line::blur(&mut line[..length], blur),
        );
        let mix = if self.is_first { Mix::Replace } else { self.blurring.mix };
        let blurred = if let Mix::Replace = mix {
            &mut *band
        } else {
            rows.resize(rows.len().max(band.len()), 0);
            &mut rows[..band.len()]
        };
        V::out_of_line(
            #[inline(always)]
            || line::write_as_rows(line, blurred),
        );
        match mix {
            Mix::Replace => {}
            Mix::Behind(halo) => mix_into::<V>(
                band,
                rows,
                #[inline(always)]
                |own, blurred| colored(blurred, halo).under(own),
            ),
            Mix::Bloom(halo) => mix_into::<V>(
                band,
                rows,
                #[inline(always)]
                |own, blurred| own.add_channels(colored(blurred, halo).times(V::splat(WHITE).without(own))),
            ),
        }
    }
}

impl Columns<'_> {
    /// Fills a line from a block of columns, and from as far beyond their ends as the blur reaches.
    #[inline(always)]
    fn read<V: Lanes>(&self, block: usize, line: &mut [Step]) {
        let Blurring { blur, offset, mix, repeats_edges } = self.blurring;
        let first = -(blur.reach() as i32) - offset[usize::from(self.is_first)];
        let takes_bright = self.is_first && matches!(mix, Mix::Bloom(_));
        for (step, y) in line.iter_mut().zip(first..) {
            let within = y.clamp(0, self.source.height as i32 - 1);
            if within != y && !repeats_edges {
                *step = Step::CLEAR;
                continue;
            }
            let pixels = &self.source.row(within as usize).as_chunks::<BLOCK>().0[block];
            if takes_bright {
                let mut kept = [0; BLOCK];
                mix_into::<V>(
                    &mut kept,
                    pixels,
                    #[inline(always)]
                    |_, pixels| bright_part(pixels),
                );
                *step = Step::new(&kept);
            } else {
                *step = Step::new(pixels);
            }
        }
    }
}

#[inline(always)]
fn bright_part<V: Lanes>(pixels: V) -> V {
    let byte = V::splat(255);
    let (red, green) = (pixels.shift_right(V::splat(16)) & byte, pixels.shift_right(V::splat(8)) & byte);
    let brightest = red.real().max(green.real()).max((pixels & byte).real()).truncate_small();
    let square = brightest.times(brightest);
    pixels.scale(square.times(square))
}

#[inline(always)]
fn colored<V: Lanes>(blurred: V, Halo { gain, color }: Halo) -> V {
    let mut stronger = blurred.scale(V::splat(gain % 255));
    for _ in 0..gain / 255 {
        stronger = stronger.add_channels(blurred);
    }
    match color {
        Some(color) => V::splat(color).scale(stronger.shift_right(V::splat(24))),
        None => stronger,
    }
}
