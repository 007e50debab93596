//! Saves to a running game, in each of the ways that editors and tools make them.

use std::fs::{self, File};
use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::process::{Playing, Project, eventually};

const MAIN: &str = "scenes/main.txt";

/// A scene whose actor moves along x, and stands at this `y`.
fn scene(y: u32) -> String {
    format!("[box]\nsize = 10, 10\ny = {y}\nscript = right\n")
}

fn y(line: &Value) -> Option<f64> {
    line["actors"][0]["y"].as_f64()
}

fn play(project: &Project, flags: &str) -> Playing {
    let mut command = project.command(&format!("run --headless {flags}"));
    // From outside, since Windows cannot rename a process's current folder.
    Playing::start(command.arg(project.path("")).current_dir(project.beside("")))
}

/// Saves three times in one way, with events and with polling. Each save must be applied, the game must go
/// on from where it was, and there must be one line for each save.
fn survives(save: impl Fn(&Project, &str)) {
    for flags in ["", "--poll"] {
        let project = Project::of(&scene(0));
        let mut game = play(&project, flags);
        for round in 1..=3 {
            let before = game.pass(3);
            save(&project, &scene(round));
            let after = game.until(|line| y(line) == Some(round.into()));
            assert!(
                after["actors"][0]["x"].as_f64() >= before["actors"][0]["x"].as_f64(),
                "it started again"
            );
        }
        game.pass(20);
        assert_eq!(game.reloads, ["applied"; 3], "with flags `{flags}`");
    }
}

#[test]
fn a_value_saved_in_a_large_scene_is_applied_and_told_once() {
    let crowd: String = (0..1600).map(|n| format!("[a{n}]\nactive = false\nx = {n}\n")).collect();
    let project = Project::of(&format!("{}{crowd}", scene(0)));
    let mut game = play(&project, "");
    game.pass(3);
    for (round, wanted) in (1..).zip([50, 7, 50]) {
        project.write(MAIN, format!("{}{crowd}", scene(wanted)));
        game.until(|line| y(line) == Some(wanted.into()));
        eventually("the whole load", || {
            game.pass(1);
            (game.reloads.len() >= round).then_some(())
        });
    }
    assert_eq!(y(&game.pass(20)), Some(50.0));
    assert_eq!(game.reloads, ["applied"; 3]);
}

#[test]
fn a_save_in_place() {
    survives(|project, text| {
        File::options().write(true).open(project.path(MAIN)).unwrap().write_all(text.as_bytes()).unwrap();
    });
}

#[test]
fn a_save_that_empties_the_file_first() {
    survives(|project, text| {
        project.write(MAIN, "");
        sleep(Duration::from_millis(40));
        project.write(MAIN, text);
    });
}

#[test]
fn a_save_by_renaming_over_the_file() {
    survives(|project, text| {
        project.write("scenes/.main.txt.tmp", text);
        fs::rename(project.path("scenes/.main.txt.tmp"), project.path(MAIN)).unwrap();
    });
}

#[test]
fn a_save_that_moves_the_old_file_away_first() {
    survives(|project, text| {
        fs::rename(project.path(MAIN), project.path("scenes/main.txt~")).unwrap();
        project.write(MAIN, text);
        fs::remove_file(project.path("scenes/main.txt~")).unwrap();
    });
}

#[test]
fn a_save_that_keeps_the_length_and_the_time() {
    survives(|project, text| {
        let mut file = File::options().write(true).open(project.path(MAIN)).unwrap();
        let modified = file.metadata().unwrap().modified().unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.set_modified(modified).unwrap();
    });
}

#[test]
fn the_scenes_folder_is_replaced() {
    survives(|project, text| {
        fs::remove_dir_all(project.path("scenes")).unwrap();
        project.write(MAIN, text);
    });
}

#[test]
fn the_whole_game_is_replaced() {
    survives(|project, text| {
        fs::create_dir_all(project.beside("new/scenes")).unwrap();
        fs::write(project.beside("new").join(MAIN), text).unwrap();
        fs::rename(project.path(""), project.beside("old")).unwrap();
        fs::rename(project.beside("new"), project.path("")).unwrap();
        fs::remove_dir_all(project.beside("old")).unwrap();
    });
}

#[test]
fn what_is_deleted_or_emptied_is_rejected_until_it_is_back() {
    let losses: [fn(&Project); 3] = [
        |project| project.write(MAIN, ""),
        |project| fs::remove_file(project.path(MAIN)).unwrap(),
        |project| fs::remove_dir_all(project.path("")).unwrap(),
    ];
    let project = Project::of(&scene(0));
    let mut game = play(&project, "");
    game.state();
    for (round, lose) in (0..).zip(losses) {
        lose(&project);
        assert_eq!(game.reload(), "rejected");
        assert_eq!(y(&game.state()), Some(round.into()));
        project.write(MAIN, scene(round + 1));
        assert_eq!(game.reload(), "applied");
        assert_eq!(y(&game.state()), Some((round + 1).into()));
    }
}

#[test]
fn a_touch_and_other_files_are_no_save() {
    let project = Project::new(&[(MAIN, &scene(0)), ("scripts/moves.txt", "hop = up(5)")]);
    let mut game = play(&project, "");
    game.state();
    project.write(MAIN, scene(0));
    for other in ["scripts/.moves.txt.swp", "scripts/moves.txt~", "scenes/other.txt", "notes.txt"] {
        project.write(other, "not a scene");
    }
    game.pass(40);
    assert_eq!(game.reloads, [""; 0]);
}

#[test]
fn an_include_and_a_new_script_file_saved_together_are_one_save() {
    let project = Project::new(&[(MAIN, "include = parts/box.txt\n"), ("scenes/parts/box.txt", &scene(0))]);
    let mut game = play(&project, "");
    game.state();
    project.write("scenes/parts/box.txt", "[box]\nscript = settle\n");
    project.write("scripts/new.txt", "settle = set(y = 77)");
    game.until(|line| y(line) == Some(77.0));
    game.pass(20);
    assert_eq!(game.reloads, ["applied"]);
}

#[test]
fn a_broken_save_leaves_the_game_playing_and_names_the_line() {
    let project = Project::of(&scene(5));
    let errors = project.beside("stderr");
    let mut game = Playing::start(project.command("--headless").stderr(File::create(&errors).unwrap()));
    let before = game.state();
    project.write(MAIN, scene(9) + "widht = 3\n");
    assert_eq!(game.reload(), "rejected");
    let after = game.pass(2);
    assert_eq!(y(&after), Some(5.0));
    assert!(after["tick"].as_u64() > before["tick"].as_u64());
    assert!(fs::read_to_string(errors).unwrap().contains("scenes/main.txt:5:1"));
}

#[test]
fn a_game_that_starts_broken_waits_for_the_image_that_it_lacks() {
    let project = Project::of("[box]\ny = 4\nimage = hero.png\n");
    let errors = project.beside("stderr");
    let mut game = Playing::start(project.command("--headless").stderr(File::create(&errors).unwrap()));
    eventually("the error", || fs::read_to_string(&errors).unwrap().contains("hero.png").then_some(()));
    fs::create_dir(project.path("assets")).unwrap();
    image::RgbaImage::new(2, 2).save(project.path("assets/hero.png")).unwrap();
    assert_eq!(game.reload(), "applied");
    let first = game.state();
    assert_eq!((first["tick"].as_u64(), y(&first)), (Some(0), Some(4.0)));
}

#[test]
fn restart_mode_starts_the_scene_again() {
    let project = Project::of(&scene(0));
    let mut game = play(&project, "--reload restart");
    game.pass(10);
    project.write(MAIN, scene(1));
    let after = game.until(|line| y(line) == Some(1.0));
    assert!(after["actors"][0]["x"].as_f64().unwrap() < 2.0, "{after}");
}
