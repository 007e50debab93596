//! What actors are hit by.

use std::borrow::Cow;

use super::Stage;
use super::actors::{ROOT, Slot, flag};
use crate::math::{Polygon, Rect, Vec2, triangle_bounds};
use crate::scene::{Pose, Shape};
use crate::script::Failure;
use crate::world::region::{Collider, Region};
use crate::world::shared_keys::Hitbox;

/// A line that is no thicker collides as if it had no width, so what rests on it stands at its very points.
const HAIRLINE: f64 = 2.0;

pub(super) fn too_intricate() -> Failure {
    Failure::new(
        "this actor's outline is past the limit for a hitbox of 1,024 corners, or crosses itself too often",
        "share it among several actors, or give a simpler `hitbox = polygon(…)`",
    )
}

impl Stage {
    /// What an actor is hit by. A plain group has nothing, and for a [`Self::polygon`] it is the box round that.
    #[inline(always)]
    pub fn hitbox(&self, slot: Slot) -> Option<Region> {
        let look = self.look(slot);
        match self.body(slot).hitbox {
            Hitbox::None => None,
            Hitbox::Given { is_round, size, at } => {
                // It is placed from the middle of the look, wherever the anchor puts that.
                let middle = if look.is_centred() {
                    Vec2::ZERO
                } else if look.is_pivoted {
                    // Each frame has a middle of its own, and the hitbox must not jump about with them.
                    self.pivoted_extent(slot, Pose::STILL, self.size(slot)).centre()
                } else {
                    self.extent(slot).centre()
                };
                Some(Region { rect: Rect::around(middle + at, size), is_round })
            }
            Hitbox::Drawn(_) | Hitbox::Polygon(_) | Hitbox::TooIntricate => Some(self.outline_region(slot)),
            Hitbox::Own if look.is_blank() && !self.is_sized(slot) => None,
            Hitbox::Own if look.shape == Some(Shape::Line) && look.thickness > HAIRLINE => {
                Some(self.line_region(slot))
            }
            Hitbox::Own => {
                let is_round =
                    look.shape.map_or(look.is_round, |shape| matches!(shape, Shape::Circle | Shape::Ellipse));
                Some(Region { rect: self.extent(slot), is_round })
            }
        }
    }

    #[inline(never)]
    fn outline_region(&self, slot: Slot) -> Region {
        let extent = self.extent(slot);
        if self.body(slot).hitbox == Hitbox::Drawn(Shape::Circle) {
            let shorter = extent.size().x.min(extent.size().y);
            return Region { rect: Rect::around(extent.centre(), Vec2::ONE * shorter), is_round: true };
        }
        Region { rect: self.polygon(slot).map_or(extent, |polygon| polygon.bounds()), is_round: false }
    }

    /// An actor's hitbox in its own coordinates, if that is no box, circle or ellipse.
    #[inline]
    pub fn polygon(&self, slot: Slot) -> Option<Cow<'_, Polygon>> {
        match &self.body(slot).hitbox {
            Hitbox::Polygon(polygon) => Some(Cow::Borrowed(&**polygon)),
            Hitbox::Drawn(shape) => self.polygon_of_size(slot, *shape).map(Cow::Owned),
            _ => None,
        }
    }

    /// Whether it has a [`Self::polygon`].
    #[inline(always)]
    pub fn is_polygon(&self, slot: Slot) -> bool {
        match self.body(slot).hitbox {
            Hitbox::Polygon(_) => true,
            Hitbox::Drawn(shape) => self.polygon_of_size(slot, shape).is_some(),
            _ => false,
        }
    }

    /// With no `points`, a line runs across the actor's box and a polygon is an arrowhead in it.
    #[inline(never)]
    fn polygon_of_size(&self, slot: Slot, shape: Shape) -> Option<Polygon> {
        let extent @ Rect { min, max } = self.extent(slot);
        match shape {
            Shape::Line => Polygon::line(&[min, max], self.look(slot).thickness),
            Shape::Polygon => {
                Polygon::filled(&[min, Vec2::new(max.x, extent.centre().y), Vec2::new(min.x, max.y)])
            }
            _ => None,
        }
    }

    /// An actor's [`Self::hitbox`] on the stage.
    #[inline(always)]
    pub fn collider(&self, slot: Slot) -> Option<Collider> {
        let region = self.hitbox(slot)?;
        match self.plain_position(slot) {
            Some(position) if self.is_only_moved(slot) => Collider::unturned(&region, position),
            _ => self.turned_collider(slot, &region),
        }
    }

    #[inline(never)]
    fn turned_collider(&self, slot: Slot, region: &Region) -> Option<Collider> {
        Collider::new(region, &self.transform(slot))
    }

    /// Gives the convex parts of an actor's hitbox on the stage. `whole` is its [`Self::collider`], which is the
    /// only part of any but a polygon.
    #[inline]
    pub fn each_part(&self, slot: Slot, whole: &Collider, mut each: impl FnMut(Collider)) {
        let Some(polygon) = self.polygon(slot) else { return each(*whole) };
        let transform = self.transform(slot);
        for triangle in polygon.triangles() {
            if let Some(part) = Collider::triangle(triangle.map(|corner| transform.point(corner))) {
                each(part);
            }
        }
    }

    /// The box round a line as it is drawn, with its thickness.
    #[inline(never)]
    pub(super) fn line_region(&self, slot: Slot) -> Region {
        let (look, extent) = (self.look(slot), self.extent(slot));
        let ends = [extent.min, extent.max];
        let points: &[Vec2] = if look.points.is_empty() { &ends } else { &look.points };
        let mut rect = extent;
        for side in points.windows(2) {
            let along = (side[1] - side[0]).unit().unwrap_or_default();
            let across = Vec2::new(along.y.abs(), along.x.abs()) * look.thickness;
            rect = rect.union(&Rect::around(side[0], across)).union(&Rect::around(side[1], across));
        }
        Region { rect, is_round: false }
    }

    /// The upright box round an actor's hitbox on the stage; without a hitbox, its position.
    #[inline]
    pub fn bounds(&self, slot: Slot) -> Rect {
        if let Some(polygon) = self.polygon(slot) {
            let transform = self.transform(slot);
            let triangles = polygon.triangles().iter().map(|it| it.map(|corner| transform.point(corner)));
            let all = triangles.map(|it| triangle_bounds(&it)).reduce(|all, bounds| all.union(&bounds));
            return all.unwrap_or_else(|| transform.bounds(polygon.bounds()));
        }
        match self.hitbox(slot) {
            Some(region) => region.bounds(&self.transform(slot)),
            None => Rect::new(self.world_position(slot), Vec2::ZERO),
        }
    }

    /// A quick test that an actor's [`Self::bounds`] lie inside an area however it is turned. False may also
    /// mean that the quick test cannot tell, and the caller must then work out the bounds.
    #[inline(always)]
    pub fn is_well_within(&self, slot: Slot, area: impl FnOnce() -> Rect) -> bool {
        let actors = &self.actors;
        if actors.parent.get(slot) != ROOT || actors.is(slot, flag::ATTACHED) {
            return false;
        }
        let reach = match self.body(slot).reach {
            Some(reach) if !self.is_sized(slot) => reach,
            _ if let Some(region) = self.hitbox(slot) => region.reach(),
            _ => return false,
        };
        let scale = if actors.scale.differs(slot) { actors.scale.get(slot) } else { Vec2::ONE };
        let reach = reach.x * scale.x.abs() + reach.y * scale.y.abs() + 1.0;
        let (at, area) = (actors.position.get(slot), area());
        (at.x - reach > area.min.x)
            & (at.y - reach > area.min.y)
            & (at.x + reach < area.max.x)
            & (at.y + reach < area.max.y)
    }

    /// Whether an actor's hitbox covers a point of the stage.
    pub fn covers(&self, slot: Slot, point: Vec2) -> bool {
        if let Some(polygon) = self.polygon(slot) {
            return self.transform(slot).inverse().is_some_and(|back| polygon.covers(back.point(point)));
        }
        let covers = |region: Region| {
            self.transform(slot).inverse().is_some_and(|back| region.covers(back.point(point)))
        };
        if self.look(slot).shape == Some(Shape::Line) && self.body(slot).hitbox == Hitbox::Own {
            // Even a hairline can be pointed at.
            return covers(self.line_region(slot));
        }
        self.hitbox(slot).is_some_and(covers)
    }
}
