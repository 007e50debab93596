//! What the tests of pictures share: real files, and ways to damage them.

use std::path::PathBuf;

use super::{AssetError, Atlas, Bitmap, Image, PIXEL_LIMIT};
use crate::math::{Color, mix};

/// A folder of files from other tools.
pub struct Samples(PathBuf);

impl Samples {
    pub fn of(folder: &str) -> Self {
        let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/samples").join(folder);
        assert!(path.is_dir(), "no samples in {}", path.display());
        Self(path)
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn image(&self, name: &str) -> Image {
        Image::decode(&self.bytes(name), PIXEL_LIMIT).unwrap_or_else(|bad| panic!("{name}: {bad:?}"))
    }

    pub fn bitmap(&self, name: &str) -> Bitmap {
        self.image(name).frames()[0].bitmap.clone()
    }
}

/// An atlas that has no other file beside it.
pub fn parse_atlas(bytes: &[u8]) -> Result<Atlas, AssetError> {
    Atlas::parse(bytes, &mut |_| None)
}

/// Checks that two pictures show the same; the colour of a clear pixel does not count.
#[track_caller]
pub fn assert_alike(found: &Bitmap, wanted: &Bitmap, what: &str) {
    assert_eq!((found.width(), found.height()), (wanted.width(), wanted.height()), "size of {what}");
    let seen = |color: Color| if color.a == 0 { Color::CLEAR } else { color };
    for (x, y) in (0..found.height()).flat_map(|y| (0..found.width()).map(move |x| (x, y))) {
        assert_eq!(seen(found.pixel(x, y)), seen(wanted.pixel(x, y)), "{what} at {x}, {y}");
    }
}

/// `count` copies of a file with a few bytes changed in each, half of them near the start, where sizes are.
pub fn corruptions(file: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(|seed| {
        let mut copy = file.to_vec();
        let reach = if seed % 2 == 0 { file.len() } else { file.len().min(400) };
        for change in 0..=seed % 3 {
            let draw = mix(seed, change);
            copy[(draw >> 16) as usize % reach] = [0, 255, draw as u8, draw as u8][(draw >> 8) as usize % 4];
        }
        copy
    })
}

/// Checks that every cut of an image is refused, and that damage gives an error or a picture within its room.
pub fn assert_withstands_damage(file: &[u8], what: &str) {
    const ROOM: usize = 1 << 20;
    for length in 0..file.len() {
        let bad = Image::decode(&file[..length], ROOM).err().unwrap_or_else(|| panic!("{what}[..{length}]"));
        assert!(bad.message.contains(if length == 0 { "empty" } else { "cut short" }), "{what}: {bad:?}");
    }
    for copy in corruptions(file, 200) {
        match Image::decode(&copy, ROOM) {
            Ok(image) => assert!((1..=ROOM).contains(&image.bytes()) && image.sprite().width() > 0, "{what}"),
            Err(bad) => assert!(!bad.help.is_empty() && !bad.message.contains('\n'), "{what}: {bad:?}"),
        }
    }
}
