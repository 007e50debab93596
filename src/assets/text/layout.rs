//! Places the letters of a text.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;
use unicode_bidi::BidiInfo;

use super::caret::{Row, Stop};
use super::font::{Font, Glyph, Typefaces};
use super::letters::{Letters, Source, Style};
use super::ruby::{self, Ruby};
use super::shape::Shaped;
use super::styling::Styling;
use super::wrap;
use crate::assets::Image;
use crate::math::{Rect, Vec2};

/// Characters past this many are left out.
const LENGTH_LIMIT: usize = 65_536;
pub(super) const SIZE_LIMIT: f64 = 8192.0;
/// From this size up, units are taken for pixels and lines are set on whole ones, which keeps them sharp.
const SNAPPED_FROM: f64 = 8.0;
/// How much of an image's height is above the baseline, as with a Chinese character.
const IMAGE_ABOVE: f64 = 0.875;

/// Which edges of the lines line up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

impl Align {
    /// How much of the spare width lies to the left.
    pub fn fraction(self) -> f64 {
        match self {
            Self::Left => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
        }
    }
}

/// How a text is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The font's em: the width of a Chinese character.
    pub size: f64,
    /// From 1 to 1000, where 400 is regular and 700 bold.
    pub weight: f64,
    pub align: Align,
    /// Whether a paragraph that runs from right to left lines up at the right, whatever `align` says.
    pub follows_direction: bool,
    /// The width at which lines break. It is then the width of the layout too.
    pub wrap: Option<f64>,
    /// How far the outline reaches outside the letters. It does not move them.
    pub outline: f64,
    /// The distance between lines, as a multiple of the font's own.
    pub line_spacing: f64,
}

impl Default for TextStyle {
    fn default() -> Self {
        let (align, follows_direction) = (Align::Left, false);
        Self {
            size: 16.0,
            weight: 400.0,
            align,
            follows_direction,
            wrap: None,
            outline: 0.0,
            line_spacing: 1.0,
        }
    }
}

/// A glyph in its place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub glyph: Glyph,
    /// The left end of its baseline.
    pub origin: Vec2,
    /// Which of the text's characters reveals it: the first of its cluster.
    pub index: u32,
    /// A place among the layout's styles.
    pub style: u32,
    pub is_thickened: bool,
}

/// An image among the letters, with an `index` and a `style` as a glyph has.
#[derive(Clone)]
pub(super) struct PlacedImage {
    pub image: Arc<Image>,
    pub place: Rect,
    pub index: u32,
    pub style: u32,
}

/// A text whose letters have their places.
#[derive(Clone, Default)]
pub struct Layout {
    pub(super) typefaces: Typefaces,
    pub(super) styles: SmallVec<[Style; 1]>,
    pub(super) glyphs: Vec<Placed>,
    pub(super) images: Vec<PlacedImage>,
    pub(super) rows: SmallVec<[Row; 1]>,
    /// One for each cluster, in the text's order.
    pub(super) stops: Vec<Stop>,
    pub(super) outline: f64,
    size: Vec2,
    natural_width: f64,
    characters: usize,
}

/// `value` between 0 and `most`; 0 if it is not a number.
pub(super) fn within(value: f64, most: f64) -> f64 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}

impl Font {
    /// Sets `text` in lines. Measures that make no sense are clamped.
    pub fn layout(&self, text: &str, style: &TextStyle) -> Layout {
        self.layout_styled(text, &Styling::default(), style)
    }

    /// The same, with what markup adds.
    pub fn layout_styled(&self, text: &str, styling: &Styling, style: &TextStyle) -> Layout {
        let text = &text[..text.char_indices().nth(LENGTH_LIMIT).map_or(text.len(), |(at, _)| at)];
        let mut letters = Letters::new(self, text, styling, style);
        let mut glyphs = letters.shape(text, styling);
        let rubies = letters.set_rubies(self, styling, style, &mut glyphs);
        let em = letters.styles[0].em;
        let snap = |length: f64| if em < SNAPPED_FROM { length } else { length.round() };
        // Even sides leave a text on whole pixels when it is placed by its centre.
        let even = |length: f64| if em < SNAPPED_FROM { length } else { (length / 2.0).ceil() * 2.0 };

        let wrap = style.wrap.filter(|wrap| *wrap > 0.0 && *wrap < 1e9);
        let lines = wrap::lines(text, &letters.letters, wrap.unwrap_or(f64::INFINITY));
        // An empty `sum` is -0, and whether `max` takes that or 0 differs between processors.
        let width_of =
            |line: &Range<usize>| letters.letters[line.clone()].iter().fold(0.0, |sum, it| sum + it.advance);
        let natural_width = even(lines.iter().map(width_of).fold(0.0, f64::max));
        let width = wrap.unwrap_or(natural_width);
        let pitch_of = |height: f64| snap(height * within(style.line_spacing, 100.0));
        let pitch = pitch_of(letters.typefaces[0].line().1 * em);

        let setter = Setter { letters: &letters, glyphs: &glyphs, rubies: &rubies, styling };
        let mut layout = Layout::default();
        layout.glyphs.reserve(glyphs.len());
        layout.stops.reserve(letters.letters.len());
        // How much further down a line is for the taller ones above it.
        let mut pushed = 0.0;
        let byte_at = |letter: usize| letters.letters.get(letter).map_or(text.len(), |it| it.byte as usize);
        for (number, line) in lines.iter().enumerate() {
            let is_reversed = letters.is_reversed_at(byte_at(line.start));
            let own_width: f64 = width_of(line);
            let left = match if is_reversed && style.follows_direction { Align::Right } else { style.align } {
                Align::Left => 0.0,
                Align::Center => (width - own_width) / 2.0,
                Align::Right => width - own_width,
            };
            let ((above, height), top) = (setter.line_height(line), pitch * number as f64 + pushed);
            pushed += pitch_of(height) - pitch;
            let next = lines.get(number + 1).map_or(letters.letters.len(), |next| next.start);
            let row = Row {
                bytes: byte_at(line.start)..byte_at(next),
                left: snap(left),
                width: own_width,
                top,
                baseline: snap(above) + top,
                height: snap(height),
                is_reversed,
            };
            setter.place_line(line.clone(), next, &row, &mut layout);
            layout.size = Vec2::new(width, even(row.height + top));
            layout.rows.push(row);
        }
        Layout {
            characters: letters.letters.len(),
            typefaces: letters.typefaces,
            styles: letters.styles,
            outline: within(style.outline, SIZE_LIMIT),
            natural_width,
            ..layout
        }
    }
}

/// Puts shaped letters on their lines.
struct Setter<'a> {
    letters: &'a Letters,
    glyphs: &'a [Shaped],
    rubies: &'a [Ruby],
    styling: &'a Styling,
}

impl Setter<'_> {
    /// The rubies whose letters start on a line.
    fn rubies_on(&self, line: &Range<usize>) -> &[Ruby] {
        let before = |letter: usize| self.rubies.partition_point(|ruby| ruby.letters.start < letter);
        &self.rubies[before(line.start)..before(line.end)]
    }

    /// How far a line reaches above its baseline, and its whole height. These are the first typeface's, unless larger
    /// letters, ruby or another of the author's typefaces need more. The built-in fonts never change a line.
    fn line_height(&self, line: &Range<usize>) -> (f64, f64) {
        let Letters { letters, typefaces, styles, family, .. } = self.letters;
        let measures = |face: usize, em: f64| {
            let (above, height) = typefaces[face].line();
            (above * em, height * em)
        };
        let (mut above, mut height) = measures(0, styles[0].em);
        let mut make_room = |(its_above, its_height): (f64, f64)| {
            let further_below = (its_height - its_above) - (height - above);
            height += (its_above - above).max(0.0) + further_below.max(0.0);
            above = above.max(its_above);
        };
        for at in line.clone() {
            let face = match letters[at].source {
                Source::Typeface(face) if usize::from(face) % family < family - 1 => face.into(),
                _ => 0,
            };
            if face != 0 || self.letters.em_of(at) > styles[0].em {
                make_room(measures(face, self.letters.em_of(at)));
            }
        }
        for ruby in self.rubies_on(line) {
            let reach = ruby::REACH * self.letters.em_of(ruby.letters.start);
            make_room((reach, reach));
        }
        (above, height)
    }

    /// Places the letters of a line. Those from its end up to `next` are the spaces that hang beyond it.
    fn place_line(&self, line: Range<usize>, next: usize, row: &Row, layout: &mut Layout) {
        let letters = &self.letters.letters;
        let starts: SmallVec<[usize; 32]> =
            (line.start..next).filter(|&at| at == line.start || !letters[at].is_joined).collect();
        let cluster = |at: usize| starts[at]..starts.get(at + 1).copied().unwrap_or(next);
        let shown = starts.partition_point(|&start| start < line.end);
        let mut order: SmallVec<[usize; 32]> = (0..shown).collect();
        if letters[line.clone()].iter().any(|letter| letter.level.number() > 0) {
            let levels: Vec<_> = starts[..shown].iter().map(|&start| letters[start].level).collect();
            order = BidiInfo::reorder_visual(&levels).into();
        }
        let first_stop = layout.stops.len();
        layout.stops.extend(starts.iter().map(|&start| Stop { byte: letters[start].byte, edges: [0.0; 2] }));
        let mut pen = Vec2::new(row.left, row.baseline);
        for at in order {
            let left = pen.x;
            for letter in cluster(at) {
                self.place_letter(letter, starts[at] as u32, pen, layout);
                pen.x += letters[letter].advance;
            }
            let edges = if letters[starts[at]].level.is_rtl() { [pen.x, left] } else { [left, pen.x] };
            layout.stops[first_stop + at].edges = edges.map(|edge| edge as f32);
        }
        let (mut edge, way) = if row.is_reversed { (row.left, -1.0) } else { (pen.x, 1.0) };
        for at in shown..starts.len() {
            let after = edge + way * letters[starts[at]].advance;
            layout.stops[first_stop + at].edges = [edge as f32, after as f32];
            edge = after;
        }
        for ruby in self.rubies_on(&line) {
            let before =
                |letter: usize| first_stop + starts[..shown].partition_point(|&start| start < letter);
            let below = &layout.stops[before(ruby.letters.start)..before(ruby.letters.end)];
            let edges = || below.iter().flat_map(|stop| stop.edges);
            let Some((left, right)) = edges().reduce(f32::min).zip(edges().reduce(f32::max)) else {
                continue;
            };
            let middle = Vec2::new(f64::from(left + right) / 2.0, row.baseline);
            layout.glyphs.extend(ruby.glyphs.iter().map(|it| Placed { origin: it.origin + middle, ..*it }));
        }
    }

    fn place_letter(&self, at: usize, index: u32, pen: Vec2, layout: &mut Layout) {
        let letter = &self.letters.letters[at];
        let (style, is_thickened) = (letter.style.into(), self.letters.is_thickened(letter));
        for &Shaped { glyph, offset } in
            &self.glyphs[letter.glyphs.start as usize..letter.glyphs.end as usize]
        {
            layout.glyphs.push(Placed { glyph, origin: pen + offset, index, style, is_thickened });
        }
        if let Source::Image(image) = letter.source {
            let (image, em) = (self.styling.images[usize::from(image)].1.clone(), self.letters.em_of(at));
            let middle = pen + Vec2::new(letter.advance / 2.0, (0.5 - IMAGE_ABOVE) * em);
            let place = Rect::around(middle, image.size() * (em / image.size().y.max(1.0)));
            layout.images.push(PlacedImage { image, place, index, style });
        }
    }
}

impl Layout {
    /// The size of the box that the lines are set in. Outlines and tall accents may reach outside it.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The same, but only as wide as the widest line.
    pub fn natural_size(&self) -> Vec2 {
        Vec2::new(self.natural_width, self.size.y)
    }

    /// How many characters there are to reveal, spaces and line ends included.
    pub fn characters(&self) -> usize {
        self.characters
    }

    /// How far the letters may reach beyond the layout.
    pub fn margin(&self) -> f64 {
        self.styles.iter().map(|style| style.em).fold(0.0, f64::max) + self.outline
    }
}

impl std::fmt::Debug for Layout {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Layout of {} characters", self.characters)
    }
}
