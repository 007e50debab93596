//! Reads the JSON that Aseprite and TexturePacker export, and its dialects for Phaser and PixiJS.

use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Atlas, AtlasFrame, EXPORT, Lines, cut_short};
use crate::assets::tags::Ranges;
use crate::assets::{Area, AssetError, Playback, Slice, SliceKey, Tag};
use crate::diagnostic::closest;
use crate::math::Vec2;

#[derive(Deserialize)]
struct File {
    frames: Option<Entries<JsonFrame>>,
    /// Phaser's form: the frames of each picture.
    #[serde(default)]
    textures: Vec<Page>,
    animations: Option<Entries<Vec<String>>>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(expecting = "a picture with `frames`")]
struct Page {
    image: Option<String>,
    frames: Entries<JsonFrame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
struct JsonFrame {
    filename: Option<String>,
    /// The width and height are those of the upright picture.
    frame: Rectangle,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Point>,
    source_size: Option<Size>,
    duration: Option<f64>,
    pivot: Option<Point>,
    anchor: Option<Point>,
    scale9_borders: Option<Rectangle>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "the atlas's details")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<FrameTag>,
    slices: Vec<NamedSlice>,
}

#[derive(Deserialize)]
#[serde(expecting = "a tag")]
struct FrameTag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: String,
    repeat: Option<Count>,
    #[serde(default)]
    data: serde_json::Value,
}

/// Aseprite writes this number in quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "`repeat` should be a whole number")]
enum Count {
    Number(u32),
    Text(String),
}

#[derive(Deserialize)]
#[serde(expecting = "a slice")]
struct NamedSlice {
    name: String,
    keys: Vec<Key>,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice's key")]
struct Key {
    frame: u32,
    bounds: Rectangle,
    center: Option<Rectangle>,
    pivot: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "`x`, `y`, `w` and `h`")]
struct Rectangle {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "`x` and `y`")]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "`w` and `h`")]
struct Size {
    w: f64,
    h: f64,
}

impl Rectangle {
    fn area(self) -> Area {
        Area::new(self.x.round() as i32, self.y.round() as i32, self.w.round() as u32, self.h.round() as u32)
    }
}

impl Point {
    fn pixels(self) -> (i32, i32) {
        (self.x.round() as i32, self.y.round() as i32)
    }
}

/// An object or an array, in order. Repeated names are kept, since tags count frames by their position.
struct Entries<T>(Vec<(Option<String>, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry::<String, T>().transpose());
        entries
            .map(|entry| entry.map(|(name, value)| (Some(name), value)))
            .collect::<Result<_, _>>()
            .map(Entries)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element::<T>().transpose());
        items.map(|item| item.map(|value| (None, value))).collect::<Result<_, _>>().map(Entries)
    }
}

pub(super) fn parse(text: &str) -> Result<Atlas, AssetError> {
    let mut file: File = serde_json::from_str(text).map_err(unreadable)?;
    if file.textures.len() > 1 {
        return Err(AssetError::new(
            format!("this atlas is spread over {} images, and a sheet has one", file.textures.len()),
            "turn off Multipack and export it again, or export one atlas for each image",
        ));
    }
    let page = file.textures.pop().or(file.frames.map(|frames| Page { image: file.meta.image, frames }));
    let page =
        page.ok_or_else(|| AssetError::new("this JSON file has no `frames`, so it is not an atlas", EXPORT))?;
    let frames = page.frames.0.into_iter().enumerate().map(|(index, (name, frame))| frame.named(name, index));
    let mut frames: Vec<_> = frames.collect();
    locate(&mut frames, text);

    let mut ranges = Ranges::over(frames.len());
    let tags = file.meta.frame_tags.into_iter().map(|tag| tag.over(&mut ranges));
    let mut tags = tags.collect::<Result<Vec<_>, _>>()?;
    tags.extend(animations(file.animations.map_or_else(Vec::new, |entries| entries.0), &frames)?);
    let slices = file.meta.slices.into_iter().map(NamedSlice::slice).collect();
    Ok(Atlas { image: page.image, frames, tags, slices })
}

fn unreadable(error: serde_json::Error) -> AssetError {
    let reason = error.to_string();
    let reason = reason.rsplit_once(" at line ").map_or(&*reason, |(reason, _)| reason);
    let reason = reason.replace("f64", "a number").replace("u32", "a whole number from 0");
    let problem = AssetError::new(format!("this atlas cannot be read: {reason}"), EXPORT);
    (if error.is_eof() { cut_short() } else { problem }).at_line(error.line() as u32)
}

/// Finds the line of each frame by its name, as far as the names are written plainly.
fn locate(frames: &mut [AtlasFrame], text: &str) {
    let mut lines = Lines::of(text);
    let mut from = text.find("\"frames\"").unwrap_or(0);
    for frame in frames {
        let Some(found) = text[from..].find(&format!("\"{}\"", frame.name)) else { return };
        frame.line = Some(lines.at(from + found));
        from += found + 1;
    }
}

/// The clips of PixiJS's dialect, which lists their frames by name.
fn animations(
    lists: Vec<(Option<String>, Vec<String>)>,
    frames: &[AtlasFrame],
) -> Result<Vec<Tag>, AssetError> {
    let known: HashMap<_, _> =
        frames.iter().enumerate().rev().map(|(index, it)| (&*it.name, index)).collect();
    let lists =
        lists.into_iter().filter_map(|(name, list)| Some((name?, list)).filter(|it| !it.1.is_empty()));
    let tags = lists.map(|(name, list)| {
        let missing = |wanted: &str| {
            let guess = closest(wanted, frames.iter().map(|frame| &*frame.name));
            AssetError::new(
                format!("the animation `{name}` lists the frame `{wanted}`, which this atlas lacks"),
                guess.map_or_else(|| EXPORT.to_owned(), |guess| format!("did you mean `{guess}`?")),
            )
        };
        let frames = list.iter().map(|wanted| known.get(&**wanted).copied().ok_or_else(|| missing(wanted)));
        Ok(Tag { frames: frames.collect::<Result<_, _>>()?, name, ..Tag::default() })
    });
    tags.collect()
}

impl JsonFrame {
    fn named(self, name: Option<String>, index: usize) -> AtlasFrame {
        let upright = self.frame.area();
        let turned = Area { width: upright.height, height: upright.width, ..upright };
        let size = self.source_size.map(|size| (size.w.round() as u32, size.h.round() as u32));
        AtlasFrame {
            name: name.or(self.filename).unwrap_or_else(|| index.to_string()),
            area: if self.rotated { turned } else { upright },
            rotated: self.rotated,
            size: size.unwrap_or((upright.width, upright.height)),
            offset: self.sprite_source_size.map_or((0, 0), Point::pixels),
            delay: self.duration.map(|delay| delay.round() as u32).filter(|&delay| delay > 0),
            pivot: self.pivot.or(self.anchor).map(|pivot| Vec2::new(pivot.x, pivot.y)),
            centre: self.scale9_borders.map(Rectangle::area),
            line: None,
        }
    }
}

impl FrameTag {
    fn over(self, ranges: &mut Ranges) -> Result<Tag, AssetError> {
        let repeat = self.repeat.and_then(|count| match count {
            Count::Number(number) => Some(number),
            Count::Text(text) => text.parse().ok(),
        });
        Ok(Tag {
            frames: ranges.expand(&self.name, self.from as usize, self.to as usize)?,
            name: self.name,
            direction: match &*self.direction {
                "reverse" => Playback::Reverse,
                "pingpong" => Playback::PingPong,
                "pingpong_reverse" => Playback::PingPongReverse,
                _ => Playback::Forward,
            },
            repeat: repeat.filter(|&passes| passes > 0),
            hides: self.data == "end=hide",
        })
    }
}

impl NamedSlice {
    fn slice(self) -> Slice {
        let keys = self.keys.iter().map(|key| SliceKey {
            frame: key.frame as usize,
            area: key.bounds.area(),
            centre: key.center.map(Rectangle::area),
            pivot: key.pivot.map(Point::pixels),
        });
        Slice { keys: keys.collect(), name: self.name }
    }
}
