//! The call that a place is inside: what it calls, and which parameter is being typed.

use std::ops::Range;
use std::sync::LazyLock;

use super::context::Expected;
use super::file_view::FileView;
use crate::scene::outline::Setting;
use crate::script::{Declaration, Flow, Kind, Meaning, after_fn};
use crate::source::Name;
use crate::syntax::{Word, grammar};

pub static FRAMES: LazyLock<Declaration> = LazyLock::new(crate::scene::sheets::frames_declaration);

#[derive(Clone, Copy)]
pub enum Callee<'a> {
    /// A step, an event or a function, with its topic in the reference.
    BuiltIn(&'static str, &'a Declaration),
    /// A named script, or one of the author's functions.
    Script(&'a Setting),
}

/// A call whose bracket is open.
#[derive(Clone)]
pub struct Call<'a> {
    pub callee: Callee<'a>,
    /// The arguments so far, each with its name if it has one. The last is being typed.
    pub arguments: Vec<(Option<Range<usize>>, Range<usize>)>,
}

impl<'a> FileView<'a> {
    /// What a name before a bracket calls. An author's script wins over a built-in step.
    pub fn callee(self, name: Name, expected: Expected) -> Option<Callee<'a>> {
        let frames = || FRAMES.names.has(name).then(|| Callee::BuiltIn("functions", &FRAMES));
        let event = || self.vocabulary.event(name).map(|(_, event)| Callee::BuiltIn("events", event));
        match expected {
            Expected::Event => event(),
            Expected::Value(Kind::Script) => {
                (self.scripts().find(|script| script.id == name).map(Callee::Script))
                    .or_else(|| self.vocabulary.step(name).map(|(_, step)| Callee::BuiltIn("steps", step)))
            }
            _ => (self.functions().find(|function| function.id == name).map(Callee::Script))
                .or_else(|| self.vocabulary.function(name).map(|(_, it)| Callee::BuiltIn("functions", it)))
                .or_else(event)
                .or_else(frames),
        }
    }

    /// What the argument that is being typed takes.
    pub fn of_argument(self, call: &Call<'a>) -> Expected {
        let declaration = match call.callee {
            Callee::BuiltIn(_, declaration) => declaration,
            Callee::Script(script) => {
                let parameter = self.active(call).and_then(|at| self.parameters(script).into_iter().nth(at));
                let is_script = parameter.is_some_and(|(word, _)| self.takes_script(&word));
                return Expected::Value(if is_script { Kind::Script } else { Kind::Any });
            }
        };
        let of_key = |place: &Range<usize>| {
            let last = self.text[place.clone()].rsplit('.').next().unwrap_or_default();
            self.vocabulary.key(Name::new(last)).map_or(Kind::Any, |(_, key)| key.kind)
        };
        let (name, _) = &call.arguments[call.arguments.len() - 1];
        let kind = self.active(call).map(|at| declaration.parameters[at].kind);
        Expected::Value(match (kind, name) {
            // What stands before the `=` of a case is a value.
            (_, None) if declaration.flow == Some(Flow::Match) => Kind::Any,
            (_, None) if declaration.flow == Some(Flow::Let) && call.arguments.len() > 1 => Kind::Script,
            (_, Some(place)) if declaration.flow == Some(Flow::Set) || kind.is_none() => of_key(place),
            // A value after a place, as in `tween(color, red)`, is of that place's kind.
            (Some(Kind::Any), _) if declaration.parameters[0].kind == Kind::Place => {
                of_key(&call.arguments[0].1)
            }
            (kind, _) => kind.unwrap_or(Kind::Any),
        })
    }

    /// The parameter that the argument being typed is for.
    pub fn active(self, call: &Call<'a>) -> Option<usize> {
        let parameters: Vec<(Vec<Name>, bool)> = match call.callee {
            _ if matches!(call.flow(), Some(Flow::Set | Flow::Let)) => return Some(0),
            _ if call.flow() == Some(Flow::Match) => return Some(usize::from(call.arguments.len() > 1)),
            Callee::BuiltIn(_, declaration) => declaration
                .parameters
                .iter()
                .map(|each| (each.names.all().map(Name::new).collect(), each.rest))
                .collect(),
            Callee::Script(script) => {
                self.parameters(script).iter().map(|(word, _)| (vec![word.name], false)).collect()
            }
        };
        let named = |name: &Range<usize>| {
            parameters.iter().position(|(names, _)| names.contains(&Name::new(&self.text[name.clone()])))
        };
        let ((name, _), earlier) = call.arguments.split_last()?;
        if let Some(name) = name {
            return named(name);
        }
        let taken: Vec<usize> = earlier.iter().filter_map(|(name, _)| named(name.as_ref()?)).collect();
        let unnamed = earlier.iter().filter(|(name, _)| name.is_none()).count();
        let rest = parameters.iter().position(|(_, rest)| *rest);
        (0..rest.unwrap_or(parameters.len())).filter(|at| !taken.contains(at)).nth(unnamed).or(rest)
    }

    /// Whether the checker has found that a parameter stands as a step.
    pub fn takes_script(self, parameter: &Word) -> bool {
        let mut references = self.index.analysis.references.iter();
        references.any(|it| it.span == parameter.span && it.meaning == Meaning::TakesScript)
    }

    /// A named script's parameters, each with its default.
    pub fn parameters(self, script: &Setting) -> Vec<(Word, Option<String>)> {
        let key = script.key.snippet(&self.index.analysis.sources);
        let head = key.slice(after_fn(key.text()).unwrap_or(0)..key.text().len());
        let head = grammar::parse_call(&head, &mut Default::default());
        let each = |argument: grammar::Argument| {
            let name = argument.name.as_ref().unwrap_or(&argument.value);
            (
                Word::new(name.text(), name.span()),
                argument.name.is_some().then(|| argument.value.text().to_owned()),
            )
        };
        head.into_iter().flat_map(|call| call.arguments).map(each).collect()
    }
}

impl Call<'_> {
    pub fn flow(&self) -> Option<Flow> {
        if let Callee::BuiltIn(_, declaration) = self.callee { declaration.flow } else { None }
    }

    /// Whether it calls the built-in function with this English name.
    pub fn is_function(&self, name: &str) -> bool {
        matches!(self.callee, Callee::BuiltIn("functions", callee) if callee.names.is(name))
    }

    /// Whether bare names in the argument being typed may be those of the actors that an earlier one names.
    pub fn is_about_others(&self) -> bool {
        let is_query =
            |callee: &Declaration| callee.parameters.iter().any(|each| each.kind == Kind::Condition);
        self.arguments.len() > 1
            && match self.callee {
                Callee::BuiltIn("functions", callee) => is_query(callee) && !callee.names.is("if"),
                _ => matches!(self.flow(), Some(Flow::With | Flow::Each)),
            }
    }
}
