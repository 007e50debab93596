//! The packed entries of a draw list, in the frame's pixels: what the reference and the kernels both start from.
//!
//! An [`Item`] is a look and a [`Placement`] is where it is drawn. They are apart so that a crowd with one look
//! needs one item, and so that binning and the search for unchanged tiles read only the small placements.

use super::Blend;
use super::lighting::Lighting;
use crate::assets::{Opacity, Sprite};

/// What an item is, and so what its numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An unscaled sprite: how many of its columns and rows are cut off at the left and at the top.
    Blit,
    /// The same, with left and right swapped.
    Mirror,
    /// An upright sprite that fills its bounds: a [`UvMap`] to its trimmed part.
    Stretch,
    SmoothStretch,
    /// A sprite at any angle: a [`UvMap`] to its trimmed part.
    Rotated,
    SmoothRotated,
    /// An upright rectangle: left, top, right and bottom.
    Rect,
    /// A rectangle at any angle: a [`UvMap`] under which it runs from −1 to 1.
    RotatedRect,
    /// An ellipse that is not thin: a [`UvMap`] under which it is the unit circle.
    Oval,
    /// A circle or a ring: the centre, the radius and that of the hole, which is [`NO_HOLE`] in a circle.
    Disc,
    /// Any other shape: the number of its [`Edge`]s.
    Polygon,
    /// A polygon that is filled with a gradient: a [`UvMap`] to the gradient's coordinates.
    Gradient,
}

pub const NO_HOLE: f32 = -1.0;

/// Where a group begins or ends, among the placements. `reference.rs` has the rule of each.
///
/// A layer is `BeginLayer`, its contents, `EndLayer`. A rotated clip is `BeginClip`, its contents, `BeginMask`,
/// the shape to which they are cut, `EndClip`. A layer's contents may end with `BeginMask`, any items, `EndMask`.
#[derive(Clone, Copy, Debug)]
pub enum Marker {
    BeginLayer,
    /// The tint is premultiplied, and carries the layer's opacity.
    EndLayer {
        tint: u32,
        blend: Blend,
    },
    BeginClip,
    BeginMask,
    EndClip,
    EndMask,
    /// Blends the picture of the offscreen with this index and fingerprint, less so many columns and rows.
    Picture {
        index: u32,
        fingerprint: u64,
        cut: [u16; 2],
        tint: u32,
        blend: Blend,
    },
    Lighting(Lighting),
    /// Stands last in a layer or in the frame, and changes all of it.
    Recolor {
        overlay: u32,
        saturation: f32,
    },
}

impl Marker {
    /// It must cover every field, or a tile could be taken for unchanged when it is not.
    pub fn fingerprint(self) -> u64 {
        match self {
            Self::BeginLayer => 1,
            Self::EndLayer { tint, blend } => combine(tint.into(), blend as u64),
            Self::BeginClip => 2,
            Self::BeginMask => 3,
            Self::EndClip => 4,
            Self::Lighting(lighting) => lighting.fingerprint(),
            Self::Recolor { overlay, saturation } => {
                combine(combine(overlay.into(), saturation.to_bits().into()), 7)
            }
            Self::EndMask => 8,
            Self::Picture { index: _, fingerprint, cut: [columns, rows], tint, blend } => {
                let paint = u64::from(tint) | u64::from(columns) << 32 | u64::from(rows) << 48;
                combine(fingerprint, combine(paint, blend as u64))
            }
        }
    }
}

/// A sprite or a shape with its paint. It draws only within the bounds of a [`Placement`], of which it may have many.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Item {
    words: [u32; 6],
    /// A shape's colour or a sprite's tint, premultiplied.
    pub color: u32,
    /// From the low bits up: four for the kind, two for the blend, the two flags below, and the link.
    code: u32,
}

impl Item {
    /// One more than the largest link.
    pub const LINKS: usize = 1 << 24;
    const TRANSLUCENT: u32 = 1 << 6;
    const MARKER: u32 = 1 << 7;

    #[inline(always)]
    pub fn new(kind: Kind, numbers: [f32; 6], color: u32, blend: Blend, link: usize) -> Self {
        Self {
            words: numbers.map(f32::to_bits),
            color,
            code: (link as u32) << 8 | (blend as u32) << 4 | kind as u32,
        }
    }

    /// Stands for the [`Marker`] with this index in its list, and draws nothing.
    pub fn marker(link: usize) -> Self {
        Self { words: [0; 6], color: 0, code: (link as u32) << 8 | Self::MARKER }
    }

    #[inline(always)]
    pub fn is_marker(&self) -> bool {
        self.code & Self::MARKER != 0
    }

    /// An unscaled sprite that is not cut off.
    #[inline(always)]
    pub fn unscaled(kind: Kind, sprite: &Sprite, color: u32, blend: Blend, link: usize) -> Self {
        let item = Self::new(kind, [0.0; 6], color, blend, link);
        let is_translucent_sprite = (kind == Kind::Blit)
            & (blend != Blend::Multiply)
            & (!item.hides() | (sprite.opacity() == Opacity::None))
            & sprite.is_dense();
        Self { code: item.code | if is_translucent_sprite { Self::TRANSLUCENT } else { 0 }, ..item }
    }

    /// An unscaled sprite without so many of its first columns and rows.
    #[inline(always)]
    pub fn cut(self, [columns, rows]: [i32; 2]) -> Self {
        Self { words: [columns as u32, rows as u32, 0, 0, 0, 0], ..self }
    }

    /// Where the left and the top of an unscaled sprite's trimmed part are.
    #[inline(always)]
    pub fn corner(&self, bounds: Bounds) -> [i32; 2] {
        [i32::from(bounds.left) - self.words[0] as i32, i32::from(bounds.top) - self.words[1] as i32]
    }

    /// Whether it is an unscaled sprite that hides nothing, with too few clear pixels to be worth skipping.
    #[inline(always)]
    pub fn is_translucent_sprite(&self) -> bool {
        self.code & Self::TRANSLUCENT != 0
    }

    #[inline(always)]
    pub fn numbers(&self) -> [f32; 6] {
        self.words.map(f32::from_bits)
    }

    #[inline(always)]
    pub fn kind(&self) -> Kind {
        match self.code & 15 {
            0 => Kind::Blit,
            1 => Kind::Mirror,
            2 => Kind::Stretch,
            3 => Kind::SmoothStretch,
            4 => Kind::Rotated,
            5 => Kind::SmoothRotated,
            6 => Kind::Rect,
            7 => Kind::RotatedRect,
            8 => Kind::Oval,
            9 => Kind::Disc,
            10 => Kind::Polygon,
            _ => Kind::Gradient,
        }
    }

    #[inline(always)]
    pub fn blend(&self) -> Blend {
        match self.code >> 4 & 3 {
            0 => Blend::Normal,
            1 => Blend::Add,
            _ => Blend::Multiply,
        }
    }

    /// The index in the list of its sprite, its polygon's first edge, its gradient, or its marker.
    #[inline(always)]
    pub fn link(&self) -> usize {
        (self.code >> 8) as usize
    }

    /// Whether the item's opaque pixels, if it has any, hide what is behind them.
    #[inline(always)]
    pub fn hides(&self) -> bool {
        self.color >> 24 == 255 && self.blend() == Blend::Normal
    }

    #[inline(always)]
    pub fn map(&self) -> UvMap {
        let [a, b, c, d, e, f] = self.numbers();
        UvMap { u: Ramp { start: a, per_x: b, per_y: c }, v: Ramp { start: d, per_x: e, per_y: f } }
    }

    /// A reference to this item, which is at `index` in its list. `linked` is a fingerprint of what the link leads
    /// to. The link itself is left out, since it changes with the rest of the list while the look stays.
    #[inline(always)]
    pub fn item_ref(&self, index: usize, linked: u64) -> ItemRef {
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let [a, b, c, d, e, f] = self.words;
        let look = combine(pair(self.color, self.code & 255), linked);
        let fingerprint = combine(pair(a, b), look) ^ combine(pair(c, d), pair(e, f));
        ItemRef(fingerprint & !ItemRef::INDEX | index as u64)
    }
}

/// An item's index in the low bits, and a fingerprint of its look in the rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct ItemRef(u64);

impl ItemRef {
    const INDEX: u64 = Item::LINKS as u64 - 1;

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & Self::INDEX) as usize
    }
}

/// Where an item is drawn. It is small, since every worker reads them all in each frame.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub bounds: Bounds,
    pub item_ref: ItemRef,
}

impl Placement {
    /// The fingerprint of a picture once this is drawn on it.
    #[inline(always)]
    pub fn added_to(&self, fingerprint: u64) -> u64 {
        let Bounds { left, top, right, bottom } = self.bounds;
        let bounds =
            u64::from(left) | u64::from(top) << 16 | u64::from(right) << 32 | u64::from(bottom) << 48;
        // The slow multiplication, in `combine`, does not depend on earlier placements, so several can overlap.
        fingerprint.wrapping_mul(5).wrapping_add(combine(bounds, self.item_ref.0 & !ItemRef::INDEX))
    }
}

/// Combines two fingerprints in one multiplication. Their order matters.
#[inline(always)]
pub fn combine(first: u64, second: u64) -> u64 {
    let product = u128::from(first ^ 0x9e37_79b9_7f4a_7c15) * u128::from(second ^ 0xbf58_476d_1ce4_e5b9);
    product as u64 ^ (product >> 64) as u64
}

/// Whole pixels of the frame, up to but not including `right` and `bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Bounds {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

impl Bounds {
    #[inline(always)]
    pub fn area(self) -> u64 {
        u64::from(self.right - self.left) * u64::from(self.bottom - self.top)
    }

    /// The width and the height.
    pub fn size(self) -> [usize; 2] {
        [self.right - self.left, self.bottom - self.top].map(usize::from)
    }

    /// The smallest bounds that hold both.
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// Takes a pixel, counted from the top left of the item's bounds, to the item's own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct UvMap {
    pub u: Ramp,
    pub v: Ramp,
}

impl UvMap {
    /// A lower bound, within √2, on how many pixels apart two points are that the map takes 1 apart.
    #[inline(always)]
    pub fn least_spacing(&self) -> f32 {
        let square = |ramp: Ramp| ramp.per_x * ramp.per_x + ramp.per_y * ramp.per_y;
        1.0 / (square(self.u) + square(self.v)).sqrt()
    }
}

/// The number `(start + per_x * x) + per_y * y`, added up in that order.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    pub start: f32,
    pub per_x: f32,
    pub per_y: f32,
}

impl Ramp {
    /// How many pixels apart two points are whose values differ by 1.
    #[inline(always)]
    pub fn spacing(&self) -> f32 {
        1.0 / (self.per_x * self.per_x + self.per_y * self.per_y).sqrt()
    }
}

/// The first and last column, and row, that the smooth filter reads, counted within the trimmed part.
///
/// A side with a clear border fades into one clear pixel. Any other repeats its last pixel, so tiles
/// join without a seam.
#[inline(always)]
pub fn smooth_limits(sprite: &Sprite) -> [[f32; 2]; 2] {
    let limits = |[before, after]: [bool; 2], kept: u32| {
        [if before { -1.0 } else { 0.0 }, (kept - u32::from(!after)) as f32]
    };
    let (trim, [across, down]) = (sprite.trim(), sprite.clear_sides());
    [limits(across, trim.width), limits(down, trim.height)]
}

/// A side of a polygon. It covers, or uncovers, all that lies below it.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub left: f32,
    pub right: f32,
    /// The height of the left end.
    pub y: f32,
    pub slope: f32,
    /// [`Self::FULL`], or its negative if the edge runs leftward.
    pub weight: f32,
}

impl Edge {
    /// The coverage of a whole pixel. Coverages are summed as integers, so their order does not matter.
    pub const FULL: u32 = 1 << 16;
    /// The height given to a level edge, to spare a division by zero.
    pub const LEVEL: f32 = 1.0 / 65_536.0;
}
