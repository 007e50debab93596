//! Holds the source to the architecture: a module imports only from those above it.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::vec::IntoIter;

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
            "windows_sys",
            "x11_dl",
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
        // All that the desktop needs: a change to the environment, and calls of miniaudio, Windows, Xlib and AppKit.
        let allowed = [
            ("host/desktop/sound/device.rs", (1, 5)),
            ("host/desktop/system/linux.rs", (0, 1)),
            ("host/desktop/system/windows.rs", (0, 3)),
            ("host/desktop/window/system/linux/input_method.rs", (1, 13)),
            ("host/desktop/window/system/linux/wayland.rs", (0, 1)),
            ("host/desktop/window/system/macos/mod.rs", (0, 1)),
            ("host/desktop/window/system/windows/fullscreen.rs", (0, 2)),
            ("host/desktop/window/system/windows/input_method.rs", (0, 3)),
            ("host/desktop/window/system/windows/mod.rs", (0, 6)),
        ];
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

#[test]
fn no_modules_import_each_other_in_a_circle_inside_the_host_or_the_workbench() {
    let inside = |(layer, path, code): (usize, PathBuf, String)| {
        ["host", "workbench"].contains(&LAYERS[layer]).then(|| (module_of(&path), code))
    };
    let imports = imports_between_siblings(&sources().into_iter().filter_map(inside).collect());
    for (from, to) in
        [("workbench::tools", "workbench::live"), ("host::desktop::locate", "host::desktop::folder")]
    {
        assert!(imports.contains(&(from.into(), to.into())), "this test no longer sees `{from}` use `{to}`");
    }
    assert_eq!(in_circles(imports), Imports::new());
}

#[test]
fn the_desktop_and_the_web_know_nothing_of_each_other() {
    for (_, path, code) in sources().into_iter().filter(|(layer, ..)| LAYERS[*layer] == "host") {
        let module = module_of(&path);
        for used in paths_in(&module, &code).into_iter().filter(|used| used[0] == "host" && module.len() > 1)
        {
            assert!(
                [&module[1], "common"].contains(&&*used[1]),
                "{} uses `{}`",
                path.display(),
                used.join("::")
            );
        }
        assert!(!code.contains("#[path"), "in {}", path.display());
    }
}

#[test]
fn a_circle_is_seen_through_super_and_through_a_re_export() {
    let files = [
        ("top/mod.rs", "pub use a::{One, Two as Other};"),
        ("top/a.rs", "use super::{b::{self, Three}, d};"),
        ("top/b/mod.rs", ""),
        ("top/b/inner.rs", "fn f() { super::super::c::g(); }"),
        ("top/c.rs", "use crate::top::Other;"),
        ("top/d.rs", ""),
    ];
    let modules = files.map(|(path, code)| (module_of(Path::new(path)), code.to_owned())).into();
    let circle =
        [("a", "b"), ("b", "c"), ("c", "a")].map(|(from, to)| (format!("top::{from}"), format!("top::{to}")));
    assert_eq!(in_circles(imports_between_siblings(&modules)), circle.into());
}

/// The names from the crate's root down to a module or an item.
type ModulePath = Vec<String>;
/// Pairs of a module and one that it uses.
type Imports = BTreeSet<(String, String)>;

fn module_of(file: &Path) -> ModulePath {
    let file = file.with_extension("");
    file.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect()
}

/// Which modules use which others in the same folder. A folder counts as one module, with all that is in it, and a
/// name that a `mod.rs` passes on counts for the module that it comes from.
fn imports_between_siblings(modules: &BTreeMap<ModulePath, String>) -> Imports {
    let mut imports = Imports::new();
    for (module, code) in modules {
        for used in paths_in(module, code) {
            let shared = module.iter().zip(&used).take_while(|(ours, theirs)| ours == theirs).count();
            let parent = &module[..shared];
            let (Some(from), Some(name), Some(parent_code)) =
                (module.get(shared), used.get(shared), modules.get(parent))
            else {
                continue;
            };
            let gives_name = |import: &&str| {
                let words = words_of(import);
                words.contains(&&**name) && !["crate", "super", "std"].contains(&words[0])
            };
            let statements = parent_code.split("use ").skip(1).map(|rest| rest.split(';').next().unwrap());
            let origins =
                statements.filter(gives_name).map(|import| words_of(import.trim_start_matches("self::"))[0]);
            for to in origins.chain([&**name]) {
                let to_path = [parent, &[to.to_owned()]].concat();
                if to != from && modules.contains_key(&to_path) {
                    imports.insert((module[..=shared].join("::"), to_path.join("::")));
                }
            }
        }
    }
    imports
}

/// Every path in a module's code that starts with `crate` or `super`, from the crate's root.
fn paths_in(module: &[String], code: &str) -> Vec<ModulePath> {
    let mut words = words_of(code).into_iter().peekable();
    let mut paths = Vec::new();
    while let Some(&word) = words.peek() {
        if word == "crate" || word == "super" {
            read_paths(module.to_vec(), &mut words, &mut paths);
        } else {
            words.next();
        }
    }
    // `pub(crate)` and `pub(super)` name no item.
    paths.retain(|path| !module.starts_with(path));
    paths
}

/// Reads `a::b` or `a::{b, c::d}`, and adds each path in it.
fn read_paths(mut path: ModulePath, words: &mut Peekable<IntoIter<&str>>, paths: &mut Vec<ModulePath>) {
    loop {
        match words.next().unwrap() {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "{" => {
                while words.next_if_eq(&"}").is_none() {
                    read_paths(path.clone(), words, paths);
                    while words.next_if(|word| ![",", "}"].contains(word)).is_some() {}
                    words.next_if_eq(&",");
                }
                return;
            }
            name => path.push(name.to_owned()),
        }
        if words.next_if_eq(&":").and(words.next_if_eq(&":")).is_none() {
            return paths.push(path);
        }
    }
}

/// The names in some code, and each other sign by itself.
fn words_of(code: &str) -> Vec<&str> {
    let is_sign = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let mut words = Vec::new();
    let mut start = 0;
    for (at, sign) in code.match_indices(is_sign) {
        words.extend([&code[start..at], sign]);
        start = at + sign.len();
    }
    words.push(&code[start..]);
    words.retain(|word| !word.trim().is_empty());
    words
}

/// What is left when the imports that no other leads to, or that lead to no other, are taken away one by one.
fn in_circles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.retain(|(from, to)| {
            before.iter().any(|other| other.1 == *from) && before.iter().any(|other| other.0 == *to)
        });
        if imports == before {
            return imports;
        }
    }
}
