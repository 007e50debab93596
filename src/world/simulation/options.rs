//! The stage's keys that are the player's to choose: full screen, the language and the two levels.
//!
//! What a scene's file says of them is only a default. A value that a script or a widget sets is a choice: it goes
//! among the kept values, and from then on it wins over the file, in every scene and over every save.

use serde_json::Value as Json;

use super::Simulation;
use crate::scene::{Key, STAGE, Scene, Target};
use crate::script::Value;
use crate::source::Span;
use crate::world::stage::ROOT;

const SECTION: &str = "options";

/// Each with its name among the kept values.
const OPTIONS: [(Key, &str); 4] = [
    (Key::Fullscreen, "fullscreen"),
    (Key::Language, "language"),
    (Key::SoundLevel, "sound_level"),
    (Key::MusicLevel, "music_level"),
];

fn kept_name(key: Key) -> Option<&'static str> {
    OPTIONS.iter().find(|(option, _)| *option == key).map(|&(_, name)| name)
}

impl Simulation {
    /// Keeps a value as the player's choice, if the key is an option and the value suits it. The key itself is yet
    /// to be set.
    pub fn keep_option(&mut self, key: Key, value: &Value) {
        let Some(name) = kept_name(key) else { return };
        let json = match key.declaration().kind.coerce(value.clone()) {
            Ok(Value::Flag(flag)) => Json::from(flag),
            Ok(Value::Number(number)) => Json::from(number),
            Ok(Value::Text(text)) => Json::from(&*text),
            Ok(Value::None) => Json::Null,
            _ => return,
        };
        self.kept.set(SECTION, name, json);
    }

    /// What the player has chosen for a key, if it is an option and they have.
    pub(super) fn chosen_option(&self, key: Key) -> Option<Value> {
        let value = match self.kept.get(SECTION, kept_name(key)?)? {
            Json::Bool(flag) => Value::Flag(*flag),
            Json::Number(number) => Value::Number(number.as_f64()?),
            Json::String(text) => Value::Text(text.as_str().into()),
            Json::Null => Value::None,
            Json::Array(_) | Json::Object(_) => return None,
        };
        key.declaration().kind.coerce(value).ok()
    }

    /// The player has put the window into full screen or out of it.
    pub(super) fn note_fullscreen(&mut self, is_on: bool) {
        self.keep_option(Key::Fullscreen, &Value::Flag(is_on));
        self.set_key(ROOT, Key::Fullscreen, Value::Flag(is_on), Span::default());
    }

    /// Gives a new or edited scene the options and the buttons that the player has chosen.
    pub fn apply_choices(&mut self) {
        for (key, _) in OPTIONS {
            if let Some(value) = self.chosen_option(key) {
                self.set_key(ROOT, key, value, Span::default());
            }
        }
        self.rebinding.read(&self.kept, &self.stage.scene);
    }

    /// An author who edits an option while the game runs wants to see the new value, whatever they chose as a player.
    pub fn forget_edited_options(&mut self, edited: &Scene) {
        for (key, name) in OPTIONS {
            if declared(&self.stage.scene, key) != declared(edited, key) {
                self.kept.remove(SECTION, name);
            }
        }
    }
}

fn declared(scene: &Scene, key: Key) -> Option<&Value> {
    let mut constants = scene.definition(STAGE).constants.iter().map(|&id| scene.binding(id));
    constants.rfind(|binding| binding.target == Target::Key(key))?.expr.as_constant()
}
