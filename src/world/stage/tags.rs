//! The actors that have each tag.
//!
//! Any change to the tree outdates every list. Most games then ask for a few tags, and a walk over the tree for each
//! is the cheapest way to find those. A game that asks for thousands would walk the tree thousands of times. So after
//! a few walks, one more lists every tag at once, and the rest of the questions cost nothing.

use std::sync::Arc;

use super::Stage;
use super::actors::{ROOT, Slot};
use crate::script::ActorId;
use crate::source::{Name, NameMap};

/// How many tags are looked for singly. Listing all of them costs about as much.
const MOST_WALKS: usize = 8;
/// Tags made up at run time must not pile up. This many lists are kept for their memory.
const MOST_SPARE_LISTS: usize = 1024;

/// Some actors in tree order. It is shared, so that its reader may change the stage meanwhile.
pub type Tagged = Arc<Vec<Slot>>;

/// The actors with each tag that has been asked about, active or not.
#[derive(Clone, Debug, Default)]
pub struct TagIndex {
    /// Each with the version of the stage that it is from.
    lists: NameMap<(u64, Tagged)>,
    /// The version of the stage that `walks` counts for.
    version: u64,
    walks: usize,
    nobody: Tagged,
}

impl TagIndex {
    /// How many actors have a tag, if that is known without a walk.
    pub fn count(&self, stage: &Stage, tag: Name) -> Option<usize> {
        if self.version != stage.version() {
            return None;
        }
        self.current(tag).map(|list| list.len()).or((self.walks > MOST_WALKS).then_some(0))
    }

    /// The actors with a tag.
    pub fn find(&mut self, stage: &Stage, tag: Name) -> Tagged {
        if self.version != stage.version() {
            (self.version, self.walks) = (stage.version(), 0);
        }
        if self.count(stage, tag).is_none() {
            self.walks += 1;
            if self.walks > MOST_WALKS {
                self.list_all(stage);
            } else {
                self.list_one(stage, tag);
            }
        }
        self.current(tag).unwrap_or(&self.nobody).clone()
    }

    fn current(&self, tag: Name) -> Option<&Tagged> {
        self.lists.get(&tag).filter(|(version, _)| *version == self.version).map(|(_, list)| list)
    }

    /// A tag's list to add to, which starts empty in each version.
    fn open(&mut self, tag: Name) -> &mut Vec<Slot> {
        let (version, list) = self.lists.entry(tag).or_default();
        let list = Arc::make_mut(list);
        if *version != self.version {
            *version = self.version;
            list.clear();
        }
        list
    }

    fn list_one(&mut self, stage: &Stage, tag: Name) {
        self.drop_spare_lists(stage);
        self.open(tag).extend(stage.actors.subtree(ROOT).filter(|&slot| stage.has_tag(slot, tag)));
    }

    fn list_all(&mut self, stage: &Stage) {
        // The lists that are there already would be added to.
        for (version, _) in self.lists.values_mut() {
            *version = self.version.wrapping_sub(1);
        }
        let mut map_names: Vec<(ActorId, Name)> =
            stage.map_names.iter().map(|(&name, &id)| (id, name)).collect();
        map_names.sort_unstable();
        for slot in stage.actors.subtree(ROOT).skip(1) {
            let id = stage.actors.id(slot);
            let from_map = &map_names[map_names.partition_point(|(other, _)| *other < id)..];
            let from_map = from_map.iter().take_while(|(other, _)| *other == id).map(|(_, name)| name);
            let own = stage.definition(slot).name_tags.iter().chain(stage.shared_keys(slot).tags.iter());
            for &tag in own.chain(from_map) {
                let list = self.open(tag);
                if list.last() != Some(&slot) {
                    list.push(slot);
                }
            }
        }
    }

    fn drop_spare_lists(&mut self, stage: &Stage) {
        if self.lists.len() > MOST_SPARE_LISTS + 4 * stage.actors.len() {
            self.lists.retain(|_, (version, _)| *version == self.version);
        }
    }
}
