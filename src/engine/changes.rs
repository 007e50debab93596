//! Says in one line what a save has changed.

use super::{Game, Loaded};
use crate::scene::{BindingId, DefId, STAGE, Scene, Target};

/// How many names a list spells out.
const NAMED: usize = 4;

/// The first few of some names, and how many there are.
#[derive(Default)]
struct Tally {
    first: Vec<String>,
    count: usize,
}

impl Tally {
    fn add(&mut self, name: impl FnOnce() -> String) {
        self.count += 1;
        if self.first.len() < NAMED {
            self.first.push(name());
        }
    }

    fn after(&self, verb: &str) -> Option<String> {
        let more = match self.count - self.first.len() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        (self.count > 0).then(|| format!("{verb}{}{more}", self.first.join(", ")))
    }
}

impl Game {
    /// What a load differs in from the running scene: its files, then actors, keys and globals.
    pub(crate) fn changes(&self, loaded: &Loaded) -> String {
        let mut files = Tally::default();
        for (path, fingerprint) in
            loaded.reads().files.iter().filter(|(_, fingerprint)| fingerprint.is_some())
        {
            if self.reads().files.get(path) != Some(fingerprint) {
                files.add(|| path.to_string());
            }
        }
        let scenes = loaded.scene.iter().flat_map(|new| between(&self.state().world.scene, new));
        files.after("").into_iter().chain(scenes).collect::<Vec<String>>().join("; ")
    }
}

fn between(old: &Scene, new: &Scene) -> Vec<String> {
    let [mut added, mut removed, mut changed] = <[Tally; 3]>::default();
    for (id, definition) in (0..).zip(&new.definitions) {
        match old.by_path.get(&definition.path) {
            None => added.add(|| path(new, id)),
            Some(&was) => {
                let (before, now) = (settings(old, was), settings(new, id));
                let same = before.clone().eq(now.clone());
                for name in if same { Vec::new() } else { differing(before.collect(), now.collect()) } {
                    changed.add(|| format!("{}.{name}", path(new, id)));
                }
            }
        }
    }
    for (id, _) in (0..).zip(&old.definitions).filter(|(_, was)| !new.by_path.contains_key(&was.path)) {
        removed.add(|| path(old, id));
    }
    for name in differing(globals(old), globals(new)) {
        changed.add(|| name.to_owned());
    }
    [added.after("added "), removed.after("removed "), changed.after("changed ")]
        .into_iter()
        .flatten()
        .collect()
}

/// A name for each of a definition's settings, with its fingerprint.
fn settings(scene: &Scene, id: DefId) -> impl Iterator<Item = (&str, u64)> + Clone {
    let definition = scene.definition(id);
    let binding = move |id: BindingId| {
        let name = match scene.binding(id).target {
            Target::Key(key) => key.name(),
            Target::Var(name) => definition.var(name).map_or("var", |at| &*definition.vars[at].text),
            Target::Wear(_) => "wear",
        };
        (name, scene.binding(id).fingerprint)
    };
    let script = scene.script_fingerprint(id).map(|fingerprint| ("script", fingerprint));
    let handler = |&at: &u32| {
        let handler = &scene.handlers[at as usize];
        ("on", handler.id.0 ^ scene.code.unit(handler.unit).fingerprint)
    };
    definition
        .bindings()
        .chain(definition.count)
        .chain(definition.list)
        .chain(definition.bind)
        .map(binding)
        .chain(script)
        .chain(definition.handlers.iter().map(handler))
}

fn globals(scene: &Scene) -> Vec<(&str, u64)> {
    scene.globals.iter().map(|(word, binding)| (&*word.text, scene.binding(*binding).fingerprint)).collect()
}

/// The names that are not in both with the same fingerprint.
fn differing<'a>(mut before: Vec<(&'a str, u64)>, now: Vec<(&'a str, u64)>) -> Vec<&'a str> {
    before.extend(now);
    before.sort_unstable();
    let mut names: Vec<&str> =
        before.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).map(|only| only[0].0).collect();
    names.dedup();
    names
}

fn path(scene: &Scene, id: DefId) -> String {
    if id == STAGE { "stage".to_owned() } else { scene.names_of(id).join(".") }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::{Loader, Registry};
    use crate::source::MemoryFiles;

    #[test]
    fn a_save_is_summed_up() {
        let old = "[vars]\nn = 1\n[a]\nx = 1\nvar.hp = 3\nscript = right\n[a.b]\non start = hide\n";
        let files = |text: &str| MemoryFiles::new().with("main.txt", text);
        let game = Game::load(files(old), "main.txt", Registry::new()).unwrap();
        for (from, to, expected) in [
            ("[a]", "# A comment.\n[a]", "main.txt"),
            ("x = 1\n", "", "main.txt; changed a.x"),
            ("3\nscript = right", "4\nscript = left", "main.txt; changed a.hp, a.script"),
            ("hide", "show", "main.txt; changed a.b.on"),
            ("n = 1", "n = 2", "main.txt; changed n"),
            ("[a.b]", "[c]\n[d]\n[e]\n[f]\n[g]", "main.txt; added c, d, e, f and 1 more; removed a.b"),
        ] {
            let loaded =
                Loader::new(Arc::new(files(&old.replace(from, to))), Registry::new()).load("main.txt");
            assert_eq!(game.changes(&loaded), expected);
        }
    }
}
