//! The art of one layer: its files, how they are cut, and which colours change.

use std::sync::Arc;

use super::linking::Series;
use super::sheet::{Cell, Clip, Layout, Sheet};
use crate::assets::{Bitmap, Image, PIXEL_LIMIT};
use crate::math::{Color, Vec2, mix};
use crate::source::Name;

/// An image, or one for each animation.
#[derive(Clone, Debug)]
pub enum Source {
    One(Arc<Image>),
    Series(Arc<Series>),
}

/// The pictures of one layer. It shares the library's images, and holds no pixels.
#[derive(Clone, Debug)]
pub struct Art {
    pub source: Source,
    /// Without one, the image is one cell.
    pub sheet: Option<Arc<Sheet>>,
    /// Pairs of an old colour and a new one; the first pair for a colour wins.
    pub swaps: Vec<(Color, Color)>,
    /// The layers of an Aseprite file to show; none for those that are visible.
    pub layers: Vec<Name>,
}

/// One cell of some art.
#[derive(Clone, Copy, Debug)]
pub struct Pick<'a> {
    pub art: &'a Art,
    pub image: &'a Arc<Image>,
    pub number: u32,
}

pub(super) fn address<T>(shared: &Arc<T>) -> u64 {
    Arc::as_ptr(shared).addr() as u64
}

pub(super) fn color_fingerprint(color: Color) -> u64 {
    u32::from_le_bytes([color.r, color.g, color.b, color.a]).into()
}

impl Art {
    /// The file that a clip is in.
    pub fn image(&self, clip: Option<&Clip>) -> Option<&Arc<Image>> {
        let series = match &self.source {
            Source::One(image) => return Some(image),
            Source::Series(series) => series,
        };
        let file = |clip: &Clip| series.image(&clip.file);
        match clip {
            Some(clip) => file(clip),
            None => self.sheet.iter().flat_map(|sheet| &sheet.clips).find_map(file),
        }
    }

    /// A cell of a clip, if this art has it.
    pub fn pick(&self, clip: Option<&Clip>, cell: Cell) -> Option<Pick<'_>> {
        let image = self.image(clip)?;
        let number = match (&self.sheet, cell) {
            (None, Cell::Number(number)) => number % image.frame_count() as u32,
            (None, Cell::At { .. }) => 0,
            (Some(sheet), _) => sheet.number(image, cell, self.first_row(clip, sheet, image))?,
        };
        Some(Pick { art: self, image: self.further_page(number).unwrap_or(image), number })
    }

    /// The picture that holds a frame of an atlas, unless that is its first.
    fn further_page(&self, number: u32) -> Option<&Arc<Image>> {
        let sheet = self.sheet.as_ref()?;
        let Layout::Atlas(atlas) = &sheet.layout else { return None };
        sheet.further_pages.get(atlas.frames[number as usize].page.checked_sub(1)?)
    }

    /// A file for one animation mostly has only that animation's rows.
    fn first_row(&self, clip: Option<&Clip>, sheet: &Sheet, image: &Image) -> u32 {
        let (Source::Series(_), Some(clip)) = (&self.source, clip) else { return 0 };
        let mut cells = clip.runs.iter().flat_map(|(_, run)| &run.cells);
        if cells.all(|&cell| sheet.number(image, cell, 0).is_some()) {
            0
        } else {
            clip.first_row().unwrap_or(0)
        }
    }

    /// How many cells there are to show without a clip.
    pub fn count(&self) -> u32 {
        let count = |image: &Arc<Image>| {
            self.sheet.as_ref().map_or(image.frame_count() as u32, |it| it.cell_count(image))
        };
        self.image(None).map_or(0, count)
    }

    /// The size of every cell, unless they differ.
    pub fn size(&self) -> Option<Vec2> {
        match (self.sheet.as_ref().map(|sheet| &sheet.layout), &self.source) {
            (Some(Layout::Grid(grid)), _) => Some(Vec2::new(grid.frame[0].into(), grid.frame[1].into())),
            (Some(Layout::Atlas(_)), _) | (_, Source::Series(_)) => None,
            (_, Source::One(image)) => Some(image.size()),
        }
    }

    /// Equal for art that is cut and coloured alike, while its library lives.
    fn treatment(&self) -> u64 {
        let swaps =
            self.swaps.iter().map(|&(from, to)| color_fingerprint(from) << 32 | color_fingerprint(to));
        swaps.chain(self.layers.iter().map(|layer| layer.0)).fold(self.sheet.as_ref().map_or(0, address), mix)
    }

    pub(super) fn fingerprint(&self) -> u64 {
        let source = match &self.source {
            Source::One(image) => address(image),
            Source::Series(series) => address(series),
        };
        mix(self.treatment(), source)
    }
}

impl Pick<'_> {
    pub fn size(&self) -> Vec2 {
        match self.art.sheet.as_ref().map(|sheet| &sheet.layout) {
            Some(Layout::Atlas(atlas)) => {
                let (width, height) = atlas.frames[self.number as usize].size;
                Vec2::new(width.into(), height.into())
            }
            _ => self.art.size().unwrap_or_else(|| self.image.size()),
        }
    }

    /// Where an atlas puts this frame's pivot, in pixels from its top left.
    pub fn pivot(&self) -> Option<Vec2> {
        let Layout::Atlas(atlas) = &self.art.sheet.as_ref().filter(|sheet| sheet.has_pivots)?.layout else {
            return None;
        };
        atlas.frames[self.number as usize].pivot_pixels()
    }

    /// Equal for equal pictures, while their library lives.
    pub fn fingerprint(&self) -> u64 {
        mix(mix(self.art.treatment(), address(self.image)), self.number.into())
    }

    /// Equal where [`Self::layered`] is. Nothing if the image serves as it is.
    pub fn layers_fingerprint(&self) -> Option<u64> {
        let is_layered = !self.art.layers.is_empty() && !self.image.layers().is_empty();
        is_layered.then(|| self.art.layers.iter().map(|layer| layer.0).fold(address(self.image), mix))
    }

    /// The image with only the chosen layers. It is drawn anew, so it is worth keeping.
    pub fn layered(&self) -> Option<Image> {
        let layers = self.image.layers().iter().enumerate();
        let chosen = layers.filter(|(_, layer)| self.art.layers.contains(&Name::new(&layer.name)));
        self.image.with_layers(&chosen.map(|(at, _)| at).collect::<Vec<_>>(), PIXEL_LIMIT).ok()
    }

    /// The cell's pixels, from its own image or from what [`Self::layered`] has made of it.
    pub fn cut(&self, image: &Image) -> Bitmap {
        let frames = image.frames();
        let mut bitmap = match self.art.sheet.as_ref().map(|sheet| &sheet.layout) {
            Some(Layout::Grid(grid)) => {
                let columns = grid.count(image)[0].max(1);
                frames[0].bitmap.crop(grid.area(self.number % columns, self.number / columns))
            }
            Some(Layout::Atlas(atlas)) => {
                atlas.cut(&frames[0].bitmap, self.number as usize).unwrap_or_default()
            }
            _ => frames[self.number as usize].bitmap.clone(),
        };
        if !self.art.swaps.is_empty() {
            bitmap.recolor(&self.art.swaps);
        }
        bitmap
    }
}
