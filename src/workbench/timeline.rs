//! Moves a live game through time: pause, slow motion, rewinding, replays and the trails of a pause.
//!
//! A rewind, a replay and the trails may each need thousands of ticks. Asking for one only sets a target, and
//! [`Timeline::work`] goes toward it for a slice of each frame. So the window keeps answering, and a newer request
//! replaces an older one that has not been reached.

use std::sync::Arc;

use super::host::Host;
use super::session::Session;
use crate::engine::{
    Game, History, InputChange, Loaded, Notice, Outbox, Reload, State, TickInput, TrailBuilder, Trails,
};
use crate::script::Button;
use crate::world::Input;

/// The speeds that slow motion goes through, as divisors.
const SLOWDOWNS: [u32; 4] = [1, 2, 4, 10];

/// What an edit does to the running game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReloadMode {
    /// It goes on, with only what the edit touched changed.
    Keep,
    /// All the input so far is played again under the new files.
    Replay,
    Restart,
}

impl ReloadMode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Keep => "keep",
            Self::Replay => "replay",
            Self::Restart => "restart",
        }
    }

    /// The mode that the tool's key switches to.
    pub fn next(self) -> Self {
        match self {
            Self::Keep => Self::Replay,
            Self::Replay => Self::Restart,
            Self::Restart => Self::Keep,
        }
    }
}

/// The recorded input on its way through new files. The game as it was stays until that is done.
struct Replay {
    history: History,
    state: State,
    goal: u64,
    /// The scripts that have failed on the way.
    failures: Vec<Notice>,
}

/// What a slice of work has come to.
pub enum WorkOutcome {
    Idle,
    /// There is something new to draw.
    Progressed,
    /// The game is at another moment, or under other files. Scripts may have failed on the way.
    Arrived(Vec<Notice>),
}

pub struct Timeline {
    pub history: History,
    is_paused: bool,
    /// An index into [`SLOWDOWNS`].
    slowdown: usize,
    /// The moment that a rewind is on its way to.
    goal: Option<u64>,
    replay: Option<Replay>,
    /// What the devices gave for the last tick. `None` after a pause, during which the game missed their changes.
    last_devices: Option<TickInput>,
    /// The identity of the selected actor, which outlasts a rewind or a replay.
    selected: Option<u64>,
    trail_builder: Option<TrailBuilder>,
    /// One that a save has overtaken. It is finished first, and gives the old trails.
    old_trail_builder: Option<TrailBuilder>,
    /// The paths round this pause, and those from before its last save.
    pub trails: Option<Trails>,
    pub old_trails: Option<Trails>,
}

impl Timeline {
    pub fn new(history: History) -> Self {
        Self {
            history,
            is_paused: false,
            slowdown: 0,
            goal: None,
            replay: None,
            last_devices: Some(TickInput::default()),
            selected: None,
            trail_builder: None,
            old_trail_builder: None,
            trails: None,
            old_trails: None,
        }
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Whether the clock's ticks are to be played.
    pub fn is_running(&self) -> bool {
        !self.is_paused && !self.is_seeking()
    }

    /// Whether the game is on its way to a moment, by a rewind or a replay.
    pub fn is_seeking(&self) -> bool {
        self.goal.is_some() || self.replay.is_some()
    }

    pub fn is_rewinding(&self) -> bool {
        self.goal.is_some()
    }

    pub fn has_work(&self) -> bool {
        self.is_seeking() || self.trail_builder.is_some()
    }

    /// How many times slower than real time the game plays.
    pub fn slowdown(&self) -> u32 {
        SLOWDOWNS[self.slowdown]
    }

    /// The moment that the game is at, or on its way to.
    pub fn target(&self) -> u64 {
        self.replay.as_ref().map(|replay| replay.goal).or(self.goal).unwrap_or(self.history.now())
    }

    /// The moment that a replay has come to.
    pub fn replayed(&self) -> Option<u64> {
        self.replay.as_ref().map(|replay| replay.history.now())
    }

    pub fn selected(&self) -> Option<u64> {
        self.selected
    }

    pub fn select(&mut self, identity: Option<u64>, game: &Game) {
        self.selected = identity;
        self.restart_trails(game);
    }

    pub fn slow_down(&mut self) {
        self.slowdown = (self.slowdown + 1) % SLOWDOWNS.len();
    }

    pub fn set_paused(&mut self, is_paused: bool, game: &Game) {
        if self.is_paused != is_paused {
            self.is_paused = is_paused;
            self.last_devices = None;
            self.trails = None;
            self.old_trails = None;
            self.old_trail_builder = None;
            self.restart_trails(game);
        }
    }

    /// Pauses, and sets out for the nearest moment that can be reached.
    pub fn seek(&mut self, moment: u64, game: &Game) {
        self.set_paused(true, game);
        let moment = moment.clamp(*self.history.span().start(), *self.history.span().end());
        if let Some(replay) = &mut self.replay {
            replay.goal = moment;
        } else if self.goal.is_some() || moment != self.history.now() {
            self.goal = Some(moment);
        }
    }

    /// Plays a tick with what the devices give, or the `.play` file while that has lines left.
    pub fn tick(&mut self, devices: &Input, session: &mut Session, host: &mut dyn Host) {
        let input = self.next_input(devices);
        session.playback.take_if(|playback| playback.is_over() || self.history.is_in_past());
        session.tick_through(input, |input, game| self.play(input, game, host));
    }

    /// The game's input follows from its own last one, by what has changed on the devices. So a button that a
    /// `.play` file has left down stays down when the player takes over.
    fn next_input(&mut self, devices: &Input) -> TickInput {
        let mut input = self.history.last().next();
        let now = TickInput { input: *devices, restarts: false };
        match self.last_devices.replace(now) {
            Some(before) if !self.is_paused => now.changes(&before).for_each(|change| input.apply(change)),
            _ => catch_up(&mut input, devices, !self.is_paused),
        }
        input
    }

    pub fn restart(&mut self, game: &mut Game, host: &mut dyn Host) {
        self.play(&TickInput { restarts: true, ..self.history.last().next() }, game, host);
    }

    /// Takes in a good load of the current scene. A replay that cannot be made is a `keep`.
    pub fn reload(&mut self, loaded: &Loaded, mode: ReloadMode, game: &mut Game, host: &mut dyn Host) {
        self.old_trails = self.trails.take().or(self.old_trails.take());
        self.old_trail_builder = self.trail_builder.take().or(self.old_trail_builder.take());
        // A replay that is under way holds earlier edits, which no other mode would bring in.
        let wants_replay = mode == ReloadMode::Replay || self.replay.is_some();
        let is_replaying = wants_replay && self.begin_replay(loaded, game);
        if !is_replaying {
            if mode == ReloadMode::Restart {
                self.record(&TickInput { restarts: true, ..self.history.last().next() }, game, host);
                self.history.edit(loaded, Reload::Restart, game);
            } else {
                self.history.edit(loaded, Reload::Keep, game);
            }
        }
        self.restart_trails(game);
    }

    /// Works for at least a tick, and then until the time is up or the game has arrived somewhere.
    pub fn work(&mut self, is_time_up: &dyn Fn() -> bool, game: &mut Game) -> WorkOutcome {
        if !self.has_work() {
            return WorkOutcome::Idle;
        }
        loop {
            if let Some(failures) = self.work_a_tick(game) {
                self.restart_trails(game);
                return WorkOutcome::Arrived(failures);
            }
            if !self.has_work() || is_time_up() {
                return WorkOutcome::Progressed;
            }
        }
    }

    /// If the game arrives with this tick, gives the scripts that have failed on the way.
    fn work_a_tick(&mut self, game: &mut Game) -> Option<Vec<Notice>> {
        let ((state, loader), mut out) = (game.parts(), Outbox::default());
        if let Some(replay) = &mut self.replay {
            let is_done = replay.history.approach(replay.goal, &mut replay.state, loader, &mut out);
            replay.failures.extend(failures(out));
            if is_done && let Some(replay) = self.replay.take() {
                self.history = replay.history;
                *state = replay.state;
                return Some(replay.failures);
            }
        } else if let Some(goal) = self.goal {
            if self.history.approach(goal, state, loader, &mut out) {
                self.goal = None;
                return Some(Vec::new());
            }
        } else if let Some(builder) = &mut self.old_trail_builder {
            if builder.advance(loader) {
                self.old_trails = self.old_trail_builder.take().map(TrailBuilder::into_trails);
            }
        } else if let Some(builder) = &mut self.trail_builder
            && builder.advance(loader)
        {
            self.trails = self.trail_builder.take().map(TrailBuilder::into_trails);
        }
        None
    }

    fn begin_replay(&mut self, loaded: &Loaded, game: &Game) -> bool {
        let (goal, loader, mut out) = (self.target(), game.loader(), Outbox::default());
        // A load of the first scene will not do if it holds persistent actors that have come back to it.
        let is_first = self.history.first_path() == game.path() && game.address().guests.is_empty();
        let other = (!is_first).then(|| loader.load(self.history.first_path()));
        // An earlier replay is dropped first, so that there are never three histories.
        self.replay = None;
        let Some((history, state)) =
            self.history.replay_under(other.as_ref().unwrap_or(loaded), loader, &mut out)
        else {
            return false;
        };
        self.replay = Some(Replay { history, state, goal, failures: failures(out).collect() });
        self.goal = None;
        true
    }

    fn play(&mut self, input: &TickInput, game: &mut Game, host: &mut dyn Host) {
        if self.history.is_in_past() {
            self.refresh(game);
        }
        self.record(input, game, host);
        self.history.play(input, game);
        self.restart_trails(game);
    }

    /// A new history goes on under the files of today, which a past state may not have seen.
    fn refresh(&mut self, game: &mut Game) {
        let loaded = game.loader().load_at(&game.address());
        if loaded
            .reads()
            .files
            .iter()
            .any(|(path, fingerprint)| game.reads().files.get(path) != Some(fingerprint))
        {
            self.history.edit(&loaded, Reload::Keep, game);
        }
    }

    fn record(&self, input: &TickInput, game: &Game, host: &mut dyn Host) {
        host.record(self.history.now(), input, self.history.last(), &game.state().world.scene);
    }

    /// Every pause is traced, selection or not: once a save has come, the old paths can no longer be had.
    fn restart_trails(&mut self, game: &Game) {
        self.trail_builder = (self.is_paused && !self.is_seeking()).then(|| {
            let selected = self.selected;
            let trails = Trails::new(Arc::new(move |world, slot| selected == Some(world.identity(slot))));
            let follows_a_save = self.old_trails.is_some() || self.old_trail_builder.is_some();
            TrailBuilder::new(&self.history, game.state(), trails, follows_a_save)
        });
    }
}

fn failures(out: Outbox) -> impl Iterator<Item = Notice> {
    out.notices.into_iter().filter(|notice| matches!(notice, Notice::Problem(_)))
}

/// Makes the game's input hold what the devices hold. During a pause the mouse belongs to the tools.
fn catch_up(input: &mut TickInput, devices: &Input, with_mouse: bool) {
    for button in Button::all().filter(|button| with_mouse || !button.name().starts_with("mouse.")) {
        if devices.held(button) || devices.pressed(button) {
            input.apply(InputChange::Press(button));
        }
        if !devices.held(button) {
            input.apply(InputChange::Release(button));
        }
    }
    input.apply(InputChange::Tilt(devices.stick()));
    if with_mouse {
        input.apply(InputChange::Point(devices.mouse()));
    }
}
