//! The values of an IntGrid layer. Each is a tile with no picture, to which the scene's legend gives a meaning.

use std::collections::BTreeMap;

use super::super::cells::Filled;
use super::super::loader::{ITEM_COST, Loader};
use super::super::node::{Node, whole};
use super::super::{Cells, Properties, Property, REACH_LIMIT, Tile, TileUse, too_large};
use super::{grid_size, list};
use crate::assets::AssetError;

pub fn read(loader: &mut Loader<'_, '_>, layer: &Node, definition: &Node) -> Result<Cells, AssetError> {
    let (width, height) = (layer.count("__cWid", 0)? as usize, layer.count("__cHei", 0)? as usize);
    let values = list(layer, "intGridCsv");
    if width.checked_mul(height) != Some(values.len()) {
        let message =
            format!("`intGridCsv` has {} values, and the layer is {width} by {height}", values.len());
        return Err(layer.wrong(message));
    }
    // A value of a coarse layer fills so many of the map's cells each way.
    let span = (grid_size(layer)? / loader.grid.cell.x as u32) as usize;
    if width.max(height).saturating_mul(span) > REACH_LIMIT as usize {
        return Err(too_large(layer.line));
    }
    let count = (width * span) * (height * span);
    loader.cells_left = loader.cells_left.checked_sub(count).ok_or_else(|| too_large(layer.line))?;

    // Scripts may put any of the layer's values in a cell, so each has its tile.
    let mut tiles = BTreeMap::new();
    for value in definition.nodes("intGridValues") {
        let (number, group) = (value.count("value", 0)?, value.count("groupUid", 0).unwrap_or(0));
        let mut groups = definition.nodes("intGridValuesGroups").take(1000);
        let group =
            groups.find(|own| own.count("uid", 0) == Ok(group)).map_or("", |own| own.text("identifier"));
        tiles.insert(number, add_tile(loader, number, (value.text("identifier"), group), layer.line)?);
    }
    let mut filled = Vec::new();
    for (at, value) in values.iter().enumerate() {
        let number = value.number().and_then(whole);
        let number = number.ok_or_else(|| layer.wrong("`intGridCsv` must hold whole numbers, 0 or more"))?;
        if number == 0 {
            continue;
        }
        let used = match tiles.get(&number) {
            Some(&used) => used,
            None => *tiles.entry(number).or_insert(add_tile(loader, number, ("", ""), layer.line)?),
        };
        for part in 0..span * span {
            let (column, row) = (at % width * span + part % span, at / width * span + part / span);
            filled.push(Filled { column: column as i16, row: row as i16, used });
        }
    }
    Ok(Cells::new(filled, &loader.grid, &loader.tiles))
}

fn add_tile(
    loader: &mut Loader<'_, '_>,
    number: u32,
    (name, group): (&str, &str),
    line: u32,
) -> Result<TileUse, AssetError> {
    loader.spend(ITEM_COST, line)?;
    let tags = (!group.is_empty()).then(|| ("tags".into(), Property::Text(group.into())));
    loader.tiles.push(Tile {
        class: if name.is_empty() { number.to_string() } else { name.to_owned() },
        number: Some(number),
        properties: Properties::from_iter(tags),
        size: loader.grid.cell,
        ..Tile::default()
    });
    Ok(TileUse::new(loader.tiles.len() - 1, 0))
}
