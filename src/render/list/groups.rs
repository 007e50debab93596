//! Clips and layers: groups that act on everything drawn between a `push_` call and its [`DrawList::pop`].
//!
//! A clip whose sides are level and upright, as nearly all are, only narrows the list's *scissor*, the box to
//! which the bounds of every item are cut. It costs nothing to draw, and what it leaves out is culled at once.
//!
//! Layers and rotated clips put [`Marker`]s among the placements, which stay one flat list. Markers have bounds
//! and fingerprints like any other placement, so binning and the reuse of unchanged tiles need not know of them.
//! Their bounds are those of the group's contents, which are known only when it is popped.

use super::{DrawList, ITEM_WORK, Scissor, floor};
use crate::math::{Affine, Rect, Vec2};
use crate::render::effects::Passes;
use crate::render::item::{Bounds, Item, Marker, Placement};
use crate::render::{Layer, Paint};

/// How many groups, other than upright clips, may lie one within another. Each level takes 16 KiB for each thread.
pub const MOST_NESTED: usize = 16;

/// A group that has been pushed and not yet popped.
#[derive(Clone, Debug)]
pub(super) struct OpenGroup {
    kind: GroupKind,
    pub(super) outer_scissor: Scissor,
    outer_size: [u16; 2],
    /// The number of placements, and the list's fingerprint, before the group began.
    pub(super) start: usize,
    pub(super) outer_fingerprint: u64,
}

#[derive(Clone, Debug)]
pub(super) enum GroupKind {
    /// An upright clip, or a group of which nothing can show. It has no markers.
    Scissor,
    Layer(Layer),
    RotatedClip {
        transform: Affine,
        size: Vec2,
    },
    /// The mask of contents with these bounds.
    Mask(Bounds),
    /// A layer with effects, which `offscreen.rs` opens and closes. Its contents are moved by `shift`.
    Offscreen {
        layer: Layer,
        passes: Passes,
        shift: [i32; 2],
    },
}

impl DrawList {
    /// Shows what follows only within a box centred on the transform's origin, and within the clips round it.
    ///
    /// An upright box keeps the pixels whose centres it holds. A rotated one has the soft edge of [`Self::rect`].
    /// Either way its contents blend with what lies behind, just as they would without it.
    pub fn push_clip(&mut self, transform: &Affine, size: Vec2) {
        let (across, down) = (transform.x_axis, transform.y_axis);
        let area = transform.bounds(Rect::around(Vec2::ZERO, Vec2::new(size.x.abs(), size.y.abs())));
        if !area.min.is_finite() || !area.max.is_finite() {
            self.push_group(GroupKind::Scissor, None);
        } else if (across.y == 0.0 && down.x == 0.0) || (across.x == 0.0 && down.y == 0.0) {
            let sides = [area.min.x, area.min.y, area.max.x, area.max.y];
            self.push_group(GroupKind::Scissor, self.clipped(sides.map(|side| -floor(0.5 - side))));
        } else {
            self.push_group(GroupKind::RotatedClip { transform: *transform, size }, self.touched(area));
        }
    }

    /// Draws what follows on a clear picture of its own, which is then blended with what lies behind as one.
    pub fn push_layer(&mut self, layer: Layer) {
        let shown = if layer.opacity > 0.0 { self.unclipped() } else { None };
        self.push_group(GroupKind::Layer(layer), shown);
    }

    /// Keeps what the layer that was pushed last holds so far only where what follows is opaque. That is not shown.
    ///
    /// Says whether there is anything to mask. Either way it must be popped.
    pub fn push_mask(&mut self) -> bool {
        let layer = self.open_groups.last().filter(|group| matches!(group.kind, GroupKind::Layer(_)));
        match layer.and_then(|layer| self.bounds_from(layer.start + 1)) {
            Some(bounds) => self.push_group(GroupKind::Mask(bounds), Some(bounds)),
            None => self.push_group(GroupKind::Scissor, None),
        }
        self.unclipped().is_some()
    }

    /// Counts some things toward the frame's limit, shown or not, and says whether the frame is still within it.
    pub fn affords_visits(&mut self, count: usize) -> bool {
        self.affords(count as u64 * ITEM_WORK)
    }

    /// Ends the group that was pushed last. All must be ended before the list is drawn.
    pub fn pop(&mut self) {
        let mut group = self.open_groups.pop().expect("every pop follows a push");
        let kind = std::mem::replace(&mut group.kind, GroupKind::Scissor);
        self.nested -= usize::from(!matches!(kind, GroupKind::Scissor));
        match kind {
            GroupKind::Scissor => {}
            GroupKind::Layer(layer) => {
                if let Some(bounds) = self.close(&group) {
                    self.recolor(layer.recolor, bounds);
                    self.push_marker(Marker::EndLayer { tint: layer.tint(), blend: layer.blend }, bounds);
                }
            }
            GroupKind::Mask(bounds) => {
                self.work += 2 * bounds.area();
                self.push_marker(Marker::EndMask, bounds);
            }
            GroupKind::Offscreen { layer, passes, shift } => {
                self.close_offscreen(&group, layer, passes, shift)
            }
            GroupKind::RotatedClip { transform, size } => {
                if let Some(bounds) = self.close(&group) {
                    self.push_marker(Marker::BeginMask, bounds);
                    self.scissor = bounds.into();
                    self.rect(&transform, size, Paint::default());
                    self.push_marker(Marker::EndClip, bounds);
                }
            }
        }
        self.scissor = group.outer_scissor;
        [self.width, self.height] = group.outer_size;
    }

    /// Whether a group was left out, with its contents, for lying within [`MOST_NESTED`] others.
    pub fn is_nested_too_deep(&self) -> bool {
        self.is_nested_too_deep
    }
}

impl DrawList {
    /// Opens a group whose contents can show only within `shown`.
    pub(super) fn push_group(&mut self, kind: GroupKind, shown: Option<Bounds>) {
        let mut group = OpenGroup {
            kind: GroupKind::Scissor,
            outer_scissor: self.scissor,
            outer_size: [self.width, self.height],
            start: self.placements.len(),
            outer_fingerprint: self.fingerprint,
        };
        self.scissor = Scissor::EMPTY;
        if let Some(shown) = shown {
            match kind {
                GroupKind::Scissor => self.scissor = shown.into(),
                _ if self.nested == MOST_NESTED => self.is_nested_too_deep = true,
                _ => self.open(&mut group, kind, shown),
            }
        }
        self.open_groups.push(group);
    }

    /// Begins a group that has markers. All of them are paid for now, so that it can always be closed.
    fn open(&mut self, group: &mut OpenGroup, kind: GroupKind, shown: Bounds) {
        if self.affords(3 * ITEM_WORK) {
            match kind {
                GroupKind::Layer(_) => self.push_marker(Marker::BeginLayer, shown),
                GroupKind::RotatedClip { .. } => self.push_marker(Marker::BeginClip, shown),
                GroupKind::Mask(_) => self.push_marker(Marker::BeginMask, shown),
                GroupKind::Scissor | GroupKind::Offscreen { .. } => {}
            }
            group.kind = kind;
            self.nested += 1;
            self.scissor = shown.into();
        }
    }

    /// The bounds of the placements from this one on, if there are any.
    pub(super) fn bounds_from(&self, first: usize) -> Option<Bounds> {
        self.placements[first..].iter().map(|placement| placement.bounds).reduce(Bounds::union)
    }

    /// Shrinks a group's opening marker to its contents and gives their bounds. If it has none, removes it.
    fn close(&mut self, group: &OpenGroup) -> Option<Bounds> {
        let Some(bounds) = self.bounds_from(group.start + 1) else {
            // Later markers may be those of an offscreen.
            if self.item(&self.placements[group.start]).link() + 1 == self.markers.len() {
                self.markers.pop();
            }
            self.placements.pop();
            self.fingerprint = group.outer_fingerprint;
            return None;
        };
        self.placements[group.start].bounds = bounds;
        // Its pixels are gone over twice: to set them aside, and to combine them.
        self.work += 2 * bounds.area();
        Some(bounds)
    }

    pub(super) fn push_marker(&mut self, marker: Marker, bounds: Bounds) {
        let item = Item::marker(self.markers.len());
        let placement = Placement { bounds, item_ref: item.item_ref(self.items.len(), marker.fingerprint()) };
        self.markers.push(marker);
        self.items.push(item);
        self.fingerprint = placement.added_to(self.fingerprint);
        self.placements.push(placement);
    }

    /// The marker that a placement stands for, unless it draws something.
    #[inline(always)]
    pub(in crate::render) fn marker(&self, placement: &Placement) -> Option<Marker> {
        let item = self.item(placement);
        item.is_marker().then(|| self.markers[item.link()])
    }
}
