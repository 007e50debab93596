//! Talks and their translations: read, asked about by an editor, and played in the built-in box.

use std::sync::Arc;

use super::game::{check_state_and_draw, tick};
use super::{REGISTRY, show};
use crate::engine::{Game, Loader, TickInput};
use crate::ide::Project;
use crate::math::mix;
use crate::script::Button;
use crate::source::{MemoryFiles, fingerprint};

const SCENE: &str =
    "[stage]\nstrings = strings.csv\nlanguage = en\nscript = a, b\n[vars]\nn = 1\n[x]\nsize = 9";
const TALKS: &str = "scripts/a.talk";
const KEYS: [&str; 6] = ["enter", "enter", "space", "down", "tab", "ctrl"];

/// The bytes are what follows `== a`, and after a form feed the rows of a table of translations.
pub fn talk(data: &[u8]) {
    let mut parts = data.splitn(2, |&byte| byte == b'\x0c');
    let mut file = |head: &str| [head.as_bytes(), parts.next().unwrap_or_default()].concat();
    let files = MemoryFiles::new()
        .with("scenes/main.txt", SCENE)
        .with(TALKS, file("== b\nx: Hello\n== a\n"))
        .with("assets/strings.csv", file("source,en\n"));
    let (files, draw) = (Arc::new(files), fingerprint(data));
    if draw.is_multiple_of(4) {
        let mut project = Project::new(files.clone(), REGISTRY.clone());
        project.refresh();
        super::text::ask(&mut project, TALKS, draw);
    }
    let loader = Loader::new(files, REGISTRY.clone());
    let loaded = loader.load("scenes/main.txt");
    show(loaded.problems());
    let Some(mut game) = Game::start(loader, &loaded, None, 0) else { return };
    let mut input = TickInput::default();
    for round in 0..32 {
        let key = Button::named(KEYS[mix(draw, round / 2) as usize % KEYS.len()]).expect("a key");
        input = input.next();
        if round.is_multiple_of(2) {
            input.input.press(key);
        } else {
            input.input.release(key);
        }
        if tick(&mut game, |game| game.play(&input)).is_none() {
            return;
        }
    }
    check_state_and_draw(&mut game);
}
