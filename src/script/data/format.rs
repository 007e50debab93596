//! Shows a number in a format, as `{time:.1}` and `{score:05}` ask.

use crate::script::{Failure, Value};
use crate::syntax::grammar::Format;

pub fn formatted(value: &Value, format: Format) -> Result<Value, Failure> {
    let help = "a format after `:` is for numbers; `number(text)` reads one";
    let number = value.as_quantity().ok_or_else(|| Failure::expected("a number", value, help))?;
    let mut digits = match format.decimals {
        Some(decimals) => format!("{:.*}", usize::from(decimals), rounded(number.abs(), decimals)),
        None => Value::Number(number.abs()).to_string(),
    };
    let is_zero = digits.bytes().all(|byte| matches!(byte, b'0' | b'.'));
    let sign = match (number < 0.0 && !is_zero, format.has_plus) {
        (true, _) => "-",
        (false, true) => "+",
        (false, false) => "",
    };
    if format.has_commas {
        let whole = digits.find('.').unwrap_or(digits.len());
        (1..=(whole - 1) / 3).for_each(|group| digits.insert(whole - 3 * group, ','));
    }
    let padding = usize::from(format.width).saturating_sub(sign.len() + digits.len());
    Value::text(&match format.has_zeros {
        true => format!("{sign}{}{digits}", "0".repeat(padding)),
        false => format!("{}{sign}{digits}", " ".repeat(padding)),
    })
}

/// Rounds a half up, as `round` does. Printing alone would round it to the even digit.
fn rounded(number: f64, decimals: u8) -> f64 {
    let scale = 10_u64.pow(decimals.into()) as f64;
    let scaled = number * scale;
    if scaled < 1e15 { scaled.round() / scale } else { number }
}
