//! What a JSON, TOML or RON file is as a table. A list of records is rows, as in a sheet; anything else is as it is.

use std::ops::Range;
use std::sync::Arc;

use super::ids::{Seen, heading_name, key_column, other_key_help};
use super::numbers::Reading;
use super::problem::{MOST_PROBLEMS, choose_from, short};
use super::{CELL_LIMIT, Data, Field, KeyColumn, Node, Rows, Table, TableOptions, TableProblem};
use crate::source::{Name, NameMap};

/// How deep lists and records may nest. The table's own record is one more.
pub(super) const NESTING_LIMIT: usize = 60;

pub(super) fn too_deep(range: Range<usize>) -> TableProblem {
    let message = format!("this is nested deeper than the limit of {NESTING_LIMIT}");
    TableProblem::at(range, message, "move the inner parts further out")
}

pub(super) fn not_finite(range: Range<usize>) -> TableProblem {
    TableProblem::at(range, "this is not a finite number", "write a number, or leave the value out")
}

pub(super) fn table(
    root: Node,
    options: &TableOptions,
    problems: &mut Vec<TableProblem>,
) -> Result<Table, TableProblem> {
    find_repeated_keys(&root, problems);
    let mut root = match &options.sheet {
        Some(sheet) => entry(root, sheet)?,
        None => root,
    };
    if let (Data::Record(fields), KeyColumn::None | KeyColumn::Named(_)) = (&mut root.data, &options.key) {
        root.data = match &mut fields[..] {
            // TOML cannot have a list at its top.
            [Field { value: Node { data: list @ Data::List(_), .. }, .. }] => std::mem::take(list),
            _ => Data::List(std::mem::take(fields).into_iter().map(|field| field.value).collect()),
        };
    }
    let is_record = |item: &Node| matches!(item.data, Data::Record(_));
    match (root.data, &options.key) {
        (Data::List(items), key) if !items.is_empty() && items.iter().all(is_record) => {
            rows(items, key, problems).map(Table::Rows)
        }
        (_, KeyColumn::Named(_)) => Err(TableProblem::of_file(
            "this file is not a list of rows, so it has no columns",
            "leave out `key=`",
        )),
        (data, _) => Ok(Table::Tree(Node { data, range: root.range })),
    }
}

/// What `sheet=` names.
fn entry(root: Node, name: &str) -> Result<Node, TableProblem> {
    let mut fields = if let Data::Record(fields) = root.data { fields } else { Vec::new() };
    match fields.iter().position(|field| Name::new(&field.key) == Name::new(name)) {
        Some(at) => Ok(fields.swap_remove(at).value),
        None => Err(TableProblem::of_file(
            format!("this file has no entry `{}` at its top", short(name)),
            choose_from(name, fields.iter().map(|field| &*field.key)),
        )),
    }
}

fn find_repeated_keys(node: &Node, problems: &mut Vec<TableProblem>) {
    match &node.data {
        Data::List(items) => items.iter().for_each(|item| find_repeated_keys(item, problems)),
        Data::Record(fields) => {
            let mut seen = Seen::with_capacity(fields.len());
            for (at, field) in fields.iter().enumerate() {
                if let Some(first) = seen.earlier(&field.key, at).filter(|_| problems.len() < MOST_PROBLEMS) {
                    problems.push(repeated_key(field, fields[first].key_range.clone()));
                }
                find_repeated_keys(&field.value, problems);
            }
        }
        _ => {}
    }
}

fn repeated_key(field: &Field, first: Range<usize>) -> TableProblem {
    let message = format!("`{}` is repeated", short(&field.key));
    TableProblem::at(field.key_range.clone(), message, "remove one of them, or give it another name")
        .with_first(first)
}

fn fields_of(row: &Node) -> &[Field] {
    if let Data::Record(fields) = &row.data { fields } else { &[] }
}

/// Every field of any row is a column, and a row that lacks one has `none` there.
fn rows(items: Vec<Node>, key: &KeyColumn, problems: &mut Vec<TableProblem>) -> Result<Rows, TableProblem> {
    let (mut headings, mut places) = (Vec::<Arc<str>>::new(), NameMap::<usize>::default());
    for field in items.iter().flat_map(fields_of) {
        places.entry(heading_name(&field.key)).or_insert_with(|| {
            headings.push(field.key.trim().into());
            headings.len() - 1
        });
    }
    if headings.len().saturating_mul(items.len()) > CELL_LIMIT {
        return Err(TableProblem::too_many_cells());
    }
    // The order of an object's fields means little, so one that is called `id` wins over the first.
    let key = key_column(key, &headings, places.get(&Name::exact("id")).copied().unwrap_or(0))?;
    let ids = key.map(|key| ids(&items, &headings, key, problems));
    warn_of_quoted_numbers(&items, key.and_then(|key| headings.get(key)), problems);

    let starts = items.iter().map(|row| row.range.start).collect();
    let mut cells = vec![vec![Data::None; headings.len()]; items.len()];
    // For each column, the last row that has filled it, and where.
    let mut filled: Vec<Option<(usize, Range<usize>)>> = vec![None; headings.len()];
    for (at, row) in items.into_iter().enumerate() {
        let Data::Record(fields) = row.data else { continue };
        for field in fields {
            let place = places[&heading_name(&field.key)];
            if let Some((last, first)) = filled[place].replace((at, field.key_range.clone()))
                && last == at
                && problems.len() < MOST_PROBLEMS
            {
                problems.push(repeated_key(&field, first));
            }
            cells[at][place] = field.value.data;
        }
    }
    Ok(Rows { headings, cells, starts, ids })
}

fn ids(items: &[Node], headings: &[Arc<str>], key: usize, problems: &mut Vec<TableProblem>) -> Vec<Arc<str>> {
    let heading = headings.get(key).map_or("id", |heading| &**heading);
    let name = heading_name(heading);
    let cell = |at: usize| fields_of(&items[at]).iter().find(|field| heading_name(&field.key) == name);
    let range = |at: usize| cell(at).map_or(&items[at], |field| &field.value).range.clone();
    let (mut seen, mut ids) = (Seen::with_capacity(items.len()), Vec::with_capacity(items.len()));
    for at in 0..items.len() {
        let id: Arc<str> = match cell(at).map(|field| &field.value.data) {
            Some(Data::Text(text)) => text.trim().into(),
            Some(Data::Number(number)) => number.to_string().into(),
            _ => "".into(),
        };
        let first = seen.earlier(&id, at).filter(|_| !id.is_empty());
        if (id.is_empty() || first.is_some()) && problems.len() < MOST_PROBLEMS {
            let said = match first {
                Some(first) => format!("repeats the id `{}` of row {}", short(&id), first + 1),
                None => "has no text or number to be its id".to_owned(),
            };
            let message = format!("row {}, column `{}`, {said}", at + 1, short(heading));
            let problem = TableProblem::at(range(at), message, other_key_help(headings, key));
            problems.push(TableProblem { first: first.map(range), ..problem });
        }
        ids.push(id);
    }
    ids
}

/// Converters from CSV often put every value in quotes. Those are texts, which no sum would take.
fn warn_of_quoted_numbers(items: &[Node], key: Option<&Arc<str>>, problems: &mut Vec<TableProblem>) {
    let is_quoted =
        |field: &Field| matches!(&field.value.data, Data::Text(text) if Reading::of(text).is_some());
    let mut is_all_quoted = NameMap::<bool>::default();
    for field in items.iter().flat_map(fields_of).filter(|field| !matches!(field.value.data, Data::None)) {
        let is_all = is_all_quoted.entry(heading_name(&field.key)).or_insert(true);
        *is_all = *is_all && is_quoted(field);
    }
    let is_id = |field: &Field| {
        let name = heading_name(&field.key);
        name == Name::exact("id") || key.is_some_and(|key| heading_name(key) == name)
    };
    let is_suspect =
        |field: &&Field| is_quoted(field) && is_all_quoted[&heading_name(&field.key)] && !is_id(field);
    if let Some(field) = items.iter().flat_map(fields_of).find(is_suspect) {
        let message =
            format!("the numbers of the column `{}` are in quotes, so they are texts", short(&field.key));
        let help = "take the quotes away, or write `number(…)` where they are used";
        problems.push(TableProblem::at(field.value.range.clone(), message, help).into_warning());
    }
}
