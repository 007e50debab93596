//! Draws texts, and keeps their pictures for as long as they are in use.

use std::sync::Arc;

use super::{Inherited, Painter};
use crate::assets::Sprite;
use crate::math::{Affine, Color, Rect, Vec2, mix};
use crate::render::{Blend, Filter};
use crate::script::Value;
use crate::source::{Name, NameMap};
use crate::world::LaidOutText;

/// A picture that is not drawn for so many frames is dropped.
const KEPT_FRAMES: u32 = 8;
/// The most pixels of different texts in one frame. Texts past it are left out.
const MOST_PIXELS: usize = 64_000_000;
/// A pixel of a text with an outline counts so many times, as it takes far longer to make.
const OUTLINE_COST: usize = 4;

/// The pictures of texts.
#[derive(Default)]
pub struct TextCache {
    pictures: NameMap<Picture>,
    labels: NameMap<(Arc<LaidOutText>, u32)>,
    frame: u32,
    /// What the pictures used in this frame count toward [`MOST_PIXELS`], whether or not they were kept from another.
    used: usize,
}

struct Picture {
    sprite: Arc<Sprite>,
    offset: Vec2,
    last_used: Option<u32>,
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
        self.pictures.retain(|_, picture| picture.last_used.is_some_and(is_recent));
        self.labels.retain(|_, label| is_recent(label.1));
        (self.frame, self.used) = (frame.wrapping_add(1), 0);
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
        let reach = Rect::around(reach.centre(), reach.size() + Vec2::ONE * (2.0 * text.margin));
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
        // Without an outline the letters are white and take their colour as a tint.
        let (fill, tint) =
            if colors.1.is_some() { (colors.0, Color::WHITE) } else { (Color::WHITE, colors.0) };
        let outline = colors.1.unwrap_or(Color::CLEAR);
        let parts = [
            scale.to_bits(),
            revealed as u64,
            Value::Color(fill).fingerprint(),
            Value::Color(outline).fingerprint(),
        ];
        let name = Name(parts.into_iter().fold(text.fingerprint, mix));
        let cost = if outline.a > 0 { OUTLINE_COST } else { 1 };
        let is_counted = cache.pictures.get(&name).is_some_and(|known| known.last_used == Some(cache.frame));
        let expected = (layout.size().x * layout.size().y * scale * scale) as usize;
        if !is_counted && cache.used.saturating_add(expected.saturating_mul(cost)) > MOST_PIXELS {
            return self.list.leave_out_text();
        }
        let picture = cache.pictures.entry(name).or_insert_with(|| {
            let (sprite, offset) = layout.rasterize(scale, fill, outline, revealed);
            Picture { sprite: Arc::new(sprite), offset, last_used: None }
        });
        if picture.last_used.replace(cache.frame) != Some(cache.frame) {
            cache.used += picture.sprite.bytes() / 4 * cost;
        }
        let place = transform.shifted(picture.offset) * Affine::scaling(Vec2::ONE / scale);
        let paint = own.paint(tint, blend);
        if is_upright && scale == wanted {
            let sign = Vec2::new(transform.x_axis.x.signum(), transform.y_axis.y.signum());
            self.list.sprite(
                &Affine { origin: place.origin, ..Affine::scaling(sign) },
                &picture.sprite,
                paint,
                Filter::Nearest,
            );
        } else {
            self.list.sprite(&place, &picture.sprite, paint, Filter::Smooth);
        }
    }
}
