//! Flattens a dressed actor into one picture, with an atlas of its clips.

use super::Game;
use crate::assets::{Area, AssetError, Atlas, AtlasFrame, Bitmap, Playback, Slice, SliceKey, Tag};
use crate::diagnostic::did_you_mean;
use crate::math::{Color, Vec2};
use crate::scene::sheets::Art;
use crate::scene::{Costume, End, Facing, Pose, Run};
use crate::source::{Name, NameMap};
use crate::view::Dolls;
use crate::world::{ROOT, Slot, World};

/// A clip that is wider goes on in the next row.
const USUAL_WIDTH: u32 = 4096;
const LONGEST_SIDE: u32 = 16_384;
const MOST_FRAMES: usize = 65_536;

/// One row of the picture: a clip in one facing, or the cells of a sheet that has no clips.
struct Row<'a> {
    name: Option<String>,
    run: Option<&'a Run>,
    pose: Pose,
}

struct Baker<'a> {
    costume: &'a Costume,
    world: &'a World,
    dolls: Dolls,
    atlas: Atlas,
    /// The pose of each frame of the atlas.
    poses: Vec<Pose>,
    width: u32,
    height: u32,
}

impl Game {
    /// An actor as it is dressed now, in every frame of every clip and facing.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage bake`"))]
    pub(crate) fn bake(&self, actor: &str) -> Result<(Bitmap, Atlas), AssetError> {
        let world = self.world();
        let slot = find(world, actor).ok_or_else(|| unknown(world, actor, "actor"))?;
        let costume = world.costume(slot).filter(|costume| !costume.parts.is_empty()).ok_or_else(|| {
            let help = "name an actor that has a `sheet` and an `image`, or that wears something";
            AssetError::new(format!("`{actor}` has nothing to bake"), help)
        })?;
        let (dolls, atlas, poses) = Default::default();
        let mut baker = Baker { costume, world, dolls, atlas, poses, width: 0, height: 0 };
        rows(costume).into_iter().try_for_each(|row| baker.lay_out(row))?;
        let rig = world.look(slot).wardrobe.rig.iter().flat_map(|rig| &rig.points);
        let points = costume.sheet.iter().flat_map(|sheet| &sheet.points).chain(rig);
        let slices = costume.sheet.iter().flat_map(|sheet| &sheet.slices).map(|slice| &*slice.name);
        baker.mark(points.map(|point| &*point.word.text).chain(slices));
        Ok((baker.paint(), baker.atlas))
    }

    /// The picture of the first actor that uses a sheet, or of the actor with this name; else of any.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage sheet`"))]
    pub(crate) fn art(&self, name: Option<&str>) -> Result<Art, AssetError> {
        let world = self.world();
        let parts = |slot| world.costume(slot).into_iter().flat_map(|costume| &costume.parts);
        let mut arts =
            everyone(world).flat_map(parts).map(|part| &part.art).filter(|art| art.sheet.is_some());
        let Some(name) = name else {
            let help = "give an actor a `sheet` and an `image`, or name the image itself";
            return arts.next().cloned().ok_or_else(|| AssetError::new("this scene shows no sheet", help));
        };
        let uses =
            |art: &&Art| art.sheet.as_ref().is_some_and(|sheet| Name::new(&sheet.name) == Name::new(name));
        let own = || find(world, name).and_then(|slot| parts(slot).next()).map(|part| &part.art);
        let unused = || world.library.shelf.named(name).map(Art::blank);
        arts.find(uses)
            .or_else(own)
            .cloned()
            .or_else(unused)
            .ok_or_else(|| unknown(world, name, "sheet or doll"))
    }
}

fn everyone(world: &World) -> impl Iterator<Item = Slot> {
    world.actors.subtree(ROOT)
}

/// By its path, else by its own name.
fn find(world: &World, typed: &str) -> Option<Slot> {
    let name = Name::new(typed);
    let by_path = everyone(world).find(|&slot| Name::new(&world.path(slot)) == name);
    by_path.or_else(|| everyone(world).find(|&slot| world.definition(slot).word.name == name))
}

fn unknown(world: &World, typed: &str, what: &str) -> AssetError {
    let dolls = everyone(world).filter(|&slot| world.costume(slot).is_some()).take(1000);
    let paths: Vec<String> = dolls.map(|slot| world.path(slot)).collect();
    let sheets = world.library.shelf.declared.iter().map(|sheet| &*sheet.name).filter(|_| what != "actor");
    let help = did_you_mean(typed, paths.iter().map(String::as_str).chain(sheets)).unwrap_or_else(|| {
        paths.first().map_or("give an actor a `sheet` and an `image`".into(), |one| format!("try `{one}`"))
    });
    AssetError::new(format!("this scene has no {what} `{typed}`"), help)
}

fn rows(costume: &Costume) -> Vec<Row<'_>> {
    let (mut rows, mut taken) = (Vec::new(), NameMap::default());
    for (index, clip) in (0..).zip(costume.sheet.iter().flat_map(|sheet| &sheet.clips)) {
        // A clip such as `walk_left` is the same as a facing of `walk`, which is baked already.
        if taken.contains_key(&clip.name) && clip.facings == 0 {
            continue;
        }
        let bits = if clip.facings == 0 { costume.facings } else { clip.facings };
        for facing in Facing::all().filter(|facing| facing.bit() & bits.max(1) != 0) {
            let name =
                if bits == 0 { clip.text.to_string() } else { format!("{}_{}", clip.text, facing.word()) };
            taken.insert(Name::new(&name), ());
            let pose = Pose { frame: 0, clip: index, facing };
            rows.push(Row { name: Some(name), run: costume.run(pose), pose });
        }
    }
    if rows.is_empty() {
        rows.push(Row { name: None, run: None, pose: Pose::STILL });
    }
    rows
}

impl Baker<'_> {
    /// How far a pose reaches out of its frame. It counts on both sides, so that the middle stays the middle.
    fn overhang(&mut self, pose: Pose) -> Vec2 {
        self.dolls.begin(&self.world.library);
        let picture = self.dolls.picture(self.costume, pose);
        let trim = picture.sprite.trim();
        let near = picture.corner + Vec2::new(trim.left.into(), trim.top.into());
        let far = near + Vec2::new(trim.width.into(), trim.height.into()) - picture.frame;
        if trim.width == 0 { Vec2::ZERO } else { larger(larger(-near, far), Vec2::ZERO) }
    }

    fn lay_out(&mut self, row: Row<'_>) -> Result<(), AssetError> {
        let too_large = || {
            let message = "the baked picture would pass the limit of 16,384 px a side or 65,536 frames";
            AssetError::new(message, "give the actor a sheet with fewer clips")
        };
        let (first, count) = (self.poses.len(), self.costume.frame_count(row.pose));
        if first + count as usize > MOST_FRAMES {
            return Err(too_large());
        }
        let poses = (0..count).map(|frame| Pose { frame, ..row.pose });
        let overhang = poses.clone().fold(Vec2::ZERO, |most, pose| larger(most, self.overhang(pose)));
        let (mut x, mut y, mut seconds) = (0, self.height, 0.0);
        for pose in poses {
            let size = larger(self.costume.frame_size(pose) + overhang * 2.0, Vec2::ONE);
            let (width, height) = (size.x as u32, size.y as u32);
            if x + width > USUAL_WIDTH {
                (x, y) = (0, self.height);
            }
            (self.width, self.height) = (self.width.max(x + width), self.height.max(y + height));
            if self.width.max(self.height) > LONGEST_SIDE {
                return Err(too_large());
            }
            // An atlas has whole milliseconds. Rounding the moments, not the delays, keeps the clip's length.
            let delay = row.run.map(|run| {
                let before: f64 = seconds;
                seconds += run.delays[pose.frame as usize];
                ((seconds * 1000.0).round() - (before * 1000.0).round()) as u32
            });
            let frame =
                AtlasFrame::whole(self.poses.len().to_string(), Area::new(x as i32, y as i32, width, height));
            let pivot = self.costume.has_pivots().then(|| self.costume.pivot(pose) + overhang);
            let pivot = pivot.map(|pivot| Vec2::new(pivot.x / size.x, pivot.y / size.y));
            self.atlas.frames.push(AtlasFrame { delay, pivot, ..frame });
            self.poses.push(pose);
            x += width;
        }
        self.atlas.tags.extend(row.name.zip(row.run).map(|(name, run)| Tag {
            name,
            frames: (first..self.poses.len()).collect(),
            direction: if run.end == End::PingPong { Playback::PingPong } else { Playback::Forward },
            repeat: if matches!(run.end, End::Hold | End::Hide) { Some(1) } else { run.passes },
            hides: run.end == End::Hide,
        }));
        Ok(())
    }

    /// Makes a slice of each point, with a key wherever it moves.
    fn mark<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        let mut known = NameMap::default();
        for name in names.filter(|name| known.insert(Name::new(name), ()).is_none()) {
            let place = |(frame, (&pose, cell)): (usize, (&Pose, &AtlasFrame))| {
                let size = self.costume.frame_size(pose);
                let pivot = self.costume.pivot(pose);
                let (point, _) = self.costume.point(Name::new(name), pose, -pivot, size)?;
                let at =
                    point + (pivot - size * 0.5) + Vec2::new(cell.size.0.into(), cell.size.1.into()) * 0.5;
                let area = Area::new(at.x.round() as i32, at.y.round() as i32, 1, 1);
                Some(SliceKey { frame, area, centre: None, pivot: Some((0, 0)) })
            };
            let mut keys: Vec<_> =
                self.poses.iter().zip(&self.atlas.frames).enumerate().filter_map(place).collect();
            keys.dedup_by_key(|key| key.area);
            self.atlas.slices.extend((!keys.is_empty()).then(|| Slice { name: name.into(), keys }));
        }
    }

    fn paint(&mut self) -> Bitmap {
        let mut packed = Bitmap::clear(self.width, self.height);
        for (&pose, AtlasFrame { area, .. }) in self.poses.iter().zip(&self.atlas.frames) {
            self.dolls.begin(&self.world.library);
            let picture = self.dolls.picture(self.costume, pose);
            let corner =
                (Vec2::new(area.width.into(), area.height.into()) - picture.frame) * 0.5 + picture.corner;
            let cell = Bitmap::from_fn(area.width, area.height, |x, y| {
                let (x, y) =
                    (x.wrapping_add_signed(-corner.x as i32), y.wrapping_add_signed(-corner.y as i32));
                let [r, g, b, a] = crate::render::straight(picture.sprite.pixel(x, y));
                Color::rgba(r, g, b, a)
            });
            packed.paste(&cell, area.x.into(), area.y.into());
        }
        packed
    }
}

fn larger(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x.max(b.x), a.y.max(b.y))
}
