//! Gives a container its size, and its children their cells.

use std::sync::Arc;

use super::measure::{Table, Track, declared_scale, is_elastic, own_box, share};
use super::{Contents, Pass, has_cell, is_container, is_group};
use crate::math::{Rect, Vec2};
use crate::script::Arrangement;
use crate::world::shared_keys::LayoutSettings;
use crate::world::stage::{Slot, UNSET};

/// Where each track begins.
fn starts(tracks: &[Track], first: f64, gap: f64) -> Vec<f64> {
    let begin = |next: &mut f64, track: &Track| Some(std::mem::replace(next, *next + track.length + gap));
    tracks.iter().scan(first, begin).collect()
}

impl Pass<'_> {
    /// Gives an actor a size in its own coordinates, and places its children if it has a layout.
    pub(super) fn arrange(&mut self, slot: Slot, size: Vec2) {
        if !size.is_finite() || self.node(slot).arranged.replace(size) == Some(size) {
            return;
        }
        if is_container(&self.sim.stage, slot) {
            self.sim.stage.actors.fitted.set(slot, size);
            return self.place_children(slot);
        }
        self.wrap_within(slot, size.x);
        let stage = &mut self.sim.stage;
        let keeps_its_own = is_group(stage, slot) || stage.own_size(slot) == size;
        stage.actors.fitted.set(slot, if keeps_its_own { Vec2::new(UNSET, UNSET) } else { size });
    }

    fn place_children(&mut self, slot: Slot) {
        self.layouts.passes += 1;
        let (table, padding) = (Table::of(&self.sim.stage, slot), self.sim.stage.padding(slot));
        let (rules, inside) = (table.rules, padding.inside(self.sim.stage.extent(slot)));
        let (columns, spare_width) = self.columns(&table, inside.size().x);
        let mut lines = self.natural_lines(&table, &columns);
        if rules.arrangement == Some(Arrangement::Row) {
            lines.fill(Track { length: inside.size().y, grow: 0.0 });
        }
        let spare_height = share(&mut lines, rules.gap.y, inside.size().y, rules.scrolls);
        let lefts = starts(&columns, inside.min.x + spare_width * rules.align.unwrap_or(0.0), rules.gap.x);
        let tops = starts(&lines, inside.min.y + spare_height * rules.valign.unwrap_or(0.0), rules.gap.y);
        let mut end = inside.min;
        for (at, &child) in table.cells.iter().enumerate() {
            let (column, line) = (at % table.per_line, at / table.per_line);
            let size = Vec2::new(columns[column].length, lines[line].length);
            let node = self.node(child);
            (node.cell, node.cell_number) = (Rect::new(Vec2::new(lefts[column], tops[line]), size), at);
            let filled = self.fit_in_cell(&rules, child);
            end = Vec2::new(end.x.max(filled.max.x), end.y.max(filled.max.y));
        }
        let stage = &self.sim.stage;
        let raised = stage.actors.children(slot).filter(|&child| !has_cell(stage, child)).collect();
        let contents =
            Contents { cells: table.cells, raised, per_line: table.per_line, end: end + padding.far };
        let node = self.node(slot);
        node.contents = Some(Arc::new(contents));
        if node.awake.take().is_some() && self.layouts.long_list(&self.sim.stage, slot).is_none() {
            self.sim.stage.change_sleepers(&[], &[slot]);
        }
    }

    /// Sizes and places a child within its cell, and gives the box that it fills there.
    pub(super) fn fit_in_cell(&mut self, rules: &LayoutSettings, child: Slot) -> Rect {
        let cell = self.node(child).cell;
        let width = self.width_in_cell(rules, child, cell.size().x);
        let natural = self.outer_height(child, width);
        let stage = &self.sim.stage;
        let grows = stage.layout_settings(child).grow > 0.0 && rules.arrangement == Some(Arrangement::Column);
        let gives = stage.actors.size.get(child).y == UNSET && is_elastic(stage, child);
        let is_stretched = gives && rules.valign.is_none() && rules.arrangement != Some(Arrangement::Column);
        let size = Vec2::new(width, if grows || is_stretched { cell.size().y } else { natural });
        let scale = declared_scale(stage, child);
        self.arrange(child, Vec2::new(size.x / scale.x, size.y / scale.y));

        let spare = cell.size() - size;
        let alignment = Vec2::new(rules.align.unwrap_or(0.0), rules.valign.unwrap_or(0.0));
        let corner = cell.min + Vec2::new(spare.x.max(0.0), spare.y.max(0.0)).times(alignment);
        let place = corner - own_box(&self.sim.stage, child).min.times(scale);
        self.layouts.put(&mut self.sim.stage, child, place);
        Rect::new(corner, size)
    }
}
