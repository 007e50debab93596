//! Makes one atlas of what its files say.
//!
//! Frames that do not fit in one picture are spread over several pages. Phaser lists all the pages in one file.
//! PixiJS has a file for each, which names the others, and whose animations may use their frames. So the frames of
//! an animation are looked up only when every file has been read.

use std::collections::{HashMap, HashSet};

use super::{Atlas, AtlasFrame, EXPORT, Page, json, names, starling};
use crate::assets::decode::decode_with_warning;
use crate::assets::{AssetError, Tag};
use crate::diagnostic::closest;
use crate::source::folder_of;

const PAGE_LIMIT: usize = 256;

/// One file of an atlas.
#[derive(Default)]
pub(super) struct Piece {
    /// All but what the fields below hold.
    pub atlas: Atlas,
    /// At least one.
    pub pages: Vec<Page>,
    /// Each with the names of its frames.
    pub animations: Vec<(String, Vec<String>)>,
    /// The paths of the other files.
    pub related: Vec<String>,
    /// The warning about the first of them that is not there.
    pub lost_file: Option<AssetError>,
}

impl Piece {
    pub fn parse(bytes: &[u8]) -> Result<Self, AssetError> {
        let (text, warning) = decode_with_warning(bytes)?;
        let mut piece = match text.trim_start().chars().next() {
            Some('{') => json::parse(&text)?,
            Some('<') => starling::parse(&text)?,
            Some(_) => return Err(AssetError::new("this file is not an atlas that can be read", EXPORT)),
            None => return Err(AssetError::new("this atlas is empty", EXPORT)),
        };
        piece.atlas.warnings.extend(warning);
        for page in &mut piece.pages {
            page.image = page.image.as_deref().and_then(names::image_path);
        }
        Ok(piece)
    }

    /// Adds the files that this one names, but not those that they name.
    pub fn join_related(&mut self, read: &mut dyn FnMut(&str) -> Option<Vec<u8>>) -> Result<(), AssetError> {
        let (related, mut seen) = (std::mem::take(&mut self.related), HashSet::new());
        check_pages(self.pages.len() + related.len())?;
        for path in related.iter().filter(|path| seen.insert(*path)) {
            let Some(bytes) = read(path) else {
                let message = format!("cannot find `{path}`, which holds more of this atlas's frames");
                self.lost_file.get_or_insert(AssetError::new(message, "put it beside the atlas"));
                continue;
            };
            let other = Self::parse(&bytes).map_err(|bad| bad.within(path))?;
            self.append(other, path);
            check_pages(self.pages.len())?;
            self.atlas.check()?;
        }
        Ok(())
    }

    fn append(&mut self, other: Self, path: &str) {
        let (first_frame, first_page) = (self.atlas.frames.len(), self.pages.len());
        let Atlas { frames, mut tags, mut slices, warnings, .. } = other.atlas;
        let moved = |frame: AtlasFrame| AtlasFrame { page: first_page + frame.page, line: None, ..frame };
        self.atlas.frames.extend(frames.into_iter().map(moved));
        tags.iter_mut().flat_map(|tag| &mut tag.frames).for_each(|frame| *frame += first_frame);
        slices.iter_mut().flat_map(|slice| &mut slice.keys).for_each(|key| key.frame += first_frame);
        self.atlas.tags.extend(tags);
        self.atlas.slices.extend(slices);
        let is_new = |warning: &AssetError| !self.atlas.warnings.iter().any(|it| it.help == warning.help);
        let warnings: Vec<_> = warnings.into_iter().filter(is_new).map(|it| it.within(path)).collect();
        self.atlas.warnings.extend(warnings);
        self.animations.extend(other.animations);
        self.pages.extend(other.pages.into_iter().map(|page| {
            let image = match (page.image, folder_of(path)) {
                (None, _) => format!("{}.png", path.rsplit_once('.').map_or(path, |(stem, _)| stem)),
                (Some(image), "") => image,
                (Some(image), folder) => format!("{folder}/{image}"),
            };
            Page { image: Some(image), ..page }
        }));
    }

    pub fn into_atlas(self) -> Result<Atlas, AssetError> {
        let Self { mut atlas, pages, animations, lost_file, .. } = self;
        // A frame that is not found is most likely in the file that was not.
        atlas
            .tags
            .extend(resolve(animations, &atlas.frames).map_err(|bad| lost_file.clone().unwrap_or(bad))?);
        atlas.warnings.extend(lost_file);
        let mut pages = pages.into_iter();
        let Page { image, size } = pages.next().unwrap_or_default();
        Ok(Atlas { image, size, further_pages: pages.collect(), ..atlas })
    }
}

fn check_pages(count: usize) -> Result<(), AssetError> {
    if count <= PAGE_LIMIT {
        return Ok(());
    }
    let message = format!("this atlas is spread over more than the limit of {PAGE_LIMIT} images");
    Err(AssetError::new(message, "pack it in larger images, or split it into several atlases"))
}

/// Tags for animations that list their frames by name. Each file of an atlas may repeat them.
fn resolve(
    mut animations: Vec<(String, Vec<String>)>,
    frames: &[AtlasFrame],
) -> Result<Vec<Tag>, AssetError> {
    let known: HashMap<_, _> =
        frames.iter().enumerate().rev().map(|(index, it)| (&*it.name, index)).collect();
    let mut seen = HashSet::new();
    animations.retain(|animation| !animation.1.is_empty() && seen.insert(animation.clone()));
    let tags = animations.into_iter().map(|(name, list)| {
        let missing = |wanted: &str| {
            let guess = closest(wanted, frames.iter().map(|frame| &*frame.name));
            AssetError::new(
                format!("the animation `{name}` lists the frame `{wanted}`, which this atlas lacks"),
                guess.map_or_else(|| EXPORT.to_owned(), |guess| format!("did you mean `{guess}`?")),
            )
        };
        let frames = list.iter().map(|wanted| known.get(&**wanted).copied().ok_or_else(|| missing(wanted)));
        Ok(Tag { frames: frames.collect::<Result<_, _>>()?, name, ..Tag::default() })
    });
    tags.collect()
}
