//! Draws a sheet for its author: every frame with its number, and the clips beside them.

use std::sync::Arc;

use crate::assets::{AssetError, Font, TextStyle};
use crate::math::{Affine, Color, Vec2};
use crate::render::{DrawList, Filter, Paint};
use crate::scene::sheets::{Art, Cell, Layout};
use crate::scene::{Clip, End, Facing, Run};

const PAPER: Color = Color::rgba(250, 249, 245, 255);
const INK: Color = Color::rgba(35, 35, 45, 255);
const FAINT: Color = Color::rgba(105, 105, 120, 255);
const ACCENT: Color = Color::rgba(25, 95, 190, 255);
/// Of middling brightness, so that both black and white art shows on them.
const CELLS: [Color; 2] = [Color::rgba(190, 197, 208, 255), Color::rgba(176, 184, 197, 255)];

const MOST_CELLS: u32 = 10_000;
const MOST_LISTED: usize = 400;
const LONGEST_SIDE: f64 = 16_384.0;
const LINE_HEIGHT: f64 = 18.0;
const FONT_SIZE: f64 = 13.0;
const GAP: f64 = 4.0;
/// Where the first cell is, clear of the title and of the numbers of rows and columns.
const FIRST_CELL: Vec2 = Vec2::new(64.0, 64.0);

/// The layout of that picture.
pub struct ContactSheet<'a> {
    art: &'a Art,
    title: String,
    /// The name and the description of each clip and slice.
    clips: Vec<[String; 2]>,
    /// The names of an atlas's frames.
    names: Vec<&'a str>,
    count: u32,
    columns: u32,
    is_grid: bool,
    zoom: f64,
    /// The size of the cell for one frame, and the distance to the next.
    cell: Vec2,
    pitch: Vec2,
}

#[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage sheet`"))]
impl<'a> ContactSheet<'a> {
    pub fn new(art: &'a Art, file: &str) -> Result<Self, AssetError> {
        let (count, sheet) = (art.count(), art.sheet.as_deref());
        let too_many = || {
            let message = format!("this sheet has {count} frames, which are too many for one picture");
            AssetError::new(message, "give a larger `--frame`, or split the sheet")
        };
        match count {
            0 => {
                return Err(AssetError::new(
                    "the image is smaller than one frame",
                    "give a smaller `--frame`",
                ));
            }
            1..=MOST_CELLS => {}
            _ => return Err(too_many()),
        }
        let grid = match (sheet.map(|sheet| &sheet.layout), art.image(None)) {
            (Some(Layout::Grid(grid)), Some(image)) => Some(grid.count(image)),
            _ => None,
        };
        let sizes = (0..count).filter_map(|number| art.pick(None, Cell::Number(number))).map(|it| it.size());
        let frame = sizes.fold(Vec2::ONE, |most, size| Vec2::new(most.x.max(size.x), most.y.max(size.y)));
        let side = frame.x.max(frame.y);
        let zoom = if side > 256.0 { 256.0 / side } else { (64.0 / side).ceil() };
        let names: Vec<&str> = sheet.into_iter().flat_map(|sheet| sheet.cell_names()).collect();
        let label = names.iter().map(|name| width_of(&format!("{count} {name}"))).fold(40.0, f64::max);
        let cell = Vec2::new((frame.x * zoom).ceil(), (frame.y * zoom).ceil());
        let pitch = Vec2::new(cell.x.max(label.min(256.0)) + GAP, cell.y + LINE_HEIGHT + GAP);
        let columns = grid.map_or(((900.0 / pitch.x) as u32).max(count.isqrt()).min(count), |[it, _]| it);
        let shape = grid.map(|[across, down]| format!(", in {down} × {across} rows and columns"));
        let (most, plural) =
            (if art.size().is_none() { "up to " } else { "" }, if count == 1 { "" } else { "s" });
        let size = format!("{most}{} × {} px{}", frame.x, frame.y, shape.unwrap_or_default());
        let title = format!("{file}: {count} frame{plural} of {size}");
        let clips = sheet.into_iter().flat_map(|sheet| &sheet.clips).flat_map(describe);
        let slices =
            sheet.into_iter().flat_map(|sheet| &sheet.slices).map(|it| [it.name.clone(), "slice".into()]);
        let (clips, is_grid) = (clips.chain(slices).collect(), grid.is_some());
        let contact_sheet = Self { art, title, clips, names, count, columns, is_grid, zoom, cell, pitch };
        let size = contact_sheet.size();
        if size.x.max(size.y) > LONGEST_SIDE { Err(too_many()) } else { Ok(contact_sheet) }
    }

    /// The title and the list, as text.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let clips = self.clips.iter().map(|[name, words]| format!("{name}: {words}"));
        std::iter::once(self.title.clone()).chain(clips)
    }

    fn listed(&self) -> &[[String; 2]] {
        &self.clips[..self.clips.len().min(MOST_LISTED)]
    }

    /// Where the names of clips begin, where their descriptions do, and where those end.
    fn tab_stops(&self) -> [f64; 3] {
        let widest = |at: usize| {
            self.listed().iter().map(|clip| width_of(&clip[at]) + LINE_HEIGHT).fold(0.0, f64::max)
        };
        let left = FIRST_CELL.x + self.pitch.x * f64::from(self.columns) + LINE_HEIGHT;
        [left, left + widest(0), left + widest(0) + widest(1)]
    }

    fn size(&self) -> Vec2 {
        let cells = self.pitch.y * f64::from(self.count.div_ceil(self.columns));
        let height = FIRST_CELL.y + cells.max(LINE_HEIGHT * self.listed().len() as f64) + LINE_HEIGHT;
        Vec2::new(self.tab_stops()[2].max(width_of(&self.title) + 2.0 * LINE_HEIGHT), height)
    }

    pub fn fill(&self, list: &mut DrawList) {
        list.begin(self.size().x as u32, self.size().y as u32, PAPER);
        write(list, &self.title, Vec2::new(12.0, 12.0), INK);
        (0..self.count).for_each(|number| self.frame(list, number));
        let [names, descriptions, _] = self.tab_stops();
        for (line, [name, words]) in self.listed().iter().enumerate() {
            let y = FIRST_CELL.y + LINE_HEIGHT * line as f64;
            write(list, name, Vec2::new(names, y), ACCENT);
            write(list, words, Vec2::new(descriptions, y), INK);
        }
        if self.clips.len() > MOST_LISTED {
            let words = format!("the first {MOST_LISTED} of {}", self.clips.len());
            write(list, &words, Vec2::new(names, FIRST_CELL.y - LINE_HEIGHT), FAINT);
        }
    }

    fn frame(&self, list: &mut DrawList, number: u32) {
        let (column, row) = (number % self.columns, number / self.columns);
        let corner = FIRST_CELL + self.pitch.times(Vec2::new(column.into(), row.into()));
        if let Some(pick) = self.art.pick(None, Cell::Number(number)) {
            let (size, place) = (pick.size() * self.zoom, Affine::IDENTITY.shifted(corner));
            list.rect(&place.shifted(size * 0.5), size, CELLS[(column + row) as usize % 2].into());
            let (sprite, filter) = (Arc::new(pick.cut(pick.image).into_sprite()), Filter::Nearest);
            list.sprite(&(place * Affine::scaling(Vec2::ONE * self.zoom)), &sprite, Paint::default(), filter);
        }
        let name = self.names.get(number as usize).unwrap_or(&"");
        let mut label = shortened(&format!("{number} {name}"));
        while width_of(&label) > self.pitch.x && label.pop().is_some() {}
        write(list, &label, corner + Vec2::new(0.0, self.cell.y), FAINT);
        if self.is_grid && row == 0 {
            let word = if self.pitch.x > 66.0 { "column " } else { "" };
            write(list, &format!("{word}{column}"), corner - Vec2::new(0.0, LINE_HEIGHT + GAP), ACCENT);
        }
        if self.is_grid && column == 0 {
            let y = corner.y + ((self.cell.y - LINE_HEIGHT) / 2.0).round();
            write(list, &format!("row {row}"), Vec2::new(12.0, y), ACCENT);
        }
    }
}

fn shortened(text: &str) -> String {
    text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).take(120).collect()
}

fn lay_out(text: &str) -> crate::assets::Layout {
    // The built-in Chinese characters are bitmaps, and sharp only at 16 px.
    let size = if text.chars().any(|letter| letter > '\u{2e7f}') { 16.0 } else { FONT_SIZE };
    Font::builtin().layout(&shortened(text), &TextStyle { size, ..TextStyle::default() })
}

fn width_of(text: &str) -> f64 {
    lay_out(text).size().x
}

fn write(list: &mut DrawList, text: &str, corner: Vec2, color: Color) {
    let (sprite, offset) = lay_out(text).rasterize(1.0, color, Color::CLEAR, usize::MAX);
    list.sprite(
        &Affine::IDENTITY.shifted(corner + offset),
        &Arc::new(sprite),
        Paint::default(),
        Filter::Nearest,
    );
}

/// A line for each facing of a clip.
fn describe(clip: &Clip) -> impl Iterator<Item = [String; 2]> {
    let name = |facing: Option<Facing>| {
        facing.map_or(clip.text.to_string(), |it| format!("{}.{}", clip.text, it.word()))
    };
    let mirrored = Facing::all().filter(|&facing| clip.facings & facing.bit() != 0 && clip.run(facing).1);
    let mirrored = mirrored.map(move |it| [name(Some(it)), format!("mirrors {}", it.mirrored().word())]);
    clip.runs.iter().map(move |(facing, run)| [name(*facing), summary(run)]).chain(mirrored)
}

fn summary(run: &Run) -> String {
    let parts = |cell: &Cell| match *cell {
        Cell::Number(number) => (None, number),
        Cell::At { row, column } => (Some(row), column),
    };
    let rows = run.cells.chunk_by(|a, b| parts(a).0 == parts(b).0).map(|cells| {
        let numbers: Vec<u32> = cells.iter().map(|cell| parts(cell).1).collect();
        let (ranges, plural) = (ranges(&numbers), if numbers.len() == 1 { "" } else { "s" });
        match parts(&cells[0]).0 {
            Some(row) => format!("row {row}, column{plural} {ranges}"),
            None => format!("frame{plural} {ranges}"),
        }
    });
    let is_even = run.delays.iter().all(|delay| *delay == run.delays[0]);
    let delays = run.delays.iter().take(if is_even { 1 } else { usize::MAX });
    let delays: Vec<String> = delays.map(|delay| ((delay * 1e5).round() / 100.0).to_string()).collect();
    let end = match run.end {
        End::Loop => "loop",
        End::Hold => "hold",
        End::Hide => "hide",
        End::PingPong => "pingpong",
    };
    let passes = run.passes.map(|passes| format!(" × {passes}")).unwrap_or_default();
    format!("{} · {} ms · {end}{passes}", rows.collect::<Vec<_>>().join("; "), delays.join(", "))
}

/// `0..3, 7`
fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}..{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(range).collect::<Vec<_>>().join(", ")
}
