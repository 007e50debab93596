//! A piece of an author's text that remembers where each of its characters came from.

use std::ops::Range;
use std::sync::Arc;

use crate::source::{FileId, Span};

/// The text of a value, or part of one. Cloning and slicing copy no text.
#[derive(Clone, Debug)]
pub struct Snippet {
    whole: Arc<str>,
    range: Range<u32>,
    file: FileId,
    /// Pairs of an offset in `whole` and the offset in the file from which the text runs on unchanged.
    /// There are none when `whole` is the file's own text.
    anchors: Option<Arc<[(u32, u32)]>>,
}

impl Snippet {
    /// A range of a file's text, as it stands.
    pub fn verbatim(file: FileId, text: &Arc<str>, range: Range<usize>) -> Self {
        Self { whole: text.clone(), range: range.start as u32..range.end as u32, file, anchors: None }
    }

    /// Text that was unescaped or joined from several lines. `anchors` is sorted and starts at offset 0.
    pub fn rebuilt(file: FileId, text: &str, anchors: Vec<(u32, u32)>) -> Self {
        Self { whole: text.into(), range: 0..text.len() as u32, file, anchors: Some(anchors.into()) }
    }

    pub fn text(&self) -> &str {
        &self.whole[self.range.start as usize..self.range.end as usize]
    }

    /// The part at this byte range of [`Self::text`].
    pub fn slice(&self, range: Range<usize>) -> Self {
        let start = self.range.start;
        Self { range: start + range.start as u32..start + range.end as u32, ..self.clone() }
    }

    /// Without the white space at either end.
    pub fn trimmed(&self) -> Self {
        let text = self.text();
        let start = text.len() - text.trim_start().len();
        self.slice(start..start + text.trim().len())
    }

    pub fn span(&self) -> Span {
        self.span_of(0..self.text().len())
    }

    /// Where this byte range of [`Self::text`] is in the file.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let start = self.in_file(self.range.start + range.start as u32);
        let end = self.in_file(self.range.start + range.end as u32);
        Span { file: self.file, start, end: end.max(start) }
    }

    /// Where an offset of the file is in [`Self::text`]; nowhere if it is outside, or in a comment or an escape.
    pub fn offset_of(&self, in_file: usize) -> Option<usize> {
        let in_file = in_file as u32;
        let offset = match &self.anchors {
            None => in_file,
            Some(anchors) => {
                let &(at, start) =
                    anchors[..anchors.partition_point(|&(_, start)| start <= in_file)].last()?;
                at + (in_file - start)
            }
        };
        let inside = offset.checked_sub(self.range.start)? as usize;
        (self.text().is_char_boundary(inside) && self.in_file(offset) == in_file).then_some(inside)
    }

    fn in_file(&self, offset: u32) -> u32 {
        let Some(anchors) = &self.anchors else { return offset };
        let before = &anchors[..anchors.partition_point(|&(at, _)| at <= offset)];
        before.last().map_or(offset, |&(at, in_file)| in_file + (offset - at))
    }
}
