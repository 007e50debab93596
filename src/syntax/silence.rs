//! The comment `# no warning`, with which an author says that a line is meant as it stands.
//!
//! At the end of a line it silences that line. Alone on a line it silences the next key, with all the lines of its
//! value, since a long string of TOML has no room for a comment. On a line that names another file it silences that
//! file too, since a map has no comments at all.

use std::ops::Range;

use super::{is_scene_file, parse_statements};
use crate::diagnostic::{Diagnostics, Severity};
use crate::source::{FileId, SourceFile, Sources, Span, fold};

/// What the comment starts with. A reason may follow.
const PHRASES: [&str; 4] = ["no warning", "no-warning", "不警告", "忽略警告"];

/// The silenced parts of one file.
struct Silenced<'a> {
    file: &'a SourceFile,
    /// In order. One includes the place just after its last character.
    ranges: Vec<Range<usize>>,
}

/// Removes the warnings that a comment silences, at their own place or at one of their related places.
pub fn drop_silenced(problems: &mut Diagnostics, sources: &Sources) {
    if problems.iter().all(|problem| problem.severity == Severity::Error) {
        return;
    }
    let files: Vec<Silenced<'_>> = sources.files().map(Silenced::of).collect();
    let covers =
        |span: Span| files.get(span.file.0 as usize).is_some_and(|file| file.covers(span.start as usize));
    let mut named = std::collections::HashMap::new();
    let mut is_named = |id: FileId| {
        *named.entry(id).or_insert_with(|| {
            let path = sources.try_get(id).map_or("", |file| &*file.path);
            files.iter().any(|other| *other.file.path != *path && other.names(path))
        })
    };
    problems.drop_warnings(|warning| {
        covers(warning.span)
            || warning.related.iter().any(|(span, _)| covers(*span))
            || is_named(warning.span.file)
    });
}

impl<'a> Silenced<'a> {
    fn of(file: &'a SourceFile) -> Self {
        let (mut ranges, mut is_next_silenced) = (Vec::new(), false);
        let mut values: Option<Vec<Range<usize>>> = None;
        for line in (1..).map_while(|number| file.line_range(number)) {
            let text = &file.text[line.clone()];
            let comment = silencing_comment(text);
            if comment.is_some_and(|at| text[..at].trim().is_empty()) {
                ranges.push(line);
                is_next_silenced = true;
            } else if is_next_silenced && !is_blank_or_comment(text) {
                let values = values.get_or_insert_with(|| value_ranges(file));
                let begun = &values[..values.partition_point(|value| value.start <= line.end)];
                ranges.push(line.start..begun.last().map_or(line.end, |value| value.end.max(line.end)));
                is_next_silenced = false;
            } else if comment.is_some() && ranges.last().is_none_or(|last: &Range<usize>| last.end < line.end)
            {
                ranges.push(line);
            }
        }
        Self { file, ranges }
    }

    fn covers(&self, at: usize) -> bool {
        let begun = &self.ranges[..self.ranges.partition_point(|range| range.start <= at)];
        begun.last().is_some_and(|range| at <= range.end)
    }

    /// Whether a silenced line has the name of the file at this path.
    fn names(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        self.ranges.iter().filter_map(|range| self.file.text.get(range.clone())).any(|line| {
            let starts_word =
                |(at, _): (usize, &str)| !line[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_');
            !name.is_empty() && line.match_indices(name).any(starts_word)
        })
    }
}

fn value_ranges(file: &SourceFile) -> Vec<Range<usize>> {
    let statements =
        if is_scene_file(&file.path) { parse_statements(&file.path, &file.text) } else { Vec::new() };
    statements.iter().filter_map(|statement| statement.value()).collect()
}

fn is_blank_or_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with(['#', ';', '＃', '；']) || line.starts_with("//")
}

/// Where the comment starts, if a line has one that silences. The comment signs of all the languages will do.
fn silencing_comment(line: &str) -> Option<usize> {
    let (sign, _) = line.rmatch_indices(['#', ';', '＃', '；', '/', '*']).find(|&(at, sign)| {
        let is_comment = !matches!(sign, "/" | "*") || line[..at].ends_with('/');
        let words = line[at + sign.len()..].trim_start();
        let words = fold(&words[..words.floor_char_boundary(32)]);
        is_comment && PHRASES.iter().any(|phrase| words.starts_with(phrase))
    })?;
    let (before, after) = line.split_at(sign);
    let quotes = before.matches('"').count() - before.matches("\\\"").count();
    let is_in_text = quotes % 2 == 1 && after.contains('"');
    (!is_in_text).then(|| before.trim_end_matches('/').len())
}
