//! The pictures of costumes: each cell cut once, and each pose of each outfit flattened once, for as long as
//! a budget of memory allows.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Inherited, Painter};
use crate::assets::{Image, Sprite};
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{Layer, flatten};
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

struct Kept<T> {
    value: T,
    bytes: usize,
    /// The last frame that needed it.
    used: u64,
}

/// Makes and keeps pictures. What it keeps has no bearing on the pixels.
#[derive(Default)]
pub struct Dolls {
    /// Prints hold the addresses of its images, so it must outlive them.
    library: Option<Arc<Library>>,
    poses: NameMap<Kept<Picture>>,
    cells: NameMap<Kept<Arc<Sprite>>>,
    /// Aseprite files with only some of their layers.
    layered: NameMap<Kept<Option<Image>>>,
    bytes: usize,
    /// How many bytes there were when the last pictures were dropped.
    floor: usize,
    now: u64,
}

impl Dolls {
    /// Begins a frame. All costumes until the next call must be from this library.
    pub fn begin(&mut self, library: &Arc<Library>) {
        if !self.library.as_ref().is_some_and(|same| Arc::ptr_eq(same, library)) {
            *self = Self { library: Some(library.clone()), ..Self::default() };
        }
        if self.bytes > BUDGET.max(self.floor + self.floor / 4) {
            self.drop_oldest();
        }
        self.now += 1;
    }

    /// Makes room for many frames to come, but keeps all that the last has shown.
    fn drop_oldest(&mut self) {
        fn ages<T>(kept: &NameMap<Kept<T>>) -> impl Iterator<Item = (u64, usize)> {
            kept.values().map(|kept| (kept.used, kept.bytes))
        }
        let mut ages: Vec<_> =
            ages(&self.poses).chain(ages(&self.cells)).chain(ages(&self.layered)).collect();
        ages.sort_unstable_by_key(|&(used, _)| std::cmp::Reverse(used));
        let sums =
            ages.iter().scan(0, |sum, &(used, bytes)| Some((used, *sum + bytes)).inspect(|it| *sum = it.1));
        let first_over = sums.into_iter().find(|&(_, sum)| sum > BUDGET / 4 * 3);
        let oldest = first_over.map_or(0, |(used, _)| used + 1).min(self.now);
        self.poses.retain(|_, kept| kept.used >= oldest);
        self.cells.retain(|_, kept| kept.used >= oldest);
        self.layered.retain(|_, kept| kept.used >= oldest);
        self.bytes = ages.iter().filter(|(used, _)| *used >= oldest).map(|(_, bytes)| bytes).sum();
        self.floor = self.bytes;
    }

    #[inline]
    fn key(costume: &Costume, pose: Pose) -> Name {
        Name(costume.print ^ pose.bits().wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
    }

    /// The picture of a costume in a pose, if it is kept.
    #[inline(always)]
    pub(super) fn kept(&mut self, costume: &Costume, pose: Pose) -> Option<&Picture> {
        let kept = self.poses.get_mut(&Self::key(costume, pose))?;
        kept.used = self.now;
        Some(&kept.value)
    }

    /// The picture of a costume in any pose, made now unless it is kept.
    pub fn picture(&mut self, costume: &Costume, pose: Pose) -> &Picture {
        let key = Self::key(costume, pose);
        if !self.poses.contains_key(&key) {
            let value = self.flatten(costume, pose);
            let bytes = value.sprite.bytes();
            self.bytes += bytes;
            self.poses.insert(key, Kept { value, bytes, used: self.now });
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
        let size = if self.has_room(size[0].into(), size[1].into()) { size } else { [0, 0] };
        let layers = cells.iter().map(|(layer, sprite)| {
            let [x, y] = [0, 1].map(|at| layer.corner[at] - low[at]);
            Layer { sprite, x, y, tint: layer.tint, mirrored: layer.is_mirrored }
        });
        let corner = Vec2::new(low[0].into(), low[1].into());
        Picture { sprite: Arc::new(flatten(size[0], size[1], layers)), corner, frame }
    }

    fn has_room(&self, width: f64, height: f64) -> bool {
        self.bytes as f64 + 4.0 * width * height <= MOST_BYTES as f64
    }

    fn cell(&mut self, pick: &Pick<'_>) -> Option<Arc<Sprite>> {
        let key = Name(pick.print());
        if let Some(kept) = self.cells.get_mut(&key) {
            kept.used = self.now;
            return Some(kept.value.clone());
        }
        if !self.has_room(pick.size().x, pick.size().y) {
            return None;
        }
        let image = match pick.layers_print() {
            Some(print) => self.layered(Name(print), pick)?,
            None => pick.image,
        };
        let value = Arc::new(pick.cut(image).into_sprite());
        self.bytes += value.bytes();
        self.cells.insert(key, Kept { value: value.clone(), bytes: value.bytes(), used: self.now });
        Some(value)
    }

    fn layered(&mut self, key: Name, pick: &Pick<'_>) -> Option<&Image> {
        let bytes = pick.image.bytes();
        if !self.layered.contains_key(&key) && self.bytes + bytes <= MOST_BYTES {
            self.bytes += bytes;
            self.layered.insert(key, Kept { value: pick.layered(), bytes, used: self.now });
        }
        let kept = self.layered.get_mut(&key)?;
        kept.used = self.now;
        kept.value.as_ref()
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
        let (pose, dolls) = (self.world.actors.pose.get(slot), &mut self.view.dolls);
        let picture = match dolls.kept(costume, pose) {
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
