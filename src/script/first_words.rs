//! The built-in words of the first release, by their English names. These lists never change.
//!
//! In a few places a word means the built-in one if there is one, and otherwise is the author's own: a property in a
//! map, a bare word that is taken as it stands, a name after `self.`. There only the words listed here count as built
//! in, so that a new word cannot change a game that already uses it for something else.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{Declaration, KeyDeclaration, KeyId, SPECIALS, Special, Spellings, Vocabulary};
use crate::source::Name;

const KEYS: &str = "x y position rotation scale flip anchor width height size radius image sheet animation frame \
    animation_speed gait faces recolor transparent layers attach nine_slice slice tile scroll shape \
    points thickness text font font_size align valign padding text_color line_spacing reveal model color \
    outline tint opacity blend filter depth depth_right depth_down depth_left depth_up sort visible \
    active paused hitbox solid body gravity gravity_scale speed velocity direction tags map cell fixed \
    parallax persistent count script from parent title background rate seed camera camera_position \
    camera_zoom camera_bounds music music_volume music_fade zoom";
const NAMES: &str = "self parent stage other normal index time mouse world_x world_y on_floor on_wall on_ceiling on_ledge \
    name";
const STEPS: &str = "repeat forever until if one_of with run set spawn right left up down forward move to path circle arc \
    wave turn spin tween wait chase flee aim wander bounce confine wrap control show hide activate \
    deactivate destroy send log go save load sound play wear shake";
const EVENTS: &str =
    "start hit leave press release hold click message every when offscreen frame finish destroy";
const FUNCTIONS: &str = "if touching random pick sin cos min max abs sign floor ceil round sqrt pow clamp len polar rgb hsl \
    distance angle count nearest at saved held";

/// Each of those lists as a set, since every line of a scene asks.
struct FirstWords {
    keys: HashSet<&'static str>,
    names: HashSet<&'static str>,
    steps: HashSet<&'static str>,
    events: HashSet<&'static str>,
    functions: HashSet<&'static str>,
}

static FIRST: LazyLock<FirstWords> = LazyLock::new(|| {
    let [keys, names, steps, events, functions] =
        [KEYS, NAMES, STEPS, EVENTS, FUNCTIONS].map(|list| list.split(' ').collect());
    FirstWords { keys, names, steps, events, functions }
});

fn is_in(set: &HashSet<&str>, names: Spellings) -> bool {
    set.contains(names.first())
}

impl Vocabulary {
    /// Like [`Self::key`], for the keys of the first release.
    pub fn first_key(&self, name: Name) -> Option<(KeyId, &'static KeyDeclaration)> {
        self.key(name).filter(|(_, key)| is_in(&FIRST.keys, key.names))
    }

    /// Like [`Self::special`], for the names of the first release.
    pub fn first_special(&self, name: Name) -> Option<Special> {
        let special = self.special(name)?;
        SPECIALS
            .iter()
            .any(|(own, names, _)| *own == special && is_in(&FIRST.names, *names))
            .then_some(special)
    }

    /// Whether a word on its own has a value now, and had none in the first release.
    pub fn is_later_value(&self, name: Name) -> bool {
        if self.first_key(name).is_some() || self.first_special(name).is_some() {
            return false;
        }
        let is_later_event = self.event(name).is_some_and(|(_, event)| !is_in(&FIRST.events, event.names));
        self.key(name).is_some() || self.special(name).is_some() || is_later_event
    }

    pub fn is_first_function(function: &Declaration) -> bool {
        is_in(&FIRST.functions, function.names)
    }

    /// Like [`Self::knows`], for the words of the first release.
    pub fn knew(&self, word: &str) -> bool {
        let name = Name::new(word);
        self.first_key(name).is_some()
            || self.step(name).is_some_and(|(_, step)| is_in(&FIRST.steps, step.names))
            || self.event(name).is_some_and(|(_, event)| is_in(&FIRST.events, event.names))
            || self.function(name).is_some_and(|(_, function)| Self::is_first_function(function))
            || super::color_named(word).is_some()
    }
}
