//! The copies that `for` has made, where they or something in them outlive the scene.
//!
//! A list is written down with its items and which of their copies are gone. Restoring makes the copies just as they
//! were, so that their records find them by path. Only then is the `for` evaluated, as after any change of its list.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::address::{address, lifetime};
use super::record::{to_json, value_of};
use crate::scene::{DefId, Key, Persistence, Target};
use crate::source::Name;
use crate::world::runner::Runner;
use crate::world::stage::{NOBODY, ROOT, Slot, Stage};

/// The copies of one section under one parent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ListRecord {
    /// The parent's path.
    pub parent: String,
    section: String,
    items: Vec<Json>,
    /// The places of the items whose copies were destroyed, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gone: Vec<u32>,
}

/// Whether a section, or one inside it, says that it lasts so long.
fn declares(stage: &Stage, id: DefId, lasting: Persistence) -> bool {
    let said = |id: DefId| stage.scene.constant(id, Target::Key(Key::Persistent));
    let mut all = (id..stage.scene.definition(id).end).filter_map(said);
    all.any(|word| Key::Persistent.decode(word) == Some(Some(lasting)))
}

/// The lists that hold something which lasts so long, in tree order.
pub(super) fn lasting_lists(stage: &Stage, lasting: Persistence) -> Vec<ListRecord> {
    let mut records = Vec::new();
    let parents = stage.actors.subtree(ROOT).take_while(|_| stage.scene.interface.has_lists);
    for (parent, list) in
        parents.flat_map(|parent| stage.actors.lists.at(parent).iter().map(move |it| (parent, it)))
    {
        let Some(id) = stage.scene.child(stage.actors.definition.get(parent), list.section) else { continue };
        let copies = list.entries.iter().map(|&(_, copy)| stage.actors.find(copy));
        let lasts = |slot: Slot| lifetime(stage, slot) == Some(lasting);
        if lasts(parent) || declares(stage, id, lasting) || copies.clone().flatten().any(lasts) {
            records.push(ListRecord {
                parent: address(stage, parent),
                section: stage.scene.definition(id).word.text.to_string(),
                items: list.entries.iter().map(|(item, _)| to_json(stage, item)).collect(),
                gone: (0..).zip(copies).filter(|(_, copy)| copy.is_none()).map(|(at, _)| at).collect(),
            });
        }
    }
    records
}

/// Makes a list's copies again, and gives them. Nothing is made if its section has lost its `for`.
pub(super) fn make_again(
    runner: &mut Runner<'_>,
    parent: Slot,
    record: &ListRecord,
    find: &dyn Fn(&str) -> Option<Slot>,
) -> Vec<Slot> {
    let stage = &mut runner.sim.stage;
    let section = stage.scene.child(stage.actors.definition.get(parent), Name::new(&record.section));
    let Some(id) = section.filter(|&id| stage.scene.definition(id).list.is_some()) else { return Vec::new() };
    if !stage.followed_list(parent, id).entries.is_empty() {
        return Vec::new();
    }
    let (mut entries, mut made) = (Vec::new(), Vec::new());
    for (index, json) in (0..).zip(&record.items) {
        let item = value_of(&runner.sim.stage, json, find).unwrap_or_default();
        let is_gone = record.gone.binary_search(&index).is_ok();
        let slot = if is_gone { None } else { runner.spawner().make_listed(id, parent, index, item.clone()) };
        made.extend(slot);
        entries.push((item, slot.map_or(NOBODY, |slot| runner.sim.stage.actors.id(slot))));
    }
    runner.sim.stage.followed_list(parent, id).entries = entries;
    runner.sim.stage.order_copies(parent, id);
    made
}
