//! Finds and reads a scene's files: its own, those it includes, and those in `scripts/`.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::draft::{Draft, STAGE, cycle, repeated, short};
use super::{NESTING_LIMIT, RESERVED, Reserved};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::source::{FileId, Found, Reader, Sources, Span, TEXT_LIMIT, fold, folder_of};
use crate::syntax::grammar::{split_list, unquote};
use crate::syntax::{Item, Quoting, Snippet, Table, Written, is_scene_file, parse_document, read_text, talk};

/// The most bytes that the files of one scene may have together.
const TOTAL_LIMIT: usize = 64 << 20;

/// What looking at a file or a folder costs at least, so that their number is bounded too.
const LEAST_COST: usize = 4096;

/// Files with these names are for people to read.
const NOTES: [&str; 8] = ["readme", "license", "licence", "credits", "說明", "说明", "讀我", "自述"];

/// Reads all the files into the draft, each before the one that includes it.
pub fn load(draft: &mut Draft, scene_path: &str, reader: &mut Reader, sources: &mut Sources) {
    let mut loader = Loader {
        draft,
        reader,
        sources,
        chain: Vec::new(),
        read: BTreeSet::new(),
        asked: BTreeSet::new(),
        spent: 0,
    };
    match loader.reader.read(scene_path, TEXT_LIMIT) {
        Ok(found) => loader.scene_file(found, None),
        Err(unreadable) => {
            let span = loader.placeholder(scene_path);
            loader.draft.sections[STAGE].word.span = span;
            loader.draft.outline.files.push(scene_path.into());
            loader.draft.problems.push(Diagnostic::unreadable(span, scene_path, &unreadable));
        }
    }
    let folder = loader.scripts_spelling();
    loader.script_folder(&folder, 0);
}

/// The files that a file itself includes, as far as they can be found. What is wrong with it is left to a load.
#[cfg(feature = "desktop")]
pub fn direct_includes(path: &str, reader: &mut Reader) -> Vec<Arc<str>> {
    let Ok(found) = reader.read(path, TEXT_LIMIT) else { return Vec::new() };
    let (mut sources, mut problems) = (Sources::default(), Diagnostics::default());
    let file = read_text(&found, &mut sources, &|_| false, &mut problems);
    let names = includes(&parse_document(file, &sources, &mut problems), &mut problems);
    names.iter().filter_map(|name| Some(reader.find(name.text(), path, TEXT_LIMIT).ok()?.path)).collect()
}

/// The names after a document's `include`.
fn includes(document: &Table, problems: &mut Diagnostics) -> Vec<Snippet> {
    let (mut names, mut first) = (Vec::new(), None);
    for entry in &document.entries {
        let (Some(Reserved::Include), Item::Value(value)) = (Reserved::at_top(entry.key.name), &entry.item)
        else {
            continue;
        };
        if let Some(first) = first.replace(&entry.key) {
            problems.push(repeated("key", &entry.key, first));
        }
        match value {
            Written::Text(text, Quoting::Quoted) => names.push(text.trimmed()),
            Written::Text(text, _) => {
                names.extend(split_list(text).into_iter().map(|name| unquote(&name).unwrap_or(name)));
            }
            Written::List(items, _) => {
                for item in items {
                    match item {
                        Written::Text(name, _) => names.push(name.trimmed()),
                        Written::List(_, span) => {
                            let problem = Diagnostic::error(*span, "this is not a file's name");
                            problems.push(problem.help("`include` takes one flat list of names"));
                        }
                    }
                }
            }
        }
    }
    names
}

struct Loader<'a, 'draft, 'files> {
    draft: &'a mut Draft<'draft>,
    reader: &'a mut Reader<'files>,
    sources: &'a mut Sources,
    /// The files that are being included, outermost first.
    chain: Vec<Arc<str>>,
    read: BTreeSet<Arc<str>>,
    /// The includes that are done with, by the folder that names them and their spelling.
    asked: BTreeSet<(String, String)>,
    spent: usize,
}

impl Loader<'_, '_, '_> {
    /// A place for an error about a file whose text is not to be had.
    fn placeholder(&mut self, path: &str) -> Span {
        Span::new(self.sources.add(path.into(), &[], &|_| false).0, 0..0)
    }

    /// Counts bytes against the limit, and says whether they fit.
    fn spend(&mut self, bytes: usize, span: Span) -> bool {
        let fitted = self.spent <= TOTAL_LIMIT;
        self.spent += bytes;
        if fitted && self.spent > TOTAL_LIMIT {
            let message = format!(
                "the scene's includes and scripts are over the limit of {} MiB or {} files in all",
                TOTAL_LIMIT >> 20,
                TOTAL_LIMIT / LEAST_COST
            );
            self.draft.error(span, message, "split the scene into several levels");
        }
        self.spent <= TOTAL_LIMIT
    }

    fn parse(&mut self, found: &Found) -> (FileId, Table) {
        let builtin = self.draft.words.knows;
        let knows =
            |word: &str| builtin(word) || RESERVED.iter().any(|(_, spellings)| spellings.contains(&word));
        let file = read_text(found, self.sources, &knows, self.draft.problems);
        (file, parse_document(file, self.sources, self.draft.problems))
    }

    /// Reads the scene, or a file that the name at `named_at` includes.
    fn scene_file(&mut self, found: Found, named_at: Option<Span>) {
        let (file, document) = self.parse(&found);
        let (path, start) = (found.path.clone(), Span::new(file, 0..0));
        drop(found);
        if named_at.is_none() {
            self.draft.sections[STAGE].word.span = start;
        }
        // A file that could not be decoded has no text either, and has been reported.
        let is_reported = self
            .draft
            .problems
            .iter()
            .any(|problem| problem.span.file == file && problem.severity == Severity::Error);
        if self.sources.get(file).text.trim().is_empty() && !is_reported {
            let mut empty = Diagnostic::error(start, format!("`{path}` is empty"))
                .help("write a section in it, such as `[stage]`, or at least a comment");
            empty.related.extend(named_at.map(|span| (span, "included here".to_owned())));
            self.draft.problems.push(empty);
        }
        self.read.insert(path.clone());
        self.draft.outline.files.push(path.clone());
        self.chain.push(path.clone());
        for name in includes(&document, self.draft.problems) {
            if self.spent <= TOTAL_LIMIT && !self.draft.problems.is_full() {
                self.include(&name, &path);
            }
        }
        self.chain.pop();
        self.note_file(file, &path);
        self.draft.add_document(document);
    }

    fn note_file(&mut self, file: FileId, path: &str) {
        let path = path.to_ascii_lowercase();
        let (files, index) = (&mut self.draft.files, file.0 as usize);
        files.resize(files.len().max(index + 1), (0, false));
        files[index] =
            (self.read.len() - self.chain.len(), !path.ends_with(".toml") && !path.ends_with(".ron"));
    }

    fn include(&mut self, name: &Snippet, from: &str) {
        let (written, span) = (name.text(), name.span());
        let asked = (folder_of(from).to_owned(), written.to_owned());
        if self.asked.contains(&asked) {
            return;
        }
        let found = match self.reader.find(written, from, TEXT_LIMIT) {
            Ok(found) => found,
            Err(unreadable) => {
                return self.draft.problems.push(Diagnostic::unreadable(span, written, &unreadable));
            }
        };
        if found.miscased {
            self.draft.problems.push(Diagnostic::miscased(span, written, &found));
        }
        if !self.spend(found.bytes.len().max(LEAST_COST), span) {
            return;
        }
        if !is_scene_file(&found.path) {
            let help = "only .txt, .scene, .ini, .toml and .ron files can be included";
            self.draft.error(span, format!("`{}` is not a scene file", short(written)), help);
        } else if let Some(start) = self.chain.iter().position(|path| *path == found.path) {
            let message = format!(
                "these files include each other: {}",
                cycle(&self.chain[start..], |path| short(path))
            );
            self.draft.error(
                span,
                message,
                "remove this include; what the files share can go into one of its own",
            );
        } else if self.read.contains(&found.path) {
            self.asked.insert(asked);
        } else if self.chain.len() > NESTING_LIMIT {
            let message = format!("includes nest deeper than the limit of {NESTING_LIMIT}");
            self.draft.error(
                span,
                message,
                "let the scene include the files itself: `include = a.txt, b.txt`",
            );
        } else {
            self.scene_file(found, Some(span));
            self.asked.insert(asked);
        }
    }

    /// `scripts` as the game's folder spells it, so that it loads alike on every system.
    fn scripts_spelling(&mut self) -> String {
        let watched = self.reader.reads.folders.contains_key("");
        let names = self.reader.list("");
        if !watched {
            // Whatever else is saved into the game's folder is no reason to reload.
            self.reader.reads.folders.remove("");
        }
        let miscased = names.iter().find(|name| fold(name) == "scripts/");
        let folder = miscased.filter(|_| !names.iter().any(|name| name == "scripts/"));
        folder.map_or("scripts", |name| name.trim_end_matches('/')).to_owned()
    }

    fn script_folder(&mut self, folder: &str, depth: usize) {
        let scene = self.draft.sections[STAGE].word.span;
        if depth > NESTING_LIMIT {
            let message = format!("the folders in `scripts/` nest deeper than the limit of {NESTING_LIMIT}");
            return self.draft.error(
                scene,
                message,
                "move the scripts up, or remove a link that leads in a circle",
            );
        }
        for name in self.reader.list(folder) {
            let path = format!("{folder}/{}", name.trim_end_matches('/'));
            // Editors leave their locks and backups under such names.
            if name.starts_with(['.', '#', '~']) || !self.spend(LEAST_COST, scene) {
                continue;
            }
            if name.ends_with('/') {
                self.script_folder(&path, depth + 1);
            } else if name.to_ascii_lowercase().ends_with(".rhai") {
                self.draft.outline.rhai_files.push(path.into());
            } else if talk::is_talk_file(&name) {
                self.script_file(&path, scene);
            } else if NOTES.iter().any(|note| fold(&name).split('.').next() == Some(note))
                && is_scene_file(&name)
            {
                let notes = Diagnostic::warning(
                    self.placeholder(&path),
                    format!("`{name}` is taken for notes, not scripts"),
                );
                self.draft
                    .problems
                    .push(notes.help("let its name end in `.md`; if it holds scripts, rename it"));
            } else if is_scene_file(&name) && !self.read.contains(path.as_str()) {
                self.script_file(&path, scene);
            }
        }
    }

    fn script_file(&mut self, path: &str, scene: Span) {
        match self.reader.read(path, TEXT_LIMIT) {
            Ok(found) if !self.spend(found.bytes.len(), scene) => {}
            Ok(found) if talk::is_talk_file(path) => {
                let file = read_text(&found, self.sources, self.draft.words.knows, self.draft.problems);
                let sections = talk::parse(file, &self.sources.get(file).text, self.draft.problems);
                self.draft.add_talks(sections);
            }
            Ok(found) => {
                let (_, document) = self.parse(&found);
                self.draft.add_library(document);
            }
            Err(unreadable) => {
                let span = self.placeholder(path);
                self.draft.problems.push(Diagnostic::unreadable(span, path, &unreadable));
            }
        }
    }
}
