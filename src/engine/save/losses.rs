//! Says what a `load` could not restore, and keeps a copy of the save that held it.
//!
//! The invariant: a game never saves over bytes that it has tried to load and could not restore whole, unless a copy
//! of them has gone out first. The copies are part of the [`State`], and the game hands out each one that it has not
//! handed out yet ahead of its other notices. So it holds even when the `load` came in a silent replay.
//!
//! Some losses stay in later saves, as a var that no scene declares and a scene that is not visited again do. Each
//! save lists those as `reported`, so that every run does not say them again and keep one more copy.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::{Save, Visited};
use crate::diagnostic::{Problem, Severity};
use crate::engine::{Notice, Outbox, State};
use crate::scene::TravellerSection;

/// The most losses that one message names.
const MOST_NAMED: usize = 8;

/// The save that a game was last loaded from.
pub struct LoadedSave {
    pub slot: Arc<str>,
    /// The scenes as the save remembers them.
    pub visited: Visited,
    /// The sections whose scene is gone.
    pub homeless: Vec<TravellerSection>,
    /// What it carries that the game has no use for.
    pub unused: BTreeSet<String>,
    /// What of that had been said before it was saved.
    pub reported: BTreeSet<String>,
}

impl State {
    /// Has a copy of these bytes go out before anything else is saved.
    pub(in crate::engine) fn keep_copy(&mut self, slot: &str, bytes: Arc<[u8]>) {
        self.kept_copies.insert(Save::kept_slot(slot, &bytes), bytes);
    }

    /// Comes after each scene change. If the scene was entered from a save, or as a save remembers it, says what
    /// has not been restored.
    pub(in crate::engine) fn report_losses(&mut self, out: &mut Outbox) {
        let mut unrestored = self.world.take_unrestored();
        let Some(save) = self.loaded_save.clone() else { return };
        let (scene, records) = (self.world.scene.clone(), &self.entry.lasting_actors);
        let (mut losses, mut severity) = (Vec::new(), Severity::Warning);
        if self.entry.is_load {
            let is_absent = |guest: &&TravellerSection| !scene.by_path.contains_key(&guest.name());
            for guest in scene.travellers.sections.iter().chain(&save.homeless).filter(is_absent) {
                let path = guest.path.join(".");
                losses.push(describe(&path, None, &guest.home));
                let is_part = |actor: &str| {
                    actor
                        .strip_prefix(&path)
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '#']))
                };
                unrestored.retain(|lost| !is_part(&lost.actor));
                // Without its traveller a game can seldom go on, so the player must see this.
                if guest.file.is_some() {
                    severity = Severity::Error;
                }
            }
            losses.extend(
                unrestored.iter().map(|lost| describe(&lost.actor, lost.member.as_deref(), &scene.path)),
            );
            losses.extend(save.unused.difference(&save.reported).cloned());
        } else if save.visited.get(&scene.path).is_some_and(|saved| Arc::ptr_eq(saved, records)) {
            let own: HashSet<&str> = records.actors().iter().map(|actor| actor.path.as_str()).collect();
            let lost = unrestored.iter().filter(|lost| own.contains(lost.actor.as_str()));
            losses.extend(lost.map(|lost| describe(&lost.actor, lost.member.as_deref(), &scene.path)));
            losses.retain(|loss| !save.unused.contains(loss));
        }
        if !losses.is_empty() {
            let message = format!("this save holds what the game no longer has: {}", listed(losses));
            let help = "the rest is loaded, and a copy of the save is kept; \
                if a scene was renamed, give its `[stage]` the old name as `renamed_from`";
            out.notices.push(Notice::Problem(Problem::in_file(
                severity,
                &Save::file_name(&save.slot),
                &message,
                help,
            )));
            // The game may have saved since, with the scene's records still in it.
            if let Some(latest) = self.saves.get(&save.slot).cloned() {
                self.keep_copy(&save.slot, latest);
            }
        }
    }
}

/// Why a save cannot be loaded at all, when its scene is gone or has errors.
pub fn cannot_enter(slot: &str, scene: &str, is_gone: bool) -> Problem {
    let (why, cure) = match is_gone {
        true => (
            "the game no longer has it",
            "if the scene was renamed, give its `[stage]` the old name as `renamed_from`",
        ),
        false => ("that scene has errors", "mend them, and the next `load` will enter it"),
    };
    let message = format!("this save cannot be loaded: it was made in `{scene}`, and {why}");
    Problem::in_file(
        Severity::Error,
        &Save::file_name(slot),
        &message,
        &format!("a copy of the save is kept; {cure}"),
    )
}

/// An actor, or a member of one, as a message names it. All the copies of an actor read the same.
pub(super) fn describe(actor: &str, member: Option<&str>, scene: &str) -> String {
    if actor.is_empty() {
        return global(member.unwrap_or_default());
    }
    let names: Vec<&str> =
        actor.split('.').filter_map(|name| name.split(['#', '@']).next()).chain(member).collect();
    format!("`{}` in `{scene}`", names.join("."))
}

pub(super) fn global(name: &str) -> String {
    format!("the var `{name}`")
}

fn listed(mut losses: Vec<String>) -> String {
    let mut seen = HashSet::new();
    losses.retain(|loss| seen.insert(loss.clone()));
    let rest = losses.len().saturating_sub(MOST_NAMED);
    losses.truncate(MOST_NAMED);
    if rest == 0 { losses.join(", ") } else { format!("{}, and {rest} more", losses.join(", ")) }
}
