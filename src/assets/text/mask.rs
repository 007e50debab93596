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

    pub fn area(&self) -> usize {
        self.width().saturating_mul(self.height())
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
    /// The premultiplied colour of each pixel. It is empty if the ink has none of its own.
    pub colors: Vec<u32>,
}

impl Mask {
    pub fn blank(window: Window) -> Self {
        Self { window, ink: vec![0; window.area()], colors: Vec::new() }
    }

    pub fn blank_with_colours(window: Window) -> Self {
        Self { colors: vec![0; window.area()], ..Self::blank(window) }
    }

    /// The same ink in the smallest window that holds it.
    pub fn trimmed(&self) -> Self {
        let Window { left, top, right, bottom } = self.window;
        let places = |window: Window| {
            (window.top..window.bottom).flat_map(move |y| (window.left..window.right).map(move |x| (x, y)))
        };
        let inked = places(self.window).filter(|&(x, y)| self.ink[self.window.index(x, y)] > 0);
        let none = Window { left: right, top: bottom, right: left, bottom: top };
        let window = inked
            .fold(none, |all, (x, y)| all.union(Window { left: x, top: y, right: x + 1, bottom: y + 1 }));
        let kept = || places(window).map(|(x, y)| self.window.index(x, y));
        let colors = kept().filter_map(|at| self.colors.get(at).copied()).collect();
        Self { window, ink: kept().map(|at| self.ink[at]).collect(), colors }
    }

    /// Spreads the ink to the right, as a pen that is so many pixels wider would. The window must have room for it.
    pub fn thicken(&mut self, by: f64) {
        let (whole, mut done) = (by as usize, 0);
        // Each pass doubles how far the ink has been spread, so a great width costs few passes.
        while done < whole {
            let step = (done + 1).min(whole - done);
            self.take_from_left(step, 1.0);
            done += step;
        }
        self.take_from_left(1, by - whole as f64);
    }

    /// Moves each pixel, by a share of the way, toward the one `step` to its left if that has more ink.
    fn take_from_left(&mut self, step: usize, share: f64) {
        let width = self.window.width().max(1);
        let toward =
            |own: u8, other: u8| (f64::from(own) + (f64::from(other) - f64::from(own)) * share + 0.5) as u8;
        for at in (0..self.ink.len()).rev().filter(|at| at % width >= step) {
            if self.ink[at - step] > self.ink[at] {
                self.ink[at] = toward(self.ink[at], self.ink[at - step]);
                if !self.colors.is_empty() {
                    let [own, other] = [at, at - step].map(|at| self.colors[at].to_le_bytes());
                    self.colors[at] =
                        u32::from_le_bytes(std::array::from_fn(|it| toward(own[it], other[it])));
                }
            }
        }
    }

    /// Adds the ink of `other`, moved by `x`, `y`, and its colours times a premultiplied `color`.
    pub fn add_in_colour(&mut self, other: &Self, x: i64, y: i64, color: u32) {
        self.add(other, x, y);
        let shared = self.window.overlap(other.window.moved(x, y));
        for row in shared.top..shared.bottom {
            for column in shared.left..shared.right {
                let (from, to) = (other.window.index(column - x, row - y), self.window.index(column, row));
                let own = other.colors.get(from).copied().unwrap_or(u32::from(other.ink[from]) * 0x0101_0101);
                self.colors[to] = added(self.colors[to], multiplied(own, color));
            }
        }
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

/// Two pixels multiplied, channel by channel, and rounded down.
pub(super) fn multiplied(one: u32, other: u32) -> u32 {
    let (one, other) = (one.to_le_bytes(), other.to_le_bytes());
    u32::from_le_bytes(std::array::from_fn(|at| (u32::from(one[at]) * u32::from(other[at]) / 255) as u8))
}

/// Two pixels added, channel by channel.
pub(super) fn added(one: u32, other: u32) -> u32 {
    let (one, other) = (one.to_le_bytes(), other.to_le_bytes());
    u32::from_le_bytes(std::array::from_fn(|at| one[at].saturating_add(other[at])))
}
