//! How scripts name a map's tiles and layers, and what a tile brings to a cell that a script puts it in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::cells::{Copies, copy_key};
use super::legend::{Legend, only_symbol};
use super::{Blocking, Level, Override, Placement};
use crate::assets::{Cell, LayerContent, Map, Tile};
use crate::diagnostic::did_you_mean;
use crate::math::{Rect, Vec2};
use crate::scene::DefId;
use crate::script::{Failure, Value};
use crate::source::{Name, NameMap, narrow};

/// Stands for a tile in a changed cell and in a save. It is the symbol's code point, or else the tile's number, and
/// so does not depend on which tiles the map's file happens to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileCode(pub u32);

impl TileCode {
    pub const EMPTY: Self = Self(0);
    /// What is added to tell apart tiles of one number, such as the values of two IntGrid layers.
    const TWIN: u32 = 1 << 28;
}

/// What scripts can put in the cells of a map.
#[derive(Debug, Default)]
pub struct Palette {
    /// One for each of the map's tiles.
    entries: Vec<Entry>,
    by_code: BTreeMap<TileCode, usize>,
    by_name: NameMap<usize>,
    /// What an empty cell reads as: a space in a grid of text, and `none` in other maps.
    empty: Value,
    first_layer: Option<usize>,
    reach: Rect,
    /// For each layer, the actors that the legend makes of its tiles.
    pub(super) layer_copies: Vec<Option<Copies>>,
    /// The paths of the prototypes among all the copies.
    pub(super) paths: BTreeMap<DefId, Name>,
    /// The keys of the cells' actors that are placed just once.
    pub(super) singles: BTreeSet<Name>,
}

#[derive(Debug)]
struct Entry {
    code: TileCode,
    /// What a cell with it reads as.
    value: Value,
    /// The backmost layer that has it.
    home: Option<usize>,
    /// The actors that the legend makes of it, whatever its layer.
    copies: Option<Copies>,
}

/// A symbol as the legend spells it, else the class, else the number.
fn value_of(tile: &Tile, legend: &Legend) -> Value {
    let listed = |symbol| legend.symbol(symbol).and_then(|at| only_symbol(&legend.entries[at].0.text));
    match (tile.symbol, tile.number) {
        (Some(symbol), _) => Value::Text(listed(symbol).unwrap_or(symbol).to_string().into()),
        (_, Some(number)) if tile.class.is_empty() || tile.class == number.to_string() => {
            Value::Number(number.into())
        }
        _ => Value::Text(tile.class.as_str().into()),
    }
}

/// The backmost layer that has each tile.
fn homes(map: &Map) -> Vec<Option<usize>> {
    if let [_] = &map.layers[..] {
        return vec![matches!(map.layers[0].content, LayerContent::Tiles(_)).then_some(0); map.tiles.len()];
    }
    let mut homes = vec![None; map.tiles.len()];
    for (at, layer) in map.layers.iter().enumerate().rev() {
        layer.cells().iter().for_each(|(_, used)| homes[used.tile()] = Some(at));
    }
    // The values of an IntGrid layer follow one another in rising order, and belong to it even if no cell has them.
    let is_next_value = |a: &Tile, b: &Tile| a.sprite.is_none() && b.sprite.is_none() && a.number < b.number;
    let mut first = 0;
    for values in map.tiles.chunk_by(is_next_value) {
        let own = &mut homes[first..first + values.len()];
        let home = own.iter().find_map(|&home| home);
        own.iter_mut().for_each(|own| *own = own.or(home));
        first += values.len();
    }
    homes
}

impl Palette {
    /// It knows of no actors yet.
    pub(super) fn new(level: &Level, legend: &Legend, is_text: bool) -> Self {
        let map = &*level.map;
        let mut palette = Self {
            empty: if is_text { Value::Text(" ".into()) } else { Value::None },
            first_layer: map.layers.iter().position(|layer| matches!(layer.content, LayerContent::Tiles(_))),
            reach: map.reach(),
            ..Self::default()
        };
        for (at, (tile, home)) in map.tiles.iter().zip(homes(map)).enumerate() {
            let own = tile.symbol.map(u32::from).or(tile.number).into_iter();
            let mut codes =
                own.flat_map(|own| (0..15).filter_map(move |twin| own.checked_add(twin * TileCode::TWIN)));
            let free = codes.find(|&code| code != 0 && !palette.by_code.contains_key(&TileCode(code)));
            let code = TileCode(free.unwrap_or(u32::MAX - at as u32));
            palette.by_code.insert(code, at);
            palette.entries.push(Entry { code, value: value_of(tile, legend), home, copies: None });
        }
        // An IntGrid's values come before the pictures that are tagged with the same words.
        let mut named: Vec<usize> =
            (0..map.tiles.len()).filter(|&at| !level.tiles[at].name.is_empty()).collect();
        named.sort_by_key(|&at| map.tiles[at].sprite.is_some());
        for at in
            named.into_iter().filter(|&at| map.tiles[at].symbol.is_none() || level.tiles[at].like.is_some())
        {
            let class = &map.tiles[at].class;
            palette
                .by_name
                .entry(Name::new(if class.is_empty() { &level.tiles[at].name } else { class }))
                .or_insert(at);
        }
        palette
    }

    pub(super) fn set_copies(&mut self, tile: usize, copies: Copies) {
        self.entries[tile].copies = Some(copies);
    }

    #[inline]
    pub fn tile(&self, code: TileCode) -> Option<usize> {
        self.by_code.get(&code).copied()
    }

    pub fn knows(&self, code: TileCode) -> bool {
        code == TileCode::EMPTY || self.by_code.contains_key(&code)
    }

    pub fn code(&self, tile: usize) -> TileCode {
        self.entries[tile].code
    }

    /// What a cell on the map reads as.
    pub fn value(&self, tile: Option<usize>) -> Value {
        tile.map_or(&self.empty, |tile| &self.entries[tile].value).clone()
    }

    /// The layer that a tile belongs on, if the map says.
    pub fn home(&self, tile: usize) -> Option<usize> {
        self.entries[tile].home
    }

    /// Whether the map is a grid of text.
    pub fn is_text(&self) -> bool {
        self.empty != Value::None
    }

    /// The backmost layer of tiles.
    pub fn first_layer(&self) -> Option<usize> {
        self.first_layer
    }

    fn copies(&self, layer: usize, tile: usize) -> Option<&Copies> {
        self.entries[tile].copies.as_ref().or(self.layer_copies[layer].as_ref())
    }

    pub fn makes_actors(&self, layer: usize, tile: usize) -> bool {
        self.copies(layer, tile).is_some_and(|copies| !copies.is_empty())
    }

    pub fn makes_any_actors(&self) -> bool {
        !self.paths.is_empty()
    }

    /// Whether the actor with this key is the only one of its prototype that the map's file places.
    pub fn is_single(&self, key: Name) -> bool {
        self.singles.contains(&key)
    }
}

impl Level {
    pub fn has_cell(&self, cell: Cell) -> bool {
        self.map.has_cell(cell)
    }

    /// How a tile blocks on a layer.
    #[inline]
    pub fn blocking(&self, layer: usize, tile: usize) -> Blocking {
        let unsaid = if self.map.tiles[tile].boxes.is_empty() { Blocking::None } else { Blocking::All };
        self.tiles[tile].blocking.or(self.layers[layer].blocking).unwrap_or(unsaid)
    }

    /// Whether two layers have one name, as those do that a layer of LDtk's has become.
    pub fn is_same_layer(&self, one: usize, other: usize) -> bool {
        self.map.layers[one].name == self.map.layers[other].name
    }

    /// The first layer of tiles with this name.
    pub fn layer_called(&self, text: &str) -> Result<usize, Failure> {
        let layers =
            self.map.layers.iter().enumerate().filter(|(_, it)| matches!(it.content, LayerContent::Tiles(_)));
        let found = layers.clone().find(|(_, layer)| Name::new(&layer.name) == Name::new(text));
        found.map(|(at, _)| at).ok_or_else(|| {
            let help = did_you_mean(text, layers.map(|(_, layer)| layer.name.as_str()));
            let help = help.unwrap_or_else(|| "leave the name out for the frontmost tile".to_owned());
            Failure::new(format!("this map has no layer of tiles called `{text}`"), help)
        })
    }

    /// The tile that a value names; none for an empty cell.
    pub fn tile_called(&self, value: &Value) -> Result<Option<usize>, Failure> {
        let (palette, is_text) = (&self.palette, self.palette.is_text());
        let by_symbol = |text: &str| {
            let symbol = only_symbol(text).filter(|_| is_text)?;
            let is_alike = |tile: &Tile| tile.symbol.map(narrow) == Some(narrow(symbol));
            palette.tile(TileCode(symbol.into())).or_else(|| self.map.tiles.iter().position(is_alike))
        };
        let found = match value {
            Value::None => return Ok(None),
            Value::Text(text) if text.trim().is_empty() => return Ok(None),
            Value::Text(text) => by_symbol(text)
                .or_else(|| palette.by_name.get(&Name::new(text)).copied())
                .or_else(|| palette.tile(TileCode(text.parse().ok().filter(|_| !is_text)?))),
            Value::Number(_) if is_text => by_symbol(&value.to_string()),
            Value::Number(0.0) => return Ok(None),
            Value::Number(number) if f64::from(*number as u32) == *number => {
                palette.tile(TileCode(*number as u32))
            }
            _ => None,
        };
        found.map(Some).ok_or_else(|| match is_text {
            true => Failure::new(
                format!("{} is not in this map's legend", value.describe()),
                "write one of its symbols in quotes, as in `set(level[3, 4] = \"#\")`, or `none` for an empty cell",
            ),
            false => Failure::new(
                format!("{} names no tile of this map", value.describe()),
                "write a tile's class in quotes or its number, or `none` for an empty cell",
            ),
        })
    }

    /// The first and the last column and row of the cells whose tiles could touch an area of the map.
    pub fn cells_reaching(&self, layer: usize, area: Rect) -> [Cell; 2] {
        let (grid, reach, offset) = (&self.map.grid, self.palette.reach, self.map.layers[layer].offset);
        // The corners of those cells lie between these two, and a cell's middle is half a cell from its corner.
        let (min, max) = (area.min - reach.max - offset, area.max - reach.min - offset);
        let points = Rect { min, max }.corners();
        let cells = points.map(|point| grid.cell_at(point + grid.cell * 0.5));
        let (columns, rows) = (cells.map(|cell| cell.column), cells.map(|cell| cell.row));
        let margin = if grid.is_orthogonal() { 0 } else { 2 };
        let least = |lines: [i32; 4]| lines.into_iter().fold(i32::MAX, i32::min).saturating_sub(margin);
        let most = |lines: [i32; 4]| lines.into_iter().fold(i32::MIN, i32::max).saturating_add(margin);
        [Cell::new(least(columns), least(rows)), Cell::new(most(columns), most(rows))]
    }

    /// The actors that a tile makes in a cell. `round` tells apart the times that a script has put one there, and
    /// is nothing for the tile of the map's file.
    pub fn placements_in(&self, layer: usize, cell: Cell, tile: usize, round: Option<u32>) -> Vec<Placement> {
        let (own, Some(copies)) = (&self.map.layers[layer], self.palette.copies(layer, tile)) else {
            return Vec::new();
        };
        let placement = |(nth, (prototype, overrides)): (usize, &(DefId, Arc<[Override]>))| {
            let key = copy_key(&own.name, cell, copies, nth).child(self.palette.paths[prototype]);
            Placement {
                key: round.map_or(key, |round| key.child(Name(round.into()))),
                prototype: *prototype,
                centre: self.map.grid.rect(cell).centre() + own.offset,
                cell: Some((layer, cell)),
                fills_box: true,
                is_original: false,
                parallax_origin: (own.parallax != Vec2::ONE).then_some(self.map.parallax_origin),
                overrides: Arc::clone(overrides),
                names: Box::default(),
            }
        };
        copies.iter().enumerate().map(placement).collect()
    }
}
