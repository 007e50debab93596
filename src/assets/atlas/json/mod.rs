//! Reads the JSON that Aseprite and TexturePacker export, and its dialects for Phaser and PixiJS.

mod frame;
mod schema;

use serde_json::Value;

use self::schema::{Count, File, FrameTag, Meta, NamedSlice, Point, Rectangle, Texture};
use super::{Atlas, AtlasFrame, EXPORT, Lines, Page, Piece, cut_short, names, scale_warning};
use crate::assets::tags::Ranges;
use crate::assets::{AssetError, Playback, Slice, SliceKey, Tag};

pub(super) fn parse(text: &str) -> Result<Piece, AssetError> {
    let File { frames, mut textures, animations, mut meta } =
        serde_json::from_str(text).map_err(unreadable)?;
    if textures.is_empty() {
        let frames = frames.ok_or_else(|| {
            AssetError::new("this JSON file has no `frames`, so it is not an atlas", EXPORT)
        })?;
        let (size, scale, normal_map) = (meta.size.take(), meta.scale.take(), meta.normal_map.take());
        textures.push(Texture { image: meta.image.take(), size, scale, normal_map, frames });
    }
    let is_from_aseprite = meta.app.as_str().is_some_and(|app| app.contains("aseprite"));
    let (mut atlas, mut pages) = (Atlas::default(), Vec::new());
    for (page, texture) in textures.into_iter().enumerate() {
        // Some tools write this number in quotes.
        let scale = texture.scale.as_f64().or_else(|| texture.scale.as_str()?.parse().ok());
        atlas.warnings.extend(scale_warning(scale));
        if texture.normal_map.is_string() {
            atlas.warnings.push(AssetError::new(
                "this atlas has a normal map, which is not used",
                "a `light` falls evenly on a picture; export it without one",
            ));
        }
        let side = |name: &str| texture.size[name].as_u64().map(|side| side as u32);
        pages.push(Page { image: texture.image, size: side("w").zip(side("h")) });
        for (name, frame) in texture.frames.0 {
            let frame = frame.read(name, atlas.frames.len(), is_from_aseprite, &mut atlas.warnings);
            atlas.frames.push(AtlasFrame { page, ..frame });
        }
    }
    locate(&mut atlas.frames, text);
    if is_from_aseprite {
        atlas.warnings.extend(export_warning(&meta, &atlas.frames));
    }

    let mut ranges = Ranges::over(atlas.frames.len());
    for tag in meta.frame_tags {
        atlas.tags.push(tag.over(&mut ranges, &mut atlas.warnings)?);
    }
    atlas.slices = meta.slices.into_iter().map(NamedSlice::slice).collect();
    let animations = animations.into_iter().flat_map(|entries| entries.0);
    let animations = animations.filter_map(|(name, list)| Some((name?, list))).collect();
    let related = meta.related_multi_packs.as_array().into_iter().flatten().filter_map(Value::as_str);
    Ok(Piece { atlas, pages, animations, related: related.map(str::to_owned).collect(), lost_file: None })
}

/// Two of Aseprite's export options make frames that its tags do not count. Both show in the frames' names.
fn export_warning(meta: &Meta, frames: &[AtlasFrame]) -> Option<AssetError> {
    let layers = meta.layers.as_array().into_iter().flatten().filter_map(|layer| layer["name"].as_str());
    let has_frames = |mark: &String| frames.iter().any(|frame| frame.name.contains(mark));
    if layers.take(64).map(|name| format!("({name})")).filter(has_frames).count() > 1 {
        return Some(AssetError::new(
            "this atlas has each layer as frames of its own, which are not stacked",
            "export it without Split Layers, or name the .aseprite file with `image` and pick `layers`",
        ));
    }
    let skips = |pair: &[AtlasFrame]| match (names::numbered(&pair[0].name), names::numbered(&pair[1].name)) {
        (Some((stem, number)), Some((same, next))) => stem == same && next.saturating_sub(number) > 1,
        _ => false,
    };
    (!meta.frame_tags.is_empty() && frames.windows(2).any(skips)).then(|| {
        AssetError::new("this atlas leaves out frames that its tags count", "export it without Ignore Empty")
    })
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

impl FrameTag {
    fn over(self, ranges: &mut Ranges, warnings: &mut Vec<AssetError>) -> Result<Tag, AssetError> {
        let mut unknown = |field: &str, text: &str| {
            let message =
                format!("the tag `{}` has `{text}` for its `{field}`, which is left out", self.name);
            warnings.push(AssetError::new(message, EXPORT));
        };
        let repeat = match &self.repeat {
            Some(Count::Number(number)) => Some(*number),
            Some(Count::Text(text)) => text.parse::<u32>().inspect_err(|_| unknown("repeat", text)).ok(),
            None => None,
        };
        let direction = match &*self.direction {
            "" | "forward" => Playback::Forward,
            "reverse" => Playback::Reverse,
            "pingpong" => Playback::PingPong,
            "pingpong_reverse" => Playback::PingPongReverse,
            other => {
                unknown("direction", other);
                Playback::Forward
            }
        };
        Ok(Tag {
            frames: ranges.expand(&self.name, self.from as usize, self.to as usize)?,
            name: self.name,
            direction,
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
