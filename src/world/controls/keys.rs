//! What the keys and the gamepad do to the widget that has the focus.

use super::Operator;
use crate::math::Vec2;
use crate::scene::WidgetKind;
use crate::script::{EventKind, OK};
use crate::source::Name;

const WAYS: [(Name, Vec2); 4] = [
    (Name::exact("left"), Vec2::new(-1.0, 0.0)),
    (Name::exact("right"), Vec2::new(1.0, 0.0)),
    (Name::exact("up"), Vec2::new(0.0, -1.0)),
    (Name::exact("down"), Vec2::new(0.0, 1.0)),
];
/// The seconds until a held direction repeats, and between its repeats.
const REPEAT_DELAY: f64 = 0.4;
const REPEAT_INTERVAL: f64 = 0.08;

/// What a press asks for.
#[derive(Clone, Copy)]
enum Command {
    /// One of [`WAYS`].
    Go(usize),
    Confirm,
    Tab,
    /// Down by so many pages.
    Page(f64),
}

impl Operator<'_> {
    pub(super) fn read_keys(&mut self) {
        let ways = WAYS.iter().enumerate().map(|(at, (action, _))| (*action, Command::Go(at)));
        let others = [
            (OK, Command::Confirm),
            (Name::exact("tab"), Command::Tab),
            (Name::exact("page_up"), Command::Page(-1.0)),
            (Name::exact("page_down"), Command::Page(1.0)),
        ];
        let mut commands: Vec<(usize, Command)> = Vec::new();
        for (action, command) in ways.chain(others).filter(|(action, _)| self.sim().is_pressed(*action)) {
            commands.extend(self.sim().presses(action).map(|turn| (turn.number, command)));
        }
        commands.sort_by_key(|&(number, _)| number);
        self.repeat_direction();
        for (_, command) in commands {
            match command {
                Command::Go(way) => {
                    self.own.repeat = Some((way, 0));
                    self.go(WAYS[way].1, false);
                }
                Command::Confirm => self.confirm(),
                Command::Tab => self.tab(self.sim().is_held(Name::exact("shift"))),
                Command::Page(pages) => self.scroll_pages(pages),
            }
        }
        if self.own.gesture.is_none() {
            let interface = &self.sim().interface;
            let is_down =
                self.sim().is_pressed(OK) || self.sim().is_held(OK) && interface.pressed == interface.focus;
            self.evaluator.sim.interface.pressed = interface.focus.filter(|_| is_down);
        }
    }

    fn repeat_direction(&mut self) {
        let is_still_down =
            |way: usize| self.sim().is_held(WAYS[way].0) && !self.sim().is_pressed(WAYS[way].0);
        let held = self.own.repeat.filter(|&(way, _)| is_still_down(way));
        self.own.repeat = held.map(|(way, ticks)| (way, ticks.saturating_add(1)));
        let Some((way, ticks)) = self.own.repeat else { return };
        let rate = self.sim().stage.scene.rate;
        let repeats = |ticks: u32| {
            ((f64::from(ticks) / rate - REPEAT_DELAY) / REPEAT_INTERVAL + 1e-6).floor().max(-1.0)
        };
        if repeats(ticks) > repeats(ticks - 1) {
            self.go(WAYS[way].1, true);
        }
    }

    /// Left and right work a slider or a choice. Otherwise the focus moves; and where it cannot, a list scrolls.
    fn go(&mut self, way: Vec2, is_repeat: bool) {
        let from = self.focused();
        if let Some(slot) = from {
            if way.x != 0.0 && self.adjust(slot, way.x) {
                return;
            }
            // A held direction stops at the end, and only a new press goes round.
            if let Some(next) = self.neighbour(slot, way, !is_repeat) {
                self.give_focus(Some(next));
                return;
            }
        }
        self.scroll_by_key(way);
    }

    fn confirm(&mut self) {
        let Some(slot) = self.focused() else { return };
        match self.sim().stage.widget(slot).map(|widget| widget.kind) {
            Some(WidgetKind::Slider | WidgetKind::Field) => self.raise(slot, EventKind::Choose),
            _ => self.choose(slot, 1.0),
        }
        self.own.focus.must_show = true;
    }
}
