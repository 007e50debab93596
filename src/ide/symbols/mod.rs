//! Finds every place where one of the author's names means the same thing, across a game's scenes.
//!
//! Each mention of a name may mean several things: a line of a prototype speaks of each heir's var, and a
//! line of a shared file speaks of each scene's. Mentions that share a meaning or a place belong together.

mod mentions;
mod owners;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::bare_names::{BareName, clip_name};
use super::context::Expected;
use super::file_view::{FileView, touches};
use super::words::{is_letter, word_at};
use super::{Place, Project};
use crate::scene::outline::NodeId;
use crate::script::{FileKind, Kind, Meaning};
use crate::source::{Name, Span};

/// What a name may mean in one scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Referent {
    Actor(NodeId),
    /// This actor's.
    Var(NodeId),
    Global,
    Script,
    Function,
    /// By where it is declared.
    Parameter(Span),
    Tag,
    Action,
    /// An actor at this path that is carried from scene to scene, or its var.
    Traveller(Name, bool),
}

/// A place where a name stands.
#[derive(Clone, Debug)]
pub struct Mention {
    pub place: Place,
    /// The place of its scene among the project's.
    pub scene: usize,
    pub referents: Vec<Referent>,
    pub declares: bool,
}

/// One of the author's names, as it is meant at some place.
pub struct Symbol {
    pub name: Name,
    /// The mention that was asked about, as each scene reads it.
    pub asked: Vec<Mention>,
    /// All that belong with it, itself too, in the order of files and places.
    pub mentions: Vec<Mention>,
    /// Those of the same name that mean something else.
    pub others: Vec<Mention>,
}

impl Referent {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Actor(_) | Self::Traveller(_, false) => "actor",
            Self::Var(_) | Self::Traveller(_, true) => "var",
            Self::Global => "global",
            Self::Script => "script",
            Self::Function => "function",
            Self::Parameter(_) => "parameter",
            Self::Tag => "tag",
            Self::Action => "action",
        }
    }
}

impl Mention {
    /// Its referents, told apart from those of other scenes unless they outlive their own.
    fn meanings(&self) -> impl Iterator<Item = (Option<usize>, Referent)> {
        let scene = |referent| {
            (!matches!(referent, Referent::Global | Referent::Traveller(..))).then_some(self.scene)
        };
        self.referents.iter().map(move |&referent| (scene(referent), referent))
    }

    fn order(&self) -> (&str, usize) {
        (&self.place.path, self.place.range.start)
    }
}

/// Every mention of a name in the game, in the order of files and places.
pub fn mentions(project: &Project, name: Name) -> Vec<Mention> {
    let each = |(scene, index)| mentions::find(project, index, scene, name);
    let mut all: Vec<Mention> = project.scenes().enumerate().flat_map(each).collect();
    all.sort_by(|one, other| one.order().cmp(&other.order()));
    all
}

impl Symbol {
    pub fn at(project: &Project, path: &str, at: usize) -> Option<Self> {
        let names: BTreeSet<Name> = project.views(path).flat_map(|view| names_at(view, at)).collect();
        let is_asked = |mention: &Mention| *mention.place.path == *path && touches(&mention.place.range, at);
        names.into_iter().find_map(|name| {
            let all = mentions(project, name);
            let belongs = connected(&all, all.iter().position(is_asked)?);
            let asked = all.iter().filter(|mention| is_asked(mention)).cloned().collect();
            let mut belongs = belongs.into_iter();
            let (mentions, others) = all.into_iter().partition(|_| belongs.next() == Some(true));
            Some(Self { name, asked, mentions, others })
        })
    }

    /// Where it is declared: for the referents that the asked mention itself means, if they are known.
    pub fn declarations(&self) -> Vec<&Mention> {
        let meant: BTreeSet<_> = self.asked.iter().flat_map(Mention::meanings).collect();
        let all = self.mentions.iter().filter(|mention| mention.declares);
        let mut found: Vec<&Mention> = all
            .clone()
            .filter(|mention| mention.meanings().any(|meaning| meant.contains(&meaning)))
            .collect();
        if found.is_empty() {
            found = all.collect();
        }
        found.dedup_by_key(|mention| &mention.place);
        found
    }

    pub fn places(&self, with_declarations: bool) -> Vec<Place> {
        let wanted = self.mentions.iter().filter(|mention| with_declarations || !mention.declares);
        let mut places: Vec<Place> = wanted.map(|mention| mention.place.clone()).collect();
        places.dedup();
        places
    }
}

/// Which mentions can be reached from the first through shared meanings and places.
fn connected(all: &[Mention], first: usize) -> Vec<bool> {
    let mut by_meaning: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    let mut by_place: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, mention) in all.iter().enumerate() {
        mention.meanings().for_each(|meaning| by_meaning.entry(meaning).or_default().push(at));
        by_place.entry(mention.order()).or_default().push(at);
    }
    let (mut reached, mut pending) = (vec![false; all.len()], vec![first]);
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut reached[at], true) {
            pending.extend(by_place.remove(&all[at].order()).into_iter().flatten());
            pending.extend(all[at].meanings().filter_map(|meaning| by_meaning.remove(&meaning)).flatten());
        }
    }
    reached
}

/// The names that the text round a place might spell: a name in a section or a list may hold spaces and signs.
fn names_at(view: FileView<'_>, at: usize) -> Vec<Name> {
    let spelled = |belongs: fn(char) -> bool| Name::new(view.text[word_at(view.text, at, belongs)].trim());
    let mut names = vec![spelled(is_letter), spelled(|sign| is_letter(sign) || sign == '-')];
    names.push(spelled(|sign| is_letter(sign) || sign == '-' || sign == ' '));
    names.extend(
        view.statement(at)
            .into_iter()
            .flat_map(|statement| &statement.path)
            .filter(|part| touches(&part.range, at))
            .map(|part| part.name),
    );
    names
}

impl FileView<'_> {
    /// The name of a file that stands at a place.
    pub fn file_name(self, at: usize) -> Option<Range<usize>> {
        let linked = self.meanings(at).find(|(_, meaning)| matches!(meaning, Meaning::File(_)));
        linked.map(|(range, _)| range).or_else(|| {
            let (statement, belongs) =
                (self.statement(at)?, |sign: char| !"=:,，()（）[]\"'\r\n".contains(sign));
            let context = self.context_in(statement, at);
            let is_file = matches!(context.expected, Expected::Include | Expected::Value(Kind::File(_)))
                || matches!(self.bare_name(statement, &context), Some(BareName::Map | BareName::Scene));
            is_file.then(|| crate::syntax::trim(self.text, word_at(self.text, at, belongs)))
        })
    }
}

/// The start of the file that is named at a place.
pub fn file_at(project: &Project, path: &str, at: usize) -> Option<Place> {
    let view = project.views(path).next()?;
    let written = view.text[view.file_name(at)?].split(" #").next()?.trim().trim_matches('"');
    Some(Place { path: project.find(written, path)?, range: 0..0 })
}

/// Where the sheet or the clip that is named at a place is declared.
fn in_sheets(view: FileView<'_>, at: usize) -> Option<Vec<Place>> {
    let (statement, outline) = (view.statement(at)?, view.index.outline());
    let (context, name) =
        (view.context_in(statement, at), Name::new(&view.text[word_at(view.text, at, is_letter)]));
    let is_clip = view.bare_name(statement, &context) == Some(BareName::Clip);
    let sheets = outline.sheets.iter().map(|(word, _)| word).filter(|word| word.name == name);
    let lines =
        outline.sheets.iter().flat_map(|(_, lines)| lines).map(|&id| &outline.settings[id as usize].key);
    let clips = lines.filter(|key| is_clip && clip_name(&key.text).map(Name::new) == Some(name));
    let words =
        sheets.filter(|_| context.expected == Expected::Value(Kind::File(FileKind::Sheet))).chain(clips);
    Some(words.map(|word| Place::new(&view.index.analysis.sources, word.span)).collect())
}

/// Where the name at a place is declared, or the start of the file that it names.
pub fn definitions(project: &Project, path: &str, at: usize) -> Vec<Place> {
    if let Some(row) = project.views(path).find_map(|view| super::data::row_at(view, at)) {
        return vec![row];
    }
    match Symbol::at(project, path, at) {
        Some(symbol) => symbol.declarations().into_iter().map(|mention| mention.place.clone()).collect(),
        None => (project.views(path).filter_map(|view| in_sheets(view, at)))
            .find(|places| !places.is_empty())
            .unwrap_or_else(|| file_at(project, path, at).into_iter().collect()),
    }
}

/// Where the name at a place is used.
pub fn references(project: &Project, path: &str, at: usize, with_declarations: bool) -> Vec<Place> {
    Symbol::at(project, path, at).map(|symbol| symbol.places(with_declarations)).unwrap_or_default()
}
