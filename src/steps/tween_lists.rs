//! Tweens the keys whose values are lists of numbers and colours, such as `light`, `outline` and `gradient`.
//!
//! The two ends may differ in form: one may be `none`, leave out a colour, or have more colours than the other.
//! So they are first written out as two lists of one form, which then go item by item.

use crate::math::Color;
use crate::script::{Kind, Value};

/// The value so far along from one to the other. A gradient of only one colour starts from `own_color`.
pub fn between(kind: Kind, from: &Value, to: &Value, fraction: f64, own_color: Color) -> Option<Value> {
    if let Kind::Effect(effect) = kind {
        return Some(effect.between(from, to, fraction));
    }
    if (from, to) == (&Value::None, &Value::None) || *to == Value::None && fraction == 1.0 {
        return Some(Value::None);
    }
    if fraction == 1.0 && kind == Kind::Gradient {
        return Some(to.clone());
    }
    let [from, to] = ends(kind, from, to, own_color);
    let each = from.iter().zip(&to).map(|pair| match pair {
        (Value::Color(from), Value::Color(to)) => Some(Value::Color(from.toward(*to, fraction))),
        // A curve that overshoots must not take a size below zero.
        (Value::Number(from), Value::Number(to)) => {
            Value::finite(super::change::along(*from, *to, fraction).max(0.0)).ok()
        }
        _ => None,
    });
    Value::list(each.collect::<Option<_>>()?).ok()
}

fn ends(kind: Kind, from: &Value, to: &Value, own_color: Color) -> [Vec<Value>; 2] {
    if kind == Kind::Gradient {
        let [from, to] = [from, to].map(|end| colors(end, own_color));
        return [&from, &to].map(|end| respaced(end, from.len().max(to.len())));
    }
    // An end with no colour takes that of the other, and `none` has a size of 0. A light that starts with none is white.
    let color_of = |end: &Value| end.items().iter().find_map(Value::as_color);
    let first = color_of(from).or(color_of(to).filter(|_| *from == Value::None)).unwrap_or(Color::WHITE);
    [(from, first), (to, color_of(to).unwrap_or(first))].map(|(end, color)| {
        let size = end.as_number().or(end.items().iter().find_map(Value::as_number));
        vec![Value::Number(size.unwrap_or(0.0)), Value::Color(color)]
    })
}

/// All the colours of a gradient, of which there are at least two.
fn colors(gradient: &Value, own_color: Color) -> Vec<Color> {
    let mut colors: Vec<_> = gradient.items().iter().filter_map(Value::as_color).collect();
    while colors.len() < 2 {
        colors.insert(0, own_color);
    }
    colors
}

/// The colours that a gradient has at so many evenly spaced places.
fn respaced(colors: &[Color], count: usize) -> Vec<Value> {
    let at = |index: usize| {
        let place = (index * (colors.len() - 1)) as f64 / (count - 1) as f64;
        let before = (place as usize).min(colors.len() - 2);
        Value::Color(colors[before].toward(colors[before + 1], place - before as f64))
    };
    (0..count).map(at).collect()
}
