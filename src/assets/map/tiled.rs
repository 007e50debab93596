//! Reads a map made in Tiled: its grid, its layers and its objects' templates.

use std::rc::Rc;

use super::cells::Filled;
use super::data::tile_numbers;
use super::grid::Layout;
use super::loader::{ITEM_COST, Loader, inside};
use super::node::{Node, Value};
use super::object::projection;
use super::tileset::Numbering;
use super::{Cell, Cells, Grid, Layer, LayerContent, Map, Object, Properties};
use super::{REACH_LIMIT, problem, too_large};
use crate::assets::{Area, AssetError};
use crate::math::{Affine, Rect, Vec2};
use crate::source::{Found, Reader, TEXT_LIMIT};

/// An object that others start from.
#[derive(Default)]
pub struct Template {
    object: Node,
    properties: Properties,
    numbering: Numbering,
    cost: usize,
}

impl Map {
    /// Reads a `.tmx`, `.tmj` or `.json` map. The tilesets, templates and images that it names are
    /// looked up through `reader`, so a watcher hears of each. Its pixels take at most `memory_limit` bytes.
    pub fn from_tiled(file: &Found, reader: &mut Reader, memory_limit: usize) -> Result<Self, AssetError> {
        let root = Node::parse(&file.bytes)?;
        let grid = grid(&root)?;
        let mut loader = Loader::new(reader, file.path.clone(), grid, memory_limit);
        loader.numbering = loader.numbering(root.nodes("tilesets"), &file.path)?.into();
        loader.group(&root, &Layer::plain(LayerContent::Objects(Vec::new())))?;
        let last = |key| root.count(key, 1).map(|count| count.clamp(1, REACH_LIMIT as u32) as i32 - 1);
        let declared = grid.span(Cell::new(0, 0), Cell::new(last("width")?, last("height")?));
        Ok(Self {
            grid,
            bounds: loader.chunk_bounds.unwrap_or(declared),
            background: root.color("backgroundcolor")?,
            parallax_origin: root.vector("parallaxoriginx", "parallaxoriginy", 0.0)?,
            properties: Properties::of(&root)?,
            bytes: loader.sprite_bytes,
            warnings: loader.warnings,
            tiles: loader.tiles,
            layers: loader.layers,
        })
    }
}

fn grid(map: &Node) -> Result<Grid, AssetError> {
    let mut cell = Vec2::new(map.count("tilewidth", 0)?.into(), map.count("tileheight", 0)?.into());
    let layout = match map.text("orientation") {
        "orthogonal" => {
            let sign = |against| if map.text("renderorder").contains(against) { -1.0 } else { 1.0 };
            Layout::Orthogonal { order: Vec2::new(sign("left"), sign("up")) }
        }
        "isometric" => {
            Layout::Isometric { apex: (f64::from(map.count("height", 0)?) * cell.x * 0.5).floor() }
        }
        kind @ ("staggered" | "hexagonal") => {
            // Tiled rounds these cells down to even sizes, so that half a cell is whole pixels.
            cell = Vec2::new((cell.x * 0.5).floor(), (cell.y * 0.5).floor()) * 2.0;
            let side = (kind == "hexagonal").then_some(map.count("hexsidelength", 0)?.into());
            Layout::Staggered {
                columns: map.text("staggeraxis") == "x",
                even: map.text("staggerindex") == "even",
                side,
            }
        }
        "" => {
            let help = "name the map itself, not a tileset, a template or an atlas";
            return Err(problem(map.line, "this is not a Tiled map: it has no `orientation`", help));
        }
        other => {
            let help = "make it orthogonal, isometric, staggered or hexagonal";
            return Err(problem(map.line, format!("the map has the unknown orientation `{other}`"), help));
        }
    };
    if cell.x == 0.0 || cell.y == 0.0 {
        return Err(map.wrong("the map's `tilewidth` or `tileheight` is missing or too small"));
    }
    Ok(Grid { cell, layout })
}

impl Loader<'_, '_> {
    fn group(&mut self, group: &Node, outer: &Layer) -> Result<(), AssetError> {
        for node in group.nodes("layers") {
            self.spend(ITEM_COST * (1 + outer.properties.iter().len()), node.line)?;
            let mut layer = layer_in(outer, node, &self.path)?;
            layer.content = match node.text("type") {
                "tilelayer" => LayerContent::Tiles(self.cells(node)?),
                "objectgroup" => LayerContent::Objects(self.objects(node, layer.offset)?),
                "imagelayer" if !node.text("image").is_empty() => {
                    layer.offset += node.vector("x", "y", 0.0)?;
                    let image = self.image(node, &self.path.clone())?;
                    let sprite =
                        self.sprite(&image, Area::new(0, 0, image.width(), image.height()), node.line)?;
                    LayerContent::Image {
                        sprite,
                        repeat_x: node.flag("repeatx", false),
                        repeat_y: node.flag("repeaty", false),
                    }
                }
                _ => {
                    self.group(node, &layer)?;
                    continue;
                }
            };
            self.layers.push(layer);
        }
        Ok(())
    }

    fn cells(&mut self, layer: &Node) -> Result<Cells, AssetError> {
        let mut filled = Vec::new();
        for chunk in layer.nodes("chunks") {
            let bounds = self.block(layer, chunk, &mut filled)?;
            self.chunk_bounds = Some(self.chunk_bounds.map_or(bounds, |known| known.union(&bounds)));
        }
        // An empty layer of an infinite map has neither chunks nor tiles.
        let blank = match layer.get("data") {
            Some(Value::Text(text)) => text.trim().is_empty(),
            other => other.is_none(),
        };
        if !blank {
            self.block(layer, layer, &mut filled)?;
        }
        let animated: usize = self.tiles.iter().map(|tile| 1 + tile.frames.len()).sum();
        // Working out how far the layer's tiles reach may look at each of these.
        self.spend(animated * ITEM_COST / 2, layer.line)?;
        Ok(Cells::new(filled, &self.grid, &self.tiles))
    }

    /// Reads a rectangle of tiles, and gives the box round it.
    fn block(&mut self, layer: &Node, block: &Node, filled: &mut Vec<Filled>) -> Result<Rect, AssetError> {
        let (start, size) = (block.vector("x", "y", 0.0)?, block.vector("width", "height", 0.0)?);
        let (left, top, width, height) = (start.x as i32, start.y as i32, size.x as i32, size.y as i32);
        if width < 0 || height < 0 {
            return Err(block.wrong("`width` and `height` cannot be negative"));
        }
        if [left, top, left + width, top + height].iter().any(|edge| edge.abs() > REACH_LIMIT) {
            return Err(too_large(block.line));
        }
        let count = width as usize * height as usize;
        self.cells_left = self.cells_left.checked_sub(count).ok_or_else(|| too_large(block.line))?;
        let numbering = self.numbering.clone();
        let mut last = (0, None);
        for (at, number) in (0..).zip(tile_numbers(layer, block, count)?) {
            if number != last.0 {
                last = (number, self.tile_use(number, &numbering, block.line)?);
            }
            let (column, row) = ((left + at % width) as i16, (top + at / width) as i16);
            filled.extend(last.1.map(|used| Filled { column, row, used }));
        }
        Ok(self.grid.span(Cell::new(left, top), Cell::new(left + width - 1, top + height - 1)))
    }

    fn objects(&mut self, layer: &Node, offset: Vec2) -> Result<Vec<Object>, AssetError> {
        let project = Affine::translation(offset) * projection(&self.grid);
        let mut objects = Vec::new();
        for node in layer.nodes("objects") {
            objects.push((project.point(node.vector("x", "y", 0.0)?).y, self.object(node, project)?));
        }
        if layer.text("draworder") != "index" {
            objects.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok(objects.into_iter().map(|(_, object)| object).collect())
    }

    fn object(&mut self, own: &Node, project: Affine) -> Result<Object, AssetError> {
        let template = self.template(own)?;
        self.spend(ITEM_COST + template.cost, own.line)?;
        // The first field of a name is the one that counts.
        let mut node = own.clone();
        node.fields.extend_from_slice(&template.object.fields);
        let map_numbering = self.numbering.clone();
        let numbering = if own.get("gid").is_some() { &map_numbering } else { &template.numbering };
        let used = self.tile_use(node.count("gid", 0)?, numbering, own.line)?;
        let tile = used.map(|used| (used, &self.tiles[used.tile()]));
        let mut object = Object::read(&node, tile, project)?;
        let inherited = tile.map(|(_, tile)| tile.properties.clone()).unwrap_or_default();
        object.properties =
            inherited.with(template.properties.clone()).with(Properties::of(own)?.written_in(&self.path));
        self.spend(ITEM_COST * inherited.iter().len() + object.class.len(), own.line)?;
        Ok(object)
    }

    fn template(&mut self, object: &Node) -> Result<Rc<Template>, AssetError> {
        let written = object.text("template");
        if written.is_empty() || self.templates.contains_key(written) {
            return Ok(self.templates.get(written).cloned().unwrap_or_default());
        }
        let file = self.find(written, &self.path.clone(), TEXT_LIMIT, object.line)?;
        let root = self.parse(&file, object.line)?;
        let template =
            self.read_template(&root, &file).map_err(|error| inside(&file.path, object.line, error))?;
        Ok(self.templates.entry(written.to_owned()).or_insert(template.into()).clone())
    }

    fn read_template(&mut self, root: &Node, file: &Found) -> Result<Template, AssetError> {
        let object =
            root.node("object").ok_or_else(|| root.wrong("this is not a template: it has no object"))?;
        Ok(Template {
            object: object.clone(),
            properties: Properties::of(object)?.written_in(&file.path),
            numbering: self.numbering(root.node("tileset").into_iter(), &file.path)?,
            cost: file.bytes.len() * 4,
        })
    }
}

/// A layer, as yet empty, with what the group round it adds.
fn layer_in(outer: &Layer, node: &Node, file: &str) -> Result<Layer, AssetError> {
    let parallax = node.vector("parallaxx", "parallaxy", 1.0)?;
    let factor = |own: f64, outer: f64| (own * outer).clamp(-1e6, 1e6);
    Ok(Layer {
        name: node.text("name").to_owned(),
        class: node.text("class").to_owned(),
        visible: outer.visible && node.flag("visible", true),
        opacity: outer.opacity * node.number("opacity", 1.0)?.clamp(0.0, 1.0),
        tint: node.color("tintcolor")?.map_or(outer.tint, |tint| tint.times(outer.tint)),
        offset: outer.offset + node.vector("offsetx", "offsety", 0.0)?,
        parallax: Vec2::new(factor(parallax.x, outer.parallax.x), factor(parallax.y, outer.parallax.y)),
        properties: outer.properties.with(Properties::of(node)?.written_in(file)),
        content: LayerContent::Objects(Vec::new()),
    })
}
