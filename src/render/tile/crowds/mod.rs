//! The fast path for a crowd: a run of unscaled sprites that covers an opaque tile several times over.
//!
//! It has the two passes of any tile, but blends in [`planes`], which takes half the instructions. Changing to
//! planes and back costs about as much as covering the tile once, which is why only a crowd is worth it.

mod hidden;
mod members;
mod planes;
mod sprites;

use hidden::Hidden;
use members::Member;
pub use members::front_of_crowd;
use planes::{BLOCK, HALF, LEFT_HALVES, LINES, Pieces, Planes, pieces};
use sprites::PlanarSprites;

use super::TILE_WIDTH;
use crate::render::DrawList;
use crate::render::item::Placement;
use crate::render::lanes::Lanes;
use crate::render::pixel::WHITE;

/// The most blocks that the first pass remembers. The crowd ends there.
const MOST_BLOCKS: usize = 2048;
/// So many items are remembered within a tile, by the low bits of their indices.
const MEMBERS: usize = 64;
/// Whether the whole tile is hidden is looked at after each so many sprites.
const LOOK_EVERY: usize = 16;

/// The working memory for one tile's crowd, which never grows.
pub struct Crowd {
    pub planes: Planes,
    hidden: Hidden,
    sprites: PlanarSprites,
    members: [Member; MEMBERS],
    /// What the first pass found, from the front.
    blocks: [VisibleBlock; MOST_BLOCKS],
    count: usize,
}

/// The part of a block that shows.
#[derive(Clone, Copy, Default)]
struct VisibleBlock {
    pieces: Pieces,
    tint: u32,
    /// Among the copies, its line that falls on the tile's first.
    line: u16,
    /// Counted from one block before the tile's left.
    column: u8,
    is_added: bool,
}

impl Default for Crowd {
    fn default() -> Self {
        Self {
            planes: Planes::default(),
            hidden: Hidden::default(),
            sprites: PlanarSprites::default(),
            members: [Member::default(); MEMBERS],
            blocks: [VisibleBlock::default(); MOST_BLOCKS],
            count: 0,
        }
    }
}

impl Crowd {
    /// The first pass, from the last of the placements for as long as they belong to the crowd. It gives those
    /// that are left, unless the crowd hides them all. Only the `wanted` columns and rows of the tile count.
    #[inline(always)]
    pub fn find_visible<'a, V: Lanes>(
        &mut self,
        list: &DrawList,
        mut placements: &'a [Placement],
        tile: [i32; 2],
        wanted: [i32; 2],
    ) -> &'a [Placement] {
        self.sprites.begin();
        self.hidden.clear(wanted);
        let (mut items, mut count, mut hides_some) = ([u32::MAX; MEMBERS], 0, false);
        while let [rest @ .., placement] = placements
            && count + TILE_WIDTH / BLOCK < MOST_BLOCKS
        {
            let item = placement.item_ref.index();
            let member = &mut self.members[item % MEMBERS];
            if items[item % MEMBERS] != item as u32 {
                let Some(new) =
                    Member::new(list, list.item(placement), tile, &mut self.sprites, V::ROWS * HALF)
                else {
                    break;
                };
                (items[item % MEMBERS], *member) = (item as u32, new);
            }
            // Blocks are blended whole.
            if member.is_cut(placement.bounds, tile, wanted) {
                break;
            }
            hides_some |= member.hides;
            let [across, down] = member.corner(placement.bounds);
            let (mut block, end) =
                ((-across).max(0) / BLOCK as i32, (across + member.size[0]).min(TILE_WIDTH as i32));
            loop {
                let (x, window) = (across + block * BLOCK as i32, member.sprite.window(block, down));
                let column = (x + BLOCK as i32) as usize;
                let pieces = if hides_some {
                    self.hidden.visible::<V>(column, self.sprites.masks(window.word), member.hides)
                } else {
                    pieces_in_tile::<V>(x, end, down, member.size[1])
                };
                let (tint, is_added) = (member.tint, member.is_added);
                self.blocks[count % MOST_BLOCKS] =
                    VisibleBlock { pieces, tint, line: window.line, column: column as u8, is_added };
                count += usize::from(pieces != 0);
                if x + BLOCK as i32 >= end {
                    break;
                }
                block += 1;
            }
            placements = rest;
            if hides_some && rest.len() % LOOK_EVERY == 0 && self.hidden.is_all() {
                placements = &[];
            }
        }
        self.count = count;
        placements
    }

    /// The second pass: blends what the first found into the planes. `between` is called before each block.
    #[inline(always)]
    pub fn paint<V: Lanes>(&mut self, mut between: impl FnMut()) {
        for block in self.blocks[..self.count].iter().rev() {
            between();
            let (column, lines) = (usize::from(block.column), self.sprites.lines(block.line));
            if block.tint == WHITE && !block.is_added {
                self.planes.blend::<V>(
                    column,
                    lines,
                    block.pieces,
                    #[inline(always)]
                    |front| front,
                );
                continue;
            }
            let [blue, green, red, alpha] =
                block.tint.to_le_bytes().map(|channel| u32::from(channel) * 0x0101_0101);
            // What is added lets through all that is behind it.
            let (all, alpha) = (V::splat(u32::MAX), if block.is_added { 0 } else { alpha });
            self.planes.blend::<V>(
                column,
                lines,
                block.pieces,
                #[inline(always)]
                |front| {
                    [
                        front[0].times(V::splat(blue)),
                        front[1].times(V::splat(green)),
                        front[2].times(V::splat(red)),
                        all.without(all.without(front[3]).times(V::splat(alpha))),
                    ]
                },
            );
        }
    }
}

/// All the pieces that a block has within the tile. It starts at `x` and `y` there, and its sprite at `end` is over.
#[inline(always)]
fn pieces_in_tile<V: Lanes>(x: i32, end: i32, y: i32, height: i32) -> Pieces {
    let (first, last) = (y.max(0) / 2, ((y + height - 1) >> 1).min(LINES as i32 - 1));
    let (lines, middle) = (u32::MAX << (2 * first) & u32::MAX >> (30 - 2 * last), x + HALF as i32);
    pieces::<V>(lines & (LEFT_HALVES * (u32::from(middle > 0) + 2 * u32::from(middle < end))))
}
