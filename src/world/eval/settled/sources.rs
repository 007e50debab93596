//! What a settled value can depend on, and which parts of an actor lie behind each key.

use crate::math::mix;
use crate::scene::Key;
use crate::source::Name;
use crate::world::stage::{Part, ROOT, Slot, Stage};

/// In [`Source::bit`], those of the vars come after those of the parts.
const FIRST_VAR_BIT: u32 = 24;

/// Something whose changes can be heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Part(Slot, Part),
    /// By its place among the actor's. Make it with [`Source::var`].
    Var(Slot, u32),
    /// By its place.
    Global(u32),
    /// Which actors there are and where in the tree, and so whom a name or an id means.
    Tree,
}

impl Source {
    /// The vars for which there are no more bits count as one.
    #[inline]
    pub fn var(slot: Slot, place: usize) -> Self {
        Self::Var(slot, (place as u32).min(u64::BITS - FIRST_VAR_BIT - 1))
    }

    /// Whose it is.
    #[inline]
    pub(super) fn actor(self) -> Option<Slot> {
        if let Self::Part(slot, _) | Self::Var(slot, _) = self { Some(slot) } else { None }
    }

    /// Tells it from the other sources of its actor.
    #[inline]
    pub(super) fn bit(self) -> u64 {
        match self {
            Self::Part(_, part) => 1 << part as u32,
            Self::Var(_, place) => 1 << (FIRST_VAR_BIT + place),
            Self::Global(_) | Self::Tree => 0,
        }
    }

    /// Tells it from all other sources.
    pub(super) fn name(self) -> Name {
        Name(match self {
            Self::Part(slot, _) | Self::Var(slot, _) => mix(mix(2, self.bit()), slot.into()),
            Self::Global(place) => mix(mix(1, 0), place.into()),
            Self::Tree => 0,
        })
    }
}

/// All that reading a key depends on, as `Simulation::key` does it. Nothing if that is more than alarms cover, which
/// is also the answer for a new column. A shared key that falls back on other keys must be listed here;
/// `engine/settled_tests.rs` finds one that is not.
pub fn parts_read(key: Key) -> Option<&'static [Part]> {
    Some(match key {
        Key::X | Key::Y | Key::Position => &[Part::Position],
        Key::Rotation => &[Part::Rotation],
        Key::Scale => &[Part::Scale],
        Key::Width | Key::Height | Key::Size | Key::Radius => {
            &[Part::Size, Part::Fitted, Part::Pose, Part::SharedKeys]
        }
        Key::Animation | Key::Frame => &[Part::Pose, Part::SharedKeys],
        Key::Scrolled => &[Part::Scrolled],
        Key::Velocity => &[Part::Velocity],
        Key::AngularVelocity => &[Part::AngularVelocity],
        Key::Speed => &[Part::Speed],
        Key::Color => &[Part::Color],
        Key::Tint => &[Part::Tint],
        Key::Opacity => &[Part::Opacity],
        Key::Depth => &[Part::Depth],
        Key::AnimationSpeed => &[Part::AnimationSpeed],
        Key::Visible | Key::Active | Key::Paused | Key::Flip => &[Part::Switches],
        Key::Camera | Key::CameraPosition | Key::CameraZoom | Key::CameraBounds => return None,
        Key::Parent | Key::Count | Key::Seed | Key::TrailWidth | Key::TrailColor => return None,
        _ if key.is_column() => return None,
        _ => &[Part::SharedKeys],
    })
}

/// The part that holds a key, if giving it the value that it has does nothing else. A clip may start again, the stage
/// has the player's options, and a text that is shown is noted for translation.
pub fn part_written(stage: &Stage, slot: Slot, key: Key) -> Option<Part> {
    match parts_read(key)?[0] {
        Part::Pose => None,
        Part::SharedKeys if slot == ROOT || stage.scene.strings.is_some() => None,
        part => Some(part),
    }
}
