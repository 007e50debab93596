//! What holds for any file: no panic, spans inside the text, and one tree for every spelling.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{outline, parse, problems};
use crate::diagnostic::Problem;
use crate::source::{Span, fold};
use crate::syntax::{Item, Table, Written};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

const FRAGMENTS: &[&str] = &[
    "\n", "\n", "\r", "\r\n", " ", " ", "\t", "=", " = ", "a = ", "text = ", "[a]\n", "(a:", "a:", "[", "]",
    "(", ")", "{", "}", "\"", "\"", "\"\"\"", "'", "“", "」", "「", "\\", "\\u", ",", ",", "+", ".", ":",
    "#", " # ", ";", "；", "on ", "a", "b", "1", "0x", "飛", "【", "】", "＝", "，", "\u{200b}", "\u{1a}",
    "\u{1b}", "Some(", "r#", "r", "//", "/*", "*/", "#!", "..", "legend", "\u{3000}", "\u{301}", "😀",
];

fn spans(table: &Table, found: &mut Vec<Span>) {
    fn of_value(value: &Written, found: &mut Vec<Span>) {
        found.push(value.span());
        if let Written::List(items, _) = value {
            items.iter().for_each(|item| of_value(item, found));
        }
    }
    for entry in &table.entries {
        found.push(entry.key.span);
        match &entry.item {
            Item::Table(inner) => spans(inner, found),
            Item::Value(value) => of_value(value, found),
        }
    }
}

fn survives(bytes: &[u8]) {
    for path in ["a.txt", "a.toml", "a.ron"] {
        let parsed = parse(path, bytes);
        let mut found: Vec<Span> = parsed.problems.iter().map(|problem| problem.span).collect();
        spans(&parsed.table, &mut found);
        for span in found {
            let text = &parsed.sources.get(span.file).text;
            assert!(text.get(span.start as usize..span.end as usize).is_some(), "{path} {text:?} {span:?}");
        }
        for diagnostic in parsed.problems.iter() {
            let shown = Problem::new(diagnostic, &parsed.sources).render(false);
            assert!(
                diagnostic.help.is_some() && !shown.contains(|sign: char| sign.is_control() && sign != '\n')
            );
        }
    }
}

type Scene =
    std::collections::BTreeMap<&'static str, std::collections::BTreeMap<&'static str, Vec<&'static str>>>;

fn scenes() -> impl Strategy<Value = Scene> {
    let steps = vec(select(&["right(10)", "圓周運動", "set(a = 1, b = 2)", "wait(0.5s)"][..]), 1..4);
    let keys = btree_map(select(&["script", "x", "寬度", "speed"][..]), steps, 0..4);
    btree_map(select(&["sun", "飛機", "hero", "b2"][..]), keys, 1..4)
}

fn spelled(
    scene: &Scene,
    section: impl Fn(&str, String) -> String,
    pair: impl Fn(&str, &[&str]) -> String,
) -> String {
    let pairs = |name| scene[name].iter().map(|(key, steps)| pair(key, steps)).collect();
    scene.keys().map(|name| section(name, pairs(name))).collect()
}

fn meaning(path: &str, bytes: impl AsRef<[u8]>) -> String {
    let bytes = bytes.as_ref();
    let is_unicode = str::from_utf8(bytes).is_ok() || bytes.contains(&0);
    let parsed = parse(path, bytes);
    let said = problems(&parsed);
    assert!(said.iter().all(|problem| problem.contains("warning this file is not UTF-8")), "{said:?}");
    assert_eq!(said.len(), usize::from(!is_unicode));
    fold(&outline(&parsed.table)).replace('«', "<").replace('»', ">")
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn any_text_is_survived(start in select(&["", "(a:", "a = "][..]), fragments in vec(select(FRAGMENTS), 0..16)) {
        survives((start.to_owned() + fragments.concat().as_str()).as_bytes());
    }

    #[test]
    fn any_bytes_are_survived(bytes in vec(any::<u8>(), 0..24)) {
        survives(&bytes);
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn every_spelling_gives_the_same_tree(
        scene in scenes(),
        line_end in select(&["\n", "\r\n", "\r", "\r\n\r\n", " # note\n", "\n\t; note\n", "\u{200b}\n  "][..]),
        equals in select(&["=", " = ", "\t=\u{a0}", "＝", "　＝　"][..]),
        (wide, upper, continued) in any::<(bool, bool, bool)>(),
        encoding in 0..6,
    ) {
        let expected = spelled(&scene, |name, pairs| format!("{name}{{{}}} ", pairs.trim_end()), |key, steps| {
            format!("{key}<{}> ", steps.join(", "))
        });
        let expected = expected.trim_end();

        let comma = if continued { format!(",{line_end}") } else { ", ".to_owned() };
        let mut ini = spelled(&scene, |name, pairs| format!("[{name}]{line_end}{pairs}"), |key, steps| {
            format!("{key}{equals}{}{line_end}", steps.join(", ").replace(", ", &comma))
        });
        if wide {
            ini = ini.replace('[', "【").replace(']', "】").replace(',', "，").replace('(', "（").replace(')', "）");
        }
        if upper {
            ini = ini.to_uppercase();
        }
        let (big5, _, lacking) = encoding_rs::BIG5.encode(&ini);
        let bytes = match encoding {
            1 => format!("\u{feff}{ini}").into_bytes(),
            2 => format!("\u{feff}{ini}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            3 => ini.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            4 if !lacking && ini.contains("圓周運動") => big5.into_owned(),
            5 if !lacking && ini.contains("圓周運動") => encoding_rs::GBK.encode(&ini).0.into_owned(),
            _ => ini.into_bytes(),
        };
        prop_assert_eq!(meaning("a.txt", bytes), expected);

        let toml = spelled(&scene, |name, pairs| format!("['{name}']\n{pairs}"), |key, steps| {
            format!("'{key}' = \"{}\"\n", steps.join(", "))
        });
        prop_assert_eq!(meaning("a.toml", toml), expected);
        let ron = spelled(&scene, |name, pairs| format!("{name}: ({pairs}),"), |key, steps| {
            format!("{key}: \"{}\",", steps.join(", "))
        });
        prop_assert_eq!(meaning("a.ron", format!("({ron})")), expected);
    }
}
