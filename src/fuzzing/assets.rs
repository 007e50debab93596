//! Files from other tools: images, Aseprite, atlases, maps, fonts and sounds.

use super::bundle::Bundle;
use crate::assets::{
    Atlas, Bitmap, Font, Image, LdtkProject, Map, PIXEL_LIMIT, Sound, SoundStream, TextStyle,
};
use crate::math::{Color, Rect, Vec2};
use crate::source::{MemoryFiles, Reader};

/// The memory limit for pixels. It is low, since a tiny file can ask for all of it, which slows the fuzzer.
const PIXEL_BYTES: usize = 1 << 20;

/// Hands the first file of a bundle to every decoder, and uses what comes back.
pub fn assets(data: &[u8]) {
    let bundle = Bundle::of(data);
    let (path, bytes) = bundle.first();
    let files = bundle.at_start();
    let mut reader = Reader::new(&files);
    if let Ok(picture) = Image::decode(bytes, PIXEL_BYTES) {
        image(&picture);
    } else if let Ok(typeface) = Font::parse(bytes) {
        font(&typeface);
    } else if Font::is_bitmap(bytes) {
        let page = |_: &str| Image::decode(include_bytes!("../../assets/village/heart.png"), PIXEL_BYTES);
        Font::parse_bitmap(bytes, &mut |name| page(name).map(Into::into)).iter().for_each(font);
    } else if let Ok(sound) = Sound::decode(bytes) {
        let mut samples = SoundStream::open(&sound).expect("it has opened before").take(4096).flatten();
        assert!(samples.all(|sample| sample.abs() <= 1.0));
    } else if let Ok(frames) =
        Atlas::parse(bytes, &mut |path| reader.read(path, PIXEL_LIMIT).ok().map(|found| found.bytes))
    {
        atlas(&frames);
    } else if path.ends_with(".map") {
        Map::from_text(bytes, Vec2::new(8.0, 8.0)).iter().for_each(map);
    } else if path.contains(".tm")
        && let Ok(found) = reader.read(path, PIXEL_LIMIT)
    {
        Map::from_tiled(&found, &mut reader, PIXEL_BYTES).iter().for_each(map);
    } else if path.ends_with(".ldtk") {
        ldtk(path, &files);
    }
}

/// Decodes the first few levels of a project.
pub(super) fn ldtk(path: &str, files: &MemoryFiles) {
    let mut reader = Reader::new(files);
    let Ok(found) = reader.read(path, PIXEL_LIMIT) else { return };
    let Ok(project) = LdtkProject::parse(&found) else { return };
    for level in project.levels().take(4) {
        Map::from_ldtk(&project, &level, None, &mut reader, PIXEL_BYTES).iter().for_each(map);
    }
}

fn image(image: &Image) {
    assert!(image.bytes() <= PIXEL_BYTES && image.frames().len() == image.frame_count());
    for frame in image.frames() {
        assert_eq!(Vec2::new(frame.bitmap.width().into(), frame.bitmap.height().into()), image.size());
    }
    image.sprite();
    if let Some(last) = image.layers().len().checked_sub(1) {
        _ = image.with_layers(&[0, last], PIXEL_BYTES);
    }
}

fn font(font: &Font) {
    let style = TextStyle { wrap: Some(60.0), outline: 1.0, ..TextStyle::default() };
    let layout = font.layout("AV To é 飛\n1 xبب कि", &style);
    layout.rasterize(layout.fitting_scale(1.0), Color::WHITE, Color::WHITE, usize::MAX);
}

fn atlas(atlas: &Atlas) {
    let packed = Bitmap::clear(64, 64);
    assert!(atlas.find(&atlas.frames[0].name).is_some());
    if atlas.bytes() <= PIXEL_BYTES as u64 {
        (0..atlas.frames.len()).for_each(|frame| _ = atlas.cut(&packed, frame));
    }
    super::assert_json(&atlas.to_json(64, 64));
}

fn map(map: &Map) {
    let view = Rect::new(Vec2::new(-50.0, -50.0), Vec2::new(300.0, 300.0));
    for layer in &map.layers {
        map.tiles_in(layer, view, 250).for_each(drop);
        map.tile_at(layer, Vec2::new(12.0, 12.0));
        layer.objects().iter().for_each(|object| _ = map.object_picture(object, 250));
    }
}
