//! Edits one line of text: a caret, a selection, and what each [`Edit`] does to them.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::edits::{Edit, Reach};

/// A place in a text, in bytes. What lies between it and its anchor is selected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Caret {
    pub at: usize,
    pub anchor: usize,
}

impl Caret {
    /// With nothing selected.
    pub fn at(offset: usize) -> Self {
        Self { at: offset, anchor: offset }
    }

    /// The selection, which may be empty.
    pub fn range(self) -> Range<usize> {
        self.at.min(self.anchor)..self.at.max(self.anchor)
    }

    /// Stays within a text that may have changed under it.
    pub fn fit(&mut self, text: &str) {
        self.at = text.floor_char_boundary(self.at);
        self.anchor = text.floor_char_boundary(self.anchor);
    }

    /// Makes an edit, and tells whether it changed the text. No character is added past `most_characters`.
    pub fn apply(&mut self, edit: Edit, text: &mut String, most_characters: usize) -> bool {
        self.fit(text);
        let selection = self.range();
        match edit {
            Edit::Insert(character) => {
                if text.chars().count() - text[selection.clone()].chars().count() >= most_characters {
                    return false;
                }
                *self = Self::at(selection.start + character.len_utf8());
                text.replace_range(selection, character.encode_utf8(&mut [0; 4]));
                return true;
            }
            Edit::Erase(reach) => {
                if selection.is_empty() {
                    self.at = self.place(reach, text);
                }
                let erased = self.range();
                *self = Self::at(erased.start);
                text.replace_range(erased.clone(), "");
                return !erased.is_empty();
            }
            Edit::Move(Reach::Left) if !selection.is_empty() => *self = Self::at(selection.start),
            Edit::Move(Reach::Right) if !selection.is_empty() => *self = Self::at(selection.end),
            Edit::Move(reach) => *self = Self::at(self.place(reach, text)),
            Edit::Select(reach) => self.at = self.place(reach, text),
            Edit::SelectAll => *self = Self { at: text.len(), anchor: 0 },
        }
        false
    }

    /// A step is what a reader takes for one character, such as a letter with its accents, or a flag.
    fn place(self, reach: Reach, text: &str) -> usize {
        let start = |(start, _): (usize, &str)| start;
        let end = |(start, piece): (usize, &str)| start + piece.len();
        let (letters, words) = (text.grapheme_indices(true), text.unicode_word_indices());
        match reach {
            Reach::Left => letters.map(start).rfind(|&place| place < self.at).unwrap_or(0),
            Reach::Right => letters.map(end).find(|&place| place > self.at).unwrap_or(text.len()),
            Reach::WordLeft => words.map(start).rfind(|&place| place < self.at).unwrap_or(0),
            Reach::WordRight => words.map(end).find(|&place| place > self.at).unwrap_or(text.len()),
            Reach::Start => 0,
            Reach::End => text.len(),
        }
    }
}
