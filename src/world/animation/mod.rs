//! Clips that play, and the way that pictures face.
//!
//! Each actor has a [`Playhead`], which holds what it has asked to show by name, and a pose in the arena, which holds
//! the indices that the view draws. Whenever the look changes the names are looked up again, so a clip outlasts a
//! reload or a change of sheet. Clips advance once a tick, after the scripts; one that starts in the middle of a tick
//! gets only the rest of that tick, so that it keeps in step with the motions round it.

mod clock;
mod facing;
mod playing;
mod record;

pub use clock::frame_event;
pub use playing::Play;
pub use record::Playing;

use crate::source::Name;
use crate::world::stage::{Column, Slot};

/// How far every actor's clip has come.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    playheads: Column<Playhead>,
    /// Whether any actor has had a costume that depends on its direction.
    turns: bool,
    /// The tick whose animation has run.
    done: Option<u64>,
    /// The part of this tick that is left for a clip which a script starts now.
    rest: f64,
}

impl Animation {
    /// Notes that a step is starting with so many ticks left of this one. A clip that it starts gets them.
    pub fn begin_step(&mut self, ticks_left: f64) {
        self.rest = ticks_left;
    }

    pub fn end_step(&mut self) {
        self.rest = 0.0;
    }

    /// Forgets an actor whose slot is being freed.
    pub fn forget(&mut self, slot: Slot) {
        self.playheads.reset(slot);
    }

    pub fn shrink_to_fit(&mut self) {
        self.playheads.shrink_to_fit();
    }
}

/// What an actor has asked to show, and how far it has come. All its layers go by this one clock.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Playhead {
    /// By name, so that it outlasts a reload and a change of sheet.
    clip: Option<Name>,
    /// The clip that follows this one's first round.
    then: Option<Name>,
    /// The atlas's frame that shows while there is no clip.
    picture: Option<Name>,
    /// Seconds of the clip since its frame came up. Once it has finished, what was left of that tick.
    into: f64,
    /// As `play` gave it; it multiplies `animation_speed`.
    speed: f64,
    /// The seconds that pass for it in the tick in which it has started.
    fresh: Option<f64>,
    passes: u32,
    is_backward: bool,
    /// Whether the frame that shows has had no `frame` event.
    is_unannounced: bool,
    /// The tick in which it has finished.
    finished: Option<u64>,
    /// Whether `end=hide` has made the actor invisible.
    has_hidden: bool,
    /// Whether the clip plays only because its image brings it.
    is_automatic: bool,
}

impl Default for Playhead {
    fn default() -> Self {
        Self::IDLE
    }
}

impl Playhead {
    const IDLE: Self = Self {
        clip: None,
        then: None,
        picture: None,
        into: 0.0,
        speed: 1.0,
        fresh: None,
        passes: 0,
        is_backward: false,
        is_unannounced: false,
        finished: None,
        has_hidden: false,
        is_automatic: false,
    };
}
