//! `map = blank(40, 25, ".")`, and whether a scene's scripts may change cells.

use super::cells::Builder;
use super::legend::only_symbol;
use super::read::{Plan, settings_of};
use crate::assets::Map;
use crate::diagnostic::Diagnostic;
use crate::math::Vec2;
use crate::scene::Key;
use crate::scene::outline::{Node, Outline};
use crate::scene::sections::fold;
use crate::script::{Declaration, Expr, Form, Kind, Parameter, Spellings, Value};
use crate::source::{Name, Sources, narrow};
use crate::syntax::{Snippet, Written};

const BLANK: Spellings = Spellings("blank 空白");

/// The value of an actor's `map`, if that is a call of `blank`.
pub fn blank_call(outline: &Outline, node: &Node) -> Option<Snippet> {
    let Written::Text(text, _) = &settings_of(outline, node).find(|setting| setting.is(Key::Map))?.value
    else {
        return None;
    };
    let (head, rest) = text.text().split_once(['(', '（'])?;
    (BLANK.has(Name::new(head.trim())) && rest.trim_end().ends_with([')', '）'])).then(|| text.trimmed())
}

/// Whether any file seems to index a map: by the name of an actor that shows one, or with a comma or a cell between
/// the brackets. Only then is it worth loading the tiles that a map does not use. Nothing is compiled yet, so this
/// goes by the text, and a wrong yes costs only time.
pub fn may_change_cells(outline: &Outline, sources: &Sources) -> bool {
    let holders =
        outline.nodes.iter().filter(|node| settings_of(outline, node).any(|setting| setting.is(Key::Map)));
    let holders: Vec<Name> = holders.map(|node| node.word.name).take(256).collect();
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let indexes_a_map = |text: &str| {
        text.match_indices(['[', '［']).any(|(at, _)| {
            let (before, after) = text.split_at(at);
            let word = &before[before.trim_end_matches(is_letter).len()..];
            let inside =
                || after.chars().take(200).map(narrow).take_while(|&sign| sign != ']').collect::<String>();
            !word.is_empty()
                && (holders.contains(&Name::new(word))
                    || [",", "cell", "格"].iter().any(|it| inside().contains(it)))
        })
    };
    sources.texts().any(indexes_a_map)
}

impl Builder<'_, '_> {
    /// Nothing if there is an error.
    pub(super) fn blank(&mut self, plan: &Plan, call: &Snippet, cell: Vec2) -> Option<Map> {
        let declaration = Declaration::command(BLANK.0, "")
            .with(Parameter::new("columns 欄數 列数 width 寬 宽", Kind::Count, "").required())
            .with(Parameter::new("rows 橫列數 行数 height 高", Kind::Count, "").required())
            .with(Parameter::new("symbol 符號 符号", Kind::Text, ""));
        let [columns, rows, symbol] =
            <[Option<Expr>; 3]>::try_from(self.compiler.whole_call(call, &declaration)?).ok()?;
        let side = |value: Value| {
            Some(Kind::Count.coerce(value).ok()?.as_number()? as usize).filter(|&side| side > 0)
        };
        let columns =
            self.settled(&columns?, "the columns of a blank map must be a fixed number above 0", side);
        let rows = self.settled(&rows?, "the rows of a blank map must be a fixed number above 0", side);
        let is_listed =
            |&symbol: &char| symbol.is_whitespace() || symbol == '.' || plan.legend.symbol(symbol).is_some();
        let symbol = symbol.map_or(Some('.'), |symbol| {
            let message = "a blank map must be filled with one symbol of its legend, a `.` or a space";
            self.settled(&symbol, message, |value| only_symbol(value.as_text()?).filter(is_listed))
        });
        let map = Map::blank(columns?, rows?, symbol?, cell);
        map.map_err(|bad| {
            self.compiler.problems.push(Diagnostic::error(plan.span, bad.message).help(bad.help))
        })
        .ok()
    }

    /// An argument that must be known before anything runs.
    fn settled<T>(&mut self, expr: &Expr, message: &str, read: impl Fn(Value) -> Option<T>) -> Option<T> {
        let value = fold(expr, self.known).and_then(|value| read(value.ok()?));
        if value.is_none() && !matches!(expr.form, Form::Invalid) {
            let help = "write it like `blank(40, 25, \".\")`";
            self.compiler.problems.push(Diagnostic::error(expr.span, message).help(help));
        }
        value
    }
}
