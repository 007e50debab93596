//! Holds the parts of `world` to their order: each imports only from those before it, so there is no circle.

use std::collections::BTreeSet;
use std::path::Path;

use crate::folders::walk;

/// From the bottom up, as `src/world/mod.rs` lists them. A part is a file or a folder in `src/world`.
const PARTS: [&str; 34] = [
    "input",
    "budget",
    "region",
    "plane",
    "who",
    "shared_keys",
    "effects",
    "stopwatch",
    "kept",
    "saves",
    "stage",
    "events",
    "maps",
    "camera",
    "flashes",
    "animation",
    "physics",
    "interface",
    "translation",
    "talk",
    "trails",
    "simulation",
    "layout",
    "eval",
    "spawn",
    "step",
    "rhai",
    "runner",
    "talk_player",
    "triggers",
    "controls",
    "placement",
    "persistence",
    "reload",
];

/// The files of `World` itself. They may use every part, and no part may use them.
const WORLD: [&str; 7] = ["mod", "transition", "tick", "pending", "inspect", "state", "footprint"];

/// Each file's path from `src/world`, with its code but for comments and its own tests.
fn sources() -> Vec<(String, String)> {
    let files = walk(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/world"));
    let read = |(name, path)| {
        let text = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines: Vec<&str> = code.lines().filter(|line| !line.trim().starts_with("//")).collect();
        (name, lines.join("\n"))
    };
    files.into_iter().filter(|(name, _)| name.ends_with(".rs")).map(read).collect()
}

fn part_of(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap()
}

/// What a file names directly under `world`, by way of `crate::world::` or of enough `super::`. That is a part,
/// or else an item that `world` exports, or `{` or `*` for several.
fn names_under_world<'a>(file: &str, code: &'a str) -> Vec<&'a str> {
    let depth = file.trim_end_matches("/mod.rs").split('/').count();
    let up_to_world = "super::".repeat(depth);
    let first_name = |rest: &'a str| {
        let end = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len());
        &rest[..end.max(1)]
    };
    code.split("crate::world::").skip(1).chain(code.split(&*up_to_world).skip(1)).map(first_name).collect()
}

/// What a file of a part names that it must not.
fn breaches<'a>(file: &str, code: &'a str) -> Vec<&'a str> {
    let own = part_of(file);
    let rank = PARTS.iter().position(|&part| part == own).unwrap_or_else(|| panic!("`{own}` is no part"));
    let mut names = names_under_world(file, code);
    names.retain(|name| !PARTS[..=rank].contains(name));
    names
}

#[test]
fn a_part_imports_only_from_those_before_it() {
    for (file, code) in sources().iter().filter(|(file, _)| !WORLD.contains(&part_of(file))) {
        let breaches = breaches(file, code);
        assert!(breaches.is_empty(), "{file} uses {breaches:?}; name an earlier part in each import");
    }
}

#[test]
fn every_listed_part_exists() {
    let sources = sources();
    let found: BTreeSet<&str> = sources.iter().map(|(file, _)| part_of(file)).collect();
    assert_eq!(found, PARTS.into_iter().chain(WORLD).collect());
}

#[test]
fn the_check_sees_every_way_up() {
    for (file, code, expected) in [
        ("camera.rs", "use super::stage::Stage;", None),
        ("camera.rs", "use super::physics::Physics;", Some("physics")),
        ("camera.rs", "use super::World;", Some("World")),
        ("camera.rs", "use super::{runner::Runner, stage::Stage};", Some("{")),
        ("stage/mod.rs", "use super::eval::Scope;", Some("eval")),
        ("stage/tree.rs", "use super::actors::Slot;", None),
        ("stage/tree.rs", "use super::super::runner::Runner;", Some("runner")),
        ("stage/tree.rs", "fn up(scripts: &crate::world::runner::Scripts) {}", Some("runner")),
        ("runner/begin.rs", "use crate::world::eval::Scope;", None),
        ("runner/begin.rs", "use crate::world::*;", Some("*")),
    ] {
        assert_eq!(breaches(file, code), Vec::from_iter(expected), "{file}: {code}");
    }
}
