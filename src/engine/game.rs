//! A running game.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::save::{KEPT_SLOT, kept_file};
use super::{Address, Audio, Loaded, Loader, Outbox, Outset, Registry, Save, State, TickInput, audio};
use crate::diagnostic::{Problem, Problems, Severity};
use crate::math::{Rect, Vec2};
use crate::render::{Alone, DrawList, Frame, Renderer};
use crate::source::{Files, Reads};
use crate::view::{self, View};
use crate::world::{Input, Kept};

/// What a running game does with edited files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reload {
    /// Goes on, with only what the edit touched changed.
    #[default]
    Keep,
    /// Starts the scene again.
    Restart,
}

/// Something that a game has to tell the program that runs it. See [`Game::take_notices`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// A line from `log(…)`.
    Log(String),
    /// A warning about the files, or the reason why a script has stopped.
    Problem(Problem),
    /// A script has removed a save with `erase`. A program that stores saves removes it too.
    #[non_exhaustive]
    Erased {
        /// Empty for a plain `erase`.
        slot: Arc<str>,
    },
    /// A sound to play once.
    Sound(Audio),
    /// The music has changed. If it has the same [bytes](Audio::bytes) as before, it plays on.
    #[non_exhaustive]
    Music {
        /// What to loop from now on, if anything.
        audio: Option<Audio>,
        /// The seconds that the change takes.
        fade: f64,
    },
    /// The game has saved, to memory. A program that keeps the bytes hands them to [`Game::restore_save`].
    ///
    /// A save that could not be restored whole comes back unchanged, before anything is saved over it, under a slot
    /// of its own: the old slot, `~kept-` and a hash. A program that stores saves by slot so keeps it too.
    ///
    /// The values of `[vars.kept]` and the player's options come the same way, under the slot `~kept`, each time that
    /// they have changed. That may be in every tick, so store the latest now and then, and at the end.
    #[non_exhaustive]
    Saved {
        /// Empty for a plain `save`.
        slot: Arc<str>,
        /// The save, as JSON.
        bytes: Arc<[u8]>,
    },
    /// A script has ended the game with `quit`. Further ticks change nothing, until it is [restarted](Game::restart).
    Quit,
}

/// A running game: a scene and its state.
///
/// It reads no clock and starts no thread. The program calls [`tick`](Self::tick) [`rate`](Self::rate) times a
/// second, [`take_notices`](Self::take_notices) after that, and [`draw`](Self::draw) when it wants a picture.
///
/// ```
/// use paperstage::{Game, Input, MemoryFiles, Registry};
///
/// let files = MemoryFiles::new().with("ball.txt", "[ball]\nshape = circle\nscript = right(60, for=1s)");
/// let mut game = Game::load(files, "ball.txt", Registry::new())?;
/// for _ in 0..30 {
///     game.tick(&Input::default());
/// }
/// assert!(game.state_json().contains(r#""x":30.0"#));
/// # Ok::<(), paperstage::Problems>(())
/// ```
pub struct Game {
    loader: Loader,
    state: State,
    out: Outbox,
    /// The music that was last announced.
    music: (Option<Audio>, f64),
    /// The slots of the kept copies of saves that have been handed out.
    handed_out: BTreeSet<Arc<str>>,
    /// The kept values that were last handed out, or that came in.
    kept: Kept,
    is_kept_too_large: bool,
    /// Whether it has been said that a frame is over the limit.
    was_overfull: bool,
    view: View,
    list: DrawList,
    renderer: Renderer,
}

impl Game {
    /// Starts the scene at `path` among these files, or gives all that is wrong with it.
    /// Mere warnings are its first [notices](Self::take_notices).
    ///
    /// The library has no source of chance, so `seed = random` is 0 until [`Self::restart_with_seed`].
    pub fn load(files: impl Files + 'static, path: &str, registry: Registry) -> Result<Self, Problems> {
        let loader = Loader::new(Arc::new(files), registry);
        let loaded = loader.load(path);
        let mut game =
            Self::start(loader, &loaded, None, 0).ok_or_else(|| Problems(loaded.problems().to_vec()))?;
        game.out.notices.splice(0..0, loaded.problems().iter().cloned().map(Notice::Problem));
        Ok(game)
    }

    /// Nothing if the load has errors. `seed` wins over the scene's; `fresh_seed` serves `seed = random`.
    pub(crate) fn start(loader: Loader, loaded: &Loaded, seed: Option<u64>, fresh_seed: u64) -> Option<Self> {
        Self::start_from(loader, loaded, Outset { seed, fresh_seed, ..Outset::default() })
    }

    pub(crate) fn start_from(loader: Loader, loaded: &Loaded, outset: Outset) -> Option<Self> {
        let (mut out, view, list, renderer) = Default::default();
        let kept = outset.saves.get(KEPT_SLOT).and_then(|bytes| kept_file::parse(bytes).ok());
        let state = State::start(loaded, outset, &loader, &mut out)?;
        Some(Self {
            loader,
            state,
            out,
            music: (None, 0.0),
            handed_out: BTreeSet::new(),
            kept: kept.unwrap_or_default(),
            is_kept_too_large: false,
            was_overfull: false,
            view,
            list,
            renderer,
        })
    }

    /// Lets one tick pass.
    pub fn tick(&mut self, input: &Input) {
        self.state.tick(input, &self.loader, &mut self.out);
    }

    pub(crate) fn play(&mut self, input: &TickInput) {
        if input.restarts { self.restart() } else { self.tick(&input.input) }
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    /// For moving the game through time in silence.
    pub(crate) fn parts(&mut self) -> (&mut State, &Loader) {
        (&mut self.state, &self.loader)
    }

    pub(crate) fn loader(&self) -> &Loader {
        &self.loader
    }

    /// Reads the game's files again and applies them, or gives their errors and changes nothing.
    pub fn reload(&mut self, mode: Reload) -> Result<(), Problems> {
        let loaded = self.loader.load_at(&self.address());
        if !self.apply(&loaded, mode) {
            return Err(Problems(loaded.problems().to_vec()));
        }
        self.out.notices.extend(loaded.problems().iter().cloned().map(Notice::Problem));
        Ok(())
    }

    /// Applies a load between two ticks. One with errors changes nothing, and gives false.
    pub(crate) fn apply(&mut self, loaded: &Loaded, mode: Reload) -> bool {
        self.state.apply(loaded, mode, &self.loader, &mut self.out)
    }

    /// Starts the current scene again, as it was entered.
    pub fn restart(&mut self) {
        self.state.restart(&self.loader, &mut self.out);
    }

    /// Starts the scene again with a seed that wins over its own from now on.
    pub fn restart_with_seed(&mut self, seed: u64) {
        self.state.outset.seed = Some(seed);
        self.restart();
    }

    /// What the game has had to tell since the last call. Notices pile up until they are taken.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        // The music follows from the state, so it is right after a rewind too.
        let (audio, fade) = audio::music(&self.state.world);
        if audio != self.music.0 {
            let fade = if audio.is_none() { fade.max(self.music.1) } else { fade };
            self.out.notices.push(Notice::Music { audio: audio.clone(), fade });
        }
        self.music = (audio, fade);
        // So do the copies of saves, which go ahead of whatever is saved over them.
        let copies =
            self.state.kept_copies.iter().filter(|(slot, _)| self.handed_out.insert(Arc::clone(slot)));
        let copies = copies.map(|(slot, bytes)| Notice::Saved { slot: slot.clone(), bytes: bytes.clone() });
        self.out.notices.splice(0..0, copies);
        self.hand_out_kept();
        std::mem::take(&mut self.out.notices)
    }

    /// The kept values follow from the state too. They go ahead of a `quit`, at which a program may stop listening.
    fn hand_out_kept(&mut self) {
        let kept = self.state.world.kept();
        let has_changed = *kept != self.kept;
        self.kept = kept.clone();
        if !has_changed {
            return;
        }
        let bytes = kept_file::to_bytes(kept);
        let was_too_large = std::mem::replace(&mut self.is_kept_too_large, bytes.is_none());
        if let Some(bytes) = bytes {
            self.out.notices.insert(0, Notice::Saved { slot: KEPT_SLOT.into(), bytes });
        } else if !was_too_large {
            let message = "the kept values are over the limit of 16 MiB, or of 60 records one inside another";
            let help = "they are not stored until they are smaller; a playthrough belongs under `[vars]`";
            let problem = Problem::in_file(Severity::Error, &Save::file_name(KEPT_SLOT), message, help);
            self.out.notices.push(Notice::Problem(problem));
        }
    }

    /// Gives the game a save from an earlier run, for `load` and `saved`, or says why it cannot be used.
    ///
    /// One that cannot be used comes back as a [kept copy](Notice::Saved). The slot of such a copy is passed over
    /// here; to try a copy again, give its bytes under an ordinary slot.
    ///
    /// Give the kept values, whose slot is `~kept`, before the first tick: the scene then starts again with them.
    pub fn restore_save(&mut self, slot: &str, bytes: &[u8]) -> Result<(), Problems> {
        if Save::original_slot(slot).is_some() {
            return Ok(());
        }
        if let Err(why) = Save::check(slot, bytes) {
            self.state.keep_copy(slot, bytes.into());
            return Err(Problems(vec![why.problem(slot)]));
        }
        if slot == KEPT_SLOT {
            self.restore_kept(kept_file::parse(bytes).unwrap_or_default());
        } else {
            self.state.keep_save(crate::source::fold(slot).into(), bytes.into());
        }
        Ok(())
    }

    fn restore_kept(&mut self, kept: Kept) {
        self.kept = kept.clone();
        self.state.world.restore_kept(kept);
        if self.state.world.game_clock().0 == 0 {
            // What the first start has logged and played, it did with other values.
            self.out.notices.retain(|notice| !matches!(notice, Notice::Log(_) | Notice::Sound(_)));
            self.restart();
        }
    }

    /// What to load for a reload of the current scene.
    pub(crate) fn address(&self) -> Address {
        self.state.address()
    }

    /// The state as one line of JSON, as `paperstage trace` prints it. Later releases may add fields.
    pub fn state_json(&self) -> String {
        self.state.world.state_json()
    }

    /// Ticks a second. It may differ after any tick or reload, as the frame's size may.
    pub fn rate(&self) -> f64 {
        self.state.world.scene.rate
    }

    /// Draws the present state on the calling thread, one pixel to a pixel of the stage.
    pub fn draw(&mut self) -> &Frame {
        let mut list = std::mem::take(&mut self.list);
        self.fill(&mut list, 1.0);
        self.list = list;
        self.renderer.draw(&self.list, &Alone)
    }

    /// The place on the stage that a pixel of the frame shows, before any camera, for [`Input::point_at`].
    /// The two differ by the margin round a scene that has no `[stage]`.
    pub fn to_stage(&self, pixel: Vec2) -> Vec2 {
        pixel + self.shown().min
    }

    /// Starts or stops drawing hitboxes and points over each frame.
    pub(crate) fn toggle_hitboxes(&mut self) {
        self.view.shows_hitboxes ^= true;
    }

    /// Begins a list and fills it, at `scale` pixels to a pixel of the stage.
    pub(crate) fn fill(&mut self, list: &mut DrawList, scale: f64) {
        self.view.fill(&self.state.world, &self.loader.registry.models, list, scale);
        let (message, help) = if list.is_overfull() {
            (
                "the actors of one frame cover more than the limit of 4,000,000,000 pixels",
                "those past it are not drawn; make them fewer or smaller",
            )
        } else if list.is_nested_too_deep() {
            (
                "effects, masks and turned clips lie more than the limit of 16 deep",
                "those past it are not drawn; give `flatten` and effects to fewer of the groups",
            )
        } else if let Some(problem) = self.view.lighting.problem() {
            problem
        } else if list.lacks_effects() {
            (
                "the blurs, glows, shadows and outlines of one frame are over the limit of 64,000,000 pixels",
                "actors past it are not drawn; give the effect to their parent, once for all of them",
            )
        } else if list.lacks_texts() {
            (
                "the texts of one frame are over the limit of 64,000,000 pixels",
                "those past it are not drawn; lower their `font_size`, or drop the `outline`, which counts four times",
            )
        } else {
            return;
        };
        if !std::mem::replace(&mut self.was_overfull, true) {
            let problem = Problem::in_file(Severity::Error, self.path(), message, help);
            self.out.notices.push(Notice::Problem(problem));
        }
    }

    /// The part of the stage's plane that a frame shows. A sketch's starts above and left of (0, 0).
    pub(crate) fn shown(&self) -> Rect {
        view::shown(&self.state.world)
    }

    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub(crate) fn view_size(&self) -> Vec2 {
        self.shown().size()
    }

    /// The stage's `title`, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.state.world.stage_settings().title.as_deref()
    }

    /// The stage's `zoom`, if it has one.
    #[cfg(feature = "desktop")]
    pub(crate) fn zoom(&self) -> Option<f64> {
        self.state.world.stage_settings().window_zoom
    }

    /// The file of the scene that is playing, from the game's root.
    pub(crate) fn path(&self) -> &str {
        &self.state.world.scene.path
    }

    pub(super) fn world(&self) -> &crate::world::World {
        &self.state.world
    }

    pub(crate) fn actor_count(&self) -> usize {
        self.state.world.actor_count()
    }

    /// What the scene has read, with the files that its scripts have asked for since.
    pub(crate) fn reads(&self) -> &Reads {
        &self.state.reads
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Game").field("scene", &self.path()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hitboxes_and_points_are_drawn_on_request() {
        let scene = "[stage]\nsize = 100, 100\n[wall]\nposition = 20, 20\nhitbox = box(20, 20)\nsolid = true\n\
         [hero]\nposition = 70, 70\nflip = x\nhitbox = circle(10)\nbody = true\npoint.hand = 20, 0";
        let files = crate::source::MemoryFiles::new().with("main.txt", scene);
        let mut game = Game::load(files, "main.txt", Registry::new()).unwrap();
        let probe = |game: &mut Game| {
            let pixels = game.draw().pixels();
            [(10, 20), (20, 20), (50, 70), (90, 70)].map(|(x, y)| pixels[y * 100 + x] & 0xff_ffff)
        };
        assert_eq!(probe(&mut game), [0; 4]);
        game.toggle_hitboxes();
        assert_eq!(probe(&mut game), [0xff_0000, 0, 0xff_00ff, 0]);
    }
}
