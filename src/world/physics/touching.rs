//! What an actor touches now.

use smallvec::SmallVec;

use super::contacts::may_block;
use super::grid::Allowance;
use super::tiles::each_tile;
use crate::math::Rect;
use crate::scene::Blocking;
use crate::script::{Failure, Value};
use crate::source::Name;
use crate::world::budget::Budget;
use crate::world::maps::Maps;
use crate::world::region::{Collider, Pair, SKIN};
use crate::world::stage::{Member, Slot, Sought, Stage};

/// What `touching(tag)` gives: the first such actor in tree order, else `true` for a tile.
pub fn touching(
    stage: &mut Stage,
    maps: &Maps,
    budget: &mut Budget,
    slot: Slot,
    tag: Name,
) -> Result<Value, Failure> {
    let Some(whole) = stage.collider(slot) else { return Ok(Value::None) };
    let (area, cut) = (whole.bounds(), stage.is_polygon(slot).then(|| parts_of(stage, slot, &whole)));
    let parts = cut.as_deref().unwrap_or(std::slice::from_ref(&whole));
    let touches_actor = |stage: &Stage, other: &Member| {
        let Some(collider) = &other.collider else { return false };
        let blocks = || may_block(stage, slot, other.slot);
        if other.is_polygon {
            return parts_of(stage, other.slot, collider).iter().any(|part| touches(parts, part, blocks));
        }
        touches(parts, collider, blocks)
    };
    let actor = stage.find_first_near(budget, (slot, tag), &area, touches_actor)?;
    if actor.is_some() || !maps.has_tiles() {
        return Ok(stage.actor_value(actor));
    }
    touches_tile(stage, maps, budget, (slot, tag), parts, &area)
}

#[inline(never)]
fn parts_of(stage: &Stage, slot: Slot, whole: &Collider) -> SmallVec<[Collider; 2]> {
    let mut parts = SmallVec::new();
    stage.each_part(slot, whole, |part| parts.push(part));
    parts
}

#[inline(never)]
fn touches_tile(
    stage: &Stage,
    maps: &Maps,
    budget: &mut Budget,
    (slot, tag): (Slot, Name),
    parts: &[Collider],
    area: &Rect,
) -> Result<Value, Failure> {
    let (mut on_tile, mut allowance) = (false, Allowance::default());
    each_tile(stage, maps, area, Sought::Tag(tag), &mut allowance, |tile, leg| {
        on_tile |=
            touches(parts, &leg.collider, || tile.blocking != Blocking::None && stage.body(slot).is_body);
    });
    budget.spend(allowance.spent / 64)?;
    Ok(if on_tile { Value::Flag(true) } else { Value::None })
}

/// Edges that only meet count if one side blocks the other.
#[inline(always)]
fn touches(parts: &[Collider], other: &Collider, blocks: impl Fn() -> bool) -> bool {
    parts.iter().any(|part| {
        let width = Pair(part, other).gap().width;
        width <= -SKIN || width <= 2.0 * SKIN && blocks()
    })
}
