//! A sheet: where the cells of a picture are, and the clips that play them.

use std::sync::Arc;

use super::points::Point;
use crate::assets::{Area, Atlas, Image, Slice};
use crate::math::{Color, Vec2};
use crate::script::{Choice, Compass, choices};
use crate::source::{Name, NameMap, Span};

/// How long a frame shows unless its clip says, in seconds.
pub const DELAY: f64 = 0.016;
/// The least that a frame shows, which bounds the work of a tick.
pub const LEAST_DELAY: f64 = 0.001;
/// The most clips of a sheet.
pub const MOST_CLIPS: usize = u16::MAX as usize;

/// A layout. A body and all its clothes share one.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub name: Arc<str>,
    pub layout: Layout,
    pub clips: Vec<Clip>,
    /// The picture that an atlas names.
    pub image: Option<Arc<Image>>,
    /// The pictures after that one, for an atlas that is spread over several.
    pub further_pages: Vec<Arc<Image>>,
    /// Whether any frame of an atlas has a pivot off its middle.
    pub has_pivots: bool,
    /// The clip that plays unless the actor asks for something else, as in a GIF.
    pub automatic: Option<u16>,
    pub transparent: Option<Color>,
    pub points: Vec<Point>,
    pub slices: Vec<Slice>,
    /// Whether any slice or frame has a centre to stretch.
    pub has_nine_slices: bool,
    /// An atlas's frames by their names.
    pub(super) cells: NameMap<u32>,
    pub(super) by_name: NameMap<u16>,
}

/// Where the cells are.
#[derive(Clone, Debug, Default)]
pub enum Layout {
    /// Each frame of the image file is a cell.
    #[default]
    Frames,
    Grid(Grid),
    Atlas(Arc<Atlas>),
}

/// Cells of one size in rows, all as width and height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub frame: [u32; 2],
    pub margin: [u32; 2],
    pub spacing: [u32; 2],
}

/// One picture of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Counted across the sheet, row by row.
    Number(u32),
    At {
        row: u32,
        column: u32,
    },
}

/// One of eight ways to face, clockwise from the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facing(pub u8);

/// What happens after a clip's last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Loop,
    Hold,
    Hide,
    PingPong,
}

choices! {
    End {
        "loop 循環 循环" => End::Loop,
        "hold 停住" => End::Hold,
        "hide 隱藏 隐藏" => End::Hide,
        "pingpong 來回 来回 ping-pong" => End::PingPong,
    }
}

/// The frames of a clip in one facing. There is at least one.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub cells: Vec<Cell>,
    /// In seconds, one for each cell.
    pub delays: Vec<f64>,
    pub end: End,
    /// How many passes it plays before it holds; there and back are two.
    pub passes: Option<u32>,
    /// Where it is declared, unless it comes with a file or the engine.
    pub span: Option<Span>,
}

/// A named animation.
#[derive(Clone, Debug)]
pub struct Clip {
    pub text: Arc<str>,
    pub name: Name,
    /// What `{animation}` stands for in a path.
    pub file: Arc<str>,
    pub runs: Vec<(Option<Facing>, Arc<Run>)>,
    /// A bit for each facing that it has, mirrored ones included; none if it looks the same every way.
    pub facings: u8,
    /// For each facing, the nearest of `runs` and whether that is mirrored.
    nearest: [(u8, bool); 8],
}

impl Facing {
    pub const RIGHT: Self = Self(0);
    pub const DOWN: Self = Self(2);
    pub const LEFT: Self = Self(4);
    pub const UP: Self = Self(6);
    /// The bits of those four.
    pub const CARDINAL: u8 = 0b0101_0101;

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    pub fn named(word: &str) -> Option<Self> {
        Compass::named(word).map(|Compass(eighths)| Self(eighths))
    }

    pub fn word(self) -> &'static str {
        Compass(self.0).word()
    }

    pub const fn bit(self) -> u8 {
        1 << self.0
    }

    pub fn mirrored(self) -> Self {
        Self((12 - self.0) % 8)
    }

    #[inline]
    pub fn vector(self) -> Vec2 {
        const SLANT: f64 = std::f64::consts::FRAC_1_SQRT_2;
        const ACROSS: [f64; 8] = [1.0, SLANT, 0.0, -SLANT, -1.0, -SLANT, 0.0, SLANT];
        Vec2::new(ACROSS[usize::from(self.0 % 8)], ACROSS[usize::from((self.0 + 6) % 8)])
    }

    fn steps_to(self, other: Self) -> u8 {
        let steps = self.0.abs_diff(other.0);
        steps.min(8 - steps)
    }
}

impl Grid {
    /// How many columns and rows a picture has.
    pub fn count(&self, image: &Image) -> [u32; 2] {
        let size = [image.size().x as u32, image.size().y as u32];
        // Some tools leave the margin off the far edges.
        [0, 1].map(|at| {
            (size[at] + self.spacing[at]).saturating_sub(self.margin[at])
                / (self.frame[at] + self.spacing[at])
        })
    }

    pub fn area(&self, column: u32, row: u32) -> Area {
        let start = |at: usize, index: u32| self.margin[at] + index * (self.frame[at] + self.spacing[at]);
        Area::new(start(0, column) as i32, start(1, row) as i32, self.frame[0], self.frame[1])
    }
}

impl Clip {
    /// The frames for a facing, and whether they show mirrored.
    #[inline]
    pub fn run(&self, facing: Facing) -> (&Run, bool) {
        let (run, is_mirrored) = self.nearest[usize::from(facing.0 % 8)];
        (&self.runs[usize::from(run)].1, is_mirrored)
    }

    /// Its top row, if it is given by rows.
    pub fn first_row(&self) -> Option<u32> {
        let row = |cell: &Cell| if let Cell::At { row, .. } = cell { Some(*row) } else { None };
        self.runs.iter().flat_map(|(_, run)| &run.cells).filter_map(row).min()
    }

    fn add(&mut self, facing: Option<Facing>, run: Arc<Run>) {
        self.runs.retain(|(own, _)| *own != facing);
        self.runs.push((facing, run));
        let place = |facing: Option<Facing>| self.runs.iter().position(|(own, _)| *own == facing);
        let own = |facing: Facing| {
            let plain = place(None).filter(|_| facing.bit() & Facing::CARDINAL != 0);
            (place(Some(facing)).map(|at| (at as u8, false)))
                .or_else(|| place(Some(facing.mirrored())).map(|at| (at as u8, true)))
                .or_else(|| plain.map(|at| (at as u8, false)))
        };
        let known = Facing::all().filter_map(|facing| Some((facing, own(facing)?)));
        let nearest =
            |to: Facing| known.clone().min_by_key(|(facing, _)| (facing.steps_to(to), facing.0 % 4));
        let table = std::array::from_fn(|to| nearest(Facing(to as u8)).map_or((0, false), |(_, run)| run));
        let is_faced = self.runs.iter().any(|(facing, _)| facing.is_some());
        self.facings = if is_faced { known.fold(0, |bits, (facing, _)| bits | facing.bit()) } else { 0 };
        self.nearest = table;
    }
}

impl Sheet {
    /// The place of a clip among [`Self::clips`].
    #[inline]
    pub fn find(&self, clip: Name) -> Option<u16> {
        self.by_name.get(&clip).copied()
    }

    pub fn clip(&self, name: Name) -> Option<&Clip> {
        self.find(name).map(|at| &self.clips[usize::from(at)])
    }

    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.clips.iter().map(|clip| &*clip.text)
    }

    /// The number of an atlas's frame.
    pub fn cell_named(&self, name: Name) -> Option<u32> {
        self.cells.get(&name).copied()
    }

    pub fn cell_names(&self) -> impl Iterator<Item = &str> {
        let frames = if let Layout::Atlas(atlas) = &self.layout { &atlas.frames[..] } else { &[] };
        frames.iter().map(|frame| &*frame.name)
    }

    /// How many cells a picture has under this layout.
    pub fn cell_count(&self, image: &Image) -> u32 {
        match &self.layout {
            Layout::Frames => image.frame_count() as u32,
            Layout::Grid(grid) => grid.count(image).iter().product(),
            Layout::Atlas(atlas) => atlas.frames.len() as u32,
        }
    }

    /// The number of a cell in a picture whose top is at `first_row`, if the picture has that cell.
    pub fn number(&self, image: &Image, cell: Cell, first_row: u32) -> Option<u32> {
        match (cell, &self.layout) {
            (Cell::Number(number), _) => (number < self.cell_count(image)).then_some(number),
            (Cell::At { row, column }, Layout::Grid(grid)) => {
                let ([columns, rows], row) = (grid.count(image), row - first_row);
                (column < columns && row < rows).then(|| row * columns + column)
            }
            (Cell::At { .. }, _) => None,
        }
    }

    /// Gives a clip its frames for one facing or for all. Nothing if the sheet is full.
    pub(super) fn add(&mut self, text: &str, facing: Option<Facing>, run: Arc<Run>) -> Option<&mut Clip> {
        let name = Name::new(text);
        if self.find(name).is_none() && self.clips.len() < MOST_CLIPS {
            self.by_name.insert(name, self.clips.len() as u16);
            let (text, nearest): (Arc<str>, _) = (text.into(), Default::default());
            self.clips.push(Clip { file: text.clone(), text, name, runs: Vec::new(), facings: 0, nearest });
        }
        let at = usize::from(self.find(name)?);
        self.clips[at].add(facing, run);
        Some(&mut self.clips[at])
    }
}
