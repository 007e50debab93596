//! `paperstage trace`: the state at given times.

use super::batch::GameArguments;
use super::output::{self, Stop};
use crate::engine::Registry;
use crate::syntax::Time;

/// Print the game's state at given times, one JSON line each
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  paperstage trace --at 2s\n  paperstage trace scenes/cave.txt --at 1.5s --at 120t"
)]
pub struct Trace {
    #[command(flatten)]
    game: GameArguments,
    /// When: 1.5s, 200ms or 90t (ticks). Give it once for each line
    #[arg(long, value_name = "TIME", default_value = "0s")]
    at: Vec<Time>,
}

impl Trace {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let mut run = self.game.start(registry)?;
        // The lines come in the order asked, so one that is reached early waits here for its turn.
        let mut lines: Vec<Option<String>> = vec![None; self.at.len()];
        let mut printed = 0;
        loop {
            for (line, &time) in lines.iter_mut().zip(&self.at).skip(printed) {
                if line.is_none() && run.session.has_reached(time) {
                    *line = Some(run.session.game.state_json());
                }
            }
            while let Some(line) = lines.get_mut(printed).and_then(Option::take) {
                output::result(line)?;
                printed += 1;
            }
            if printed == lines.len() {
                return Ok(());
            }
            run.tick();
        }
    }
}
