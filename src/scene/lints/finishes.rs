//! Keys of lights, gradients, corners and trails that do nothing on the actor that has them.

use super::idle_keys::{GROUP, may_show};
use super::survey::Survey;
use crate::scene::{DefId, Key, STAGE};

/// Why a key does nothing, and what to write.
pub fn why_idle(survey: &Survey<'_>, id: DefId, key: Key) -> Option<(&'static str, &'static str)> {
    let may = |key: Key| survey.may_have(id, key);
    Some(match key {
        Key::Light if !survey.may_have(STAGE, Key::Ambient) && survey.is_whole_game() => {
            ("the level is fully lit already", "give the stage a dark `ambient`, such as `#202840`")
        }
        Key::LightScale | Key::LightTint if !may(Key::Light) => {
            ("it has no `light`", "add one, such as `light = 130, #ffe8b0`")
        }
        Key::Shadows if !may(Key::Light) => (
            "it has no `light`",
            "give the key to a light or to the stage; `solid = true` makes an actor cast a shadow",
        ),
        Key::Gradient | Key::CornerRadius
            if !may_show(survey, id) && survey.scene.definition(id).default_image.is_none() =>
        {
            (GROUP, "give it a `size` or a `shape`, or give the key to its children")
        }
        Key::GradientAngle | Key::GradientStyle if !may(Key::Gradient) => {
            ("it has no `gradient`", "add one, such as `gradient = gold, red`")
        }
        Key::TrailStyle | Key::TrailColor | Key::TrailWidth if !may(Key::Trail) => {
            ("it has no `trail`", "add one, such as `trail = 0.3s`")
        }
        _ => return None,
    })
}
