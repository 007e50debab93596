//! The stage's keys that hold for the scene as a whole: gravity, the camera, the music and the window.

use std::sync::Arc;

use super::Keys;
use crate::math::{Color, Rect, Vec2};
use crate::render::Filter;
use crate::scene::Key;
use crate::script::Value;
use crate::world::who::Who;

/// What the stage's keys say about the whole scene.
#[derive(Clone, Debug, Default)]
pub struct StageSettings {
    /// In pixels a second each second.
    pub gravity: Vec2,
    pub background: Color,
    /// For the actors that have none of their own.
    pub filter: Filter,
    pub camera: CameraSettings,
    pub music: MusicSettings,
    pub title: Option<Arc<str>>,
    /// Window pixels to a stage pixel.
    pub window_zoom: Option<f64>,
    /// Whether a host may enlarge the stage only by a whole number.
    pub has_integer_scaling: bool,
    pub is_fullscreen: bool,
    /// Multiplies the volume of every sound but the music.
    pub sound_level: f64,
}

/// What the camera has been told. Where it has come to is the world's `Camera`.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraSettings {
    /// The actor that it follows, or the point that it is aimed at.
    pub target: Option<Who>,
    pub zoom: f64,
    pub bounds: CameraBounds,
}

/// What the camera stays within.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CameraBounds {
    /// The scene's maps, if it has any.
    #[default]
    Maps,
    Free,
    Given(Rect),
}

#[derive(Clone, Debug, Default)]
pub struct MusicSettings {
    /// As the author wrote it.
    pub file: Option<Arc<str>>,
    pub volume: f64,
    /// The player's own setting, which multiplies the volume.
    pub level: f64,
    /// The seconds that a change of music takes.
    pub fade: f64,
}

impl StageSettings {
    pub(super) fn new(keys: Keys<'_>) -> Self {
        let text = |key| match keys.given.get(key) {
            Some(Value::Text(text)) => Some(crate::script::markup::plain(text).into()),
            _ => None,
        };
        Self {
            gravity: keys.vector(Key::Gravity),
            background: keys.color(Key::Background),
            filter: keys.choice(Key::Filter),
            camera: CameraSettings::new(keys),
            music: MusicSettings {
                file: text(Key::Music),
                volume: keys.number(Key::MusicVolume),
                level: keys.number(Key::MusicLevel),
                fade: keys.number(Key::MusicFade),
            },
            title: text(Key::Title),
            window_zoom: keys.value(Key::Zoom).as_number().filter(|&zoom| zoom > 0.0),
            has_integer_scaling: keys.flag(Key::IntegerScaling),
            is_fullscreen: keys.flag(Key::Fullscreen),
            sound_level: keys.number(Key::SoundLevel),
        }
    }
}

impl CameraSettings {
    fn new(keys: Keys<'_>) -> Self {
        let target = keys.given.get(Key::Camera).or(keys.given.get(Key::CameraPosition));
        let bounds = match keys.given.get(Key::CameraBounds) {
            Some(Value::None) => CameraBounds::Free,
            given => given.and_then(rectangle).map_or(CameraBounds::Maps, CameraBounds::Given),
        };
        Self {
            target: target.map(|who| Who::of(who).unwrap_or(Who::Nobody)),
            zoom: keys.number(Key::CameraZoom),
            bounds,
        }
    }
}

fn rectangle(area: &Value) -> Option<Rect> {
    let [corner, size] = area.items() else { return None };
    Some(Rect::new(corner.as_vector()?, size.as_vector()?))
}
