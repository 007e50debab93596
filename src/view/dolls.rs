//! The pictures of costumes: each cell cut once, and each pose of each outfit flattened once, for as long as
//! a budget of memory allows.
//!
//! A doll is many parts, but it must fade, tint and turn as one, and a crowd of them must cost no more than a crowd
//! of sprites. So its parts are stacked into one sprite for each outfit and pose that shows. Pictures are evicted
//! only between frames, and never those of the last frame: a scene that needs more than the budget then keeps
//! what it needs, and does not remake it every frame.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Inherited, Painter};
use crate::assets::{Image, Sprite};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{StackedSprite, flatten};
use crate::scene::{Costume, Library, Pick, Pose};
use crate::source::{Name, NameMap};
use crate::world::{Look, Slot};

/// Past this many bytes, the pictures that have not shown for longest are dropped.
const BUDGET: usize = 16 << 20;
/// Past this many in one frame, no further picture is made.
const MOST_BYTES: usize = 1 << 30;
/// How far a part may reach from its wearer's frame.
const MOST_REACH: i32 = 4096;

/// A costume in one pose, as one sprite.
#[derive(Clone, Debug)]
pub struct Picture {
    pub sprite: Arc<Sprite>,
    /// Of the sprite's top left, from that of the wearer's frame. Larger parts put it above and to the left.
    pub corner: Vec2,
    /// The size of the wearer's frame.
    pub frame: Vec2,
}

struct Cached<T> {
    value: T,
    bytes: usize,
    /// The last frame that needed it.
    used: u64,
}

/// Makes and keeps pictures. What it keeps has no bearing on the pixels.
#[derive(Default)]
pub struct Dolls {
    /// The keys below are fingerprints that include the addresses of its images, so it is held to keep those in use.
    library: Option<Arc<Library>>,
    poses: NameMap<Cached<Picture>>,
    cells: NameMap<Cached<Arc<Sprite>>>,
    /// Aseprite files with only some of their layers.
    layered: NameMap<Cached<Option<Image>>>,
    bytes: usize,
    /// How many bytes there were when the last pictures were dropped.
    bytes_after_eviction: usize,
    now: u64,
}

impl Dolls {
    /// Begins a frame. All costumes until the next call must be from this library.
    pub fn begin(&mut self, library: &Arc<Library>) {
        if !self.library.as_ref().is_some_and(|same| Arc::ptr_eq(same, library)) {
            *self = Self { library: Some(library.clone()), ..Self::default() };
        }
        if self.bytes > BUDGET.max(self.bytes_after_eviction + self.bytes_after_eviction / 4) {
            self.evict_oldest();
        }
        self.now += 1;
    }

    /// Shrinks the cache to three quarters of the budget, but keeps all that the last frame has shown.
    fn evict_oldest(&mut self) {
        fn ages<T>(cached: &NameMap<Cached<T>>) -> impl Iterator<Item = (u64, usize)> {
            cached.values().map(|cached| (cached.used, cached.bytes))
        }
        let mut ages: Vec<_> =
            ages(&self.poses).chain(ages(&self.cells)).chain(ages(&self.layered)).collect();
        ages.sort_unstable_by_key(|&(used, _)| std::cmp::Reverse(used));
        let (mut oldest, mut sum) = (0, 0);
        for &(used, bytes) in &ages {
            sum += bytes;
            if sum > BUDGET / 4 * 3 {
                oldest = (used + 1).min(self.now);
                break;
            }
        }
        self.poses.retain(|_, cached| cached.used >= oldest);
        self.cells.retain(|_, cached| cached.used >= oldest);
        self.layered.retain(|_, cached| cached.used >= oldest);
        self.bytes = ages.iter().filter(|(used, _)| *used >= oldest).map(|(_, bytes)| bytes).sum();
        self.bytes_after_eviction = self.bytes;
    }

    #[inline]
    fn key(costume: &Costume, pose: Pose) -> Name {
        Name(costume.fingerprint ^ pose.bits().wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
    }

    /// The picture of a costume in a pose, if it is cached.
    #[inline(always)]
    pub(super) fn cached(&mut self, costume: &Costume, pose: Pose) -> Option<&Picture> {
        let cached = self.poses.get_mut(&Self::key(costume, pose))?;
        cached.used = self.now;
        Some(&cached.value)
    }

    /// The picture of a costume in any pose, made now unless it is cached.
    pub fn picture(&mut self, costume: &Costume, pose: Pose) -> &Picture {
        let key = Self::key(costume, pose);
        if !self.poses.contains_key(&key) {
            let value = self.flatten(costume, pose);
            let bytes = value.sprite.bytes();
            self.bytes += bytes;
            self.poses.insert(key, Cached { value, bytes, used: self.now });
        }
        &self.poses[&key].value
    }

    fn flatten(&mut self, costume: &Costume, pose: Pose) -> Picture {
        let (frame, mut placed) = (costume.frame_size(pose), SmallVec::new());
        costume.stack(pose, &mut placed);
        let cells: SmallVec<[_; 16]> =
            placed.iter().filter_map(|it| Some((it, self.cell(&it.pick)?))).collect();
        if let [(only, sprite)] = &cells[..]
            && (only.is_mirrored, only.tint) == (false, Color::WHITE)
        {
            let corner = Vec2::new(only.corner[0].into(), only.corner[1].into());
            return Picture { sprite: sprite.clone(), corner, frame };
        }
        // The sprite is no smaller than the frame, so that its edges are filtered as the frame's are.
        let (mut low, mut high) = ([0, 0], [frame.x as i32, frame.y as i32]);
        let limits = high.map(|side| side + MOST_REACH);
        for (layer, sprite) in cells.iter().filter(|(_, sprite)| !sprite.is_empty()) {
            for (at, side) in [sprite.width(), sprite.height()].into_iter().enumerate() {
                low[at] = low[at].min(layer.corner[at]).max(-MOST_REACH);
                high[at] = high[at].max(layer.corner[at] + side as i32).min(limits[at]);
            }
        }
        let size = [0, 1].map(|at| (high[at] - low[at]) as u32);
        let size = if self.is_within_limit(size[0].into(), size[1].into()) { size } else { [0, 0] };
        let layers = cells.iter().map(|(layer, sprite)| {
            let [x, y] = [0, 1].map(|at| layer.corner[at] - low[at]);
            StackedSprite { sprite, x, y, tint: layer.tint, mirrored: layer.is_mirrored }
        });
        let corner = Vec2::new(low[0].into(), low[1].into());
        Picture { sprite: Arc::new(flatten(size[0], size[1], layers)), corner, frame }
    }

    fn is_within_limit(&self, width: f64, height: f64) -> bool {
        self.bytes as f64 + 4.0 * width * height <= MOST_BYTES as f64
    }

    fn cell(&mut self, pick: &Pick<'_>) -> Option<Arc<Sprite>> {
        let key = Name(pick.fingerprint());
        if let Some(cached) = self.cells.get_mut(&key) {
            cached.used = self.now;
            return Some(cached.value.clone());
        }
        if !self.is_within_limit(pick.size().x, pick.size().y) {
            return None;
        }
        let image = match pick.layers_fingerprint() {
            Some(fingerprint) => self.layered(Name(fingerprint), pick)?,
            None => pick.image,
        };
        let value = Arc::new(pick.cut(image).into_sprite());
        self.bytes += value.bytes();
        self.cells.insert(key, Cached { value: value.clone(), bytes: value.bytes(), used: self.now });
        Some(value)
    }

    fn layered(&mut self, key: Name, pick: &Pick<'_>) -> Option<&Image> {
        let bytes = pick.image.bytes();
        if !self.layered.contains_key(&key) && self.bytes + bytes <= MOST_BYTES {
            self.bytes += bytes;
            self.layered.insert(key, Cached { value: pick.layered(), bytes, used: self.now });
        }
        let cached = self.layered.get_mut(&key)?;
        cached.used = self.now;
        cached.value.as_ref()
    }
}

impl Picture {
    /// From the sprite's pixels to the frame's, for a wearer whose frame fills `extent`.
    #[inline(always)]
    fn place(&self, transform: &Affine, extent: Rect) -> Affine {
        let size = extent.size();
        if size == self.frame {
            return transform.shifted(extent.min + self.corner);
        }
        let stretch = Vec2::new(size.x / self.frame.x, size.y / self.frame.y);
        (transform.shifted(extent.min) * Affine::scaling(stretch)).shifted(self.corner)
    }
}

impl Painter<'_> {
    /// Draws a costume as one picture.
    #[inline(always)]
    pub(super) fn doll(&mut self, slot: Slot, costume: &Costume, extent: Rect, look: &Look, own: &Inherited) {
        self.posed_doll(costume, self.world.actors.pose.get(slot), extent, look, own);
    }

    #[inline(always)]
    pub(super) fn posed_doll(
        &mut self,
        costume: &Costume,
        pose: Pose,
        extent: Rect,
        look: &Look,
        own: &Inherited,
    ) {
        let dolls = &mut self.view.dolls;
        let picture = match dolls.cached(costume, pose) {
            Some(picture) => picture,
            None if is_out_of_sight(costume, pose, own.transform, extent, self.frame) => return,
            None => dolls.picture(costume, pose),
        };
        let (paint, filter) = (own.paint(Color::WHITE, look.blend), look.filter.unwrap_or(self.filter));
        self.list.sprite(&picture.place(&own.transform, extent), &picture.sprite, paint, filter);
    }
}

/// Whether no layer comes near the screen, so that flattening would be wasted.
#[cold]
fn is_out_of_sight(costume: &Costume, pose: Pose, transform: Affine, extent: Rect, screen: Rect) -> bool {
    if transform.bounds(extent).touches(&screen) {
        return false;
    }
    let (frame, mut placed) = (costume.frame_size(pose), SmallVec::new());
    costume.stack(pose, &mut placed);
    let stretch = Vec2::new(extent.size().x / frame.x, extent.size().y / frame.y);
    let to_screen = transform.shifted(extent.min) * Affine::scaling(stretch);
    !placed.iter().any(|layer| {
        let corner = Vec2::new(layer.corner[0].into(), layer.corner[1].into()) - Vec2::ONE;
        to_screen.bounds(Rect::new(corner, layer.pick.size() + Vec2::ONE * 2.0)).touches(&screen)
    })
}
