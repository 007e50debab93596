//! The filled cells of a sheet, as they were typed.
//!
//! Only filled cells are stored, and only rows that have one. So a stray cell in the far corner of a sheet costs
//! one cell, and whoever walks the rows never meets an empty one.

use std::ops::Range;

use super::{CELL_LIMIT, TableProblem};

/// The most bytes in all the cells. A workbook can repeat one long text in millions of them.
const TEXT_LIMIT: usize = crate::math::limit(256 << 20);
/// The cells that titles and headings may add to the limit.
const SPARE_CELLS: usize = 50_000;

/// A sheet. Rows are counted from 0 among those that are not empty, and columns from 0 as in the file.
#[derive(Debug, Default)]
pub struct Grid {
    /// The cells' texts, one after another. A workbook's have ` | ` and line ends between them.
    text: String,
    cells: Vec<Cell>,
    rows: Vec<Row>,
    /// Nothing for a workbook.
    pub(super) delimiter: Option<u8>,
    /// The name of a workbook's sheet.
    pub(super) sheet: Option<String>,
}

/// What a workbook knows about a cell, beyond its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellKind {
    /// Nothing: the text may be a number as someone would type it.
    Typed,
    /// Its text is a number with a decimal point.
    Number,
    /// A formula has failed, and the text says how.
    Error,
    /// A formula whose value is not in the file.
    Uncalculated,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub column: u32,
    pub kind: CellKind,
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// From 1, as a spreadsheet shows it.
    pub number: u32,
    /// Where it is in the file's text.
    pub start: u32,
    /// Its cells in the file, the empty ones too.
    pub fields: u32,
    first_cell: u32,
}

impl Cell {
    /// The one of a row's cells that is in a column.
    #[inline]
    pub fn among(cells: &[Self], column: usize) -> Option<&Self> {
        // Most rows have no gaps.
        let direct = cells.get(column).filter(|cell| cell.column as usize == column);
        direct
            .or_else(|| Some(&cells[cells.binary_search_by_key(&column, |cell| cell.column as usize).ok()?]))
    }
}

impl Grid {
    /// Adds a row below the others. It must get a cell.
    pub(super) fn begin_row(&mut self, number: u32, start: usize, fields: usize) {
        let mut start = start;
        if self.delimiter.is_none() {
            let last = self.rows.last().map_or(1, |row| row.number);
            self.text.extend(std::iter::repeat_n('\n', (number - last) as usize));
            start = self.text.len();
        }
        self.rows.push(Row {
            number,
            start: start as u32,
            fields: fields as u32,
            first_cell: self.cells.len() as u32,
        });
    }

    /// Adds a cell to the last row, to the right of the others.
    pub(super) fn push(&mut self, column: u32, kind: CellKind, text: &str) -> Result<(), TableProblem> {
        Self::check_size(self.cells.len() + 1, self.text.len() + text.len())?;
        let is_first = self.rows.last().is_some_and(|row| row.first_cell as usize == self.cells.len());
        if self.delimiter.is_none() && !is_first {
            self.text.push_str(" | ");
        }
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.cells.push(Cell { column, kind, start, end: self.text.len() as u32 });
        Ok(())
    }

    /// Gives the last row all its cells, which lie one after another in `texts` and have these lengths.
    pub(super) fn push_all(
        &mut self,
        texts: &str,
        lengths: impl Iterator<Item = usize>,
    ) -> Result<(), TableProblem> {
        let mut end = self.text.len();
        self.text.push_str(texts);
        for (column, length) in (0..).zip(lengths) {
            let start = end;
            end += length;
            if !trimmed(&self.text[start..end]).is_empty() {
                Self::check_size(self.cells.len() + 1, end)?;
                self.cells.push(Cell { column, kind: CellKind::Typed, start: start as u32, end: end as u32 });
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_size(cells: usize, bytes: usize) -> Result<(), TableProblem> {
        if cells > CELL_LIMIT + SPARE_CELLS {
            return Err(TableProblem::too_many_cells());
        }
        if bytes > TEXT_LIMIT {
            let message = "the texts of this table are over the limit of 256 MiB";
            return Err(TableProblem::of_file(message, "split it into several files"));
        }
        Ok(())
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// One past the last filled column of a row.
    pub fn width(&self, row: usize) -> usize {
        self.cells(row).last().map_or(0, |cell| cell.column as usize + 1)
    }

    /// A cell as it was typed. One of only spaces is empty.
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.cell(row, column).map_or("", |cell| self.text_of(cell))
    }

    /// What stands between the cells of a CSV file.
    pub fn delimiter(&self) -> u8 {
        self.delimiter.unwrap_or(b',')
    }

    /// Where a cell is in `source`, the text that the grid was read from. A workbook's is in its listing.
    pub fn range(&self, row: usize, column: usize, source: &str) -> Range<usize> {
        let start = self.rows[row].start as usize;
        match (self.delimiter, self.cell(row, column)) {
            (Some(delimiter), _) => super::csv::field_range(source, start, column, delimiter),
            (None, Some(cell)) => cell.start as usize..cell.end as usize,
            (None, None) => start..start,
        }
    }

    pub(super) fn row(&self, row: usize) -> Row {
        self.rows[row]
    }

    /// The filled cells of a row, from the left.
    #[inline]
    pub(super) fn cells(&self, row: usize) -> &[Cell] {
        let first = |row: usize| self.rows.get(row).map_or(self.cells.len(), |row| row.first_cell as usize);
        &self.cells[first(row)..first(row + 1)]
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> Option<&Cell> {
        Cell::among(self.cells(row), column)
    }

    #[inline]
    pub(super) fn text_of(&self, cell: &Cell) -> &str {
        &self.text[cell.start as usize..cell.end as usize]
    }

    /// A cell as a spreadsheet calls it: `B4`, or `Items!B4` in a workbook.
    pub(super) fn cell_name(&self, row: usize, column: usize) -> String {
        let mut letters = Vec::new();
        let mut rest = column + 1;
        while rest > 0 {
            letters.push(char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        let sheet = self.sheet.as_ref().map(|sheet| format!("{}!", super::problem::short(sheet)));
        let letters: String = letters.iter().rev().collect();
        format!("{}{letters}{}", sheet.unwrap_or_default(), self.rows[row].number)
    }

    /// A workbook's sheet as text in which each row is on the line of its number.
    pub(super) fn listing(&self) -> String {
        let mut bytes = self.text.clone().into_bytes();
        for cell in &self.cells {
            let controls =
                bytes[cell.start as usize..cell.end as usize].iter_mut().filter(|byte| **byte < b' ');
            controls.for_each(|byte| *byte = b' ');
        }
        String::from_utf8(bytes).unwrap_or_default()
    }
}

/// A text without the spaces round it, the invisible ones of pasted text too.
#[inline]
pub(super) fn trimmed(text: &str) -> &str {
    match (text.as_bytes().first(), text.as_bytes().last()) {
        (Some(first), Some(last)) if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => without_spaces(text),
    }
}

fn without_spaces(text: &str) -> &str {
    text.trim_matches(|sign: char| sign.is_whitespace() || matches!(sign, '\u{200b}' | '\u{feff}'))
}
