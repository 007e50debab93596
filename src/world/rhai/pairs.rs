//! Lists of `[name, value]` pairs, which Rhai sees as object maps.
//!
//! An object map is sorted and has each name once, while a list has an order of its own and may repeat a name. What
//! the map cannot hold is kept beside it for the length of the call, as a [`Layout`]. The map carries the layout's
//! number in its tag, a few bits that Rhai copies with every value and never looks at. So whichever way the map
//! takes back into the game, it comes out in its old order and with its repeats.

use std::collections::BTreeSet;
use std::sync::Arc;

use ::rhai::{Dynamic, Map};

use crate::math::mix;
use crate::script::{Failure, Value};
use crate::source::{Name, NameMap};

/// A tag has 16 bits in a web player.
const MOST_LAYOUTS: usize = i16::MAX as usize;

/// The names of a list in order. The first pair with each name has its value in the map, and the others here.
type Layout = Vec<(Arc<str>, Option<Value>)>;

/// The layouts of one call. A tag is a place among them, from 1. A map with no tag is its own layout.
#[derive(Default)]
pub struct Layouts {
    all: Vec<Layout>,
    /// By their fingerprints, so that reading one list again and again makes one layout.
    tags: NameMap<i16>,
}

/// The value of one pair of a map's list.
pub enum Held<'a> {
    InMap(&'a Dynamic),
    Repeat(&'a Value),
}

/// The name and the value, if this is a pair.
pub fn as_pair(item: &Value) -> Option<(&Arc<str>, &Value)> {
    if let [Value::Text(name), value] = item.items() { Some((name, value)) } else { None }
}

impl Layouts {
    /// The object map for a list of pairs.
    pub fn map_of(
        &mut self,
        pairs: &[Value],
        mut convert: impl FnMut(&mut Self, &Value) -> Result<Dynamic, Failure>,
    ) -> Result<Dynamic, Failure> {
        let (mut map, mut layout) = (Map::new(), Layout::new());
        for (name, value) in pairs.iter().filter_map(as_pair) {
            let is_repeat = map.contains_key(&**name);
            if !is_repeat {
                map.insert((**name).into(), convert(self, value)?);
            }
            layout.push((name.clone(), is_repeat.then(|| value.clone())));
        }
        let mut map = Dynamic::from_map(map);
        if !layout.is_sorted_by(|a, b| a.0 < b.0) {
            #[allow(clippy::useless_conversion, reason = "a tag has 16 bits on the web, and else 32")]
            map.set_tag(self.tag_for(layout)?.into());
        }
        Ok(map)
    }

    fn tag_for(&mut self, layout: Layout) -> Result<i16, Failure> {
        let fingerprint = layout.iter().fold(Name(0), |sum, (name, repeat)| {
            sum.child(Name::exact(name))
                .child(Name(repeat.as_ref().map_or(0, |value| mix(1, value.fingerprint()))))
        });
        if let Some(&tag) = self.tags.get(&fingerprint) {
            return Ok(tag);
        }
        if self.all.len() == MOST_LAYOUTS {
            let message = "one call has read more than the limit of 32,767 different lists of pairs";
            return Err(Failure::new(message, "do a part of the work, and go on with `again()`"));
        }
        self.all.push(layout);
        self.tags.insert(fingerprint, self.all.len() as i16);
        Ok(self.all.len() as i16)
    }

    /// The pairs of `map`, which is what `tagged` holds: in their old order, and then those that are new. Removing
    /// a name removes its repeats too.
    pub fn pairs_of<'a>(&'a self, tagged: &Dynamic, map: &'a Map) -> Vec<(&'a str, Held<'a>)> {
        let layout = self.layout(tagged);
        let old = layout.iter().filter_map(|(name, repeat)| {
            let value = map.get(&**name)?;
            Some((&**name, repeat.as_ref().map_or(Held::InMap(value), Held::Repeat)))
        });
        let known: BTreeSet<&str> = layout.iter().map(|(name, _)| &**name).collect();
        let new = map.iter().filter(|(name, _)| !known.contains(name.as_str()));
        old.chain(new.map(|(name, value)| (name.as_str(), Held::InMap(value)))).collect()
    }

    /// Whether a map has an order, or repeats, of its own.
    pub fn has_layout(&self, tagged: &Dynamic) -> bool {
        !self.layout(tagged).is_empty()
    }

    fn layout(&self, tagged: &Dynamic) -> &[(Arc<str>, Option<Value>)] {
        let place = (tagged.tag() as usize).checked_sub(1);
        place.and_then(|place| self.all.get(place)).map_or(&[], Vec::as_slice)
    }
}
