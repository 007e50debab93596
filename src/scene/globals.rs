//! The three kinds of global: `[vars]`, `[vars.const]` and `[vars.kept]`.
//!
//! A constant is a global like the others, so compiled code names it and does not hold it. What sets it apart is that
//! it is worked out afresh from the files whenever a scene starts or is edited, and is never carried or saved. Most
//! constants can be worked out as the scene loads, and the checker then knows their values.

use super::outline::GlobalKind;
use super::settings::Settings;
use super::{Binding, BindingId};
use crate::diagnostic::Diagnostic;
use crate::math::mix;
use crate::script::{Compiler, Expr, Form, MOST_NESTING, Meaning, Value};
use crate::source::{Name, NameMap};
use crate::syntax::grammar::TABLE_FUNCTION;
use crate::syntax::{Quoting, Word, Written};

/// The globals of a scene, in the order of their lines.
pub struct Globals {
    pub lines: Vec<(Word, BindingId)>,
    pub kinds: Vec<GlobalKind>,
    /// The constants whose values follow from the files alone.
    pub constants: NameMap<Value>,
    /// The expressions that those values have replaced.
    pub folded: Vec<Expr>,
}

impl Globals {
    pub fn compile(settings: &mut Settings<'_>, compiler: &mut Compiler<'_>) -> Self {
        // The globals are the first lines to be compiled, and may use both.
        compiler.look_for_records();
        compiler.own_functions();
        let outline = settings.outline;
        let mut globals =
            Self { lines: Vec::new(), kinds: Vec::new(), constants: NameMap::default(), folded: Vec::new() };
        for &id in &outline.vars {
            let mut setting = settings.setting(id).clone();
            let kind = outline.global_kind(&setting);
            if kind != GlobalKind::Var {
                take_table_as_code(&mut setting.value);
            }
            compiler.refer(setting.key.span, Meaning::Global(setting.key.name));
            compiler.strings_take_new_forms = kind != GlobalKind::Var;
            let binding = settings.var(&setting, compiler);
            compiler.strings_take_new_forms = false;
            // TOML and RON may need braces round an expression.
            settings.bindings[binding as usize].live &= kind != GlobalKind::Const;
            globals.lines.push((setting.key, binding));
            globals.kinds.push(kind);
        }
        globals.work_out_constants(&mut settings.bindings, compiler);
        for (word, binding) in globals.of_kind(GlobalKind::Const) {
            warn_of_changing_parts(word, &settings.bindings[*binding as usize].expr, compiler);
        }
        // A kept value that is still as it was declared is not stored, which takes knowing how it was declared.
        for (_, binding) in globals.of_kind(GlobalKind::Kept) {
            let binding = &mut settings.bindings[*binding as usize];
            if let Some(value) = globals.value_of(&binding.expr).filter(|_| !binding.live) {
                binding.expr.form = Form::Constant(value);
            }
        }
        compiler.plain_constants = globals.constants.keys().map(|&name| (name, ())).collect();
        globals
    }

    fn of_kind(&self, kind: GlobalKind) -> impl Iterator<Item = &(Word, BindingId)> {
        self.lines.iter().zip(&self.kinds).filter(move |(_, own)| **own == kind).map(|(line, _)| line)
    }

    /// Constants may use one another in any order, so each round works out those whose parts are known by then.
    fn work_out_constants(&mut self, bindings: &mut [Binding], compiler: &mut Compiler<'_>) {
        let mut waiting: Vec<(Name, BindingId)> =
            self.of_kind(GlobalKind::Const).map(|(word, binding)| (word.name, *binding)).collect();
        for _ in 0..MOST_NESTING {
            let before = waiting.len();
            waiting.retain(|&(name, binding)| {
                let expr = &mut bindings[binding as usize].expr;
                match expr.fold(&|name| self.constants.get(&name).cloned()) {
                    Some(Ok(value)) => {
                        self.folded.push(std::mem::replace(expr, Expr::constant(value.clone(), expr.span)));
                        self.constants.insert(name, value);
                    }
                    Some(Err(failure)) => compiler.problems.push(failure.at(expr.span).into_diagnostic()),
                    None => return true,
                }
                false
            });
            if waiting.len() == before {
                break;
            }
        }
    }

    /// The value of an expression that uses constants, and nothing that can change.
    fn value_of(&self, expr: &Expr) -> Option<Value> {
        let is_constant =
            |part: &Expr| matches!(part.form, Form::Global(name) if self.constants.contains_key(&name));
        expr.any(&is_constant).then(|| expr.fold(&|name| self.constants.get(&name).cloned())?.ok())?
    }

    /// Lets a reload take a line such as `speed = stats.hero.speed` for edited when that cell has changed, and only then.
    pub fn fingerprint_their_users(&self, bindings: &mut [Binding]) {
        for binding in bindings.iter_mut().filter(|binding| !binding.live && !self.constants.is_empty()) {
            if let Some(value) = self.value_of(&binding.expr) {
                binding.fingerprint = mix(binding.fingerprint, value.fingerprint());
            }
        }
    }

    /// The start values of all globals that follow from the constants and the globals above them.
    pub fn start_values(&self, bindings: &[Binding]) -> NameMap<Value> {
        let mut known = self.constants.clone();
        for (word, binding) in &self.lines {
            if let Some(Ok(value)) = super::sections::fold(&bindings[*binding as usize].expr, &known) {
                known.insert(word.name, value);
            }
        }
        known
    }
}

/// A string of TOML or RON that does not compile is a text. Nobody means that by `"table(missing.csv)"`.
fn take_table_as_code(value: &mut Written) {
    if let Written::Text(text, quoting @ Quoting::String) = value {
        let head = text.text().trim_start_matches(['{', ' ']).split_once(['(', '（']).map(|(head, _)| head);
        if head.is_some_and(|head| {
            TABLE_FUNCTION.split(' ').any(|spelling| Name::new(head) == Name::exact(spelling))
        }) {
            *quoting = Quoting::Bare;
        }
    }
}

fn warn_of_changing_parts(constant: &Word, expr: &Expr, compiler: &mut Compiler<'_>) {
    let mut changing = None;
    expr.for_each(&mut |part| {
        if matches!(part.form, Form::Global(name) if !compiler.names.constants.has(name)) {
            changing.get_or_insert(part.span);
        }
    });
    if let Some(span) = changing {
        let (constant, var) = (&constant.text, compiler.sources.text(span));
        let message = format!(
            "the constant `{constant}` takes whatever `{var}` holds when a scene starts or is edited"
        );
        let help = format!("move `{var}` under `[vars.const]`, or write `fn {constant}() = …` to follow it");
        compiler.problems.push(Diagnostic::warning(span, message).help(help));
    }
}
