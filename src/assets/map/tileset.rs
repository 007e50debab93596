//! Tilesets, and finding the tile that a number in a map stands for.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::grid::Layout;
use super::loader::{ITEM_COST, Loader, inside};
use super::node::Node;
use super::tile::TileFrame;
use super::{Grid, Object, Properties, Tile, TileUse, problem};
use crate::assets::{Area, AssetError, Bitmap};
use crate::math::{Affine, Vec2};
use crate::source::TEXT_LIMIT;

/// A tileset as written. Its tiles are made only when the map uses them.
pub struct Tileset {
    /// The file that holds it, from which its images are looked for.
    path: Arc<str>,
    name: String,
    /// `None` for a collection, whose tiles each have an image.
    sheet: Option<Sheet>,
    offset: Vec2,
    anchor: Vec2,
    /// Whether tiles are drawn at the size of a cell, and then whether they keep their proportions.
    fitted: bool,
    proportional: bool,
    /// The grid that collision shapes are drawn on, if that is isometric.
    shape_grid: Option<Grid>,
    properties: Properties,
    described: BTreeMap<u32, Node>,
    /// Before Tiled 1.2, JSON kept the properties of tiles apart from them.
    old_properties: BTreeMap<u32, Properties>,
}

struct Sheet {
    image: Rc<Bitmap>,
    first: Area,
    spacing: u32,
    columns: u32,
    rows: u32,
}

/// The tilesets that a map or a template names, by their first number.
pub type Numbering = BTreeMap<u32, usize>;

impl Loader<'_, '_> {
    /// Loads the tilesets that the file `from` names or holds.
    pub(super) fn numbering<'n>(
        &mut self,
        entries: impl Iterator<Item = &'n Node>,
        from: &Arc<str>,
    ) -> Result<Numbering, AssetError> {
        entries.map(|entry| Ok((entry.count("firstgid", 1)?, self.tileset(entry, from)?))).collect()
    }

    /// The tile that a number with its flags stands for; `None` for 0, an empty cell.
    pub(super) fn tile_use(
        &mut self,
        number: u32,
        sets: &Numbering,
        line: u32,
    ) -> Result<Option<TileUse>, AssetError> {
        let id = number & !TileUse::FLAGS;
        if id == 0 {
            return Ok(None);
        }
        let Some((first, &set)) = sets.range(..=id).next_back() else {
            return Err(problem(
                line,
                format!("tile {id} is in none of the tilesets"),
                "add its tileset in Tiled",
            ));
        };
        let known = self.tiles.len();
        let tile = self.tile(set, id - first, line)?;
        // An animation's frames are tiles too, and may bring animations of their own.
        let mut next = known;
        while next < self.tiles.len() {
            self.tiles[next].frames = self.frames(next, line)?;
            next += 1;
        }
        Ok(Some(TileUse::new(tile, number)))
    }

    fn tileset(&mut self, entry: &Node, from: &Arc<str>) -> Result<usize, AssetError> {
        let set = match entry.text("source") {
            "" => self.read_tileset(entry, from)?,
            source => {
                let file = self.find(source, from, TEXT_LIMIT, entry.line)?;
                if let Some(&known) = self.tileset_places.get(&file.path) {
                    return Ok(known);
                }
                let node = self.parse(&file, entry.line)?;
                self.tileset_places.insert(file.path.clone(), self.tilesets.len());
                self.read_tileset(&node, &file.path).map_err(|error| inside(&file.path, entry.line, error))?
            }
        };
        self.tilesets.push(Rc::new(set));
        Ok(self.tilesets.len() - 1)
    }

    fn read_tileset(&mut self, node: &Node, path: &Arc<str>) -> Result<Tileset, AssetError> {
        self.spend(ITEM_COST, node.line)?;
        let mut described: BTreeMap<u32, Node> =
            by_number(node, "tiles").map(|(id, tile)| (id, tile.clone())).collect();
        for tile in node.nodes("tiles") {
            described.insert(tile.count("id", 0)?, tile.clone());
        }
        let types: BTreeMap<u32, &Node> = by_number(node, "tilepropertytypes").collect();
        let mut old_properties = BTreeMap::new();
        for (id, table) in by_number(node, "tileproperties") {
            old_properties.insert(id, self.old_properties(table, types.get(&id).copied(), path)?);
        }
        let defaults = self.defaults(node.text("class"), "tileset", node.line)?;
        let isometric = matches!(self.grid.layout, Layout::Isometric { .. });
        Ok(Tileset {
            path: path.clone(),
            name: node.text("name").to_owned(),
            sheet: node.get("image").map(|_| self.sheet(node, path)).transpose()?,
            offset: node.node("tileoffset").map_or(Ok(Vec2::ZERO), |offset| offset.vector("x", "y", 0.0))?,
            anchor: anchor(node.text("objectalignment"), isometric),
            fitted: node.text("tilerendersize") == "grid",
            proportional: node.text("fillmode") == "preserve-aspect-fit",
            shape_grid: shape_grid(node)?,
            properties: defaults.with(self.properties(node, path)?),
            old_properties,
            described,
        })
    }

    /// As in Tiled, the image's real size counts, not the one that the file remembers.
    fn sheet(&mut self, node: &Node, path: &str) -> Result<Sheet, AssetError> {
        let image = self.image(node, path)?;
        let (width, height) = (node.count("tilewidth", 0)?, node.count("tileheight", 0)?);
        let (margin, spacing) = (node.count("margin", 0)?, node.count("spacing", 0)?);
        if width == 0 || height == 0 {
            return Err(node.wrong("the tileset's `tilewidth` and `tileheight` must be above 0"));
        }
        let fit = |whole: u32, tile: u32| {
            let spare = whole.checked_sub(margin.saturating_add(tile));
            spare.map_or(0, |spare| spare / tile.saturating_add(spacing) + 1)
        };
        Ok(Sheet {
            first: Area::new(margin as i32, margin as i32, width, height),
            spacing,
            columns: fit(image.width(), width),
            rows: fit(image.height(), height),
            image,
        })
    }

    fn tile(&mut self, set: usize, id: u32, line: u32) -> Result<usize, AssetError> {
        if let Some(&known) = self.tile_places.get(&(set, id)) {
            return Ok(known);
        }
        let tileset = self.tilesets[set].clone();
        self.spend(ITEM_COST * (1 + tileset.properties.count()), line)?;
        let tile = self.read_tile(&tileset, id).map_err(|error| self.located(&tileset.path, line, error))?;
        self.tiles.push(tile.ok_or_else(|| {
            let help =
                "if the tileset's image has shrunk, open the map in Tiled and replace the tiles marked red";
            problem(line, format!("tileset `{}` has no tile {id}", tileset.name), help)
        })?);
        self.tile_sources.push((set, id));
        self.tile_places.insert((set, id), self.tiles.len() - 1);
        Ok(self.tiles.len() - 1)
    }

    fn read_tile(&mut self, set: &Tileset, id: u32) -> Result<Option<Tile>, AssetError> {
        let plain = Node::default();
        let node = set.described.get(&id).unwrap_or(&plain);
        let picture = match &set.sheet {
            Some(sheet) => sheet.area(id).map(|area| (sheet.image.clone(), area)),
            None if node.get("image").is_some() => Some(self.own_picture(node, &set.path)?),
            None => None,
        };
        let Some((image, area)) = picture else { return Ok(None) };
        let own =
            set.old_properties.get(&id).cloned().map_or_else(|| self.properties(node, &set.path), Ok)?;
        let defaults = self.defaults(node.class(), "tile", node.line)?;
        let size = Vec2::new(area.width.into(), area.height.into());
        Ok(Some(Tile {
            sprite: Some(self.sprite(&image, area, node.line)?),
            class: node.class().to_owned(),
            properties: set.properties.with(defaults).with(own.clone()),
            written_properties: set.properties.with(own),
            boxes: self.collision_shapes(set, node, size)?,
            anchor: set.anchor,
            size: if set.fitted { self.grid.tile_size } else { size },
            keeps_proportions: set.proportional,
            offset: set.offset,
            ..Tile::default()
        }))
    }

    /// The shapes drawn on a tile of this size, in its own pixels.
    fn collision_shapes(
        &mut self,
        set: &Tileset,
        tile: &Node,
        size: Vec2,
    ) -> Result<Vec<Object>, AssetError> {
        let Some(group) = tile.node("objectgroup") else { return Ok(Vec::new()) };
        // An isometric grid has its one cell at the tile's bottom left.
        let project = set.shape_grid.map_or(Affine::IDENTITY, |grid| {
            Affine::translation(Vec2::new(0.0, size.y - grid.cell.y)) * grid.projection()
        });
        let shape = |shape: &Node| {
            Ok(Object {
                properties: self.properties(shape, &set.path)?,
                ..Object::read(shape, None, project)?
            })
        };
        group.nodes("objects").map(shape).collect()
    }

    fn own_picture(&mut self, tile: &Node, from: &str) -> Result<(Rc<Bitmap>, Area), AssetError> {
        let image = self.image(tile, from)?;
        let (x, y) = (tile.count("x", 0)?, tile.count("y", 0)?);
        let width = tile.count("width", u32::MAX)?.min(image.width().saturating_sub(x));
        let height = tile.count("height", u32::MAX)?.min(image.height().saturating_sub(y));
        if width == 0 || height == 0 {
            return Err(tile.wrong(format!("the tile's rectangle lies outside `{}`", tile.text("image"))));
        }
        Ok((image, Area::new(x as i32, y as i32, width, height)))
    }

    fn frames(&mut self, tile: usize, line: u32) -> Result<Vec<TileFrame>, AssetError> {
        let (set, id) = self.tile_sources[tile];
        let tileset = self.tilesets[set].clone();
        let (mut frames, mut until) = (Vec::new(), 0);
        for frame in tileset.described.get(&id).into_iter().flat_map(|node| node.nodes("animation")) {
            let count = |key| frame.count(key, 0).map_err(|error| self.located(&tileset.path, line, error));
            let (id, duration) = (count("tileid")?, count("duration")?);
            // Tiled's animations stop for good at a frame that has no duration.
            until = if duration == 0 { u64::MAX } else { until.saturating_add(duration.into()) };
            frames.push(TileFrame { tile: self.tile(set, id, line)?, until });
        }
        Ok(frames)
    }
}

impl Tileset {
    /// The tiles that it says something of, and how many its one image holds.
    pub(super) fn ids(&self) -> (impl Iterator<Item = u32>, u32) {
        let count = self.sheet.as_ref().map_or(0, |sheet| sheet.columns.saturating_mul(sheet.rows));
        (self.described.keys().copied(), count)
    }
}

impl Sheet {
    fn area(&self, id: u32) -> Option<Area> {
        let (column, row) = (id.checked_rem(self.columns)?, id / self.columns);
        (row < self.rows).then(|| Area {
            x: self.first.x + (column * self.first.width + column * self.spacing) as i32,
            y: self.first.y + (row * self.first.height + row * self.spacing) as i32,
            ..self.first
        })
    }
}

/// The entries of a table whose keys are tile numbers, as JSON had before Tiled 1.2.
fn by_number<'n>(tileset: &'n Node, key: &str) -> impl Iterator<Item = (u32, &'n Node)> + use<'n> {
    let entries = tileset.node(key).into_iter().flat_map(|table| &table.fields);
    entries.filter_map(|(id, value)| Some((id.parse().ok()?, value.node()?)))
}

fn shape_grid(tileset: &Node) -> Result<Option<Grid>, AssetError> {
    let Some(grid) = tileset.node("grid").filter(|grid| grid.text("orientation") == "isometric") else {
        return Ok(None);
    };
    let cell = Vec2::new(grid.count("width", 0)?.into(), grid.count("height", 0)?.into());
    let layout = Layout::Isometric { apex: (cell.x * 0.5).floor() };
    Ok((cell.x * cell.y > 0.0).then_some(Grid { cell, tile_size: cell, layout }))
}

fn anchor(alignment: &str, isometric: bool) -> Vec2 {
    let alignment = match alignment {
        "" | "unspecified" if isometric => "bottom",
        "" | "unspecified" => "bottomleft",
        written => written,
    };
    let along =
        |start, end| 0.5 + 0.5 * (f64::from(alignment.contains(end)) - f64::from(alignment.contains(start)));
    Vec2::new(along("left", "right"), along("top", "bottom"))
}
