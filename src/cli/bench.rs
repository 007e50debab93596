//! `paperstage bench`: how long whole frames take.

use std::time::Instant;

use clap::value_parser;

use super::batch::{GameArguments, fill};
use super::output::{self, Stop};
use crate::engine::Registry;
use crate::host::desktop::{Failure, Threads};
use crate::render::{DrawList, Renderer, Vectors, Workers};

/// Time whole frames, with no window, and print one JSON line
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  paperstage bench\n  paperstage bench scenes/swarm.txt --frames 600 --threads 1"
)]
pub struct Bench {
    #[command(flatten)]
    game: GameArguments,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u32).range(1..=10_000_000))]
    frames: u32,
    /// How many threads draw [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    threads: Option<u16>,
}

impl Bench {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let vectors = chosen_vectors().map_err(Stop::Misused)?;
        let mut run = self.game.start(registry)?;
        let threads = Threads::new(self.threads.map_or(0, usize::from));
        let (mut list, mut renderer) = (DrawList::default(), Renderer::with(vectors));
        // Tick 0 belongs to loading: it has no update, and drawing it prepares the text and the buffers.
        fill(&mut run.session.game, &mut list, 1.0)?;
        renderer.draw(&list, &threads);

        let layouts_at_start = run.session.game.parts().0.world.layouts().passes();
        let [mut updates, mut draws, mut frames] = [(); 3].map(|()| Vec::with_capacity(self.frames as usize));
        for _ in 0..self.frames {
            let began = Instant::now();
            run.tick();
            let updated = Instant::now();
            fill(&mut run.session.game, &mut list, 1.0)?;
            std::hint::black_box(renderer.draw(&list, &threads));
            let drawn = Instant::now();
            updates.push((updated - began).as_nanos());
            draws.push((drawn - updated).as_nanos());
            frames.push((drawn - began).as_nanos());
        }
        output::result(serde_json::json!({
            "median_ms": percentile(&mut frames, 50),
            "p99_ms": percentile(&mut frames, 99),
            "update_ms": percentile(&mut updates, 50),
            "update_mean_ms": updates.iter().sum::<u128>() as f64 / 1e6 / f64::from(self.frames),
            "draw_ms": percentile(&mut draws, 50),
            "actors": run.session.game.actor_count(),
            "layouts": run.session.game.parts().0.world.layouts().passes().saturating_sub(layouts_at_start),
            "frames": self.frames,
            "threads": threads.count(),
            "vectors": vectors.name(),
            "width": list.width(),
            "height": list.height(),
        }))
    }
}

/// The instructions that `PAPERSTAGE_VECTORS` names, or else the widest that the processor has.
fn chosen_vectors() -> Result<Vectors, Failure> {
    let Some(name) = std::env::var_os("PAPERSTAGE_VECTORS").filter(|name| !name.is_empty()) else {
        return Ok(Vectors::default());
    };
    name.to_str().and_then(Vectors::named).ok_or_else(|| {
        Failure::new(
            format!("this processor has no vectors called `{}`", name.display()),
            format!(
                "`PAPERSTAGE_VECTORS` may be `portable`, `avx2` or `avx512`; the widest here is `{}`",
                Vectors::default().name()
            ),
        )
    })
}

/// The milliseconds within which this many in a hundred of the times lie.
fn percentile(nanoseconds: &mut [u128], percent: usize) -> f64 {
    let rank = (nanoseconds.len() * percent).div_ceil(100) - 1;
    *nanoseconds.select_nth_unstable(rank).1 as f64 / 1e6
}

#[cfg(test)]
mod tests {
    #[test]
    fn percentiles_go_by_the_nearest_rank() {
        let mut times: Vec<u128> = (1..=200).rev().map(|ms| ms * 1_000_000).collect();
        assert_eq!([50, 99].map(|percent| super::percentile(&mut times, percent)), [100.0, 198.0]);
        assert_eq!(super::percentile(&mut [500_000], 99), 0.5);
    }
}
