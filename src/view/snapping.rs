//! Keeps things that move together from shivering against each other.
//!
//! With the nearest filter, each picture is rounded to whole pixels on its own. Two that move together at a fraction
//! of a pixel apart would step at different moments, and one that is enlarged by a fraction would change its width.
//! So the actor that leads is *snapped*: drawn with its origin on a whole pixel. Its children and its riders are
//! shifted by as much. Each then lies on the pixels in the same way in every frame, and the camera, which moves by
//! whole pixels, changes nothing about that.
//!
//! Four kinds of actor lead: the one that the camera follows, a moving solid that is ridden, a moving parent, and a
//! moving shape under its label, since letters too are drawn on whole pixels.
//! What has never moved is left alone, because snapping could part it from neighbours that it touches. So are shapes
//! among themselves, whose soft edges glide together as it is. None of this moves anything in the game.

use std::collections::BTreeMap;

use super::{Inherited, Painter};
use crate::math::{Affine, Rect, Vec2};
use crate::render::{Filter, whole_pixel};
use crate::scene::{Key, Target};
use crate::world::{Actors, NONE, Plane, ROOT, Slot, World};

/// So many of a parent and its descendants are searched for a picture.
const MOST_SEARCHED: usize = 16;
/// The longest chain of parents and ridden solids along which a shift is handed on.
const LONGEST_CHAIN: usize = 128;

/// The shifts of one frame that do not follow from an actor's parent alone. They are in the frame's pixels.
#[derive(Default)]
pub struct Snapping {
    /// How far the followed actor is drawn from its true place, on the stage. None with the smooth filter, under
    /// which nothing is snapped.
    pub camera_rounding: Option<Vec2>,
    /// The followed actor, riders and what they ride, and the ancestors of all these.
    entries: BTreeMap<Slot, Entry>,
    /// A bit for each slot with an entry, so that a crowd needs no search.
    listed: Vec<u64>,
    /// False where nothing is rounded to whole pixels, so that no family need be searched for a picture.
    parents_may_lead: bool,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The moving solid that it stands on.
    rides: Option<Slot>,
    /// Whether it is snapped across, and down. None until it is found to lead others, or to lie above one that does.
    axes: Option<[bool; 2]>,
    /// From its true place. None until worked out.
    shift: Option<Vec2>,
    /// The part of that which its parent does not give it.
    own_shift: Vec2,
}

impl Snapping {
    pub fn new(world: &World, scale: f64) -> Self {
        let mut snapping = Self::default();
        if world.stage_settings().filter != Filter::Nearest {
            return snapping;
        }
        snapping.parents_may_lead =
            world.library.has_pictures() || world.levels().next().is_some() || has_texts(world);
        let mut leaders = Vec::new();
        for (rider, solid) in world.riders() {
            if world.actors.lineage(solid).any(|slot| has_moved(&world.actors, slot)) {
                snapping.entry(rider).rides = Some(solid);
                leaders.extend((shows_picture(world, rider) || shows_picture(world, solid)).then_some(solid));
            }
        }
        let followed = world.followed();
        leaders.extend(followed.map(|(slot, _)| slot));
        snapping.mark(world, leaders);
        if let Some((slot, is_free)) = followed {
            // While the camera rests at its bounds, a shape may as well glide.
            let is_led = |(_, entry): (&Slot, &Entry)| entry.rides == Some(slot);
            let must_step = shows_picture(world, slot) || snapping.entries.iter().any(is_led);
            snapping.entry(slot).axes = Some(is_free.map(|is_free| is_free || must_step));
        }
        for slot in snapping.entries.keys().copied().collect::<Vec<_>>() {
            snapping.shift(world, slot, scale, 0);
        }
        let rounding = followed.map(|(slot, _)| {
            let (transform, enlarged) = enlarged(world, slot, scale);
            let corner = transform.origin + steady_box(world, slot, &transform).min;
            (whole_pixel(corner + snapping.shift(world, slot, scale, 0)) - corner) / enlarged
        });
        snapping.camera_rounding = Some(rounding.filter(|rounding| rounding.is_finite()).unwrap_or_default());
        snapping
    }

    fn entry(&mut self, slot: Slot) -> &mut Entry {
        let word = slot as usize / 64;
        self.listed.resize(self.listed.len().max(word + 1), 0);
        self.listed[word] |= 1 << (slot % 64);
        self.entries.entry(slot).or_default()
    }

    /// Whether [`Painter::own_shift`] may be anything but nothing for an actor. It is quick enough for crowds.
    #[inline(always)]
    pub fn may_shift(&self, slot: Slot, has_children: bool) -> bool {
        has_children && self.parents_may_lead || self.is_listed(slot)
    }

    #[inline(always)]
    fn is_listed(&self, slot: Slot) -> bool {
        self.listed.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
    }

    /// Has these actors snapped, and whatever moves them: their parents, and what they ride.
    fn mark(&mut self, world: &World, mut leaders: Vec<Slot>) {
        while let Some(slot) = leaders.pop() {
            if slot != ROOT && self.entry(slot).axes.is_none() {
                self.entry(slot).axes = Some([has_moved(&world.actors, slot); 2]);
                leaders.push(world.actors.parent.get(slot));
                leaders.extend(self.entry(slot).rides);
            }
        }
    }

    /// How far an actor is drawn from its true place. A rider takes after what it rides, and not after its parent.
    fn shift(&mut self, world: &World, slot: Slot, scale: f64, chain: usize) -> Vec2 {
        if slot == ROOT || chain > LONGEST_CHAIN {
            return Vec2::ZERO;
        }
        let entry = *self.entry(slot);
        if let Some(shift) = entry.shift {
            return shift;
        }
        // This ends a chain that leads back here.
        self.entry(slot).shift = Some(Vec2::ZERO);
        let has_own_plane = world.has_camera() && world.own_plane(slot).is_some();
        let parent = if has_own_plane { ROOT } else { world.actors.parent.get(slot) };
        let of_parent = self.shift(world, parent, scale, chain + 1);
        let handed = entry.rides.map_or(of_parent, |solid| self.shift(world, solid, scale, chain + 1));
        let (mut transform, _) = enlarged(world, slot, scale);
        transform.origin += handed;
        let axes =
            if leads_children(world, slot, &transform) { [true; 2] } else { entry.axes.unwrap_or_default() };
        let snap = snap(world, slot, &transform);
        let shift =
            handed + Vec2::new(if axes[0] { snap.x } else { 0.0 }, if axes[1] { snap.y } else { 0.0 });
        *self.entry(slot) = Entry { shift: Some(shift), own_shift: shift - of_parent, ..entry };
        shift
    }
}

impl Painter<'_> {
    /// How much further than its parent an actor at `transform` is drawn from its true place. Ask only if
    /// it [may shift](Snapping::may_shift).
    #[inline(never)]
    pub(super) fn own_shift(&self, slot: Slot, transform: &Affine) -> Vec2 {
        if self.snapping.is_listed(slot) {
            self.snapping.entries[&slot].own_shift
        } else if leads_children(self.world, slot, transform) {
            snap(self.world, slot, transform)
        } else {
            Vec2::ZERO
        }
    }

    /// How an actor with a text is drawn. A moving shape that nothing else has snapped steps with its label.
    #[inline(never)]
    pub(super) fn with_label(&self, slot: Slot, own: &Inherited) -> Inherited {
        let (world, mut transform) = (self.world, own.transform);
        if self.snapping.parents_may_lead
            && world.look(slot).shape.is_some()
            && world.actors.first_child.get(slot) == NONE
            && !self.snapping.is_listed(slot)
            && transform.is_upright()
            && has_moved(&world.actors, slot)
        {
            transform.origin += snap(world, slot, &transform);
        }
        Inherited { transform, ..*own }
    }
}

fn has_texts(world: &World) -> bool {
    world.scene.bindings.iter().any(|line| line.target == Target::Key(Key::Text))
}

/// From an actor to the frame's pixels but for the camera's position, and how many of those a pixel of the stage is.
fn enlarged(world: &World, slot: Slot, scale: f64) -> (Affine, f64) {
    let plane = world.plane(slot).filter(|&plane| plane == Plane::Fixed);
    let enlarged = world.lens(plane, scale, None).x_axis.x;
    (Affine::scaling(Vec2::ONE * enlarged) * world.transform(slot), enlarged)
}

/// The shift that puts an actor's origin on a whole pixel, and leaves its bottom left on the pixel where it was. So
/// its own picture steps when it would have, and its feet stay on the floor.
#[inline(always)]
fn snap(world: &World, slot: Slot, transform: &Affine) -> Vec2 {
    let Rect { min, max } = steady_box(world, slot, transform);
    let corner = Vec2::new(min.x, max.y);
    let shift = whole_pixel(transform.origin + corner) - whole_pixel(corner) - transform.origin;
    if shift.x.abs() + shift.y.abs() <= 2.0 { shift } else { Vec2::ZERO }
}

/// An actor's box, in the frame's pixels from its origin. It is not turned, and is scaled only by a whole number, so
/// that an actor which spins or pulses on the spot is always rounded the same way.
#[inline(always)]
fn steady_box(world: &World, slot: Slot, transform: &Affine) -> Rect {
    let mut pixel = Vec2::new(transform.x_axis.length(), transform.y_axis.length());
    if world.actors.scale.differs(slot) {
        let own = world.actors.scale.get(slot);
        let to_whole = |scale: f64| scale.abs().round().max(1.0) / scale.abs();
        pixel = pixel.times(Vec2::new(to_whole(own.x), to_whole(own.y)));
    }
    let Rect { min, max } = world.extent(slot);
    Rect { min: min.times(pixel), max: max.times(pixel) }
}

/// Whether an actor is an upright parent that moves, with a picture of its own or among its descendants.
#[inline(always)]
fn leads_children(world: &World, slot: Slot, transform: &Affine) -> bool {
    world.actors.first_child.get(slot) != NONE
        && transform.is_upright()
        && has_moved(&world.actors, slot)
        && shows_picture(world, slot)
}

/// Whether an actor or a descendant shows something that is rounded to whole pixels: a picture, a text or a map.
#[inline(always)]
fn shows_picture(world: &World, top: Slot) -> bool {
    let is_rounded = |slot: Slot| {
        let look = world.look(slot);
        look.has_picture() && look.filter != Some(Filter::Smooth)
            || look.text.is_some()
            || world.level(slot).is_some()
    };
    is_rounded(top) || world.actors.subtree(top).take(MOST_SEARCHED).any(is_rounded)
}

/// Whether an actor has left the place where it began. It stays true while the actor rests, so that a lift and its
/// rider do not part by a pixel at each stop.
#[inline(always)]
fn has_moved(actors: &Actors, slot: Slot) -> bool {
    if actors.direction.differs(slot) || actors.moved.differs(slot) {
        return true;
    }
    // Where a map or a `spawn` has put an actor is not kept, but it is seldom between two pixels.
    let position = actors.position.get(slot);
    position != actors.home.get(slot)
        && (actors.overrides.at(slot).is_empty() || whole_pixel(position) != position)
}
