//! Which actors the pointer reaches.

use super::Interface;
use crate::math::Vec2;
use crate::script::ActorId;
use crate::world::stage::{ROOT, Slot, Stage};

impl Interface {
    /// Whether an actor is one of those of which the pointer reaches only the frontmost.
    pub fn takes_pointer(stage: &Stage, slot: Slot) -> bool {
        stage.interface(slot).is_some_and(|settings| settings.widget.is_some() || settings.is_draggable)
    }

    /// Whether a point of the stage is on an actor's hitbox, and no clip above the actor cuts it off there.
    pub fn shows_at(stage: &Stage, slot: Slot, point: Vec2) -> bool {
        if !stage.covers(slot, point) {
            return false;
        }
        let mut inner = slot;
        while stage.uses_interface() && inner != ROOT && !stage.layout_settings(inner).is_raised() {
            inner = stage.actors.parent.get(inner);
            let is_inside = |back: crate::math::Affine| stage.viewport(inner).contains(back.point(point));
            if stage.interface(inner).is_some_and(|it| it.clips)
                && !stage.transform(inner).inverse().is_some_and(is_inside)
            {
                return false;
            }
        }
        true
    }

    /// The pinned or modal actor with which an actor is drawn over the level: the nearest modal, else the outermost pin.
    fn raised_with(stage: &Stage, slot: Slot) -> Option<Slot> {
        let mut lineage = stage.actors.lineage(slot);
        let modal = lineage.find(|&above| stage.layout_settings(above).is_modal);
        modal.or_else(|| {
            stage.actors.lineage(slot).filter(|&above| stage.layout_settings(above).pin.is_some()).last()
        })
    }

    /// The order of what is drawn over the level: by `depth`, and then with the modals above the rest as they opened.
    pub fn compare_raised(&self, stage: &Stage, one: Slot, other: Slot) -> std::cmp::Ordering {
        let (depth, rank) =
            (|slot| stage.actors.depth.get(slot) + 0.0, |slot| self.modal_rank(stage.actors.id(slot)));
        depth(other).total_cmp(&depth(one)).then(rank(one).cmp(&rank(other)))
    }

    /// Whether an actor is drawn in front of another.
    pub fn is_in_front(&self, stage: &Stage, one: Slot, other: Slot) -> bool {
        let by_layer = match (Self::raised_with(stage, one), Self::raised_with(stage, other)) {
            (Some(own), Some(others)) => self.compare_raised(stage, own, others),
            (own, others) => own.is_some().cmp(&others.is_some()),
        };
        if by_layer.is_ne() {
            by_layer.is_gt()
        } else if stage.actors.precedes(other, one) {
            !stage.is_behind(one, other)
        } else {
            stage.is_behind(other, one)
        }
    }

    pub fn frontmost(&self, stage: &Stage, actors: impl Iterator<Item = Slot>) -> Option<Slot> {
        actors.reduce(|front, slot| if self.is_in_front(stage, slot, front) { slot } else { front })
    }

    /// Whether the pointer gets through to an actor that it is over, where `target` is the frontmost widget or
    /// draggable there. It reaches that one with its children, and any ordinary actor in front of it.
    pub fn gets_through(&self, stage: &Stage, slot: Slot, target: Option<ActorId>) -> bool {
        let is_ordinary = !Self::takes_pointer(stage, slot);
        match target.and_then(|target| stage.actors.find(target)) {
            None => is_ordinary,
            Some(target) if slot == target || is_ordinary && stage.is_within(slot, target) => {
                stage.is_enabled(target)
            }
            Some(target) => is_ordinary && slot != ROOT && self.is_in_front(stage, slot, target),
        }
    }
}
