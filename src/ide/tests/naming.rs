//! References, definitions and renaming.

use super::fixture;
use crate::diagnostic::Severity;
use crate::ide::{definitions, references, rename};

/// In each game, the marked places and no others mean what the cursor is on.
const SAME: &[&str] = &[
    "[a]\nx = «a‸rea»(2)\ntext = {«area»(3)}\nscript = area\n[scripts]\narea = up\n--- scripts/a.txt\nfn «area»(n) = if(n > 1, «area»(n - 1), 0)",
    "--- scenes/a.toml\n[scripts]\n\"fn «ha‸lf»(n)\" = \"n / 2\"\n[a]\nx = \"«half»(4)\"",
    "[a]\nx = f(«n» = 2)\n[scripts]\nfn f(«n») = «‸n» + sum([n for n in range(«n»)])\nfn g(n) = n",
    "[vars]\nn = 1\nl = [«n‸» * 2 for «n» in [n] if «n» > 0]\nm = let(n = n, n)",
    "[vars]\nm = let(«a» = 1, b = «a», «‸a» + let(a = 2, a))",
    "[«s‸un»]\n[«sun».earth]\n[«sun».earth.moon]\n[b]\nfrom = «SUN».earth\nx = «sun».x\n[c]\nparent = «sun»\ntext = sun {«sun».y}",
    "[a.«g‸un»]\n[b.gun]\n[c]\nfrom = a\n[c.«gun»]\nx = 1\n[d]\nx = a.«gun».x + b.gun.x + c.«gun».x\nscript = spawn(a.«gun»), spawn(b.gun)",
    "[a]\nx = «gun».x\n[a.«g‸un»]\n[b]\nx = gun.x\n[b.gun]",
    "[a]\n[«b»]\nparent = a\n[«b‸».c]\n[d]\nx = a.«b».x",
    "[«big-‸boss»]\n[a]\nfrom = «big-boss»\nscript = spawn(«big-boss»)",
    "[a]\nvar.«h‸p» = 1\nx = «hp» + self.«hp»\n[b]\nvar.hp = 2\nx = hp + a.«hp»\n[c]\nfrom = a\nvar.«hp» = 3\n[a.d]\nx = parent.«hp»",
    "[a]\nvar.«h‸p» = 1\nscript = hurt\n[b]\nvar.hp = 2\nscript = spawn(a, «hp» = hp), heal\n[scripts]\nhurt = worse\nworse = set(«hp» = 0)\nheal = set(hp = 9)",
    "[a]\nvar.«h‸p» = 1\n[b]\nvar.«hp» = 2\non message(x) = set(other.«hp» = 0)",
    "[vars]\n«h‸p» = 1\n[a]\nvar.hp = 2\nx = hp\n[b]\nx = «hp»",
    "[vars]\n«分‸數» = 0\n[a]\ntext = 𠮷 {«分數»}\n--- scenes/b.toml\n[vars]\n\"«分數»\" = 0",
    "[vars]\n«l‸ives» = 0\n--- scenes/b.toml\nvars = { «lives» = 0 }\n[a]\nx = \"«lives» + 1\"\n--- scenes/c.ron\n(vars: («lives»: 1), a: (y: \"«lives»\"))",
    "[a]\nscript = «h‸op»(2)\n--- scripts/a.txt\n«hop»(n) = up(n)\n--- scenes/b.txt\n[b]\non click = «hop»(1)",
    "[a]\nscript = «h‸op»\n[scripts]\n«hop» = up\n--- scenes/b.txt\n[scripts]\nhop = down",
    "[a]\nscript = hop(«n» = 2)\n[scripts]\nhop(«n» = 1) = up(«‸n»)\nskip(n) = up(n)",
    "[a]\nscript = let(«n» = 1), (let(n = «‸n» + 1), up(n)), set(«n» = 2), for(n in 1..«n», up(n))",
    "[a]\nscript = for(«c‸ell» in 1..3, log(\"{«cell»}\"), match(«cell», 1 = up(«cell»)))",
    "[scripts]\ntwice(«st‸eps») = «steps», «steps»\n[a]\nscript = twice(«steps» = hide)",
    "include = p.txt\n[«h‸ero»]\nx = 1\n--- scenes/p.txt\n[«hero»]\n--- scenes/b.ron\n(include: \"p.txt\", «hero»: (x: 1), a: (from: \"«hero»\"))\n--- scenes/c.txt\n[hero]",
    "--- scenes/a.toml\n[«a‸»]\nb.x = 1\n[«a».c]\n[d]\nparent = \"«a»\"",
    "[«c‸ape».back]\n[a]\nwear.x = «cape».back\nscript = wear(y, «cape»)",
    "[door]\non click = go(b, at=«do‸or»)\n--- scenes/b.txt\n[«door»]",
    "[«he‸ro»]\npersistent = game\n--- scenes/b.txt\n[«hero»]\npersistent = game",
    "[a]\ntags = foe\nvar.«h‸p» = 1\n[b]\nvar.hp = 2\non hit(foe) = set(other.«hp» = hp)",
    "[a]\ntags = big, «f‸oe»\nx = count(«foe»)",
    "[a]\ntags = «f‸oe», # the foe\n  big\nx = count(«foe»)",
    "[input]\n«f‸ire» = a\n[a]\non press(«fire») = hide\nscript = wait(until=held(«fire»))",
];

#[test]
fn a_name_is_found_wherever_it_means_the_same_and_renaming_it_breaks_nothing() {
    for game in SAME {
        let mut fixture = fixture(game);
        assert!(fixture.project.findings().iter().all(|found| found.severity == Severity::Warning), "{game}");
        assert_eq!(references(&fixture.project, &fixture.path, fixture.at, true), fixture.marked, "{game}");
        let edits = rename(&mut fixture.project, &fixture.path, fixture.at, "新名")
            .unwrap_or_else(|why| panic!("{why}: {game}"));
        assert_eq!(edits.into_iter().map(|(place, _)| place).collect::<Vec<_>>(), fixture.marked, "{game}");
    }
}

#[test]
fn definitions_are_the_lines_that_declare() {
    for game in [
        "[«a»]\n[a.b]\n[c]\nx = ‸a.x",
        "[a]\nvar.«hp» = 1\nx = h‸p\n[b]\nfrom = a\nvar.«hp» = 2\n[c]\nvar.hp = 3",
        "[a]\nscript = right, ho‸p(\n--- scripts/a.txt\n«hop» = up",
        "[sheet.«s»]\n[a]\nsheet = ‸s",
        "[sheet.s]\nclip.«roll» = frames(0)\n[a]\nanimation = ro‸ll",
        "include = p‸.txt\n[a]\n--- scenes/p.txt\n«»[b]",
        "[a]\nimage = art\\h‸.png\n--- assets/art/h.png\n«»",
    ] {
        let fixture = fixture(game);
        assert_eq!(definitions(&fixture.project, &fixture.path, fixture.at), fixture.marked, "{game}");
    }
}

#[test]
fn a_rename_that_would_change_the_game_is_refused() {
    for (game, new, why) in [
        ("[a]\nscript = rig‸ht", "go_on", "`right` is built in"),
        ("[‸a]\n[b]", "B", "is taken"),
        ("[‸a]\n[vars]\nb = 1", "b", "has such a global"),
        ("[‸a]", "stage", "is built in"),
        ("[‸a]", "2 b", "is not a name"),
        ("[a]\nvar.‸p = 1", "speed", "is built in"),
        ("[a]\nvar.‸p = 1\nvar.q = 2", "q", "is taken"),
        ("[scripts]\n‸hop = up", "circle", "is built in"),
        ("[vars]\n‸p = 1\n[scripts]\nhop(n) = up(n + p)", "n", "has such a parameter"),
        ("[vars]\n‸p = 1\n[a]\nscript = rihgt(p)", "q", "mend the error at scenes/main.txt:4"),
        ("--- scenes/a.ron\n(vars: (‸p: 1), a: (x = 1), b: (x: \"p\"))", "q", "mend the error"),
    ] {
        let mut fixture = fixture(game);
        let refusal = rename(&mut fixture.project, &fixture.path, fixture.at, new).expect_err(game);
        assert!(refusal.contains(why), "{refusal}: {game}");
    }
    let mut apart = fixture("[a]\nvar.‸p = 1\n[b]\nvar.q = 2\nimage = missing.png");
    assert!(rename(&mut apart.project, &apart.path, apart.at, "q").is_ok());
}
