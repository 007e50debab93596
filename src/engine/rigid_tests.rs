//! Rigid bodies over longer stretches than a case can show.

use serde_json::Value;

use super::{Game, Registry};
use crate::source::MemoryFiles;
use crate::world::{Input, World};

/// Boxes of 16 pixels that fall into a pit, `across` in a row.
pub(super) fn pile(boxes: usize, across: usize) -> String {
    let width = across * 19 + 40;
    format!(
        "[stage]\nsize = {width}, 720\ngravity = 600\n\
         [floor]\nposition = 400, 740\nsize = 2000, 40\nsolid = true\n\
         [side]\ncount = 2\nposition = index * {width}, 0\nsize = 20, 1440\nsolid = true\n\
         [crate]\ncount = {boxes}\nsize = 16\ncolor = peru\nbody = rigid\nrotation = index % 7\n\
         position = 24 + index % {across} * 19 + floor(index / {across}) % 2 * 9, 690 - floor(index / {across}) * 22\n"
    )
}

fn start(scene: &str) -> Game {
    Game::load(MemoryFiles::new().with("main.txt", scene), "main.txt", Registry::new()).unwrap()
}

fn play(game: &mut Game, ticks: usize) -> String {
    (0..ticks).for_each(|_| game.tick(&Input::default()));
    assert!(game.take_notices().is_empty());
    game.state_json()
}

/// A copy of a world is what a rewind plays on from.
fn copies_end_alike(scene: &str, ticks: usize) {
    let mut game = start(scene);
    let first = game.state_json();
    play(&mut game, ticks / 3);
    let mut copy = game.state().world.clone();
    let whole = play(&mut game, ticks - ticks / 3);
    assert_ne!(whole, first);
    (0..ticks - ticks / 3).for_each(|_| copy.step(&Input::default()));
    let places =
        |world: &World| (world.actors.position.written().to_vec(), world.actors.rotation.written().to_vec());
    assert!(places(&copy) == places(&game.state().world), "a copy has gone another way");
    // Only drawing is shared among threads. This holds that the solver keeps nothing outside its world either.
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                assert!(play(&mut start(scene), ticks) == whole, "a second game has gone another way")
            });
        }
    });
}

#[test]
fn a_pile_falls_the_same_way_from_the_start_and_from_a_snapshot() {
    copies_end_alike(&pile(24, 4), 60);
}

#[test]
#[ignore = "takes minutes unless optimised"]
fn slow_a_pile_of_a_thousand_falls_the_same_way() {
    copies_end_alike(&pile(1000, 40), 120);
}

#[test]
fn a_stack_of_ten_stands_for_a_minute() {
    let mut game = start(
        "[stage]\ngravity = 900\n[floor]\nposition = 100, 510\nsize = 400, 20\nsolid = true\n\
         [crate]\ncount = 10\nposition = 100, 484 - index * 32\nsize = 32\nbody = rigid",
    );
    let state: Value = serde_json::from_str(&play(&mut game, 3600)).unwrap();
    for (index, crate_) in state["actors"].as_array().unwrap()[1..].iter().enumerate() {
        let off = |key: &str, wanted: f64| (crate_[key].as_f64().unwrap() - wanted).abs();
        assert!(off("x", 100.0) < 0.5 && off("y", 484.0 - index as f64 * 32.0) < 1.5, "{crate_}");
        assert!(off("rotation", 0.0) < 0.5, "{crate_}");
    }
}
