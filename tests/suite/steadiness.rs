//! A moving picture holds still: no seams, no shiver and no change of width, at any zoom and between any pixels.

use paperstage::{Game, Input, MemoryFiles, Registry};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::maps::png;

const SIDE: usize = 64;
const RED: u32 = 0xffff_0000;
const GREEN: u32 = 0xff00_ff00;
const BLUE: u32 = 0xff00_00ff;
const WHITE: u32 = 0xffff_ffff;

fn config() -> Config {
    Config {
        cases: 12,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

fn zooms() -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(1.0), 1 => Just(2.0), 4 => 0.6_f64..2.5]
}

fn files() -> MemoryFiles {
    MemoryFiles::new()
        .with("red.png", png(5, 7, |_, _| [255, 0, 0, 255]))
        .with("green.png", png(3, 2, |_, _| [0, 255, 0, 255]))
        .with("blue.png", png(15, 3, |_, _| [0, 0, 255, 255]))
        .with("white.png", png(9, 9, |_, _| [255; 4]))
        .with("stripes.png", png(2, 1, |x, _| [255 * x as u8, 0, 0, 255]))
        .with("field.map", "##################\n".repeat(18))
}

/// The frames of some ticks, after a few in which bodies land.
fn frames(scene: &str, count: usize) -> Vec<Vec<u32>> {
    let scene = format!("[stage]\nsize = {SIDE}, {SIDE}\n{scene}");
    let mut game = Game::load(files().with("main.txt", scene), "main.txt", Registry::new()).unwrap();
    (0..6).for_each(|_| game.tick(&Input::default()));
    let frame = |_| {
        game.tick(&Input::default());
        game.draw().pixels().to_vec()
    };
    (0..count).map(frame).collect()
}

/// The first column and row that have a colour.
fn corner(frame: &[u32], color: u32) -> [isize; 2] {
    let places = || (0..frame.len()).filter(|&at| frame[at] == color);
    [places().map(|at| at % SIDE).min(), places().map(|at| at / SIDE).min()].map(|at| at.unwrap() as isize)
}

/// Every pixel that is not black, counted from the corner of a colour.
fn figure(frame: &[u32], color: u32) -> Vec<(isize, isize, u32)> {
    let [left, top] = corner(frame, color);
    let shown = (0..frame.len()).filter(|&at| frame[at] != 0xff00_0000);
    shown.map(|at| ((at % SIDE) as isize - left, (at / SIDE) as isize - top, frame[at])).collect()
}

fn is_still(frames: &[Vec<u32>]) -> bool {
    frames[0].iter().any(|&pixel| pixel != 0xff00_0000) && frames.iter().all(|frame| *frame == frames[0])
}

/// Whether the picture moves, and is the same all the while.
fn moves_as_one(frames: &[Vec<u32>], color: u32) -> bool {
    let first = figure(&frames[0], color);
    !is_still(frames) && frames.iter().all(|frame| figure(frame, color) == first)
}

const HEROES: [&str; 2] = ["image = red.png", "size = 5, 7\ncolor = red"];
const LIFTS: [&str; 2] = ["image = blue.png", "size = 15, 3\ncolor = blue"];

/// A hero on a lift that moves, rests and moves on.
fn ride(hero: &str, lift: &str, x: f64, speed: f64) -> String {
    format!(
        "gravity = 900\n[lift]\n{lift}\nposition = 30, 36\nsolid = true\n\
        script = right(speed={speed}, for=10t) + up(speed=7, for=10t), wait(3t), right(speed={speed})\n\
        [hero]\n{hero}\nposition = {x}, 30.9\nbody = true"
    )
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn tiles_leave_no_seams(zoom in zooms(), x in 78.0_f64..84.0, y in 78.0_f64..84.0, is_smooth: bool) {
        let filter = if is_smooth { "smooth" } else { "nearest" };
        let stage = format!("camera = {x}, {y}\ncamera_zoom = {zoom}\nfilter = {filter}");
        let colour = "size = 9\ncolor = white";
        for (level, wall) in [
            ("legend.\"#\" = tile(wall)", colour),
            ("legend.\"#\" = wall", colour),
            ("legend.\"#\" = wall", "size = 9\nshape = rect"),
            ("legend.\"#\" = tile(wall)", "shape = polygon\npoints = (0, 0), (9, 0), (9, 9), (0, 9)"),
            ("legend.\"#\" = tile(wall)", "image = white.png"),
            ("legend.\"#\" = wall", "image = white.png"),
            ("legend.\"#\" = tile(wall)\nanchor = center\nposition = 81, 81\nrotation = 33", colour),
        ] {
            let scene = format!("{stage}\n[level]\nmap = field.map\ncell = 9\n{level}\n[wall]\nactive = false\n{wall}");
            let frame = &frames(&scene, 1)[0];
            let seams = (0..frame.len()).filter(|&at| frame[at] != WHITE && at % SIDE > 4 && at % SIDE < 60).count();
            prop_assert_eq!(seams, 0, "{}", scene);
        }
    }

    #[test]
    fn panels_leave_no_seams(zoom in zooms(), x in 20.0_f64..40.0, degrees in prop_oneof![Just(0.0_f64), 0.0_f64..90.0]) {
        for keys in ["tile = true", "nine_slice = 3\nanchor = top-left\nscale = 20", "nine_slice = 2\ntile = true"] {
            for filter in ["nearest", "smooth"] {
                // The joins between pieces are in the middle of the screen.
                let (size, at) = if keys.contains("scale") { (12, x - 60.0) } else { (275, x) };
                let scene = format!(
                    "camera_zoom = {zoom}\nfilter = {filter}\n[pivot]\nposition = 32, 32\nrotation = {degrees}\n\
                    [pivot.panel]\nimage = white.png\n{keys}\nsize = {size}\nposition = {0}, {0}",
                    at - 45.0
                );
                prop_assert!(frames(&scene, 1)[0].iter().all(|&pixel| pixel == WHITE), "{}", scene);
            }
        }
    }

    #[test]
    fn the_followed_actor_never_changes(zoom in zooms(), x in 0.0_f64..9.0, speed in 5.0_f64..50.0) {
        for hero in [HEROES[0], HEROES[1], "radius = 4.3\ncolor = red", "image = red.png\nrotation = 30", "image = red.png\nscale = 1.3"] {
            let scene = format!("camera = hero\ncamera_zoom = {zoom}\n[hero]\n{hero}\nx = {x}\nvelocity = {speed}, -13");
            prop_assert!(is_still(&frames(&scene, 8)), "{}", scene);
        }
    }

    #[test]
    fn a_lift_stands_still_under_the_followed_actor(zoom in zooms(), x in 27.0_f64..33.0, speed in 5.0_f64..50.0) {
        for (hero, lift) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let scene = format!("camera = hero\ncamera_zoom = {zoom}\n{}", ride(HEROES[hero], LIFTS[lift], x, speed));
            prop_assert!(is_still(&frames(&scene, 10)), "{}", scene);
        }
    }

    #[test]
    fn a_rider_and_its_lift_move_as_one(zoom in zooms(), x in 27.0_f64..33.0, speed in 15.0_f64..25.0) {
        for (hero, lift, color) in [(0, 0, RED), (0, 1, RED), (1, 0, BLUE)] {
            let scene = format!("camera_zoom = {zoom}\n{}", ride(HEROES[hero], LIFTS[lift], x, speed));
            prop_assert!(moves_as_one(&frames(&scene, 10), color), "{}", scene);
        }
    }

    #[test]
    fn a_parent_and_its_children_move_as_one(zoom in zooms(), x in -2.0_f64..2.0, speed in 15.0_f64..25.0) {
        for parent in [HEROES[0], HEROES[1], "", "image = red.png\nflip = x"] {
            let scene = format!(
                "camera_zoom = {zoom}\n[hero]\n{parent}\nposition = 30, 32\nvelocity = {speed}, 9\n\
                [hero.hat]\nimage = green.png\nposition = {x}, -5.3\n[hero.bar]\nsize = 6, 1\ncolor = white\ny = 6.2"
            );
            prop_assert!(moves_as_one(&frames(&scene, 8), GREEN), "{}", scene);
        }
    }
}

#[test]
fn a_text_moves_as_one_with_its_shape() {
    let card = "[card]\nshape = rect\nsize = 30, 20\ncolor = blue\nposition = 25, 30\nvelocity = 23, 7";
    for text in ["[card.name]\ntext = A\nx = 0.4", "text = A"] {
        assert!(moves_as_one(&frames(&format!("{card}\n{text}"), 10), BLUE), "{text}");
    }
}

#[test]
fn the_ground_stands_still_while_the_followed_actor_spins() {
    let scene = "camera = hero\n[mark]\nimage = blue.png\ny = 20\n[hero]\nimage = red.png\nx = 0.3\nrotation = {time * 500}";
    let frames = frames(scene, 20);
    assert_ne!(frames[0], frames[5]);
    assert!(frames.iter().all(|frame| corner(frame, BLUE) == corner(&frames[0], BLUE)));
}

#[test]
fn a_smooth_pattern_runs_on_from_piece_to_piece() {
    let scene = "filter = smooth\n[panel]\nimage = stripes.png\ntile = true\nsize = 256, 40\nscale = 4\nposition = 32, 32";
    let row = &frames(scene, 1)[0][..SIDE];
    assert_ne!(row[0], row[4]);
    assert_eq!(row[8..], row[..SIDE - 8]);
}

#[test]
#[cfg(feature = "desktop")]
fn a_window_of_any_scale_shows_the_same_ride_in_every_frame() {
    let scene = format!("[stage]\nsize = 65, 63\ncamera = hero\n{}", ride(HEROES[0], LIFTS[1], 31.4, 25.0));
    let project = crate::process::Project::of(&scene);
    project.write("assets/red.png", png(5, 7, |_, _| [255, 0, 0, 255]));
    for scale in ["1", "1.5", "2.37"] {
        let pictures = [7, 8, 9, 12, 15].map(|tick| {
            let name = format!("{scale}-{tick}.png");
            assert_eq!(project.run(&format!("render --scale {scale} --at {tick}t -o {name}")).status, 0);
            image::open(project.path(&name)).unwrap().into_rgba8()
        });
        assert!(pictures[0].pixels().any(|pixel| pixel.0 == [0, 0, 255, 255]));
        assert!(pictures.iter().all(|picture| *picture == pictures[0]), "at scale {scale}");
    }
}
