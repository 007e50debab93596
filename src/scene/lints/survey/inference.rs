//! Infers which types of value an expression may have.
//!
//! The answer is a set, and errs on the large side: a value of a type outside it cannot occur. So a set that has
//! nothing in common with what is wanted is a certain mistake. A var may have the type of anything that is written to
//! any var of its name, and a parameter that of any of its arguments. Those depend on one another, so the sets are
//! widened round by round until none grows.

use smallvec::SmallVec;

use super::{ForeignCode, How, Types, Visit, Write};
use crate::scene::{DefId, Scene, Target};
use crate::script::{BlockKind, Expr, Field, Form, Names, NodeId, Op, Pure, Query, Value, markup};
use crate::source::{Name, NameMap};
use crate::syntax::grammar::{Binary, Unary};

/// If the sets still grow after so many rounds, vars and parameters are taken to hold anything.
const MOST_ROUNDS: usize = 8;

/// What bare names mean in an expression.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    /// The actor whose vars they are, if that is known.
    pub owner: Option<DefId>,
    /// The named script whose parameters they are.
    pub script: Option<usize>,
}

impl Scope {
    pub fn of(scene: &Scene, visit: &Visit) -> Self {
        Self { owner: visit.context.owner, ..Self::at(scene, visit.node) }
    }

    fn at(scene: &Scene, node: NodeId) -> Self {
        // The named scripts are the first units.
        let unit = scene.code.unit_id_of(node) as usize;
        Self { owner: None, script: (unit < scene.code.scripts.len()).then_some(unit) }
    }
}

/// The types of a scene's vars and parameters.
pub struct Inference<'a> {
    scene: &'a Scene,
    names: &'a Names,
    held: NameMap<Types>,
}

/// Is shown each part of an expression, innermost first, with the types of its own [parts](Expr::parts).
pub type Observer<'o> = &'o mut dyn FnMut(&Expr, &[Types]);

fn parameter_name(script: usize, at: usize) -> Name {
    Name(script as u64).child(Name(at as u64))
}

/// What stands for the result of one of the author's functions.
fn result_name(function: usize) -> Name {
    Name::exact("fn").child(Name(function as u64))
}

impl<'a> Inference<'a> {
    pub fn new(scene: &'a Scene, names: &'a Names, foreign: &ForeignCode, writes: &[Write<'a>]) -> Self {
        let mut inference = Self { scene, names, held: NameMap::default() };
        let mut flows: Vec<(Name, &Expr, Scope)> = Vec::new();
        let mut with_parts = Vec::new();
        for line in &scene.bindings {
            if let Target::Var(name) = line.target {
                flows.push((name, &line.expr, Scope::default()));
                inference.widen(name, if foreign.may_use(name) { Types::ANY } else { Types::EMPTY });
            }
        }
        for (at, function) in scene.code.functions.iter().enumerate() {
            flows.extend(function.body().map(|body| (result_name(at), body, Scope::default())));
        }
        for write in writes {
            match (write.target, write.how, write.value) {
                (Target::Var(name), How::Part | How::PerhapsPart, _) => with_parts.push(name),
                (Target::Var(name), _, Some(value)) => flows.push((name, value, write.scope)),
                _ => {}
            }
        }
        for (script, named) in scene.code.scripts.iter().enumerate() {
            let scope = Scope { owner: None, script: Some(script) };
            for (at, (_, default)) in named.parameters.iter().enumerate() {
                flows.extend(default.iter().map(|value| (parameter_name(script, at), value, scope)));
            }
        }
        for (id, node) in (0..).zip(&scene.code.nodes) {
            if let (Op::Set(changes), Some(script)) = (&node.op, Scope::at(scene, id).script) {
                for (place, _) in changes {
                    let whole =
                        std::iter::successors(Some(place), |part| part.parts().first().copied()).last();
                    if let Some(Form::Parameter(at)) = whole.map(|whole| &whole.form) {
                        inference.widen(parameter_name(script, *at), Types::ANY);
                    }
                }
            }
            let Op::Call(script, arguments, _) = &node.op else { continue };
            for (at, argument) in arguments.iter().enumerate() {
                flows.extend(
                    argument.iter().map(|it| (parameter_name(*script, at), it, Scope::at(scene, id))),
                );
            }
        }
        for _ in 0..MOST_ROUNDS {
            let mut has_grown = false;
            for &(name, value, scope) in &flows {
                let types = inference.of(value, scope);
                has_grown |= inference.widen(name, types);
            }
            // Setting a part of one number makes a vector of it.
            for &name in &with_parts {
                has_grown |=
                    inference.held(name).meets(Types::NUMBER) && inference.widen(name, Types::VECTOR);
            }
            if !has_grown {
                return inference;
            }
        }
        flows.iter().for_each(|&(name, ..)| _ = inference.widen(name, Types::ANY));
        inference
    }

    /// Says whether the set has grown.
    fn widen(&mut self, name: Name, more: Types) -> bool {
        let held = self.held.entry(name).or_default();
        let before = std::mem::replace(held, *held | more);
        *held != before
    }

    fn held(&self, name: Name) -> Types {
        self.held.get(&name).copied().unwrap_or_default()
    }

    pub fn of(&self, expr: &Expr, scope: Scope) -> Types {
        self.observe(expr, scope, &mut |_, _| {})
    }

    /// The types of an expression, which is gone through once.
    pub fn observe(&self, expr: &Expr, scope: Scope, observer: Observer<'_>) -> Types {
        // In the condition of `count`, bare names are another actor's.
        let inner = if let Form::Query(Query::Count | Query::All, _) = expr.form {
            Scope { owner: None, ..scope }
        } else {
            scope
        };
        let mut parts = SmallVec::<[Types; 4]>::new();
        for part in expr.parts() {
            parts.push(self.observe(part, inner, observer));
        }
        observer(expr, &parts);
        match &expr.form {
            Form::Constant(value) => Types::of(value),
            Form::Parameter(at) => match scope.script {
                Some(script) if *at < self.scene.code.scripts[script].parameters.len() => {
                    self.held(parameter_name(script, *at))
                }
                // The name of a `let` or a `for`.
                _ => Types::ANY,
            },
            Form::Var(name, Some(_)) => match scope.owner.map(|id| self.scene.definition(id).var(*name)) {
                Some(Some(_)) => self.held(*name),
                Some(None) => parts[0],
                None => self.held(*name) | parts[0],
            },
            Form::Var(name, None) | Form::Global(name) => self.held(*name),
            Form::Actor(_) => Types::ACTOR,
            Form::Key(key) => Types::of_key((*key).into()),
            Form::Special(special) => Types::of_special(*special),
            Form::Field(_, field) => self.of_field(parts[0], field),
            Form::Tuple(_) if parts.len() == 2 && parts.iter().all(|part| part.meets(Types::NUMBER)) => {
                let is_numeric = parts.iter().all(|part| part.given() == Types::NUMBER);
                if is_numeric { Types::VECTOR } else { Types::VECTOR | Types::LIST }
            }
            Form::Tuple(_) if parts.contains(&Types::EMPTY) => Types::EMPTY,
            Form::Tuple(_) | Form::List(_) => Types::LIST,
            Form::Text(_) => Types::TEXT,
            Form::Unary(Unary::Not, _) | Form::Event(_) => Types::FLAG,
            Form::Unary(Unary::Negate, _) => Types::of_operator(Binary::Divide, parts[0], Types::NUMBER),
            Form::Binary(operator, _) | Form::Update(operator, _) => {
                Types::of_operator(*operator, parts[0], parts[1])
            }
            Form::Record(..) => Types::RECORD,
            Form::Data(function, _) => Types::of_data(*function, &parts),
            Form::Query(Query::All | Query::Shuffle, _) => Types::LIST,
            Form::Block(block) => match &block.kind {
                BlockKind::Let { .. } => parts[parts.len() - 1],
                BlockKind::Comprehension { .. } => Types::LIST,
                BlockKind::Call { function, .. } => self.held(result_name(function.at)),
            },
            Form::If(_) => parts[1] | parts[2],
            Form::Pure(function, _) if markup::changes_brackets(*function) => parts[0] | Types::TEXT,
            Form::Pure(function, _) => of_numbers(*function, parts.len()).unwrap_or(Types::NUMBER),
            Form::Query(Query::Random | Query::Distance | Query::Angle | Query::Count, _) => Types::NUMBER,
            Form::Query(Query::Held | Query::Saved, _) => Types::FLAG,
            Form::Query(Query::Sees, _) => Types::FLAG,
            Form::Query(Query::CellAt | Query::CellPosition, _) => Types::VECTOR,
            Form::Query(Query::Nearest, _) => Types::ACTOR,
            Form::Query(Query::Phrase, _) => Types::TEXT,
            Form::Query(Query::Pick, _) if parts.len() > 1 => {
                parts.iter().fold(Types::EMPTY, |all, &it| all | it)
            }
            _ => Types::ANY,
        }
    }

    fn of_field(&self, whole: Types, field: &Field) -> Types {
        // A list may be one of pairs, such as a tile.
        if whole.meets(Types::LIST | Types::RECORD) {
            return Types::ANY;
        }
        let mut types = if whole.meets(Types::VECTOR | Types::NUMBER) { Types::NUMBER } else { Types::EMPTY };
        if whole.meets(Types::ACTOR) {
            types = types | field.key.map_or(Types::EMPTY, |key| Types::of_key(key.into()));
            types = types | field.special.map_or(Types::EMPTY, Types::of_special);
            if !field.key_first {
                let child = if self.names.actors.has(field.name) { Types::ACTOR } else { Types::EMPTY };
                types = types | self.held(field.name) | child;
            }
        }
        types
    }
}

/// What a function gives for numbers, found by calling it; nothing for one that is not for numbers, such as `len`.
pub fn of_numbers(function: Pure, count: usize) -> Option<Types> {
    if markup::changes_brackets(function) {
        return None;
    }
    let ones: SmallVec<[Value; 4]> = (0..count).map(|_| Value::Number(1.0)).collect();
    function(&ones).ok().map(|value| Types::of(&value))
}
