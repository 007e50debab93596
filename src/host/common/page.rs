//! The files of a game's web page, as `pack --web` and the playground write them.

use crate::source::fingerprint;

/// The notices that must go with every copy of the engine.
pub const LICENCES: &str =
    concat!(include_str!("../../../LICENSE"), "\n", include_str!("../../../docs/licences.md"));
/// Their name in a pack.
pub const LICENCES_FILE: &str = "paperstage-licences.md";

const PAGE: &str = include_str!("../web/page/index.html");
const STYLE: &str = include_str!("../web/page/page.css");
/// In the page itself, since some servers call a `.js` file plain text, and so that it can speak from a folder.
const SCRIPT: &str = concat!(
    include_str!("../web/page/words.js"),
    include_str!("../web/page/notices.js"),
    include_str!("../web/page/core.js"),
    include_str!("../web/page/storage.js"),
    include_str!("../web/page/saves.js"),
    include_str!("../web/page/input.js"),
    include_str!("../web/page/typing.js"),
    include_str!("../web/page/fullscreen.js"),
    include_str!("../web/page/pads.js"),
    include_str!("../web/page/sound.js"),
    include_str!("../web/page/touch.js"),
    include_str!("../web/page/layout.js"),
    include_str!("../web/page/stage.js"),
    include_str!("../web/page/toolbar.js"),
    include_str!("../web/page/download.js"),
    include_str!("../web/page/database.js"),
    include_str!("../web/page/levels.js"),
    include_str!("../web/page/page.js"),
    include_str!("../web/page/start.js"),
);

/// Each file's name and bytes. The page comes last, so that it is written when all that it names is there.
pub fn page_files(title: &str, player: Vec<u8>, game: Vec<u8>) -> [(&'static str, Vec<u8>); 4] {
    let address = |name, bytes: &[u8]| format!("{name}?{:016x} {}", fingerprint(bytes), bytes.len());
    let fill = |blank| match blank {
        "title" => escaped(title),
        "style" => STYLE.to_owned(),
        "script" => SCRIPT.to_owned(),
        "player" => address("player.wasm", &player),
        _ => address("game.zip", &game),
    };
    // In one pass, so that a title is never searched for blanks.
    let page: String = PAGE
        .split("{{")
        .map(|part| part.split_once("}}").map_or(part.to_owned(), |(blank, rest)| fill(blank) + rest))
        .collect();
    let licences = format!(
        "<!doctype html>\n<meta charset=\"utf-8\">\n<title>Licences</title>\n\
        <p>This game is played by Paperstage. These are the licences of the engine, not of the game.\n\
        <pre style=\"white-space: pre-wrap\">\n{}</pre>\n",
        escaped(LICENCES)
    );
    [
        ("player.wasm", player),
        ("game.zip", game),
        ("licences.html", licences.into()),
        ("index.html", page.into()),
    ]
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
