//! Draws widgets: a face, a label, a control, and a ring round the one that has the focus.
//!
//! The face is the actor's own shape or picture if it has one, and else a rounded box in its `color`. All other
//! colours follow from that one, `text_color` and `accent_color`, so a widget stays legible however it is restyled.

use super::actor::contrast;
use super::finishes::Finish;
use super::rounded::sharp;
use super::{Inherited, Painter};
use crate::math::{Color, Rect, Vec2};
use crate::render::Blend;
use crate::scene::WidgetKind;
use crate::world::{Look, Slot, Widget, control_area, field_corner, slider_track};

const FACE: Color = Color::rgba(52, 60, 88, 255);
/// A sketch has dark letters unless it says otherwise, and those inside a widget must show.
const FACE_IN_SKETCH: Color = Color::rgba(214, 222, 238, 255);
const KNOB: Color = Color::rgba(245, 247, 252, 255);
/// The seconds for which a caret shows, and then does not.
const BLINK: f64 = 0.5;

/// What the player is doing to a widget.
#[derive(Clone, Copy)]
struct State {
    is_focused: bool,
    is_hovered: bool,
    is_pressed: bool,
}

/// The colour of a shape under the pointer or held down.
fn shaded(color: Color, state: State) -> Color {
    let shaded = match state {
        State { is_pressed: true, .. } => color.toward(Color::BLACK, 0.25),
        State { is_hovered: true, .. } => color.toward(contrast(color), 0.12),
        _ => color,
    };
    Color::rgba(shaded.r, shaded.g, shaded.b, color.a)
}

impl Painter<'_> {
    pub(super) fn widget(&mut self, slot: Slot, widget: &Widget, own: &Inherited) {
        let (world, look, extent) = (self.world, self.world.look(slot), self.world.extent(slot));
        if !own.transform.bounds(extent.grown(widget.em)).touches(&self.frame) {
            return;
        }
        let (interface, id) = (world.interface_state(), Some(world.actors.id(slot)));
        let state = State {
            is_focused: interface.focus == id,
            is_hovered: interface.hovered == id && world.is_enabled(slot),
            is_pressed: interface.pressed == id && widget.kind != WidgetKind::Field,
        };
        let face =
            world.actors.color.get(slot).unwrap_or(if world.scene.is_sketch { FACE_IN_SKETCH } else { FACE });
        let mut finish = Finish::of(world, slot);
        let face = finish.as_ref().and_then(Finish::middle_color).unwrap_or(face);
        finish.iter_mut().flat_map(|it| &mut it.colors).for_each(|color| *color = shaded(*color, state));
        // On a picture `color` is that of the letters, as it is for any label.
        let is_on_picture = look.has_picture() && look.shape.is_none();
        let ink = match face.a {
            _ if is_on_picture => world.color(slot),
            0..128 => world.color(crate::world::ROOT),
            _ => contrast(face),
        };
        let keys = world.shared_keys(slot);
        let ink = keys.text.color.unwrap_or(ink);

        let has_own_face = look.shape.is_some() || look.has_picture();
        // Built-in faces with no gap between them are still told apart.
        let edge = if has_own_face { extent } else { extent.grown(-1.0) };
        let corner_radius = finish.as_ref().and_then(|finish| finish.corner_radius);
        let (radius, color) = (corner_radius.unwrap_or(0.375 * widget.em), shaded(face, state));
        match (look.shape, &finish) {
            (Some(shape), Some(finish)) => self.finished_shape(finish, shape, extent, color, look, own),
            (Some(shape), None) => self.shape(shape, extent, color, look, own),
            _ if has_own_face => {}
            (None, Some(finish)) => {
                let area = sharp(edge, &own.transform);
                self.finished_box(area, radius, finish.fill(area, color, Blend::Normal, own), own);
            }
            (None, None) => self.rounded(edge, radius, color, own),
        }
        if let Some((color, width)) = look.outline.filter(|_| !has_own_face) {
            self.rounded_edge(edge, radius, width, color, own);
        }
        if look.has_picture() {
            let draw = |painter: &mut Self| painter.shaded_picture(slot, extent, look, state, own);
            match &finish {
                Some(finish) => self.finished_picture(finish, extent, look, own, draw),
                None => draw(self),
            }
        }
        if let Some(text) = &look.text {
            let corner = keys.text_corner(world.actors.pose.get(slot), extent, text.layout.size());
            let outline = look.outline.filter(|_| is_on_picture).map(|(color, _)| color);
            self.text(text, keys.text.reveal, corner, (ink, outline), look.blend, own);
        }
        let area = control_area(world, slot, widget);
        match widget.kind {
            WidgetKind::Button => {}
            WidgetKind::Toggle => self.toggle(widget, area, ink, own),
            WidgetKind::Slider => self.slider(widget, area, ink, state, own),
            WidgetKind::Choice => self.choice(widget, area, ink, state, own),
            WidgetKind::Field => self.field(widget, area, ink, state, own),
        }
        if state.is_focused {
            let radius = match look.shape {
                Some(crate::scene::Shape::Circle | crate::scene::Shape::Ellipse) => f64::MAX,
                Some(_) => corner_radius.unwrap_or(0.0),
                None => radius,
            };
            self.rounded_edge(edge, radius, (widget.em / 8.0).round().max(1.0), widget.focus_color, own);
        }
    }

    /// A picture is darkened while it is held down, and lit up by a faint second copy under the pointer.
    fn shaded_picture(&mut self, slot: Slot, extent: Rect, look: &Look, state: State, own: &Inherited) {
        let shade = if state.is_pressed { Color::rgba(190, 190, 190, 255) } else { Color::WHITE };
        self.picture(slot, extent, look, &Inherited { tint: own.tint.times(shade), ..*own });
        if state.is_hovered && !state.is_pressed {
            let mut light = look.clone();
            light.blend = Blend::Add;
            self.picture(slot, extent, &light, &Inherited { opacity: own.opacity * 0.15, ..*own });
        }
    }

    fn toggle(&mut self, widget: &Widget, area: Rect, ink: Color, own: &Inherited) {
        let track =
            Rect::around(area.centre(), Vec2::new(area.size().x, area.size().y.min(1.25 * widget.em)));
        let (radius, is_on) = (track.size().y / 2.0, widget.value.is_true());
        self.rounded(track, radius, if is_on { widget.accent_color } else { ink.faded(0.25) }, own);
        let x = if is_on { track.max.x - radius } else { track.min.x + radius };
        self.disc(Vec2::new(x, track.centre().y), 0.76 * radius, KNOB, own);
    }

    fn slider(&mut self, widget: &Widget, area: Rect, ink: Color, state: State, own: &Inherited) {
        let (line, radius) = (slider_track(area, widget), 0.1875 * widget.em);
        let knob = line.min + line.size() * widget.range.fraction(widget.number());
        self.rounded(line.grown(radius), radius, ink.faded(0.25), own);
        self.rounded(Rect { max: knob, ..line }.grown(radius), radius, widget.accent_color, own);
        let size = if state.is_hovered || state.is_pressed { 0.56 } else { 0.5 } * widget.em;
        self.disc(knob, size, widget.accent_color, own);
        self.disc(knob, 0.75 * size, KNOB, own);
    }

    fn choice(&mut self, widget: &Widget, area: Rect, ink: Color, state: State, own: &Inherited) {
        let (middle, size) = (area.centre(), 0.3 * widget.em);
        let paint =
            own.paint(if state.is_focused { widget.accent_color } else { ink.faded(0.6) }, Blend::Normal);
        for way in [-1.0, 1.0] {
            let tip = middle + Vec2::new(way * (area.size().x / 2.0 - 0.5 * size), 0.0);
            let base = tip - Vec2::new(way * 1.4 * size, 0.0);
            let arrow = [tip, base + Vec2::new(0.0, size), base - Vec2::new(0.0, size)];
            self.list.polygon(&own.transform, &arrow, paint);
        }
        if let Some(text) = &widget.shown {
            let room = Vec2::new((area.size().x - 5.0 * size).max(0.0), 2.0 * text.layout.size().y);
            self.list.push_clip(&own.transform.shifted(middle), room);
            self.text(text, 1.0, middle - text.layout.size() * 0.5, (ink, None), Blend::Normal, own);
            self.list.pop();
        }
    }

    fn field(&mut self, widget: &Widget, area: Rect, ink: Color, state: State, own: &Inherited) {
        let (world, editing) = (self.world, self.world.interface_state().editing);
        let well = Rect::around(area.centre(), area.size() + Vec2::new(0.75, 0.25) * widget.em);
        let depth = if contrast(ink) == Color::BLACK { 0.35 } else { 0.1 };
        self.rounded(well, 0.25 * widget.em, Color::BLACK.faded(depth), own);
        let Some(text) = &widget.shown else { return };
        let corner = field_corner(area, widget, if state.is_focused { editing.shift } else { 0.0 });
        self.list
            .push_clip(&own.transform.shifted(area.centre()), Vec2::new(area.size().x, 2.0 * well.size().y));
        let [caret, anchor] = [editing.caret.at, editing.caret.anchor].map(|at| text.layout.caret(at));
        if state.is_focused {
            let selected = caret.union(&anchor);
            self.rounded(
                Rect::new(corner + selected.min, selected.size()),
                0.0,
                widget.accent_color.faded(0.5),
                own,
            );
        }
        match widget.placeholder.as_ref().filter(|_| text.layout.characters() == 0) {
            Some(hint) => self.text(hint, 1.0, corner, (ink.faded(0.45), None), Blend::Normal, own),
            None => self.text(text, 1.0, corner, (ink, None), Blend::Normal, own),
        }
        let waited = world.tick.saturating_sub(editing.since) as f64 / world.scene.rate;
        if state.is_focused && waited % (2.0 * BLINK) < BLINK {
            let size = Vec2::new((widget.em / 16.0).round().max(1.0), 0.85 * caret.size().y);
            self.rounded(Rect::around(corner + caret.centre(), size), 0.0, ink, own);
        }
        self.list.pop();
    }
}
