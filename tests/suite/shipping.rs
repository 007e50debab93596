//! From `new` to `pack`, and what a player does with the result.

mod listed_levels;
#[cfg(target_os = "linux")]
mod other_systems;
mod web;
#[cfg(target_os = "linux")]
mod welcome;

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;

use crate::process::{Outcome, Project};

const MAIN: &str = "[stage]\nsize = 200, 100\nbackground = blue\nvar.next = \"two\"\n\
    on press(space) = go({stage.next})\n";

#[track_caller]
fn passes(project: &Project, arguments: &str) -> Outcome {
    let outcome = project.run(arguments);
    assert_eq!(outcome.status, 0, "{arguments}: {}{}", outcome.stdout, outcome.stderr);
    outcome
}

fn zip_of(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_template_checks_clean_and_passes_its_tests_before_and_after_packing() {
    for template in ["starter", "shooter", "platformer", "adventure", "sokoban", "breakout", "menus"] {
        let project = Project::new(&[]);
        let made = Outcome::of(project.command("new --template").arg(template).arg(project.path("")));
        assert_eq!(made.status, 0, "{}", made.stderr);
        assert!(project.path("scenes/main.txt").is_file() && project.path(".vscode/settings.json").is_file());
        let checked = passes(&project, "pack -o 遊戲.zip");
        assert!(checked.stderr.contains("no problems"), "{template}: {}", checked.stdout);
        assert_eq!(passes(&project, "check 遊戲.zip").stderr.lines().next(), checked.stderr.lines().next());
        assert_eq!(
            passes(&project, "test 遊戲.zip").stdout.replace("遊戲.zip/", "").replace("遊戲.zip\\", ""),
            passes(&project, "test").stdout
        );
        let picture = |path: &str| {
            passes(&project, &format!("render {path} --seed 1 --at 5t -o ../shot.png"));
            fs::read(project.beside("shot.png")).unwrap()
        };
        assert!(picture(".") == picture("遊戲.zip"), "{template}");
    }
}

#[test]
fn new_overwrites_nothing() {
    let project = Project::of("mine");
    let outcome = project.run("new .");
    assert!(outcome.status == 1 && outcome.stderr.contains("is there already"), "{outcome:?}");
    assert_eq!(fs::read(project.path("scenes/main.txt")).unwrap(), b"mine");
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn a_pack_holds_what_the_game_can_read_and_is_the_same_each_time() {
    let project = Project::of(MAIN);
    let kept =
        ["assets/late.fnt", "assets/late.wav", "assets/world.ldtk", "music/late.ogg", "scenes/two.txt"];
    let left =
        [".git/a.txt", "scenes/main.txt~", "scenes/.main.txt.swp", "target/a.json", "tests/a.line-3.png"];
    kept.iter().chain(&left).for_each(|path| project.write(path, "[stage]\n"));
    let pack = || (passes(&project, "pack -o game.zip"), fs::read(project.path("game.zip")).unwrap()).1;
    let first = pack();
    assert!(first == pack());
    let zip = zip::ZipArchive::new(Cursor::new(first)).unwrap();
    let name = |index| String::from_utf8(zip.by_index_data(index).unwrap().name_raw().to_vec()).unwrap();
    assert_eq!(
        (0..zip.len()).map(name).collect::<Vec<_>>().join(" "),
        "assets/late.fnt assets/late.wav assets/world.ldtk music/late.ogg \
         paperstage-licences.md paperstage.json scenes/main.txt scenes/two.txt"
    );
}

#[test]
fn a_pack_starts_with_the_scene_that_was_named_and_is_not_reloaded() {
    let project = Project::new(&[("scenes/main.txt", MAIN), ("scenes/two.txt", "[a]\n")]);
    passes(&project, "pack scenes/two.txt -o game.zip");
    let lines = project.run("game.zip --headless --trace --ticks 30").json();
    assert!(lines.len() == 31 && lines.iter().all(|line| line["scene"] == "scenes/two.txt"));
    assert_eq!(project.run("trace game.zip/scenes/main.txt --at 0s").json()[0]["scene"], "scenes/main.txt");
}

#[test]
fn a_game_with_an_error_in_any_scene_is_not_packed() {
    let project = Project::new(&[("scenes/main.txt", MAIN), ("scenes/two.txt", "[a]\nscript = wiat(1)\n")]);
    let outcome = project.run("pack -o game.zip");
    assert!(outcome.status == 1 && outcome.stdout.contains("two.txt:2"), "{outcome:?}");
    assert!(!project.path("game.zip").exists());
}

#[test]
fn pack_does_not_write_over_the_game() {
    let project = Project::of(MAIN);
    assert_eq!(project.run("pack --exe -o game.zip").status, 2);
    assert_eq!(project.run("pack -o scenes/main.txt").status, 2);
    assert!(cfg!(windows) || project.run("pack --exe -o scenes/main.txt").status == 2);
    assert_eq!(fs::read_to_string(project.path("scenes/main.txt")).unwrap(), MAIN);
}

#[test]
fn a_bad_pack_is_refused_by_name() {
    let whole = zip_of(&[("scenes/main.txt", MAIN)]);
    let outside = zip_of(&[("scenes/main.txt", MAIN), ("../a.txt", "")]);
    for (bytes, words) in [(&whole[..whole.len() / 2], "is cut short"), (&outside, "names a path outside")] {
        let project = Project::new(&[]);
        project.write("bad.zip", bytes);
        for command in ["run", "check", "test", "trace --at 0s", "render -o a.png"] {
            let outcome = project.run(&format!("{command} bad.zip"));
            assert!(
                outcome.status == 1 && outcome.stderr.contains(&format!("`bad.zip` {words}")),
                "{outcome:?}"
            );
        }
    }
}

#[test]
fn a_pack_of_format_1_still_opens() {
    let project = Project::new(&[]);
    project.write("old.zip", include_bytes!("../formats/pack-1.zip"));
    assert!(passes(&project, "test old.zip").stdout.ends_with("1 passed, 0 failed\n"));
}

#[test]
fn a_pack_keeps_its_saves_when_it_is_moved() {
    let project = Project::of("[stage]\nscript = save\n");
    passes(&project, "pack -o game.zip");
    fs::copy(project.path("game.zip"), project.beside("game.zip")).unwrap();
    for path in ["game.zip", "../game.zip"] {
        let mut command = project.command(&format!("{path} --headless --ticks 3"));
        assert_eq!(Outcome::of(command.env("PAPERSTAGE_DATA_DIR", project.beside("data"))).status, 0);
    }
    assert_eq!(fs::read_dir(project.beside("data")).unwrap().count(), 1);
}

/// Packs the game as an executable, alone in a folder, and takes its sources away.
fn shipped(project: &Project) -> Command {
    passes(project, "pack --exe -o game.exe");
    fs::remove_dir_all(project.path("scenes")).unwrap();
    let mut command = Command::new(project.path("game.exe"));
    command.env("PAPERSTAGE_DATA_DIR", project.beside("data")).env_remove("WAYLAND_DISPLAY");
    command
}

#[test]
fn level_packs_and_then_loose_files_replace_an_executables_levels() {
    let level = |number: u32| format!("[vars]\nlevel = {number}\n");
    let project = Project::of(&level(1));
    passes(&project, "pack -o older.zip");
    let mut game = shipped(&project);
    game.args(["--headless", "--trace", "--ticks", "1"]);
    let mut played = || Outcome::of(&mut game).json()[0]["vars"]["level"].as_f64();
    assert_eq!(played(), Some(1.0));
    project.write("levels.zip", zip_of(&[("more/scenes/main.txt", &level(2))]));
    project.write("broken.zip", "PK");
    assert_eq!(played(), Some(2.0));
    project.write("scenes/main.txt", level(3));
    assert_eq!(played(), Some(3.0));
    assert!(Outcome::of(&mut game).stderr.contains("broken.zip` is cut short"));
    assert!(Outcome::of(game.arg("--licences")).stdout.contains("Unifont"));
}

#[test]
fn an_executable_that_is_cut_short_says_so() {
    let project = Project::of(MAIN);
    let mut game = shipped(&project);
    let length = |path: &std::path::Path| fs::metadata(path).unwrap().len();
    let program = length(env!("CARGO_BIN_EXE_paperstage").as_ref());
    for kept in [length(&project.path("game.exe")) - 1, program + 100, program + 1] {
        fs::File::options().write(true).open(project.path("game.exe")).unwrap().set_len(kept).unwrap();
        // Linux runs no file that is open for writing, as it is in a process that another test is just starting.
        let output = crate::process::eventually("the game", || game.args(["--ticks", "1"]).output().ok());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains("game.exe` is cut short"), "{said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_executable_runs_alone_without_tools_and_enters_a_level_added_beside_it() {
    let screen = crate::window::Screen::start();
    let project = Project::of(MAIN);
    let mut playing = crate::process::Playing::start(shipped(&project).env("DISPLAY", &screen.name));
    screen.shows("the first level", |shot| shot.at(5, 5) == 0x0000ff);
    project.write("scenes/two.txt", "[stage]\nsize = 200, 100\nbackground = lime\n");
    // For an author F6 would pause, and the game would never go on.
    screen.act("windowfocus --sync WINDOW key F6 key space");
    playing.until(|line| line["scene"] == "scenes/two.txt");
    screen.shows("the added level", |shot| shot.at(5, 5) == 0x00ff00);
}
