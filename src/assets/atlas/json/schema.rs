//! The fields of a JSON atlas. Those of type `Value` differ from tool to tool, and an odd one is passed over.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::assets::Area;

#[derive(Deserialize)]
pub struct File {
    pub frames: Option<Entries<JsonFrame>>,
    /// Phaser's form: the frames of each picture.
    #[serde(default)]
    pub textures: Vec<Texture>,
    pub animations: Option<Entries<Vec<String>>>,
    #[serde(default)]
    pub meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a picture with `frames`")]
pub struct Texture {
    #[serde(default)]
    pub size: Value,
    #[serde(default)]
    pub scale: Value,
    #[serde(default)]
    pub normal_map: Value,
    pub image: Option<String>,
    pub frames: Entries<JsonFrame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
pub struct JsonFrame {
    pub filename: Option<String>,
    /// The width and height are those of the upright picture.
    pub frame: Rectangle,
    #[serde(default)]
    pub rotated: bool,
    #[serde(default)]
    pub trimmed: Value,
    pub sprite_source_size: Option<Kept>,
    pub source_size: Option<Size>,
    pub duration: Option<f64>,
    pub pivot: Option<Point>,
    pub anchor: Option<Point>,
    pub scale9_borders: Option<Rectangle>,
    /// PixiJS's nine-slice: `left`, `top`, `right` and `bottom`.
    #[serde(default)]
    pub borders: Value,
    /// The outline of a frame that was packed as a polygon.
    #[serde(default)]
    pub vertices: Value,
}

/// The part of a frame that trimming kept.
#[derive(Deserialize)]
#[serde(expecting = "`x` and `y`")]
pub struct Kept {
    pub x: f64,
    pub y: f64,
    #[serde(default)]
    pub w: Value,
    #[serde(default)]
    pub h: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "the atlas's details")]
pub struct Meta {
    pub image: Option<String>,
    pub app: Value,
    pub size: Value,
    pub scale: Value,
    pub normal_map: Value,
    pub layers: Value,
    /// PixiJS's form of several pictures: the other atlases.
    #[serde(rename = "related_multi_packs")]
    pub related_multi_packs: Value,
    pub frame_tags: Vec<FrameTag>,
    pub slices: Vec<NamedSlice>,
}

#[derive(Deserialize)]
#[serde(expecting = "a tag")]
pub struct FrameTag {
    pub name: String,
    pub from: u32,
    pub to: u32,
    #[serde(default)]
    pub direction: String,
    pub repeat: Option<Count>,
    #[serde(default)]
    pub data: Value,
}

/// Aseprite writes this number in quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "`repeat` should be a whole number")]
pub enum Count {
    Number(u32),
    Text(String),
}

#[derive(Deserialize)]
#[serde(expecting = "a slice")]
pub struct NamedSlice {
    pub name: String,
    pub keys: Vec<Key>,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice's key")]
pub struct Key {
    pub frame: u32,
    pub bounds: Rectangle,
    pub center: Option<Rectangle>,
    pub pivot: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "`x`, `y`, `w` and `h`")]
pub struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "`x` and `y`")]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "`w` and `h`")]
pub struct Size {
    pub w: f64,
    pub h: f64,
}

impl Rectangle {
    pub fn area(self) -> Area {
        Area::new(self.x.round() as i32, self.y.round() as i32, self.w.round() as u32, self.h.round() as u32)
    }
}

impl Point {
    pub fn pixels(self) -> (i32, i32) {
        (self.x.round() as i32, self.y.round() as i32)
    }
}

/// An object or an array, in order. Repeated names are kept, since tags count frames by their position.
pub struct Entries<T>(pub Vec<(Option<String>, T)>);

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
