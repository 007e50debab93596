//! The library's front door: register, load, step, draw and reload. It reads no clock and starts no thread.

mod audio;
mod bake;
mod changes;
mod game;
#[cfg(feature = "desktop")]
mod game_texts;
mod go_targets;
mod history;
mod input_log;
#[cfg(test)]
mod key_tests;
mod loader;
mod play;
#[cfg(feature = "desktop")]
mod preview;
pub mod reference;
mod registry;
#[cfg(test)]
mod rigid_tests;
mod save;
mod scene_change;
#[cfg(test)]
mod settled_tests;
mod state;
#[cfg(any(test, feature = "web"))]
pub mod touch_controls;
mod trails;
mod warnings;
mod window_keys;

pub use audio::Audio;
pub use game::{Game, Notice, Reload};
#[cfg(feature = "desktop")]
pub use game_texts::GameTexts;
pub use history::{HISTORY_BUDGET, History, TrailBuilder};
pub use input_log::{InputChange, TickInput};
pub use loader::{Address, Loaded, Loader};
#[cfg(any(feature = "desktop", feature = "web"))]
pub use play::PlayFile;
#[cfg(feature = "desktop")]
pub use play::Recorder;
pub use play::{ExpectationChecker, Playback};
pub use registry::Registry;
pub use save::Save;
#[cfg(any(feature = "desktop", feature = "web"))]
pub use save::{KEPT_SLOT, MOST_SLOTS};
pub use state::{Outbox, Outset, Saves, State};
pub use trails::{TRAIL_LEGEND, TrailPainter, Trails};
#[cfg(any(feature = "desktop", feature = "web"))]
pub use window_keys::names_button;
