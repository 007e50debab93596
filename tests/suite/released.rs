//! Holds what was written against a release to what it did then.
//!
//! `tests/released/VERSION/` has that release's Rust examples and games, and none of it is ever edited. A line of its
//! `pins.txt` is a game's folder, a scene or `.play` file in it, a tick, and the digests of the state and of the picture
//! that the release gave at that tick. `tests/released/corrected.txt` has the few that were wrong, as they should be.
//!
//! To pin a release, write the lines with any digests, and run these tests with `PAPERSTAGE_PINNED_PROGRAM` naming its
//! `paperstage`. The failure lists the lines as that program gives them.

use std::path::{Path, PathBuf};
use std::process::Command;

use paperstage::{Game, Input, MemoryFiles};
use serde_json::{Value, json};

use crate::process::Outcome;

#[path = "../released/0.1.0/examples/custom.rs"]
#[expect(dead_code, reason = "its `main` is the example's")]
mod custom;

#[path = "../released/0.1.0/examples/window.rs"]
#[expect(dead_code, reason = "it must go on compiling; running it takes a display")]
mod window;

/// An actor's fields in a state line of 0.1.0. Later releases may add others.
const ACTOR_FIELDS: [&str; 11] =
    ["path", "x", "y", "world_x", "world_y", "rotation", "active", "visible", "animation", "frame", "vars"];

fn release() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.1.0")
}

/// FNV-1a, which unlike the standard library's hash will never change.
fn digest(bytes: &[u8]) -> String {
    let add = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, add))
}

/// The command, set to play `file` of `game` with a fixed seed.
fn command(verb: &str, game: &str, file: &str) -> Command {
    let program = std::env::var_os("PAPERSTAGE_PINNED_PROGRAM");
    let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_paperstage").into()));
    command.current_dir(release().join("games").join(game)).args([verb, "--seed", "0"]);
    if file.ends_with(".play") {
        command.arg("--input");
    }
    command.arg(file);
    command
}

fn state_digest(state: &Value) -> String {
    let fields = |actor: &Value| json!(ACTOR_FIELDS.map(|field| &actor[field]));
    let actors: Vec<Value> = state["actors"].as_array().unwrap().iter().map(fields).collect();
    digest(
        json!([state["tick"], state["time"], state["scene"], state["vars"], actors]).to_string().as_bytes(),
    )
}

fn picture_digest(game: &str, file: &str, tick: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("picture.png");
    let outcome = Outcome::of(command("render", game, file).args(["--at", tick, "-o"]).arg(&picture));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    digest(&image::open(picture).unwrap().into_rgba8())
}

/// Checks the pins of the games that `is_chosen` picks.
fn check_pins(is_chosen: impl Fn(&str) -> bool) {
    let text = std::fs::read_to_string(release().join("pins.txt")).unwrap();
    let lines = text.lines().map(|line| line.split(' ').collect::<Vec<_>>());
    let mut pins: Vec<Vec<&str>> = lines.filter(|pin| is_chosen(pin[0])).collect();
    for line in include_str!("../released/corrected.txt").lines() {
        let corrected: Vec<&str> = line.split(' ').collect();
        if let Some(pin) = pins.iter_mut().find(|pin| corrected.starts_with(&pin[..3])) {
            *pin = corrected;
        }
    }
    assert!(!pins.is_empty());
    let mut changed = Vec::new();
    for moments in pins.chunk_by(|one, other| one[..2] == other[..2]) {
        let (game, file) = (moments[0][0], moments[0][1]);
        let times = moments.iter().flat_map(|pin| ["--at", pin[2]]);
        let states = Outcome::of(command("trace", game, file).args(times)).json();
        assert_eq!(states.len(), moments.len());
        for (pin, state) in moments.iter().zip(&states) {
            let found = [state_digest(state), picture_digest(game, file, pin[2])];
            if found != pin[3..] {
                changed.push(format!("{game} {file} {} {}", pin[2], found.join(" ")));
            }
        }
    }
    assert!(changed.is_empty(), "these differ from their pins:\n{}\n", changed.join("\n"));
}

#[test]
fn the_sample_games_keep_their_states_and_pictures() {
    check_pins(|game| game == "samples");
}

#[test]
fn games_written_from_the_manual_keep_their_states_and_pictures() {
    check_pins(|game| game != "samples");
}

#[test]
fn the_example_s_step_and_model_work() {
    let scene = std::fs::read(release().join("examples/custom.txt")).unwrap();
    let files = MemoryFiles::new().with("custom.txt", scene);
    let mut game = Game::load(files, "custom.txt", custom::registry()).unwrap();
    (0..60).for_each(|_| game.tick(&Input::default()));
    let state: Value = serde_json::from_str(&game.state_json()).unwrap();
    assert!((state["actors"][0]["x"].as_f64().unwrap() - 190.0).abs() < 1e-9, "{state}");
    assert_eq!(game.draw().pixels()[200 * 400 + 190], 0xffff_d700);
}
