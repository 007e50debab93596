//! The ways into a tile, which choose between its strips and, for a crowd, its planes.

use super::crowds::front_of_crowd;
use super::{TILE_WIDTH, Tile};
use crate::render::DrawList;
use crate::render::frame::CACHE_LINE;
use crate::render::item::Placement;
use crate::render::lanes::Lanes;
use crate::render::strip::HEIGHT;

/// Where a tile's pixels are going.
#[derive(Clone, Copy)]
struct Destination<'a> {
    /// The frame from the tile's top left on, in rows of the list's width. Empty if it is not known.
    pixels: &'a [u32],
    /// How many of the tile's columns and rows are wanted.
    size: [i32; 2],
}

impl Tile {
    /// Draws placements, none of them a group's marker, into the tile whose top left is at this pixel. They go
    /// on a background or, without one, on what the tile holds already.
    #[inline(always)]
    pub fn draw<V: Lanes>(
        &mut self,
        list: &DrawList,
        placements: &[Placement],
        corner: [i32; 2],
        background: Option<u32>,
    ) {
        let anywhere = Destination { pixels: &[], size: [TILE_WIDTH as i32, HEIGHT as i32] };
        match self.draw_crowd::<V>(list, placements, corner, background, anywhere) {
            Some(in_front) => self.draw_over_crowd::<V>(list, in_front, corner),
            None => self.draw_in_strips::<V>(list, placements, corner, background),
        }
    }

    /// Does what [`Self::draw`] on the list's background and [`Self::copy_to`] do, but a crowd skips the strips.
    #[inline(always)]
    pub fn draw_to_frame<V: Lanes>(
        &mut self,
        list: &DrawList,
        placements: &[Placement],
        corner: [i32; 2],
        band: &mut [u32],
    ) {
        let (width, left, background) = (list.width() as usize, corner[0] as usize, Some(list.background));
        let (columns, rows) = ((width - left).min(TILE_WIDTH), band.len() / width);
        let destination = Destination { pixels: &band[left..], size: [columns as i32, rows as i32] };
        match self.draw_crowd::<V>(list, placements, corner, background, destination) {
            Some([]) if columns == TILE_WIDTH && rows % 2 == 0 => {
                for (line, two_rows) in band.chunks_exact_mut(2 * width).enumerate() {
                    let (upper, lower) = two_rows[left..].split_at_mut(width);
                    self.crowd.planes.pack(line, upper, lower);
                }
                return;
            }
            Some(in_front) => self.draw_over_crowd::<V>(list, in_front, corner),
            None => self.draw_in_strips::<V>(list, placements, corner, background),
        }
        V::out_of_line(
            #[inline(always)]
            || self.copy_to(band, width, left),
        );
    }

    /// If there is a crowd, draws it and all behind it into the planes, and gives the placements in front of it.
    #[inline(always)]
    fn draw_crowd<'a, V: Lanes>(
        &mut self,
        list: &DrawList,
        placements: &'a [Placement],
        corner: [i32; 2],
        background: Option<u32>,
        destination: Destination,
    ) -> Option<&'a [Placement]> {
        // No blend makes an opaque pixel less so.
        let background = background.filter(|color| color >> 24 == 255)?;
        V::out_of_line(
            #[inline(always)]
            || {
                let (rest, in_front) = placements.split_at(front_of_crowd(list, placements, corner)?);
                let behind = self.crowd.find_visible::<V>(list, rest, corner, destination.size);
                if behind.is_empty() {
                    self.crowd.planes.fill(background);
                } else {
                    self.draw_in_strips::<V>(list, behind, corner, Some(background));
                    self.crowd.planes.read(&self.strips);
                }
                // Writing the frame waits for memory, and blending does not. So the frame is fetched while blending.
                let (mut half_row, width) = (0, list.width() as usize);
                self.crowd.paint::<V>(
                    #[inline(always)]
                    || {
                        let start = half_row / 2 * width + half_row % 2 * (TILE_WIDTH / 2);
                        if let Some(pixels) = destination.pixels.get(start..start + TILE_WIDTH / 2) {
                            pixels.iter().step_by(CACHE_LINE / 4).for_each(V::prefetch);
                            half_row += 1;
                        }
                    },
                );
                Some(in_front)
            },
        )
    }

    #[inline(always)]
    fn draw_over_crowd<V: Lanes>(&mut self, list: &DrawList, placements: &[Placement], corner: [i32; 2]) {
        V::out_of_line(
            #[inline(always)]
            || self.crowd.planes.write(&mut self.strips),
        );
        if !placements.is_empty() {
            self.draw_in_strips::<V>(list, placements, corner, None);
        }
    }
}
