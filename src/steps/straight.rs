//! Motions in straight lines.

use super::Register;
use super::timing::{EASE, Reversal, SPEED, Timing, since, speed};
use crate::math::Vec2;
use crate::script::{Declaration, FOR, Failure, Kind, Parameter, Value};
use crate::world::{Context, Progress, Start, Step, flag};

pub fn register(steps: &mut impl Register) {
    let distance = Parameter::new("distance 距離 距离", Kind::Distance, "How far.").bounds();
    let heading = |names, help| {
        Declaration::motion(names, help)
            .with(distance.clone())
            .with(SPEED)
            .with(FOR)
            .with(EASE)
            .rivals(&["distance", "speed", "for"])
    };
    steps.add(
        heading(
            "right 向右運動 向右运动 向右 右",
            "Moves right. Any two of `distance`, `speed` and `for` give the third.",
        ),
        Straight(Some(Vec2::new(1.0, 0.0))),
    );
    steps.add(heading("left 向左運動 向左运动 向左 左", "Moves left."), Straight(Some(Vec2::new(-1.0, 0.0))));
    steps.add(heading("up 向上運動 向上运动 向上 上", "Moves up."), Straight(Some(Vec2::new(0.0, -1.0))));
    steps.add(heading("down 向下運動 向下运动 向下 下", "Moves down."), Straight(Some(Vec2::new(0.0, 1.0))));
    steps.add(
        heading("forward 前進 前进", "Moves in the actor's `direction`, also while that changes."),
        Straight(None),
    );

    let paced = |step: Declaration| step.with(SPEED).with(FOR).with(EASE).rivals(&["speed", "for"]);
    let axis = |names, help| Parameter::new(names, Kind::Distance, help);
    let by = Declaration::bounded("move 移動 移动", "Moves by so much.")
        .with(axis("dx x", "To the right.").or("0"))
        .with(axis("dy y", "Downward.").or("0"));
    steps.add(
        paced(by),
        Shift { way: |start| Vec2::new(start.number("dx"), start.number("dy")), turns_back: true },
    );
    let to = Declaration::bounded("to 移到", "Moves to a place in the parent's coordinates.");
    let to = to.with(axis("x", "It stays as it is unless given.")).with(axis("y", "Likewise."));
    steps.add(
        paced(to),
        Shift {
            turns_back: false,
            way: |start| {
                let here = start.position();
                Vec2::new(start.given("x").unwrap_or(here.x), start.given("y").unwrap_or(here.y)) - here
            },
        },
    );
    let points = Parameter::new(
        "points 頂點 顶点",
        Kind::Points,
        "Each is `(x, y)` in the parent's coordinates; one list of them will do too.",
    )
    .rest();
    steps.add(
        paced(
            Declaration::bounded("path 路徑 路径", "Moves through places, one after another.").with(points),
        ),
        Path,
    );
}

/// Along a fixed heading, or else the actor's own.
struct Straight(Option<Vec2>);

#[derive(Clone, Copy)]
struct Run {
    timing: Timing,
    distance: f64,
    done: f64,
    /// For a run that goes at the actor's `speed` whatever that becomes: the time of its last change.
    paced_since: Option<f64>,
    reversal: Reversal,
}

impl Step for Straight {
    type State = Run;

    fn start(&self, start: &mut Start<'_>) -> Result<Run, Failure> {
        let speed = speed(start);
        let timing = match start.given("distance") {
            Some(distance) => Timing::over(start, distance, speed)?,
            None => Timing::open(start),
        };
        let distance = start.given("distance").unwrap_or(speed * timing.seconds());
        let is_paced =
            ["distance", "speed", "for", "ease"].iter().all(|name| *start.value(name) == Value::None);
        Ok(Run {
            timing,
            distance,
            done: 0.0,
            paced_since: is_paced.then_some(0.0),
            reversal: Reversal::default(),
        })
    }

    #[inline]
    fn advance(&self, run: &mut Run, context: &mut Context<'_>) -> Result<Progress, Failure> {
        if run.paced_since.is_some() && run.distance != context.speed() {
            *run = Run {
                distance: context.speed(),
                done: 0.0,
                paced_since: Some(context.time() - context.delta()),
                ..*run
            };
        }
        let stride = since(
            &mut run.done,
            run.timing.part(run.distance, context.time() - run.paced_since.unwrap_or(0.0)),
        );
        Ok(Progress::moved(match self.0 {
            Some(heading) => run.reversal.apply(heading * stride, context),
            None => {
                context.sim.stage.actors.mark(context.slot, flag::STEERED, true);
                context.direction() * stride
            }
        }))
    }
}

/// By a displacement that is settled at the start.
struct Shift {
    way: fn(&Start<'_>) -> Vec2,
    /// Whether a bounce reverses it, as it does not one that is bound for a place.
    turns_back: bool,
}

#[derive(Clone, Copy)]
struct Leg {
    timing: Timing,
    whole: Vec2,
    done: Vec2,
    reversal: Reversal,
}

impl Step for Shift {
    type State = Leg;

    fn start(&self, start: &mut Start<'_>) -> Result<Leg, Failure> {
        let whole = (self.way)(start);
        let timing = Timing::over(start, whole.length(), speed(start))?;
        Ok(Leg { timing, whole, done: Vec2::ZERO, reversal: Reversal::default() })
    }

    #[inline]
    fn advance(&self, leg: &mut Leg, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let now = Vec2::new(
            leg.timing.part(leg.whole.x, context.time()),
            leg.timing.part(leg.whole.y, context.time()),
        );
        let way = since(&mut leg.done, now);
        Ok(Progress::moved(if self.turns_back { leg.reversal.apply(way, context) } else { way }))
    }
}

struct Path;

#[derive(Clone, Copy)]
struct Walk {
    timing: Timing,
    length: f64,
    origin: Vec2,
    /// The point that it is heading for, and the distance along the path at the one before.
    next: usize,
    behind: f64,
    last: Vec2,
}

impl Step for Path {
    type State = Walk;

    fn start(&self, start: &mut Start<'_>) -> Result<Walk, Failure> {
        // Each argument is one point or a list of them.
        let mut points = Vec::new();
        for argument in start.value("points").items() {
            points.extend_from_slice(Kind::Points.coerce(argument.clone())?.items());
        }
        let origin = start.position();
        let corners = points.iter().filter_map(Value::as_vector);
        let length = std::iter::once(origin)
            .chain(corners.clone())
            .zip(corners)
            .map(|(from, to)| (to - from).length())
            .sum();
        start.keep(Value::list(points)?);
        Ok(Walk {
            timing: Timing::over(start, length, speed(start))?,
            length,
            origin,
            next: 0,
            behind: 0.0,
            last: origin,
        })
    }

    fn advance(&self, walk: &mut Walk, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let (points, origin) = (context.kept().items(), walk.origin);
        let corner =
            |at: usize| at.checked_sub(1).and_then(|at| points.get(at)?.as_vector()).unwrap_or(origin);
        let leg = |next: usize| corner(next + 1) - corner(next);
        let along = walk.length * walk.timing.fraction(context.time());
        while walk.next > 0 && along < walk.behind {
            walk.next -= 1;
            walk.behind -= leg(walk.next).length();
        }
        while walk.next + 1 < points.len() && along >= walk.behind + leg(walk.next).length() {
            walk.behind += leg(walk.next).length();
            walk.next += 1;
        }
        let now = match leg(walk.next).unit() {
            Some(heading) if along != walk.length => {
                (corner(walk.next) + heading * (along - walk.behind)).snapped()
            }
            _ => corner(points.len()),
        };
        Ok(Progress::moved(since(&mut walk.last, now)))
    }
}
