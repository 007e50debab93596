//! Maps drawn through a draw list, against the pictures that Tiled's `tmxrasterizer` makes of them.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Alone, DrawList, Filter, Renderer};
use crate::assets::{Image, Map, PIXEL_LIMIT, premultiply};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::source::{MemoryFiles, Reader};

fn files_in(folder: &Path, prefix: &str, files: MemoryFiles) -> MemoryFiles {
    fs::read_dir(folder).unwrap().map(Result::unwrap).fold(files, |files, entry| {
        let path = format!("{prefix}{}", entry.file_name().display());
        match entry.path().is_dir() {
            true => files_in(&entry.path(), &format!("{path}/"), files),
            false => files.with(&path, fs::read(entry.path()).unwrap()),
        }
    })
}

/// How many pixels differ by more than rounding. `corner` is the picture's top left on the map, if
/// that is not the corner of the map's bounds.
fn differences(files: &MemoryFiles, map: &str, picture: &str, corner: Option<Vec2>, time: u64) -> usize {
    let mut reader = Reader::new(files);
    let picture = Image::decode(&reader.read(picture, usize::MAX).unwrap().bytes, PIXEL_LIMIT).unwrap();
    let map = Map::from_tiled(&reader.read(map, usize::MAX).unwrap(), &mut reader, PIXEL_LIMIT).unwrap();
    assert!(corner.is_some() || map.bounds.size() == picture.size(), "{:?} {:?}", map.bounds, picture.size());
    let view = Rect::new(corner.unwrap_or(map.bounds.min), picture.size());
    let wanted = &picture.frames()[0].bitmap;

    let mut list = DrawList::default();
    list.begin(wanted.width(), wanted.height(), Color::CLEAR);
    for layer in map.layers.iter().filter(|layer| layer.visible) {
        for tile in map.tiles_in(layer, view, time) {
            let (place, sprite) =
                (Affine::translation(-view.min) * tile.place, &map.tiles[tile.frame].sprite);
            list.sprite(
                &place,
                sprite.as_ref().unwrap(),
                layer.tint.faded(layer.opacity).into(),
                Filter::Nearest,
            );
        }
    }
    let mut renderer = Renderer::default();
    let drawn = renderer.draw(&list, &Alone).pixels();
    assert_eq!(drawn.len() * 4, wanted.rgba().len());
    let pairs = drawn.iter().zip(wanted.rgba().as_chunks().0);
    let differs = |drawn: u32, wanted: u32| {
        drawn != wanted
            && drawn.to_le_bytes().into_iter().zip(wanted.to_le_bytes()).any(|(a, b)| a.abs_diff(b) > 1)
    };
    pairs.filter(|&(&drawn, &[r, g, b, a])| differs(drawn, premultiply(Color::rgba(r, g, b, a)))).count()
}

fn beside_the_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn every_grid_and_flip_is_drawn_as_tiled_draws_it() {
    let files = files_in(&beside_the_crate("tests/maps"), "", MemoryFiles::new());
    let names = [
        "isometric",
        "isometric-odd",
        "staggered-rows",
        "staggered-columns",
        "hexagonal-columns",
        "left-up",
        "tinted",
        "hexagonal-turned",
    ];
    let wrong =
        names.map(|name| differences(&files, &format!("{name}.tmx"), &format!("{name}.ref.png"), None, 0));
    assert_eq!(wrong, [0; 8]);
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_every_sample_map_draws_its_reference_picture() {
    let folder = beside_the_crate("../shared/samples/tiled");
    assert!(folder.exists(), "{} is missing", folder.display());
    let files = files_in(&folder, "", MemoryFiles::new());
    let check = |map: &str, picture: &str, corner, time| {
        assert_eq!(
            differences(&files, map, &format!("{picture}.ref.png"), corner, time),
            0,
            "{map} at {time} ms"
        );
    };
    for encoding in ["csv", "base64", "base64_gzip", "base64_zlib", "base64_zstandard"] {
        check(&format!("encodings/tiled_{encoding}.tmx"), "encodings/tiled", None, 0);
    }
    for (time, picture) in [(0, ""), (750, ".750ms")] {
        for map in ["animated/orthogonal-complex.tmx", "animated/orthogonal-complex.tmj"] {
            check(
                map,
                &format!("animated/orthogonal-complex{picture}"),
                Some(Vec2::new(-103.0, -17.0)),
                time,
            );
        }
    }
    for map in [
        "hex/hexagonal-mini.tmx",
        "infinite/orthogonal-infinite.tmx",
        "infinite/orthogonal-infinite.tmj",
        "json/test-v1-external.json",
        "json/test-zlib.json",
        "margin/margin.tmx",
        "outside/orthogonal-outside.tmx",
        "walls/perspective_walls.tmx",
    ] {
        check(map, map.rsplit_once('.').unwrap().0, None, 0);
    }
}
