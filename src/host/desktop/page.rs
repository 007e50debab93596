//! The search for the player that goes into a game's web page.

use std::path::PathBuf;
use std::{env, fs};

use super::Failure;
use crate::engine::Registry;
use crate::host::common::PLAYER_VERSION;

const CHOICE: &str = "PAPERSTAGE_WEB_PLAYER";
const STOCK_PLAYER: &str = "paperstage-web.wasm";
const BUILD_STOCK: &str = "build it once, in Paperstage's source folder: `rustup target add wasm32-unknown-unknown`, \
    then `cargo install --path . --profile dist --target wasm32-unknown-unknown --no-default-features --features web \
    --no-track --force`; or name the file in PAPERSTAGE_WEB_PLAYER";
const BUILD_OWN: &str = "build this program with `--target wasm32-unknown-unknown`, and Paperstage's feature `web` \
    in place of `desktop`; put the .wasm file beside this program, or name it in PAPERSTAGE_WEB_PLAYER";

/// Whether a text is a page that `pack --web` made.
pub fn is_page(text: &str) -> bool {
    text.contains(r#"<meta name="generator" content="Paperstage">"#)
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
