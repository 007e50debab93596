//! Gradients, as a caller describes one and as a draw list holds it.

use super::Paint;
use super::item::{Item, combine};
use super::lanes::{Row, WIDTH};
use crate::assets::premultiply;
use crate::math::{Affine, Color};

/// The colours of a gradient fill one row of a vector, so that looking one up is one instruction.
pub const MOST_COLORS: usize = WIDTH;

/// Colours that are evenly spaced from `x` = 0 to `x` = 1 or, in a radial one, from the origin to the unit circle.
#[derive(Clone, Copy, Debug)]
pub struct Gradient<'a> {
    /// From 1 to [`MOST_COLORS`].
    pub colors: &'a [Color],
    /// From those coordinates to the frame's.
    pub place: Affine,
    pub is_radial: bool,
}

/// What a shape is filled with. The paint's colour multiplies a gradient's.
#[derive(Clone, Copy, Debug)]
pub struct Fill<'a> {
    pub paint: Paint,
    pub gradient: Option<Gradient<'a>>,
}

impl From<Paint> for Fill<'_> {
    fn from(paint: Paint) -> Self {
        Self { paint, gradient: None }
    }
}

/// What an item of the kind `Gradient` links to.
#[derive(Clone, Copy, Debug)]
pub struct PackedGradient {
    /// A white polygon.
    pub shape: Item,
    /// Premultiplied, so that a clear one leaves no fringe. The last is repeated to the end.
    pub colors: Row,
    /// 256 for each colour but the first.
    pub steps: f32,
    pub is_radial: bool,
}

impl PackedGradient {
    /// Nothing if there are no colours.
    pub fn new(gradient: &Gradient<'_>, tint: Color, shape: Item) -> Option<Self> {
        let last = gradient.colors.len().min(MOST_COLORS).checked_sub(1)?;
        let colors = std::array::from_fn(|at| premultiply(gradient.colors[at.min(last)].times(tint)));
        Some(Self { shape, colors, steps: 256.0 * last as f32, is_radial: gradient.is_radial })
    }

    /// Of all but its shape.
    pub fn fingerprint(&self) -> u64 {
        let spread = combine(self.steps.to_bits().into(), self.is_radial.into());
        self.colors.iter().fold(spread, |fingerprint, &color| combine(fingerprint, color.into()))
    }
}
