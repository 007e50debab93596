//! Tags, which name a run of an image's frames, and slices, which name a place in them, as art tools export both.

use std::collections::HashSet;

use super::{Area, AssetError};
use crate::source::Name;

/// How many frames the tags of one file may list between them.
const TAGGED_LIMIT: usize = 1_000_000;

/// The order in which a tag's frames play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Playback {
    #[default]
    Forward,
    Reverse,
    PingPong,
    /// Back and forth, starting from the last frame.
    PingPongReverse,
}

/// A named animation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    pub name: String,
    /// Its frames in the file's order, whatever the direction. Never empty, and all exist.
    pub frames: Vec<usize>,
    pub direction: Playback,
    /// How many passes it plays (there and back are two); `None` is for ever.
    pub repeat: Option<u32>,
    /// Whether its actor is hidden once it has played. A baked atlas says so in the tag's user data.
    pub hides: bool,
}

/// A named rectangle, which may change from frame to frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

/// A slice from one frame on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SliceKey {
    pub frame: usize,
    /// Where it is in the frame. It may reach outside.
    pub area: Area,
    /// The part of a nine-slice that stretches both ways, from the top left of `area`.
    pub centre: Option<Area>,
    /// From the top left of `area`.
    pub pivot: Option<(i32, i32)>,
}

impl Slice {
    /// The slice as it is in `frame`; `None` before its first key.
    pub fn at(&self, frame: usize) -> Option<&SliceKey> {
        self.keys.iter().filter(|key| key.frame <= frame).max_by_key(|key| key.frame)
    }
}

/// Warns of what tags and slices say that a sheet cannot, and drops the keys that hide a slice.
pub(super) fn review(tags: &[Tag], slices: &mut [Slice]) -> Vec<AssetError> {
    let mut warnings = Vec::new();
    let tag_names = tags.iter().map(|tag| &*tag.name);
    let slice_names = slices.iter().map(|slice| &*slice.name);
    for (what, name) in [("tag", repeated(tag_names)), ("slice", repeated(slice_names))] {
        warnings.extend(name.map(|name| {
            let message = format!("more than one {what} is named `{name}`, and only the first is used");
            AssetError::new(message, "give each a name of its own")
        }));
    }
    // Aseprite hides a slice with a key that is all zeros.
    let hides = |key: &SliceKey| key.area == Area::default() && key.pivot.is_none_or(|pivot| pivot == (0, 0));
    for slice in
        slices.iter_mut().filter(|slice| slice.keys.iter().any(hides) && !slice.keys.iter().all(hides))
    {
        slice.keys.retain(|key| !hides(key));
        let message =
            format!("the slice `{}` is missing from some frames, where it keeps its last place", slice.name);
        warnings.push(AssetError::new(message, "give it a place in every frame"));
    }
    warnings
}

fn repeated<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = HashSet::new();
    names.find(|name| !seen.insert(Name::new(name).0))
}

/// Spells out tags that files give as ranges, without letting a small file ask for much memory.
pub(super) struct Ranges {
    frames: usize,
    listed: usize,
}

impl Ranges {
    pub fn over(frames: usize) -> Self {
        Self { frames, listed: 0 }
    }

    pub fn expand(&mut self, tag: &str, from: usize, to: usize) -> Result<Vec<usize>, AssetError> {
        if from > to || to >= self.frames {
            let last = self.frames.saturating_sub(1);
            return Err(AssetError::new(
                format!("the tag `{tag}` runs from frame {from} to {to}, but the frames are 0 to {last}"),
                "export the file again, with all of its frames",
            ));
        }
        self.listed += to - from + 1;
        if self.listed > TAGGED_LIMIT {
            return Err(AssetError::new(
                "the tags list more than the limit of 1,000,000 frames between them",
                "split the animations over several files",
            ));
        }
        Ok((from..=to).collect())
    }
}
