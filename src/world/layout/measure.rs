//! How much room an actor would like, and how a container shares its own among its children.

use super::{Pass, has_cell, is_container, is_group};
use crate::math::{Rect, Vec2};
use crate::scene::{Key, Shape, Target, WidgetKind};
use crate::script::Arrangement;
use crate::source::Span;
use crate::world::shared_keys::LayoutSettings;
use crate::world::stage::{Slot, Stage, UNSET, flag};

/// A column or a line of a container.
#[derive(Clone, Copy, Default)]
pub(super) struct Track {
    pub length: f64,
    /// Its share of the spare room.
    pub grow: f64,
}

/// A container's children and the rules that they are placed by.
pub(super) struct Table {
    pub rules: LayoutSettings,
    pub cells: Vec<Slot>,
    pub per_line: usize,
}

impl Table {
    pub fn of(stage: &Stage, slot: Slot) -> Self {
        let rules = rules_of(stage, slot);
        let cells: Vec<Slot> =
            stage.actors.children(slot).filter(|&child| takes_room(stage, child)).collect();
        let per_line = match rules.arrangement {
            Some(Arrangement::Row) => cells.len().max(1),
            Some(Arrangement::Grid(columns)) => columns,
            Some(Arrangement::Column) | None => 1,
        };
        Self { rules, cells, per_line }
    }
}

/// A container's settings. What is inside a widget is in the middle of its height unless it says otherwise.
pub(super) fn rules_of(stage: &Stage, slot: Slot) -> LayoutSettings {
    let rules = stage.layout_settings(slot);
    LayoutSettings { valign: rules.valign.or(stage.widget(slot).map(|_| 0.5)), ..rules }
}

pub(super) fn takes_room(stage: &Stage, slot: Slot) -> bool {
    !stage.actors.is(slot, flag::INACTIVE | flag::HIDDEN | flag::DOOMED) && has_cell(stage, slot)
}

/// The `scale` that an actor's section gives it as a plain number. Any other is an effect, and moves no neighbour.
pub(super) fn declared_scale(stage: &Stage, slot: Slot) -> Vec2 {
    let declared = stage.scene.constant(stage.actors.definition.get(slot), Target::Key(Key::Scale));
    let scale = declared.and_then(|scale| scale.as_vector()).filter(|scale| scale.x * scale.y != 0.0);
    scale.map_or(Vec2::ONE, |scale| Vec2::new(scale.x.abs(), scale.y.abs()))
}

/// Whether an actor looks right at any size, as a text, a box or a nine-slice does.
pub(super) fn is_elastic(stage: &Stage, slot: Slot) -> bool {
    let look = stage.look(slot);
    let is_box = matches!(look.shape, None | Some(Shape::Rect)) && !look.is_round && look.model.is_none();
    let is_stretchable = is_box && (look.is_panel || !look.has_picture()) && stage.level(slot).is_none();
    is_container(stage, slot) || is_stretchable && !is_group(stage, slot)
}

/// The box that an actor fills, in its own coordinates. That of a group is the one round its children.
pub(super) fn own_box(stage: &Stage, slot: Slot) -> Rect {
    if is_group(stage, slot) { box_of_children(stage, slot).unwrap_or_default() } else { stage.extent(slot) }
}

pub(super) fn box_of_children(stage: &Stage, slot: Slot) -> Option<Rect> {
    let counts = |&child: &Slot| {
        !stage.actors.is(child, flag::INACTIVE | flag::HIDDEN) && !stage.layout_settings(child).is_raised()
    };
    let children = stage.actors.children(slot).filter(counts);
    let boxes = children.map(|child| stage.local_transform(child).bounds(own_box(stage, child)));
    boxes.reduce(|all, one| all.union(&one))
}

pub(super) fn total(tracks: &[Track], gap: f64) -> f64 {
    tracks.iter().map(|track| track.length).sum::<f64>() + gap * tracks.len().saturating_sub(1) as f64
}

/// Lets the tracks that grow fill `room`, and gives what is left of it. Where there is too little they give way in
/// proportion to their lengths, unless the container scrolls.
pub(super) fn share(tracks: &mut [Track], gap: f64, room: f64, scrolls: bool) -> f64 {
    let spare = room - total(tracks, gap);
    let weight = |track: &Track| match (spare >= 0.0, track.grow > 0.0 && !scrolls) {
        (true, _) => track.grow,
        (false, true) => track.length,
        (false, false) => 0.0,
    };
    let weights: f64 = tracks.iter().map(weight).sum();
    if weights <= 0.0 {
        return spare.max(0.0);
    }
    for track in tracks {
        track.length = (track.length + spare * weight(track) / weights).max(0.0);
    }
    0.0
}

impl Pass<'_> {
    /// The width that an actor would like, in its own coordinates.
    pub(super) fn width(&mut self, slot: Slot) -> f64 {
        if let Some(width) = self.node(slot).width {
            return width;
        }
        let given = self.sim.stage.actors.size.get(slot).x;
        let width = if given != UNSET {
            given
        } else if is_container(&self.sim.stage, slot) {
            let table = Table::of(&self.sim.stage, slot);
            let inner = total(&self.natural_columns(&table), table.rules.gap.x);
            (inner + self.sim.stage.padding(slot).total().x).max(self.label_size(slot).x)
        } else {
            self.wrap(slot, None);
            self.leaf_size(slot).x
        };
        *self.node(slot).width.insert(width)
    }

    /// The height that an actor needs at a width.
    pub(super) fn height(&mut self, slot: Slot, width: f64) -> f64 {
        if let Some((_, height)) = self.node(slot).height.filter(|&(at, _)| at == width) {
            return height;
        }
        let given = self.sim.stage.actors.size.get(slot).y;
        let height = if given != UNSET {
            given
        } else if is_container(&self.sim.stage, slot) {
            let (table, padding) = (Table::of(&self.sim.stage, slot), self.sim.stage.padding(slot).total());
            let (columns, _) = self.columns(&table, width - padding.x);
            let inner = total(&self.natural_lines(&table, &columns), table.rules.gap.y);
            (inner + padding.y).max(self.label_size(slot).y)
        } else {
            self.wrap_within(slot, width);
            self.leaf_size(slot).y
        };
        self.node(slot).height = Some((width, height));
        height
    }

    fn leaf_size(&self, slot: Slot) -> Vec2 {
        let stage = &self.sim.stage;
        if is_group(stage, slot) { own_box(stage, slot).size() } else { stage.own_size(slot) }
    }

    /// The room for the text of a container that has one of its own.
    fn label_size(&self, slot: Slot) -> Vec2 {
        let stage = &self.sim.stage;
        if stage.look(slot).text.is_some() { stage.own_size(slot) } else { Vec2::ZERO }
    }

    /// Wraps an actor's text if it is wider than this.
    pub(super) fn wrap_within(&mut self, slot: Slot, width: f64) {
        let stage = &self.sim.stage;
        let has_control = stage.widget(slot).is_some_and(|widget| widget.kind != WidgetKind::Button);
        if stage.look(slot).text.is_some() && !has_control {
            let is_too_wide = self.width(slot) > width + 1e-6;
            self.wrap(slot, is_too_wide.then_some(width));
        }
    }

    pub(super) fn wrap(&mut self, slot: Slot, width: Option<f64>) {
        let width = width.unwrap_or(UNSET);
        if self.sim.stage.actors.wrap.get(slot) != width {
            self.sim.stage.actors.wrap.set(slot, width);
            self.sim.change_look(slot, Span::default(), |_| {});
        }
    }

    /// The width that a child would like, in its parent's coordinates.
    pub(super) fn outer_width(&mut self, child: Slot) -> f64 {
        self.width(child) * declared_scale(&self.sim.stage, child).x
    }

    pub(super) fn outer_height(&mut self, child: Slot, outer_width: f64) -> f64 {
        let scale = declared_scale(&self.sim.stage, child);
        self.height(child, outer_width / scale.x) * scale.y
    }

    fn natural_columns(&mut self, table: &Table) -> Vec<Track> {
        let mut columns = vec![Track::default(); table.per_line];
        for (at, &child) in table.cells.iter().enumerate() {
            let column = &mut columns[at % table.per_line];
            column.length = column.length.max(self.outer_width(child));
            column.grow = column.grow.max(self.sim.stage.layout_settings(child).grow);
        }
        // A grid of buttons has equal columns, which fill it unless it is aligned.
        let stage = &self.sim.stage;
        let is_loose =
            |&child: &Slot| stage.widget(child).is_some() && stage.actors.size.get(child).x == UNSET;
        if matches!(table.rules.arrangement, Some(Arrangement::Grid(_))) && table.cells.iter().all(is_loose) {
            let length = columns.iter().map(|column| column.length).fold(0.0, f64::max);
            columns.fill(Track { length, grow: if table.rules.align.is_none() { 1.0 } else { 0.0 } });
        } else {
            columns.truncate(table.cells.len());
        }
        columns
    }

    /// The columns of a container whose inside is so wide, and the width that they leave.
    pub(super) fn columns(&mut self, table: &Table, room: f64) -> (Vec<Track>, f64) {
        if table.rules.arrangement == Some(Arrangement::Column) {
            return (vec![Track { length: room.max(0.0), grow: 0.0 }], 0.0);
        }
        let mut columns = self.natural_columns(table);
        let scrolls_across = table.rules.scrolls && table.rules.arrangement == Some(Arrangement::Row);
        let spare = share(&mut columns, table.rules.gap.x, room, scrolls_across);
        (columns, spare)
    }

    pub(super) fn natural_lines(&mut self, table: &Table, columns: &[Track]) -> Vec<Track> {
        let mut lines = vec![Track::default(); table.cells.len().div_ceil(table.per_line)];
        for (at, &child) in table.cells.iter().enumerate() {
            let width = self.width_in_cell(&table.rules, child, columns[at % table.per_line].length);
            let line = &mut lines[at / table.per_line];
            line.length = line.length.max(self.outer_height(child, width));
            if table.rules.arrangement == Some(Arrangement::Column) {
                line.grow = self.sim.stage.layout_settings(child).grow;
            }
        }
        lines
    }

    /// How wide a child is in a cell of this width.
    pub(super) fn width_in_cell(&mut self, rules: &LayoutSettings, child: Slot, cell: f64) -> f64 {
        let natural = self.outer_width(child);
        let stage = &self.sim.stage;
        let grows = stage.layout_settings(child).grow > 0.0 && rules.arrangement != Some(Arrangement::Column);
        let gives = stage.actors.size.get(child).x == UNSET && is_elastic(stage, child);
        if grows || gives && (rules.align.is_none() || natural > cell) { cell } else { natural }
    }
}
