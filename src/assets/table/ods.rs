//! The cells of LibreOffice's workbooks.
//!
//! They are read from the XML here, and not by the library that reads Excel's. A few bytes can repeat a row or a cell
//! a million times, and that library spells every sheet out in full before its size can be asked. It also leaves out
//! which cells are merged.

use std::io::Read;
use std::sync::Arc;

use roxmltree::{Document, Node, ParsingOptions};

use super::grid::{CellKind, trimmed};
use super::numbers::is_code;
use super::workbook::{Cells, Tab, Zip, damaged, number_text};
use super::{Grid, TableProblem};

/// The most elements and texts in the XML, all of which are held at once. A cell takes three.
const MOST_NODES: u32 = crate::math::limit(13_000_000) as u32;
/// The most spaces that one `<text:s>` stands for.
const MOST_SPACES: u32 = 100;

pub(super) struct Book<'a>(Document<'a>);

/// The part of the zip that has the sheets.
pub(super) fn content(zip: &mut Zip<'_>) -> Result<String, TableProblem> {
    let mut content = String::new();
    zip.by_name("content.xml").map_err(damaged)?.read_to_string(&mut content).map_err(damaged)?;
    Ok(content)
}

impl<'a> Book<'a> {
    pub fn parse(content: &'a str) -> Result<Self, TableProblem> {
        let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
        Document::parse_with_options(content, options).map(Self).map_err(|error| match error {
            roxmltree::Error::NodesLimitReached => TableProblem::too_many_cells(),
            other => damaged(other),
        })
    }

    fn sheets(&self) -> impl Iterator<Item = Node<'_, 'a>> {
        let book = self.0.descendants().find(|node| is(*node, "spreadsheet"));
        book.into_iter().flat_map(|book| book.children()).filter(|node| is(*node, "table"))
    }

    pub fn tabs(&self) -> Vec<Tab> {
        let hides = |node: &Node<'_, '_>| {
            is(*node, "table-properties") && attribute(*node, "display") == Some("false")
        };
        let styles = self.0.root_element().children().filter(|node| is(*node, "automatic-styles"));
        let hiding = styles.flat_map(|styles| styles.descendants()).filter(hides);
        let hidden: std::collections::HashSet<&str> =
            hiding.filter_map(|node| attribute(node.parent()?, "name")).collect();
        let tab = |sheet: Node<'_, '_>| Tab {
            name: attribute(sheet, "name").unwrap_or_default().to_owned(),
            is_hidden: attribute(sheet, "style-name").is_some_and(|style| hidden.contains(style)),
        };
        self.sheets().map(tab).collect()
    }

    pub fn cells(&self, sheet: usize) -> Result<Cells, TableProblem> {
        let (mut cells, mut top) = (Cells::default(), 0_u32);
        let rows = self.sheets().nth(sheet).into_iter().flat_map(|sheet| sheet.descendants());
        for row in rows.filter(|node| is(*node, "table-row")) {
            let (bottom, mut left) = (top.saturating_add(count(row, "number-rows-repeated")), 0_u32);
            for cell in
                row.children().filter(|node| is(*node, "table-cell") || is(*node, "covered-table-cell"))
            {
                let right = left.saturating_add(count(cell, "number-columns-repeated"));
                if let Some((kind, text)) = value(cell) {
                    let repeats = ((bottom - top) as usize).saturating_mul((right - left) as usize);
                    Grid::check_size(repeats, repeats.saturating_mul(text.len()))?;
                    for row in top..bottom {
                        (left..right).try_for_each(|column| cells.put((row, column), kind, &text))?;
                    }
                    let further = |start: u32, name: &str| start.saturating_add(count(cell, name) - 1);
                    let last = (further(top, "number-rows-spanned"), further(left, "number-columns-spanned"));
                    if last != (top, left) {
                        cells.merged.push(((top, left), last));
                    }
                }
                left = right;
            }
            top = bottom;
        }
        Ok(cells)
    }
}

fn is(node: Node<'_, '_>, name: &str) -> bool {
    node.tag_name().name() == name
}

/// An attribute in whichever namespace.
fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// A number of repeats, which is at least 1.
fn count(node: Node<'_, '_>, name: &str) -> u32 {
    attribute(node, name).map_or(1, |count| count.parse().unwrap_or(u32::MAX)).max(1)
}

/// Nothing for an empty cell.
fn value(cell: Node<'_, '_>) -> Option<(CellKind, Arc<str>)> {
    let shown = shown_text(cell);
    let has_failed = cell.attributes().any(|own| own.name() == "value-type" && own.value() == "error");
    let (kind, text) = if has_failed {
        (CellKind::Error, shown)
    } else if let Some(number) = attribute(cell, "value").and_then(|number| number.parse().ok()) {
        if is_code(&shown) { (CellKind::Typed, shown) } else { number_text(number) }
    } else if let Some(flag) = attribute(cell, "boolean-value") {
        (CellKind::Typed, flag.to_uppercase())
    } else if let Some(date) = attribute(cell, "date-value") {
        (CellKind::Typed, plain_date(date))
    } else if attribute(cell, "formula").is_some()
        && attribute(cell, "value-type").is_none()
        && !cell.has_children()
    {
        (CellKind::Uncalculated, "=".to_owned())
    } else {
        let stored = attribute(cell, "string-value").filter(|_| shown.is_empty());
        (CellKind::Typed, stored.map_or(shown, str::to_owned))
    };
    (!trimmed(&text).is_empty()).then(|| (kind, text.into()))
}

/// The paragraphs of a cell. Those of a comment on it are further in, and so are left out.
fn shown_text(cell: Node<'_, '_>) -> String {
    let mut text = String::new();
    for (at, paragraph) in cell.children().filter(|node| is(*node, "p")).enumerate() {
        text.push_str(if at > 0 { "\n" } else { "" });
        for node in paragraph.descendants() {
            match node.tag_name().name() {
                "s" => text.extend(std::iter::repeat_n(' ', count(node, "c").min(MOST_SPACES) as usize)),
                "tab" => text.push('\t'),
                "line-break" => text.push('\n'),
                _ if node.is_text() => text.push_str(node.text().unwrap_or_default()),
                _ => {}
            }
        }
    }
    text
}

/// `2024-03-01T08:30:00` with a space for its `T`, and with no time at midnight.
pub(super) fn plain_date(iso: &str) -> String {
    iso.trim_end_matches('Z').trim_end_matches("T00:00:00").replacen('T', " ", 1)
}
