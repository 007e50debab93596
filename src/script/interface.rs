//! The words of interfaces that are no keys or events: the layouts, and the actions that work a menu.

use super::choice::{Choice, choices};
use super::{Spellings, Value};
use crate::source::Name;

/// The action that chooses.
pub const OK: Name = Name::exact("ok");

/// The names of that and of the one that goes back, and their buttons unless `[input]` gives others.
pub const MENU_ACTIONS: [(Spellings, &[&str]); 2] = [
    (Spellings("ok 確定 确定 確認 确认"), &["enter", "space", "pad.a"]),
    (Spellings("back 返回 取消"), &["escape", "pad.b"]),
];

/// The English name of `ok` or `back`, from any of its spellings.
pub fn menu_action(name: Name) -> Option<&'static str> {
    MENU_ACTIONS.iter().find(|(names, _)| names.has(name)).map(|(names, _)| names.first())
}

pub const GRID: Spellings = Spellings("grid 網格 网格");
const MOST_COLUMNS: f64 = 1000.0;

/// How a `layout` places children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    Row,
    Column,
    /// With so many in a line.
    Grid(usize),
}

choices! {
    Option<Arrangement> {
        "none 無 无" => None,
        "row 橫排 横排" => Some(Arrangement::Row),
        "column 直排 竖排 豎排" => Some(Arrangement::Column),
    }
}

impl Arrangement {
    /// What a value of `layout` stands for: a word, or a list of `grid` and its columns.
    pub fn of(value: &Value) -> Option<Self> {
        match (value, value.items()) {
            (Value::Text(word), _) => <Option<Self>>::named(word)?,
            (_, [Value::Text(word), Value::Number(columns @ 1.0..=MOST_COLUMNS)]) if GRID.is(word) => {
                Some(Self::Grid(*columns as usize))
            }
            _ => None,
        }
    }

    /// A value of `layout` in its one form.
    pub(super) fn coerce(value: &Value) -> Option<Value> {
        match value {
            Value::None => Some(Value::Text(None::<Self>.word().into())),
            Value::Text(word) => Some(Value::Text(<Option<Self>>::named(word)?.word().into())),
            grid => Self::of(grid).map(|_| grid.clone()),
        }
    }
}
