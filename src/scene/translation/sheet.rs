//! A file of translations as rows of cells, read and written so that a spreadsheet leaves its texts alone.
//!
//! A spreadsheet takes a cell that starts with `=`, `+`, `-` or `@` for a formula. Such a text is written with a `'`
//! before it, which reading takes off again. One that starts with `'` and then such a sign gets a further `'`, so
//! that every text reads back as it was.

use crate::assets::Grid;
use crate::diagnostic::Diagnostic;
use crate::script::phrase::source_of;
use crate::source::{FileId, Span, fold, narrow};

/// What the first column is headed, unless its translator has given it the name of its language.
const SOURCE: [&str; 4] = ["source", "原文", "來源", "来源"];
const MOST_TITLE_ROWS: usize = 30;

/// All that a file holds, whether or not the game has a use for it.
#[derive(Debug)]
pub struct Sheet {
    /// The rows above the header.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage strings` and `check`"))]
    pub title: Vec<SheetRow>,
    pub header: SheetRow,
    pub rows: Vec<SheetRow>,
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage strings` and `check`"))]
    pub delimiter: u8,
}

#[derive(Debug, Default)]
pub struct SheetRow {
    pub cells: Vec<(String, Span)>,
}

fn is_source(heading: &str) -> bool {
    SOURCE.contains(&&*fold(heading.trim_matches(['"', ' '])))
}

/// Nothing unless the first cell is the usual heading.
fn delimiter_after_source(text: &str) -> Option<char> {
    let end = text.find([',', ';', '\t', '\r', '\n']).unwrap_or(text.len());
    is_source(&text[..end])
        .then(|| text[end..].chars().next().filter(|sign| matches!(sign, ';' | '\t')).unwrap_or(','))
}

fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'')
        .trim_start()
        .starts_with(|sign| matches!(narrow(sign), '=' | '+' | '-' | '@'))
}

/// Reading takes `\n` for a line break, so a backslash that would be misread is doubled.
fn escaped(text: &str) -> String {
    if source_of(text, true) == text { text.to_owned() } else { text.replace('\\', "\\\\") }
}

impl SheetRow {
    pub fn of(text: &str) -> Self {
        Self { cells: vec![(escaped(text), Span::default())] }
    }

    /// The text that this row translates. A line break in it may be typed as `\n`.
    pub fn source(&self) -> String {
        self.cells.first().map_or_else(String::new, |(text, _)| source_of(text, true))
    }
}

impl Default for Sheet {
    fn default() -> Self {
        Self { title: Vec::new(), header: SheetRow::of("source"), rows: Vec::new(), delimiter: b',' }
    }
}

impl Sheet {
    pub fn read(file: FileId, text: &str) -> Result<Self, Box<Diagnostic>> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        // Sentences have all kinds of signs in them, so the header is the better guide to the delimiter.
        let declared = delimiter_after_source(text).map_or_else(String::new, |sign| format!("sep={sign}\n"));
        let text = &format!("{declared}{text}");
        let in_file = |span: Span| {
            let [start, end] = [span.start, span.end].map(|at| at.saturating_sub(declared.len() as u32));
            Span { start, end, file }
        };
        let grid = Grid::from_csv(text).map_err(|problem| {
            let problem = problem.into_diagnostic(file);
            Box::new(Diagnostic { span: in_file(problem.span), ..problem })
        })?;
        let cell = |row: usize, column: usize| {
            let cell = grid.text(row, column);
            let unguarded = cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest));
            (unguarded.unwrap_or(cell).to_owned(), in_file(Span::new(file, grid.range(row, column, text))))
        };
        let row =
            |row: usize| SheetRow { cells: (0..grid.width(row)).map(|column| cell(row, column)).collect() };
        let mut rows = (0..grid.row_count()).map(row);
        let headed = (0..grid.row_count().min(MOST_TITLE_ROWS)).find(|&row| is_source(grid.text(row, 0)));
        let title = rows.by_ref().take(headed.unwrap_or_else(|| grid.header_row())).collect();
        let header = rows.next().unwrap_or_else(|| Self::default().header);
        let misplaced =
            header.cells.iter().skip(1).find(|(heading, _)| headed.is_none() && is_source(heading));
        if let Some((heading, span)) = misplaced {
            let problem = Diagnostic::error(*span, format!("the column `{heading}` must be the first"));
            return Err(Box::new(problem.help("move it to the left of the languages")));
        }
        Ok(Self { title, header, rows: rows.collect(), delimiter: grid.delimiter() })
    }

    /// Whether a file's text has the usual heading in one of its first lines, even if it cannot be read.
    #[cfg(feature = "desktop")]
    pub fn is_headed(text: &str) -> bool {
        text.lines().take(MOST_TITLE_ROWS).any(|line| delimiter_after_source(line).is_some())
    }

    /// UTF-8 with a byte order mark, without which Excel garbles Chinese.
    #[cfg(feature = "desktop")]
    pub fn to_bytes(&self) -> Result<Vec<u8>, csv::Error> {
        let mut bytes = Vec::from("\u{feff}");
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .terminator(csv::Terminator::CRLF)
            .flexible(true)
            .from_writer(&mut bytes);
        for row in self.title.iter().chain([&self.header]).chain(&self.rows) {
            let guarded = |(text, _): &(String, Span)| match looks_like_formula(text) {
                true => format!("'{text}"),
                false => text.clone(),
            };
            let mut cells: Vec<String> = row.cells.iter().map(guarded).collect();
            cells.resize(cells.len().max(self.header.cells.len()), String::new());
            writer.write_record(cells)?;
        }
        writer.flush()?;
        drop(writer);
        Ok(bytes)
    }
}
