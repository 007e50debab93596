//! Words that stand for one of a few values, each written beside its value so that none is decoded by position.

use super::words::{Spellings, choose};
use crate::math::Vec2;

/// A type whose values an author picks by a word. A key or parameter takes it as `Kind::Choice(Type::WORDS)`.
pub trait Choice: Copy + PartialEq + 'static {
    /// The [`Spellings`] of each value.
    const WORDS: &'static [&'static str];
    /// The values, in the same order. [`choices`] makes both lists from one, so they cannot drift apart.
    const VALUES: &'static [Self];

    /// What a word stands for, in any of its spellings.
    fn named(word: &str) -> Option<Self> {
        choose(Self::WORDS, word).map(|at| Self::VALUES[at])
    }

    fn spellings(self) -> Spellings {
        let at = Self::VALUES.iter().position(|&value| value == self);
        Spellings(Self::WORDS[at.expect("every value of a choice has a word")])
    }

    /// The English word.
    fn word(self) -> &'static str {
        self.spellings().first()
    }
}

/// Implements [`Choice`] for each `Type { "spellings" => value, … }`.
macro_rules! choices {
    ($($type:ty { $($spellings:expr => $value:expr,)* })*) => {
        $(impl $crate::script::Choice for $type {
            const WORDS: &'static [&'static str] = &[$($spellings,)*];
            const VALUES: &'static [Self] = &[$($value,)*];
        })*
    };
}
pub(crate) use choices;

/// How an actor blocks bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solid {
    #[default]
    No,
    Yes,
    /// Only those that come down on it.
    Top,
}

/// How an actor takes part in collisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    None,
    Ordinary,
    Rigid,
}

/// A place in a box, as fractions of its width and height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor(pub Vec2);

/// One of the eight directions that have a name, in eighths of a turn clockwise from the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compass(pub u8);

const FALSE: &str = "false 假 否 no off";
const TRUE: &str = "true 真 是 yes on";

choices! {
    bool {
        FALSE => false,
        TRUE => true,
    }
    BodyKind {
        FALSE => BodyKind::None,
        TRUE => BodyKind::Ordinary,
        "rigid 剛性 刚性 剛體 刚体" => BodyKind::Rigid,
    }
    Solid {
        FALSE => Solid::No,
        TRUE => Solid::Yes,
        "top 頂部 顶部 上" => Solid::Top,
    }
    Anchor {
        "top-left 左上" => Anchor(Vec2::new(0.0, 0.0)),
        "top 上" => Anchor(Vec2::new(0.5, 0.0)),
        "top-right 右上" => Anchor(Vec2::new(1.0, 0.0)),
        "left 左" => Anchor(Vec2::new(0.0, 0.5)),
        "center 中 centre 中心" => Anchor(Vec2::new(0.5, 0.5)),
        "right 右" => Anchor(Vec2::new(1.0, 0.5)),
        "bottom-left 左下" => Anchor(Vec2::new(0.0, 1.0)),
        "bottom 下" => Anchor(Vec2::new(0.5, 1.0)),
        "bottom-right 右下" => Anchor(Vec2::new(1.0, 1.0)),
    }
    Compass {
        "right 右 向右" => Compass(0),
        "down-right 右下" => Compass(1),
        "down 下 向下" => Compass(2),
        "down-left 左下" => Compass(3),
        "left 左 向左" => Compass(4),
        "up-left 左上" => Compass(5),
        "up 上 向上" => Compass(6),
        "up-right 右上" => Compass(7),
    }
}

/// The unit vector that a word such as `up-left` stands for.
pub fn direction_named(word: &str) -> Option<Vec2> {
    Compass::named(word).map(|Compass(eighths)| Vec2::from_angle(45.0 * f64::from(eighths)))
}
