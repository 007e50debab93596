//! Turns draw lists into frames: shares the rows of tiles among workers, and skips tiles that are as they were.
//!
//! A tile's pixels depend only on the background and on the placements that touch it, in order. So the renderer
//! keeps a 64-bit fingerprint of those for each tile, and leaves the tile alone while that stays the same. The
//! invariant is that a placement's fingerprint covers all that decides its pixels, and nothing that depends on
//! the rest of the list, such as an index. A sprite counts by its id, which no other pixels ever have.

use std::iter::{Enumerate, Zip};
use std::slice::ChunksMut;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bins::Bins;
use super::frame::CACHE_LINE;
use super::item::{Bounds, Placement, combine};
use super::lanes::{Kernel, Lanes, Vectors};
use super::offscreen::{BlurMemory, OutlineMemory, Picture, Pictures, Team};
use super::strip::HEIGHT;
use super::tile::{Backdrops, PREFETCHED, TILE_WIDTH, Tile};
use super::{DrawList, Frame, Workers};

/// Memory for this many items in one tile is set aside at once, so that crowds moving about allocate nothing.
const TILE_CAPACITY: usize = 1 << 14;

/// Draws lists, and keeps the last frame.
#[derive(Default)]
pub struct Renderer {
    vectors: Vectors,
    frame: Frame,
    changed: bool,
    /// Fingerprints of the list that the frame shows, and of each tile's share of it.
    fingerprint: Option<u64>,
    tile_fingerprints: Vec<Option<u64>>,
    bins: Bins,
    pictures: Pictures,
    memories: Vec<Mutex<WorkerMemory>>,
}

/// What one worker needs. It shares no cache line with another's, which would go to and fro at every write.
#[repr(align(256))]
pub(super) struct WorkerMemory {
    pub tile: Tile,
    pub backdrops: Backdrops,
    pub indices: Vec<u32>,
    /// Copies of the tile's placements, which lie far apart in the list.
    pub placements: Vec<Placement>,
    pub blur: BlurMemory,
    pub outline: OutlineMemory,
}

/// The rows of tiles that nobody has taken yet: their pixels and their fingerprints.
type Bands<'a> = Enumerate<Zip<ChunksMut<'a, u32>, ChunksMut<'a, Option<u64>>>>;

impl Renderer {
    /// A renderer held to one set of instructions, to compare them.
    #[cfg(any(test, feature = "desktop"))]
    pub fn with(vectors: Vectors) -> Self {
        Self { vectors, ..Self::default() }
    }

    /// Brings the frame up to date. Only tiles whose items changed are drawn.
    pub fn draw(&mut self, list: &DrawList, workers: &dyn Workers) -> &Frame {
        debug_assert!(!list.has_open_groups(), "a clip or a layer was not popped");
        self.changed = (self.frame.width(), self.frame.height()) != (list.width(), list.height());
        let (width, height) = (list.width() as usize, list.height() as usize);
        if self.changed {
            self.frame = Frame::new(list.width(), list.height());
            self.tile_fingerprints = vec![None; width.div_ceil(TILE_WIDTH) * height.div_ceil(HEIGHT)];
        }
        if self.fingerprint.replace(list.fingerprint) == Some(list.fingerprint)
            || self.frame.pixels().is_empty()
        {
            return &self.frame;
        }
        self.bins
            .sort(&list.placements, Bounds { left: 0, top: 0, right: width as u16, bottom: height as u16 });
        let memory = || {
            Mutex::new(WorkerMemory {
                tile: Tile::default(),
                backdrops: Backdrops::default(),
                indices: Vec::with_capacity(TILE_CAPACITY),
                placements: Vec::with_capacity(TILE_CAPACITY),
                blur: BlurMemory::default(),
                outline: OutlineMemory::default(),
            })
        };
        self.memories.resize_with(workers.count(), memory);
        self.pictures.update(list, &Team { vectors: self.vectors, workers, memories: &self.memories });
        let fingerprints = self.tile_fingerprints.chunks_mut(width.div_ceil(TILE_WIDTH));
        let bands =
            &Mutex::new(self.frame.pixels_mut().chunks_mut(width * HEIGHT).zip(fingerprints).enumerate());
        let changed = AtomicBool::new(false);
        workers.run(&|worker| {
            let memory = &mut lock(&self.memories[worker]);
            let (bins, pictures) = (&self.bins, self.pictures.all());
            self.vectors.run(WorkerJob { worker, list, bins, pictures, bands, memory, changed: &changed });
        });
        self.changed |= changed.into_inner();
        &self.frame
    }

    /// The last frame drawn.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Whether the last [`Self::draw`] may have changed a pixel. If not, the frame need not be shown again.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn changed(&self) -> bool {
        self.changed
    }
}

/// One worker's part in a frame.
struct WorkerJob<'a, 'frame> {
    worker: usize,
    list: &'a DrawList,
    bins: &'a Bins,
    pictures: &'a [Picture],
    bands: &'a Mutex<Bands<'frame>>,
    memory: &'a mut WorkerMemory,
    changed: &'a AtomicBool,
}

impl Kernel for WorkerJob<'_, '_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { list, memory, .. } = self;
        // Working from both ends, two threads get the same rows in each frame, and find them in their caches.
        let next = || {
            if self.worker.is_multiple_of(2) { lock(self.bands).next() } else { lock(self.bands).next_back() }
        };
        if self.worker > 0 {
            warm_cache(&list.placements, |placement| placement.bounds.top.into());
            warm_cache(&list.items, |item| item.color);
        }
        let (blank, mut changed) = (combine(list.background.into(), 0), false);
        while let Some((row, (band, fingerprints))) = next() {
            for (column, fingerprint) in fingerprints.iter_mut().enumerate() {
                let (indices, placements) =
                    (self.bins.placements(row, column, &mut memory.indices), &mut memory.placements);
                placements.clear();
                placements.extend(indices.iter().map(|&index| list.placements[index as usize]));
                let new =
                    placements.iter().fold(blank, |fingerprint, placement| placement.added_to(fingerprint));
                if fingerprint.replace(new) != Some(new) {
                    placements
                        .iter()
                        .rev()
                        .take(PREFETCHED)
                        .for_each(|placement| V::prefetch(list.item(placement)));
                    let (left, top) = (column * TILE_WIDTH, row * HEIGHT);
                    let corner = [left as i32, top as i32];
                    if list.markers.is_empty() {
                        memory.tile.draw_to_frame::<V>(list, placements, corner, band);
                    } else {
                        let (pictures, backdrops) = (self.pictures, &mut memory.backdrops);
                        memory.tile.draw_with_groups::<V>(
                            list,
                            pictures,
                            placements,
                            corner,
                            list.background,
                            backdrops,
                        );
                        V::out_of_line(
                            #[inline(always)]
                            || memory.tile.copy_to(band, list.width() as usize, left),
                        );
                    }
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
fn warm_cache<T>(values: &[T], word: impl Fn(&T) -> u32) {
    std::hint::black_box(
        values.iter().step_by(CACHE_LINE / size_of::<T>()).fold(0, |all, value| all ^ word(value)),
    );
}

/// A worker's panic reaches the caller anyway, so the others need not panic too.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
