//! Boxes and lines of text for the tools, in frame pixels.

use std::collections::HashMap;
use std::sync::Arc;

use crate::assets::{Font, Sprite, TextStyle};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{DrawList, Filter, Paint};

pub const SHADE: Color = Color::rgba(24, 22, 30, 215);
pub const PLAIN: Color = Color::rgba(244, 240, 244, 255);
pub const QUIET: Color = Color::rgba(176, 168, 182, 255);
pub const ACCENT: Color = Color::rgba(140, 220, 170, 255);
pub const ALARM: Color = Color::rgba(255, 107, 107, 255);

/// In pixels of an ordinary screen.
const TEXT_SIZE: f64 = 13.0;
/// Past this many, the texts that were drawn are forgotten: most were times and numbers.
const MOST_KEPT: usize = 512;

/// Texts in white, by the bits of their unit: each one's picture, its offset and its width.
#[derive(Default)]
pub struct TextCache(HashMap<(String, u64), (Arc<Sprite>, Vec2, f64)>);

pub struct Painter<'a> {
    pub list: &'a mut DrawList,
    pub texts: &'a mut TextCache,
    /// Frame pixels for each pixel that the tools are laid out in.
    pub unit: f64,
}

impl Painter<'_> {
    pub fn frame_size(&self) -> Vec2 {
        Vec2::new(self.list.width().into(), self.list.height().into())
    }

    pub fn line_height(&self) -> f64 {
        (1.45 * TEXT_SIZE * self.unit).ceil()
    }

    pub fn fill(&mut self, area: Rect, color: Color) {
        self.list.rect(&Affine::new(area.centre(), 0.0, Vec2::ONE), area.size(), color.into());
    }

    pub fn width_of(&mut self, text: &str) -> f64 {
        self.prepared(text).2
    }

    /// Writes a line from its top left, and gives its width.
    pub fn write(&mut self, text: &str, at: Vec2, color: Color) -> f64 {
        let (sprite, offset, width) = self.prepared(text);
        let place = Affine::new(Vec2::new(at.x.round(), at.y.round()) + offset, 0.0, Vec2::ONE);
        self.list.sprite(&place, &sprite, Paint::from(color), Filter::Nearest);
        width
    }

    fn prepared(&mut self, text: &str) -> (Arc<Sprite>, Vec2, f64) {
        if self.texts.0.len() > MOST_KEPT {
            self.texts.0.clear();
        }
        let prepare = || {
            let layout = Font::builtin()
                .layout(text, &TextStyle { size: TEXT_SIZE * self.unit, ..TextStyle::default() });
            let (sprite, offset) = layout.rasterize(1.0, Color::WHITE, Color::CLEAR, layout.characters());
            (Arc::new(sprite), offset, layout.size().x.ceil())
        };
        self.texts.0.entry((text.to_owned(), self.unit.to_bits())).or_insert_with(prepare).clone()
    }
}
