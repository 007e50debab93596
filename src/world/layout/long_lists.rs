//! Keeps the cost of a long list to that of the rows which show.
//!
//! Every row is an actor, so scripts can count and reach them all. But of a clipped layout with many cells, only the
//! rows in view are drawn, and the others *sleep*: their keys in braces are evaluated when something reads them, and
//! not in every tick. A row that changes is fitted into its old cell if it can be, which leaves the rest alone.

use std::ops::Range;

use super::measure::{rules_of, takes_room};
use super::{Contents, Layouts, Pass};
use crate::scene::{DefId, Key, Scene, Target};
use crate::script::{Arrangement, EventKind};
use crate::world::stage::{Slot, Stage, UNSET, flag};

/// A clipped layout with more cells than this is a long list.
const MOST_IN_SHORT_LIST: usize = 64;

/// Whether a section's actors can go unvisited. They cannot if they look for input, time or a condition in every
/// tick, or decide by braces whether they take up room.
fn can_sleep(scene: &Scene, id: DefId) -> bool {
    (id..scene.definition(id).end).all(|id| {
        let is_polled = |kind: EventKind| {
            use EventKind::{Every, Hold, Offscreen, Press, Release, Type, When};
            matches!(kind, Press | Release | Hold | Every | When | Offscreen | Type)
        };
        let mut bindings = scene.definition(id).bindings().map(|binding| scene.binding(binding));
        let keeps_awake = bindings.any(|binding| match binding.target {
            Target::Key(Key::Active | Key::Visible) => binding.live,
            Target::Key(Key::Modal | Key::Pin) => true,
            _ => false,
        });
        !keeps_awake && !scene.handlers_of(id).any(|handler| is_polled(handler.trigger.kind))
    })
}

impl Layouts {
    pub(super) fn long_list(&self, stage: &Stage, slot: Slot) -> Option<&Contents> {
        stage.interface(slot).filter(|settings| settings.clips)?;
        self.contents(stage, slot).filter(|contents| contents.cells.len() > MOST_IN_SHORT_LIST)
    }

    /// Which cell of a long list an actor has, if it is a row of one.
    pub fn row_number(&self, stage: &Stage, slot: Slot) -> Option<usize> {
        let contents = self.long_list(stage, stage.actors.parent.get(slot))?;
        Some(self.known(stage, slot)?.cell_number).filter(|&at| contents.cells.get(at) == Some(&slot))
    }

    /// The rows of a long list, and how many of them lie side by side.
    pub fn rows(&self, stage: &Stage, slot: Slot) -> Option<(&[Slot], usize)> {
        self.long_list(stage, slot).map(|contents| (&*contents.cells, contents.per_line))
    }

    /// The children that may show, if an actor is a long list.
    pub fn rows_in_view(&self, stage: &Stage, slot: Slot) -> Option<impl Iterator<Item = Slot>> {
        let contents = self.long_list(stage, slot)?;
        Some(
            contents.cells[self.cells_in_view(stage, slot, contents)].iter().chain(&contents.raised).copied(),
        )
    }

    /// Those that touch the viewport, and one more line at each end for what reaches out of its cell.
    fn cells_in_view(&self, stage: &Stage, slot: Slot, contents: &Contents) -> Range<usize> {
        let (view, scrolled) = (stage.viewport(slot), stage.scrolled(slot).unwrap_or_default());
        let (first, last) = (view.min + scrolled, view.max + scrolled);
        let is_row = stage.layout_settings(slot).arrangement == Some(Arrangement::Row);
        let cell = |child: &Slot| self.nodes.at(*child).cell;
        let (start, end) = if is_row {
            let start = contents.cells.partition_point(|child| cell(child).max.x < first.x);
            (start, contents.cells.partition_point(|child| cell(child).min.x <= last.x))
        } else {
            let start = contents.cells.partition_point(|child| cell(child).max.y < first.y);
            (start, contents.cells.partition_point(|child| cell(child).min.y <= last.y))
        };
        let line = if is_row { 1 } else { contents.per_line };
        start.min(end).saturating_sub(line)..(end + line).min(contents.cells.len())
    }

    /// Wakes the rows that have come into view and lets the others sleep. Gives those that it has woken.
    pub fn wake_rows(&mut self, stage: &mut Stage) -> Vec<Slot> {
        let (mut sleepers, mut woken) = (Vec::new(), Vec::new());
        for &slot in stage.interface_actors() {
            let Some(contents) = self.long_list(stage, slot) else { continue };
            let shown = self.cells_in_view(stage, slot, contents);
            let before = self.nodes.at(slot).awake.clone();
            if before.as_ref() == Some(&shown) {
                continue;
            }
            let mut last_answer = None;
            for at in before.unwrap_or(0..contents.cells.len()).filter(|at| !shown.contains(at)) {
                let (row, id) = (contents.cells[at], stage.actors.definition.get(contents.cells[at]));
                let known = last_answer.filter(|&(same, _)| same == id);
                let answer = known.unwrap_or_else(|| (id, can_sleep(&stage.scene, id)));
                last_answer = Some(answer);
                match (answer.1, stage.actors.is(row, flag::ASLEEP)) {
                    (true, false) => sleepers.push(row),
                    (false, true) => woken.push(row),
                    _ => {}
                }
            }
            let is_asleep = |row: &&Slot| stage.actors.is(**row, flag::ASLEEP);
            woken.extend(contents.cells[shown.clone()].iter().filter(is_asleep));
            self.nodes.at_mut(slot).awake = Some(shown);
        }
        stage.change_sleepers(&sleepers, &woken);
        // A long list inside a row has been woken whole.
        for slot in woken.iter().flat_map(|&row| stage.actors.subtree(row)) {
            if self.nodes.at(slot).awake.is_some() {
                self.nodes.at_mut(slot).awake = None;
            }
        }
        woken
    }
}

impl Pass<'_> {
    /// Fits a changed row of a long list into the cell that it has. Says whether the other rows can stay as they are.
    pub(super) fn refit_row(&mut self, row: Slot) -> bool {
        let stage = &self.sim.stage;
        let list = stage.actors.parent.get(row);
        if !takes_room(stage, row) || stage.layout_settings(row).grow > 0.0 {
            return false;
        }
        let (rules, has_width) = (rules_of(stage, list), stage.actors.size.get(list).x != UNSET);
        let cell = self.node(row).cell.size();
        let (natural, width) = (self.outer_width(row), self.width_in_cell(&rules, row, cell.x));
        let height = self.outer_height(row, width);
        let is_near = |one: f64, other: f64| (one - other).abs() < 1e-6;
        let fits = match rules.arrangement {
            Some(Arrangement::Row) => is_near(natural, cell.x) && height <= cell.y + 1e-6,
            Some(Arrangement::Column) => is_near(height, cell.y) && (has_width || natural <= cell.x + 1e-6),
            _ => natural <= cell.x + 1e-6 && height <= cell.y + 1e-6,
        };
        if fits {
            self.fit_in_cell(&rules, row);
        }
        fits
    }
}
