//! Draws the built-in box of a talk, over everything else.

use super::{Inherited, Painter};
use crate::math::{Affine, Color, Rect, Vec2, sin_cos};
use crate::render::{Blend, Paint};
use crate::world::talk::{BoxLayout, Control, Ink, Portrait, Shape, Talk};
use crate::world::{Plane, Slot};

const PANEL: Color = Color::rgba(20, 24, 38, 236);
const INSET: Color = Color::rgba(44, 51, 74, 255);
const SHADE: Color = Color::rgba(0, 0, 0, 150);
const RIM: Color = Color::rgba(122, 132, 164, 255);
const ACCENT: Color = Color::rgba(240, 200, 112, 255);
const WORDS: Color = Color::rgba(244, 242, 236, 255);
const QUIET: Color = Color::rgba(186, 192, 212, 255);
const ANSWER: Color = Color::rgba(146, 200, 255, 255);
const ON_ACCENT: Color = Color::rgba(30, 26, 20, 255);

fn paint(color: Color) -> Paint {
    Paint { color, ..Paint::default() }
}

/// Whether a control is the one that `ok` takes, or is switched on.
fn is_lit(talk: &Talk, control: Control) -> bool {
    match control {
        Control::Offer(at) => talk.shown().is_some_and(|prompt| prompt.selected == at),
        Control::Skip => talk.is_skipping,
        Control::Earlier | Control::Later | Control::Log | Control::Close => false,
    }
}

impl Painter<'_> {
    pub(super) fn talk_box(&mut self) {
        let talk = self.world.talk();
        let Some(layout) = &talk.layout else { return };
        let transform = self.lenses.of(self.world, Some(Plane::Fixed));
        let screen = Inherited { transform, tint: Color::WHITE, opacity: 1.0 };
        for shape in &layout.shapes {
            self.talk_shape(shape, layout, talk, &screen);
        }
    }

    fn talk_shape(&mut self, shape: &Shape, layout: &BoxLayout, talk: &Talk, screen: &Inherited) {
        let (em, shown) = (layout.em, talk.shown());
        let reveal = shown.map_or(1.0, |prompt| prompt.reveal);
        match *shape {
            Shape::Shade => {
                self.list.rect(&Affine::translation(self.frame.centre()), self.frame.size(), paint(SHADE))
            }
            Shape::Panel(area) => self.plate(area, em * 0.4, (PANEL, RIM), screen),
            Shape::NamePlate(area) => self.plate(area, em * 0.3, (INSET, ACCENT), screen),
            Shape::Button(area, control) => {
                let colors = if is_lit(talk, control) { (ACCENT, ACCENT) } else { (PANEL, RIM) };
                self.plate(area, em * 0.3, colors, screen);
                match control {
                    Control::Earlier => self.arrow(area.centre(), Vec2::new(0.0, -em), WORDS, screen),
                    Control::Later => self.arrow(area.centre(), Vec2::new(0.0, em), WORDS, screen),
                    Control::Offer(_) if is_lit(talk, control) => {
                        let middle = Vec2::new(area.min.x + em * 0.75, area.centre().y);
                        self.arrow(middle, Vec2::new(em, 0.0), ON_ACCENT, screen);
                    }
                    _ => {}
                }
            }
            Shape::Text(ref text, corner, ink) => {
                let color = match ink {
                    Ink::On(control) if is_lit(talk, control) => ON_ACCENT,
                    Ink::Line | Ink::Remark | Ink::On(Control::Offer(_)) => WORDS,
                    Ink::On(_) => QUIET,
                    Ink::Speaker => ACCENT,
                    Ink::Answer => ANSWER,
                };
                let reveal = if ink == Ink::Line { reveal } else { 1.0 };
                self.text(text, reveal, corner, (color, None), Blend::default(), screen);
            }
            Shape::Portrait(area, portrait) => {
                self.plate(area, em * 0.25, (INSET, INSET), screen);
                self.portrait(area.grown(-(em * 0.1).round()), portrait, screen);
            }
            Shape::GoOn(place) if reveal >= 1.0 => {
                let bob = sin_cos(shown.map_or(0.0, |prompt| prompt.age) * 360.0).0 * em * 0.08;
                self.arrow(place + Vec2::new(0.0, bob), Vec2::new(0.0, em), ACCENT, screen);
            }
            Shape::GoOn(_) => {}
        }
    }

    /// A box with round corners, in a fill and a rim.
    fn plate(&mut self, area: Rect, radius: f64, (fill, rim): (Color, Color), screen: &Inherited) {
        self.rounded(area, radius, fill, screen);
        self.rounded_edge(area, radius, 1.0, rim, screen);
    }

    /// A triangle that points along `way`, whose length is one `em`.
    fn arrow(&mut self, middle: Vec2, way: Vec2, color: Color, screen: &Inherited) {
        let (ahead, aside) = (way * 0.2, Vec2::new(-way.y, way.x) * 0.28);
        let points = [middle + ahead, middle - ahead + aside, middle - ahead - aside];
        self.list.polygon(&screen.transform, &points, paint(color));
    }

    /// An actor, fitted into an area. Pixel art is enlarged by whole numbers.
    fn portrait(&mut self, area: Rect, portrait: Portrait, screen: &Inherited) {
        let world = self.world;
        let (Some(slot), Some(extent)) = (world.actors.find(portrait.actor), portrait.extent(world)) else {
            return;
        };
        let fit = (area.size().x / extent.size().x).min(area.size().y / extent.size().y);
        let scale = if fit >= 2.0 { fit.floor() } else { fit };
        let corner = area.centre() - extent.size() * (scale / 2.0);
        let place = screen.transform.shifted(Vec2::new(corner.x.round(), corner.y.round()));
        let transform = (place * Affine::scaling(Vec2::ONE * scale)).shifted(-extent.min);
        let own = Inherited { transform, tint: world.actors.tint.get(slot), opacity: 1.0 };
        match (portrait.pose, world.costume(slot)) {
            (Some(pose), Some(costume)) => {
                self.posed_doll(costume, pose, world.extent(slot), world.look(slot), &own)
            }
            _ => self.actor(slot, &own),
        }
        self.portrait_children(slot, &own);
    }

    /// They go by their own transforms alone, whatever plane their parent is on.
    fn portrait_children(&mut self, parent: Slot, outer: &Inherited) {
        let (world, actors) = (self.world, &self.world.actors);
        let is_shown =
            |&child: &Slot| !actors.is(child, crate::world::flag::INACTIVE | crate::world::flag::HIDDEN);
        let mut children: Vec<Slot> = actors.children(parent).filter(is_shown).collect();
        children.sort_by(|&a, &b| actors.depth.get(b).total_cmp(&actors.depth.get(a)));
        for child in children {
            let own = outer.handed_to(actors, child, outer.transform * world.local_transform(child));
            self.actor(child, &own);
            self.portrait_children(child, &own);
        }
    }
}
