//! Finds the statement that is being typed at a cursor.
//!
//! Often nothing stands at the cursor yet, so no statement holds it: after `[a.`, on an empty line, or after a
//! comma that the loader would drop. So a marker, one character that may be part of any name, is put there and
//! the file is parsed again. Wherever the parser places the marker is where the author's next letter would go.
//! That needs no rule of its own about comments or continued lines, and so cannot disagree with a load.
//!
//! The marker moves what follows it. So only what a statement says of the text before the cursor is true of the
//! real file, and the ranges of its names and its value are cut off there.

use crate::syntax::{Role, Statement, Syntax, parse_statements};

const MARKER: &str = "_";

/// The marker, and enough to close the brackets that anyone has open while typing.
const MARKER_AND_CLOSERS: &str = "_))))))))";

/// The statement that a letter typed at a place would be part of. There is none in a comment.
pub fn statement_at(path: &str, text: &str, at: usize) -> Option<Statement> {
    // In RON, `(na)` is a list and `(na: 1)` a table. Without the rest, it is read as the start of a table.
    let rest = if Syntax::of(path) == Syntax::Ron { "" } else { &text[at..] };
    let up_to_marker = |marker: &str| {
        let mut statements = parse_statements(path, &[&text[..at], marker, rest].concat().into());
        statements.truncate(statements.partition_point(|statement| statement.range.start <= at));
        statements
    };
    let mut statements = up_to_marker(MARKER);
    let mut typed = statements.pop()?;
    // A load takes `for = 2` for a key if the bracket above it never closes. But its author may not be done yet.
    if Syntax::of(path) == Syntax::Ini
        && statements.last().is_some_and(|above| may_continue(text, above, &typed))
        && let Some(longer) = up_to_marker(MARKER_AND_CLOSERS).pop()
        && longer.range.start < typed.range.start
    {
        typed = longer;
    }
    cut_at_marker(typed, at)
}

/// Whether a `key = value` is laid out like a named argument of the value above it.
fn may_continue(text: &str, above: &Statement, typed: &Statement) -> bool {
    let (Some(value), Some(_)) = (above.value(), typed.value()) else { return false };
    text[..typed.range.start].ends_with([' ', '\t', '\u{3000}']) || text[value].ends_with([',', '，', '、'])
}

/// The statement as far as the marker, if that is in one of its names or texts.
fn cut_at_marker(mut statement: Statement, at: usize) -> Option<Statement> {
    statement.range.end = at;
    if let Some(typed) = statement.path.iter().position(|segment| segment.range.contains(&at)) {
        statement.path.truncate(typed + 1);
        statement.path[typed].range.end = at;
        if statement.role != Role::Header {
            statement.role = Role::Key;
        }
        return Some(statement);
    }
    statement.fragment_at(at).filter(|fragment| fragment.range().contains(&at))?;
    statement.role = Role::Value(statement.value()?.start..at);
    Some(statement)
}
