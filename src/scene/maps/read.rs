//! Finds and reads the file that each `map` key names.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::blank::{blank_call, may_change_cells};
use super::ldtk::{Projects, Reading, is_ldtk};
use super::legend::Legend;
use super::names::Finder;
use crate::assets::{AssetError, Map, PIXEL_LIMIT};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::math::Vec2;
use crate::scene::outline::{Group, Node, Outline, Setting};
use crate::scene::{DefId, Key};
use crate::script::{NONE, choose};
use crate::source::{FileId, Found, Reader, Sources, Span, TEXT_LIMIT};
use crate::syntax::{Snippet, Written, grammar};

/// The most actors with a `map` in one scene.
const MOST_MAPS: usize = 256;

/// The maps of a scene as they were read.
#[derive(Default)]
pub struct Plans {
    pub(super) list: Vec<Plan>,
    pub(super) finder: Finder,
    pub(super) may_change_cells: bool,
    /// How much of the game's limit on pixels they use.
    pub pixel_bytes: usize,
}

/// One actor's map.
pub(super) struct Plan {
    pub holder: DefId,
    pub span: Span,
    pub file: FileId,
    /// None for a grid of text, which cannot be measured until `cell` is compiled.
    pub tiled: Option<Arc<Map>>,
    /// The call of `blank` that stands in for a file.
    pub blank: Option<Snippet>,
    pub legend: Legend,
}

/// The files read so far.
#[derive(Default)]
struct Known {
    files: BTreeMap<Arc<str>, FileId>,
    /// One with an error has nothing.
    maps: BTreeMap<FileId, Option<Option<Arc<Map>>>>,
    projects: Projects,
    has_spare_tiles: bool,
}

impl Plans {
    pub fn read(
        outline: &Outline,
        reader: &mut Reader<'_>,
        sources: &mut Sources,
        problems: &mut Diagnostics,
    ) -> Self {
        let mut plans = Self::default();
        if !outline.settings.iter().any(|setting| setting.group == Group::Legend || setting.is(Key::Map)) {
            return plans;
        }
        plans.finder = Finder::new(outline);
        plans.may_change_cells = may_change_cells(outline, sources);
        let (mut known, mut asked) =
            (Known { has_spare_tiles: plans.may_change_cells, ..Known::default() }, 0);
        for (holder, node) in (0..).zip(&outline.nodes).skip(1) {
            let Some((written, span)) = name_in(outline, node, Key::Map) else {
                plans.check_stray_legend(outline, holder, problems);
                continue;
            };
            asked += 1;
            if asked > MOST_MAPS {
                let problem =
                    Diagnostic::error(span, format!("the scene has more maps than the limit of {MOST_MAPS}"));
                problems.push(problem.help("give each level a scene of its own, and reach it with `go`"));
                break;
            }
            let legend = Legend::read(outline, holder, &plans.finder, problems);
            if let blank @ Some(_) = blank_call(outline, node) {
                plans.list.push(Plan { holder, span, file: span.file, tiled: None, blank, legend });
                continue;
            }
            let reading = &mut Reading { reader, sources, problems, pixel_bytes: &mut plans.pixel_bytes };
            if let Some((file, tiled)) =
                known.fetch(&written, span, name_in(outline, node, Key::MapLevel), reading)
            {
                plans.list.push(Plan { holder, span, file, tiled, blank: None, legend });
            }
        }
        plans
    }

    /// A prototype may hold a legend for its heirs' maps.
    fn check_stray_legend(&self, outline: &Outline, id: DefId, problems: &mut Diagnostics) {
        let mut settings = settings_of(outline, &outline.nodes[id as usize]);
        if let Some(setting) = settings.find(|setting| setting.group == Group::Legend)
            && !self.finder.has_heirs[id as usize]
        {
            let problem = Diagnostic::warning(setting.key.span, "this actor has a legend but no map");
            problems.push(problem.help("add `map = level.map`, or remove the legend"));
        }
    }
}

impl Known {
    /// The file that holds a map, and the map unless it is a grid of text.
    fn fetch(
        &mut self,
        written: &str,
        span: Span,
        level: Option<(String, Span)>,
        reading: &mut Reading<'_, '_>,
    ) -> Option<(FileId, Option<Arc<Map>>)> {
        let Reading { reader, sources, problems, .. } = reading;
        let found = reader
            .find(written, sources.path(span.file), TEXT_LIMIT)
            .map_err(|why| problems.push(Diagnostic::unreadable(span, written, &why)))
            .ok()?;
        if found.miscased {
            problems.push(Diagnostic::miscased(span, written, &found));
        }
        let file =
            *self.files.entry(found.path.clone()).or_insert_with(|| add_source(&found, sources, problems));
        if is_ldtk(&found.path, &sources.get(file).text) {
            let (file, map) = self.projects.level((file, &found, span), level, reading)?;
            return Some((file, Some(map)));
        }
        if let Some((_, level)) = level {
            let problem = Diagnostic::warning(level, "only an LDtk project has levels to choose from");
            problems.push(problem.help("remove this line, or give `map` an `.ldtk` file"));
        }
        let read = || read(&found, file, span, self.has_spare_tiles, reading);
        Some((file, self.maps.entry(file).or_insert_with(read).clone()?))
    }
}

/// Keeps a map's text, so that problems can point into it.
pub(super) fn add_source(found: &Found, sources: &mut Sources, problems: &mut Diagnostics) -> FileId {
    let (file, problem) = sources.add(found.path.clone(), &found.bytes, &|_| false);
    if let Some(guess) = problem.filter(|problem| problem.is_guess) {
        // A grid has no comments, whatever its name, so it cannot declare an encoding.
        problems
            .push(Diagnostic::warning(Span::new(file, guess.range), guess.message).help("save it as UTF-8"));
    }
    file
}

/// Nothing if there is an error, and no map for a grid of text.
fn read(
    found: &Found,
    file: FileId,
    key: Span,
    has_spare_tiles: bool,
    reading: &mut Reading<'_, '_>,
) -> Option<Option<Arc<Map>>> {
    let Reading { reader, sources, problems, pixel_bytes } = reading;
    if is_text_grid(&found.path, &sources.get(file).text) {
        // Text that does not decode is kept as an empty source, which would hide the reason.
        if sources.get(file).text.is_empty()
            && let Err(bad) = Map::from_text(&found.bytes, Vec2::ONE)
        {
            problems.push(in_file(&bad, file, key, sources, Diagnostic::error));
            return None;
        }
        return Some(None);
    }
    let map = Map::from_tiled_with(found, reader, PIXEL_LIMIT.saturating_sub(**pixel_bytes), has_spare_tiles)
        .map_err(|bad| problems.push(in_file(&bad, file, key, sources, Diagnostic::error)))
        .ok()?;
    for bad in &map.warnings {
        problems.push(in_file(bad, file, key, sources, Diagnostic::warning));
    }
    **pixel_bytes += map.bytes;
    Some(Some(Arc::new(map)))
}

/// A grid may have any name but those of Tiled's maps and tilesets. One that is named like another file of a map
/// editor is taken for that only if it reads like one, and is then refused by name.
fn is_text_grid(path: &str, text: &str) -> bool {
    match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "tmx" | "tmj" | "json" | "xml" | "tsx" | "tsj" => false,
        "world" | "tiled-project" | "tx" | "tj" => {
            !(text.trim_start().starts_with(['{', '<']) && text.contains('"'))
        }
        _ => true,
    }
}

pub(super) fn settings_of<'a>(outline: &'a Outline, node: &'a Node) -> impl Iterator<Item = &'a Setting> {
    node.settings.iter().map(|&id| &outline.settings[id as usize])
}

/// What one of an actor's keys says, unless that is `none` or no name at all.
fn name_in(outline: &Outline, node: &Node, key: Key) -> Option<(String, Span)> {
    let Written::Text(text, _) = &settings_of(outline, node).find(|setting| setting.is(key))?.value else {
        return None;
    };
    let text = grammar::unquote(text).unwrap_or_else(|| text.trimmed());
    let is_file = !text.text().is_empty() && choose(NONE, text.text()).is_none();
    is_file.then(|| (text.text().to_owned(), text.span()))
}

/// The start of a line of a map's file. A map that is one huge line is not quoted whole.
pub(super) fn line_span(file: FileId, line: u32, sources: &Sources) -> Span {
    let source = sources.get(file);
    let range = source.line_range(line as usize).unwrap_or(0..0);
    let text = &source.text[range.start..source.text.floor_char_boundary(range.end.min(range.start + 200))];
    Span::new(file, range.start + text.len() - text.trim_start().len()..range.start + text.len())
}

/// A problem at its line of the map if it has one, else at the key that names the map.
pub(super) fn in_file(
    bad: &AssetError,
    file: FileId,
    key: Span,
    sources: &Sources,
    severity: fn(Span, String) -> Diagnostic,
) -> Diagnostic {
    match bad.line {
        Some(line) => severity(line_span(file, line, sources), bad.message.clone()),
        None => severity(key, format!("`{}`: {}", sources.path(file), bad.message)),
    }
    .help(&bad.help)
}
