//! The author's tools in the window: what their keys and the mouse do, and what they draw over the game.
//!
//! A new panel is a field of [`Tools`], a line in [`Tools::draw`] and, if it takes the mouse, one in
//! [`Tools::point`]. A new key is a row of the window's `TOOL_KEYS` and an arm of [`Tools::command`].

mod bar;
mod ink;
mod inspector;
mod meter;
mod pick;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use super::live::{Listener, Live};
use super::window::{Tool, Window};
use crate::diagnostic::printable;
use crate::engine::Pen;
use crate::math::{Affine, Rect, Vec2};
use crate::render::DrawList;
use crate::script::Button;
use crate::world::Input;
use bar::{Bar, Facts};
pub use ink::{ACCENT, ALARM, PLAIN, QUIET};
use ink::{Ink, Texts};
use inspector::Inspector;
use meter::Meter;

/// How long the bar stays after a key, while the game plays on.
const BAR_LINGERS: Duration = Duration::from_secs(3);
/// How long a step key is held before it scrubs.
const SCRUB_AFTER: f64 = 0.3;

#[derive(Default)]
pub struct Tools {
    texts: Texts,
    inspector: Inspector,
    pub(super) meter: Option<Meter>,
    /// Where the bar is, while it is in sight.
    bar: Option<Bar>,
    last_key: Option<Instant>,
    /// The step key that is down, since when, and the moment that it began at.
    scrub: Option<(Tool, Instant, u64)>,
    is_dragging_timeline: bool,
    /// Frame pixels for each stage pixel, as last drawn.
    scale: f64,
}

impl Tools {
    /// Does what the keys and the mouse ask, and says whether there is something new to draw.
    pub fn listen(
        &mut self,
        window: &mut Window,
        live: &mut Live,
        listener: &mut dyn Listener,
    ) -> ControlFlow<(), bool> {
        let mut changed = self.last_key.take_if(|when| when.elapsed() > BAR_LINGERS).is_some();
        // What is played during a pause never reaches the game, but for the keys held at a step.
        let mut input = live.is_paused().then(|| window.take_input());
        while let Some(tool) = window.take_tool() {
            let steps = matches!(tool, Tool::Back | Tool::Forward);
            input = input.or_else(|| steps.then(|| window.take_input()));
            self.command(tool, &input.unwrap_or_default(), live, listener)?;
            changed = true;
        }
        self.scrub.take_if(|(tool, ..)| !window.holds(*tool) || !live.is_paused());
        if !live.is_paused() {
            self.inspector.rest();
        }
        self.scrub_on(live);
        self.is_dragging_timeline &= live.is_paused();
        Continue(changed | input.filter(|_| live.is_paused()).is_some_and(|input| self.point(&input, live)))
    }

    fn command(
        &mut self,
        tool: Tool,
        input: &Input,
        live: &mut Live,
        listener: &mut dyn Listener,
    ) -> ControlFlow<()> {
        match tool {
            Tool::Quit => return Break(()),
            Tool::Hitboxes => live.game.iter_mut().for_each(|game| game.toggle_hitboxes()),
            Tool::Restart => return live.restart(listener),
            Tool::Meter => self.meter = self.meter.is_none().then(Meter::new),
            Tool::Mode => live.next_mode(),
            _ => {}
        }
        // F2 has its result to show, and F1 is where people look for the keys.
        if matches!(tool, Tool::Mode | Tool::Hitboxes) {
            self.last_key = Some(Instant::now());
        }
        let Some((game, timeline)) = live.parts() else { return Continue(()) };
        // In a slow frame, Shift may have come up again since the key went down.
        let is_shifted =
            Button::named("shift").is_some_and(|shift| input.held(shift) || input.released(shift));
        let stride = if is_shifted { game.rate().round() as u64 } else { 1 };
        let (now, was_paused) = (timeline.heading(), timeline.is_paused());
        match tool {
            Tool::Pause => timeline.set_paused(!was_paused, game),
            Tool::Slow => timeline.slow_down(),
            Tool::Back => timeline.seek(now.saturating_sub(stride), game),
            Tool::Forward => timeline.seek(now + stride, game),
            _ => {}
        }
        if matches!(tool, Tool::Back | Tool::Forward) {
            self.scrub = Some((tool, Instant::now(), timeline.heading()));
        }
        let is_at_end = !timeline.is_travelling() && !timeline.history.is_in_past();
        if tool == Tool::Forward && was_paused && is_at_end {
            live.tick(input, listener)
        } else {
            Continue(())
        }
    }

    /// A step key that stays down scrubs, faster and faster.
    fn scrub_on(&self, live: &mut Live) {
        let (Some((tool, since, from)), Some((game, timeline))) = (self.scrub, live.parts()) else { return };
        let held = since.elapsed().as_secs_f64() - SCRUB_AFTER;
        if held > 0.0 {
            let ticks = (game.rate() * (held * 0.5 + held * held * held * 0.25)) as u64;
            timeline.seek(if tool == Tool::Back { from.saturating_sub(ticks) } else { from + ticks }, game);
        }
    }

    /// The mouse during a pause. Says whether it has changed anything.
    fn point(&mut self, input: &Input, live: &mut Live) -> bool {
        let (Some(bar), Some((game, timeline))) = (self.bar, live.parts()) else { return false };
        let (place, before) = ((input.mouse() - game.shown().min) * self.scale, timeline.heading());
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
            was_pressed(input, name).then(|| timeline.seek(moment, game));
        }
        let has_moved = clicks || timeline.heading() != before;
        has_moved | (is_on_stage && self.inspector.point(input, live, self.scale))
    }

    /// Draws over a frame of the game. While it plays at full speed there is only the meter, if that is on.
    pub fn draw(&mut self, live: &Live, list: &mut DrawList, scale: f64, density: f64) {
        (self.bar, self.scale) = (None, scale);
        let (Some(game), Some(timeline)) = (&live.game, &live.timeline) else { return };
        let unit = density.min(f64::from(list.width()) / 400.0).max(0.75);
        if let Some(meter) = &self.meter {
            meter.draw(&mut Ink { list, texts: &mut self.texts, unit }, game.actor_count(), game.rate());
        }
        if timeline.is_running() && timeline.slowness() == 1 && self.last_key.is_none() {
            return;
        }
        let world = &game.state().world;
        let identity = timeline.selected().filter(|_| timeline.is_paused());
        let selected = identity.and_then(|identity| pick::find(world, identity));
        let mut pen = Pen { world, list, scale, density, now: timeline.history.now() };
        let trails = timeline.trails.as_ref().or(timeline.old_trails.as_ref());
        let compared =
            trails.is_some_and(|trails| trails.draw_beside(timeline.old_trails.as_ref(), identity, &mut pen));
        let bounds = selected.map(|slot| {
            let place = Affine::translation(self.inspector.shift(world, slot)) * world.transform(slot);
            (pen.lens(world.plane(slot)) * place).bounds(world.extent(slot))
        });
        bounds.into_iter().for_each(|bounds| outline(list, bounds, density));
        let mut ink = Ink { list, texts: &mut self.texts, unit };
        let path = selected.map(|slot| printable(&world.path(slot)).to_string());
        let colors = if compared { 3 } else { 2 * usize::from(identity.is_some()) };
        let facts = Facts { rate: game.rate(), mode: live.mode(), selected: path.as_deref(), colors };
        let bar = self.bar.insert(Bar::draw(&mut ink, timeline, &facts));
        if let Some((slot, bounds)) = selected.zip(bounds) {
            self.inspector.draw(&mut ink, world, slot, bar.height, bounds.centre().x);
        }
    }
}

fn outline(list: &mut DrawList, bounds: Rect, density: f64) {
    let Rect { min, max } = Rect::around(bounds.centre(), bounds.size() + Vec2::ONE * 4.0 * density);
    let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
    list.stroke(&Affine::scaling(Vec2::ONE), &corners, true, 2.0 * density, ACCENT.into());
}

fn is_down(input: &Input, name: &str) -> bool {
    Button::named(name).is_some_and(|button| input.held(button))
}

fn was_pressed(input: &Input, name: &str) -> bool {
    Button::named(name).is_some_and(|button| input.pressed(button))
}
