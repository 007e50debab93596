//! The game's records in Rhai. They are shared and not converted, so a table costs nothing to pass around.

use std::any::TypeId;
use std::sync::Arc;

use ::rhai::{Array, Dynamic, Engine, Map, Module};

use super::{Call, lent};
use crate::script::operators::binary;
use crate::script::{Edit, Failure, Part, Record, Value};
use crate::syntax::grammar::Binary;

/// A record as Rhai holds it.
#[derive(Clone, PartialEq)]
pub struct RhaiRecord(pub Arc<Record>);

pub fn register(engine: &mut Engine) {
    let get = |record: &mut RhaiRecord, key: Dynamic| lent(|call| call.field(record, &key));
    let set = |record: &mut RhaiRecord, key: Dynamic, value: Dynamic| {
        lent(|call| call.set_field(record, &key, &value))
    };
    let length = |record: &mut RhaiRecord| record.0.len() as i64;
    engine
        .register_type_with_name::<RhaiRecord>("record")
        .register_fn("record", || lent(|call| call.record_of(&Dynamic::from_map(Map::new()))))
        .register_fn("record", |record: RhaiRecord| record)
        .register_raw_fn("record", [TypeId::of::<Map>()], |_, given| lent(|call| call.record_of(given[0])))
        .register_indexer_get(get)
        .register_indexer_set(set)
        .register_fn("get", get)
        .register_fn("set", set)
        .register_fn("len", length)
        .register_fn("keys", |record: &mut RhaiRecord| {
            let keys = record.0.keys().texts().iter().map(|key| Dynamic::from(key.to_string()));
            lent(|call| call.spend(record.0.len()).map(|()| keys.collect::<Array>()))
        })
        .register_fn("values", |record: &mut RhaiRecord| {
            lent(|call| {
                call.spend(record.0.len())?;
                record.0.values().iter().map(|value| call.for_rhai(value)).collect::<Result<Array, _>>()
            })
        })
        .register_fn("is_empty", |record: &mut RhaiRecord| record.0.is_empty())
        .register_fn("contains", |record: &mut RhaiRecord, key: Dynamic| {
            lent(|call| Ok(record.0.get(&call.for_game(&key)?.key()?).is_some()))
        })
        .register_fn("remove", |record: &mut RhaiRecord, key: Dynamic| {
            lent(|call| call.remove_field(record, &key))
        })
        .register_fn("+", |record: RhaiRecord, more: RhaiRecord| {
            lent(|call| call.combined(Binary::Add, &record, &Value::Record(more.0)))
        })
        .register_fn("+", |record: RhaiRecord, more: Map| {
            lent(|call| {
                let more = call.record_of(&Dynamic::from_map(more))?;
                call.combined(Binary::Add, &record, &Value::Record(more.0))
            })
        })
        .register_fn("to_map", |record: &mut RhaiRecord| lent(|call| call.map_of(record)));
    let mut loops = Module::new();
    loops.set_iter_result(TypeId::of::<RhaiRecord>(), |record| {
        let keys = Arc::clone(record.cast::<RhaiRecord>().0.keys());
        Box::new((0..keys.texts().len()).map(move |at| Ok(Dynamic::from(keys.texts()[at].to_string()))))
    });
    engine.register_global_module(loops.into());
}

impl Call {
    /// The record with the entries of an object map.
    fn record_of(&mut self, map: &Dynamic) -> Result<RhaiRecord, Failure> {
        let pairs = self.for_game(map)?;
        let fields = pairs.items().iter().filter_map(super::pairs::as_pair);
        as_rhai_record(Value::record(fields.map(|(key, value)| (key.clone(), value.clone())))?)
    }

    fn map_of(&mut self, record: &RhaiRecord) -> Result<Map, Failure> {
        self.spend(record.0.len())?;
        record.0.iter().map(|(key, value)| Ok(((**key).into(), self.for_rhai(value)?))).collect()
    }

    /// `()` for a field that is missing, as in an object map.
    fn field(&mut self, record: &RhaiRecord, key: &Dynamic) -> Result<Dynamic, Failure> {
        match record.0.get(&self.for_game(key)?.key()?) {
            Some(value) => self.for_rhai(value),
            None => Ok(Dynamic::UNIT),
        }
    }

    fn set_field(&mut self, record: &mut RhaiRecord, key: &Dynamic, value: &Dynamic) -> Result<(), Failure> {
        let (key, value) = (self.for_game(key)?, self.for_game(value)?);
        let key = key.key()?;
        // Rhai writes back every link of a chain, also when a method has only read it.
        if record.0.get(&key).is_some_and(|old| is_same(old, &value)) {
            return Ok(());
        }
        let part = record.0.keys().place(&key).map_or_else(|| Part::NewField(Arc::from(&*key)), Part::At);
        // Taken out, so that a record which only Rhai holds is changed where it is.
        let empty = as_rhai_record(Value::record([])?)?;
        let mut whole = Value::Record(std::mem::replace(record, empty).0);
        let copied = whole.edit(&[part], Edit::Replace(&value));
        *record = as_rhai_record(whole)?;
        self.spend(copied? / 4)
    }

    /// Gives what the field held.
    fn remove_field(&mut self, record: &mut RhaiRecord, key: &Dynamic) -> Result<Dynamic, Failure> {
        let old = self.field(record, key)?;
        let key = Value::text(&self.for_game(key)?.key()?)?;
        *record = self.combined(Binary::Subtract, record, &key)?;
        Ok(old)
    }

    fn combined(
        &mut self,
        operator: Binary,
        record: &RhaiRecord,
        other: &Value,
    ) -> Result<RhaiRecord, Failure> {
        self.spend(record.0.len() + other.as_record().map_or(0, Record::len))?;
        as_rhai_record(binary(operator, &Value::Record(record.0.clone()), other)?)
    }
}

fn as_rhai_record(value: Value) -> Result<RhaiRecord, Failure> {
    match value {
        Value::Record(record) => Ok(RhaiRecord(record)),
        other => Err(Failure::expected("a record", &other, "make one with `record(#{ name: value })`")),
    }
}

/// Equal, without going through a record that is the very same one.
pub fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Record(old), Value::Record(new)) => Arc::ptr_eq(old, new),
        _ => old == new,
    }
}
