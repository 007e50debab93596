//! Numbered boxes in a grid that has no bounds, where any one of them can be moved at a fixed cost.
//!
//! Boxes of like size share a level, whose cells are at least as large as they are. Each is filed once, under the
//! cell of its top left corner, so a search also looks as far left and up as the level's largest box reaches. All
//! cells share one table, and those that fall in one bucket of it are one linked list.

use std::ops::ControlFlow;

use crate::math::Rect;
use crate::world::region::Cover;
use crate::world::stage::NONE;

/// The cells of each level are twice as large as those of the one before. The last takes all the rest.
const LEVELS: usize = 24;
/// The finest cells are as large as the usual space between two boxes, within these bounds.
const FINEST: (f64, f64) = (8.0, 32.0);
/// The cell of a number that is not in the grid.
const NO_CELL: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    cover: Cover,
    cell: u64,
    /// Its neighbours in its bucket's list.
    next: u32,
    previous: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Level {
    /// One over the side of a cell.
    scale: f64,
    /// The longest side of any box that has been here.
    reach: f32,
}

impl Level {
    /// The column or row. The offset keeps the number positive, where a cast rounds down.
    #[inline(always)]
    fn line(&self, place: f64) -> u64 {
        (place * self.scale + (1u64 << 28) as f64).clamp(0.0, (1u64 << 29) as f64 - 1.0) as i64 as u64
    }
}

#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// By number.
    nodes: Vec<Node>,
    /// The first number in each bucket.
    buckets: Vec<u32>,
    /// How many buckets further on the cell below is.
    stride: u64,
    levels: [Level; LEVELS],
    /// A bit for each level that has had a box.
    used_levels: u32,
}

/// A level, a column and a row as one number.
#[inline(always)]
fn cell(level: usize, column: u64, row: u64) -> u64 {
    (level as u64) << 58 | row << 29 | column
}

impl Grid {
    /// Empties it, for about so many boxes that are spread over an area.
    pub fn clear(&mut self, count: usize, area: Rect) {
        let buckets = (2 * count + 32).next_power_of_two();
        self.nodes.clear();
        self.buckets.clear();
        self.buckets.resize(buckets, NONE);
        self.stride = ((buckets as f64).sqrt() * 1.618) as u64 | 1;
        let spacing = (area.size().x * area.size().y / count as f64).sqrt();
        let finest = if spacing.is_nan() { FINEST.0 } else { spacing.clamp(FINEST.0, FINEST.1) };
        self.levels =
            std::array::from_fn(|at| Level { scale: 1.0 / (finest * f64::from(1u32 << at)), reach: 0.0 });
        self.used_levels = 0;
    }

    /// Takes the next number, and files a box under it if there is one.
    #[inline]
    pub fn add(&mut self, cover: Option<Cover>) {
        self.nodes.push(Node { cell: NO_CELL, ..Node::default() });
        if let Some(cover) = cover {
            self.shift(self.nodes.len() as u32 - 1, cover);
        }
    }

    #[inline]
    pub fn has(&self, number: u32) -> bool {
        self.nodes[number as usize].cell != NO_CELL
    }

    /// Gives a number another box.
    #[inline]
    pub fn shift(&mut self, number: u32, cover: Cover) {
        let size = cover.size();
        let at =
            self.levels.iter().position(|level| f64::from(size) * level.scale <= 1.0).unwrap_or(LEVELS - 1);
        let level = &mut self.levels[at];
        if size > level.reach {
            level.reach = size;
        }
        self.used_levels |= 1 << at;
        let cell = cell(at, level.line(cover.left.into()), level.line(cover.top.into()));
        if self.nodes[number as usize].cell == cell {
            self.nodes[number as usize].cover = cover;
            return;
        }
        self.remove(number);
        let bucket = self.bucket(cell);
        let next = std::mem::replace(&mut self.buckets[bucket], number);
        // The first of a list needs no `previous`. Writing it there anyway spares a branch that is hard to predict.
        self.nodes[if next == NONE { number } else { next } as usize].previous = number;
        self.nodes[number as usize] = Node { cover, cell, next, previous: NONE };
    }

    #[inline]
    pub fn remove(&mut self, number: u32) {
        let Node { cell, next, previous, .. } = self.nodes[number as usize];
        if cell == NO_CELL {
            return;
        }
        self.nodes[number as usize].cell = NO_CELL;
        if next != NONE {
            self.nodes[next as usize].previous = previous;
        }
        if previous == NONE {
            let bucket = self.bucket(cell);
            self.buckets[bucket] = next;
        } else {
            self.nodes[previous as usize].next = next;
        }
    }

    #[inline(always)]
    fn bucket(&self, cell: u64) -> usize {
        (cell >> 29).wrapping_mul(self.stride).wrapping_add(cell).wrapping_add((cell >> 58) * 7919) as usize
            & (self.buckets.len() - 1)
    }

    /// Gives the number of each box that touches `area`, once. Gives back how many boxes and cells it has looked at.
    #[inline]
    pub fn search(&self, area: &Cover, mut found: impl FnMut(u32) -> ControlFlow<()>) -> usize {
        let (mut work, mut levels) = (0, self.used_levels);
        while levels != 0 {
            let at = levels.trailing_zeros() as usize;
            levels &= levels - 1;
            let level = &self.levels[at];
            let reach = f64::from(level.reach) * 1.0001;
            let lines = |low: f32, high: f32| level.line(f64::from(low) - reach)..level.line(high.into()) + 1;
            let (columns, rows) = (lines(area.left, area.right), lines(area.top, area.bottom));
            let cells = columns.end.saturating_sub(columns.start) * rows.end.saturating_sub(rows.start);
            if cells > self.nodes.len() as u64 {
                work += self.nodes.len();
                for (number, node) in (0..).zip(&self.nodes) {
                    if node.cell >> 58 == at as u64 && node.cover.touches(area) && found(number).is_break() {
                        return work;
                    }
                }
                continue;
            }
            work += cells as usize;
            for row in rows {
                for column in columns.clone() {
                    let cell = cell(at, column, row);
                    let mut number = self.buckets[self.bucket(cell)];
                    while let Some(node) = self.nodes.get(number as usize) {
                        work += 1;
                        if (node.cell == cell) & node.cover.touches(area) && found(number).is_break() {
                            return work;
                        }
                        number = node.next;
                    }
                }
            }
        }
        work
    }
}
