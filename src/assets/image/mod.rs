//! Image files of every format, told apart by their content.

mod header;
mod raster;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Arc, OnceLock};

use self::header::{Format, Header};
use super::aseprite::{Aseprite, Layer};
use super::{AssetError, Bitmap, Slice, Sprite, Tag, limits};
use crate::math::Vec2;

/// A still picture above this many bytes is taken for a backdrop, which needs only its sprite.
const LARGE: usize = 8 << 20;

/// One picture of an image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageFrame {
    pub bitmap: Bitmap,
    /// How long it shows, in milliseconds; 0 for a still picture.
    pub delay: u32,
}

/// A decoded image file: one frame or more, all of one size.
pub struct Image {
    width: u32,
    height: u32,
    count: usize,
    frames: OnceLock<Vec<ImageFrame>>,
    sprite: OnceLock<Arc<Sprite>>,
    /// The file, where it may be wanted again: for single layers, or for the bitmap of a large picture.
    file: Box<[u8]>,
    tags: Vec<Tag>,
    layers: Vec<Layer>,
    slices: Vec<Slice>,
    warnings: Vec<AssetError>,
}

impl Image {
    /// Reads a PNG, JPEG, GIF, BMP, WebP or Aseprite file whose pixels take at most `memory_limit` bytes.
    pub fn decode(bytes: &[u8], memory_limit: usize) -> Result<Self, AssetError> {
        let header = Header::of(bytes)?;
        header.check_limits(memory_limit)?;
        if header.format == Format::Aseprite {
            let file = Aseprite::parse(bytes)?;
            let image = Self::of(file.draw(None, memory_limit)?);
            let Aseprite { tags, layers, slices, warnings, .. } = file;
            return Ok(Self { file: bytes.into(), tags, layers, slices, warnings, ..image });
        }
        let mut image = Self::of(raster::decode(bytes, &header, memory_limit)?);
        if image.count == 1
            && image.bytes() > LARGE
            && let Some(frame) = image.frames.take().and_then(|mut frames| frames.pop())
        {
            image.sprite = Arc::new(frame.bitmap.into_sprite()).into();
            image.file = bytes.into();
        }
        Ok(image)
    }

    /// The [`Self::bytes`] that a file would have, from its header alone.
    pub fn measure(bytes: &[u8]) -> Option<usize> {
        Header::of(bytes).ok().map(|header| usize::try_from(header.bytes()).unwrap_or(usize::MAX))
    }

    fn of(frames: Vec<ImageFrame>) -> Self {
        let (width, height) = frames.first().map_or((0, 0), |it| (it.bitmap.width(), it.bitmap.height()));
        Self {
            width,
            height,
            count: frames.len(),
            frames: frames.into(),
            sprite: OnceLock::new(),
            file: Box::default(),
            tags: Vec::new(),
            layers: Vec::new(),
            slices: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The size of a frame, in pixels.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width.into(), self.height.into())
    }

    /// What it takes of the game's memory limit for pixels.
    pub fn bytes(&self) -> usize {
        self.width as usize * self.height as usize * 4 * self.count
    }

    pub fn frame_count(&self) -> usize {
        self.count
    }

    /// The first frame, ready to draw.
    pub fn sprite(&self) -> &Arc<Sprite> {
        self.sprite.get_or_init(|| Arc::new(self.frames()[0].bitmap.to_sprite()))
    }

    /// Every frame, at least one. A large still picture is decoded again on the first call.
    pub fn frames(&self) -> &[ImageFrame] {
        self.frames.get_or_init(|| {
            Header::of(&self.file)
                .and_then(|header| raster::decode(&self.file, &header, usize::MAX))
                .expect("these bytes have decoded before")
        })
    }

    /// An Aseprite file's tags.
    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    /// An Aseprite file's layers and groups, from the bottom up.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// An Aseprite file's slices.
    pub fn slices(&self) -> &[Slice] {
        &self.slices
    }

    /// What the file asks for and does not get.
    pub fn warnings(&self) -> &[AssetError] {
        &self.warnings
    }

    /// The image with only the `chosen` of its `layers`, hidden or not. A group brings its visible members.
    pub fn with_layers(&self, chosen: &[usize], memory_limit: usize) -> Result<Self, AssetError> {
        if self.layers.is_empty() {
            return Err(AssetError::new("this image has no layers", "only Aseprite files have layers"));
        }
        limits::check_size(self.width, self.height, self.count, memory_limit)?;
        let frames = Aseprite::parse(&self.file)?.draw(Some(chosen), memory_limit)?;
        Ok(Self { tags: self.tags.clone(), slices: self.slices.clone(), ..Self::of(frames) })
    }
}

/// A still image.
impl From<Bitmap> for Image {
    fn from(bitmap: Bitmap) -> Self {
        Self::of(vec![ImageFrame { bitmap, delay: 0 }])
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Image({} × {}, {} frames)", self.width, self.height, self.count)
    }
}
