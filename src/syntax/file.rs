//! From a file's bytes to its document, in whichever syntax its name says.

use std::sync::Arc;

use super::builder::Builder;
use super::statement::{Recorder, Statement};
use super::{Table, ini, ron, talk, toml};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{FileId, Found, Sources, Span};

/// The extensions of scenes, in the order in which they are tried.
pub const SCENE_EXTENSIONS: &[&str] = &["txt", "scene", "ini", "toml", "ron"];

/// The three ways to write a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Ini,
    Toml,
    Ron,
}

impl Syntax {
    /// The syntax that a file's name says.
    pub fn of(path: &str) -> Self {
        if has_extension(path, "toml") {
            Self::Toml
        } else if has_extension(path, "ron") {
            Self::Ron
        } else {
            Self::Ini
        }
    }
}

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
        let new = if problem.is_guess { Diagnostic::warning } else { Diagnostic::error };
        problems.push(new(Span::new(file, problem.range), problem.message).help(problem.help));
    }
    file
}

/// As much of a file's tree as can be read, whatever its mistakes.
pub fn parse_document(file: FileId, sources: &Sources, problems: &mut Diagnostics) -> Table {
    let source = sources.get(file);
    let mut builder = Builder::new(file, &source.text, problems);
    match Syntax::of(&source.path) {
        Syntax::Ini => ini::parse(&mut builder, in_scripts(&source.path), None),
        Syntax::Toml => toml::parse(&mut builder),
        Syntax::Ron => ron::parse(&mut builder),
    }
    builder.finish()
}

/// The sections and keys of a text, in order, as the file at `path` would be read. Nothing is reported.
pub fn parse_statements(path: &str, text: &Arc<str>) -> Vec<Statement> {
    // Statements have ranges and no spans, so it does not matter which file this is.
    let (file, mut ignored) = (FileId(0), Diagnostics::default());
    let (mut builder, mut recorder) = (Builder::new(file, text, &mut ignored), Recorder::new(file, text));
    match Syntax::of(path) {
        _ if talk::is_talk_file(path) => talk::record(file, text, &mut recorder),
        Syntax::Ini => ini::parse(&mut builder, in_scripts(path), Some(&mut recorder)),
        Syntax::Toml => toml::record(&builder, &mut recorder),
        Syntax::Ron => ron::record(&mut builder, &mut recorder),
    }
    recorder.statements
}

/// Whether a file is in `scripts/`, where every key is a named script.
pub fn in_scripts(path: &str) -> bool {
    path.split_once('/').is_some_and(|(top, _)| top.eq_ignore_ascii_case("scripts"))
}

pub(super) fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, last)| last.eq_ignore_ascii_case(extension))
}
