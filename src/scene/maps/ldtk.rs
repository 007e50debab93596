//! Finds the level of an LDtk project that an actor's `map` and `map_level` name.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::read::{add_source, in_file, line_span};
use crate::assets::{LdtkLevel, LdtkProject, Map, PIXEL_LIMIT};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{FileId, Found, Name, Reader, Sources, Span, TEXT_LIMIT};

/// The file that holds a level, and the level.
type ReadLevel = (FileId, Arc<Map>);

/// The projects and levels read so far. One with an error has nothing.
#[derive(Default)]
pub struct Projects {
    projects: BTreeMap<FileId, Option<LdtkProject>>,
    levels: BTreeMap<(FileId, usize), Option<ReadLevel>>,
}

/// What reading a map works with.
pub struct Reading<'a, 'files> {
    pub reader: &'a mut Reader<'files>,
    pub sources: &'a mut Sources,
    pub problems: &'a mut Diagnostics,
    /// How much of the game's limit on pixels the maps use.
    pub pixel_bytes: &'a mut usize,
}

/// A grid of text may have one of these endings too, as it may have any.
pub fn is_ldtk(path: &str, text: &str) -> bool {
    let ending = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_json = text.trim_start().starts_with('{') && text.contains('"');
    let has_version = || text.contains("\"jsonVersion\"");
    match &*ending {
        "ldtk" | "ldtkl" => is_json || has_version(),
        "json" => is_json && has_version(),
        _ => false,
    }
}

impl Projects {
    /// The level, and the file that holds it. `key` is the value of `map`, which names `found`.
    pub fn level(
        &mut self,
        (file, found, key): (FileId, &Found, Span),
        wanted: Option<(String, Span)>,
        reading: &mut Reading<'_, '_>,
    ) -> Option<ReadLevel> {
        let parse = || {
            let report =
                |bad| reading.problems.push(in_file(&bad, file, key, reading.sources, Diagnostic::error));
            LdtkProject::parse(found).map_err(report).ok()
        };
        let project = self.projects.entry(file).or_insert_with(parse).as_ref()?;
        let is_wanted =
            |name: &str| wanted.as_ref().is_none_or(|(wanted, _)| Name::new(wanted) == Name::new(name));
        let Some((at, level)) = project.levels().enumerate().find(|(_, level)| is_wanted(level.name)) else {
            reading.problems.push(no_such_level(project, &found.path, wanted.as_ref(), key));
            return None;
        };
        self.levels.entry((file, at)).or_insert_with(|| read(project, &level, (file, key), reading)).clone()
    }
}

fn no_such_level(
    project: &LdtkProject,
    path: &str,
    wanted: Option<&(String, Span)>,
    key: Span,
) -> Diagnostic {
    let names: Vec<&str> = project.levels().map(|level| level.name).take(1000).collect();
    match wanted {
        Some((name, span)) if !names.is_empty() => {
            let some = names[..names.len().min(8)].join("`, `");
            let problem = Diagnostic::error(*span, format!("`{path}` has no level called `{name}`"));
            problem.help(format!("it has `{some}`")).suggest(name, names)
        }
        _ => Diagnostic::error(key, format!("`{path}` has no levels")).help("add one in LDtk"),
    }
}

fn read(
    project: &LdtkProject,
    level: &LdtkLevel<'_>,
    (mut file, key): (FileId, Span),
    reading: &mut Reading<'_, '_>,
) -> Option<ReadLevel> {
    let Reading { reader, sources, problems, pixel_bytes } = reading;
    let mut own_file = None;
    if !level.file.is_empty() {
        let span = line_span(file, level.line, sources);
        let found = reader.find(level.file, sources.path(file), TEXT_LIMIT);
        let found =
            found.map_err(|why| problems.push(Diagnostic::unreadable(span, level.file, &why))).ok()?;
        if found.miscased {
            problems.push(Diagnostic::miscased(span, level.file, &found));
        }
        file = add_source(&found, sources, problems);
        own_file = Some(found);
    }
    let map =
        Map::from_ldtk(project, level, own_file.as_ref(), reader, PIXEL_LIMIT.saturating_sub(**pixel_bytes));
    let map = map.map_err(|bad| problems.push(in_file(&bad, file, key, sources, Diagnostic::error))).ok()?;
    for bad in &map.warnings {
        problems.push(in_file(bad, file, key, sources, Diagnostic::warning));
    }
    **pixel_bytes += map.bytes;
    Some((file, Arc::new(map)))
}
