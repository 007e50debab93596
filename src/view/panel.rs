//! Draws nine-sliced and tiled pictures, as pieces that are cut once and kept while they are in use.
//!
//! Each axis of a panel is cut into segments on its own: the two rims, and a middle that is stretched or repeated.
//! Every pair of a column and a row is then one piece, a sprite of its own, so that the smooth filter never reads
//! across a cut. Where a pattern goes on in the next piece it must, so there a piece is a pixel longer, and is clipped.
//! A piece is keyed by the pixels that it holds and not by where it goes, so a panel that moves,
//! stretches or scrolls as a backdrop cuts no new ones.

use std::sync::Arc;

use super::seams::on_whole_pixels;
use super::{Inherited, Painter};
use crate::assets::Sprite;
use crate::math::{Affine, Color, Rect, Vec2, mix};
use crate::render::Filter;
use crate::source::{Name, NameMap};
use crate::world::{Look, Panel, Slot};

/// A small tile is repeated into a piece of at least this many pixels a side, so that few cover the screen.
const BLOCK: u32 = 128;
/// The most pieces along one axis. A pattern that is too fine for that is enlarged.
const MOST_BLOCKS: f64 = 256.0;
/// The most pieces, and bytes of them, in one frame. Those past it are left out.
const MOST_PIECES: usize = 1 << 20;
const MOST_BYTES: usize = 1 << 30;
/// Past this many bytes, the pieces that the last frame did not show are dropped.
const BUDGET: usize = 16 << 20;

/// The pieces of panels. What it keeps has no bearing on the pixels.
#[derive(Default)]
pub struct Panels {
    /// Each with the last frame that showed it.
    pieces: NameMap<(Arc<Sprite>, u64)>,
    columns: Vec<Segment>,
    rows: Vec<Segment>,
    now: u64,
    kept_bytes: usize,
    shown_bytes: usize,
    shown: usize,
}

/// A column or a row of pieces: `count` pixels of a pattern from `phase` on, stretched to `length`.
#[derive(Clone, Copy)]
struct Segment {
    /// Where the pattern is in the sprite, and how long.
    source: i32,
    period: u32,
    phase: u32,
    count: u32,
    at: f64,
    length: f64,
    /// Whether the pattern goes on before it, and after it.
    continues: [bool; 2],
}

/// A panel along one axis.
struct Axis {
    source: i32,
    size: u32,
    rim: [f64; 2],
    /// How far the pattern has moved, if it is tiled.
    scroll: Option<f64>,
    extent: [f64; 2],
    /// What the frame shows, in the same coordinates.
    visible: [f64; 2],
}

impl Segment {
    fn fingerprint(&self) -> u64 {
        [self.source as u32, self.period, self.phase, self.count].map(u64::from).into_iter().fold(0, mix)
    }

    /// With one more pixel at each end where the pattern goes on.
    fn overlapping(self) -> Self {
        let ([before, after], pixel) = (self.continues.map(u32::from), self.length / f64::from(self.count));
        Self {
            phase: (self.phase + self.period - before) % self.period,
            count: self.count + before + after,
            at: self.at - pixel * f64::from(before),
            length: self.length + pixel * f64::from(before + after),
            ..self
        }
    }

    /// The pixel of the sprite that this one of the piece shows. A negative one wraps to a huge one, which is clear.
    fn origin(&self, at: u32) -> u32 {
        ((self.phase + at) % self.period).wrapping_add_signed(self.source)
    }
}

impl Axis {
    fn cut(&self, segments: &mut Vec<Segment>) {
        let ([start, end], [near, far]) = (self.extent, self.rim);
        // A panel that is smaller than its rim squeezes it.
        let squeeze = if end - start < near + far { (end - start) / (near + far) } else { 1.0 };
        let (from, to) = (start + near * squeeze, end - far * squeeze);
        let whole = |offset: u32, count: u32, at: f64, end: f64| Segment {
            source: self.source + offset as i32,
            period: count,
            phase: 0,
            count,
            at,
            length: end - at,
            continues: [false; 2],
        };
        let (near, far) = (near as u32, far as u32);
        let middle = whole(near, self.size - near - far, from, to);
        segments.clear();
        segments.extend([whole(0, near, start, from), whole(self.size - far, far, to, end)]);
        match self.scroll {
            Some(scroll) => self.repeat(middle, scroll, segments),
            None => segments.push(middle),
        }
        let [first, last] = self.visible;
        segments.retain(|it| it.count > 0 && it.length > 0.0 && it.at < last && it.at + it.length > first);
    }

    /// Only an end that shows needs a piece cut short, so a backdrop scrolls without cutting any.
    fn repeat(&self, middle: Segment, scroll: f64, segments: &mut Vec<Segment>) {
        let (period, count) = (middle.period, middle.period * BLOCK.div_ceil(middle.period));
        let (from, to, [first, last]) = (middle.at, middle.at + middle.length, self.visible);
        let seen = [from.max(first), to.min(last)];
        let pixel = ((seen[1] - seen[0]) / f64::from(count) / MOST_BLOCKS).ceil().max(1.0);
        let (block, behind) = (f64::from(count) * pixel, (-scroll.round()).rem_euclid(period.into()) * pixel);
        let skipped = ((seen[0] - from + behind) / block).floor();
        for index in 0..=MOST_BLOCKS as u32 {
            let start = from - behind + (skipped + f64::from(index)) * block;
            let at = if from > first { start.max(from) } else { start };
            let end = if to < last { (start + block).min(to) } else { start + block };
            if at >= seen[1] {
                break;
            }
            let pixels = |length: f64| ((length / pixel).round() as u32).min(count);
            let (phase, count) = (pixels(at - start) % period, pixels(end - at).max(1));
            segments.push(Segment {
                phase,
                count,
                at,
                length: end - at,
                continues: [at > from, end < to],
                ..middle
            });
        }
    }
}

impl Panels {
    pub fn end_frame(&mut self) {
        if self.kept_bytes > self.shown_bytes + BUDGET {
            self.pieces.retain(|_, (_, shown)| *shown == self.now);
            self.kept_bytes =
                self.pieces.values().map(|(piece, _)| cost(piece.width(), piece.height())).sum();
        }
        (self.now, self.shown_bytes, self.shown) = (self.now + 1, 0, 0);
    }

    fn piece(&mut self, sprite: &Sprite, column: Segment, row: Segment) -> Option<&Arc<Sprite>> {
        let (key, bytes) = (
            Name(mix(mix(sprite.id(), column.fingerprint()), row.fingerprint())),
            cost(column.count, row.count),
        );
        self.shown += 1;
        if self.pieces.get(&key).is_none_or(|(_, shown)| *shown != self.now) {
            if self.shown_bytes.saturating_add(bytes) > MOST_BYTES {
                return None;
            }
            self.shown_bytes += bytes;
        }
        let (piece, shown) = self.pieces.entry(key).or_insert_with(|| {
            let line = |y| (0..column.count).map(move |x| sprite.pixel(column.origin(x), row.origin(y)));
            self.kept_bytes += bytes;
            (Arc::new(Sprite::new(column.count, row.count, (0..row.count).flat_map(line).collect())), 0)
        });
        *shown = self.now;
        Some(piece)
    }
}

/// About how many bytes a piece takes. Cutting a clear one takes as long as any other, so it counts as much.
fn cost(width: u32, height: u32) -> usize {
    512 + 4 * width as usize * height as usize
}

impl Painter<'_> {
    pub(super) fn panel(&mut self, slot: Slot, panel: &Panel, extent: Rect, look: &Look, own: &Inherited) {
        let is_seen = own.transform.bounds(extent).touches(&self.frame);
        let Some(back) = own.transform.inverse().filter(|_| is_seen) else { return };
        let (sprite, corner) = match (&look.image, &look.costume) {
            (Some(image), _) => (image.sprite().clone(), Vec2::ZERO),
            (_, Some(costume)) => {
                let picture = self.view.dolls.picture(costume, self.world.actors.pose.get(slot));
                (picture.sprite.clone(), picture.corner)
            }
            _ => return,
        };
        let (visible, area, panels) = (back.bounds(self.frame), panel.area, &mut self.view.panels);
        let axis = |part: fn(Vec2) -> f64, start: i32, size: u32| Axis {
            source: start - part(corner) as i32,
            size,
            rim: [panel.rim.near, panel.rim.far].map(part),
            scroll: panel.tiles.then_some(part(panel.scroll)),
            extent: [extent.min, extent.max].map(part),
            visible: [visible.min, visible.max].map(part),
        };
        axis(|it| it.x, area.x, area.width).cut(&mut panels.columns);
        axis(|it| it.y, area.y, area.height).cut(&mut panels.rows);
        let (paint, filter) = (own.paint(Color::WHITE, look.blend), look.filter.unwrap_or(self.filter));
        let overlaps = panel.tiles && filter == Filter::Smooth && own.transform.is_upright();
        let across = panels.columns.len();
        for index in 0..(across * panels.rows.len()).min(MOST_PIECES - panels.shown) {
            let (mut column, mut row) = (panels.columns[index % across], panels.rows[index / across]);
            if overlaps {
                let area = Rect::new(Vec2::new(column.at, row.at), Vec2::new(column.length, row.length));
                self.list.push_clip(
                    &on_whole_pixels(&own.transform, area, [true; 2]).shifted(area.centre()),
                    area.size(),
                );
                (column, row) = (column.overlapping(), row.overlapping());
            }
            let stretch =
                Vec2::new(column.length / f64::from(column.count), row.length / f64::from(row.count));
            let place = own.transform.shifted(Vec2::new(column.at, row.at)) * Affine::scaling(stretch);
            if let Some(piece) = panels.piece(&sprite, column, row) {
                self.list.sprite(&place, piece, paint, filter);
            }
            if overlaps {
                self.list.pop();
            }
        }
    }
}
