//! What a body's slide needs among polygons.
//!
//! A polygon reaches the slide as triangles, and a hill may be many polygons side by side. Their inner sides are
//! nothing that a player can see, so they must not stop a body or push it about, and nor must a corner that was
//! drawn a little out of line.

use super::gravity::{LEVEL, sideways};
use super::slide::{Obstacle, Slide};
use crate::math::Vec2;
use crate::world::region::{Impact, Pair, SKIN};

/// How high a lip a walking body steps over.
const LIP: f64 = 1.0;
/// How far it looks past a lip for the floor there.
const PEEK: f64 = 1e-3;
/// How many solids in a row it passes through on one way out.
const MOST_PASSED: usize = 32;

impl Slide<'_> {
    /// The surface that a walking body takes a solid to have, which it has just run into. If the top of that is at
    /// its feet, it steps on. If it is too steep to climb, it is an upright wall.
    pub fn cross_joint(&mut self, solid: &Obstacle, Impact { time, normal }: Impact, motion: Vec2) -> Vec2 {
        let Some(up) = self.up.filter(|&up| (-SKIN..LEVEL).contains(&normal.dot(up))) else { return normal };
        let along = sideways(up);
        let forward = if normal.dot(along) < 0.0 { along } else { -along };
        if (motion - solid.leg.motion).dot(forward) <= 0.0 {
            return normal;
        }
        let (own, raised) = (self.part(solid), forward * PEEK + up * LIP);
        let is_in_the_way =
            |other: &Obstacle| !other.is_one_way && self.gap_to(other, time, raised).width < -SKIN;
        if !self.obstacles.iter().any(is_in_the_way)
            && let Some(top) = Pair(&own, &solid.leg.collider)
                .sweep(own.centre - solid.leg.centre_at(time) + raised, up * -2.0 * LIP)
            && top.normal.dot(up) >= LEVEL
        {
            // How much the top rises over the peek, so that the body stands on it just where it is.
            let rise = -PEEK * top.normal.dot(forward) / top.normal.dot(up);
            self.collider.centre += up * (LIP * (1.0 - 2.0 * top.time) - rise).max(0.0);
            return top.normal;
        }
        Vec2::ZERO - forward
    }

    /// Brings a walking body down to a slope that has fallen away under it, by at most `depth`.
    pub fn keep_to_ground(&mut self, up: Vec2, depth: f64, was_on_slope: bool) {
        if self.walks_on_polygons && depth > 0.0 {
            // Past a joint, it has gone on in the line of the last surface.
            let is_slope = |normal: Vec2| (LEVEL..1.0 - 1e-9).contains(&normal.dot(up));
            let has_met_slope = self.blocks.iter().any(|(_, impact)| is_slope(impact.normal));
            if was_on_slope || has_met_slope {
                self.follow_slope(up, 2.0 * depth + LIP, true);
            } else {
                self.follow_slope(up, depth + LIP, false);
            }
        } else if self.blocks.is_empty() {
            self.follow_slope(up, depth, was_on_slope);
        }
    }

    /// Takes it out of all the solids that it starts in, by the shortest of a few straight ways. The nearest side of
    /// one triangle may only lead into the next.
    pub fn leave_polygons(&mut self) {
        let inside = self.solids_entered(Vec2::ZERO).take(8);
        let normals = inside.map(|(_, solid)| self.gap_to(solid, 0.0, Vec2::ZERO).normal);
        let axes = [Vec2::new(0.0, -1.0), Vec2::new(-1.0, 0.0), Vec2::RIGHT, Vec2::new(0.0, 1.0)];
        // One that stands in a slope goes straight up, so that it does not slip down it.
        let ways = axes
            .into_iter()
            .chain(normals)
            .map(|way| self.up.filter(|&up| way.dot(up) >= LEVEL).unwrap_or(way));
        let exits = ways.filter_map(|way| Some((way, self.way_out(way)?)));
        if let Some((way, (distance, at, normal))) = exits.min_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
            self.collider.centre += way * distance;
            self.blocks.push((at, Impact { time: 0.0, normal }));
        }
    }

    /// The solids that it would start in if it were shifted.
    fn solids_entered(&self, shift: Vec2) -> impl Iterator<Item = (usize, &Obstacle)> {
        let solids = self.obstacles.iter().enumerate().filter(|(_, solid)| !solid.is_one_way);
        solids.filter(move |(_, solid)| self.gap_to(solid, 0.0, shift).width < -2.0 * SKIN)
    }

    /// How far it must go along a unit vector to be free, with the last solid that it leaves and the normal there.
    fn way_out(&self, way: Vec2) -> Option<(f64, usize, Vec2)> {
        let mut exit = None;
        for _ in 0..MOST_PASSED {
            let gone = exit.map_or(0.0, |(distance, _, _)| distance);
            let Some((at, solid)) = self.solids_entered(way * gone).next() else { return exit };
            // Where it leaves is where it would arrive, coming back from far beyond.
            let own = self.part(solid);
            let far = gone + 2.0 * (own.half() + solid.leg.collider.half()).length();
            let apart = own.centre - solid.leg.centre_at(0.0);
            let back = Pair(&own, &solid.leg.collider).sweep(apart + way * far, way * -far)?;
            exit = Some((far * (1.0 - back.time), at, back.normal));
        }
        None
    }
}
