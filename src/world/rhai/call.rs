//! What a Rhai function's reading, writing and commands do to the world.

use ::rhai::{Array, Dynamic, Map};

use super::records::is_same;
use super::values::converted;
use super::{Actor, Call};
use crate::diagnostic::did_you_mean;
use crate::scene::{KEYS, Target};
use crate::script::{
    Access, Compiler, Declaration, Expr, Failure, Form, Function, Kind, Override, Spawn, Value,
};
use crate::source::Name;
use crate::world::eval::{Location, Scope};
use crate::world::stage::Slot;

/// The most lines that one tick logs.
const MOST_LINES: usize = 1000;

impl Call {
    pub(super) fn slot(&self, actor: Actor) -> Result<Slot, Failure> {
        self.lent.sim.stage.actors.find(actor.0).ok_or_else(Failure::absent)
    }

    /// What a name means to an actor, in the order of a bare name in its own scripts.
    pub(super) fn meaning(&self, slot: Slot, text: &str) -> Result<Form, Failure> {
        let (stage, variables, name) = (&self.lent.sim.stage, &self.lent.variables, Name::new(text));
        let (vocabulary, definition) = (&stage.scene.vocabulary, stage.definition(slot));
        let is_actor = || stage.scene.by_name.contains_key(&name) || stage.placed_as(name).is_some();
        Ok(match (vocabulary.special(name), vocabulary.key(name)) {
            _ if definition.var(name).is_some() => Form::Var(name, None),
            _ if variables.global_place(name).is_ok() => Form::Global(name),
            (None, Some((key, _))) if !is_actor() || vocabulary.first_key(name).is_some() => Form::Key(key),
            _ if is_actor() => Form::Actor(name),
            (Some(special), _) => Form::Special(special),
            _ => {
                let vars =
                    definition.vars.iter().chain(variables.globals().iter().map(|global| &global.word));
                let known =
                    vars.map(|word| &*word.text).chain(KEYS.iter().map(|key| -> &str { key.names.first() }));
                let help = format!("declare it with `var.{text} = 0` under `[{}]`", definition.word.text);
                let message = format!("`{}` has no key or var called `{text}`", stage.path(slot));
                return Err(Failure::new(message, did_you_mean(text, known).unwrap_or(help)));
            }
        })
    }

    pub(super) fn get(&mut self, actor: Actor, name: &str) -> Result<Value, Failure> {
        let slot = self.slot(actor)?;
        let expr = Expr { form: self.meaning(slot, name)?, span: self.span };
        let scope = self.scope_of(slot);
        self.evaluator().eval(&expr, &scope)
    }

    /// The scope in which bare names are this actor's.
    pub(super) fn scope_of(&self, slot: Slot) -> Scope<'static> {
        Scope { owner: slot, me: slot, subject: slot, ..self.scope }
    }

    pub(super) fn set(&mut self, actor: Actor, name: &str, value: Value) -> Result<(), Failure> {
        let (holder, target) = match self.meaning(self.slot(actor)?, name)? {
            // Rhai writes back every link of a chain, also a constant that a method has only read.
            Form::Global(_) if is_same(&self.get(actor, name)?, &value) => return Ok(()),
            Form::Var(name, _) => (Some(actor.0), Target::Var(name)),
            Form::Global(name) => (None, Target::Var(name)),
            Form::Key(key) if KEYS[usize::from(key.0)].access == Access::Free => {
                (Some(actor.0), Target::Key(key.into()))
            }
            // The same goes for `hero` in `this.hero.x = 0`.
            _ if self.get(actor, name)? == value => return Ok(()),
            _ => {
                return Err(Failure::new(format!("`{name}` cannot be set"), "only keys and vars can change"));
            }
        };
        self.lent.sim.budget.spend(converted(&value) / 4)?;
        let span = self.span;
        self.evaluator().store(Location { actor: holder, target, part: None }, value, span)
    }

    pub(super) fn all(&mut self, tag: Name) -> Result<Array, Failure> {
        self.lent.sim.stage.with_tagged(&mut self.lent.sim.budget, tag, |stage, slots| {
            let present = slots.iter().filter(|&&slot| stage.is_present(slot));
            present.map(|&slot| Dynamic::from(Actor(stage.actors.id(slot)))).collect()
        })
    }

    pub(super) fn apply(
        &mut self,
        function: Function,
        declaration: &Declaration,
        mut values: Vec<Value>,
    ) -> Result<Value, Failure> {
        let defaults = declaration
            .parameters
            .iter()
            .skip(values.len())
            .filter(|parameter| !parameter.default.is_empty());
        let vocabulary = &self.lent.sim.stage.scene.vocabulary;
        values.extend(defaults.filter_map(|parameter| vocabulary.constant(parameter.default, Kind::Any)));
        self.lent.sim.budget.spend(values.iter().map(converted).sum::<usize>() / 4)?;
        match function {
            Function::Pure(pure) => pure(&values),
            Function::Query(query) => {
                let arguments: Vec<Expr> =
                    values.into_iter().map(|value| Expr::constant(value, self.span)).collect();
                let scope = self.scope;
                self.evaluator().query(query, &arguments, &scope)
            }
            Function::Data(function) => function.call(&values, &|_, _| {}),
            Function::If | Function::Let => Ok(Value::None),
        }
    }

    /// Gives the copy.
    pub(super) fn spawn(&mut self, prototype: &Dynamic, keys: &Map) -> Result<Dynamic, Failure> {
        let constant = |value: &Dynamic| self.for_game(value).map(|value| Expr::constant(value, self.span));
        let mut spawn =
            Spawn { prototype: constant(prototype)?, count: None, parent: None, overrides: Vec::new() };
        for (name, value) in keys {
            let slot = Compiler::slot_in(name);
            let (name, value) = (Name::new(slot.unwrap_or(name)), constant(value)?);
            let key =
                self.lent.sim.stage.scene.vocabulary.key(name).filter(|(_, key)| key.access == Access::Free);
            match slot.is_none() && name == Name::exact("parent") {
                true => spawn.parent = Some(value),
                false => spawn.overrides.push(Override {
                    name,
                    key: key.map(|(key, _)| key),
                    slot: slot.map(Into::into),
                    value,
                }),
            }
        }
        let scope = self.scope;
        let copy = self.spawner().spawn(&spawn, &scope)?;
        let copy = self.lent.sim.stage.actor_value(copy);
        self.for_rhai(&copy)
    }

    pub(super) fn send(&mut self, message: Name, to: &Value) -> Result<(), Failure> {
        let from = self.scope.subject;
        self.lent.sim.stage.subjects(&mut self.lent.sim.budget, from, to)?.into_iter().try_for_each(|id| {
            self.lent.sim.events.send(
                &mut self.lent.sim.stage,
                &mut self.lent.sim.budget,
                from,
                message,
                Some(id),
            )
        })
    }

    pub(super) fn run(&mut self, actor: Actor, name: &str) -> Result<(), Failure> {
        let code = &self.lent.sim.stage.scene.code;
        let script = code
            .scripts
            .iter()
            .find(|script| script.word.name == Name::new(name) && script.parameters.is_empty());
        let Some(script) = script else {
            let help = did_you_mean(
                name,
                code.scripts.iter().map(|script| &*script.word.text).filter(|known| *known != name),
            );
            let message = format!("no script without parameters is called `{name}`");
            return Err(Failure::new(
                message,
                help.unwrap_or_else(|| "name one under `[scripts]`".to_owned()),
            ));
        };
        self.asked.runs.push((self.slot(actor)?, code.unit(script.unit).root()));
        Ok(())
    }

    pub(super) fn log(&mut self, line: String) -> Result<(), Failure> {
        if self.lent.sim.effects.len() < MOST_LINES {
            self.lent.sim.effects.log(line);
        }
        Ok(())
    }
}
