//! Reads a text with markup as words and tags. What is not a sound tag is a mistake, and is shown as it is written.

use std::ops::Range;

use super::{LIVE, ORDINARY, plain};
use crate::math::Color;
use crate::script::{MOST_NESTING, choose, color_named};
use crate::source::narrow;

/// Stands for the braces of a text that is checked before the game runs. A tag with it is taken on trust.
pub const UNKNOWN_PART: char = '\u{FDD4}';

const OPENERS: [char; 2] = [ORDINARY[0], LIVE[0]];
const CLOSERS: [char; 2] = [ORDINARY[1], LIVE[1]];
const LARGEST_SIZE: f64 = 8192.0;

/// The spellings of each [`TagName`], in its order.
const NAMES: &[&str] = &[
    "color 顏色 颜色 colour",
    "b 粗 粗體 粗体 bold",
    "size 大小 字級 字号 字號",
    "wave 波浪",
    "shake 抖動 抖动 震動 震动",
    "image 圖片 图片 圖 图 img",
    "ruby 注音 拼音",
];

#[derive(Clone, Copy, PartialEq)]
enum TagName {
    Color,
    Bold,
    Size,
    Wave,
    Shake,
    Image,
    Ruby,
}

impl TagName {
    fn of(word: &str) -> Option<Self> {
        let all = [Self::Color, Self::Bold, Self::Size, Self::Wave, Self::Shake, Self::Image, Self::Ruby];
        let named = choose(NAMES, word).map(|at| all[at]);
        named.or_else(|| color_named(word).map(|_| Self::Color))
    }
}

/// What a tag does to the words up to its `[/]`.
#[derive(Clone, Debug, PartialEq)]
pub enum Tag {
    Color(Color),
    Bold,
    Size(f64),
    Wave,
    Shake,
    /// Small letters above the words.
    Ruby(String),
}

/// What is wrong with a tag.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub message: &'static str,
    pub help: &'static str,
}

/// A part of a text with markup.
#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// Their brackets may be of any form.
    Words(&'a str),
    Open(Tag),
    /// Ends the latest tag that is open. There is one.
    Close,
    Image(String),
    Mistake(Mistake),
    /// Comes at the end, with the place of a tag that is still open there.
    NeverClosed,
}

fn mistake(message: &'static str, help: &'static str) -> Token<'static> {
    Token::Mistake(Mistake { message, help })
}

/// The parts of a text, each with its bytes.
pub fn tokens(text: &str) -> Vec<(Range<usize>, Token<'_>)> {
    let is_bracket = |letter: char| OPENERS.contains(&letter) || CLOSERS.contains(&letter);
    let (mut tokens, mut open, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let (rest, after) = (&text[at..], &text[at + first.len_utf8()..]);
        let (length, token) = if !is_bracket(first) {
            let length = rest.find(is_bracket).unwrap_or(rest.len());
            (length, Token::Words(&rest[..length]))
        } else if after.starts_with(first) {
            (2 * first.len_utf8(), Token::Words(&rest[..first.len_utf8()]))
        } else if CLOSERS.contains(&first) {
            (first.len_utf8(), Token::Words(&rest[..first.len_utf8()]))
        } else {
            match after.char_indices().find(|&(_, letter)| is_bracket(letter) || letter == '\n') {
                Some((end, closer)) if CLOSERS.contains(&closer) => {
                    let length = first.len_utf8() + end + closer.len_utf8();
                    (length, read_tag(&plain(&after[..end]), at..at + length, &mut open))
                }
                _ => (first.len_utf8(), mistake("has no `]`", "for a bracket itself, write `[[`")),
            }
        };
        tokens.push((at..at + length, token));
        at += length;
    }
    tokens.extend(open.into_iter().map(|(_, place)| (place, Token::NeverClosed)));
    tokens
}

/// Reads what is between a tag's brackets, and keeps the list of `open` tags.
fn read_tag(inside: &str, place: Range<usize>, open: &mut Vec<(TagName, Range<usize>)>) -> Token<'static> {
    let inside = inside.trim();
    if let Some(word) = inside.strip_prefix(|sign| narrow(sign) == '/') {
        return match open.last() {
            None => mistake("has no tag to close", "remove it; for a bracket itself, write `[[`"),
            Some((name, _)) if !word.is_empty() && TagName::of(word.trim()) != Some(*name) => {
                mistake("does not name the latest open tag", "write `[/]`, which closes the latest")
            }
            Some(_) => {
                open.pop();
                Token::Close
            }
        };
    }
    let (word, value) = match inside.split_once(|sign| narrow(sign) == '=') {
        Some((word, value)) => (word.trim(), value.trim().trim_matches(['"', '“', '”'])),
        None => (inside, ""),
    };
    let Some(name) = TagName::of(word).or(word.contains(UNKNOWN_PART).then_some(TagName::Color)) else {
        let help = "the tags are a colour, `b`, `size`, `wave`, `shake`, `image` and `ruby`; for a bracket itself, write `[[`";
        return mistake("is not a tag", help);
    };
    let is_unknown = inside.contains(UNKNOWN_PART);
    let tag = match name {
        TagName::Image if value.is_empty() => return mistake("needs a file", "write `[image=coin.png]`"),
        TagName::Image => return Token::Image(value.to_owned()),
        TagName::Color if is_unknown => Tag::Color(Color::WHITE),
        TagName::Color => match color_named(if value.is_empty() { word } else { value }) {
            Some(color) => Tag::Color(color),
            None => return mistake("needs a colour", "write `[red]` or `[#ff8800]`"),
        },
        TagName::Size if is_unknown => Tag::Size(1.0),
        TagName::Size => match value.chars().map(narrow).collect::<String>().trim_end_matches("px").parse() {
            Ok(size) if size > 0.0 && size <= LARGEST_SIZE => Tag::Size(size),
            _ => return mistake("needs a number of pixels above 0, up to 8192", "write `[size=20]`"),
        },
        TagName::Ruby if value.is_empty() => return mistake("needs a reading", "write `[ruby=ㄏㄢˋ]漢[/]`"),
        TagName::Ruby if open.iter().any(|(outer, _)| *outer == TagName::Ruby) => {
            return mistake("is inside another ruby", "close that one first, with `[/]`");
        }
        TagName::Ruby => Tag::Ruby(value.to_owned()),
        _ if !value.is_empty() => return mistake("takes no value", "leave out the `=` and what follows it"),
        TagName::Bold => Tag::Bold,
        TagName::Wave => Tag::Wave,
        TagName::Shake => Tag::Shake,
    };
    if open.len() >= MOST_NESTING {
        return mistake("is over the limit of 64 open tags", "close each tag with `[/]`");
    }
    open.push((name, place));
    Token::Open(tag)
}
