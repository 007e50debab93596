//! Turns a draw list into pixels for a canvas.

use crate::render::{Alone, DrawList, Renderer};

#[derive(Default)]
pub struct Screen {
    pub list: DrawList,
    renderer: Renderer,
    picture: Vec<u32>,
}

impl Screen {
    /// Draws the list, and says whether the picture may have changed.
    pub fn render(&mut self) -> bool {
        self.renderer.draw(&self.list, &Alone);
        self.renderer.changed()
    }

    /// The width, the height, and then each pixel as red, green, blue and alpha: over black, as in a window.
    #[cfg_attr(target_arch = "wasm32", target_feature(enable = "simd128"))]
    pub fn picture(&mut self) -> &[u32] {
        let frame = self.renderer.frame();
        self.picture.resize(2 + frame.pixels().len(), 0);
        self.picture[..2].copy_from_slice(&[frame.width(), frame.height()]);
        for (shown, pixel) in self.picture[2..].iter_mut().zip(frame.pixels()) {
            *shown = pixel.swap_bytes() >> 8 | 0xff00_0000;
        }
        &self.picture
    }
}
