//! Finds the row of headings, below whatever title or notes stand above a table.
//!
//! The first row is the header unless there is a reason to think otherwise. The reason is nearly always that the
//! table proper is wider: a title fills one cell, and notes about an export a few. But a header is also narrower than
//! its rows when a column has no heading, so a row of several cells gives way only to one that looks like headings.

use super::Grid;
use super::grid::{CellKind, trimmed};
use super::numbers::Reading;

/// How many rows may stand above the header.
const MOST_ABOVE: usize = 30;
/// How many rows show how wide a table is.
const SAMPLED_ROWS: usize = 50;

impl Grid {
    /// The row that has the headings.
    pub fn header_row(&self) -> usize {
        let last = self.row_count().saturating_sub(1).min(MOST_ABOVE);
        let mut header = (0..last).find(|&row| !self.is_comment(row)).unwrap_or(last);
        while let Some(wider) = (header + 1..=last).find(|&row| self.filled(row) > self.filled(header))
            && self.is_above(header, wider)
        {
            header = wider;
        }
        // A title with a comma in it may be as wide as a narrow table.
        let is_set_off = header + 2 < self.row_count() && self.has_gap_above(header + 1);
        let is_title = is_set_off
            && self.filled(header + 1) >= self.filled(header)
            && !self.has_number(header + 1)
            && self.has_number(header + 2);
        header + usize::from(is_title)
    }

    /// Whether a row is a title or a note above a wider one, and not the header of that.
    fn is_above(&self, row: usize, wider: usize) -> bool {
        let below = wider..self.row_count().min(wider + SAMPLED_ROWS);
        let is_typical =
            2 * below.clone().filter(|&other| self.filled(other) > self.filled(row)).count() >= below.len();
        let columns = |row: usize| self.cells(row).iter().map(|cell| cell.column);
        // A table of pairs, such as elements against elements, has no heading in its corner.
        if wider == row + 1 && !self.has_gap_above(wider) && columns(row).eq(columns(wider).skip(1)) {
            return false;
        }
        if self.filled(row) == 1 {
            return is_typical || self.has_gap_above(wider) || wider == row + 1 && self.row(row).fields > 1;
        }
        // A heading that is merged over both rows of a header is in both.
        let repeats = |column: u32| self.text(row, column as usize) == self.text(wider, column as usize);
        is_typical
            && !self.has_number(wider)
            && (2 * self.filled(row) <= self.filled(wider)
                || self.has_gap_above(wider)
                || self.has_number(wider + 1)
                || columns(row).any(repeats))
    }

    fn filled(&self, row: usize) -> usize {
        self.cells(row).len()
    }

    /// `#` alone heads a column of row numbers, and `# ` with words after it starts a note.
    fn is_comment(&self, row: usize) -> bool {
        let first = trimmed(self.text(row, 0));
        first.starts_with("# ") || first.starts_with("//")
    }

    fn has_gap_above(&self, row: usize) -> bool {
        self.row(row).number > self.row(row - 1).number + 1
    }

    fn has_number(&self, row: usize) -> bool {
        let mut cells = self.cells(row).iter();
        cells.any(|cell| cell.kind == CellKind::Number || Reading::of(trimmed(self.text_of(cell))).is_some())
    }
}
