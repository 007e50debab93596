//! The paths that actors take through time, and how they are drawn.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::math::{Affine, Color, Vec2};
use crate::render::DrawList;
use crate::script::ActorId;
use crate::view::lens;
use crate::world::{Plane, ROOT, World};

/// The seconds of a path before and after the present.
const BEHIND: f64 = 4.0;
const AHEAD: f64 = 2.0;
/// The seconds between the beads on a path, whose spacing shows the speed.
const BEAD: f64 = 0.1;
/// The most paths of each kind: of the actors that were asked for, and of others that move.
const MOST: usize = 200;

const PAST: Color = Color::rgba(255, 196, 0, 255);
const FUTURE: Color = Color::rgba(64, 224, 255, 255);
const OLD: Color = Color::rgba(255, 120, 200, 255);
/// Round every line, so that it shows on any background.
const EDGE: Color = Color::rgba(0, 0, 0, 150);

/// Says of an actor whether its path is wanted even if it only rides on its parent, or stands still.
pub type IsRequested = Arc<dyn Fn(&World, u32) -> bool + Send + Sync>;

struct Trail {
    plane: Option<Plane>,
    is_requested: bool,
    /// Where on its plane the actor was at each moment.
    points: Vec<(u64, Vec2)>,
}

/// Paths, by scene and by the identity of their actors.
pub struct Trails {
    paths: BTreeMap<(Arc<str>, u64), Trail>,
    is_requested: IsRequested,
    /// By slot, the actor that was last seen there.
    seen: Vec<Option<Seen>>,
    counts: Counts,
}

/// How many paths there are of each kind.
#[derive(Default)]
struct Counts {
    requested: usize,
    moving: usize,
}

impl Counts {
    fn of(&mut self, is_requested: bool) -> &mut usize {
        if is_requested { &mut self.requested } else { &mut self.moving }
    }
}

#[derive(Clone, Copy)]
struct Seen {
    id: ActorId,
    moment: u64,
    local: Vec2,
    place: Vec2,
    is_requested: bool,
    is_followed: bool,
}

impl Trails {
    /// Follows the actors that are requested, and those that move by themselves.
    pub fn new(is_requested: IsRequested) -> Self {
        Self { paths: BTreeMap::new(), is_requested, seen: Vec::new(), counts: Counts::default() }
    }

    /// The moments that the paths drawn at `now` run through.
    pub fn moments(now: u64, rate: f64) -> RangeInclusive<u64> {
        now.saturating_sub((BEHIND * rate) as u64)..=now + (AHEAD * rate) as u64
    }

    pub fn has_requested_one(&self) -> bool {
        self.counts.requested > 0
    }

    /// Adds the places that the actors have at this moment.
    pub fn observe(&mut self, world: &World, moment: u64) {
        if world.tick == 0 {
            self.seen.clear();
        }
        for slot in world.actors.subtree(ROOT).skip(1).filter(|&slot| world.is_present(slot)) {
            self.seen.resize(self.seen.len().max(slot as usize + 1), None);
            let (id, local, place) =
                (world.actors.id(slot), world.actors.position.get(slot), world.world_position(slot));
            let before = self.seen[slot as usize].filter(|seen| seen.id == id);
            let is_requested =
                before.map_or_else(|| (self.is_requested)(world, slot), |seen| seen.is_requested);
            let is_below_limit = *self.counts.of(is_requested) < MOST;
            let starts = is_below_limit && (is_requested || before.is_some_and(|seen| seen.local != local));
            let is_followed = starts || before.is_some_and(|seen| seen.is_followed);
            self.seen[slot as usize] = Some(Seen { id, moment, local, place, is_requested, is_followed });
            if is_followed {
                let trail =
                    self.paths.entry((world.scene.path.clone(), world.identity(slot))).or_insert_with(|| {
                        *self.counts.of(is_requested) += 1;
                        Trail { plane: world.plane(slot), is_requested, points: Vec::new() }
                    });
                // A path begins where the actor was before it first moved.
                if let Some(seen) = before.filter(|seen| !seen.is_followed) {
                    trail.points.push((seen.moment, seen.place));
                }
                // A restart is a gap in the path.
                if world.tick > 0 || moment == 0 {
                    trail.points.push((moment, place));
                }
            }
        }
    }

    /// Draws the paths that were requested or, if there are none, all.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage render`"))]
    pub fn draw(&self, trail_painter: &mut TrailPainter<'_>) {
        let chosen = self.paths.iter().filter(|(_, trail)| trail.is_requested || !self.has_requested_one());
        chosen
            .filter(|((scene, _), _)| *scene == trail_painter.world.scene.path)
            .for_each(|(_, trail)| trail_painter.trail(trail, None));
    }

    /// Draws one actor's path or, with none, those that differ from their old ones; the old lie underneath.
    /// Says whether any old one was drawn.
    pub fn draw_beside(
        &self,
        old: Option<&Self>,
        actor: Option<u64>,
        trail_painter: &mut TrailPainter<'_>,
    ) -> bool {
        let (scene, mut compared) = (trail_painter.world.scene.path.clone(), false);
        let only_old =
            old.into_iter().flat_map(|old| old.paths.keys()).filter(|key| !self.paths.contains_key(key));
        for key in self.paths.keys().chain(only_old).filter(|key| key.0 == scene) {
            let (new, former) = (self.paths.get(key), old.and_then(|old| old.paths.get(key)));
            let differs =
                old.is_some() && new.zip(former).is_none_or(|(new, former)| new.strays_from(former));
            if actor.map_or(differs, |actor| actor == key.1) {
                compared |= former.is_some();
                former.into_iter().for_each(|trail| trail_painter.trail(trail, Some(OLD)));
                new.into_iter().for_each(|trail| trail_painter.trail(trail, None));
            }
        }
        compared
    }
}

impl Trail {
    fn at(&self, moment: u64) -> Option<Vec2> {
        self.points.binary_search_by_key(&moment, |point| point.0).ok().map(|index| self.points[index].1)
    }

    fn strays_from(&self, other: &Self) -> bool {
        self.points
            .iter()
            .any(|&(moment, place)| other.at(moment).is_some_and(|there| (there - place).length() > 0.01))
    }
}

/// Draws paths over a frame of a world.
pub struct TrailPainter<'a> {
    pub world: &'a World,
    pub list: &'a mut DrawList,
    /// Frame pixels for each stage pixel, and for each pixel of an ordinary screen.
    pub scale: f64,
    pub density: f64,
    pub now: u64,
}

impl TrailPainter<'_> {
    /// From a plane of the stage to the frame.
    pub fn lens(&self, plane: Option<Plane>) -> Affine {
        lens(self.world, plane, self.scale)
    }

    fn trail(&mut self, trail: &Trail, color: Option<Color>) {
        let (lens, moments) = (self.lens(trail.plane), Trails::moments(self.now, self.world.scene.rate));
        let within = trail.points.iter().filter(|(moment, _)| moments.contains(moment));
        let points: Vec<(u64, Vec2)> = within.map(|&(moment, place)| (moment, lens.point(place))).collect();
        let (past, future) = (
            points.partition_point(|point| point.0 <= self.now),
            points.partition_point(|point| point.0 < self.now),
        );
        self.line(&points[future..], color.unwrap_or(FUTURE));
        self.line(&points[..past], color.unwrap_or(PAST));
        if let Some(place) = trail.at(self.now) {
            let (at, radii) =
                (Affine::new(lens.point(place), 0.0, Vec2::ONE), Vec2::ONE * 6.0 * self.density);
            self.list.ring(&at, radii, 4.0 * self.density, EDGE.into());
            self.list.ring(&at, radii, 2.0 * self.density, color.unwrap_or(PAST).into());
        }
    }

    /// Leaves a gap where the actor was away, or has jumped as `wrap` does.
    fn line(&mut self, points: &[(u64, Vec2)], color: Color) {
        let (size, plain) = (self.world.stage_size() * self.scale, Affine::scaling(Vec2::ONE));
        let joins = |a: &(u64, Vec2), b: &(u64, Vec2)| {
            b.0 == a.0 + 1 && (b.1 - a.1).length() < size.x.min(size.y) / 2.0
        };
        for piece in points.chunk_by(joins) {
            let mut places: Vec<Vec2> = piece.iter().map(|point| point.1).collect();
            places.dedup_by(|next, last| (*next - *last).length() < 0.5);
            if places.len() > 1 {
                self.list.stroke(&plain, &places, false, 4.0 * self.density, EDGE.into());
                self.list.stroke(&plain, &places, false, 2.0 * self.density, color.into());
            }
        }
        let every = (BEAD * self.world.scene.rate).round().max(1.0) as u64;
        for (_, place) in points.iter().filter(|point| point.0.is_multiple_of(every)) {
            self.list.ellipse(
                &Affine::new(*place, 0.0, Vec2::ONE),
                Vec2::ONE * 2.5 * self.density,
                color.into(),
            );
        }
    }
}

/// What each colour of a path means.
pub const TRAIL_LEGEND: [(&str, Color); 3] =
    [("so far", PAST), ("to come", FUTURE), ("before the save", OLD)];
