//! The cells of Excel's workbooks. They are taken one by one, so a sheet's extent costs nothing.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Style, Xlsx};

use super::TableProblem;
use super::grid::CellKind;
use super::workbook::{Cells, Tab, damaged, number_text};

pub(super) struct Book<'a>(Xlsx<Cursor<&'a [u8]>>);

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, TableProblem> {
        Xlsx::new(Cursor::new(bytes)).map(Self).map_err(damaged)
    }

    pub fn tabs(&self) -> Vec<Tab> {
        let sheets = self.0.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets
            .map(|sheet| Tab { name: sheet.name.clone(), is_hidden: sheet.visible != SheetVisible::Visible })
            .collect()
    }

    pub fn cells(&mut self, name: &str) -> Result<Cells, TableProblem> {
        let mut cells = Cells::default();
        let mut reader = self.0.worksheet_cells_reader(name).map_err(damaged)?;
        let padded_widths: Vec<Option<usize>> = reader.styles().iter().map(padded_width).collect();
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            let (kind, text) = match cell.value {
                DataRef::Empty if cell.formula.is_some() => (CellKind::Uncalculated, "=".to_owned()),
                DataRef::Empty => continue,
                DataRef::Int(number) => number_text(number as f64),
                DataRef::Float(number) => number_text(number),
                DataRef::Bool(flag) => (CellKind::Typed, if flag { "TRUE" } else { "FALSE" }.to_owned()),
                DataRef::SharedString(text) => (CellKind::Typed, text.to_owned()),
                DataRef::String(text) | DataRef::DurationIso(text) => (CellKind::Typed, text),
                DataRef::DateTimeIso(text) => (CellKind::Typed, super::ods::plain_date(&text)),
                DataRef::DateTime(date) => date_text(date),
                DataRef::Error(error) => (CellKind::Error, error.to_string()),
            };
            cells.put(cell.pos, kind, &text.into())?;
        }
        drop(reader);
        if padded_widths.iter().any(Option::is_some) {
            self.pad_numbers(name, &padded_widths, &mut cells)?;
        }
        let merged = self.0.merge_cells_by_sheet_name(name).map_err(damaged)?;
        cells.merged = merged.iter().map(|area| (area.start, area.end)).collect();
        Ok(cells)
    }

    /// Gives a 7 that is shown as `007` its zeros. A reader tells a cell's style or its formula, so this reads again.
    fn pad_numbers(
        &mut self,
        name: &str,
        widths: &[Option<usize>],
        cells: &mut Cells,
    ) -> Result<(), TableProblem> {
        let mut reader = self.0.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            if let (DataRef::Float(number), Some(&Some(width))) = (cell.get_value(), widths.get(style))
                && number.fract() == 0.0
                && *number >= 0.0
            {
                cells.put(cell.get_position(), CellKind::Typed, &format!("{number:0width$}").into())?;
            }
        }
        Ok(())
    }
}

/// The digits of a format such as `000`.
fn padded_width(style: &Style) -> Option<usize> {
    let code = &style.number_format.as_ref()?.format_code;
    ((2..=32).contains(&code.len()) && code.bytes().all(|sign| sign == b'0')).then_some(code.len())
}

/// `2024-03-01`, `2024-03-01 08:30:00` or `08:30:00`.
fn date_text(date: ExcelDateTime) -> (CellKind, String) {
    /// The last day of the year 9999.
    const LAST_DAY: f64 = 2_958_465.0;
    let days = date.as_f64();
    if !(0.0..=LAST_DAY).contains(&days) {
        return number_text(days);
    }
    let clock = |seconds: u64| format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if date.is_duration() || days < 1.0 {
        return (CellKind::Typed, clock((days * 86_400.0).round() as u64));
    }
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    let text = match u64::from(hour) * 3600 + u64::from(minute) * 60 + u64::from(second) {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        seconds => format!("{year:04}-{month:02}-{day:02} {}", clock(seconds)),
    };
    (CellKind::Typed, text)
}
