//! What an editor is told about `.talk` files.

use super::fixture;
use crate::ide::{self, complete, definitions, references, rename};

#[test]
fn a_name_is_renamed_across_scenes_and_talks() {
    for game in [
        "[a]\nscript = «i‸ntro»\n--- scripts/a.talk\n== «intro»\nintro\n* intro\n  -> «intro»\n> «intro»",
        "[a]\nscript = «t»\n--- scenes/b.txt\n[b]\non click = «t»\n--- scripts/a.talk\n＝＝ «‸t»\n你好",
        "[vars]\n«gold» = 1\n[a]\nscript = t\n--- scripts/a.talk\n== t\nA: gold {«go‸ld»}\n> set(«gold» += 1)\n* gold (if «gold» > 1)\n? «gold»\n  x",
        "[«Ann»]\n[a]\nscript = t\n--- scripts/a.talk\n== t\n«A‸nn» (sad): Ann is at {«Ann».x}",
        "[a]\nscript = t(«n» = 1)\n--- scripts/a.talk\n== t(«n»)\nn is {«‸n»}\n== u(n)\n{n}",
    ] {
        let mut fixture = fixture(game);
        assert_eq!(references(&fixture.project, &fixture.path, fixture.at, true), fixture.marked, "{game}");
        let edits = rename(&mut fixture.project, &fixture.path, fixture.at, "新名");
        let places = edits.unwrap_or_else(|why| panic!("{why}: {game}")).into_iter().map(|(place, _)| place);
        assert_eq!(places.collect::<Vec<_>>(), fixture.marked, "{game}");
    }
}

#[test]
fn definitions_lead_into_talks_and_out_of_them() {
    for game in [
        "[a]\nscript = ‸t\n--- scripts/a.talk\n== «t»\nHello",
        "[a]\nscript = t\n--- scripts/a.talk\n== t\n-> ‸u\n== «u»\nBye",
        "[vars]\n«n» = 1\n[a]\nscript = t\n--- scripts/a.talk\n== t\nIt is {‸n}",
    ] {
        let fixture = fixture(game);
        assert_eq!(definitions(&fixture.project, &fixture.path, fixture.at), fixture.marked, "{game}");
    }
}

#[test]
fn every_mistake_is_marked() {
    let fixture = fixture("[a]\nscript = t\n--- scripts/a.talk\n== t\n{«q»}\n> «rihgt»\n-> «nowhere»");
    let found: Vec<_> = fixture.project.findings().into_iter().map(|finding| finding.place).collect();
    assert_eq!(found, fixture.marked);
}

#[test]
fn what_is_offered_depends_on_the_kind_of_line() {
    for (line, offered, not_offered) in [
        ("-> ‸", "other", "gold"),
        ("> sh‸", "shake other", ""),
        ("> set(g‸", "gold", ""),
        ("? g‸", "gold", "shake"),
        ("* Yes (if g‸", "gold", "shake"),
        ("Ann: I have {g‸", "gold", "shake"),
        ("Ann: I have g‸", "", "gold shake"),
        ("A‸", "Ann", "shake"),
    ] {
        let game = "[vars]\ngold = 1\n[a]\nscript = t\n--- scripts/a.talk\n== other\nAnn: Hi\n== t\n";
        let fixture = fixture(&format!("{game}{line}"));
        let offers = complete(&fixture.project, &fixture.path, fixture.at).1;
        let has = |word: &str| offers.iter().any(|offer| offer.label == word);
        assert!(offered.split_whitespace().all(has), "{line}");
        assert!(!not_offered.split_whitespace().any(has), "{line}");
    }
}

#[test]
fn talks_have_an_outline_and_a_hover() {
    let fixture = fixture("[a]\nscript = t\n--- scripts/a.talk\n== t\n-> ‸u\n\n# The farewell\n== u\nBye");
    let outline = ide::contents(&fixture.project, &fixture.path);
    assert_eq!(outline.iter().map(|heading| &*heading.name).collect::<Vec<_>>(), ["t", "u"]);
    let hover = ide::hover(&fixture.project, &fixture.path, fixture.at);
    assert!(format!("{hover:?}").contains("The farewell"), "{hover:?}");
}
