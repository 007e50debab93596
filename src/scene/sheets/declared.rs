//! Reads the `[sheet.NAME]` sections.

use std::cell::RefCell;
use std::sync::Arc;

use super::clips::{MOST_FRAMES, too_many_frames};
use super::points::Point;
use super::sheet::{Grid, Layout, Sheet};
use crate::diagnostic::Diagnostic;
use crate::scene::outline::{Outline, Setting};
use crate::scene::sections::fold;
use crate::scene::{Asset, LibraryBuilder};
use crate::script::{Compiler, Expr, FileKind, Form, Kind, Spellings, Value, choose};
use crate::source::{NameMap, Span};
use crate::syntax::Word;

/// The keys of a sheet. The last two begin dotted keys.
pub const KEYS: &[&str] = &[
    "from 繼承 继承",
    "frame 影格 帧 幀",
    "margin 邊距 边距",
    "spacing 間距 间距",
    "transparent 透明色",
    "clip 片段",
    "point 定位點 定位点",
];
const MOST_SIDE: f64 = 16_384.0;

/// Compiles lines whose values must be known before the game runs.
pub(super) struct Fixed<'a, 'c> {
    pub compiler: &'a mut Compiler<'c>,
    /// The globals that they may use.
    pub known: &'a NameMap<Value>,
    /// How many frames all clips have so far, with inherited ones counted for each heir.
    pub frames: usize,
}

/// Puts the declared sheets in the library. Each may inherit from one above it.
pub fn declare(
    outline: &Outline,
    compiler: &mut Compiler<'_>,
    known: &NameMap<Value>,
    builder: &RefCell<LibraryBuilder<'_, '_>>,
) {
    let mut fixed = Fixed { compiler, known, frames: 0 };
    for (word, lines) in &outline.sheets {
        let lines = lines.iter().map(|&line| &outline.settings[line as usize]);
        let mut lines: Vec<(&str, &Setting)> =
            lines.filter_map(|line| Some((fixed.key(&line.key)?, line))).collect();
        lines.sort_by_key(|(key, _)| KEYS.iter().position(|known| Spellings(known).is(key)));
        let mut sheet = Sheet::default();
        for (key, line) in lines {
            match key {
                "from" => sheet = fixed.base(line, builder).unwrap_or_default(),
                "clip" => fixed.clip(&mut sheet, line),
                "point" => {
                    let path = line.key.text.split_once('.').map_or("", |(_, path)| path);
                    sheet.points.extend(Point::read(path, line, &mut fixed));
                }
                "transparent" => {
                    sheet.transparent = fixed.line(line, Kind::Color).and_then(|it| it.as_color())
                }
                _ => fixed.grid(&mut sheet, key, line),
            }
        }
        sheet.name = word.text.clone();
        builder.borrow_mut().library.shelf.declare(Arc::new(sheet));
    }
}

impl Fixed<'_, '_> {
    pub fn error<T>(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.compiler.problems.push(Diagnostic::error(span, message).help(help));
        None
    }

    pub fn line(&mut self, line: &Setting, kind: Kind) -> Option<Value> {
        let expr = self.compiler.formula(&line.value, kind).expr;
        self.value(&expr, kind)
    }

    /// Nothing if it has been reported.
    pub fn value(&mut self, expr: &Expr, kind: Kind) -> Option<Value> {
        match fold(expr, self.known).map(|value| kind.coerce(value?)) {
            Some(Ok(value)) => Some(value),
            Some(Err(failure)) => {
                self.compiler.problems.push(failure.at(expr.span).into_diagnostic());
                None
            }
            None if matches!(expr.form, Form::Invalid) => None,
            None => self.error(
                expr.span,
                "this value must be known before the game runs",
                "use plain numbers, or vars of `[vars]` that are",
            ),
        }
    }

    /// The English name of a line's key.
    fn key(&mut self, word: &Word) -> Option<&'static str> {
        let (head, is_dotted) =
            word.text.split_once('.').map_or((&*word.text, false), |(head, _)| (head, true));
        let Some(key) = choose(KEYS, head).map(|at| Spellings(KEYS[at]).first()) else {
            let problem = Diagnostic::error(word.span, format!("a sheet has no key `{head}`")).help(
                "a sheet is a layout, with `frame`, `margin`, `spacing` and `clip.NAME`; `image` goes on the actor",
            );
            self.compiler
                .problems
                .push(problem.suggest(head, KEYS.iter().flat_map(|key| Spellings(key).all())));
            return None;
        };
        match (key, is_dotted) {
            ("clip", false) => {
                self.error(word.span, "this clip has no name", "write `clip.walk = frames(0..7)`")
            }
            ("point", false) => self.error(word.span, "this point has no name", "write `point.hand = 12, 4`"),
            ("clip" | "point", true) | (_, false) => Some(key),
            _ => self.error(word.span, format!("`{head}` is set whole"), format!("write `{head} = …`")),
        }
    }

    fn base(&mut self, line: &Setting, builder: &RefCell<LibraryBuilder<'_, '_>>) -> Option<Sheet> {
        let name = self.line(line, Kind::File(FileKind::Sheet))?;
        let builder = builder.borrow();
        let Asset::Sheet(base) = builder.library.get(FileKind::Sheet, name.as_text()?)? else {
            return None;
        };
        let runs = base.clips.iter().flat_map(|clip| &clip.runs);
        self.frames += runs.count() + base.cells.len() + base.points.len() + base.slices.len();
        if self.frames > MOST_FRAMES {
            self.compiler.problems.push(too_many_frames(line.value.span()));
            return None;
        }
        Some((**base).clone())
    }

    /// `frame`, `margin` or `spacing`.
    fn grid(&mut self, sheet: &mut Sheet, key: &str, line: &Setting) {
        let least = if key == "frame" { 1.0 } else { 0.0 };
        let fits = |side: f64| (least..=MOST_SIDE).contains(&side) && side.fract() == 0.0;
        let size = self.line(line, Kind::Pair).and_then(|size| size.as_vector()).and_then(|size| {
            if fits(size.x) && fits(size.y) {
                return Some([size.x as u32, size.y as u32]);
            }
            let message = format!("`{key}` takes whole pixels, from {least} up to the limit of 16,384");
            self.error(line.value.span(), message, "write a width and a height, such as `16, 16`")
        });
        // A size that is wrong still makes a grid, so that its clips are checked as they were meant.
        let size = size.unwrap_or([least as u32; 2]);
        match (key, &mut sheet.layout) {
            ("frame", Layout::Grid(grid)) => grid.frame = size,
            ("frame", layout) => *layout = Layout::Grid(Grid { frame: size, ..Grid::default() }),
            ("margin", Layout::Grid(grid)) => grid.margin = size,
            (_, Layout::Grid(grid)) => grid.spacing = size,
            _ => _ = self.error::<()>(line.key.span, format!("`{key}` needs a grid"), "add `frame = 16, 16`"),
        }
    }
}
