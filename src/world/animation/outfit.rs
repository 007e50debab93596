//! What actors wear.

use std::sync::Arc;

use crate::scene::sheets::Worn;

use crate::script::{Expr, Failure, Value};
use crate::source::{Name, Span};
use crate::world::eval::Scope;
use crate::world::{Slot, World};

/// Each slot's name with the image or prototype in it, from the back to the front. It is plain text, and so
/// means the same in another scene or in a save.
pub type Outfit = Vec<(String, Option<String>)>;

impl World {
    /// All that an actor wears, with its empty slots.
    pub fn outfit(&self, slot: Slot) -> Outfit {
        let worn = self.look(slot).wardrobe.worn.iter();
        worn.map(|worn| (worn.text.to_string(), worn.item.as_deref().map(String::from))).collect()
    }

    /// The item in one of an actor's slots, as text, or `none`.
    pub fn worn(&self, slot: Slot, name: Name) -> Value {
        self.look(slot).wardrobe.item(name).cloned().map_or(Value::None, Value::Text)
    }

    /// Puts an image or a prototype in a slot, or empties it. `text` is the slot's spelling, if it may be new.
    pub fn wear(
        &mut self,
        slot: Slot,
        name: Name,
        text: &str,
        item: &Value,
        span: Span,
    ) -> Result<(), Failure> {
        let item = match item {
            Value::None => None,
            Value::Text(item) => Some(item.clone()).filter(|item| !item.is_empty()),
            Value::Actor(id) => {
                Some(self.scene.names_of(self.actors.definition.get(id.slot)).join(".").into())
            }
            _ => return Err(Failure::expected("an image or a prototype", item, "write it like `hat.png`")),
        };
        let wardrobe = &self.look(slot).wardrobe;
        if wardrobe.item(name) == item.as_ref() {
            return Ok(());
        }
        if wardrobe.is_full() && wardrobe.worn.iter().all(|worn| worn.slot != name) {
            return Err(Failure::new(
                "this passes the limit of 256 slots",
                "wear it in a slot that there is",
            ));
        }
        self.budget.spend(4 * wardrobe.worn.len())?;
        let home = self.definition(slot).path;
        self.change_look(slot, span, |look| {
            look.wardrobe.home = home;
            look.wardrobe.put(name, || text.into(), item);
        });
        Ok(())
    }

    /// Makes an empty slot on top, unless the actor has it or has no room.
    pub(in crate::world) fn make_slot(&mut self, slot: Slot, name: Name, text: &Arc<str>) {
        let wardrobe = &self.look(slot).wardrobe;
        if !wardrobe.is_full() && wardrobe.worn.iter().all(|worn| worn.slot != name) {
            let worn = Worn { slot: name, text: text.clone(), item: None };
            self.change_look(slot, Span::default(), |look| look.wardrobe.worn.push(worn));
        }
    }

    /// The actor in `hero.wear.hat`; `own` in `wear.hat`.
    pub(in crate::world) fn wearer(
        &mut self,
        wearer: Option<&Expr>,
        own: Slot,
        scope: &Scope<'_>,
    ) -> Result<Slot, Failure> {
        match wearer.map(|wearer| self.eval(wearer, scope)).transpose()? {
            None => Ok(own),
            Some(Value::Actor(id)) => Ok(id.slot),
            Some(Value::None) => Err(Failure::absent()),
            Some(other) => {
                Err(Failure::expected("an actor before `.wear`", &other, "write it like `hero.wear.hat`"))
            }
        }
    }
}
