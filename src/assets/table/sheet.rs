//! Turns a grid into rows: finds the columns by their headings, and the rows that are data.

use std::ops::Range;
use std::sync::Arc;

use super::columns::cleaned;
use super::grid::trimmed;
use super::ids::{Seen, heading_name, key_column, other_key_help};
use super::problem::{MOST_PROBLEMS, short};
use super::{CELL_LIMIT, DecimalSign, Grid, Rows, TableOptions, TableProblem};
use crate::source::{NameMap, fold};

/// What the first cell of a row of sums says.
const TOTALS: [&str; 9] = ["total", "totals", "sum", "grand total", "合計", "合计", "總計", "总计", "總和"];

/// A grid while it is being read as a table.
pub(super) struct Sheet<'a> {
    pub grid: &'a Grid,
    /// The text that the grid was read from.
    source: &'a str,
    header: usize,
    pub columns: Vec<Column>,
    /// The grid's rows that are data.
    pub rows: Vec<usize>,
    problems: &'a mut Vec<TableProblem>,
}

pub(super) struct Column {
    /// In the grid.
    pub index: usize,
    heading: Arc<str>,
}

pub(super) fn rows(
    grid: &Grid,
    source: &str,
    options: &TableOptions,
    problems: &mut Vec<TableProblem>,
) -> Result<Rows, TableProblem> {
    if grid.row_count() == 0 {
        let help =
            "write a row of headings, and a row for each thing; if the file is still being saved, wait";
        return Err(TableProblem::of_file("this table is empty", help));
    }
    let mut sheet =
        Sheet { grid, source, header: grid.header_row(), columns: Vec::new(), rows: Vec::new(), problems };
    sheet.find_columns()?;
    sheet.find_rows();
    if sheet.rows.len().saturating_mul(sheet.columns.len()) > CELL_LIMIT {
        return Err(TableProblem::too_many_cells());
    }
    sheet.drop_units();
    sheet.drop_totals();
    let headings: Vec<Arc<str>> = sheet.columns.iter().map(|column| column.heading.clone()).collect();
    let key = key_column(&options.key, &headings, 0)?;
    let ids = key.map(|key| sheet.ids(key, &headings));
    let cells = sheet.values(key, options.decimal);
    let starts = sheet.rows.iter().map(|&row| grid.row(row).start as usize).collect();
    Ok(Rows { headings, cells, starts, ids })
}

impl Sheet<'_> {
    fn find_columns(&mut self) -> Result<(), TableProblem> {
        let (grid, header) = (self.grid, self.header);
        let mut seen = NameMap::default();
        for cell in grid.cells(header) {
            let (index, typed) = (cell.column as usize, cleaned(grid.text_of(cell)));
            let heading = fold(&typed).split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some(first) = seen.insert(heading_name(&heading), index) {
                let (first_name, name) = (grid.cell_name(header, first), grid.cell_name(header, index));
                let message =
                    format!("the heading `{}` is repeated: in {first_name} and {name}", short(&typed));
                let help = "give each column a heading of its own; letter case makes no difference";
                return Err(TableProblem::at(self.range(header, index), message, help)
                    .with_first(self.range(header, first)));
            }
            if grid.cells(header).len() == 1 && grid.delimiter.is_some() && typed.contains('，') {
                let message = "the cells of this table are set off by full-width commas";
                return Err(TableProblem::at(
                    self.range(header, index),
                    message,
                    "replace each `，` with `,`",
                ));
            }
            self.columns.push(Column { index, heading: heading.into() });
        }
        if let Some(index) = self.unheaded_ids().filter(|_| !seen.contains_key(&heading_name("id"))) {
            self.columns.insert(0, Column { index, heading: "id".into() });
        }
        Ok(())
    }

    /// The column left of the headings, if the first row has something there that is not a mere count from 0.
    fn unheaded_ids(&self) -> Option<usize> {
        let index = self.columns.first()?.index.checked_sub(1)?;
        let is_filled = self.grid.cell(self.header + 1, index).is_some();
        (is_filled && !self.counts_rows(index)).then_some(index)
    }

    /// Whether a column is the numbers that some programs put before each row that they export.
    fn counts_rows(&self, index: usize) -> bool {
        let mut rows = (self.header + 1..self.grid.row_count()).enumerate();
        rows.all(|(count, row)| self.grid.text(row, index).parse() == Ok(count))
    }

    /// Takes the rows that have something under a heading, and are not the header again.
    fn find_rows(&mut self) {
        let (grid, header) = (self.grid, self.header);
        let mut is_unheaded_said = self.columns[0].index > 0 && self.counts_rows(self.columns[0].index - 1);
        let mut is_long_said = false;
        let mut has_heading = vec![false; grid.width(header)];
        self.columns.iter().for_each(|column| has_heading[column.index] = true);
        let is_headed = |column: u32| has_heading.get(column as usize) == Some(&true);
        for row in header + 1..grid.row_count() {
            let is_heading =
                |column: u32| grid.text(row, column as usize) == grid.text(header, column as usize);
            let mut filled = grid.cells(row).iter().map(|cell| cell.column);
            let is_header = filled.len() > 1
                && filled.len() == grid.cells(header).len()
                && filled.clone().all(is_heading);
            let is_data = !is_header && filled.clone().any(is_headed);
            let stray = filled.rfind(|&column| !is_headed(column));
            if is_data {
                self.rows.push(row);
            }
            let Some(column) = stray else { continue };
            // A spreadsheet gives the header as many cells as any row. So a longer row was typed, and has slipped.
            let is_long = is_data && grid.delimiter.is_some() && column >= grid.row(header).fields;
            let is_said = if is_long { &mut is_long_said } else { &mut is_unheaded_said };
            if !std::mem::replace(is_said, true) {
                self.report_stray(row, column as usize, is_long);
            }
        }
    }

    fn report_stray(&mut self, row: usize, column: usize, is_long: bool) {
        let (range, name) = (self.range(row, column), self.grid.cell_name(row, column));
        self.problems.push(if is_long {
            let number = self.grid.row(row).number;
            let message =
                format!("row {number} has more cells than the header: {name} is past the last heading");
            let sign = char::from(self.grid.delimiter()).escape_default();
            TableProblem::at(
                range,
                message,
                format!("put quotes round a cell that has a `{sign}` in it, or add a heading"),
            )
        } else {
            let message = format!("cell {name} has no heading above it, so its column is left out");
            TableProblem::at(range, message, "give the column a heading, such as `note`").into_warning()
        });
    }

    fn number(&self, row: usize, column: &Column, sign: DecimalSign) -> Option<f64> {
        Some(self.reading(self.grid.cell(row, column.index)?)?.value(sign))
    }

    /// Leaves out a row of units below the header. It has no id, and only words above numbers.
    fn drop_units(&mut self) {
        let [first, second, ..] = self.rows[..] else { return };
        let is_unit = |column: &Column| {
            let is_number = |row: usize| self.number(row, column, DecimalSign::Point).is_some();
            !is_number(first) && is_number(second)
        };
        let mut filled = self.columns.iter().filter(|column| self.grid.cell(first, column.index).is_some());
        if self.grid.cell(first, self.columns[0].index).is_none() && filled.all(is_unit) {
            self.rows.remove(0);
        }
    }

    /// Leaves out a last row that is called a total, and does hold the sum of a column.
    fn drop_totals(&mut self) {
        let Some((&last, above @ [_, _, ..])) = self.rows.split_last() else { return };
        let label = fold(trimmed(self.grid.text(last, self.columns[0].index)));
        let is_sum = |column: &Column, sign: DecimalSign| {
            let sum: f64 = above.iter().filter_map(|&row| self.number(row, column, sign)).sum();
            self.number(last, column, sign)
                .is_some_and(|total| sum != 0.0 && (total - sum).abs() <= 1e-9 * sum.abs())
        };
        let has_sum =
            |column: &Column| is_sum(column, DecimalSign::Point) || is_sum(column, DecimalSign::Comma);
        if TOTALS.contains(&label.trim_end_matches(':')) && self.columns.iter().any(has_sum) {
            self.rows.pop();
        }
    }

    fn ids(&mut self, key: usize, headings: &[Arc<str>]) -> Vec<Arc<str>> {
        let (grid, index) = (self.grid, self.columns[key].index);
        let (mut seen, mut ids) = (Seen::with_capacity(self.rows.len()), Vec::with_capacity(self.rows.len()));
        let help = other_key_help(headings, key);
        for at in 0..self.rows.len() {
            let (row, id) = (self.rows[at], cleaned(grid.text(self.rows[at], index)));
            if id.is_empty() {
                self.report(row, key, "is empty, so its row has no id", &help, |error| error);
            } else if let Some(first) = seen.earlier(&id, row)
                && self.problems.len() < MOST_PROBLEMS
            {
                let (earlier, range) = (grid.row(first).number, self.range(first, index));
                let said = format!("repeats the id `{}` of row {earlier}", short(&id));
                self.report(row, key, &said, &help, |error| error.with_first(range));
            }
            ids.push(id);
        }
        ids
    }

    /// Says something of the cell in a row of the grid and a column of the table. `adjust` gets it as an error.
    pub fn report(
        &mut self,
        row: usize,
        place: usize,
        said: &str,
        help: &str,
        adjust: impl FnOnce(TableProblem) -> TableProblem,
    ) {
        if self.problems.len() < MOST_PROBLEMS {
            let Column { index, heading } = &self.columns[place];
            let (name, number) = (self.grid.cell_name(row, *index), self.grid.row(row).number);
            let message = format!("cell {name} (row {number}, column `{}`) {said}", short(heading));
            let problem = TableProblem::at(self.range(row, *index), message, help);
            self.problems.push(adjust(problem));
        }
    }

    fn range(&self, row: usize, column: usize) -> Range<usize> {
        self.grid.range(row, column, self.source)
    }
}
