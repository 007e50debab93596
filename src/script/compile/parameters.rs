//! Reads what is given to a named script as it would be read where the script uses it.
//!
//! With `dress(item) = wear(hat, item)`, `dress(cap.png)` means just what `wear(hat, cap.png)` does. With
//! `twice(steps) = steps, steps`, the argument of `twice(right(10))` is a script.

use super::Compiler;
use super::flow::Exits;
use crate::script::words::{NONE, choose, is_word};
use crate::script::{Argument, Choice, Expr, Kind, Length, MOST_NESTING, Meaning, NodeId, Op};
use crate::source::{Name, narrow};
use crate::syntax::grammar::Call;
use crate::syntax::{Snippet, Word};

/// What the body of a named script does with one parameter.
#[derive(Clone, Default)]
pub struct Use {
    /// The kind of the first place where it stands alone for a name, a file or a text.
    kind: Option<Kind>,
    /// How often it is named, and how many of those times it stands alone.
    pub mentions: usize,
    alone: usize,
    /// The named scripts that it is passed on to, each with the parameter.
    passed_to: Vec<(usize, usize)>,
    /// Whether it stands as a step, and whether it does so inside `with` or `each`.
    pub is_script: bool,
    on_other_actor: bool,
}

impl Use {
    /// What a further dry run needs to know of it.
    pub fn only_as_script(&self) -> Self {
        Self { is_script: self.is_script, on_other_actor: self.on_other_actor, ..Self::default() }
    }

    fn is_in_expression(&self) -> bool {
        self.mentions > self.alone
    }
}

/// Where a parameter is passed on to other named scripts, adds what those do with it to its own [`Use`].
pub fn propagate(mut uses: Vec<Vec<Use>>) -> Vec<Vec<Use>> {
    let passing = |(script, own): (usize, &Vec<Use>)| {
        (0..own.len()).filter(|&at| !own[at].passed_to.is_empty()).map(|at| (script, at)).collect::<Vec<_>>()
    };
    let passing: Vec<(usize, usize)> = uses.iter().enumerate().flat_map(passing).collect();
    for _ in 0..MOST_NESTING {
        for &(script, at) in &passing {
            let mut others = uses[script][at].passed_to.iter().map(|&(script, at)| &uses[script][at]);
            let is_script = others.clone().any(|other| other.is_script);
            let on_other_actor = others.clone().any(|other| other.on_other_actor);
            let (kind, is_in_expression) =
                (others.clone().find_map(|other| other.kind), others.any(Use::is_in_expression));
            let own = &mut uses[script][at];
            own.kind = own.kind.or(kind);
            own.is_script |= is_script;
            own.on_other_actor |= on_other_actor;
            own.mentions += usize::from(is_in_expression);
        }
    }
    uses
}

/// Whether a text is words, a path or a short sentence, with no sign that only an expression has.
pub fn is_plain(text: &str) -> bool {
    let head = text.split(['{', '｛']).next().unwrap_or_default();
    is_word(&head[..head.ceil_char_boundary(1)])
        && !head.chars().any(|sign| "()[]\"+*%<>=,".contains(narrow(sign)))
        && ![" - ", " / ", " and ", " or "].iter().any(|operator| head.contains(operator))
}

impl Compiler<'_> {
    /// The argument, or the default, for one parameter of a named script.
    pub(super) fn argument(&mut self, text: &Snippet, script: usize, at: usize) -> Expr {
        if let Some(own) = self.standing_alone(text) {
            own.passed_to.push((script, at));
        }
        let wanted = self.uses.get(script).and_then(|uses| uses.get(at));
        let kind =
            wanted.and_then(|wanted| wanted.kind.filter(|_| self.is_meant_literally(text.text(), wanted)));
        // A quoted text that the script only shows is one that players read.
        let is_shown =
            wanted.is_some_and(|wanted| wanted.kind == Some(Kind::Text) && !wanted.is_in_expression());
        let value = self.value(text, kind.unwrap_or(Kind::Any));
        match crate::syntax::grammar::unquote(text).filter(|_| is_shown && kind.is_none()) {
            Some(words) => self.phrase(&words, true, value),
            None => value,
        }
    }

    pub(super) fn takes_script(&self, script: usize, at: usize) -> bool {
        self.uses.get(script).and_then(|uses| uses.get(at)).is_some_and(|wanted| wanted.is_script)
    }

    /// Reports a parameter that is a script in one place and a value in another.
    pub(super) fn check_one_use(&mut self, word: &Word, script: usize, at: usize) {
        if self.takes_script(script, at) && self.uses[script][at].mentions > 0 {
            let message = format!("`{}` stands as a step in one place, and as a value in another", word.text);
            let help =
                format!("a parameter is one or the other; to change it, write `set({} = …)`", word.text);
            self.error(word.span, message, help);
        }
    }

    /// The argument, or the default, for a parameter that stands as a step.
    pub(super) fn script_argument(&mut self, text: &Snippet, script: usize, at: usize) -> NodeId {
        let on_other_actor = self.uses[script][at].on_other_actor;
        let current = &mut self.current;
        let (outside, performed) = ((current.on_other_actor, current.around.exits), current.around.performed);
        current.on_other_actor |= on_other_actor;
        current.around.exits = Exits { is_in_loop: false, is_in_argument: true };
        let body = self.script_text(text);
        (self.current.on_other_actor, self.current.around.exits) = outside;
        let names_scripts = self.current.around.performed > performed;
        let argument = Argument { parameter: at, body, names_scripts, on_other_actor };
        let node = self.push(Op::Argument(argument), text.span());
        self.code.nodes[node as usize].fingerprint = self.code.scripts[script].parameters[at].0.name.0;
        node
    }

    /// The node for a step whose name is a parameter's.
    pub(super) fn parameter_as_step(&mut self, call: &Call) -> Option<NodeId> {
        let (word, around) = (&call.name, &self.current.around);
        let at = self.current.parameters.iter().rposition(|own| own.name == word.name);
        let (script, at) = around.script.zip(at.filter(|&at| at < around.parameters))?;
        self.refer(word.span, Meaning::Parameter(self.current.parameters[at].span));
        if let Some(own) = self.own_uses.get_mut(at) {
            own.is_script = true;
            own.on_other_actor |= self.current.on_other_actor;
        } else if !self.takes_script(script, at) {
            let message =
                format!("`{}` is handed on through more named scripts than the limit of 8", word.text);
            self.error(word.span, message, "hand it on by itself, with no further steps round it");
        }
        if let Some(extra) = call.arguments.first() {
            let help = format!("write just `{}`; its own arguments stand where it is given", word.text);
            self.error(extra.value.span(), "a script that is a parameter takes no arguments", help);
        }
        self.current.around.performed += 1;
        let node = self.push(Op::Perform(at), call.span);
        self.code.nodes[node as usize].length = Length::Bounded;
        Some(node)
    }

    /// Takes note if a value is just a parameter, in a place that reads a bare word as it is.
    pub(super) fn note_parameter_use(&mut self, text: &Snippet, kind: Kind) {
        use Kind::*;
        if matches!(kind, Text | Name | File(_) | Item | Who | Tag | Prototype | Action | Choice(_) | Anchor)
            && let Some(own) = self.standing_alone(text)
        {
            own.kind.get_or_insert(kind);
        }
    }

    /// Counts a text that is one parameter, with or without braces.
    fn standing_alone(&mut self, text: &Snippet) -> Option<&mut Use> {
        if self.own_uses.is_empty() {
            return None;
        }
        let name = Name::new(text.text().trim_matches(|sign| matches!(narrow(sign), '{' | '}' | ' ')));
        let own = self.own_uses.get_mut(self.current.parameters.iter().rposition(|own| own.name == name)?)?;
        own.alone += 1;
        Some(own)
    }

    fn is_meant_literally(&self, text: &str, wanted: &Use) -> bool {
        let is_letter = |sign: char| sign.is_alphanumeric() || narrow(sign) == '_';
        let (first, rest) = text.split_at(text.find(|sign| !is_letter(sign)).unwrap_or(text.len()));
        let (name, field) = (Name::new(first), rest.strip_prefix(['.', '．']));
        let field = field.and_then(|field| field.split(|sign| !is_letter(sign)).next()).map(Name::new);
        let is_member = |name: Name| {
            self.names.vars.has(name)
                || self.vocabulary.key(name).is_some()
                || self.vocabulary.special(name).is_some()
                || name == Name::exact("wear")
        };
        let is_value = self.is_variable(name) || self.vocabulary.first_special(name).is_some();
        let is_expression = match field {
            // `hero.name`, but not `hero.png`.
            Some(field) => is_member(field) || name == Name::exact("wear"),
            None => is_value && (rest.is_empty() || !matches!(wanted.kind, Some(Kind::File(_) | Kind::Item))),
        };
        // A script that also asks for `who.x`, or tests a flag, needs the value itself.
        let is_actor = matches!(wanted.kind, Some(Kind::Who | Kind::Prototype | Kind::Item))
            && text.split('.').all(|part| self.names.actors.has(Name::new(part)));
        let is_needed = wanted.is_in_expression() && (is_actor || bool::named(text).is_some());
        is_plain(text) && !is_expression && !is_needed && choose(NONE, text).is_none()
    }
}
