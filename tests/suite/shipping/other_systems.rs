//! `pack --exe --for`. The other systems' players are stand-ins: their first bytes, and Paperstage's mark.

use std::fs;
use std::process::Command;

use super::MAIN;
use crate::process::{Outcome, Project, eventually};

const MARK: &str = concat!("\0paperstage player ", env!("CARGO_PKG_VERSION"), "\0");
const WINDOWS: &str = "../players/paperstage-windows-x86_64.exe";

fn pack(project: &Project, arguments: &str) -> Outcome {
    let mut command = project.command(&format!("pack --exe {arguments}"));
    Outcome::of(command.env("PAPERSTAGE_PLAYERS", project.beside("players")))
}

/// A 64-bit program for the console, with one section.
fn windows_player() -> Vec<u8> {
    let mut bytes = vec![0; 1536];
    let header = [(0, 0x5a4d), (0x3c, 128), (128, 0x4550), (132, 0x1_8664), (148, 0x22_00f0), (152, 0x20b)];
    let layout = [(184, 4096), (188, 512), (208, 8192), (212, 1024), (220, 3), (260, 16)];
    let section = [(392, u32::from_le_bytes(*b".txt")), (400, 512), (404, 4096), (408, 512), (412, 1024)];
    for (at, number) in [&header[..], &layout, &section].concat() {
        bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
    }
    bytes[1024..][..MARK.len()].copy_from_slice(MARK.as_bytes());
    bytes
}

fn holds(bytes: &[u8], wanted: &[u8]) -> bool {
    bytes.windows(wanted.len()).any(|window| window == wanted)
}

#[test]
fn this_program_has_the_mark_of_a_player() {
    assert!(holds(&fs::read(env!("CARGO_BIN_EXE_paperstage")).unwrap(), MARK.as_bytes()));
}

#[test]
fn a_game_for_windows_is_that_player_with_no_console_and_then_the_pack() {
    let project = Project::of(MAIN);
    project.write(WINDOWS, windows_player());
    for _ in 0..2 {
        let outcome = pack(&project, "--for windows -o 遊戲");
        assert_eq!(outcome.status, 0, "{outcome:?}");
    }
    let game = fs::read(project.path("遊戲.exe")).unwrap();
    assert!(game.starts_with(b"MZ") && game[220] == 2 && game.ends_with(b"paperstage game"));
    assert!(holds(&game, MARK.as_bytes()) && holds(&game, b"scenes/main.txt"));
}

#[test]
fn a_game_for_windows_has_its_title_and_icon() {
    let project = Project::of("[stage]\ntitle = Cats & 狗\n");
    project.write(WINDOWS, windows_player());
    project.write("assets/icon.png", include_bytes!("../../../assets/village/heart.png"));
    let outcome = pack(&project, "--for windows -o game");
    assert_eq!(outcome.status, 0, "{outcome:?}");
    let game = editpe::Image::parse_file(project.path("game.exe")).unwrap();
    let resources = game.resource_directory().unwrap();
    assert_eq!(
        resources.get_version_info().unwrap().unwrap().strings[0].strings["FileDescription"],
        "Cats & 狗"
    );
    assert_eq!(image::load_from_memory(resources.get_main_icon().unwrap().unwrap()).unwrap().width(), 256);
}

#[test]
fn a_player_that_is_missing_foreign_or_cut_short_is_refused() {
    let project = Project::of(MAIN);
    let refused = |words: &str| {
        let outcome = pack(&project, "--for windows -o game");
        assert!(outcome.status == 1 && outcome.stderr.contains(words), "{outcome:?}");
        assert!(!project.path("game.exe").exists());
    };
    refused("cannot read the player");
    project.write(WINDOWS, format!("\x7fELF{MARK}"));
    refused("is not Paperstage");
    project.write(WINDOWS, &windows_player()[..1030]);
    refused("is not Paperstage");
    project.write(WINDOWS, &windows_player()[..1500]);
    refused("cut short");
    assert_eq!(project.run("pack --for windows -o game.zip").status, 2);
}

#[test]
fn an_application_holds_its_program_untouched_and_plays_the_pack_beside_that() {
    let project = Project::of("[stage]\ntitle = Cats & 狗\n[vars]\nfound = levels()\n");
    let player = [b"\xcf\xfa\xed\xfe", &[0; 28][..], MARK.as_bytes()].concat();
    project.write("../players/paperstage-macos-aarch64", &player);
    project.write("assets/icon.png", include_bytes!("../../../assets/village/heart.png"));
    for name in ["../Game", "../Game.app/"] {
        let outcome = pack(&project, &format!("--for macos -o {name}"));
        assert_eq!(outcome.status, 0, "{outcome:?}");
    }
    let inside = |name: &str| project.beside("Game.app/Contents").join(name);
    assert!(fs::read(inside("MacOS/game")).unwrap() == player);
    let list = fs::read_to_string(inside("Info.plist")).unwrap();
    let list = roxmltree::Document::parse(&list).unwrap();
    assert!(list.descendants().any(|node| node.text() == Some("Cats & 狗")));
    let icons = fs::read(inside("Resources/icon.icns")).unwrap();
    assert_eq!(icons[4..8], (icons.len() as u32).to_be_bytes());
    assert_eq!(image::load_from_memory(&icons[16..]).unwrap().width(), 128);

    // The program finds its pack by the names of the folders, so this system's own will do.
    fs::copy(env!("CARGO_BIN_EXE_paperstage"), inside("MacOS/game")).unwrap();
    project.write("../scenes/added.txt", "[a]\n");
    let mut game = Command::new(inside("MacOS/game"));
    game.args(["--headless", "--trace", "--ticks", "1"]).env("PAPERSTAGE_DATA_DIR", project.beside("data"));
    let output = eventually("the game", || game.output().ok());
    assert!(String::from_utf8_lossy(&output.stdout).contains(r#""found":["added"]"#), "{output:?}");
}

#[test]
fn an_application_replaces_no_other_folder_and_needs_a_sound_icon() {
    let project = Project::of(MAIN);
    project.write(
        "../players/paperstage-macos-aarch64",
        [b"\xcf\xfa\xed\xfe", &[0; 28][..], MARK.as_bytes()].concat(),
    );
    project.write("../Other.app/Contents/Info.plist", "theirs");
    assert!(pack(&project, "--for macos -o ../Other.app").stderr.contains("is there already"));
    assert_eq!(fs::read(project.beside("Other.app/Contents/Info.plist")).unwrap(), b"theirs");
    project.write("assets/icon.png", "no picture");
    assert!(pack(&project, "--for macos -o ../Game").stderr.contains("`assets/icon.png` cannot be used"));
    assert!(!project.beside("Game.app").exists());
}
