//! The step `reach`, which bends a limb and its parents so that the limb's end touches a point.
//!
//! Two joints have an exact answer: the elbow lies where the circles round the shoulder and the goal cross, on the
//! side to which it was bent at the start. With more joints, each further one is first turned to aim the end at the
//! goal, and the last two then do the rest; a few rounds of that settle. All of it is worked out on the stage and only
//! ever changes `rotation`, so it holds however the doll is turned, scaled, flipped or dressed.

use smallvec::SmallVec;

use super::Register;
use crate::math::Vec2;
use crate::scene::Shape;
use crate::script::{Declaration, Failure, Form, Kind, Parameter, Special};
use crate::source::Name;
use crate::world::{Context, Progress, ROOT, Simulation, Slot, Start, Step, Who};

const MOST_JOINTS: usize = 16;
const ROUNDS: usize = 12;
/// So near is touching, in pixels.
const NEAR: f64 = 1e-3;

pub fn register(steps: &mut impl Register) {
    let point = "A point of the stage; or `mouse` or an actor, which it follows.";
    let tip =
        "The end, in the limb's own coordinates. Otherwise it is the limb's `point.tip`, or its far end.";
    let reach = Declaration::motion(
        "reach 伸向 伸手",
        "Bends a limb and its parents so that its end touches a point.",
    )
    .with(Parameter::new("point 目標 目标 to who", Kind::Who, point).required())
    .with(Parameter::new("joints 關節 关节", Kind::Count, "How many turn, from 1 to 16.").or("2"))
    .with(Parameter::new("tip 末端", Kind::Vector, tip))
    .with(Parameter::new(
        "bend 彎向 弯向",
        Kind::Number,
        "1 bends the last joint clockwise and -1 the other way.",
    ));
    steps.add(reach.ordered(), Reach);
}

struct Reach;

#[derive(Clone, Copy)]
struct Reaching {
    /// Nothing for a list, which the step keeps.
    who: Option<Who>,
    /// Any other point is where it was at the start.
    follows_mouse: bool,
    joints: usize,
    tip: Option<Vec2>,
    /// As the doll itself sees it, so that a flip mirrors it.
    bend: Option<f64>,
}

impl Step for Reach {
    type State = Reaching;

    fn start(&self, start: &mut Start<'_>) -> Result<Reaching, Failure> {
        let joints = start.number("joints") as usize;
        if !(1..=MOST_JOINTS).contains(&joints) {
            let message = format!("`joints` must be from 1 to the limit of {MOST_JOINTS}");
            return Err(Failure::new(message, "an arm with a forearm has 2"));
        }
        let (tip, bend) = (start.value("tip").as_vector(), start.given("bend").map(f64::signum));
        let written = start.written[0].as_ref().map(|point| &point.form);
        let follows_mouse = matches!(written, Some(Form::Special(Special::Mouse)));
        Ok(Reaching { follows_mouse, who: start.who_to_follow("point")?, joints, tip, bend })
    }

    fn advance(&self, reaching: &mut Reaching, context: &mut Context<'_>) -> Result<Progress, Failure> {
        if reaching.follows_mouse {
            let sim = &*context.sim;
            reaching.who = Some(Who::Point(sim.camera.mouse_for(&sim.stage, &sim.input, context.slot)));
        }
        let (limb, who) = (context.slot, reaching.who.map_or_else(|| context.nearest_kept(), Ok)?);
        let Some(goal) = context.evaluator().whereabouts(limb, who)? else { return Ok(Progress::STILL) };
        let tip = reaching.tip.unwrap_or_else(|| far_end(context.sim, limb));
        // Turning a hand whose end is its own middle would move nothing, so that is no joint.
        let chain = context.sim.stage.actors.lineage(limb).skip(usize::from(tip == Vec2::ZERO));
        let joints: SmallVec<[Slot; 4]> = chain.filter(|&slot| slot != ROOT).take(reaching.joints).collect();
        let mut arm = Arm { sim: context.sim, limb, tip, goal };
        for _ in 0..if joints.len() > 1 { ROUNDS } else { 1 } {
            let before = arm.end();
            if (before - goal).length() < NEAR {
                break;
            }
            match joints[..] {
                [elbow, shoulder, ref further @ ..] => {
                    let bend = *reaching.bend.get_or_insert_with(|| arm.bend(elbow, shoulder));
                    further.iter().rev().for_each(|&joint| arm.aim(joint));
                    arm.fold(elbow, shoulder, bend);
                }
                [only] => arm.aim(only),
                [] => {}
            }
            if (arm.end() - before).length() < NEAR {
                break;
            }
        }
        Ok(Progress::STILL)
    }
}

/// A limb's `point.tip`, the last point of a line, or else the middle of the side that is furthest from its anchor.
fn far_end(sim: &Simulation, limb: Slot) -> Vec2 {
    let (stage, look) = (&sim.stage, sim.stage.look(limb));
    if let Some((point, _)) = ["tip", "末端"].into_iter().find_map(|name| stage.point(limb, Name::new(name)))
    {
        return point;
    }
    if let (Some(Shape::Line), Some(&last)) = (look.shape, look.points.last()) {
        return last;
    }
    let (middle, half) = (stage.extent(limb).centre(), stage.extent(limb).size() * 0.5);
    if middle.length() < NEAR {
        Vec2::ZERO
    } else if middle.x.abs() > middle.y.abs() {
        Vec2::new(middle.x + half.x.copysign(middle.x), middle.y)
    } else {
        Vec2::new(middle.x, middle.y + half.y.copysign(middle.y))
    }
}

/// A limb with its parents, on the stage.
struct Arm<'a> {
    sim: &'a mut Simulation,
    limb: Slot,
    tip: Vec2,
    goal: Vec2,
}

impl Arm<'_> {
    fn end(&self) -> Vec2 {
        self.sim.stage.transform(self.limb).point(self.tip)
    }

    fn place(&self, joint: Slot) -> Vec2 {
        self.sim.stage.world_position(joint)
    }

    /// −1 where a joint is mirrored, so that its clockwise is the stage's anticlockwise.
    fn handedness(&self, joint: Slot) -> f64 {
        self.sim.stage.parent_transform(joint).determinant().signum()
    }

    /// Turns a joint so that what lies toward `from` comes to lie toward `to`.
    fn turn(&mut self, joint: Slot, from: Vec2, to: Vec2) {
        let (stage, place) = (&self.sim.stage, self.place(joint));
        let (from, to) = (stage.in_parent(joint, from - place), stage.in_parent(joint, to - place));
        let degrees = (to.angle() - from.angle() + 180.0).rem_euclid(360.0) - 180.0;
        if from.length() > NEAR && to.length() > NEAR && degrees.is_finite() {
            *self.sim.stage.actors.rotation.at_mut(joint) += degrees;
        }
    }

    fn aim(&mut self, joint: Slot) {
        self.turn(joint, self.end(), self.goal);
    }

    /// Which way the elbow is bent now; clockwise if it is straight.
    fn bend(&self, elbow: Slot, shoulder: Slot) -> f64 {
        let (upper, lower) = (self.place(elbow) - self.place(shoulder), self.end() - self.place(elbow));
        if (upper.x * lower.y - upper.y * lower.x) * self.handedness(elbow) < -NEAR { -1.0 } else { 1.0 }
    }

    fn fold(&mut self, elbow: Slot, shoulder: Slot, bend: f64) {
        let (base, middle) = (self.place(shoulder), self.place(elbow));
        let (upper, lower, way) =
            ((middle - base).length(), (self.end() - middle).length(), self.goal - base);
        if let Some(forward) = way.unit() {
            let distance = way.length();
            let along = ((upper * upper - lower * lower + distance * distance) / (2.0 * distance))
                .max(-upper)
                .min(upper);
            let aside = (upper * upper - along * along).sqrt() * bend * self.handedness(elbow);
            self.turn(shoulder, middle, base + forward * along + Vec2::new(forward.y, -forward.x) * aside);
        }
        self.aim(elbow);
    }
}
