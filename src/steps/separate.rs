//! Steering that keeps a crowd apart.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use super::Register;
use super::steering::{at_most, walked};
use crate::math::{Rect, Vec2};
use crate::script::{Declaration, Failure, Kind, Parameter};
use crate::source::Name;
use crate::world::{Context, Progress, Sought, Start, Step};

pub fn register(steps: &mut impl Register) {
    let separate = Declaration::endless(
        "separate 分散 保持距離 保持距离",
        "Moves away from the others with a tag that are too near. Add it to `chase` for a crowd that does not heap up.",
    )
    .with(Parameter::new("tag 標籤 标签", Kind::Tag, "Whom it keeps away from.").required())
    .with(Parameter::new("distance 距離 距离", Kind::Size, "How far it keeps from them; its own size unless given."))
    .with(Parameter::new("speed 速率 速度", Kind::Speed, "How fast it gives way at most; twice its `speed` unless given."));
    steps.add(separate.ordered(), Separate);
}

struct Separate;

#[derive(Clone, Copy)]
struct Separating {
    tag: Name,
    distance: Option<f64>,
    speed: Option<f64>,
}

impl Step for Separate {
    type State = Separating;

    fn start(&self, start: &mut Start<'_>) -> Result<Separating, Failure> {
        let (distance, speed) = (start.given("distance"), start.given("speed"));
        Ok(Separating { tag: Name::new(start.text("tag")), distance, speed })
    }

    /// It goes half of the way that it is too near each of them, since the other is likely to go the rest.
    fn advance(&self, separating: &mut Separating, context: &mut Context<'_>) -> Result<Progress, Failure> {
        let stride = (separating.speed.unwrap_or(2.0 * context.speed()) * context.delta()).abs();
        if stride == 0.0 {
            return Ok(Progress::STILL);
        }
        let (slot, sim) = (context.slot, &mut *context.sim);
        let distance = separating.distance.unwrap_or_else(|| {
            let size = sim.stage.bounds(slot).size();
            size.x.max(size.y)
        });
        let members = sim.stage.spots(&mut sim.budget, Sought::Tag(separating.tag))?;
        let (here, mut push, mut shares_its_place) = (sim.stage.world_position(slot), Vec2::ZERO, false);
        let cost = sim.stage.each_near(&members, &Rect::new(here, Vec2::ZERO).grown(distance), |other| {
            let (away, is_other) = (here - other.position, other.slot != slot);
            let (is_near, length) = (is_other & (away.dot(away) < distance * distance), away.length());
            shares_its_place |= is_near & (length == 0.0);
            // Working out a share that is not wanted takes less time than a branch that cannot be predicted.
            let share = select_unpredictable(
                is_near & (length > 0.0),
                away * (0.5 * (distance - length) / length),
                Vec2::ZERO,
            );
            // Sums of snapped numbers are exact, so the order in which they are found does not matter.
            push += share.snapped();
            ControlFlow::Continue(())
        });
        sim.budget.spend(cost)?;
        if shares_its_place {
            push += Vec2::from_angle(360.0 * context.random()) * (0.5 * distance);
        }
        let push = context.sim.stage.in_parent(slot, push);
        Ok(Progress::moved(at_most(walked(context, push), stride)))
    }
}
