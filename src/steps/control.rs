//! Movement by the player.

use super::Register;
use super::timing::SPEED;
use crate::math::Vec2;
use crate::script::{Declaration, Failure, Kind, Parameter, Spellings};
use crate::source::Name;
use crate::world::{Context, Progress, Simulation, Start, Step, sideways};

pub const WAYS: [&str; 4] = ["left", "right", "up", "down"];
pub const JUMP: &str = "jump 跳躍 跳跃 跳";
/// How long after leaving the floor a jump still works, and how long before landing one is remembered.
const GRACE: f64 = 0.1;

pub fn register(steps: &mut impl Register) {
    let action = |names, help| Parameter::new(names, Kind::Action, help);
    let help = "Moves with the input: every way, or along the floor with jumps for a body under gravity. \
        Once any direction is given an action, the others have none.";
    let control = Declaration::endless("control 操控 控制", help)
        .with(SPEED)
        .with(action("left 左", "The action that moves it left."))
        .with(action("right 右", "The action that moves it right."))
        .with(action("up 上", "The action that moves it up."))
        .with(action("down 下", "The action that moves it down."))
        .with(action(
            JUMP,
            "The action that jumps. Unless given: `jump` of `[input]`, else `up`, space and `pad.a`.",
        ))
        .with(Parameter::new("height 高度 高", Kind::Size, "How high it jumps.").or("80"))
        .with(Parameter::new(
            "hop 小跳",
            Kind::Size,
            "How high it still rises once the button is let go; all the way unless given.",
        ));
    steps.add(control, Control);
}

struct Control;

#[derive(Clone, Copy)]
struct Controls {
    /// In the order of [`WAYS`].
    ways: [Option<Name>; 4],
    jump: Jump,
    speed: Option<f64>,
    height: f64,
    hop: Option<f64>,
    /// When it last stood, and when a jump was last asked for.
    stood: f64,
    asked: f64,
    /// Whether it is on its way up from a jump.
    is_rising: bool,
}

#[derive(Clone, Copy)]
enum Jump {
    Given(Option<Name>),
    Usual,
}

impl Jump {
    fn is(self, sim: &Simulation, test: fn(&Simulation, Name) -> bool) -> bool {
        let Self::Given(action) = self else {
            return match Spellings(JUMP)
                .all()
                .map(Name::exact)
                .find(|name| sim.stage.scene.actions.contains_key(name))
            {
                Some(own) => test(sim, own),
                None => ["up", "space", "pad.a"].into_iter().any(|action| test(sim, Name::exact(action))),
            };
        };
        action.is_some_and(|action| test(sim, action))
    }
}

impl Step for Control {
    type State = Controls;

    fn start(&self, start: &mut Start<'_>) -> Result<Controls, Failure> {
        let given = |name: &str| start.value(name).as_text().map(Name::new);
        let is_custom = WAYS.into_iter().any(|way| given(way).is_some());
        let ways = WAYS
            .map(|way| if is_custom || start.is_given(way) { given(way) } else { Some(Name::exact(way)) });
        let jump = match (start.is_given("jump"), is_custom) {
            (true, _) => Jump::Given(given("jump")),
            (false, true) => Jump::Given(given("up")),
            (false, false) => Jump::Usual,
        };
        let (speed, height, hop) = (start.given("speed"), start.number("height"), start.given("hop"));
        Ok(Controls { ways, jump, speed, height, hop, stood: f64::MIN, asked: f64::MIN, is_rising: false })
    }

    fn advance(&self, controls: &mut Controls, context: &mut Context<'_>) -> Result<Progress, Failure> {
        if context.delta() == 0.0 {
            return Ok(Progress::STILL);
        }
        let (sim, slot) = (&*context.sim, context.slot);
        let [left, right, up, down] = controls
            .ways
            .map(|way| f64::from(u8::from(way.is_some_and(|way| sim.hears(slot) && sim.is_held(way)))));
        let mut way = Vec2::new(right - left, down - up);
        if let Some(up) = sim.stage.up(slot) {
            way = sideways(up) * way.dot(sideways(up));
            controls.jump(context, up);
        }
        let distance = controls.speed.unwrap_or(context.speed()) * context.delta();
        Ok(Progress::moved(way.unit().unwrap_or_default() * distance))
    }
}

impl Controls {
    fn jump(&mut self, context: &mut Context<'_>, up: Vec2) {
        let (now, slot, sim) = (context.time, context.slot, &mut *context.sim);
        let velocity = sim.stage.stage_velocity(slot);
        let (rise, gravity) = (velocity.dot(up), sim.stage.gravity(slot).length());
        if sim.physics.footing(&sim.stage, slot).on_floor {
            self.stood = now;
        }
        if sim.hears(slot) && self.jump.is(sim, Simulation::is_pressed) {
            self.asked = now;
        }
        self.is_rising &= rise > 0.0;
        let speed_for = |height: f64| (2.0 * gravity * height).sqrt();
        let wanted = match self.hop {
            _ if now - self.stood.min(self.asked) <= GRACE + 1e-9 => {
                (self.stood, self.asked, self.is_rising) = (f64::MIN, f64::MIN, true);
                rise.max(speed_for(self.height))
            }
            Some(hop) if self.is_rising && !self.jump.is(sim, Simulation::is_held) => {
                self.is_rising = false;
                rise.min(speed_for(hop))
            }
            _ => return,
        };
        sim.stage.set_stage_velocity(slot, velocity + up * (wanted - rise));
    }
}
