//! Holds the source to the architecture: a module imports only from those above it.

use std::path::{Path, PathBuf};

use crate::folders::files_under;

/// From the top down, as `docs/architecture.md` lists them.
const LAYERS: [&str; 17] = [
    "math",
    "source",
    "diagnostic",
    "syntax",
    "assets",
    "render",
    "script",
    "scene",
    "world",
    "steps",
    "view",
    "engine",
    "ide",
    "workbench",
    "fuzzing",
    "host",
    "cli",
];

/// What only `host` and `cli` may touch.
const OUTSIDE: [&str; 7] =
    ["std::fs", "std::thread", "std::process", "std::env", "std::net", "Instant", "SystemTime"];

/// Each source file that is not for tests: its layer, its path, and its code up to its tests.
fn sources() -> Vec<(usize, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let each = |path: PathBuf| {
        let inside = path.strip_prefix(&root).unwrap().to_owned();
        let top = inside.iter().next().unwrap().to_str().unwrap();
        let name = inside.to_str().unwrap();
        if top.ends_with(".rs") || name.contains("tests") || name.contains("testing") {
            return None;
        }
        let layer =
            LAYERS.iter().position(|&layer| layer == top).unwrap_or_else(|| panic!("`{top}` is no layer"));
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim().starts_with("//"));
        Some((layer, inside, code.collect::<Vec<_>>().join("\n")))
    };
    files_under(&root, "rs").into_iter().filter_map(each).collect()
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    for (layer, path, code) in sources() {
        for used in code
            .split("crate::")
            .skip(1)
            .map(|rest| rest.split(|letter: char| !letter.is_alphanumeric()).next().unwrap())
        {
            assert!(LAYERS[..=layer].contains(&used), "{} uses `crate::{used}`", path.display());
        }
    }
}

#[test]
fn only_the_host_and_the_command_touch_the_outside() {
    for (_, path, code) in sources().iter().filter(|(layer, ..)| !["host", "cli"].contains(&LAYERS[*layer])) {
        let code = code.replace("Length::Instant", "").replace("    Instant,", "");
        assert_eq!(OUTSIDE.iter().find(|name| code.contains(**name)), None, "in {}", path.display());
    }
}

/// The renderer and `math` may ask for a processor, which is no system.
#[test]
fn nothing_outside_the_host_is_specific_to_a_system() {
    let is_specific = |code: &str| {
        let conditions = ["cfg(", "cfg!(", "cfg_attr("].iter().flat_map(|start| code.split(start).skip(1));
        let conditions: String = conditions.filter_map(|rest| rest.split([']', '{', ';']).next()).collect();
        let systems = ["windows", "unix", "target_os", "target_env", "target_vendor", "target_family"];
        let uses = [
            "os::unix",
            "os::windows",
            "std::os",
            "env::consts",
            "MAIN_SEPARATOR",
            "canonicalize",
            "winsafe",
            "objc2",
            "x11rb",
            "rustix",
        ];
        systems.iter().any(|name| conditions.contains(name)) || uses.iter().any(|name| code.contains(name))
    };
    let specific: Vec<_> = sources().into_iter().filter(|(.., code)| is_specific(code)).collect();
    assert!(!specific.is_empty(), "the host has such code, so this test no longer sees it");
    for (layer, path, _) in specific {
        assert_eq!(LAYERS[layer], "host", "{} is specific to a system", path.display());
    }
}

#[test]
fn unsafe_code_stays_in_the_kernels() {
    // Exporting a function to the page counts as unsafe, though it needs no `unsafe` block.
    let is_bridge = |path: &Path, code: &str| {
        ["host/web/exports.rs", "host/web/imports.rs"].iter().any(|file| path == Path::new(file))
            && !code.contains("unsafe {")
    };
    for (_, path, code) in sources().into_iter().filter(|(_, path, code)| !is_bridge(path, code)) {
        // All that the desktop needs: two declarations, and one change to the environment.
        let allowed = [("host/desktop/system/windows.rs", (2, 0)), ("host/desktop/system/linux.rs", (0, 1))];
        if let Some((_, counts)) = allowed.into_iter().find(|(file, _)| path == Path::new(file)) {
            assert_eq!((code.matches("unsafe extern").count(), code.matches("unsafe {").count()), counts);
            continue;
        }
        assert!(
            !code.contains("unsafe_code") || path.starts_with("render") || path.starts_with("math"),
            "{}",
            path.display()
        );
    }
}
