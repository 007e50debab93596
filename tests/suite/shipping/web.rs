//! `pack --web`. What the page then does in a browser is tested by `tests/web`, which `.ci/web` sets up.

use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;
use std::process::Command;

use base64::Engine;
use paperstage::{Game, Input, MemoryFiles, Notice, Problem, Registry};
use serde_json::{Value, json};

use super::zip_of;
use crate::process::{Outcome, Project};

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+4");

/// A module that is only a player's mark.
fn player(version: &str) -> Vec<u8> {
    let section = [b"\x12paperstage.version", version.as_bytes()].concat();
    [b"\0asm\x01\0\0\0\0", &[section.len() as u8][..], &section].concat()
}

fn pack(project: &Project, arguments: &str, player: &[u8]) -> Outcome {
    fs::write(project.beside("player"), player).unwrap();
    let mut command = project.command(&format!("pack {arguments}"));
    Outcome::of(command.env("PAPERSTAGE_WEB_PLAYER", project.beside("player")))
}

#[test]
fn a_page_is_the_same_each_time_in_a_folder_or_a_zip() {
    let (project, player) = (Project::of("[a]\n"), player(VERSION));
    // The second time, the first page lies inside the game.
    for arguments in ["--web 網頁.zip", "--web 網頁/new", "--web 網頁/new", "-o ../game.zip"] {
        assert_eq!(pack(&project, arguments, &player).status, 0, "{arguments}");
    }
    let file = |name: &str| fs::read(project.path("網頁/new").join(name)).unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(fs::read(project.path("網頁.zip")).unwrap())).unwrap();
    assert_eq!((zip.len(), fs::read_dir(project.path("網頁/new")).unwrap().count()), (4, 4));
    for name in ["index.html", "game.zip", "player.wasm", "licences.html"] {
        let mut bytes = Vec::new();
        zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
        assert!(bytes == file(name), "{name}");
    }
    assert!(
        file("game.zip") == fs::read(project.beside("game.zip")).unwrap() && file("player.wasm") == player
    );
    assert!(String::from_utf8(file("index.html")).unwrap().contains("<title>我的 game</title>"));
}

#[test]
fn a_player_that_is_missing_or_unsuitable_is_refused_with_the_step_that_builds_it() {
    let (project, whole) = (Project::of("[a]\n"), player(VERSION));
    let missing =
        Outcome::of(project.command("pack --web site").env("PAPERSTAGE_WEB_PLAYER", "nowhere.wasm"));
    for (outcome, words) in [
        (missing, "cannot read the web player `nowhere.wasm`"),
        (pack(&project, "--web site", &player("0.0.1+1")), "is of version 0.0.1+1"),
        (pack(&project, "--web site", &whole[..whole.len() - 1]), "or is cut short"),
        (pack(&project, "--web site", b"\0asm\x01\0\0\0\0\xff\xff\xff\xff\xff\xff"), "is not a web player"),
    ] {
        assert!(outcome.status == 1 && outcome.stderr.contains(words), "{outcome:?}");
        let step = outcome.stderr.split('`').find(|part| part.starts_with("cargo install")).unwrap();
        assert!(include_str!("../../../docs/shipping.md").contains(step), "{step}");
    }
    assert!(!project.path("site").exists());
}

#[test]
fn a_page_is_written_over_nothing_but_a_page() {
    let project = Project::new(&[("scenes/main.txt", "[a]\n"), ("site/index.html", "mine")]);
    for arguments in ["--web site", "--web site/index.html", "--web new --exe", "--web new -o a.zip", ""] {
        assert_eq!(pack(&project, arguments, &player(VERSION)).status, 2, "{arguments}");
    }
    assert_eq!(fs::read(project.path("site/index.html")).unwrap(), b"mine");
    assert_eq!(fs::read_dir(project.path("site")).unwrap().count(), 1);
}

#[test]
fn a_page_that_was_edited_is_replaced_only_by_force() {
    let project = Project::new(&[("scenes/main.txt", "[a]\n"), ("site/game.zip", "mine")]);
    let status = |arguments| pack(&project, arguments, &player(VERSION)).status;
    assert_eq!(["--web site", "--web site --force", "--web site"].map(status), [2, 0, 0]);
    let page = fs::read_to_string(project.path("site/index.html")).unwrap();
    project.write("site/index.html", page.replace("<title>", "<title>My "));
    assert_eq!(["--web site", "--web site --force"].map(status), [2, 0]);
    assert_eq!(["--web site.zip", "--web site.zip"].map(status), [0, 0]);
}

/// A case's files as a pack, with what they come to here. Nothing if no pack can hold them.
fn trial(name: &str, files: &[(String, Vec<u8>)]) -> Option<Value> {
    const TICKS: usize = 20;
    let manifest = json!({ "format": 1, "start": files[0].0 }).to_string();
    let mut entries: Vec<(&str, &[u8])> = files.iter().map(|(path, bytes)| (&**path, &**bytes)).collect();
    if entries.iter().any(|(path, _)| path.contains("..")) {
        return None;
    }
    let memory = entries.iter().fold(MemoryFiles::new(), |memory, (path, bytes)| memory.with(path, *bytes));
    entries.push(("paperstage.json", manifest.as_bytes()));
    let wanted = match Game::load(memory, &files[0].0, Registry::new()) {
        Err(problems) => {
            json!({ "refused": Vec::from_iter(problems.iter().map(Problem::to_string)).join("\n\n") })
        }
        Ok(mut game) => {
            let mut notices = game.take_notices();
            for _ in 0..TICKS {
                game.tick(&Input::default());
                notices.extend(game.take_notices());
            }
            let text = |notice| match notice {
                Notice::Log(line) => Some(line),
                Notice::Problem(problem) => Some(problem.to_string()),
                _ => None,
            };
            let bytes = game.draw().pixels().iter().flat_map(|pixel| (pixel << 8 | 255).to_be_bytes());
            let pixels = bytes.fold(0_u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
            let heard: Vec<String> = notices.into_iter().filter_map(text).collect();
            json!({ "heard": heard, "state": game.state_json(), "pixels": pixels })
        }
    };
    let pack = base64::engine::general_purpose::STANDARD.encode(zip_of(&entries));
    Some(json!({ "name": name, "pack": pack, "ticks": TICKS, "wanted": wanted }))
}

#[test]
#[ignore = "needs Chromium and the web player, which .ci/web sets up"]
fn slow_the_page_plays_in_a_browser() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let cases = Path::new(env!("CARGO_TARGET_TMPDIR")).join("web-cases.json");
    let trials: Value = crate::cases::games().iter().filter_map(|(name, files)| trial(name, files)).collect();
    fs::write(&cases, trials.to_string()).unwrap();
    let mut node = Command::new("node");
    let files = fs::read_dir(root.join("tests/web")).unwrap().map(|entry| entry.unwrap().path());
    node.args(["--test", "--test-reporter=spec", "--test-concurrency=1"]).current_dir(root);
    node.args(files.filter(|path| path.to_string_lossy().ends_with(".test.mjs")));
    node.env("PAPERSTAGE", env!("CARGO_BIN_EXE_paperstage")).env("PAPERSTAGE_CASES", cases);
    assert!(node.status().unwrap().success());
}
