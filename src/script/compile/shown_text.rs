//! Compiles texts that may have markup: quotes what their braces put in, and links the images that they name.
//!
//! Quoting changes a value's brackets (see [`markup`]), so it is left out wherever nothing could tell: in a scene
//! that never names `markup`, and outside shown texts in one that never calls `markup(text)`.

use std::cell::OnceCell;

use super::Compiler;
use crate::script::markup::{self, Token, place_of};
use crate::script::{Expr, FileKind, Form, Kind, Value};
use crate::source::{Sources, Span, fold};
use crate::syntax::{Snippet, grammar};

/// The spellings of the key and of the function.
const MARKUP: [&str; 3] = ["markup", "標記", "标记"];

/// How much use a scene's files make of markup.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum MarkupUse {
    None,
    Key,
    Function,
}

/// What kind of text is being compiled.
#[derive(Clone, Copy, Default, PartialEq)]
enum Purpose {
    #[default]
    Value,
    /// It is shown, with markup if its actor says so.
    Shown,
    Markup,
}

/// What the compiler knows of markup.
#[derive(Default)]
pub(super) struct MarkupState {
    scene: OnceCell<MarkupUse>,
    purpose: Purpose,
}

fn use_in(sources: &Sources) -> MarkupUse {
    let mut found = MarkupUse::None;
    for file in sources.files() {
        let text = fold(&file.text);
        for (at, word) in MARKUP.iter().flat_map(|word| text.match_indices(word)) {
            if text[at + word.len()..].trim_start_matches(' ').starts_with('(') {
                return MarkupUse::Function;
            }
            found = MarkupUse::Key;
        }
    }
    found
}

impl Compiler<'_> {
    /// Compiles a text that is always shown with markup, and reports the mistakes in that.
    pub fn shown(&mut self, compile: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let outer = std::mem::replace(&mut self.markup.purpose, Purpose::Markup);
        let expr = compile(self);
        self.markup.purpose = outer;
        for problem in markup::mistakes(&expr, self.sources) {
            self.problems.push(problem);
        }
        expr
    }

    /// Compiles a value of this kind, which may be shown with markup if it is a text.
    pub(super) fn for_kind(&mut self, kind: Kind, compile: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let outer = self.markup.purpose;
        if kind == Kind::Text && outer == Purpose::Value {
            self.markup.purpose = Purpose::Shown;
        }
        let expr = compile(self);
        self.markup.purpose = outer;
        expr
    }

    /// A text that is a step's argument. A parameter that stands for it is a value like one in braces.
    pub(super) fn text_argument(&mut self, text: &Snippet) -> Expr {
        if let Some(inside) = grammar::unquote(text) {
            return self.template(&inside, true);
        }
        match self.parameter(text) {
            Some(parameter) => self.braced(parameter),
            None => self.bare_text(text, true),
        }
    }

    /// Whether the text at hand is one that players read.
    pub(super) fn is_shown(&self) -> bool {
        self.markup.purpose != Purpose::Value
    }

    fn may_be_markup(&self) -> bool {
        let scene = || *self.markup.scene.get_or_init(|| use_in(self.sources));
        match self.markup.purpose {
            Purpose::Markup => true,
            Purpose::Shown => scene() >= MarkupUse::Key,
            Purpose::Value => scene() >= MarkupUse::Function,
        }
    }

    /// What braces put into a text beside other parts.
    pub(super) fn braced(&mut self, expr: Expr) -> Expr {
        if !self.may_be_markup() {
            return expr;
        }
        let span = expr.span;
        self.folded(Form::Pure(markup::QUOTE, Box::new([expr])), span)
    }

    /// A value that is the whole of a text. Unless that is shown, it is the value as it is.
    pub(super) fn whole_text(&mut self, expr: Expr) -> Expr {
        if self.markup.purpose == Purpose::Value { expr } else { self.braced(expr) }
    }

    /// The words of a text between its braces. The images that they name are loaded with the scene.
    pub(super) fn words(&mut self, words: &str, span: Span) -> Expr {
        if !words.contains('[') || !self.may_be_markup() {
            return Expr::constant(Value::Text(words.into()), span);
        }
        let mut linked = String::new();
        for (range, token) in markup::tokens(words) {
            match token {
                Token::Image(file) => {
                    let place = place_of(&words[range.clone()], 0, span, self.sources);
                    let known_as = self.linker.link(FileKind::Image, &file, place, self.problems);
                    if *known_as == *file {
                        linked.push_str(&words[range]);
                    } else {
                        linked.push_str(&format!("[image={known_as}]"));
                    }
                }
                Token::NeverClosed => {}
                _ => linked.push_str(&words[range]),
            }
        }
        Expr::constant(Value::Text(linked.into()), span)
    }
}
