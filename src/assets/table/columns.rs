//! Gives each column of a sheet its kind: numbers, flags or texts.
//!
//! A column has a kind only if all its filled cells do. The hard case is `1,250`, which is a thousand times larger
//! in one country than in another. Other numbers settle it, first those of its own column and then those of the
//! table: one `0,5` shows that commas are decimal. With no such number the delimiter decides, since a spreadsheet
//! that writes decimal commas also writes semicolons, and where that leaves doubt there is a warning.

use std::borrow::Cow;
use std::sync::Arc;

use super::grid::{Cell, CellKind, trimmed};
use super::numbers::{Reading, is_code};
use super::problem::short;
use super::sheet::{Column, Sheet};
use super::{Data, DecimalSign, TableProblem};
use crate::source::composed;

/// The language's own words, and those that spreadsheets in other languages write.
const TRUE: [&str; 8] = ["true", "yes", "on", "真", "是", "wahr", "vrai", "verdadero"];
const FALSE: [&str; 8] = ["false", "no", "off", "假", "否", "falsch", "faux", "falso"];
/// What a failed formula leaves in a CSV file.
const ERRORS: [&str; 9] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"];

/// What the cells of one column look like. Each place is the row of the first such cell.
#[derive(Clone, Default)]
struct Tally {
    filled: usize,
    numbers: usize,
    flags: usize,
    has_code: bool,
    first_other: Option<usize>,
    first_unsure: Option<usize>,
    signs: Signs,
}

/// The decimal signs that some numbers prove.
#[derive(Clone, Copy, Default)]
struct Signs {
    point: bool,
    comma: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    Number(DecimalSign),
    Flag,
    Text,
}

impl Signs {
    fn only(self) -> Option<DecimalSign> {
        (self.point != self.comma).then_some(if self.point { DecimalSign::Point } else { DecimalSign::Comma })
    }
}

impl Sheet<'_> {
    /// The values of each row. `key` is the column of the ids, which may hold anything.
    pub(super) fn values(&mut self, key: Option<usize>, decimal: Option<DecimalSign>) -> Vec<Vec<Data>> {
        let tallies = self.tally();
        let of_numbers = || tallies.iter().filter(|tally| tally.numbers == tally.filled);
        let of_table = Signs {
            point: of_numbers().any(|tally| tally.signs.point),
            comma: of_numbers().any(|tally| tally.signs.comma),
        };
        let mut kinds = Vec::with_capacity(tallies.len());
        for (place, tally) in tallies.iter().enumerate() {
            kinds.push(if tally.numbers == tally.filled {
                let known = decimal.or(tally.signs.only()).or(of_table.only());
                Kind::Number(known.unwrap_or_else(|| self.guess_sign(place, tally.first_unsure)))
            } else if tally.flags == tally.filled {
                Kind::Flag
            } else {
                if key != Some(place) {
                    self.warn_of_stray_text(place, tally);
                }
                Kind::Text
            });
        }
        let values_of = |&row: &usize| {
            let cells = self.grid.cells(row);
            let value = |(column, &kind): (&Column, &Kind)| {
                Cell::among(cells, column.index).map_or(Data::None, |cell| self.value(cell, kind))
            };
            self.columns.iter().zip(&kinds).map(value).collect()
        };
        self.rows.iter().map(values_of).collect()
    }

    fn tally(&mut self) -> Vec<Tally> {
        let (grid, mut tallies) = (self.grid, vec![Tally::default(); self.columns.len()]);
        for at in 0..self.rows.len() {
            let (row, cells) = (self.rows[at], grid.cells(self.rows[at]));
            for (place, tally) in tallies.iter_mut().enumerate() {
                let Some(cell) = Cell::among(cells, self.columns[place].index) else { continue };
                let text = || trimmed(grid.text_of(cell));
                tally.filled += 1;
                let reading = self.reading(cell);
                tally.numbers += usize::from(reading.is_some());
                match reading {
                    Some(Reading::Plain(_)) => {}
                    Some(Reading::Only(DecimalSign::Point, _)) => tally.signs.point = true,
                    Some(Reading::Only(DecimalSign::Comma, _)) => tally.signs.comma = true,
                    Some(Reading::Either { .. }) => _ = tally.first_unsure.get_or_insert(row),
                    None if is_code(text()) => tally.has_code = true,
                    None => {
                        // One other word is enough to show that the column is not of flags.
                        let may_be_flags = tally.flags + 1 == tally.filled;
                        tally.flags += usize::from(may_be_flags && flag(text()).is_some());
                        if !self.refuse_failed_formula(row, place, cell) {
                            tally.first_other.get_or_insert(row);
                        }
                    }
                }
            }
        }
        tallies
    }

    #[inline]
    pub(super) fn reading(&self, cell: &Cell) -> Option<Reading> {
        let text = self.grid.text_of(cell);
        match cell.kind {
            CellKind::Typed => Reading::of(trimmed(text)),
            CellKind::Number => text.parse().ok().map(Reading::Plain),
            CellKind::Error | CellKind::Uncalculated => None,
        }
    }

    #[inline]
    fn value(&self, cell: &Cell, kind: Kind) -> Data {
        let text = self.grid.text_of(cell);
        match kind {
            Kind::Number(sign) => {
                self.reading(cell).map_or(Data::None, |reading| Data::Number(reading.value(sign)))
            }
            Kind::Flag => Data::Flag(flag(trimmed(text)) == Some(true)),
            Kind::Text => Data::Text(cleaned(text)),
        }
    }

    /// The decimal sign of a column in a table where no number shows it.
    fn guess_sign(&mut self, place: usize, unsure: Option<usize>) -> DecimalSign {
        let Some(row) = unsure else { return DecimalSign::Point };
        let text = trimmed(self.grid.text(row, self.columns[place].index));
        let (sign, is_doubtful) = match (self.grid.delimiter, text.contains([',', '，'])) {
            (Some(b';'), true) => (DecimalSign::Comma, true),
            (Some(b';'), false) => (DecimalSign::Point, true),
            (Some(b','), _) => (DecimalSign::Point, false),
            (_, has_comma) => (DecimalSign::Point, has_comma),
        };
        if is_doubtful && let Some(Reading::Either { point, comma }) = Reading::of(text) {
            let (read, other) = if sign == DecimalSign::Point { (point, comma) } else { (comma, point) };
            let help = "say which sign marks the fraction: `decimal=point` or `decimal=comma` in `table(…)`";
            let said = format!("holds `{text}`, which was read as {read} but may mean {other}");
            self.report(row, place, &said, help, TableProblem::into_warning);
        }
        sign
    }

    /// One slip of the finger turns a column of prices into texts, and the author would hear of it far from here.
    fn warn_of_stray_text(&mut self, place: usize, tally: &Tally) {
        let Some(row) = tally.first_other.filter(|_| 2 * tally.numbers > tally.filled && !tally.has_code)
        else {
            return;
        };
        let text = short(trimmed(self.grid.text(row, self.columns[place].index)));
        let said = format!("holds `{text}`, which is no number, so the whole column is texts");
        self.report(
            row,
            place,
            &said,
            "write a plain number there, or leave it empty",
            TableProblem::into_warning,
        );
    }

    /// Says whether the cell is one.
    fn refuse_failed_formula(&mut self, row: usize, place: usize, cell: &Cell) -> bool {
        let text = trimmed(self.grid.text_of(cell));
        if cell.kind == CellKind::Uncalculated {
            let help = "open the workbook in a spreadsheet program and save it, which works the formulas out";
            self.report(row, place, "has a formula whose value is not in the file", help, |error| error);
        } else if cell.kind == CellKind::Error || text.starts_with('#') && ERRORS.contains(&text) {
            let said = format!("holds the error `{}`", short(text));
            self.report(row, place, &said, "mend its formula, or leave it empty", |error| error);
        } else {
            return false;
        }
        true
    }
}

fn flag(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 8]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_among(TRUE) { Some(true) } else { is_among(FALSE).then_some(false) }
}

/// A cell's text without what the system that it was typed on has left in it.
pub(super) fn cleaned(text: &str) -> Arc<str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return trimmed(text).into();
    }
    let mut text = composed(trimmed(text));
    if text.contains(['\r', '\u{a0}']) {
        text = Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "));
    }
    text.into()
}
