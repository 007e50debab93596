//! What is kept while a map of Tiled's or LDtk's loads: the files that it names, and how much more it may take.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::node::Node;
use super::project::Project;
use super::template::Template;
use super::tileset::{Numbering, Tileset};
use super::{CELL_LIMIT, Grid, Layer, Tile, problem};
use crate::assets::decode::decode_with_warning;
use crate::assets::{Area, AssetError, Bitmap, Image, Sprite};
use crate::math::Rect;
use crate::source::{Found, Reader};

/// Roughly the most bytes that a map's files, tiles, objects and inherited properties may come to.
const BUDGET: usize = 512 << 20;

/// What one tile, object, layer or inherited property takes from the budget.
pub const ITEM_COST: usize = 256;

pub struct Loader<'a, 'files> {
    pub reader: &'a mut Reader<'files>,
    pub budget: usize,
    pixel_bytes_left: usize,
    /// By naming file, written path and transparent colour.
    images: BTreeMap<[String; 3], Rc<Bitmap>>,
    pub path: Arc<str>,
    pub grid: Grid,
    pub project: Project,
    pub cells_left: usize,
    pub sprite_bytes: usize,
    pub chunk_bounds: Option<Rect>,
    pub numbering: Rc<Numbering>,
    pub templates: BTreeMap<String, Rc<Template>>,
    pub tilesets: Vec<Rc<Tileset>>,
    pub tileset_places: BTreeMap<Arc<str>, usize>,
    pub tiles: Vec<Tile>,
    /// The tileset of each tile and its number there, and the way back.
    pub tile_sources: Vec<(usize, u32)>,
    pub tile_places: BTreeMap<(usize, u32), usize>,
    pub layers: Vec<Layer>,
    pub warnings: Vec<AssetError>,
}

impl<'a, 'files> Loader<'a, 'files> {
    pub fn new(reader: &'a mut Reader<'files>, path: Arc<str>, grid: Grid, memory_limit: usize) -> Self {
        Self {
            reader,
            budget: BUDGET,
            pixel_bytes_left: memory_limit,
            images: BTreeMap::new(),
            path,
            grid,
            project: Project::default(),
            cells_left: CELL_LIMIT,
            sprite_bytes: 0,
            chunk_bounds: None,
            numbering: Rc::default(),
            templates: BTreeMap::new(),
            tilesets: Vec::new(),
            tileset_places: BTreeMap::new(),
            tiles: Vec::new(),
            tile_sources: Vec::new(),
            tile_places: BTreeMap::new(),
            layers: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn spend(&mut self, cost: usize, line: u32) -> Result<(), AssetError> {
        self.budget = self.budget.checked_sub(cost).ok_or_else(|| {
            let message =
                format!("with all that it names, the map is over the limit of {} MiB", BUDGET >> 20);
            problem(line, message, "split it into several levels")
        })?;
        Ok(())
    }

    /// Adds a warning, unless it is there already or there are more than anyone would read.
    pub fn warn(&mut self, warning: AssetError) {
        const MOST_WARNINGS: usize = 100;
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The file that the file `from` names on `line`.
    pub fn find(&mut self, written: &str, from: &str, limit: usize, line: u32) -> Result<Found, AssetError> {
        let file =
            self.reader.find(written, from, limit).map_err(|why| problem(line, why.message, why.help))?;
        if file.miscased {
            let message = format!("`{written}` differs in letter case from the file `{}`", file.path);
            let warning =
                problem(line, message, "rename the file to match, or Tiled will miss it on some systems");
            self.warn(self.located(from, 0, warning));
        }
        self.spend(ITEM_COST + file.bytes.len(), line)?;
        Ok(file)
    }

    pub fn parse(&mut self, file: &Found, line: u32) -> Result<Node, AssetError> {
        // A tree takes many times the memory of its text.
        self.spend(file.bytes.len() * 16, line)?;
        let (text, warning) =
            decode_with_warning(&file.bytes).map_err(|error| inside(&file.path, line, error))?;
        if let Some(warning) = warning {
            self.warn(inside(&file.path, 0, warning));
        }
        Node::of_text(&text).map_err(|error| inside(&file.path, line, error))
    }

    /// The image that a tileset, a tile or a layer in the file `from` names.
    pub fn image(&mut self, owner: &Node, from: &str) -> Result<Rc<Bitmap>, AssetError> {
        let written = owner.text("image");
        if written.is_empty() {
            let help = "keep the picture in a file of its own and choose that in Tiled";
            return Err(problem(owner.line, "no image file is named here", help));
        }
        let key = [from, written, owner.text("transparentcolor")].map(str::to_owned);
        if let Some(known) = self.images.get(&key) {
            return Ok(known.clone());
        }
        let file = self.find(written, from, BUDGET / 2, owner.line)?;
        let image = Image::decode(&file.bytes, self.pixel_bytes_left)
            .map_err(|error| inside(&file.path, owner.line, error))?;
        self.spend_pixel_bytes(image.bytes(), owner.line)?;
        for warning in image.warnings() {
            self.warn(inside(&file.path, 0, warning.clone()));
        }
        let mut bitmap = image.frames()[0].bitmap.clone();
        if let Some(color) = owner.color("transparentcolor")? {
            bitmap.key_out(color);
        }
        Ok(self.images.entry(key).or_insert(bitmap.into()).clone())
    }

    /// A part of an image, ready to draw.
    pub fn sprite(&mut self, image: &Bitmap, area: Area, line: u32) -> Result<Arc<Sprite>, AssetError> {
        self.spend_pixel_bytes(area.width as usize * area.height as usize * 4, line)?;
        let sprite = image.crop(area).into_sprite();
        self.sprite_bytes += sprite.bytes();
        Ok(sprite.into())
    }

    /// An error in the file `path`, which may be the map's own.
    pub fn located(&self, path: &str, line: u32, error: AssetError) -> AssetError {
        if path == &*self.path { error } else { inside(path, line, error) }
    }

    fn spend_pixel_bytes(&mut self, bytes: usize, line: u32) -> Result<(), AssetError> {
        self.pixel_bytes_left = self.pixel_bytes_left.checked_sub(bytes).ok_or_else(|| {
            let message = format!(
                "the game's images are over the limit of {} MiB of pixels",
                crate::assets::PIXEL_LIMIT >> 20
            );
            problem(line, message, "use smaller or fewer images")
        })?;
        Ok(())
    }
}

/// An error in another file, told from the line that led there.
pub fn inside(path: &str, line: u32, error: AssetError) -> AssetError {
    let place = error.line.map_or(String::new(), |line| format!(", line {line}"));
    problem(line, format!("in `{path}`{place}: {}", error.message), error.help)
}
