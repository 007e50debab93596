//! What a running game wants of the keyboard and the window, and keeping full screen in step with it.

use std::sync::Arc;

use crate::engine::names_button;
use crate::scene::Scene;
use crate::script::Button;
use crate::world::{FocusedField, Input, World};

/// What a game wants at one moment. The default is a game that wants nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wishes {
    /// The field that has the focus. The input method is on exactly while there is one.
    pub field: Option<FocusedField>,
    /// Whether it listens to typed text with no field too.
    pub hears_typing: bool,
    pub fullscreen: bool,
    /// Each of these is the window's unless the game takes it.
    pub takes_escape: bool,
    pub takes_f11: bool,
    pub takes_alt_enter: bool,
}

/// Finds a game's wishes in every frame, and searches each scene's scripts just once.
#[derive(Default)]
pub struct WishReader {
    /// The last scene, with what follows from its files alone.
    known: Option<(Arc<Scene>, Wishes)>,
}

impl WishReader {
    pub fn read(&mut self, world: &World) -> Wishes {
        let scene = &world.scene;
        self.known.take_if(|(known, _)| !Arc::ptr_eq(known, scene));
        let (_, written) = self.known.get_or_insert_with(|| (scene.clone(), written_wishes(scene)));
        let is_rebound = |name| Button::named(name).is_some_and(|button| world.rebinding().claims(button));
        let typing = world.typing();
        Wishes {
            field: typing.field.clone(),
            hears_typing: typing.is_heard,
            fullscreen: world.stage_settings().is_fullscreen,
            // People press Esc to drop what they are composing, and must not lose the game by it.
            takes_escape: written.takes_escape || typing.field.is_some() || is_rebound("escape"),
            takes_f11: written.takes_f11 || is_rebound("f11"),
            takes_alt_enter: written.takes_alt_enter,
        }
    }
}

fn written_wishes(scene: &Scene) -> Wishes {
    let names = |name| Button::named(name).is_some_and(|button| names_button(scene, button));
    Wishes {
        takes_escape: names("escape"),
        takes_f11: names("f11"),
        takes_alt_enter: names("alt") && names("enter"),
        ..Wishes::default()
    }
}

/// Keeps the window and the stage's `fullscreen` in step, when either may change first.
///
/// The window follows each change of the key. Any other difference is the player's doing, by F11 or by the system's
/// own buttons, and goes into the game as input, so that it is kept and recorded.
#[derive(Default)]
pub struct Fullscreen {
    /// What the window is, or has been asked to become.
    pub is_on: bool,
    /// The key, as last seen.
    wished: bool,
}

impl Fullscreen {
    /// Takes the key's present value, and says whether the window must now be brought to [`Self::is_on`].
    pub fn follow(&mut self, wished: bool) -> bool {
        let has_changed = std::mem::replace(&mut self.wished, wished) != wished;
        has_changed && std::mem::replace(&mut self.is_on, wished) != wished
    }

    /// Adds to a tick's input what the player has done to the window.
    pub fn report(&self, input: &mut Input) {
        if self.is_on != self.wished {
            input.set_fullscreen(self.is_on);
        }
    }
}
