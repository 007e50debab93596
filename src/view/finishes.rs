//! Gradients and round corners, which together are an actor's *finish*.
//!
//! A shape is drawn with them directly. A picture or a text cannot be, so it is drawn in a layer, which is then
//! multiplied by a box that has them.

use smallvec::SmallVec;

use super::actor::corners_of_shape;
use super::rounded::round_corners;
use super::{Inherited, Painter};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{Blend, Fill, Gradient, Layer, MOST_COLORS};
use crate::scene::{GradientStyle, Key, Shape};
use crate::script::Value;
use crate::world::{Look, ROOT, Slot, World};

/// What an actor's keys say about its gradient and its corners.
#[derive(Clone)]
pub struct Finish {
    /// Empty if it has no gradient.
    pub colors: SmallVec<[Color; MOST_COLORS]>,
    angle: f64,
    is_radial: bool,
    /// Nothing unless it was given.
    pub corner_radius: Option<f64>,
}

impl Finish {
    /// Nothing if the actor has neither.
    pub fn of(world: &World, slot: Slot) -> Option<Self> {
        let keys = world.shared_keys(slot);
        let given = keys.get(Key::Gradient).map_or(&[][..], Value::items);
        let corner_radius = keys.get(Key::CornerRadius).and_then(Value::as_number);
        if given.is_empty() && corner_radius.is_none() {
            return None;
        }
        let mut colors: SmallVec<_> = given.iter().filter_map(Value::as_color).collect();
        if colors.len() == 1 {
            colors.insert(0, world.first_color_of_gradient(slot));
        }
        let angle = keys.get(Key::GradientAngle).and_then(Value::as_number);
        let style = keys.get(Key::GradientStyle).and_then(|word| Key::GradientStyle.decode(word));
        Some(Self {
            colors,
            angle: angle.unwrap_or(const { Key::GradientAngle.default_number() }),
            is_radial: style == Some(GradientStyle::Radial),
            corner_radius,
        })
    }

    pub fn has_gradient(&self) -> bool {
        !self.colors.is_empty()
    }

    pub fn is_rounded(&self) -> bool {
        self.corner_radius.is_some_and(|radius| radius > 0.0)
    }

    /// The colour halfway along the gradient, on which a label must show.
    pub fn middle_color(&self) -> Option<Color> {
        let last = self.colors.len().checked_sub(1)?;
        Some(self.colors[last / 2].toward(self.colors[last.div_ceil(2)], 0.5))
    }

    /// What fills a box: the gradient, which runs from one side or corner to the opposite one, or else `color`.
    pub fn fill(&self, area: Rect, color: Color, blend: Blend, own: &Inherited) -> Fill<'_> {
        if !self.has_gradient() {
            return own.paint(color, blend).into();
        }
        let spread = if self.is_radial {
            Affine::new(area.centre(), 0.0, area.size() * 0.5)
        } else {
            let way = Vec2::from_angle(self.angle);
            let length = area.size().dot(Vec2::new(way.x.abs(), way.y.abs()));
            Affine::new(area.centre() - way * (length / 2.0), self.angle, Vec2::ONE * length)
        };
        let gradient =
            Gradient { colors: &self.colors, place: own.transform * spread, is_radial: self.is_radial };
        Fill { paint: own.paint(Color::WHITE, blend), gradient: Some(gradient) }
    }
}

impl Painter<'_> {
    /// The stage's gradient, over its background.
    pub(super) fn sky(&mut self) {
        if let Some(finish) = Finish::of(self.world, ROOT) {
            let own = Inherited { transform: Affine::IDENTITY, tint: Color::WHITE, opacity: 1.0 };
            self.finished_box(
                self.frame,
                0.0,
                finish.fill(self.frame, Color::CLEAR, Blend::Normal, &own),
                &own,
            );
        }
    }

    /// An actor's shape and its picture, if it has a finish. Says whether it has.
    #[inline(never)]
    pub(super) fn finished_look(&mut self, slot: Slot, extent: Rect, look: &Look, own: &Inherited) -> bool {
        let Some(finish) = Finish::of(self.world, slot) else { return false };
        if let Some(shape) = look.shape {
            self.finished_shape(&finish, shape, extent, self.world.color(slot), look, own);
        }
        self.finished_picture(&finish, extent, look, own, |painter| painter.picture(slot, extent, look, own));
        true
    }

    pub(super) fn finished_shape(
        &mut self,
        finish: &Finish,
        shape: Shape,
        extent: Rect,
        color: Color,
        look: &Look,
        own: &Inherited,
    ) {
        let (transform, size) = (&own.transform, extent.size());
        let outline = look.outline.map(|(color, width)| (own.paint(color, look.blend), width));
        if matches!(shape, Shape::Circle | Shape::Ellipse) {
            let size = if shape == Shape::Circle { Vec2::ONE * size.x.min(size.y) } else { size };
            let fill = finish.fill(Rect::around(extent.centre(), size), color, look.blend, own);
            let middle = transform.shifted(extent.centre());
            self.list.filled_ellipse(&middle, size * 0.5, fill);
            if let Some((paint, width)) = outline {
                self.list.ring(&middle, size * 0.5, width, paint);
            }
            return;
        }
        let (points, is_line) = (&mut self.view.points, shape == Shape::Line);
        corners_of_shape(shape, extent, look, points);
        round_corners(points, !is_line, finish.corner_radius.unwrap_or(0.0), transform);
        if !is_line {
            self.list.filled_polygon(transform, points, finish.fill(extent, color, look.blend, own));
            if let Some((paint, width)) = outline {
                self.list.stroke(transform, points, true, width, paint);
            }
            return;
        }
        let fill = finish.fill(extent.grown(look.thickness / 2.0), color, look.blend, own);
        for (fill, margin) in
            outline.map(|(paint, width)| (paint.into(), width)).into_iter().chain([(fill, 0.0)])
        {
            let points: Vec<_> = points.iter().map(|&point| (point, look.thickness / 2.0 + margin)).collect();
            self.list.ribbon(transform, &points, finish.is_rounded(), fill);
        }
    }

    /// Has `draw` draw an actor's picture, which is cut to the round corners. On a shape it keeps its own colours.
    pub(super) fn finished_picture(
        &mut self,
        finish: &Finish,
        extent: Rect,
        look: &Look,
        own: &Inherited,
        draw: impl FnOnce(&mut Self),
    ) {
        let colors = if look.shape.is_some() { SmallVec::new() } else { finish.colors.clone() };
        let finish = Finish { colors, ..*finish };
        if !look.has_picture() || !finish.has_gradient() && !finish.is_rounded() {
            return draw(self);
        }
        // Without corners to cut, the box is larger than any picture can stray, or its soft edge would dim the rim.
        let area = if finish.is_rounded() { extent } else { extent.grown(extent.size().length()) };
        self.multiplied(&finish, [extent, area], look.blend, own, draw);
    }

    /// Has `draw` draw a text that stands by itself, in the colours of the gradient.
    pub(super) fn finished_text(
        &mut self,
        finish: &Finish,
        letters: Rect,
        blend: Blend,
        own: &Inherited,
        draw: impl FnOnce(&mut Self),
    ) {
        let finish = Finish { corner_radius: None, ..finish.clone() };
        self.multiplied(
            &finish,
            [letters, letters.grown(letters.size().length() + 1000.0)],
            blend,
            own,
            draw,
        );
    }

    /// Multiplies what `draw` draws by a box that fills `area`, with a gradient that spans `extent`.
    fn multiplied(
        &mut self,
        finish: &Finish,
        [extent, area]: [Rect; 2],
        blend: Blend,
        own: &Inherited,
        draw: impl FnOnce(&mut Self),
    ) {
        self.list.push_layer(Layer { blend, ..Layer::default() });
        let start = self.list.position();
        draw(self);
        let plain = Inherited { tint: Color::WHITE, opacity: 1.0, ..*own };
        let (points, fill) =
            (&mut self.view.points, finish.fill(extent, Color::WHITE, Blend::Normal, &plain));
        box_corners(area, finish.corner_radius.unwrap_or(0.0), &own.transform, points);
        self.list
            .multiply(Some(start), Color::CLEAR, |list| list.filled_polygon(&own.transform, points, fill));
        self.list.pop();
    }

    pub(super) fn finished_box(&mut self, area: Rect, radius: f64, fill: Fill<'_>, own: &Inherited) {
        box_corners(area, radius, &own.transform, &mut self.view.points);
        self.list.filled_polygon(&own.transform, &self.view.points, fill);
    }
}

fn box_corners(area: Rect, radius: f64, transform: &Affine, points: &mut Vec<Vec2>) {
    points.clear();
    points.extend(area.corners());
    round_corners(points, true, radius, transform);
}
