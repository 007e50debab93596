//! What Rhai functions can call: the parts of Rhai's library that give the same result everywhere, and the game.

use std::any::TypeId;
use std::sync::OnceLock;

use ::rhai::packages::Package;
use ::rhai::{Dynamic, Engine, Map, NativeCallContext, packages};

use super::long_lists::LongList;
use super::records::RhaiRecord;
use super::{Actor, lent, long_lists, pair_functions, printing, records, work};
use crate::math::{Color, Vec2};
use crate::scene::KEYS;
use crate::script::{DataFunction, Declaration, Function, Query, Vocabulary, rhai};
use crate::source::Name;

/// The most arguments that one of the game's functions is given.
const MOST_ARGUMENTS: usize = 4;

/// What Rhai's interpreter answers itself, without a function in its library.
const KEYWORDS: [&str; 7] = ["type_of", "Fn", "call", "is_shared", "is_def_var", "is_def_fn", "contains"];

/// Made when the first function is called. Rhai's fast operators halve the time of arithmetic, but would work out
/// `**` with the system's own routine, so a game that has that sign goes without them.
pub fn engine(has_power: bool) -> &'static Engine {
    static ENGINES: [OnceLock<Engine>; 2] = [OnceLock::new(), OnceLock::new()];
    ENGINES[usize::from(has_power)].get_or_init(|| {
        let mut engine = rhai::bare_engine();
        engine.set_fast_operators(!has_power);
        standard(&mut engine);
        vectors(&mut engine);
        actors(&mut engine);
        commands(&mut engine);
        pair_functions::register(&mut engine);
        records::register(&mut engine);
        comparable::<RhaiRecord>(&mut engine);
        long_lists::register(&mut engine);
        printing::register(&mut engine);
        work::register(&mut engine);
        for (function, declaration) in Vocabulary::new(KEYS).functions {
            expression_function(&mut engine, function, &declaration);
        }
        engine
    })
}

/// All that a Rhai function can call beside other Rhai functions, for the checker.
pub fn function_names() -> &'static [String] {
    static NAMES: OnceLock<Vec<String>> = OnceLock::new();
    NAMES.get_or_init(|| {
        let names = engine(false).collect_fn_metadata(None, |own| Some(own.metadata.name.to_string()), true);
        names.into_iter().chain(KEYWORDS.map(str::to_owned)).collect()
    })
}

/// Left out are the core, which sleeps, and the mathematics, whose last digits vary between systems.
fn standard(engine: &mut Engine) {
    packages::ArithmeticPackage::new().register_into_engine(engine);
    packages::LogicPackage::new().register_into_engine(engine);
    packages::BasicStringPackage::new().register_into_engine(engine);
    packages::MoreStringPackage::new().register_into_engine(engine);
    packages::BasicIteratorPackage::new().register_into_engine(engine);
    packages::BasicArrayPackage::new().register_into_engine(engine);
    packages::BasicMapPackage::new().register_into_engine(engine);
    engine
        .register_fn("to_int", |number: f64| number as i64)
        .register_fn("to_int", |number: i64| number)
        .register_fn("to_float", |number: f64| number)
        .register_fn("to_float", |number: i64| number as f64)
        .register_fn("..", |from: i64, to: f64| from..to.ceil() as i64)
        .register_fn("..=", |from: i64, to: f64| from..=to.floor() as i64)
        .on_print(|line| _ = lent(|call| call.log(line.to_owned())))
        .on_debug(|line, _, _| _ = lent(|call| call.log(line.to_owned())));
}

fn vectors(engine: &mut Engine) {
    let number = |value: Dynamic| lent(|call| call.for_game(&value)?.number());
    engine
        .register_type_with_name::<Vec2>("vector")
        .register_type_with_name::<Color>("colour")
        .register_fn("vec", move |x: Dynamic, y: Dynamic| {
            number(x).and_then(|x| Ok(Vec2::new(x, number(y)?)))
        })
        .register_get("x", |vector: &mut Vec2| vector.x)
        .register_get("y", |vector: &mut Vec2| vector.y)
        .register_set("x", |vector: &mut Vec2, x: f64| vector.x = x)
        .register_set("y", |vector: &mut Vec2, y: f64| vector.y = y)
        .register_set("x", |vector: &mut Vec2, x: i64| vector.x = x as f64)
        .register_set("y", |vector: &mut Vec2, y: i64| vector.y = y as f64)
        .register_get("length", |vector: &mut Vec2| vector.length())
        .register_get("angle", |vector: &mut Vec2| vector.angle())
        .register_fn("+", |a: Vec2, b: Vec2| a + b)
        .register_fn("-", |a: Vec2, b: Vec2| a - b)
        .register_fn("-", |vector: Vec2| -vector)
        .register_fn("*", move |vector: Vec2, by: Dynamic| number(by).map(|by| vector * by))
        .register_fn("*", move |by: Dynamic, vector: Vec2| number(by).map(|by| vector * by))
        .register_fn("/", move |vector: Vec2, by: Dynamic| number(by).map(|by| vector / by));
    comparable::<Vec2>(engine);
    comparable::<Color>(engine);
}

fn comparable<T: Clone + PartialEq + Send + Sync + 'static>(engine: &mut Engine) {
    engine
        .register_fn("==", |a: T, b: T| a == b)
        .register_fn("!=", |a: T, b: T| a != b)
        .register_fn("==", |_: T, (): ()| false)
        .register_fn("!=", |_: T, (): ()| true);
}

fn actors(engine: &mut Engine) {
    let get = |context: NativeCallContext<'_>, actor: &mut Actor, name: &str| {
        lent(|call| call.member(*actor, name, call.rhai.uses.indices_after(context.call_position(), name)))
    };
    let set = |actor: &mut Actor, name: &str, value: Dynamic| {
        // An item of a long list has been written already.
        if value.is::<LongList>() {
            return Ok(());
        }
        lent(|call| call.set(*actor, name, call.for_game(&value)?))
    };
    engine
        .register_type_with_name::<Actor>("actor")
        .register_indexer_get(get)
        .register_indexer_set(set)
        .register_fn("me", || lent(|call| Ok(Actor(call.lent.sim.stage.actors.id(call.scope.subject)))))
        .register_fn("all", |tag: &str| lent(|call| call.all(Name::new(tag))))
        .register_fn("has_tag", |actor: Actor, tag: &str| {
            lent(|call| Ok(call.lent.sim.stage.has_tag(call.slot(actor)?, Name::new(tag))))
        });
    comparable::<Actor>(engine);
}

fn commands(engine: &mut Engine) {
    engine
        .register_fn("again", || {
            lent(|call| {
                call.asked.again = true;
                Ok(())
            })
        })
        .register_fn("elapsed", || lent(|call| Ok(call.elapsed)))
        .register_fn("delta", || lent(|call| Ok(1.0 / call.lent.sim.stage.scene.rate)))
        .register_fn(rhai::SPAWN, |prototype: Dynamic| lent(|call| call.spawn(&prototype, &Map::new())))
        .register_fn(rhai::SPAWN, |prototype: Dynamic, keys: Map| lent(|call| call.spawn(&prototype, &keys)))
        .register_fn("send", |message: &str| {
            lent(|call| {
                call.lent.sim.events.send(
                    &mut call.lent.sim.stage,
                    &mut call.lent.sim.budget,
                    call.scope.subject,
                    Name::new(message),
                    None,
                )
            })
        })
        .register_fn("send", |message: &str, to: Dynamic| {
            lent(|call| call.send(Name::new(message), &call.for_game(&to)?))
        })
        .register_fn("destroy", |actor: Actor| {
            lent(|call| {
                call.slot(actor).map(|slot| call.lent.sim.stage.destroy(&mut call.lent.sim.budget, slot))
            })
        })
        .register_fn("run", |actor: Actor, script: &str| lent(|call| call.run(actor, script)))
        .register_fn("step", |actor: Actor, by: Vec2| {
            lent(|call| call.lent.sim.stage.displace(call.slot(actor)?, by))
        });
}

/// One of the functions of expressions, such as `sin` or `nearest`, under its English name.
fn expression_function(engine: &mut Engine, function: Function, declaration: &Declaration) {
    let parameters = &declaration.parameters;
    let least = parameters.iter().filter(|parameter| parameter.required).count();
    let most =
        if parameters.iter().any(|parameter| parameter.rest) { MOST_ARGUMENTS } else { parameters.len() };
    // Rhai has ways of its own with arrays, maps and strings, and some of them have these names.
    let is_offered = match function {
        Function::If | Function::Let | Function::Query(Query::All | Query::Shuffle) => false,
        Function::Data(function) => function == DataFunction::Length,
        _ => true,
    };
    for count in (least..=most).filter(|_| is_offered) {
        let declaration = declaration.clone();
        engine.register_raw_fn(
            declaration.names.first(),
            vec![TypeId::of::<Dynamic>(); count],
            move |_, given| {
                lent(|call| {
                    let values = given.iter().map(|value| call.for_game(value)).collect::<Result<_, _>>()?;
                    let value = call.apply(function, &declaration, values)?;
                    call.for_rhai(&value)
                })
            },
        );
    }
}
