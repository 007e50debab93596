//! Turns a layout into pixels.

use std::collections::HashMap;
use std::sync::Arc;

use super::glyph_cache::{GlyphCache, PHASES};
use super::layout::{Layout, within};
use super::mask::{Mask, Window, added, multiplied};
use super::outline::spread;
use crate::assets::{Image, Sprite, premultiply};
use crate::math::{Color, Rect, Vec2, mix, sin_cos};

/// A text's sprite is cut off at the right and the bottom past these.
const SIDE_LIMIT: i64 = 8192;
const AREA_LIMIT: i64 = 8 << 20;
/// Letters may lie on top of one another, so the pixels visited are bounded too.
pub(super) const WORK_LIMIT: usize = 64 << 20;
/// The same for reading all the different glyphs of a text, enough for thousands of Chinese characters.
const READING_LIMIT: usize = 128 << 20;
/// How far a waving letter rises, and how far a shaking one strays, in ems.
const WAVE: f64 = 0.125;
const SHAKE: f64 = 0.07;
const SHAKES_A_SECOND: f64 = 20.0;

/// All that a layout's pixels depend on.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    /// Pixels to a unit.
    pub scale: f64,
    pub fill: Color,
    pub outline: Color,
    /// How many characters show.
    pub revealed: usize,
    /// In seconds, for letters that wave or shake.
    pub time: f64,
}

/// A glyph of the cache at the pixel `x`, `y`, and `phase` fractions of a pixel to its right.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub glyph: usize,
    pub x: i64,
    pub y: i64,
    pub phase: i64,
    pub color: Color,
}

/// A text whose glyphs have their pixels chosen, ready to be painted whole or in pieces.
pub struct Drawing<'a> {
    pub(super) cache: &'a GlyphCache,
    /// Those that are revealed.
    pub(super) stamps: Vec<Stamp>,
    /// The pixels of the whole text, revealed or not.
    pub(super) window: Window,
    /// Whether the limits have made that smaller.
    pub(super) is_cut: bool,
    pub(super) appearance: Appearance,
    /// The width of the outline, in pixels.
    pub(super) reach: f64,
}

impl Layout {
    /// The largest scale, up to `wanted`, at which the whole text is within the limits of `rasterize`.
    pub fn fitting_scale(&self, wanted: f64) -> f64 {
        let margin = self.outline + self.margin();
        let (width, height) = (self.size().x + margin, self.size().y + margin);
        let by_area = (AREA_LIMIT as f64 * 0.95 / (width * height)).sqrt();
        wanted.min(by_area).min((SIDE_LIMIT - 8) as f64 / width.max(height))
    }

    /// Whether any of it waves or shakes.
    pub fn is_moving(&self) -> bool {
        self.styles.iter().any(|style| style.run.waves || style.run.shakes)
    }

    /// Whether markup colours any of it, so that it cannot be drawn white and then tinted.
    pub fn has_own_colours(&self) -> bool {
        self.styles.iter().any(|style| style.run.color.is_some())
    }

    /// How far from its place the character `index` of a style has waved or shaken.
    fn displacement(&self, style: u32, index: u32, time: f64) -> Vec2 {
        let style = &self.styles[style as usize];
        let mut ems = Vec2::ZERO;
        if style.run.waves {
            ems.y += WAVE * sin_cos(40.0 * f64::from(index) - 360.0 * time).0;
        }
        if style.run.shakes {
            let [across, down, ..] = mix(index.into(), (time * SHAKES_A_SECOND) as u64).to_le_bytes();
            ems += (Vec2::new(across.into(), down.into()) / 127.5 - Vec2::ONE) * SHAKE;
        }
        ems * style.em
    }

    /// The images that show among the letters, each with its place.
    pub fn images(&self, appearance: &Appearance) -> impl Iterator<Item = (&Arc<Image>, Rect)> {
        self.images.iter().filter(|placed| (placed.index as usize) < appearance.revealed).map(|placed| {
            let moved = self.displacement(placed.style, placed.index, appearance.time);
            (&placed.image, Rect { min: placed.place.min + moved, max: placed.place.max + moved })
        })
    }

    /// Draws the first `revealed` characters at `scale` pixels a unit.
    ///
    /// Gives the sprite and where its top left is from the layout's, in units. Neither that place nor the
    /// sprite's size depends on `revealed`.
    pub fn rasterize(&self, scale: f64, fill: Color, outline: Color, revealed: usize) -> (Sprite, Vec2) {
        let mut cache = GlyphCache::default();
        let drawing = self.drawing(Appearance { scale, fill, outline, revealed, time: 0.0 }, &mut cache);
        (drawing.whole(), drawing.offset())
    }

    /// Finds each glyph in the cache, and the pixel where it goes.
    pub fn drawing<'a>(&self, mut appearance: Appearance, cache: &'a mut GlyphCache) -> Drawing<'a> {
        appearance.scale = within(appearance.scale, 1e4);
        let Appearance { scale, fill, outline, revealed, time } = appearance;
        let (mut stamps, mut window, mut work) = (Vec::with_capacity(self.glyphs.len()), None, 0_usize);
        cache.begin_text();
        for placed in &self.glyphs {
            let style = &self.styles[placed.style as usize];
            let (glyph, is_new) =
                cache.find(&self.typefaces, placed.glyph, style.em * scale, placed.is_thickened);
            let sized = &cache.glyphs[glyph];
            work = work.saturating_add(if is_new { sized.first_cost() } else { 0 });
            if work > READING_LIMIT {
                break;
            }
            if sized.window.is_empty() || style.em * scale <= 0.0 {
                continue;
            }
            let origin = (placed.origin + self.displacement(placed.style, placed.index, time)) * scale;
            let across = if sized.is_dotted() {
                nearest(origin.x) * PHASES
            } else {
                nearest(origin.x * PHASES as f64)
            };
            let (x, y) = (across.div_euclid(PHASES), nearest(origin.y));
            let own = sized.window.moved(x, y);
            window = Some(window.map_or(own, |others| own.union(others)));
            if (placed.index as usize) < revealed {
                // The text's own opacity holds for its coloured parts too.
                let color =
                    style.run.color.map_or(fill, |own| own.times(Color { a: fill.a, ..Color::WHITE }));
                stamps.push(Stamp { glyph, x, y, phase: across.rem_euclid(PHASES), color });
            }
        }
        let reach = if outline.a == 0 { 0.0 } else { (self.outline * scale).min(1024.0) };
        let uncut =
            window.map_or(Window::over(0.0, 0.0, 1.0, 1.0), |window| window.grown(reach.ceil() as i64));
        let mut window = Window { right: uncut.right.min(uncut.left + SIDE_LIMIT), ..uncut };
        window.bottom = window.bottom.min(window.top + SIDE_LIMIT.min(AREA_LIMIT / window.width() as i64));
        Drawing { cache, stamps, window, is_cut: window != uncut, appearance, reach }
    }
}

/// The nearest whole number, kept small enough to calculate with.
fn nearest(number: f64) -> i64 {
    (number.round() as i64).clamp(-(1 << 50), 1 << 50)
}

impl Drawing<'_> {
    /// Where the top left of [`Self::whole`] is from the layout's, in units.
    pub fn offset(&self) -> Vec2 {
        let Appearance { scale, .. } = self.appearance;
        if scale > 0.0 {
            Vec2::new(self.window.left as f64 / scale, self.window.top as f64 / scale)
        } else {
            Vec2::ZERO
        }
    }

    /// How many pixels [`Self::whole`] has.
    pub fn area(&self) -> usize {
        self.window.area()
    }

    /// The text as one sprite.
    pub fn whole(&self) -> Sprite {
        self.paint(&self.stamps, self.window)
    }

    /// Some glyphs in their colours, and the outline round them but not under them.
    pub(super) fn paint(&self, stamps: &[Stamp], window: Window) -> Sprite {
        let Appearance { fill, outline, .. } = self.appearance;
        let is_one_colour =
            stamps.iter().all(|it| it.color == fill && !self.cache.glyphs[it.glyph].is_coloured());
        // Glyphs in `fill` are always added up as ink, so that a piece is rounded just as the whole is.
        let mut plain = Mask::blank(window);
        let mut coloured = (!is_one_colour).then(|| Mask::blank_with_colours(window));
        let (mut inks, mut work) = (HashMap::new(), 0_usize);
        for stamp in stamps {
            let glyph = &self.cache.glyphs[stamp.glyph];
            let seen = glyph.window.overlap(window.moved(-stamp.x, -stamp.y));
            if seen.is_empty() {
                continue;
            }
            let ink = match glyph.is_kept() {
                true => glyph.kept_ink(stamp.phase),
                false => inks.entry((stamp.glyph, stamp.phase, seen)).or_insert_with(|| {
                    work = work.saturating_add(glyph.filling_cost(seen));
                    glyph.fill(stamp.phase, seen)
                }),
            };
            match &mut coloured {
                Some(coloured) if stamp.color != fill || glyph.is_coloured() => {
                    coloured.add_in_colour(ink, stamp.x, stamp.y, premultiply(stamp.color));
                }
                _ => plain.add(ink, stamp.x, stamp.y),
            }
            work = work.saturating_add(ink.ink.len());
            if work > WORK_LIMIT {
                break;
            }
        }
        let fill = shades(fill);
        let mut pixels: Vec<u32> = plain.ink.iter().map(|&ink| fill[usize::from(ink)]).collect();
        if let Some(coloured) = coloured {
            pixels.iter_mut().zip(&coloured.colors).for_each(|(pixel, &own)| *pixel = added(*pixel, own));
            plain.add(&coloured, 0, 0);
        }
        if self.reach > 0.0 {
            let outline = shades(outline);
            for ((pixel, &ink), spread) in
                pixels.iter_mut().zip(&plain.ink).zip(spread(&plain, self.reach as f32))
            {
                *pixel = added(*pixel, outline[usize::from(spread.saturating_sub(ink))]);
            }
        }
        Sprite::new(window.width() as u32, window.height() as u32, pixels)
    }
}

/// A premultiplied colour at each strength of ink.
fn shades(color: Color) -> [u32; 256] {
    let color = premultiply(color);
    std::array::from_fn(|ink| multiplied(color, ink as u32 * 0x0101_0101))
}
