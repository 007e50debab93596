//! What actors wear.

use std::sync::Arc;

use super::Simulation;
use crate::scene::sheets::Worn;
use crate::script::{Failure, Value};
use crate::source::{Name, Span};
use crate::world::stage::Slot;

impl Simulation {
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
                Some(self.stage.scene.names_of(self.stage.actors.definition.get(id.slot)).join(".").into())
            }
            _ => return Err(Failure::expected("an image or a prototype", item, "write it like `hat.png`")),
        };
        let wardrobe = &self.stage.look(slot).wardrobe;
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
        let home = self.stage.definition(slot).path;
        self.change_look(slot, span, |look| {
            look.wardrobe.home = home;
            look.wardrobe.put(name, || text.into(), item);
        });
        Ok(())
    }

    /// Makes an empty slot on top, unless the actor has it or is at the limit.
    pub fn make_slot(&mut self, slot: Slot, name: Name, text: &Arc<str>) {
        let wardrobe = &self.stage.look(slot).wardrobe;
        if !wardrobe.is_full() && wardrobe.worn.iter().all(|worn| worn.slot != name) {
            let worn = Worn { slot: name, text: text.clone(), item: None };
            self.change_look(slot, Span::default(), |look| look.wardrobe.worn.push(worn));
        }
    }
}
