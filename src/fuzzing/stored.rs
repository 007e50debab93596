//! What Paperstage writes and reads again, after a player or the network has had it: packs, saves, recordings.

use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use super::game::{play_file, tick};
use super::show;
use crate::engine::{Game, Loaded, Loader, Notice, Registry, Save};
use crate::script::Button;
use crate::source::{Archive, Files, Layered, MemoryFiles};
use crate::world::Input;

/// The game that `tests/formats/save-1.json` is of, with scripts that use what a save brings.
const GAME: &str = "
[vars]
gold = 0
bag = []
leader = none
seen = {peek()}
[vars.kept]
best = 0
[stage]
size = 64, 64
on press(b) = load
on press(c) = save, set(best = bag)
on press(a) = go(main)
[hero]
persistent = game
shape = rect
var.hp = 9
text = {hp} {gold} {bag} {leader}
script = forever(right(hp, for=2t))
on press(space) = spawn(pet, parent=self)
[hero.shield]
[pet]
active = false
[chest]
persistent = scene
var.open = false
[coin]
persistent = scene
";
const CAVE: &str = "[stage]\nsize = 64, 64\non press(a) = go(main)\non press(c) = save\n[rock]";

pub(super) static START: LazyLock<(Loader, Loaded)> = LazyLock::new(|| {
    let files = MemoryFiles::new().with("scenes/main.txt", GAME).with("scenes/cave.txt", CAVE);
    let loader = Loader::new(Arc::new(files), Registry::new());
    let loaded = loader.load("scenes/main.txt");
    (loader, loaded)
});

/// Opens the bytes as a save, a pack or a recording, by how they start.
pub fn stored(data: &[u8]) {
    let start = || Game::start(START.0.clone(), &START.1, None, 0).expect("the game has no errors");
    if data.starts_with(b"{") {
        save(start(), data);
    } else if data.starts_with(b"PK") || data.starts_with(b"MZ") {
        Archive::open("game.zip", data).into_iter().for_each(pack);
        Archive::appended("game", Cursor::new(data)).into_iter().flatten().for_each(pack);
    } else {
        play_file(&mut start(), data);
    }
}

/// A game that has loaded a save can be drawn, and what it saves can be loaded.
fn save(mut game: Game, bytes: &[u8]) {
    if let Err(problems) = game.restore_save("~kept", bytes) {
        show(&problems);
    }
    if let Err(problems) = game.restore_save("", bytes) {
        return show(&problems);
    }
    for key in ["b", "space", "c", "a", "c", "b"] {
        let mut input = Input::default();
        input.press(Button::named(key).expect("a key"));
        for notice in tick(&mut game, |game| game.tick(&input)).unwrap_or_default() {
            if let Notice::Saved { slot, bytes } = notice
                && Save::original_slot(&slot) != Some("~kept")
            {
                Save::check(&slot, &bytes).expect("a game can load what it has saved");
            }
        }
    }
    super::game::check_state_and_draw(&mut game);
}

/// Every path that a pack lists stays inside it, and is found again when the pack lies over a game.
fn pack(archive: Archive) {
    let layered = Layered::new(Arc::new(MemoryFiles::new())).with(Arc::new(archive.clone()));
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        for name in archive.list(folder.trim_end_matches('/')) {
            assert!(!["", ".", ".."].contains(&name.trim_end_matches('/')) && !name.contains(['\\', ':']));
            let path = format!("{folder}{name}");
            if name.ends_with('/') {
                folders.push(path);
            } else {
                assert_eq!(archive.read(&path, 1 << 16).ok(), layered.read(&path, 1 << 16).ok());
            }
        }
    }
}
