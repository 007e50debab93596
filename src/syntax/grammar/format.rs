//! How a number is shown: what follows the colon in `{time:.1}` and `{score:05}`.

use crate::source::fold;

/// The most characters that a format pads to, and the most decimals.
const MOST_WIDTH: u8 = 64;
const MOST_DECIMALS: u8 = 15;

/// `+`, then `0`, then a width, then `,`, then `.` and a count of decimals. Each may be left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    /// Whether a number that is not negative gets a `+`.
    pub has_plus: bool,
    /// Whether it is padded with zeros instead of spaces.
    pub has_zeros: bool,
    pub width: u8,
    /// Whether commas set the thousands apart.
    pub has_commas: bool,
    pub decimals: Option<u8>,
}

impl Format {
    pub(super) fn parse(typed: &str) -> Option<Self> {
        let folded = fold(typed.trim()).replace('。', ".");
        // Python and C end a format in a letter.
        let text = folded.strip_suffix(['f', 'd']).unwrap_or(&folded);
        let count = |digits: &str, most: u8| {
            let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit());
            digits.parse::<u8>().ok().filter(|&count| is_plain && count <= most)
        };
        let (width, decimals) = match text.split_once('.') {
            Some((width, decimals)) => (width, Some(count(decimals, MOST_DECIMALS)?)),
            None => (text, None),
        };
        let (has_plus, has_commas) = (width.starts_with('+'), width.ends_with(','));
        let width = width.strip_prefix('+').unwrap_or(width);
        let width = width.strip_suffix(',').unwrap_or(width);
        let has_zeros = width.starts_with('0');
        let width = if width.is_empty() { 0 } else { count(width, MOST_WIDTH)? };
        (!text.is_empty()).then_some(Self { has_plus, has_zeros, width, has_commas, decimals })
    }
}
