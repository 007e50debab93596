//! Notes each line as a statement while the INI parser reads it, if statements were asked for.

use std::ops::Range;

use super::Parser;
use super::line::{Line, Shape};
use crate::source::Name;
use crate::syntax::key::{self, Position};
use crate::syntax::signs::trim;
use crate::syntax::statement::Segment;
use crate::syntax::{Quoting, Written};

impl Parser<'_, '_> {
    /// A line that the loader cannot use counts as a key without a value, which it may be about to become.
    pub(super) fn record_line(&mut self, line: &Line, shape: &Shape) {
        if self.recorder.is_none() {
            return;
        }
        let (names, position) = match shape {
            Shape::Comment => return,
            Shape::Section { name, .. } => (name.clone(), Position::Section),
            Shape::UnclosedSection(opener) => (opener.range().end..line.range.end, Position::Section),
            Shape::Pair { key, .. } => (key.clone(), Position::Key),
            Shape::Unclosed(_) | Shape::Other => (line.range.clone(), Position::Key),
        };
        let segments = self.segments(names, position);
        let Some(recorder) = &mut self.recorder else { return };
        match position {
            Position::Section => recorder.header(segments, line.range.clone()),
            Position::Key => recorder.key(segments, line.range.clone()),
        }
    }

    /// The value of the key just recorded, which starts at `start` with any quote.
    pub(super) fn record_value(&mut self, start: usize, value: &Written) {
        let Some(recorder) = &mut self.recorder else { return };
        let mut end = (value.span().end as usize).max(start);
        if matches!(value, Written::Text(_, Quoting::Quoted)) {
            end = self.text.ceil_char_boundary(end + 1);
        }
        recorder.value(start..end);
        recorder.fragment(value.clone(), false);
    }

    /// A name that is badly formed is kept in one piece.
    fn segments(&mut self, range: Range<usize>, position: Position) -> Vec<Segment> {
        match key::split(self.builder, range.clone(), position) {
            Some(path) => path.iter().map(|word| Segment::new(word, false)).collect(),
            None => {
                let range = trim(self.text, range);
                vec![Segment { name: Name::new(&self.text[range.clone()]), range, in_string: false }]
            }
        }
    }
}
