//! An LDtk project: decoded, and then placed, played and drawn by a scene.

use super::bundle::Bundle;
use super::game::play_briefly;

const SCENE: &str = "[level]\nmap = world.ldtk\n[ball]\nsize = 4\nvelocity = 90, 90";

/// The first file of a bundle is the project. The others are its pictures and the files of its levels.
pub fn ldtk(data: &[u8]) {
    is_played(data);
}

pub(super) fn is_played(data: &[u8]) -> bool {
    let mut bundle = Bundle::of(data);
    let (path, project) = bundle.first();
    let folder = crate::source::folder_of(path).to_owned();
    let beside = |name: &str| crate::source::join(&folder, name).unwrap_or_default();
    super::assets::ldtk(&beside("world.ldtk"), &bundle.at_start().with(&beside("world.ldtk"), project));
    bundle.files[0].0 = beside("world.ldtk");
    bundle.files.insert(0, (beside("level.txt"), SCENE.as_bytes()));
    play_briefly(&bundle)
}
