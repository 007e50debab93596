//! Scrolling by the wheel, by a swipe, by the bar, by keys and by the focus.

use super::Operator;
use crate::math::Vec2;
use crate::source::Name;
use crate::world::stage::{ROOT, Slot};

/// The pixels for one notch of the wheel, or one press of a direction.
const STEP: f64 = 40.0;
/// How far beside a scroll bar it can still be taken hold of.
const BAR_REACH: f64 = 4.0;
/// The share of its speed that a gliding list loses in a second, were it to go on losing it so fast.
const FRICTION: f64 = 4.0;
/// In pixels a second. A slower list stops.
const SLOWEST_GLIDE: f64 = 60.0;

impl Operator<'_> {
    fn scrolls(&self, slot: Slot) -> bool {
        self.sim().stage.layout_settings(slot).scrolls
    }

    /// An actor and those above it that move it when they scroll.
    fn scrollers_from(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let stage = &self.sim().stage;
        let above = |&slot: &Slot| {
            (slot != ROOT && !stage.layout_settings(slot).is_raised()).then(|| stage.actors.parent.get(slot))
        };
        std::iter::successors(Some(slot), above).filter(|&slot| self.scrolls(slot))
    }

    pub(super) fn scroller_above(&self, slot: Slot) -> Option<Slot> {
        self.scrollers_from(slot).find(|&list| list != slot)
    }

    /// The frontmost actor that scrolls under a place of the mouse, unless another's widget lies over it there.
    pub(super) fn scroller_at(&self, mouse: Vec2) -> Option<Slot> {
        let stage = &self.sim().stage;
        let is_wanted =
            |slot: Slot| self.scrolls(slot) || crate::world::interface::Interface::takes_pointer(stage, slot);
        self.scrollers_from(self.sim().frontmost_at(mouse, is_wanted)?).next()
    }

    fn scroll_by(&mut self, list: Slot, by: Vec2) -> bool {
        let stage = &mut self.evaluator.sim.stage;
        let offset = stage.actors.scrolled.get(list) + by;
        self.layouts.scroll_to(stage, list, offset)
    }

    /// Scrolls the nearest list from an actor upward that can move down by so much; or across, if that is its only way.
    fn scroll_along(&mut self, from: Slot, distance: impl Fn(Vec2) -> Vec2) {
        for list in self.scrollers_from(from).collect::<Vec<Slot>>() {
            let stage = &self.sim().stage;
            let is_across = self.layouts.scroll_limit(stage, list).y == 0.0;
            let by = distance(stage.viewport(list).size());
            if self.scroll_by(list, if is_across { Vec2::new(by.x, 0.0) } else { Vec2::new(0.0, by.y) }) {
                return;
            }
        }
    }

    pub(super) fn read_wheel(&mut self) {
        for (button, way) in [(Name::exact("mouse.wheel_up"), -1.0), (Name::exact("mouse.wheel_down"), 1.0)] {
            for turn in self.sim().presses(button).collect::<Vec<_>>() {
                if let Some(list) = self.scroller_at(turn.mouse) {
                    self.own.glide = None;
                    self.scroll_along(list, |_| Vec2::ONE * (way * STEP));
                }
            }
        }
    }

    /// The list that keys scroll: the one that the focus is in, else the first that hears.
    fn list_for_keys(&self) -> Option<Slot> {
        let sim = self.sim();
        let own = self.focused().and_then(|slot| self.scroller_above(slot));
        let mut all = sim.stage.interface_actors().iter().copied();
        own.or_else(|| all.find(|&slot| self.scrolls(slot) && sim.stage.is_shown(slot) && sim.hears(slot)))
    }

    pub(super) fn scroll_pages(&mut self, pages: f64) {
        if let Some(list) = self.list_for_keys() {
            self.scroll_along(list, |view| view * (0.9 * pages));
        }
    }

    /// A direction that moves no focus scrolls, but not where it may be meant for a hero: outside modals and lists.
    pub(super) fn scroll_by_key(&mut self, way: Vec2) {
        let is_in_list = self.focused().and_then(|slot| self.scroller_above(slot)).is_some();
        let is_in_modal = self.sim().interface.listening_top(&self.sim().stage) != Some(ROOT);
        if let Some(list) = self.list_for_keys().filter(|_| is_in_list || is_in_modal) {
            self.scroll_by(list, way * STEP);
        }
    }

    /// The nearest list from an actor upward that has something to scroll to along the main axis of a movement.
    pub(super) fn list_to_swipe(&self, slot: Slot, movement: Vec2) -> Option<Slot> {
        self.scrollers_from(slot).find(|&list| {
            let limit = self.layouts.scroll_limit(&self.sim().stage, list);
            if movement.x.abs() > movement.y.abs() { limit.x > 0.0 } else { limit.y > 0.0 }
        })
    }

    /// Keeps a point of a list under the pointer, and notes how fast that moves it.
    pub(super) fn swipe(&mut self, list: Slot, mouse: Vec2, held: Vec2) {
        let (id, offset) = (self.id(list), held - self.sim().point_within(list, mouse));
        let stage = &mut self.evaluator.sim.stage;
        let before = stage.actors.scrolled.get(list);
        self.layouts.scroll_to(stage, list, offset);
        let speed = (stage.actors.scrolled.get(list) - before) * stage.scene.rate;
        // The first move is a jump over the slop, and says nothing of the speed.
        let smoothed = self.own.glide.map_or(Vec2::ZERO, |(_, earlier)| (earlier + speed) * 0.5);
        self.own.glide = Some((id, smoothed));
    }

    /// Lets a list that was let go in mid-swipe move on, ever slower.
    pub(super) fn glide(&mut self) {
        let Some((id, speed)) = self.own.glide.filter(|_| !self.is_swiping()) else { return };
        let tick = 1.0 / self.sim().stage.scene.rate;
        let list = self.find(Some(id)).filter(|_| speed.length() >= SLOWEST_GLIDE);
        let has_moved = list.is_some_and(|list| self.scroll_by(list, speed * tick));
        self.own.glide = has_moved.then(|| (id, speed * (1.0 - FRICTION * tick).max(0.0)));
    }

    /// The direction of a list's bar under the mouse, and how far along its thumb it is held. A press beside the
    /// thumb takes it by the middle.
    pub(super) fn bar_at(&self, list: Slot, mouse: Vec2) -> Option<(Vec2, f64)> {
        let point = self.sim().point_within(list, mouse);
        let mut bars = self.layouts.scroll_bars(&self.sim().stage, list);
        let bar = bars.find(|bar| bar.track.grown(BAR_REACH).contains(point))?;
        let (grip, length) = ((point - bar.thumb.min).dot(bar.along), bar.thumb.size().dot(bar.along));
        Some((bar.along, if (0.0..=length).contains(&grip) { grip } else { length / 2.0 }))
    }

    pub(super) fn drag_bar(&mut self, list: Slot, mouse: Vec2, along: Vec2, grip: f64) {
        let point = self.sim().point_within(list, mouse);
        if let Some(bar) = self.layouts.scroll_bars(&self.sim().stage, list).find(|bar| bar.along == along) {
            self.scroll_by(list, along * (((point - bar.thumb.min).dot(along) - grip) * bar.ratio));
        }
    }

    /// Keeps every list within its ends, and brings a focus that has moved into view.
    pub(super) fn settle_scrolling(&mut self) {
        for at in 0..self.sim().stage.interface_actors().len() {
            let slot = self.sim().stage.interface_actors()[at];
            if self.sim().stage.scrolled(slot).is_some() && self.sim().stage.is_present(slot) {
                self.scroll_by(slot, Vec2::ZERO);
            }
        }
        if std::mem::take(&mut self.own.focus.must_show)
            && let Some(slot) = self.focused()
        {
            self.layouts.scroll_into_view(&mut self.evaluator.sim.stage, slot);
        }
    }
}
