//! All that a game's future depends on, as one value that can be cloned and ticked by itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::save::{KEPT_SLOT, LoadedSave, Save, Visited, kept_file};
use super::scene_change::SceneChange;
use super::{Address, Audio, Loaded, Loader, Notice, Reload, audio, window_keys};
use crate::diagnostic::{Diagnostic, Problem};
use crate::scene::Scene;
use crate::script::FileKind;
use crate::source::{Name, Reads, Span};
use crate::world::{Effect, Input, Kept, MissingFile, Request, SaveSlots, SceneEntry, World};

/// The bytes of a game's saves, by slot.
pub type Saves = BTreeMap<Arc<str>, Arc<[u8]>>;

/// All that comes into a game from outside, beside its files and its input. Nothing else comes in later,
/// so this and the input of each tick are a whole recording.
#[derive(Clone, Debug, Default)]
pub struct Outset {
    /// The seed that was asked for, which wins over a scene's.
    pub seed: Option<u64>,
    /// The seed for `seed = random`.
    pub fresh_seed: u64,
    /// What the player had saved when the game began, and the kept file.
    pub saves: Saves,
}

impl Outset {
    fn seed_for(&self, scene: &Scene) -> u64 {
        self.seed.or(scene.seed).unwrap_or(self.fresh_seed)
    }
}

/// All that goes out of a game. Ticks whose outbox is thrown away are silent and write nothing.
#[derive(Debug, Default)]
pub struct Outbox {
    pub notices: Vec<Notice>,
}

/// A game at one tick. A snapshot is a clone.
#[derive(Clone)]
pub struct State {
    pub world: World,
    pub outset: Outset,
    /// What the scene has read, with the files that its scripts have asked for since.
    pub reads: Arc<Reads>,
    /// What the current scene was entered with.
    pub(super) entry: Arc<SceneEntry>,
    pub(super) visited: Visited,
    pub(super) saves: Saves,
    pub(super) loaded_save: Option<Arc<LoadedSave>>,
    /// The saves that could not be restored whole, by their [kept slots](Save::kept_slot).
    pub(super) kept_copies: Saves,
    pub(super) change: Option<Box<SceneChange>>,
    /// The seconds that a dark picture takes to come back.
    pub(super) fade_in: f64,
    /// Whether a script has ended the game. It then stands still until it is started again.
    pub has_quit: bool,
    /// The scene changes since the last tick.
    pub(super) changes_in_a_row: usize,
    /// What has been said in this scene about requests that were not carried out.
    pub(super) refusals: Vec<Vec<Problem>>,
}

impl State {
    /// A game at tick 0. Nothing if the load has errors.
    pub fn start(loaded: &Loaded, outset: Outset, loader: &Loader, out: &mut Outbox) -> Option<Self> {
        let (scene, entry) = (loaded.scene.clone()?, Arc::<SceneEntry>::default());
        let (seed, mut saved, mut saves) =
            (outset.seed_for(&scene), SaveSlots::default(), outset.saves.clone());
        let mut refusals = Vec::new();
        let kept = saves.remove(KEPT_SLOT).map_or(Ok(Kept::default()), |bytes| kept_file::parse(&bytes));
        let kept = kept.map_err(|why| refusals.push(vec![why.problem(KEPT_SLOT)])).unwrap_or_default();
        for (slot, bytes) in &saves {
            match Save::parse(bytes) {
                Ok(_) => saved.put(Name::new(slot), bytes.clone(), Save::vars_in),
                Err(why) => refusals.push(vec![why.problem(slot)]),
            }
        }
        out.notices.extend(refusals.iter().flatten().cloned().map(Notice::Problem));
        let mut state = Self {
            world: World::enter(scene, &loader.registry.steps, seed, &entry, saved, kept),
            reads: Arc::new(loaded.reads().clone()),
            saves,
            loaded_save: None,
            kept_copies: Saves::new(),
            visited: Visited::new(),
            change: None,
            fade_in: 0.0,
            has_quit: false,
            changes_in_a_row: 0,
            outset,
            entry,
            refusals,
        };
        state.resolve_effects(loader, out);
        Some(state)
    }

    /// Lets one tick pass.
    pub fn tick(&mut self, input: &Input, loader: &Loader, out: &mut Outbox) {
        if self.has_quit {
            return;
        }
        if !self.fade() {
            let switched = window_keys::with_f11_as_switch(input, &self.world);
            self.world.step(switched.as_ref().unwrap_or(input));
        }
        self.resolve_effects(loader, out);
    }

    /// What to load for a reload of the current scene.
    pub fn address(&self) -> Address {
        Address { path: self.world.scene.path.clone(), guests: self.world.scene.travellers.sections.clone() }
    }

    /// Applies a load of the current scene between two ticks. One with errors changes nothing, and gives false.
    pub fn apply(&mut self, loaded: &Loaded, mode: Reload, loader: &Loader, out: &mut Outbox) -> bool {
        let Some(scene) = loaded.scene.clone() else { return false };
        let address = self.address();
        if scene.path != address.path || scene.travellers.sections != address.guests {
            // The game has changed scene while the load was made.
            let again = loader.load_at(&address);
            let is_here = again.scene.as_ref().is_some_and(|scene| scene.path == address.path);
            return is_here && self.apply(&again, mode, loader, out);
        }
        self.reads = Arc::new(loaded.reads().clone());
        self.refusals.clear();
        if mode == Reload::Restart {
            self.has_quit = false;
            self.enter(scene, loader);
        } else {
            let seed = self.outset.seed_for(&scene);
            self.world.merge(scene, seed);
        }
        self.resolve_effects(loader, out);
        true
    }

    /// Starts the current scene again, as it was entered.
    pub fn restart(&mut self, loader: &Loader, out: &mut Outbox) {
        self.has_quit = false;
        self.enter(self.world.scene.clone(), loader);
        self.resolve_effects(loader, out);
    }

    /// Begins a scene with [`Self::entry`].
    pub(super) fn enter(&mut self, scene: Arc<Scene>, loader: &Loader) {
        let (saves, kept) = (std::mem::take(self.world.saves_mut()), self.world.kept().clone());
        let seed = self.outset.seed_for(&scene);
        self.world = World::enter(scene, &loader.registry.steps, seed, &self.entry, saves, kept);
        self.change = None;
        self.refusals.clear();
    }

    pub(super) fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        Problem::new(diagnostic, &self.world.scene.sources)
    }

    /// Does what the last tick has asked of the outside, and what any scene that it leads to asks at once.
    fn resolve_effects(&mut self, loader: &Loader, out: &mut Outbox) {
        self.changes_in_a_row = 0;
        let mut requests = Vec::new();
        loop {
            self.supply(&mut requests, loader, out);
            self.world.keep_changed_vars();
            for (request, span) in requests.drain(..) {
                match request {
                    Request::Go(go) => self.go(&go, span, loader, out),
                    Request::Quit => {
                        self.has_quit = true;
                        out.notices.push(Notice::Quit);
                    }
                    Request::Save(slot) => self.save(slot, span, out),
                    Request::Load(slot) => self.load(&slot, span, loader, out),
                    Request::Erase(slot) => self.erase(slot, out),
                    Request::Sound { written, volume, pitch } => {
                        out.notices.extend(Audio::of(&self.world, &written, volume, pitch).map(Notice::Sound))
                    }
                }
            }
            if !self.complete_scene_change(loader, out) {
                return;
            }
        }
    }

    /// Passes on what the world has to say, gives it the files that it wants, and collects its requests.
    fn supply(&mut self, requests: &mut Vec<(Request, Span)>, loader: &Loader, out: &mut Outbox) {
        if let Some(music) = audio::missing_music(&self.world) {
            self.world.effects().want(music);
        }
        while !self.world.effects().is_empty() {
            let (scene, library) = (self.world.scene.clone(), self.world.library.clone());
            let mut wanted = Vec::new();
            for effect in self.world.effects().drain() {
                match effect {
                    Effect::Log(line) => out.notices.push(Notice::Log(line)),
                    Effect::Problem(problem) => {
                        out.notices.push(Notice::Problem(Problem::new(&problem, &scene.sources)))
                    }
                    Effect::Want(file) => wanted.push(file),
                    Effect::Request(request, span) => {
                        if let Request::Sound { written, .. } = &request
                            && library.get(FileKind::Sound, written).is_none()
                        {
                            wanted.push(MissingFile {
                                kind: FileKind::Sound,
                                written: written.clone(),
                                span,
                            });
                        }
                        requests.push((request, span));
                    }
                }
            }
            if !wanted.is_empty() {
                let problems = loader.supply(&mut self.world, &wanted, Arc::make_mut(&mut self.reads));
                out.notices.extend(problems.into_iter().map(Notice::Problem));
                // Each file is asked for once, even if it has come under another name.
                self.world.effects().stop_wanting(&wanted);
            }
        }
    }
}

/// The host replays a game on another thread.
const _: fn(State) -> Box<dyn Send> = |state| Box::new(state);
