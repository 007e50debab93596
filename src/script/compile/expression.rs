//! Compiles parsed expressions, working out at once whatever is constant.

use super::Compiler;
use super::own_functions::Caller;
use crate::diagnostic::{Diagnostic, Severity};
use crate::script::{DataFunction, Expr, Field, Form, Function, Kind, Meaning, Query, Special, Value};
use crate::source::{Name, Span};
use crate::syntax::grammar::{self, Binary, ExprKind, Piece, Unary, Unit};
use crate::syntax::{Snippet, Word};

impl Compiler<'_> {
    pub(super) fn expression_text(&mut self, text: &Snippet, kind: Kind) -> Expr {
        let parsed = grammar::parse_expr(text, self.problems);
        self.check_unit(&parsed, kind);
        self.expression(&parsed)
    }

    pub(super) fn expression(&mut self, parsed: &grammar::Expr) -> Expr {
        let span = parsed.span;
        if !self.count_parts(1, span) {
            return Expr { form: Form::Invalid, span };
        }
        let form = match &parsed.kind {
            ExprKind::Number { value, unit, per } if self.has_ticks_too_early([*unit, *per]) => {
                self.by_rate(*value, *unit, *per, span)
            }
            ExprKind::Number { value, unit, per } => {
                match Value::finite(value * self.factor(*unit) / self.factor(*per)) {
                    Ok(number) => Form::Constant(number),
                    Err(failure) => return self.report(failure.at(span).into_diagnostic()),
                }
            }
            ExprKind::Color(color) => Form::Constant(Value::Color(*color)),
            ExprKind::Text(pieces) => return self.pieces(pieces, span),
            ExprKind::Name(word) => return self.name(word),
            ExprKind::Field(whole, word) => self.field(whole, word),
            ExprKind::Index(whole, index) => self.index(whole, index, span),
            ExprKind::Record(fields) => {
                self.refuse_in_plain_string(span);
                self.record(fields.iter().map(|(key, value)| (key, value)))
            }
            ExprKind::Comprehension(item, clauses) => {
                self.refuse_in_plain_string(span);
                self.comprehension(item, clauses)
            }
            ExprKind::Formatted(number, format) => {
                Form::Data(DataFunction::Format(*format), Box::new([self.expression(number)]))
            }
            ExprKind::Call(word, arguments) => self.function(word, arguments, span),
            ExprKind::Tuple(items) => Form::Tuple(items.iter().map(|item| self.expression(item)).collect()),
            ExprKind::List(items) => Form::List(items.iter().map(|item| self.expression(item)).collect()),
            ExprKind::Live(inner) => return self.in_braces(inner),
            ExprKind::Unary(Unary::Not, operand) => {
                Form::Unary(Unary::Not, Box::new(self.condition(operand)))
            }
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                Form::Binary(*operator, Box::new([self.condition(left), self.condition(right)]))
            }
            ExprKind::Unary(operator, operand) => Form::Unary(*operator, Box::new(self.expression(operand))),
            ExprKind::Binary(operator @ (Binary::Equal | Binary::NotEqual | Binary::In), left, right) => {
                Form::Binary(*operator, Box::new(self.compared(*operator, left, right)))
            }
            ExprKind::Binary(operator, left, right) => {
                let sides = [self.expression(left), self.expression(right)];
                self.check_operator_in_string(*operator, &sides, span);
                Form::Binary(*operator, Box::new(sides))
            }
            ExprKind::Error => Form::Invalid,
        };
        self.folded(form, span)
    }

    /// `whole[index]`. A range there is a slice, which never runs backward as the range itself would.
    fn index(&mut self, whole: &grammar::Expr, index: &grammar::Expr, span: Span) -> Form {
        let whole = self.expression(whole);
        let ExprKind::Binary(Binary::Range, first, last) = &index.kind else {
            return Form::Index(Box::new([whole, self.expression(index)]));
        };
        if whole.as_constant().is_some() {
            self.refuse_in_plain_string(span);
        }
        // Only an end with a minus sign before it counts from the last item, so that `list[0..i - 1]` is empty at 0.
        let has_minus = self.sources.text(last.span).starts_with(|sign| crate::source::narrow(sign) == '-');
        let has_minus = Expr::constant(Value::Flag(has_minus), last.span);
        Form::Data(
            DataFunction::Slice,
            Box::new([whole, self.expression(first), self.expression(last), has_minus]),
        )
    }

    pub(super) fn pieces(&mut self, pieces: &[Piece], span: Span) -> Expr {
        let parts = pieces.iter().map(|piece| match piece {
            Piece::Literal(text) => self.words(text, span),
            Piece::Expr(inner) => {
                self.current.live = true;
                let value = self.expression(inner);
                self.braced(value)
            }
        });
        let form = Form::Text(parts.collect());
        self.folded(form, span)
    }

    /// The expression, or its value if all its parts are constant.
    pub(super) fn folded(&mut self, form: Form, span: Span) -> Expr {
        let expr = Expr { form, span };
        match expr.fold_with(&|part| part.as_constant().cloned(), &|_| None) {
            Some(Ok(value)) if self.count_parts(value.items_made(), span) => Expr::constant(value, span),
            Some(Ok(_)) => Expr { form: Form::Invalid, span },
            Some(Err(failure)) => self.report(failure.at(span).into_diagnostic()),
            None => expr,
        }
    }

    /// Functions are compiled before the stage's `rate` is known, so their ticks ask for it as they run.
    fn has_ticks_too_early(&self, units: [Option<Unit>; 2]) -> bool {
        units.contains(&Some(Unit::Ticks)) && !matches!(self.current.caller, Caller::Line)
    }

    fn by_rate(&self, value: f64, unit: Option<Unit>, per: Option<Unit>, span: Span) -> Form {
        let expr = |form: Form| Expr { form, span };
        let number = |number: f64| Expr::constant(Value::Number(number), span);
        let factor = |unit: Option<Unit>| {
            if unit != Some(Unit::Ticks) {
                return number(self.factor(unit));
            }
            let name = Name::exact("rate");
            let key = self.vocabulary.key(name).map(|(key, _)| key);
            let field = Field { name, key, special: None, key_first: true, spelling: None };
            let rate = expr(Form::Field(Box::new(expr(Form::Special(Special::Stage))), field));
            expr(Form::Binary(Binary::Divide, Box::new([number(1.0), rate])))
        };
        let amount = expr(Form::Binary(Binary::Multiply, Box::new([number(value), factor(unit)])));
        Form::Binary(Binary::Divide, Box::new([amount, factor(per)]))
    }

    /// What one of a unit is in pixels, seconds or degrees.
    fn factor(&self, unit: Option<Unit>) -> f64 {
        match unit {
            None | Some(Unit::Seconds | Unit::Degrees | Unit::Pixels) => 1.0,
            Some(Unit::Milliseconds) => 0.001,
            Some(Unit::Ticks) => 1.0 / self.rate,
            Some(Unit::Radians) => 180.0 / std::f64::consts::PI,
            Some(Unit::Percent) => 0.01,
        }
    }

    /// Reports a plain number whose unit is of the wrong sort, as in `right(2s)`.
    pub(super) fn check_unit(&mut self, parsed: &grammar::Expr, kind: Kind) {
        if matches!(kind, Kind::Condition | Kind::Flag) {
            self.check_condition(parsed);
        }
        let ExprKind::Number { unit: Some(unit), per, .. } = parsed.kind else { return };
        let (found, fits) = match unit {
            Unit::Seconds | Unit::Milliseconds | Unit::Ticks => ("a time", kind == Kind::Time),
            Unit::Degrees | Unit::Radians if per.is_some() => ("a turning speed", kind == Kind::Spin),
            Unit::Degrees | Unit::Radians => ("an angle", matches!(kind, Kind::Angle | Kind::Spin)),
            Unit::Pixels if per.is_some() => ("a speed", kind == Kind::Speed),
            Unit::Pixels => ("a distance", matches!(kind, Kind::Distance | Kind::Size | Kind::Speed)),
            Unit::Percent => ("a percentage", false),
        };
        if !fits && kind.is_number() {
            let (what, example) = kind.describe();
            let help = match found {
                "a time" => format!(
                    "write it like `{example}`; a step's time is `for={}`",
                    self.sources.text(parsed.span)
                ),
                "a percentage" => "take a share of something, as in `stage.width * 50%`".to_owned(),
                _ => format!("write it like `{example}`"),
            };
            self.error(parsed.span, format!("expected {what}, found {found}"), help);
        }
    }

    fn function(&mut self, word: &Word, arguments: &[(Option<Word>, grammar::Expr)], span: Span) -> Form {
        let (vocabulary, names) = (self.vocabulary, self.names);
        // An author's function wins over a built-in one of the same name.
        if let Some(link) = names.functions.link(word.name) {
            return self.own_call(word, link, arguments, span);
        }
        let Some((function, declaration)) = vocabulary.function(word.name) else {
            if vocabulary.event(word.name).is_some() {
                return self.event_condition(word, arguments, span);
            }
            let known = vocabulary
                .functions
                .iter()
                .map(|(_, known)| known)
                .chain(vocabulary.events.iter().map(|(_, known)| known));
            let help = match vocabulary.step(word.name) {
                Some(_) => "that is a step, which belongs in a script and not in an expression",
                None if names.scripts.has(word.name) => {
                    "that is a named script, which is a step; one that gives a value is written `fn name(…) = …`"
                }
                None => "`paperstage help functions` lists them",
            };
            let problem =
                Diagnostic::error(word.span, format!("unknown function `{}`", word.text)).help(help);
            let known = known.flat_map(|known| known.names.all()).map(|name| -> &str { name });
            let own = names.functions.names.candidates(self.problems, Severity::Error);
            return self.report(problem.suggest(&word.text, own.chain(known))).form;
        };
        self.refer(word.span, Meaning::Function(word.name));
        self.check_function_in_string(declaration, span);
        match function {
            Function::Let => return self.let_expression(arguments, span),
            Function::Data(DataFunction::Sort) => return self.sort(word, arguments, span, declaration),
            Function::Data(DataFunction::Record) if let Some(record) = self.record_call(arguments) => {
                return record;
            }
            Function::Query(Query::Table) => return self.table(word, arguments, declaration),
            Function::Query(Query::Levels) => return self.levels(word, arguments, declaration),
            _ => {}
        }
        let on_other_actor = self.current.on_other_actor;
        self.current.on_other_actor |= matches!(function, Function::Query(Query::Count | Query::All));
        let arguments = self.parsed_arguments(word, arguments, span, declaration);
        self.current.on_other_actor = on_other_actor;
        match function {
            Function::Pure(body) => Form::Pure(*body, arguments.into()),
            Function::Query(query) => Form::Query(*query, arguments.into()),
            Function::Data(function) => Form::Data(*function, arguments.into()),
            Function::Let => Form::Invalid,
            Function::If => arguments.try_into().map_or(Form::Invalid, Form::If),
        }
    }
}
