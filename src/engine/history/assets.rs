//! Tells which images, sounds, fonts and maps only a game's past still holds: old versions, and those of
//! the scenes that it has left.

use std::sync::Arc;

use crate::engine::Loaded;
use crate::scene::{Library, Scene};
use crate::world::World;

/// The address and the bytes of each asset of a scene, sorted.
#[derive(Clone, Default)]
pub(super) struct Assets(Arc<[(usize, usize)]>);

impl Assets {
    pub fn of_load(&self, loaded: &Loaded) -> Self {
        loaded.scene.as_ref().map_or_else(Self::default, |scene| self.of(scene, &scene.library))
    }

    pub fn of_world(&self, world: &World) -> Self {
        self.of(&world.scene, &world.library)
    }

    /// Shares this list if the new one is the same, as it is after most saves.
    fn of(&self, scene: &Scene, library: &Library) -> Self {
        let maps =
            scene.maps.iter().map(|(_, level)| (Arc::as_ptr(&level.map).addr(), level.map.footprint()));
        let mut list: Vec<_> = library.footprints().chain(maps).collect();
        list.sort_unstable();
        list.dedup();
        if *self.0 == list { self.clone() } else { Self(list.into()) }
    }

    /// What the others hold and these do not, each asset counted once.
    pub fn bytes_beside<'a>(&self, others: impl Iterator<Item = &'a Self>) -> usize {
        let mut others: Vec<&Self> = others.filter(|other| !Arc::ptr_eq(&self.0, &other.0)).collect();
        others.dedup_by_key(|other| other.0.as_ptr());
        let all = others.iter().flat_map(|other| other.0.iter());
        let mut extra: Vec<_> = all.filter(|asset| self.0.binary_search(asset).is_err()).collect();
        extra.sort_unstable();
        extra.dedup();
        extra.iter().map(|(_, bytes)| bytes).sum()
    }
}
