//! Events that stand as conditions, as in `until(press(jump))`.

use super::Evaluator;
use super::scope::Scope;
use crate::math::Vec2;
use crate::script::{EventKind, Expr, Failure, Kind, Trigger};
use crate::source::Name;
use crate::world::animation::frame_event;
use crate::world::simulation::MOUSE_LEFT;
use crate::world::stage::SLACK;

impl Evaluator<'_> {
    /// The name in a trigger, such as the tag of `hit` or the action of `press`, if it has one.
    pub fn trigger_name(&mut self, trigger: &Trigger, scope: &Scope<'_>) -> Result<Option<Name>, Failure> {
        let name =
            trigger.named_by.as_ref().map_or(Ok(trigger.name), |expr| self.name_of(expr, scope).map(Some))?;
        let (EventKind::Frame, Some(frame)) = (trigger.kind, &trigger.value) else { return Ok(name) };
        let frame = self.number(frame, crate::script::Kind::Count, scope)?;
        Ok(Some(frame_event(name.unwrap_or_default(), frame as u32)))
    }

    /// Whether such an event has been delivered to `scope.me` since `scope.since`.
    fn was_delivered(&mut self, trigger: &Trigger, scope: &Scope<'_>) -> Result<bool, Failure> {
        let (name, me) = (self.trigger_name(trigger, scope)?, self.sim.stage.actors.id(scope.me));
        Ok(self.sim.events.is_news(trigger.kind, me, name, scope.since))
    }

    /// Whether an event that stands as a condition has happened since `scope.since`.
    pub(super) fn has_happened(&mut self, trigger: &Trigger, scope: &Scope<'_>) -> Result<bool, Failure> {
        let is_new = self.sim.events.is_input_after(scope.since);
        match (trigger.kind, &trigger.value) {
            (EventKind::Press | EventKind::Release | EventKind::Click, _) => {
                Ok(is_new && self.is_input(trigger, scope)?)
            }
            (EventKind::Hold, _) => self.is_input(trigger, scope),
            (EventKind::Type, _) => Ok(is_new && !self.sim.typed_for(scope.me).is_empty()),
            (EventKind::Hover, _) => Ok(self.sim.is_hovered(scope.me)),
            (EventKind::When, Some(condition)) => self.holds(condition, scope),
            (EventKind::Every, Some(interval)) => {
                let (ticks, now) = (self.interval(interval, scope)?, self.sim.stage.tick as f64 + SLACK);
                Ok(is_new && (now / ticks).floor() > ((now - 1.0) / ticks).floor())
            }
            (EventKind::Offscreen, _) => {
                Ok(self.sim.camera.distance_off_screen(&self.sim.stage, scope.me) != Vec2::ZERO)
            }
            (EventKind::Hit | EventKind::Leave, _) => {
                let tag = self.trigger_name(trigger, scope)?;
                self.sim.physics.listen_for(&self.sim.stage, scope.me, tag);
                self.was_delivered(trigger, scope)
            }
            (EventKind::Start, _) => Ok(self.sim.stage.tick == 0),
            _ => self.was_delivered(trigger, scope),
        }
    }

    /// Whether the input that a `press`, `release`, `hold` or `click` asks for is there in this tick.
    pub fn is_input(&mut self, trigger: &Trigger, scope: &Scope<'_>) -> Result<bool, Failure> {
        let action = self.trigger_name(trigger, scope)?.unwrap_or(MOUSE_LEFT);
        Ok(match trigger.kind {
            _ if !self.sim.hears(scope.owner) => false,
            EventKind::Press => self.sim.is_pressed(action),
            EventKind::Release => self.sim.is_released(action),
            EventKind::Hold => self.sim.is_held(action),
            _ => self.sim.presses(action).any(|turn| self.sim.is_under(scope.me, turn.mouse)),
        })
    }

    /// In ticks, and at least one.
    pub fn interval(&mut self, interval: &Expr, scope: &Scope<'_>) -> Result<f64, Failure> {
        Ok((self.number(interval, Kind::Time, scope)? * self.sim.stage.scene.rate).max(1.0))
    }
}
