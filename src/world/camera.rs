//! The camera: which part of the stage's plane the player sees.
//!
//! What it follows, its zoom and its bounds are keys of the stage. [`Camera::follow`] reads them at the end of each
//! tick and whenever one is set, and keeps the result here, so that drawing and `offscreen` need no search. A scene
//! that never points, zooms or shakes it takes the early return in each method.

use super::budget::Budget;
use super::input::Input;
use super::maps::Maps;
use super::plane::Plane;
use super::shared_keys::CameraBounds;
use super::stage::{ROOT, Slot, Stage};
use super::who::Who;
use crate::math::{Affine, Random, Rect, Vec2, mix};
use crate::render::whole_pixel;
use crate::script::ActorId;

/// Nearer or further than this, nothing could be made out.
const ZOOMS: (f64, f64) = (1.0 / 64.0, 256.0);

/// Where the camera has come to. What it follows, its zoom and its bounds are keys of the stage.
#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    /// The point that it would centre but for its bounds; none until it is pointed anywhere.
    focus: Option<Vec2>,
    followed: Option<ActorId>,
    /// The level's edges, if it has any.
    bounds: Option<Rect>,
    zoom: Option<f64>,
    shake: Shake,
}

#[derive(Clone, Copy, Debug, Default)]
struct Shake {
    amount: f64,
    /// In seconds since the scene began.
    from: f64,
    until: f64,
    /// The ticks of it in which the world was frozen.
    frozen_ticks: u64,
}

impl Camera {
    /// Whether the screen may differ from the stage.
    #[inline]
    pub fn is_used(&self) -> bool {
        self.focus.is_some() || self.zoom.is_some() || self.shake.amount > 0.0
    }

    /// Brings the camera to what it follows. If that is gone, it stays where it is. The search is charged to the
    /// script that is running.
    pub fn follow(&mut self, stage: &mut Stage, maps: &Maps, budget: &mut Budget) {
        let settings = stage.stage_settings().camera;
        let who = settings.target;
        self.zoom = Some(settings.zoom.clamp(ZOOMS.0, ZOOMS.1)).filter(|&zoom| zoom != 1.0);
        self.bounds = match settings.bounds {
            CameraBounds::Given(bounds) => Some(bounds),
            CameraBounds::Maps if who.is_some() => maps.maps_bounds(stage),
            CameraBounds::Maps | CameraBounds::Free => None,
        };
        let followed = who.and_then(|who| stage.find(budget, ROOT, who).ok()?);
        self.followed = followed.map(|slot| stage.actors.id(slot));
        let focus = match (who, followed) {
            (None, _) => None,
            (_, Some(slot)) => Some(stage.world_position(slot)),
            (Some(Who::Point(point)), _) => Some(point),
            (Some(Who::Named(name)), _) => self.focus.or_else(|| maps.landmark(stage, name)),
            _ => self.focus,
        };
        self.focus = focus.filter(|focus| focus.is_finite());
    }

    /// The point of the stage's plane that is in the middle of the screen.
    pub fn position(&self, stage: &Stage) -> Vec2 {
        self.within_bounds(stage, self.focus.unwrap_or(stage.stage_size() * 0.5))
    }

    /// The actor that it follows, and whether its bounds leave it free to do so across and down.
    pub fn followed(&self, stage: &Stage) -> Option<(Slot, [bool; 2])> {
        let (focus, position) = (self.focus?, self.position(stage));
        Some((stage.actors.find(self.followed?)?, [focus.x == position.x, focus.y == position.y]))
    }

    /// A level that is smaller than the screen is shown in the middle of it.
    fn within_bounds(&self, stage: &Stage, centre: Vec2) -> Vec2 {
        let Some(Rect { min, max }) = self.bounds else { return centre };
        let half = stage.stage_size() * (0.5 / self.zoom.unwrap_or(1.0));
        let along =
            |at: f64, low: f64, high: f64| if low < high { at.clamp(low, high) } else { (low + high) / 2.0 };
        Vec2::new(
            along(centre.x, min.x + half.x, max.x - half.x),
            along(centre.y, min.y + half.y, max.y - half.y),
        )
    }

    /// The part of the stage's plane that the player sees.
    #[inline]
    pub fn screen(&self, stage: &Stage) -> Rect {
        self.screen_of(stage, None)
    }

    /// The part of a plane that the player sees; without one, of the level's.
    #[inline]
    pub fn screen_of(&self, stage: &Stage, plane: Option<Plane>) -> Rect {
        let size = stage.stage_size();
        if !self.is_used() || plane == Some(Plane::Fixed) {
            return Rect::new(Vec2::ZERO, size);
        }
        Rect::around(on_plane(stage, self.position(stage), plane), size / self.zoom.unwrap_or(1.0))
    }

    /// The plane that an actor is on, unless that is the level's.
    #[inline]
    pub fn plane(&self, stage: &Stage, slot: Slot) -> Option<Plane> {
        if self.is_used() { stage.own_plane(stage.plane_holder(slot)?) } else { None }
    }

    /// Where the mouse points, on the plane that an actor is on.
    pub fn mouse_for(&self, stage: &Stage, input: &Input, slot: Slot) -> Vec2 {
        self.point_for(stage, input.mouse(), slot)
    }

    /// The same for any place of the screen.
    pub fn point_for(&self, stage: &Stage, mouse: Vec2, slot: Slot) -> Vec2 {
        if !self.is_used() {
            return mouse;
        }
        let screen = self.screen_of(stage, self.plane(stage, slot));
        screen.min + mouse * (screen.size().x / stage.stage_size().x)
    }

    /// What an actor takes as the edge when it bounces or wraps: the camera's bounds, else the stage.
    #[inline]
    pub fn arena(&self, stage: &Stage, slot: Slot) -> Rect {
        match self.bounds {
            Some(bounds) if self.plane(stage, slot) != Some(Plane::Fixed) => bounds,
            _ => Rect::new(Vec2::ZERO, stage.stage_size()),
        }
    }

    /// Shakes the picture by up to so many pixels, dying away, unless it is shaking harder already.
    pub fn shake(&mut self, stage: &Stage, amount: f64, seconds: f64) {
        if amount >= self.shake_strength(stage) && seconds > 0.0 {
            self.shake = Shake { amount, from: stage.time(), until: stage.time() + seconds, frozen_ticks: 0 };
        }
    }

    /// Lets a shake go on, at its present strength, through a tick in which no time passes.
    pub fn keep_shaking(&mut self) {
        self.shake.frozen_ticks += 1;
    }

    fn shake_strength(&self, stage: &Stage) -> f64 {
        let Shake { amount, from, until, .. } = self.shake;
        if stage.time() < until { amount * (until - stage.time()) / (until - from) } else { 0.0 }
    }

    /// From a plane to the pixels of a picture of the screen, at `scale` of them to a pixel of the stage.
    ///
    /// With a `rounding`, the camera moves by whole pixels, and aims so far beside the actor that it follows. That is
    /// as far as the actor is drawn from its true place, so it stands still on the screen.
    pub fn lens(&self, stage: &Stage, plane: Option<Plane>, scale: f64, rounding: Option<Vec2>) -> Affine {
        if !self.is_used() || plane == Some(Plane::Fixed) {
            return Affine::scaling(Vec2::ONE * scale);
        }
        let (half, enlarged) = (stage.stage_size() * 0.5, scale * self.zoom.unwrap_or(1.0));
        let centre = self.within_bounds(stage, self.focus.unwrap_or(half) + rounding.unwrap_or_default());
        let mut rng = Random::new(mix(stage.seed, stage.tick + self.shake.frozen_ticks));
        let jolt = Vec2::from_angle(360.0 * rng.fraction()) * self.shake_strength(stage);
        let origin = half * scale - on_plane(stage, centre, plane) * enlarged;
        let origin = if rounding.is_some() {
            whole_pixel(origin) + whole_pixel(jolt * scale)
        } else {
            origin + jolt * scale
        };
        Affine { origin, ..Affine::scaling(Vec2::ONE * enlarged) }
    }

    /// The way from the screen to an actor that is wholly off it; zero for one that is not.
    pub fn distance_off_screen(&self, stage: &Stage, slot: Slot) -> Vec2 {
        let (bounds, screen) = (
            stage.transform(slot).bounds(stage.extent(slot)),
            self.screen_of(stage, self.plane(stage, slot)),
        );
        let gap = |low: f64, high: f64| if low > 0.0 { low } else { high.min(0.0) };
        Vec2::new(
            gap(bounds.min.x - screen.max.x, bounds.max.x - screen.min.x),
            gap(bounds.min.y - screen.max.y, bounds.max.y - screen.min.y),
        )
    }
}

fn on_plane(stage: &Stage, centre: Vec2, plane: Option<Plane>) -> Vec2 {
    let Some(Plane::Parallax { pace, origin }) = plane else { return centre };
    let home = origin.unwrap_or(stage.stage_size() * 0.5);
    home + (centre - home).times(pace)
}
