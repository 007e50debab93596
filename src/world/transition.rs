//! What a scene change has put over the picture. The engine moves it on between ticks, and the view draws it.

use std::sync::Arc;

use super::World;
use crate::scene::TransitionStyle;

/// A world's share in a transition.
#[derive(Clone, Default)]
pub struct Transition {
    pub style: TransitionStyle,
    /// How much of the picture is covered, from 0 to 1.
    pub cover: f64,
    /// What covers it, if that is not black: the scene that was left, as it was last seen. A picture would be smaller,
    /// but a tick draws nothing, and a window may change its size meanwhile.
    pub previous: Option<Arc<World>>,
}

impl Transition {
    /// One that begins by showing all of the old scene. That keeps no scene of its own, or a run of changes would
    /// keep them all.
    pub fn from_scene(style: TransitionStyle, old: &World) -> Self {
        let mut old = old.clone();
        if old.transition.previous.is_some() {
            old.transition = Self::default();
        }
        Self { style, cover: 1.0, previous: Some(Arc::new(old)) }
    }
}
