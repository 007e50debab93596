//! Scene changes: `go` with its transition, `save` and `load`.
//!
//! The next scene is loaded and checked as soon as it is asked for, so one with errors leaves the game where it
//! is. The old world then stands still while the picture fades out, and is replaced between two ticks. A
//! transition that shows both scenes at once replaces it straight away, and the new world keeps the old. A `load`
//! is a scene change whose records come from a save.

use std::sync::Arc;

use super::save::{LoadedSave, MOST_SLOTS, SAVE_LIMIT, Save, Survey, Visited, cannot_enter};
use super::{Address, Loaded, Loader, Notice, Outbox, State, go_targets};
use crate::diagnostic::{Diagnostic, Problem, Severity};
use crate::scene::TransitionStyle;
use crate::source::{Name, Reader, Span};
use crate::world::{Go, SceneEntry, Transition, World};

/// The most scene changes with no tick between them.
const MOST_CHANGES_IN_A_ROW: usize = 16;
/// The most seconds in a fade.
const LONGEST_FADE: f64 = 60.0;

/// A scene change that is under way.
#[derive(Clone)]
pub struct SceneChange {
    loaded: Arc<Loaded>,
    entry: SceneEntry,
    visited: Visited,
    style: TransitionStyle,
    /// The ticks that the picture has been fading out for.
    faded: u32,
    /// The ticks that fading out takes.
    fade_out: u32,
    /// The seconds that the picture takes to come back.
    fade_in: f64,
    /// What to say if `at` is not there.
    no_place: Option<Problem>,
    /// The slots of the `save` steps that came after the `go`.
    saves: Vec<Arc<str>>,
}

impl State {
    /// Begins a scene change, unless one is under way or the target cannot be entered.
    pub(super) fn go(&mut self, go: &Go, span: Span, loader: &Loader, out: &mut Outbox) {
        if !self.may_leave(span, out) {
            return;
        }
        let path =
            match go_targets::find(&mut Reader::new(&*loader.files), &self.world.scene, &go.scene, span) {
                Ok(found) => found.path,
                Err(problem) => match self.renamed_since_save(&go.scene, loader) {
                    Some(path) => path,
                    None => return self.refuse(loader.shown(problem, &self.world.scene.sources), out),
                },
            };
        let (mut entry, mut visited) =
            (SceneEntry { at: go.at.clone(), ..SceneEntry::default() }, Visited::new());
        if !go.reset {
            (entry.carryover, entry.traveller_scripts) =
                (self.world.carryover(), self.world.traveller_scripts());
            visited = self.visited_so_far();
        }
        let Some(mut change) = self.prepare(&path, entry, visited, span, loader, out) else {
            return;
        };
        let seconds = go.fade.min(LONGEST_FADE);
        change.style = go.transition;
        if go.transition.shows_both_scenes() {
            change.fade_in = seconds;
        } else {
            change.fade_in = seconds / 2.0;
            change.fade_out = (change.fade_in * self.world.scene.rate).round() as u32;
        }
        let place = go.at.as_ref().zip(change.loaded.scene.as_ref());
        change.no_place =
            place.map(|(at, target)| self.problem(&go_targets::no_such_place(at, span, target)));
        self.change = Some(Box::new(change));
    }

    /// A var in a save may hold the name of a scene to go to, as a checkpoint does.
    fn renamed_since_save(&self, written: &str, loader: &Loader) -> Option<Arc<str>> {
        self.loaded_save.as_ref()?;
        Survey::new(loader, self.world.scene.path.clone()).follow_written(written)
    }

    pub(super) fn load(&mut self, slot: &str, span: Span, loader: &Loader, out: &mut Outbox) {
        // A scene that starts with `load` would otherwise never get going.
        if self.entry.is_load && self.world.tick == 0 || !self.may_leave(span, out) {
            return;
        }
        let Some(bytes) = self.saves.get(slot).cloned() else { return };
        let mut save = match Save::parse(&bytes) {
            Ok(save) => save,
            Err(why) => return self.refuse(vec![why.problem(slot)], out),
        };
        let mut survey = Survey::new(loader, self.world.scene.path.clone());
        let homeless = save.follow_renames(&mut survey);
        let (visited, is_gone) = (save.take_visited(), survey.follow(&save.scene).is_none());
        let entry = SceneEntry { carryover: save.carryover, is_load: true, ..SceneEntry::default() };
        let change =
            if is_gone { None } else { self.prepare(&save.scene, entry, visited, span, loader, out) };
        let Some((scene, change)) = change.and_then(|change| Some((change.loaded.scene.clone()?, change)))
        else {
            self.keep_copy(slot, bytes);
            return self.refuse(vec![cannot_enter(slot, &save.scene, is_gone)], out);
        };
        self.loaded_save = Some(Arc::new(LoadedSave {
            slot: slot.into(),
            visited: change.visited.clone(),
            homeless,
            unused: survey.unused(&scene, &change.entry.carryover, &change.visited, &save.reported),
            reported: save.reported,
        }));
        self.change = Some(Box::new(change));
    }

    /// Saves now, or in the next scene if a scene change is under way.
    pub(super) fn save(&mut self, slot: Arc<str>, span: Span, out: &mut Outbox) {
        if let Some(change) = &mut self.change {
            return change.saves.push(slot);
        }
        let mut save =
            Save::new(&self.world.scene.path.clone(), self.world.carryover(), &self.visited_so_far());
        save.reported = self.loaded_save.as_ref().map(|loaded| loaded.unused.clone()).unwrap_or_default();
        let (message, help) = match save.to_bytes() {
            _ if self.saves.len() >= MOST_SLOTS && !self.saves.contains_key(&slot) => {
                (format!("this passes the limit of {MOST_SLOTS} slots"), "save to one that is in use")
            }
            None => (
                format!(
                    "the save is over the limit of {} MiB, or of 60 records one inside another",
                    SAVE_LIMIT >> 20
                ),
                "make fewer actors persistent, and keep tables under `[vars.const]`",
            ),
            Some(bytes) => {
                self.keep_save(slot.clone(), bytes.clone());
                return out.notices.push(Notice::Saved { slot, bytes });
            }
        };
        self.refuse(vec![self.problem(&Diagnostic::error(span, message).help(help))], out);
    }

    pub(super) fn keep_save(&mut self, slot: Arc<str>, bytes: Arc<[u8]>) {
        self.world.saves_mut().put(Name::new(&slot), bytes.clone(), Save::vars_in);
        self.saves.insert(slot, bytes);
    }

    /// Removes a save, and one that waits for the next scene.
    pub(super) fn erase(&mut self, slot: Arc<str>, out: &mut Outbox) {
        if let Some(change) = &mut self.change {
            change.saves.retain(|waiting| *waiting != slot);
        }
        self.world.saves_mut().remove(Name::new(&slot));
        if self.saves.remove(&slot).is_some() {
            out.notices.push(Notice::Erased { slot });
        }
    }

    /// Lets a tick of a fade pass, and says whether the world stands still for it.
    pub(super) fn fade(&mut self) -> bool {
        let (rate, transition) = (self.world.scene.rate, &mut self.world.transition);
        let Some(change) = &mut self.change else {
            transition.cover -= 1.0 / (self.fade_in * rate).round().max(1.0);
            if transition.cover < 1e-9 {
                *transition = Transition::default();
            }
            return false;
        };
        if transition.style != change.style {
            *transition = Transition { style: change.style, ..Transition::default() };
        }
        change.faded += 1;
        transition.cover = transition.cover.max(f64::from(change.faded) / f64::from(change.fade_out));
        self.world.stand_still();
        true
    }

    /// Enters the next scene if its time has come, and says whether it has.
    pub(super) fn complete_scene_change(&mut self, loader: &Loader, out: &mut Outbox) -> bool {
        let Some(change) = self.change.take_if(|change| change.faded >= change.fade_out) else {
            return false;
        };
        let SceneChange { loaded, mut entry, visited, .. } = *change;
        let Some(scene) = loaded.scene.clone() else { return false };
        entry.before = self.world.game_clock();
        entry.lasting_actors = visited.get(&scene.path).cloned().unwrap_or_default();
        let begun = if change.fade_out > 0 {
            Some(Transition { style: change.style, cover: 1.0, previous: None })
        } else if change.style.shows_both_scenes() && change.fade_in > 0.0 {
            Some(Transition::from_scene(change.style, &self.world))
        } else {
            None
        };
        (self.entry, self.visited) = (Arc::new(entry), visited);
        // A change with no transition lets one that is under way go on.
        self.fade_in = if begun.is_some() { change.fade_in } else { self.fade_in };
        let transition = begun.unwrap_or_else(|| self.world.transition.clone());
        self.reads = Arc::new(loaded.reads().clone());
        self.enter(scene, loader);
        self.world.transition = transition;
        self.changes_in_a_row += 1;
        self.report_losses(out);
        let is_lost =
            |world: &World| self.entry.at.as_ref().is_some_and(|at| world.place_named(at).is_none());
        out.notices.extend(change.no_place.filter(|_| is_lost(&self.world)).map(Notice::Problem));
        let span = self.world.definition(crate::world::ROOT).word.span;
        change.saves.into_iter().for_each(|slot| self.save(slot, span, out));
        true
    }

    fn may_leave(&mut self, span: Span, out: &mut Outbox) -> bool {
        if self.change.is_none() && self.changes_in_a_row >= MOST_CHANGES_IN_A_ROW {
            let message = format!(
                "this passes the limit of {MOST_CHANGES_IN_A_ROW} changes of scene with no time between"
            );
            let problem =
                Diagnostic::error(span, message).help("let the scene wait first: `wait(1t), go(…)`");
            self.refuse(vec![self.problem(&problem)], out);
        }
        self.change.is_none() && self.changes_in_a_row < MOST_CHANGES_IN_A_ROW
    }

    /// Loads a scene with the travellers. One with errors is reported.
    fn prepare(
        &mut self,
        path: &str,
        entry: SceneEntry,
        visited: Visited,
        span: Span,
        loader: &Loader,
        out: &mut Outbox,
    ) -> Option<SceneChange> {
        let loaded =
            loader.load_at(&Address { path: path.into(), guests: entry.carryover.guests.clone().into() });
        if !loaded.is_ok() {
            let problem = Diagnostic::warning(span, format!("`{path}` has errors, so the game stays here"));
            let problem = problem.help("mend them; the next try will enter it");
            let warning = loader.shown(problem, &self.world.scene.sources);
            let errors = loaded.problems().iter().filter(|problem| problem.severity() == Severity::Error);
            self.refuse(errors.cloned().chain(warning).collect(), out);
            return None;
        }
        let (loaded, saves) = (Arc::new(loaded), Vec::new());
        Some(SceneChange {
            loaded,
            entry,
            visited,
            style: TransitionStyle::Fade,
            faded: 0,
            fade_out: 0,
            fade_in: 0.0,
            no_place: None,
            saves,
        })
    }

    /// What all scenes remember, this one included.
    fn visited_so_far(&mut self) -> Visited {
        let (mut visited, lasting_actors) = (self.visited.clone(), self.world.lasting_actors());
        match lasting_actors.is_empty() {
            true => visited.remove(&self.world.scene.path),
            false => visited.insert(self.world.scene.path.clone(), Arc::new(lasting_actors)),
        };
        visited
    }

    /// Says why a request was not carried out, but not every time that a script asks again.
    fn refuse(&mut self, problems: Vec<Problem>, out: &mut Outbox) {
        const MOST_REMEMBERED: usize = 64;
        if !self.refusals.contains(&problems) && self.refusals.len() < MOST_REMEMBERED {
            out.notices.extend(problems.iter().cloned().map(Notice::Problem));
            self.refusals.push(problems);
        }
    }
}
