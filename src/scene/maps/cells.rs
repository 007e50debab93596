//! Lays a map out: gives its layers and tiles their info, and lists the actors that its cells become.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::legend::Item;
use super::read::Plan;
use super::{Blocking, Level, Maps, Override, Palette, Placement, Plans, TileInfo};
use crate::assets::{Cell, Map, Properties, TileUse};
use crate::diagnostic::Diagnostic;
use crate::math::{Affine, Vec2};
use crate::scene::outline::Outline;
use crate::scene::{
    Binding, DefId, Definition, Key, MOST_ACTORS, MOST_VALUES, STAGE, Target, too_many_actors,
};
use crate::script::{Compiler, Value};
use crate::source::{Name, NameMap, narrow};

/// The copies that one line of the legend makes.
pub(super) type Copies = Vec<(DefId, Arc<[Override]>)>;

/// Tells one of the copies that a cell makes from all others of its prototype.
pub(super) fn copy_key(layer: &str, cell: Cell, copies: &Copies, nth: usize) -> Name {
    let twins = copies[..nth].iter().filter(|(other, _)| *other == copies[nth].0).count();
    Name::new(layer).child(Name(cell.column as u64)).child(Name(cell.row as u64)).child(Name(twins as u64))
}

/// Lays out the maps of one scene.
pub struct Builder<'a, 'c> {
    pub plans: &'a Plans,
    pub outline: &'a Outline,
    pub definitions: &'a mut [Definition],
    pub compiler: &'a mut Compiler<'c>,
    bindings: &'a [Binding],
    /// The globals whose start values are constant.
    pub known: &'a NameMap<Value>,
    pub tiles: usize,
    actors: usize,
    overrides: usize,
}

impl Plans {
    /// A property for which a prototype has no var adds one to its definition.
    pub fn lay_out(
        &self,
        outline: &Outline,
        definitions: &mut [Definition],
        bindings: &[Binding],
        known: &NameMap<Value>,
        compiler: &mut Compiler<'_>,
    ) -> Maps {
        let (tiles, actors, overrides) = (0, 0, 0);
        let mut builder = Builder {
            plans: self,
            outline,
            definitions,
            compiler,
            bindings,
            known,
            tiles,
            actors,
            overrides,
        };
        Maps(self.list.iter().filter_map(|plan| Some((plan.holder, builder.level(plan)?))).collect())
    }
}

impl Builder<'_, '_> {
    fn level(&mut self, plan: &Plan) -> Option<Level> {
        let map = self.measure(plan)?;
        let (layers, tiles, placements, blocks, landmarks, scenery) = Default::default();
        let mut level = Level {
            map: map.clone(),
            span: plan.span,
            layers,
            tiles,
            placements,
            blocks,
            landmarks,
            scenery,
            palette: Arc::default(),
        };
        let copies: Vec<Copies> = plan.legend.entries.iter().map(|(_, items)| self.copies(items)).collect();
        let mut by_layer = Vec::new();
        for layer in &map.layers {
            let mut info = self.info(&layer.class, &layer.properties, plan);
            info.tags.push(Name::new(&layer.name));
            info.name = layer.name.as_str().into();
            let entry = plan.legend.named(&layer.name).or_else(|| plan.legend.named(&layer.class));
            by_layer.push(entry.inspect(|&entry| self.apply(&plan.legend.entries[entry].1, &mut info)));
            level.layers.push(info);
        }
        let mut by_tile = Vec::new();
        for (at, tile) in map.tiles.iter().enumerate() {
            let mut info = self.info(&tile.class, &tile.properties, plan);
            let entry = tile
                .symbol
                .map_or_else(|| plan.legend.named(&tile.class), |symbol| plan.legend.symbol(symbol));
            // An IntGrid's value goes by its name or its number.
            let number = tile.number.filter(|_| tile.sprite.is_none());
            let entry = entry.or_else(|| plan.legend.named(&number?.to_string()));
            if let Some(symbol) = tile.symbol {
                (info.name, info.is_gone) = (symbol.to_string().into(), true);
                if entry.is_none() && !matches!(narrow(symbol), '.' | '。') {
                    self.unknown_symbol(plan, &map, at, symbol);
                }
            }
            by_tile.push(entry.inspect(|&entry| self.apply(&plan.legend.entries[entry].1, &mut info)));
            info.slopes = tile.boxes.iter().map(|shape| self.slope(plan, shape, &Affine::IDENTITY)).collect();
            level.tiles.push(info);
        }
        if copies.iter().any(|list| !list.is_empty()) {
            for (layer, of_layer) in by_layer.iter().copied().enumerate() {
                let copies_of = |tile: usize| by_tile[tile].or(of_layer).map(|entry| &copies[entry]);
                self.place_cells(plan, &mut level, layer, copies_of)?;
            }
        }
        self.check_map_settings(plan, &level);
        self.check_tile_shapes(plan, &level);
        self.objects(plan, &mut level)?;
        self.check_copies(plan, &mut level);
        level.palette = Arc::new(self.palette(plan, &level, &copies, [&by_layer, &by_tile]));
        Some(level)
    }

    /// `by_layer` and `by_tile` say which line of the legend each has, and `copies` what each line makes.
    fn palette(
        &mut self,
        plan: &Plan,
        level: &Level,
        copies: &[Copies],
        [by_layer, by_tile]: [&[Option<usize>]; 2],
    ) -> Palette {
        let mut palette = Palette::new(level, &plan.legend, plan.tiled.is_none());
        palette.layer_copies = by_layer.iter().map(|&entry| Some(copies[entry?].clone())).collect();
        for (tile, &entry) in by_tile.iter().enumerate() {
            let Some(own) = entry.map(|entry| &copies[entry]) else { continue };
            let layer = palette.home(tile).or(palette.first_layer()).filter(|_| self.plans.may_change_cells);
            let painted = layer.map(|layer| self.painted(plan, &level.map, layer, TileUse::plain(tile), own));
            palette.set_copies(tile, painted.unwrap_or_else(|| own.clone()));
        }
        let prototypes = copies.iter().flatten().map(|&(prototype, _)| prototype);
        palette.paths = prototypes.map(|id| (id, self.definitions[id as usize].path)).collect();
        let singles = level.placements.iter().filter(|it| it.cell.is_some() && !it.names.is_empty());
        palette.singles = singles.map(|placement| placement.key).collect();
        palette
    }

    /// Places the actors that the cells of a layer become. Nothing if a limit is passed.
    fn place_cells<'l>(
        &mut self,
        plan: &Plan,
        level: &mut Level,
        at: usize,
        copies_of: impl Fn(usize) -> Option<&'l Copies>,
    ) -> Option<()> {
        let map = level.map.clone();
        let layer = &map.layers[at];
        let mut by_use = BTreeMap::<TileUse, Copies>::new();
        for (cell, used) in layer.cells().iter() {
            let Some(copies) = copies_of(used.tile()) else { continue };
            let copies = by_use.entry(used).or_insert_with(|| self.painted(plan, &map, at, used, copies));
            let centre = map.grid.rect(cell).centre() + layer.offset;
            for (nth, (prototype, overrides)) in copies.iter().enumerate() {
                let key = copy_key(&layer.name, cell, copies, nth);
                self.place(level, at, key, *prototype, centre, overrides.clone())?.cell = Some((at, cell));
            }
        }
        Some(())
    }

    /// The copies of a line of the legend, with what a tile and its layer add. The legend's arguments win.
    fn painted(&mut self, plan: &Plan, map: &Map, layer: usize, used: TileUse, copies: &Copies) -> Copies {
        let holder = self.definitions[plan.holder as usize].path;
        let with_tile = |(prototype, arguments): &(DefId, Arc<[Override]>)| {
            let orientation = used.orientation(&map.grid);
            let mut given = self.tile_look(*prototype, &map.layers[layer], orientation, plan.span);
            let properties = map.tiles[used.tile()].properties.iter();
            for property in properties.filter(|(name, _)| !TileInfo::is_own_property(name)) {
                given.extend(self.inherited_property(*prototype, property, holder, plan.span));
            }
            given.retain(|own| !arguments.iter().any(|argument| argument.target.overlaps(own.target)));
            given.extend(arguments.iter().cloned());
            (*prototype, Arc::<[Override]>::from(given))
        };
        copies.iter().map(with_tile).collect()
    }

    /// The last of an actor's bindings for such a key.
    pub(super) fn binding(&self, id: DefId, is_wanted: impl Fn(Key) -> bool) -> Option<&Binding> {
        let bindings = self.definitions[id as usize].bindings().map(|id| &self.bindings[id as usize]);
        bindings.filter(|binding| matches!(binding.target, Target::Key(key) if is_wanted(key))).last()
    }

    pub(super) fn constant(&self, id: DefId, key: Key) -> Option<&Value> {
        self.binding(id, |own| own == key)?.expr.as_constant()
    }

    pub(super) fn info(&mut self, class: &str, properties: &Properties, plan: &Plan) -> TileInfo {
        TileInfo::read(class, properties, &mut |name, expected| {
            let message = format!("a property `{name}` in this map is left out: it must be {expected}");
            self.compiler.problems.push(
                Diagnostic::warning(plan.span, message)
                    .help("change its value or its type in the map's editor"),
            );
        })
    }

    /// Applies a line of the legend to a tile, a layer or an object.
    pub(super) fn apply(&self, items: &[Item], info: &mut TileInfo) {
        info.is_gone = items.iter().all(|item| item.prototype().is_some());
        for item in items {
            match *item {
                Item::Copy(..) => {}
                Item::Solid(blocking) => info.blocking = Some(blocking),
                Item::Tile(like) => {
                    let (definition, tags) =
                        (&self.definitions[like as usize], self.constant(like, Key::Tags));
                    info.blocking = self.constant(like, Key::Solid).and_then(Blocking::of).or(info.blocking);
                    info.tags.extend(&definition.name_tags);
                    info.tags.extend(
                        tags.iter().flat_map(|tags| tags.items()).filter_map(Value::as_text).map(Name::new),
                    );
                    info.has_shaped_prototype = self.constant(like, Key::Hitbox).is_some();
                    (info.like, info.name) = (Some(like), definition.word.text.clone());
                    for binding in definition.constants.iter().map(|&id| &self.bindings[id as usize]) {
                        let var = definition.vars.iter().find(|var| binding.target == Target::Var(var.name));
                        info.properties
                            .extend(var.map(|var| var.text.clone()).zip(binding.expr.as_constant().cloned()));
                    }
                }
            }
        }
    }

    fn copies(&mut self, items: &[Item]) -> Copies {
        let copy = |item: &Item| match item {
            Item::Copy(prototype, call) => {
                Some((*prototype, self.arguments(*prototype, call.as_ref()).into()))
            }
            _ => None,
        };
        items.iter().filter_map(copy).collect()
    }

    /// Adds a placement, unless that passes a limit.
    pub(super) fn place<'l>(
        &mut self,
        level: &'l mut Level,
        layer: usize,
        key: Name,
        prototype: DefId,
        centre: Vec2,
        overrides: Arc<[Override]>,
    ) -> Option<&'l mut Placement> {
        self.actors += 1;
        self.overrides += overrides.len();
        if self.actors > MOST_ACTORS || self.overrides > MOST_VALUES {
            self.compiler.problems.push(
                too_many_actors(self.actors).at(level.span).into_diagnostic().help(
                    "cells that only look and block need not be actors: write `tile(wall)` in the legend",
                ),
            );
            return None;
        }
        let (key, names) = (key.child(self.definitions[prototype as usize].path), Box::default());
        let has_parallax = level.map.layers[layer].parallax != Vec2::ONE;
        level.placements.push(Placement {
            key,
            prototype,
            centre,
            cell: None,
            fills_box: true,
            is_original: false,
            parallax_origin: has_parallax.then_some(level.map.parallax_origin),
            overrides,
            names,
        });
        level.placements.last_mut()
    }

    /// Checks the prototypes that a map copies. An active one that is placed just once is moved there, not copied.
    fn check_copies(&mut self, plan: &Plan, level: &mut Level) {
        let mut counts = BTreeMap::<DefId, usize>::new();
        level.placements.iter().for_each(|placement| *counts.entry(placement.prototype).or_default() += 1);
        for (&prototype, &count) in &counts {
            let word = &self.definitions[prototype as usize].word;
            let end = self.definitions[prototype as usize].end;
            let problem = if (prototype..end).contains(&plan.holder) {
                Diagnostic::error(
                    plan.span,
                    format!("this map would hold a copy of itself, through `{}`", word.text),
                )
                .help("name other actors in the map than the one that shows it")
            } else if count > 1 && self.is_active(prototype) {
                Diagnostic::warning(
                    word.span,
                    format!("a map makes copies of `{}`, and it is active itself", word.text),
                )
                .help("add `active = false`, so that only its copies take part")
            } else {
                continue;
            };
            self.compiler.problems.push(problem);
        }
        for placement in level.placements.iter_mut().filter(|placement| counts[&placement.prototype] == 1) {
            let definition = &self.definitions[placement.prototype as usize];
            placement.is_original = self.is_active(placement.prototype) && definition.count.is_none();
            placement.names = placement.names.iter().copied().chain([definition.word.name]).collect();
        }
    }

    fn is_active(&self, id: DefId) -> bool {
        let mut line = std::iter::successors(Some(id), |&id| {
            (id != STAGE).then(|| self.definitions[id as usize].parent)
        });
        line.all(|id| self.constant(id, Key::Active) != Some(&Value::Flag(false)))
    }
}
