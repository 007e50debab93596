//! Draws the actors that have interface keys: clips, scrolling, and what lies over the level.
//!
//! What is pinned, modal or being dragged is not drawn where the tree has it. It is set aside with all that it has
//! inherited, and drawn once the level is done. That also takes it out of every clip.

use super::{Inherited, Painter};
use crate::math::{Color, Vec2};
use crate::world::{Slot, flag};

const BAR: Color = Color::rgba(150, 160, 185, 255);
const PANEL: Color = Color::rgba(22, 26, 40, 242);
const PANEL_IN_SKETCH: Color = Color::rgba(255, 255, 255, 242);
const PANEL_EDGE: Color = Color::rgba(84, 94, 128, 255);
/// How far the panel of a modal with no look reaches beyond its box.
const PANEL_MARGIN: f64 = 8.0;
/// The opacity of a widget that is not enabled.
const DISABLED: f64 = 0.4;

/// What waits to be drawn over the level.
#[derive(Default)]
pub struct Raised {
    waiting: Vec<(Slot, Inherited)>,
    dragged: Option<(Slot, Inherited)>,
    /// Whether the level is done. A pin inside what is being drawn then needs no raising.
    is_drawing: bool,
}

impl Painter<'_> {
    /// An actor with interface keys and its descendants, now or later.
    #[inline(never)]
    pub(super) fn interface_subtree(&mut self, slot: Slot, own: &Inherited) {
        let (world, raised) = (self.world, &mut self.view.raised);
        let (layout, later) = (world.layout_settings(slot), self.view.layers.outside(*own));
        if world.interface_state().dragged == Some(world.actors.id(slot)) {
            raised.dragged = Some((slot, later));
        } else if layout.is_modal || layout.pin.is_some() && !raised.is_drawing {
            raised.waiting.push((slot, later));
        } else {
            self.interface_actor(slot, own);
        }
    }

    /// Draws what has been set aside. A modal inside it is set aside in its turn, and so comes after its parent.
    pub(super) fn raised_actors(&mut self) {
        let world = self.world;
        self.view.raised.is_drawing = true;
        while !self.view.raised.waiting.is_empty() || self.view.raised.dragged.is_some() {
            let mut batch = std::mem::take(&mut self.view.raised.waiting);
            if batch.is_empty() {
                batch.extend(self.view.raised.dragged.take());
            }
            batch.sort_by(|(one, _), (other, _)| world.interface_state().compare_raised(world, *one, *other));
            batch.iter().for_each(|(slot, own)| self.interface_actor(*slot, own));
        }
        self.view.raised.is_drawing = false;
    }

    pub(super) fn interface_actor(&mut self, slot: Slot, own: &Inherited) {
        self.as_one_picture(slot, own, |painter, own| painter.interface_contents(slot, own));
    }

    fn interface_contents(&mut self, slot: Slot, own: &Inherited) {
        let world = self.world;
        let is_dimmed = world.widget(slot).is_some() && !world.is_enabled(slot);
        let own = &Inherited { opacity: own.opacity * if is_dimmed { DISABLED } else { 1.0 }, ..*own };
        if !world.interface(slot).is_some_and(|settings| settings.clips) {
            return self.children_round(slot, own, |painter| painter.interface_look(slot, own));
        }
        self.interface_look(slot, own);
        let view = world.viewport(slot);
        self.list.push_clip(&own.transform.shifted(view.centre()), view.size());
        // The children move by whole pixels, so that their texts and edges stay sharp.
        let shift = own.transform.vector(-world.scrolled(slot).unwrap_or_default());
        let mut inside = *own;
        inside.transform.origin += crate::render::whole_pixel(shift);
        match world.layouts().rows_in_view(world, slot) {
            Some(rows) => self.siblings(rows.filter(|&row| world.actors.is(row, flag::ALIVE)), &inside),
            None => self.children_round(slot, &inside, |_| {}),
        }
        self.list.pop();
        if world.layout_settings(slot).scrolls {
            self.scroll_bars(slot, own);
        }
    }

    /// An actor's children in their order, with what `own_look` draws in its place among them.
    pub(super) fn children_round(&mut self, slot: Slot, own: &Inherited, own_look: impl FnOnce(&mut Self)) {
        if self.world.actors.first_child.differs(slot) && self.must_sort(slot) {
            return self.sorted_subtree(slot, own, own_look);
        }
        own_look(self);
        self.siblings(self.world.actors.children(slot), own);
    }

    /// A box that only holds others shows nothing unless it has a `color`; but a modal one needs a panel to be read.
    fn interface_look(&mut self, slot: Slot, own: &Inherited) {
        let world = self.world;
        if let Some(widget) = world.widget(slot) {
            return self.widget(slot, widget, own);
        }
        let layout = world.layout_settings(slot);
        let clips = world.interface(slot).is_some_and(|settings| settings.clips);
        let is_holder = layout.arrangement.is_some() || clips || layout.is_modal && world.is_sized(slot);
        let finish = super::finishes::Finish::of(world, slot);
        let is_colored =
            world.actors.color.get(slot).is_some() || finish.as_ref().is_some_and(|it| it.has_gradient());
        if !is_holder || !world.look(slot).is_blank() || is_colored {
            return self.actor(slot, own);
        }
        if layout.is_modal {
            let panel = world.extent(slot).grown(PANEL_MARGIN);
            let radius = finish.and_then(|it| it.corner_radius).unwrap_or(PANEL_MARGIN);
            self.rounded(panel, radius, if world.scene.is_sketch { PANEL_IN_SKETCH } else { PANEL }, own);
            self.rounded_edge(panel, radius, 1.0, PANEL_EDGE, own);
        }
    }

    fn scroll_bars(&mut self, slot: Slot, own: &Inherited) {
        let world = self.world;
        let is_held = world.interface_state().held_bar == Some(world.actors.id(slot));
        let color = world.shared_keys(slot).get(crate::scene::Key::AccentColor).and_then(|it| it.as_color());
        let color = color.unwrap_or(BAR);
        for bar in world.layouts().scroll_bars(world, slot) {
            let radius = bar.track.size().dot(Vec2::new(bar.along.y, bar.along.x)) / 2.0;
            self.rounded(bar.track, radius, color.faded(0.2), own);
            self.rounded(bar.thumb, radius, color.faded(if is_held { 1.0 } else { 0.8 }), own);
        }
    }
}
