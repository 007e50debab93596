//! A file's statements, and that they agree with its document.

use super::parse;
use crate::source::Name;
use crate::syntax::{Item, Role, Statement, Table, Written, parse_statements};

/// A header as `[a]`, a table as `a{}`, a key with no value as `a?`, and each text of a value in `<>`.
fn shown(path: &str, text: &str) -> String {
    let show = |statement: &Statement| {
        let names: Vec<&str> = statement.path.iter().map(|segment| &text[segment.range.clone()]).collect();
        let texts = statement.fragments.iter().map(|fragment| format!("<{}>", fragment.snippet.text()));
        match statement.role {
            Role::Header => format!("[{}]", names.join("/")),
            Role::Table(_) => format!("{}{{}}", names.join("/")),
            Role::Key => format!("{}?", names.join("/")),
            Role::Value(_) => format!("{}{}", names.join("/"), texts.collect::<String>()),
        }
    };
    parse_statements(path, &text.into()).iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn broken_and_repeated_lines_are_kept() {
    for (path, text, wanted) in [
        ("a.txt", "[a]\nx = 1\nx = 2\nco\n[a]\n[b.c", "[a] a/x<1> a/x<2> a/co? [a] [b/c]"),
        ("a.txt", "【a】\n當 按下（\ns＝f（1，\n # why\n 2\ny＝3", "[a] a/當/按下（? a/s<f（1， 2> a/y<3>"),
        (
            "a.toml",
            "[a]\nco\nx = [1,\ny = \"o\\\"p\nb = { z = 2",
            "[a] a/co? a/x<1> a/y<o\"p> a/b{} a/b/z<2>",
        ),
        (
            "a.ron",
            "(a: (x 1, y: [1,\n s: \"up\n t: \"b\"), c: f(2",
            "a{} a/x? a/1? a/y<1> a/s<up> a/t<b> c<f(2>",
        ),
    ] {
        assert_eq!(shown(path, text), wanted, "{text}");
    }
}

/// The names of each value in a document, with where each of its texts starts and what it says.
type Values = Vec<(Vec<Name>, Vec<(u32, String)>)>;

fn texts(value: &Written) -> Vec<(u32, String)> {
    match value {
        Written::Text(text, _) => vec![(text.span().start, text.text().to_owned())],
        Written::List(items, _) => items.iter().flat_map(texts).collect(),
    }
}

fn values(table: &Table, above: &[Name]) -> Values {
    let mut found = Vec::new();
    for entry in &table.entries {
        let path = [above, &[entry.key.name]].concat();
        match &entry.item {
            Item::Table(inner) => found.extend(values(inner, &path)),
            Item::Value(value) => found.push((path, texts(value))),
        }
    }
    found
}

#[test]
fn the_statements_of_a_good_file_are_its_document() {
    for (path, text) in [
        ("a.txt", include_str!("../../../scenes/solar-system.txt")),
        ("a.toml", include_str!("../../../scenes/solar-system.toml")),
        ("a.ron", include_str!("../../../scenes/solar-system.ron")),
        ("a.txt", include_str!("../../../scenes/shooter/規則.txt")),
        ("a.txt", "[m]\nlegend.\"A\" = a\non hit( b ) = f(\nfor = 1)\ntext = 『a = (』\nc = [\n#f00,\n#00f]"),
        (
            "a.toml",
            "[a]\n\"var.hp\" = '''\nb = 1'''\nlegend.A = \"\\u0041\"\np = [\n[true],\n[1]]\nc = {\nd = 1,\ne = 2 }",
        ),
        (
            "a.ron",
            "S(a: Some((r#x: Some(1), /* /* */ y: 2 */ t: \"a\nb: c\", s: f(1), u: (a, r#\"b\"#))), m: {\"on.hit\": \"\\\"\"})",
        ),
    ] {
        let parsed = parse(path, text);
        assert!(!parsed.problems.has_errors(), "{:?}", parsed.problems);
        let mut loaded = values(&parsed.table, &[]);
        loaded.sort_by_key(|(_, texts)| texts.clone());
        let each = |statement: Statement| {
            let texts =
                statement.fragments.iter().map(|it| (it.snippet.span().start, it.snippet.text().to_owned()));
            (statement.path.iter().map(|segment| segment.name).collect(), texts.collect())
        };
        let statements = parse_statements(path, &text.into()).into_iter();
        let recorded: Values = statements.filter(|statement| !statement.is_section()).map(each).collect();
        assert_eq!(recorded, loaded, "{}", shown(path, text));
    }
}
