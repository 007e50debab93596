//! A diagnostic made ready to show, which no longer needs the files that it came from.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity, printable};
use crate::source::{Name, Sources, Span};

/// The most characters shown of a line before the place, and from the place on.
const BEFORE: usize = 60;
const AFTER: usize = 100;
/// The most characters in a message or a hint, which may quote an author's text of any length.
const LONGEST_MESSAGE: usize = 600;

/// An error or a warning about a game's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    severity: Severity,
    message: String,
    help: Option<String>,
    place: Place,
    related: Vec<(Place, String)>,
    pub(crate) missing_tag: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    file: Arc<str>,
    line: usize,
    column: usize,
    excerpt: Option<Excerpt>,
}

/// The printable part of a line, and the bytes of it to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    text: String,
    underlined: Range<usize>,
}

impl Problem {
    pub(crate) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let related = diagnostic.related.iter().map(|(span, label)| (Place::new(*span, sources), cut(label)));
        Self {
            severity: diagnostic.severity,
            message: cut(&diagnostic.message),
            help: diagnostic.help.as_deref().map(cut),
            place: Place::new(diagnostic.span, sources),
            related: related.collect(),
            missing_tag: diagnostic.missing_tag,
        }
    }

    /// A problem with a file as a whole, such as one that is missing.
    pub(crate) fn in_file(severity: Severity, file: &str, message: &str, help: &str) -> Self {
        let place = Place::whole(file);
        Self {
            severity,
            message: cut(message),
            help: Some(cut(help)),
            place,
            related: Vec::new(),
            missing_tag: None,
        }
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The file's path from the game's folder.
    pub fn file(&self) -> &str {
        &self.place.file
    }

    /// The line, from 1. A problem with a whole file is at its start.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// The column, from 1, in characters.
    pub fn column(&self) -> usize {
        self.place.column
    }

    /// What is wrong. The wording may change from release to release.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to try.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The line at fault, made printable, and the bytes of it to underline.
    pub(crate) fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.place.excerpt.as_ref().map(|excerpt| (excerpt.text.as_str(), excerpt.underlined.clone()))
    }

    /// One line of JSON with `severity`, `file`, `line`, `column`, `message` and `help`, and the `related` places.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage check`"))]
    pub(crate) fn to_json(&self) -> String {
        let related = self.related.iter().map(|(place, label)| {
            serde_json::json!({ "file": &*place.file, "line": place.line, "column": place.column, "message": label })
        });
        let json = serde_json::json!({
            "severity": if self.severity == Severity::Error { "error" } else { "warning" },
            "file": self.file(),
            "line": self.line(),
            "column": self.column(),
            "message": self.message,
            "help": self.help,
            "related": related.collect::<Vec<_>>(),
        });
        escape_unprintable(&json.to_string())
    }

    /// Several lines for a terminal, with the place underlined. There is no line end after the last.
    pub(crate) fn render(&self, color: bool) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(printable(&self.message));
        let mut groups = vec![self.place.show(Group::with_title(title), AnnotationKind::Primary)];
        for (place, label) in &self.related {
            let title = Level::NOTE.secondary_title(printable(label));
            groups.push(place.show(Group::with_title(title), AnnotationKind::Context));
        }
        if let Some(help) = &self.help {
            groups.push(Group::with_title(Level::HELP.secondary_title(printable(help))));
        }
        let rendered = if color { Renderer::styled() } else { Renderer::plain() }.render(&groups);
        let places = [&self.place].into_iter().chain(self.related.iter().map(|(place, _)| place));
        places.fold(rendered, |rendered, place| place.with_true_column(rendered))
    }
}

/// Several lines as the command prints them, with the place underlined. There is no line end after the last.
impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(false))
    }
}

impl std::error::Error for Problem {}

/// Why something was refused: one [`Problem`] or more, in the order of their files and lines.
#[derive(Clone, PartialEq, Eq)]
pub struct Problems(pub(crate) Vec<Problem>);

impl std::ops::Deref for Problems {
    type Target = [Problem];

    fn deref(&self) -> &[Problem] {
        &self.0
    }
}

/// Each problem, with a blank line between them.
impl fmt::Display for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

/// The same as `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{self}")
    }
}

impl std::error::Error for Problems {}

impl Place {
    fn whole(file: &str) -> Self {
        Self { file: file.into(), line: 1, column: 1, excerpt: None }
    }

    fn new(span: Span, sources: &Sources) -> Self {
        let Some(file) = sources.try_get(span.file) else { return Self::whole("") };
        let (line, column) = file.line_column(span.start);
        let range = file.range(span);
        let excerpt = file.line_range(line).filter(|_| !file.text.is_empty()).map(|line| {
            let start = range.start.min(line.end);
            Excerpt::new(&file.text[line.start..start], &file.text[start..line.end], range.len())
        });
        Self { file: file.path.clone(), line, column, excerpt }
    }

    fn show<'a>(&'a self, group: Group<'a>, kind: AnnotationKind) -> Group<'a> {
        let path = printable(&self.file);
        let Some(Excerpt { text, underlined }) = &self.excerpt else {
            return group.element(Origin::path(path));
        };
        let snippet = Snippet::source(text).path(path).line_start(self.line);
        group.element(snippet.annotation(kind.span(underlined.clone())))
    }

    /// The renderer counts columns in the excerpt, which is wrong for a line that was cut.
    fn with_true_column(&self, rendered: String) -> String {
        let Some(Excerpt { text, underlined }) = &self.excerpt else {
            // With no line to show, the margin is drawn empty and out of line.
            return rendered.replacen("\n--> ", "\n --> ", 1).replacen("\n |\n", "\n", 1);
        };
        let at = |column: usize| format!("{}:{}:{column}\n", printable(&self.file), self.line);
        rendered.replacen(&at(text[..underlined.start].chars().count() + 1), &at(self.column), 1)
    }
}

impl Excerpt {
    /// From a line that is split at the place, of which `length` bytes are at fault.
    fn new(before: &str, after: &str, length: usize) -> Self {
        let from = before.char_indices().nth_back(BEFORE).map_or(0, |(at, _)| at);
        let to = after.char_indices().nth(AFTER).map_or(after.len(), |(at, _)| at);
        let (fault, rest) = after[..to].split_at(length.min(to));
        let mut text = String::from(if from > 0 { "..." } else { "" });
        text += &printable(&before[from..]);
        let start = text.len();
        text += &printable(fault);
        let underlined = start..text.len();
        text += &printable(rest);
        text += if to < after.len() { "..." } else { "" };
        Self { text, underlined }
    }
}

/// Takes the middle out of a text that is too long.
fn cut(text: &str) -> String {
    let head = text.char_indices().nth(LONGEST_MESSAGE / 2);
    match (head, text.char_indices().nth_back(LONGEST_MESSAGE / 2)) {
        (Some((head, _)), Some((tail, _))) if head < tail => format!("{}...{}", &text[..head], &text[tail..]),
        _ => text.to_owned(),
    }
}

/// JSON must escape only the first 32 control characters, but it is printed on terminals too.
fn escape_unprintable(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for (character, shown) in json.chars().zip(printable(json).chars()) {
        if character == shown {
            escaped.push(character);
        } else {
            escaped += &format!("\\u{:04x}", u32::from(character));
        }
    }
    escaped
}
