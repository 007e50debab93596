//! Which buttons a scene listens for, and the controls that a screen with no keyboard needs to play it.

use std::sync::Arc;

use crate::scene::{Key, Scene, Target};
use crate::script::rhai::calls_with_text;
use crate::script::{Button, Op};
use crate::source::{FileId, Name};
use crate::steps::control::{JUMP, WAYS};

/// The most controls. No more fit on a phone.
const MOST: usize = 24;

/// A control on the screen.
pub struct TouchControl {
    /// The action or key, as the author spelled it.
    pub label: Arc<str>,
    /// What it presses.
    pub button: Button,
    /// A direction; `menu` for what a gamepad's middle buttons or Esc do; else `main`.
    pub place: &'static str,
}

/// Whether a button belongs to an action, or is named by a script.
pub fn uses(scene: &Scene, button: Button) -> bool {
    scene.code.keys.contains(&button) || scene.actions.values().any(|buttons| buttons.contains(&button))
}

/// One for each action and key of a scene, but for what a tap on the stage does.
pub fn touch_controls(scene: &Scene) -> Vec<TouchControl> {
    let inputs = inputs(scene);
    let control = |(label, buttons): &(Arc<str>, Vec<Button>)| {
        let has = |names: &[&str]| buttons.iter().any(|button| names.contains(&button.name()));
        // Prefer a button that no other action has: if `up` jumps too, the jump control must not press `up`.
        let is_own = |button: &&Button| inputs.iter().filter(|(_, all)| all.contains(button)).count() == 1;
        let mut choices = buttons.iter().filter(|button| button.name() != "mouse.left");
        let button = *choices.clone().find(is_own).or(choices.next())?;
        let way = WAYS.into_iter().find(|&way| Button::named(label).is_some_and(|it| it.name() == way));
        let place = way.unwrap_or(if has(&["pad.start", "pad.select", "escape"]) { "menu" } else { "main" });
        Some(TouchControl { label: label.clone(), button, place })
    };
    inputs.iter().filter_map(control).collect()
}

/// The actions of `[input]`, the keys that scripts name, and those that `control` takes without being told.
fn inputs(scene: &Scene) -> Vec<(Arc<str>, Vec<Button>)> {
    let declared = scene.code.actions.iter().map(|word| &*word.text);
    let keys = scene.code.keys.iter().copied().chain(keys_in_rhai(scene)).map(|key| -> &str { key.name() });
    let steers = uses_default_directions(scene);
    let mut inputs: Vec<(Arc<str>, Vec<Button>)> = Vec::new();
    for label in WAYS.into_iter().filter(|_| steers).chain(declared).chain(keys) {
        let name = Name::new(label);
        if inputs.len() < MOST && inputs.iter().all(|(known, _)| Name::new(known) != name) {
            let buttons = scene.actions.get(&name).cloned();
            inputs.push((label.into(), buttons.unwrap_or_else(|| Vec::from_iter(Button::called(name)))));
        }
    }
    let falls = scene.bindings.iter().any(|binding| binding.target == Target::Key(Key::Gravity));
    if steers && falls && !JUMP.split(' ').any(|jump| scene.actions.contains_key(&Name::exact(jump))) {
        inputs.retain(|(label, _)| &**label != "space");
        inputs.push(("jump".into(), Vec::from_iter(Button::named("space"))));
    }
    inputs
}

/// Whether some `control` goes by the four usual directions.
fn uses_default_directions(scene: &Scene) -> bool {
    let Some((control, declaration)) = scene.vocabulary.step(Name::exact("control")) else { return false };
    scene.code.nodes.iter().any(|node| {
        let Op::Step(step, given) = &node.op else { return false };
        let mut ways = WAYS.into_iter().filter_map(|way| declaration.position(way));
        *step == control && ways.all(|at| given[at].is_none())
    })
}

/// The keys that Rhai code asks for with `held("left")`, or through a wrapper of its own such as `is_held`.
fn keys_in_rhai(scene: &Scene) -> impl Iterator<Item = Button> {
    let functions = scene.code.rhai.iter().flat_map(|rhai| &rhai.functions);
    let mut files: Vec<FileId> = functions.map(|function| function.word.span.file).collect();
    files.dedup();
    let texts = files.into_iter().map(|file| &*scene.sources.get(file).text);
    let calls = texts.flat_map(calls_with_text);
    calls.filter(|(function, _)| function.ends_with("held")).filter_map(|(_, key)| Button::named(key))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Game, Registry};
    use crate::source::MemoryFiles;

    const RHAI: &str = r#"fn steer() {
        if held("right") || held( "q" ) { } // held("w")
        /* held("s") */ let help = `held("a") is ${held("e")}`;
    }"#;

    #[test]
    fn a_scene_gets_the_controls_that_it_listens_for() {
        let ways = "left:left:left right:right:right up:up:up down:down:down";
        for (scene, wanted) in [
            ("[a]\non click = hide\non press(mouse.left) = show", ""),
            ("[a]\nscript = control", ways),
            ("[a]\nscript = control(up=w, down=s)", "main:w:w main:s:s"),
            ("[stage]\ngravity = 9\n[a]\nscript = control", &format!("{ways} main:jump:space")),
            (
                "[input]\njump = up, w, space\n休息 = p, pad.start\n[stage]\ngravity = 9\nscript = control",
                "left:left:left right:right:right up:up:pad.up down:down:down main:jump:space menu:休息:p",
            ),
            ("[a]\non press(左) = hide\nx = {if(held(z), 1, 2)}", "left:left:left main:z:z"),
            ("[input]\nfire = mouse.left, mouse.right", "main:fire:mouse.right"),
            ("[a]\nscript = steer # rhai", "right:right:right main:q:q main:e:e"),
        ] {
            let rhai = if scene.ends_with("rhai") { RHAI } else { "" };
            let files = MemoryFiles::new().with("scenes/a.txt", scene).with("scripts/a.rhai", rhai);
            let game = Game::load(files, "scenes/a.txt", Registry::new()).unwrap();
            let controls = touch_controls(&game.world().scene);
            let found: Vec<_> =
                controls.iter().map(|it| format!("{}:{}:{:?}", it.place, it.label, it.button)).collect();
            assert_eq!(found.join(" "), wanted, "{scene}");
            let is_used = |key| uses(&game.world().scene, Button::named(key).unwrap());
            assert_eq!([is_used("z"), is_used("tab")], [wanted.contains(":z"), false]);
        }
    }
}
