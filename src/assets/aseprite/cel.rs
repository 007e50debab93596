//! Unpacks one cel of an Aseprite file: its own pixels, another frame's, or a grid of tiles.

use std::borrow::Cow;

use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::loader::decompress;

use super::{Aseprite, Layer, Palette};
use crate::assets::Bitmap;

/// The most that deflate can shrink data, so that a few bytes cannot claim a huge picture.
const DEFLATE_RATIO: usize = 1032;

fn inflate(data: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = (length / DEFLATE_RATIO <= data.len()).then(|| vec![0; length])?;
    decompress(data, &mut bytes).ok()?;
    Some(bytes)
}

impl<'a> Aseprite<'a> {
    /// The cel that holds the pixels of `cel`: itself, unless it is linked to another frame's.
    pub(super) fn original<'c>(&'c self, cel: &'c CelChunk<'a>) -> Option<&'c CelChunk<'a>> {
        let CelContent::LinkedCel { frame_position } = cel.content else { return Some(cel) };
        let cels = &self.frames.get(usize::from(frame_position))?.cels;
        cels.get(cels.binary_search_by_key(&cel.layer_index, |other| other.layer_index).ok()?)
    }

    pub(super) fn tileset(&self, layer: &Layer) -> Option<&TilesetChunk<'a>> {
        self.tilesets.get(self.tilesets.binary_search_by_key(&layer.tileset?, |set| set.id).ok()?)
    }

    /// The width and height of an original cel, and how many more pixels its tileset has.
    pub(super) fn extent(&self, cel: &CelChunk<'_>, layer: &Layer) -> Option<(u32, u32, u64)> {
        match &cel.content {
            CelContent::Image(image) => Some((image.width.into(), image.height.into(), 0)),
            &CelContent::CompressedTilemap { width, height, .. } => {
                let set = self.tileset(layer).filter(|set| set.width > 0 && set.height > 0)?;
                let (across, down) = (u32::from(set.width), u32::from(set.height));
                let tiles = u64::from(across * down) * u64::from(set.number_of_tiles);
                Some((u32::from(width) * across, u32::from(height) * down, tiles))
            }
            _ => None,
        }
    }

    /// The pixels of an original cel whose `extent` has been admitted.
    pub(super) fn unpack(&self, cel: &CelChunk<'_>, layer: &Layer, palette: &Palette) -> Option<Bitmap> {
        let depth = self.header.color_depth.pixel_size()?;
        let colored = |width: u32, height: u32, data: &[u8], compressed: bool| {
            let length = width as usize * height as usize * depth;
            let data =
                if compressed { Cow::from(inflate(data, length)?) } else { Cow::from(data.get(..length)?) };
            let pixels = data.chunks_exact(depth).map(|pixel| self.color(pixel, layer, palette));
            Some(Bitmap::from_words(width, height, pixels.map(u32::from_ne_bytes).collect()))
        };
        if let CelContent::Image(image) = &cel.content {
            return colored(image.width.into(), image.height.into(), image.data, image.compressed);
        }
        let set = self.tileset(layer)?;
        let height = u32::from(set.height).checked_mul(set.number_of_tiles)?;
        lay_tiles(&cel.content, set, &colored(set.width.into(), height, set.tiles.as_ref()?.data, true)?)
    }

    fn color(&self, pixel: &[u8], layer: &Layer, palette: &Palette) -> [u8; 4] {
        match *pixel {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [grey, alpha] => [grey, grey, grey, alpha],
            [index] if index != self.header.transparent_index || layer.is_background => {
                palette[usize::from(index)]
            }
            _ => [0; 4],
        }
    }
}

/// Draws a tilemap from `strip`, which has the tiles of `set` one below another.
fn lay_tiles(map: &CelContent<'_>, set: &TilesetChunk<'_>, strip: &Bitmap) -> Option<Bitmap> {
    // The library reads the two masks in the opposite order to the format's.
    let &CelContent::CompressedTilemap {
        width,
        height,
        bits_per_tile: 32,
        bitmask_tile_id: id,
        bitmask_y_flip: flip_x,
        bitmask_x_flip: flip_y,
        bitmask_diagonal_flip: swap,
        data,
    } = map
    else {
        return None;
    };
    let cells = inflate(data, usize::from(width) * usize::from(height) * 4)?;
    let (columns, across, down) = (u32::from(width), u32::from(set.width), u32::from(set.height));
    Some(Bitmap::from_fn(columns * across, u32::from(height) * down, |x, y| {
        let cell = u32::from_le_bytes(cells.as_chunks().0[(y / down * columns + x / across) as usize]);
        let x = if cell & flip_x == 0 { x % across } else { across - 1 - x % across };
        let y = if cell & flip_y == 0 { y % down } else { down - 1 - y % down };
        let (x, y) = if cell & swap == 0 { (x, y) } else { (y, x) };
        strip.pixel(x, if y < down { (cell & id).saturating_mul(down).saturating_add(y) } else { u32::MAX })
    }))
}
