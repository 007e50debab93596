//! The names that maps use and add: prototypes, named objects, tags and properties.

use super::Plans;
use super::legend::Item;
use super::overrides::without_key;
use super::read::Plan;
use super::tile_info::{SOLID, tag_words};
use crate::assets::{Map, MapObject, Properties};
use crate::scene::outline::{Group, Outline};
use crate::scene::{DefId, STAGE};
use crate::script::{Names, Spellings, Vocabulary, without_var};
use crate::source::{Name, NameMap};
use crate::syntax::Word;

/// Finds the actors of an outline by name.
#[derive(Default)]
pub struct Finder {
    by_path: NameMap<DefId>,
    by_name: NameMap<DefId>,
    pub has_heirs: Vec<bool>,
}

impl Finder {
    pub fn new(outline: &Outline) -> Self {
        let mut finder = Self { has_heirs: outline.has_heirs(), ..Self::default() };
        for (id, node) in (0..).zip(&outline.nodes).skip(1) {
            finder.by_path.insert(node.path, id);
            finder.by_name.entry(node.word.name).or_insert(id);
        }
        finder
    }

    /// The actor that a dotted path means to `from`, as it does in `spawn`.
    pub fn find(&self, outline: &Outline, from: DefId, path: &str) -> Option<DefId> {
        let node = |id: DefId| &outline.nodes[id as usize];
        let child = |parent: DefId, name: Name| self.by_path.get(&node(parent).path.child(name)).copied();
        let mut names = path.split('.').map(Name::new);
        let first = names.next()?;
        let mut outward = std::iter::successors(Some(from), |&id| (id != STAGE).then(|| node(id).parent));
        let found = outward.find_map(|id| child(id, first)).or_else(|| self.by_name.get(&first).copied())?;
        names.try_fold(found, child)
    }

    /// What an object becomes: what the legend says of its class, else the actor of that name.
    pub(super) fn items(&self, outline: &Outline, plan: &Plan, object: &MapObject) -> Option<Vec<Item>> {
        match plan.legend.named(&object.class) {
            Some(entry) => Some(plan.legend.entries[entry].1.clone()),
            None => Some(vec![Item::Copy(self.find(outline, plan.holder, &object.class)?, None)]),
        }
    }
}

impl Plans {
    /// Lets scripts speak of what the maps hold.
    pub fn add_names(&self, outline: &Outline, vocabulary: &Vocabulary, names: &mut Names) {
        for plan in &self.list {
            let word = |text: &str| Word::new(text, plan.span);
            Spellings(SOLID).all().for_each(|solid| names.tags.add(&word(solid)));
            let Some(map) = &plan.tiled else { continue };
            for (class, properties) in described(map) {
                let tags = tag_words(properties).chain([class]).filter(|tag| !tag.is_empty());
                tags.for_each(|tag| names.tags.add(&word(tag)));
                for var in own_properties(properties, vocabulary) {
                    names.vars.add(&word(var));
                }
            }
            for layer in &map.layers {
                names.tags.add(&word(&layer.name));
                for object in layer.objects() {
                    self.add_object(outline, vocabulary, plan, object, names);
                }
            }
        }
    }

    fn add_object(
        &self,
        outline: &Outline,
        vocabulary: &Vocabulary,
        plan: &Plan,
        object: &MapObject,
        names: &mut Names,
    ) {
        let word = |text: &str| Word::new(text, plan.span);
        let items = self.finder.items(outline, plan, object).unwrap_or_default();
        let (own, mut is_actor) = (word(&object.name), false);
        for prototype in items.iter().filter_map(Item::prototype) {
            let node = &outline.nodes[prototype as usize];
            for var in own_properties(&object.properties, vocabulary).map(word) {
                names.vars.add(&var);
                names.members.insert(node.word.name.child(var.name), ());
                names.members.insert(own.name.child(var.name), ());
            }
            let vars = super::read::settings_of(outline, node).filter(|setting| setting.group == Group::Var);
            for var in vars.filter(|_| !object.name.is_empty()) {
                names.members.insert(own.name.child(var.key.name), ());
            }
            is_actor = true;
        }
        // An object called `speed` or `left` must not take that word from every script of the scene.
        if is_actor && !object.name.is_empty() && !vocabulary.knew(&object.name) {
            names.actors.add(&own);
        } else if !object.name.is_empty() {
            names.tags.add(&own);
        }
        if !is_actor {
            let tags = tag_words(&object.properties).chain([object.class.as_str()]);
            tags.filter(|tag| !tag.is_empty()).for_each(|tag| names.tags.add(&word(tag)));
        }
    }
}

/// The class and properties of every layer and tile.
fn described(map: &Map) -> impl Iterator<Item = (&str, &Properties)> {
    let layers = map.layers.iter().map(|layer| (layer.class.as_str(), &layer.properties));
    layers.chain(map.tiles.iter().map(|tile| (tile.class.as_str(), &tile.properties)))
}

/// The names of the properties that are no keys.
fn own_properties<'a>(
    properties: &'a Properties,
    vocabulary: &'a Vocabulary,
) -> impl Iterator<Item = &'a str> {
    let is_own = |&(name, is_var): &(&str, bool)| {
        is_var || !without_key(name).1 && vocabulary.first_key(Name::new(name)).is_none()
    };
    properties.iter().map(|(name, _)| without_var(name)).filter(is_own).map(|(name, _)| name)
}
