//! Reads the levels of an LDtk project into the model that Tiled's maps have.
//!
//! LDtk has worked out its auto-layer rules by the time that it saves, so only their results are read.

mod entities;
mod pictures;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::grid::Layout;
use super::loader::{ITEM_COST, Loader};
use super::node::{Node, Value};
use super::{Grid, Layer, LayerContent, Map, REACH_LIMIT, problem, too_large};
use crate::assets::AssetError;
use crate::math::{Rect, Vec2};
use crate::source::{Found, Reader};
use entities::Entities;
use pictures::Pictures;

const SAVE_AGAIN: &str = "open the project in LDtk 1.0 or later, and save it again";

/// A parsed `.ldtk` file.
pub struct LdtkProject {
    path: Arc<str>,
    root: Node,
}

/// What the project says of a level.
pub struct LdtkLevel<'a> {
    pub name: &'a str,
    /// The file that holds it, from the project's folder; empty if the project itself does.
    pub file: &'a str,
    pub line: u32,
    node: &'a Node,
}

impl LdtkProject {
    pub fn parse(file: &Found) -> Result<Self, AssetError> {
        let root = Node::parse(&file.bytes).map_err(in_ldtk_words)?;
        let (message, help) = if root.get("layerInstances").is_some() {
            ("this is one level of an LDtk project", "name the `.ldtk` file, and the level with `map_level`")
        } else if root.node("defs").is_none() {
            ("this is not an LDtk project: it has no `defs`", SAVE_AGAIN)
        } else {
            return Ok(Self { path: file.path.clone(), root });
        };
        Err(problem(root.line, message, help))
    }

    /// The levels of all its worlds, in order.
    pub fn levels(&self) -> impl Iterator<Item = LdtkLevel<'_>> {
        let worlds = std::iter::once(&self.root).chain(self.root.nodes("worlds"));
        worlds.flat_map(|world| world.nodes("levels")).map(|node| LdtkLevel {
            name: node.text("identifier"),
            file: node.text("externalRelPath"),
            line: node.line,
            node,
        })
    }

    /// The layers or the tilesets that the project defines, by their numbers.
    fn definitions(&self, kind: &str) -> BTreeMap<u32, &Node> {
        let all = self.root.node("defs").into_iter().flat_map(|defs| defs.nodes(kind));
        all.filter_map(|node| Some((node.count("uid", 0).ok()?, node))).collect()
    }
}

impl Map {
    /// Reads a level, from `own_file` if it has one. The lines in errors and of objects are those of the file that
    /// holds the level. Its pixels take at most `memory_limit` bytes.
    pub fn from_ldtk(
        project: &LdtkProject,
        level: &LdtkLevel<'_>,
        own_file: Option<&Found>,
        reader: &mut Reader,
        memory_limit: usize,
    ) -> Result<Self, AssetError> {
        let parsed = own_file.map(|file| Node::parse(&file.bytes)).transpose().map_err(in_ldtk_words)?;
        read_level(project, parsed.as_ref().unwrap_or(level.node), reader, memory_limit)
            .map_err(in_ldtk_words)
    }
}

/// The readers that this shares with Tiled's maps send the author to Tiled.
fn in_ldtk_words(error: AssetError) -> AssetError {
    let help = if error.help.contains("Tiled") { SAVE_AGAIN.to_owned() } else { error.help };
    AssetError { message: error.message.replace("Tiled", "LDtk"), help, line: error.line }
}

fn read_level(
    project: &LdtkProject,
    level: &Node,
    reader: &mut Reader,
    memory_limit: usize,
) -> Result<Map, AssetError> {
    if !matches!(level.get("layerInstances"), Some(Value::List(_))) {
        return Err(level.wrong("this level has no `layerInstances`"));
    }
    let (grid, size) = (grid_of(level)?, level.vector("pxWid", "pxHei", 0.0)?);
    if size.x.min(size.y) <= 0.0 {
        return Err(level.wrong("the level's `pxWid` and `pxHei` must be above 0"));
    }
    if size.x.max(size.y) / grid.cell.x > f64::from(REACH_LIMIT) {
        return Err(too_large(level.line));
    }
    let mut loader = Loader::new(reader, project.path.clone(), grid, memory_limit);
    let (definitions, blank) = (project.definitions("layers"), Node::default());
    let (mut pictures, entities) = (Pictures::new(project), Entities::new(project, level));
    let front_to_back: Vec<&Node> = level.nodes("layerInstances").collect();
    for node in front_to_back.into_iter().rev() {
        loader.spend(ITEM_COST, node.line)?;
        let definition = definitions.get(&node.count("layerDefUid", 0)?).copied().unwrap_or(&blank);
        let layer = empty_layer(&mut loader, node, definition)?;
        // The legend speaks of an IntGrid's values by its name, and not of the tiles that its rules paint.
        let has_values = node.text("__type") == "IntGrid";
        let name = if has_values { format!("{}_tiles", layer.name) } else { layer.name.clone() };
        for cells in pictures.stacks(&mut loader, node, definition)? {
            loader.layers.push(Layer {
                name: name.clone(),
                content: LayerContent::Tiles(cells),
                ..layer.clone()
            });
        }
        let content = if has_values {
            LayerContent::Tiles(values::read(&mut loader, node, definition)?)
        } else if node.text("__type") == "Entities" {
            LayerContent::Objects(entities.of_layer(&mut loader, node, layer.offset)?)
        } else {
            continue;
        };
        loader.layers.push(Layer { content, ..layer });
    }
    if !level.text("bgRelPath").is_empty() {
        let help = "show it with an actor that stands before the map and has that `image`";
        loader.warn(problem(level.line, "this level's background image is not drawn", help));
    }
    Ok(Map {
        grid,
        bounds: Rect::new(Vec2::ZERO, size),
        background: level.color("bgColor")?,
        parallax_origin: size * 0.5,
        properties: entities.fields(level, grid.cell.x, Vec2::ZERO)?,
        bytes: loader.sprite_bytes,
        warnings: loader.warnings.into_iter().map(in_ldtk_words).collect(),
        tiles: loader.tiles,
        layers: loader.layers,
    })
}

/// Each layer has a grid of its own. The map's is the coarsest on which those of all the IntGrid layers lie, since
/// only their cells mean something to the game. Pictures can be anywhere.
fn grid_of(level: &Node) -> Result<Grid, AssetError> {
    let layers = || level.nodes("layerInstances");
    let mut side = 0;
    for layer in layers().filter(|layer| layer.text("__type") == "IntGrid") {
        side = greatest_common_divisor(side, grid_size(layer)?);
    }
    if side == 0 {
        let painted = layers().find(|layer| layer.text("__type") != "Entities").or(layers().next());
        side = painted.map_or(Ok(16), grid_size)?;
    }
    let cell = Vec2::ONE * f64::from(side);
    Ok(Grid { cell, tile_size: cell, layout: Layout::Orthogonal { order: Vec2::ONE } })
}

fn grid_size(layer: &Node) -> Result<u32, AssetError> {
    let size = layer.count("__gridSize", 0)?;
    if size == 0 { Err(layer.wrong("the layer's `__gridSize` must be above 0")) } else { Ok(size) }
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

fn empty_layer(loader: &mut Loader<'_, '_>, node: &Node, definition: &Node) -> Result<Layer, AssetError> {
    let name = node.text("__identifier");
    let lag = definition.vector("parallaxFactorX", "parallaxFactorY", 0.0)?;
    if lag != Vec2::ZERO && definition.flag("parallaxScaling", false) {
        let message = format!("layer `{name}` scrolls with its parallax, but is not scaled by it");
        loader.warn(problem(node.line, message, "in LDtk, turn off the layer's parallax scaling"));
    }
    Ok(Layer {
        name: name.to_owned(),
        visible: node.flag("visible", true),
        opacity: node.number("__opacity", 1.0)?.clamp(0.0, 1.0),
        offset: node.vector("__pxTotalOffsetX", "__pxTotalOffsetY", 0.0)?,
        parallax: Vec2::ONE - lag,
        ..Layer::plain(LayerContent::Objects(Vec::new()))
    })
}

/// A list such as `"px": [16, 32]`.
fn pair(node: &Node, key: &str) -> Result<Vec2, AssetError> {
    let number = |value: &Value| value.number().filter(|number| number.abs() <= 1e9);
    let pair = match list(node, key) {
        [x, y] => number(x).zip(number(y)),
        _ => None,
    };
    pair.map(|(x, y)| Vec2::new(x, y)).ok_or_else(|| node.wrong(format!("`{key}` must be two numbers")))
}

fn list<'a>(node: &'a Node, key: &str) -> &'a [Value] {
    if let Some(Value::List(items)) = node.get(key) { items } else { &[] }
}
