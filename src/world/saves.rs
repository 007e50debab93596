//! The saves that a world knows of, for `saved` and `peek`.
//!
//! The engine hands a world the bytes of each save between two ticks. So asking after one is no I/O, and a replay
//! sees what the game saw. The bytes are made into a value when a script first asks, and never again.

use std::sync::{Arc, OnceLock};

use crate::script::Value;
use crate::source::Name;

/// The slots that hold a save which can be loaded. A clone shares the saves.
#[derive(Clone, Default)]
pub struct SaveSlots(Vec<Arc<Slot>>);

struct Slot {
    name: Name,
    bytes: Arc<[u8]>,
    /// Makes a record of a save's vars. It knows the format, which a world does not.
    read: fn(&[u8]) -> Value,
    vars: OnceLock<Value>,
}

impl SaveSlots {
    pub fn put(&mut self, name: Name, bytes: Arc<[u8]>, read: fn(&[u8]) -> Value) {
        self.remove(name);
        self.0.push(Arc::new(Slot { name, bytes, read, vars: OnceLock::new() }));
    }

    pub fn remove(&mut self, name: Name) {
        self.0.retain(|slot| slot.name != name);
    }

    pub fn has(&self, name: Name) -> bool {
        self.0.iter().any(|slot| slot.name == name)
    }

    /// A record of the vars of a save, or `none`.
    pub fn peek(&self, name: Name) -> Value {
        let slot = self.0.iter().find(|slot| slot.name == name);
        slot.map_or(Value::None, |slot| slot.vars.get_or_init(|| (slot.read)(&slot.bytes)).clone())
    }
}
