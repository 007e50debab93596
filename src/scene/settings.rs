//! Compiles each `key = value` line once, however many actors inherit it.
//!
//! The outline gives each actor a list of line numbers, and an heir's list holds the very lines of its prototype.
//! The first actor to ask for a line has it compiled; all later ones get the same binding, script or handler. So a
//! thousand heirs cost one compilation, and a mistake in an inherited line is reported once.
//!
//! This works only because compiled code says nothing about who runs it. An expression holds names rather than the
//! places of vars or actors, and those are looked up on the actor at run time. What cannot be checked without an
//! actor, such as whether it has the var that a line reads, is noted in [`Needs`] and checked for each actor by
//! `checks.rs`.

use super::outline::{Group, Outline, Setting};
use super::{Binding, BindingId, Handler, KEYS, Key, Target};
use crate::diagnostic::Diagnostic;
use crate::script::{Compiler, Holder, Kind, Meaning, UnitId, Value, callee_of, hints};
use crate::source::Name;
use crate::syntax::{Word, Written};

/// What a setting has become.
#[derive(Clone, Copy, Debug)]
pub enum Compiled {
    Binding(BindingId),
    Script(UnitId),
    Handler(u32),
    /// It has an error, or is compiled elsewhere.
    Nothing,
}

/// The names that mean nothing unless an actor has such vars, for each binding and each handler's event.
#[derive(Default)]
pub struct Needs {
    pub bindings: Vec<Vec<Word>>,
    pub handlers: Vec<Vec<Word>>,
}

/// The settings of a scene, compiled as they are asked for.
pub struct Settings<'a> {
    pub outline: &'a Outline,
    pub bindings: Vec<Binding>,
    pub handlers: Vec<Handler>,
    pub needs: Needs,
    models: &'a [String],
    compiled: Vec<Option<Compiled>>,
}

impl<'a> Settings<'a> {
    pub fn new(outline: &'a Outline, models: &'a [String]) -> Self {
        let compiled = vec![None; outline.settings.len()];
        Self {
            outline,
            bindings: Vec::new(),
            handlers: Vec::new(),
            needs: Needs::default(),
            models,
            compiled,
        }
    }

    pub fn setting(&self, id: u32) -> &'a Setting {
        &self.outline.settings[id as usize]
    }

    /// Compiles a setting of the actor at `path`, unless another actor has it too and came first.
    pub fn compile(&mut self, id: u32, path: Name, compiler: &mut Compiler<'_>) -> Compiled {
        if let Some(compiled) = self.compiled[id as usize] {
            return compiled;
        }
        let setting = self.setting(id);
        let compiled = match setting.group {
            Group::Key => self.key(setting, path, compiler),
            Group::Var => {
                compiler.refer(setting.key.span, Meaning::Var(setting.key.name));
                Compiled::Binding(self.var(setting, compiler))
            }
            Group::On => self.handler(setting, path, compiler),
            // A legend is read with its map.
            Group::Legend => Compiled::Nothing,
            Group::Wear => Compiled::Binding(self.bind(
                Target::Wear(setting.key.name),
                &setting.value,
                Kind::Item,
                compiler,
            )),
            // A point goes into the definition's rig.
            Group::Point => Compiled::Nothing,
        };
        self.compiled[id as usize] = Some(compiled);
        compiled
    }

    /// Marks a setting as dealt with elsewhere.
    pub fn skip(&mut self, id: u32) {
        self.compiled[id as usize] = Some(Compiled::Nothing);
    }

    /// An actor's var or a global.
    pub fn var(&mut self, setting: &Setting, compiler: &mut Compiler<'_>) -> BindingId {
        let word = &setting.key;
        if !word.text.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
            let problem =
                Diagnostic::error(word.span, format!("no expression could name the var `{}`", word.text));
            compiler
                .problems
                .push(problem.help("use letters, digits and `_`; in an expression `-` subtracts"));
        } else if let Some((_, key)) = compiler.vocabulary.first_key(word.name) {
            let problem =
                Diagnostic::warning(word.span, format!("this var hides the key `{}`", key.names.first()));
            compiler
                .problems
                .push(problem.help(format!("rename it, or write `self.{}` to reach the key", word.text)));
        }
        self.bind(Target::Var(word.name), &setting.value, Kind::Any, compiler)
    }

    pub fn bind(
        &mut self,
        target: Target,
        value: &Written,
        kind: Kind,
        compiler: &mut Compiler<'_>,
    ) -> BindingId {
        let formula = compiler.formula(value, kind);
        self.bindings.push(Binding {
            target,
            expr: formula.expr,
            live: formula.live,
            fingerprint: formula.fingerprint,
        });
        self.needs.bindings.push(formula.needs);
        self.bindings.len() as BindingId - 1
    }

    fn key(&mut self, setting: &Setting, path: Name, compiler: &mut Compiler<'_>) -> Compiled {
        let word = &setting.key;
        let is_stage = path == Name::default();
        let misplaced = if is_stage { Holder::Actor } else { Holder::Stage };
        let (key, declaration) = match compiler.vocabulary.key(word.name) {
            Some((key, declaration)) if declaration.holder != misplaced => (key, declaration),
            known => {
                let problem = unknown_key(word, known.is_some(), misplaced, compiler);
                compiler.problems.push(problem);
                return Compiled::Nothing;
            }
        };
        compiler.refer(word.span, Meaning::Key(key));
        if declaration.kind == Kind::Script {
            return Compiled::Script(compiler.script(&setting.value, path));
        }
        compiler.phrases.are_names = matches!(key.into(), Key::SaveName | Key::Font);
        let binding = self.bind(Target::Key(key.into()), &setting.value, declaration.kind, compiler);
        compiler.phrases.are_names = false;
        self.check_constant(key.into(), binding, compiler);
        Compiled::Binding(binding)
    }

    /// What a kind alone does not rule out.
    fn check_constant(&self, key: Key, binding: BindingId, compiler: &mut Compiler<'_>) {
        let expr = &self.bindings[binding as usize].expr;
        let problem = match (key, expr.as_constant()) {
            (Key::Model, Some(Value::Text(name)))
                if !self.models.iter().any(|model| Name::new(model) == Name::new(name)) =>
            {
                Diagnostic::error(expr.span, format!("unknown model `{name}`"))
                    .help("a model is a drawing that a Rust program registers; `image` shows a picture")
                    .suggest(name, self.models.iter().map(String::as_str))
            }
            (Key::Size, Some(Value::Vector(size))) if size.x < 0.0 || size.y < 0.0 => {
                Diagnostic::error(expr.span, "a size cannot be negative").help("`flip` mirrors an actor")
            }
            (Key::Opacity, Some(Value::Number(opacity))) if !(0.0..=1.0).contains(opacity) => {
                Diagnostic::warning(expr.span, "`opacity` runs from 0 to 1")
                    .help("write a half as `0.5` or `50%`")
            }
            (Key::SaveName | Key::RenamedFrom, None)
                if !matches!(expr.form, crate::script::Form::Invalid) =>
            {
                Diagnostic::error(expr.span, format!("`{}` must be written out", key.name()))
                    .help("saves are found by it before the game runs, so leave out braces and sums")
            }
            _ => return,
        };
        compiler.problems.push(problem);
    }

    fn handler(&mut self, setting: &Setting, path: Name, compiler: &mut Compiler<'_>) -> Compiled {
        let trigger = compiler.trigger(&setting.key);
        let unit = compiler.script(&setting.value, path.child(setting.id));
        let Some((trigger, needs)) = trigger else { return Compiled::Nothing };
        self.handlers.push(Handler { id: setting.id, trigger, unit });
        self.needs.handlers.push(needs);
        Compiled::Handler(self.handlers.len() as u32 - 1)
    }
}

fn unknown_key(word: &Word, is_known: bool, misplaced: Holder, compiler: &Compiler<'_>) -> Diagnostic {
    let text = &word.text;
    if is_known {
        let (message, help) = match misplaced {
            Holder::Stage => {
                (format!("`{text}` is a key of the stage, not of an actor"), "move it under `[stage]`")
            }
            _ => (
                format!("`{text}` is a key of actors, not of the stage"),
                "move it under an actor's section, such as `[hero]`",
            ),
        };
        return Diagnostic::error(word.span, message).help(help);
    }
    let head = Name::new(callee_of(text));
    let joined = ["on_", "on", "當", "当"].iter().find_map(|on| {
        let event = text.strip_prefix(on)?;
        let head = Name::new(callee_of(event));
        compiler.vocabulary.event(head).map(|_| format!("{} {event}", on.trim_end_matches('_')))
    });
    if let Some(spaced) = joined {
        return Diagnostic::error(word.span, format!("unknown key `{text}`"))
            .help(format!("a space stands before the event: `{spaced} = …`"));
    }
    let help = match compiler.vocabulary.event(head) {
        Some(_) => format!("a handler starts with `on`: `on {text} = …`"),
        None => format!("for an attribute of your own, write `var.{text} = …`"),
    };
    let known = KEYS.iter().filter(|key| key.holder != misplaced).flat_map(|key| key.names.all());
    let problem = Diagnostic::error(word.span, format!("unknown key `{text}`")).help(help);
    problem.suggest(text, known).hint_from(text, hints::KEYS)
}
