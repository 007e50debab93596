//! The text files of one load, and lines and columns in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::decode::decode;
use super::{Encoding, FileId, Span, Undecodable};

/// Characters are counted ahead at every so many bytes, so that a column in a huge line is quick to find.
const STRIDE: usize = 4096;

/// The text files that a load has read. A clone shares them.
#[derive(Clone, Debug, Default)]
pub struct Sources(Arc<Vec<Arc<SourceFile>>>);

/// A decoded text file.
#[derive(Debug)]
pub struct SourceFile {
    pub path: Arc<str>,
    /// Without a byte order mark; line ends are as they were. Empty if the file is not text.
    pub text: Arc<str>,
    pub encoding: Encoding,
    /// As it was saved. For plain UTF-8 that is the text itself.
    bytes: Arc<[u8]>,
    index: OnceLock<Index>,
}

/// Made when first needed: a file with no problem never needs one.
#[derive(Debug)]
struct Index {
    line_starts: Vec<u32>,
    characters_before_stride: Vec<u32>,
}

impl Sources {
    /// Decodes a file and keeps it. `knows` accepts the names of keys and steps, which tell encodings apart.
    pub fn add(
        &mut self,
        path: Arc<str>,
        bytes: &[u8],
        knows: &dyn Fn(&str) -> bool,
    ) -> (FileId, Option<Undecodable>) {
        let (text, encoding, problem) = decode(&path, bytes, knows);
        let bytes = if bytes == text.as_bytes() { text.clone().into() } else { bytes.into() };
        let file = SourceFile { path, text, encoding, bytes, index: OnceLock::new() };
        let files = Arc::make_mut(&mut self.0);
        files.push(Arc::new(file));
        (FileId(files.len() as u32 - 1), problem)
    }

    /// Every file so far, in the order of their ids.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.0.iter().map(Arc::as_ref)
    }

    /// The text of every file so far.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|file| &*file.text)
    }

    /// The file that [`Self::add`] gave this id.
    pub fn get(&self, file: FileId) -> &SourceFile {
        &self.0[file.0 as usize]
    }

    /// The file with this id, if it is one of these.
    pub fn try_get(&self, file: FileId) -> Option<&SourceFile> {
        self.0.get(file.0 as usize).map(Arc::as_ref)
    }

    /// The id of the file with exactly this path.
    pub fn find(&self, path: &str) -> Option<FileId> {
        self.0.iter().position(|file| *file.path == *path).map(|at| FileId(at as u32))
    }

    pub fn path(&self, file: FileId) -> &Arc<str> {
        &self.get(file).path
    }

    pub fn text(&self, span: Span) -> &str {
        self.try_get(span.file).map_or("", |file| &file.text[file.range(span)])
    }
}

impl SourceFile {
    /// The span as a range that is safe to slice [`Self::text`] with.
    pub fn range(&self, span: Span) -> Range<usize> {
        let start = self.text.floor_char_boundary(span.start as usize);
        start..self.text.ceil_char_boundary(span.end as usize).max(start)
    }

    /// The line and the column of a byte of the text, both from 1. Columns count characters.
    pub fn line_column(&self, offset: u32) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset as usize);
        let starts = &self.index().line_starts;
        let line = starts.partition_point(|&start| start as usize <= offset);
        (line, self.characters_before(offset) - self.characters_before(starts[line - 1] as usize) + 1)
    }

    /// The bytes of a line, counted from 1, without its line end.
    pub fn line_range(&self, line: usize) -> Option<Range<usize>> {
        let starts = &self.index().line_starts;
        let start = *starts.get(line.checked_sub(1)?)? as usize;
        let end = starts.get(line).map_or(self.text.len(), |&next| next as usize);
        Some(start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len())
    }

    /// Where a span is in the file as it was saved.
    pub fn original_range(&self, span: Span) -> Range<usize> {
        let range = self.range(span);
        self.encoding.original_offset(&self.bytes, range.start)
            ..self.encoding.original_offset(&self.bytes, range.end)
    }

    /// The file's bytes with one span replaced and no other byte changed, or `None` if its encoding cannot
    /// spell the new text.
    pub fn rewritten(&self, span: Span, text: &str) -> Option<Vec<u8>> {
        let range = self.original_range(span);
        Some([&self.bytes[..range.start], &self.encoding.encode(text)?, &self.bytes[range.end..]].concat())
    }

    fn characters_before(&self, offset: usize) -> usize {
        let stride = offset / STRIDE;
        let rest = &self.text.as_bytes()[stride * STRIDE..offset];
        (self.index().characters_before_stride[stride] + count_characters(rest)) as usize
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line =
                |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
            let starts = (0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1);
            let counts = bytes.chunks(STRIDE).scan(0, |total, chunk| {
                *total += count_characters(chunk);
                Some(*total)
            });
            Index {
                line_starts: [0].into_iter().chain(starts).collect(),
                characters_before_stride: [0].into_iter().chain(counts).collect(),
            }
        })
    }
}

/// How many characters start in these bytes of UTF-8.
fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}
