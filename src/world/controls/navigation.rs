//! Finds the widget that a direction or Tab leads to.
//!
//! Directions go by where the widgets are on the screen, so they need no layout and cross from one to another.

use super::Operator;
use crate::math::{Rect, Vec2};
use crate::world::stage::Slot;

/// A box seen along a direction: where it begins and ends on the way, and on each side of it.
#[derive(Clone, Copy)]
struct Span {
    near: f64,
    far: f64,
    low: f64,
    high: f64,
}

impl Span {
    fn of(area: Rect, way: Vec2) -> Self {
        let (side, ends) = (Vec2::new(way.y.abs(), way.x.abs()), [area.min.dot(way), area.max.dot(way)]);
        let (near, far) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        Self { near, far, low: area.min.dot(side), high: area.max.dot(side) }
    }

    /// How far apart the two are sideways. It is negative where they are in line.
    fn aside(&self, other: &Self) -> f64 {
        (other.low - self.high).max(self.low - other.high) + 1e-6
    }

    /// How bad a step to another box is, if that lies ahead. One in line beats any that is not.
    fn cost_to(&self, other: &Self) -> Option<(bool, f64)> {
        let aside = self.aside(other);
        let overlap =
            if aside < 0.0 { 0.99 } else { 0.25 } * (self.far - self.near).min(other.far - other.near);
        if other.near < self.far - overlap || other.far <= self.far {
            return None;
        }
        let off_centre = ((other.low + other.high) - (self.low + self.high)).abs() / 2.0;
        Some((aside >= 0.0, other.near - self.far + 2.0 * aside.max(0.0) + off_centre / 1000.0))
    }
}

impl Operator<'_> {
    /// The widget in a direction from another. If there is none and it `wraps`, the last in the other direction.
    pub(super) fn neighbour(&mut self, from: Slot, way: Vec2, wraps: bool) -> Option<Slot> {
        let step = if way.x + way.y > 0.0 { 1 } else { -1 };
        let candidates = self.candidates(from, step, false);
        let stage = &self.sim().stage;
        let here = Span::of(self.box_of(from), way);
        // A list is gone through to its end before the focus leaves it for what lies beside it.
        let list = self.scroller_above(from);
        let in_list = candidates.iter().filter(|&&slot| list.is_some_and(|list| stage.is_within(slot, list)));
        let in_view = candidates.iter().filter(|&&slot| self.is_in_view(slot));
        let ahead = self.nearest(here, way, in_list).or_else(|| self.nearest(here, way, in_view));
        // Widgets that lie on one another have only the order of the tree.
        let is_piled = |&&slot: &&Slot| self.box_of(slot).centre() == self.box_of(from).centre();
        let mut piled = candidates.iter().filter(is_piled).copied();
        let ahead = ahead.or_else(|| match step {
            1 => piled.find(|&slot| stage.actors.precedes(from, slot)),
            _ => piled.rfind(|&slot| stage.actors.precedes(slot, from)),
        });
        if ahead.is_some() || !wraps {
            return ahead;
        }
        let candidates = self.candidates(from, step, true);
        let spans = candidates.into_iter().map(|slot| (slot, Span::of(self.box_of(slot), way)));
        let behind = spans.filter(|(_, span)| here.aside(span) < 0.0 && span.cost_to(&here).is_some());
        behind.min_by(|(_, one), (_, other)| one.near.total_cmp(&other.near)).map(|(slot, _)| slot)
    }

    /// Moves the focus to the next widget in tree order, or the one before, and round at the ends.
    pub(super) fn tab(&mut self, is_backward: bool) {
        let from = self.focused();
        let step = if is_backward { -1 } else { 1 };
        let mut all = match from {
            Some(from) => [self.candidates(from, step, false), self.candidates(from, step, true)].concat(),
            None => self.awake_candidates(),
        };
        let actors = &self.sim().stage.actors;
        all.sort_by(|&one, &other| actors.precedes(other, one).cmp(&actors.precedes(one, other)));
        if is_backward {
            all.reverse();
        }
        let follows = |&&slot: &&Slot| from.is_some_and(|from| actors.precedes(from, slot) != is_backward);
        if let Some(&next) = all.iter().find(follows).or(all.first()) {
            self.give_focus(Some(next));
        }
    }

    fn box_of(&self, slot: Slot) -> Rect {
        self.sim().on_screen(slot, self.sim().stage.extent(slot))
    }

    fn is_in_view(&self, slot: Slot) -> bool {
        self.scroller_above(slot).is_none_or(|list| self.box_of(list).grown(-1.0).touches(&self.box_of(slot)))
    }

    fn nearest<'s>(&self, here: Span, way: Vec2, among: impl Iterator<Item = &'s Slot>) -> Option<Slot> {
        let costs = among.filter_map(|&slot| Some((slot, here.cost_to(&Span::of(self.box_of(slot), way))?)));
        costs
            .min_by(|(_, one), (_, other)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)))
            .map(|(slot, _)| slot)
    }

    fn awake_candidates(&self) -> Vec<Slot> {
        self.sim().stage.interface_actors().iter().copied().filter(|&slot| self.can_focus(slot)).collect()
    }

    /// The widgets other than `from` that could get the focus: those that are awake, and the first that a step
    /// would come to among the sleeping rows of each long list. Past its end, a step comes to the other end.
    fn candidates(&mut self, from: Slot, step: isize, is_past_end: bool) -> Vec<Slot> {
        let mut found = self.awake_candidates();
        let stage = &self.sim().stage;
        let rows =
            stage.actors.lineage(from).filter_map(|row| Some((row, self.layouts.row_number(stage, row)?)));
        let mut starts: Vec<(Slot, Option<usize>)> =
            rows.map(|(row, number)| (stage.actors.parent.get(row), Some(number))).collect();
        if is_past_end {
            starts = stage.interface_actors().iter().map(|&list| (list, None)).collect();
        }
        for (list, number) in starts {
            self.add_rows(list, number, step, &mut found);
        }
        found.retain(|&slot| slot != from);
        found
    }

    /// Adds the widgets of a long list from a row on, or from its end, until a whole line past it has had some.
    fn add_rows(&mut self, list: Slot, from: Option<usize>, step: isize, found: &mut Vec<Slot>) {
        let Some((rows, per_line)) = self.layouts.rows(&self.sim().stage, list) else { return };
        let (count, line) = (rows.len(), if per_line >= rows.len() { 1 } else { per_line });
        let mut next = Some(from.unwrap_or(if step > 0 { 0 } else { count - 1 }));
        let mut rows_with_widgets = 0;
        while let Some(at) = next.filter(|&at| at < count && rows_with_widgets <= line) {
            let Some((rows, _)) = self.layouts.rows(&self.sim().stage, list) else { return };
            let inside: Vec<Slot> = self.sim().stage.actors.subtree(rows[at]).collect();
            let before = found.len();
            found.extend(inside.into_iter().filter(|&slot| self.can_focus_awake(slot)));
            rows_with_widgets += usize::from(found.len() > before);
            next = at.checked_add_signed(step);
        }
    }
}
