//! The bare words that the checker takes as they come: clips, slots, points, messages, maps and scenes.

use std::collections::BTreeSet;

use super::Project;
use super::calls::Callee;
use super::context::{Context, Expected};
use super::file_view::FileView;
use super::home::Home;
use super::words::{is_letter, words};
use crate::diagnostic::Diagnostics;
use crate::scene::outline::Setting;
use crate::scene::{Asset, AssetCache, Key, Library, LibraryBuilder};
use crate::script::{FileKind, Kind, Linker, Spellings};
use crate::source::{Name, Reader};
use crate::syntax::Statement;
use crate::syntax::Written;

/// What a bare word names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BareName {
    Clip,
    Slot,
    Point,
    Message,
    Model,
    Map,
    Scene,
    /// An actor of the scene that `go` leads to.
    EntryPoint,
}

impl<'a> FileView<'a> {
    /// Goes by the English name of the parameter or key that takes the word.
    pub fn bare_name(self, statement: &Statement, context: &Context<'a>) -> Option<BareName> {
        let names = match context.calls.last() {
            _ if context.expected != Expected::Value(Kind::Name) => return None,
            None => ("", self.vocabulary.key(statement.key().name)?.1.names.first()),
            Some(call) => {
                let Callee::BuiltIn(_, callee) = call.callee else { return None };
                let parameter =
                    self.active(call).map(|at| &callee.parameters[at]).filter(|it| it.kind == Kind::Name);
                let key = || {
                    let name = &self.text[call.arguments.last()?.0.clone()?];
                    Some(self.vocabulary.key(Name::new(name.rsplit('.').next()?))?.1.names)
                };
                (callee.names.first(), parameter.map(|parameter| parameter.names).or_else(key)?.first())
            }
        };
        Some(match names {
            (_, "clip" | "animation") | ("play", _) => BareName::Clip,
            ("wear", _) => BareName::Slot,
            ("send" | "message", _) => BareName::Message,
            ("go", "at") => BareName::EntryPoint,
            (_, "scene") => BareName::Scene,
            (_, "attach") => BareName::Point,
            (_, "model") => BareName::Model,
            (_, "map") => BareName::Map,
            _ => return None,
        })
    }

    /// The messages that the scene sends or waits for, but for the one at a place.
    pub fn messages(self, at: usize) -> BTreeSet<&'a str> {
        let mut messages = BTreeSet::new();
        for view in self.index.files().map(|file| self.other_file(file)) {
            let has_script = |statement: &&Statement| {
                statement.value().is_some() && view.text[statement.range.clone()].contains(['(', '（'])
            };
            for statement in self.index.statements(view.file).iter().filter(has_script) {
                let is_first = |start: usize| view.text[..start].trim_end().ends_with(['(', '（']);
                let firsts =
                    words(view.text, statement.range.clone(), is_letter).filter(|word| is_first(word.start));
                let named = firsts.filter(|word| {
                    view.bare_name(statement, &view.context_in(statement, word.start))
                        == Some(BareName::Message)
                });
                messages.extend(
                    named
                        .filter(|word| (view.file, word.start) != (self.file, at))
                        .map(|word| &view.text[word]),
                );
            }
        }
        messages
    }

    /// The clips of the actors that a place is about: declared, ready-made, or in an atlas or an Aseprite file.
    pub fn clips(self, project: &Project, at: usize) -> BTreeSet<String> {
        let outline = self.index.outline();
        let own: Vec<&Setting> = self
            .owners(at)
            .into_iter()
            .flatten()
            .take(100)
            .flat_map(|node| self.index.settings(node))
            .collect();
        let has_art = |setting: &&Setting| setting.is(Key::Sheet) || setting.is(Key::Image);
        let mut pending: Vec<&Setting> = own.into_iter().filter(has_art).collect();
        if pending.is_empty() {
            pending.extend(outline.settings.iter().filter(|setting| setting.is(Key::Sheet)));
        }
        let (mut clips, mut seen) = (BTreeSet::new(), BTreeSet::new());
        while let Some(setting) = pending.pop() {
            let Written::Text(name, _) = &setting.value else { continue };
            let declared = outline.sheets.iter().find(|(word, _)| word.name == Name::new(name.text()));
            match declared {
                _ if !seen.insert(name.text()) => {}
                Some((_, lines)) => {
                    let lines = lines.iter().map(|&id| &outline.settings[id as usize]);
                    clips.extend(
                        lines.clone().filter_map(|line| clip_name(&line.key.text)).map(str::to_owned),
                    );
                    pending.extend(lines.filter(|line| line.is(Key::From)));
                }
                None => clips.extend(self.clips_in_file(project, name.text(), setting)),
            }
        }
        clips
    }

    fn clips_in_file(self, project: &Project, name: &str, setting: &Setting) -> Vec<String> {
        let (mut reader, mut cache) = (Reader::new(&*project.files), AssetCache::default());
        let mut builder =
            LibraryBuilder::new(&mut reader, &self.index.analysis.sources, &mut cache, Library::default());
        let linked = builder.link(FileKind::Sheet, name, setting.value.span(), &mut Diagnostics::default());
        match builder.library.get(FileKind::Sheet, &linked) {
            Some(Asset::Sheet(sheet)) => sheet.clip_names().map(str::to_owned).collect(),
            _ => Vec::new(),
        }
    }

    /// The place among the project's scenes of the one that the innermost call, a `go`, leads to.
    pub fn destination(self, project: &Project, context: &Context<'a>) -> Option<usize> {
        let written = self.text[context.calls.last()?.arguments[0].1.clone()].trim_matches(['"', '\\']);
        let path = project.find(written, self.path)?;
        project.scenes().position(|index| index.outline().files.first() == Some(&path))
    }

    /// Whether a statement is a line of a `[sheet.NAME]`.
    pub fn is_in_sheet(self, statement: &Statement) -> bool {
        Home::of_key(self.path, statement) == Home::Reserved(crate::scene::outline::Reserved::Sheet)
            && statement.path.len() > 2
    }
}

/// `walk` in `clip.walk.down`.
pub fn clip_name(key: &str) -> Option<&str> {
    let mut names = key.split('.');
    let is_clip = |keys: &&&'static str| Spellings(keys).is("clip");
    let clip = Spellings(crate::scene::sheets::SHEET_KEYS.iter().find(is_clip)?);
    clip.has(Name::new(names.next()?)).then(|| names.next())?
}
