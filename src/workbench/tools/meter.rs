//! The meter: where a frame's time goes, how many actors there are, and which scripts cost most.

use std::time::Duration;

use super::costs::{CostlyLine, LineCosts};
use crate::math::{Rect, Vec2};
use crate::workbench::live::LiveGame;
use crate::workbench::pacer::Clock;
use crate::workbench::painter::{ACCENT, ALARM, PLAIN, Painter, QUIET, SHADE};

/// The figures are means over this time, so that they can be read.
const PERIOD: Duration = Duration::from_millis(500);
const WIDTH: f64 = 170.0;
const MARGIN: f64 = 8.0;

#[derive(Clone, Copy, Default)]
struct Tally {
    ticks: u32,
    frames: u32,
    /// Whole ticks, with their collisions.
    ticking: Duration,
    collisions: Duration,
    drawing: Duration,
}

impl Tally {
    /// The mean milliseconds of a tick without its collisions, of those, and of drawing.
    fn means(&self) -> [f64; 3] {
        let mean = |time: Duration, count: u32| time.as_secs_f64() * 1e3 / f64::from(count.max(1));
        let update = self.ticking.saturating_sub(self.collisions);
        [mean(update, self.ticks), mean(self.collisions, self.ticks), mean(self.drawing, self.frames)]
    }
}

pub struct Meter {
    clock: Clock,
    /// When this period began.
    since: Duration,
    running: Tally,
    /// The last whole period's.
    shown: Option<Tally>,
    lines: LineCosts,
    /// Those of the last period that had a tick, so that they stay while the game is paused.
    dearest: Vec<CostlyLine>,
}

impl Meter {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            since: clock(),
            running: Tally::default(),
            shown: None,
            lines: LineCosts::default(),
            dearest: Vec::new(),
        }
    }

    /// Times a tick.
    pub fn time_tick<T>(&mut self, live: &mut LiveGame, tick: impl FnOnce(&mut LiveGame) -> T) -> T {
        lend_clock(live, Some(self.clock));
        if let Some(game) = live.game_mut() {
            game.parts().0.world.count_costs(true);
        }
        let began = (self.clock)();
        let outcome = tick(live);
        self.running.ticking += (self.clock)().saturating_sub(began);
        self.running.collisions += lend_clock(live, None);
        self.running.ticks += 1;
        // After a scene change this is another world, which has counted nothing.
        if let Some(world) = live.game_mut().map(|game| &mut game.parts().0.world)
            && let Some(costs) = world.count_costs(false)
        {
            self.lines.add(&costs, &world.scene.sources);
        }
        outcome
    }

    /// Notes a frame that has taken this long to draw.
    pub fn note_frame(&mut self, time: Duration) {
        self.running.drawing += time;
        self.running.frames += 1;
        if (self.clock)().saturating_sub(self.since) >= PERIOD {
            let dearest = match self.running.ticks {
                0 => std::mem::take(&mut self.dearest),
                ticks => self.lines.dearest(ticks),
            };
            *self = Self { shown: Some(self.running), dearest, ..Self::new(self.clock) };
        }
    }

    /// Draws in the bottom right corner. A frame that takes longer than a tick at this `rate` is red.
    pub fn draw(&self, painter: &mut Painter<'_>, actors: usize, rate: f64) {
        let [update, collisions, draw] = self.shown.unwrap_or(self.running).means();
        let (frame, ms) = (update + collisions + draw, |time: f64| format!("{time:.2} ms"));
        let rows = [
            ("frame", ms(frame), if frame * rate > 1e3 { ALARM } else { ACCENT }),
            ("update", ms(update), PLAIN),
            ("collisions", ms(collisions), PLAIN),
            ("draw", ms(draw), PLAIN),
            ("actors", actors.to_string(), PLAIN),
        ];
        let (margin, line) = ((MARGIN * painter.unit).round(), painter.line_height());
        let size = Vec2::new((WIDTH * painter.unit).round(), rows.len() as f64 * line + 2.0 * margin);
        let area = Rect::new(painter.frame_size() - size, size);
        painter.fill(area, SHADE);
        for (row, (name, figure, color)) in rows.iter().enumerate() {
            let (y, width) = (area.min.y + margin + row as f64 * line, painter.width_of(figure));
            painter.write(name, Vec2::new(area.min.x + margin, y), QUIET);
            painter.write(figure, Vec2::new(area.max.x - margin - width, y), *color);
        }
        self.draw_dearest(painter, Vec2::new(area.max.x, area.min.y));
    }

    /// Draws the lines that cost most, with their bottom right at a corner. A narrow frame has no room for excerpts.
    fn draw_dearest(&self, painter: &mut Painter<'_>, corner: Vec2) {
        if self.dearest.is_empty() {
            return;
        }
        let row =
            |line: &CostlyLine| ([line.place.clone(), line.excerpt.clone(), line.steps.to_string()], PLAIN);
        let heading = (["line", "", "steps a tick"].map(String::from), QUIET);
        let rows: Vec<_> = [heading].into_iter().chain(self.dearest.iter().map(row)).collect();
        let (margin, line) = ((MARGIN * painter.unit).round(), painter.line_height());
        let [places, excerpts, figures] = [0, 1, 2].map(|column| {
            margin + rows.iter().map(|(cells, _)| painter.width_of(&cells[column])).fold(0.0, f64::max)
        });
        let has_room = margin + places + excerpts + figures <= corner.x;
        let width = margin + places + if has_room { excerpts } else { 0.0 } + figures;
        let size = Vec2::new(width.max((WIDTH * painter.unit).round()), rows.len() as f64 * line + margin);
        let area = Rect::new(corner - size, size);
        painter.fill(area, SHADE);
        for (at, ([place, excerpt, figure], color)) in rows.iter().enumerate() {
            let (y, width) = (area.min.y + margin + at as f64 * line, painter.width_of(figure));
            painter.write(place, Vec2::new(area.min.x + margin, y), *color);
            if has_room && !excerpt.is_empty() {
                painter.write(excerpt, Vec2::new(area.min.x + margin + places, y), QUIET);
            }
            painter.write(figure, Vec2::new(area.max.x - margin - width, y), *color);
        }
    }
}

fn lend_clock(live: &mut LiveGame, clock: Option<Clock>) -> Duration {
    live.game_mut().map_or(Duration::ZERO, |game| game.parts().0.world.lend_clock(clock))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn update_and_collisions_are_by_the_tick_and_drawing_is_by_the_frame() {
        let [ticking, collisions, drawing] = [20, 4, 6].map(Duration::from_millis);
        assert_eq!(Tally { ticks: 4, frames: 2, ticking, collisions, drawing }.means(), [4.0, 1.0, 3.0]);
        assert_eq!(Tally::default().means(), [0.0; 3]);
    }
}
