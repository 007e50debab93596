//! What an executable from `pack --exe` does in place of the `paperstage` command: it plays its game.

use clap::Parser;

use super::output::{self, Stop};
use super::real_time::{Printer, RealTimeArguments};
use crate::engine::{Loader, Registry};
use crate::host::desktop::{self, DesktopGame, Detection, Failure, Location, Options, Screen};
use crate::workbench::live::Settings;
use crate::workbench::timeline::ReloadMode;

/// A game made with Paperstage. New levels go beside it, in a `scenes` folder or a zip that holds one.
#[derive(Parser)]
#[command(mut_arg("headless", |flag| flag.help("Play with no window")))]
#[command(mut_arg("trace", |flag| flag.help("Print the state at every tick, as JSON lines")))]
struct Arguments {
    /// Print the licences of the engine and its fonts
    #[arg(long, alias = "licenses")]
    licences: bool,
    #[command(flatten)]
    real_time: RealTimeArguments,
}

pub fn play(game: &Location, registry: Registry) -> Result<(), Stop> {
    let arguments = Arguments::try_parse().map_err(Stop::Parsed)?;
    if arguments.licences {
        return output::result(desktop::LICENCES);
    }
    let (scene, loader) = (game.scene()?, Loader::new(game.files(), registry).for_players());
    let first = loader.load(&scene);
    output::problems(first.problems());
    let options = Options {
        settings: Settings {
            reload: ReloadMode::Keep,
            tools: false,
            seed: None,
            ticks: arguments.real_time.ticks,
        },
        detection: Detection::Events,
        keeps_saves: true,
        on_silence: |why| output::note(why),
    };
    let mut live =
        DesktopGame::new(game, loader, &scene, &first, options, Printer::new(&arguments.real_time));
    drop(first);
    let name = game.folder.root().file_stem().unwrap_or_default().to_string_lossy();
    let no_window = |why: Failure| Failure::new(why.message, "start the game from a desktop");
    let screen =
        (!arguments.real_time.headless).then(|| Screen::open(&name, &live)).transpose().map_err(no_window)?;
    // A window stays open to show the errors of a level that replaces the first.
    if screen.is_none() && !live.has_started() {
        return Err(Stop::Errors);
    }
    desktop::play(&mut live, screen);
    if live.has_started() { live.finish().0.outcome } else { Err(Stop::Errors) }
}
