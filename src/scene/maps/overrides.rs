//! Compiles what a map gives to the actors that it makes: the legend's arguments and objects' properties.

use super::Override;
use super::cells::Builder;
use super::tile_info::value_of;
use crate::assets::Property;
use crate::diagnostic::{Diagnostic, Severity, did_you_mean};
use crate::scene::{DefId, KEYS, Key, Target};
use crate::script::{
    Access, Compiler, Expr, Form, Holder, Kind, Meaning, Spellings, Value, choose, without_var,
};
use crate::source::{Name, Span};
use crate::syntax::grammar::Call;
use crate::syntax::{Quoting, Snippet, Word, Written};

/// The name by which a property reaches the actor made from the object with this `id`.
pub fn object_name(map: Name, id: u32) -> Name {
    map.child(Name(u64::from(id)))
}

/// `mass` for `key.mass`, and whether it was written so.
pub fn without_key(name: &str) -> (&str, bool) {
    match name.split_once('.') {
        Some((group, rest)) if choose(&["key 屬性 属性"], group).is_some() => (rest, true),
        _ => (name, false),
    }
}

/// The actors made from the objects that a property names.
fn actors_in(property: &Property, map: Name, span: Span) -> Expr {
    let form = match property {
        Property::Object(id) => Form::Actor(object_name(map, *id)),
        Property::Objects(items) => Form::List(items.iter().map(|item| actors_in(item, map, span)).collect()),
        other => Form::Constant(value_of(other)),
    };
    Expr { form, span }
}

impl Override {
    pub(super) fn constant(target: Target, value: Value, span: Span) -> Self {
        Self { target, slot: None, fingerprint: value.fingerprint(), value: Expr::constant(value, span) }
    }
}

impl Builder<'_, '_> {
    /// The prototype's var of this name or, if it has none, the key. `var.` or `key.` before the name settles it.
    fn target(&self, prototype: DefId, name: &str) -> Option<Target> {
        let (name, is_var) = without_var(name);
        let (name, is_key) = without_key(name);
        let name = Name::new(name);
        if !is_key && self.definitions[prototype as usize].var(name).is_some() {
            return Some(Target::Var(name));
        }
        let (key, declaration) = self.compiler.vocabulary.key(name).filter(|_| !is_var)?;
        (declaration.holder != Holder::Stage).then_some(Target::Key(key.into()))
    }

    /// The same for a property. Maps were drawn before the later keys had their names, so those need `key.`.
    fn property_target(&self, prototype: DefId, name: &str) -> Option<Target> {
        let is_key = without_key(name).1 || self.compiler.vocabulary.first_key(Name::new(name)).is_some();
        self.target(prototype, name).filter(|target| is_key || !matches!(target, Target::Key(_)))
    }

    fn resemblance(&self, prototype: DefId, name: &str) -> Option<String> {
        let vars = self.definitions[prototype as usize].vars.iter().take(1000).map(|var| &*var.text);
        let is_first =
            |names: Spellings| self.compiler.vocabulary.first_key(Name::new(names.first())).is_some();
        let keys = KEYS
            .iter()
            .filter(|key| key.holder != Holder::Stage && key.access == Access::Free && is_first(key.names));
        did_you_mean(name, vars.chain(keys.flat_map(|key| key.names.all()).map(|name| -> &str { name })))
    }

    fn compiled(&mut self, target: Target, text: Snippet) -> Override {
        let kind = match target {
            Target::Key(key) => key.declaration().kind,
            Target::Wear(_) => Kind::Item,
            Target::Var(_) => Kind::Any,
        };
        let (text, quoting) = match crate::syntax::grammar::unquote(&text) {
            Some(inside) if kind == Kind::Text => (inside, Quoting::Quoted),
            _ => (text, Quoting::Bare),
        };
        let formula = self.compiler.formula(&Written::Text(text, quoting), kind);
        Override { target, slot: None, value: formula.expr, fingerprint: formula.fingerprint }
    }

    /// `wear.hat = cape`
    fn item(&mut self, slot: &str, text: Snippet) -> Override {
        let slot = Word::new(slot, text.span());
        let given = self.compiled(Target::Wear(slot.name), text);
        Override { slot: Some(slot), ..given }
    }

    /// The arguments of `lift(var.range = 96)`.
    pub(super) fn arguments(&mut self, prototype: DefId, call: Option<&Call>) -> Vec<Override> {
        let mut overrides = Vec::new();
        for argument in call.iter().flat_map(|call| &call.arguments) {
            let actor = self.definitions[prototype as usize].word.text.clone();
            let Some(name) = &argument.name else {
                let problem = Diagnostic::error(argument.value.span(), "expected `name = value`");
                self.compiler.problems.push(problem.help(format!("write it like `{actor}(speed = 50)`")));
                continue;
            };
            if let Some(slot) = Compiler::slot_in(name.text()) {
                overrides.push(self.item(slot, argument.value.clone()));
                continue;
            }
            let (bare, span) = (without_var(name.text()).0, name.span());
            match self.target(prototype, name.text()) {
                Some(Target::Key(key)) if key.declaration().access == Access::Fixed => {
                    let problem = Diagnostic::error(span, format!("a map cannot give `{bare}` to a copy"));
                    self.compiler
                        .problems
                        .push(problem.help(format!("declare an heir with `from = {actor}`, and name that")));
                }
                Some(target) => {
                    if let Target::Var(var) = target {
                        self.compiler.refer(span, Meaning::Var(var));
                    }
                    overrides.push(self.compiled(target, argument.value.clone()));
                }
                None => {
                    let help = format!("declare it with `var.{bare} = 0` under `[{actor}]`");
                    let problem =
                        Diagnostic::error(span, format!("`{actor}` has no key or var called `{bare}`"));
                    let help = self.resemblance(prototype, bare).unwrap_or(help);
                    self.compiler.problems.push(problem.help(help));
                }
            }
        }
        overrides
    }

    /// An object's property, written at `span`, as a key or var of its prototype.
    pub(super) fn property(
        &mut self,
        prototype: DefId,
        (name, property): (&str, &Property),
        map: Name,
        span: Span,
    ) -> Option<Override> {
        // However the file escapes it, every part of a text is reported at the object.
        let snippet = |text: &str| {
            Snippet::rebuilt(span.file, text, (0..=text.len() as u32).map(|at| (at, span.start)).collect())
        };
        if let Some(slot) = Compiler::slot_in(name) {
            let item = value_of(property).to_string();
            return Some(self.item(slot, snippet(if item.is_empty() { "none" } else { &item })));
        }
        let target = self.property_target(prototype, name).or_else(|| self.add_var(prototype, name, span))?;
        let (key, value) =
            match (target, property) {
                (Target::Key(key), _) if key.declaration().access == Access::Fixed => {
                    let problem = Diagnostic::warning(
                        span,
                        format!("the property `{name}` is left out: a map cannot give that key"),
                    );
                    self.compiler.problems.push(problem.help(
                        "declare an heir of the prototype with that key, and make it the object's class",
                    ));
                    return None;
                }
                (Target::Key(_), Property::None) => return None,
                (Target::Key(key), Property::Text(text) | Property::File(text)) => {
                    if key.declaration().kind == Kind::Text {
                        return Some(Override::constant(target, value_of(property), span));
                    }
                    return Some(self.compiled(target, snippet(text)));
                }
                (Target::Key(key), _) => (key, value_of(property)),
                (Target::Var(_) | Target::Wear(_), Property::Object(_) | Property::Objects(_)) => {
                    let fingerprint = match property {
                        Property::Object(id) => object_name(map, *id).0,
                        _ => map.child(Name(value_of(property).fingerprint())).0,
                    };
                    return Some(Override {
                        target,
                        slot: None,
                        value: actors_in(property, map, span),
                        fingerprint,
                    });
                }
                (Target::Var(_) | Target::Wear(_), _) => {
                    return Some(Override::constant(target, value_of(property), span));
                }
            };
        self.checked(key, value, name, span)
    }

    /// A property that an actor's class or tile brings along. It may have been meant for something else than the key
    /// that it is named like, so a blank one is passed over, and one that does not fit is only a warning.
    pub(super) fn inherited_property(
        &mut self,
        prototype: DefId,
        (name, property): (&str, &Property),
        map: Name,
        span: Span,
    ) -> Option<Override> {
        let is_blank = matches!(property, Property::Text(text) | Property::File(text) if text.is_empty());
        if is_blank
            && (Compiler::slot_in(name).is_some()
                || matches!(self.property_target(prototype, name), Some(Target::Key(_))))
        {
            return None;
        }
        let earlier = std::mem::take(self.compiler.problems);
        let given = self.property(prototype, (name, property), map, span);
        let found = std::mem::replace(self.compiler.problems, earlier);
        for problem in found.iter() {
            self.compiler.problems.push(match problem.severity {
                Severity::Warning => problem.clone(),
                Severity::Error => {
                    let message = format!("the inherited property `{name}` is left out: {}", problem.message);
                    Diagnostic::warning(span, message)
                        .help("change or rename it in Tiled, in the class or the tile")
                }
            });
        }
        given.filter(|_| !found.has_errors())
    }

    fn checked(&mut self, key: Key, value: Value, name: &str, span: Span) -> Option<Override> {
        match key.declaration().kind.coerce(value) {
            Ok(value) => Some(Override::constant(Target::Key(key), value, span)),
            Err(failure) => {
                let mut problem = failure.at(span).into_diagnostic();
                problem.message = format!("in the property `{name}`: {}", problem.message);
                self.compiler.problems.push(problem);
                None
            }
        }
    }

    /// Gives a prototype a var that only a map has spoken of. Its other copies hold `none` there.
    fn add_var(&mut self, prototype: DefId, name: &str, span: Span) -> Option<Target> {
        /// Every copy holds them all.
        const MOST_VARS: usize = 256;
        let word = Word::new(without_var(name).0, span);
        let actor = self.definitions[prototype as usize].word.text.clone();
        if let (key, true) = without_key(name) {
            let help =
                self.resemblance(prototype, key).unwrap_or_else(|| "remove `key.` to make a var".to_owned());
            self.compiler
                .problems
                .push(Diagnostic::error(span, format!("no actor's key is called `{key}`")).help(help));
            return None;
        }
        if self.compiler.vocabulary.key(word.name).is_none()
            && let Some(help) = self.resemblance(prototype, &word.text)
        {
            let message =
                format!("`{actor}` has no key or var called `{name}`, so the property makes a new var");
            let help = format!("{help} If not, declare `var.{} = 0` under `[{actor}]`", word.text);
            self.compiler.problems.push(Diagnostic::warning(span, message).help(help));
        }
        let vars = &mut self.definitions[prototype as usize].vars;
        if vars.len() >= MOST_VARS {
            let message = format!("properties would give `{actor}` more vars than the limit of {MOST_VARS}");
            self.compiler
                .problems
                .push(Diagnostic::error(span, message).help("remove those that the game does not use"));
            return None;
        }
        *vars = vars.iter().cloned().chain([word.clone()]).collect();
        Some(Target::Var(word.name))
    }
}
