//! Clips that play, the way that actors face, and what they wear.

mod clock;
mod facing;
mod outfit;
mod playing;
mod record;

pub use clock::frame_event;
pub use playing::Play;
pub use record::Playing;

use crate::source::Name;

/// What the world knows of animation as a whole, so that a scene pays only for what it uses.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    /// Whether any actor has had a costume that depends on its direction.
    turns: bool,
    /// The tick whose animation has run.
    done: Option<u64>,
    /// The part of this tick that is left for a clip which a script starts now.
    pub(super) rest: f64,
}

/// What an actor has asked to show, and how far it has come. All its layers go by this one clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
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

impl Playhead {
    pub const IDLE: Self = Self {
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
