//! Tables of files and the outlines or errors that they give, and properties of any scene.

mod errors;
mod properties;

use super::*;
use crate::source::{MemoryFiles, Span};
use crate::syntax::Written;

/// An outline, and each problem as `underlined text | message | help`.
struct Built {
    outline: Outline,
    problems: Vec<String>,
}

/// Builds `scenes/main.txt`. A line `--- path` starts another file, or at the very top names the scene.
fn load(text: &str) -> Built {
    let text =
        if text.starts_with("--- ") { format!("\n{text}") } else { format!("\n--- scenes/main.txt\n{text}") };
    let files: Vec<(&str, &str)> =
        text.split("\n--- ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, ""))).collect();
    load_from(&files.iter().fold(MemoryFiles::new(), |all, (path, text)| all.with(path, *text)), files[0].0)
}

fn load_from(files: &MemoryFiles, scene: &str) -> Built {
    let shares_keys_with = |chinese: &str, english: &str, name| {
        if name == Name::new(chinese) { Name::new(english) } else { name }
    };
    let words = Words {
        knows: &|word| ["x", "y", "size", "velocity", "width", "寬"].contains(&word),
        key: &|name| shares_keys_with("寬", "width", name),
        event: &|name| shares_keys_with("碰到", "hit", name),
    };
    let (mut sources, mut problems) = (Sources::default(), Diagnostics::default());
    let outline = build(scene, &mut Reader::new(files), &mut sources, &words, &mut problems);
    let under = |span: Span| sources.text(span);
    let problems = problems.iter().map(|problem| {
        let help = problem.help.as_ref().expect("every problem has a help");
        let related: String =
            problem.related.iter().map(|(span, _)| format!(" | also {}", under(*span))).collect();
        format!("{} | {:?}: {} | {help}{related}", under(problem.span), problem.severity, problem.message)
    });
    Built { problems: problems.collect(), outline }
}

fn path(outline: &Outline, node: NodeId) -> String {
    let Node { word, parent, .. } = &outline.nodes[node as usize];
    if *parent == 0 { word.text.to_string() } else { format!("{}.{}", path(outline, *parent), word.text) }
}

fn settings(outline: &Outline, lines: &[u32]) -> String {
    let shown = lines.iter().map(|&line| {
        let Setting { group, key, value, .. } = &outline.settings[line as usize];
        let group = if *group == Group::Key { String::new() } else { format!("{group:?}.") };
        let value = if let Written::Text(text, _) = value { text.text() } else { "list" };
        format!(" {group}{}={value}", key.text)
    });
    shown.collect()
}

/// Each actor as `path<prototype winners /losers`, then the reserved sections.
fn show(outline: &Outline) -> String {
    let mut parts = Vec::new();
    for (node, id) in outline.nodes.iter().zip(0..).filter(|&(_, id)| id > 0 || outline.has_stage) {
        let prototype =
            node.prototype.map_or(String::new(), |prototype| format!("<{}", path(outline, prototype)));
        let lost = if node.overridden.is_empty() { "" } else { " /" };
        let (winners, losers) = (settings(outline, &node.settings), settings(outline, &node.overridden));
        parts.push(format!("{}{prototype}{winners}{lost}{losers}", path(outline, id)));
    }
    let sheets = outline.sheets.iter().map(|(name, lines)| (&*name.text, lines));
    for (name, lines) in [("vars", &outline.vars), ("scripts", &outline.scripts), ("input", &outline.input)]
        .into_iter()
        .chain(sheets)
    {
        parts.extend((!lines.is_empty()).then(|| format!("[{name}]{}", settings(outline, lines))));
    }
    parts.join("; ")
}

fn accepts(table: &[(&str, &str)]) {
    for (text, expected) in table {
        let Built { outline, problems } = load(text);
        assert_eq!((show(&outline).as_str(), problems), (*expected, Vec::new()), "\n{text}");
    }
}

#[test]
fn the_three_syntaxes_agree() {
    let expected =
        "stage size=5; a x=1 Var.hp=3 On.hit(b)=hide; a.b; c<a x=1 Var.hp=3 On.hit(b)=hide; c.b<a.b";
    accepts(&[
        ("[stage]\nsize=5\n[a]\nx=1\nvar.hp=3\non hit(b)=hide\n[a.b]\n[c]\nfrom=a", expected),
        (
            "--- a.toml\n[stage]\nsize=5\n[a]\nx=1\nvar.hp=3\non.'hit(b)'='hide'\n[a.b]\n[c]\nfrom='a'",
            expected,
        ),
        (
            "--- a.ron\n(stage:(size:5),a:(x:1,var:(hp:3),on:{\"hit(b)\":\"hide\"},b:{}),c:(from:\"a\"))",
            expected,
        ),
    ]);
}

#[test]
fn sections_and_groups() {
    accepts(&[
        (
            "[舞臺]\n變數.a=1\n[變數]\nb=2\n[腳本]\nf(w = 4)=g\n[輸入]\np1.fire=z",
            "舞臺 Var.a=1; [vars] b=2; [scripts] f(w = 4)=g; [input] p1.fire=z",
        ),
        ("[sheet.man]\nframe=8\nclip.walk.down=w\nclip.die=d", "[man] frame=8 clip.walk.down=w clip.die=d"),
        (
            "[a]\nwear=1\npoint.hand.walk=2\nlegend.\"#\"=w\nlegend.\"A\"=b\nlegend.\"a\"=c",
            "a wear=1 Point.hand.walk=2 Legend.#=w Legend.A=b Legend.a=c",
        ),
        ("[ui.score]\n[ui.size]\nx=1", "ui; ui.score; ui.size x=1"),
        ("--- a.toml\n[sun]\n[sum.earth]", "sun; sum; sum.earth"),
        ("[stag]\nx=1\n[car]\nx=1", "stag x=1; car x=1"),
    ]);
}

#[test]
fn parents() {
    accepts(&[
        (
            "[moon]\nparent=sun.earth\n[earth]\n父層=SUN\n[earth.ship]\n[sun]\n[sun.mars]",
            "sun; sun.earth; sun.earth.moon; sun.earth.ship; sun.mars",
        ),
        ("[a]\n[b]\nparent=a\n[a.b.c]\n[d]\nparent=c", "a; a.b; a.b.c; a.b.c.d"),
        (
            "[p]\n[p.gun]\nx=1\n[q]\nfrom=p\n[fire]\nparent=q.gun",
            "p; p.gun x=1; q<p; q.gun<p.gun x=1; q.gun.fire",
        ),
        ("[a]\n[a.b]\nparent=stage", "a; b"),
        ("[a]\n[b]\nparent=a\n[c]\nfrom=b", "a; a.b; c<a.b"),
    ]);
}

#[test]
fn prototypes() {
    accepts(&[
        (
            "[c]\nfrom=b\n寬=3\n[b]\n繼承=a\ny=2\n[a]\nwidth=1\nactive=no\ncount=4",
            "c<b 寬=3 count=4 y=2 / width=1; b<a width=1 count=4 y=2; a width=1 active=no count=4",
        ),
        (
            "[a]\non hit(B, 1)=x\non hit(c)=y\n[b]\nfrom=a\non 碰到（b，1）=z",
            "a On.hit(B, 1)=x On.hit(c)=y; b<a On.碰到（b，1）=z On.hit(c)=y / On.hit(B, 1)=x",
        ),
        (
            "[p]\n[p.a]\nactive=no\n[p.a.b]\nx=1\n[q]\nfrom=p\n[q.new]\n[q.a.b]\nx=2\n[r]\nfrom=q.a",
            "p; p.a active=no; p.a.b x=1; q<p; q.a<p.a active=no; q.a.b<p.a.b x=2 / x=1; q.new; r<q.a; r.b<q.a.b x=2 / x=1",
        ),
        ("[e]\nx=1\n[l]\n[l.e]\nfrom=e\ny=2\n[l.f]\nfrom=e", "e x=1; l; l.e<e x=1 y=2; l.f<l.e x=1 y=2"),
        (
            "[p]\n[p.gun]\nx=1\n[q]\nfrom=p\n[q.second]\nfrom=gun",
            "p; p.gun x=1; q<p; q.gun<p.gun x=1; q.second<q.gun x=1",
        ),
        (
            "[p]\n[p.gun]\nx=1\n[laser]\ny=2\n[q]\nfrom=p\n[q.gun]\nfrom=laser",
            "p; p.gun x=1; laser y=2; q<p; q.gun<laser y=2",
        ),
        (
            "[\"Big Ship\"]\n[\"Big Ship\".gun]\n[a]\nfrom=\"Big Ship\".gun",
            "Big Ship; Big Ship.gun; a<Big Ship.gun",
        ),
        ("[kit]\n[kit.bat]\nx=1\n[bat]\nfrom=bat", "kit; kit.bat x=1; bat<kit.bat x=1"),
    ]);
}

#[test]
fn includes() {
    accepts(&[
        (
            "include=a.txt, b.toml\n[p]\nx=3\n[vars]\nv=2\n--- scenes/a.txt\n[p]\nx=1\ny=1\n[vars]\nv=1\n--- b.toml\n[p]\ny=2",
            "p x=3 y=2 / y=1 x=1; [vars] v=2",
        ),
        (
            "include=a.txt，b.txt\n--- a.txt\ninclude=c.txt\n[p]\nx=2\n--- b.txt\ninclude=./c.txt\n--- c.txt\n[p]\nx=1",
            "p x=2 / x=1",
        ),
        (
            "include=a.txt\n[sun.earth]\nx=2\n--- a.txt\n[sun]\n[earth]\nparent=sun\nx=1",
            "sun; sun.earth x=2 / x=1",
        ),
    ]);
}

#[test]
fn the_scripts_folder() {
    let game = "[scripts]\nB(n)=mine\n--- scripts/z.toml\nc='3'\n--- scripts/a/x.txt\na=1\nb=2\n--- scripts/e.txt\n--- scripts/.#z.txt\na=9\n--- scripts/z.txt~\na=9\n--- scripts/a/ai.rhai\nfn";
    accepts(&[
        (game, "[scripts] a=1 B(n)=mine c=3"),
        ("[a]\n--- Scripts/a.txt\n[scripts]\nf=g", "a; [scripts] f=g"),
    ]);
    let outline = load(game).outline;
    assert_eq!(
        (outline.rhai_files, outline.files),
        (vec!["scripts/a/ai.rhai".into()], vec!["scenes/main.txt".into()])
    );
}
