//! One tile: its picture, what its author says of it, and how it sits in a cell.

use std::sync::Arc;

use super::{Grid, Object, Properties};
use crate::assets::Sprite;
use crate::math::{Affine, Rect, Vec2};

/// A tile of a tileset, or a character of a text grid.
#[derive(Clone, Debug, Default)]
pub struct Tile {
    /// The picture, for a tile of a tileset.
    pub sprite: Option<Arc<Sprite>>,
    /// The character as typed, for a text grid.
    pub symbol: Option<char>,
    pub class: String,
    /// Its own, after those of its tileset.
    pub properties: Properties,
    /// The shapes drawn in Tiled's collision editor, in the picture's pixels.
    pub boxes: Vec<Object>,
    pub(super) frames: Vec<TileFrame>,
    /// How large it is drawn in a cell.
    pub(super) size: Vec2,
    pub(super) offset: Vec2,
    /// Which point of it a tile object's position names, in fractions of its size.
    pub(super) anchor: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TileFrame {
    pub tile: usize,
    /// Milliseconds from the start of the animation to the end of this frame.
    pub until: u64,
}

/// One of the map's tiles, perhaps mirrored or turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileUse(u32);

impl TileUse {
    /// The top bits of a tile's number in Tiled's files.
    pub(super) const FLAGS: u32 = 0xf000_0000;
    const MIRROR_X: u32 = 1 << 31;
    const MIRROR_Y: u32 = 1 << 30;
    /// Swaps the axes of a square; turns a hexagon by 60°.
    const DIAGONAL: u32 = 1 << 29;
    const TURN_120: u32 = 1 << 28;

    pub(super) fn new(tile: usize, flags: u32) -> Self {
        Self(tile as u32 | flags & Self::FLAGS)
    }

    /// Its place among the map's tiles.
    pub fn tile(self) -> usize {
        (self.0 & !Self::FLAGS) as usize
    }

    /// -1 along each axis that is mirrored, else 1.
    pub fn mirror(self) -> Vec2 {
        let sign = |flag| if self.has(flag) { -1.0 } else { 1.0 };
        Vec2::new(sign(Self::MIRROR_X), sign(Self::MIRROR_Y))
    }

    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

impl Tile {
    /// The whole tile, in its own pixels.
    pub fn rect(&self) -> Rect {
        let size = self
            .sprite
            .as_ref()
            .map_or(self.size, |sprite| Vec2::new(sprite.width().into(), sprite.height().into()));
        Rect::new(Vec2::ZERO, size)
    }

    /// From its own pixels to the map's, in the cell whose box has this top left `corner`.
    /// A tile of another size than the cell shares its bottom left.
    #[inline]
    pub fn place(&self, used: TileUse, grid: &Grid, corner: Vec2) -> Affine {
        let (own, mirror) = (self.rect().size(), used.mirror());
        let scale = Vec2::new(self.size.x / own.x, self.size.y / own.y);
        let foot = corner + Vec2::new(self.offset.x * scale.x, self.offset.y * scale.y + grid.cell.y);
        let centre = |size: Vec2| foot + Vec2::new(size.x, -size.y) * 0.5;
        let about_centre = if used.has(TileUse::DIAGONAL) && !grid.is_hexagonal() {
            Affine {
                x_axis: Vec2::new(0.0, scale.x * mirror.y),
                y_axis: Vec2::new(scale.y * mirror.x, 0.0),
                origin: centre(Vec2::new(self.size.y, self.size.x)),
            }
        } else {
            let turn = |flag, degrees| if grid.is_hexagonal() && used.has(flag) { degrees } else { 0.0 };
            let degrees = turn(TileUse::DIAGONAL, 60.0) + turn(TileUse::TURN_120, 120.0);
            Affine::new(centre(self.size), degrees, Vec2::new(scale.x * mirror.x, scale.y * mirror.y))
        };
        about_centre.shifted(own * -0.5)
    }
}
