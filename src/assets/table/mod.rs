//! Tables: the data of a game in CSV, TSV, workbooks, JSON, TOML and RON.
//!
//! A spreadsheet of any format is first read into a [`Grid`] of cells as they were typed. `header` finds where the
//! table is in it, and `columns` gives each column its kind. JSON, TOML and RON say what their values are, so they
//! are read into a tree, and a list of records among them is then taken as rows.

mod columns;
mod csv;
mod document;
mod grid;
mod header;
mod ids;
mod numbers;
mod ods;
mod problem;
mod serde_tree;
mod sheet;
mod toml_tree;
mod workbook;
mod xlsx;

use std::ops::Range;
use std::sync::Arc;

pub use grid::Grid;
pub use numbers::DecimalSign;
pub use problem::TableProblem;

/// The most cells in one table, beside its headings.
pub const CELL_LIMIT: usize = crate::math::limit(4_000_000);
/// The most bytes in a table's file.
pub const TABLE_FILE_LIMIT: usize = 128 << 20;

/// The formats that a table may be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TableFormat {
    Csv,
    Tsv,
    Xlsx,
    Ods,
    Json,
    Toml,
    Ron,
}

/// What an author has said about how to read a table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TableOptions {
    pub key: KeyColumn,
    /// A workbook's sheet, or an entry at the top of a document.
    pub sheet: Option<Arc<str>>,
    pub decimal: Option<DecimalSign>,
}

/// Where the ids of the rows are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum KeyColumn {
    #[default]
    First,
    /// The rows are a list.
    None,
    Named(Arc<str>),
}

/// A value in a table.
#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    None,
    Flag(bool),
    /// It is finite.
    Number(f64),
    Text(Arc<str>),
    List(Vec<Node>),
    /// No two have the same key.
    Record(Vec<Field>),
}

/// A value of a document, with where it starts in the text.
#[derive(Clone, Debug)]
pub struct Node {
    pub data: Data,
    pub range: Range<usize>,
}

/// A named value of a document.
#[derive(Clone, Debug)]
pub struct Field {
    pub key: Arc<str>,
    pub key_range: Range<usize>,
    pub value: Node,
}

/// Rows that all have the same columns.
#[derive(Debug, Default)]
pub struct Rows {
    /// No two are the same, whatever their letter case and with a space as `_`.
    pub headings: Vec<Arc<str>>,
    /// For each row, one cell for each heading.
    pub cells: Vec<Vec<Data>>,
    /// Where each row starts in the text.
    pub starts: Vec<usize>,
    /// The id of each row, all different. A list has none.
    pub ids: Option<Vec<Arc<str>>>,
}

/// What a table's file holds.
#[derive(Debug)]
pub enum Table {
    Rows(Rows),
    /// A document that is not a list of records.
    Tree(Node),
}

/// What reading a file has come to.
#[derive(Debug, Default)]
pub struct TableRead {
    /// There is one unless there is an error.
    pub table: Option<Table>,
    pub problems: Vec<TableProblem>,
    /// The text that the problems of a workbook point into, which has a line for each row of the sheet.
    pub listing: String,
}

impl TableFormat {
    /// The extensions of tables, each with its format.
    pub const EXTENSIONS: [(&str, Self); 9] = [
        ("csv", Self::Csv),
        ("tsv", Self::Tsv),
        ("tab", Self::Tsv),
        ("xlsx", Self::Xlsx),
        ("xlsm", Self::Xlsx),
        ("ods", Self::Ods),
        ("json", Self::Json),
        ("toml", Self::Toml),
        ("ron", Self::Ron),
    ];

    /// The format that a file's name says. Excel's "Unicode Text" is tabs in a `.txt`.
    pub fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        let mut known = Self::EXTENSIONS.into_iter().chain([("txt", Self::Csv)]);
        known.find(|(own, _)| own.eq_ignore_ascii_case(extension)).map(|(_, format)| format)
    }

    pub fn is_workbook(self) -> bool {
        matches!(self, Self::Xlsx | Self::Ods)
    }
}

impl Table {
    /// Reads a table that is text, in any format but a workbook's.
    pub fn from_text(format: TableFormat, text: &str, options: &TableOptions) -> TableRead {
        let mut problems = Vec::new();
        let table = match format {
            TableFormat::Json => {
                serde_tree::json(text).and_then(|root| document::table(root, options, &mut problems))
            }
            TableFormat::Ron => {
                serde_tree::ron(text).and_then(|root| document::table(root, options, &mut problems))
            }
            TableFormat::Toml => {
                toml_tree::toml(text).and_then(|root| document::table(root, options, &mut problems))
            }
            _ if options.sheet.is_some() => Err(TableProblem::of_file(
                "this file has no sheets",
                "leave out `sheet=`, or name a workbook",
            )),
            _ => csv::read(text, format == TableFormat::Tsv)
                .and_then(|grid| sheet::rows(&grid, text, options, &mut problems))
                .map(Self::Rows),
        };
        TableRead::new(table, problems)
    }

    /// Reads one sheet of a workbook.
    pub fn from_workbook(format: TableFormat, bytes: &[u8], options: &TableOptions) -> TableRead {
        let mut problems = Vec::new();
        let grid = match workbook::read(format, bytes, options.sheet.as_deref(), &mut problems) {
            Ok(grid) => grid,
            Err(problem) => return TableRead::new(Err(problem), problems),
        };
        let rows = sheet::rows(&grid, "", options, &mut problems);
        let mut read = TableRead::new(rows.map(Self::Rows), problems);
        if !read.problems.is_empty() {
            read.listing = grid.listing();
        }
        read
    }
}

impl TableRead {
    fn new(table: Result<Table, TableProblem>, mut problems: Vec<TableProblem>) -> Self {
        let table = table.map_err(|problem| problems.push(problem)).ok();
        let is_sound = problems.iter().all(|problem| !problem.is_error());
        Self { table: table.filter(|_| is_sound), problems, listing: String::new() }
    }
}
