//! Splits a text into letters, and finds for each its style, its direction and the typeface that has it.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

use super::font::{Font, Typeface, Typefaces};
use super::layout::{SIZE_LIMIT, TextStyle, within};
use super::styling::{RunStyle, Styling};
use crate::source::composed;

/// From this weight up, letters are bold.
const BOLD: f32 = 600.0;

/// Where a character's glyph comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Source {
    /// It takes no room and draws nothing.
    #[default]
    Nowhere,
    Tab,
    /// A place among the text's typefaces.
    Typeface(u8),
    Unifont,
    /// No font has it, so the built-in one's empty box stands for it.
    Missing,
    /// A place among the text's images.
    Image(u16),
}

/// A character. One that is not joined, with those that are joined to it, is a *cluster*: what a reader takes for
/// one letter, such as a consonant with its vowel signs, or a ligature. Lines break, carets stand and `reveal` stops
/// only between clusters.
#[derive(Clone, Debug)]
pub(super) struct Letter {
    pub letter: char,
    /// Where it is in the text.
    pub byte: u32,
    pub is_joined: bool,
    /// Whether a line should not start with it, though it is a cluster of its own.
    pub stays: bool,
    pub level: Level,
    /// A place among the text's styles.
    pub style: u16,
    pub source: Source,
    /// How far it moves the pen.
    pub advance: f64,
    /// Places among the text's glyphs. The first letter of a cluster usually has them all.
    pub glyphs: Range<u32>,
}

impl Letter {
    pub fn new(byte: usize, letter: char) -> Self {
        let (is_joined, stays, style, source, advance, glyphs) = Default::default();
        Self {
            letter,
            byte: byte as u32,
            is_joined,
            stays,
            level: Level::ltr(),
            style,
            source,
            advance,
            glyphs,
        }
    }
}

/// A [`RunStyle`] with what it leaves to the whole text filled in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub run: RunStyle,
    pub em: f64,
    pub weight: f32,
}

/// A text's letters, and all that they point to.
pub(super) struct Letters {
    pub letters: Vec<Letter>,
    /// The first is that of the whole text.
    pub styles: SmallVec<[Style; 1]>,
    /// The font's typefaces, and then the same again in bold if any letter is.
    pub typefaces: Typefaces,
    /// How many typefaces there are of each weight.
    pub family: usize,
    /// The bytes of each paragraph that runs from right to left.
    pub reversed_paragraphs: Vec<Range<usize>>,
}

impl Letters {
    pub fn new(font: &Font, text: &str, styling: &Styling, whole: &TextStyle) -> Self {
        let weight = within(whole.weight, 1000.0).round() as f32;
        let bold_weight = (weight + 300.0).max(700.0);
        let resolved = |run: RunStyle| Style {
            run,
            em: within(run.size.unwrap_or(whole.size), SIZE_LIMIT),
            weight: if run.is_bold { bold_weight } else { weight },
        };
        let mut styles: SmallVec<[Style; 1]> = smallvec![resolved(RunStyle::default())];
        styles.extend(styling.runs.iter().take(usize::from(u16::MAX)).map(|&(_, run)| resolved(run)));
        let mut typefaces = font.typefaces(weight);
        let family = typefaces.len();
        if styles.iter().any(|style| style.run.is_bold) {
            typefaces.extend(font.typefaces(bold_weight));
        }
        let mut letters = Vec::with_capacity(text.len());
        letters.extend(text.char_indices().map(|(byte, letter)| Letter::new(byte, letter)));
        let mut found = Self { letters, styles, typefaces, family, reversed_paragraphs: Vec::new() };
        if text.is_ascii() {
            (0..text.len()).for_each(|at| found.find_cluster(&text[at..=at], at, styling));
        } else {
            let mut first = 0;
            for cluster in text.graphemes(true) {
                found.find_cluster(cluster, first, styling);
                first += cluster.chars().count();
            }
            found.find_directions(text);
        }
        found
    }

    /// The typefaces that letters of a style are sought in.
    pub fn family_of(&self, style: &Style) -> Range<usize> {
        let first = if style.run.is_bold { self.family } else { 0 };
        first..first + self.family
    }

    /// Whether a letter should be bold and its typeface is not, so that it must be drawn thicker.
    pub fn is_thickened(&self, letter: &Letter) -> bool {
        self.styles[usize::from(letter.style)].weight >= BOLD
            && match letter.source {
                Source::Typeface(face) => match &self.typefaces[usize::from(face)] {
                    Typeface::Outlines(face) => face.weight < BOLD,
                    Typeface::Bitmap(_) => true,
                },
                Source::Unifont | Source::Missing => true,
                Source::Nowhere | Source::Tab | Source::Image(_) => false,
            }
    }

    /// Gives the letters of one cluster their style and their source. They share a typeface if any has them all.
    fn find_cluster(&mut self, cluster: &str, first: usize, styling: &Styling) {
        let byte = self.letters[first].byte as usize;
        let style = styling.runs.partition_point(|run| run.0 <= byte).min(self.styles.len() - 1);
        let family = self.family_of(&self.styles[style]);
        let typefaces = &self.typefaces;
        let having = |test: &dyn Fn(&Typeface) -> bool| {
            family.clone().find(|&at| test(&typefaces[at])).map(|at| Source::Typeface(at as u8))
        };
        let mut shared = None;
        if cluster.chars().nth(1).is_some() && !cluster.starts_with(is_invisible) {
            let has_all =
                |face: &Typeface, text: &str| text.chars().all(|it| is_invisible(it) || face.has(it));
            let joined = composed(cluster);
            shared = having(&|face| {
                has_all(face, cluster) || matches!(face, Typeface::Outlines(_)) && has_all(face, &joined)
            });
        }
        let image = styling.images.binary_search_by_key(&byte, |image| image.0).ok();
        for (at, own) in self.letters[first..][..cluster.chars().count()].iter_mut().enumerate() {
            let letter = own.letter;
            (own.is_joined, own.style) = (at > 0, style as u16);
            own.source = match (image, shared) {
                (Some(image), _) if at == 0 => Source::Image(image as u16),
                (None, Some(shared)) => shared,
                _ if letter == '\t' => Source::Tab,
                _ if is_invisible(letter) => Source::Nowhere,
                _ => having(&|face| face.has(letter)).unwrap_or_else(|| last_resort(letter)),
            };
        }
    }

    fn find_directions(&mut self, text: &str) {
        use BidiClass::{AL, AN, R, RLE, RLI, RLO};
        if !text.chars().any(|it| it >= '\u{590}' && matches!(bidi_class(it), R | AL | AN | RLE | RLI | RLO))
        {
            return;
        }
        let found = BidiInfo::new(text, None);
        let mut level = Level::ltr();
        for letter in &mut self.letters {
            if !letter.is_joined {
                level = found.levels[letter.byte as usize];
            }
            letter.level = level;
        }
        let reversed = found.paragraphs.into_iter().filter(|paragraph| paragraph.level.is_rtl());
        self.reversed_paragraphs = reversed.map(|paragraph| paragraph.range).collect();
    }

    /// Whether the paragraph at a byte of the text runs from right to left.
    pub fn is_reversed_at(&self, byte: usize) -> bool {
        let after = self.reversed_paragraphs.partition_point(|paragraph| paragraph.end <= byte);
        self.reversed_paragraphs.get(after).is_some_and(|paragraph| paragraph.contains(&byte))
    }
}

/// Controls, soft hyphens, joiners, direction marks, variation selectors and byte order marks.
pub(super) fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || matches!(
            letter,
            '\u{AD}'
                | '\u{61C}'
                | '\u{200B}'..='\u{200F}'
                | '\u{2028}'..='\u{202E}'
                | '\u{2060}'..='\u{206F}'
                | '\u{FE00}'..='\u{FE0F}'
                | '\u{FEFF}'
                | '\u{E0100}'..='\u{E01EF}'
        )
}

/// The source of a letter that no typeface has.
fn last_resort(letter: char) -> Source {
    match unifont::get_glyph(letter) {
        // Unifont shows marks beside a dotted ring, as a chart does.
        _ if letter.width() == Some(0) => Source::Nowhere,
        Some(_) => Source::Unifont,
        None => Source::Missing,
    }
}
