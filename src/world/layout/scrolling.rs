//! How far an actor can scroll its children, and where its scroll bars are.

use super::Layouts;
use super::measure::box_of_children;
use crate::math::{Rect, Vec2};
use crate::world::stage::{Slot, Stage};

/// The width of a scroll bar, and the room between it and the edges.
const THICKNESS: f64 = 4.0;
const MARGIN: f64 = 2.0;
const SHORTEST_THUMB: f64 = 16.0;

/// A scroll bar, in the coordinates of its actor.
#[derive(Clone, Copy, Debug)]
pub struct ScrollBar {
    /// The unit vector along it.
    pub along: Vec2,
    pub track: Rect,
    /// The part of the track that stands for what is in view.
    pub thumb: Rect,
    /// How far the children move for each pixel that the thumb does.
    pub ratio: f64,
}

impl Layouts {
    /// The largest `scrolled` that an actor can have.
    pub fn scroll_limit(&self, stage: &Stage, slot: Slot) -> Vec2 {
        let end = match self.contents(stage, slot) {
            Some(contents) => Some(contents.end),
            None => box_of_children(stage, slot).map(|all| all.max + stage.padding(slot).far),
        };
        let beyond = end.map_or(Vec2::ZERO, |end| end - stage.extent(slot).max);
        // What rounding leaves over is nothing to scroll to.
        let whole = |length: f64| if length >= 0.5 && length.is_finite() { length } else { 0.0 };
        Vec2::new(whole(beyond.x), whole(beyond.y))
    }

    /// Scrolls an actor's children as near to an offset as they go. Says whether that has moved them.
    pub fn scroll_to(&self, stage: &mut Stage, slot: Slot, offset: Vec2) -> bool {
        let limit = self.scroll_limit(stage, slot);
        let within = Vec2::new(offset.x.max(0.0).min(limit.x), offset.y.max(0.0).min(limit.y));
        let has_moved = within != stage.actors.scrolled.get(slot);
        stage.actors.scrolled.set(slot, within);
        has_moved
    }

    /// Scrolls each actor above this one by as little as brings it into view.
    pub fn scroll_into_view(&self, stage: &mut Stage, slot: Slot) {
        let mut wanted = stage.extent(slot);
        let mut inner = slot;
        while inner != crate::world::stage::ROOT && !stage.layout_settings(inner).is_raised() {
            wanted = stage.local_transform(inner).bounds(wanted);
            inner = stage.actors.parent.get(inner);
            if !stage.layout_settings(inner).scrolls {
                continue;
            }
            let (view, now) =
                (stage.padding(inner).inside(stage.extent(inner)), stage.actors.scrolled.get(inner));
            // Of one that is larger than the view, the start shows.
            let (least, most) = (wanted.max - view.max, wanted.min - view.min);
            self.scroll_to(
                stage,
                inner,
                Vec2::new(now.x.max(least.x).min(most.x), now.y.max(least.y).min(most.y)),
            );
            wanted = Rect::new(wanted.min - stage.actors.scrolled.get(inner), wanted.size());
        }
    }

    /// A bar for each way in which an actor has something to scroll to.
    pub fn scroll_bars(&self, stage: &Stage, slot: Slot) -> impl Iterator<Item = ScrollBar> + use<> {
        let (limit, scrolled) = (self.scroll_limit(stage, slot), stage.actors.scrolled.get(slot));
        let view = stage.viewport(slot);
        let bar = move |along: Vec2| {
            let across = Vec2::new(along.y, along.x);
            let (hidden, shown) = (limit.dot(along), view.size().dot(along));
            let length = shown - 2.0 * MARGIN;
            let thumb = (length * shown / (shown + hidden)).max(SHORTEST_THUMB.min(length / 2.0));
            let corner = view.min + along * MARGIN + across * (view.size().dot(across) - MARGIN - THICKNESS);
            let ratio = hidden / (length - thumb);
            (hidden > 0.0 && length > 0.0).then(|| ScrollBar {
                along,
                track: Rect::new(corner, along * length + across * THICKNESS),
                thumb: Rect::new(
                    corner + along * (scrolled.dot(along) / ratio),
                    along * thumb + across * THICKNESS,
                ),
                ratio,
            })
        };
        [Vec2::new(0.0, 1.0), Vec2::RIGHT].into_iter().filter_map(bar)
    }
}
