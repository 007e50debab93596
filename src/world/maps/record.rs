//! Carries changed cells over to an edited map, and into and out of a save.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Maps;
use super::cells::Changes;
use super::edits::Edit;
use crate::assets::{Cell, Map};
use crate::scene::{Level, Palette, TileCode};
use crate::script::ActorId;
use crate::source::Name;
use crate::world::stage::Stage;

/// The most cells that a save may change in one map, so that a damaged one is not filled in for minutes.
const MOST_CELLS: usize = crate::math::limit(1 << 25);

/// The changed cells of a map, as a save keeps them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CellsRecord {
    layers: Vec<LayerRecord>,
    /// [`Changes::removed`], in hexadecimal.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct LayerRecord {
    name: String,
    /// How many layers before it have that name.
    nth: usize,
    runs: Vec<Run>,
}

/// Cells side by side that hold the same: the first column, the row, how many, and the [`Edit`]'s tile and round.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Run(i32, i32, u16, u32, u32);

fn tile_in_file(map: &Map, palette: &Palette, layer: usize, cell: Cell) -> Option<TileCode> {
    map.layers[layer].cells().get(&map.grid, cell).map(|used| palette.code(used.tile()))
}

/// A layer's name, and how many before it have the same.
fn layer_key(map: &Map, layer: usize) -> (&str, usize) {
    let name = &map.layers[layer].name;
    (name, map.layers[..layer].iter().filter(|other| other.name == *name).count())
}

fn layer_with(map: &Map, (name, nth): (&str, usize)) -> Option<usize> {
    (0..map.layers.len()).filter(|&at| map.layers[at].name == name).nth(nth)
}

impl Maps {
    /// Lays the changes over the maps of an edited scene. Where the edit has changed that very cell, the file wins.
    pub fn follow_edit(&mut self, stage: &Stage) {
        self.solids_version += u64::from(!self.changes.is_empty());
        for (holder, old) in std::mem::take(&mut self.changes) {
            // One that the edit has removed may come back with the next.
            if stage.actors.find(holder).is_none() && stage.actors.id(holder.slot) == holder {
                self.changes.insert(holder, old);
            } else if let Some(level) = stage.actors.find(holder).and_then(|slot| stage.level(slot)) {
                let new =
                    if Arc::ptr_eq(&old.palette, &level.palette) { old } else { carried_over(&old, level) };
                self.changes.insert(holder, new);
            }
        }
    }

    /// Nothing if no cell of the map has been changed.
    pub fn cells_record(&self, holder: ActorId) -> Option<CellsRecord> {
        let changes = self.changes.get(&holder)?;
        let changed = changes.layers.iter().enumerate().filter(|(_, edits)| !edits.is_empty());
        let layers = changed.map(|(layer, edits)| {
            let (name, nth) = layer_key(&changes.map, layer);
            let is_next = |(a, first): &(Cell, Edit), (b, second): &(Cell, Edit)| {
                first == second && *b == Cell::new(a.column + 1, a.row)
            };
            let run = |cells: &[(Cell, Edit)]| {
                let (cell, edit) = cells[0];
                Run(cell.column, cell.row, cells.len() as u16, edit.tile.0, edit.round)
            };
            LayerRecord { name: name.to_owned(), nth, runs: edits.all().chunk_by(is_next).map(run).collect() }
        });
        let removed = changes.removed.iter().map(|key| format!("{:016x}", key.0)).collect();
        Some(CellsRecord { layers: layers.collect(), removed })
    }

    /// Says whether the map still has a place for all of them.
    pub fn restore_cells(&mut self, holder: ActorId, level: &Level, record: &CellsRecord) -> bool {
        let (mut changes, mut fits, mut room) = (Changes::none(level), true, MOST_CELLS);
        for LayerRecord { name, nth, runs } in &record.layers {
            let Some(layer) = layer_with(&level.map, (name, *nth)) else {
                fits = false;
                continue;
            };
            for &Run(column, row, count, tile, round) in runs {
                let (edit, count) = (Edit { tile: TileCode(tile), round }, usize::from(count).min(room));
                room -= count;
                for cell in (0..count as i32).map(|step| Cell::new(column.saturating_add(step), row)) {
                    if level.has_cell(cell) && level.palette.knows(edit.tile) {
                        changes.layers[layer].set(cell, edit);
                    } else {
                        fits = false;
                    }
                }
            }
        }
        changes.removed =
            record.removed.iter().filter_map(|key| u64::from_str_radix(key, 16).ok()).map(Name).collect();
        self.changes.insert(holder, changes);
        fits
    }
}

fn carried_over(old: &Changes, level: &Level) -> Changes {
    let mut new = Changes { removed: old.removed.clone(), ..Changes::none(level) };
    for (from, edits) in old.layers.iter().enumerate().filter(|(_, edits)| !edits.is_empty()) {
        let Some(to) = layer_with(&level.map, layer_key(&old.map, from)) else { continue };
        for (cell, edit) in edits.all() {
            if level.has_cell(cell)
                && tile_in_file(&old.map, &old.palette, from, cell)
                    == tile_in_file(&level.map, &level.palette, to, cell)
            {
                new.layers[to].set(cell, edit);
            }
        }
    }
    new
}
