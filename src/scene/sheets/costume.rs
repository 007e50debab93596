//! A costume: an actor's own picture and all that it wears, and which cells of them show in each pose.

use std::sync::Arc;

use super::art::{Pick, address};
use super::parts::{Keys, MOST_PARTS, Part, PartContext, PartMaker};
use super::points::{Rig, locate};
use super::sheet::{Cell, Clip, Facing, Layout, Run, Sheet};
use crate::math::{Color, Vec2, mix};
use crate::scene::{Asset, Key, Library, Scene};
use crate::script::{FileKind, Value};
use crate::source::Name;

/// A clip, a facing and a frame. Every layer of a doll shows the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    /// Within the clip; without one, across the sheet.
    pub frame: u32,
    /// A place among the sheet's clips, or [`Self::NO_CLIP`].
    pub clip: u16,
    pub facing: Facing,
}

/// A slot, and the image or prototype in it.
#[derive(Clone, Debug)]
pub struct Worn {
    pub slot: Name,
    pub text: Arc<str>,
    pub item: Option<Arc<str>>,
}

/// An actor's slots and points.
#[derive(Clone, Debug, Default)]
pub struct Wardrobe {
    pub rig: Option<Arc<Rig>>,
    /// From the back to the front: the declared slots, then those made since.
    pub worn: Vec<Worn>,
    /// The path from which the names of prototypes are looked up.
    pub home: Name,
}

/// All the layers of an actor's picture.
#[derive(Debug)]
pub struct Costume {
    /// Equal for costumes that look the same, while their library lives.
    pub fingerprint: u64,
    /// The size of every frame, unless they differ.
    pub size: Option<Vec2>,
    /// The wearer's own.
    pub sheet: Option<Arc<Sheet>>,
    /// The body, then the slots in their order.
    pub parts: Vec<Part>,
    /// The facings that matter where the clip has none.
    pub facings: u8,
    /// The way that art with no facing looks.
    faces: Option<Facing>,
    /// How many cells there are to show without a clip; at least 1.
    cells: u32,
    rig: Option<Arc<Rig>>,
}

/// A layer as it shows in one pose.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub pick: Pick<'a>,
    /// Of its top left, from that of the wearer's frame.
    pub corner: [i32; 2],
    pub tint: Color,
    pub is_mirrored: bool,
    depth: f64,
}

impl Pose {
    pub const NO_CLIP: u16 = u16::MAX;
    pub const STILL: Self = Self { frame: 0, clip: Self::NO_CLIP, facing: Facing::RIGHT };

    #[inline]
    pub fn bits(self) -> u64 {
        u64::from(self.frame) | u64::from(self.clip) << 32 | u64::from(self.facing.0) << 48
    }
}

impl Wardrobe {
    pub fn item(&self, slot: Name) -> Option<&Arc<str>> {
        self.worn.iter().find(|worn| worn.slot == slot)?.item.as_ref()
    }

    /// Fills or empties a slot. A missing one is made on top.
    pub fn put(&mut self, slot: Name, text: impl FnOnce() -> Arc<str>, item: Option<Arc<str>>) {
        match self.worn.iter_mut().find(|worn| worn.slot == slot) {
            Some(worn) => worn.item = item,
            None if item.is_some() => self.worn.push(Worn { slot, text: text(), item }),
            None => {}
        }
    }

    /// Takes a section's slots, in its order. What is worn stays on.
    pub fn fit(&mut self, rig: Option<Arc<Rig>>) {
        let mut old = std::mem::take(&mut self.worn);
        for word in rig.iter().flat_map(|rig| &rig.slots).take(MOST_PARTS) {
            let item = old.iter().position(|worn| worn.slot == word.name).and_then(|at| old.remove(at).item);
            self.worn.push(Worn { slot: word.name, text: word.text.clone(), item });
        }
        self.worn.append(&mut old);
        self.home = rig.as_ref().map_or(self.home, |rig| rig.home);
        self.rig = rig;
    }

    /// Whether one more slot would pass the limit.
    pub fn is_full(&self) -> bool {
        self.worn.len() >= MOST_PARTS
    }
}

impl Costume {
    /// Gives `None` if the actor has only a plain image, or no picture at all. Missing files go to `want`.
    pub fn new(
        keys: Keys<'_>,
        wardrobe: &Wardrobe,
        (scene, library): (&Scene, &Library),
        want: &mut dyn FnMut(FileKind, &Arc<str>),
    ) -> Option<Self> {
        let is_plain = match keys(Key::Image).and_then(|image| library.get(FileKind::Image, image.as_text()?))
        {
            Some(Asset::Image(image)) => library.shelf.brought_by(image).is_none(),
            other => !matches!(other, Some(Asset::Series(_))),
        };
        let is_given = |key: Key| keys(key).is_some_and(|value| *value != Value::None);
        let is_treated = [Key::Sheet, Key::Recolor, Key::Transparent, Key::Faces].into_iter().any(is_given);
        if is_plain
            && !is_treated
            && !is_given(Key::Layers)
            && wardrobe.worn.iter().all(|it| it.item.is_none())
        {
            return None;
        }
        let mut maker = PartMaker { scene, library, want };
        let mut context =
            PartContext { is_apart: false, ..maker.context_below(keys, PartContext::default()) };
        let mut parts = Vec::from_iter(maker.part(keys, &context));
        context.sheet = parts.first().map_or(context.sheet.clone(), |body| body.art.sheet.clone());
        for (slot, item) in wardrobe.worn.iter().filter_map(|worn| Some((worn.slot, worn.item.as_ref()?))) {
            context.slot = Some(slot);
            maker.wear(item, wardrobe.home, &context, &mut parts);
        }
        parts.truncate(MOST_PARTS);
        // With no picture of its own, an actor goes by what it wears first.
        let lent = || parts.first().filter(|_| !is_given(Key::Image))?.art.sheet.clone();
        let faces = keys(Key::Faces).and_then(Value::as_text).and_then(Facing::named);
        Some(Self::of(context.sheet.or_else(lent), parts, faces, wardrobe.rig.clone()))
    }

    fn of(sheet: Option<Arc<Sheet>>, parts: Vec<Part>, faces: Option<Facing>, rig: Option<Arc<Rig>>) -> Self {
        let size = match sheet.as_ref().map(|sheet| &sheet.layout) {
            Some(Layout::Grid(grid)) => Some(Vec2::new(grid.frame[0].into(), grid.frame[1].into())),
            _ => parts.first().map_or(Some(Vec2::ZERO), |first| first.art.size()),
        };
        let sided = |part: &Part| {
            part.placing.depths.iter().any(|&depth| depth != part.placing.depths[0])
                || part.is_apart
                    && part.art.sheet.iter().flat_map(|it| &it.clips).any(|clip| clip.facings != 0)
        };
        let points = rig.iter().flat_map(|rig| &rig.points).chain(sheet.iter().flat_map(|it| &it.points));
        let facings = match faces {
            Some(_) => Facing::LEFT.bit() | Facing::RIGHT.bit(),
            None if parts.iter().any(sided) || points.clone().any(|it| it.facing.is_some()) => {
                Facing::CARDINAL
            }
            None => 0,
        };
        let pinned = rig.as_ref().filter(|_| parts.iter().any(|part| part.placing.point.is_some()));
        let head = [
            sheet.as_ref().map_or(0, address),
            faces.map_or(8, |it| it.0.into()),
            pinned.map_or(0, |it| it.fingerprint),
        ];
        let fingerprint = head.into_iter().chain(parts.iter().map(Part::fingerprint)).fold(0, mix);
        let cells = parts.first().map_or(1, |first| first.art.count().max(1));
        Self { fingerprint, size, sheet, parts, facings, faces, cells, rig }
    }

    #[inline]
    pub fn clip(&self, pose: Pose) -> Option<&Clip> {
        self.sheet.as_ref()?.clips.get(usize::from(pose.clip))
    }

    /// The frames that a pose is one of.
    #[inline]
    pub fn run(&self, pose: Pose) -> Option<&Run> {
        self.clip(pose).map(|clip| clip.run(pose.facing).0)
    }

    /// How many frames the pose's clip has or, without one, the sheet.
    pub fn frame_count(&self, pose: Pose) -> u32 {
        self.run(pose).map_or(self.cells, |run| run.cells.len() as u32)
    }

    /// Whether the wearer's own picture shows with left and right swapped.
    pub fn is_mirrored(&self, pose: Pose) -> bool {
        match self.clip(pose).filter(|clip| clip.facings != 0) {
            Some(clip) => clip.run(pose.facing).1,
            None => self.faces.is_some_and(|faces| faces.vector().x * pose.facing.vector().x < 0.0),
        }
    }

    /// The size of the wearer's frame.
    #[inline]
    pub fn frame_size(&self, pose: Pose) -> Vec2 {
        self.size.unwrap_or_else(|| self.own_pick(pose).map_or(Vec2::ZERO, |pick| pick.size()))
    }

    /// Whether the wearer's frames bring pivots of their own.
    pub fn has_pivots(&self) -> bool {
        self.parts.first().and_then(|first| first.art.sheet.as_ref()).is_some_and(|sheet| sheet.has_pivots)
    }

    /// Where the wearer's frame has its pivot as it shows, in pixels from its top left; the middle if it has none.
    pub fn pivot(&self, pose: Pose) -> Vec2 {
        let own = self.parts.first().and_then(|first| self.pick(first, pose));
        own.and_then(|(pick, is_mirrored)| shown_pivot(&pick, is_mirrored))
            .unwrap_or_else(|| self.frame_size(pose) * 0.5)
    }

    fn own_pick(&self, pose: Pose) -> Option<Pick<'_>> {
        self.pick(self.parts.first()?, pose).map(|(pick, _)| pick)
    }

    /// The cell that a part shows, and whether it is mirrored.
    pub fn pick<'a>(&'a self, part: &'a Part, pose: Pose) -> Option<(Pick<'a>, bool)> {
        let (mut clip, mut is_mirrored) = (self.clip(pose), self.is_mirrored(pose));
        if let Some(number) = part.still {
            return Some((part.art.pick(None, Cell::Number(number))?, is_mirrored));
        }
        if let Some(own) = part.art.sheet.as_ref().filter(|_| part.is_apart) {
            let is_for_clips = matches!(own.layout, Layout::Grid(_)) && !own.clips.is_empty();
            clip = match clip {
                Some(clip) => Some(own.clip(clip.name)?),
                None if is_for_clips => return None,
                None => None,
            };
            is_mirrored =
                clip.filter(|clip| clip.facings != 0).map_or(is_mirrored, |it| it.run(pose.facing).1);
        }
        let cell = match clip {
            Some(clip) => *clip.run(pose.facing).0.cells.get(pose.frame as usize)?,
            None => Cell::Number(pose.frame),
        };
        Some((part.art.pick(clip, cell)?, is_mirrored))
    }

    /// Fills `layers` from the back to the front.
    pub fn stack<'a>(&'a self, pose: Pose, layers: &mut smallvec::SmallVec<[Placed<'a>; 16]>) {
        let (size, is_turned) = (self.frame_size(pose), self.is_mirrored(pose));
        let origin = self.pivot(pose);
        for part in &self.parts {
            let Some((pick, is_mirrored)) = self.pick(part, pose) else { continue };
            let placing = &part.placing;
            let pin = placing.point.and_then(|point| self.point(point, pose, -origin, size));
            let (point, flips) = pin.unwrap_or((Vec2::ZERO, is_turned));
            let is_mirrored =
                if part.art.sheet.is_none() || part.still.is_some() { flips } else { is_mirrored };
            let offset = placing.offset.times(Vec2::new(if flips { -1.0 } else { 1.0 }, 1.0));
            // Pivot goes on pivot. A part with none has its middle on its point, or else on the wearer's middle.
            let aligned = match shown_pivot(&pick, is_mirrored) {
                Some(pivot) => origin - pivot,
                None if pin.is_some() => origin - pick.size() * 0.5,
                None => (size - pick.size()) * 0.5,
            };
            let corner = aligned + point + offset;
            // Half a pixel goes the other way in a mirror, so that the two sides match.
            let whole = |at: f64, up: bool| if up { at.ceil() } else { at.floor() }.clamp(-1e6, 1e6) as i32;
            let placed = Placed {
                pick,
                corner: [whole(corner.x, flips), whole(corner.y, false)],
                tint: placing.tint,
                is_mirrored: is_mirrored != placing.is_flipped,
                depth: placing.depth(pose.facing),
            };
            layers.insert(layers.partition_point(|earlier| earlier.depth >= placed.depth), placed);
        }
    }

    /// Where a point or slice is on a frame that fills the box at `corner`, and whether it is mirrored.
    pub fn point(&self, name: Name, pose: Pose, corner: Vec2, size: Vec2) -> Option<(Vec2, bool)> {
        let points =
            self.sheet.iter().flat_map(|it| &it.points).chain(self.rig.iter().flat_map(|it| &it.points));
        let (clip, is_mirrored) = (self.clip(pose).map(|clip| clip.name), self.is_mirrored(pose));
        locate(points, name, (clip, pose.facing, pose.frame), is_mirrored).or_else(|| {
            let slice = self.sheet.as_ref()?.slices.iter().find(|slice| Name::new(&slice.name) == name)?;
            let pick = self.own_pick(pose)?;
            let key = slice.at(pick.number as usize).or(slice.keys.first())?;
            let middle = Vec2::new(key.area.width.into(), key.area.height.into()) * 0.5;
            let pivot = key.pivot.map_or(middle, |(x, y)| Vec2::new(x.into(), y.into()));
            let (mut place, frame) = (Vec2::new(key.area.x.into(), key.area.y.into()) + pivot, pick.size());
            place.x = if is_mirrored { frame.x - place.x } else { place.x };
            let place = corner + place.times(Vec2::new(size.x / frame.x, size.y / frame.y));
            place.is_finite().then_some((place, is_mirrored))
        })
    }
}

fn shown_pivot(pick: &Pick<'_>, is_mirrored: bool) -> Option<Vec2> {
    let pivot = pick.pivot()?;
    Some(if is_mirrored { Vec2::new(pick.size().x - pivot.x, pivot.y) } else { pivot })
}

impl Rig {
    /// Where a point is on an actor that has no costume.
    pub fn point(&self, name: Name, facing: Facing) -> Option<(Vec2, bool)> {
        locate(self.points.iter(), name, (None, facing, 0), false)
    }
}
