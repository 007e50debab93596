//! Finds the actor that a click means.

use crate::math::{Rect, Vec2};
use crate::world::{ROOT, Slot, World, flag};

/// A smaller actor is picked as if it were this many stage pixels a side.
const SMALLEST: f64 = 10.0;

/// The actor with this identity, if it is there at this moment.
pub fn find(world: &World, identity: u64) -> Option<Slot> {
    world.actors.subtree(ROOT).skip(1).find(|&slot| world.identity(slot) == identity)
}

/// The place on an actor's plane that lies under a place on the screen.
pub fn on_plane(world: &World, slot: Slot, mouse: Vec2) -> Vec2 {
    let screen = world.screen_of(world.plane(slot));
    screen.min + mouse * (screen.size().x / world.stage_size().x)
}

/// The smallest actor in sight under the mouse. If `selected` is under it too, the next larger, and then none.
pub fn pick(world: &World, mouse: Vec2, selected: Option<Slot>) -> Option<Slot> {
    let under = under(world, mouse);
    under.get(under.iter().position(|&slot| Some(slot) == selected).map_or(0, |at| at + 1)).copied()
}

/// The actors in sight under the mouse, smallest first.
pub fn under(world: &World, mouse: Vec2) -> Vec<Slot> {
    let is_shown = |slot: Slot| !world.actors.lineage(slot).any(|slot| world.actors.is(slot, flag::HIDDEN));
    let area = |slot: Slot| {
        let bounds = world.transform(slot).bounds(world.extent(slot));
        let size = bounds.size();
        let reach = Rect::around(bounds.centre(), Vec2::new(size.x.max(SMALLEST), size.y.max(SMALLEST)));
        (size != Vec2::ZERO && reach.contains(on_plane(world, slot, mouse)))
            .then_some((size.x * size.y, slot))
    };
    let actors = world.actors.subtree(ROOT).skip(1).filter(|&slot| world.is_present(slot) && is_shown(slot));
    let mut under: Vec<(f64, Slot)> = actors.filter_map(area).collect();
    // Of two alike, the later is on top.
    under.reverse();
    under.sort_by(|a, b| a.0.total_cmp(&b.0));
    under.into_iter().map(|(_, slot)| slot).collect()
}
