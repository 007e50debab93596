//! Checks the `expect` lines of a `.play` file, and says what a failed one saw.

use std::sync::Arc;

use super::Playback;
use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::engine::Game;
use crate::scene::Scene;
use crate::script::{Compiler, Expr, FileKind, Form, Kind, Linker, Names, Value};
use crate::source::{Sources, Span};
use crate::syntax::grammar::Binary;
use crate::syntax::{Quoting, Snippet, Written};
use crate::world::World;

/// The most parts of one condition whose values are shown.
const MOST_PARTS: usize = 10;

/// Judges expectations in whichever scene is playing.
#[derive(Default)]
pub struct ExpectationChecker {
    /// A scene's path and the names that it declares.
    known: Option<(Arc<str>, Names)>,
    /// How many expectations it has judged.
    pub count: usize,
}

impl ExpectationChecker {
    /// What is wrong with this moment's expectations, if anything.
    pub fn check(&mut self, playback: &Playback, game: &Game) -> Vec<Problem> {
        let conditions = playback.expectations(game.rate());
        if conditions.is_empty() {
            return Vec::new();
        }
        let (scene, sources) = (&game.state().world.scene, &playback.file.sources);
        self.known.take_if(|(path, _)| *path != scene.path);
        let analyse = || (scene.path.clone(), game.loader().analyse_at(&game.address()).0.names);
        let (_, names) = self.known.get_or_insert_with(analyse);
        let mut failures = Vec::new();
        for condition in &conditions {
            self.count += 1;
            let mut problems = Diagnostics::default();
            let condition = compile(condition, scene, names, sources, &mut problems);
            if !problems.has_errors() {
                // Asking may draw random numbers, so a copy is asked.
                let mut evaluator = Evaluator { world: game.state().world.clone(), sources };
                evaluator.judge(&condition).into_iter().for_each(|failure| problems.push(failure));
            }
            failures.extend(problems.iter().map(|problem| Problem::new(problem, sources)));
        }
        failures
    }
}

pub(super) fn compile(
    condition: &Snippet,
    scene: &Scene,
    names: &Names,
    sources: &Sources,
    problems: &mut Diagnostics,
) -> Expr {
    struct NoFiles;
    impl Linker for NoFiles {
        fn link(&mut self, _: FileKind, written: &str, _: Span, _: &mut Diagnostics) -> Arc<str> {
            written.into()
        }
    }
    let mut linker = NoFiles;
    let mut compiler = Compiler::new(&scene.vocabulary, names, sources, &mut linker, problems);
    compiler.rate = scene.rate;
    let formula = compiler.formula(&Written::Text(condition.clone(), Quoting::Bare), Kind::Any);
    let stage = scene.definition(crate::scene::STAGE);
    for var in formula.needs.iter().filter(|var| stage.var(var.name).is_none()) {
        let owner = scene.definitions.iter().find(|definition| definition.var(var.name).is_some());
        let (text, owner) = (&var.text, owner.map_or("hero", |owner| &owner.word.text));
        let problem = Diagnostic::error(var.span, format!("`{text}` is an actor's var, and not a global"));
        problems.push(problem.help(format!("say whose it is: `{owner}.{text}`")));
    }
    formula.expr
}

struct Evaluator<'a> {
    world: World,
    sources: &'a Sources,
}

impl Evaluator<'_> {
    fn judge(&mut self, condition: &Expr) -> Option<Diagnostic> {
        let outcome = self.world.ask(condition);
        if outcome.as_ref().is_ok_and(Value::is_true) {
            return None;
        }
        let culprit = self.culprit(condition);
        let mut seen = Vec::new();
        self.describe_parts(culprit, &mut seen);
        self.describe_parts(condition, &mut seen);
        let moment = format!("at tick {} of `{}`", self.world.tick, self.world.scene.path);
        let saw = if seen.is_empty() { moment } else { format!("{moment}, {}", seen.join(", ")) };
        Some(match outcome {
            Ok(_) => {
                let message = format!("expected `{}`, which is not so", self.sources.text(culprit.span));
                Diagnostic::error(culprit.span, message).help(saw)
            }
            Err(failure) => {
                let problem = failure.into_diagnostic();
                let help = format!("{saw}; {}", problem.help.as_deref().unwrap_or_default());
                problem.help(help)
            }
        })
    }

    /// The first of the conditions joined by `and` that does not hold.
    fn culprit<'e>(&mut self, condition: &'e Expr) -> &'e Expr {
        let Form::Binary(Binary::And, parts) = &condition.form else { return condition };
        let first_holds = self.world.ask(&parts[0]).is_ok_and(|value| value.is_true());
        self.culprit(if first_holds { &parts[1] } else { &parts[0] })
    }

    /// Adds "`score` is 7" for each part that is not written out already.
    fn describe_parts(&mut self, expr: &Expr, seen: &mut Vec<String>) {
        if seen.len() >= MOST_PARTS || expr.as_constant().is_some() {
            return;
        }
        let inner: &[Expr] = match &expr.form {
            Form::Unary(_, operand) => std::slice::from_ref(operand),
            Form::Binary(_, parts) | Form::Index(parts) => &parts[..],
            Form::If(parts) => &parts[..],
            Form::Pure(_, parts) | Form::Data(_, parts) | Form::Tuple(parts) | Form::List(parts) => parts,
            _ => &[],
        };
        match (self.world.ask(expr), &expr.form) {
            (Ok(Value::Flag(_)), Form::Unary(..) | Form::Binary(..)) => {}
            (Ok(value), _) => {
                let line = format!("`{}` is {}", self.sources.text(expr.span), self.show(&value));
                seen.extend((!seen.contains(&line)).then_some(line));
            }
            (Err(_), Form::Field(whole, _)) => self.describe_parts(whole, seen),
            (Err(_), _) => {}
        }
        inner.iter().for_each(|part| self.describe_parts(part, seen));
    }

    /// A number has all its digits, since the last may be why it is not equal to another.
    fn show(&self, value: &Value) -> String {
        match value {
            Value::Number(number) => format!("{}", number + 0.0),
            Value::Vector(vector) => format!("({}, {})", vector.x + 0.0, vector.y + 0.0),
            Value::Text(text) => format!("\"{text}\""),
            other => {
                let mut text = String::new();
                self.world.write_value(other, &mut text);
                text
            }
        }
    }
}
