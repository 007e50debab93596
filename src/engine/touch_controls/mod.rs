//! The controls that a screen with no keyboard needs to play a scene, and which of them are of use just now.
//!
//! A scene's list of controls is made once and holds all that it may ever listen for, so that each control keeps its
//! place under the player's thumb. [`TouchControls::uses_now`] then says which of them to show.

mod guards;
mod listening;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use listening::Use;

use crate::scene::{Key, Scene, Target};
use crate::script::{Button, MENU_ACTIONS};
use crate::source::Name;
use crate::steps::control::WAYS;
use crate::world::World;
use listening::{Listening, USUAL_JUMP, action_name};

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
    action: Name,
}

/// The controls of one scene.
pub struct TouchControls {
    pub scene: Arc<Scene>,
    /// One for each action and key that the scene listens for, but for what a tap on the stage does.
    pub list: Vec<TouchControl>,
    in_rhai: Listening,
}

/// An action or a key, with the buttons that stand for it.
struct Action {
    label: Arc<str>,
    name: Name,
    buttons: Vec<Button>,
}

impl TouchControls {
    pub fn new(scene: Arc<Scene>) -> Self {
        let in_rhai = Listening::in_rhai(&scene);
        let ever = search::ever(&scene, &in_rhai);
        let actions = actions(&scene, &ever, &in_rhai);
        let list = actions.iter().filter_map(|action| control(action, &actions)).collect();
        Self { scene, list, in_rhai }
    }

    /// Whether a button belongs to an action, or is named by a script.
    pub fn has_use_for(&self, button: Button) -> bool {
        let scene = &*self.scene;
        let declared = scene.code.actions.iter().map(|word| word.name);
        let mut actions =
            WAYS.into_iter().chain(scene.interface.menu_actions()).map(Name::exact).chain(declared);
        scene.code.keys.contains(&button)
            || actions
                .any(|action| scene.actions.get(&action).is_some_and(|buttons| buttons.contains(&button)))
            || scene.interface.works_with(button)
            || self.in_rhai.names(Name::exact(button.name()))
    }

    /// The button that a control presses now, given the name of the one that it was laid out with. They differ once
    /// the player has rebound its action.
    #[cfg(feature = "web")]
    pub fn rebound<'a>(&self, name: &'a str, world: &World) -> &'a str {
        let Some(control) = self.list.iter().find(|control| control.button.name() == name) else {
            return name;
        };
        match world.rebinding().buttons(control.action, &self.scene).map(Vec::as_slice) {
            Some(buttons @ [first, ..]) if !buttons.contains(&control.button) => first.name(),
            _ => name,
        }
    }

    /// How a world of this scene would use each control of the list. Asking changes nothing in the game.
    pub fn uses_now(&self, world: &mut World) -> Vec<Use> {
        let now = search::now(world, &self.in_rhai);
        let use_of = |control: &TouchControl| match control.action {
            USUAL_JUMP => now.use_of(USUAL_JUMP).max(now.use_of(Name::exact("space"))),
            action => now.use_of(action),
        };
        self.list.iter().map(use_of).collect()
    }
}

fn control(action: &Action, all: &[Action]) -> Option<TouchControl> {
    // Prefer a button that no other action has: if `up` jumps too, the jump control must not press `up`.
    let is_own = |button: &&Button| all.iter().filter(|other| other.buttons.contains(button)).count() == 1;
    let mut choices = action.buttons.iter().filter(|button| button.name() != "mouse.left");
    let button = *choices.clone().find(is_own).or(choices.next())?;
    let is_menu = action.buttons.iter().any(|it| ["pad.start", "pad.select", "escape"].contains(&it.name()));
    let way = WAYS.into_iter().find(|&way| Name::exact(way) == action.name);
    let place = way.unwrap_or(if is_menu { "menu" } else { "main" });
    Some(TouchControl { label: action.label.clone(), button, place, action: action.name })
}

/// Of the directions, the actions of `[input]` and the keys, those that the scene ever listens for.
fn actions(scene: &Scene, ever: &Listening, in_rhai: &Listening) -> Vec<Action> {
    let falls = scene.bindings.iter().any(|binding| binding.target == Target::Key(Key::Gravity));
    let has_usual_jump = falls && ever.names(USUAL_JUMP);

    let ways = WAYS.into_iter().filter(|&way| ever.names(Name::exact(way)));
    let declared = scene.code.actions.iter().map(|word| &*word.text);
    // A finger works widgets by itself, so `ok` needs a control only where a script asks for it.
    let for_menus = MENU_ACTIONS.into_iter().map(|(names, _)| names.first());
    let for_menus = for_menus.filter(|&action| ever.names(Name::exact(action)));
    let keys_in_rhai = Button::all().filter(|key| in_rhai.names(Name::exact(key.name())));
    let keys = scene.code.keys.iter().copied().chain(keys_in_rhai).map(|key| -> &str { key.name() });

    let mut actions: Vec<Action> = Vec::new();
    for label in ways.chain(declared).chain(for_menus).chain(keys) {
        let name = action_name(label);
        let is_new = actions.iter().all(|known| known.name != name);
        if actions.len() < MOST && is_new && ever.use_of(name) != Use::Unused {
            let buttons = scene.actions.get(&name).cloned();
            let buttons = buttons.unwrap_or_else(|| Vec::from_iter(Button::called(name)));
            actions.push(Action { label: label.into(), name, buttons });
        }
    }
    if has_usual_jump {
        // One control serves for the jump and for whatever else the space bar does.
        let space = Name::exact("space");
        actions.retain(|action| action.name != space);
        let buttons = Vec::from_iter(Button::called(space));
        actions.push(Action { label: "jump".into(), name: USUAL_JUMP, buttons });
    }
    actions
}
