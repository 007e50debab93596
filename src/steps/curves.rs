//! Motions along circles and waves.

use super::Register;
use super::timing::since;
use crate::math::Vec2;
use crate::script::{Declaration, FOR, Failure, Kind, Parameter};
use crate::world::{Progress, Routine, Start};

pub fn register(steps: &mut impl Register) {
    let round = |names, help| {
        Declaration::motion(names, help)
            .with(Parameter::new("radius 半徑 半径", Kind::Distance, "Of the circle.").or("70"))
            .with(Parameter::new("start 起點 起点", Kind::Angle, "Where on the circle it begins, clockwise from the right.").or("0"))
            .with(Parameter::new("speed 速率 速度", Kind::Spin, "Clockwise; negative goes the other way. With both `turns` and `for`, only its sign counts.").or("180deg/s"))
            .with(Parameter::new("turns 圈數 圈数", Kind::Number, "How many times round; one unless it is the script's last step.").bounds())
            .with(FOR)
    };
    steps.add(
        round("circle 圓周運動 圆周运动 繞圈 绕圈", "Goes round the place where the actor stands."),
        Circle { jumps: true },
    );
    steps.add(
        round(
            "arc 弧線運動 弧线运动 弧線 弧线",
            "Goes round a circle that passes through where the actor stands.",
        ),
        Circle { jumps: false },
    );
    let wave = Declaration::motion("wave 波動 波动", "Sways to and fro. Join it to another motion with `+`.")
        .with(Parameter::new("amplitude 振幅 height", Kind::Distance, "How far to each side.").or("20"))
        .with(Parameter::new("period 週期 周期", Kind::Time, "The time of one whole sway.").or("1s"))
        .with(
            Parameter::new("direction 方向", Kind::Direction, "The side that it goes to first.").or("down"),
        );
    steps.add(wave, Wave);
}

struct Circle {
    /// Whether the actor's place is the centre, from which it jumps onto the circle.
    jumps: bool,
}

#[derive(Clone, Copy)]
struct Orbit {
    radius: f64,
    start: f64,
    speed: f64,
    last: Vec2,
}

impl Routine for Circle {
    type State = Orbit;
    const GOES_ROUND: bool = true;

    fn start(&self, start: &mut Start<'_>) -> Result<Orbit, Failure> {
        let sweep = 360.0 * start.given("turns").unwrap_or(1.0);
        let speed = match (start.given("turns"), start.given("for")) {
            (Some(_), Some(seconds)) if seconds > 0.0 => sweep / seconds,
            _ => start.number("speed").abs() * sweep.signum(),
        } * start.number("speed").signum();
        start.lasts(if sweep == 0.0 { 0.0 } else { (sweep / speed).abs() });
        let (radius, start) = (start.number("radius"), start.number("start"));
        let last = if self.jumps { Vec2::ZERO } else { (Vec2::from_angle(start) * radius).snapped() };
        Ok(Orbit { radius, start, speed, last })
    }

    #[inline(always)]
    fn angle(&self, orbit: &Orbit, time: f64) -> f64 {
        orbit.start + orbit.speed * time
    }

    #[inline(always)]
    fn advance_to(&self, orbit: &mut Orbit, unit: Vec2) -> Progress {
        Progress::moved(since(&mut orbit.last, (unit * orbit.radius).snapped()))
    }
}

struct Wave;

#[derive(Clone, Copy)]
struct Sway {
    reach: Vec2,
    /// Degrees a second.
    speed: f64,
    last: Vec2,
}

impl Routine for Wave {
    type State = Sway;
    const GOES_ROUND: bool = true;

    fn start(&self, start: &mut Start<'_>) -> Result<Sway, Failure> {
        if start.number("period") == 0.0 {
            return Err(Failure::new("a wave's `period` cannot be 0", "write it like `wave(20, 0.5s)`"));
        }
        let reach = start.vector("direction") * start.number("amplitude");
        Ok(Sway { reach, speed: 360.0 / start.number("period"), last: Vec2::ZERO })
    }

    #[inline(always)]
    fn angle(&self, sway: &Sway, time: f64) -> f64 {
        sway.speed * time
    }

    #[inline(always)]
    fn advance_to(&self, sway: &mut Sway, unit: Vec2) -> Progress {
        Progress::moved(since(&mut sway.last, (sway.reach * unit.y).snapped()))
    }
}
