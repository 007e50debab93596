//! The broad phase: finds the boxes that a box may touch, in a time that does not grow with their number.
//!
//! Boxes of like size share a level, whose cells are as large as the largest of them. Each is filed once,
//! under the cell of its top left corner. The rows of cells are wound round one table, so a level has no
//! bounds and the cells of a row lie side by side in memory.

use crate::world::region::Cover;

/// Each level takes boxes four times as large as the one before. The last takes all the rest.
const LEVELS: usize = 12;
/// The least size of a cell.
const FINEST: f32 = 8.0;
/// What a box that is found costs, against 1 for one that is passed over.
const FIND_COST: usize = 32;
/// What each search may spend without drawing on the rest.
const FREE: usize = 256;
/// What the searches of one phase share.
const SHARED: usize = 32_000_000;

/// Bounds the work when very many actors stand on one spot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    pub spent: usize,
    /// Whether a search was cut short.
    pub is_exceeded: bool,
}

impl Allowance {
    /// Pays for a search whose cost is known beforehand, if it can.
    pub fn allows(&mut self, cost: usize) -> bool {
        let extra = cost.saturating_sub(FREE);
        let allows = extra <= SHARED.saturating_sub(self.spent);
        if allows {
            self.spent += extra;
        } else {
            self.is_exceeded = true;
        }
        allows
    }
}

#[inline]
fn level_of(cover: &Cover) -> usize {
    let exponent = (cover.size().max(FINEST).to_bits() >> 23) - (FINEST.to_bits() >> 23);
    (exponent as usize / 2).min(LEVELS - 1)
}

#[derive(Clone, Copy, Debug, Default)]
struct Level {
    count: usize,
    /// The side of a cell, and one over that.
    cell: f64,
    scale: f64,
    /// Its first bucket; it has `mask + 1`.
    first: usize,
    mask: usize,
    /// How many buckets further on the cell below is.
    stride: i64,
}

impl Level {
    /// The column or row. The offset keeps the number positive, where a cast rounds down.
    #[inline(always)]
    fn line(&self, place: f64) -> i64 {
        (place * self.scale + (1u64 << 30) as f64) as i64
    }

    #[inline(always)]
    fn bucket(&self, column: i64, row: i64) -> usize {
        row.wrapping_mul(self.stride).wrapping_add(column) as usize & self.mask
    }

    #[inline(always)]
    fn bucket_of(&self, cover: &Cover) -> usize {
        self.first + self.bucket(self.line(cover.left.into()), self.line(cover.top.into()))
    }
}

/// Numbered boxes, filed by place.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    /// Those that hold anything.
    levels: smallvec::SmallVec<[Level; 2]>,
    /// Where each bucket begins in `filed`, and then the end of the last.
    starts: Vec<u32>,
    filed: Vec<(Cover, u32)>,
    /// The bucket of each box, while they are filed.
    buckets: Vec<u32>,
}

impl Grid {
    /// Files these boxes, and forgets all others.
    pub fn fill(&mut self, covers: &[Cover]) {
        let mut levels = [Level::default(); LEVELS];
        for cover in covers {
            let level = &mut levels[level_of(cover)];
            level.count += 1;
            level.cell = level.cell.max(f64::from(cover.size().max(FINEST)));
        }
        let mut total = 0;
        for level in levels.iter_mut().filter(|level| level.count > 0) {
            let buckets = level.count.next_power_of_two();
            level.cell *= 1.001;
            (level.scale, level.first, level.mask) = (1.0 / level.cell, total, buckets - 1);
            level.stride = ((buckets as f64).sqrt() * 1.618) as i64 | 1;
            total += buckets;
        }
        self.buckets.clear();
        self.buckets.extend(covers.iter().map(|cover| levels[level_of(cover)].bucket_of(cover) as u32));
        self.starts.clear();
        self.starts.resize(total + 2, 0);
        self.buckets.iter().for_each(|&bucket| self.starts[bucket as usize + 2] += 1);
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.filed.resize(covers.len(), Default::default());
        for ((number, cover), &bucket) in (0..).zip(covers).zip(&self.buckets) {
            let next = &mut self.starts[bucket as usize + 1];
            self.filed[*next as usize] = (*cover, number);
            *next += 1;
        }
        self.levels.clear();
        self.levels.extend(levels.into_iter().filter(|level| level.count > 0));
    }

    /// All the boxes with their numbers, neighbours together.
    pub fn filed(&self) -> &[(Cover, u32)] {
        &self.filed
    }

    /// Gives the number of each box that touches `area`, once.
    #[inline]
    pub fn search(&self, area: &Cover, allowance: &mut Allowance, mut found: impl FnMut(u32)) {
        let (most, mut spent) = (FREE + SHARED.saturating_sub(allowance.spent), 0);
        for level in &self.levels {
            let lines =
                |low: f32, high: f32| (level.line(f64::from(low) - level.cell), level.line(high.into()));
            let ((left, right), (top, bottom)) = (lines(area.left, area.right), lines(area.top, area.bottom));
            let count = |first: i64, last: i64| usize::try_from(last - first + 1).unwrap_or(usize::MAX);
            let (columns, rows) = (count(left, right), count(top, bottom));
            let mut scan = |from: usize, to: usize, row: Option<i64>| {
                let (from, to) = (self.starts[level.first + from], self.starts[level.first + to]);
                for (cover, number) in &self.filed[from as usize..to as usize] {
                    spent += 1;
                    if spent > most {
                        return;
                    }
                    // Two rows may share a bucket.
                    if cover.touches(area) && row.is_none_or(|row| level.line(cover.top.into()) == row) {
                        spent += FIND_COST;
                        found(*number);
                    }
                }
            };
            if columns.saturating_mul(rows) > level.mask {
                scan(0, level.mask + 1, None);
                continue;
            }
            for row in top..bottom + 1 {
                let from = level.bucket(left, row);
                scan(from, (from + columns).min(level.mask + 1), Some(row));
                if from + columns > level.mask + 1 {
                    scan(0, from + columns - (level.mask + 1), Some(row));
                }
            }
        }
        allowance.spent += spent.saturating_sub(FREE);
        allowance.is_exceeded |= spent > most;
    }
}
