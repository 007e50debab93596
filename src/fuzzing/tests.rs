//! The targets reach what they are meant to.

use super::bundle::Bundle;

#[test]
fn a_bundle_is_files_and_their_later_saves() {
    let bundle = Bundle::of(b"one\n--- a/b.txt\ntwo\n--- ../out\nthree");
    let shown = |(path, bytes): &(String, &[u8])| format!("{path}: {}", String::from_utf8_lossy(bytes));
    let files: Vec<String> = bundle.files.iter().map(shown).collect();
    assert_eq!(files, ["scenes/main.txt: one", "a/b.txt: two", "scenes/main.txt: three"]);
    assert_eq!(bundle.later_saves().map(shown).collect::<Vec<_>>(), ["scenes/main.txt: three"]);
    assert_eq!(Bundle::of(b"\n--- a.ron\n()").first().0, "a.ron");
}

#[test]
fn the_game_for_stored_files_has_no_problems_and_takes_each_format() {
    let problems = super::stored::START.1.problems();
    assert!(problems.is_empty(), "{problems:?}");
    super::stored(include_bytes!("../../tests/formats/save-1.json"));
    super::stored(include_bytes!("../../tests/formats/kept-1.json"));
    super::stored(include_bytes!("../../tests/formats/recording-1.play"));
    super::stored(include_bytes!("../../tests/formats/pack-1.zip"));
}

#[test]
fn tables_of_each_kind_are_taken() {
    for data in ["id,name\na,\"b\"", "[{\"name\": 1}]", "[a]\nb = 1", "(a: [B, (1, 2)])", "PK\x03\x04", ""] {
        super::tables(data.as_bytes());
    }
}

#[test]
fn talks_are_taken_whole_and_cut_off_anywhere() {
    let data = "x (怒)：[red]{n}[/]\n> set(n += 1)\n* a (if n) (once)\n\t-> a\n? n\n b\n? else\n c\x0cb,{n}"
        .as_bytes();
    (0..=data.len()).for_each(|end| super::talk(&data[..end]));
}

#[test]
fn markup_is_shown_by_a_scene_and_taken_cut_off_anywhere() {
    let data = "[b][red]\"a\"[/][/]\n[image=coin.png][ruby=ㄏ]漢[/]".as_bytes();
    assert_eq!(super::markup::scenes_played(data), [true, true]);
    (0..data.len()).step_by(3).for_each(|end| super::markup(&data[..end]));
}

#[test]
fn an_ldtk_project_is_played_under_any_name() {
    let project = r#"{"jsonVersion": "1.5.3", "defs": {"tilesets": [], "layers": []},
        "levels": [{"identifier": "Cave", "iid": "c", "pxWid": 8, "pxHei": 4, "layerInstances": []}]}"#;
    for head in ["", "\n--- assets/a.ldtk\n", "\n--- a.ldtk\n"] {
        assert!(super::ldtk::is_played(format!("{head}{project}").as_bytes()), "{head}");
    }
    assert!(!super::ldtk::is_played(b"{"));
}
