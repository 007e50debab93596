//! Keys that belong to the window unless a game listens for them, such as F11 and Esc.

use crate::scene::Scene;
use crate::script::Button;
use crate::source::{FileId, Name};
use crate::world::{Input, World};

const F11: Name = Name::exact("f11");

/// Whether a scene names a button: in a script, under `[input]` or in Rhai.
pub fn names_button(scene: &Scene, button: Button) -> bool {
    let has_action =
        |action: Name| scene.actions.get(&action).is_some_and(|buttons| buttons.contains(&button));
    scene.code.keys.contains(&button)
        || scene.code.actions.iter().any(|word| has_action(word.name))
        || scene.interface.menu_actions().any(|action| has_action(Name::exact(action)))
        || is_named_in_rhai(scene, button)
}

fn is_named_in_rhai(scene: &Scene, button: Button) -> bool {
    let functions = scene.code.rhai.iter().flat_map(|rhai| &rhai.functions);
    let mut files: Vec<FileId> = functions.map(|function| function.word.span.file).collect();
    files.dedup();
    let calls = files.into_iter().flat_map(|file| scene.sources.get(file).text.split("held(").skip(1));
    let mut names = calls.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next());
    names.any(|name| Button::named(name) == Some(button))
}

/// The input with F11 turned into a switch of full screen, if it has an F11 that the game leaves alone. The window
/// does that itself, so this is for `.play` files.
pub(super) fn with_f11_as_switch(input: &Input, world: &World) -> Option<Input> {
    let f11 = Button::called(F11).filter(|&f11| input.pressed(f11))?;
    if names_button(&world.scene, f11) || world.rebinding().claims(f11) {
        return None;
    }
    let mut switched = *input;
    switched.set_fullscreen(!world.stage_settings().is_fullscreen);
    Some(switched)
}
