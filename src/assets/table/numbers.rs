//! Numbers as people and spreadsheets write them: `1,234.5`, `1.234,5`, `1 234`, `50%`, `$12`, `1.5E+03`.

use crate::source::narrow;

/// More digits than these do not fit a number exactly, and are an id of some kind.
const MOST_DIGITS: usize = 15;
/// Longer texts are not looked at.
const LONGEST: usize = 64;
/// What a spreadsheet writes beside an amount of money. A longer sign comes before one that it ends with.
const CURRENCIES: [&str; 10] = ["NT$", "US$", "HK$", "R$", "$", "€", "£", "¥", "￥", "₩"];

/// What stands between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DecimalSign {
    Point,
    Comma,
}

/// What a text is as a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    /// It has no point or comma.
    Plain(f64),
    /// It is a number only with this decimal sign, as `1,5` is.
    Only(DecimalSign, f64),
    /// Its one sign may mark the fraction or the thousands, as in `1,250`.
    Either { point: f64, comma: f64 },
}

impl Reading {
    /// Nothing if a trimmed text is no number. One with zeros in front, such as `007`, is not.
    #[inline]
    pub fn of(text: &str) -> Option<Self> {
        match text.as_bytes().first()? {
            b'0'..=b'9' => Self::of_plain(text).or_else(|| Self::of_any(text)),
            // A currency has its `$` third at the latest.
            first if first.is_ascii_alphabetic() && !text.bytes().take(3).any(|it| it == b'$') => None,
            _ => Self::of_any(text),
        }
    }

    /// The commonest kinds, `1250` and `12.5`, which need none of the search below.
    #[inline]
    fn of_plain(text: &str) -> Option<Self> {
        let (mut digits, mut whole) = (0_i64, text.len());
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'0'..=b'9' => digits = digits.wrapping_mul(10).wrapping_add(i64::from(byte - b'0')),
                b'.' if whole == text.len() && at + 1 < text.len() => whole = at,
                _ => return None,
            }
        }
        let starts_with_zero = text.starts_with('0');
        if whole > MOST_DIGITS || whole > 1 && starts_with_zero || text.len() > LONGEST {
            return None;
        }
        let Some(fraction) = text.len().checked_sub(whole + 1) else {
            return Some(Self::Plain(digits as f64));
        };
        // A few digits and a power of ten are both exact, so their quotient is rounded as a parser would round it.
        let point = match text.len() <= MOST_DIGITS {
            true => digits as f64 / 10_i64.pow(fraction as u32) as f64,
            false => text.parse().ok()?,
        };
        let may_be_thousands = fraction == 3 && whole <= 3 && !starts_with_zero;
        Some(if may_be_thousands {
            Self::Either { point, comma: digits as f64 }
        } else {
            Self::Only(DecimalSign::Point, point)
        })
    }

    fn of_any(text: &str) -> Option<Self> {
        let starts_as_word = text.starts_with(|first: char| first.is_alphabetic()) && !text.contains('$');
        if text.len() > LONGEST || starts_as_word {
            return None;
        }
        if text.is_ascii() {
            Self::of_narrow(text)
        } else {
            Self::of_narrow(&text.chars().map(narrow).collect::<String>())
        }
    }

    fn of_narrow(text: &str) -> Option<Self> {
        // The minus stands on either side of a currency.
        let (is_negative, rest) = without_sign(text);
        let rest = CURRENCIES
            .iter()
            .find_map(|sign| rest.strip_prefix(sign).or(rest.strip_suffix(sign)))
            .unwrap_or(rest);
        let (is_negative, rest) = if is_negative { (true, rest.trim()) } else { without_sign(rest.trim()) };
        let (digits, shift) = rest.strip_suffix('%').map_or((rest, 0), |digits| (digits.trim_end(), -2));
        let (digits, exponent) = match digits.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, i32::from(exponent.parse::<i16>().ok()?) + shift),
            None => (digits, shift),
        };
        let read = |decimal, group| {
            let number = unsigned(digits, decimal, group, exponent)?;
            Some(if is_negative { 0.0 - number } else { number })
        };
        match (read('.', ','), read(',', '.')) {
            (Some(point), Some(comma)) if point == comma => Some(Self::Plain(point)),
            (Some(point), Some(comma)) => Some(Self::Either { point, comma }),
            (Some(point), None) => Some(Self::Only(DecimalSign::Point, point)),
            (None, Some(comma)) => Some(Self::Only(DecimalSign::Comma, comma)),
            (None, None) => None,
        }
    }

    pub fn value(self, sign: DecimalSign) -> f64 {
        match (self, sign) {
            (Self::Plain(number) | Self::Only(_, number), _) => number,
            (Self::Either { point, .. }, DecimalSign::Point) => point,
            (Self::Either { comma, .. }, DecimalSign::Comma) => comma,
        }
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a text is digits that a number would not give back: `007`, or a very long row of them.
pub(super) fn is_code(text: &str) -> bool {
    is_digits(text) && (text.len() > 1 && text.starts_with('0') || text.len() > MOST_DIGITS)
}

/// Whether there is a minus, and the rest.
fn without_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '–']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// The value of digits with this decimal sign. Thousands may be set off by `group`, a space or an apostrophe.
fn unsigned(text: &str, decimal: char, group: char, exponent: i32) -> Option<f64> {
    let (whole, fraction) =
        text.split_once(decimal).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
    if fraction.is_some_and(|fraction| !is_digits(fraction)) || text.is_empty() || is_code(whole) {
        return None;
    }
    let is_separator =
        |sign: char| sign == group || matches!(sign, ' ' | '\u{202f}' | '\u{2009}' | '\'' | '’');
    if whole.is_empty() || is_digits(whole) {
        if decimal == '.' && exponent == 0 {
            return text.parse().ok();
        }
    } else {
        let mut groups = whole.split(is_separator);
        let leads = groups
            .next()
            .is_some_and(|first| is_digits(first) && first.len() <= 3 && !first.starts_with('0'));
        if !leads || !groups.all(|group| is_digits(group) && group.len() == 3) {
            return None;
        }
    }
    // One parse rounds once, so `7%` is exactly what `0.07` is.
    let plain = format!("0{}.{}e{exponent}", whole.replace(is_separator, ""), fraction.unwrap_or("0"));
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::mix;

    #[test]
    fn the_short_cuts_read_as_the_whole_search_does() {
        const PIECES: [&str; 12] = ["0", "1", "7", "25", "000", "999", "123456", ".", ".", "US$", "$", "e"];
        for round in 0..20_000 {
            let piece = |at| PIECES[(mix(round, at) % PIECES.len() as u64) as usize];
            let text: String = (0..=round % 6).map(piece).collect();
            let both = |it: Reading| [DecimalSign::Point, DecimalSign::Comma].map(|sign| it.value(sign));
            assert_eq!(Reading::of(&text).map(both), Reading::of_any(&text).map(both), "{text}");
        }
    }
}
