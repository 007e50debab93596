//! Tiled's objects, brought to the engine's terms: a centre, a size and a turn about the centre.

use super::grid::Layout;
use super::node::Node;
use super::{Grid, Properties, Tile, TileUse};
use crate::assets::AssetError;
use crate::math::{Affine, Rect, Vec2};

/// Something placed on an object layer, or a tile's collision shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub id: u32,
    pub name: String,
    /// Its own class, else its template's, else its tile's.
    pub class: String,
    pub centre: Vec2,
    /// Of the box round it, before it is turned.
    pub size: Vec2,
    /// Degrees clockwise about the centre.
    pub rotation: f64,
    pub visible: bool,
    pub opacity: f64,
    pub shape: ObjectShape,
    /// The tile that it shows, stretched to its size.
    pub tile: Option<TileUse>,
    /// Its tile's, then its template's, then its own.
    pub properties: Properties,
    /// Where it is written.
    pub line: u32,
}

/// An object's outline. Points are measured from its centre, before it is turned.
#[derive(Clone, Debug, PartialEq)]
pub enum ObjectShape {
    Rect,
    Ellipse,
    /// A rectangle with two half-round ends.
    Capsule,
    Point,
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
    Text(String),
}

/// How the coordinates in a file become pixels. On an isometric map they run along the grid.
pub(super) fn projection(grid: &Grid) -> Affine {
    let Layout::Isometric { apex } = grid.layout else { return Affine::IDENTITY };
    let across = grid.cell.x / grid.cell.y * 0.5;
    Affine { x_axis: Vec2::new(across, 0.5), y_axis: Vec2::new(-across, 0.5), origin: Vec2::new(apex, 0.0) }
}

impl Object {
    /// Reads an object whose template is merged in already. It has no properties yet.
    pub(super) fn read(
        node: &Node,
        tile: Option<(TileUse, &Tile)>,
        project: Affine,
    ) -> Result<Self, AssetError> {
        let size = node.vector("width", "height", 0.0)?;
        let (shape, extent) = match tile {
            Some((_, tile)) => (ObjectShape::Rect, tile_extent(tile, size)),
            None => outline(node, size, Affine { origin: Vec2::ZERO, ..project })?,
        };
        // Tiled turns an object about the point that its position names.
        let (pivot, rotation) = (project.point(node.vector("x", "y", 0.0)?), node.number("rotation", 0.0)?);
        let class = tile.filter(|_| node.class().is_empty()).map_or(node.class(), |(_, tile)| &tile.class);
        Ok(Self {
            id: node.count("id", 0)?,
            name: node.text("name").to_owned(),
            class: class.to_owned(),
            centre: Affine::new(pivot, rotation, Vec2::new(1.0, 1.0)).point(extent.centre()),
            size: extent.size(),
            rotation,
            visible: node.flag("visible", true),
            opacity: node.number("opacity", 1.0)?.clamp(0.0, 1.0),
            shape,
            tile: tile.map(|(used, _)| used),
            properties: Properties::default(),
            line: node.line,
        })
    }

    /// The upright box round it.
    pub fn bounds(&self) -> Rect {
        Affine::new(self.centre, self.rotation, Vec2::new(1.0, 1.0))
            .bounds(Rect::around(Vec2::ZERO, self.size))
    }
}

fn tile_extent(tile: &Tile, written: Vec2) -> Rect {
    let own = tile.rect().size();
    let size = if written.x > 0.0 && written.y > 0.0 { written } else { own };
    let corner = Vec2::new(tile.offset.x / own.x - tile.anchor.x, tile.offset.y / own.y - tile.anchor.y);
    Rect::new(Vec2::new(corner.x * size.x, corner.y * size.y), size)
}

/// The shape, and the box round it as seen from the object's position.
fn outline(node: &Node, size: Vec2, project: Affine) -> Result<(ObjectShape, Rect), AssetError> {
    let points = |key| -> Result<Vec<Vec2>, AssetError> {
        node.nodes(key).map(|point| Ok(project.vector(point.vector("x", "y", 0.0)?))).collect()
    };
    let extent = project.bounds(Rect::new(Vec2::ZERO, size));
    Ok(if node.get("polygon").is_some() {
        centred(points("polygon")?, ObjectShape::Polygon)
    } else if node.get("polyline").is_some() {
        centred(points("polyline")?, ObjectShape::Polyline)
    } else if let Some(text) = node.node("text") {
        (ObjectShape::Text(text.text("text").to_owned()), Rect::new(Vec2::ZERO, size))
    } else if node.flag("point", false) || size == Vec2::ZERO {
        (ObjectShape::Point, Rect::default())
    } else if node.flag("ellipse", false) {
        // A slanted ellipse does not reach the corners of its slanted box.
        let (a, b) = (project.x_axis * size.x, project.y_axis * size.y);
        let reach = Vec2::new(Vec2::new(a.x, b.x).length(), Vec2::new(a.y, b.y).length());
        (ObjectShape::Ellipse, Rect::around(extent.centre(), reach))
    } else if node.flag("capsule", false) {
        (ObjectShape::Capsule, extent)
    } else if project == Affine::IDENTITY {
        (ObjectShape::Rect, extent)
    } else {
        let corners = [Vec2::ZERO, Vec2::new(size.x, 0.0), size, Vec2::new(0.0, size.y)];
        centred(corners.map(|corner| project.vector(corner)).into(), ObjectShape::Polygon)
    })
}

fn centred(points: Vec<Vec2>, shape: fn(Vec<Vec2>) -> ObjectShape) -> (ObjectShape, Rect) {
    let corners = points.iter().map(|&point| Rect::new(point, Vec2::ZERO));
    let extent = corners.reduce(|a, b| a.union(&b)).unwrap_or_default();
    (shape(points.into_iter().map(|point| point - extent.centre()).collect()), extent)
}
