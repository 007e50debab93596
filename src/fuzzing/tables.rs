//! Tables in every format, as a scene reads them.

use std::sync::Arc;

use super::{REGISTRY, assert_json, show};
use crate::engine::{Game, Loader};
use crate::source::MemoryFiles;

const OPTIONS: [&str; 4] = ["", ", key=none", ", key=name, decimal=comma", ", sheet=items"];

/// Reads the bytes in each format that they could be in. A table that loads can be printed.
pub fn tables(data: &[u8]) {
    let extensions: &[&str] =
        if data.starts_with(b"PK") { &["xlsx", "ods"] } else { &["csv", "tsv", "json", "toml", "ron"] };
    for extension in extensions {
        let scene = format!("[vars]\nall = table(t.{extension}{})", OPTIONS[data.len() % OPTIONS.len()]);
        let files = MemoryFiles::new().with("main.txt", scene).with(&format!("t.{extension}"), data);
        let loader = Loader::new(Arc::new(files), REGISTRY.clone());
        let loaded = loader.load("main.txt");
        show(loaded.problems());
        if let Some(game) = Game::start(loader, &loaded, None, 0) {
            assert_json(&game.state_json());
        }
    }
}
