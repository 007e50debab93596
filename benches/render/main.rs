//! Times the renderer alone, without a scene: `cargo bench --bench render [-- WORKLOAD…]`.
//!
//! The renderer is private to the library, so its modules are compiled into this program.

#![allow(dead_code, unused_imports, reason = "only a part of each borrowed module is used here")]

#[path = "../../src/assets/sprite.rs"]
mod assets;
#[path = "../../src/math/mod.rs"]
mod math;
// Its tests, which need the rest of the library, are left out.
#[path = "../../src/render"]
mod render {
    mod bins;
    mod effects;
    mod frame;
    mod gradient;
    mod item;
    mod lanes;
    mod lighting;
    mod list;
    mod offscreen;
    mod paint;
    mod pixel;
    mod renderer;
    mod shaders;
    mod strip;
    mod tile;
    mod workers;

    pub use self::{
        frame::*, gradient::Fill, lanes::Vectors, list::DrawList, paint::*, renderer::Renderer, workers::*,
    };
}
#[path = "../../src/host/desktop/workers.rs"]
mod workers;
mod workloads;

use std::time::Instant;

use render::{DrawList, Renderer, Vectors};
use workers::Threads;
use workloads::Workload;

const WARM_UP: usize = 5;
const FRAMES: usize = 60;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let named = |name: String| Vectors::named(&name).expect("this processor has no such vectors");
    let vectors = std::env::var("PAPERSTAGE_VECTORS").map_or_else(|_| Vectors::default(), named);
    let (one, all) = (Threads::new(1), Threads::new(0));
    println!("{vectors:?}; ms a frame: to fill the list, then the best, median and worst to draw it");
    println!("{:<18}{:>8}{:>24}{:>24}", "workload", "list", "one thread", "all threads");
    for workload in
        workloads::all().iter().filter(|it| words.is_empty() || words.iter().any(|word| word == it.name))
    {
        let ([_, list, _], alone) = time(workload, vectors, &one);
        let (_, shared) = time(workload, vectors, &all);
        let columns = |times: [f64; 3]| times.map(|time| format!("{time:8.3}")).concat();
        println!("{:<18}{list:8.3}{}{}", workload.name, columns(alone), columns(shared));
    }
}

/// The best, the median and the worst time to fill the list, and to draw it.
fn time(workload: &Workload, vectors: Vectors, threads: &Threads) -> ([f64; 3], [f64; 3]) {
    let (mut list, mut renderer, mut things) =
        (DrawList::default(), Renderer::with(vectors), workload.things());
    let (mut listing, mut drawing) = (Vec::new(), Vec::new());
    for frame in 0..WARM_UP + FRAMES {
        let start = Instant::now();
        workload.fill(&mut list, &mut things, frame);
        let listed = Instant::now();
        renderer.draw(&list, threads);
        drawing.push(listed.elapsed().as_secs_f64() * 1e3);
        listing.push((listed - start).as_secs_f64() * 1e3);
    }
    let summary = |mut times: Vec<f64>| {
        times[WARM_UP..].sort_by(f64::total_cmp);
        [0, FRAMES / 2, FRAMES - 1].map(|rank| times[WARM_UP + rank])
    };
    (summary(listing), summary(drawing))
}
