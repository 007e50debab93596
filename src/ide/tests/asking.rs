//! Diagnostics, hover, signatures, outlines, colours and explanations.

use std::sync::Arc;

use proptest::prelude::*;

use super::fixture;
use crate::engine::{Loader, Registry};
use crate::ide::{self, Heading};
use crate::source::MemoryFiles;

#[test]
fn files_are_checked_through_the_scenes_that_use_them() {
    for game in [
        "include = part.txt\n[vars]\nhp = 1\n--- scenes/part.txt\n[a]\nx = hp\ny = «mp»",
        "[a]\nscript = hop\n--- scenes/b.txt\n[b]\n--- scripts/a.txt\nhop = «upp»",
        "--- scripts/a.txt\nhop = «upp»\n--- scenes/notes.txt\nLevels go here, one a file.",
        "[a]\nsize = 8\non hit(door) = hide\non hit(«gate») = hide\n--- scenes/b.txt\n[door]",
        "[a]\nsize = «80×60»\nscale = 0,5 # no warning\non hit(gate) = hide # 不警告",
        "--- a.txt\n[a]\nx = «q»\n--- todo.txt\n[ ] milk\n--- Cargo.toml\n[package]\nname = \"a\"",
    ] {
        let fixture = fixture(game);
        let found: Vec<_> = fixture.project.findings().into_iter().map(|finding| finding.place).collect();
        assert_eq!(found, fixture.marked, "{game}");
    }
}

#[test]
fn an_unsaved_text_is_not_decoded_again() {
    let mut project = fixture("[a]").project;
    project.edit("scenes/new.txt", Some("# encoding: big5\n[飛機]\n半徑 = 5\n顏色 = 紅".into()));
    project.refresh();
    assert_eq!(project.findings(), []);
    assert_eq!(ide::contents(&project, "scenes/new.txt")[0].name, "飛機");
}

#[test]
fn hover_describes_the_word() {
    for (game, words) in [
        ("[a]\n顏‸色 = red", "`color = white`"),
        ("[a]\nscript = 圓周‸運動(", "circle(radius=70"),
        ("[a]\nscript = circle(rad‸ius=3)", "`radius` of `circle`"),
        ("[a]\non cl‸ick = hide", "mouse button"),
        ("[a]\nx = cla‸mp(1, 2, 3)", "clamp("),
        ("[a]\nx = se‸lf.y", "whose script"),
        ("[va‸rs]", "Global"),
        ("[a]\nx = 1\n[b]\nfrom = a\n‸x = 2", "Overrides `1` at `scenes/main.txt:2`"),
        ("[a]\nscript = h‸op\n[scripts]\n# A small jump.\nhop = up(4)", "A small jump.\n````\nhop = up(4)"),
    ] {
        let fixture = fixture(game);
        let (_, page) = ide::hover(&fixture.project, &fixture.path, fixture.at).expect(game);
        assert!(page.contains(words), "{page}");
    }
    let text = fixture("[a]\ntext = a cir‸cle");
    assert_eq!(ide::hover(&text.project, &text.path, text.at), None);
}

#[test]
fn a_signature_points_at_the_parameter_being_typed() {
    for (script, active) in [
        ("circle(‸", "radius=70"),
        ("circle(start=max(1, 2), 5, ‸", "speed=180deg/s"),
        ("circle（1，turns＝‸", "turns="),
        ("repeat(3, up, (down, ‸", "steps…"),
        ("if(x == 1, hop(2, ‸", "高=4"),
    ] {
        let fixture = fixture(&format!("[scripts]\nhop(n, 高 = 4) = up\n[a]\nscript = {script}"));
        let found = ide::signature(&fixture.project, &fixture.path, fixture.at).expect(script);
        assert_eq!(&found.label[found.parameters[found.active.unwrap()].0.clone()], active);
    }
}

#[test]
fn the_three_syntaxes_have_one_outline() {
    fn shape(headings: &[Heading]) -> String {
        headings.iter().map(|heading| format!("{}({})", heading.name, shape(&heading.children))).collect()
    }
    for game in [
        "[a]\nx = 1\n[a.b]\ny = 2\n[c]",
        "--- scenes/a.toml\n[a]\nx = 1\nb = { y = 2 }\n[c]",
        "--- scenes/a.ron\n(a: (x: 1, b: (y: 2)), c: ())",
    ] {
        let fixture = fixture(game);
        assert_eq!(shape(&ide::contents(&fixture.project, &fixture.path)), "a(x()b(y()))c()", "{game}");
    }
}

#[test]
fn only_colours_get_swatches() {
    let game = "[vars]\ngold = 3\n[red]\ncolor = «#ff0» # blue\ntext = green\noutline = «rgb(1, 2, 3)», gold\ntint = «紅色»\n\
                script = tween(color, «navy»), send(teal)";
    let ini = fixture(game);
    let found = ide::swatches(&ini.project, &ini.path);
    assert!(
        found.iter().map(|(range, _)| range).eq(ini.marked.iter().map(|place| &place.range)),
        "{found:?}"
    );
    for (game, text) in [("(a: (color: ‸red))", "\"#ffff00\""), ("(a: (color: \"‸red\"))", "#ffff00")] {
        let ron = fixture(&format!("--- scenes/a.ron\n{game}"));
        assert_eq!(ide::presentations(&ron.project, &ron.path, ron.at, found[0].1)[0].1, text);
    }
}

#[test]
fn a_value_is_explained_by_the_lines_that_set_it() {
    let files = MemoryFiles::new()
        .with("a.txt", "include = b.toml\n[vars]\nlives = 5\n[ship]\nsize = 2\n[me]\nfrom = ship\n大小 = 3\n[me.gun]\nvar.hp = 1")
        .with("b.toml", "vars.lives = 3\n[ship]\nsize = [1, 1]");
    let (analysis, _) = Loader::new(Arc::new(files), Registry::new()).analyse("a.txt");
    for (query, page) in [
        (
            "me.width",
            "me at a.txt:6, from ship\n  大小 = 3\n    set at a.txt:8\n    overrides 2 at a.txt:5\n    overrides [1, 1] at b.toml:3\n",
        ),
        ("ME#0.gun", "me.gun at a.txt:9\n  var.hp = 1\n    set at a.txt:10\n"),
        ("gun.speed", "me.gun at a.txt:9\n  speed = 100\n    the default\n"),
        ("vars.lives", "vars\n  lives = 5\n    set at a.txt:3\n    overrides 3 at b.toml:1\n"),
        ("shop", "did you mean `ship`?"),
        ("me.sise", "did you mean `size`?"),
    ] {
        assert_eq!(ide::explain(&analysis, &Registry::new(), query).unwrap_or_else(|(_, help)| help), page);
    }
}

const PIECES: &[&str] = &[
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "\"",
    "'",
    "\\",
    "=",
    ":",
    ",",
    ".",
    "\n",
    "\r",
    " ",
    "#",
    "//",
    "/*",
    "a",
    "飛",
    "𠮷",
    "（",
    "＝",
    "【",
    "“",
    "on ",
    "var.",
    "script",
    "color",
    "red",
    "from",
    "spawn",
    "set",
    "other",
    "1",
    "[a]\n",
    "[scripts]\n",
    "(a: (",
    "r#\"",
    "\"\"\"",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: proptest::test_runner::RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_answer_about_any_text_lies_inside_it(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24)) {
        let (text, mut project) = (pieces.concat(), fixture("[a]").project);
        for path in ["scenes/b.txt", "scenes/b.toml", "scenes/b.ron", "scripts/b.txt"] {
            project.edit(path, Some(text.as_str().into()));
            project.refresh();
            let mut ranges: Vec<_> = ide::contents(&project, path).into_iter().flat_map(|heading| [heading.range, heading.name_range]).collect();
            ranges.extend(ide::swatches(&project, path).into_iter().map(|(range, _)| range));
            for at in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
                ranges.push(ide::complete(&project, path, at).0);
                ranges.extend(ide::hover(&project, path, at).map(|(range, _)| range));
                ranges.extend(ide::renamable(&project, path, at).map(|place| place.range));
                ide::signature(&project, path, at);
            }
            prop_assert!(ranges.iter().all(|range| text.get(range.clone()).is_some()), "{path}: {ranges:?}");
            project.edit(path, None);
        }
    }
}
