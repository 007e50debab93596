//! The kinds of value that keys and parameters take. A kind says how a value is read from the file, and
//! what it must be once evaluated.

use super::choice::{Anchor, BodyKind, Choice, Compass, Solid};
use super::words::Spellings;

/// What a file is named for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FileKind {
    Image,
    Font,
    Sound,
    /// A declared sheet, or an atlas.
    Sheet,
    Table,
}

/// What a key or parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Any,
    /// An expression if it reads as one, else text.
    Loose,
    Number,
    /// Pixels.
    Distance,
    /// Pixels, not negative.
    Size,
    /// Seconds, not negative.
    Time,
    /// Degrees.
    Angle,
    /// Pixels a second.
    Speed,
    /// Degrees a second.
    Spin,
    /// A whole number, not negative.
    Count,
    Flag,
    /// A flag that is evaluated every tick.
    Condition,
    Color,
    Vector,
    /// A vector, or one number for both parts.
    Pair,
    /// A word, an angle or a vector; it becomes a unit vector.
    Direction,
    /// A word or two fractions; it becomes a vector.
    Anchor,
    /// `width, height` or `x, y, width, height`; it becomes a list of the corner and the size.
    Area,
    /// One number for all sides, two, or `left, top, right, bottom`; it becomes a list of two vectors.
    Sides,
    /// A list of vectors.
    Points,
    /// A colour and perhaps a width; it becomes a list of both.
    Outline,
    /// A radius, which stays a number, or a radius and a colour, which become a list of both.
    Light,
    /// One colour or several, which become a list.
    Gradient,
    /// The numbers and the colour of an effect, as many of them as are given.
    Effect(super::Effect),
    /// `box(w, h)` or `circle(r)`, which become a list of that word, the size and the offset; `polygon(…)`, which
    /// becomes that word and a list of corners; the text `shape`; or `none`.
    Hitbox,
    /// `row`, `column` or `grid(n)`; the last becomes a list of that word and its number.
    Layout,
    /// A list, or anything else that has members.
    List,
    /// A list whose bare words are texts, or a record.
    Options,
    /// A flag, or the word `top`.
    Solid,
    /// A flag, or the word `rigid`.
    Body,
    /// A list of [`Joint`](super::Joint)s, or `none`.
    Joint,
    /// A vector, or one number for a vector that points down.
    Pull,
    Text,
    /// A word of the author's choosing.
    Name,
    /// A list of such words.
    Names,
    /// One of these, each with its [`Spellings`]; it becomes the English word.
    Choice(&'static [&'static str]),
    File(FileKind),
    /// A number, or the name of an atlas's frame.
    Frame,
    /// An image or a prototype to wear, or `none`.
    Item,
    /// Pairs of colours; it becomes one list of them all.
    Swaps,
    /// An actor, or the name of one, or a tag.
    Who,
    Tag,
    /// The path of a declared actor.
    Prototype,
    /// An action of `[input]`, or a button.
    Action,
    /// A key or var that can be set.
    Place,
    Script,
}

/// What stands for the clip's name in the path of an image.
pub const ANIMATION: &str = "{animation}";

impl Kind {
    /// The words that stand for values of this kind.
    pub fn words(self) -> &'static [&'static str] {
        match self {
            Self::Choice(words) => words,
            Self::Direction => Compass::WORDS,
            Self::Anchor => Anchor::WORDS,
            Self::Flag => bool::WORDS,
            Self::Solid => Solid::WORDS,
            Self::Body => BodyKind::WORDS,
            Self::Layout => <Option<super::Arrangement>>::WORDS,
            _ => &[],
        }
    }

    /// Whether its values are numbers with a unit.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Distance | Self::Size | Self::Time | Self::Angle | Self::Speed | Self::Spin)
    }

    /// Whether its values are lists that may hold colours, as `light = 130, gold` does.
    pub fn is_list_with_colors(self) -> bool {
        matches!(self, Self::Light | Self::Outline | Self::Gradient | Self::Effect(_))
    }

    /// Whether a colour may be written for it, alone or in a list.
    pub fn takes_colors(self) -> bool {
        self == Self::Color || self.is_list_with_colors()
    }

    /// What it is called in a message or the reference, and an example.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Any | Self::Loose => ("a value", "3"),
            Self::Number => ("a number", "0.5"),
            Self::Distance => ("a number of pixels", "100"),
            Self::Size => ("a size of 0 or more", "100"),
            Self::Time => ("a time of 0 or more", "0.5s"),
            Self::Angle => ("an angle", "90deg"),
            Self::Speed => ("a speed", "100"),
            Self::Spin => ("a turning speed", "90deg/s"),
            Self::Count => ("a whole number of 0 or more", "3"),
            Self::Flag => ("`true` or `false`", "true"),
            Self::Condition => ("a condition", "hp <= 0"),
            Self::Color => ("a colour", "#ff8800"),
            Self::Vector => ("two numbers", "(100, 50)"),
            Self::Pair => ("one number or two", "(100, 50)"),
            Self::Direction => ("a word, an angle or a vector", "left"),
            Self::Anchor => ("a word or two fractions", "top-left"),
            Self::Area => ("`width, height` or `x, y, width, height`", "0, 0, 3200, 600"),
            Self::Sides => ("one size, two, or `left, top, right, bottom`", "8, 4"),
            Self::Points => ("a list of points", "(0, 0), (40, 0), (20, 30)"),
            Self::Light => ("a radius of 0 or more and perhaps a colour", "130, #ffe8b0"),
            Self::Gradient => ("from 1 to 8 colours", "gold, orange, red"),
            Self::Outline => ("a colour and perhaps a width", "black, 2"),
            Self::Effect(effect) => effect.describe(),
            Self::Hitbox => (
                "`box(w, h)`, `circle(r)`, a `polygon` of 3 to 1,024 corners, `shape` or `none`",
                "box(20, 30, at=(0, 5))",
            ),
            Self::Layout => ("`row`, `column` or `grid(n)` with up to 1,000 columns", "grid(4)"),
            Self::List => ("a list", "[1, 2, 3]"),
            Self::Options => ("a list or a record", "easy, normal, hard"),
            Self::Body => ("`true`, `false` or `rigid`", "true"),
            Self::Joint => ("`hinge(other)`, `spring(other)`, `rope(other)` or `none`", "hinge(nail)"),
            Self::Solid => ("`true`, `false` or `top`", "true"),
            Self::Pull => ("a number or a vector", "1200"),
            Self::Text => ("a text", "Score {score}"),
            Self::Name => ("a name", "ready"),
            Self::Names => ("a list of names", "enemy, flying"),
            Self::Choice(words) => {
                let mut english = words.iter().map(|word| Spellings(word).first());
                ("a word", english.find(|word| *word != "none").unwrap_or("none"))
            }
            Self::Frame => ("a frame's number or name", "3"),
            Self::Item => ("an image or a prototype", "hat.png"),
            Self::Swaps => ("pairs of an old colour and a new one", "(#ff0000, blue), (#800000, navy)"),
            Self::File(FileKind::Sheet) => ("a sheet's name or an atlas file", "lpc"),
            Self::File(FileKind::Sound) => ("a file name", "coin.wav"),
            Self::File(FileKind::Table) => ("a file name", "items.csv"),
            Self::File(_) => ("a file name", "art/hero.png"),
            Self::Who => ("an actor or a tag", "hero"),
            Self::Tag => ("a tag", "enemy"),
            Self::Prototype => ("an actor's name", "bullet"),
            Self::Action => ("an action or a key", "space"),
            Self::Place => ("a key or var", "opacity"),
            Self::Script => ("a script", "(right(50), left(50))"),
        }
    }
}
