//! Where cells lie: squares, diamonds, hexagons and parallelograms.

use super::node::Node;
use super::problem;
use crate::assets::AssetError;
use crate::math::{Affine, Rect, Vec2};

/// A column and a row. Infinite maps have negative ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub column: i32,
    pub row: i32,
}

/// The size and arrangement of a map's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The size of the box round one cell, before any skew.
    pub cell: Vec2,
    /// The size that the map declares. Tiled rounds that of a staggered cell from it.
    pub(super) tile_size: Vec2,
    pub(super) layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layout {
    /// Each part of `order` is 1 if tiles are drawn along that axis, and -1 if against it.
    Orthogonal { order: Vec2 },
    /// Each row is `skew.x` further right than the one before, and each column `skew.y` further down.
    Oblique { order: Vec2, skew: Vec2 },
    /// `apex` is the x of the top corner of cell (0, 0).
    Isometric { apex: f64 },
    /// Every other row, or column, is shifted by half a cell. Diamonds have no `side`; hexagons do.
    Staggered { columns: bool, even: bool, side: Option<f64> },
}

impl Cell {
    pub const fn new(column: i32, row: i32) -> Self {
        Self { column, row }
    }
}

impl Grid {
    pub(super) fn read(map: &Node) -> Result<Self, AssetError> {
        let tile_size = Vec2::new(map.count("tilewidth", 0)?.into(), map.count("tileheight", 0)?.into());
        let sign = |against| if map.text("renderorder").contains(against) { -1.0 } else { 1.0 };
        let (order, mut cell) = (Vec2::new(sign("left"), sign("up")), tile_size);
        let layout = match map.text("orientation") {
            "orthogonal" => Layout::Orthogonal { order },
            "oblique" => Layout::Oblique { order, skew: map.vector("skewx", "skewy", 0.0)? },
            "isometric" => {
                Layout::Isometric { apex: (f64::from(map.count("height", 0)?) * cell.x * 0.5).floor() }
            }
            kind @ ("staggered" | "hexagonal") => {
                let columns = map.text("staggeraxis") == "x";
                let side = (kind == "hexagonal").then_some(map.count("hexsidelength", 0)?.into());
                // A cell is its straight side between two slanted ones, and Tiled rounds those to whole pixels.
                let straight = swap(Vec2::new(0.0, side.unwrap_or(0.0)), columns);
                let slanted = (tile_size - straight) * 0.5;
                cell = straight + Vec2::new(slanted.x.trunc(), slanted.y.trunc()) * 2.0;
                Layout::Staggered { columns, even: map.text("staggerindex") == "even", side }
            }
            other => {
                let help = "make it orthogonal, isometric, staggered, hexagonal or oblique";
                return Err(problem(
                    map.line,
                    format!("the map has the unknown orientation `{other}`"),
                    help,
                ));
            }
        };
        if cell.x <= 0.0 || cell.y <= 0.0 || tile_size.x * tile_size.y == 0.0 {
            return Err(map.wrong("the map's `tilewidth` or `tileheight` is missing or too small"));
        }
        if matches!(layout, Layout::Oblique { skew, .. } if skew.x * skew.y == cell.x * cell.y) {
            return Err(problem(
                map.line,
                "the map's skew flattens its cells to a line",
                "change the skew in Tiled",
            ));
        }
        Ok(Self { cell, tile_size, layout })
    }

    /// How the coordinates of objects become pixels. On an isometric or oblique map they run along the grid.
    pub(super) fn projection(&self) -> Affine {
        match self.layout {
            Layout::Isometric { apex } => {
                let across = self.cell.x / self.cell.y * 0.5;
                let origin = Vec2::new(apex, 0.0);
                Affine { x_axis: Vec2::new(across, 0.5), y_axis: Vec2::new(-across, 0.5), origin }
            }
            Layout::Oblique { skew, .. } => Affine {
                x_axis: Vec2::new(1.0, skew.y / self.cell.x),
                y_axis: Vec2::new(skew.x / self.cell.y, 1.0),
                origin: Vec2::ZERO,
            },
            _ => Affine::IDENTITY,
        }
    }

    /// From pixels to the columns and rows of an oblique grid.
    fn unskewed(&self, skew: Vec2) -> Affine {
        let (x_axis, y_axis) = (Vec2::new(self.cell.x, skew.y), Vec2::new(skew.x, self.cell.y));
        Affine { x_axis, y_axis, origin: Vec2::ZERO }.inverse().unwrap_or(Affine::IDENTITY)
    }

    /// Whether cells are upright rectangles, so that [`Self::rect`] is the cell itself.
    pub fn is_orthogonal(&self) -> bool {
        matches!(self.layout, Layout::Orthogonal { .. })
    }

    /// The box round a cell.
    pub fn rect(&self, cell: Cell) -> Rect {
        let upright = Rect::new(self.exact_corner(cell), self.cell);
        let Layout::Oblique { skew, .. } = self.layout else { return upright };
        upright.union(&Rect::new(upright.min + Vec2::new(-skew.x, skew.y), self.cell))
    }

    /// The cell that holds a point.
    pub fn cell_at(&self, point: Vec2) -> Cell {
        match self.layout {
            Layout::Orthogonal { .. } => {
                Cell::new(whole(point.x / self.cell.x), whole(point.y / self.cell.y))
            }
            Layout::Oblique { skew, .. } => {
                let at = self.unskewed(skew).point(point);
                Cell::new(whole(at.x), whole(at.y))
            }
            Layout::Isometric { apex } => {
                let (across, down) = ((point.x - apex) / self.cell.x, point.y / self.cell.y);
                Cell::new(whole(down + across), whole(down - across))
            }
            Layout::Staggered { columns, side, .. } => self.staggered_cell_at(point, columns, side),
        }
    }

    /// The top left of a tile of the cell's size. Tiles are never skewed: they share the cell's bottom left.
    #[inline]
    pub fn corner(&self, cell: Cell) -> Vec2 {
        let corner = self.exact_corner(cell);
        if !matches!(self.layout, Layout::Isometric { .. }) {
            return corner;
        }
        // Half of an odd size lies between two pixels. Tiled draws such tiles a little further right, and lower.
        Vec2::new(corner.x.ceil(), corner.y.floor() + self.cell.y % 2.0)
    }

    #[inline]
    fn exact_corner(&self, cell: Cell) -> Vec2 {
        let (column, row) = (f64::from(cell.column), f64::from(cell.row));
        match self.layout {
            Layout::Orthogonal { .. } => Vec2::new(column * self.cell.x, row * self.cell.y),
            Layout::Oblique { skew, .. } => {
                Vec2::new(column * self.cell.x + (row + 1.0) * skew.x, row * self.cell.y + column * skew.y)
            }
            Layout::Isometric { apex } => {
                Vec2::new(apex + (column - row - 1.0) * self.cell.x * 0.5, (column + row) * self.cell.y * 0.5)
            }
            Layout::Staggered { columns, even, side } => {
                let (size, at) = (swap(self.cell, columns), swap(Vec2::new(column, row), columns));
                let odd = (if columns { cell.column } else { cell.row }) & 1 == 1;
                let shift = if odd == even { 0.0 } else { 0.5 };
                swap(Vec2::new((at.x + shift) * size.x, at.y * pitch(size, side)), columns)
            }
        }
    }

    /// The box round the cells from `first` to `last`.
    pub(super) fn span(&self, first: Cell, last: Cell) -> Rect {
        // Where rows or columns are staggered, the second may reach further than the first.
        let columns = [first.column, (first.column + 1).min(last.column), last.column];
        let rows = [first.row, (first.row + 1).min(last.row), last.row];
        let cells = columns.into_iter().flat_map(|column| rows.map(|row| Cell::new(column, row)));
        let bounds = cells.fold(self.rect(first), |bounds, cell| bounds.union(&self.rect(cell)));
        let Layout::Isometric { apex } = self.layout else { return bounds };
        // Tiled drops the half pixels that odd sizes leave.
        let cut = |vector: Vec2| Vec2::new(vector.x.trunc(), vector.y.trunc());
        let apex = Vec2::new(apex, 0.0);
        Rect::new(apex + cut(bounds.min - apex), cut(bounds.size()))
    }

    /// A point for each cell, such that tiles are drawn by rising y, then by rising x, in every layout.
    #[inline]
    pub(super) fn sort_key(&self, cell: Cell) -> Vec2 {
        match self.layout {
            Layout::Orthogonal { order } => self.corner(cell).times(order),
            Layout::Oblique { order, .. } => Vec2::new(cell.column.into(), cell.row.into()).times(order),
            _ => self.corner(cell),
        }
    }

    /// Holds the [`Self::sort_key`] of every cell whose corner is in an area.
    #[inline]
    pub(super) fn sort_keys(&self, corners: Rect) -> Rect {
        let (area, order) = match self.layout {
            Layout::Orthogonal { order } => (corners, order),
            Layout::Oblique { order, skew } => {
                let cells = self.unskewed(skew).shifted(Vec2::new(-skew.x, 0.0)).bounds(corners);
                // Rounding errors must not lose a cell whose corner is on the edge.
                (cells.grown(1e-6), order)
            }
            _ => (corners, Vec2::ONE),
        };
        Rect::new(area.min.times(order), Vec2::ZERO).union(&Rect::new(area.max.times(order), Vec2::ZERO))
    }

    pub(super) fn is_hexagonal(&self) -> bool {
        matches!(self.layout, Layout::Staggered { side: Some(_), .. })
    }

    fn staggered_cell_at(&self, point: Vec2, columns: bool, side: Option<f64>) -> Cell {
        let (size, at) = (swap(self.cell, columns), swap(point, columns));
        let guess = swap(Vec2::new(at.x / size.x, at.y / pitch(size, side)), columns);
        // How much a cell must grow about its centre to hold the point.
        let growth = |cell: &Cell| {
            let away = swap(point - self.rect(*cell).centre(), columns);
            let across = away.x.abs() / size.x;
            across.max((away.y.abs() + across * (size.y - side.unwrap_or(0.0))) / size.y)
        };
        let back = |left, up| Cell::new(whole(guess.x - left), whole(guess.y - up));
        let others = [back(1.0, 0.0), back(0.0, 1.0), back(1.0, 1.0)];
        others
            .into_iter()
            .fold(back(0.0, 0.0), |best, cell| if growth(&cell) < growth(&best) { cell } else { best })
    }
}

/// The distance between staggered rows.
fn pitch(size: Vec2, side: Option<f64>) -> f64 {
    ((size.y + side.unwrap_or(0.0)) * 0.5).floor()
}

/// Staggered columns are staggered rows with the axes swapped.
fn swap(vector: Vec2, swapped: bool) -> Vec2 {
    if swapped { Vec2::new(vector.y, vector.x) } else { vector }
}

fn whole(number: f64) -> i32 {
    number.floor() as i32
}
