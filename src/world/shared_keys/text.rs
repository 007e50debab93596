//! An actor's text: its style, and its layout.

use std::sync::Arc;

use super::{Keys, Look};
use crate::assets::{Align, Font, Layout, TextStyle};
use crate::math::{Color, Vec2, mix};
use crate::scene::{Key, Valign};
use crate::source::Name;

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

/// A text that has been broken into lines of placed letters.
pub struct LaidOutText {
    pub layout: Layout,
    /// Equal for equal layouts.
    pub fingerprint: u64,
    /// How far the letters may reach beyond the layout.
    pub margin: f64,
    /// Kept so that no other font can get its address, which is part of `fingerprint`.
    _font: Option<Arc<Font>>,
}

impl LaidOutText {
    /// A line in the built-in font.
    pub fn plain(text: &str, size: f64, fingerprint: u64) -> Self {
        Self {
            layout: Font::builtin().layout(text, &TextStyle { size, ..TextStyle::default() }),
            fingerprint,
            margin: size,
            _font: None,
        }
    }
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
        let across = match self.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let down = match self.valign {
            Valign::Top => 0.0,
            Valign::Center => 0.5,
            Valign::Bottom => 1.0,
        };
        Vec2::new(across, down)
    }

    /// Lays out the actor's `text`, if it has one. The look's old layout is kept if it would come out the same, so
    /// that tweening `reveal` or a colour lays out nothing.
    pub(super) fn lay_out(
        &self,
        keys: Keys<'_>,
        look: &Look,
        font: Option<&Arc<Font>>,
        wrap: Option<f64>,
    ) -> Option<Arc<LaidOutText>> {
        let text = keys.given.get(Key::Text)?.as_text()?;
        let style = TextStyle {
            size: keys.number(Key::FontSize),
            align: self.align,
            wrap,
            // Where there is a shape, the outline goes round that instead.
            outline: look.outline.filter(|_| look.shape.is_none()).map_or(0.0, |(_, width)| width),
            line_spacing: keys.number(Key::LineSpacing),
        };
        let numbers = [style.size, wrap.unwrap_or(-1.0), style.outline, style.line_spacing].map(f64::to_bits);
        let others = [self.align as u64, font.map_or(0, |font| Arc::as_ptr(font).addr() as u64)];
        let fingerprint = numbers.into_iter().chain(others).fold(Name::exact(text).0, mix);
        if let Some(same) = look.text.as_ref().filter(|old| old.fingerprint == fingerprint) {
            return Some(same.clone());
        }
        let layout = match font {
            Some(font) => font.layout(text, &style),
            None => Font::builtin().layout(text, &style),
        };
        Some(Arc::new(LaidOutText {
            layout,
            fingerprint,
            margin: style.size + style.outline,
            _font: font.cloned(),
        }))
    }
}
