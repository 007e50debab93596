//! Files, and the trees and problems that they give.

mod foreign;
mod ini;
mod properties;
mod statements;

use super::{Item, Quoting, Table, Written, is_scene_file, parse_document, read_text};
use crate::diagnostic::{Diagnostics, Problem, Severity};
use crate::source::{Found, Sources};

struct Parsed {
    table: Table,
    sources: Sources,
    problems: Diagnostics,
}

fn parse(path: &str, bytes: impl AsRef<[u8]>) -> Parsed {
    let (mut sources, mut problems) = (Sources::default(), Diagnostics::default());
    let found = Found { path: path.into(), bytes: bytes.as_ref().to_vec(), fingerprint: 0, miscased: false };
    let file = read_text(&found, &mut sources, &|word| word == "圓周運動", &mut problems);
    Parsed { table: parse_document(file, &sources, &mut problems), sources, problems }
}

/// A tree on one line. An implicit table has a `?`, quoted text `«»` and any other value `<>`.
fn outline(table: &Table) -> String {
    let entries = table.entries.iter().map(|entry| match &entry.item {
        Item::Table(inner) => {
            format!("{}{}{{{}}}", entry.key.text, if inner.explicit { "" } else { "?" }, outline(inner))
        }
        Item::Value(value) => format!("{}{}", entry.key.text, shown(value)),
    });
    entries.collect::<Vec<_>>().join(" ")
}

fn shown(value: &Written) -> String {
    match value {
        Written::Text(snippet, Quoting::Bare) => format!("<{}>", snippet.text()),
        Written::Text(snippet, _) => format!("«{}»", snippet.text()),
        Written::List(items, _) => format!("[{}]", items.iter().map(shown).collect::<String>()),
    }
}

/// Each problem as `LINE:COLUMN SEVERITY MESSAGE | HELP | @LINE:COLUMN of related places`.
fn problems(parsed: &Parsed) -> Vec<String> {
    let describe = |diagnostic| {
        let problem = Problem::new(diagnostic, &parsed.sources);
        let severity = if problem.severity() == Severity::Error { "error" } else { "warning" };
        let places =
            diagnostic.related.iter().map(|(span, _)| parsed.sources.get(span.file).line_column(span.start));
        let related: String = places.map(|(line, column)| format!(" @{line}:{column}")).collect();
        let (line, column, help) = (problem.line(), problem.column(), problem.help().expect("a hint"));
        format!("{line}:{column} {severity} {} | {help} |{related}", problem.message())
    };
    parsed.problems.iter().map(describe).collect()
}

/// Checks files against their outlines and their problems, each given as its start and parts after `…`.
#[track_caller]
fn check(path: &str, cases: &[(&str, &str, &[&str])]) {
    let mut failures = String::new();
    for (text, tree, expected) in cases {
        let parsed = parse(path, text);
        let (found, outline) = (problems(&parsed), outline(&parsed.table));
        let matches = |(found, pattern): (&String, &&str)| {
            let mut parts = pattern.split('…');
            parts.next().is_some_and(|start| found.starts_with(start))
                && parts.all(|part| found.contains(part))
        };
        if outline != *tree || found.len() != expected.len() || !found.iter().zip(*expected).all(matches) {
            failures += &format!("\n{text:?}\n   gave {outline} {found:?}\n   not  {tree} {expected:?}");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// The text of the file under a part of its first value.
fn source_of(path: &str, text: &str, part: &str) -> String {
    let parsed = parse(path, text);
    let Item::Value(Written::Text(snippet, _)) = &parsed.table.entries[0].item else { panic!("no text") };
    let start = snippet.text().find(part).expect("the part");
    parsed.sources.text(snippet.span_of(start..start + part.len())).to_owned()
}

#[test]
fn the_extension_picks_the_syntax_in_any_case() {
    for (path, text) in [("a.TXT", "[a]\nx=1"), ("a.Toml", "a = {x = 1}"), ("a.RON", "(a: (x: 1))")] {
        assert!(is_scene_file(path));
        check(path, &[(text, "a{x<1>}", &[])]);
    }
    assert!(!is_scene_file("txt") && !is_scene_file("a.txt/b.png"));
}

#[test]
fn spans_lead_back_through_joins_and_escapes() {
    assert_eq!(source_of("a.txt", "s = 甲, # c\r\n\r\n  \u{200b}乙\u{200b}(1),\r\n end", "(1)"), "(1)");
    assert_eq!(source_of("a.toml", r#"s = "\u7532\n\"b\" end""#, "\"b\" end"), r#"\"b\" end"#);
    assert_eq!(source_of("a.toml", "s = \"\"\"\r\na, \\\r\n   bad,\r\n c\"\"\"", "bad"), "bad");
    assert_eq!(source_of("a.toml", "s = 0x1_0", "16"), "0x1_0");
    assert_eq!(source_of("a.ron", r#"(/* " */ s: "\u{7532}\x41 bad")"#, "bad"), "bad");
}

#[test]
fn a_key_is_read_again_without_its_escapes() {
    let parsed = parse("a.toml", r#""when(s == \"a\")" = "x""#);
    assert_eq!(parsed.table.entries[0].key.snippet(&parsed.sources).text(), r#"when(s == "a")"#);
}

#[test]
fn nesting_is_limited() {
    let dotted = |depth: usize| format!("[{}]\nvar.x = 1", vec!["a"; depth].join("."));
    let wrapped =
        |open: &str, close: &str, depth: usize| open.repeat(depth) + "1" + close.repeat(depth).as_str();
    for (path, text) in [("a.txt", dotted(64)), ("a.toml", dotted(64)), ("a.ron", wrapped("(a:", ")", 66))] {
        assert_eq!(problems(&parse(path, text)), [""; 0], "{path}");
    }
    for depth in [75, 100_000] {
        let inline = format!("{{{} = ", vec!["a"; 70].join("."));
        for (path, text) in [
            ("a.txt", dotted(depth)),
            ("a.toml", dotted(depth)),
            ("a.toml", format!("a = {}", wrapped("[", "]", depth))),
            ("a.toml", format!("a = {}", wrapped(&inline, "}", depth.min(100)))),
            ("a.ron", wrapped("(a:", ")", depth)),
            ("a.ron", wrapped("Some(", ")", depth)),
            ("a.ron", format!("(a: {})", wrapped("[", "]", depth))),
        ] {
            let found = problems(&parse(path, &text));
            assert!(found.iter().any(|problem| problem.contains("limit of 64")), "{} {found:?}", &text[..20]);
        }
    }
}
