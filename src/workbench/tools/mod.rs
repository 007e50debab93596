//! The author's tools in the window: what their keys and the mouse do, and what they draw over the game.
//!
//! A new panel is a field of [`Tools`], a line in [`Tools::draw`] and, if it takes the mouse, one in
//! [`Tools::point`]. A new key is a row of [`TOOL_KEYS`](super::keys::TOOL_KEYS) and an arm of [`Tools::command`].

mod bar;
mod costs;
mod inspector;
mod meter;
mod pick;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use super::host::{Host, InputSource};
use super::keys::Tool;
use super::live::LiveGame;
use super::pacer::Clock;
use super::painter::{ACCENT, Painter, TextCache};
use crate::diagnostic::printable;
use crate::engine::TrailPainter;
use crate::math::{Affine, Rect, Vec2};
use crate::render::DrawList;
use crate::script::Button;
use crate::world::Input;
use bar::{Bar, Legend, Status};
use inspector::Inspector;
use meter::Meter;

/// How long the bar stays after a key, while the game plays on.
const BAR_LINGERS: Duration = Duration::from_secs(3);
/// How long a step key is held before it scrubs.
const SCRUB_AFTER: f64 = 0.3;

pub struct Tools {
    clock: Clock,
    texts: TextCache,
    inspector: Inspector,
    pub(super) meter: Option<Meter>,
    /// Where the bar is, while it is in sight.
    bar: Option<Bar>,
    /// When a key last asked for the bar.
    last_key: Option<Duration>,
    scrub: Option<Scrub>,
    is_dragging_timeline: bool,
    /// Frame pixels for each stage pixel, as last drawn.
    scale: f64,
}

/// A step key that is being held down.
#[derive(Clone, Copy)]
struct Scrub {
    tool: Tool,
    since: Duration,
    /// The moment of the game that it began at.
    from: u64,
}

impl Tools {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            texts: TextCache::default(),
            inspector: Inspector::default(),
            meter: None,
            bar: None,
            last_key: None,
            scrub: None,
            is_dragging_timeline: false,
            scale: 0.0,
        }
    }

    /// Does what the keys and the mouse ask, and says whether there is something new to draw.
    pub fn update(
        &mut self,
        source: &mut dyn InputSource,
        live: &mut LiveGame,
        host: &mut dyn Host,
    ) -> ControlFlow<(), bool> {
        let now = (self.clock)();
        let mut changed = self.last_key.take_if(|when| now.saturating_sub(*when) > BAR_LINGERS).is_some();
        // What is played during a pause never reaches the game, but for the keys held at a step.
        let mut input = live.is_paused().then(|| source.take_input());
        while let Some(tool) = source.take_tool() {
            if input.is_none() && matches!(tool, Tool::Back | Tool::Forward) {
                input = Some(source.take_input());
            }
            self.command(tool, &input.unwrap_or_default(), live, host)?;
            changed = true;
        }
        if !live.is_paused() {
            self.scrub = None;
            self.is_dragging_timeline = false;
            self.inspector.release();
            return Continue(changed);
        }
        self.scrub.take_if(|scrub| !source.holds(scrub.tool));
        self.scrub_on(live);
        if let Some(input) = input {
            changed |= self.point(&input, live, host);
        }
        Continue(changed)
    }

    fn command(
        &mut self,
        tool: Tool,
        input: &Input,
        live: &mut LiveGame,
        host: &mut dyn Host,
    ) -> ControlFlow<()> {
        match (tool, live.parts()) {
            (Tool::Quit, _) => return Break(()),
            (Tool::Restart, _) => return live.restart(host),
            (Tool::Back | Tool::Forward, _) => return self.step(tool, input, live, host),
            (Tool::Meter, _) => self.meter = self.meter.is_none().then(|| Meter::new(self.clock)),
            (Tool::Mode, _) => live.settings.reload = live.settings.reload.next(),
            (Tool::Hitboxes, Some((game, _))) => game.toggle_hitboxes(),
            (Tool::Pause, Some((game, timeline))) => timeline.set_paused(!timeline.is_paused(), game),
            (Tool::Slow, Some((_, timeline))) => timeline.slow_down(),
            (Tool::Hitboxes | Tool::Pause | Tool::Slow, None) => {}
        }
        // These show the bar for a while: F2 has its result to show, and F1 is where people look for the keys.
        if matches!(tool, Tool::Mode | Tool::Hitboxes) {
            self.last_key = Some((self.clock)());
        }
        Continue(())
    }

    /// Pauses and moves by a tick, or with Shift by a second. A step past the end of a pause plays a new tick.
    fn step(
        &mut self,
        tool: Tool,
        input: &Input,
        live: &mut LiveGame,
        host: &mut dyn Host,
    ) -> ControlFlow<()> {
        let Some((game, timeline)) = live.parts() else { return Continue(()) };
        // In a slow frame, Shift may have come up again since the key went down.
        let is_shifted =
            Button::named("shift").is_some_and(|shift| input.held(shift) || input.released(shift));
        let stride = if is_shifted { game.rate().round() as u64 } else { 1 };
        let (now, was_paused) = (timeline.target(), timeline.is_paused());
        timeline.seek(if tool == Tool::Back { now.saturating_sub(stride) } else { now + stride }, game);
        self.scrub = Some(Scrub { tool, since: (self.clock)(), from: timeline.target() });
        let is_at_end = !timeline.is_seeking() && !timeline.history.is_in_past();
        if tool == Tool::Forward && was_paused && is_at_end {
            return live.tick(input, host);
        }
        Continue(())
    }

    /// A step key that stays down scrubs, faster and faster.
    fn scrub_on(&self, live: &mut LiveGame) {
        let (Some(Scrub { tool, since, from }), Some((game, timeline))) = (self.scrub, live.parts()) else {
            return;
        };
        let held = (self.clock)().saturating_sub(since).as_secs_f64() - SCRUB_AFTER;
        if held > 0.0 {
            let ticks = (game.rate() * (held * 0.5 + held * held * held * 0.25)) as u64;
            timeline.seek(if tool == Tool::Back { from.saturating_sub(ticks) } else { from + ticks }, game);
        }
    }

    /// The mouse during a pause. Says whether it has changed anything.
    fn point(&mut self, input: &Input, live: &mut LiveGame, host: &mut dyn Host) -> bool {
        let (Some(bar), Some((game, timeline))) = (self.bar, live.parts()) else { return false };
        let (place, before) = ((input.mouse() - game.shown().min) * self.scale, timeline.target());
        let clicks = was_pressed(input, "mouse.left");
        self.is_dragging_timeline |= clicks && place.y < bar.height;
        let is_on_stage = !self.is_dragging_timeline;
        if self.is_dragging_timeline {
            timeline.seek(bar.moment_at(place.x, timeline), game);
            self.is_dragging_timeline = is_down(input, "mouse.left");
        }
        let (back, forward) = (before.saturating_sub(1), before + 1);
        for (name, moment) in
            [("mouse.wheel_up", back), ("mouse.wheel_down", forward), ("home", 0), ("end", u64::MAX)]
        {
            if was_pressed(input, name) {
                timeline.seek(moment, game);
            }
        }
        let has_moved = clicks || timeline.target() != before;
        let has_picked = is_on_stage && self.inspector.point(input, live, self.scale, host);
        has_moved || has_picked
    }

    /// Draws over a frame of the game. While it plays at full speed there is only the meter, if that is on.
    pub fn draw(&mut self, live: &LiveGame, list: &mut DrawList, scale: f64, density: f64) {
        (self.bar, self.scale) = (None, scale);
        let (Some(game), Some(timeline)) = (live.game(), live.timeline()) else { return };
        let unit = density.min(f64::from(list.width()) / 400.0).max(0.75);
        if let Some(meter) = &self.meter {
            meter.draw(&mut Painter { list, texts: &mut self.texts, unit }, game.actor_count(), game.rate());
        }
        if timeline.is_running() && timeline.slowdown() == 1 && self.last_key.is_none() {
            return;
        }
        let world = &game.state().world;
        let identity = timeline.selected().filter(|_| timeline.is_paused());
        let selected = identity.and_then(|identity| pick::find(world, identity));
        let mut trail_painter = TrailPainter { world, list, scale, density, now: timeline.history.now() };
        let trails = timeline.trails.as_ref().or(timeline.old_trails.as_ref());
        let compared = trails.is_some_and(|trails| {
            trails.draw_beside(timeline.old_trails.as_ref(), identity, &mut trail_painter)
        });
        let place =
            selected.map(|slot| trail_painter.lens(world.plane(slot)) * self.inspector.place(world, slot));
        let bounds = selected.zip(place).map(|(slot, place)| place.bounds(world.extent(slot)));
        if let Some((slot, place)) = selected.zip(place) {
            outline(list, &place, world.extent(slot), density);
        }
        let mut painter = Painter { list, texts: &mut self.texts, unit };
        let path = selected.map(|slot| printable(&world.path(slot)).to_string());
        let legend = if compared {
            Legend::WithOldPaths
        } else if identity.is_some() {
            Legend::PastAndFuture
        } else {
            Legend::Hidden
        };
        let status =
            Status { rate: game.rate(), mode: live.settings.reload, selected: path.as_deref(), legend };
        let bar = self.bar.insert(Bar::draw(&mut painter, timeline, &status));
        if let Some((slot, bounds)) = selected.zip(bounds) {
            self.inspector.draw(&mut painter, world, slot, bar.height, bounds.centre().x);
        }
    }
}

/// Round a box, turned as it is.
fn outline(list: &mut DrawList, place: &Affine, extent: Rect, density: f64) {
    let margin = |axis: Vec2| axis.unit().unwrap_or_default() * 2.0 * density;
    let across = place.x_axis * (extent.size().x * 0.5) + margin(place.x_axis);
    let down = place.y_axis * (extent.size().y * 0.5) + margin(place.y_axis);
    let corners = [-across - down, across - down, across + down, down - across]
        .map(|way| place.point(extent.centre()) + way);
    list.stroke(&Affine::scaling(Vec2::ONE), &corners, true, 2.0 * density, ACCENT.into());
}

fn is_down(input: &Input, name: &str) -> bool {
    Button::named(name).is_some_and(|button| input.held(button))
}

fn was_pressed(input: &Input, name: &str) -> bool {
    Button::named(name).is_some_and(|button| input.pressed(button))
}
