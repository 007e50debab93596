//! A game that follows its files: it starts when they are good, and takes in each edit.

use std::ops::ControlFlow::{self, Break, Continue};

use super::host::{Event, Host};
use super::panel::{Cause, Panel};
use super::session::Session;
use super::timeline::{ReloadMode, Timeline, WorkOutcome};
use crate::diagnostic::Problem;
use crate::engine::{Address, Game, HISTORY_BUDGET, History, Loaded, Loader, Notice, Outset, Playback};
use crate::world::Input;

/// The ticks a second of a game that has not started.
const WAITING_RATE: f64 = 60.0;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub reload: ReloadMode,
    /// The one switch for all the author's tools in the window: their keys, and the history behind them.
    pub tools: bool,
    pub seed: Option<u64>,
    /// End after this many ticks. A game that never starts ends after as long a wait.
    pub ticks: Option<u64>,
}

pub struct LiveGame {
    /// `None` until the files have been good once.
    started: Option<Started>,
    /// For the session, once there is one.
    waiting_playback: Option<Playback>,
    pub(super) panel: Panel,
    pub(super) settings: Settings,
    loader: Loader,
    ticks: u64,
    /// The scene that the host watches, and how many of its files the host knows of.
    watched: Address,
    watched_files: usize,
    /// What a preview has changed. It is told when the whole load has followed.
    previewed: Option<String>,
}

struct Started {
    session: Session,
    timeline: Timeline,
}

impl LiveGame {
    pub(super) fn new(
        loader: Loader,
        scene: &str,
        first: &Loaded,
        settings: Settings,
        host: &mut dyn Host,
    ) -> Self {
        let mut live = Self {
            started: None,
            waiting_playback: None,
            panel: Panel::default(),
            settings,
            loader,
            ticks: 0,
            watched: Address { path: scene.into(), ..Address::default() },
            watched_files: 0,
            previewed: None,
        };
        live.apply(first, host);
        live
    }

    /// Takes the input from a `.play` file while that lasts.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "only the desktop asks"))]
    pub fn set_playback(&mut self, playback: Option<Playback>) {
        match &mut self.started {
            Some(started) => started.session.playback = playback,
            None => self.waiting_playback = playback,
        }
    }

    pub fn game(&self) -> Option<&Game> {
        self.started.as_ref().map(|started| &started.session.game)
    }

    pub fn game_mut(&mut self) -> Option<&mut Game> {
        self.started.as_mut().map(|started| &mut started.session.game)
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        self.started.as_ref().map(|started| &started.timeline)
    }

    pub fn parts(&mut self) -> Option<(&mut Game, &mut Timeline)> {
        self.started.as_mut().map(|started| (&mut started.session.game, &mut started.timeline))
    }

    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "only the desktop asks"))]
    pub fn has_tools(&self) -> bool {
        self.settings.tools
    }

    #[cfg(all(feature = "web", not(feature = "desktop")))]
    pub fn reload_mode(&self) -> ReloadMode {
        self.settings.reload
    }

    pub fn is_paused(&self) -> bool {
        self.timeline().is_some_and(Timeline::is_paused)
    }

    pub fn is_running(&self) -> bool {
        self.timeline().is_none_or(Timeline::is_running)
    }

    /// Whether a rewind, a replay or the trails want the next frame at once.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "only the desktop asks"))]
    pub fn has_work(&self) -> bool {
        self.timeline().is_some_and(Timeline::has_work)
    }

    /// During a rewind the game may be in any scene, so an edit must wait until that has ended.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn can_reload(&self) -> bool {
        !self.timeline().is_some_and(Timeline::is_rewinding)
    }

    /// Ticks in a second of real time.
    pub fn rate(&self) -> f64 {
        match &self.started {
            Some(Started { session, timeline }) => session.game.rate() / f64::from(timeline.slowdown()),
            None => WAITING_RATE,
        }
    }

    /// Whether all the ticks that were asked for have been played.
    pub fn is_over(&self) -> bool {
        self.settings.ticks.is_some_and(|most| self.ticks >= most)
    }

    pub fn tick(&mut self, input: &Input, host: &mut dyn Host) -> ControlFlow<()> {
        self.ticks += 1;
        if let Some(Started { session, timeline }) = &mut self.started {
            timeline.tick(input, session, host);
        }
        self.report(host)
    }

    pub(super) fn restart(&mut self, host: &mut dyn Host) -> ControlFlow<()> {
        if let Some((game, timeline)) = self.parts()
            && !timeline.is_seeking()
        {
            timeline.restart(game, host);
            self.panel.forget_failures();
        }
        self.report(host)
    }

    /// Goes on with a rewind, a replay or the trails until the time is up, and says whether there was such work.
    pub fn work(&mut self, is_time_up: &dyn Fn() -> bool, host: &mut dyn Host) -> ControlFlow<(), bool> {
        let Some((game, timeline)) = self.parts() else { return Continue(false) };
        host.pause_sound(timeline.is_paused());
        let failures = match timeline.work(is_time_up, game) {
            WorkOutcome::Idle => return Continue(false),
            WorkOutcome::Progressed => return Continue(true),
            WorkOutcome::Arrived(failures) => failures,
        };
        let address = game.address();
        if address != self.watched {
            // A past state may know older files than today's, and the host would take that difference for an edit.
            host.watch(&address, self.loader.load_at(&address).reads());
            self.watched = address;
        }
        announce(&failures, &mut self.panel, host)?;
        if self.is_paused() {
            self.report(host)?;
        }
        Continue(true)
    }

    pub(super) fn reload(&mut self, loaded: &Loaded, host: &mut dyn Host) -> ControlFlow<()> {
        let starts = self.started.is_none() || self.settings.reload == ReloadMode::Restart;
        let changes = self.game().map(|game| game.changes(loaded)).unwrap_or_default();
        if loaded.is_preview() {
            // A restart or a replay is not worth doing twice, and a pause compares its trails with those of one save ago.
            if !starts && self.settings.reload == ReloadMode::Keep && !self.is_paused() {
                self.apply(loaded, host);
                self.previewed = Some(changes);
            }
            return Continue(());
        }
        self.apply(loaded, host);
        if !loaded.is_ok() {
            return host.notify(Event::Rejected(loaded.problems()));
        }
        let changes = self.previewed.take().filter(|_| changes.is_empty()).unwrap_or(changes);
        host.notify(Event::Applied(&changes, loaded.problems()))?;
        if starts {
            self.report(host)?;
        }
        Continue(())
    }

    /// Has the host carry out the game's notices, and tells it of those and of the tick that the game is at.
    pub(super) fn report(&mut self, host: &mut dyn Host) -> ControlFlow<()> {
        let Some(Started { session, .. }) = &mut self.started else { return Continue(()) };
        // A script may read a file that no load has named, or change scene.
        let (address, reads) = (session.game.address(), session.game.reads());
        if address != self.watched || reads.files.len() != self.watched_files {
            host.watch(&address, reads);
            self.watched = address;
            self.watched_files = reads.files.len();
        }
        let mut notices = session.game.take_notices();
        let problems: Vec<Problem> = notices.iter().filter_map(|notice| host.carry_out(notice)).collect();
        notices.extend(problems.into_iter().map(Notice::Problem));
        announce(&notices, &mut self.panel, host)?;
        for problem in session.take_input_problems() {
            host.notify(Event::Notice(&Notice::Problem(problem)))?;
        }
        host.notify(Event::Reached(&session.game))?;
        if notices.iter().any(|notice| matches!(notice, Notice::Quit)) { Break(()) } else { Continue(()) }
    }

    /// Shows a load's errors or, if it has none, brings it into the game.
    fn apply(&mut self, loaded: &Loaded, host: &mut dyn Host) {
        let cause = if self.started.is_some() { Cause::EditRejected } else { Cause::CannotStart };
        self.panel.replace(cause, loaded.problems());
        if !loaded.is_ok() {
            return;
        }
        self.watched_files = loaded.reads().files.len();
        match &mut self.started {
            Some(Started { session, timeline }) => {
                timeline.reload(loaded, self.settings.reload, &mut session.game, host)
            }
            None => self.start(loaded, host),
        }
    }

    fn start(&mut self, loaded: &Loaded, host: &mut dyn Host) {
        let Settings { reload, tools, seed, .. } = self.settings;
        let outset =
            Outset { seed, fresh_seed: host.fresh_seed(), saves: host.read_saves(loaded, &self.loader) };
        let Some(game) = Game::start_from(self.loader.clone(), loaded, outset) else { return };
        let budget = if tools || reload == ReloadMode::Replay { HISTORY_BUDGET } else { 0 };
        let timeline = Timeline::new(History::new(loaded, game.state().outset.clone(), budget));
        host.game_started(&game);
        self.ticks = 0;
        self.started = Some(Started { session: Session::new(game, self.waiting_playback.take()), timeline });
    }
}

/// Tells the host of notices, and puts the errors among them on the panel.
fn announce(notices: &[Notice], panel: &mut Panel, host: &mut dyn Host) -> ControlFlow<()> {
    for notice in notices {
        if let Notice::Problem(problem) = notice {
            panel.add_failure(problem);
        }
        host.notify(Event::Notice(notice))?;
    }
    Continue(())
}
