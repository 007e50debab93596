//! Text: fonts, the placing of letters in lines, and their pixels.
//!
//! A text goes through `letters` (which font has each, and which way it runs), `shape` (glyphs and advances), `wrap`
//! and `layout`; then `raster` draws it from the `glyph_cache`. No system font is used, and no arithmetic that differs
//! between machines, so text looks the same everywhere.

mod bitmap_font;
mod bmfont;
mod caret;
mod contour;
mod face;
mod font;
mod glyph_cache;
mod layout;
mod letters;
mod mask;
mod outline;
mod pairs;
mod pieces;
mod raster;
mod ruby;
mod shape;
mod styling;
#[cfg(test)]
mod tests;
mod unifont_glyph;
mod wrap;

pub use font::Font;
pub use glyph_cache::GlyphCache;
pub use layout::{Align, Layout, TextStyle};
pub use raster::{Appearance, Drawing};
pub use styling::{RunStyle, Styling};
