//! Collisions in whole games, against plain arithmetic.

use paperstage::{Game, Input, MemoryFiles, Registry};
use serde_json::Value;

fn load(scene: &str) -> Game {
    let files = MemoryFiles::new().with("main.txt", scene);
    Game::load(files, "main.txt", Registry::new()).unwrap_or_else(|problems| panic!("{problems:?}"))
}

/// Whether two squares, each going straight for ever, overlap at some time from 0 to `end`.
fn meet(first: &Value, second: &Value, end: f64) -> bool {
    let apart = |field: &str| {
        first.pointer(field).unwrap().as_f64().unwrap() - second.pointer(field).unwrap().as_f64().unwrap()
    };
    let reach = (first["vars"]["side"].as_f64().unwrap() + second["vars"]["side"].as_f64().unwrap()) / 2.0;
    let [x, y] = [("/x", "/vars/vx"), ("/y", "/vars/vy")].map(|(place, speed)| {
        let ends = [-reach, reach].map(|side| (side - apart(place)) / apart(speed));
        (ends[0].min(ends[1]), ends[0].max(ends[1]))
    });
    x.0.max(y.0).max(0.0) < x.1.min(y.1).min(end)
}

#[test]
fn every_pair_that_meets_is_hit_once() {
    let actors = |game: &Game| {
        serde_json::from_str::<Value>(&game.state_json()).unwrap()["actors"].as_array().unwrap().clone()
    };
    for seed in 0..4 {
        // An odd seed has a bystander with the tag, so that not all who are looked for listen.
        let bystander = if seed % 2 == 1 { "[far]\ntags = dot\nsize = 1\nx = 1000000" } else { "" };
        let mut game = load(&format!(
            "[stage]\nseed = {seed}\n[dot]\ncount = 200\nvar.hits = 0\nvar.side = pick(1, 1, 5, 20, 150)\nsize = side\n\
             var.vx = random(-3000, 3000)\nvar.vy = random(-300, 300)\nvelocity = vx, vy\n\
             position = random(-900, 900), random(-900, 900)\non hit(dot) = set(hits = hits + 1)\n{bystander}"
        ));
        let before = actors(&game);
        (0..30).for_each(|_| game.tick(&Input::default()));
        let mut total = 0;
        for (at, dot) in actors(&game).iter().enumerate().take(200) {
            let met = (0..200).filter(|&other| other != at && meet(&before[at], &before[other], 0.5)).count();
            assert_eq!(dot["vars"]["hits"].as_f64(), Some(met as f64), "seed {seed}, dot {at}");
            total += met;
        }
        assert!(total > 200, "{total}");
    }
}
