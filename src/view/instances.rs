//! Plain actors that show the same picture in the same colour share one stamp for the frame.

use std::sync::Arc;

use super::{Inherited, Painter};
use crate::assets::Sprite;
use crate::math::{Color, Vec2};
use crate::render::{Filter, Paint, Stamp};
use crate::world::{Look, Slot};

/// A power of two.
const ROOM: usize = 256;

/// The stamps of this frame. A new one takes the place of any other whose key has the same hash.
pub struct Stamps(Box<[Entry; ROOM]>);

#[derive(Clone, Copy, Default)]
struct Entry {
    key: Key,
    stamp: Stamp,
    /// From the actor's position to the sprite's top left.
    offset: Vec2,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Key {
    /// The address of a look, so never 0.
    look: usize,
    pose: u64,
    color: u32,
}

impl Key {
    #[inline(always)]
    fn index(self) -> usize {
        let bits = (self.look as u64) << 8 ^ self.pose ^ u64::from(self.color) << 24;
        (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - ROOM.ilog2())) as usize
    }
}

impl Default for Stamps {
    fn default() -> Self {
        Self(Box::new([Entry::default(); ROOM]))
    }
}

impl Stamps {
    pub fn begin(&mut self) {
        self.0.iter_mut().for_each(|entry| entry.key.look = 0);
    }
}

impl Painter<'_> {
    /// Draws a plain actor's picture with a stamp if that gives the same pixels as the long way, and says
    /// whether it has.
    #[inline(always)]
    pub(super) fn draw_instance(&mut self, slot: Slot, look: &Look, own: &Inherited) -> bool {
        let color = if own.opacity < 1.0 { own.tint.faded(own.opacity) } else { own.tint };
        let key = Key {
            look: (&raw const *look).addr(),
            pose: self.world.actors.pose.get(slot).bits(),
            color: u32::from_le_bytes([color.r, color.g, color.b, color.a]),
        };
        if self.view.stamps.0[key.index()].key != key && !self.make_stamp(slot, key, color) {
            return false;
        }
        let Entry { stamp, offset, .. } = &self.view.stamps.0[key.index()];
        self.list.press(stamp, own.transform.origin + *offset);
        true
    }

    #[inline(never)]
    fn make_stamp(&mut self, slot: Slot, key: Key, color: Color) -> bool {
        let (world, look) = (self.world, self.world.look(slot));
        if !look.is_plain() || look.filter.unwrap_or(self.filter) != Filter::Nearest {
            return false;
        }
        let extent = world.extent(slot);
        let (sprite, size, corner): (&Arc<Sprite>, _, _) = match (&look.image, &look.costume) {
            (Some(image), _) => (image.sprite(), image.size(), Vec2::ZERO),
            (_, Some(costume))
                if let Some(picture) = self.view.dolls.kept(costume, world.actors.pose.get(slot)) =>
            {
                (&picture.sprite, picture.frame, picture.corner)
            }
            _ => return false,
        };
        if size == extent.size() {
            let stamp = self.list.stamp(sprite, Paint { color, blend: look.blend });
            self.view.stamps.0[key.index()] = Entry { key, stamp, offset: extent.min + corner };
        }
        size == extent.size()
    }
}
