//! The vars of `[vars]`, which belong to no actor.

use super::Variables;
use crate::scene::Scene;
use crate::script::{Failure, Value};
use crate::source::{Name, NameMap};
use crate::syntax::Word;
use crate::world::stage::Stage;

/// A var of `[vars]`.
#[derive(Clone, Debug)]
pub struct Global {
    pub word: Word,
    pub value: Value,
    /// Whether it still waits for its start value.
    pub(super) is_pending: bool,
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

    /// Takes the globals of an edited scene. One whose line is unchanged keeps its value, even if the reload before
    /// had removed it. Gives back the globals that the new scene has dropped.
    pub fn merge_globals(
        &mut self,
        stage: &Stage,
        old: &Scene,
        removed_scene: &Scene,
        removed: Vec<Global>,
    ) -> Vec<Global> {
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
        for (word, binding) in &new.globals {
            // One that came from another scene has no start value to compare with, and keeps what it holds.
            let same = known.get(&word.name).filter(|(_, fingerprint)| {
                fingerprint.is_none_or(|&fingerprint| fingerprint == new.binding(*binding).fingerprint)
            });
            let value = same.map_or(Value::None, |(global, _)| global.value.clone());
            self.globals.push(Global { word: word.clone(), value, is_pending: same.is_none() });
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

    /// Gives a global the value that it had in an earlier world, whether or not this scene declares it.
    pub fn restore_global(&mut self, word: Word, value: Value) {
        let place = *self.global_places.entry(word.name).or_insert(self.globals.len());
        match self.globals.get_mut(place) {
            Some(global) => (global.value, global.is_pending) = (value, false),
            None => self.globals.push(Global { word, value, is_pending: false }),
        }
    }
}
