//! Mistakes in a scene's structure, and the limits on it.

use super::{load, load_from};
use crate::source::MemoryFiles;

/// Each scene has exactly one problem, which starts with the first of these pieces and holds the others.
fn refuses(table: &[(&str, &[&str])]) {
    for (text, pieces) in table {
        let problems = load(text).problems;
        let fits = |problem: &String| {
            problem.starts_with(pieces[0]) && pieces.iter().all(|piece| problem.contains(piece))
        };
        assert!(problems.len() == 1 && fits(&problems[0]), "{text:.300}\n{problems:#?}");
    }
}

#[test]
fn files() {
    refuses(&[
        (" \n\n", &[" | Error", "is empty"]),
        ("include=a.txt\n--- a.txt\n\n", &[" | Error", "`a.txt` is empty", "also a.txt"]),
        ("include=shipz.txt\n--- ships.txt\n[a]", &["shipz.txt |", "ships.txt"]),
        ("include=A.txt\n--- a.txt\n[a]", &["A.txt | Warning"]),
        ("include=a.png\n--- a.png\nx", &["a.png |", "not a scene file"]),
        (
            "include=a.txt\n--- a.txt\ninclude=b.txt\n--- b.txt\ninclude=a.txt",
            &["a.txt |", "a.txt → b.txt → a.txt"],
        ),
        ("[a]\ninclude=b.txt", &["include |", "above the first section"]),
        ("[vars]\n引入=b.txt", &["引入 |", "above the first section"]),
        ("inclde=b.txt\n[a]", &["inclde |", "`include`"]),
        ("[a]\n--- scripts/a.txt\nf(x)=a\n--- scripts/b.txt\nF=b", &["F |", "defined twice", "also f(x)"]),
        ("[a]\n--- scripts/a.txt\n[hero]\nx=1", &["hero |", "not a script"]),
        ("[a]\n--- scripts/a.txt\nMy best moves\nf=g", &["My best moves | Warning"]),
        ("[a]\n--- scripts/README.txt\n[1] Write name = script (", &[" | Warning", "notes"]),
    ]);
    let missing = load_from(&MemoryFiles::new(), "scenes/main.txt");
    assert!(
        missing.problems.len() == 1
            && missing.problems[0].contains("cannot find")
            && missing.outline.nodes.len() == 1
    );
}

#[test]
fn sections() {
    refuses(&[
        ("x=1\n[a]", &["x |", "outside any section"]),
        ("stage=1", &["stage |", "`[stage]`"]),
        ("[a]\nwidth=1\n寬=2", &["寬 |", "repeated", "also width"]),
        ("[a]\non hit(b)=x\non 碰到(B)=y", &["碰到(B) |", "repeated"]),
        ("[stage]\n[舞台]", &["舞台 |", "repeated"]),
        ("[stage.hero]", &["hero |", "`[hero]`"]),
        ("[a]\n[stage]\nfrom=a", &["from |", "stage cannot"]),
        ("[sheet]\nframe=1\nimage=a", &["sheet |", "`[sheet.person]`"]),
        ("[vars]\na.b=1", &["a |", "cannot hold"]),
        ("[stag]\nsize=1", &["stag | Warning", "`[stage]`"]),
        ("[var]\nscore=1", &["var | Warning", "`[vars]`"]),
        ("[a]\nvars.hp=1", &["vars | Warning", "`var`"]),
        ("[a]\nvelocity.x=1", &["velocity | Warning", "`velocity = …`"]),
        ("[sun]\n[snu.earth]", &["snu | Error", "`sun`"]),
        ("[sun]\n[sun.earth]\n[earth.moon]", &["earth | Error", "`sun.earth`"]),
        ("[p]\n[p.left]\n[q]\nfrom=p\n[q.lfet.a]", &["lfet |", "`q.left`"]),
    ]);
}

#[test]
fn targets_and_cycles() {
    refuses(&[
        ("[ship]\n[a]\nfrom=shpi", &["shpi |", "`ship`?"]),
        ("[ship]\n[a]\nparent=shpi", &["shpi |", "`ship`?"]),
        ("[s]\n[s.gun]\n[a]\nfrom=s.gnu", &["s.gnu |", "`s.gun`?"]),
        ("[s]\n[s.gun]\n[a]\nparent=s.gnu", &["s.gnu |", "`s.gun`?"]),
        ("[p.x]\n[q.x]\n[a]\nfrom=x", &["x |", "`p.x` or `q.x`"]),
        ("[p]\n[q]\n[a]\nfrom=p, q", &["p, q |", "one actor"]),
        ("[a]\n[a.b]\n[b]\nparent=a", &["b |", "repeated", "`a.b`"]),
        ("[a]\nfrom=a", &["a |", "a → a"]),
        ("[a]\nparent=a", &["a |", "a → a"]),
        ("[z]\nfrom=a\n[a]\nfrom=b\n[b]\nfrom=a", &["a |", ": a → b → a"]),
        ("[z]\nparent=a\n[a]\nparent=b\n[b]\nparent=a", &["b |", ": a → b → a"]),
        ("[a]\nparent=a.b\n[a.b]", &["a.b |", "a → b → a"]),
        ("[a]\nfrom=a.b\n[a.b]", &["a.b |", "circle"]),
        ("[a]\n[a.b]\n[a.b.c]\nfrom=a", &["a |", "a.b.c → a → a.b → a.b.c"]),
        ("[a]\n[a.x]\nfrom=b\n[b]\n[b.y]\nfrom=a", &["a |", "a.x (from b) → b.y (from a) → a.x"]),
    ]);
}

fn numbered(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|at| line(at, at - 1)).collect()
}

#[test]
fn limits() {
    let parents =
        |count| "[a0]\n".to_owned() + &*numbered(count, |at, last| format!("[a{at}]\nparent=a{last}\n"));
    let held = |count| {
        "[a0]\n".to_owned() + &*numbered(count, |at, last| format!("[a{at}.c]\nfrom=a{last}\n[a{at}]\n"))
    };
    let includes =
        |count| numbered(count, |at, _| format!("include=f{at}.txt, ./f{at}.txt\n--- f{at}.txt\n")) + "[a]";
    let doubling = "[a0]\n".to_owned()
        + &*numbered(60, |at, last| format!("[a{at}]\n[a{at}.l]\nfrom=a{last}\n[a{at}.r]\nfrom=a{last}\n"));
    let heirs = |count| numbered(count, |at, _| format!("[h{at}]\nfrom=p\n"));
    let many_keys = "[p]\n".to_owned() + &*numbered(5000, |at, _| format!("k{at}=1\n")) + &*heirs(5000);
    let many_children = "[p]\n".to_owned() + &*numbered(1000, |at, _| format!("[p.c{at}]\n")) + &*heirs(1000);
    let circle = numbered(20_000, |at, _| format!("[a{at}]\nfrom=a{}\n", at % 20_000 + 1));
    for within in [parents(63), held(63), includes(64), circle.replace("from=a1\n", "")] {
        assert_eq!(load(&within).problems, [""; 0]);
    }
    refuses(&[
        (&parents(64), &["a64 |", "limit of 64"]),
        (&parents(20_000), &["a64 |", "limit of 64"]),
        (&held(64), &["a64 |", "limit of 64"]),
        (&includes(65).replace(", ./f65.txt", ""), &["f65.txt |", "limit of 64"]),
        (&doubling, &["", "limit of 1,000,000"]),
        (&many_children, &["", "limit of 1,000,000"]),
        (&many_keys, &["", "limit of 20,000,000"]),
        (&circle, &["a1 |", "a8 → … → a20000 → a1"]),
    ]);
}
