//! An actor's text: its style, and its layout.

use std::sync::Arc;

use super::laid_out_text::{LaidOutText, TextSource};
use super::{Keys, Look, OnMissing, Surroundings};
use crate::assets::{Align, TextStyle};
use crate::math::{Color, Vec2};
use crate::scene::{Asset, Key, Valign};
use crate::script::{FileKind, Value};

/// How an actor's text is placed and coloured. The keys that shape its lines go into its [`LaidOutText`].
#[derive(Clone, Copy, Debug, Default)]
pub struct TextSettings {
    align: Align,
    valign: Valign,
    /// None leaves it to the actor's `color`.
    pub color: Option<Color>,
    /// How much of the text shows, from 0 to 1.
    pub reveal: f64,
}

impl TextSettings {
    pub(super) fn new(keys: Keys<'_>, look: &Look) -> Self {
        // A label is in the middle of its shape or picture unless it is told otherwise.
        let (align, valign) = if look.is_labelled() {
            (
                keys.given_choice(Key::Align).unwrap_or(Align::Center),
                keys.given_choice(Key::Valign).unwrap_or(Valign::Center),
            )
        } else {
            (keys.choice(Key::Align), keys.choice(Key::Valign))
        };
        Self { align, valign, color: keys.value(Key::TextColor).as_color(), reveal: keys.number(Key::Reveal) }
    }

    /// How much of the actor's spare width lies left of the text, and how much of its spare height above it.
    pub(super) fn alignment(&self) -> Vec2 {
        Vec2::new(self.align.fraction(), self.valign.fraction())
    }

    /// Lays out the actor's `text`, if it has one. The look's old layout is kept if it would come out the same, so
    /// that tweening `reveal` or a colour lays out nothing.
    pub(super) fn lay_out(
        &self,
        keys: Keys<'_>,
        look: &Look,
        around: &Surroundings<'_>,
        wrap: Option<f64>,
        on_missing: OnMissing<'_>,
    ) -> Option<Arc<LaidOutText>> {
        let own_or_stage = |key| keys.given.get(key).or_else(|| around.stage?.get(key));
        let font = match around.asset(FileKind::Font, own_or_stage(Key::Font), on_missing) {
            Some(Asset::Font(font)) => Some(font),
            _ => None,
        };
        let Value::Text(text) = keys.given.get(Key::Text)? else { return None };
        // The stage's face goes with the stage's font.
        let has_own_font = keys.given.get(Key::Font).is_some();
        let face =
            match if has_own_font { keys.given.get(Key::FontFace) } else { own_or_stage(Key::FontFace) } {
                Some(Value::Text(face)) => Some(face),
                _ => None,
            };
        let natural_size = font.and_then(|font| font.natural_size());
        let weight = own_or_stage(Key::FontWeight).and_then(Value::as_number);
        let style = TextStyle {
            size: natural_size
                .filter(|_| keys.given.get(Key::FontSize).is_none())
                .unwrap_or_else(|| keys.number(Key::FontSize)),
            weight: weight.unwrap_or_else(|| keys.number(Key::FontWeight)),
            align: self.align,
            follows_direction: !look.is_labelled() && keys.given.get(Key::Align).is_none(),
            wrap,
            // Where there is a shape, the outline goes round that instead.
            outline: look.outline.filter(|_| look.shape.is_none()).map_or(0.0, |(_, width)| width),
            line_spacing: keys.number(Key::LineSpacing),
        };
        let source = match keys.flag(Key::Markup) {
            true => TextSource::marked(text, style, around.library, on_missing),
            false => TextSource::plain(text, style),
        };
        let source = source.in_font(font, face);
        match look.text.as_ref().filter(|old| old.fingerprint == source.fingerprint()) {
            Some(same) => Some(same.clone()),
            None => Some(Arc::new(source.lay_out())),
        }
    }
}
