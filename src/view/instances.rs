//! Draws a crowd that shows one picture as instances of one prepared sprite.
//!
//! Working out an actor's sprite, box and paint costs far more than placing the result, and in a crowd it comes
//! out the same again and again. It depends only on the actor's look, pose and colour, so those are the key of a
//! small cache. A look counts by its address, which cannot be reused while the world is borrowed for a frame; the
//! cache is emptied before each frame, when its prepared sprites lapse too.

use std::sync::Arc;

use super::{Inherited, Painter};
use crate::assets::Sprite;
use crate::math::{Color, Vec2};
use crate::render::{Filter, Paint, PreparedSprite};
use crate::world::{Look, Slot};

/// A power of two.
const CAPACITY: usize = 256;

/// The sprites prepared in this frame. A new one takes the place of any other whose key has the same hash.
pub struct InstanceCache(Box<[Entry; CAPACITY]>);

#[derive(Clone, Copy, Default)]
struct Entry {
    key: Key,
    prepared: PreparedSprite,
    /// From the actor's position to the sprite's top left.
    offset: Vec2,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Key {
    /// The address of a look; 0 in an empty entry.
    look: usize,
    pose: u64,
    color: u32,
}

impl Key {
    #[inline(always)]
    fn index(self) -> usize {
        let bits = (self.look as u64) << 8 ^ self.pose ^ u64::from(self.color) << 24;
        (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - CAPACITY.ilog2())) as usize
    }
}

impl Default for InstanceCache {
    fn default() -> Self {
        Self(Box::new([Entry::default(); CAPACITY]))
    }
}

impl InstanceCache {
    pub fn begin(&mut self) {
        self.0.iter_mut().for_each(|entry| entry.key.look = 0);
    }
}

impl Painter<'_> {
    /// Draws a plain actor's picture as an instance if that gives the same pixels as the general path, and says
    /// whether it has.
    #[inline(always)]
    pub(super) fn draw_instance(&mut self, slot: Slot, look: &Look, own: &Inherited) -> bool {
        let color = if own.opacity < 1.0 { own.tint.faded(own.opacity) } else { own.tint };
        let key = Key {
            look: (&raw const *look).addr(),
            pose: self.world.actors.pose.get(slot).bits(),
            color: u32::from_le_bytes([color.r, color.g, color.b, color.a]),
        };
        if self.view.instances.0[key.index()].key != key && !self.prepare_instance(slot, key, color) {
            return false;
        }
        let Entry { prepared, offset, .. } = &self.view.instances.0[key.index()];
        self.list.prepared_sprite(prepared, own.transform.origin + *offset);
        true
    }

    #[inline(never)]
    fn prepare_instance(&mut self, slot: Slot, key: Key, color: Color) -> bool {
        let (world, look) = (self.world, self.world.look(slot));
        if !look.is_plain() || look.filter.unwrap_or(self.filter) != Filter::Nearest {
            return false;
        }
        let extent = world.extent(slot);
        let (sprite, size, corner): (&Arc<Sprite>, _, _) = match (&look.image, &look.costume) {
            (Some(image), _) => (image.sprite(), image.size(), Vec2::ZERO),
            (_, Some(costume))
                if let Some(picture) = self.view.dolls.cached(costume, world.actors.pose.get(slot)) =>
            {
                (&picture.sprite, picture.frame, picture.corner)
            }
            _ => return false,
        };
        if size != extent.size() {
            return false;
        }
        let prepared = self.list.prepare_sprite(sprite, Paint { color, blend: look.blend });
        self.view.instances.0[key.index()] = Entry { key, prepared, offset: extent.min + corner };
        true
    }
}
