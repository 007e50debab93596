//! What `.xlsx` and `.ods` have in common: a zip that must be bounded, sheets to choose from, and merged cells.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;

use super::grid::{CellKind, trimmed};
use super::problem::{choose_from, short};
use super::{CELL_LIMIT, Grid, TableFormat, TableProblem, ods, xlsx};
use crate::source::Name;

/// The most bytes in all the parts of a workbook, once they are inflated.
const INFLATED_LIMIT: u64 = crate::math::limit(256 << 20) as u64;
/// A sheet ends here, in Excel and LibreOffice alike.
pub(super) const LAST_ROW: u32 = 1_048_575;
pub(super) const LAST_COLUMN: u32 = 16_383;

pub(super) type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;
/// A row and a column, each from 0.
pub(super) type Place = (u32, u32);

/// The name of a sheet, and whether it is hidden.
pub(super) struct Tab {
    pub name: String,
    pub is_hidden: bool,
}

/// The cells of one sheet, while they are collected.
#[derive(Default)]
pub(super) struct Cells {
    filled: BTreeMap<Place, (CellKind, Arc<str>)>,
    bytes: usize,
    /// The first and the last cell of each merged area.
    pub merged: Vec<(Place, Place)>,
}

pub(super) fn damaged(why: impl std::fmt::Display) -> TableProblem {
    let help =
        "if it is still being saved, wait; otherwise open it in a spreadsheet program and save it again";
    TableProblem::of_file(format!("this workbook cannot be read: {why}"), help)
}

/// The grid of the sheet with this name, else of the first that holds a table.
pub(super) fn read(
    format: TableFormat,
    bytes: &[u8],
    sheet: Option<&str>,
    problems: &mut Vec<TableProblem>,
) -> Result<Grid, TableProblem> {
    let mut zip = open(bytes)?;
    if format == TableFormat::Ods {
        let content = ods::content(&mut zip)?;
        let book = ods::Book::parse(&content)?;
        choose(&book.tabs(), sheet, problems, |at| book.cells(at))
    } else {
        let mut book = xlsx::Book::open(bytes)?;
        let tabs = book.tabs();
        choose(&tabs, sheet, problems, |at| book.cells(&tabs[at].name))
    }
}

/// Opens the zip, and inflates it once to nowhere, since the sizes that it declares may be false.
fn open(bytes: &[u8]) -> Result<Zip<'_>, TableProblem> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let message = "this workbook has a password, or is in Excel's old format";
        return Err(TableProblem::of_file(message, "save it as `.xlsx`, with no password"));
    }
    let too_large = || {
        let message = "this workbook inflates to more than the limit of 256 MiB";
        TableProblem::of_file(message, "move the table to a workbook of its own, or save it as CSV")
    };
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = INFLATED_LIMIT;
    for at in 0..zip.len() {
        let part = zip.by_index(at).map_err(damaged)?;
        if part.size() > left {
            return Err(too_large());
        }
        let size = io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(damaged)?;
        left = left.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(zip)
}

fn choose(
    tabs: &[Tab],
    sheet: Option<&str>,
    problems: &mut Vec<TableProblem>,
    mut cells: impl FnMut(usize) -> Result<Cells, TableProblem>,
) -> Result<Grid, TableProblem> {
    /// So many sheets are tried. Each may cost as much as a table.
    const MOST_TRIED: usize = 8;
    let mut grid_of = |at: usize| cells(at)?.into_grid(&tabs[at].name);
    if let Some(name) = sheet {
        return match tabs.iter().position(|tab| Name::new(tab.name.trim()) == Name::new(name.trim())) {
            Some(at) => grid_of(at),
            None => Err(TableProblem::of_file(
                format!("this workbook has no sheet `{}`", short(name)),
                choose_from(name, tabs.iter().map(|tab| tab.name.as_str())),
            )),
        };
    }
    // A sheet with a single column is as likely to be notes as a table.
    let mut narrow: Option<(usize, Grid)> = None;
    for at in (0..tabs.len()).filter(|&at| !tabs[at].is_hidden).take(MOST_TRIED) {
        let grid = grid_of(at)?;
        if (0..grid.row_count()).any(|row| grid.cells(row).len() > 1) {
            if let Some((first, _)) = narrow {
                let (first, read) = (short(&tabs[first].name), short(&tabs[at].name));
                let message = format!("the sheet `{read}` was read, since `{first}` has only one column");
                let help = format!("say which you mean, as in `sheet=\"{read}\"`");
                problems.push(TableProblem::of_file(message, help).into_warning());
            }
            return Ok(grid);
        }
        if narrow.is_none() && grid.row_count() > 0 {
            narrow = Some((at, grid));
        }
    }
    Ok(narrow.map(|(_, grid)| grid).unwrap_or_default())
}

/// A number with the 15 digits that a spreadsheet shows, so that a formula's 0.1 + 0.2 is 0.3.
pub(super) fn number_text(number: f64) -> (CellKind, String) {
    let shown =
        if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) };
    (if shown.is_finite() { CellKind::Number } else { CellKind::Error }, (shown + 0.0).to_string())
}

impl Cells {
    /// Fills a cell, unless the text is empty.
    pub fn put(&mut self, place: Place, kind: CellKind, text: &Arc<str>) -> Result<(), TableProblem> {
        if place.0 > LAST_ROW || place.1 > LAST_COLUMN {
            return Err(damaged("it has a cell past the end of a sheet"));
        }
        if !trimmed(text).is_empty() {
            self.bytes += text.len();
            self.filled.insert(place, (kind, text.clone()));
        }
        Grid::check_size(self.filled.len(), self.bytes)
    }

    /// A merged cell's value stands for each row that it covers. Below the header it does for each column too, but
    /// a title or a group's name stays one cell, which is how the header is told from those.
    fn into_grid(mut self, name: &str) -> Result<Grid, TableProblem> {
        let mut merged = std::mem::take(&mut self.merged);
        merged.retain(|(first, last)| {
            self.filled.contains_key(first) && first.0 <= last.0 && first.1 <= last.1
        });
        let area = |&(first, last): &(Place, Place)| {
            (u64::from(last.0 - first.0) + 1).saturating_mul(u64::from(last.1 - first.1) + 1)
        };
        if merged.iter().map(area).fold(0, u64::saturating_add) > CELL_LIMIT as u64 {
            return Err(TableProblem::too_many_cells());
        }
        for &(first, last) in &merged {
            self.spread(first, (last.0, first.1))?;
        }
        let grid = self.grid(name)?;
        if grid.row_count() == 0 {
            return Ok(grid);
        }
        let header = grid.header_row();
        let (header_number, left) = (grid.row(header).number, grid.cells(header)[0].column);
        merged.retain(|(first, last)| first.0 >= header_number && first.1 < last.1);
        for &(first, last) in &merged {
            let is_alone = self.filled.range((first.0, 0)..=(first.0, LAST_COLUMN)).nth(1).is_none();
            if is_alone && first.1 <= left {
                // It names the group of rows below it, or is a note under the table.
                (first.0..=last.0).for_each(|row| _ = self.filled.remove(&(row, first.1)));
            } else {
                self.spread(first, last)?;
            }
        }
        if merged.is_empty() { Ok(grid) } else { self.grid(name) }
    }

    fn spread(&mut self, first: Place, last: Place) -> Result<(), TableProblem> {
        let Some((kind, text)) = self.filled.get(&first).cloned() else { return Ok(()) };
        for row in first.0..=last.0 {
            (first.1..=last.1).try_for_each(|column| self.put((row, column), kind, &text))?;
        }
        Ok(())
    }

    fn grid(&self, name: &str) -> Result<Grid, TableProblem> {
        let (mut grid, mut last_row) = (Grid::default(), None);
        grid.sheet = Some(name.to_owned());
        for (&(row, column), (kind, text)) in &self.filled {
            if last_row.replace(row) != Some(row) {
                grid.begin_row(row + 1, 0, LAST_COLUMN as usize + 1);
            }
            grid.push(column, *kind, text)?;
        }
        Ok(grid)
    }
}
