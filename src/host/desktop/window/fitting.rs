//! Where the picture of the stage lies in the window.

use crate::math::Vec2;
use crate::render::Frame;

/// The longest side of a window, in pixels.
const LONGEST_SIDE: f64 = 8192.0;

/// What a game asks of its window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// In stage pixels.
    pub view: Vec2,
    /// The place on the stage at the view's top left; a sketch has a margin.
    pub corner: Vec2,
    pub zoom: f64,
    /// Whether the stage may be enlarged only by a whole number.
    pub is_integer: bool,
}

impl Shape {
    /// The screen pixels for each stage pixel in a window of so many screen pixels.
    pub fn scale_in(&self, window: Vec2) -> f64 {
        self.allowed(fit(self.view, window))
    }

    /// The largest scale up to `most` that the game allows. A stage that does not fit even once is shrunk as any is.
    fn allowed(&self, most: f64) -> f64 {
        if self.is_integer && most >= 1.0 { most.floor() } else { most }
    }

    /// The screen pixels from such a window's top left to the picture's.
    pub fn margin_in(&self, window: Vec2) -> Vec2 {
        let margin = (window - self.view * self.scale_in(window)) / 2.0;
        // The picture starts on a whole pixel, and half of one would put the mouse on a stage pixel's neighbour.
        if self.is_integer { Vec2::new(margin.x.floor(), margin.y.floor()) } else { margin }
    }

    /// The size of window that the game asks for, or less if the screen is smaller.
    pub fn window_size(&self, density: f64, screen: Option<Vec2>) -> (usize, usize) {
        let wanted = self.zoom * density;
        let room = fit(self.view, screen.unwrap_or(Vec2::new(LONGEST_SIDE, LONGEST_SIDE)));
        // A title bar and a task bar need room too.
        let size = self.view * self.allowed(if room < wanted { room * 0.85 } else { wanted });
        let whole = |side: f64| (if self.is_integer { side.ceil() } else { side.round() }).max(1.0) as usize;
        (whole(size.x), whole(size.y))
    }
}

fn fit(size: Vec2, available: Vec2) -> f64 {
    (available.x / size.x).min(available.y / size.y)
}

/// Puts a frame in the middle of a black picture that is at least as large, for a system that would stretch it.
pub fn pad(frame: &Frame, (width, height): (usize, usize), padded: &mut Vec<u32>) {
    let (across, down) = (frame.width() as usize, frame.height() as usize);
    let (left, top) = ((width - across) / 2, (height - down) / 2);
    padded.clear();
    padded.resize(width * height, 0);
    for (line, row) in padded.chunks_exact_mut(width).skip(top).zip(frame.pixels().chunks_exact(across)) {
        line[left..][..across].copy_from_slice(row);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Color;
    use crate::render::{Alone, DrawList, Renderer};

    const PIXEL_ART: Shape =
        Shape { view: Vec2::new(320.0, 180.0), corner: Vec2::ZERO, zoom: 3.0, is_integer: true };

    #[test]
    fn integer_scaling_rounds_down_unless_the_stage_does_not_fit() {
        let windows = [(1920, 1080), (1919, 1080), (1366, 768), (320, 900), (160, 900)];
        let scales = windows.map(|(x, y)| PIXEL_ART.scale_in(Vec2::new(x.into(), y.into())));
        assert_eq!(scales, [6.0, 5.0, 4.0, 1.0, 0.5]);
        assert_eq!(PIXEL_ART.margin_in(Vec2::new(1365.0, 768.0)), Vec2::new(42.0, 24.0));
    }

    #[test]
    fn such_a_window_opens_with_no_margin() {
        assert_eq!(PIXEL_ART.window_size(1.5, None), (1280, 720));
        assert_eq!(PIXEL_ART.window_size(1.0, Some(Vec2::new(800.0, 600.0))), (640, 360));
        assert_eq!(Shape { is_integer: false, ..PIXEL_ART }.window_size(1.5, None), (1440, 810));
    }

    #[test]
    fn a_padded_frame_lies_in_the_middle() {
        let (mut list, mut padded) = (DrawList::default(), vec![7; 40]);
        list.begin(2, 1, Color::WHITE);
        pad(Renderer::default().draw(&list, &Alone), (5, 3), &mut padded);
        assert_eq!(padded, [[0; 5], [0, u32::MAX, u32::MAX, 0, 0], [0; 5]].concat());
    }
}
