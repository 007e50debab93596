//! Numbered points in a k-d tree, which finds the nearest however far away it is.
//!
//! The points are one list, halved again and again across its longer side. Each part keeps a box round its points,
//! and a search skips the parts whose box is further than the best so far. A point that moves stays in its place in
//! the list, and the boxes above it grow. That keeps answers right but makes searches slower, so the tree counts the
//! work that a fresh one would have saved, and is built again once that would have paid for it. Points that
//! come after it was built go at the end of the list, where every search looks.

use std::ops::Range;

use crate::math::{Rect, Vec2};
use crate::world::stage::NONE;

/// A part of no more points is not halved.
const LEAF: usize = 8;
/// What a search of a good tree looks at, at most.
const USUAL_WORK: usize = 96;
/// Building costs about as much as looking at every point so many times.
const BUILD_COST: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// Each with its number, which is `NONE` once it is removed.
    points: Vec<(Vec2, u32)>,
    /// How many of those it was built with.
    built: usize,
    /// Where each number is in `points`.
    places: Vec<u32>,
    /// The whole list's is at 1, and the halves of the part at `n` are at `2n` and `2n + 1`.
    boxes: Vec<Rect>,
    wasted: usize,
}

fn halves(part: &Range<usize>) -> [Range<usize>; 2] {
    let middle = part.start.midpoint(part.end);
    [part.start..middle, middle..part.end]
}

/// The square of the distance. It is never more than that to a point in the box, rounding included.
#[inline]
fn squared_distance(point: Vec2, bounds: &Rect) -> f64 {
    let (before, after) = (bounds.min - point, point - bounds.max);
    let outside = Vec2::new(before.x.max(after.x).max(0.0), before.y.max(after.y).max(0.0));
    outside.dot(outside)
}

impl Tree {
    #[inline]
    pub fn is_built(&self) -> bool {
        !self.places.is_empty()
    }

    pub fn forget(&mut self) {
        self.wasted = 0;
        self.points.clear();
        self.places.clear();
    }

    pub fn note_work(&mut self, work: usize) {
        self.wasted = self.wasted.saturating_add(work.saturating_sub(USUAL_WORK));
    }

    pub fn is_worth_building(&self, numbers: usize) -> bool {
        self.wasted > BUILD_COST * numbers
    }

    pub fn build(&mut self, numbers: usize, points: impl Iterator<Item = (Vec2, u32)>) {
        self.points.clear();
        self.points.extend(points);
        self.built = self.points.len();
        self.boxes.clear();
        self.boxes.resize(2 * self.points.len().div_ceil(LEAF).next_power_of_two(), Rect::default());
        self.split(1, 0..self.points.len());
        self.places.clear();
        self.places.resize(numbers, NONE);
        for (place, &(_, number)) in (0..).zip(&self.points) {
            self.places[number as usize] = place;
        }
        self.wasted = 0;
    }

    fn split(&mut self, node: usize, part: Range<usize>) {
        let points = &mut self.points[part.clone()];
        let spots = points.iter().map(|&(point, _)| Rect { min: point, max: point });
        let bounds = spots.reduce(|all, spot| all.union(&spot)).unwrap_or_default();
        self.boxes[node] = bounds;
        if part.len() <= LEAF {
            return;
        }
        let [first, second] = halves(&part);
        if bounds.size().x > bounds.size().y {
            points.select_nth_unstable_by(first.len(), |a, b| a.0.x.total_cmp(&b.0.x));
        } else {
            points.select_nth_unstable_by(first.len(), |a, b| a.0.y.total_cmp(&b.0.y));
        }
        self.split(2 * node, first);
        self.split(2 * node + 1, second);
    }

    #[inline]
    pub fn remove(&mut self, number: u32) {
        if let Some(&place) = self.places.get(number as usize).filter(|&&place| place != NONE) {
            self.points[place as usize].1 = NONE;
        }
    }

    /// Gives a number another point, or its first.
    pub fn put(&mut self, number: u32, to: Vec2) {
        self.places.resize(self.places.len().max(number as usize + 1), NONE);
        if self.places[number as usize] == NONE {
            self.places[number as usize] = self.points.len() as u32;
            self.points.push((to, number));
        }
        let place = self.places[number as usize] as usize;
        self.points[place] = (to, number);
        if place >= self.built {
            return;
        }
        let (mut node, mut part) = (1, 0..self.built);
        loop {
            self.boxes[node] = self.boxes[node].union(&Rect { min: to, max: to });
            if part.len() <= LEAF {
                return;
            }
            let [first, second] = halves(&part);
            (node, part) = if place < first.end { (2 * node, first) } else { (2 * node + 1, second) };
        }
    }

    /// Offers each point that may be the nearest. `offer` gives back the square of the least distance so far. Gives
    /// how many points and parts it has looked at.
    pub fn search(&self, point: Vec2, mut offer: impl FnMut(u32) -> f64) -> usize {
        let mut least = f64::INFINITY;
        self.search_part(1, 0..self.built, point, &mut least, &mut offer)
            + self.search_points(self.built..self.points.len(), point, &mut least, &mut offer)
    }

    #[inline]
    fn search_points(
        &self,
        part: Range<usize>,
        point: Vec2,
        least: &mut f64,
        offer: &mut impl FnMut(u32) -> f64,
    ) -> usize {
        for &(other, number) in &self.points[part.clone()] {
            let is_too_far = (other - point).dot(other - point) > *least;
            if !is_too_far && number != NONE {
                *least = offer(number);
            }
        }
        part.len()
    }

    fn search_part(
        &self,
        node: usize,
        part: Range<usize>,
        point: Vec2,
        least: &mut f64,
        offer: &mut impl FnMut(u32) -> f64,
    ) -> usize {
        if part.len() <= LEAF {
            return self.search_points(part, point, least, offer);
        }
        let [first, second] = halves(&part);
        let mut both = [(2 * node, first), (2 * node + 1, second)]
            .map(|(node, part)| (squared_distance(point, &self.boxes[node]), node, part));
        if both[1].0 < both[0].0 {
            both.swap(0, 1);
        }
        let mut work = 1;
        for (distance, node, part) in both {
            // One that is just as far may come earlier in the tree of actors.
            if distance > *least {
                break;
            }
            work += self.search_part(node, part, point, least, offer);
        }
        work
    }
}
