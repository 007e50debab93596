//! Reads `clip.NAME.FACING = frames(…)`.

use std::sync::Arc;

use super::declared::Fixed;
use super::sheet::{Cell, DELAY, End, Facing, LEAST_DELAY, Layout, Run, Sheet};
use crate::diagnostic::Diagnostic;
use crate::scene::outline::Setting;
use crate::script::{Choice, Compass, Declaration, Expr, Kind, Parameter, Spellings, Value};
use crate::source::{Name, Span, fold};
use crate::syntax::Written;

/// The most frames of all the declared clips together.
pub(super) const MOST_FRAMES: usize = 1_000_000;

const FRAMES: &str = "frames 影格 帧 幀";
const USAGE: &str = "write `frames(0..7)` or `frames(row=2, columns=0..7, delay=100ms)`";

/// The arguments of `frames`, each with its place.
type Arguments = [Option<(Value, Span)>; 6];

pub fn declaration() -> Declaration {
    let cells =
        Parameter::new("cells 格", Kind::Loose, "Numbers, ranges, or the names of an atlas's frames.");
    Declaration::command(FRAMES, "The frames of a clip.")
        .with(Parameter { rest: true, ..cells })
        .with(Parameter::new("row 橫排 横排 rows", Kind::Any, "A row or several, from 0."))
        .with(Parameter::new("columns 直排 竖排 column", Kind::Any, "A column or several, from 0."))
        .with(Parameter::new("delay 延遲 延迟 delays", Kind::Any, "One time for all frames, or one each."))
        .with(Parameter::new("end 結尾 结尾", Kind::Choice(End::WORDS), "What follows the last frame."))
        .with(Parameter::new("file 檔案 文件", Kind::Name, "What `{animation}` stands for, if not its name."))
}

pub(super) fn too_many_frames(span: Span) -> Diagnostic {
    Diagnostic::error(span, "the clips have more than the limit of 1,000,000 frames between them")
        .help("use shorter ranges")
}

/// The values in lists within lists. Two numbers in round brackets count as a list.
fn flattened(value: &Value, out: &mut Vec<Value>) {
    match value {
        Value::List(list) => list.iter().for_each(|item| flattened(item, out)),
        Value::Vector(pair) => out.extend([pair.x, pair.y].map(Value::Number)),
        _ => out.push(value.clone()),
    }
}

fn items(value: &Value) -> Vec<Value> {
    let mut out = Vec::new();
    flattened(value, &mut out);
    out
}

impl Fixed<'_, '_> {
    pub(super) fn clip(&mut self, sheet: &mut Sheet, line: &Setting) {
        let mut path = line.key.text.splitn(3, '.').skip(1);
        let (name, facing) = (path.next().unwrap_or_default(), path.next());
        let facing = facing.and_then(|word| self.facing(word, line.key.span));
        let arguments = self.arguments(&line.value);
        let file = arguments.as_ref().and_then(|[.., file]| file.as_ref()?.0.as_text().map(Arc::from));
        // A clip with a mistake is still a clip, so that its users are not blamed as well.
        let run = arguments.and_then(|arguments| self.run(sheet, arguments, line.value.span()));
        let run = run.unwrap_or_else(|| Run {
            cells: vec![Cell::Number(0)],
            delays: vec![DELAY],
            ..Run::default()
        });
        match sheet.add(name, facing, Arc::new(run)) {
            Some(clip) => clip.file = file.unwrap_or_else(|| clip.file.clone()),
            None => {
                let message = "this sheet has more than the limit of 65,535 clips";
                self.error::<()>(line.key.span, message, "split it into several sheets");
            }
        }
    }

    pub(super) fn facing(&mut self, word: &str, span: Span) -> Option<Facing> {
        Facing::named(word).or_else(|| {
            let problem = Diagnostic::error(span, format!("`{word}` is not a way to face"))
                .help("after a clip's name comes `left`, `right`, `up`, `down` or one such as `up-left`");
            self.compiler
                .problems
                .push(problem.suggest(word, Compass::WORDS.iter().flat_map(|it| Spellings(it).all())));
            None
        })
    }

    fn arguments(&mut self, written: &Written) -> Option<Arguments> {
        let is_call =
            |text: &str| fold(text).split_once('(').is_some_and(|(head, _)| !head.trim().is_empty());
        let exprs: Vec<Option<Expr>> = match written {
            Written::Text(text, _) if is_call(text.text()) => {
                self.compiler.whole_call(text, &declaration())?
            }
            _ => vec![Some(self.compiler.formula(written, Kind::Any).expr)],
        };
        let (mut arguments, mut is_sound) = (Arguments::default(), true);
        for (argument, expr) in arguments.iter_mut().zip(exprs) {
            *argument = expr.as_ref().and_then(|expr| Some((self.value(expr, Kind::Any)?, expr.span)));
            is_sound &= argument.is_some() == expr.is_some();
        }
        is_sound.then_some(arguments)
    }

    fn run(&mut self, sheet: &Sheet, arguments: Arguments, span: Span) -> Option<Run> {
        let [cells, rows, columns, delay, end, _] = arguments;
        let listed = cells.map(|(cells, _)| items(&cells)).unwrap_or_default();
        let cells = match (listed.is_empty(), rows, columns) {
            (false, None, None) => {
                listed.iter().map(|cell| self.cell(sheet, cell, span)).collect::<Option<_>>()?
            }
            (true, rows, Some(columns)) => self.block(sheet, rows, &columns)?,
            // `frames(0..7, row=2)` can only mean the columns.
            (false, rows @ Some(_), None) => self.block(sheet, rows, &(Value::list(listed).ok()?, span))?,
            (false, ..) => return self.error(span, "this clip gives both frames and `columns`", USAGE),
            (true, Some(_), None) => return self.error(span, "a `row` needs its `columns`", USAGE),
            (true, None, None) => Vec::new(),
        };
        if cells.is_empty() {
            return self.error(span, "this clip has no frames", USAGE);
        }
        self.frames += cells.len();
        if self.frames > MOST_FRAMES {
            self.compiler.problems.push(too_many_frames(span));
            return None;
        }
        let delays =
            delay.map_or(Some(vec![DELAY; cells.len()]), |delay| self.delays(&delay, cells.len()))?;
        let end = end.and_then(|(end, _)| End::named(end.as_text()?)).unwrap_or_default();
        Some(Run { cells, delays, end, passes: None, span: Some(span) })
    }

    fn cell(&mut self, sheet: &Sheet, cell: &Value, span: Span) -> Option<Cell> {
        let Some(name) = cell.as_text() else { return self.index(cell, span).map(Cell::Number) };
        sheet.cell_named(Name::new(name)).map(Cell::Number).or_else(|| {
            let problem = Diagnostic::error(span, format!("this sheet has no frame called `{name}`"))
                .help("frames have names only in a sheet that is `from` an atlas");
            self.compiler.problems.push(problem.suggest(name, sheet.cell_names()));
            None
        })
    }

    fn index(&mut self, value: &Value, span: Span) -> Option<u32> {
        match value.as_number() {
            Some(number @ 0.0..) if number.fract() == 0.0 => Some(number as u32),
            _ => self.error(
                span,
                format!("expected a whole number of 0 or more, found {}", value.describe()),
                "rows, columns and frames count from 0, and `0..7` includes both ends",
            ),
        }
    }

    fn block(
        &mut self,
        sheet: &Sheet,
        rows: Option<(Value, Span)>,
        columns: &(Value, Span),
    ) -> Option<Vec<Cell>> {
        let span = columns.1;
        if !matches!(sheet.layout, Layout::Grid(_)) {
            return self.error(span, "this sheet has no rows and columns", "give it a `frame = 64, 64`");
        }
        let mut indices = |(value, span): &(Value, Span)| {
            items(value).iter().map(|item| self.index(item, *span)).collect::<Option<Vec<u32>>>()
        };
        let (rows, columns) = (rows.as_ref().map_or(Some(vec![0]), &mut indices)?, indices(columns)?);
        if self.frames + rows.len().saturating_mul(columns.len()).min(MOST_FRAMES + 1) > MOST_FRAMES {
            self.compiler.problems.push(too_many_frames(span));
            return None;
        }
        Some(
            rows.iter()
                .flat_map(|&row| columns.iter().map(move |&column| Cell::At { row, column }))
                .collect(),
        )
    }

    fn delays(&mut self, (value, span): &(Value, Span), frames: usize) -> Option<Vec<f64>> {
        let long_enough = |item: &Value| item.as_number().filter(|&delay| delay >= LEAST_DELAY * 0.999);
        let Some(delays) = items(value).iter().map(long_enough).collect::<Option<Vec<f64>>>() else {
            return self.error(*span, "a delay is a time of 1ms or more", "write it like `delay=100ms`");
        };
        if let Ok(bare @ 10.0..) = self.compiler.sources.text(*span).parse::<f64>() {
            let problem = Diagnostic::warning(*span, format!("each frame will show for {bare} seconds"));
            self.compiler
                .problems
                .push(problem.help(format!("write `{bare}ms`, or `{bare}s` if that is meant")));
        }
        match delays.len() {
            1 => Some(vec![delays[0]; frames]),
            count if count == frames => Some(delays),
            count => self.error(
                *span,
                format!("there are {count} delays for {frames} frames"),
                "give one delay for all frames, or one each: `delay=[100ms, 50ms, 50ms]`",
            ),
        }
    }
}
