//! The files of a game's web page, and the search for the player that goes into it.

use std::path::PathBuf;
use std::{env, fs};

use super::{Failure, LICENCES};
use crate::engine::Registry;
use crate::host::common::PLAYER_VERSION;
use crate::source::fingerprint;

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
    include_str!("../web/page/page.js"),
);

const CHOICE: &str = "PAPERSTAGE_WEB_PLAYER";
const STOCK_PLAYER: &str = "paperstage-web.wasm";
const BUILD_STOCK: &str = "build it once, in Paperstage's source folder: `rustup target add wasm32-unknown-unknown`, \
    then `cargo install --path . --target wasm32-unknown-unknown --no-default-features --features web \
    --no-track --force`; or name the file in PAPERSTAGE_WEB_PLAYER";
const BUILD_OWN: &str = "build this program with `--target wasm32-unknown-unknown`, and Paperstage's feature `web` \
    in place of `desktop`; put the .wasm file beside this program, or name it in PAPERSTAGE_WEB_PLAYER";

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

/// Whether a text is a page that [`page_files`] made.
pub fn is_page(text: &str) -> bool {
    text.contains(r#"<meta name="generator" content="Paperstage">"#)
}

pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The player for a program with this registry: the file that is named for it, else the one beside it.
pub fn web_player(registry: &Registry) -> Result<Vec<u8>, Failure> {
    let own = own_words(registry);
    let refuse = |message| Failure::new(message, if own.is_empty() { BUILD_STOCK } else { BUILD_OWN });
    let path = env::var_os(CHOICE).filter(|path| !path.is_empty()).map_or_else(
        || {
            let program = env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
            let namesake = program.with_extension("wasm");
            if namesake.is_file() || !own.is_empty() {
                namesake
            } else {
                program.with_file_name(STOCK_PLAYER)
            }
        },
        PathBuf::from,
    );
    let name = super::disk::shown(&path);
    let player =
        fs::read(&path).map_err(|error| refuse(format!("cannot read the web player `{name}`: {error}")))?;
    let sections = sections(&player).unwrap_or_default();
    let section =
        |wanted: &str| sections.iter().find(|(name, _)| *name == wanted.as_bytes()).map(|found| found.1);
    match section("paperstage.version").map(String::from_utf8_lossy) {
        None => Err(refuse(format!("`{name}` is not a web player of Paperstage, or is cut short"))),
        Some(version) if version != PLAYER_VERSION => Err(refuse(format!(
            "the web player `{name}` is of version {version}, and this is {PLAYER_VERSION}"
        ))),
        _ if !own.is_empty() && section("paperstage.stock").is_some() => Err(refuse(format!(
            "the web player `{name}` lacks this program's own steps and models: `{}`",
            own.join("`, `")
        ))),
        _ => Ok(player),
    }
}

/// The steps and models that a program has added.
pub(super) fn own_words(registry: &Registry) -> Vec<&str> {
    let steps = &registry.catalog.vocabulary.steps[Registry::new().catalog.vocabulary.steps.len()..];
    let steps = steps.iter().filter_map(|step| step.names.all().next());
    registry.catalog.models.iter().map(String::as_str).chain(steps.map(|name| -> &str { name })).collect()
}

/// The name and contents of each custom section of a whole WebAssembly module.
fn sections(module: &[u8]) -> Option<Vec<(&[u8], &[u8])>> {
    let (mut rest, mut found) = (module.strip_prefix(b"\0asm\x01\0\0\0")?, Vec::new());
    while let Some((&kind, after)) = rest.split_first() {
        let section;
        (section, rest) = sized(after)?;
        if kind == 0 {
            found.push(sized(section)?);
        }
    }
    Some(found)
}

/// Splits off as many bytes as the number before them says, seven bits at a time.
fn sized(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (number, rest) = bytes.split_at(bytes.iter().take(5).position(|&byte| byte < 0x80)? + 1);
    let size = number.iter().rev().fold(0, |size, byte| size << 7 | u64::from(byte & 0x7f));
    rest.split_at_checked(size.try_into().ok()?)
}
