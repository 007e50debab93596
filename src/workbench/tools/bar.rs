//! The bar along the top of the window: the timeline, what the game is doing, and the tools' keys.

use crate::engine::{InputChange, TRAIL_LEGEND};
use crate::math::{Color, Rect, Vec2};
use crate::workbench::keys::{TOOL_KEYS, Tool};
use crate::workbench::painter::{ACCENT, PLAIN, Painter, QUIET, SHADE};
use crate::workbench::timeline::{ReloadMode, Timeline};

const MARGIN: f64 = 8.0;
/// The height of the strip that holds the timeline.
const STRIP: f64 = 22.0;
const TRACK: Color = Color::rgba(84, 78, 96, 255);
const PLAYED: Color = Color::rgba(110, 130, 220, 255);

/// What the bar shows, beside the timeline itself.
pub struct Status<'a> {
    pub rate: f64,
    pub mode: ReloadMode,
    /// The selected actor's path.
    pub selected: Option<&'a str>,
    pub legend: Legend,
}

/// Which of the trails' colours are in sight, and so are explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legend {
    Hidden,
    PastAndFuture,
    WithOldPaths,
}

/// Where the bar was drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bar {
    pub height: f64,
    track: (f64, f64),
}

impl Bar {
    pub fn draw(painter: &mut Painter<'_>, timeline: &Timeline, status: &Status<'_>) -> Self {
        let (width, margin, strip) =
            (painter.frame_size().x, (MARGIN * painter.unit).round(), (STRIP * painter.unit).round());
        let mut words = Words { pieces: Vec::new(), at: Vec2::new(margin, strip), margin };
        status_texts(timeline, status).iter().for_each(|(text, color)| words.add(painter, &[(text, *color)]));
        words.break_line(painter);
        for key in TOOL_KEYS {
            let does = match key.tool {
                Tool::Pause if timeline.is_paused() => "play".to_owned(),
                Tool::Mode => format!("{}: {}", key.does, status.mode.name()),
                _ => key.does.to_owned(),
            };
            words.add(painter, &[(key.name, PLAIN), (&does, QUIET)]);
        }
        words.break_line(painter);
        let bar = Self { height: words.at.y + margin / 2.0, track: (margin, width - 2.0 * margin) };
        painter.fill(Rect::new(Vec2::ZERO, Vec2::new(width, bar.height)), SHADE);
        bar.draw_track(painter, timeline, strip);
        words.pieces.iter().for_each(|(text, at, color)| _ = painter.write(text, *at, *color));
        bar
    }

    /// The moment under a place in the frame.
    pub fn moment_at(&self, x: f64, timeline: &Timeline) -> u64 {
        let (first, last) = timeline.history.span().into_inner();
        first + (((x - self.track.0) / self.track.1).clamp(0.0, 1.0) * (last - first) as f64).round() as u64
    }

    fn draw_track(&self, painter: &mut Painter<'_>, timeline: &Timeline, strip: f64) {
        let (history, unit) = (&timeline.history, painter.unit);
        let (first, last) = history.span().into_inner();
        let x_of = |moment: u64| {
            (self.track.0 + self.track.1 * moment.saturating_sub(first) as f64 / (last - first).max(1) as f64)
                .round()
        };
        let mut block = |from: f64, to: f64, height: f64, color: Color| {
            let (top, height) = (((strip - height * unit) / 2.0 + unit).round(), (height * unit).round());
            painter.fill(Rect::new(Vec2::new(from, top), Vec2::new(to - from, height)), color);
        };
        block(x_of(first), self.track.0 + self.track.1, 8.0, TRACK);
        let (done, color) = timeline.replayed().map_or((history.now(), PLAYED), |moment| (moment, ACCENT));
        block(x_of(first), x_of(done), 8.0, color);
        // A mark for each press, so that a jump can be found again.
        let presses =
            history.changes_since(first).iter().filter(|(_, change)| matches!(change, InputChange::Press(_)));
        let mut marks: Vec<f64> = presses.map(|&(moment, _)| x_of(moment)).collect();
        marks.dedup();
        marks.into_iter().for_each(|x| block(x, x + unit.ceil(), 4.0, PLAIN));
        history.edits().for_each(|moment| block(x_of(moment), x_of(moment) + 2.0 * unit, 14.0, ACCENT));
        let (knob, half) = (x_of(timeline.target()), (2.0 * unit).round());
        block(knob - half, knob + half, 16.0, PLAIN);
    }
}

fn status_texts(timeline: &Timeline, status: &Status<'_>) -> Vec<(String, Color)> {
    let (now, end) = (timeline.target(), *timeline.history.span().end());
    let doing = match timeline.replayed() {
        Some(moment) => format!("Replaying {}%", (100 * moment / now.max(1)).min(100)),
        None if timeline.is_paused() => "Paused".to_owned(),
        None => "Playing".to_owned(),
    };
    let seconds = |moment: u64| moment as f64 / status.rate;
    let mut parts =
        vec![(doing, ACCENT), (format!("{:.2} of {:.2} s, tick {now}", seconds(now), seconds(end)), PLAIN)];
    parts.extend((timeline.slowdown() > 1).then(|| (format!("1/{} speed", timeline.slowdown()), ACCENT)));
    match status.selected {
        Some(path) => parts.push((path.to_owned(), PLAIN)),
        None if timeline.is_paused() && status.legend == Legend::Hidden => {
            parts.push(("click an actor for its path".into(), QUIET))
        }
        None => {}
    }
    let [past, future, old] = TRAIL_LEGEND;
    let legend = match status.legend {
        Legend::Hidden => Vec::new(),
        Legend::PastAndFuture => vec![past, future],
        Legend::WithOldPaths => vec![past, future, old],
    };
    parts.extend(legend.iter().map(|(meaning, color)| (format!("• {meaning}"), *color)));
    parts
}

/// Groups of words that flow from line to line.
struct Words {
    pieces: Vec<(String, Vec2, Color)>,
    at: Vec2,
    margin: f64,
}

impl Words {
    fn add(&mut self, painter: &mut Painter<'_>, group: &[(&str, Color)]) {
        let space = self.margin / 2.0;
        let width: f64 = group.iter().map(|(text, _)| painter.width_of(text) + space).sum();
        if self.at.x > self.margin && self.at.x + width > painter.frame_size().x {
            self.break_line(painter);
        }
        for (text, color) in group {
            self.pieces.push(((*text).to_owned(), self.at, *color));
            self.at.x += painter.width_of(text) + space;
        }
        self.at.x += self.margin;
    }

    fn break_line(&mut self, painter: &Painter<'_>) {
        self.at = Vec2::new(self.margin, self.at.y + painter.line_height());
    }
}
