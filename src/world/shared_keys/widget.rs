//! A widget's keys: what it can hold, the text of what it holds, and the room that it needs.
//!
//! A widget is a label, which is its ordinary `text`, and a *control* to the right of that: the switch of a toggle,
//! the track of a slider, the option of a choice or the box of a field. Every length is a multiple of the font's
//! size, so that `font_size` enlarges a widget whole.

use std::sync::Arc;

use super::{KeyValues, Keys, LaidOutText, Look, Surroundings, TextSettings};
use crate::assets::Align;
use crate::math::{Color, Vec2};
use crate::scene::{Key, WidgetKind};
use crate::script::{Choice, Kind, Value, markup};
use crate::source::Name;

/// A choice is made as wide as the widest of its first so many options.
const MEASURED_OPTIONS: usize = 32;
/// The most characters in a field.
const MOST_LETTERS: usize = 1000;

/// What the keys of a widget say.
#[derive(Clone)]
pub struct Widget {
    pub kind: WidgetKind,
    /// The font's size.
    pub em: f64,
    pub value: Value,
    pub range: SliderRange,
    /// For a choice: a list, or a record of labels.
    options: Value,
    /// For a field.
    pub most_letters: usize,
    pub accent_color: Color,
    pub focus_color: Color,
    /// The option of a choice, or the text of a field.
    pub shown: Option<Arc<LaidOutText>>,
    /// What an empty field shows.
    pub placeholder: Option<Arc<LaidOutText>>,
    /// The size of the control where it is given no more.
    pub control_size: Vec2,
}

/// The numbers that a slider can hold.
#[derive(Clone, Copy, Debug)]
pub struct SliderRange {
    pub min: f64,
    pub max: f64,
    step: Option<f64>,
}

impl SliderRange {
    /// The given step; else 1 where the ends are whole numbers at least 3 apart; else a hundredth of the range.
    fn step(&self) -> f64 {
        let length = (self.max - self.min).abs();
        let is_whole = self.min.fract() == 0.0 && self.max.fract() == 0.0 && length >= 3.0;
        self.step.unwrap_or(if is_whole { 1.0 } else { length / 100.0 })
    }

    /// How far a direction moves the slider to the right: the given step, else about a tenth of the range.
    pub fn key_step(&self) -> f64 {
        let length = self.max - self.min;
        let tenth = (length.abs() / 10.0 / self.step()).round().max(1.0) * self.step();
        self.step.unwrap_or(tenth).copysign(length)
    }

    /// The nearest number that the slider can hold. Both ends are among those.
    pub fn nearest(&self, number: f64) -> f64 {
        let (low, high) = (self.min.min(self.max), self.min.max(self.max));
        if number <= low || number >= high {
            return number.clamp(low, high);
        }
        let stepped = self.min + ((number - self.min) / self.step()).round() * self.step();
        // Three steps of 0.1 must come to 0.3.
        let tidy = (stepped * 1e9).round() / 1e9;
        if tidy.is_finite() { tidy.clamp(low, high) } else { low }
    }

    /// How far along the track a number lies, from 0 to 1.
    pub fn fraction(&self, number: f64) -> f64 {
        let fraction = (number - self.min) / (self.max - self.min);
        if fraction.is_finite() { fraction.clamp(0.0, 1.0) } else { 0.0 }
    }
}

/// An actor's keys, and where its label lies if it is a widget that does not say.
pub(super) fn with_label_defaults(keys: Keys<'_>) -> Option<KeyValues> {
    let kind = keys.given_choice::<Option<WidgetKind>>(Key::Widget)??;
    let mut values = keys.given.clone();
    if kind != WidgetKind::Button && values.get(Key::Align).is_none() {
        values.put(Key::Align, Some(Value::Text(Align::Left.word().into())));
    }
    Some(values)
}

/// One line in an actor's font. It is never markup, since the player may have typed it.
pub(super) fn line_of(
    text: &str,
    keys: Keys<'_>,
    look: &Look,
    around: &Surroundings<'_>,
) -> Option<Arc<LaidOutText>> {
    let mut values = KeyValues::default();
    for key in [Key::Font, Key::FontFace, Key::FontWeight, Key::FontSize] {
        values.put(key, keys.given.get(key).cloned());
    }
    values.put(Key::Align, Some(Value::Text(Align::Left.word().into())));
    values.put(Key::Text, Some(Value::Text(text.into())));
    let keys = Keys { given: &values, ..keys };
    // Laying out the label asks for any font that is missing.
    TextSettings::new(keys, look).lay_out(keys, look, around, None, &mut |_, _| {})
}

impl Widget {
    /// Nothing unless the keys make a widget. `lay_out` sets one line in the actor's font.
    pub(super) fn new(
        keys: Keys<'_>,
        around: &Surroundings<'_>,
        lay_out: &dyn Fn(&str) -> Option<Arc<LaidOutText>>,
    ) -> Option<Self> {
        let kind = keys.choice::<Option<WidgetKind>>(Key::Widget)?;
        let (em, max) = (keys.number(Key::FontSize), keys.value(Key::Max).as_number());
        let step = keys.value(Key::Step).as_number().filter(|&step| step > 0.0);
        let accent_color = keys.color(Key::AccentColor);
        let mut widget = Self {
            kind,
            em,
            value: keys.value(Key::Value).clone(),
            range: SliderRange { min: keys.number(Key::Min), max: max.unwrap_or(1.0), step },
            options: keys.value(Key::Options).clone(),
            most_letters: max.map_or(MOST_LETTERS, |max| (max as usize).min(MOST_LETTERS)),
            accent_color,
            focus_color: keys.value(Key::FocusColor).as_color().unwrap_or(accent_color),
            shown: None,
            placeholder: None,
            control_size: Vec2::ZERO,
        };
        let width = match kind {
            WidgetKind::Button => 0.0,
            WidgetKind::Toggle => 2.25 * em,
            WidgetKind::Slider => 8.0 * em,
            WidgetKind::Choice => {
                // What a choice holds stays as it is written, and only what it shows is translated.
                let lay_out = |label: &str| lay_out(around.translation(label).unwrap_or(label));
                let label = widget.chosen().map_or_else(|| widget.text(), |at| widget.label(at));
                widget.shown = lay_out(&label);
                let measured = 0..widget.option_count().min(MEASURED_OPTIONS);
                let labels = measured.filter_map(|at| lay_out(&widget.label(at))).chain(widget.shown.clone());
                labels.map(|label| label.layout.size().x).fold(em, f64::max) + 3.0 * em
            }
            WidgetKind::Field => {
                widget.shown = lay_out(&widget.text());
                widget.placeholder = keys.value(Key::Placeholder).as_text().and_then(lay_out);
                10.0 * em
            }
        };
        widget.control_size = Vec2::new(width, 1.375 * em);
        Some(widget)
    }

    /// The room round the label and the control, unless the actor has a `padding` or a rim.
    pub fn padding(&self) -> Vec2 {
        Vec2::new((0.75 * self.em).round(), (0.375 * self.em).round())
    }

    /// The room between a label and the control.
    pub fn label_gap(&self) -> f64 {
        if self.kind == WidgetKind::Button { 0.0 } else { self.em }
    }

    /// The size of the control with a label of this size beside it, in whole pixels.
    pub fn content_size(&self, label: Option<Vec2>) -> Vec2 {
        let beside = label.map_or(Vec2::ZERO, |label| label + Vec2::new(self.label_gap(), 0.0));
        Vec2::new((beside.x + self.control_size.x).ceil(), beside.y.max(self.control_size.y).ceil())
    }

    /// What it holds until it is given a `value`.
    pub fn first_value(&self) -> Value {
        match self.kind {
            WidgetKind::Button => Value::None,
            WidgetKind::Toggle => Value::Flag(false),
            WidgetKind::Slider => Value::Number(self.range.min),
            WidgetKind::Choice => self.option(0),
            WidgetKind::Field => Value::Text("".into()),
        }
    }

    /// What a slider holds.
    pub fn number(&self) -> f64 {
        self.value.as_number().unwrap_or(self.range.min)
    }

    /// What it holds, as one line.
    pub fn text(&self) -> String {
        match &self.value {
            Value::None => String::new(),
            value => markup::plain(&value.to_string()).replace('\n', " "),
        }
    }

    pub fn option_count(&self) -> usize {
        self.options.as_record().map_or(self.options.items().len(), |record| record.len())
    }

    /// What a choice holds when this option is chosen.
    pub fn option(&self, at: usize) -> Value {
        match self.options.as_record() {
            Some(record) => record.keys().texts().get(at).cloned().map_or(Value::None, Value::Text),
            None => self.options.items().get(at).cloned().unwrap_or_default(),
        }
    }

    fn label(&self, at: usize) -> String {
        let labels = self.options.as_record().map_or(self.options.items(), |record| record.values());
        labels.get(at).map(Value::to_string).unwrap_or_default()
    }

    /// Which option a choice holds. One that holds `none` shows its first.
    pub fn chosen(&self) -> Option<usize> {
        let is_held = |option: Value| match (&option, &self.value) {
            (Value::Text(option), Value::Text(held)) => Name::new(option) == Name::new(held),
            (_, Value::Color(_)) => Kind::Color.coerce(option).is_ok_and(|color| color == self.value),
            _ => false,
        };
        let all = 0..self.option_count();
        let exact = all.clone().find(|&at| self.option(at) == self.value);
        let first = || (self.value == Value::None && !all.is_empty()).then_some(0);
        exact.or_else(|| all.clone().find(|&at| is_held(self.option(at)))).or_else(first)
    }
}
