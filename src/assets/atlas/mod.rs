//! Atlases: lists of named frames packed into one picture, as art tools export them.

mod json;
mod names;
mod starling;
#[cfg(test)]
mod tests;
mod write;

use super::decode::decode;
use super::limits::{self, PIXEL_LIMIT, SIDE_LIMIT};
use super::{Area, AssetError, Bitmap, Slice, Tag};
use crate::math::Vec2;

const EXPORT: &str = "export the atlas again, as JSON (hash or array) or Starling XML";

/// The frames of a packed picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atlas {
    /// The picture's path from the atlas. Some exports leave it out, and mean the atlas's own name.
    pub image: Option<String>,
    /// In the file's order; at least one.
    pub frames: Vec<AtlasFrame>,
    /// The file's animations or, if it names none, runs of names such as `walk_01`, `walk_02`.
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
}

/// One named picture of an atlas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AtlasFrame {
    pub name: String,
    /// The pixels that it takes up in the packed picture.
    pub area: Area,
    /// Whether it was turned a quarter clockwise to be packed.
    pub rotated: bool,
    /// Its width and height before its clear edges were trimmed.
    pub size: (u32, u32),
    /// How much was trimmed from the left and the top.
    pub offset: (i32, i32),
    /// In milliseconds.
    pub delay: Option<u32>,
    /// As fractions of `size`.
    pub pivot: Option<Vec2>,
    /// The part of a nine-slice that stretches both ways.
    pub centre: Option<Area>,
    /// The line of the atlas that names it.
    pub line: Option<u32>,
}

impl AtlasFrame {
    /// A frame that is neither trimmed nor turned.
    pub fn whole(name: impl Into<String>, area: Area) -> Self {
        Self { name: name.into(), area, size: (area.width, area.height), ..Self::default() }
    }

    fn error(&self, problem: &str, help: &str) -> AssetError {
        AssetError {
            line: self.line,
            ..AssetError::new(format!("the frame `{}` {problem}", self.name), help)
        }
    }
}

impl Atlas {
    /// Reads Aseprite or TexturePacker JSON, or Starling XML.
    pub fn parse(bytes: &[u8]) -> Result<Self, AssetError> {
        let text = decode(bytes)?;
        let mut atlas = match text.trim_start().chars().next() {
            Some('{') => json::parse(&text)?,
            Some('<') => starling::parse(&text)?,
            Some(_) => return Err(AssetError::new("this file is not an atlas that can be read", EXPORT)),
            None => return Err(AssetError::new("this atlas is empty", EXPORT)),
        };
        atlas.check()?;
        atlas.image = atlas.image.as_deref().and_then(names::image_path);
        if atlas.tags.is_empty() {
            atlas.tags = names::runs(&atlas.frames);
        }
        Ok(atlas)
    }

    fn check(&self) -> Result<(), AssetError> {
        if self.frames.is_empty() {
            return Err(AssetError::new("this atlas has no frames", EXPORT));
        }
        for frame in &self.frames {
            let (width, height) = frame.size;
            if width.max(height).max(frame.area.width).max(frame.area.height) > SIDE_LIMIT {
                return Err(frame.error("passes the limit of 16,384 px a side", EXPORT));
            }
        }
        limits::check_size(0, 0, self.frames.len(), PIXEL_LIMIT)?;
        limits::check_bytes(self.bytes(), PIXEL_LIMIT)
    }

    /// What the frames take of the game's memory limit for pixels once all are cut.
    pub fn bytes(&self) -> u64 {
        let pixels = |(width, height): (u32, u32)| u64::from(width) * u64::from(height);
        let most = |it: &AtlasFrame| pixels(it.size).max(pixels((it.area.width, it.area.height)));
        self.frames.iter().map(|frame| 4 * most(frame)).sum()
    }

    /// The frame with this name; failing that, one that differs only in its extension or letter case.
    pub fn find(&self, name: &str) -> Option<usize> {
        let loose = |name: &str| names::without_extension(name).to_lowercase();
        let first = |fits: &dyn Fn(&str) -> bool| self.frames.iter().position(|frame| fits(&frame.name));
        first(&|other| other == name)
            .or_else(|| first(&|other| names::without_extension(other) == name))
            .or_else(|| {
                let name = loose(name);
                first(&|other| loose(other) == name)
            })
    }

    /// Frame number `frame` from the packed picture, upright and in its size before trimming.
    pub fn cut(&self, packed: &Bitmap, frame: usize) -> Result<Bitmap, AssetError> {
        let Some(frame) = self.frames.get(frame) else {
            let help = format!("its frames are 0 to {}", self.frames.len().saturating_sub(1));
            return Err(AssetError::new(format!("this atlas has no frame {frame}"), help));
        };
        if !packed.holds(frame.area) {
            let Area { x, y, width, height } = frame.area;
            let (across, down) = (packed.width(), packed.height());
            return Err(frame.error(
                &format!(
                    "is {width} × {height} px at {x}, {y}, which runs off its {across} × {down} px image"
                ),
                "the atlas and its image do not match; export both again",
            ));
        }
        let upright = packed.crop(frame.area).rotate(-i32::from(frame.rotated));
        let mut whole = Bitmap::clear(frame.size.0, frame.size.1);
        whole.paste(&upright, frame.offset.0.into(), frame.offset.1.into());
        Ok(whole)
    }
}

/// Finds the lines of places that come in order, in one pass.
struct Lines<'a> {
    text: &'a [u8],
    place: usize,
    line: u32,
}

impl<'a> Lines<'a> {
    fn of(text: &'a str) -> Self {
        Self { text: text.as_bytes(), place: 0, line: 1 }
    }

    fn at(&mut self, place: usize) -> u32 {
        self.line += self.text[self.place..place].iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.place = place;
        self.line
    }
}

fn cut_short() -> AssetError {
    AssetError::new("this atlas is cut short", "if it is still being saved, wait; otherwise export it again")
}
