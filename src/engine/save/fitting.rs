//! Fits a save to the game as it is now: follows its scenes to their new names, and finds what has no place.

use std::collections::BTreeSet;

use super::losses::{describe, global};
use super::{Save, Survey, Visited};
use crate::scene::{Scene, TravellerSection};
use crate::source::Name;
use crate::world::{Carryover, Records};

impl Save {
    /// Puts each scene's present path in place of the one that it had. Takes out the sections whose scene is gone,
    /// and gives those back: a traveller is lost with its scene, but not the rest of the game.
    pub(in crate::engine) fn follow_renames(&mut self, survey: &mut Survey<'_>) -> Vec<TravellerSection> {
        let mut follow = |path: &mut String| survey.follow(path).map(|now| *path = now.to_string()).is_some();
        follow(&mut self.scene);
        let homeless = self.carryover.guests.extract_if(.., |guest| !follow(&mut guest.home)).collect();
        for file in self.carryover.guests.iter_mut().filter_map(|guest| guest.file.as_mut()) {
            follow(file);
        }
        for earlier in self.scenes.keys().cloned().collect::<Vec<_>>() {
            let mut now = earlier.clone();
            if follow(&mut now)
                && !self.scenes.contains_key(&now)
                && let Some(records) = self.scenes.remove(&earlier)
            {
                self.scenes.insert(now, records);
            }
        }
        homeless
    }
}

impl Survey<'_> {
    /// What a save carries that the game has no use for, beyond the scene that it enters: vars that no scene
    /// declares, and scenes, actors and their vars that are no longer there.
    ///
    /// It goes by names alone, and lists only what is surely missing. Entering a scene finds the rest.
    pub(in crate::engine) fn unused(
        &mut self,
        entered: &Scene,
        carryover: &Carryover,
        visited: &Visited,
        reported: &BTreeSet<String>,
    ) -> BTreeSet<String> {
        let mut unused = BTreeSet::new();
        let is_missing =
            |path: &&String| own_name(path).is_some_and(|name| !entered.by_name.contains_key(&name));
        let gone_here = visited.get(&entered.path).map_or(&[][..], |records| records.gone());
        let gone = gone_here.iter().chain(carryover.travellers.gone());
        unused.extend(gone.filter(is_missing).map(|path| describe(path, None, &entered.path)));

        for (path, records) in visited.iter().filter(|(path, _)| **path != entered.path) {
            if self.follow(path).as_ref() == Some(path) {
                unused.extend(self.unused_in(path, records, entered));
            } else {
                unused.insert(format!("the scene `{path}`"));
            }
        }

        let declared_here: BTreeSet<Name> = entered.globals.iter().map(|(word, _)| word.name).collect();
        let foreign = carryover.vars.keys().filter(|var| !declared_here.contains(&Name::new(var)));
        let (known, mut sought): (Vec<&String>, Vec<&String>) =
            foreign.partition(|var| reported.contains(&global(var)));
        if !sought.is_empty() {
            let homes = carryover.guests.iter().map(|guest| guest.home.clone());
            for scene in homes.chain(visited.keys().map(|path| path.to_string())).chain(self.all_scenes()) {
                let declared = self.declared(&scene);
                sought.retain(|var| !declared.globals.contains(&Name::new(var)));
                if sought.is_empty() {
                    break;
                }
            }
        }
        unused.extend(known.into_iter().chain(sought).map(|var| global(var)));
        unused
    }

    fn unused_in(&mut self, scene: &str, records: &Records, entered: &Scene) -> Vec<String> {
        let (declared, mut unused) = (self.declared(scene), Vec::new());
        if declared.has_errors {
            return unused;
        }
        // A traveller may bring the prototype of a copy along.
        let is_brought =
            |name: Name| !entered.travellers.sections.is_empty() && entered.by_name.contains_key(&name);
        for path in records.gone() {
            if own_name(path).is_some_and(|name| !declared.actors.contains(&name)) {
                unused.push(describe(path, None, scene));
            }
        }
        for actor in records.actors() {
            let Some(name) = own_name(&actor.path) else { continue };
            if !declared.actors.contains(&name) {
                if !(actor.path.contains('#') && is_brought(name)) {
                    unused.push(describe(&actor.path, None, scene));
                }
            } else if !declared.has_map {
                let lost = actor.vars.keys().filter(|var| !declared.vars.contains(&(name, Name::new(var))));
                unused.extend(lost.map(|var| describe(&actor.path, Some(var), scene)));
            }
        }
        unused
    }
}

/// The name of the section that an actor was made from: `pet` for `hero.pet#4`. Nothing for the actors of a map,
/// which only the map can vouch for.
fn own_name(path: &str) -> Option<Name> {
    let last = path.rsplit('.').next().filter(|_| !path.contains('@'))?;
    last.split('#').next().map(Name::new)
}
