//! Movement by the player.

use super::Register;
use super::timing::SPEED;
use crate::math::Vec2;
use crate::script::{Declaration, Failure, Kind, Parameter, Spellings, Value};
use crate::source::Name;
use crate::world::{Context, Progress, Simulation, Start, Step, sideways};

pub const WAYS: [&str; 4] = ["left", "right", "up", "down"];
pub const JUMP: &str = "jump 跳躍 跳跃 跳";
/// How long after leaving the floor a jump still works, and how long before landing one is remembered.
const GRACE: f64 = 0.1;
/// How long a wall jump carries a body away from the wall, whatever is held.
const KICK_LASTS: f64 = 0.15;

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
        ))
        .with(Parameter::new(
            "accel 加速度 acceleration",
            Kind::Size,
            "The speed that it gains or loses in a second. It starts and stops at once unless given.",
        ))
        .with(Parameter::new("air_jumps 空中跳躍 空中跳跃 多段跳", Kind::Count, "How often it can jump again in the air.").or("0"))
        .with(Parameter::new(
            "wall_jump 蹬牆跳 蹬墙跳",
            Kind::Any,
            "Whether it can jump off a wall that it presses against; or the speed at which it then leaves the wall.",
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
    accel: Option<f64>,
    /// The velocity that the player has given it, in the coordinates of its `x` and `y`.
    run: Vec2,
    air_jumps: u32,
    air_jumps_left: u32,
    wall_jump: WallJump,
    /// When it last pressed against a wall, and on which side.
    leaned: (f64, i8),
    /// When it last jumped off one.
    kicked: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum WallJump {
    No,
    AtOwnSpeed,
    At(f64),
}

impl WallJump {
    fn of(value: &Value) -> Result<Self, Failure> {
        match *value {
            Value::None | Value::Flag(false) | Value::Number(0.0) => Ok(Self::No),
            Value::Flag(true) => Ok(Self::AtOwnSpeed),
            Value::Number(speed) if speed > 0.0 => Ok(Self::At(speed)),
            _ => Err(Failure::expected("`true`, `false` or a speed", value, "write `wall_jump=true`")),
        }
    }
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
        let air_jumps = start.number("air_jumps") as u32;
        Ok(Controls {
            ways,
            jump,
            speed,
            height,
            hop,
            stood: f64::MIN,
            asked: f64::MIN,
            is_rising: false,
            accel: start.given("accel"),
            run: Vec2::ZERO,
            air_jumps,
            air_jumps_left: air_jumps,
            wall_jump: WallJump::of(start.value("wall_jump"))?,
            leaned: (f64::MIN, 0),
            kicked: f64::MIN,
        })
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
        Ok(Progress::moved(controls.walk(context, way.unit().unwrap_or_default())))
    }
}

impl Controls {
    /// How far it goes in the time that is passing, with the directions held this way.
    fn walk(&mut self, context: &Context<'_>, way: Vec2) -> Vec2 {
        let (speed, delta) = (self.speed.unwrap_or(context.speed()), context.delta());
        if context.time() - self.kicked < KICK_LASTS - 1e-9 {
            return self.run * delta;
        }
        let Some(accel) = self.accel else { return way * (speed * delta) };
        self.stop_at_solids(context);
        let (from, wanted) = (self.run, way * speed);
        let missing = (wanted - from).length();
        // It reaches the speed within the tick or does not, and the distance is exact at any `rate` either way.
        let gaining = if missing <= accel * delta { missing / accel.max(f64::MIN_POSITIVE) } else { delta };
        self.run = if gaining < delta { wanted } else { from + (wanted - from) * (accel * delta / missing) };
        (from + self.run) * (0.5 * gaining) + self.run * (delta - gaining)
    }

    /// It loses the speed with which it has run into something.
    fn stop_at_solids(&mut self, context: &Context<'_>) {
        let (stage, slot) = (&context.sim.stage, context.slot);
        let footing = context.sim.physics.footing(stage, slot);
        let up = stage.up(slot).unwrap_or(Vec2::new(0.0, -1.0));
        let level = f64::from(u8::from(footing.on_ceiling)) - f64::from(u8::from(footing.on_floor));
        for toward in [sideways(up) * f64::from(footing.wall), up * level] {
            self.run -= toward * self.run.dot(toward).max(0.0);
        }
    }

    /// Whether a jump begins now: from the floor, else off a wall, else in the air.
    fn takes_off(&mut self, context: &Context<'_>, up: Vec2) -> bool {
        let now = context.time();
        let is_recent = |time: f64| now - time <= GRACE + 1e-9;
        if !is_recent(self.asked) {
            return false;
        }
        if is_recent(self.stood) {
            return true;
        }
        if self.wall_jump != WallJump::No && is_recent(self.leaned.0) {
            let speed = match self.wall_jump {
                WallJump::At(speed) => speed,
                _ => self.speed.unwrap_or(context.speed()),
            };
            (self.run, self.kicked) = (sideways(up) * (-f64::from(self.leaned.1) * speed), now);
            return true;
        }
        let has_one_left = self.air_jumps_left > 0;
        self.air_jumps_left = self.air_jumps_left.saturating_sub(1);
        has_one_left
    }

    fn jump(&mut self, context: &mut Context<'_>, up: Vec2) {
        let (now, slot, sim) = (context.time, context.slot, &mut *context.sim);
        let velocity = sim.stage.stage_velocity(slot);
        let (rise, gravity) = (velocity.dot(up), sim.stage.gravity(slot).length());
        let footing = sim.physics.footing(&sim.stage, slot);
        if footing.on_floor {
            (self.stood, self.air_jumps_left) = (now, self.air_jumps);
        } else if footing.wall != 0 {
            self.leaned = (now, footing.wall);
        }
        if sim.hears(slot) && self.jump.is(sim, Simulation::is_pressed) {
            self.asked = now;
        }
        self.is_rising &= rise > 0.0;
        let (takes_off, sim) = (self.takes_off(context, up), &mut *context.sim);
        let speed_for = |height: f64| (2.0 * gravity * height).sqrt();
        let wanted = match self.hop {
            _ if takes_off => {
                (self.stood, self.asked, self.leaned.0, self.is_rising) =
                    (f64::MIN, f64::MIN, f64::MIN, true);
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
