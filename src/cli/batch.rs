//! A game played as fast as it will go, with no window, sound or saves: what `render`, `trace` and `bench` share.

use std::path::PathBuf;
use std::sync::Arc;

use indicatif::ProgressBar;

use super::output::{self, Stop};
use crate::diagnostic::Severity;
use crate::engine::{Game, Loaded, Loader, Notice, PlayFile, Playback, Registry};
use crate::host::desktop::{self, Failure, Location, fresh_seed};
use crate::render::DrawList;
use crate::workbench::session::Session;
use crate::world::Input;

/// Which game to play, and how it begins.
#[derive(clap::Args)]
pub struct GameArguments {
    /// A scene file, or a game's folder
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Use this seed in place of the scene's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Play the keys and clicks of this .play file
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
}

/// What those arguments come to.
pub struct ChosenGame {
    pub location: Location,
    pub scene: String,
    pub loader: Loader,
    pub seed: Option<u64>,
    pub playback: Option<Playback>,
}

/// A session whose notices go to the terminal.
pub struct BatchRun {
    pub session: Session,
}

impl GameArguments {
    /// Finds the scene and reads the input. What the command line says wins over the `.play` file.
    pub fn resolve(&self, registry: Registry) -> Result<ChosenGame, Stop> {
        let mut location = Location::find(&self.path)?;
        if !location.is_folder() && desktop::is_play_file(&self.path) {
            let name = desktop::disk::shown(&self.path);
            let help = format!("watch it with `--input {name}`, or check it with `paperstage test {name}`");
            return Err(Stop::Misused(Failure::new(format!("`{name}` is input, and not a scene"), help)));
        }
        let mut play = self.input.as_deref().map(desktop::read_play).transpose()?;
        if let Some(play) = play.as_mut().filter(|play| location.is_folder() && play.scene().is_some()) {
            let Some(found) = desktop::locate_scene_in(play, location.folder.root())? else {
                output::problems(&play.problems());
                return Err(Stop::Errors);
            };
            location = found;
        }
        let (scene, loader) = (location.scene()?, Loader::new(location.files(), registry));
        if let Some(play) = &mut play {
            play.check(&location.scenes_from(&scene), &loader, false);
            output::problems(&play.problems());
            if play.has_errors() {
                return Err(Stop::Errors);
            }
        }
        let seed = self.seed.or(play.as_ref().and_then(PlayFile::seed));
        Ok(ChosenGame {
            location,
            scene,
            loader,
            seed,
            playback: play.map(|play| Playback::new(Arc::new(play))),
        })
    }

    /// Loads the scene and starts it. Its problems are shown.
    pub fn start(&self, registry: Registry) -> Result<BatchRun, Stop> {
        let chosen = self.resolve(registry)?;
        let loaded = chosen.loader.load(&chosen.scene);
        BatchRun::start(chosen, &loaded)
    }
}

/// Fills a list with a game's present frame. A frame that passes a limit would be a wrong picture, so it is an error.
pub fn fill(game: &mut Game, list: &mut DrawList, scale: f64) -> Result<(), Stop> {
    game.fill(list, scale);
    let notices = game.take_notices();
    notices.iter().for_each(output::notice);
    let is_error =
        |notice: &Notice| matches!(notice, Notice::Problem(problem) if problem.severity() == Severity::Error);
    if list.is_overfull() || list.lacks_texts() || notices.iter().any(is_error) {
        Err(Stop::Errors)
    } else {
        Ok(())
    }
}

impl BatchRun {
    pub fn start(chosen: ChosenGame, loaded: &Loaded) -> Result<Self, Stop> {
        output::problems(loaded.problems());
        let game = Game::start(chosen.loader, loaded, chosen.seed, fresh_seed()).ok_or(Stop::Errors)?;
        let mut run = Self { session: Session::new(game, chosen.playback) };
        run.session.game.take_notices().iter().for_each(output::notice);
        Ok(run)
    }

    pub fn tick(&mut self) {
        self.tick_showing(output::notice);
    }

    /// Ticks and moves a progress bar on, which makes way for whatever the game prints.
    pub fn tick_with_progress(&mut self, progress: &ProgressBar) {
        self.tick_showing(|notice| progress.suspend(|| output::notice(notice)));
        progress.inc(1);
    }

    fn tick_showing(&mut self, show: impl FnMut(&Notice)) {
        self.session.tick(&Input::default());
        output::problems(&self.session.take_input_problems());
        self.session.game.take_notices().iter().for_each(show);
    }
}
