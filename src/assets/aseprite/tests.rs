//! Aseprite files against their own exports, and small files built here for what those do not show.

use crate::assets::testing::{Samples, assert_alike, assert_withstands_damage, corruptions, parse_atlas};
use crate::assets::{Area, Image, PIXEL_LIMIT, Playback};
use crate::math::mix;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn block(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&(body.len() as u32 + 6).to_le_bytes()[..], &kind.to_le_bytes(), &body].concat()
}

/// An RGBA file, `width` by 1, with these chunks in each frame.
fn file(width: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut header = words(&[frames.len() as u16, width, 1, 32, 1]);
    header.resize(122, 0);
    let frames =
        frames.iter().map(|it| block(0xF1FA, &[&words(&[it.len() as u16, 70, 0, 0, 0]), &it.concat()]));
    block(0xA5E0, &[&header, &frames.collect::<Vec<_>>().concat()])
}

/// `kind` is 0 for pixels, 1 for a group and 2 for tiles; `flags` is 1 when visible.
fn layer(flags: u16, kind: u16, level: u16, blend: u16) -> Vec<u8> {
    block(0x2004, &[&words(&[flags, kind, level, 0, 0, blend, 255, 0, 1]), b"L", &[0; 4]])
}

fn any_cel(layer: u16, opacity: u8, kind: u16, z: i16, body: &[u8]) -> Vec<u8> {
    block(0x2005, &[&words(&[layer, 0, 0]), &[opacity], &words(&[kind, z.cast_unsigned()]), &[0; 5], body])
}

fn cel(layer: u16, opacity: u8, z: i16, pixels: &[u8]) -> Vec<u8> {
    any_cel(layer, opacity, 0, z, &[&words(&[pixels.len() as u16 / 4, 1]), pixels].concat())
}

fn zlib(data: &[u8]) -> Vec<u8> {
    let (low, high) = data.iter().fold((1, 0), |(low, high), &byte| {
        let low = (low + u32::from(byte)) % 65_521;
        (low, (high + low) % 65_521)
    });
    let length = data.len() as u16;
    [&[0x78, 1, 1], &words(&[length, !length])[..], data, &(high << 16 | low).to_be_bytes()].concat()
}

fn pixels(chunks: Vec<Vec<u8>>) -> Vec<u8> {
    Image::decode(&file(1, &[chunks]), PIXEL_LIMIT).unwrap().frames()[0].bitmap.rgba().to_vec()
}

#[test]
fn layers_stack_as_in_aseprite() {
    let plain = || layer(1, 0, 0, 0);
    let two = |upper, z| pixels(vec![plain(), upper, cel(0, 255, z, &RED), cel(1, 255, 0, &BLUE)]);
    assert_eq!(two(plain(), 0), BLUE);
    assert_eq!(two(plain(), 1), RED, "z-index");
    assert_eq!(two(layer(0, 0, 0, 0), 0), RED, "hidden");
    assert_eq!(two(layer(65, 0, 0, 0), 0), RED, "reference");
    assert_eq!(two(layer(1, 0, 0, 1), 0), [0, 0, 0, 255], "multiply");
    assert_eq!(two(layer(1, 0, 0, 2), 0), [255, 0, 255, 255], "screen");
    assert_eq!(pixels(vec![plain(), cel(0, 100, 0, &RED)]), [255, 0, 0, 100], "cel opacity");
}

/// A file of one pixel whose groups are composed.
fn composed(chunks: Vec<Vec<u8>>) -> Vec<u8> {
    let mut file = file(1, &[chunks]);
    file[14] = 3;
    Image::decode(&file, PIXEL_LIMIT).unwrap().frames()[0].bitmap.rgba().to_vec()
}

#[test]
fn a_composed_group_is_flattened_before_it_is_laid_down() {
    let (plain, member) = (|| layer(1, 0, 0, 0), || layer(1, 0, 1, 0));
    let group = |level, blend, opacity| {
        let mut chunk = layer(1, 1, level, blend);
        chunk[18] = opacity;
        chunk
    };
    let faded = vec![group(0, 0, 128), member(), member(), cel(1, 255, 0, &RED), cel(2, 255, 0, &BLUE)];
    assert_eq!((composed(faded.clone()), pixels(faded)), (vec![0, 0, 255, 128], BLUE.to_vec()));
    let nested = vec![group(0, 0, 128), group(1, 0, 128), layer(1, 0, 2, 0), cel(2, 255, 0, &RED)];
    assert_eq!(composed(nested), [255, 0, 0, 64]);

    let over_red =
        |group, member, z| vec![plain(), group, member, cel(0, 255, 0, &RED), cel(2, 255, z, &BLUE)];
    assert_eq!(composed(over_red(group(0, 1, 255), member(), 0)), [0, 0, 0, 255], "the group multiplies");
    let multiplying = over_red(group(0, 0, 255), layer(1, 0, 1, 1), 0);
    assert_eq!((composed(multiplying.clone()), pixels(multiplying)), (BLUE.to_vec(), vec![0, 0, 0, 255]));
    let sunk = over_red(group(0, 0, 255), member(), -9);
    assert_eq!((composed(sunk.clone()), pixels(sunk)), (BLUE.to_vec(), RED.to_vec()), "z-index");
}

#[test]
fn the_background_is_opaque_and_stays_at_the_bottom() {
    let mut background = layer(9, 0, 0, 0);
    background[18] = 0;
    assert_eq!(pixels(vec![background.clone(), cel(0, 255, 0, &RED)]), RED);
    assert_eq!(
        pixels(vec![background, layer(1, 0, 0, 0), cel(0, 255, 0, &RED), cel(1, 255, -5, &BLUE)]),
        BLUE
    );
}

#[test]
fn a_linked_cel_keeps_its_own_opacity_and_an_old_file_its_speed() {
    let mut file =
        file(1, &[vec![layer(1, 0, 0, 0), cel(0, 255, 0, &RED)], vec![any_cel(0, 9, 1, 0, &[0, 0])]]);
    (file[18], file[136]) = (250, 0);
    let image = Image::decode(&file, PIXEL_LIMIT).unwrap();
    assert_eq!((image.frames()[0].delay, image.frames()[1].bitmap.rgba()), (250, &[255, 0, 0, 9][..]));
}

#[test]
fn what_is_not_honoured_draws_one_warning() {
    let with = |chunks: &[Vec<u8>]| file(1, &[chunks.to_vec()]);
    let profile = |kind, flags, name: &[u8]| block(0x2007, &[&words(&[kind, flags]), &[0; 16], name]);
    let tag = |direction| {
        block(0x2018, &[&words(&[1, 0, 0, 0, 0, 0, 0]), &[direction], &words(&[0, 0, 0, 0, 0, 0, 1]), b"t"])
    };
    let keys = words(&[0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let mut wide = with(&[]);
    (wide[34], wide[35]) = (2, 1);
    for (file, wanted) in [
        (wide, "pixel ratio of 2:1"),
        (with(&[profile(2, 0, b"Display P3")]), "colour profile"),
        (with(&[profile(1, 1, b"")]), "colour profile"),
        (with(&[layer(1, 0, 0, 19), layer(1, 0, 0, 20)]), "a blend mode"),
        (with(&[layer(1, 7, 0, 0)]), "a kind of layer"),
        (with(&[layer(1, 0, 0, 0), any_cel(0, 255, 9, 0, &[])]), "a kind of cel"),
        (with(&[block(0x2099, &[])]), "a kind of data"),
        (with(&[tag(4)]), "a direction"),
        (with(&[tag(0), tag(1)]), "more than one tag is named `t`"),
        (with(&[block(0x2022, &[&words(&[2, 0, 0, 0, 0, 0, 1]), b"s", &keys])]), "slice `s` is missing"),
    ] {
        let image = Image::decode(&file, PIXEL_LIMIT).unwrap();
        assert!(
            matches!(image.warnings(), [only] if only.message.contains(wanted)),
            "{wanted}: {:?}",
            image.warnings()
        );
    }
    let quiet = with(&[profile(1, 0, b""), profile(2, 0, b"sRGB IEC61966-2.1"), block(0x2020, &[&[0; 4]])]);
    assert_eq!(Image::decode(&quiet, PIXEL_LIMIT).unwrap().warnings(), []);
}

#[test]
fn tiles_in_another_file_are_named() {
    let set = words(&[0, 0, 1, 0, 2, 0, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let map = words(&[1, 1, 32, 0xFFFF, 0x1FFF, 0, 0x8000, 0, 0x4000, 0, 0x2000, 0, 0, 0, 0, 0]);
    let file = file(1, &[vec![block(0x2023, &[&set]), layer(1, 2, 0, 0), any_cel(0, 255, 3, 0, &map)]]);
    assert!(Image::decode(&file, PIXEL_LIMIT).unwrap_err().message.contains("tiles from another file"));
}

#[test]
fn blend_modes_follow_their_formulas() {
    let (under, over) = ([200, 100, 50, 255], [60, 120, 220, 255]);
    let wanted: [[u8; 3]; 19] = [
        [60, 120, 220],
        [47, 47, 43],
        [213, 173, 227],
        [171, 94, 86],
        [60, 100, 50],
        [200, 120, 220],
        [255, 189, 255],
        [21, 0, 17],
        [94, 94, 199],
        [177, 96, 96],
        [140, 20, 170],
        [166, 126, 184],
        [75, 131, 225],
        [205, 98, 45],
        [71, 132, 232],
        [188, 89, 39],
        [255, 220, 255],
        [140, 0, 0],
        [255, 212, 58],
    ];
    for (mode, wanted) in (0..).zip(wanted) {
        let found = pixels(vec![
            layer(1, 0, 0, 0),
            layer(1, 0, 0, mode),
            cel(0, 255, 0, &under),
            cel(1, 255, 0, &over),
        ]);
        assert!(
            found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 1),
            "{mode}: {found:?}"
        );
    }
}

#[test]
fn every_blend_mode_takes_any_colours() {
    let noise = |seed| {
        (0..4000).map(|at| [0, 255, mix(seed, at) as u8][mix(at, seed) as usize % 3]).collect::<Vec<_>>()
    };
    for mode in 0..21 {
        let chunks = vec![
            layer(1, 0, 0, 0),
            layer(1, 0, 0, mode),
            cel(0, 255, 0, &noise(1)),
            cel(1, 255, 0, &noise(2)),
        ];
        let image = Image::decode(&file(1000, &[chunks]), PIXEL_LIMIT).unwrap();
        let (found, under) = (image.frames()[0].bitmap.rgba(), noise(1));
        assert!((3..4000).step_by(4).all(|alpha| found[alpha] >= under[alpha]), "mode {mode}");
    }
}

#[test]
fn single_layers_and_groups_can_be_drawn() {
    let layers = [layer(1, 0, 0, 0), layer(0, 1, 0, 0), layer(1, 0, 1, 0), layer(0, 0, 1, 0)];
    let cels = [cel(0, 255, 0, &RED), cel(2, 255, 0, &BLUE), cel(3, 255, 0, &[255; 4])];
    let image = Image::decode(&file(1, &[[&layers[..], &cels].concat()]), PIXEL_LIMIT).unwrap();
    assert_eq!(image.layers().iter().map(|it| it.parent).collect::<Vec<_>>(), [None, None, Some(1), Some(1)]);
    assert_eq!(image.frames()[0].bitmap.rgba(), RED, "a hidden group hides its members");
    let only = |layer| image.with_layers(&[layer], PIXEL_LIMIT).unwrap().frames()[0].bitmap.rgba().to_vec();
    assert_eq!([only(0), only(1), only(3)], [RED, BLUE, [255; 4]]);
}

#[test]
fn linked_cels_and_tags_are_read() {
    let tag =
        [&words(&[1, 0, 0, 0, 0, 0, 9])[..], &[3], &words(&[2, 0, 0, 0, 0, 0, 3]), "走".as_bytes()].concat();
    let first = vec![layer(1, 0, 0, 0), block(0x2018, &[&tag]), cel(0, 255, 0, &RED)];
    let linked =
        |frame| Image::decode(&file(1, &[first.clone(), vec![any_cel(0, 255, 1, 0, &[frame, 0])]]), 99);
    let image = linked(0).unwrap();
    assert_eq!((image.frames()[1].bitmap.rgba(), image.frames()[1].delay), (&RED[..], 70));
    let tag = &image.tags()[0];
    assert_eq!((&*tag.name, &*tag.frames), ("走", &[0, 1][..]));
    assert_eq!((tag.direction, tag.repeat), (Playback::PingPongReverse, Some(2)));
    assert!(linked(1).unwrap_err().message.contains("damaged"), "a cel linked to itself");
}

#[test]
fn tilemap_layers_are_drawn() {
    let tiles = zlib(&[[0; 4], [0; 4], RED, BLUE].concat());
    let set = words(&[0, 0, 2, 0, 2, 0, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, tiles.len() as u16, 0]);
    let masks = words(&[3, 1, 32, 0xFFFF, 0x1FFF, 0, 0x8000, 0, 0x4000, 0, 0x2000, 0, 0, 0, 0, 0]);
    let map = [masks, zlib(&words(&[1, 0, 0, 0, 1, 0x8000]))].concat();
    let file =
        file(6, &[vec![block(0x2023, &[&set, &tiles]), layer(1, 2, 0, 0), any_cel(0, 255, 3, 0, &map)]]);
    let image = Image::decode(&file, PIXEL_LIMIT).unwrap();
    assert_eq!(image.frames()[0].bitmap.rgba(), [RED, BLUE, [0; 4], [0; 4], BLUE, RED].concat());
    assert!(corruptions(&file, 3000).filter(|copy| Image::decode(copy, 1 << 20).is_err()).count() > 100);
}

#[test]
fn a_huge_cel_linked_over_and_over_is_refused() {
    let mut frames = vec![vec![any_cel(0, 255, 1, 0, &[0, 0])]; 100];
    frames[0] = vec![layer(1, 0, 0, 0), any_cel(0, 255, 2, 0, &words(&[4096, 4096]))];
    assert!(Image::decode(&file(1, &frames), PIXEL_LIMIT).unwrap_err().message.contains("1 GiB"));
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_samples_draw_their_reference_pictures() {
    let samples = Samples::of("aseprite/asefile");
    for name in samples.names() {
        let Some(stem) = name.strip_suffix(".png") else {
            assert_withstands_damage(&samples.bytes(&name), &name);
            continue;
        };
        let (source, number) = stem.split_once("_0").unwrap_or((stem, "1"));
        let image = samples.image(&format!("{source}.aseprite"));
        assert_alike(
            &image.frames()[number.parse::<usize>().unwrap() - 1].bitmap,
            &samples.bitmap(&name),
            &name,
        );
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_a_source_file_and_its_export_agree() {
    let samples = Samples::of("aseprite");
    for name in ["beetle/beetle.aseprite", "boonga/boonga.ase", "deliveryman/16x16Deliveryman.aseprite"] {
        let (image, stem) = (samples.image(name), name.split_once('.').unwrap().0);
        let atlas = parse_atlas(&samples.bytes(&format!("{stem}.json"))).unwrap();
        let packed = samples.bitmap(&format!("{stem}.png"));
        assert_eq!(image.frame_count(), atlas.frames.len());
        for (index, frame) in image.frames().iter().enumerate() {
            assert_alike(&frame.bitmap, &atlas.cut(&packed, index).unwrap(), name);
            assert_eq!(Some(frame.delay), atlas.frames[index].delay);
        }
        assert!(image.tags().is_empty() || image.tags() == atlas.tags, "{name}");
        assert_withstands_damage(&samples.bytes(name), name);
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_slices_have_pivots_and_centres() {
    let samples = Samples::of("aseprite/asefile");
    let image = samples.image("slice_advanced.aseprite");
    let [moving, panel] = image.slices() else { panic!("{:?}", image.slices()) };
    let key = moving.at(1).unwrap();
    assert_eq!((&*moving.name, key.area, key.pivot), ("Slice 1", Area::new(18, 5, 8, 10), Some((4, 10))));
    assert_eq!(panel.at(3).unwrap().centre, Some(Area::new(3, 3, 2, 2)));
}
