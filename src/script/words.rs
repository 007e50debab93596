//! Built-in names in their several languages.

use crate::math::Color;
use crate::source::{Name, fold, narrow};

/// The spellings of one built-in name, separated by spaces: English first, then Traditional and
/// Simplified Chinese (once, where they are the same), then any others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spellings(pub &'static str);

impl Spellings {
    /// The English name.
    pub fn first(self) -> &'static str {
        self.0.split_once(' ').map_or(self.0, |(first, _)| first)
    }

    /// Whether this is the English name.
    #[inline]
    pub fn is(self, name: &str) -> bool {
        // Every step that begins asks this of its parameters, and the first test turns most of them down.
        self.0.as_bytes().get(name.len()).is_none_or(|&next| next == b' ') && self.0.starts_with(name)
    }

    pub fn all(self) -> impl Iterator<Item = &'static str> + Clone {
        self.0.split(' ')
    }

    pub fn has(self, name: Name) -> bool {
        self.all().any(|spelling| Name::new(spelling) == name)
    }
}

/// Which of these words was typed. `top_left`, `top left` and `top-left` are the same.
pub fn choose(choices: &[&'static str], typed: &str) -> Option<usize> {
    let find = |typed: &str| choices.iter().position(|choice| choice.split(' ').any(|word| word == typed));
    let is_plain =
        || typed.bytes().all(|byte| byte.is_ascii_graphic() && !matches!(byte, b'_' | b'A'..=b'Z'));
    find(typed).or_else(|| if is_plain() { None } else { find(&fold(typed.trim()).replace(['_', ' '], "-")) })
}

/// Whether the text is one name.
pub fn is_word(text: &str) -> bool {
    let mut characters = text.chars().map(narrow);
    characters.next().is_some_and(|first| first.is_alphabetic() || first == '_')
        && characters.all(|character| character.is_alphanumeric() || character == '_')
}

/// `zigzag` for `zigzag(w = 40)`.
pub fn callee_of(call: &str) -> &str {
    call.split(['(', '（']).next().unwrap_or_default().trim()
}

/// `hp` for `var.hp`, as authors write a var the way they declared it; and whether it was written so.
pub fn without_var(name: &str) -> (&str, bool) {
    match name.split_once('.') {
        Some((group, rest)) if choose(&["var 變數 变量"], group).is_some() => (rest, true),
        _ => (name, false),
    }
}

pub const NONE: &[&str] = &["none 無 无"];

pub const CHINESE_COLORS: &[&str] = &[
    "red 紅 红",
    "orange 橙 橘",
    "yellow 黃 黄",
    "green 綠 绿",
    "cyan 青",
    "blue 藍 蓝",
    "purple 紫",
    "pink 粉紅 粉红 粉",
    "brown 棕 咖啡",
    "black 黑",
    "white 白",
    "gray 灰",
    "gold 金",
    "silver 銀 银",
    "skyblue 天藍 天蓝",
    "lightblue 淺藍 浅蓝",
    "darkblue 深藍 深蓝",
    "lightgreen 淺綠 浅绿",
    "darkgreen 深綠 深绿",
    "darkred 深紅 深红",
    "lightgray 淺灰 浅灰",
    "dimgray 深灰",
    "beige 米",
    "transparent 透明",
];

/// The colour that this CSS notation or Chinese name stands for.
pub fn color_named(typed: &str) -> Option<Color> {
    let typed = fold(typed.trim());
    let chinese = if typed.is_ascii() { None } else { choose(CHINESE_COLORS, typed.trim_end_matches('色')) };
    let css = chinese.map_or(typed.as_str(), |at| Spellings(CHINESE_COLORS[at]).first());
    // The parser takes `bad` for a colour, and works out the wide colour spaces differently on each system.
    let is_name = css.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !css.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !is_name && !["#", "rgb", "hsl", "hwb"].iter().any(|start| css.starts_with(start))
        || css.contains("from")
    {
        return None;
    }
    let [r, g, b, a] = csscolorparser::parse(css).ok()?.to_rgba8();
    Some(Color::rgba(r, g, b, a))
}

/// The English names of colours.
pub fn color_names() -> Vec<&'static str> {
    let mut names: Vec<&str> = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str()).collect();
    names.sort_unstable();
    names
}
