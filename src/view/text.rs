//! Draws texts, and keeps their pictures for as long as they are in use.
//!
//! A text that stays as it is costs least as one sprite, but making that takes far longer than drawing it. So a text
//! is first drawn in pieces, from sprites of letters that all texts share, and is given a sprite of its own only once
//! it has stayed for some frames. Both ways give the same pixels.

use std::sync::Arc;

use super::{Inherited, Painter};
use crate::assets::{Appearance, Drawing, GlyphCache, Layout, Sprite};
use crate::math::{Affine, Color, Rect, Vec2, mix};
use crate::render::{Blend, DrawList, Filter, Paint, whole_pixel};
use crate::script::Value;
use crate::source::{Name, NameMap};
use crate::world::LaidOutText;

/// A picture that is not drawn for so many frames is dropped.
const KEPT_FRAMES: u32 = 8;
/// A text that is drawn so many times without a change gets a sprite of its own.
const SETTLED_AFTER: u32 = 8;
/// The most pixels of different texts in one frame. Texts past it are left out.
const MOST_PIXELS: usize = 64_000_000;
/// A pixel of a text with an outline counts so many times, as it takes far longer to make.
const OUTLINE_COST: usize = 4;
/// Past this many bytes, the sprites of pieces are dropped.
const MOST_PIECE_BYTES: usize = 16 << 20;
/// Past this many pieces in one frame, texts are drawn whole, so that pieces do not fill the draw list.
const MOST_PIECES: usize = 50_000;

/// The pictures of texts.
#[derive(Default)]
pub struct TextCache {
    pictures: NameMap<Picture>,
    glyphs: GlyphCache,
    pieces: Pieces,
    labels: NameMap<(Arc<LaidOutText>, u32)>,
    frame: u32,
    /// What the pictures used in this frame count toward [`MOST_PIXELS`], whether or not they were kept from another.
    used: usize,
}

/// One appearance of one text.
#[derive(Default)]
struct Picture {
    /// None while it is drawn in pieces.
    sprite: Option<Arc<Sprite>>,
    offset: Vec2,
    /// How many pixels it has.
    area: usize,
    times_drawn: u32,
    last_used: Option<u32>,
}

/// The sprites of letters, and of the groups of them that touch.
#[derive(Default)]
struct Pieces {
    sprites: NameMap<Arc<Sprite>>,
    bytes: usize,
    /// How many have been drawn in this frame.
    drawn: usize,
}

impl Pieces {
    /// Draws a text that is not turned, mirrored or stretched, with the top left of its picture at `corner`.
    fn draw(&mut self, drawing: &Drawing<'_>, corner: Vec2, paint: Paint, list: &mut DrawList) {
        if self.bytes > MOST_PIECE_BYTES {
            self.sprites.clear();
            self.bytes = 0;
        }
        let corner = whole_pixel(corner);
        drawing.for_each_piece(&mut |piece| {
            let sprite = self.sprites.entry(piece.name()).or_insert_with(|| {
                let sprite = piece.sprite();
                self.bytes += sprite.bytes();
                Arc::new(sprite)
            });
            self.drawn += 1;
            list.sprite(&Affine::translation(corner + piece.offset()), sprite, paint, Filter::Nearest);
        });
    }
}

impl TextCache {
    /// A line in the built-in font.
    pub fn label(&mut self, text: &str, size: f64) -> Arc<LaidOutText> {
        let fingerprint = Name(mix(Name::exact(text).0, size.to_bits()));
        let label = self
            .labels
            .entry(fingerprint)
            .or_insert_with(|| (Arc::new(LaidOutText::plain(text, size, fingerprint.0)), 0));
        label.1 = self.frame;
        label.0.clone()
    }

    pub fn end_frame(&mut self) {
        let (frame, is_full) = (self.frame, self.used > MOST_PIXELS / KEPT_FRAMES as usize);
        let is_recent = |used: u32| frame.wrapping_sub(used) < if is_full { 1 } else { KEPT_FRAMES };
        self.pictures.retain(|_, picture| match picture.sprite {
            Some(_) => picture.last_used.is_some_and(is_recent),
            None => picture.last_used == Some(frame),
        });
        self.labels.retain(|_, label| is_recent(label.1));
        (self.frame, self.used, self.pieces.drawn) = (frame.wrapping_add(1), 0, 0);
    }
}

impl Painter<'_> {
    /// Draws a text whose top left is at `corner`, in a colour and perhaps with an outline.
    pub(super) fn text(
        &mut self,
        text: &LaidOutText,
        reveal: f64,
        corner: Vec2,
        colors: (Color, Option<Color>),
        blend: Blend,
        own: &Inherited,
    ) {
        let (layout, transform) = (&text.layout, own.transform.shifted(corner));
        let reach = Rect::new(Vec2::ZERO, layout.size());
        let reach = Rect::around(reach.centre(), reach.size() + Vec2::ONE * (2.0 * layout.margin()));
        let cache = &mut self.view.texts;
        if !transform.bounds(reach).touches(&self.frame) {
            return;
        }
        // A text that is only enlarged is drawn at its true size, on whole pixels. One that is turned is
        // drawn at the next size up, so that it is not drawn again for every hair of a change.
        let is_upright = transform.x_axis.y == 0.0
            && transform.y_axis.x == 0.0
            && transform.x_axis.x.abs() == transform.y_axis.y.abs();
        let wanted = transform.x_axis.length().max(transform.y_axis.length());
        let scale = layout.fitting_scale(if is_upright { wanted } else { (wanted * 2.0).ceil() / 2.0 });
        let revealed = (layout.characters() as f64 * reveal.clamp(0.0, 1.0) + 1e-6) as usize;
        // Letters of one colour and with no outline are white, and take their colour as a tint.
        let is_tinted = colors.1.is_none() && !layout.has_own_colours();
        let (fill, tint) = if is_tinted { (Color::WHITE, colors.0) } else { (colors.0, Color::WHITE) };
        let outline = colors.1.unwrap_or(Color::CLEAR);
        let time = if layout.is_moving() { self.world.time() } else { 0.0 };
        let appearance = Appearance { scale, fill, outline, revealed, time };
        let [fill_name, outline_name] = [fill, outline].map(|color| Value::Color(color).fingerprint());
        let parts = [scale.to_bits(), revealed as u64, fill_name, outline_name, time.to_bits()];
        let name = Name(parts.into_iter().fold(text.fingerprint, mix));
        let cost = if outline.a > 0 { OUTLINE_COST } else { 1 };
        let picture = cache.pictures.entry(name).or_default();
        let is_counted = picture.last_used == Some(cache.frame);
        let expected = (layout.size().x * layout.size().y * scale * scale) as usize;
        if !is_counted && cache.used.saturating_add(expected.saturating_mul(cost)) > MOST_PIXELS {
            return self.list.leave_out_text();
        }
        let (paint, is_exact) = (own.paint(tint, blend), is_upright && scale == wanted);
        let sign = Vec2::new(transform.x_axis.x.signum(), transform.y_axis.y.signum());
        if picture.sprite.is_none() {
            let drawing = layout.drawing(appearance, &mut cache.glyphs);
            (picture.offset, picture.area) = (drawing.offset(), drawing.area());
            picture.times_drawn += 1;
            let is_new = picture.times_drawn < SETTLED_AFTER && cache.pieces.drawn < MOST_PIECES;
            if is_new && is_exact && sign == Vec2::ONE && drawing.has_pieces() {
                cache.pieces.draw(&drawing, transform.shifted(picture.offset).origin, paint, self.list);
            } else {
                picture.sprite = Some(Arc::new(drawing.whole()));
            }
        }
        if !is_counted {
            picture.last_used = Some(cache.frame);
            cache.used += picture.area * cost;
        }
        if let Some(sprite) = &picture.sprite {
            let place = transform.shifted(picture.offset) * Affine::scaling(Vec2::ONE / scale);
            if is_exact {
                let place = Affine { origin: place.origin, ..Affine::scaling(sign) };
                self.list.sprite(&place, sprite, paint, Filter::Nearest);
            } else {
                self.list.sprite(&place, sprite, paint, Filter::Smooth);
            }
        }
        let opacity = Color { a: colors.0.a, ..Color::WHITE };
        self.images_in_text(layout, &appearance, &transform, own.paint(opacity, blend));
    }

    fn images_in_text(&mut self, layout: &Layout, appearance: &Appearance, transform: &Affine, paint: Paint) {
        for (image, place) in layout.images(appearance) {
            let enlarged = place.size().y / image.size().y;
            // Shrinking with the nearest filter would leave whole rows out.
            let filter = if enlarged * appearance.scale < 1.0 { Filter::Smooth } else { self.filter };
            let place = transform.shifted(place.min) * Affine::scaling(Vec2::ONE * enlarged);
            self.list.sprite(&place, image.sprite(), paint, filter);
        }
    }
}
