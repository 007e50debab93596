//! How much of each pixel of a window is inked.

/// Pixels from `left`, `top` up to `right`, `bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Window {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Window {
    /// The pixels that a rectangle touches.
    pub fn over(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        let [left, top] = [left, top].map(|edge| edge.floor() as i64);
        Self { left, top, right: right.ceil() as i64, bottom: bottom.ceil() as i64 }
    }

    pub fn width(&self) -> usize {
        usize::try_from((self.right - self.left).max(0)).unwrap_or(usize::MAX)
    }

    pub fn height(&self) -> usize {
        usize::try_from((self.bottom - self.top).max(0)).unwrap_or(usize::MAX)
    }

    pub fn is_empty(&self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub fn moved(self, x: i64, y: i64) -> Self {
        Self { left: self.left + x, top: self.top + y, right: self.right + x, bottom: self.bottom + y }
    }

    pub fn grown(self, by: i64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    pub fn overlap(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Self { left, top, right: self.right.min(other.right), bottom: self.bottom.min(other.bottom) }
    }

    /// Where a pixel of the window is among its pixels, row by row.
    pub fn index(&self, x: i64, y: i64) -> usize {
        (y - self.top) as usize * self.width() + (x - self.left) as usize
    }
}

pub(super) struct Mask {
    pub window: Window,
    /// Row by row; 255 is a pixel that is all ink.
    pub ink: Vec<u8>,
}

impl Mask {
    pub fn blank(window: Window) -> Self {
        Self { window, ink: vec![0; window.width() * window.height()] }
    }

    /// Adds the ink of `other`, moved by `x`, `y`.
    pub fn add(&mut self, other: &Self, x: i64, y: i64) {
        let shared = self.window.overlap(other.window.moved(x, y));
        if shared.is_empty() {
            return;
        }
        for row in shared.top..shared.bottom {
            let from = &other.ink[other.window.index(shared.left - x, row - y)..][..shared.width()];
            for (to, from) in self.ink[self.window.index(shared.left, row)..].iter_mut().zip(from) {
                *to = to.saturating_add(*from);
            }
        }
    }
}
