//! What an actor touches now.

use smallvec::SmallVec;

use super::contacts::may_block;
use super::grid::Allowance;
use super::tiles::each_tile;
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
    let mut parts = SmallVec::<[Collider; 2]>::new();
    stage.each_part(slot, &whole, |part| parts.push(part));
    let (area, parts) = (whole.bounds(), parts.as_slice());
    let touches_actor = |stage: &Stage, other: &Member| {
        let Some(collider) = other.collider.as_ref().filter(|_| other.slot != slot) else { return false };
        let blocks = || may_block(stage, slot, other.slot);
        if !other.is_polygon {
            return touches(parts, collider, blocks);
        }
        let mut is_touched = false;
        stage
            .each_part(other.slot, collider, |part| is_touched = is_touched || touches(parts, &part, blocks));
        is_touched
    };
    let actor = stage.find_first_near(budget, tag, &area, touches_actor)?;
    if actor.is_some() || !maps.has_tiles() {
        return Ok(stage.actor_value(actor));
    }
    let (mut on_tile, mut allowance, stage) = (false, Allowance::default(), &*stage);
    each_tile(stage, maps, &area, Sought::Tag(tag), &mut allowance, |tile, leg| {
        on_tile |=
            touches(parts, &leg.collider, || tile.blocking != Blocking::None && stage.body(slot).is_body);
    });
    budget.spend(allowance.spent / 64)?;
    Ok(if on_tile { Value::Flag(true) } else { Value::None })
}

/// Edges that only meet count if one side blocks the other.
#[inline]
fn touches(parts: &[Collider], other: &Collider, blocks: impl Fn() -> bool) -> bool {
    parts.iter().any(|part| {
        let width = Pair(part, other).gap().width;
        width <= -SKIN || width <= 2.0 * SKIN && blocks()
    })
}
