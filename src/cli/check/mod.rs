//! `paperstage check`: every error and warning, without running.

mod scenes;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::output::{self, Stop};
use crate::diagnostic::{Problem, Severity};
use crate::engine::Registry;
use crate::host::desktop::{self, Location};
pub use scenes::Checked;

/// Report every error and warning, without running
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  paperstage check\n  paperstage check scenes/cave.txt --format json")]
pub struct Check {
    /// A scene or .play file, or a folder to check every scene and test in it
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Underlined source for people, or one JSON line a problem for tools
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Check {
    /// As `paperstage check PATH` does.
    pub fn of(path: &Path) -> Self {
        Self { path: path.to_owned(), format: Format::Text }
    }

    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let location = Location::find(&self.path)?;
        let (scenes, play_files) = match location.is_folder() {
            true => (location.scenes()?, desktop::play_files_in(&self.path)?),
            false if desktop::is_play_file(&self.path) => (Vec::new(), vec![self.path.clone()]),
            false => (location.scenes()?, Vec::new()),
        };
        let in_play_files = play_files.iter().map(|play| super::test::check(play, registry.clone()));
        let in_play_files: Vec<Vec<Problem>> = in_play_files.collect::<Result<_, _>>()?;
        let strays = if location.is_folder() { desktop::stray_tests(&self.path)? } else { Vec::new() };
        let Checked { scenes, problems } =
            Checked::new(location.files(), registry, scenes, location.is_folder());

        // Scenes share includes and scripts, and with them their mistakes.
        let mut seen = BTreeSet::new();
        let found = problems
            .into_iter()
            .chain(in_play_files.into_iter().flatten())
            .chain(strays)
            .chain(location.pack_warning());
        let problems: Vec<Problem> = found.filter(|problem| seen.insert(problem.to_json())).collect();
        let shown = problems.iter().try_for_each(|problem| self.format.show(problem));
        let counts =
            [(scenes.len(), "scene"), (play_files.len(), "test")].into_iter().filter(|(count, _)| *count > 0);
        output::note(format_args!(
            "checked {}: {}",
            counts.map(|(count, noun)| output::counted(count, noun)).collect::<Vec<_>>().join(" and "),
            output::tally(&problems)
        ));
        // The verdict holds even if nobody read to the end.
        if problems.iter().any(|problem| problem.severity() == Severity::Error) {
            Err(Stop::Errors)
        } else {
            shown
        }
    }
}

impl Format {
    fn show(self, problem: &Problem) -> Result<(), Stop> {
        match self {
            Self::Text => output::finding(problem),
            Self::Json => output::result(problem.to_json()),
        }
    }
}
