//! The scenes that come with the project, and the example that adds to the registry.

use std::path::Path;

use paperstage::{Button, Game, Input, MemoryFiles, Notice, Registry, Reload};
use serde_json::Value;

use crate::cases::Desk;
use crate::folders::contents;

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn load(path: &str, text: &str, registry: Registry) -> Game {
    Game::load(MemoryFiles::new().with(path, text), path, registry).unwrap()
}

fn run(game: &mut Game, ticks: u32) -> Value {
    (0..ticks).for_each(|_| game.tick(&Input::default()));
    serde_json::from_str::<Value>(&game.state_json()).unwrap()["actors"].take()
}

#[test]
fn the_plane_flies_exactly_as_written_and_with_blank_lines() {
    let text = read("scenes/飛機墜落.txt");
    for text in [text.replace('\n', "\r\n\r\n"), text] {
        let mut game = load("飛機墜落.txt", &text, Registry::new());
        for (ticks, x, y) in [(60, -70.0, 0.0), (60, 70.0, 0.0), (60, 170.0, 0.0), (120, 170.0, 200.0)] {
            let plane = &run(&mut game, ticks)[0];
            assert_eq!((plane["x"].as_f64(), plane["y"].as_f64()), (Some(x), Some(y)));
        }
    }
}

#[test]
fn the_solar_system_keeps_to_its_closed_form_for_ten_minutes() {
    let mut game = load("solar.txt", &read("scenes/solar-system.txt"), Registry::new());
    let actors = run(&mut game, 36_000);
    let (mut x, mut y) = (250.0, 150.0);
    for (at, (radius, start, speed)) in
        [(25.0, 100.0, 0.5), (130.0, 0.0, 1.0), (35.0, 0.0, 4.0), (10.0, 0.0, 10.0)].into_iter().enumerate()
    {
        x += radius * libm::cos(start + speed * 600.0);
        y += radius * libm::sin(start + speed * 600.0);
        let off = (actors[at]["world_x"].as_f64().unwrap() - x, actors[at]["world_y"].as_f64().unwrap() - y);
        assert!(off.0.abs() < 1e-6 && off.1.abs() < 1e-6, "{} is off by {off:?}", actors[at]["path"]);
    }
}

#[test]
fn the_three_syntaxes_give_equal_states_and_pixels() {
    let [ini, toml, ron] = ["txt", "toml", "ron"].map(|syntax| {
        let path = format!("scenes/solar-system.{syntax}");
        let mut game = load(&path, &read(&path), Registry::new());
        (run(&mut game, 100), game.draw().pixels().to_vec())
    });
    assert!(ini.1.contains(&0xff00_ffff), "the earth is drawn");
    assert!(ini == toml && ini == ron);
}

#[cfg(feature = "desktop")]
#[path = "../../examples/custom.rs"]
#[expect(dead_code, reason = "its `main` is the example's")]
mod custom;

#[cfg(feature = "desktop")]
#[test]
fn a_program_adds_a_step_and_a_model() {
    let scene = read("examples/custom.txt");
    let mut game = load("custom.txt", &scene, custom::registry());
    let star = &run(&mut game, 60)[0];
    assert!((star["x"].as_f64().unwrap() - 190.0).abs() < 1e-9, "{star}");
    assert_eq!(game.draw().pixels()[200 * 400 + 190], 0xffff_d700);

    let without = Game::load(MemoryFiles::new().with("custom.txt", scene), "custom.txt", Registry::new());
    let messages: Vec<String> =
        without.err().unwrap().iter().map(|problem| problem.message().to_owned()).collect();
    assert_eq!(messages, ["unknown model `star`", "unknown step `spiral`"]);
}

fn copy_to(desk: &Desk, folder: &str) {
    for (path, bytes) in contents(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)) {
        desk.write(&format!("{folder}/{path}"), bytes);
    }
}

/// Vars, outfits, handlers, animation and the camera show in the state or the pixels, and music in the notices.
#[test]
fn the_sample_games_play_on_through_unrelated_edits() {
    for scene in [
        "scenes/shooter/第一關.txt",
        "scenes/platformer/level2.txt",
        "scenes/adventure/village.txt",
        "scenes/dress-up.txt",
    ] {
        let [edited, untouched] = [true, false].map(|is_edited| {
            let desk = Desk::default();
            ["scenes", "scripts", "assets"].iter().for_each(|folder| copy_to(&desk, folder));
            let mut game = Game::load(desk.clone(), scene, Registry::new()).unwrap();
            let (mut input, mut music) = (Input::default(), 0);
            ["right", "space"].iter().for_each(|name| input.press(Button::named(name).unwrap()));
            for tick in 0..240 {
                game.tick(&input);
                input = input.next();
                if is_edited && tick % 37 == 36 {
                    desk.write("scripts/unused.txt", format!("unused = wait({tick})"));
                    game.reload(Reload::Keep).unwrap();
                }
                music += game
                    .take_notices()
                    .iter()
                    .filter(|notice| matches!(notice, Notice::Music { .. }))
                    .count();
            }
            (game.state_json(), music, game.draw().pixels().to_vec())
        });
        assert_eq!((&edited.0, edited.1), (&untouched.0, untouched.1), "{scene}");
        assert!(edited.2 == untouched.2, "the pixels of {scene}");
    }
}
