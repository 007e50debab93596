//! How an item's pixels are coloured, sampled and combined with what is behind them.

use crate::assets::premultiply;
use crate::math::Color;

/// How a pixel combines with the one behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    #[default]
    Normal,
    Add,
    Multiply,
}

/// How a sprite is sampled between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    #[default]
    Nearest,
    Smooth,
}

/// A shape's colour or a sprite's tint. Its alpha includes the opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint {
    pub color: Color,
    pub blend: Blend,
}

/// Leaves a sprite as it is.
impl Default for Paint {
    fn default() -> Self {
        Color::WHITE.into()
    }
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self { color, blend: Blend::Normal }
    }
}

/// How a group that was drawn as one picture is put on what lies behind it.
///
/// Build one with `..Layer::default()`, so that an effect can be added here as a field whose default does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// From 0 to 1.
    pub opacity: f64,
    pub blend: Blend,
    pub recolor: Recolor,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            opacity: 1.0,
            blend: Blend::Normal,
            recolor: Recolor { overlay: Color::CLEAR, saturation: 1.0 },
        }
    }
}

impl Layer {
    /// What its picture is multiplied by.
    pub(super) fn tint(&self) -> u32 {
        premultiply(Color::WHITE.faded(self.opacity))
    }
}

/// A change to the colours of a picture that keeps its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recolor {
    /// Covers the picture as far as it is opaque.
    pub overlay: Color,
    /// 0 is grey, 1 changes nothing, and more is more vivid.
    pub saturation: f64,
}
