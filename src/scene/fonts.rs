//! Loads the fonts that are more than one file: a list of fallbacks, and a BMFont with its pictures.

use std::sync::Arc;

use super::library::{Asset, FILE_LIMIT, LibraryBuilder};
use crate::assets::{AssetError, Font};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::FileKind;
use crate::source::{Found, Span, TEXT_LIMIT};

const COMMAS: [char; 3] = [',', '，', '、'];

impl LibraryBuilder<'_, '_> {
    /// The font that a list of files makes. Nothing if `written` names one file, which may have a comma in its name.
    pub(super) fn font_list(
        &mut self,
        written: &str,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Option<Asset> {
        let mut ends: Vec<usize> = written.match_indices(COMMAS).map(|(at, _)| at).collect();
        if ends.is_empty() || self.is_file(written, span) {
            return None;
        }
        if ends.len() >= Font::MOST_FILES {
            let message = format!("this list is over the limit of {} fonts", Font::MOST_FILES);
            problems.push(Diagnostic::error(span, message).help("keep the fonts that the game's texts need"));
            return Some(Asset::Missing);
        }
        ends.push(written.len());
        let (mut fonts, mut start, mut is_sound) = (Vec::new(), 0, true);
        while let Some(&nearest) = ends.iter().find(|&&end| end >= start) {
            let name = |end: usize| written[start..end].trim().trim_matches(['"', '“', '”', '[', ']']);
            // The longest name that is a file's wins, so a name with a comma may be listed too.
            let mut longer = ends.iter().copied().filter(|&end| end > nearest).rev();
            let end = longer.find(|&end| self.is_file(name(end), span)).unwrap_or(nearest);
            if !name(end).is_empty() {
                match self.fetch(FileKind::Font, name(end), span, problems).asset {
                    Asset::Font(font) => fonts.push(font),
                    _ => is_sound = false,
                }
            }
            start = end + written[end..].chars().next().map_or(1, char::len_utf8);
        }
        Some(if is_sound { Asset::Font(Arc::new(Font::chain(&fonts))) } else { Asset::Missing })
    }

    fn is_file(&mut self, written: &str, span: Span) -> bool {
        // With a limit of 0 bytes, this only asks whether there is such a file.
        !self.reader.find(written, self.sources.path(span.file), 0).is_err_and(|why| why.missing)
    }

    /// Reads a BMFont file and the pictures that it names.
    pub(super) fn bitmap_font(&mut self, found: &Found) -> Result<Font, AssetError> {
        if found.bytes.len() > TEXT_LIMIT {
            return Err(AssetError::new("this font is over the limit of 16 MiB", "export fewer characters"));
        }
        Font::parse_bitmap(&found.bytes, &mut |written| {
            // An export may name a picture by where it was on the artist's machine, so its bare name is tried too.
            let bare = written.rsplit(['/', '\\']).next().unwrap_or(written);
            let page =
                [written, bare].into_iter().find_map(|it| self.reader.find(it, &found.path, FILE_LIMIT).ok());
            let decoded =
                page.map(|page| self.decode(FileKind::Image, &page).map_err(|bad| bad.within(written)));
            match decoded.transpose()? {
                Some(Asset::Image(image)) => Ok(image),
                _ => Err(AssetError::new(
                    format!("cannot find its image `{written}`"),
                    "put all the images of a bitmap font beside it",
                )),
            }
        })
    }
}
