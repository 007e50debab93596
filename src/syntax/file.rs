//! From a file's bytes to its document, in whichever syntax its name says.

use super::builder::Builder;
use super::{Table, ini, ron, toml};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{FileId, Found, Sources, Span};

/// The extensions of scenes, in the order in which they are tried.
pub const SCENE_EXTENSIONS: &[&str] = &["txt", "scene", "ini", "toml", "ron"];

/// The files that a scene's name may mean, as it may lack its extension.
pub fn scene_files(written: &str) -> Vec<String> {
    match is_scene_file(written) {
        true => vec![written.to_owned()],
        false => SCENE_EXTENSIONS.iter().map(|extension| format!("{written}.{extension}")).collect(),
    }
}

/// Whether a path has the extension of a scene, in any letter case.
pub fn is_scene_file(path: &str) -> bool {
    SCENE_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Decodes a text file into `sources`. `knows` accepts the names of keys and steps, which tell encodings apart.
pub fn read_text(
    found: &Found,
    sources: &mut Sources,
    knows: &dyn Fn(&str) -> bool,
    problems: &mut Diagnostics,
) -> FileId {
    let (file, problem) = sources.add(found.path.clone(), &found.bytes, knows);
    if let Some(problem) = problem {
        let new = if problem.only_doubt { Diagnostic::warning } else { Diagnostic::error };
        problems.push(new(Span::new(file, problem.range), problem.message).help(problem.help));
    }
    file
}

/// As much of a file's tree as can be read, whatever its mistakes.
pub fn parse_document(file: FileId, sources: &Sources, problems: &mut Diagnostics) -> Table {
    let source = sources.get(file);
    let mut builder = Builder::new(file, &source.text, problems);
    if has_extension(&source.path, "toml") {
        toml::parse(&mut builder);
    } else if has_extension(&source.path, "ron") {
        ron::parse(&mut builder);
    } else {
        let in_scripts =
            source.path.split_once('/').is_some_and(|(top, _)| top.eq_ignore_ascii_case("scripts"));
        ini::parse(&mut builder, in_scripts);
    }
    builder.finish()
}

fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, last)| last.eq_ignore_ascii_case(extension))
}
