//! The values of `blur`, `glow`, `shadow` and `picture_outline`: a few numbers and a colour, any of which may be left
//! out. A value keeps only what was written, so that a `tween` to it can leave the rest alone.

use smallvec::SmallVec;

use super::{Choice, Kind, Value};
use crate::math::Color;

/// Which of those keys a value is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A radius.
    Blur,
    /// A radius and a strength.
    Glow,
    /// How far right, how far down, and the radius of its blur.
    Shadow,
    /// A width.
    Outline,
}

/// A value with nothing left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EffectParts {
    pub numbers: [f64; 3],
    /// A glow with none takes the colours of its picture.
    pub color: Option<Color>,
}

const RADIUS: (f64, f64) = (0.0, 128.0);
const OFFSET: (f64, f64) = (-256.0, 256.0);

/// What a value says.
#[derive(Default)]
struct Written {
    numbers: SmallVec<[f64; 3]>,
    color: Option<Color>,
}

impl Effect {
    /// The least and the most of each number.
    fn limits(self) -> &'static [(f64, f64)] {
        match self {
            Self::Blur => &[RADIUS],
            Self::Glow => &[RADIUS, (0.0, 8.0)],
            Self::Shadow => &[OFFSET, OFFSET, RADIUS],
            Self::Outline => &[(0.0, 32.0)],
        }
    }

    fn defaults(self) -> EffectParts {
        let (numbers, color) = match self {
            Self::Blur => ([8.0, 0.0, 0.0], None),
            Self::Glow => ([16.0, 1.0, 0.0], None),
            Self::Shadow => ([4.0, 4.0, 6.0], Some(Color::rgba(0, 0, 0, 128))),
            Self::Outline => ([2.0, 0.0, 0.0], Some(Color::BLACK)),
        };
        EffectParts { numbers, color }
    }

    /// As [`Kind::describe`].
    pub(super) fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Blur => ("a radius from 0 to 128", "8"),
            Self::Glow => {
                ("a radius from 0 to 128, and perhaps a colour and a strength from 0 to 8", "16, cyan")
            }
            Self::Shadow => (
                "`x, y` within 256 of 0, and perhaps a softness from 0 to 128 and a colour",
                "4, 4, 6, #00000080",
            ),
            Self::Outline => ("a width from 0 to 32, a colour, or both", "2, black"),
        }
    }

    /// As [`Kind::coerce`]: `none`, `true`, a number, a colour, or a list of numbers with any colour last.
    pub(super) fn coerce(self, value: &Value) -> Option<Value> {
        match value {
            Value::None | Value::Flag(false) => Some(Value::None),
            Value::Text(word) if let Some(flag) = bool::named(word) => self.coerce(&Value::Flag(flag)),
            _ => Some(self.read(value)?.into_value()),
        }
    }

    fn read(self, value: &Value) -> Option<Written> {
        let mut written = Written::default();
        let items = match value {
            Value::Flag(true) => return Some(written),
            Value::List(_) => value.items(),
            _ => std::slice::from_ref(value),
        };
        for item in items {
            match item {
                Value::Number(number) => written.numbers.push(*number),
                Value::Vector(both) => written.numbers.extend([both.x, both.y]),
                _ if self == Self::Blur || written.color.is_some() => return None,
                _ => written.color = Some(Kind::Color.coerce(item.clone()).ok()?.as_color()?),
            }
        }
        let is_within = |(number, (least, most)): (&f64, &(f64, f64))| (least..=most).contains(&number);
        let fits = written.numbers.len() <= self.limits().len()
            && written.numbers.iter().zip(self.limits()).all(is_within);
        (fits && !items.is_empty()).then_some(written)
    }

    /// What a key's value asks for; nothing for `none`.
    pub fn parts(self, value: &Value) -> Option<EffectParts> {
        self.over(self.defaults(), value)
    }

    /// `parts`, with those replaced that a value gives.
    fn over(self, mut parts: EffectParts, value: &Value) -> Option<EffectParts> {
        let Written { numbers, color } = self.read(value)?;
        parts.numbers[..numbers.len()].copy_from_slice(&numbers);
        if let (Self::Shadow, &[both]) = (self, &numbers[..]) {
            parts.numbers[1] = both;
        }
        Some(EffectParts { color: color.or(parts.color), ..parts })
    }

    /// The value so far along from one to the other. What `to` leaves out stays as it is, and `none` is the other end
    /// with nothing to show.
    pub fn between(self, from: &Value, to: &Value, fraction: f64) -> Value {
        let start = self.parts(from);
        let (start, end) = match (start, self.over(start.unwrap_or(self.defaults()), to)) {
            (Some(start), Some(end)) => (start, end),
            (None, Some(end)) => (self.vanished(end), end),
            (Some(start), None) if fraction != 1.0 => (start, self.vanished(start)),
            (_, None) => return Value::None,
        };
        // A curve that overshoots must not pass a limit.
        let number = |(at, &(least, most)): (usize, &(f64, f64))| {
            let (from, to) = (start.numbers[at], end.numbers[at]);
            if fraction == 1.0 { to } else { (from + (to - from) * fraction).clamp(least, most) }
        };
        let mut numbers: SmallVec<_> = self.limits().iter().enumerate().map(number).collect();
        let color = end.color.map(|to| start.color.unwrap_or(to).toward(to, fraction));
        // Defaults are left out, so that `glow = 8` still reads as a number after a tween.
        let defaults = self.defaults();
        if numbers.len() > 1 && numbers.last() == Some(&defaults.numbers[numbers.len() - 1]) {
            numbers.pop();
        }
        Written { numbers, color: color.filter(|_| color != defaults.color) }.into_value()
    }

    fn vanished(self, mut parts: EffectParts) -> EffectParts {
        match self {
            Self::Blur | Self::Outline => parts.numbers[0] = 0.0,
            Self::Glow => parts.numbers[1] = 0.0,
            Self::Shadow => parts.color = parts.color.map(|color| Color { a: 0, ..color }),
        }
        parts
    }
}

impl Written {
    fn into_value(self) -> Value {
        match (&self.numbers[..], self.color) {
            ([], None) => Value::Flag(true),
            ([], Some(color)) => Value::Color(color),
            (&[number], None) => Value::Number(number),
            (numbers, color) => {
                let items = numbers.iter().copied().map(Value::Number).chain(color.map(Value::Color));
                Value::list(items.collect()).unwrap_or(Value::None)
            }
        }
    }
}
