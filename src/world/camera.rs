//! The camera: which part of the stage's plane the player sees.

use super::shared_keys::CameraBounds;
use super::{ROOT, Slot, Who, World};
use crate::math::{Affine, Random, Rect, Vec2, mix};

/// Nearer or further than this, nothing could be made out.
const ZOOMS: (f64, f64) = (1.0 / 64.0, 256.0);

/// Where the camera has come to. What it follows, its zoom and its bounds are keys of the stage.
#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    /// The point that it would centre but for its bounds; none until it is pointed anywhere.
    focus: Option<Vec2>,
    /// The top left of the look of the actor that it follows.
    corner: Option<Vec2>,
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
}

/// How an actor and its children move when the camera does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// Pinned to the screen.
    Fixed,
    /// 1 is with the level, 0 not at all.
    Parallax(Vec2),
}

impl Camera {
    /// Whether the screen may differ from the stage.
    #[inline]
    pub fn is_used(&self) -> bool {
        self.focus.is_some() || self.zoom.is_some() || self.shake.amount > 0.0
    }
}

impl World {
    /// Brings the camera to what it follows. If that is gone, it stays where it is.
    pub(super) fn aim_camera(&mut self) {
        self.budget.begin_run();
        self.place_camera();
    }

    /// The same within a script, which pays for it.
    pub(super) fn place_camera(&mut self) {
        let settings = self.stage_settings().camera;
        let who = settings.target;
        self.camera.zoom = Some(settings.zoom.clamp(ZOOMS.0, ZOOMS.1)).filter(|&zoom| zoom != 1.0);
        self.camera.bounds = match settings.bounds {
            CameraBounds::Given(bounds) => Some(bounds),
            CameraBounds::Maps if who.is_some() => self.maps_bounds(),
            CameraBounds::Maps | CameraBounds::Free => None,
        };
        let followed = who.and_then(|who| self.find(ROOT, who).ok()?);
        self.camera.corner = followed.map(|slot| self.transform(slot).bounds(self.extent(slot)).min);
        let focus = match (who, followed) {
            (None, _) => None,
            (_, Some(slot)) => Some(self.world_position(slot)),
            (Some(Who::Point(point)), _) => Some(point),
            (Some(Who::Named(name)), _) => self.camera.focus.or_else(|| self.landmark(name)),
            _ => self.camera.focus,
        };
        self.camera.focus = focus.filter(|focus| focus.is_finite());
    }

    /// The point of the stage's plane that is in the middle of the screen.
    pub fn camera_position(&self) -> Vec2 {
        self.within_bounds(self.camera.focus.unwrap_or(self.stage_size() * 0.5))
    }

    /// A level that is smaller than the screen is shown in the middle of it.
    fn within_bounds(&self, centre: Vec2) -> Vec2 {
        let Some(Rect { min, max }) = self.camera.bounds else { return centre };
        let half = self.stage_size() * (0.5 / self.camera.zoom.unwrap_or(1.0));
        let along =
            |at: f64, low: f64, high: f64| if low < high { at.clamp(low, high) } else { (low + high) / 2.0 };
        Vec2::new(
            along(centre.x, min.x + half.x, max.x - half.x),
            along(centre.y, min.y + half.y, max.y - half.y),
        )
    }

    /// The part of the stage's plane that the player sees.
    #[inline]
    pub fn screen(&self) -> Rect {
        self.screen_of(None)
    }

    /// The part of a plane that the player sees; without one, of the level's.
    #[inline]
    pub fn screen_of(&self, plane: Option<Plane>) -> Rect {
        let stage = self.stage_size();
        if !self.camera.is_used() || plane == Some(Plane::Fixed) {
            return Rect::new(Vec2::ZERO, stage);
        }
        Rect::around(self.on_plane(self.camera_position(), plane), stage / self.camera.zoom.unwrap_or(1.0))
    }

    fn on_plane(&self, centre: Vec2, plane: Option<Plane>) -> Vec2 {
        let Some(Plane::Parallax(pace)) = plane else { return centre };
        let home = self.stage_size() * 0.5;
        home + (centre - home).times(pace)
    }

    /// The actor, or else its nearest ancestor, that is `fixed` or has a `parallax`.
    pub(super) fn plane_holder(&self, slot: Slot) -> Option<Slot> {
        self.actors.lineage(slot).find(|&slot| self.look(slot).plane.is_some())
    }

    /// The plane that an actor is on, unless that is the level's.
    #[inline]
    pub fn plane(&self, slot: Slot) -> Option<Plane> {
        if self.camera.is_used() { self.look(self.plane_holder(slot)?).plane } else { None }
    }

    /// Where the mouse points, on the plane that an actor is on.
    pub fn mouse_for(&self, slot: Slot) -> Vec2 {
        if !self.camera.is_used() {
            return self.input.mouse();
        }
        let screen = self.screen_of(self.plane(slot));
        screen.min + self.input.mouse() * (screen.size().x / self.stage_size().x)
    }

    /// What an actor takes as the edge when it bounces or wraps: the camera's bounds, else the stage.
    #[inline]
    pub fn arena(&self, slot: Slot) -> Rect {
        match self.camera.bounds {
            Some(bounds) if self.plane(slot) != Some(Plane::Fixed) => bounds,
            _ => Rect::new(Vec2::ZERO, self.stage_size()),
        }
    }

    /// Shakes the picture by up to so many pixels, dying away, unless it is shaking harder already.
    pub fn shake(&mut self, amount: f64, seconds: f64) {
        if amount >= self.shake_strength() && seconds > 0.0 {
            self.camera.shake = Shake { amount, from: self.time(), until: self.time() + seconds };
        }
    }

    fn shake_strength(&self) -> f64 {
        let Shake { amount, from, until } = self.camera.shake;
        if self.time() < until { amount * (until - self.time()) / (until - from) } else { 0.0 }
    }

    /// From a plane to the pixels of a picture of the screen, at `scale` of them to a pixel of the stage.
    ///
    /// With `whole`, the camera moves by whole pixels, and in step with the rounding of the actor that it follows,
    /// which therefore stands still on the screen.
    pub fn lens(&self, plane: Option<Plane>, scale: f64, whole: bool) -> Affine {
        if !self.camera.is_used() || plane == Some(Plane::Fixed) {
            return Affine::scaling(Vec2::ONE * scale);
        }
        // A sprite starts at the first pixel whose middle it covers.
        let snap = |point: Vec2| Vec2::new((point.x - 0.500_71).ceil(), (point.y - 0.501_13).ceil());
        let (half, enlarged) = (self.stage_size() * 0.5, scale * self.camera.zoom.unwrap_or(1.0));
        let rounding =
            self.camera.corner.filter(|_| whole).map(|corner| snap(corner * enlarged) / enlarged - corner);
        let centre = self.within_bounds(self.camera.focus.unwrap_or(half) + rounding.unwrap_or_default());
        let mut dice = Random::new(mix(self.seed, self.tick));
        let jolt = Vec2::from_angle(360.0 * dice.fraction()) * self.shake_strength();
        let origin = half * scale - self.on_plane(centre, plane) * enlarged;
        let origin = if whole { snap(origin) + snap(jolt * scale) } else { origin + jolt * scale };
        Affine { origin, ..Affine::scaling(Vec2::ONE * enlarged) }
    }
}
