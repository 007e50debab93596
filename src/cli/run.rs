//! `paperstage run`: plays a game in real time, and follows each save.

use std::fs::File;
use std::io::BufWriter;
use std::ops::ControlFlow::{self, Continue};
use std::path::PathBuf;

use super::output::{self, Stop};
use super::rehearsal::{Choice, Chosen, Rehearsal};
use super::studio::{Studio, USUAL_LENGTH};
use crate::diagnostic::{Problem, printable};
use crate::engine::{Loaded, Registry};
use crate::host::{self, Detection, Failure, Happening, Listener, Live, Mode, Recording, Screen, Settings};
use crate::syntax::Time;

const EXAMPLES: &str = "\
Examples:
  paperstage scenes/cave.txt
  paperstage run --reload restart --seed 7
  paperstage run --headless --trace --ticks 120";

/// Play in a window, and follow each save (the default)
#[derive(clap::Args)]
#[command(after_help = format!("In the window: {}\n\n{EXAMPLES}", host::tool_keys()))]
pub struct Run {
    #[command(flatten)]
    choice: Choice,
    /// After a save, whether the game goes on with what changed, replays your input or starts again
    #[arg(long, value_enum, value_name = "MODE", default_value = "keep")]
    reload: Mode,
    /// Look for saves ten times a second, for a drive that does not announce them
    #[arg(long)]
    poll: bool,
    /// Write what is played to this .play file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// End after this many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Play in real time with no window
    #[arg(long)]
    headless: bool,
    /// Print the state at every tick, and the outcome of every save, as JSON lines
    #[arg(long)]
    trace: bool,
}

impl Run {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let chosen = self.choice.settle(registry)?;
        let Chosen { location, scene, loader, .. } = &chosen;
        let first = loader.load(scene);
        let mut live = Live::new(location, loader.clone(), scene, &first, self.settings(&chosen, &first));
        let screen = match (!self.headless).then(|| Screen::open(scene, &live)).transpose() {
            Ok(screen) => screen,
            Err(no_window) => return self.film_instead(&no_window, chosen, &first),
        };
        live.connect(chosen.player, self.record.as_deref().map(Recording::open).transpose()?);
        if screen.is_some() {
            output::note(format_args!("in the window: {}", host::tool_keys()));
        }
        output::problems(first.problems());
        if !first.is_ok() {
            output::note(format_args!(
                "{}; the game starts when you save a fix",
                output::tally(first.problems())
            ));
        }
        drop(first);
        let mut printer = Printer { trace: self.trace, outcome: Ok(()) };
        host::play(&mut live, screen, &mut printer);
        if let Some(recording) = live.take_recording() {
            output::note(format_args!("recorded {}", printable(&recording.finish()?.to_string_lossy())));
        }
        if live.has_begun() { printer.outcome } else { Err(Stop::Errors) }
    }

    fn settings(&self, chosen: &Chosen, first: &Loaded) -> Settings {
        // A recording has one seed, which then holds for every scene.
        let recorded = self.record.is_some().then(|| first.seed().unwrap_or_else(host::fresh_seed));
        Settings {
            reload: self.reload,
            tools: !self.headless,
            detection: if self.poll { Detection::Polling } else { Detection::Events },
            seed: chosen.seed.or(recorded),
            ticks: self.ticks,
            // A recording must play the same on every machine, whatever has been saved there.
            keeps_saves: chosen.player.is_none() && self.record.is_none(),
            on_silence: |why| output::note(why),
        }
    }

    /// With no display, an author still gets to see the game.
    fn film_instead(&self, no_window: &Failure, chosen: Chosen, loaded: &Loaded) -> Result<(), Stop> {
        let studio = Studio::new(Rehearsal::start(chosen, loaded)?, 1.0)?;
        output::note(format_args!("{}; {}", printable(&no_window.message), no_window.help));
        // Others can write to the temporary folder too, so the file must be a new one.
        let path = std::env::temp_dir().join(format!("paperstage-{:08x}.gif", host::fresh_seed()));
        let length = self.ticks.map_or(USUAL_LENGTH, Time::Ticks);
        File::create_new(&path)
            .and_then(|file| studio.film(BufWriter::new(file), length, None))
            .map_err(|error| Failure::unwritable(&path, &error))?;
        output::note(format_args!(
            "with no display, its start was drawn to {}",
            printable(&path.to_string_lossy())
        ));
        Ok(())
    }
}

/// Tells the terminal what happens.
pub struct Printer {
    pub trace: bool,
    pub outcome: Result<(), Stop>,
}

impl Printer {
    fn saved(&mut self, verdict: &str, changes: &str, problems: &[Problem]) {
        output::problems(problems);
        let tally =
            if problems.is_empty() { String::new() } else { format!(", with {}", output::tally(problems)) };
        let colon = if changes.is_empty() { "" } else { ": " };
        output::note(format_args!("save {verdict}{tally}{colon}{}", printable(changes)));
        if self.trace {
            self.outcome = output::result(format_args!(r#"{{"reload":"{verdict}"}}"#));
        }
    }
}

impl Listener for Printer {
    fn hear(&mut self, happening: Happening<'_>) -> ControlFlow<()> {
        match happening {
            Happening::Applied(changes, problems) => self.saved("applied", changes, problems),
            Happening::Rejected(problems) => self.saved("rejected", "", problems),
            Happening::Noticed(notice) => output::notice(notice),
            Happening::Reached(game) if self.trace => self.outcome = output::result(game.state_json()),
            Happening::Reached(_) => {}
        }
        if self.outcome.is_ok() { Continue(()) } else { ControlFlow::Break(()) }
    }
}
