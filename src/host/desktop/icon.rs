//! A game's icon, in the sizes and the files that Windows and macOS ask for.

use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::Failure;
use crate::assets::{Bitmap, Image};
use crate::source::{Files, Reader};

const FILE: &str = "icon.png";
/// The most bytes in that file, and in its pixels.
const LARGEST: usize = 64 << 20;

/// A square picture.
pub struct Icon(RgbaImage);

impl Icon {
    /// The game's `icon.png`, which is looked for as if the scene `main` named it.
    pub fn of(files: &dyn Files, main: &str) -> Result<Option<Self>, Failure> {
        let found = match Reader::new(files).find(FILE, main, LARGEST) {
            Ok(found) => found,
            Err(why) if why.missing => return Ok(None),
            Err(why) => return Err(Failure::new(why.message, why.help)),
        };
        let image = Image::decode(&found.bytes, LARGEST).map_err(|bad| {
            Failure::new(format!("the icon `{}` cannot be used: {}", found.path, bad.message), bad.help)
        })?;
        let picture = &image.frames()[0].bitmap;
        let (width, height) = (picture.width(), picture.height());
        let side = width.max(height);
        if side > 4096 {
            let message = format!("the icon `{}` is over the limit of 4,096 px a side", found.path);
            return Err(Failure::new(message, "512 × 512 is plenty"));
        }
        let mut square = Bitmap::clear(side, side);
        square.paste(picture, i64::from(side - width) / 2, i64::from(side - height) / 2);
        Ok(RgbaImage::from_raw(side, side, square.rgba().to_vec()).map(Self))
    }

    fn png(&self, side: u32) -> Vec<u8> {
        // A small picture is most often pixel art, which should stay sharp.
        let filter = if self.0.width() <= side { FilterType::Nearest } else { FilterType::Triangle };
        let mut bitmap = Bitmap::clear(side, side);
        bitmap.rgba_mut().copy_from_slice(&imageops::resize(&self.0, side, side, filter));
        bitmap.to_png().expect("a picture with pixels can be saved")
    }

    /// A file for Windows: a count, a line for each picture, and then the pictures.
    pub fn ico(&self) -> Vec<u8> {
        const SIDES: [u32; 4] = [256, 48, 32, 16];
        let pictures = SIDES.map(|side| self.png(side));
        let mut file = vec![0, 0, 1, 0, SIDES.len() as u8, 0];
        let mut offset = file.len() + 16 * SIDES.len();
        for (side, picture) in SIDES.iter().zip(&pictures) {
            // A side of 256 is written as 0. There is one plane, of 32 bits.
            file.extend([*side as u8, *side as u8, 0, 0, 1, 0, 32, 0]);
            file.extend((picture.len() as u32).to_le_bytes());
            file.extend((offset as u32).to_le_bytes());
            offset += picture.len();
        }
        file.extend(pictures.concat());
        file
    }

    /// A file for macOS: a tag and a length, and then the same before each picture.
    pub fn icns(&self) -> Vec<u8> {
        let chunk = |tag: &[u8; 4], body: &[u8]| {
            [&tag[..], &(body.len() as u32 + 8).to_be_bytes()[..], body].concat()
        };
        let pictures = [(b"ic07", 128), (b"ic08", 256), (b"ic09", 512)];
        chunk(b"icns", &pictures.map(|(tag, side)| chunk(tag, &self.png(side))).concat())
    }
}
