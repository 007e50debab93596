//! Fonts, and which of them draws each character.

use std::fmt;
use std::sync::Arc;

use ttf_parser::{Face, GlyphId, Tag};
use unicode_width::UnicodeWidthChar;

use super::kerning::Kerning;
use super::{composites, subroutines};
use crate::assets::AssetError;

/// A font is taken to draw nothing if this many of its first letters have no outline.
const SAMPLED_LETTERS: usize = 256;

/// A typeface. What it lacks is drawn from the built-in fonts. Cheap to clone.
#[derive(Clone, Default)]
pub struct Font {
    /// The author's file, known to parse.
    own: Option<Arc<[u8]>>,
}

impl Font {
    /// Noto Sans, and Unifont for Chinese and whatever else Noto Sans lacks.
    pub fn builtin() -> Self {
        Self::default()
    }

    /// Reads a TrueType or OpenType font, or the first font of a collection.
    pub fn parse(bytes: &[u8]) -> Result<Self, AssetError> {
        const AGAIN: &str = "copy or download the font again";
        const OTHER: &str = "use a .ttf, .otf or .ttc file";
        let refuse = |message: &str, help: &str| Err(AssetError::new(message, help));
        match bytes.first_chunk() {
            Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => {}
            Some(b"wOFF" | b"wOF2") => {
                return refuse("this is a web font (WOFF), which cannot be read", OTHER);
            }
            Some(b"PK\x03\x04") => {
                return refuse("this is a zip archive, not a font", "unpack the font from it");
            }
            Some(b"info" | b"BMF\x03" | b"STAR" | b"\x01fcp") => {
                return refuse("this is a bitmap font (BMFont, BDF or PCF), which cannot be read", OTHER);
            }
            Some(b"%!PS" | [0x80, 1, ..]) => {
                return refuse("this is a Type 1 font, which cannot be read", OTHER);
            }
            _ => return refuse("this file is not a font that can be read", OTHER),
        }
        let Ok(face) = Face::parse(bytes, 0) else {
            return refuse("this font is damaged or cut short", AGAIN);
        };
        let ends =
            face.raw_face().table_records.into_iter().map(|it| u64::from(it.offset) + u64::from(it.length));
        if ends.max() > Some(bytes.len() as u64) {
            return refuse("this font is cut short", AGAIN);
        }
        let tables = face.tables();
        if tables.cff2.is_some() {
            return refuse(
                "this is a variable OTF font, which cannot be read",
                "use its .ttf, or one of its fixed weights",
            );
        }
        if tables.glyf.is_none() && tables.cff.is_none() {
            return refuse(
                "this font has only pictures of its letters, and no outlines",
                "choose another font",
            );
        }
        if !tables.cmap.is_some_and(|map| map.subtables.into_iter().any(|table| table.is_unicode())) {
            return refuse("this font has no Unicode characters", "choose a Unicode version of the font");
        }
        let program = face.raw_face().table(Tag::from_bytes(b"CFF "));
        let is_quick_to_search = tables.cmap.is_some_and(|map| map.subtables.len() <= 64);
        if !is_quick_to_search
            || !composites::are_within_limit(&face)
            || !program.is_none_or(subroutines::are_within_limit)
        {
            return refuse("this font is damaged: its letters have broken or endless parts", AGAIN);
        }
        let glyphs = ('!'..=char::MAX).filter_map(|letter| face.glyph_index(letter)).filter(|id| id.0 != 0);
        if !glyphs.take(SAMPLED_LETTERS).any(|id| face.glyph_bounding_box(id).is_some()) {
            let message = match has_pictures(&face) {
                true => "this is a colour or bitmap font with no outlines, so it would draw nothing",
                false => "this font's letters are empty, so it would draw nothing",
            };
            return refuse(message, "choose a font whose letters are plain outlines");
        }
        Ok(Self { own: Some(bytes.into()) })
    }

    /// What the file asks for and does not get.
    pub fn warning(&self) -> Option<AssetError> {
        has_colours(&Face::parse(self.own.as_deref()?, 0).ok()?).then(|| {
            AssetError::new(
                "this is a colour font, and only its plain outlines are drawn",
                "the built-in font stands in for letters that have none; use images for coloured signs",
            )
        })
    }

    /// The author's file; the built-in font has none.
    pub fn file(&self) -> Option<&Arc<[u8]>> {
        self.own.as_ref()
    }

    /// Opens the font and its fallback, which only finds their tables and is quick.
    pub(super) fn faces(&self) -> Faces<'_> {
        let files = self.own.as_deref().into_iter().chain([ttf_noto_sans::REGULAR]);
        Faces(files.filter_map(|file| Face::parse(file, 0).ok()).collect())
    }
}

fn has_colours(face: &Face<'_>) -> bool {
    let tables = face.tables();
    tables.colr.is_some() || tables.svg.is_some() || tables.sbix.is_some() || tables.cbdt.is_some()
}

/// Whether a font has another way to draw letters than by their outlines.
fn has_pictures(face: &Face<'_>) -> bool {
    has_colours(face) || face.tables().ebdt.is_some() || face.tables().bdat.is_some()
}

/// A face's glyph for a letter, unless it has none or only a picture.
fn outlined_glyph(face: &Face<'_>, letter: char) -> Option<GlyphId> {
    let id = face.glyph_index(letter).filter(|id| id.0 != 0)?;
    (!has_pictures(face) || letter.is_whitespace() || face.glyph_bounding_box(id).is_some()).then_some(id)
}

/// Fonts are equal when one is a clone of the other.
impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        self.own.as_ref().map(|own| own.as_ptr()) == other.own.as_ref().map(|own| own.as_ptr())
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if self.own.is_some() { "Font(own)" } else { "Font(built in)" })
    }
}

/// What draws a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Glyph {
    Blank,
    Outline {
        face: u8,
        id: u16,
    },
    /// A character of Unifont, whose glyphs are bitmaps 16 texels high.
    Unifont(char),
}

/// The outline fonts in the order that they are tried. The last is the built-in one.
pub(super) struct Faces<'a>(pub Vec<Face<'a>>);

/// A font's measure as a fraction of its size.
pub(super) fn ems(face: &Face<'_>, units: impl Into<f64>) -> f64 {
    units.into() / f64::from(face.units_per_em())
}

impl Faces<'_> {
    /// The glyph for a character, and how far it moves the pen, in ems.
    pub fn glyph(&self, letter: char) -> (Glyph, f64) {
        match letter {
            '\t' => return (Glyph::Blank, self.glyph(' ').1 * 4.0),
            // Soft hyphens, joiners, direction marks, variation selectors and byte order marks.
            '\u{AD}'
            | '\u{200B}'..='\u{200F}'
            | '\u{2028}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}'
            | '\u{FE00}'..='\u{FE0F}'
            | '\u{FEFF}' => return (Glyph::Blank, 0.0),
            _ if letter.is_control() => return (Glyph::Blank, 0.0),
            _ => {}
        }
        let outline = |face: usize, id: GlyphId| {
            let advance = ems(&self.0[face], self.0[face].glyph_hor_advance(id).unwrap_or(0));
            (Glyph::Outline { face: face as u8, id: id.0 }, advance)
        };
        let mut found = self.0.iter().map(|face| outlined_glyph(face, letter)).enumerate();
        if let Some((face, id)) = found.find_map(|(face, id)| Some((face, id?))) {
            return outline(face, id);
        }
        match unifont::get_glyph(letter) {
            // Unifont shows marks beside a dotted ring, as a chart does.
            _ if letter.width() == Some(0) => (Glyph::Blank, 0.0),
            Some(bitmap) => (Glyph::Unifont(letter), bitmap.get_width() as f64 / 16.0),
            None => outline(self.0.len() - 1, GlyphId(0)),
        }
    }

    /// Each face's kerning, in the order of the faces.
    pub fn kerning(&self) -> Vec<Kerning<'_>> {
        self.0.iter().map(Kerning::of).collect()
    }

    /// How far a line reaches above its baseline, and its whole height, in ems.
    pub fn line(&self) -> (f64, f64) {
        let face = &self.0[0];
        let (above, below) = (ems(face, face.ascender()), -ems(face, face.descender()));
        let gap = ems(face, face.line_gap()).max(0.0);
        if above <= 0.0 || above + below < 0.5 {
            (0.9, 1.2)
        } else {
            (above + gap / 2.0, above + below + gap)
        }
    }
}
