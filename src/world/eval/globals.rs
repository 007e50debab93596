//! The values of `[vars]`, `[vars.const]` and `[vars.kept]`, which belong to no actor.

use super::Variables;
use super::settled::Source;
use crate::scene::{GlobalKind, Scene};
use crate::script::{Failure, Value};
use crate::source::{Name, NameMap};
use crate::syntax::Word;
use crate::world::stage::Stage;

/// A var of `[vars]`.
#[derive(Clone, Debug)]
pub struct Global {
    pub word: Word,
    pub value: Value,
    pub kind: GlobalKind,
    /// What a kept one held when it was last written among the kept values, or read from them.
    pub last_kept: Option<Value>,
    /// Whether it still waits for its start value.
    pub(super) is_pending: bool,
}

impl Global {
    /// One that waits for its start value.
    pub(super) fn pending(word: Word, kind: GlobalKind) -> Self {
        Self { word, kind, value: Value::None, last_kept: None, is_pending: true }
    }
}

pub(super) fn places_of(globals: &[Global]) -> NameMap<usize> {
    globals.iter().enumerate().map(|(place, global)| (global.word.name, place)).collect()
}

impl Variables {
    pub fn global_place(&self, name: Name) -> Result<usize, Failure> {
        self.global_places
            .get(&name)
            .copied()
            .ok_or_else(|| Failure::new("this var is gone", "declare it under `[vars]`"))
    }

    /// The place of a global that is about to be changed.
    pub fn place_to_change(&self, name: Name) -> Result<usize, Failure> {
        let place = self.global_place(name)?;
        match &self.globals[place] {
            Global { kind: GlobalKind::Const, word, .. } => Err(Failure::new(
                format!("`{}` is a constant, so it cannot be set", word.text),
                "declare it under `[vars]` to change it, or change a copy of it in a var",
            )),
            _ => Ok(place),
        }
    }

    /// Takes the globals of an edited scene. One whose line is unchanged keeps its value, even if the reload before
    /// had removed it; a constant is always worked out again. Gives back the globals that the new scene has dropped.
    pub fn merge_globals(
        &mut self,
        stage: &Stage,
        old: &Scene,
        removed_scene: &Scene,
        removed: Vec<Global>,
    ) -> Vec<Global> {
        // Under another scene any value may come out otherwise.
        self.settled = Default::default();
        let new = stage.scene.clone();
        let fingerprints = |scene: &Scene| {
            scene
                .globals
                .iter()
                .map(|(word, binding)| (word.name, scene.binding(*binding).fingerprint))
                .collect()
        };
        let (old_fingerprints, removed_fingerprints): (NameMap<u64>, NameMap<u64>) =
            (fingerprints(old), fingerprints(removed_scene));
        let before = std::mem::take(&mut self.globals);
        let returning = removed
            .iter()
            .map(|global| (global.word.name, (global, removed_fingerprints.get(&global.word.name))));
        let known: NameMap<_> = returning
            .chain(
                before
                    .iter()
                    .map(|global| (global.word.name, (global, old_fingerprints.get(&global.word.name)))),
            )
            .collect();
        for ((word, binding), &kind) in new.globals.iter().zip(&new.global_kinds) {
            // One that came from another scene has no start value to compare with, and keeps what it holds.
            let same = known.get(&word.name).filter(|(_, fingerprint)| {
                fingerprint.is_none_or(|&fingerprint| fingerprint == new.binding(*binding).fingerprint)
            });
            self.globals.push(match same.filter(|_| kind != GlobalKind::Const) {
                Some((global, _)) => Global { word: word.clone(), kind, ..Global::clone(global) },
                None => Global::pending(word.clone(), kind),
            });
        }
        let declared: NameMap<()> = new.globals.iter().map(|(word, _)| (word.name, ())).collect();
        let others = before.iter().filter(|global| !declared.contains_key(&global.word.name)).cloned();
        let (dropped, foreign): (Vec<Global>, Vec<Global>) =
            others.partition(|global| old_fingerprints.contains_key(&global.word.name));
        self.globals.extend(foreign);
        self.global_places = places_of(&self.globals);
        dropped
    }

    /// Those that the scene declares, in its order, and then those that came from other scenes.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    /// Not for changing their values, of which nobody would hear.
    pub fn globals_mut(&mut self) -> &mut [Global] {
        &mut self.globals
    }

    /// Gives a global the value that it had in an earlier world, unless this scene declares it as another kind. So
    /// a var in an old save leaves alone what has since become a constant, or is now kept.
    pub fn restore_global(&mut self, scene: &Scene, word: Word, kind: GlobalKind, value: Value) {
        let place = *self.global_places.entry(word.name).or_insert(self.globals.len());
        if place == self.globals.len() {
            self.globals.push(Global::pending(word, kind));
        }
        if scene.global_kinds.get(place).is_none_or(|&declared| declared == kind) {
            let global = &mut self.globals[place];
            global.last_kept = (kind == GlobalKind::Kept).then(|| value.clone());
            (global.kind, global.value, global.is_pending) = (kind, value, false);
            self.settled.note_change(Source::Global(place as u32));
        }
    }
}
