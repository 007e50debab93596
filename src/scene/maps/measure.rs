//! Gives a map its size, and checks that, the keys beside it and a text map's symbols.

use std::sync::Arc;

use super::cells::Builder;
use super::legend::{fills_a_cell, only_symbol};
use super::read::{Plan, in_file};
use crate::assets::{Cell, Map};
use crate::diagnostic::Diagnostic;
use crate::math::Vec2;
use crate::scene::sections::fold;
use crate::scene::{Binding, Key, Mark};
use crate::script::{Form, Kind};
use crate::source::Span;

const DEFAULT_CELL: Vec2 = Vec2::new(Key::Cell.default_number(), Key::Cell.default_number());
/// The most tiles in all the maps of a scene.
const MOST_TILES: usize = 1 << 25;

impl Builder<'_, '_> {
    /// The map at its true size, if it is within the limits.
    pub(super) fn measure(&mut self, plan: &Plan) -> Option<Arc<Map>> {
        let (sources, cell) =
            (self.compiler.sources, self.binding(plan.holder, |key| key == Key::Cell).cloned());
        // Released games may have a `sheet` beside a map, so that is no error.
        let is_look = |key: Key| key.has(Mark::Shows) && key != Key::Sheet;
        if let Some(look) = self.binding(plan.holder, is_look) {
            let problem = Diagnostic::error(look.expr.span, "an actor that shows a map has no other look");
            self.compiler.problems.push(problem.help("move this line to an actor of its own"));
        }
        if let Some(size) = self.binding(plan.holder, |key| key.overlaps(Key::Size)) {
            let problem = Diagnostic::error(size.expr.span, "a map has the size of its cells");
            self.compiler
                .problems
                .push(problem.help("enlarge it with `scale`, or give a text map `cell = 48`"));
        }
        let map = match (&plan.tiled, cell) {
            (Some(map), None) => map.clone(),
            (Some(map), Some(cell)) => {
                let problem =
                    Diagnostic::warning(cell.expr.span, "a Tiled or LDtk map has its own size of cell");
                self.compiler.problems.push(problem.help("remove this line; `scale` enlarges a map"));
                map.clone()
            }
            (None, cell) if self.tiles <= MOST_TILES => {
                let cell = cell.map_or(Some(DEFAULT_CELL), |cell| self.cell(&cell))?;
                self.check_symbols_listed(plan);
                let mut map = match &plan.blank {
                    Some(call) => self.blank(plan, call, cell)?,
                    None => Map::from_text(sources.get(plan.file).text.as_bytes(), cell)
                        .map_err(|bad| in_file(&bad, plan.file, plan.span, sources, Diagnostic::error))
                        .map_err(|problem| self.compiler.problems.push(problem))
                        .ok()?,
                };
                let listed = plan.legend.entries.iter().filter_map(|(key, _)| only_symbol(&key.text));
                map.add_symbols(listed.chain(['.']));
                Arc::new(map)
            }
            _ => return None,
        };
        let filled = map.layers.iter().map(|layer| layer.cells().iter().count() + 64 * layer.objects().len());
        self.tiles += filled.sum::<usize>() + 64 * (map.tiles.len() + map.layers.len());
        if self.tiles > MOST_TILES {
            let message = format!("the scene's maps together are over the limit of {MOST_TILES} tiles");
            self.compiler
                .problems
                .push(Diagnostic::error(plan.span, message).help("split it into several scenes"));
            return None;
        }
        Some(map)
    }

    fn cell(&mut self, binding: &Binding) -> Option<Vec2> {
        let size =
            fold(&binding.expr, self.known).and_then(|size| Kind::Pair.coerce(size.ok()?).ok()?.as_vector());
        let size = size.filter(|size| size.x.min(size.y) >= 0.001 && size.x.max(size.y) <= 1e6);
        if size.is_none() && !matches!(binding.expr.form, Form::Invalid) {
            let problem = Diagnostic::error(
                binding.expr.span,
                "`cell` must be a fixed size above 0, up to the limit of 1,000,000",
            );
            self.compiler.problems.push(problem.help("write `cell = 32`, or `cell = 32, 16`"));
        }
        size
    }

    fn check_symbols_listed(&mut self, plan: &Plan) {
        for (key, _) in plan.legend.entries.iter().filter(|(key, _)| only_symbol(&key.text).is_none()) {
            let problem = Diagnostic::error(key.span, format!("`{}` is not one character", key.text));
            self.compiler
                .problems
                .push(problem.help("each character of a text map is a cell: write `legend.\"#\" = wall`"));
        }
    }

    /// Reports a symbol where it first stands.
    pub(super) fn unknown_symbol(&mut self, plan: &Plan, map: &Map, tile: usize, symbol: char) {
        if self.compiler.problems.is_full() {
            return;
        }
        let first = map.layers[0].cells().iter().find(|(_, used)| used.tile() == tile);
        let Cell { column, row } = first.map_or(Cell::new(0, 0), |(cell, _)| cell);
        let source = self.compiler.sources.get(plan.file);
        let line = source.line_range(row as usize + 1).unwrap_or(0..0);
        let mut symbols =
            source.text[line.clone()].char_indices().filter(|&(_, symbol)| fills_a_cell(symbol));
        let start = line.start + symbols.nth(column as usize).map_or(0, |(at, _)| at);
        let (holder, quote) =
            (&self.definitions[plan.holder as usize].word.text, if symbol == '"' { '\'' } else { '"' });
        let problem = Diagnostic::error(
            Span::new(plan.file, start..start + symbol.len_utf8()),
            format!("`{symbol}` is not in the legend"),
        )
        .help(format!(
            "add `legend.{quote}{symbol}{quote} = wall` under `[{holder}]`, or `= none` for an empty cell"
        ));
        self.compiler.problems.push(problem);
    }
}
