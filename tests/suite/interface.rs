//! Interfaces as a whole: that layout which follows changes equals one made afresh, and that any input is borne.

use paperstage::{Button, Game, Input, MemoryFiles, Notice, Registry, Vec2};
use serde_json::Value;

fn load(scene: &str) -> Game {
    let files = MemoryFiles::new().with("main.txt", scene);
    Game::load(files, "main.txt", Registry::new()).unwrap_or_else(|problems| panic!("{scene}\n{problems:?}"))
}

/// A seeded stream of numbers below a bound.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

/// Each actor's path, and its box rounded to a thousandth of a pixel. One that is hidden has no place to compare.
fn boxes(game: &Game) -> Vec<(String, [i64; 4])> {
    let state: Value = serde_json::from_str(&game.state_json()).unwrap();
    let shown = state["actors"].as_array().unwrap().iter().filter(|actor| actor["visible"] == true);
    let rounded = |actor: &Value, field: &str| (actor[field].as_f64().unwrap() * 1000.0).round() as i64;
    let fields = |actor: &Value| ["world_x", "world_y", "width", "height"].map(|field| rounded(actor, field));
    shown.map(|actor| (actor["path"].as_str().unwrap().to_owned(), fields(actor))).collect()
}

/// A window whose rows, texts and sizes follow from `step`, which is `first` and then goes up in each tick.
fn window(first: usize, rows: usize, layout: &str) -> String {
    format!(
        "[vars]\nstep = {first}\n[stage]\non every(1t) = set(step += 1)\n\
        [window]\nposition = 400, 300\nsize = 300, 260\nlayout = column\ngap = 3\npadding = 5\n\
        [window.title]\ntext = {{join([\"word\"] * (1 + step * 5 % 13), \" \")}}\n\
        [window.note]\ntext = note\nvisible = {{step % 3 != 0}}\n\
        [window.list]\nlayout = {layout}\ngrow = 1\nscrolls = true\ngap = 2\n\
        [window.list.row]\nfor = {{range({rows} + floor(step / 4) % 3)}}\nlayout = row\n\
        [window.list.row.icon]\nwidth = 9\nheight = {{if(item == step % 5, 40, 10)}}\n\
        [window.list.row.label]\ngrow = 1\ntext = {{item * if(item == step % 2, 1000, 1)}}"
    )
}

#[test]
fn a_layout_that_has_followed_changes_equals_a_fresh_one() {
    for (rows, layout) in [(4, "column"), (4, "row"), (5, "grid(2)"), (66, "column")] {
        let mut game = load(&window(0, rows, layout));
        for step in 1..=9 {
            game.tick(&Input::default());
            assert_eq!(
                boxes(&game),
                boxes(&load(&window(step, rows, layout))),
                "{rows} in {layout}, step {step}"
            );
        }
    }
}

const BUSY: &str = "[vars]\nbag = range(70)\nword = \"\"\nlevel = 0.5\n\
    [stage]\nsize = 200, 200\non press(x) = activate(popup)\n\
    [list]\nanchor = top-left\nsize = 100, 200\nlayout = column\nscrolls = true\n\
    [list.row]\nfor = {bag}\nwidget = button\ntext = {item}\nenabled = {item % 4 != 1}\n\
    on choose = set(bag = bag - item + (item + 101))\n\
    [side]\npin = top-right\nwidth = 100\nlayout = column\n\
    [side.a]\nwidget = field\nbind = word\n[side.b]\nwidget = slider\nbind = level\n\
    [side.c]\nwidget = choice\noptions = 1, 2, 3\n\
    [side.card]\ncount = 2\nsize = 40\ndraggable = true\non drop(list) = set(parent = other)\n\
    [popup]\nactive = false\nmodal = true\nposition = 100, 100\nlayout = row\non press(back) = deactivate\n\
    [popup.d]\nwidget = toggle\non change = deactivate(popup)";

fn play(seed: u64) -> String {
    let names = "up down left right tab enter escape x backspace shift page_down mouse.left mouse.left mouse.wheel_down";
    let buttons: Vec<Button> = names.split(' ').map(|name| Button::named(name).unwrap()).collect();
    let (mut game, mut dice, mut input) = (load(BUSY), Dice(seed), Input::default());
    for tick in 0..200 {
        input = input.next();
        for _ in 0..dice.below(4) {
            let button = buttons[dice.below(buttons.len())];
            match dice.below(8) {
                0 | 1 => input.point_at(Vec2::new(dice.below(200) as f64, dice.below(200) as f64)),
                2 => _ = input.type_text("e\u{301}沖"),
                _ if input.held(button) => input.release(button),
                _ => input.press(button),
            }
        }
        game.tick(&input);
        if tick % 50 == 0 {
            game.draw();
        }
        let problems: Vec<Notice> =
            game.take_notices().into_iter().filter(|it| matches!(it, Notice::Problem(_))).collect();
        assert!(problems.is_empty(), "seed {seed}, tick {tick}: {problems:?}");
    }
    game.state_json()
}

#[test]
fn any_input_is_borne_and_gives_the_same_state_again() {
    let ends: Vec<String> = (0..4).map(play).collect();
    assert_eq!(play(0), ends[0]);
    assert!(ends.windows(2).all(|pair| pair[0] != pair[1]), "the input must reach the game");
}

/// How often `bench` says that a container's children were placed in 20 frames of a long list under this stage.
#[cfg(feature = "desktop")]
fn layouts(stage: &str) -> Value {
    let project = crate::process::Project::of(&format!(
        "[vars]\ngold = 10\nrows = 100\n[stage]\nsize = 100, 100\n{stage}\n\
        [list]\nanchor = top-left\nsize = 100, 100\nlayout = column\nscrolls = true\n\
        [list.row]\nfor = {{range(rows)}}\nwidget = button\ntext = {{item}}: {{gold}}\ncolor = {{hsl(time * 99, 1, 0.5)}}"
    ));
    project.run("bench --frames 20 --threads 1").json().remove(0)["layouts"].take()
}

#[test]
#[cfg(feature = "desktop")]
fn a_menu_is_laid_out_only_when_its_rows_must_move() {
    assert_eq!(layouts(""), 0);
    assert_eq!(layouts("on every(1t) = set(gold += 7, list.scrolled.y += 50)"), 0);
    assert_eq!(layouts("on every(10t) = set(rows += 1)"), 2);
}
