//! What is offered in half-typed files.

use super::fixture;
use crate::ide::complete;

const ART: &str = "\n--- assets/art/hero.png\n--- assets/a.ttf\n--- scenes/part.txt\n[p]\n--- scripts/a.txt\nhop(high = 4) = up(high)";

/// A game, words that must be offered, and words that must not.
const CASES: &[(&str, &str, &str)] = &[
    ("[scripts]\nfn area(wide) = 1\n[a]\nx = ‸", "area sum", "wide right"),
    ("[scripts]\nfn area(wide) = 2 * w‸", "wide area", "right"),
    ("[scripts]\nfn area(wide) = 1\n[a]\nx = area(‸", "wide=", ""),
    ("[scripts]\nfn area(wide) = 1\n[a]\nscript = ‸", "right", "area"),
    ("[vars]\nl = [2 * ‸ for cell in [inner for inner in 1..3]]", "cell", "inner"),
    ("[vars]\nl = let(first = 1, second = ‸", "first", "second"),
    ("[vars]\nl = sort([1], -‸", "item", ""),
    ("[a]\nco‸", "color 顏色 颜色 var on", "background right"),
    ("[stage]\n‸", "background size", "x wear"),
    ("[a]\nx = 1\n[‸", "stage vars 舞台 a", "x"),
    ("[a.b]\n[c]\n[a.‸", "b", "c stage"),
    ("[a]\non ‸", "click 點擊", "color"),
    ("[a]\n當 按下（‸", "space pad.a", "click"),
    ("[input]\nfire = a\n[a]\non press(f‸", "fire", "click"),
    ("[input]\nfire = space, pad.‸", "pad.a", "fire"),
    ("[飛機]\nscript=圓周運動,向‸", "向右運動 right hop", "color"),
    ("[a]\nscript = right(10),\n\n  # why\n  ‸\n[b]", "left", "color"),
    ("[a]\nscript = right(\ncolor = r‸", "red 紅色", "left"),
    ("[a]\nscript = circle(radius=3, ‸", "turns= speed=", "radius="),
    ("[a]\nscript = hop(‸", "high=", "turns="),
    ("[a]\nscript = right(5, ease=‸", "linear", "for="),
    ("[a]\nscript = repeat(3, up, if(true, (‸", "down", "true"),
    ("[a]\nscript = tween(color, ‸", "red", ""),
    ("[a]\nscript = set(shape = ‸", "polygon 圓形", "red"),
    ("[a]\nvar.hp = 1\n[b]\nvar.mp = 1\nscript = set(‸", "mp opacity", "hp count"),
    ("[a]\nvar.hp = 1\n[a.c]\n[b]\nvar.mp = 1\nx = a.‸", "hp c width", "mp b"),
    ("[a]\nx = velocity.‸", "x length", "width"),
    ("[vars]\n分數 = 0\n[a]\ntext = 𠮷 (it's {‸", "分數 time", ""),
    ("[vars]\nscore = 0\n[a]\ntext = my sc‸", "", "score"),
    ("[a]\ntags = foe\nx = count(‸", "foe a", "time"),
    ("[a]\n[b]\nfrom = ‸", "a", "time"),
    ("[a]\nanchor = top-‸", "top-left", ""),
    ("[a]\nimage = art/‸", "art/hero.png", "a.ttf"),
    ("include = ‸\n[a]", "part.txt", "main.txt scripts/a.txt"),
    ("[scripts]\nzig(w = 3) = right(‸", "w", ""),
    ("[a]\nscript = let(row = 1), (let(gone = 2), hide), for(cell in 1..3, right(‸", "row cell", "gone"),
    ("[a]\nscript = for(cell in 1..3, hide), if(true, let(gone = 1), right(‸", "time", "cell gone"),
    ("[a]\nscript = let(row = 1, column = ‸", "row time", "column hide"),
    ("[a]\nscript = match(x, 1 = ‸", "hide", "time"),
    ("[scripts]\ntwice(steps) = steps, ‸", "steps hide", "time"),
    ("[scripts]\ntwice(steps) = steps, steps\n[a]\nscript = twice(hide‸)", "hide", "time"),
    ("[a]\nx = 1 # co‸", "", "color time"),
    ("[a]\n# co‸", "", "color"),
    ("--- scripts/b.txt\nzig = h‸\n--- scenes/main.txt\n[a]", "hop hide", "color"),
    ("--- scenes/a.toml\n[a]\nco‸\nx = 1", "color \"顏色\"", "顏色"),
    ("--- scenes/a.toml\n[a]\nscript = \"right(5), ‸", "left 向左運動", "color"),
    ("--- scenes/a.toml\n[a]\nscript = [\n  \"right(5)\",\n  'circle(‸", "turns=", "hide"),
    ("--- scenes/a.toml\n[a]\nshape = ‸", "\"circle\"", "circle"),
    ("--- scenes/a.toml\n[a]\non.\"‸", "click 點擊", "color"),
    ("--- scenes/a.toml\n[a]\nx = [1,\ny = \"open\nb = { x = 1, sh‸", "shape", ""),
    ("--- scenes/a.toml\n[a]\nshape = \"rect\"‸", "", "circle \"circle\""),
    ("--- scenes/a.ron\n(‸", "stage include", "color"),
    ("--- scenes/a.ron\n(stage: (size: (5, 4), ‸", "background", "x"),
    ("--- scenes/a.ron\n(a: (x: 1, /* ( */ b: Actor(co‸", "color", "background"),
    ("--- scenes/a.ron\n(a: (script: \"log(\\\"(\\\"), ‸", "left", "color"),
    ("--- scenes/a.ron\n{\"a\": {\"on\": {\"‸", "click", "color"),
    ("--- scenes/a.ron\n(a: (x: 1), // co‸", "", "stage"),
    (
        "[sheet.s]\nclip.roll.up = frames(0)\n[sheet.t]\nclip.fly = frames(0)\n[a]\nsheet = s\nanimation = ‸",
        "roll",
        "fly walk",
    ),
    ("[sheet.s]\nfrom = lpc\nclip.roll = frames(0)\n[a]\nsheet = s\non click = play(‸", "roll walk", "time"),
    ("[sheet.s]\n[a]\nsheet = ‸", "s lpc", "a"),
    ("[sheet.s]\n‸", "frame clip 片段", "color"),
    ("[sheet.s]\nclip.a = frames(0, end=‸", "pingpong", "time"),
    ("[a]\nwear.hat = none\nscript = wear(‸", "hat", "art/hero.png"),
    ("[a]\nscript = wear(hat, ‸", "art/hero.png a none", "a.ttf"),
    ("[a]\nscript = send(open)\n[b]\non message(‸", "open", "a"),
    ("[a]\nmap = ‸\n--- assets/one.tmx", "one.tmx", "part.txt"),
    ("[a]\nscript = go(‸", "part.txt", "a.ttf"),
    ("[a]\nscript = go(part, at=‸", "p", "a"),
    ("[a]\nscript = sound(‸\n--- assets/hit.wav", "hit.wav", "a.ttf"),
    // The editor reads each of these as a load does.
    ("[a]\ntext = {{ti‸", "", "time"),
    ("[a]\ntext = ｛ti‸", "", "time"),
    ("[a]\nscript = log(『a, ti‸』)", "", "time"),
    ("[a]\nscript = log(\"a \\\" (\"), ‸", "left", "time"),
    ("[a]\nscript = log(‘)’), circle(‸", "turns=", "hide"),
    ("[a]\nvar.t = \"one\n  tw‸\"", "", "color time"),
    ("[a]\nscript = tween(color,\n  #f00, ‸", "for=", "hide"),
    ("[a]\nscript = right(\nease = ‸)", "linear", ""),
    ("[a]\nscript = right(5,\n  ease = ‸\nx = 1", "linear", ""),
    ("[scripts]\nbig-hop(far = 1) = up\n[a]\nscript = big-hop(‸", "far=", "high="),
    ("[a]\ntags = foe\nx = if(true且count(‸", "foe", "time"),
    ("--- scenes/a.toml\n[a]\n\"var.hp\" = \"ti‸", "time", ""),
    ("--- scenes/a.toml\n[a]\nscript = \"circle\\u0028‸\"", "turns=", "hide"),
    ("--- scenes/a.ron\n(a: (/* /* */ ) */ co‸", "color", "stage"),
    ("--- scenes/a.ron\n(a: Some((co‸", "color", "time"),
    ("--- notes.txt\nBuy milk. co‸", "", "color include"),
];

#[test]
fn the_words_that_fit_are_offered() {
    let mut wrong = Vec::new();
    for (game, wanted, unwanted) in CASES {
        let fixture = fixture(&format!("{game}{ART}"));
        let (_, offers) = complete(&fixture.project, &fixture.path, fixture.at);
        let is_offered = |word: &&str| offers.iter().any(|offer| offer.text == *word);
        let missing = wanted.split_whitespace().filter(|word| !is_offered(word));
        wrong.extend(
            missing
                .chain(unwanted.split_whitespace().filter(is_offered))
                .map(|word| format!("{word} in {game:?}")),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_completion_replaces_the_word_begun() {
    for game in
        ["[a]\nimage = «art/my h»‸", "[a]\nanchor = «top-l»‸", "[a]\nx = 1-«ti»‸", "[a]\nscript＝右，«向»‸"]
    {
        let fixture = fixture(game);
        assert_eq!(
            complete(&fixture.project, &fixture.path, fixture.at).0,
            fixture.marked[0].range,
            "{game}"
        );
    }
}
