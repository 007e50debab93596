//! What happens at the edges of the stage.

use super::Register;
use crate::math::{Rect, Vec2};
use crate::script::{Declaration, Failure, Kind, Parameter};
use crate::source::Name;
use crate::world::{Context, Routine, Slot, Start, World};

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
fn in_arena(world: &World, slot: Slot) -> (Rect, Vec2) {
    let (bounds, arena) = (world.bounds(slot), world.arena(slot));
    (Rect { min: bounds.min - arena.min, max: bounds.max - arena.min }, arena.size())
}

struct Bounce;

impl Routine for Bounce {
    type State = Option<Name>;
    const SETTLES: bool = true;

    fn start(&self, start: &mut Start<'_>) -> Result<Option<Name>, Failure> {
        Ok(start.value("tag").as_text().map(Name::new))
    }

    #[inline]
    fn settle(&self, tag: &mut Option<Name>, context: &mut Context<'_>) {
        let (world, slot) = (&mut *context.world, context.slot);
        if let Some(tag) = *tag {
            return world.bounce_off(slot, tag);
        }
        if !world.is_well_within(slot) {
            bounce(world, slot);
        }
    }
}

#[inline(never)]
fn bounce(world: &mut World, slot: Slot) {
    let (bounds, stage) = in_arena(world, slot);
    if bounds.min.x >= 0.0 && bounds.min.y >= 0.0 && bounds.max.x <= stage.x && bounds.max.y <= stage.y {
        return;
    }
    let moved = world.parent_transform(slot).vector(world.actors.moved.get(slot));
    // One that was over the edge already goes back only as far as it has just come.
    let excess = |low: f64, high: f64, side: f64, moved: f64| match moved {
        ..0.0 => low.min(0.0).max(moved),
        _ => (high - side).max(0.0).min(moved),
    };
    let over = Vec2::new(
        excess(bounds.min.x, bounds.max.x, stage.x, moved.x),
        excess(bounds.min.y, bounds.max.y, stage.y, moved.y),
    );
    if over == Vec2::ZERO {
        return;
    }
    let to_stage = world.parent_transform(slot);
    let Some(back) = to_stage.inverse() else { return };
    // Only what still points outward is mirrored, so that a second `bounce` does not undo the first.
    let inward = |part: f64, over: f64| if part * over > 0.0 { -part } else { part };
    let mirror = |vector: Vec2| {
        let on_stage = to_stage.vector(vector);
        back.vector(Vec2::new(inward(on_stage.x, over.x), inward(on_stage.y, over.y)))
    };
    let (velocity, direction) = (mirror(world.actors.velocity.get(slot)), mirror(world.direction(slot)));
    let sign = |over: f64| if over == 0.0 { 0.0 } else { over.signum() };
    let share = |over: f64, moved: f64| if over == 0.0 { 0.0 } else { over / moved };
    world.bend(slot, 1.0 - share(over.x, moved.x).max(share(over.y, moved.y)));
    world.actors.velocity.set(slot, velocity);
    world.actors.moved.set(slot, mirror(world.actors.moved.get(slot)));
    world.steer(slot, direction);
    world.note_rebound(slot, -Vec2::new(sign(over.x), sign(over.y)));
    world.jump(slot, over * -2.0);
    world.pay_for_lift(slot, over * -2.0);
}

struct Wrap;

impl Routine for Wrap {
    type State = ();
    const SETTLES: bool = true;

    fn start(&self, _: &mut Start<'_>) -> Result<(), Failure> {
        Ok(())
    }

    fn settle(&self, (): &mut (), context: &mut Context<'_>) {
        let (world, slot) = (&mut *context.world, context.slot);
        if world.is_well_within(slot) {
            return;
        }
        let (bounds, stage) = in_arena(world, slot);
        let moved = world.parent_transform(slot).vector(world.actors.moved.get(slot));
        let shift = |low: f64, high: f64, side: f64, moved: f64| match side + high - low {
            round if moved > 0.0 && low > side => -round * ((low - side) / round).ceil(),
            round if moved < 0.0 && high < 0.0 => round * (-high / round).ceil(),
            _ => 0.0,
        };
        let by = Vec2::new(
            shift(bounds.min.x, bounds.max.x, stage.x, moved.x),
            shift(bounds.min.y, bounds.max.y, stage.y, moved.y),
        );
        if by != Vec2::ZERO {
            world.jump(slot, by);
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
        context.world.confine(context.slot);
    }
}
