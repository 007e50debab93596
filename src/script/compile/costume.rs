//! Compiles what sheets and dolls add to the language: frames, worn items, `wear.hat` and `{animation}`.

use super::{Compiler, Current};
use crate::diagnostic::{Diagnostic, Severity};
use crate::script::words::is_word;
use crate::script::{ANIMATION, Declaration, Expr, FileKind, Form, Kind, Meaning, Value};
use crate::source::{Name, fold};
use crate::syntax::grammar::{self, ExprKind};
use crate::syntax::{Snippet, Word};

const WEAR: [&str; 2] = ["wear", "穿戴"];
const ANIMATIONS: [&str; 3] = ["animation", "動畫", "动画"];

impl Compiler<'_> {
    /// The arguments of a whole value such as `frames(0..7)`, one for each parameter.
    pub fn whole_call(&mut self, text: &Snippet, declaration: &Declaration) -> Option<Vec<Option<Expr>>> {
        self.current = Current::default();
        let call = grammar::parse_call(text, self.problems)?;
        if !declaration.names.has(call.name.name) {
            let wanted = declaration.names.first();
            let message = format!("expected `{wanted}(…)`, found `{}`", call.name.text);
            self.error(call.name.span, message, format!("did you mean `{wanted}`?"));
            return None;
        }
        Some(self.arguments(&call, declaration))
    }

    /// A number, or a name from an atlas, which may well be that of an actor or a colour too.
    pub(super) fn frame(&mut self, text: &Snippet) -> Expr {
        let name = Name::new(text.text());
        let is_number = self.is_variable(name)
            || self.vocabulary.first_special(name).is_some()
            || self.vocabulary.key(name).is_some_and(|(_, key)| key.kind == Kind::Frame);
        if is_word(text.text()) && !is_number {
            return Expr::constant(Value::Text(text.text().into()), text.span());
        }
        self.loose(text, true)
    }

    /// A path whose only braces are `{animation}`. It stands for several files, and so is not live.
    pub(super) fn series(&mut self, text: &Snippet) -> Option<Expr> {
        let text = grammar::unquote(text).unwrap_or_else(|| text.clone());
        let mut pieces = text.text().split(['{', '｛']);
        let mut path = pieces.next()?.to_owned();
        for piece in pieces {
            let (inside, rest) = piece.split_once(['}', '｝'])?;
            ANIMATIONS.contains(&fold(inside.trim()).as_str()).then(|| path.extend([ANIMATION, rest]))?;
        }
        path.contains(ANIMATION).then(|| Expr::constant(Value::Text(path.into()), text.span()))
    }

    /// A constant item: a prototype, else an image.
    pub(super) fn item(&mut self, expr: Expr) -> Expr {
        let Some(Value::Text(text)) = expr.as_constant().cloned() else { return expr };
        if text.split('.').all(|part| self.names.actors.has(Name::new(part))) {
            self.refer(expr.span, Meaning::Actor(Name::new(text.rsplit('.').next().unwrap_or_default())));
            return expr;
        }
        if text.contains('.') {
            return self.checked(expr, Kind::File(FileKind::Image));
        }
        let problem = Diagnostic::error(expr.span, format!("there is nothing to wear called `{text}`"));
        self.report(match self.is_variable(Name::new(&text)) {
            true => {
                problem.help(format!("a bare word is taken literally here; write `{{{text}}}` for the var"))
            }
            false => problem
                .help(format!("name an image, as in `{text}.png`, or declare a prototype `[{text}]`"))
                .suggest(&text, self.names.actors.candidates(self.problems, Severity::Error)),
        })
    }

    /// Whether this is `wear` or `hero.wear`, and the author has not given `wear` another meaning.
    pub(super) fn is_wear(&self, parsed: &grammar::Expr) -> bool {
        let (ExprKind::Name(group) | ExprKind::Field(_, group)) = &parsed.kind else { return false };
        let is_taken = self.is_variable(group.name) || self.names.actors.has(group.name);
        !is_taken && WEAR.iter().any(|word| Name::exact(word) == group.name)
    }

    /// `wear.hat` or `hero.wear.hat`.
    pub(super) fn worn(&mut self, whole: &grammar::Expr, slot: &Word) -> Option<Form> {
        if !self.is_wear(whole) {
            return None;
        }
        let wearer = if let ExprKind::Field(wearer, _) = &whole.kind { Some(wearer) } else { None };
        Some(Form::Worn(wearer.map(|wearer| Box::new(self.expression(wearer))), slot.name, slot.text.clone()))
    }

    /// `hat`, if an argument or a property is called `wear.hat`.
    pub fn slot_in(name: &str) -> Option<&str> {
        let (group, slot) = name.split_once(['.', '．', '。'])?;
        (WEAR.contains(&fold(group.trim()).as_str()) && is_word(slot.trim())).then(|| slot.trim())
    }
}
