//! Which placements of a tile make a crowd, and what the passes need to know of each.

use super::super::TILE_WIDTH;
use super::sprites::{PlanarSprite, PlanarSprites};
use crate::assets::Opacity;
use crate::render::item::{Bounds, Item, Kind, Placement};
use crate::render::strip::{HEIGHT, rows};
use crate::render::{Blend, DrawList};

/// A crowd has at least so many sprites in the tile, whose boxes there add up to so many pixels.
const LEAST_SPRITES: usize = 8;
const LEAST_AREA: u32 = 2 * (TILE_WIDTH * HEIGHT) as u32;
/// A crowd is looked for behind so many other items at most.
const MOST_IN_FRONT: usize = 32;
/// The longest side of a sprite in a crowd.
const LONGEST_SIDE: u32 = 160;

#[inline(always)]
fn is_right_kind(item: &Item) -> bool {
    matches!(item.kind(), Kind::Blit | Kind::Mirror) && item.blend() != Blend::Multiply
}

/// Where the foremost crowd among a tile's placements ends, if there is one near the front.
#[inline(always)]
pub fn front_of_crowd(list: &DrawList, placements: &[Placement], [left, top]: [i32; 2]) -> Option<usize> {
    if placements.len() < LEAST_SPRITES {
        return None;
    }
    let (mut end, mut area) = (placements.len(), 0);
    for (at, placement) in placements.iter().enumerate().rev() {
        let bounds = placement.bounds;
        let longer_side = (bounds.right - bounds.left).max(bounds.bottom - bounds.top);
        if is_right_kind(list.item(placement)) && u32::from(longer_side) <= LONGEST_SIDE {
            let width =
                i32::from(bounds.right).min(left + TILE_WIDTH as i32) - i32::from(bounds.left).max(left);
            area += width as u32 * rows(bounds, top).count_ones();
            if area >= LEAST_AREA && end - at >= LEAST_SPRITES {
                return Some(end);
            }
        } else if placements.len() - at > MOST_IN_FRONT {
            break;
        } else {
            (end, area) = (at, 0);
        }
    }
    None
}

/// An item of a crowd. Most of a crowd's placements share a few of these.
#[derive(Clone, Copy, Default)]
pub struct Member {
    pub sprite: PlanarSprite,
    pub size: [i32; 2],
    /// From the top left of a placement's bounds to the sprite's, counted from the tile's.
    offset: [i32; 2],
    pub tint: u32,
    pub is_added: bool,
    pub hides: bool,
}

impl Member {
    /// None if the item cannot be in a crowd, or its sprite has no copy. `piece` is as for [`PlanarSprites::get`].
    #[inline(never)]
    pub fn new(
        list: &DrawList,
        item: &Item,
        [left, top]: [i32; 2],
        copies: &mut PlanarSprites,
        piece: usize,
    ) -> Option<Self> {
        if !is_right_kind(item) {
            return None;
        }
        let (sprite, [x, y]) =
            (&list.sprites[item.link()], item.corner(Bounds { left: 0, top: 0, right: 0, bottom: 0 }));
        let size = [sprite.trim().width, sprite.trim().height];
        if size[0].max(size[1]) > LONGEST_SIDE {
            return None;
        }
        Some(Self {
            sprite: copies.get(sprite, item.kind() == Kind::Mirror, piece)?,
            size: size.map(|side| side as i32),
            offset: [x - left, y - top],
            tint: item.color,
            is_added: item.blend() == Blend::Add,
            hides: item.hides() && sprite.opacity() != Opacity::None,
        })
    }

    /// Where its top left is in the tile.
    #[inline(always)]
    pub fn corner(&self, bounds: Bounds) -> [i32; 2] {
        [i32::from(bounds.left) + self.offset[0], i32::from(bounds.top) + self.offset[1]]
    }

    /// Whether its bounds leave out any of it within the `wanted` columns and rows of the tile, as a clip's may.
    #[inline(always)]
    pub fn is_cut(&self, bounds: Bounds, tile: [i32; 2], wanted: [i32; 2]) -> bool {
        let (starts, ends) =
            ([bounds.left, bounds.top].map(i32::from), [bounds.right, bounds.bottom].map(i32::from));
        if ends[0] - starts[0] == self.size[0] && ends[1] - starts[1] == self.size[1] {
            return false;
        }
        let corner = self.corner(bounds);
        (0..2).any(|axis| {
            starts[axis] - tile[axis] > corner[axis].max(0)
                || ends[axis] - tile[axis] < (corner[axis] + self.size[axis]).min(wanted[axis])
        })
    }
}
