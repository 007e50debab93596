//! Text: fonts, the placing of letters in lines, and their pixels.
//!
//! No system font is used, and no arithmetic that differs between machines, so text looks the same everywhere.

mod composites;
mod contour;
mod font;
mod kerning;
mod layout;
mod mask;
mod outline;
mod raster;
mod subroutines;
#[cfg(test)]
mod tests;
mod unifont_glyph;
mod wrap;

pub use font::Font;
pub use layout::{Align, Layout, TextStyle};
