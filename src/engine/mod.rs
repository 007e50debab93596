//! The library's front door: register, load, step, draw and reload. It reads no clock and starts no thread.

mod audio;
mod bake;
mod changes;
mod exits;
mod game;
mod history;
mod loader;
mod play;
pub mod reference;
mod registry;
mod save;
mod state;
mod tape;
mod trails;
mod travel;
#[cfg(any(test, feature = "web"))]
pub mod widgets;

pub use audio::Audio;
pub use game::{Game, Notice, Reload};
pub use history::{HISTORY_BUDGET, History, Tracer};
pub use loader::{Address, Loaded, Loader};
pub use play::{Examiner, PlayFile, Player, Recorder};
pub use registry::Registry;
pub use save::{MOST_SLOTS, Save};
pub use state::{Outbox, Outset, Saves, State};
pub use tape::{Beat, Change};
pub use trails::{Pen, TRAIL_LEGEND, Trails};
