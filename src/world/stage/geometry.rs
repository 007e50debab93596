//! Where actors are on the stage, and how large.

use super::Stage;
use super::actors::{ROOT, Slot, UNSET, flag};
use crate::math::{Affine, Rect, Vec2};
use crate::scene::{Level, MOST_STAGE_SIDE, Pose, Shape};
use crate::world::plane::Plane;

/// The size of a shape that is given none.
const PLAIN_SIZE: Vec2 = Vec2::new(40.0, 40.0);
const STAGE_SIZE: Vec2 = Vec2::new(800.0, 600.0);

impl Stage {
    /// The actor, or else its nearest ancestor, that is `fixed` or has a `parallax`.
    pub fn plane_holder(&self, slot: Slot) -> Option<Slot> {
        self.actors.lineage(slot).find(|&slot| self.look(slot).plane.is_some())
    }

    /// The plane that an actor's own keys put it on.
    #[inline]
    pub fn own_plane(&self, slot: Slot) -> Option<Plane> {
        match self.look(slot).plane? {
            Plane::Fixed => Some(Plane::Fixed),
            Plane::Parallax { pace, .. } => {
                Some(Plane::Parallax { pace, origin: self.actors.parallax_origin.get(slot) })
            }
        }
    }

    /// The stage's size in whole pixels.
    #[inline]
    pub fn stage_size(&self) -> Vec2 {
        let given = self.actors.size.get(ROOT);
        let side = |given: f64, usual: f64| {
            if given == UNSET { usual } else { f64::from((given.clamp(1.0, MOST_STAGE_SIDE) + 0.5) as u32) }
        };
        Vec2::new(side(given.x, STAGE_SIZE.x), side(given.y, STAGE_SIZE.y))
    }

    /// From an actor's coordinates to its parent's.
    #[inline]
    pub fn local_transform(&self, slot: Slot) -> Affine {
        let actors = &self.actors;
        let mut scale = actors.scale.get(slot);
        if actors.is(slot, flag::FLIP_X | flag::FLIP_Y | flag::ATTACHED) {
            let sign = |flip: u32| if actors.is(slot, flip) { -1.0 } else { 1.0 };
            scale = scale.times(Vec2::new(sign(flag::FLIP_X), sign(flag::FLIP_Y)));
            if actors.is(slot, flag::ATTACHED) {
                return self.mount(slot)
                    * Affine::new(actors.position.get(slot), actors.rotation.get(slot), scale);
            }
        }
        Affine::new(actors.position.get(slot), actors.rotation.get(slot), scale)
    }

    /// Whether an actor's [`Self::local_transform`] is only a move to its position.
    #[inline(always)]
    pub fn is_only_moved(&self, slot: Slot) -> bool {
        let actors = &self.actors;
        !actors.is(slot, flag::FLIP_X | flag::FLIP_Y | flag::ATTACHED)
            && !actors.rotation.differs(slot)
            && !actors.scale.differs(slot)
    }

    /// From an actor's coordinates to the stage's.
    #[inline]
    pub fn transform(&self, slot: Slot) -> Affine {
        match self.actors.parent.get(slot) {
            ROOT => self.local_transform(slot),
            parent => self.children_transform(parent) * self.local_transform(slot),
        }
    }

    /// From the coordinates that an actor's children are placed in to the stage's. Scrolling moves those.
    #[inline]
    fn children_transform(&self, parent: Slot) -> Affine {
        let transform = self.transform(parent);
        self.scrolled(parent).map_or(transform, |offset| transform.shifted(-offset))
    }

    /// From the coordinates of an actor's `x` and `y` to the stage's.
    pub fn parent_transform(&self, slot: Slot) -> Affine {
        match self.actors.parent.get(slot) {
            ROOT => Affine::IDENTITY,
            parent if self.actors.is(slot, flag::ATTACHED) => {
                self.children_transform(parent) * self.mount(slot)
            }
            parent => self.children_transform(parent),
        }
    }

    /// Where an actor's `x` and `y` count from, if it is a child of the stage, or of such a child that only moves its
    /// own. Nearly all crowds are, and they then need no transform.
    #[inline(always)]
    pub fn plain_origin(&self, slot: Slot) -> Option<Vec2> {
        let (actors, parent) = (&self.actors, self.actors.parent.get(slot));
        if parent == ROOT {
            return Some(Vec2::ZERO);
        }
        let is_plain = actors.parent.get(parent) == ROOT
            && self.is_only_moved(parent)
            && !actors.scrolled.differs(parent)
            && !actors.is(slot, flag::ATTACHED);
        is_plain.then(|| actors.position.get(parent))
    }

    /// Where an actor with a [`Self::plain_origin`] is on the stage.
    #[inline(always)]
    pub fn plain_position(&self, slot: Slot) -> Option<Vec2> {
        let position = self.actors.position.get(slot);
        if self.actors.parent.get(slot) == ROOT {
            Some(position)
        } else {
            Some(self.plain_origin(slot)? + position)
        }
    }

    /// Where an actor is on the stage.
    #[inline]
    pub fn world_position(&self, slot: Slot) -> Vec2 {
        self.plain_position(slot)
            .unwrap_or_else(|| self.parent_transform(slot).point(self.actors.position.get(slot)))
    }

    /// A point of the stage in the coordinates of an actor's `x` and `y`.
    #[inline]
    pub fn to_parent(&self, slot: Slot, point: Vec2) -> Vec2 {
        if let Some(origin) = self.plain_origin(slot).filter(|_| point.is_finite()) {
            return point - origin;
        }
        self.parent_transform(slot).inverse().map_or(self.actors.position.get(slot), |back| back.point(point))
    }

    /// Whether an actor was given a width or a height, by a key or by a layout.
    #[inline]
    pub fn is_sized(&self, slot: Slot) -> bool {
        self.actors.size.differs(slot) || self.actors.fitted.differs(slot)
    }

    /// An actor's size: what a layout has given it, else its own.
    #[inline(always)]
    pub fn size(&self, slot: Slot) -> Vec2 {
        if self.actors.fitted.differs(slot) { self.actors.fitted.get(slot) } else { self.own_size(slot) }
    }

    /// What an actor was given by its keys, and for the rest what its look brings.
    #[inline(always)]
    pub fn own_size(&self, slot: Slot) -> Vec2 {
        let given = self.actors.size.get(slot);
        let known = match (given.x == UNSET, given.y == UNSET) {
            _ if slot == ROOT => None,
            (false, false) => Some(given),
            (true, true) => self.look(slot).picture_size(),
            _ => None,
        };
        match known {
            Some(size) => size,
            None => self.natural_size(slot, given),
        }
    }

    #[inline(never)]
    fn natural_size(&self, slot: Slot, given: Vec2) -> Vec2 {
        if slot == ROOT {
            return self.stage_size();
        }
        let look = self.look(slot);
        let is_fitted = look.is_panel || look.is_widget || look.text.is_some();
        let fitted =
            is_fitted.then(|| self.shared_keys(slot).fitted_size(self.actors.pose.get(slot))).flatten();
        let (natural, keeps_shape) = match (fitted, &look.image, &look.costume, look.shape, &look.text) {
            (Some(size), ..) => (size, false),
            (_, Some(image), ..) => (image.size(), true),
            (_, _, Some(costume), ..) => match costume.frame_size(self.actors.pose.get(slot)) {
                size if size.x * size.y > 0.0 => (size, true),
                _ => (PLAIN_SIZE, true),
            },
            (.., Some(_), _) if !look.points.is_empty() => (self.points_bounds(slot).size(), false),
            (.., Some(Shape::Line), _) => {
                (Vec2::new(if given.y == UNSET { PLAIN_SIZE.x } else { 0.0 }, 0.0), false)
            }
            (.., None, Some(text)) => (text.layout.size(), false),
            _ if look.is_blank() && !self.actors.size.differs(slot) => {
                return self.level(slot).map_or(Vec2::ZERO, |level| level.map.bounds.size());
            }
            _ => (PLAIN_SIZE, true),
        };
        match (given.x == UNSET, given.y == UNSET) {
            (true, true) => natural,
            (false, _) => {
                Vec2::new(given.x, if keeps_shape { natural.y * given.x / natural.x } else { natural.y })
            }
            (true, false) => {
                Vec2::new(if keeps_shape { natural.x * given.y / natural.y } else { natural.x }, given.y)
            }
        }
    }

    #[inline(never)]
    fn points_bounds(&self, slot: Slot) -> Rect {
        let corners = self.look(slot).points.iter().map(|&point| Rect::new(point, Vec2::ZERO));
        corners.reduce(|all, corner| all.union(&corner)).unwrap_or_default()
    }

    /// The box that an actor's look fills, in its own coordinates.
    #[inline(always)]
    pub fn extent(&self, slot: Slot) -> Rect {
        let look = self.look(slot);
        if !look.points.is_empty() && matches!(look.shape, Some(Shape::Polygon | Shape::Line)) {
            return self.points_bounds(slot);
        }
        let size = self.size(slot);
        if look.is_pivoted {
            return self.pivoted_extent(slot, self.actors.pose.get(slot), size);
        }
        Rect::new(-size.times(look.anchor), size)
    }

    /// The box of the frame for `pose` round its pivot, stretched as the frame that shows is to `size`.
    #[inline(never)]
    pub(super) fn pivoted_extent(&self, slot: Slot, pose: Pose, size: Vec2) -> Rect {
        let Some(costume) = &self.look(slot).costume else { return Rect::around(Vec2::ZERO, size) };
        let shown = costume.frame_size(self.actors.pose.get(slot));
        let stretch =
            |it: Vec2| Vec2::new(it.x * size.x / shown.x.max(1.0), it.y * size.y / shown.y.max(1.0));
        let own = costume.frame_size(pose);
        Rect::new(-stretch(costume.pivot(pose)), if own == shown { size } else { stretch(own) })
    }

    /// From a map's pixels to its actor's coordinates.
    pub fn map_origin(&self, slot: Slot, level: &Level) -> Affine {
        let bounds = level.map.bounds;
        Affine::translation(-bounds.min - bounds.size().times(self.look(slot).anchor))
    }
}
