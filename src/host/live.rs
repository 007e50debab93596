//! A game that follows its files: it starts when they are good, and takes in each save.

#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow::{self, Continue};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::outlets::Outlets;
use super::panel::{Occasion, Panel};
use super::sound::speaker;
use super::timeline::{Timeline, Worked};
use super::watch::{Detection, Load, Watcher};
use super::{Location, Recording};
use crate::diagnostic::Problem;
use crate::engine::{Address, Game, HISTORY_BUDGET, History, Loaded, Loader, Notice, Outset, Player};
use crate::source::Reads;
use crate::world::Input;

/// The beat of a game that has not started.
const WAITING_RATE: f64 = 60.0;

/// What happened in a live game.
pub enum Happening<'a> {
    /// A save was applied, with what it changed and perhaps warnings.
    Applied(&'a str, &'a [Problem]),
    Rejected(&'a [Problem]),
    /// The game logged something, or one of its scripts failed.
    Noticed(&'a Notice),
    /// The game is at a new tick, which may be its first.
    Reached(&'a Game),
}

/// Hears what happens in a live game, and may end it.
pub trait Listener {
    fn hear(&mut self, happening: Happening<'_>) -> ControlFlow<()>;
}

/// What a save does to the running game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    Keep,
    Replay,
    Restart,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Replay => "replay",
            Self::Restart => "restart",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub reload: Mode,
    /// The one switch for all the author's tools in the window: their keys, and the history behind them.
    pub tools: bool,
    pub detection: Detection,
    pub seed: Option<u64>,
    /// End after this many ticks. A game that never starts ends after as long a wait.
    pub ticks: Option<u64>,
    /// Whether saves are read from the user's folder and written there.
    pub keeps_saves: bool,
    /// Says, once, that there is no sound device.
    pub on_silence: fn(&str),
}

pub struct Live {
    /// `None` until the files have been good once.
    pub(super) game: Option<Game>,
    pub(super) timeline: Option<Timeline>,
    pub(super) panel: Panel,
    pub(super) folder: super::Folder,
    /// For the timeline, once the game has begun.
    feeds: (Option<Player>, Option<Recording>),
    loader: Loader,
    watcher: Watcher<Loaded>,
    settings: Settings,
    ticks: u64,
    /// How many of the game's files the watcher knows of.
    followed: usize,
    /// The scene that the watcher follows, with the guests that it must load it with.
    address: Arc<Mutex<Address>>,
    pub(super) outlets: Outlets,
}

impl Live {
    /// Starts from the first load of `scene`, good or not.
    pub fn new(location: &Location, loader: Loader, scene: &str, first: &Loaded, settings: Settings) -> Self {
        let side = loader.clone();
        let address = Arc::new(Mutex::new(Address { path: scene.into(), ..Address::default() }));
        let shared = address.clone();
        let load = move |scene: &str| {
            let guests = shared.lock().unwrap_or_else(PoisonError::into_inner).guests.clone();
            side.load_at(&Address { path: scene.into(), guests })
        };
        let outlets = Outlets::new(location, speaker(settings.on_silence));
        let watcher = Watcher::start(location.folder.clone(), settings.detection, scene, first.reads(), load);
        let (timeline, feeds) = Default::default();
        let mut live = Self {
            game: None,
            timeline,
            feeds,
            panel: Panel::default(),
            folder: location.folder.clone(),
            loader,
            watcher,
            settings,
            ticks: 0,
            followed: 0,
            address,
            outlets,
        };
        live.take_in(first);
        live
    }

    /// Takes the input from a `.play` file while that lasts, and writes all input to another.
    pub fn connect(&mut self, player: Option<Player>, mut recording: Option<Recording>) {
        let Some((game, timeline)) = self.parts() else { return self.feeds = (player, recording) };
        recording.iter_mut().for_each(|recording| recording.begin(game.path(), game.state().world.seed));
        (timeline.player, timeline.recording) = (player, recording);
    }

    pub fn take_recording(&mut self) -> Option<Recording> {
        self.timeline.as_mut()?.recording.take()
    }

    pub(super) fn parts(&mut self) -> Option<(&mut Game, &mut Timeline)> {
        self.game.as_mut().zip(self.timeline.as_mut())
    }

    pub(super) fn has_tools(&self) -> bool {
        self.settings.tools
    }

    pub(super) fn mode(&self) -> Mode {
        self.settings.reload
    }

    pub(super) fn next_mode(&mut self) {
        self.settings.reload = match self.settings.reload {
            Mode::Keep => Mode::Replay,
            Mode::Replay => Mode::Restart,
            Mode::Restart => Mode::Keep,
        };
    }

    pub(super) fn is_paused(&self) -> bool {
        self.timeline.as_ref().is_some_and(Timeline::is_paused)
    }

    pub(super) fn is_running(&self) -> bool {
        self.timeline.as_ref().is_none_or(Timeline::is_running)
    }

    pub(super) fn has_work(&self) -> bool {
        self.timeline.as_ref().is_some_and(Timeline::has_work)
    }

    /// Gives a rewind, a replay or the trails some time, and says whether there was any such work.
    pub(super) fn work(&mut self, deadline: Instant, listener: &mut dyn Listener) -> ControlFlow<(), bool> {
        let Some((game, timeline)) = self.game.as_mut().zip(self.timeline.as_mut()) else {
            return Continue(false);
        };
        self.outlets.hush(timeline.is_paused());
        let failures = match timeline.work(deadline, game) {
            Worked::Arrived(failures) => failures,
            worked => return Continue(matches!(worked, Worked::Some)),
        };
        if readdress(&self.address, game) {
            // The files as they are today: that a past state knows older ones is no save.
            self.watcher.follow(game.path(), self.loader.load_at(&game.address()).reads());
        }
        for notice in &failures {
            if let Notice::Problem(problem) = notice {
                self.panel.add_failure(problem);
            }
            listener.hear(Happening::Noticed(notice))?;
        }
        if self.is_paused() {
            self.report(listener)?;
        }
        Continue(true)
    }

    pub fn has_begun(&self) -> bool {
        self.game.is_some()
    }

    /// Ticks in a second of real time.
    pub(super) fn rate(&self) -> f64 {
        let slowness = self.timeline.as_ref().map_or(1, Timeline::slowness);
        self.game.as_ref().map_or(WAITING_RATE, Game::rate) / f64::from(slowness)
    }

    /// Whether all the ticks that were asked for have been played.
    pub(super) fn is_over(&self) -> bool {
        self.settings.ticks.is_some_and(|most| self.ticks >= most)
    }

    pub(super) fn tick(&mut self, input: &Input, listener: &mut dyn Listener) -> ControlFlow<()> {
        self.ticks += 1;
        if let Some((game, timeline)) = self.parts() {
            timeline.tick(input, game);
        }
        self.report(listener)
    }

    pub(super) fn restart(&mut self, listener: &mut dyn Listener) -> ControlFlow<()> {
        if let Some((game, timeline)) = self.parts().filter(|(_, timeline)| !timeline.is_travelling()) {
            timeline.restart(game);
            self.panel.forget_failures();
        }
        self.report(listener)
    }

    /// Sleeps until the deadline or the next save, and says whether there was one.
    pub(super) fn rest(&mut self, deadline: Instant, listener: &mut dyn Listener) -> ControlFlow<(), bool> {
        // On its way the game may be in any scene, so a save waits until it has arrived.
        if self.timeline.as_ref().is_some_and(Timeline::is_rewinding) {
            return Continue(false);
        }
        let Some(save) = self.watcher.wait(deadline) else { return Continue(false) };
        let starts = save.is_ok() && (!self.has_begun() || self.settings.reload == Mode::Restart);
        let changes = self.game.as_ref().map(|game| game.changes(&save)).unwrap_or_default();
        self.take_in(&save);
        let problems = save.problems();
        listener.hear(if save.is_ok() {
            Happening::Applied(&changes, problems)
        } else {
            Happening::Rejected(problems)
        })?;
        if starts {
            self.report(listener)?;
        }
        Continue(true)
    }

    /// Tells of the tick that the game is at, and of what it has had to say.
    pub(super) fn report(&mut self, listener: &mut dyn Listener) -> ControlFlow<()> {
        let Some(game) = &mut self.game else { return Continue(()) };
        // A script may read a file that no load has named, or go to another scene.
        let files = game.reads().files.len();
        let has_moved = readdress(&self.address, game);
        if std::mem::replace(&mut self.followed, files) != files || has_moved {
            self.watcher.follow(game.path(), game.reads());
        }
        let mut notices = game.take_notices();
        let outcomes: Vec<Problem> =
            notices.iter().filter_map(|notice| self.outlets.carry_out(notice)).collect();
        notices.extend(outcomes.into_iter().map(Notice::Problem));
        for notice in notices {
            if let Notice::Problem(problem) = &notice {
                self.panel.add_failure(problem);
            }
            listener.hear(Happening::Noticed(&notice))?;
        }
        let player = self.timeline.as_mut().and_then(|timeline| timeline.player.as_mut());
        for problem in player.map(Player::take_problems).unwrap_or_default() {
            listener.hear(Happening::Noticed(&Notice::Problem(problem)))?;
        }
        listener.hear(Happening::Reached(game))
    }

    fn take_in(&mut self, loaded: &Loaded) {
        let occasion = if self.has_begun() { Occasion::Rejected } else { Occasion::Broken };
        self.panel.replace(occasion, loaded.problems());
        if !loaded.is_ok() {
            return;
        }
        self.followed = loaded.reads().files.len();
        let Settings { reload, tools, .. } = self.settings;
        match self.parts() {
            Some((game, timeline)) => timeline.take_in(loaded, reload, game),
            None => {
                let saves = if self.settings.keeps_saves {
                    self.outlets.open(loaded, &self.loader)
                } else {
                    Default::default()
                };
                let outset = Outset { seed: self.settings.seed, fresh_seed: fresh_seed(), saves };
                self.game = Game::start_from(self.loader.clone(), loaded, outset);
                self.ticks = 0;
                let budget = if tools || reload == Mode::Replay { HISTORY_BUDGET } else { 0 };
                let history = |game: &Game| History::new(loaded, game.state().outset.clone(), budget);
                self.timeline = self.game.as_ref().map(history).map(Timeline::new);
                let (player, recording) = std::mem::take(&mut self.feeds);
                self.connect(player, recording);
            }
        }
    }
}

/// Notes the scene that a game is in, and says whether that is news.
fn readdress(known: &Mutex<Address>, game: &Game) -> bool {
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    std::mem::replace(&mut *known, game.address()) != *known
}

impl Load for Loaded {
    fn reads(&self) -> &Reads {
        self.reads()
    }

    fn is_ok(&self) -> bool {
        self.is_ok()
    }
}

/// A different number each time, for `seed = random`. It is small enough to type again, and for JSON.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
