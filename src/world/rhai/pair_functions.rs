//! What lets a Rhai function treat an object map as the list of pairs that it stands for.
//!
//! These take the map as a `Dynamic`, since its tag would not survive being made a `Map`.

use std::any::TypeId;

use ::rhai::{Array, Dynamic, Engine, Map, Module};

use super::pairs::{Held, as_pair};
use super::values::to_rhai;
use super::{Call, lent};
use crate::script::{Failure, Value};

pub fn register(engine: &mut Engine) {
    let (map, array) = (TypeId::of::<Map>(), TypeId::of::<Array>());
    engine
        .register_raw_fn("pairs", [map], |_, given| lent(|call| call.pairs(given[0])))
        // A list with no pairs yet is an empty array.
        .register_fn("pairs", |pairs: Array| pairs)
        .register_raw_fn("len", [map], |_, given| lent(|call| call.count_pairs(given[0])))
        .register_raw_fn("push", [map, array], |_, given| {
            let pair = given[1].clone();
            lent(|call| call.push_pair(given[0], &pair))
        })
        .register_raw_fn("+", [map, map], |_, given| {
            let (mut sum, more) = (given[0].clone(), given[1].clone().cast::<Map>());
            if let Ok(mut map) = sum.as_map_mut() {
                map.extend(more);
            }
            Ok(sum)
        });
    let mut loops = Module::new();
    loops.set_iter_result(map, |map| match lent(|call| call.pairs(&map)) {
        Ok(pairs) => Box::new(pairs.into_iter().map(Ok)),
        Err(error) => Box::new(std::iter::once(Err(error))),
    });
    engine.register_global_module(loops.into());
}

impl Call {
    /// Every pair as an array of two, in order and with repeats.
    fn pairs(&mut self, tagged: &Dynamic) -> Result<Array, Failure> {
        let Ok(map) = tagged.as_map_ref() else { return Ok(Array::new()) };
        let own = |(name, held): (&str, Held<'_>)| match held {
            Held::InMap(value) => (Dynamic::from(name.to_owned()), value.clone(), None),
            Held::Repeat(value) => (Dynamic::from(name.to_owned()), Dynamic::UNIT, Some(value.clone())),
        };
        let pairs: Vec<_> = self.layouts.pairs_of(tagged, &map).into_iter().map(own).collect();
        let mut arrays = Array::new();
        for (name, mut value, repeat) in pairs {
            self.lent.sim.budget.spend(1 + repeat.as_ref().map_or(0, Value::weight) / 4)?;
            if let Some(repeat) = repeat {
                value = to_rhai(&repeat, &self.lent.sim.stage, &mut self.layouts)?;
            }
            arrays.push(Dynamic::from_array(vec![name, value]));
        }
        Ok(arrays)
    }

    fn count_pairs(&mut self, tagged: &Dynamic) -> Result<i64, Failure> {
        let Ok(map) = tagged.as_map_ref() else { return Ok(0) };
        if !self.layouts.has_layout(tagged) {
            return Ok(map.len() as i64);
        }
        let count = self.layouts.pairs_of(tagged, &map).len();
        self.lent.sim.budget.spend(count / 4)?;
        Ok(count as i64)
    }

    /// Adds a pair at the end, even if its name is there already.
    fn push_pair(&mut self, tagged: &mut Dynamic, pair: &Dynamic) -> Result<(), Failure> {
        let pair = self.for_game(pair)?;
        if as_pair(&pair).is_none() {
            let help = "write `list.push([\"name\", value])`, or make an array of it with `list.pairs()`";
            return Err(Failure::new("only a `[name, value]` pair can be added to an object map", help));
        }
        let list = Value::list(self.for_game(tagged)?.items().iter().cloned().chain([pair]).collect())?;
        *tagged = self.for_rhai(&list)?;
        Ok(())
    }
}
