//! Shares the rows of a picture among workers.

use std::iter::Enumerate;
use std::slice::ChunksMut;
use std::sync::Mutex;

use super::Picture;
use crate::render::Workers;
use crate::render::lanes::{Kernel, Lanes, Vectors};
use crate::render::renderer::{WorkerMemory, lock};

/// Some workers, with a memory for each.
#[derive(Clone, Copy)]
pub struct Team<'a> {
    pub vectors: Vectors,
    pub workers: &'a dyn Workers,
    pub memories: &'a [Mutex<WorkerMemory>],
}

/// Work that writes a picture one band of rows at a time.
pub trait BandJob: Sync {
    /// Writes the band with this number. It must be `#[inline(always)]`, to be compiled for the instruction set.
    fn run<V: Lanes>(&self, number: usize, band: &mut [u32], memory: &mut WorkerMemory);
}

impl Team<'_> {
    /// Does a job on the whole of a picture, in bands of so many rows.
    pub fn share(&self, picture: &mut Picture, rows: usize, job: &impl BandJob) {
        let (length, &Self { vectors, memories, .. }) = (picture.stride() * rows, self);
        let bands = &Mutex::new(picture.rows_mut().chunks_mut(length).enumerate());
        self.workers.run(&|worker| {
            vectors.run(Share { worker, job, bands, memory: &mut lock(&memories[worker]) });
        });
    }
}

/// One worker's part in a job.
struct Share<'a, 'picture, J> {
    worker: usize,
    job: &'a J,
    bands: &'a Mutex<Enumerate<ChunksMut<'picture, u32>>>,
    memory: &'a mut WorkerMemory,
}

impl<J: BandJob> Kernel for Share<'_, '_, J> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        // Two threads work from opposite ends, as they do in the frame.
        let is_even = self.worker.is_multiple_of(2);
        let next = || if is_even { lock(self.bands).next() } else { lock(self.bands).next_back() };
        while let Some((number, band)) = next() {
            self.job.run::<V>(number, band, self.memory);
        }
    }
}
