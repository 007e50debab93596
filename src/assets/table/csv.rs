//! CSV and TSV text to a grid, with whichever delimiter it has.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::grid::trimmed;
use super::{Grid, TableProblem};

/// In the order in which they win a tie. Commas come late, since sentences and numbers have them too.
const DELIMITERS: [u8; 4] = *b"\t;,|";
/// How much of a file decides its delimiter.
const SAMPLED_ROWS: usize = 60;
const SAMPLED_BYTES: usize = 256 << 10;

impl Grid {
    /// Reads decoded CSV or TSV text.
    pub fn from_csv(text: &str) -> Result<Self, TableProblem> {
        read(text, false)
    }
}

pub(super) fn read(text: &str, is_tsv: bool) -> Result<Grid, TableProblem> {
    let (delimiter, start) = declared_delimiter(text).unwrap_or_else(|| {
        (if is_tsv && text.contains('\t') { b'\t' } else { likeliest_delimiter(text) }, 0)
    });
    let body = with_quotes_first(text, start, delimiter)?;
    let (mut reader, mut record) = (reader_of(&body, delimiter), StringRecord::new());
    let mut grid = Grid::default();
    grid.delimiter = Some(delimiter);
    let (mut number, mut end) = (0, 0);
    let damaged = |error: csv::Error| TableProblem::of_file(error.to_string(), "save the file again as CSV");
    while reader.read_record(&mut record).map_err(damaged)? {
        // The reader passes over empty lines, which a spreadsheet shows as rows.
        let begins = body.len() - body[end..].trim_start_matches(['\r', '\n']).len();
        let ended = body[..end].trim_end_matches(['\r', '\n']).len();
        number += count_line_ends(&body[ended..begins]) + u32::from(number == 0);
        end = reader.position().byte() as usize;
        if record.iter().any(|field| !trimmed(field).is_empty()) && !is_code_fence(&record) {
            grid.begin_row(number, start + begins, record.len());
            grid.push_all(record.as_slice(), record.as_byte_record().iter().map(<[u8]>::len))?;
        }
    }
    Ok(grid)
}

fn reader_of(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn count_line_ends(breaks: &str) -> u32 {
    (breaks.len() - breaks.as_bytes().windows(2).filter(|pair| pair == b"\r\n").count()) as u32
}

/// A line that came along when the table was copied from a chat or a page.
fn is_code_fence(record: &StringRecord) -> bool {
    record.len() == 1 && record[0].starts_with("```")
}

/// The delimiter that Excel's first line `sep=;` names, and where the next line starts.
fn declared_delimiter(text: &str) -> Option<(u8, usize)> {
    let line = text.split(['\r', '\n']).next()?;
    let (word, rest) = line.trim_start_matches('"').split_at_checked("sep=".len())?;
    let sign = rest.bytes().next().filter(|sign| sign.is_ascii() && *sign != b'"')?;
    let after = &text[line.len()..];
    let line_end = if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
    word.eq_ignore_ascii_case("sep=").then_some((sign, line.len() + line_end))
}

/// The one that splits the most of the first rows, and into the most even numbers of cells.
fn likeliest_delimiter(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLED_BYTES)];
    let score = |delimiter: u8| {
        let mut rows_by_width = BTreeMap::<usize, usize>::new();
        for record in reader_of(sample, delimiter).records().take(SAMPLED_ROWS).flatten() {
            if record.len() > 1 && !(delimiter == b',' && has_only_decimal_commas(&record)) {
                *rows_by_width.entry(record.len()).or_default() += 1;
            }
        }
        let split: usize = rows_by_width.values().sum();
        // A rarer sign in one cell of a single column is no delimiter.
        let is_stray = delimiter != b',' && split == 1 && sample.trim().lines().nth(2).is_some();
        if is_stray { 0 } else { split + rows_by_width.into_values().max().unwrap_or(0) }
    };
    let scored = DELIMITERS.into_iter().map(|delimiter| (score(delimiter), delimiter));
    scored
        .filter(|(score, _)| *score > 0)
        .min_by_key(|(score, _)| Reverse(*score))
        .map_or(b',', |best| best.1)
}

/// Whether a line that was split at commas has another delimiter, and a digit on both sides of each comma.
fn has_only_decimal_commas(record: &StringRecord) -> bool {
    let is_digit = |sign: char| sign.is_ascii_digit();
    let mut neighbours = record.iter().zip(record.iter().skip(1));
    record.as_slice().contains([';', '\t'])
        && neighbours.all(|(left, right)| left.ends_with(is_digit) && right.starts_with(is_digit))
}

/// The text from `start` on, with `a, "b"` turned into `a," b"`: the reader knows a quote only at the very start of
/// a cell. No byte moves but those. It also finds a quote that is never closed, which would swallow all later rows.
fn with_quotes_first(text: &str, start: usize, delimiter: u8) -> Result<Cow<'_, str>, TableProblem> {
    let mut body = Cow::Borrowed(&text[start..]);
    let mut at = start;
    while let Some(quote) = text[at..].find('"').map(|distance| at + distance) {
        let cell_start = at + text[at..quote].trim_end_matches(' ').len();
        let before = text.as_bytes()[start..cell_start].last();
        at = quote + 1;
        if before.is_some_and(|&before| before != delimiter && before != b'\n' && before != b'\r') {
            continue;
        }
        let Some(end) = end_of_quoted(text, quote).filter(|&end| ends_cell(&text[end..], delimiter)) else {
            let help = "end the cell with `\"`, and write a quote inside it as `\"\"`";
            return Err(TableProblem::at(
                quote..quote + 1,
                "this quote is not closed at the end of its cell",
                help,
            ));
        };
        if cell_start < quote {
            let swapped = format!("\"{}", &text[cell_start..quote]);
            body.to_mut().replace_range(cell_start - start..=quote - start, &swapped);
        }
        at = end;
    }
    Ok(body)
}

/// One past the quote that closes the one at `quote`.
fn end_of_quoted(text: &str, quote: usize) -> Option<usize> {
    let mut at = quote + 1;
    loop {
        at += text[at..].find('"')? + 1;
        if !text[at..].starts_with('"') {
            return Some(at);
        }
        at += 1;
    }
}

fn ends_cell(rest: &str, delimiter: u8) -> bool {
    let next = rest.trim_start_matches(' ').bytes().next();
    next.is_none_or(|next| next == delimiter || next == b'\n' || next == b'\r')
}

/// Where a cell is in the row that starts at `start`. One past the row's last cell is at its end.
pub(super) fn field_range(text: &str, start: usize, column: usize, delimiter: u8) -> Range<usize> {
    let (mut start, mut passed) = (start, 0);
    loop {
        let first = text.len() - text[start..].trim_start_matches(' ').len();
        let quoted = text[first..].starts_with('"').then(|| end_of_quoted(text, first)).flatten();
        let rest = quoted.unwrap_or(first);
        let end =
            text[rest..].find([char::from(delimiter), '\r', '\n']).map_or(text.len(), |length| rest + length);
        if passed == column {
            return first..end;
        }
        if text.as_bytes().get(end) != Some(&delimiter) {
            return end..end;
        }
        (start, passed) = (end + 1, passed + 1);
    }
}
