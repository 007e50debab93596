//! The order of one tick's presses and releases, and where the mouse was at each.
//!
//! An input must stay `Copy`, so this lives in arrays of a fixed size. What does not fit is left out here, and is
//! still known to the input's sets of buttons. Few ticks have the mouse in two places that matter, so a stroke does
//! not hold its place: it holds a number into a short list of the places that the mouse has left after a click.

use std::fmt;

use crate::math::Vec2;
use crate::script::Button;

const MOST_STROKES: usize = 128;
const MOST_PLACES: usize = 8;

/// A button going down or coming up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub button: Button,
    pub is_press: bool,
    /// How many places the mouse had left before it.
    place: u8,
}

impl Stroke {
    /// One that comes before the mouse has left any place.
    pub(super) const fn first(button: Button, is_press: bool) -> Self {
        Self { button, is_press, place: 0 }
    }
}

/// The unused ends of the arrays always hold their defaults, so equal lists compare as equal.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Strokes {
    strokes: [Stroke; MOST_STROKES],
    stroke_count: usize,
    places: [Vec2; MOST_PLACES],
    place_count: u8,
}

impl Default for Strokes {
    fn default() -> Self {
        Self {
            strokes: [Stroke::first(Button::FIRST, false); MOST_STROKES],
            stroke_count: 0,
            places: [Vec2::ZERO; MOST_PLACES],
            place_count: 0,
        }
    }
}

impl Strokes {
    pub fn list(&self) -> &[Stroke] {
        &self.strokes[..self.stroke_count]
    }

    fn places(&self) -> &[Vec2] {
        &self.places[..usize::from(self.place_count)]
    }

    /// Nothing if the mouse is still there.
    pub fn place_of(&self, stroke: Stroke) -> Option<Vec2> {
        self.places().get(usize::from(stroke.place)).copied()
    }

    pub fn is_full(&self) -> bool {
        self.stroke_count == MOST_STROKES || self.places().len() == MOST_PLACES
    }

    /// Adds a stroke at the mouse's present place.
    pub fn push(&mut self, button: Button, is_press: bool) {
        self.add(Stroke { button, is_press, place: self.place_count });
    }

    pub fn add(&mut self, stroke: Stroke) {
        if self.stroke_count < MOST_STROKES {
            self.strokes[self.stroke_count] = stroke;
            self.stroke_count += 1;
        }
    }

    /// The mouse moves on from `place`, which is kept if a click has ended there.
    pub fn leave(&mut self, place: Vec2, is_click: impl Fn(Button) -> bool) {
        let mut here = self.list().iter().filter(|stroke| stroke.place == self.place_count);
        if here.any(|stroke| !stroke.is_press && is_click(stroke.button)) && self.places().len() < MOST_PLACES
        {
            self.places[usize::from(self.place_count)] = place;
            self.place_count += 1;
        }
    }

    /// The same places, for a choice of these strokes to be added to.
    pub fn without_strokes(&self) -> Self {
        Self { places: self.places, place_count: self.place_count, ..Self::default() }
    }
}

impl fmt::Debug for Strokes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Strokes").field(&self.list()).field(&self.places()).finish()
    }
}
