//! One face of a TrueType or OpenType file, at one weight: its letters, outlines and measures.
//!
//! The font library bounds the work of each glyph, so a damaged one draws nothing and the rest of the face still serves.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use skrifa::font::glyph::GlyphSourceOrder;
use skrifa::font::glyph::outline::{DrawMemory, DrawOptions, OutlineSource, PathContourStart, PathElement};
use skrifa::font::{Blob, Font};
use skrifa::raw::{FontRef, TableProvider};
use skrifa::{GlyphId, Tag};

use super::pairs::Pairs;
use super::shape::Plans;
use crate::assets::AssetError;

/// A font is taken to draw nothing if this many of its first letters have no outline.
const SAMPLED_LETTERS: usize = 256;
/// Each letter may be sought in each of a font's character maps, so a damaged font must not bring thousands.
const MAP_LIMIT: u16 = 64;
/// How many weights of a variable face are kept ready.
const KEPT_WEIGHTS: usize = 16;
const WEIGHT: Tag = Tag::new(b"wght");

pub(super) struct Face {
    /// No other face or bitmap font has it.
    pub id: u64,
    pub font: Font,
    pub plans: Plans,
    pub pairs: Pairs,
    /// How heavy its letters are, where 400 is regular.
    pub weight: f32,
    pub has_colours: bool,
    /// Whether it has another way to draw letters than by their outlines.
    has_pictures: bool,
    /// A bit for each ASCII character that it draws.
    ascii: u128,
    other_weights: Mutex<Vec<Arc<Face>>>,
}

/// A number by which a typeface's glyphs are known in the glyph cache.
pub(super) fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Face {
    /// Reads a face of a font file, and refuses one that would draw nothing.
    pub fn parse(file: Blob, index: u32) -> Result<Self, AssetError> {
        const AGAIN: &str = "copy or download the font again";
        let refuse = |message: &str, help: &str| Err(AssetError::new(message, help));
        let (Ok(raw), Some(font)) = (FontRef::from_index(&file, index), Font::new(file.clone(), index))
        else {
            return refuse("this font is damaged or cut short", AGAIN);
        };
        let records = raw.table_directory().table_records();
        let ends = records.iter().map(|table| u64::from(table.offset()) + u64::from(table.length()));
        if ends.max() > Some(file.len() as u64) {
            return refuse("this font is cut short", AGAIN);
        }
        let has_measures = raw.head().is_ok_and(|head| (16..=16_384).contains(&head.units_per_em()));
        let has_too_many_maps = raw.cmap().is_ok_and(|maps| maps.num_tables() > MAP_LIMIT);
        if !has_measures || raw.hhea().is_err() || raw.maxp().is_err() || has_too_many_maps {
            return refuse("this font is damaged or cut short", AGAIN);
        }
        let has_any = |tags: &[&[u8; 4]]| tags.iter().any(|tag| raw.table_data(Tag::new(tag)).is_some());
        if !has_any(&[b"glyf", b"CFF ", b"CFF2"]) {
            return refuse(
                "this font has only pictures of its letters, and no outlines",
                "choose another font",
            );
        }
        if !font.charmap().has_unicode() {
            return refuse("this font has no Unicode characters", "choose a Unicode version of the font");
        }
        let weight = match font.axes().get_by_tag(WEIGHT) {
            Some(axis) => axis.default_value(),
            None => raw.os2().map_or(400.0, |os2| os2.us_weight_class().into()),
        };
        let has_colours = has_any(&[b"COLR", b"SVG ", b"sbix", b"CBDT"]);
        let has_pictures = has_colours || has_any(&[b"EBDT", b"bdat"]);
        let (plans, pairs, other_weights) = Default::default();
        let mut face = Self {
            id: new_id(),
            font,
            plans,
            pairs,
            weight,
            has_colours,
            has_pictures,
            ascii: 0,
            other_weights,
        };
        if face.is_blank() {
            let message = match has_pictures {
                true => "this is a colour or bitmap font with no outlines, so it would draw nothing",
                false => "this font's letters are empty, so it would draw nothing",
            };
            return refuse(message, "choose a font whose letters are plain outlines");
        }
        face.ascii = (0..128).filter(|&code| face.look_up(code.into())).map(|code: u8| 1 << code).sum();
        Ok(face)
    }

    fn is_blank(&self) -> bool {
        let glyphs = ('!'..=char::MAX).filter_map(|letter| self.font.charmap().map_unicode(letter));
        glyphs.take(SAMPLED_LETTERS).all(|id| self.outline(id.to_u32()).is_empty())
    }

    /// This face as near to a weight as it can come, which is itself unless it is variable.
    pub fn at_weight(self: &Arc<Self>, wanted: f32) -> Arc<Self> {
        let Some(axis) = self.font.axes().get_by_tag(WEIGHT) else { return self.clone() };
        let weight = wanted.max(axis.min_value()).min(axis.max_value());
        if weight == self.weight {
            return self.clone();
        }
        let mut kept = self.other_weights.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept.iter().find(|face| face.weight == weight) {
            return known.clone();
        }
        if kept.len() >= KEPT_WEIGHTS {
            kept.remove(0);
        }
        let font = self.font.instance_builder().variations([(WEIGHT, weight)]).build();
        let (plans, pairs, other_weights) = Default::default();
        let face = Arc::new(Self { id: new_id(), font, plans, pairs, weight, other_weights, ..**self });
        kept.push(face.clone());
        face
    }

    /// Whether it has a glyph for a letter that is more than a picture.
    pub fn has(&self, letter: char) -> bool {
        if letter.is_ascii() { self.ascii >> u32::from(letter) & 1 != 0 } else { self.look_up(letter) }
    }

    fn look_up(&self, letter: char) -> bool {
        let Some(id) = self.font.charmap().map_unicode(letter) else { return false };
        !self.has_pictures || letter.is_whitespace() || !self.outline(id.to_u32()).is_empty()
    }

    /// A measure of the font as a fraction of its size.
    pub fn ems(&self, units: impl Into<f64>) -> f64 {
        units.into() / f64::from(self.font.units_per_em())
    }

    /// How far a glyph moves the pen before any kerning, in the font's units.
    pub fn advance(&self, id: u32) -> f64 {
        self.font.glyph_metrics().h_advance(GlyphId::new(id)).into()
    }

    /// A glyph's outline in the font's units. It is empty if the glyph is damaged.
    pub fn outline(&self, id: u32) -> Vec<PathElement> {
        let mut path = Vec::new();
        let outlines = self.font.outline_glyphs_with(GlyphSourceOrder::BASE_OUTLINES);
        let Some(glyph) = outlines.get(GlyphId::new(id)) else { return path };
        let options = DrawOptions::new().with_contour_start(PathContourStart::ScanForward);
        let Ok(drawn) = glyph.draw(&options, DrawMemory::Scratch, &mut path) else { return Vec::new() };
        // The library moves a glyph whose side bearing disagrees with its points. Released games show it unmoved.
        let is_fixed = glyph.source() == OutlineSource::Glyf && self.font.normalized_coords().is_empty();
        let shift = drawn.x_bearing.filter(|_| is_fixed).unwrap_or(0.0);
        for element in &mut path {
            match element {
                PathElement::MoveTo { x, .. } | PathElement::LineTo { x, .. } => *x += shift,
                PathElement::QuadTo { cx0, x, .. } => (*cx0, *x) = (*cx0 + shift, *x + shift),
                PathElement::CurveTo { cx0, cx1, x, .. } => {
                    (*cx0, *cx1, *x) = (*cx0 + shift, *cx1 + shift, *x + shift);
                }
                PathElement::Close => {}
            }
        }
        path
    }

    /// How far a line reaches above its baseline, and its whole height, in ems.
    pub fn line(&self) -> (f64, f64) {
        let metrics = self.font.metrics();
        let [horizontal, typographic] = [metrics.hhea_line, metrics.typo_line].map(|line| {
            line.map(|line| [line.ascender, line.descender, line.line_gap].map(|it| it.to_f64()))
        });
        let windows = metrics.win_line.map(|line| [line.ascender.to_f64(), line.descender.to_f64(), 0.0]);
        let mut chosen = typographic.filter(|_| metrics.use_typo_metrics).or(horizontal).unwrap_or_default();
        // A font leaves a measure at 0 where it has it in another table.
        for other in [typographic, windows].into_iter().flatten().filter(|_| !metrics.use_typo_metrics) {
            if chosen[0] == 0.0 || chosen[1] == 0.0 {
                let or_other = |at: usize| if chosen[at] == 0.0 { other[at] } else { chosen[at] };
                chosen = [or_other(0), or_other(1), other[2]];
            }
        }
        let (above, below, gap) = (self.ems(chosen[0]), -self.ems(chosen[1]), self.ems(chosen[2]).max(0.0));
        if above <= 0.0 || above + below < 0.5 {
            (0.9, 1.2)
        } else {
            (above + gap / 2.0, above + below + gap)
        }
    }
}

/// The full names of a face of a file and then its family's, in each language that it gives.
pub(super) fn names(file: &[u8], index: u32) -> Vec<String> {
    const FULL: u16 = 4;
    const FAMILY: u16 = 1;
    const MOST_OF_EACH: usize = 16;
    let Ok(table) = FontRef::from_index(file, index).and_then(|font| font.name()) else { return Vec::new() };
    let of_kind = |kind: u16| {
        let records = table.name_record().iter().filter(move |record| record.name_id().to_u16() == kind);
        records.take(MOST_OF_EACH)
    };
    let strings =
        of_kind(FULL).chain(of_kind(FAMILY)).filter_map(|name| name.string(table.string_data()).ok());
    strings.map(|name| name.chars().take(100).collect()).collect()
}
