//! All that the workbench needs from the machine that it runs on.

use std::io;
use std::ops::ControlFlow;

use super::keys::Tool;
use crate::diagnostic::Problem;
use crate::engine::{Address, Game, Loaded, Loader, Notice, Saves, TickInput};
use crate::scene::Scene;
use crate::source::Reads;
use crate::world::Input;

/// What has happened in a live game.
#[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "only the desktop prints them all"))]
pub enum Event<'a> {
    /// An edit was applied, with what it changed and perhaps warnings.
    Applied(&'a str, &'a [Problem]),
    /// An edit has errors, and the game plays on without it.
    Rejected(&'a [Problem]),
    /// The game logged something, or one of its scripts failed.
    Notice(&'a Notice),
    /// The game is at a new tick, which may be its first.
    Reached(&'a Game),
}

/// The files, saves and sound of a live game, and whoever follows what it does.
pub trait Host {
    /// Tells of an event. A `Break` ends the game.
    fn notify(&mut self, event: Event<'_>) -> ControlFlow<()>;

    /// From now on, when one of these files changes, the host loads this scene and hands it to
    /// [`Workbench::reload`](super::editor::Workbench::reload).
    fn watch(&mut self, address: &Address, reads: &Reads);

    /// Replaces one of the game's files, as dragging an actor does. That comes back as a reload, like any edit.
    fn write_file(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;

    /// A different number each time, for `seed = random`.
    fn fresh_seed(&mut self) -> u64;

    /// The stored saves of the game that is about to start with this scene.
    fn read_saves(&mut self, first: &Loaded, loader: &Loader) -> Saves;

    /// Plays the sound or stores the save that a notice asks for, and gives anything that went wrong.
    fn carry_out(&mut self, notice: &Notice) -> Option<Problem>;

    /// A paused game is silent, wherever on its timeline it is moved to.
    fn pause_sound(&mut self, is_paused: bool);

    /// The files are good for the first time, and the game is at moment 0.
    fn game_started(&mut self, game: &Game);

    /// `input` is about to be played at this moment, after `last`. It replaces whatever was played from there on.
    fn record(&mut self, moment: u64, input: &TickInput, last: &TickInput, scene: &Scene);
}

/// The keyboard, mouse and gamepads, with the tools' keys told apart from the game's.
pub trait InputSource {
    /// The next of the author's keys that was pressed.
    fn take_tool(&mut self) -> Option<Tool>;

    /// Whether a tool's key is down.
    fn holds(&self, tool: Tool) -> bool;

    /// What the player has done, for the next tick.
    fn take_input(&mut self) -> Input;
}

/// The input of a game that has no window.
#[cfg(any(test, feature = "desktop"))]
pub struct NoInput;

#[cfg(any(test, feature = "desktop"))]
impl InputSource for NoInput {
    fn take_tool(&mut self) -> Option<Tool> {
        None
    }

    fn holds(&self, _: Tool) -> bool {
        false
    }

    fn take_input(&mut self) -> Input {
        Input::default()
    }
}
