//! Decoded images, atlases, maps, fonts, sounds and tables.

mod aseprite;
mod atlas;
mod bitmap;
mod decode;
mod error;
mod foreign;
mod image;
mod limits;
mod map;
mod sound;
mod sprite;
mod table;
mod tags;
#[cfg(test)]
mod testing;
mod text;

pub use atlas::{Atlas, AtlasFrame};
pub use bitmap::{Area, Bitmap};
pub use error::AssetError;
pub use foreign::foreign_art;
pub use image::{Image, ImageFrame};
pub use limits::PIXEL_LIMIT;
pub use map::{
    Cell, Layer as MapLayer, LayerBlend, LayerContent, LdtkLevel, LdtkProject, Map, Object as MapObject,
    ObjectShape, ObjectText, PlacedTile, Properties, Property, Tile, TileUse,
};
pub use sound::Sound;
#[cfg(any(feature = "desktop", feature = "web"))]
pub use sound::SoundStream;
pub use sprite::{Opacity, Sprite, Trim, premultiply};
pub use table::{
    Data, DecimalSign, Grid, KeyColumn, Rows, TABLE_FILE_LIMIT, Table, TableFormat, TableOptions, TableRead,
};
pub use tags::{Playback, Slice, SliceKey, Tag};
pub use text::{Align, Appearance, Drawing, Font, GlyphCache, Layout, RunStyle, Styling, TextStyle};
