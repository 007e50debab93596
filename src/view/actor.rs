//! Draws one actor's look.

use super::finishes::Finish;
use super::{Canvas, Inherited, Painter};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{Blend, Paint};
use crate::scene::Shape;
use crate::world::{Look, ROOT, Slot};

const PLACEHOLDER: Color = Color::rgba(70, 130, 220, 255);
const LABEL_SIZE: f64 = 16.0;

impl Inherited {
    #[inline(always)]
    pub(super) fn paint(&self, color: Color, blend: Blend) -> Paint {
        let color = color.times(self.tint);
        Paint { color: if self.opacity < 1.0 { color.faded(self.opacity) } else { color }, blend }
    }
}

impl Painter<'_> {
    #[inline(always)]
    pub(super) fn actor(&mut self, slot: Slot, own: &Inherited) {
        let (world, look) = (self.world, self.world.look(slot));
        if slot == ROOT || look.is_blank() && !world.is_sized(slot) {
            return self.map(slot, own);
        }
        let labelled = look.text.is_some().then(|| self.with_label(slot, own));
        let (own, extent) = (labelled.as_ref().unwrap_or(own), world.extent(slot));
        if look.is_plain() || !self.finished_look(slot, extent, look, own) {
            if let Some(shape) = look.shape {
                self.shape_of(slot, shape, extent, world.color(slot), look, own);
            }
            self.picture(slot, extent, look, own);
        }
        if !look.is_plain() || look.is_blank() {
            self.rarer_looks(slot, extent, look, own);
        }
    }

    /// An actor's panel, image or doll, if it has any.
    #[inline(always)]
    pub(super) fn picture(&mut self, slot: Slot, extent: Rect, look: &Look, own: &Inherited) {
        let world = self.world;
        if look.is_panel
            && let Some(panel) = world.shared_keys(slot).panel(world.actors.pose.get(slot))
        {
            self.panel(slot, &panel, extent, look, own);
        } else if let Some(image) = &look.image {
            let (mut place, size) = (own.transform.shifted(extent.min), extent.size());
            if size != image.size() {
                place = place * Affine::scaling(Vec2::new(size.x / image.size().x, size.y / image.size().y));
            }
            self.list.sprite(
                &place,
                image.sprite(),
                own.paint(Color::WHITE, look.blend),
                look.filter.unwrap_or(self.filter),
            );
        } else if let Some(costume) = &look.costume {
            self.doll(slot, costume, extent, look, own);
        }
    }

    /// All that is neither a shape nor a picture. It is kept out of line so that those stay quick.
    #[inline(never)]
    fn rarer_looks(&mut self, slot: Slot, extent: Rect, look: &Look, own: &Inherited) {
        let (world, finish) = (self.world, Finish::of(self.world, slot));
        if let Some(model) = look.model.and_then(|name| self.models.get(&name)) {
            let own = Inherited { transform: own.transform.shifted(extent.centre()), ..*own };
            model.draw(&mut Canvas { world, slot, list: self.list, own });
        }
        if let Some(text) = &look.text {
            // On a shape, `color` is the shape's, so the label takes whichever of black and white shows.
            let behind = finish.as_ref().and_then(Finish::middle_color).unwrap_or(world.color(slot));
            let color = if look.shape.is_some() { contrast(behind) } else { world.color(slot) };
            let keys = world.shared_keys(slot);
            let color = keys.text.color.unwrap_or(color);
            let corner = keys.text_corner(world.actors.pose.get(slot), extent, text.layout.size());
            let outline = look.outline.filter(|_| look.shape.is_none()).map(|(color, _)| color);
            let draw = |painter: &mut Self, color| {
                painter.text(text, keys.text.reveal, corner, (color, outline), look.blend, own)
            };
            match finish.as_ref().filter(|finish| finish.has_gradient() && !look.is_labelled()) {
                Some(finish) => {
                    let letters = Rect::new(corner, text.layout.size());
                    self.finished_text(finish, letters, look.blend, own, |painter| {
                        draw(painter, Color::WHITE)
                    });
                }
                None => draw(self, color),
            }
        }
        if look.is_blank() {
            self.placeholder(slot, finish.as_ref(), extent, look, own);
        }
    }

    #[inline(always)]
    pub(super) fn shape(&mut self, shape: Shape, extent: Rect, color: Color, look: &Look, own: &Inherited) {
        let (middle, size, fill) =
            (own.transform.shifted(extent.centre()), extent.size(), own.paint(color, look.blend));
        let outline = look.outline.map(|(color, width)| (own.paint(color, look.blend), width));
        match shape {
            Shape::Circle | Shape::Ellipse => {
                let shorter = if size.x < size.y { size.x } else { size.y };
                let radii = if shape == Shape::Circle { Vec2::ONE * shorter } else { size } * 0.5;
                self.list.ellipse(&middle, radii, fill);
                if let Some((paint, width)) = outline {
                    self.list.ring(&middle, radii, width, paint);
                }
            }
            Shape::Rect if outline.is_none() => self.list.rect(&middle, size, fill),
            _ => self.cornered(shape, extent, look, own, fill, outline),
        }
    }

    #[inline(never)]
    fn cornered(
        &mut self,
        shape: Shape,
        extent: Rect,
        look: &Look,
        own: &Inherited,
        fill: Paint,
        outline: Option<(Paint, f64)>,
    ) {
        let points = &mut self.view.points;
        corners_of_shape(shape, extent, look, points);
        let transform = &own.transform;
        if shape == Shape::Line {
            if let Some((paint, width)) = outline {
                self.list.stroke(transform, points, false, look.thickness + 2.0 * width, paint);
            }
            return self.list.stroke(transform, points, false, look.thickness, fill);
        }
        self.list.polygon(transform, points, fill);
        if let Some((paint, width)) = outline {
            self.list.stroke(transform, points, true, width, paint);
        }
    }

    /// What an actor with a size and no look shows: a plain shape if it has a colour, else a box with its name.
    fn placeholder(
        &mut self,
        slot: Slot,
        finish: Option<&Finish>,
        extent: Rect,
        look: &Look,
        own: &Inherited,
    ) {
        let shape = if look.is_round { Shape::Ellipse } else { Shape::Rect };
        let color = self.world.actors.color.get(slot);
        match finish {
            Some(finish) => {
                self.finished_shape(finish, shape, extent, color.unwrap_or(PLACEHOLDER), look, own)
            }
            None => self.shape_of(slot, shape, extent, color.unwrap_or(PLACEHOLDER), look, own),
        }
        if color.is_some() || finish.is_some_and(Finish::has_gradient) {
            return;
        }
        if extent.size().x.min(extent.size().y) < LABEL_SIZE
            || !own.transform.bounds(extent).touches(&self.frame)
        {
            return;
        }
        let label = self.view.texts.label(&self.world.definition(slot).word.text, LABEL_SIZE);
        let size = label.layout.size();
        let fit = (0.9 * extent.size().x / size.x).min(1.0);
        let own = Inherited {
            transform: own.transform.shifted(extent.centre()) * Affine::scaling(Vec2::ONE * fit),
            ..*own
        };
        self.text(&label, 1.0, size * -0.5, (Color::WHITE, None), look.blend, &own);
    }
}

/// Fills `points` with the corners of a rectangle, a polygon or a line.
pub(super) fn corners_of_shape(shape: Shape, extent: Rect, look: &Look, points: &mut Vec<Vec2>) {
    let Rect { min, max } = extent;
    points.clear();
    match shape {
        Shape::Rect => points.extend(extent.corners()),
        _ if !look.points.is_empty() => points.extend(&look.points),
        Shape::Line => points.extend([min, max]),
        // A polygon with no points is an arrowhead, which shows where it is turned.
        _ => points.extend([min, Vec2::new(max.x, extent.centre().y), Vec2::new(min.x, max.y)]),
    }
}

/// Black or white, whichever shows on a colour.
pub(super) fn contrast(behind: Color) -> Color {
    let brightness = 3 * u32::from(behind.r) + 6 * u32::from(behind.g) + u32::from(behind.b);
    if brightness > 1400 && behind.a > 127 { Color::BLACK } else { Color::WHITE }
}
