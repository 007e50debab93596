//! Steps that change something over time without moving the actor, or just let time pass.

use super::timing::{EASE, Timing, since};
use super::{Register, tween_lists};
use crate::math::{Affine, Color, Vec2};
use crate::scene::{Key, Target};
use crate::script::{Declaration, FOR, Failure, Kind, Parameter, Value};
use crate::source::Span;
use crate::world::{Context, Location, Progress, ROOT, Simulation, Start, Step};

pub fn register(steps: &mut impl Register) {
    let speed = Parameter::new("speed 速率 速度", Kind::Spin, "Clockwise.").or("180deg/s");
    let angle = Parameter::new("angle 角度", Kind::Angle, "Clockwise.").required();
    let turn = Declaration::bounded("turn 轉向 转向 轉 转", "Turns the actor, and its `direction` with it.");
    steps.add(turn.with(angle).with(speed.clone()).with(FOR).with(EASE), Turn { steers: true });
    steps.add(
        Declaration::endless("spin 自轉 自转 旋轉 旋转", "Keeps changing the actor's `rotation`.")
            .with(speed),
        Turn { steers: false },
    );
    let tween = Declaration::bounded("tween 漸變 渐变", "Changes a number, vector or colour bit by bit.")
        .with(Parameter::new("key 屬性 属性", Kind::Place, "A key or var, also of another actor.").required())
        .with(Parameter::new("to 目標 目标", Kind::Any, "The value to end at.").required());
    steps.add(tween.with(FOR.or("1s")).with(EASE).ordered(), Tween);
    let wait = Declaration::bounded("wait 等待", "Lets time pass, or waits for a condition or an event.")
        .with(Parameter::new("time 時間 时间 for", Kind::Time, "How long; a second unless given."))
        .with(Parameter::new(
            "until 直到",
            Kind::Condition,
            "Tested every tick. An event counts if it comes after the wait began.",
        ));
    steps.add(wait.rivals(&["time", "until"]), Wait);
}

struct Wait;

impl Step for Wait {
    type State = ();

    fn start(&self, start: &mut Start<'_>) -> Result<(), Failure> {
        start.lasts(start.given("time").unwrap_or(1.0));
        Ok(())
    }
}

struct Turn {
    steers: bool,
}

#[derive(Clone, Copy)]
struct Turning {
    timing: Timing,
    whole: f64,
    done: f64,
}

impl Step for Turn {
    type State = Turning;

    fn start(&self, start: &mut Start<'_>) -> Result<Turning, Failure> {
        let speed = start.number("speed");
        let timing = match start.given("angle") {
            Some(angle) => Timing::over(start, angle, speed)?,
            None => Timing::open(start),
        };
        Ok(Turning { timing, whole: start.given("angle").unwrap_or(speed * timing.seconds()), done: 0.0 })
    }

    #[inline]
    fn advance(&self, turning: &mut Turning, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let degrees = since(&mut turning.done, turning.timing.part(turning.whole, context.time()));
        let (actors, slot) = (&mut context.sim.stage.actors, context.slot);
        let rotation = actors.rotation.get(slot) + degrees;
        if !rotation.is_finite() {
            return Err(Failure::not_finite());
        }
        actors.rotation.set(slot, rotation);
        if self.steers {
            actors
                .direction
                .set(slot, Affine::new(Vec2::ZERO, degrees, Vec2::ONE).vector(actors.direction.get(slot)));
        }
        Ok(Progress::STILL)
    }
}

struct Tween;

#[derive(Clone, Copy)]
struct Change {
    timing: Timing,
    location: Location,
    ends: Ends,
    span: Span,
}

#[derive(Clone, Copy)]
enum Ends {
    Numbers(f64, f64),
    Vectors(Vec2, Vec2),
    Colors(Color, Color),
    /// The step keeps both ends, which are values of this kind. The colour is the actor's own.
    Lists(Kind, Color),
    /// The actor's own position, which moves as under any other motion: by `whole`, of which `done` so far.
    Motion {
        whole: Vec2,
        done: Vec2,
    },
}

impl Step for Tween {
    type State = Change;

    fn start(&self, start: &mut Start<'_>) -> Result<Change, Failure> {
        let location =
            start.location.ok_or_else(|| Failure::new("there is nothing to tween", "name a key or var"))?;
        let (from, to) = (start.evaluator().fetch(location)?, start.value("to"));
        if let Some((kind, color)) = list_at(start.sim, location) {
            let ends = Ends::Lists(kind, color);
            start.keep(Value::list(vec![from, kind.coerce(to.clone())?])?);
            return Ok(Change { timing: Timing::open(start), location, ends, span: start.span });
        }
        let is_own = location.actor == Some(start.sim.stage.actors.id(start.slot)) && location.part.is_none();
        let key = if let Target::Key(key) = location.target { Some(key).filter(|_| is_own) } else { None };
        let motion = |whole: Vec2| Ends::Motion { whole, done: Vec2::ZERO };
        let ends = match (key, &from, to, pair(&from).zip(pair(to))) {
            (Some(Key::X), Value::Number(from), Value::Number(to), _) => motion(Vec2::new(to - from, 0.0)),
            (Some(Key::Y), Value::Number(from), Value::Number(to), _) => motion(Vec2::new(0.0, to - from)),
            (Some(Key::Position), _, _, Some((from, to))) => motion(to - from),
            (_, Value::Number(from), Value::Number(to), _) => Ends::Numbers(*from, *to),
            (_, Value::Color(from), _, _) => {
                Ends::Colors(*from, Kind::Color.coerce(to.clone())?.as_color().unwrap_or(*from))
            }
            (_, _, _, Some((from, to))) => Ends::Vectors(from, to),
            _ => {
                let message = format!("cannot go bit by bit from {} to {}", from.describe(), to.describe());
                return Err(Failure::new(
                    message,
                    "`tween` changes numbers, vectors and colours; `set` changes anything at once",
                ));
            }
        };
        Ok(Change { timing: Timing::open(start), location, ends, span: start.span })
    }

    fn advance(&self, change: &mut Change, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let (timing, time) = (change.timing, context.time());
        let fraction = timing.fraction(time);
        let value = match &mut change.ends {
            Ends::Motion { whole, done } => {
                return Ok(Progress::moved(since(
                    done,
                    Vec2::new(timing.part(whole.x, time), timing.part(whole.y, time)),
                )));
            }
            Ends::Numbers(from, to) => number_between(*from, *to, fraction, change.location)?,
            Ends::Vectors(from, to) => vector_between(*from, *to, fraction)?,
            Ends::Colors(from, to) => Value::Color(from.toward(*to, fraction)),
            Ends::Lists(kind, color) => {
                let [from, to] = context.kept().items() else { return Ok(Progress::STILL) };
                tween_lists::between(*kind, from, to, fraction, *color).ok_or_else(Failure::not_finite)?
            }
        };
        match context.evaluator().store(change.location, value, change.span) {
            Err(failure) if failure.is_absent() => Ok(Progress::STILL),
            outcome => outcome.map(|()| Progress::STILL),
        }
    }
}

/// The value so far along from one to the other; nothing for values that cannot go bit by bit.
pub fn between(
    sim: &Simulation,
    from: &Value,
    to: &Value,
    fraction: f64,
    location: Location,
) -> Option<Result<Value, Failure>> {
    if let Some((kind, color)) = list_at(sim, location) {
        return tween_lists::between(kind, from, &kind.coerce(to.clone()).ok()?, fraction, color).map(Ok);
    }
    Some(match (from, to) {
        (Value::Number(from), Value::Number(to)) => number_between(*from, *to, fraction, location),
        (Value::Color(from), _) => {
            Ok(Value::Color(from.toward(Kind::Color.coerce(to.clone()).ok()?.as_color()?, fraction)))
        }
        _ => vector_between(pair(from)?, pair(to)?, fraction),
    })
}

/// For a key whose value is a list of numbers and colours: its kind, and the colour of the actor that has it.
fn list_at(sim: &Simulation, location: Location) -> Option<(Kind, Color)> {
    let (Target::Key(key), None) = (location.target, location.part) else { return None };
    let (kind, stage) = (key.declaration().kind, &sim.stage);
    if !kind.is_list_with_colors() {
        return None;
    }
    let holder = location.actor.and_then(|actor| stage.actors.find(actor)).unwrap_or(ROOT);
    Some((kind, stage.first_color_of_gradient(holder)))
}

fn pair(value: &Value) -> Option<Vec2> {
    Kind::Pair.coerce(value.clone()).ok()?.as_vector()
}

pub fn along(from: f64, to: f64, fraction: f64) -> f64 {
    if fraction == 1.0 { to } else { from + (to - from) * fraction }
}

fn number_between(from: f64, to: f64, fraction: f64, location: Location) -> Result<Value, Failure> {
    let number = along(from, to, fraction);
    // A curve that overshoots must not take a size below zero.
    Value::finite(if is_size(location) { number.max(0.0) } else { number })
}

fn vector_between(from: Vec2, to: Vec2, fraction: f64) -> Result<Value, Failure> {
    Value::vector(Vec2::new(along(from.x, to.x, fraction), along(from.y, to.y, fraction)))
}

fn is_size(location: Location) -> bool {
    matches!(location.target, Target::Key(key) if key.declaration().kind == Kind::Size || key == Key::Trail)
}
