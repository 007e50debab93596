//! What the view, the tools and the engine ask of a world, beyond its stage. Nothing here changes the game.

use super::World;
use super::eval::{Location, Scope};
use super::maps::TileBox;
use super::persistence::place_named;
use super::plane::Plane;
use super::stage::{ROOT, Slot};
use crate::math::{Affine, Rect, Vec2};
use crate::scene::{Key, Level, Target};
use crate::script::{Expr, Failure, Value};
use crate::source::Span;

impl World {
    /// The value of a key, given or not.
    pub fn key(&self, slot: Slot, key: Key) -> Value {
        self.sim.key(slot, key)
    }

    /// The value of an expression that belongs to no actor, as the stage sees it. It may draw random numbers, so
    /// ask a clone.
    pub fn ask(&mut self, expr: &Expr) -> Result<Value, Failure> {
        self.sim.budget.begin_tick();
        self.runner().evaluator().eval(expr, &Scope::of(ROOT))
    }

    /// Where the steps are written that an actor's script and handlers are in the middle of.
    pub fn running_steps(&self, slot: Slot) -> Vec<Span> {
        self.scripts.running_steps(&self.scene.code, slot)
    }

    /// What has the focus and the pointer.
    pub fn interface_state(&self) -> &super::Interface {
        &self.sim.interface
    }

    pub fn layouts(&self) -> &super::layout::Layouts {
        &self.layouts
    }

    pub fn trails(&self) -> &super::trails::Trails {
        &self.trails
    }

    pub fn talk(&self) -> &super::talk::Talk {
        &self.sim.talk
    }

    /// Whether the screen may differ from the stage.
    #[inline]
    pub fn has_camera(&self) -> bool {
        self.sim.camera.is_used()
    }

    /// The plane that an actor is on, unless that is the level's.
    #[inline]
    pub fn plane(&self, slot: Slot) -> Option<Plane> {
        self.sim.camera.plane(self, slot)
    }

    /// The part of a plane that the player sees; without one, of the level's.
    pub fn screen_of(&self, plane: Option<Plane>) -> Rect {
        self.sim.camera.screen_of(self, plane)
    }

    /// From a plane to the pixels of a picture of the screen. See `Camera::lens`.
    pub fn lens(&self, plane: Option<Plane>, scale: f64, rounding: Option<Vec2>) -> Affine {
        self.sim.camera.lens(self, plane, scale, rounding)
    }

    /// The actor that the camera follows, and whether its bounds leave it free to do so across and down.
    pub fn followed(&self) -> Option<(Slot, [bool; 2])> {
        self.sim.camera.followed(self)
    }

    /// The colour of the flash that covers an actor, if one does.
    pub fn flash(&self, slot: Slot) -> Option<crate::math::Color> {
        self.sim.flashes.color(self.actors.id(slot))
    }

    /// Each body that stands on a solid, and that solid.
    pub fn riders(&self) -> impl Iterator<Item = (Slot, Slot)> {
        self.sim.physics.riders(self)
    }

    /// The maps that take part in the game.
    pub fn levels(&self) -> impl Iterator<Item = (Slot, &Level)> {
        self.sim.maps.levels(self)
    }

    /// The seconds that a map's animated tiles have played for.
    pub fn map_time(&self, slot: Slot) -> f64 {
        self.sim.maps.map_time(self, slot)
    }

    /// The maps, with the cells that scripts have changed.
    pub fn maps(&self) -> &super::maps::Maps {
        &self.sim.maps
    }

    /// Visits each box of a tile that touches an area of the stage.
    pub fn tiles_in<'a>(&'a self, area: Rect, only_blocking: bool, visit: impl FnMut(TileBox<'a>)) {
        self.sim.maps.tiles_in(self, area, only_blocking, visit);
    }

    /// The point of the stage that the `at` of a `go` means.
    pub fn place_named(&self, at: &str) -> Option<Vec2> {
        place_named(&self.sim, at)
    }

    /// The game's ticks and seconds since it began, through every scene change.
    pub fn game_clock(&self) -> (u64, f64) {
        (self.persistence.game_ticks(self), self.persistence.game_time(self))
    }

    /// The number that a bare name means to an actor: its var, else a global, else its key.
    pub fn number_named(&self, slot: Slot, name: &str) -> Option<f64> {
        match self.variables.location_named(&self.sim.stage, slot, name)? {
            Location { target: Target::Key(key), .. } => self.sim.key(slot, key).as_number(),
            Location { target: Target::Var(name), actor: None, .. } => {
                self.variables.globals()[self.variables.global_place(name).ok()?].value.as_number()
            }
            Location { target: Target::Var(name) | Target::Wear(name), .. } => {
                self.actors.vars.at(slot)[self.definition(slot).var(name)?].as_number()
            }
        }
    }
}

/// For the controls of a touch screen.
#[cfg(any(test, feature = "web"))]
impl World {
    /// What is left of the scripts that an actor has under way.
    pub fn ahead_of(&self, slot: Slot) -> Vec<super::Ahead> {
        self.scripts.ahead_of(&self.scene.code, slot)
    }

    /// Whether a condition holds for an actor, between two ticks. It must be one that draws no random number.
    pub fn holds_for(&mut self, slot: Slot, condition: &Expr) -> Result<bool, Failure> {
        self.sim.budget.begin_tick();
        self.runner().evaluator().holds(condition, &Scope::of(slot))
    }
}
