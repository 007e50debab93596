//! `paperstage check`: every error and warning, without running.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::output::{self, Stop};
use crate::diagnostic::{Problem, Severity};
use crate::engine::{Loader, Registry};
use crate::host::desktop::{self, Location};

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

/// What came of loading one file as a scene.
struct Checked {
    scene: String,
    includes: Vec<String>,
    problems: Vec<Problem>,
    /// Those that its `go` steps lead to.
    in_next_scenes: Vec<Problem>,
}

impl Check {
    /// As `paperstage check PATH` does.
    pub fn of(path: &Path) -> Self {
        Self { path: path.to_owned(), format: Format::Text }
    }

    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let location = Location::find(&self.path)?;
        let loader = Loader::new(location.files(), registry.clone());
        let (scenes, play_files) = match location.is_folder() {
            true => (location.scenes()?, desktop::play_files_in(&self.path)?),
            false if desktop::is_play_file(&self.path) => (Vec::new(), vec![self.path.clone()]),
            false => (location.scenes()?, Vec::new()),
        };
        let in_play_files = play_files.iter().map(|play| super::test::check(play, registry.clone()));
        let in_play_files: Vec<Vec<Problem>> = in_play_files.collect::<Result<_, _>>()?;
        let strays = if location.is_folder() { desktop::stray_tests(&self.path)? } else { Vec::new() };
        let all: Vec<Checked> = scenes.into_iter().map(|scene| Checked::new(&loader, scene)).collect();
        let scenes: Vec<&Checked> =
            all.iter().filter(|file| !all.iter().any(|other| other.covers(file))).collect();

        let exits = scenes.iter().filter(|_| location.is_folder()).flat_map(|scene| &scene.in_next_scenes);

        // Scenes share includes and scripts, and with them their mistakes.
        let mut seen = BTreeSet::new();
        let found = scenes
            .iter()
            .flat_map(|scene| &scene.problems)
            .chain(exits)
            .chain(in_play_files.iter().flatten())
            .chain(&strays);
        let mut problems: Vec<Problem> =
            found.filter(|problem| seen.insert(problem.to_json())).cloned().collect();
        scenes.iter().for_each(|scene| scene.drop_known_tags(&loader, &mut problems));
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

impl Checked {
    fn new(loader: &Loader, scene: String) -> Self {
        let loaded = loader.load(&scene);
        Self {
            includes: loaded
                .files()
                .iter()
                .map(|file| file.to_string())
                .filter(|file| *file != scene)
                .collect(),
            problems: loaded.problems().to_vec(),
            in_next_scenes: loader.check_go_targets(&loaded),
            scene,
        }
    }

    /// Drops the warnings about tags that this scene has: a persistent actor or a shared file may meet them here.
    fn drop_known_tags(&self, loader: &Loader, problems: &mut Vec<Problem>) {
        if problems.iter().any(|problem| problem.missing_tag.is_some()) {
            let names = loader.analyse(&self.scene).0.names;
            let has = |tag| names.actors.has(tag) || names.tags.has(tag);
            problems.retain(|problem| !problem.missing_tag.is_some_and(has));
        }
    }

    /// Whether `other` was checked as a part of this scene. Alone, it might lack what its includer declares.
    /// Of files that include one another, the first covers the rest.
    fn covers(&self, other: &Self) -> bool {
        self.includes.contains(&other.scene)
            && (self.scene < other.scene || !other.includes.contains(&self.scene))
    }
}
