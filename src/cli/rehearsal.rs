//! A game played as fast as it will go, with no window, sound or saves: what `render`, `trace` and `bench` share.

use std::path::PathBuf;
use std::sync::Arc;

use indicatif::ProgressBar;

use super::output::{self, Stop};
use crate::engine::{Game, Loaded, Loader, PlayFile, Player, Registry};
use crate::host::{self, Failure, Location, fresh_seed};
use crate::syntax::{Elapsed, Time};

/// Which game to play, and how it begins.
#[derive(clap::Args)]
pub struct Choice {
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

/// What a choice comes to.
pub struct Chosen {
    pub location: Location,
    pub scene: String,
    pub loader: Loader,
    pub seed: Option<u64>,
    pub player: Option<Player>,
}

pub struct Rehearsal {
    pub game: Game,
    pub player: Option<Player>,
    elapsed: Elapsed,
}

impl Choice {
    /// Finds the scene and reads the input. What the command line says wins over the `.play` file.
    pub fn settle(&self, registry: Registry) -> Result<Chosen, Stop> {
        let mut location = Location::find(&self.path)?;
        if !location.is_folder() && host::is_play_file(&self.path) {
            let name = self.path.display();
            let help = format!("watch it with `--input {name}`, or check it with `paperstage test {name}`");
            return Err(Stop::Misused(Failure::new(format!("`{name}` is input, and not a scene"), help)));
        }
        let mut play = self.input.as_deref().map(host::read_play).transpose()?;
        if let Some(play) = play.as_mut().filter(|play| location.is_folder() && play.scene().is_some()) {
            let Some(found) = host::scene_in(play, location.folder.root())? else {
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
        Ok(Chosen { location, scene, loader, seed, player: play.map(|play| Player::new(Arc::new(play))) })
    }

    /// Loads the scene and starts it. Its problems are shown.
    pub fn rehearse(&self, registry: Registry) -> Result<Rehearsal, Stop> {
        let chosen = self.settle(registry)?;
        let loaded = chosen.loader.load(&chosen.scene);
        Rehearsal::start(chosen, &loaded)
    }
}

impl Rehearsal {
    pub fn start(chosen: Chosen, loaded: &Loaded) -> Result<Self, Stop> {
        output::problems(loaded.problems());
        let game = Game::start(chosen.loader, loaded, chosen.seed, fresh_seed()).ok_or(Stop::Errors)?;
        let mut rehearsal = Self { game, player: chosen.player, elapsed: Elapsed::default() };
        rehearsal.show_notices();
        Ok(rehearsal)
    }

    pub fn rate(&self) -> f64 {
        self.game.rate()
    }

    /// The ticks played, through all scenes.
    pub fn ticks(&self) -> u64 {
        self.elapsed.ticks
    }

    /// The time played. Scenes may differ in rate, so it does not follow from the ticks.
    pub fn seconds(&self) -> f64 {
        self.elapsed.seconds
    }

    /// Whether this is the tick nearest to a time, or a later one.
    pub fn has_reached(&self, time: Time) -> bool {
        self.elapsed.has_reached(time, self.rate())
    }

    pub fn tick(&mut self) {
        self.advance();
        self.show_notices();
    }

    /// Ticks and moves a progress bar on, which makes way for whatever the game prints.
    pub fn tick_beside(&mut self, progress: &ProgressBar) {
        self.advance();
        for notice in self.game.take_notices() {
            progress.suspend(|| output::notice(&notice));
        }
        progress.inc(1);
    }

    fn advance(&mut self) {
        self.elapsed.tick(self.rate());
        let beat = self.player.as_mut().map(|player| player.next(&self.game.state().world.scene));
        self.player.iter_mut().for_each(|player| output::problems(&player.take_problems()));
        self.game.play(&beat.unwrap_or_default());
    }

    fn show_notices(&mut self) {
        for notice in self.game.take_notices() {
            output::notice(&notice);
        }
    }
}
