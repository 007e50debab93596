//! The sample scenes, asked about as they would be while someone types them in.

use std::ops::Range;
use std::path::Path;

use super::fixture;
use crate::ide::{self, cursor};
use crate::math::mix;
use crate::syntax::{Fragment, is_scene_file, parse_statements};

/// Every prefix of a file costs the square of its length, so unless all tests are asked for, only one in so
/// many is parsed, and fewer still are checked as a game. A fixed seed picks them.
const PARSED: u64 = 16;
const CHECKED: u64 = 400;
const SEED: u64 = 12;

fn scenes(folder: &Path) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if path.is_dir() {
            found.extend(scenes(&path));
        } else if is_scene_file(&name) {
            found.push((format!("scenes/{name}"), std::fs::read_to_string(&path).unwrap()));
        }
    }
    found
}

fn parsed_ranges(path: &str, text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for statement in parse_statements(path, &text.into()) {
        ranges.extend(statement.path.iter().map(|segment| segment.range.clone()));
        ranges.extend(statement.fragments.iter().map(Fragment::range).chain(statement.value()));
        ranges.push(statement.range);
    }
    ranges
        .extend(cursor::statement_at(path, text, text.len()).map(|statement| statement.key().range.clone()));
    ranges
}

#[test]
fn every_prefix_of_a_sample_is_answered_inside_its_text() {
    let is_full = std::env::var_os("PAPERSTAGE_FULL_TESTS").is_some();
    let (mut project, mut checked) = (fixture("[a]").project, 0);
    for (path, whole) in scenes(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes")) {
        for at in (0..=whole.len()).filter(|&at| whole.is_char_boundary(at)) {
            let (text, draw) = (&whole[..at], mix(mix(SEED, whole.len() as u64), at as u64));
            if !is_full && !draw.is_multiple_of(PARSED) {
                continue;
            }
            let mut ranges = parsed_ranges(&path, text);
            if is_full || draw.is_multiple_of(CHECKED) {
                project.edit(&path, Some(text.into()));
                project.refresh();
                let headings = ide::contents(&project, &path).into_iter();
                ranges.extend(headings.flat_map(|heading| [heading.range, heading.name_range]));
                ranges.extend(ide::swatches(&project, &path).into_iter().map(|(range, _)| range));
                ranges.push(ide::complete(&project, &path, at).0);
                ranges.extend(ide::hover(&project, &path, at).map(|(range, _)| range));
                ranges.extend(ide::renamable(&project, &path, at).map(|place| place.range));
                ide::signature(&project, &path, at);
                checked += 1;
            }
            assert!(
                ranges.iter().all(|range| text.get(range.clone()).is_some()),
                "{path} at {at}: {ranges:?}"
            );
        }
        project.edit(&path, None);
    }
    assert!(checked > 20, "only {checked} prefixes were checked");
}
