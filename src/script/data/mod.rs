//! The built-in functions on lists, records and texts: their names, what they cost, and what they do.

mod format;
mod lists;
mod records;
mod texts;

pub use lists::range_length;

use super::operators::length;
use super::{ActorId, Declaration, Failure, Function, Kind, Parameter, Query, Value};
use crate::syntax::grammar::Format;

/// Appends what an actor is called, which only a world knows.
pub type ActorWriter<'a> = &'a dyn Fn(ActorId, &mut String);

/// A function of its arguments alone. Unlike a [`Pure`](super::Pure) one it knows its cost, so that a script does
/// not pay for a whole table to look one row up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataFunction {
    Length,
    Range,
    Sum,
    /// Takes the list and, if it had a `by`, a list of what that gave for each item.
    Sort,
    Reverse,
    IndexOf,
    /// `list[first..last]`
    Slice,
    Record,
    Keys,
    Values,
    Get,
    Join,
    Split,
    Upper,
    Lower,
    StartsWith,
    Number,
    /// `{time:.1}`
    Format(Format),
}

impl DataFunction {
    /// The compiler has seen to it that the required arguments are there.
    pub fn call(self, values: &[Value], actor: ActorWriter<'_>) -> Result<Value, Failure> {
        let Some(first) = values.first() else { return Value::record([]) };
        match self {
            Self::Length => Ok(Value::Number(length(first)? as f64)),
            Self::Range => lists::range(values),
            Self::Sum => lists::sum(first),
            Self::Sort => lists::sort(first, values.get(1)),
            Self::Reverse => lists::reverse(first),
            Self::IndexOf => lists::index_of(first, &values[1]),
            Self::Slice => lists::slice(first, &values[1], &values[2], values[3].is_true()),
            Self::Record => records::from_pairs(first),
            Self::Keys => records::keys(first),
            Self::Values => records::values(first),
            Self::Get => records::get(first, &values[1], values.get(2)),
            Self::Join => texts::join(first, values.get(1), actor),
            Self::Split => texts::split(first, values.get(1)),
            Self::Upper => Value::text(&texts::text_of(first)?.to_uppercase()),
            Self::Lower => Value::text(&texts::text_of(first)?.to_lowercase()),
            Self::StartsWith => texts::starts_with(first, &values[1]),
            Self::Number => texts::number(first),
            Self::Format(format) => format::formatted(first, format),
        }
    }

    /// About how many items a call goes through.
    pub fn cost(self, values: &[Value]) -> usize {
        let Some(first) = values.first() else { return 0 };
        let count = match first {
            Value::Text(text) => text.len(),
            _ => length(first).unwrap_or(1),
        };
        match (self, first) {
            (Self::Length, Value::List(_) | Value::Record(_)) | (Self::Get, Value::Record(_)) => 0,
            (Self::Get, _) if values[1].as_number().is_some() && first.as_text().is_none() => 0,
            (Self::Range, _) => lists::range_length(values).unwrap_or(0),
            (Self::Slice, Value::List(_)) => {
                lists::span(&values[1], &values[2], count).map_or(0, |span| span.len())
            }
            (Self::Sort, _) => {
                let compared = values.get(1).unwrap_or(first);
                let weight = if compared.items().is_empty() { count } else { compared.weight() };
                weight * (1 + count.max(1).ilog2() as usize / 2)
            }
            (Self::IndexOf, Value::List(_)) => first.weight().min(count.saturating_mul(values[1].weight())),
            (Self::Join, _) => first.weight() + count * values.get(1).map_or(1, Value::weight).min(8),
            (Self::Record, _) => 4 * count,
            (Self::Sum | Self::Reverse | Self::Keys | Self::Values | Self::Get | Self::Split, _) => count,
            (_, Value::Text(_)) => first.weight(),
            _ => 1,
        }
    }
}

pub fn declarations() -> Vec<(Function, Declaration)> {
    let any = |names| Parameter::new(names, Kind::Any, "").required();
    let optional = |names| Parameter::new(names, Kind::Any, "");
    let declare = |function: Function, names: &'static str, parameters: &[Parameter], help: &'static str| {
        (function, Declaration { parameters: parameters.to_vec(), ..Declaration::command(names, help) })
    };
    let data = |function, names, parameters: &[Parameter], help| {
        declare(Function::Data(function), names, parameters, help)
    };
    let (list, text, record) =
        (|| any("list 清單 列表"), || any("text 文字 文本"), || any("record 記錄 记录 紀錄"));
    let separator = || optional("separator 分隔");
    let number = |names| Parameter::new(names, Kind::Number, "");
    vec![
        declare(
            Function::Let,
            "let 令 設 设",
            &[any("values 值").rest()],
            "Names values for its last argument, as in `let(a = 1, b = a + 1, a * b)`.",
        ),
        data(
            DataFunction::Length,
            "len 長度 长度",
            &[list()],
            "The items in a list, the fields in a record, or the characters in a text.",
        ),
        data(
            DataFunction::Range,
            "range 範圍 范围",
            &[number("a").required(), number("b"), number("step 間隔 间隔")],
            "The numbers from 0 up to `a`, or from `a` up to `b`, without the last. It is empty if there are none.",
        ),
        declare(
            Function::Query(Query::All),
            "all 所有 全部",
            &[
                Parameter::new("tag 標籤 标签", Kind::Tag, "").required(),
                Parameter::new("condition 條件 条件", Kind::Condition, ""),
            ],
            "The active actors that have the tag, in tree order. In the condition, bare names are each one's own.",
        ),
        data(
            DataFunction::Sum,
            "sum 總和 总和 求和",
            &[list()],
            "The sum of a list's numbers, flags or vectors.",
        ),
        data(
            DataFunction::Sort,
            "sort 排序",
            &[list(), optional("by 依據 依据")],
            "The list from least to greatest. `by` gives what to compare for each `item`; equal ones keep their order.",
        ),
        data(
            DataFunction::Reverse,
            "reverse 反轉 反转",
            &[list()],
            "A list or a text from its end to its start.",
        ),
        declare(
            Function::Query(Query::Shuffle),
            "shuffle 洗牌 打亂 打乱",
            &[list()],
            "The list in a random order.",
        ),
        data(
            DataFunction::IndexOf,
            "index_of 找位置 查找",
            &[list(), any("value 值")],
            "Where a value first is in a list, or a text in a text, from 0; `none` if it is not there.",
        ),
        data(
            DataFunction::Record,
            "record 記錄 记录 紀錄",
            &[optional("pairs 配對 配对")],
            "An empty record, or that of a list of `[key, value]` pairs.",
        ),
        data(DataFunction::Keys, "keys 所有鍵 所有键", &[record()], "The keys of a record, in order."),
        data(DataFunction::Values, "values 所有值", &[record()], "The values of a record, in order."),
        data(
            DataFunction::Get,
            "get 取得 获取",
            &[record(), any("key 鍵 键"), optional("default 預設 默认")],
            "A record's field or a list's item; if there is no such thing, the default, or else `none`.",
        ),
        data(
            DataFunction::Join,
            "join 連接 连接",
            &[list(), separator()],
            "One text of a list's items, with the separator between them.",
        ),
        data(
            DataFunction::Split,
            "split 分割 拆分",
            &[text(), separator()],
            "The parts of a text between separators; its words if none is given, and its characters for `\"\"`.",
        ),
        data(DataFunction::Upper, "upper 大寫 大写", &[text()], "A text in capital letters."),
        data(DataFunction::Lower, "lower 小寫 小写", &[text()], "A text in small letters."),
        data(
            DataFunction::StartsWith,
            "starts_with 開頭是 开头是",
            &[text(), any("start 開頭 开头")],
            "Whether a text begins with another.",
        ),
        data(
            DataFunction::Number,
            "number 數字 数字",
            &[text()],
            "The number that a text spells, or `none`.",
        ),
    ]
}
