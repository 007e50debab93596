//! Reads a map made in Tiled: its layers, with their tiles and objects.

use super::cells::Filled;
use super::data::tile_numbers;
use super::loader::{ITEM_COST, Loader};
use super::node::{Node, Value};
use super::{Cell, Cells, Grid, Layer, LayerBlend, LayerContent, Map, Object};
use super::{REACH_LIMIT, problem, too_large};
use crate::assets::{Area, AssetError};
use crate::math::{Affine, Rect, Vec2};
use crate::source::{Found, Reader};

/// The latest version of Tiled's formats whose every field is known here.
const KNOWN_VERSION: (u32, u32) = (1, 12);

impl Map {
    /// Reads a `.tmx`, `.tmj` or `.json` map. The tilesets, templates and images that it names are
    /// looked up through `reader`, so a watcher hears of each. Its pixels take at most `memory_limit` bytes.
    #[cfg(any(test, fuzzing))]
    pub fn from_tiled(file: &Found, reader: &mut Reader, memory_limit: usize) -> Result<Self, AssetError> {
        Self::from_tiled_with(file, reader, memory_limit, false)
    }

    /// The same, perhaps with the tiles that it does not use, for scripts to put in its cells.
    pub fn from_tiled_with(
        file: &Found,
        reader: &mut Reader,
        memory_limit: usize,
        has_spare_tiles: bool,
    ) -> Result<Self, AssetError> {
        let root = Node::parse(&file.bytes)?;
        check_is_map(&root)?;
        let grid = Grid::read(&root)?;
        let mut loader = Loader::new(reader, file.path.clone(), grid, memory_limit);
        if is_too_new(root.text("version")) {
            let (major, minor) = KNOWN_VERSION;
            let message = format!("what Tiled has added to its format since {major}.{minor} is not read");
            loader.warn(problem(root.line, message, "compare the game's picture with Tiled's"));
        }
        loader.load_project();
        loader.numbering = loader.numbering(root.nodes("tilesets"), &file.path)?.into();
        loader.group(&root, &Layer::plain(LayerContent::Objects(Vec::new())))?;
        let last = |key| root.count(key, 1).map(|count| count.clamp(1, REACH_LIMIT as u32) as i32 - 1);
        let declared = grid.span(Cell::new(0, 0), Cell::new(last("width")?, last("height")?));
        let defaults = loader.defaults(root.text("class"), "map", root.line)?;
        let properties = defaults.with(loader.properties(&root, &file.path)?);
        if has_spare_tiles {
            loader.load_spare_tiles();
        }
        loader.number_tiles();
        Ok(Self {
            grid,
            bounds: loader.chunk_bounds.unwrap_or(declared),
            background: root.color("backgroundcolor")?,
            parallax_origin: root.vector("parallaxoriginx", "parallaxoriginy", 0.0)?,
            properties,
            bytes: loader.sprite_bytes,
            warnings: loader.warnings,
            tiles: loader.tiles,
            layers: loader.layers,
        })
    }
}

/// Refuses, by name, a file that is easily taken for a map.
fn check_is_map(root: &Node) -> Result<(), AssetError> {
    let has = |key| root.get(key).is_some();
    let (message, help) = if has("orientation") {
        return Ok(());
    } else if has("maps") || has("patterns") || root.text("type") == "world" {
        (
            "this is a Tiled world, and worlds are not read",
            "give each of its maps an actor, with its own `map` and `position`",
        )
    } else if has("propertyTypes") || has("folders") {
        ("this is a Tiled project, not a map", "name one of its maps; the project is then found by itself")
    } else {
        (
            "this is not a Tiled map: it has no `orientation`",
            "name the map itself, not a tileset, a template or an atlas",
        )
    };
    Err(problem(root.line, message, help))
}

fn is_too_new(version: &str) -> bool {
    let mut parts = version.split('.').map(|part| part.parse().unwrap_or(0));
    (parts.next().unwrap_or(0), parts.next().unwrap_or(0)) > KNOWN_VERSION
}

impl Loader<'_, '_> {
    fn group(&mut self, group: &Node, outer: &Layer) -> Result<(), AssetError> {
        for node in group.nodes("layers") {
            self.spend(ITEM_COST * (1 + outer.properties.iter().len()), node.line)?;
            let mut layer = self.layer_in(outer, node)?;
            layer.content = match node.text("type") {
                "tilelayer" => LayerContent::Tiles(self.cells(node)?),
                "objectgroup" => LayerContent::Objects(self.objects(node, layer.offset)?),
                "imagelayer" if !node.text("image").is_empty() => {
                    let image = self.image(node, &self.path.clone())?;
                    let sprite =
                        self.sprite(&image, Area::new(0, 0, image.width(), image.height()), node.line)?;
                    LayerContent::Image {
                        sprite,
                        repeat_x: node.flag("repeatx", false),
                        repeat_y: node.flag("repeaty", false),
                    }
                }
                "imagelayer" if node.flag("embedded", false) => {
                    let message =
                        format!("layer `{}` is left out: its picture is embedded in the map", layer.name);
                    self.warn(problem(
                        node.line,
                        message,
                        "keep the picture in a file of its own and choose that in Tiled",
                    ));
                    continue;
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
        let project = Affine::translation(offset) * self.grid.projection();
        let mut objects = Vec::new();
        for node in layer.nodes("objects") {
            objects.push((project.point(node.vector("x", "y", 0.0)?).y, self.object(node, project)?));
        }
        if layer.text("draworder") != "index" {
            objects.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok(objects.into_iter().map(|(_, object)| object).collect())
    }

    /// A layer, as yet empty, with what its class and the group round it add.
    fn layer_in(&mut self, outer: &Layer, node: &Node) -> Result<Layer, AssetError> {
        let parallax = node.vector("parallaxx", "parallaxy", 1.0)?;
        let factor = |own: f64, outer: f64| (own * outer).clamp(-1e6, 1e6);
        let (class, path) = (node.text("class"), self.path.clone());
        let properties = self.defaults(class, "layer", node.line)?.with(self.properties(node, &path)?);
        Ok(Layer {
            name: node.text("name").to_owned(),
            class: if class.is_empty() { outer.class.clone() } else { class.to_owned() },
            visible: outer.visible && node.flag("visible", true),
            opacity: outer.opacity * node.number("opacity", 1.0)?.clamp(0.0, 1.0),
            tint: node.color("tintcolor")?.map_or(outer.tint, |tint| tint.times(outer.tint)),
            blend: self.blend(node).unwrap_or(outer.blend),
            offset: outer.offset + offset(node)?,
            parallax: Vec2::new(factor(parallax.x, outer.parallax.x), factor(parallax.y, outer.parallax.y)),
            properties: outer.properties.with(properties),
            content: LayerContent::Objects(Vec::new()),
        })
    }

    /// A layer's own blend mode, if it has one that can be drawn.
    fn blend(&mut self, layer: &Node) -> Option<LayerBlend> {
        match layer.text("mode") {
            "" | "normal" => None,
            "add" => Some(LayerBlend::Add),
            "multiply" => Some(LayerBlend::Multiply),
            other => {
                let message =
                    format!("layer `{}` is drawn without its blend mode, `{other}`", layer.text("name"));
                self.warn(problem(layer.line, message, "in Tiled, choose Normal, Add or Multiply"));
                None
            }
        }
    }
}

/// Before Tiled 0.15 an image layer had `x` and `y` for its offset. Later files may repeat the offset there.
fn offset(layer: &Node) -> Result<Vec2, AssetError> {
    let is_old =
        layer.text("type") == "imagelayer" && layer.get("offsetx").or(layer.get("offsety")).is_none();
    if is_old { layer.vector("x", "y", 0.0) } else { layer.vector("offsetx", "offsety", 0.0) }
}
