//! Reads an Aseprite file's layers, cels, tags and slices.
//!
//! `aseprite_loader` parses each chunk. The chunks are picked out here, because its whole-file loader
//! panics on some damage, and refuses sound files for chunks that we do not need.

mod blend;
mod cel;
mod draw;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerType, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::slice::parse_slice_chunk;
use aseprite_loader::binary::chunks::tags::{AnimationDirection, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::{Header, parse_header};

use super::tags::Ranges;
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
    /// With that of its groups.
    opacity: u8,
    blend: BlendMode,
    is_background: bool,
    tileset: Option<u32>,
}

type Palette = [[u8; 4]; 256];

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
        Ok(file)
    }

    fn chunk(&mut self, kind: u16, body: &'a [u8], frame: &mut Cels<'a>) -> Result<(), AssetError> {
        let indexed = self.header.color_depth == ColorDepth::Indexed;
        match kind {
            0x2004 => self.layer(body).ok_or_else(|| damaged("a layer"))?,
            0x2005 => frame.cels.push(parse_cel_chunk(body).map_err(|_| damaged("a cel"))?.1),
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
            _ => {}
        }
        Ok(())
    }

    fn layer(&mut self, body: &[u8]) -> Option<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        let (flags, (_, chunk)) = (word(body, 0)?, parse_layer_chunk(body).ok()?);
        let is_group = chunk.layer_type == LayerType::Group;
        self.groups.truncate(chunk.child_level.into());
        let parent = self.groups.last().copied();
        // The header says whether layers, and whether groups, have an opacity at all.
        let has_opacity = self.header.flags & (if is_group { 2 } else { 1 }) != 0;
        let opacity = if has_opacity { chunk.opacity } else { 255 };
        if is_group {
            self.groups.push(self.layers.len());
        }
        self.layers.push(Layer {
            name: chunk.name.to_owned(),
            parent,
            is_group,
            // A reference layer is for tracing over, and is never exported.
            visible: flags & (VISIBLE | REFERENCE) == VISIBLE,
            opacity: fade(opacity, parent.map_or(255, |parent| self.layers[parent].opacity)),
            blend: chunk.blend_mode,
            is_background: flags & BACKGROUND != 0,
            tileset: chunk.tileset_index,
        });
        Some(())
    }

    fn tags(&mut self, body: &[u8]) -> Result<(), AssetError> {
        // Deleting frames can leave a tag that reaches past the end; Aseprite plays what is left of it.
        let last = self.header.frames.saturating_sub(1);
        for tag in parse_tags_chunk(body).map_err(|_| damaged("a tag"))?.1.tags {
            let [from, to] = [tag.frames.start(), tag.frames.end()].map(|&end| usize::from(end.min(last)));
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

fn palette(body: &[u8], palette: &mut Palette) -> Option<()> {
    let mut rest = body.get(20..)?;
    for color in palette.iter_mut().take(long(body, 8)?.saturating_add(1)).skip(long(body, 4)?) {
        let (after, entry) = parse_palette_entry(rest).ok()?;
        *color = [entry.color.red, entry.color.green, entry.color.blue, entry.color.alpha];
        rest = after;
    }
    Some(())
}

fn old_palette(body: &[u8], six_bits: bool, palette: &mut Palette) -> Option<()> {
    let full = |level: u8| if six_bits { level << 2 | level >> 4 } else { level };
    let mut index = 0;
    for packet in parse_old_palette_chunk(body).ok()?.1.packets {
        index += usize::from(packet.entries_to_skip);
        for color in packet.colors {
            *palette.get_mut(index)? = [full(color.red), full(color.green), full(color.blue), 255];
            index += 1;
        }
    }
    Some(())
}
