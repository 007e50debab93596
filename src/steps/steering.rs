//! Movement toward and away from others, and at random.

use super::Register;
use super::timing::SPEED;
use crate::math::Vec2;
use crate::script::{Declaration, Failure, Kind, Parameter};
use crate::world::{Context, Heading, Progress, Start, Step, Who, sideways};

/// How long `chase` keeps to a way before it looks for a better one.
const PLAN_LASTS: f64 = 0.25;
/// The most turns that `chase` and `wander` take in a tick.
const MOST_TURNS: usize = 4;

pub fn register(steps: &mut impl Register) {
    const WHO: Parameter = Parameter::new(
        "who 對象 对象",
        Kind::Who,
        "An actor, the nearest with a tag or in a list, or a point such as `mouse`.",
    )
    .required();
    let chase = Declaration::endless("chase 追逐 追", "Moves toward another actor, while there is one.")
        .with(WHO)
        .with(SPEED)
        .with(Parameter::new("within 距離 距离", Kind::Size, "How near is near enough.").or("0"))
        .with(Parameter::new(
            "around 繞路 绕路",
            Kind::Flag,
            "Whether it finds a way round solids. A body does unless it feels gravity.",
        ));
    steps.add(chase.ordered(), Chase);
    let flee = Declaration::endless("flee 逃離 逃离 逃", "Moves away from another actor.")
        .with(WHO)
        .with(SPEED)
        .with(Parameter::new("within 距離 距离", Kind::Size, "It flees only while it is nearer than this."));
    steps.add(flee.ordered(), Flee);
    let aim = Declaration::endless(
        "aim 瞄準 瞄准",
        "Turns `direction` and `rotation` toward another actor. `for=0` does so once.",
    )
    .with(WHO)
    .with(Parameter::new("speed 速率 速度", Kind::Spin, "How fast it can turn; at once unless given."))
    .with(Parameter::new("rotate 旋轉 旋转", Kind::Flag, "When false, only `direction` turns.").or("true"));
    steps.add(aim.ordered(), Aim);
    let wander = Declaration::endless(
        "wander 漫遊 漫游 遊蕩 游荡",
        "Moves on, and now and then takes a direction at random.",
    )
    .with(SPEED)
    .with(
        Parameter::new("every 每隔 每", Kind::Time, "How long it keeps to a direction, on average.").or("1s"),
    );
    steps.add(wander, Wander);
}

#[derive(Clone, Copy)]
struct Pursuit {
    /// Nothing for a list, which the step keeps.
    who: Option<Who>,
    speed: Option<f64>,
    within: Option<f64>,
}

impl Pursuit {
    fn of(start: &mut Start<'_>) -> Result<Self, Failure> {
        Ok(Self {
            who: start.who_to_follow("who")?,
            speed: start.given("speed"),
            within: start.given("within"),
        })
    }

    /// Whom it is about now.
    fn who(&self, context: &mut Context<'_>) -> Result<Who, Failure> {
        self.who.map_or_else(|| context.nearest_kept(), Ok)
    }

    /// How far it can go in the time that is passing.
    fn stride(&self, context: &Context<'_>) -> f64 {
        self.speed.unwrap_or(context.speed()) * context.delta()
    }
}

/// From the actor to a point of the stage, in the coordinates of its `x` and `y`.
fn way_to(context: &Context<'_>, point: Vec2) -> Vec2 {
    context.sim.stage.to_parent(context.slot, point) - context.position()
}

/// What is left of a displacement for a body that can only walk.
pub(super) fn walked(context: &Context<'_>, way: Vec2) -> Vec2 {
    let (sim, slot) = (&*context.sim, context.slot);
    let along = sim.stage.up(slot).and_then(|up| sim.stage.in_parent(slot, sideways(up)).unit());
    along.map_or(way, |along| along * way.dot(along))
}

pub(super) fn at_most(way: Vec2, length: f64) -> Vec2 {
    if way.length() <= length { way } else { way.unit().unwrap_or_default() * length }
}

struct Chase;

#[derive(Clone, Copy)]
struct Chasing {
    pursuit: Pursuit,
    around: Option<bool>,
    /// Where it is heading, and when that was settled.
    plan: Option<(Heading, f64)>,
    /// The version of the maps' solids that it last planned among.
    solids: u64,
}

impl Step for Chase {
    type State = Chasing;

    fn start(&self, start: &mut Start<'_>) -> Result<Chasing, Failure> {
        let around = start.is_given("around").then(|| start.value("around").is_true());
        Ok(Chasing { pursuit: Pursuit::of(start)?, around, plan: None, solids: 0 })
    }

    fn advance(&self, chasing: &mut Chasing, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let (slot, pursuit) = (context.slot, chasing.pursuit);
        let who = pursuit.who(context)?;
        let Some(goal) = context.evaluator().whereabouts(slot, who)? else {
            return Ok(Progress::STILL);
        };
        let (way, stride) = (walked(context, way_to(context, goal)), pursuit.stride(context));
        let left = way.length() - pursuit.within.unwrap_or(0.0);
        if stride == 0.0 || left <= 1e-9 {
            return Ok(Progress::STILL);
        }
        let goes_round =
            chasing.around.unwrap_or(context.sim.stage.is_body(slot) && context.sim.stage.up(slot).is_none());
        let solids = context.sim.maps.solids_version();
        let is_stale = solids != chasing.solids
            || chasing.plan.is_none_or(|(_, since)| context.time() - since >= PLAN_LASTS);
        if goes_round && is_stale {
            let prey = context.sim.stage.find(&mut context.sim.budget, slot, who)?;
            let sim = &mut *context.sim;
            if let Some(heading) = sim.physics.find_way(&sim.stage, &sim.maps, slot, goal, prey) {
                (chasing.plan, chasing.solids) = (Some((heading, context.time())), solids);
            }
        }
        Ok(Progress::moved(match chasing.plan {
            Some((Heading::Via(corner), _)) => {
                let way = walked(context, way_to(context, corner));
                // It plans again on reaching a corner, but not in every tick while it waits at a dead end.
                if (1e-3..=stride).contains(&way.length()) {
                    chasing.plan = None;
                }
                at_most(way, stride)
            }
            None if goes_round => Vec2::ZERO,
            _ => at_most(way, stride.min(left)),
        }))
    }
}

struct Flee;

impl Step for Flee {
    type State = Pursuit;

    fn start(&self, start: &mut Start<'_>) -> Result<Pursuit, Failure> {
        Pursuit::of(start)
    }

    fn advance(&self, pursuit: &mut Pursuit, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let (slot, who) = (context.slot, pursuit.who(context)?);
        let Some(danger) = context.evaluator().whereabouts(slot, who)? else {
            return Ok(Progress::STILL);
        };
        let away = -way_to(context, danger);
        let left = pursuit.within.map_or(f64::INFINITY, |within| (within - away.length()).max(0.0));
        let heading = walked(context, away).unit().unwrap_or_else(|| context.direction());
        Ok(Progress::moved(heading * pursuit.stride(context).min(left)))
    }
}

struct Aim;

impl Step for Aim {
    type State = (Pursuit, bool);

    fn start(&self, start: &mut Start<'_>) -> Result<Self::State, Failure> {
        Ok((Pursuit::of(start)?, start.value("rotate").is_true()))
    }

    fn advance(
        &self,
        (pursuit, rotates): &mut Self::State,
        context: &mut Context<'_>,
    ) -> Result<Progress, Failure> {
        let (slot, who) = (context.slot, pursuit.who(context)?);
        let target = context.evaluator().whereabouts(slot, who)?;
        let Some(mut heading) = target.and_then(|target| way_to(context, target).unit()) else {
            return Ok(Progress::STILL);
        };
        if let Some(speed) = pursuit.speed {
            let (now, most) = (context.direction().angle(), (speed * context.delta()).abs());
            let turn = (heading.angle() - now + 180.0).rem_euclid(360.0) - 180.0;
            heading = if turn.abs() > most { Vec2::from_angle(now + most.copysign(turn)) } else { heading };
        }
        context.sim.stage.steer(slot, heading);
        if *rotates {
            context.sim.stage.actors.rotation.set(slot, heading.angle());
        }
        Ok(Progress::STILL)
    }
}

struct Wander;

#[derive(Clone, Copy)]
struct Wandering {
    speed: Option<f64>,
    every: f64,
    next_turn: f64,
}

impl Step for Wander {
    type State = Wandering;

    fn start(&self, start: &mut Start<'_>) -> Result<Wandering, Failure> {
        Ok(Wandering { speed: start.given("speed"), every: start.number("every"), next_turn: 0.0 })
    }

    fn advance(&self, wandering: &mut Wandering, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let (mut time, mut way) = (context.time() - context.delta(), Vec2::ZERO);
        for _ in 0..MOST_TURNS {
            if wandering.next_turn > context.time() {
                break;
            }
            let turn = wandering.next_turn.max(time);
            way += context.direction() * (turn - time);
            let heading = Vec2::from_angle(360.0 * context.random());
            context.sim.stage.steer(context.slot, walked(context, heading));
            (time, wandering.next_turn) = (turn, turn + wandering.every * (0.5 + context.random()));
        }
        way += context.direction() * (context.time() - time);
        Ok(Progress::moved(way * wandering.speed.unwrap_or(context.speed())))
    }
}
