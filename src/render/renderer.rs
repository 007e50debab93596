//! Turns draw lists into frames: shares the rows of tiles among workers, and skips tiles that are as they were.

use std::iter::{Enumerate, Zip};
use std::slice::ChunksMut;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bins::Bins;
use super::frame::CACHE_LINE;
use super::item::{Place, stir};
use super::lanes::{Kernel, Lanes, Vectors};
use super::strip::HEIGHT;
use super::tile::{FETCHED, TILE_WIDTH, Tile};
use super::{DrawList, Frame, Workers};

/// Room for this many items in one tile is set aside at once, so that crowds moving about allocate nothing.
const CROWD: usize = 1 << 14;

/// Draws lists, and keeps the last frame.
#[derive(Default)]
pub struct Renderer {
    vectors: Vectors,
    frame: Frame,
    changed: bool,
    /// Fingerprints of the list that the frame shows, and of each tile's share of it.
    print: Option<u64>,
    tile_prints: Vec<Option<u64>>,
    bins: Bins,
    desks: Vec<Mutex<Desk>>,
}

/// What one worker needs. It shares no cache line with another's, which would go to and fro at every write.
#[repr(align(256))]
struct Desk {
    tile: Tile,
    indices: Vec<u32>,
    /// Those of the tile, side by side.
    places: Vec<Place>,
}

/// The rows of tiles that nobody has taken yet: their pixels and their fingerprints.
type Bands<'a> = Enumerate<Zip<ChunksMut<'a, u32>, ChunksMut<'a, Option<u64>>>>;

impl Renderer {
    /// A renderer held to one set of instructions, to compare them.
    #[cfg(test)]
    pub fn with(vectors: Vectors) -> Self {
        Self { vectors, ..Self::default() }
    }

    /// Brings the frame up to date. Only tiles whose items changed are drawn.
    pub fn draw(&mut self, list: &DrawList, workers: &dyn Workers) -> &Frame {
        self.changed = (self.frame.width(), self.frame.height()) != (list.width(), list.height());
        let (width, height) = (list.width() as usize, list.height() as usize);
        if self.changed {
            self.frame = Frame::new(list.width(), list.height());
            self.tile_prints = vec![None; width.div_ceil(TILE_WIDTH) * height.div_ceil(HEIGHT)];
        }
        if self.print.replace(list.print) == Some(list.print) || self.frame.pixels().is_empty() {
            return &self.frame;
        }
        self.bins.sort(list);
        let desk = || {
            Mutex::new(Desk {
                tile: Tile::default(),
                indices: Vec::with_capacity(CROWD),
                places: Vec::with_capacity(CROWD),
            })
        };
        self.desks.resize_with(workers.count(), desk);
        let prints = self.tile_prints.chunks_mut(width.div_ceil(TILE_WIDTH));
        let bands = &Mutex::new(self.frame.pixels_mut().chunks_mut(width * HEIGHT).zip(prints).enumerate());
        let changed = AtomicBool::new(false);
        workers.run(&|worker| {
            let desk = &mut lock(&self.desks[worker]);
            self.vectors.run(Shift { worker, list, bins: &self.bins, bands, desk, changed: &changed });
        });
        self.changed |= changed.into_inner();
        &self.frame
    }

    /// The last frame drawn.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Whether the last [`Self::draw`] may have changed a pixel. If not, the frame need not be shown again.
    pub fn changed(&self) -> bool {
        self.changed
    }
}

/// One worker's part in a frame.
struct Shift<'a, 'frame> {
    worker: usize,
    list: &'a DrawList,
    bins: &'a Bins,
    bands: &'a Mutex<Bands<'frame>>,
    desk: &'a mut Desk,
    changed: &'a AtomicBool,
}

impl Kernel for Shift<'_, '_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { list, desk, .. } = self;
        // Working from both ends, two threads get the same rows in each frame, and find them in their caches.
        let next = || {
            if self.worker.is_multiple_of(2) { lock(self.bands).next() } else { lock(self.bands).next_back() }
        };
        if self.worker > 0 {
            skim(&list.places, |place| place.bounds.top.into());
            skim(&list.items, |item| item.color);
        }
        let (blank, mut changed) = (stir(list.background.into(), 0), false);
        while let Some((row, (band, prints))) = next() {
            for (column, print) in prints.iter_mut().enumerate() {
                let (indices, places) = (self.bins.places(row, column, &mut desk.indices), &mut desk.places);
                places.clear();
                places.extend(indices.iter().map(|&index| list.places[index as usize]));
                let new = places.iter().fold(blank, |print, place| place.added_to(print));
                if print.replace(new) != Some(new) {
                    places.iter().rev().take(FETCHED).for_each(|place| V::prefetch(list.item(place)));
                    let (left, top) = (column * TILE_WIDTH, row * HEIGHT);
                    V::apart(
                        #[inline(always)]
                        || desk.tile.draw::<V>(list, places, left as i32, top as i32),
                    );
                    V::apart(
                        #[inline(always)]
                        || desk.tile.copy_to(band, list.width() as usize, left),
                    );
                    changed = true;
                }
            }
        }
        self.changed.fetch_or(changed, Ordering::Relaxed);
    }
}

/// Reads a word from each cache line, in order. Another core has just written them, and fetching them from there
/// as they are needed would take several times as long.
#[inline(always)]
fn skim<T>(values: &[T], word: impl Fn(&T) -> u32) {
    std::hint::black_box(
        values.iter().step_by(CACHE_LINE / size_of::<T>()).fold(0, |all, value| all ^ word(value)),
    );
}

/// A worker's panic reaches the caller anyway, so the others need not panic too.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
