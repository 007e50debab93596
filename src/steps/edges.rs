//! What happens at the edges of the stage.

use super::Register;
use crate::math::{Rect, Vec2};
use crate::script::{Declaration, Failure, Kind, Parameter};
use crate::source::Name;
use crate::world::{Context, Routine, Simulation, Slot, Start};

pub fn register(steps: &mut impl Register) {
    steps.add(
        Declaration::endless(
            "bounce 反彈 反弹",
            "Mirrors position, velocity and direction when the hitbox crosses the stage's edge outward. A `right`, `left`, `up`, `down` or `move` that is under way turns back.",
        )
        .with(Parameter::new(
            "tag 標籤 标签",
            Kind::Tag,
            "Bounces off the actors and tiles with this tag instead.",
        )),
        Bounce,
    );
    steps.add(
        Declaration::endless(
            "confine 限制 不出界",
            "Keeps the hitbox on the stage, whose edges are then walls and a floor.",
        ),
        Confine,
    );
    steps.add(
        Declaration::endless(
            "wrap 環繞 环绕",
            "Brings the actor back at the far side once its hitbox has left the stage.",
        ),
        Wrap,
    );
}

/// An actor's box measured from the top left of the level, and the level's size.
#[inline]
fn in_arena(sim: &Simulation, slot: Slot) -> (Rect, Vec2) {
    let (bounds, arena) = (sim.stage.bounds(slot), sim.camera.arena(&sim.stage, slot));
    (Rect { min: bounds.min - arena.min, max: bounds.max - arena.min }, arena.size())
}

/// Whether an actor is so far from every edge that its exact bounds are not needed.
#[inline(always)]
fn is_well_within(sim: &Simulation, slot: Slot) -> bool {
    sim.stage.is_well_within(slot, || sim.camera.arena(&sim.stage, slot))
}

struct Bounce;

impl Routine for Bounce {
    type State = Option<Name>;
    const SETTLES: bool = true;

    fn start(&self, start: &mut Start<'_>) -> Result<Option<Name>, Failure> {
        Ok(start.value("tag").as_text().map(Name::new))
    }

    #[inline(always)]
    fn is_settled(&self, tag: &Option<Name>, sim: &Simulation, slot: Slot) -> bool {
        tag.is_none() && is_well_within(sim, slot)
    }

    fn settle(&self, tag: &mut Option<Name>, context: &mut Context<'_>) {
        let (sim, slot) = (&mut *context.sim, context.slot);
        if let Some(tag) = *tag {
            return sim.physics.bounce_off(&mut sim.stage, &sim.maps, &mut sim.effects, slot, tag);
        }
        bounce(sim, slot);
    }
}

fn bounce(sim: &mut Simulation, slot: Slot) {
    let (bounds, size) = in_arena(sim, slot);
    if bounds.min.x >= 0.0 && bounds.min.y >= 0.0 && bounds.max.x <= size.x && bounds.max.y <= size.y {
        return;
    }
    let moved = sim.stage.parent_transform(slot).vector(sim.stage.actors.moved.get(slot));
    // One that was over the edge already goes back only as far as it has just come.
    let excess = |low: f64, high: f64, side: f64, moved: f64| match moved {
        ..0.0 => low.min(0.0).max(moved),
        _ => (high - side).max(0.0).min(moved),
    };
    let over = Vec2::new(
        excess(bounds.min.x, bounds.max.x, size.x, moved.x),
        excess(bounds.min.y, bounds.max.y, size.y, moved.y),
    );
    if over == Vec2::ZERO {
        return;
    }
    let to_stage = sim.stage.parent_transform(slot);
    let Some(back) = to_stage.inverse() else { return };
    // Only what still points outward is mirrored, so that a second `bounce` does not undo the first.
    let inward = |part: f64, over: f64| if part * over > 0.0 { -part } else { part };
    let mirror = |vector: Vec2| {
        let on_stage = to_stage.vector(vector);
        back.vector(Vec2::new(inward(on_stage.x, over.x), inward(on_stage.y, over.y)))
    };
    let (velocity, direction) =
        (mirror(sim.stage.actors.velocity.get(slot)), mirror(sim.stage.direction(slot)));
    let sign = |over: f64| if over == 0.0 { 0.0 } else { over.signum() };
    let share = |over: f64, moved: f64| if over == 0.0 { 0.0 } else { over / moved };
    sim.physics.bend(&sim.stage, slot, 1.0 - share(over.x, moved.x).max(share(over.y, moved.y)));
    sim.stage.actors.velocity.set(slot, velocity);
    sim.stage.actors.moved.set(slot, mirror(sim.stage.actors.moved.get(slot)));
    sim.stage.steer(slot, direction);
    sim.stage.note_rebound(slot, -Vec2::new(sign(over.x), sign(over.y)));
    sim.stage.jump(slot, over * -2.0);
    sim.stage.pay_for_lift(slot, over * -2.0);
}

struct Wrap;

impl Routine for Wrap {
    type State = ();
    const SETTLES: bool = true;

    fn start(&self, _: &mut Start<'_>) -> Result<(), Failure> {
        Ok(())
    }

    #[inline(always)]
    fn is_settled(&self, (): &(), sim: &Simulation, slot: Slot) -> bool {
        is_well_within(sim, slot)
    }

    fn settle(&self, (): &mut (), context: &mut Context<'_>) {
        let (sim, slot) = (&mut *context.sim, context.slot);
        let (bounds, size) = in_arena(sim, slot);
        let moved = sim.stage.parent_transform(slot).vector(sim.stage.actors.moved.get(slot));
        let shift = |low: f64, high: f64, side: f64, moved: f64| match side + high - low {
            round if moved > 0.0 && low > side => -round * ((low - side) / round).ceil(),
            round if moved < 0.0 && high < 0.0 => round * (-high / round).ceil(),
            _ => 0.0,
        };
        let by = Vec2::new(
            shift(bounds.min.x, bounds.max.x, size.x, moved.x),
            shift(bounds.min.y, bounds.max.y, size.y, moved.y),
        );
        if by != Vec2::ZERO {
            sim.stage.jump(slot, by);
        }
    }
}

struct Confine;

impl Routine for Confine {
    type State = ();
    const SETTLES: bool = true;

    fn start(&self, _: &mut Start<'_>) -> Result<(), Failure> {
        Ok(())
    }

    fn settle(&self, (): &mut (), context: &mut Context<'_>) {
        context.sim.physics.confine(context.slot);
    }
}
