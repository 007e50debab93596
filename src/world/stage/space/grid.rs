//! Numbered boxes, sorted by place, where any one of them can still be moved.
//!
//! Boxes of like size share a [`Level`], which puts each in a bucket. They are stored in the order of their buckets, so
//! neighbours on the stage are neighbours in memory. A box that moves a little stays where it is stored, and searches
//! look that much further. One that moves far, or comes late, is a *stray*: it goes at the end, where every search
//! looks. The owner fills the grid again once the strays have cost more than that would.

use std::ops::{ControlFlow, Range};

use smallvec::SmallVec;

use super::level::{Census, Level, USUAL_SPACING};
use super::packed::{BLANK, Packed};
use crate::world::region::Cover;
use crate::world::stage::NONE;

/// The first class of sizes takes the boxes up to this one, and each next those four times as large.
const SMALL: f32 = 32.0;
/// The last takes all the rest.
const CLASSES: usize = 12;
/// How often the cells may be made finer in one filling.
const MOST_REFINEMENTS: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// By number, as they were when the grid was filled. A number that had none has [`BLANK`].
    filed: Vec<Cover>,
    /// By number: where it is in `packed`, if anywhere. While the grid is being filled, its bucket.
    places: Vec<u32>,
    /// Those that hold anything.
    levels: SmallVec<[Level; 2]>,
    /// Which of `levels` each class has.
    level_of: [u8; CLASSES],
    /// Where each bucket begins in `packed`, and then the end of the last.
    starts: Vec<u32>,
    packed: Packed,
    /// Where the strays begin in `packed`.
    sorted: usize,
}

#[inline(always)]
fn class_of(size: f32) -> usize {
    let exponent = |size: f32| (size.to_bits() >> 23) as usize;
    ((exponent(size) + 2).saturating_sub(exponent(SMALL)) / 2).min(CLASSES - 1)
}

impl Grid {
    /// Files a box for each number that has one, and forgets all others.
    #[inline]
    pub fn fill(&mut self, covers: impl Iterator<Item = Option<Cover>>) {
        self.filed.clear();
        self.filed.extend(covers.map(|cover| cover.unwrap_or(BLANK)));
        self.choose_levels();
        for round in 0.. {
            let pairs = self.count_buckets();
            let levels = self.levels.iter_mut().zip(pairs).filter(|_| round < MOST_REFINEMENTS);
            if !levels.fold(false, |is_refined, (level, pairs)| level.refine(pairs) | is_refined) {
                break;
            }
        }
        self.sort();
    }

    fn choose_levels(&mut self) {
        let covers = || self.filed.iter().filter(|cover| cover.left != BLANK.left);
        let (mut classes, mut all) = ([Census::EMPTY; CLASSES], Census::EMPTY);
        covers().for_each(|cover| all.add(cover));
        if class_of(all.shortest_side) == class_of(all.longest_side) {
            classes[class_of(all.longest_side)] = all;
        } else {
            covers().for_each(|cover| classes[class_of(cover.size())].add(cover));
        }
        self.levels.clear();
        self.level_of = [0; CLASSES];
        for (class, census) in classes.iter().enumerate().filter(|(_, census)| census.count > 0) {
            self.level_of[class] = self.levels.len() as u8;
            self.levels.push(Level::new(census));
        }
        self.sorted = all.count;
    }

    /// Finds each box's bucket, and leaves the size of bucket `n` in `starts[n + 2]`. Gives for each level how many
    /// pairs of its boxes share a bucket.
    fn count_buckets(&mut self) -> [u64; CLASSES] {
        let mut total = 0;
        for level in &mut self.levels {
            level.first = total;
            total += level.buckets();
        }
        self.starts.clear();
        self.starts.resize(total + 2, 0);
        let (mut pairs, sizes) = ([0; CLASSES], &mut self.starts[2..]);
        let mut count = |level: &Level, cover: &Cover, pairs: &mut u64| {
            if cover.left == BLANK.left {
                return NONE;
            }
            let bucket = level.bucket_of(cover);
            *pairs += u64::from(sizes[bucket]);
            sizes[bucket] += 1;
            bucket as u32
        };
        self.places.clear();
        match *self.levels.as_slice() {
            [] => self.places.resize(self.filed.len(), NONE),
            // This loop keeps all that it needs in registers.
            [level] => self.places.extend(self.filed.iter().map(|cover| count(&level, cover, &mut pairs[0]))),
            _ => self.places.extend(self.filed.iter().map(|cover| {
                let at = usize::from(self.level_of[class_of(cover.size())]);
                count(&self.levels[at], cover, &mut pairs[at])
            })),
        }
        pairs
    }

    /// A counting sort. Putting a bucket's boxes in moves its entry of `starts` on to where the next one begins.
    fn sort(&mut self) {
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.packed.resize(self.sorted);
        for ((number, place), &cover) in (0..).zip(&mut self.places).zip(&self.filed) {
            if *place != NONE {
                let next = &mut self.starts[*place as usize + 1];
                (*place, *next) = (*next, *next + 1);
                self.packed.put(*place as usize, number, cover);
            }
        }
    }

    #[inline]
    pub fn strays(&self) -> usize {
        self.packed.len() - self.sorted
    }

    /// How far apart the smallest boxes usually are.
    #[inline]
    pub fn spacing(&self) -> f64 {
        self.levels.first().map_or(USUAL_SPACING.into(), Level::spacing)
    }

    /// Gives a number another box, or its first.
    #[inline]
    pub fn put(&mut self, number: u32, cover: Cover) {
        let at = number as usize;
        if at >= self.places.len() {
            self.places.resize(at + 1, NONE);
        }
        let place = self.places[at] as usize;
        if place < self.sorted {
            let filed = &self.filed[at];
            if self.levels[usize::from(self.level_of[class_of(filed.size())])].stretch_to(filed, &cover) {
                return self.packed.set(place, cover);
            }
            self.packed.set(place, BLANK);
        } else if self.places[at] != NONE {
            return self.packed.set(place, cover);
        }
        self.places[at] = self.packed.len() as u32;
        self.packed.resize(self.packed.len() + 1);
        self.packed.put(self.places[at] as usize, number, cover);
    }

    /// Takes a number's box away. It keeps its place, in case it comes back.
    #[inline]
    pub fn remove(&mut self, number: u32) {
        if let Some(&place) = self.places.get(number as usize).filter(|&&place| place != NONE) {
            self.packed.set(place as usize, BLANK);
        }
    }

    /// Gives the number of each box that touches `area`, once. Gives back how much work that was.
    #[inline(always)]
    pub fn search(&self, area: Cover, mut found: impl FnMut(u32) -> ControlFlow<()>) -> usize {
        if let [level] = self.levels.as_slice()
            && self.strays() == 0
            && let Some([upper, lower]) = level.two_rows(level.window(&area))
        {
            let mut work = 0;
            let _ = self.packed.search(
                [self.places_of(upper), self.places_of(lower)],
                &area,
                &mut work,
                &mut found,
            );
            return work;
        }
        self.search_stretches(area, &mut found)
    }

    /// The same for any levels, rows and strays.
    #[inline(never)]
    fn search_stretches(&self, area: Cover, found: &mut impl FnMut(u32) -> ControlFlow<()>) -> usize {
        let (mut work, mut waiting) = (0, self.sorted..self.packed.len());
        let buckets = self.levels.iter().flat_map(|level| level.stretches(level.window(&area)));
        let outcome = buckets.map(|buckets| self.places_of(buckets)).try_for_each(|places| {
            work += 1;
            if waiting.is_empty() {
                waiting = places;
                return ControlFlow::Continue(());
            }
            self.packed.search([std::mem::take(&mut waiting), places], &area, &mut work, found)
        });
        if outcome.is_continue() && !waiting.is_empty() {
            let middle = waiting.start.midpoint(waiting.end);
            let _ = self.packed.search([waiting.start..middle, middle..waiting.end], &area, &mut work, found);
        }
        work
    }

    #[inline(always)]
    fn places_of(&self, buckets: Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Random, Rect, Vec2};

    /// A box in one of the ways that crowds stand: evenly, in a row, in a column, in a heap, or in towns far apart.
    fn any_box(random: &mut Random, layout: u64, sizes: f64) -> Cover {
        let mut up_to = |most: f64| most * random.fraction();
        let corner = match layout {
            0 => Vec2::new(up_to(500.0) - 250.0, up_to(300.0)),
            1 => Vec2::new(up_to(9000.0), 7.0),
            2 => Vec2::new(-7.0, up_to(9000.0)),
            3 => Vec2::new(up_to(3.0), up_to(3.0)).times(Vec2::ONE * up_to(1.02).floor().max(0.01) * 100.0),
            4 => Vec2::new(up_to(200.0) + up_to(3.0).floor() * 1e5, up_to(200.0) + up_to(2.0).floor() * 3e4),
            _ => Vec2::new(up_to(200.0), up_to(200.0)) + Vec2::ONE * (up_to(1.02).floor() * -1e18),
        };
        let size = sizes * up_to(1.0) * up_to(1.0) * up_to(1.0);
        Cover::of(&Rect::new(corner, Vec2::new(size, up_to(size))))
    }

    #[test]
    fn a_search_finds_what_testing_every_box_does() {
        let (mut grid, mut found_any) = (Grid::default(), 0);
        for seed in 0..72 {
            let (mut random, layout) = (Random::new(seed), seed % 6);
            let (sizes, count) =
                ([0.0, 20.0, 3000.0][seed as usize / 6 % 3], [0, 1, 30, 400][seed as usize / 18]);
            let mut boxes: Vec<Option<Cover>> =
                (0..count).map(|at| (at % 11 != 5).then(|| any_box(&mut random, layout, sizes))).collect();
            grid.fill(boxes.iter().copied());
            for round in 0..150 {
                let area = any_box(&mut random, layout, [0.0, 200.0, 1e6][round % 3]);
                let mut found = Vec::new();
                grid.search(area, |number| {
                    found.push(number as usize);
                    ControlFlow::Continue(())
                });
                found.sort_unstable();
                let touches = |&at: &usize| boxes[at].is_some_and(|cover| cover.touches(&area));
                assert_eq!(found, Vec::from_iter((0..boxes.len()).filter(touches)), "seed {seed}, {round}");
                found_any += usize::from(!found.is_empty());

                let (at, by) = ((random.fraction() * (boxes.len() + 1) as f64) as usize, random.fraction());
                boxes.resize(boxes.len().max(at + 1), None);
                let nudged = |it: Cover, by: f32| Cover { left: it.left + by, right: it.right + by, ..it };
                boxes[at] = match (round % 5, boxes[at]) {
                    (0, _) => None,
                    (1..4, Some(cover)) => Some(nudged(cover, 40.0 * by as f32 - 20.0)),
                    _ => Some(any_box(&mut random, layout, 2.0 * sizes)),
                };
                match boxes[at] {
                    Some(cover) => grid.put(at as u32, cover),
                    None => grid.remove(at as u32),
                }
            }
        }
        assert!(found_any > 3000, "{found_any}");
    }
}
