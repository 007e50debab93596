//! Shows a game's errors in its window, over the scene that is still playing.

use std::sync::Arc;

use super::painter::{ACCENT, ALARM, PLAIN, QUIET};
use crate::assets::{Font, Layout, Sprite, TextStyle};
use crate::diagnostic::{Problem, Severity, printable};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{DrawList, Filter, Paint};

/// The colour of a window that has no scene yet.
pub const BACKDROP: Color = Color::rgba(30, 26, 32, 255);
const SHADE: Color = Color::rgba(30, 26, 32, 238);
const CODE_BACK: Color = Color::rgba(255, 255, 255, 22);

/// In pixels of an ordinary screen. Chinese letters are sharpest at this size.
const TEXT_SIZE: f64 = 16.0;
const MARGIN: f64 = 12.0;

/// No window can show more errors than this.
const MOST_KEPT: usize = 20;

/// Why there are errors to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// There is no scene to play.
    #[default]
    CannotStart,
    EditRejected,
    /// A script has failed while the game ran.
    ScriptFailed,
}

#[derive(Default)]
pub struct Panel {
    cause: Cause,
    errors: Vec<Problem>,
    count: usize,
    /// As last laid out, and for which frame size and density.
    page: Option<(Vec2, f64, Page)>,
}

impl Panel {
    /// For a game that starts again. The errors in its files stay.
    pub fn forget_failures(&mut self) {
        if self.cause == Cause::ScriptFailed {
            *self = Self::default();
        }
    }

    /// Shows the errors of a load in place of any others. A good load leaves nothing to show.
    pub fn replace(&mut self, cause: Cause, problems: &[Problem]) {
        *self = Self { cause, ..Self::default() };
        problems.iter().for_each(|problem| self.push(problem));
    }

    /// Adds the failure of a running script, unless the files have errors, which come first.
    pub fn add_failure(&mut self, problem: &Problem) {
        if self.count == 0 || self.cause == Cause::ScriptFailed {
            self.cause = Cause::ScriptFailed;
            self.push(problem);
        }
    }

    /// Draws over what is in the list, at `density` frame pixels for each pixel of an ordinary screen.
    pub fn draw(&mut self, list: &mut DrawList, density: f64) {
        if self.count == 0 {
            return;
        }
        let size = Vec2::new(list.width().into(), list.height().into());
        let kept = self.page.take().filter(|kept| (kept.0, kept.1) == (size, density));
        let page = kept.map_or_else(|| self.lay_out(size, density), |kept| kept.2);
        let is_alone = self.cause == Cause::CannotStart;
        page.draw(list, if is_alone { 0.0 } else { (size.y - page.height).max(0.0) });
        self.page = Some((size, density, page));
    }

    fn push(&mut self, problem: &Problem) {
        if problem.severity() == Severity::Error {
            self.count += 1;
            if self.errors.len() < MOST_KEPT {
                self.errors.push(problem.clone());
            }
            self.page = None;
        }
    }

    /// The first error, and as many more as leave half of a playing scene in sight.
    fn lay_out(&self, size: Vec2, density: f64) -> Page {
        let most_height = if self.cause == Cause::CannotStart { size.y } else { size.y / 2.0 };
        // A small window gets smaller letters.
        let unit = density.min(size.x / 400.0).min(size.y / 240.0).max(0.6);
        let mut page = Page { width: size.x, height: (MARGIN * unit).round(), unit, pieces: Vec::new() };
        page.paragraph(&self.heading(), ALARM);
        for (number, error) in self.errors.iter().enumerate() {
            let before = (page.pieces.len(), page.height);
            page.error(error);
            if number > 0 && page.height + 3.0 * MARGIN * unit > most_height {
                page.pieces.truncate(before.0);
                page.height = before.1;
                page.paragraph(&format!("… and {} more in the terminal", self.count - number), QUIET);
                break;
            }
        }
        page.height += (MARGIN * unit).round();
        page
    }

    fn heading(&self) -> String {
        let errors = if self.count == 1 { "1 error".to_owned() } else { format!("{} errors", self.count) };
        match self.cause {
            Cause::CannotStart => format!("{errors}. The game starts when you save a fix."),
            Cause::EditRejected => format!("{errors}. The last good scene is still playing."),
            Cause::ScriptFailed => format!("{errors} while running. The rest of the game goes on."),
        }
    }
}

enum Piece {
    Text(Vec2, Arc<Sprite>),
    Bar(Rect, Color),
}

/// Pieces laid out from the top down, in frame pixels.
struct Page {
    width: f64,
    height: f64,
    unit: f64,
    pieces: Vec<Piece>,
}

impl Page {
    fn error(&mut self, error: &Problem) {
        self.height += (MARGIN * self.unit / 2.0).round();
        self.paragraph(&format!("{}, line {}", error.file(), error.line()), QUIET);
        self.paragraph(error.message(), PLAIN);
        if let Some((line, fault)) = error.excerpt() {
            self.excerpt(&line[..fault.start], &line[fault.clone()], &line[fault.end..]);
        }
        if let Some(help) = error.help() {
            self.paragraph(help, ACCENT);
        }
    }

    fn paragraph(&mut self, text: &str, color: Color) {
        let layout = self.layout(&printable(text), Some(self.width - 2.0 * self.margin()));
        self.write(&layout, self.margin(), color);
    }

    /// A line of the file with the fault underlined. Its start gives way if the fault would be out of sight.
    fn excerpt(&mut self, before: &str, fault: &str, after: &str) {
        // A layout leaves out the spaces at its end, so each is measured with a mark after it.
        let mark = self.layout("|", None).size().x;
        let width_of = |text: &str| self.layout(&format!("{text}|"), None).size().x - mark;
        let mut tails = before.char_indices().map(|(at, _)| &before[at..]);
        let tail = tails.find(|tail| width_of(tail) < self.width / 2.0).unwrap_or("");
        let before = if tail.len() < before.len() { format!("…{tail}") } else { tail.to_owned() };

        let layout = self.layout(&format!("{before}{fault}{after}"), None);
        let (left, height, thick) = (self.margin() * 1.5, layout.size().y.ceil(), (2.0 * self.unit).round());
        let back = Rect::new(
            Vec2::new(self.margin(), self.height),
            Vec2::new(self.width - 2.0 * self.margin(), height + thick),
        );
        let start = Vec2::new((left + width_of(&before)).round(), self.height + height - thick);
        let underline = Rect::new(start, Vec2::new(width_of(fault).max(4.0 * thick).round(), thick));
        self.pieces.extend([Piece::Bar(back, CODE_BACK), Piece::Bar(underline, ALARM)]);
        self.write(&layout, left, PLAIN);
        self.height += thick;
    }

    fn layout(&self, text: &str, wrap: Option<f64>) -> Layout {
        Font::builtin().layout(text, &TextStyle { size: TEXT_SIZE * self.unit, wrap, ..TextStyle::default() })
    }

    fn write(&mut self, layout: &Layout, left: f64, color: Color) {
        let (sprite, offset) = layout.rasterize(1.0, color, Color::CLEAR, layout.characters());
        self.pieces.push(Piece::Text(Vec2::new(left.round(), self.height) + offset, Arc::new(sprite)));
        self.height += layout.size().y.ceil();
    }

    fn margin(&self) -> f64 {
        (MARGIN * self.unit).round()
    }

    fn draw(&self, list: &mut DrawList, top: f64) {
        let at = |place: Vec2| Affine::new(place + Vec2::new(0.0, top), 0.0, Vec2::new(1.0, 1.0));
        let bar = |list: &mut DrawList, area: Rect, color: Color| {
            list.rect(&at(area.centre()), area.size(), color.into())
        };
        bar(list, Rect::new(Vec2::ZERO, Vec2::new(self.width, self.height)), SHADE);
        bar(list, Rect::new(Vec2::ZERO, Vec2::new(self.width, (3.0 * self.unit).round())), ALARM);
        for piece in &self.pieces {
            match piece {
                Piece::Text(place, sprite) => {
                    list.sprite(&at(*place), sprite, Paint::default(), Filter::Nearest)
                }
                Piece::Bar(area, color) => bar(list, *area, *color),
            }
        }
    }
}
