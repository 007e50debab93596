//! `paperstage explain`: where an actor's values come from.

use std::path::PathBuf;

use super::output::{self, Stop};
use crate::diagnostic::Problem;
use crate::engine::{Loader, Registry};
use crate::host::desktop::{Failure, Location};
use crate::ide;

/// Show an actor's values, each with the lines that set and overrode it
#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
#[command(
    after_help = "Examples:\n  paperstage explain scenes/cave.txt hero\n  paperstage explain sun.earth.radius"
)]
pub struct Explain {
    /// A scene file or a game's folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// An actor's path, or `stage`, `vars`, `scripts` or `input`; and perhaps one key or var
    #[arg(value_name = "ACTOR[.KEY]")]
    query: String,
}

impl Explain {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let location = Location::find(&self.path)?;
        let (analysis, _) = Loader::new(location.files(), registry.clone()).analyse(&location.scene()?);
        let problems: Vec<Problem> =
            analysis.problems.iter().map(|problem| Problem::new(problem, &analysis.sources)).collect();
        output::problems(&problems);
        // What could be read of a broken scene may be just what explains its error.
        let page = ide::explain(&analysis, &registry, &self.query);
        output::result(page.map_err(|(message, help)| Failure::new(message, help))?.trim_end())?;
        if analysis.problems.has_errors() { Err(Stop::Errors) } else { Ok(()) }
    }
}
