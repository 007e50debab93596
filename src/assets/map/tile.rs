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
    /// By which a script or a legend can name it.
    pub number: Option<u32>,
    pub class: String,
    /// Its tileset's, then its class's, then its own.
    pub properties: Properties,
    /// The same without its class's, for an object that shows it and may have another class.
    pub(super) written_properties: Properties,
    /// The shapes drawn in Tiled's collision editor, in the picture's pixels.
    pub boxes: Vec<Object>,
    pub(super) frames: Vec<TileFrame>,
    /// The size of the box that it is drawn in, in a cell.
    pub(super) size: Vec2,
    /// Whether it keeps its proportions in a box of another size, and is centred there.
    pub(super) keeps_proportions: bool,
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

    pub(super) fn mirrored(tile: usize, in_x: bool, in_y: bool) -> Self {
        Self::new(tile, if in_x { Self::MIRROR_X } else { 0 } | if in_y { Self::MIRROR_Y } else { 0 })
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

    /// The turn in degrees, and the mirroring before it, that make it look as it does in a cell.
    pub fn orientation(self, grid: &Grid) -> (f64, Vec2) {
        let (mirror, turn) = (self.mirror(), |flag, degrees: f64| if self.has(flag) { degrees } else { 0.0 });
        if grid.is_hexagonal() {
            (turn(Self::DIAGONAL, 60.0) + turn(Self::TURN_120, 120.0), mirror)
        } else if self.has(Self::DIAGONAL) {
            (90.0, Vec2::new(mirror.y, -mirror.x))
        } else {
            (0.0, mirror)
        }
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

    /// The size at which it is drawn in a box.
    #[inline]
    pub(super) fn fitted_to(&self, size: Vec2) -> Vec2 {
        let own = self.rect().size();
        if self.keeps_proportions { own * (size.x / own.x).min(size.y / own.y) } else { size }
    }

    /// From its own pixels to the map's, in the cell with this [`corner`](Grid::corner).
    /// A tile of another size than the cell shares its bottom left.
    #[inline]
    pub fn place(&self, used: TileUse, grid: &Grid, corner: Vec2) -> Affine {
        let (own, mirror) = (self.rect().size(), used.mirror());
        let drawn = self.fitted_to(self.size);
        let scale = Vec2::new(drawn.x / own.x, drawn.y / own.y);
        let foot = corner + Vec2::new(self.offset.x * scale.x, self.offset.y * scale.y + grid.cell.y);
        let centre = |size: Vec2| foot + Vec2::new(size.x, -size.y) * 0.5;
        let about_centre = if used.has(TileUse::DIAGONAL) && !grid.is_hexagonal() {
            Affine {
                x_axis: Vec2::new(0.0, scale.x * mirror.y),
                y_axis: Vec2::new(scale.y * mirror.x, 0.0),
                origin: centre(Vec2::new(self.size.y, self.size.x)),
            }
        } else {
            let (degrees, _) = used.orientation(grid);
            Affine::new(centre(self.size), degrees, Vec2::new(scale.x * mirror.x, scale.y * mirror.y))
        };
        about_centre.shifted(own * -0.5)
    }
}
