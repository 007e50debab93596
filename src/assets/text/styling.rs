//! What markup adds to a text: the style of each stretch of it, images among its letters, and ruby.

use std::ops::Range;
use std::sync::Arc;

use crate::assets::Image;
use crate::math::Color;

/// How a stretch of a text differs from the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RunStyle {
    pub color: Option<Color>,
    pub size: Option<f64>,
    pub is_bold: bool,
    pub waves: bool,
    pub shakes: bool,
}

/// The places are bytes of the text, and each list is in their order. The default adds nothing.
#[derive(Clone, Default)]
pub struct Styling {
    /// Each style, and where it starts.
    pub runs: Vec<(usize, RunStyle)>,
    /// Each stands in the text as [`Self::IMAGE`].
    pub images: Vec<(usize, Arc<Image>)>,
    /// Letters, and the reading that is set above them.
    pub rubies: Vec<(Range<usize>, String)>,
}

impl Styling {
    /// The character that holds an image's place.
    pub const IMAGE: char = '\u{FFFC}';
}
