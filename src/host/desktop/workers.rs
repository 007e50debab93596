//! The threads that help to draw a frame. They sleep between frames.

use std::num::NonZero;
use std::ops::Range;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::render::Workers;

/// More threads than this would only wait for one another.
const MOST: usize = 64;

/// The calling thread and its helpers.
pub struct Threads {
    pool: Option<ThreadPool>,
}

impl Threads {
    /// `count` threads in all, or one for each core if it is 0. If the system refuses to start them, the
    /// caller works alone.
    ///
    /// Make it on the thread that will use it. That thread then belongs to the pool, so handing out work
    /// allocates nothing, and it takes back the share of a helper that is slow to wake. A thread can join
    /// only one pool in its life; a later one works for it instead.
    pub fn new(count: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let count = if count == 0 { cores() } else { count }.min(MOST);
        let builder =
            || ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("draw {index}"));
        let start = || builder().use_current_thread().build().or_else(|_| builder().build()).ok();
        Self { pool: if count > 1 { start() } else { None } }
    }
}

impl Workers for Threads {
    fn count(&self) -> usize {
        self.pool.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    fn run(&self, job: &(dyn Fn(usize) + Sync)) {
        match &self.pool {
            Some(pool) => pool.install(|| share(0..self.count(), job)),
            None => job(0),
        }
    }
}

fn share(numbers: Range<usize>, job: &(dyn Fn(usize) + Sync)) {
    if numbers.len() == 1 {
        return job(numbers.start);
    }
    let middle = numbers.start.midpoint(numbers.end);
    rayon::join(|| share(numbers.start..middle, job), || share(middle..numbers.end, job));
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn every_number_is_run_once_by_each_of_several_pools() {
        for count in [1, 2, 5, 3] {
            let (threads, seen) = (Threads::new(count), Mutex::new(Vec::new()));
            threads.run(&|number| seen.lock().unwrap().push(number));
            let mut seen = seen.into_inner().unwrap();
            seen.sort_unstable();
            assert_eq!((threads.count(), seen), (count, (0..count).collect()));
        }
    }
}
