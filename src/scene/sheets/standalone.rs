//! Art outside any scene: one file as it stands, and a guess at its layout.

use std::sync::Arc;

use super::art::{Art, Source};
use super::sheet::{Cell, Layout, Sheet};
use crate::assets::{AssetError, Bitmap, Image};
use crate::scene::library::FILE_LIMIT;
use crate::scene::{Asset, LibraryBuilder};
use crate::script::FileKind;

/// The smallest frame that is guessed.
const SMALLEST: u32 = 8;
/// The most pixels on a side of the stand-in for a missing picture.
const BLANK_SIDE: u64 = 4096;

impl Sheet {
    pub fn of_layout(layout: Layout) -> Self {
        Self { layout, ..Self::default() }
    }
}

impl Art {
    fn of(image: Arc<Image>, sheet: Option<Arc<Sheet>>) -> Self {
        Self { source: Source::One(image), sheet, swaps: Vec::new(), layers: Vec::new() }
    }

    /// A layout over its own picture or, with none, over a clear one that is large enough for its clips.
    pub fn blank(sheet: &Arc<Sheet>) -> Self {
        let cells = sheet.clips.iter().flat_map(|clip| &clip.runs).flat_map(|(_, run)| &run.cells);
        let last = cells.fold([0, 0], |[across, down], cell| match *cell {
            Cell::Number(number) => [across.max(number), down],
            Cell::At { row, column } => [across.max(column), down.max(row)],
        });
        let [width, height] = [0, 1].map(|at| {
            let Layout::Grid(grid) = &sheet.layout else { return 1 };
            let side = (u64::from(last[at]) + 1) * u64::from(grid.frame[at] + grid.spacing[at]);
            (side + u64::from(grid.margin[at])).min(BLANK_SIDE) as u32
        });
        let image = sheet.image.clone().unwrap_or_else(|| Arc::new(Bitmap::clear(width, height).into()));
        Self::of(image, Some(sheet.clone()))
    }
}

impl LibraryBuilder<'_, '_> {
    /// An image or an atlas, with the sheet that it brings.
    pub fn art(&mut self, path: &str) -> Result<Art, AssetError> {
        let found =
            self.reader.read(path, FILE_LIMIT).map_err(|why| AssetError::new(why.message, why.help))?;
        let is_atlas = [".json", ".xml"].iter().any(|ending| path.to_lowercase().ends_with(ending));
        match self.decode(if is_atlas { FileKind::Sheet } else { FileKind::Image }, &found)? {
            Asset::Image(image) => Ok(Art::of(image.clone(), self.library.shelf.brought_by(&image).cloned())),
            Asset::Sheet(sheet) if sheet.image.is_some() => Ok(Art::blank(&sheet)),
            _ => Err(AssetError::new("cannot find the picture of this atlas", "put it in the same folder")),
        }
    }
}

/// The likeliest size of a frame; nothing for what has the size of a Liberated Pixel Cup character.
#[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage sheet`"))]
pub fn guess_frame(picture: &Bitmap) -> Option<[u32; 2]> {
    let (width, height) = (picture.width(), picture.height());
    if width == 832 && height >= 1344 && height % 64 == 0 {
        return None;
    }
    let is_inked = |x, y| picture.pixel(x, y).a != 0;
    let (across, down) = (period(width, height, is_inked), period(height, width, |y, x| is_inked(x, y)));
    let divides = |side: &u32| width % side == 0 && height % side == 0;
    let strip = Some(width.min(height)).filter(|_| width.max(height) >= 3 * width.min(height));
    Some(match (across, down) {
        (Some(across), Some(down)) => [across, down],
        // Figures that touch in one direction are most often in square frames.
        (Some(one), None) | (None, Some(one)) if divides(&one) => [one, one],
        (Some(_), None) | (None, Some(_)) => [across.unwrap_or(width), down.unwrap_or(height)],
        (None, None) => {
            strip.into_iter().chain([16, 24, 8]).find(divides).map_or([width, height], |it| [it, it])
        }
    })
}

/// The shortest length that cuts a side into equal parts between figures, and leaves few parts empty.
fn period(side: u32, breadth: u32, is_inked: impl Fn(u32, u32) -> bool) -> Option<u32> {
    // How many pixels of each line are joined to the line before.
    let joins =
        |at| (0..breadth).filter(|&other| at > 0 && is_inked(at, other) && is_inked(at - 1, other)).count();
    let joins: Vec<u64> = (0..side).map(|at| joins(at) as u64).collect();
    let all: u64 = joins.iter().sum();
    (SMALLEST..=side / 2).filter(|length| side.is_multiple_of(*length)).find(|&length| {
        let parts = joins.chunks(length as usize);
        let (count, used) = (parts.len(), parts.clone().filter(|part| part.iter().any(|&it| it > 0)).count());
        let severed: u64 = parts.map(|part| part[0]).sum();
        // A swung sword may touch the next frame: a twentieth of an average line is allowed.
        3 * used > 2 * count && severed * 20 * u64::from(side) <= all * (count as u64 - 1)
    })
}
