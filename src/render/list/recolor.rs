//! Recolouring: a marker that changes the pixels drawn so far.

use super::{DrawList, ITEM_WORK};
use crate::assets::premultiply;
use crate::render::item::{Bounds, Marker};
use crate::render::{Layer, Recolor};

impl DrawList {
    /// Recolours the whole frame so far. No group may be open; [`Layer`] recolours a group.
    pub fn recolor_frame(&mut self, recolor: Recolor) {
        if let Some(bounds) = self.unclipped() {
            self.recolor(recolor, bounds);
        }
    }

    pub(super) fn recolor(&mut self, recolor: Recolor, bounds: Bounds) {
        if recolor != Layer::default().recolor && self.affords(ITEM_WORK + bounds.area()) {
            // At 256 every channel that is not grey is at an end of its range already.
            let saturation =
                if recolor.saturation > 0.0 { recolor.saturation.min(256.0) as f32 } else { 0.0 };
            let overlay = premultiply(recolor.overlay);
            self.push_marker(Marker::Recolor { overlay, saturation }, bounds);
        }
    }
}
