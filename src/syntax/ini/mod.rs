//! The INI dialect, line by line. A bad line is reported and the next one is read as usual.

mod line;
mod statements;
mod value;

use std::ops::Range;

use super::builder::{Builder, TableId};
use super::key::{self, Path, Position};
use super::signs::{Opener, starts_with_comment, trim};
use super::statement::Recorder;
use crate::diagnostic::Diagnostic;
use crate::source::Name;
use line::{Line, Lines, Shape};

/// The keys whose values are text, where brackets and apostrophes mean nothing.
const TEXT_KEYS: [Name; 6] = names(["text", "title", "文字", "文本", "標題", "标题"]);

/// The tables whose keys are the author's own names, even `text` and `title`.
const OWN_NAMES: [Name; 12] = names([
    "var",
    "vars",
    "變數",
    "变量",
    "全域變數",
    "全局变量",
    "scripts",
    "腳本",
    "脚本",
    "input",
    "輸入",
    "输入",
]);

const fn names<const N: usize>(spellings: [&str; N]) -> [Name; N] {
    let mut names = [Name(0); N];
    let mut at = 0;
    while at < N {
        names[at] = Name::exact(spellings[at]);
        at += 1;
    }
    names
}

struct Parser<'a, 'b> {
    builder: &'b mut Builder<'a>,
    /// Only editors ask for one.
    recorder: Option<&'b mut Recorder>,
    text: &'a str,
    lines: Lines<'a>,
    /// `None` under a bad section name: keys there are read and dropped.
    section: Option<TableId>,
    in_scripts: bool,
    /// Whether free text here may be a title.
    at_top: bool,
    /// How far the search for a closing bracket has gone in vain. Searching there again would be quadratic.
    searched_to: usize,
}

/// Reads a scene, or with `in_scripts` a file of named scripts.
pub(super) fn parse(builder: &mut Builder, in_scripts: bool, recorder: Option<&mut Recorder>) {
    let text: &str = builder.text;
    let section = Some(TableId::ROOT);
    let mut parser = Parser {
        builder,
        recorder,
        text,
        lines: Lines::new(text),
        section,
        in_scripts,
        at_top: true,
        searched_to: 0,
    };
    while let Some(line) = parser.lines.next() {
        let shape = line.shape(text);
        parser.record_line(&line, &shape);
        match shape {
            Shape::Comment => {}
            Shape::Section { name, rest } => parser.section(name, rest),
            Shape::Pair { key, value } => parser.pair(&line, key, value),
            Shape::UnclosedSection(opener) => {
                parser.unclosed(opener);
                parser.open(opener.range().end..line.range.end);
            }
            Shape::Unclosed(opener) if !parser.at_top || parser.in_scripts => parser.unclosed(opener),
            Shape::Unclosed(_) | Shape::Other => parser.stray(line.range),
        }
    }
}

impl Parser<'_, '_> {
    fn section(&mut self, name: Range<usize>, rest: Range<usize>) {
        if !rest.is_empty() && !starts_with_comment(&self.text[rest.clone()]) {
            let help = "put each key on a line of its own, and `#` before a comment";
            self.builder.error(rest, "unexpected text after the section's name", help);
        }
        if self.text[name.clone()].starts_with('[') {
            self.builder.error(name, "a section has one pair of brackets", "write it as `[name]`");
            (self.section, self.at_top) = (None, false);
        } else {
            self.open(name);
        }
    }

    fn open(&mut self, name: Range<usize>) {
        (self.section, self.at_top) = (None, false);
        if trim(self.text, name.clone()).is_empty() {
            return self.builder.error(name, "this section has no name", "name the actor, as in `[hero]`");
        }
        self.section = key::split(self.builder, name, Position::Section).and_then(|mut path| {
            let last = path.pop()?;
            let parent = self.builder.descend(TableId::ROOT, path)?;
            self.builder.open(parent, last)
        });
    }

    fn pair(&mut self, line: &Line, key: Range<usize>, value: Range<usize>) {
        self.at_top &= !self.in_scripts;
        let Some(mut path) = key::split(self.builder, key, Position::Key) else { return };
        let below = self.value_below(line, &value);
        let value = below.as_ref().map_or(value, |below| below.range.clone());
        let start = value.start;
        let value = if self.is_text(&path) { self.text_value(line, value) } else { self.value(line, value) };
        self.record_value(start, &value);
        if let Some(key) = path.pop()
            && let Some(table) = self.section.and_then(|section| self.builder.descend(section, path))
        {
            self.builder.set(table, key, value);
        }
    }

    fn is_text(&self, path: &Path) -> bool {
        let mut inside_out = path.iter().rev().map(|word| word.name);
        if self.in_scripts || !inside_out.next().is_some_and(|key| TEXT_KEYS.contains(&key)) {
            return false;
        }
        let owner = inside_out.next().or_else(|| self.builder.name(self.section?));
        owner.is_none_or(|owner| !OWN_NAMES.contains(&owner))
    }

    fn unclosed(&mut self, opener: Opener) {
        self.builder.error(opener.range(), opener.message(), opener.help());
    }

    /// A line that is neither a section nor a key.
    fn stray(&mut self, range: Range<usize>) {
        let help = hint(&self.text[range.clone()], self.at_top);
        let span = self.builder.span(range);
        let problem = match (self.at_top, self.in_scripts) {
            (true, false) => Diagnostic::warning(span, "text above the first section is ignored"),
            (true, true) => Diagnostic::warning(span, "text above the first script is ignored"),
            (false, _) => Diagnostic::error(span, "this line is not `key = value` or a `[section]`"),
        };
        self.builder.problems.push(problem.help(help));
    }
}

fn hint(line: &str, at_top: bool) -> String {
    let colon = line.split_once([':', '：']).filter(|(key, _)| line::is_plain_key(key.trim()));
    match colon {
        _ if line.starts_with("//") || line.starts_with("/*") => "a comment starts with `#`".to_owned(),
        Some((key, value)) if !at_top || key.trim().eq_ignore_ascii_case("include") => {
            format!("write `=` in place of the colon: `{} = {}`", key.trim(), value.trim())
        }
        _ if at_top => "start the line with `#` to make it a comment".to_owned(),
        _ if line.starts_with(['=', '＝']) => "put the key's name before the `=`".to_owned(),
        _ if line.starts_with([',', '+', '，', '＋']) => {
            "to continue a value, put the `,` or `+` at the end of the line above".to_owned()
        }
        _ if line.ends_with([']', '］', '】']) && !line.contains(['[', '［', '【']) => {
            "a section's name starts with `[`".to_owned()
        }
        _ => {
            "write `key = value`; to continue a value, end the line above with `,`; a comment starts with `#`"
                .to_owned()
        }
    }
}
