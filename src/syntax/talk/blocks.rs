//! Nests a talk's lines by their indentation.
//!
//! A line belongs to the nearest choice or branch above it that is indented less. Nothing else about indentation
//! matters, so uneven spaces and the indented paragraphs of Chinese prose are no mistake.

use std::iter::Peekable;
use std::sync::Arc;

use super::{Block, Branch, Line, LineKind, Section, lines};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{FileId, Span};
use crate::syntax::Word;

/// How deep choices and branches may nest.
const NESTING_LIMIT: usize = 64;

/// As many of a file's talks as can be read, whatever its mistakes.
pub fn parse(file: FileId, text: &Arc<str>, problems: &mut Diagnostics) -> Vec<Section> {
    let lines = lines(file, text, problems).into_iter().peekable();
    let mut parser = Parser { lines, problems, last: Span::default() };
    parser.skip_to_first_head();
    let mut sections = Vec::new();
    while let Some(Line { kind: LineKind::Head(head), span, .. }) = parser.lines.next() {
        let body = parser.blocks(None, 0);
        if head.text().is_empty() {
            parser.error(span, "this talk has no name", "write it like `== master`");
        } else {
            sections.push(Section {
                head: Word::new(head.text(), head.span()),
                body,
                span: head.span().to(parser.last),
            });
        }
    }
    sections
}

struct Parser<'a> {
    lines: Peekable<std::vec::IntoIter<Line>>,
    problems: &'a mut Diagnostics,
    /// The latest line that is no head.
    last: Span,
}

/// `? …` lines that follow one another, each with whether it starts with `else`.
type Row = Vec<(Branch, bool)>;

impl Parser<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.problems.push(Diagnostic::error(span, message).help(help));
    }

    /// The next line of this talk, if it is indented further than `parent`.
    fn next_under(&mut self, parent: Option<usize>) -> Option<Line> {
        let line = self.lines.next_if(|line| {
            !matches!(line.kind, LineKind::Head(_)) && parent.is_none_or(|parent| line.indent > parent)
        })?;
        self.last = line.span;
        Some(line)
    }

    /// Words alone may be a title, as above a scene's first section. Anything else was meant to be played.
    fn skip_to_first_head(&mut self) {
        let stray: Vec<Line> = std::iter::from_fn(|| self.next_under(None)).collect();
        let is_title = |line: &&Line| matches!(&line.kind, LineKind::Say(speech) if speech.speaker.is_none());
        let (message, help) = (
            "this line belongs to no talk",
            "begin one above it, as in `== master`; a comment starts with `#`",
        );
        match (stray.iter().find(|line| !is_title(line)), stray.first()) {
            (Some(line), _) => self.error(line.span, message, help),
            (None, Some(line)) => self.problems.push(Diagnostic::warning(line.span, message).help(help)),
            (None, None) => {}
        }
    }

    fn blocks(&mut self, parent: Option<usize>, depth: usize) -> Vec<Block> {
        let (mut blocks, mut row) = (Vec::new(), Row::new());
        let mut after_jump = false;
        while let Some(Line { indent, span, kind }) = self.next_under(parent) {
            if std::mem::replace(&mut after_jump, matches!(kind, LineKind::Jump(_))) {
                let problem =
                    Diagnostic::warning(span, "this is never reached: the jump above it does not come back");
                self.problems
                    .push(problem.help("write `> name` in place of `-> name` to come back afterwards"));
            }
            if !matches!(kind, LineKind::If(_) | LineKind::Else(_)) {
                end_row(&mut row, &mut blocks);
            }
            match kind {
                LineKind::Head(_) => {}
                LineKind::Say(speech) => blocks.push(Block::Say(speech)),
                LineKind::Steps(steps) => blocks.push(Block::Steps(steps)),
                LineKind::Jump(target) if target.text().is_empty() => {
                    self.error(span, "this jump has no name", "write it like `-> farewell`")
                }
                LineKind::Jump(target) => blocks.push(Block::Jump(target)),
                LineKind::Choice(choice) => {
                    if choice.words.text().is_empty() {
                        self.error(span, "this choice has no words", "write it like `* Yes. (if gold > 0)`");
                    }
                    let choice = (choice, self.under(indent, span, depth));
                    match blocks.last_mut() {
                        Some(Block::Choices(choices)) => choices.push(choice),
                        _ => blocks.push(Block::Choices(vec![choice])),
                    }
                }
                LineKind::If(condition) => {
                    let body = self.under(indent, span, depth);
                    let is_followed_by_else =
                        self.lines.peek().is_some_and(|it| matches!(it.kind, LineKind::Else(_)));
                    if body.is_empty() && !is_followed_by_else && depth < NESTING_LIMIT {
                        let help = "indent the lines that depend on it; if these are words, start the line with `\\`";
                        self.error(span, "nothing is indented under this branch", help);
                    }
                    row.push((Branch { condition: Some(condition), span, body }, false));
                }
                LineKind::Else(condition) => {
                    let is_last = condition.is_none();
                    let branch = Branch { condition, span, body: self.under(indent, span, depth) };
                    if row.is_empty() {
                        self.error(
                            span,
                            "this `else` follows no branch",
                            "put it below a `? condition`, indented as far",
                        );
                    } else if branch.body.is_empty() && depth < NESTING_LIMIT {
                        self.error(
                            span,
                            "nothing is indented under this branch",
                            "indent the lines that depend on it",
                        );
                    }
                    row.push((branch, true));
                    if is_last {
                        end_row(&mut row, &mut blocks);
                    }
                }
            }
        }
        end_row(&mut row, &mut blocks);
        blocks
    }

    /// What is indented under the choice or branch at `span`.
    fn under(&mut self, indent: usize, span: Span, depth: usize) -> Vec<Block> {
        if depth < NESTING_LIMIT {
            return self.blocks(Some(indent), depth + 1);
        }
        let message = format!("choices and branches nest deeper than the limit of {NESTING_LIMIT}");
        self.error(span, message, "move the inner part to a talk of its own, and jump there with `->`");
        while self.next_under(Some(indent)).is_some() {}
        Vec::new()
    }
}

/// A row with an `else` in it is one decision. Without one, each condition is tested by itself.
fn end_row(row: &mut Row, blocks: &mut Vec<Block>) {
    let has_else = row.iter().any(|(_, is_else)| *is_else);
    let branches = row.drain(..).map(|(branch, _)| branch);
    if has_else {
        blocks.push(Block::Branches(branches.collect()));
    } else {
        blocks.extend(branches.map(|branch| Block::Branches(vec![branch])));
    }
}
