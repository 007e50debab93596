//! Loads the files that `table(…)` names, and makes values of them.
//!
//! A table is a constant of the compiled scene. Whoever names it shares it, so a tick or a snapshot never copies
//! one, and a reload tells by its file's fingerprint whether it has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Asset, LibraryBuilder};
use crate::assets::{Data, Rows, TABLE_FILE_LIMIT, Table, TableFormat, TableOptions, TableRead};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::script::{Failure, FileKind, Keys, Value, markup};
use crate::source::{FileId, Found, Sources, Span, folder_of};

/// The most values in all the tables of a scene.
const MOST_IN_SCENE: usize = crate::math::limit(20_000_000);

/// A table, ready for scripts.
#[derive(Debug)]
pub struct LoadedTable {
    pub value: Value,
    pub path: Arc<str>,
    /// Where each of its rows or entries starts in the file's text.
    pub starts: Vec<usize>,
    /// Equal for the same bytes, read in the same way.
    fingerprint: u64,
}

/// What a load has come to know of tables.
#[derive(Default)]
pub struct TablesRead {
    pub loaded: Vec<Arc<LoadedTable>>,
    /// The scene's files, and after them those of the tables that have problems. The rest need no text.
    pub sources: Option<Sources>,
    values: usize,
}

fn hash(what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    hasher.finish()
}

impl LibraryBuilder<'_, '_> {
    /// The value of a table, and its fingerprint. Nothing if it has errors.
    pub(super) fn load_table(
        &mut self,
        written: &str,
        options: &TableOptions,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Option<(Value, u64)> {
        let asked = format!("{:x}", hash((folder_of(self.sources.path(span.file)), written, options)));
        if self.library.get(FileKind::Table, &asked).is_none() {
            let mut found = Diagnostics::default();
            let table = self.find_table(written, options, span, &mut found);
            self.tables.loaded.extend(table.clone());
            // One with errors is tried again, so that each line which names it is told.
            if let Some(table) = table {
                self.library.put(FileKind::Table, &asked, Asset::Table(table));
            }
            found.iter().for_each(|problem| problems.push(problem.clone()));
        }
        match self.library.get(FileKind::Table, &asked) {
            Some(Asset::Table(table)) => Some((table.value.clone(), table.fingerprint)),
            _ => None,
        }
    }

    fn find_table(
        &mut self,
        written: &str,
        options: &TableOptions,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Option<Arc<LoadedTable>> {
        let found = self.reader.find(written, self.sources.path(span.file), TABLE_FILE_LIMIT);
        let found = found.map_err(|why| problems.push(Diagnostic::unreadable(span, written, &why))).ok()?;
        if found.miscased {
            problems.push(Diagnostic::miscased(span, written, &found));
        }
        let Some(format) = TableFormat::of(&found.path) else {
            let problem = Diagnostic::error(span, format!("`{written}` is not in a format for tables"));
            problems
                .push(problem.help("save it as `.csv`, `.tsv`, `.xlsx`, `.ods`, `.json`, `.toml` or `.ron`"));
            return None;
        };
        if self.tables.values > MOST_IN_SCENE {
            let message = "the tables of this scene are over the limit of 20,000,000 cells in all";
            problems.push(
                Diagnostic::error(span, message).help("let each scene name only the tables that it uses"),
            );
            return None;
        }
        let fingerprint = hash((found.fingerprint, &found.path, options));
        let table = match self.cache.get((FileKind::Table, fingerprint)) {
            Some(Asset::Table(known)) => known.clone(),
            _ => {
                let table = self.read_table(&found, format, options, span, problems)?;
                let (value, starts) = value_of_table(table)
                    .map_err(|failure| problems.push(failure.at(span).into_diagnostic()))
                    .ok()?;
                Arc::new(LoadedTable { value, path: found.path, starts, fingerprint })
            }
        };
        // One with warnings is read again by the next load, which must give them too.
        if problems.iter().next().is_none() {
            self.cache.put((FileKind::Table, fingerprint), Asset::Table(table.clone()));
        }
        self.tables.values += table.value.weight();
        Some(table)
    }

    fn read_table(
        &mut self,
        found: &Found,
        format: TableFormat,
        options: &TableOptions,
        span: Span,
        problems: &mut Diagnostics,
    ) -> Option<Table> {
        let read = if format.is_workbook() {
            Table::from_workbook(format, &found.bytes, options)
        } else {
            let mut own = Sources::default();
            let (file, undecodable) = own.add(found.path.clone(), &found.bytes, &|_| false);
            if let Some(undecodable) = undecodable {
                let at = Span::new(self.source_of_table(found, &found.bytes), undecodable.range);
                let new = if undecodable.is_guess { Diagnostic::warning } else { Diagnostic::error };
                let help =
                    "save it as UTF-8 (\"CSV UTF-8\" in Excel), or as a workbook whose name ends in `.xlsx`";
                problems.push(named_at(new(at, undecodable.message).help(help), span));
            }
            if problems.has_errors() {
                return None;
            }
            Table::from_text(format, &own.get(file).text, options)
        };
        let TableRead { table, problems: flaws, listing } = read;
        for mut flaw in flaws {
            if flaw.range.is_some() {
                let text = if format.is_workbook() { listing.as_bytes() } else { &found.bytes };
                problems.push(named_at(flaw.into_diagnostic(self.source_of_table(found, text)), span));
            } else {
                flaw.message = format!("`{}`: {}", found.path, flaw.message);
                problems.push(Diagnostic { span, ..flaw.into_diagnostic(span.file) });
            }
        }
        table
    }

    /// Makes a table's text one of the load's files, for a problem to point into.
    fn source_of_table(&mut self, found: &Found, bytes: &[u8]) -> FileId {
        let sources = self.tables.sources.get_or_insert_with(|| self.sources.clone());
        let files = (0..).map_while(|id| Some((FileId(id), sources.try_get(FileId(id))?)));
        // Each sheet of a workbook has a listing of its own.
        let is_workbook = TableFormat::of(&found.path).is_some_and(TableFormat::is_workbook);
        let known = files
            .filter(|(_, file)| file.path == found.path && (!is_workbook || file.text.as_bytes() == bytes))
            .map(|(id, _)| id)
            .next();
        known.unwrap_or_else(|| sources.add(found.path.clone(), bytes, &|_| false).0)
    }
}

/// A warning points to the line that names its table, where `# no warning` can stand.
fn named_at(problem: Diagnostic, span: Span) -> Diagnostic {
    if problem.severity == Severity::Warning { problem.also(span, "the table is read here") } else { problem }
}

/// With where each row or entry starts.
fn value_of_table(table: Table) -> Result<(Value, Vec<usize>), Failure> {
    match table {
        Table::Rows(rows) => value_of_rows(rows),
        Table::Tree(root) => {
            let starts = match &root.data {
                Data::List(items) => items.iter().map(|item| item.range.start).collect(),
                Data::Record(fields) => fields.iter().map(|field| field.key_range.start).collect(),
                _ => Vec::new(),
            };
            Ok((value_of(root.data)?, starts))
        }
    }
}

fn value_of_rows(Rows { headings, cells, starts, ids }: Rows) -> Result<(Value, Vec<usize>), Failure> {
    let headings = Arc::new(keys_of(Keys::headings(), headings)?);
    let mut rows = Vec::with_capacity(cells.len());
    for row in cells {
        let mut values = Vec::with_capacity(row.len());
        for cell in row {
            values.push(match cell {
                Data::Number(number) => Value::Number(number),
                other => value_of(other)?,
            });
        }
        rows.push(Value::table_record(headings.clone(), values)?);
    }
    let value = match ids {
        Some(ids) => Value::table_record(Arc::new(keys_of(Keys::default(), ids)?), rows)?,
        None => Value::table_list(rows)?,
    };
    Ok((value, starts))
}

fn keys_of(mut keys: Keys, texts: Vec<Arc<str>>) -> Result<Keys, Failure> {
    for text in texts {
        if let Err(first) = keys.insert(text) {
            let message = format!("this table has the key `{}` twice", keys.texts()[first]);
            return Err(Failure::new(message, "give one of them another name"));
        }
    }
    Ok(keys)
}

fn value_of(data: Data) -> Result<Value, Failure> {
    Ok(match data {
        Data::None => Value::None,
        Data::Flag(flag) => Value::Flag(flag),
        Data::Number(number) => Value::Number(number),
        Data::Text(text) if text.is_ascii() && text.len() < 1000 => Value::Text(text),
        // This holds it to the limit on texts, and lets no sign in it pass for markup.
        Data::Text(text) => Value::text(&markup::plain(&text))?,
        Data::List(items) => {
            Value::table_list(items.into_iter().map(|item| value_of(item.data)).collect::<Result<_, _>>()?)?
        }
        Data::Record(fields) => {
            let keys = keys_of(Keys::default(), fields.iter().map(|field| field.key.clone()).collect())?;
            let values = fields.into_iter().map(|field| value_of(field.value.data));
            Value::table_record(Arc::new(keys), values.collect::<Result<_, _>>()?)?
        }
    })
}
