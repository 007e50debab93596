//! Tables as spreadsheets write them: workbooks, encodings, limits, and saves to a running game.

use std::fs;
use std::io::{Cursor, Write};

use paperstage::{Game, MemoryFiles, Registry};
use proptest::prelude::*;
use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::process::{Playing, Project};

/// The table that a call gives, or its problems.
fn read(call: &str, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Value, String> {
    let files = MemoryFiles::new().with("main.txt", format!("[vars]\nt = {call}")).with(name, bytes.into());
    let game = Game::load(files, "main.txt", Registry::new()).map_err(|problems| problems.to_string())?;
    Ok(serde_json::from_str::<Value>(&game.state_json()).unwrap()["vars"]["t"].take())
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook whose first sheet is hidden, and whose second is `Items`. Style 1 is a date, and style 2 is `000`.
fn xlsx(rows: &str, after: &str) -> Vec<u8> {
    const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link =
        |id, kind, target| format!(r#"<Relationship Id="{id}" Type="{OFFICE}/{kind}" Target="{target}"/>"#);
    let links = |all: &[String]| format!("<Relationships>{}</Relationships>", all.concat());
    let sheet =
        |rows: &str, after: &str| format!("<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>");
    let book = format!(
        r#"<workbook xmlns:r="{OFFICE}"><sheets><sheet name="Old" sheetId="1" state="hidden" r:id="a"/>
        <sheet name="Items" sheetId="2" r:id="b"/></sheets></workbook>"#
    );
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>"#;
    let old = row(1, &[text("A1", "id"), text("B1", "n")])
        + row(2, &[text("A2", "old"), number("B2", 0, "1")]).as_str();
    zipped(&[
        ("_rels/.rels", &links(&[link("a", "officeDocument", "xl/workbook.xml")])),
        ("xl/workbook.xml", &book),
        (
            "xl/_rels/workbook.xml.rels",
            &links(&[link("a", "worksheet", "worksheets/a.xml"), link("b", "worksheet", "worksheets/b.xml")]),
        ),
        ("xl/styles.xml", styles),
        ("xl/worksheets/a.xml", &sheet(&old, "")),
        ("xl/worksheets/b.xml", &sheet(rows, after)),
    ])
}

fn row(number: u32, cells: &[String]) -> String {
    format!(r#"<row r="{number}">{}</row>"#, cells.concat())
}

fn text(place: &str, text: &str) -> String {
    format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

fn number(place: &str, style: u32, value: &str) -> String {
    format!(r#"<c r="{place}" s="{style}"><v>{value}</v></c>"#)
}

fn priced(cell: &str) -> Vec<u8> {
    xlsx(
        &(row(1, &[text("A1", "id"), text("B1", "price")])
            + row(3, &[text("A3", "sword"), cell.to_owned()]).as_str()),
        "",
    )
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<o:document-content xmlns:o="o" xmlns:t="t" xmlns:x="x"><o:body><o:spreadsheet>
        <t:table t:name="Items">{rows}</t:table></o:spreadsheet></o:body></o:document-content>"#
    );
    zipped(&[("content.xml", &content)])
}

fn ods_row(attributes: &str, cells: &[(&str, &str)]) -> String {
    let cell = |(attributes, shown): &(&str, &str)| {
        format!("<t:table-cell {attributes}><x:p>{shown}</x:p></t:table-cell>")
    };
    format!("<t:table-row {attributes}>{}</t:table-row>", cells.iter().map(cell).collect::<String>())
}

fn clean() -> Value {
    json!({
        "007": { "id": "007", "kind": "劍", "price": 0.3, "added": "2024-03-01", "rare": true },
        "b": { "id": "b", "kind": "劍", "price": 12, "added": null, "rare": false },
    })
}

#[test]
fn a_workbook_with_a_title_formulas_dates_and_merged_cells_gives_the_clean_table() {
    let headings = [("B3", "ID"), ("C3", "Kind "), ("D3", "price"), ("E3", "added"), ("F3", "rare")];
    let formula = r#"<c r="D5"><f>0.1+0.2</f><v>0.30000000000000004</v></c>"#.to_owned();
    let flag = |place: &str, value: u8| format!(r#"<c r="{place}" t="b"><v>{value}</v></c>"#);
    let rows = [
        row(1, &[text("B1", "Price list")]),
        row(3, &headings.map(|(place, heading)| text(place, heading))),
        row(4, &[text("B4", "Weapons")]),
        row(5, &[number("B5", 2, "7"), text("C5", "劍"), formula, number("E5", 1, "45352"), flag("F5", 1)]),
        row(6, &[text("B6", "b"), text("D6", " 12"), flag("F6", 0)]),
    ];
    let merged = r#"<mergeCells><mergeCell ref="B1:F1"/><mergeCell ref="B4:F4"/><mergeCell ref="C5:C6"/></mergeCells>"#;
    let book = xlsx(&rows.concat(), merged);
    assert_eq!(read("table(t.xlsx)", "t.xlsx", book.clone()), Ok(clean()));
    assert_eq!(read("keys(table(t.xlsx, sheet=old))", "t.xlsx", book.clone()), Ok(json!(["old"])));
    assert!(
        read("table(t.xlsx, sheet=Itmes)", "t.xlsx", book).unwrap_err().contains("did you mean `Items`?")
    );

    let rows = [
        ods_row("", &[(r#"t:number-columns-spanned="5""#, "Price list")]),
        ods_row("", &headings.map(|(_, heading)| ("", heading))),
        ods_row(r#"t:number-rows-repeated="3""#, &[(r#"t:number-columns-repeated="16384""#, "")]),
        ods_row(
            "",
            &[
                (r#"o:value="7""#, "007"),
                (r#"t:number-rows-spanned="2""#, "<x:span>劍</x:span>"),
                (r#"o:value="0.30000000000000004""#, "0,30 €"),
                (r#"o:date-value="2024-03-01""#, "01.03.24"),
                (r#"o:boolean-value="true""#, "WAHR"),
            ],
        ),
        ods_row(
            "",
            &[("", "b"), ("", ""), (r#"o:value="12""#, "12"), ("", ""), (r#"o:boolean-value="false""#, "")],
        ),
        ods_row(r#"t:number-rows-repeated="1048000""#, &[(r#"t:number-columns-repeated="16384""#, "")]),
    ];
    assert_eq!(read("table(t.ods)", "t.ods", ods(&rows.concat())), Ok(clean()));
}

#[test]
fn a_failed_or_uncalculated_formula_is_named_by_its_cell() {
    for (cell, words) in [
        (r#"<c r="B3" t="e"><f>1/0</f><v>#DIV/0!</v></c>"#, "holds the error `#DIV/0!`"),
        (r#"<c r="B3"><f>1+1</f><v></v></c>"#, "has a formula whose value is not in the file"),
    ] {
        let said = read("table(t.xlsx)", "t.xlsx", priced(cell)).unwrap_err();
        assert!(said.contains(&format!("cell Items!B3 (row 3, column `price`) {words}")), "{said}");
        assert!(said.contains("t.xlsx:3:"), "{said}");
    }
}

#[test]
fn a_sheets_extent_costs_nothing_and_what_it_holds_is_bounded() {
    let rows = row(1, &[text("A1", "id"), text("B1", "n")]) + row(2, &[text("A2", "a")]).as_str();
    let sparse = xlsx(&(rows + row(1_048_576, &[text("XFD1048576", "stray")]).as_str()), "");
    assert_eq!(read("table(t.xlsx)", "t.xlsx", sparse), Ok(json!({ "a": { "id": "a", "n": null } })));

    let refusal =
        |name: &str, bytes: Vec<u8>| read(&format!("table({name}, key=none)"), name, bytes).unwrap_err();
    let repeated =
        ods_row(r#"t:number-rows-repeated="1000000""#, &[(r#"t:number-columns-repeated="16000""#, "x")]);
    assert!(refusal("t.ods", ods(&repeated)).contains("limit of 4,000,000 cells"));
    let merged = r#"<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>"#;
    assert!(
        refusal("t.xlsx", xlsx(&row(1, &[text("A1", "x")]), merged)).contains("limit of 4,000,000 cells")
    );
    let headings: Vec<String> = (0..2001).map(|column| format!("c{column}")).collect();
    let wide = headings.join(",") + "\na".repeat(2000).as_str();
    assert!(refusal("t.csv", wide.into()).contains("limit of 4,000,000 cells"));
    assert!(refusal("t.json", "[".repeat(100_000).into()).contains("nested deeper than the limit"));

    let mut huge = priced(&number("B3", 0, "1"));
    let entry = huge.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert!(refusal("t.xlsx", huge).contains("inflates to more than the limit"));
}

#[test]
fn the_encoding_makes_no_difference() {
    let text = "編號,名稱,價格\r\n長劍,這是一把很普通的長劍,120\r\n藥水,可以恢復生命的紅色藥水,15\r\n";
    let expected = read("table(t.csv)", "t.csv", text).unwrap();
    assert_eq!(expected["藥水"]["價格"], 15);
    let marked = format!("\u{feff}{text}");
    let utf16: Vec<u8> = marked.replace(',', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let legacy = |charset: &'static encoding_rs::Encoding| charset.encode(text).0.into_owned();
    for bytes in [marked.into_bytes(), utf16, legacy(encoding_rs::BIG5), legacy(encoding_rs::GBK)] {
        assert_eq!(read("table(t.csv)", "t.csv", bytes).as_ref(), Ok(&expected));
    }
}

#[test]
fn a_workbook_that_excel_holds_and_saves_by_renaming_is_reloaded_and_packed() {
    let project = Project::of(
        "[vars.const]\nitems = table(items.xlsx)\n[sign]\ntext = {items.sword.price}\nscript = right",
    );
    project.write("assets/items.xlsx", priced(&number("B3", 0, "1")));
    let mut game = Playing::start(&mut project.command("run --headless"));
    project.write("assets/~$items.xlsx", "owner");
    for price in ["2", "3"] {
        let before = game.pass(3);
        project.write("assets/A1B2C3D4", priced(&number("B3", 0, price)));
        fs::rename(project.path("assets/items.xlsx"), project.path("assets/E5F6.tmp")).unwrap();
        fs::rename(project.path("assets/A1B2C3D4"), project.path("assets/items.xlsx")).unwrap();
        fs::remove_file(project.path("assets/E5F6.tmp")).unwrap();
        let after = game.until(|line| line["actors"][0]["text"] == price);
        assert!(after["actors"][0]["x"].as_f64() > before["actors"][0]["x"].as_f64(), "it started again");
    }
    assert!(game.reloads.iter().all(|reload| reload == "applied"), "{:?}", game.reloads);
    assert_eq!(project.run("pack -o game.zip").status, 0);
    assert_eq!(project.run("trace game.zip --at 0t").json()[0]["actors"][0]["text"], "3");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(14), ..Default::default() })]

    #[test]
    fn however_a_sheet_is_saved_it_gives_the_same_rows(
        rows in prop::collection::vec(("[a-zé劍][a-z ,;\"\t\n]{0,8}[x-z]", -99_999_i32..99_999), 1..6),
        delimiter in prop::sample::select(vec![",", ";", "\t"]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        (has_title, has_gaps, has_decimal_comma) in any::<(bool, bool, bool)>(),
    ) {
        let quoted = |cell: &str| match cell.contains(delimiter) || cell.contains(['"', '\n']) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.to_owned(),
        };
        let mut lines = if has_title { vec!["The items".to_owned()] } else { Vec::new() };
        lines.push(["id", " Name", "PRICE "].join(delimiter));
        let mut expected = Vec::new();
        for (at, (name, cents)) in rows.iter().enumerate() {
            let price = f64::from(*cents) / 100.0;
            let written = format!("{price:.2}").replace('.', if has_decimal_comma { "," } else { "." });
            lines.push([format!("0{at}"), quoted(name), quoted(&written)].join(delimiter));
            lines.extend(has_gaps.then(|| delimiter.repeat(2)));
            expected.push((json!(format!("0{at}")), json!(name), Some(price)));
        }
        let table = read("values(table(t.csv))", "t.csv", lines.join(line_end)).map_err(TestCaseError::fail)?;
        let found = table.as_array().unwrap().iter().map(|row| (row["id"].clone(), row["name"].clone(), row["price"].as_f64()));
        prop_assert_eq!(found.collect::<Vec<_>>(), expected);
    }
}
