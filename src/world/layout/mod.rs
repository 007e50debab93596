//! Layout: gives sizes and places to the children of the actors that have a `layout`, and to those with a `pin`.
//!
//! A row, a column and a grid are all one table of *cells*: a row has one line, and a column one column. Widths are
//! settled first and heights after them, since the height of a text depends on where it wraps.
//!
//! Each actor's [`Node`] keeps what was worked out for it. The stage notes every actor whose size or children change,
//! and only the nodes from there upward are worked out again. So a still menu does no layout, and a label that changes
//! beside a long list leaves the list alone. All of it is plain `f64` sums, and so the same on every machine.

mod arrange;
mod long_lists;
mod measure;
mod places;
mod scrolling;

use std::ops::Range;
use std::sync::Arc;

use crate::math::{Rect, Vec2};
use crate::script::ActorId;
use crate::world::simulation::Simulation;
use crate::world::stage::{Column, ROOT, Slot, Stage};
use places::Place;

/// What has been worked out for each actor that is in a layout or has one.
#[derive(Clone, Default)]
pub struct Layouts {
    nodes: Column<Node>,
    /// How often a container's children have been placed.
    passes: u64,
}

/// The layout of one actor. What is missing must be worked out again.
#[derive(Clone, Default)]
struct Node {
    /// Whose it is, since a slot outlives its actor.
    owner: ActorId,
    /// The width that it would like.
    width: Option<f64>,
    /// A width, and the height that it needs at that one.
    height: Option<(f64, f64)>,
    /// The size at which its children were placed.
    arranged: Option<Vec2>,
    /// Its cell in its parent's coordinates, and which of the cells that is.
    cell: Rect,
    cell_number: usize,
    place: Option<Place>,
    contents: Option<Arc<Contents>>,
    /// For a long list, the cells that are awake. Nothing until they have been sorted out.
    awake: Option<Range<usize>>,
}

/// The children of a container, as they were last placed.
struct Contents {
    /// Those that have cells, line by line.
    cells: Vec<Slot>,
    /// Those that are pinned or modal.
    raised: Vec<Slot>,
    per_line: usize,
    /// The bottom right of all that was placed, with the padding beyond it.
    end: Vec2,
}

/// One bout of layout.
struct Pass<'a> {
    sim: &'a mut Simulation,
    layouts: &'a mut Layouts,
}

impl Layouts {
    /// Lays out what has changed, and keeps the pinned actors in their places.
    pub fn update(&mut self, sim: &mut Simulation) {
        if sim.stage.has_layout_changes() {
            Pass { sim, layouts: self }.follow_changes();
        }
        sim.stage.reorder();
        self.place_pins(&mut sim.stage);
    }

    /// Has everything laid out again, as after an edit.
    pub fn outdate(&mut self, stage: &mut Stage) {
        if !stage.uses_interface() {
            return;
        }
        for slot in stage.actors.subtree(ROOT).collect::<Vec<Slot>>() {
            if self.known(stage, slot).is_some() && slot != ROOT {
                // The cell is forgotten too, or a row of a long list would be fitted into it.
                let node = self.node(stage, slot);
                node.outdate();
                node.cell_number = usize::MAX;
                // A script that starts again has put its actor at its declared place.
                if stage.actors.position.get(slot) == stage.actors.home.get(slot) {
                    node.place = None;
                }
                stage.force_layout_change(slot);
            }
            stage.note_layout_change(slot);
        }
    }

    /// Puts an actor that is in a layout back in its cell, as when it is let go after a drag.
    pub fn return_to_cell(&mut self, stage: &mut Stage, slot: Slot) {
        if has_cell(stage, slot) {
            self.node(stage, slot).place = None;
            stage.note_layout_change(slot);
        }
    }

    /// How often a container's children have been placed since the scene began.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "only the command reports it"))]
    pub fn passes(&self) -> u64 {
        self.passes
    }

    fn known(&self, stage: &Stage, slot: Slot) -> Option<&Node> {
        Some(self.nodes.at(slot)).filter(|node| node.owner == stage.actors.id(slot))
    }

    fn node(&mut self, stage: &Stage, slot: Slot) -> &mut Node {
        let (node, owner) = (self.nodes.at_mut(slot), stage.actors.id(slot));
        if node.owner != owner {
            *node = Node { owner, ..Node::default() };
        }
        node
    }

    fn contents(&self, stage: &Stage, slot: Slot) -> Option<&Contents> {
        self.known(stage, slot)?.contents.as_deref()
    }
}

impl Node {
    fn outdate(&mut self) {
        (self.width, self.height, self.arranged) = (None, None, None);
    }
}

fn is_container(stage: &Stage, slot: Slot) -> bool {
    stage.layout_settings(slot).arrangement.is_some()
}

/// Whether its parent's layout decides where an actor is.
fn has_cell(stage: &Stage, slot: Slot) -> bool {
    slot != ROOT
        && is_container(stage, stage.actors.parent.get(slot))
        && !stage.layout_settings(slot).is_raised()
}

/// Whether an actor is only its children: it shows nothing, and has no size and no layout.
fn is_group(stage: &Stage, slot: Slot) -> bool {
    let is_bare =
        stage.look(slot).is_blank() && !stage.actors.size.differs(slot) && stage.level(slot).is_none();
    slot != ROOT && is_bare && !is_container(stage, slot)
}

impl Pass<'_> {
    fn node(&mut self, slot: Slot) -> &mut Node {
        self.layouts.node(&self.sim.stage, slot)
    }

    fn follow_changes(&mut self) {
        let (mut tops, mut rows) = (Vec::new(), Vec::new());
        for id in self.sim.stage.take_layout_changes() {
            if let Some(slot) = self.sim.stage.actors.find(id).filter(|&slot| slot != ROOT) {
                self.release_if_free(slot);
                self.outdate_upward(slot, &mut tops, Some(&mut rows));
            }
        }
        // What is inside a row or a group is laid out first, since the size of those follows from it.
        let inner = std::mem::take(&mut tops);
        self.arrange_tops(inner);
        for row in rows {
            if !self.refit_row(row) {
                self.outdate_upward(row, &mut tops, None);
            }
        }
        self.arrange_tops(tops);
        // Wrapping a text has noted it as changed.
        self.sim.stage.take_layout_changes();
    }

    /// Forgets what depends on an actor's size, and adds to `tops` the containers that no other places. With `rows`,
    /// it stops at a row of a long list and adds it there, in the hope that the other rows can stay as they are.
    fn outdate_upward(&mut self, from: Slot, tops: &mut Vec<Slot>, mut rows: Option<&mut Vec<Slot>>) {
        let mut slot = from;
        loop {
            self.node(slot).outdate();
            let stage = &self.sim.stage;
            let parent = stage.actors.parent.get(slot);
            if is_container(stage, slot) && !has_cell(stage, slot) && tops.last() != Some(&slot) {
                tops.push(slot);
            }
            if !is_container(stage, parent) && !is_group(stage, parent) {
                return;
            }
            if let Some(rows) = rows.as_deref_mut()
                && self.layouts.row_number(stage, slot).is_some()
            {
                return rows.push(slot);
            }
            slot = parent;
        }
    }

    fn arrange_tops(&mut self, mut tops: Vec<Slot>) {
        let actors = &self.sim.stage.actors;
        tops.sort_by_cached_key(|&slot| (std::cmp::Reverse(actors.lineage(slot).count()), slot));
        tops.dedup();
        for slot in tops {
            let width = self.width(slot);
            let size = Vec2::new(width, self.height(slot, width));
            self.arrange(slot, size);
        }
    }

    /// Gives their own sizes and places back to an actor that has left a layout, and to the children of one that has lost its own.
    fn release_if_free(&mut self, slot: Slot) {
        let mut freed = vec![slot];
        if !is_container(&self.sim.stage, slot) && self.node(slot).contents.take().is_some() {
            freed.extend(self.sim.stage.actors.children(slot));
            self.sim.stage.change_sleepers(&[], &[slot]);
        }
        for slot in freed {
            if !has_cell(&self.sim.stage, slot) && !is_container(&self.sim.stage, slot) {
                self.sim.stage.actors.fitted.reset(slot);
                self.wrap(slot, None);
            }
            if !has_cell(&self.sim.stage, slot) && self.sim.stage.layout_settings(slot).pin.is_none() {
                self.layouts.release(&mut self.sim.stage, slot);
            }
        }
    }
}
