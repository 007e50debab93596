//! Reads an Aseprite file's layers, cels, tags and slices.
//!
//! `aseprite_loader` parses each chunk. The chunks are picked out here, because its whole-file loader
//! panics on some damage, and refuses sound files for chunks that we do not need.

mod blend;
mod cel;
mod draw;
mod palette;
#[cfg(test)]
mod tests;
mod warnings;

use std::rc::Rc;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerType, parse_layer_chunk};
use aseprite_loader::binary::chunks::slice::parse_slice_chunk;
use aseprite_loader::binary::chunks::tags::{AnimationDirection, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::{Header, parse_header};

use self::palette::{Palette, old_palette, palette};
use super::tags::{Ranges, review};
use super::{Area, AssetError, Playback, Slice, SliceKey, Tag};

/// A layer of an Aseprite file, or a group of layers.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    /// The group that holds it, which comes earlier among the layers.
    pub parent: Option<usize>,
    pub is_group: bool,
    /// Its own switch; a hidden group hides it all the same.
    pub visible: bool,
    opacity: u8,
    blend: BlendMode,
    is_background: bool,
    tileset: Option<u32>,
    /// Whether it is a group whose members must be flattened before they meet the layers below.
    is_isolated: bool,
}

/// The header's flag that layers have an opacity.
const LAYER_OPACITY: u32 = 1;
/// The header's flag that each group is flattened by itself, and has an opacity and a blend mode.
const COMPOSED_GROUPS: u32 = 2;

/// The most such groups one inside another. Each may need a canvas.
const DEPTH_LIMIT: usize = 64;

/// A frame that is not yet drawn.
struct Cels<'a> {
    delay: u16,
    /// By layer.
    cels: Vec<CelChunk<'a>>,
    palette: Rc<Palette>,
}

/// A parsed file, whose pixels are still compressed.
pub(super) struct Aseprite<'a> {
    pub tags: Vec<Tag>,
    pub layers: Vec<Layer>,
    pub slices: Vec<Slice>,
    pub warnings: Vec<AssetError>,
    header: Header,
    frames: Vec<Cels<'a>>,
    /// By id.
    tilesets: Vec<TilesetChunk<'a>>,
    /// The groups that the next layer may be in, outermost first.
    groups: Vec<usize>,
    ranges: Ranges,
    has_new_palette: bool,
}

fn damaged(part: &str) -> AssetError {
    AssetError::new(
        format!("this Aseprite file is damaged: {part} cannot be read"),
        "open it in Aseprite and save it again",
    )
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
}

fn long(bytes: &[u8], at: usize) -> Option<usize> {
    bytes.get(at..)?.first_chunk().map(|&long| u32::from_le_bytes(long) as usize)
}

/// Splits off a frame or a chunk, both of which start with their length and their kind.
fn block<'a>(rest: &mut &'a [u8]) -> Option<(u16, &'a [u8])> {
    let block = rest.split_off(..long(rest, 0)?)?;
    Some((word(block, 4)?, &block[6..]))
}

/// The product of two opacities.
fn fade(one: u8, other: u8) -> u8 {
    ((u32::from(one) * u32::from(other) + 127) / 255) as u8
}

impl<'a> Aseprite<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, AssetError> {
        let (mut rest, header) = parse_header(bytes).map_err(|_| damaged("its header"))?;
        let mut file = Self {
            tags: Vec::new(),
            layers: Vec::new(),
            slices: Vec::new(),
            warnings: Vec::new(),
            header,
            frames: Vec::new(),
            tilesets: Vec::new(),
            groups: Vec::new(),
            ranges: Ranges::over(header.frames.into()),
            has_new_palette: false,
        };
        let mut palette = Rc::new([[0; 4]; 256]);
        for number in 1..=header.frames.max(1) {
            let broken = || damaged(&format!("frame {number}"));
            let Some((0xF1FA, body)) = block(&mut rest) else { return Err(broken()) };
            let (delay, mut chunks) = word(body, 2).zip(body.get(10..)).ok_or_else(broken)?;
            // The oldest files have one delay for all frames, in the header.
            let delay = if delay == 0 { word(bytes, 18).unwrap_or(0) } else { delay };
            let mut frame = Cels { delay, cels: Vec::new(), palette };
            while !chunks.is_empty() {
                let (kind, body) = block(&mut chunks).ok_or_else(broken)?;
                file.chunk(kind, body, &mut frame)?;
            }
            frame.cels.sort_by_key(|cel| cel.layer_index);
            palette = Rc::clone(&frame.palette);
            file.frames.push(frame);
        }
        file.tilesets.sort_by_key(|tileset| tileset.id);
        file.warn_of_pixel_ratio();
        file.warnings.extend(review(&file.tags, &mut file.slices));
        Ok(file)
    }

    fn chunk(&mut self, kind: u16, body: &'a [u8], frame: &mut Cels<'a>) -> Result<(), AssetError> {
        let indexed = self.header.color_depth == ColorDepth::Indexed;
        match kind {
            0x2004 => self.layer(body)?,
            0x2005 => match parse_cel_chunk(body).map_err(|_| damaged("a cel"))?.1 {
                CelChunk { content: CelContent::Unknown { .. }, .. } => self.warn_of_unknown("a kind of cel"),
                cel => frame.cels.push(cel),
            },
            0x2007 => self.warn_of_profile(body),
            0x2018 => self.tags(body)?,
            0x2022 => self.slices.push(slice(body).ok_or_else(|| damaged("a slice"))?),
            0x2023 => self.tilesets.push(parse_tileset_chunk(body).map_err(|_| damaged("a tileset"))?.1),
            0x2019 if indexed => {
                self.has_new_palette = true;
                palette(body, Rc::make_mut(&mut frame.palette)).ok_or_else(|| damaged("its palette"))?;
            }
            0x0004 | 0x0011 if indexed && !self.has_new_palette => {
                old_palette(body, kind == 0x0011, Rc::make_mut(&mut frame.palette))
                    .ok_or_else(|| damaged("its palette"))?;
            }
            // Palettes that no pixel uses, the bounds of reference layers, the names of linked files, selections,
            // paths and user data. None has a part in the picture.
            0x0004 | 0x0011 | 0x2019 | 0x2006 | 0x2008 | 0x2016 | 0x2017 | 0x2020 | 0x2021 => {}
            _ => self.warn_of_unknown("a kind of data"),
        }
        Ok(())
    }

    fn layer(&mut self, body: &[u8]) -> Result<(), AssetError> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        let (flags, (_, chunk)) =
            word(body, 0).zip(parse_layer_chunk(body).ok()).ok_or_else(|| damaged("a layer"))?;
        let (is_group, is_background) = (chunk.layer_type == LayerType::Group, flags & BACKGROUND != 0);
        let composes = self.header.flags & COMPOSED_GROUPS != 0;
        let has_blend = !is_background && (composes || !is_group);
        let has_opacity = has_blend && (is_group || self.header.flags & LAYER_OPACITY != 0);
        let opacity = if has_opacity { chunk.opacity } else { 255 };
        let blend = if has_blend { self.blend_mode(chunk.blend_mode) } else { BlendMode::Normal };
        if matches!(chunk.layer_type, LayerType::Unknown(_)) {
            self.warn_of_unknown("a kind of layer");
        }
        self.groups.truncate(chunk.child_level.into());
        if composes && self.groups.len() > DEPTH_LIMIT {
            let message =
                format!("this Aseprite file passes the limit of {DEPTH_LIMIT} groups one inside another");
            return Err(AssetError::new(message, "merge some groups"));
        }
        let parent = self.groups.last().copied();
        // A member's blend mode reaches no further than its group.
        if let Some(group) = parent.filter(|_| composes && blend != BlendMode::Normal) {
            self.layers[group].is_isolated = true;
        }
        if is_group {
            self.groups.push(self.layers.len());
        }
        self.layers.push(Layer {
            name: chunk.name.to_owned(),
            parent,
            is_group,
            // A reference layer is for tracing over, and is never exported.
            visible: flags & (VISIBLE | REFERENCE) == VISIBLE,
            opacity,
            blend,
            is_background,
            tileset: chunk.tileset_index,
            is_isolated: is_group && (opacity < 255 || blend != BlendMode::Normal),
        });
        Ok(())
    }

    /// The mode that a layer is drawn in. Those that work on hue do not apply to a file of greys.
    fn blend_mode(&mut self, written: BlendMode) -> BlendMode {
        let is_grey = self.header.color_depth == ColorDepth::Grayscale;
        match written {
            BlendMode::Hue | BlendMode::Saturation | BlendMode::Color | BlendMode::Luminosity if is_grey => {
                BlendMode::Normal
            }
            BlendMode::Unknown(_) => {
                self.warn_of_unknown("a blend mode");
                BlendMode::Normal
            }
            known => known,
        }
    }

    fn tags(&mut self, body: &[u8]) -> Result<(), AssetError> {
        // Deleting frames can leave a tag that reaches past the end; Aseprite plays what is left of it.
        let last = self.header.frames.saturating_sub(1);
        for tag in parse_tags_chunk(body).map_err(|_| damaged("a tag"))?.1.tags {
            let [from, to] = [tag.frames.start(), tag.frames.end()].map(|&end| usize::from(end.min(last)));
            if matches!(tag.animation_direction, AnimationDirection::Unknown(_)) {
                self.warn_of_unknown("a direction of play");
            }
            self.tags.push(Tag {
                hides: false,
                name: tag.name.to_owned(),
                frames: self.ranges.expand(tag.name, from, to)?,
                direction: match tag.animation_direction {
                    AnimationDirection::Reverse => Playback::Reverse,
                    AnimationDirection::PingPong => Playback::PingPong,
                    AnimationDirection::PingPongReverse => Playback::PingPongReverse,
                    _ => Playback::Forward,
                },
                repeat: (tag.animation_repeat > 0).then_some(tag.animation_repeat.into()),
            });
        }
        Ok(())
    }
}

fn slice(body: &[u8]) -> Option<Slice> {
    let (_, chunk) = parse_slice_chunk(body).ok()?;
    let keys = chunk.slice_keys.iter().map(|key| SliceKey {
        frame: key.frame_number as usize,
        area: Area::new(key.x, key.y, key.width, key.height),
        centre: key.nine_patch.map(|centre| Area::new(centre.x, centre.y, centre.width, centre.height)),
        pivot: key.pivot.map(|pivot| (pivot.x, pivot.y)),
    });
    Some(Slice { name: chunk.name.to_owned(), keys: keys.collect() })
}
