//! What the fields of one frame of a JSON atlas mean.

use super::schema::{JsonFrame, Rectangle};
use crate::assets::{Area, AssetError, AtlasFrame};
use crate::math::Vec2;

/// A pivot this many frames away, both across and down, would put the picture far from its actor.
const LEAST_PIXEL_PIVOT: f64 = 4.0;

impl JsonFrame {
    pub(super) fn read(
        self,
        name: Option<String>,
        index: usize,
        is_from_aseprite: bool,
        warnings: &mut Vec<AssetError>,
    ) -> AtlasFrame {
        let upright = if is_from_aseprite { self.without_padding() } else { self.frame.area() };
        let turned = Area { width: upright.height, height: upright.width, ..upright };
        // PixiJS pays no heed to the two sizes of a frame that says it is not trimmed.
        let is_trimmed = self.trimmed != false;
        let size = self
            .source_size
            .filter(|_| is_trimmed)
            .map(|size| (size.w.round() as u32, size.h.round() as u32));
        let size = size.unwrap_or((upright.width, upright.height));
        let kept = self.sprite_source_size.as_ref().filter(|_| is_trimmed);
        if self.vertices.as_array().is_some_and(|corners| !corners.is_empty()) {
            warnings.push(AssetError::new(
                "this atlas is packed as polygons, but frames are cut as rectangles and may show their neighbours",
                "in TexturePacker, set the algorithm to MaxRects and the trim mode to Trim",
            ));
        }
        let mut pivot = self.pivot.or(self.anchor).map(|pivot| Vec2::new(pivot.x, pivot.y));
        if pivot.take_if(|pivot| pivot.x.min(pivot.y) >= LEAST_PIXEL_PIVOT).is_some() {
            warnings.push(AssetError::new(
                "this atlas has pivots that seem to be in pixels, which are left out",
                "a pivot is a fraction of its frame: 0.5, 1 is the middle of the bottom edge",
            ));
        }
        AtlasFrame {
            area: if self.rotated { turned } else { upright },
            rotated: self.rotated,
            size,
            offset: kept.map_or((0, 0), |kept| (kept.x.round() as i32, kept.y.round() as i32)),
            delay: self.duration.map(|delay| delay.round() as u32).filter(|&delay| delay > 0),
            pivot,
            centre: self.scale9_borders.map(Rectangle::area).or_else(|| self.within_borders(size)),
            name: name.or(self.filename).unwrap_or_else(|| index.to_string()),
            ..AtlasFrame::default()
        }
    }

    /// Aseprite counts its "inner padding" in `frame`, on every side, and in none of the other sizes.
    fn without_padding(&self) -> Area {
        let Rectangle { x, y, w, h } = self.frame;
        let kept = self.sprite_source_size.as_ref().and_then(|kept| kept.w.as_f64().zip(kept.h.as_f64()));
        match kept {
            Some((width, height)) if w > width && w - width == h - height => {
                let padding = (w - width) / 2.0;
                Rectangle { x: x + padding, y: y + padding, w: width, h: height }.area()
            }
            _ => self.frame.area(),
        }
    }

    fn within_borders(&self, (width, height): (u32, u32)) -> Option<Area> {
        let [left, top, right, bottom] =
            ["left", "top", "right", "bottom"].map(|side| self.borders[side].as_f64());
        let (x, y) = (left?, top?);
        Some(Rectangle { x, y, w: f64::from(width) - x - right?, h: f64::from(height) - y - bottom? }.area())
    }
}
