//! The scene while it is being put together: sections as they were written, before any is copied to an heir.

use super::lines::Lines;
use super::{ACTOR_LIMIT, NESTING_LIMIT, Outline, Words};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, closest};
use crate::source::{FileId, Name, NameMap, Span};
use crate::syntax::Word;

/// An index into [`Draft::sections`].
pub type SectionId = usize;

pub const STAGE: SectionId = 0;
pub const FROM: Name = Name::exact("from");
pub const PARENT: Name = Name::exact("parent");

/// Why a section exists. When two turn out to be one, the greater says where it is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The `parent` at this line of [`Lines`] names it. That is an error unless it turns out to be inherited.
    NamedAsParent(u32),
    /// A dotted name runs through it.
    Implied,
    Declared,
}

/// What the files say about one actor.
pub struct Section {
    pub word: Word,
    pub origin: Origin,
    pub parent: SectionId,
    /// Its place in the finished tree, once it is nested.
    pub path: Name,
    /// Its own lines, in the order of loading.
    pub lines: Vec<u32>,
    /// Its own children and then, once it has inherited, all of them.
    pub children: Vec<SectionId>,
    /// The section that it inherits from.
    pub base: Option<SectionId>,
    /// The path of the actor that its `from` names.
    pub from: Option<Name>,
    pub winners: Vec<u32>,
    pub losers: Vec<u32>,
}

/// Which sections have a name.
#[derive(Clone, Copy)]
pub enum Namesakes {
    One(SectionId),
    Two(SectionId, SectionId),
    /// The first two of more.
    Several(SectionId, SectionId),
}

/// The state that the passes share.
pub struct Draft<'a> {
    pub words: &'a Words<'a>,
    pub problems: &'a mut Diagnostics,
    pub outline: Outline,
    pub lines: Lines,
    pub sections: Vec<Section>,
    /// By [`child_key`], where they were written.
    pub written: NameMap<SectionId>,
    /// By [`child_key`], after `parent` and `from`.
    pub placed: NameMap<SectionId>,
    pub namesakes: NameMap<Namesakes>,
    /// For each file, its place in the order of loading, and whether it is in the INI dialect.
    pub files: Vec<(usize, bool)>,
    /// The lines of the files in `scripts/`.
    pub library: Vec<u32>,
    /// Indices into the outline's sheets.
    pub sheets: NameMap<usize>,
    /// How many more bytes of names may be searched for suggestions, so that a huge scene loads in linear time.
    effort: std::cell::Cell<usize>,
}

/// Identifies the child of a section that has this name.
pub fn child_key(parent: SectionId, name: Name) -> Name {
    Name(parent as u64).child(name)
}

impl<'a> Draft<'a> {
    pub fn new(words: &'a Words<'a>, problems: &'a mut Diagnostics) -> Self {
        let mut draft = Self {
            words,
            problems,
            outline: Outline::default(),
            lines: Lines::default(),
            sections: Vec::new(),
            written: NameMap::default(),
            placed: NameMap::default(),
            namesakes: NameMap::default(),
            files: Vec::new(),
            library: Vec::new(),
            sheets: NameMap::default(),
            effort: 2_000_000.into(),
        };
        draft.add_section(STAGE, &Word::new("stage", Span::default()), Origin::Implied);
        draft
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.problems.push(Diagnostic::error(span, message).help(help));
    }

    fn add_section(&mut self, parent: SectionId, word: &Word, origin: Origin) {
        self.sections.push(Section {
            word: word.clone(),
            origin,
            parent,
            path: Name::default(),
            lines: Vec::new(),
            children: Vec::new(),
            base: None,
            from: None,
            winners: Vec::new(),
            losers: Vec::new(),
        });
    }

    /// The section written under `parent` with this name, which is made if there is none, unless that passes the limit.
    pub fn open(&mut self, parent: SectionId, word: &Word, origin: Origin) -> Option<SectionId> {
        let key = child_key(parent, word.name);
        if let Some(&id) = self.written.get(&key) {
            self.reopen(id, word, origin);
            return Some(id);
        }
        let id = self.sections.len();
        if id > ACTOR_LIMIT {
            self.problems.push(too_many_actors(self.sections[id - 1].word.span));
            return None;
        }
        self.add_section(parent, word, origin);
        self.written.insert(key, id);
        Some(id)
    }

    /// Notes a later mention of a section.
    pub fn reopen(&mut self, id: SectionId, word: &Word, origin: Origin) {
        let section = &mut self.sections[id];
        if origin > section.origin && !matches!(origin, Origin::NamedAsParent(_)) {
            (section.word, section.origin) = (word.clone(), origin);
        }
    }

    /// Lists these sections by their names.
    pub fn index_names(&mut self, ids: impl Iterator<Item = SectionId>) {
        self.namesakes.clear();
        for id in ids.filter(|&id| id != STAGE && self.sections[id].origin >= Origin::Implied) {
            let add = |known: &mut Namesakes| match *known {
                Namesakes::One(first) => *known = Namesakes::Two(first, id),
                Namesakes::Two(first, second) => *known = Namesakes::Several(first, second),
                Namesakes::Several(..) => {}
            };
            self.namesakes.entry(self.sections[id].word.name).and_modify(add).or_insert(Namesakes::One(id));
        }
    }

    /// A section's parent, that one's parent and so on, up to the stage.
    pub fn ancestors(&self, id: SectionId) -> impl Iterator<Item = SectionId> {
        let up = |&id: &SectionId| (id != STAGE).then(|| self.sections[id].parent);
        std::iter::successors(up(&id), up).take(NESTING_LIMIT + 1)
    }

    /// A section's path, for a message.
    pub fn title(&self, id: SectionId) -> String {
        let path = std::iter::once(id).chain(self.ancestors(id).filter(|&above| above != STAGE));
        let mut names: Vec<String> = path.map(|id| short(&self.sections[id].word.text)).collect();
        names.reverse();
        names.join(".")
    }

    /// The section with a name most like `typed`.
    pub fn nearest(&self, typed: &str, among: impl Iterator<Item = SectionId>) -> Option<SectionId> {
        let affordable = |&id: &SectionId| {
            self.effort.set(self.effort.get().saturating_sub(self.sections[id].word.text.len() + 4));
            self.effort.get() > 0
        };
        let declared = |&id: &SectionId| id != STAGE && self.sections[id].origin == Origin::Declared;
        let mut among: Vec<SectionId> = among.take_while(affordable).filter(declared).take(5000).collect();
        if !self.problems.may_search(Severity::Error, among.len()) {
            among.clear();
        }
        let near = closest(typed, among.iter().map(|&id| &*self.sections[id].word.text))?;
        among.iter().copied().find(|&id| *self.sections[id].word.text == *near)
    }

    /// The last of a section's own lines with this key.
    pub fn own_line(&self, id: SectionId, key: Name) -> Option<u32> {
        self.sections[id].lines.iter().copied().rfind(|&line| self.lines.has_key(line, key))
    }

    /// A file's place in the order of loading, and whether it is in the INI dialect.
    pub fn file(&self, file: FileId) -> (usize, bool) {
        self.files.get(file.0 as usize).copied().unwrap_or_default()
    }
}

/// A name cut to a length that fits in a message.
pub fn short(name: &str) -> String {
    name.char_indices().nth(60).map_or(name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}

/// `a → b → a`, with the middle of a long cycle left out.
pub fn cycle<T>(members: &[T], name: impl Fn(&T) -> String) -> String {
    let shown = if members.len() > 12 { 8 } else { members.len() };
    let mut names: Vec<String> = members[..shown].iter().map(&name).collect();
    if let [_, .., last] = &members[shown..] {
        names.extend(["…".to_owned(), name(last)]);
    }
    names.extend(members.first().map(name));
    names.join(" → ")
}

/// The error for something that one file says twice.
pub fn repeated(what: &str, again: &Word, first: &Word) -> Diagnostic {
    let (text, earlier) = (short(&again.text), short(&first.text));
    let help = if text == earlier {
        "keep one of the two, or merge them".to_owned()
    } else {
        format!("`{earlier}` and `{text}` mean the same; keep one of the two")
    };
    Diagnostic::error(again.span, format!("the {what} `{text}` is repeated"))
        .help(help)
        .also(first.span, "first here")
}

pub fn too_many_actors(span: Span) -> Diagnostic {
    Diagnostic::error(span, "the scene has more actors than the limit of 1,000,000").help(
        "each heir gets a copy of all its prototype's children, so prototypes made of prototypes multiply",
    )
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("actors nest deeper than the limit of {NESTING_LIMIT}"))
        .help("give the innermost actors a parent further out; inherited children count too")
}
