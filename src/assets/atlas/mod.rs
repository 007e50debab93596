//! Atlases: lists of named frames packed into pictures, as art tools export them.

mod json;
mod names;
mod pieces;
mod starling;
#[cfg(test)]
mod tests;
mod write;

use std::collections::HashSet;

use self::pieces::Piece;
use super::limits::{self, PIXEL_LIMIT, SIDE_LIMIT};
use super::tags::review;
use super::{Area, AssetError, Bitmap, Slice, Tag};
use crate::math::Vec2;

const EXPORT: &str = "export the atlas again, as JSON (hash or array) or Starling XML";

/// The frames of a packed picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atlas {
    /// The picture's path from the atlas. Some exports leave it out, and mean the atlas's own name.
    pub image: Option<String>,
    /// The width and height that the picture is said to have.
    pub size: Option<(u32, u32)>,
    /// The pictures after that one, for frames that did not fit in it.
    pub further_pages: Vec<Page>,
    /// In the file's order; at least one.
    pub frames: Vec<AtlasFrame>,
    /// The file's animations or, if it names none, runs of names such as `walk_01`, `walk_02`.
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    /// What the file asks for and does not get.
    pub warnings: Vec<AssetError>,
}

/// A packed picture, as its atlas describes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    pub image: Option<String>,
    pub size: Option<(u32, u32)>,
}

/// One named picture of an atlas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AtlasFrame {
    pub name: String,
    /// Its packed picture: 0 for the first, 1 for the first of the further ones.
    pub page: usize,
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
    /// The point that stands at the actor's position, as fractions of `size`.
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

    /// The pivot in pixels from the top left. Tools round the fraction, so this is rounded back to 1/64 px.
    pub fn pivot_pixels(&self) -> Option<Vec2> {
        let along =
            |fraction: f64, side: u32| ((fraction * f64::from(side)).clamp(-1e6, 1e6) * 64.0).round() / 64.0;
        self.pivot.map(|pivot| Vec2::new(along(pivot.x, self.size.0), along(pivot.y, self.size.1)))
    }

    /// Whether some of its packed pixels lie outside its size.
    fn overflows(&self) -> bool {
        let Area { width, height, .. } = self.area;
        let (width, height) = if self.rotated { (height, width) } else { (width, height) };
        let is_out = |start: i32, length: u32, side: u32| {
            start < 0 || i64::from(start) + i64::from(length) > side.into()
        };
        is_out(self.offset.0, width, self.size.0) || is_out(self.offset.1, height, self.size.1)
    }

    fn error(&self, problem: &str, help: &str) -> AssetError {
        AssetError {
            line: self.line,
            ..AssetError::new(format!("the frame `{}` {problem}", self.name), help)
        }
    }
}

impl Atlas {
    /// Reads Aseprite or TexturePacker JSON, or Starling XML. `read` gives the further atlases that it names.
    pub fn parse(bytes: &[u8], read: &mut dyn FnMut(&str) -> Option<Vec<u8>>) -> Result<Self, AssetError> {
        let mut piece = Piece::parse(bytes)?;
        piece.join_related(read)?;
        let mut atlas = piece.into_atlas()?;
        atlas.check()?;
        atlas.review();
        if atlas.tags.is_empty() {
            atlas.tags = names::runs(&atlas.frames);
        }
        Ok(atlas)
    }

    /// Adds the warnings that every dialect shares, and keeps one of each.
    fn review(&mut self) {
        self.warnings.extend(review(&self.tags, &mut self.slices));
        if let Some(frame) = self.frames.iter().find(|frame| frame.overflows()) {
            self.warnings
                .push(frame.error("is larger than its size before trimming, and is cut to that", EXPORT));
        }
        let mut seen = HashSet::new();
        self.warnings.retain(|warning| seen.insert(warning.message.clone()));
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

/// Engines differ on whether an atlas that was exported smaller or larger is scaled back.
fn scale_warning(scale: Option<f64>) -> Option<AssetError> {
    let scale = scale.filter(|&scale| scale > 0.0 && scale != 1.0)?;
    Some(AssetError::new(
        format!("this atlas was exported at a scale of {scale}, and its frames are drawn at that size"),
        format!("for the size of the original art, give the actor `scale = {}`", 1.0 / scale),
    ))
}

fn cut_short() -> AssetError {
    AssetError::new("this atlas is cut short", "if it is still being saved, wait; otherwise export it again")
}
