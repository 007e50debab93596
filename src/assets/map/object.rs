//! Tiled's objects, brought to the engine's terms: a centre, a size and a turn about the centre.

use super::node::Node;
use super::{Properties, Tile, TileUse};
use crate::assets::AssetError;
use crate::math::{Affine, Color, Rect, Vec2};

/// Something placed on an object layer, or a tile's collision shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub id: u32,
    /// Its place in the order in which the map's actors are numbered.
    pub order: u32,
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
    /// Its class's, then its tile's, then its template's, then its own.
    pub properties: Properties,
    /// Its class's alone.
    pub defaults: Properties,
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
    Text(Box<ObjectText>),
}

/// The words of a text object, and what its file says of their style.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectText {
    pub text: String,
    pub size: Option<f64>,
    pub color: Option<Color>,
    /// `left`, `center` or `right`.
    pub align: Option<&'static str>,
    /// `top`, `center` or `bottom`.
    pub valign: Option<&'static str>,
    /// The styles that it asks for and that cannot be drawn.
    pub left_out: Vec<&'static str>,
}

impl ObjectText {
    fn read(node: &Node) -> Result<Self, AssetError> {
        let word = |key, words: [&'static str; 3]| words.into_iter().find(|&word| word == node.text(key));
        let styles = [
            ("font family", !matches!(node.text("fontfamily"), "" | "sans-serif" | "Sans Serif")),
            ("bold", node.flag("bold", false)),
            ("italic", node.flag("italic", false)),
            ("underline", node.flag("underline", false)),
            ("strikeout", node.flag("strikeout", false)),
            ("kerning", !node.flag("kerning", true)),
            ("justify", node.text("halign") == "justify"),
        ];
        Ok(Self {
            text: node.text("text").to_owned(),
            size: Some(node.number("pixelsize", 0.0)?).filter(|&size| size > 0.0),
            color: node.color("color")?,
            align: word("halign", ["left", "center", "right"]),
            valign: word("valign", ["top", "center", "bottom"]),
            left_out: styles.into_iter().filter(|&(_, is_asked)| is_asked).map(|(name, _)| name).collect(),
        })
    }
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
            // Tiled numbers objects as they are made, so a new one does not take another's place.
            order: node.count("id", 0)?,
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
            defaults: Properties::default(),
            line: node.line,
        })
    }

    /// Whether its outline is its [`Self::bounds`], to within a hundredth of a pixel.
    pub fn is_upright_box(&self) -> bool {
        let size = self.bounds().size();
        let area = match &self.shape {
            ObjectShape::Ellipse | ObjectShape::Capsule => return false,
            ObjectShape::Polyline(points) if points.first() != points.last() => 0.0,
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => {
                let sides = points.iter().zip(points.iter().cycle().skip(1));
                sides.map(|(from, to)| from.x * to.y - to.x * from.y).sum::<f64>().abs() * 0.5
            }
            _ => (self.size.x * self.size.y).abs(),
        };
        (size.x * size.y).abs() - area <= 0.01 * size.length()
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
    let centre = (Vec2::ONE * 0.5 - tile.anchor).times(size);
    let drawn = tile.fitted_to(size);
    let offset = Vec2::new(tile.offset.x / own.x * drawn.x, tile.offset.y / own.y * drawn.y);
    Rect::around(centre + offset, drawn)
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
        (ObjectShape::Text(ObjectText::read(text)?.into()), Rect::new(Vec2::ZERO, size))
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
