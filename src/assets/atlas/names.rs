//! What the names in an atlas mean: files, and runs of numbered frames.

use std::collections::HashMap;

use super::AtlasFrame;
use crate::assets::Tag;

const EXTENSIONS: [&str; 11] =
    ["png", "jpg", "jpeg", "gif", "bmp", "webp", "ase", "aseprite", "psd", "svg", "tga"];

/// Packers name frames after the files that they came from.
pub(super) fn without_extension(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, end)) if EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known)) => stem,
        _ => name,
    }
}

/// The image's path as seen from the atlas. Of a full path on the artist's machine, only the name is of use.
pub(super) fn image_path(written: &str) -> Option<String> {
    let path = written.replace('\\', "/");
    let is_full = path.starts_with('/') || path.get(1..3) == Some(":/");
    let path = if is_full { path.rsplit('/').next()? } else { &path };
    (!path.is_empty()).then(|| path.to_owned())
}

/// `walk` and 2, from `walk_02.png`, `walk/2` or `walk (2)`.
pub(super) fn numbered(name: &str) -> Option<(&str, u64)> {
    let name = without_extension(name).trim_end_matches(')');
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    let number = name[stem.len()..].parse().ok()?;
    let stem = stem.trim_end_matches(['_', '-', ' ', '/', '.', '(', '#']);
    (!stem.is_empty()).then_some((stem, number))
}

/// A clip for each run of names that differ only in their last number, in the order of those numbers.
pub(super) fn runs(frames: &[AtlasFrame]) -> Vec<Tag> {
    let (mut tags, mut known) = (Vec::new(), HashMap::new());
    for (index, frame) in frames.iter().enumerate() {
        let Some((stem, _)) = numbered(&frame.name) else { continue };
        let tag = *known.entry(stem).or_insert_with(|| {
            tags.push(Tag { name: stem.to_owned(), ..Tag::default() });
            tags.len() - 1
        });
        tags[tag].frames.push(index);
    }
    for tag in &mut tags {
        tag.frames.sort_by_cached_key(|&index| numbered(&frames[index].name).map(|(_, number)| number));
    }
    tags
}
