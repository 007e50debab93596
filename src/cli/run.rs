//! `paperstage run`: plays a game in real time, and follows each save.

use std::path::PathBuf;

use clap::builder::PossibleValue;

use super::batch::{BatchRun, ChosenGame, GameArguments};
use super::capture::{Capture, USUAL_LENGTH};
use super::destination::Overwrite;
use super::output::{self, Stop};
use super::real_time::{Printer, RealTimeArguments};
use crate::diagnostic::printable;
use crate::engine::{Loaded, Registry};
use crate::host::desktop::disk::{self, Rights};
use crate::host::desktop::{self, DesktopGame, Detection, Failure, Options, Recording, Screen};
use crate::syntax::Time;
use crate::workbench::keys::tool_keys;
use crate::workbench::live::Settings;
use crate::workbench::timeline::ReloadMode;

const EXAMPLES: &str = "\
Examples:
  paperstage scenes/cave.txt
  paperstage run --reload restart --seed 7
  paperstage run --headless --trace --ticks 120";

/// Play in a window, and follow each save (the default)
#[derive(clap::Args)]
#[command(after_help = format!("In the window: {}\n\n{EXAMPLES}", tool_keys()))]
pub struct Run {
    #[command(flatten)]
    game: GameArguments,
    /// After a save, whether the game goes on with what changed, replays your input or starts again
    #[arg(long, value_enum, value_name = "MODE", default_value = "keep")]
    reload: ReloadMode,
    /// Look for saves ten times a second, for a drive that does not announce them
    #[arg(long)]
    poll: bool,
    /// Write what is played to this .play file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    real_time: RealTimeArguments,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Run {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let mut chosen = self.game.resolve(registry)?;
        if chosen.location.is_packed() {
            chosen.loader = chosen.loader.for_players();
        }
        let ChosenGame { location, scene, loader, .. } = &chosen;
        if let Some(path) = &self.record {
            self.overwrite.check(path, "a recording", Recording::is_unedited)?;
        }
        let first = loader.load(scene);
        let (options, printer) = (self.options(&chosen, &first), Printer::new(&self.real_time));
        let mut live = DesktopGame::new(location, loader.clone(), scene, &first, options, printer);
        let screen = match (!self.real_time.headless).then(|| Screen::open(scene, &live)).transpose() {
            Ok(screen) => screen,
            Err(no_window) => return self.write_gif_instead(&no_window, chosen, &first),
        };
        live.connect(chosen.playback, self.record.as_deref().map(Recording::open).transpose()?);
        if screen.is_some() {
            output::note(format_args!("in the window: {}", tool_keys()));
        }
        output::problems(first.problems());
        if !first.is_ok() {
            output::note(format_args!(
                "{}; the game starts when you save a fix",
                output::tally(first.problems())
            ));
        }
        drop(first);
        desktop::play(&mut live, screen);
        let has_started = live.has_started();
        let (printer, recording) = live.finish();
        if let Some(recording) = recording {
            output::note(format_args!("recorded {}", output::path(&recording.finish()?)));
        }
        if has_started { printer.outcome } else { Err(Stop::Errors) }
    }

    fn options(&self, chosen: &ChosenGame, first: &Loaded) -> Options {
        // A recording has one seed, which then holds for every scene.
        let recorded = self.record.is_some().then(|| first.seed().unwrap_or_else(desktop::fresh_seed));
        Options {
            settings: Settings {
                reload: self.reload,
                tools: !self.real_time.headless,
                seed: chosen.seed.or(recorded),
                ticks: self.real_time.ticks,
            },
            detection: if self.poll { Detection::Polling } else { Detection::Events },
            // A recording must play the same on every machine, whatever has been saved there.
            keeps_saves: chosen.playback.is_none() && self.record.is_none(),
            on_silence: |why| output::note(why),
        }
    }

    /// With no display, an author still gets to see the game.
    fn write_gif_instead(
        &self,
        no_window: &Failure,
        chosen: ChosenGame,
        loaded: &Loaded,
    ) -> Result<(), Stop> {
        let capture = Capture::new(BatchRun::start(chosen, loaded)?, 1.0)?;
        output::note(format_args!("{}; {}", printable(&no_window.message), no_window.help));
        let bytes = capture.into_gif(self.real_time.ticks.map_or(USUAL_LENGTH, Time::Ticks), None)?;
        // Others can write to the temporary folder too, so the name must be a new one.
        let unwritable = |error| Failure::unwritable(&std::env::temp_dir(), &error);
        let mut name = tempfile::Builder::new()
            .prefix("paperstage-")
            .suffix(".gif")
            .tempfile()
            .map_err(unwritable)?
            .into_temp_path();
        disk::write_whole(&name, &bytes, Rights::Document).map_err(unwritable)?;
        name.disable_cleanup(true);
        if self.record.is_some() {
            output::note("nothing was recorded");
        }
        output::note(format_args!("with no display, its start was drawn to {}", output::path(&name)));
        Ok(())
    }
}

impl clap::ValueEnum for ReloadMode {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Keep, Self::Replay, Self::Restart]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}
