//! The stage's `strings`: a table with a row for each text, and a column for each language.

#[cfg(feature = "desktop")]
mod flow;
#[cfg(feature = "desktop")]
mod reached;
mod sheet;

#[cfg(feature = "desktop")]
pub use reached::reaching_translate;
pub use sheet::{Sheet, SheetRow};

use super::Key;
use super::outline::Outline;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::script::markup::{self, Token};
use crate::script::phrase::{brace_name, braces, source_of};
use crate::script::{FileKind, Linker, Meaning, NONE, Reference, choose};
use crate::source::{Name, NameMap, Reader, Sources, Span, TEXT_LIMIT, fold};
use crate::syntax::{Snippet, Word, Written, grammar, read_text};

/// The headings of columns that translators keep for themselves.
const NOTES: [&str; 8] = ["note", "notes", "comment", "comments", "context", "備註", "备注", "註解"];

/// Whether a column with this heading holds translations.
pub fn is_language(heading: &str) -> bool {
    let tag = language_tag(heading);
    !(tag.is_empty() || tag.starts_with('#') || NOTES.contains(&&*tag))
}

/// The translations of a game.
#[derive(Debug, Default)]
pub struct Strings {
    pub languages: Vec<Word>,
    /// By the exact name of the source, a cell for each language.
    rows: NameMap<Vec<Option<Translation>>>,
}

#[derive(Debug)]
struct Translation {
    /// None if its braces are not the source's, which has been reported.
    parts: Option<Vec<Part>>,
    span: Span,
}

/// A part of a translation.
#[derive(Debug)]
pub enum Part {
    Words(String),
    /// The value of the source's n-th pair of braces.
    Brace(usize),
}

/// `zh-tw` for `zh_TW`.
pub fn language_tag(language: &str) -> String {
    fold(language.trim()).replace('_', "-")
}

impl Strings {
    /// What the stage's `strings` says.
    pub fn file_named(outline: &Outline) -> Option<Snippet> {
        let mut settings = outline.nodes[0].settings.iter().map(|&id| &outline.settings[id as usize]);
        let Written::Text(name, _) = &settings.find(|setting| setting.is(Key::Strings))?.value else {
            return None;
        };
        Some(grammar::unquote(name).unwrap_or_else(|| name.trimmed()))
            .filter(|name| choose(NONE, name.text()).is_none())
    }

    /// Nothing if the stage has no `strings`, or its file cannot be read.
    pub fn read(
        outline: &Outline,
        reader: &mut Reader<'_>,
        sources: &mut Sources,
        problems: &mut Diagnostics,
    ) -> Option<(Self, Reference)> {
        let name = Self::file_named(outline)?;
        let (written, span) = (name.text(), name.span());
        let found = match reader.find(written, sources.path(span.file), TEXT_LIMIT) {
            Ok(found) => found,
            Err(why) => {
                let mut problem = Diagnostic::unreadable(span, written, &why);
                if why.missing && !problem.help.as_ref().is_some_and(|help| help.contains("did you mean")) {
                    problem = problem.help(format!("`paperstage strings . -o assets/{written}` writes it"));
                }
                problems.push(problem);
                return None;
            }
        };
        if found.miscased {
            problems.push(Diagnostic::miscased(span, written, &found));
        }
        let file = read_text(&found, sources, &|_| false, problems);
        let sheet =
            Sheet::read(file, &sources.get(file).text).map_err(|problem| problems.push(*problem)).ok()?;
        Some((Self::new(&sheet, problems), Reference { span, meaning: Meaning::File(written.into()) }))
    }

    fn new(sheet: &Sheet, problems: &mut Diagnostics) -> Self {
        let mut strings = Self::default();
        let mut columns = Vec::new();
        for (column, (heading, span)) in sheet.header.cells.iter().enumerate().skip(1) {
            let tag = language_tag(heading);
            if !is_language(heading) {
                continue;
            }
            let language = Word { text: heading.trim().into(), name: Name::exact(&tag), span: *span };
            if let Some(first) = strings.languages.iter().find(|other| other.name == language.name) {
                let problem =
                    Diagnostic::error(*span, format!("there are two columns for `{}`", language.text));
                problems.push(problem.help("keep one of the two").also(first.span, "first here"));
                continue;
            }
            strings.languages.push(language);
            columns.push(column);
        }
        for row in &sheet.rows {
            strings.add_row(row, &columns, problems);
        }
        strings
    }

    fn add_row(&mut self, row: &SheetRow, columns: &[usize], problems: &mut Diagnostics) {
        let source = row.source();
        if source.is_empty() {
            return;
        }
        let cells = self.rows.entry(Name::exact(&source)).or_default();
        for (language, (text, span)) in columns.iter().map_while(|&at| row.cells.get(at)).enumerate() {
            if text.trim().is_empty() {
                continue;
            }
            cells.resize_with(cells.len().max(language + 1), || None);
            match &cells[language] {
                Some(first) => {
                    let problem =
                        Diagnostic::warning(*span, "this text is translated twice, and the first counts");
                    problems.push(problem.help("keep one of the two rows").also(first.span, "first here"));
                }
                None => {
                    let parts = parts_of(&source_of(text, true), &source, *span, problems);
                    cells[language] = Some(Translation { parts, span: *span });
                }
            }
        }
    }

    /// Loads the images that translations show in their markup.
    pub fn link_images(&self, linker: &mut dyn Linker, problems: &mut Diagnostics) {
        let mut images = Vec::new();
        for translation in self.rows.values().flatten().flatten() {
            for part in translation.parts.iter().flatten() {
                let Part::Words(words) = part else { continue };
                if words.contains('[') {
                    let named = |(_, token)| {
                        if let Token::Image(file) = token { Some(file) } else { None }
                    };
                    images.extend(
                        markup::tokens(words)
                            .into_iter()
                            .filter_map(named)
                            .map(|file| (translation.span, file)),
                    );
                }
            }
        }
        // The rows are in no order.
        images.sort();
        images.iter().for_each(|(span, file)| _ = linker.link(FileKind::Image, file, *span, problems));
    }

    /// The column for a language: its own, or else that of `en` for `en-GB`.
    pub fn column(&self, language: &str) -> Option<usize> {
        let tag = language_tag(language);
        let find = |tag: &str| self.languages.iter().position(|known| known.name == Name::exact(tag));
        find(&tag).or_else(|| find(tag.split_once('-')?.0))
    }

    fn cell(&self, source: &str, column: usize) -> Option<&Translation> {
        self.rows.get(&Name::exact(source))?.get(column)?.as_ref()
    }

    pub fn translation(&self, source: &str, column: usize) -> Option<&[Part]> {
        self.cell(source, column)?.parts.as_deref()
    }

    /// The translation of a text that has no braces.
    pub fn words(&self, source: &str, language: &str) -> Option<&str> {
        match self.translation(source.trim(), self.column(language)?)? {
            [Part::Words(words)] => Some(words),
            _ => None,
        }
    }

    /// The languages whose cell for a text is empty.
    #[cfg(feature = "desktop")]
    pub fn missing<'a>(&'a self, source: &'a str) -> impl Iterator<Item = &'a str> {
        let lacks = move |(column, _): &(usize, &Word)| self.cell(source, *column).is_none();
        self.languages.iter().enumerate().filter(lacks).map(|(_, language)| &*language.text)
    }

    #[cfg(feature = "desktop")]
    pub fn has_row(&self, source: &str) -> bool {
        self.rows.contains_key(&Name::exact(source))
    }
}

fn parts_of(translation: &str, source: &str, span: Span, problems: &mut Diagnostics) -> Option<Vec<Part>> {
    let known: Vec<&str> = braces(source).into_iter().map(|brace| &source[brace]).collect();
    let mut places = NameMap::<Vec<usize>>::default();
    known.iter().enumerate().for_each(|(at, brace)| places.entry(brace_name(brace)).or_default().push(at));
    let words = |text: &str| Part::Words(text.replace("{{", "{").replace("}}", "}"));
    let (mut parts, mut used, mut at) = (Vec::new(), NameMap::<usize>::default(), 0);
    for brace in braces(translation) {
        let written = &translation[brace.clone()];
        let Some(places) = places.get(&brace_name(written)) else {
            let message =
                format!("the braces do not match: `{written}` is not in the source, which shows instead");
            let help = match known.is_empty() {
                true => "the source has no braces; for a brace itself, write `{{`".to_owned(),
                false => format!("copy the braces as they are, in any order: `{}`", known.join("`, `")),
            };
            problems.push(Diagnostic::warning(span, message).help(help));
            return None;
        };
        // Equal braces may differ in value, as two of `{random(6)}` do, so they are taken in turn.
        let count = used.entry(brace_name(written)).or_default();
        parts.extend([words(&translation[at..brace.start]), Part::Brace(places[*count % places.len()])]);
        (*count, at) = (*count + 1, brace.end);
    }
    parts.push(words(&translation[at..]));
    if let Some(lost) = known.iter().find(|brace| !used.contains_key(&brace_name(brace))) {
        let message = format!("the braces do not match: this translation lacks `{lost}`");
        problems
            .push(Diagnostic::warning(span, message).help("copy it from the source, with half-width braces"));
    }
    Some(parts)
}
