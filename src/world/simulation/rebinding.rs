//! The buttons that the player has chosen for actions, and the wait for the next such choice.
//!
//! A choice replaces the action's buttons on one device only: a new key leaves the gamepad as it was. Just the
//! choices are kept, by the action's name, and they are laid over the scene's `[input]` whenever a scene begins. So
//! they hold in every scene that has the action, and an author may still change the buttons of the other device.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::scene::Scene;
use crate::script::{Button, menu_action};
use crate::source::{Name, NameMap, fold};
use crate::world::input::Input;
use crate::world::kept::Kept;

const SECTION: &str = "keys";
const DIRECTIONS: [&str; 4] = ["left", "right", "up", "down"];

/// What `rebind` has changed, and what it is waiting for.
#[derive(Clone, Default)]
pub struct Rebinding {
    /// All the buttons of each action that has a choice.
    rebound: Arc<NameMap<Vec<Button>>>,
    /// The action that gets the next button. The step says so anew in every tick, so the wait ends with its script.
    waiting: Option<Arc<str>>,
    /// Whether a button was taken in this tick.
    has_taken: bool,
    /// The buttons that were pressed as a choice. The game does not hear them until they have come up.
    swallowed: Vec<Button>,
}

impl Rebinding {
    /// The buttons of an action: the player's, else the scene's.
    pub fn buttons<'a>(&'a self, action: Name, scene: &'a Scene) -> Option<&'a Vec<Button>> {
        self.rebound.get(&action).or_else(|| scene.actions.get(&action))
    }

    /// Whether the game would take this button: as a choice, or because it was one.
    pub fn claims(&self, button: Button) -> bool {
        self.waiting.is_some() || self.rebound.values().any(|buttons| buttons.contains(&button))
    }

    /// Asks for the button of the next tick.
    pub fn wait_for(&mut self, action: Arc<str>) {
        self.waiting = Some(action);
    }

    pub fn has_taken(&self) -> bool {
        self.has_taken
    }

    /// Gives an action, or all, the buttons that the scene declares.
    pub fn reset(&mut self, action: Option<&str>, kept: &mut Kept, scene: &Scene) {
        let names: Vec<String> = match action {
            Some(action) => vec![kept_name(action)],
            None => kept.section(SECTION).map(|(name, _)| name.clone()).collect(),
        };
        names.iter().for_each(|name| kept.remove(SECTION, name));
        self.read(kept, scene);
    }

    /// Lays the kept choices over the actions of a scene.
    pub(super) fn read(&mut self, kept: &Kept, scene: &Scene) {
        let mut rebound = NameMap::default();
        let declared = scene.code.actions.iter().map(|word| &*word.text);
        let chosen = kept.section(SECTION).map(|(name, _)| name.as_str());
        for spelling in declared.chain(chosen) {
            let (name, choices) = (Name::new(spelling), choices(kept, &kept_name(spelling)));
            if let Some(buttons) = scene.actions.get(&name).filter(|_| !choices.is_empty()) {
                rebound.insert(name, choices.into_iter().fold(buttons.clone(), with_choice));
            }
        }
        self.rebound = Arc::new(rebound);
    }

    /// Takes the button that is waited for, and gives the rest of a tick's input. `last` is that of the tick before.
    pub(super) fn begin_tick(&mut self, input: Input, last: &Input, kept: &mut Kept, scene: &Scene) -> Input {
        self.has_taken = false;
        self.swallowed
            .retain(|&button| !input.pressed(button) && (input.held(button) || input.released(button)));
        if let Some(action) = self.waiting.take() {
            let in_order =
                input.strokes().iter().filter(|stroke| stroke.is_press).map(|stroke| stroke.button);
            let pressed = Button::all().filter(|&button| input.pressed(button));
            if let Some(button) = in_order.chain(pressed.clone()).next() {
                self.choose(&action, button, kept, scene);
                self.swallowed.extend(pressed);
                self.has_taken = true;
            }
        }
        if self.swallowed.is_empty() {
            return input;
        }
        input.without(|button| self.swallowed.contains(&button), last)
    }

    /// Esc is how a player backs out, unless it is one of the action's own buttons.
    fn choose(&mut self, action: &str, button: Button, kept: &mut Kept, scene: &Scene) {
        let is_own = scene.actions.get(&Name::new(action)).is_some_and(|buttons| buttons.contains(&button));
        if button.name() == "escape" && !is_own {
            return;
        }
        let name = kept_name(action);
        let chosen = with_choice(choices(kept, &name), button);
        kept.set(SECTION, &name, chosen.iter().map(|button| button.name()).collect());
        self.read(kept, scene);
    }
}

/// The directions, `ok` and `back` have one name in every language.
fn kept_name(action: &str) -> String {
    let direction = Button::named(action).map(Button::name).filter(|name| DIRECTIONS.contains(name));
    direction.or(menu_action(Name::new(action))).map_or_else(|| fold(action), str::to_owned)
}

fn choices(kept: &Kept, name: &str) -> Vec<Button> {
    let names = kept.get(SECTION, name).and_then(Json::as_array).into_iter().flatten();
    names.filter_map(|name| Button::named(name.as_str()?)).collect()
}

/// These buttons with a new one in place of those of its device. The keyboard and the mouse are one device.
fn with_choice(mut buttons: Vec<Button>, choice: Button) -> Vec<Button> {
    buttons.retain(|button| button.is_on_pad() != choice.is_on_pad());
    buttons.insert(if choice.is_on_pad() { buttons.len() } else { 0 }, choice);
    buttons
}
