//! Who sees warnings, and that those about kinds agree with what happens in play.

use std::fs;
use std::path::Path;
use std::process::Command;

use paperstage::{Button, Game, Input, MemoryFiles, Notice, Registry};

use crate::process::{Outcome, Project};

/// It has a trap and a warning of the compiler's. In play it asks for a file in the wrong case, and for a missing scene.
const TRAPPED: &str =
    "[a]\nsize = 80×60\nopacity = 5\nvar.file = \"DOT.png\"\nscript = set(image = {file}), go({file})\n";

#[test]
fn authors_see_warnings_and_players_do_not() {
    let project = Project::of(TRAPPED);
    fs::create_dir(project.path("assets")).unwrap();
    image::RgbaImage::new(1, 1).save(project.path("assets/dot.png")).unwrap();
    let warnings = |outcome: Outcome| {
        assert_eq!(outcome.status, 0, "{outcome:?}");
        (outcome.stdout + outcome.stderr.as_str()).matches("warning:").count()
    };
    assert_eq!(warnings(project.run("run --headless --ticks 2")), 4);
    assert_eq!(warnings(project.run("pack -o game.zip")), 2);
    assert_eq!(warnings(project.run("check game.zip")), 2);
    assert_eq!(warnings(project.run("run game.zip --headless --ticks 2")), 0);
    assert_eq!(warnings(project.run("pack --exe -o game.exe")), 2);
    fs::remove_dir_all(project.path("scenes")).unwrap();
    let mut game = Command::new(project.path("game.exe"));
    game.env("PAPERSTAGE_DATA_DIR", project.beside("data")).args(["--headless", "--ticks", "2"]);
    assert_eq!(warnings(Outcome::of(&mut game)), 0);
}

/// Whether a step draws a warning at load, and whether it then fails when it runs.
fn warned_and_failed(step: &str) -> (bool, bool) {
    let scene = format!(
        "[a]\nsize = 9\nvar.number = 2\nvar.flag = true\nvar.words = \"red\"\nvar.shade = red\n\
        var.pair = (1, 2)\nvar.items = [1, 2]\nvar.who = self\nvar.out = none\non press(a) = {step}\n"
    );
    let mut game =
        Game::load(MemoryFiles::new().with("main.txt", scene), "main.txt", Registry::new()).unwrap();
    let says = |game: &mut Game, words: [&str; 3]| {
        let is_it = |notice: &Notice| matches!(notice, Notice::Problem(problem) if words.iter().any(|it| problem.message().starts_with(it)));
        game.take_notices().iter().any(is_it)
    };
    let warned = says(&mut game, ["expected", "this cannot be", "cannot"]);
    let mut input = Input::default();
    input.press(Button::named("a").unwrap());
    game.tick(&input);
    (warned, says(&mut game, ["expected", "cannot calculate", "cannot compare"]))
}

const VARS: [&str; 7] = ["number", "flag", "words", "shade", "pair", "items", "who"];

#[test]
fn a_value_that_is_warned_of_does_fail_and_a_plain_one_that_fails_is_warned_of() {
    for key in
        ["x", "color", "velocity", "scale", "direction", "anchor", "outline", "padding", "visible", "tags"]
    {
        for var in VARS {
            let (warned, failed) = warned_and_failed(&format!("set({key} = {{{var}}})"));
            // Whether a text or a list will do depends on what is in it.
            let is_plain = !matches!(var, "words" | "items");
            assert!(warned == failed || failed && !is_plain, "{key} = {var}: {warned}, {failed}");
        }
    }
}

#[test]
fn an_operator_is_warned_of_exactly_when_it_fails() {
    for operator in ["+", "-", "*", "/", "%", "<", "in"] {
        for (left, right) in VARS.into_iter().flat_map(|left| VARS.map(|right| (left, right))) {
            let (warned, failed) = warned_and_failed(&format!("set(out = {left} {operator} {right})"));
            assert_eq!(warned, failed, "{left} {operator} {right}");
        }
    }
}

#[test]
fn a_line_that_many_actors_share_is_still_judged() {
    let heirs: String = (0..50).map(|n| format!("[heir{n}]\nfrom = base\n")).collect();
    let base = "[base]\nactive = false\nx = {time}\nscript = right(5), set(text = Hi)\nfont_size = 30\n";
    let found = Project::of(&(base.to_owned() + heirs.as_str())).run("check --format json").json();
    // Only the motion is a trap: the last heir gets its text as the first does.
    assert_eq!(found.iter().map(|problem| problem["line"].as_u64()).collect::<Vec<_>>(), [Some(4)]);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_released_games_draw_no_false_alarm() {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/release/games");
    let mut checked = 0;
    for game in fs::read_dir(games).unwrap() {
        let found = Outcome::of(Project::new(&[]).command("check --format json").arg(game.unwrap().path()));
        // `rpg` does wear layers that its portrait cuts off, and its map has a property that nothing reads.
        let is_real = |message: &str| message.contains("in `[box.face]`") || message.contains("`enemyTint`");
        assert!(found.json().iter().all(|it| is_real(it["message"].as_str().unwrap())), "{found:?}");
        assert!(found.stderr.contains("checked"), "{found:?}");
        checked += 1;
    }
    assert!(checked >= 8);
}
