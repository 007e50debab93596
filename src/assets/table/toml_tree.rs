//! TOML to a tree of values.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::{NESTING_LIMIT, not_finite, too_deep};
use super::{CELL_LIMIT, Data, Field, Node, TableProblem};
use crate::source::composed;

pub(super) fn toml(text: &str) -> Result<Node, TableProblem> {
    let root = DeTable::parse(text).map_err(|error| {
        let range = error.span().unwrap_or_default();
        let problem = TableProblem::at(
            range.clone(),
            format!("this is not valid TOML: {}", error.message()),
            "write `key = value`; texts need quotes, and so do keys with Chinese characters",
        );
        match text.get(range.clone()).filter(|_| error.message().starts_with("duplicate key")) {
            Some(key) => repeated(text, key, range.start),
            None => problem,
        }
    })?;
    let mut values = 0;
    Ok(Node { data: record(root.get_ref(), 0, &mut values)?, range: 0..0 })
}

/// The parser tells only where the second is. The first is on the nearest line above that starts the same way.
fn repeated(text: &str, key: &str, at: usize) -> TableProblem {
    let line_start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let lead = &text[line_start..at + key.len()];
    let is_alike = |&start: &usize| {
        let after = text[start + lead.len()..].trim_start();
        (start == 0 || text[..start].ends_with('\n')) && after.starts_with([']', '=', '.'])
    };
    let first = text[..line_start].rmatch_indices(lead).map(|(start, _)| start).find(is_alike);
    let help = "remove one of them, or give it another name";
    let problem = TableProblem::at(at..at + key.len(), format!("`{key}` is repeated"), help);
    TableProblem { first: first.map(|start| start + lead.len() - key.len()..start + lead.len()), ..problem }
}

fn record(table: &DeTable<'_>, depth: usize, values: &mut usize) -> Result<Data, TableProblem> {
    let mut fields = Vec::new();
    for (key, value) in table {
        let value = node(value, depth + 1, values)?;
        fields.push(Field { key: composed(key.get_ref()).into(), key_range: key.span(), value });
    }
    fields.sort_by_key(|field| field.key_range.start);
    Ok(Data::Record(fields))
}

/// `values` counts those that are not lists or records.
fn node(value: &Spanned<DeValue<'_>>, depth: usize, values: &mut usize) -> Result<Node, TableProblem> {
    let range = value.span();
    if depth > NESTING_LIMIT {
        return Err(too_deep(range));
    }
    let finite = |number: Option<f64>| {
        number.filter(|number| number.is_finite()).map(Data::Number).ok_or_else(|| not_finite(value.span()))
    };
    let data = match value.get_ref() {
        DeValue::Table(table) => return Ok(Node { data: record(table, depth, values)?, range }),
        DeValue::Array(items) => {
            let items = items.iter().map(|item| node(item, depth + 1, values));
            return Ok(Node { data: Data::List(items.collect::<Result<_, _>>()?), range });
        }
        DeValue::String(text) => Data::Text(composed(text).into()),
        DeValue::Integer(whole) => {
            finite(i128::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64))?
        }
        DeValue::Float(number) => finite(number.as_str().parse().ok())?,
        DeValue::Boolean(flag) => Data::Flag(*flag),
        DeValue::Datetime(date) => Data::Text(date.to_string().into()),
    };
    *values += 1;
    if *values > CELL_LIMIT { Err(TableProblem::too_many_cells()) } else { Ok(Node { data, range }) }
}
