//! Compiles the values of `layout` and `options`, the names of a copy that `for` has made, and `set(parent = …)`.

use super::Compiler;
use crate::script::interface::GRID;
use crate::script::{
    Declaration, Expr, Form, KeyId, Kind, Meaning, Parameter, Special, Value, callee_of, choose,
};
use crate::source::{Name, narrow};
use crate::syntax::{Snippet, Word, grammar};

impl Compiler<'_> {
    /// `row`, `column` or `grid(n)`; the last becomes a list of that word and its number.
    pub(super) fn layout(&mut self, text: &Snippet) -> Expr {
        let (typed, span) = (text.text(), text.span());
        if !GRID.has(Name::new(callee_of(typed))) {
            let is_word = crate::script::words::is_word(typed) && !self.is_variable(Name::new(typed));
            if is_word || choose(Kind::Layout.words(), typed).is_some() {
                return Expr::constant(Value::Text(typed.into()), span);
            }
            return self.expression_text(text, Kind::Any);
        }
        let columns = Parameter::new("columns 欄數 列数 栏数", Kind::Count, "").required();
        let declaration = Declaration::command(GRID.0, "").with(columns);
        let call = grammar::parse_call(text, self.problems);
        match call.and_then(|call| self.arguments(&call, &declaration).pop()?) {
            Some(columns) => {
                let word = Expr::constant(Value::Text(GRID.first().into()), span);
                self.folded(Form::List([word, columns].into()), span)
            }
            None => Expr { form: Form::Invalid, span },
        }
    }

    /// `easy, normal, hard` or `1, 2, 3`, whose words are taken as they are; or an expression.
    pub(super) fn options(&mut self, text: &Snippet) -> Expr {
        let items = grammar::split_list(text);
        let has_sign =
            |item: &Snippet| item.text().chars().any(|sign| "{[(".contains(narrow(sign)) || sign == '.');
        if let [only] = &items[..]
            && (has_sign(only) || self.is_variable(Name::new(only.text())))
        {
            return self.expression_text(text, Kind::Any);
        }
        let option = |item: &Snippet| {
            let is_number = crate::source::fold(item.text()).parse::<f64>().is_ok_and(f64::is_finite);
            match grammar::unquote(item) {
                None if is_number => self.expression_text(item, Kind::Any),
                Some(inside) => self.template(&inside, true),
                None => self.template(item, false),
            }
        };
        let items = items.iter().map(option).collect();
        self.folded(Form::List(items), text.span())
    }

    /// `item` or `index` in a scene where both a `for` and the author give it a meaning. Inside a copy that `for`
    /// has made it is the copy's, and elsewhere `otherwise`. A line is compiled once for all who inherit or call it, so
    /// only the running game can tell which.
    pub(super) fn name_of_copy(&mut self, word: &Word, otherwise: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let special =
            self.vocabulary.special(word.name).filter(|it| matches!(it, Special::Item | Special::Index));
        let names = self.names;
        let is_authors = [&names.vars, &names.globals, &names.actors].iter().any(|list| list.has(word.name));
        let Some(special) = special.filter(|_| names.has_lists && is_authors) else { return otherwise(self) };
        let needs = self.current.needs.len();
        let otherwise = otherwise(self);
        self.current.needs.truncate(needs);
        self.refer(word.span, Meaning::Special(special));
        let [test, own] =
            [Special::IsInCopy, special].map(|it| Expr { form: Form::Special(it), span: word.span });
        Expr { form: Form::If(Box::new([test, own, otherwise])), span: word.span }
    }

    /// `parent` or `card.parent` as something to set. Read, it is a built-in name; set, it is the key.
    pub(super) fn parent_place(&self, place: &Expr) -> Option<Expr> {
        let (key, _) = self.vocabulary.key(Name::exact("parent"))?;
        match &place.form {
            Form::Special(Special::Parent) => Some(Expr { form: Form::Key(key), span: place.span }),
            Form::Field(_, field) if field.key == Some(key) => Some(place.clone()),
            _ => None,
        }
    }

    pub(super) fn is_parent_key(&self, key: KeyId) -> bool {
        self.vocabulary.keys[usize::from(key.0)].names.is("parent")
    }

    /// Whether a word is `item` in a scene where that is only ever a copy's.
    pub(super) fn is_item(&self, name: Name) -> bool {
        let names = self.names;
        names.has_lists
            && self.vocabulary.special(name) == Some(Special::Item)
            && !names.actors.has(name)
            && !names.tags.has(name)
    }
}

impl Expr {
    /// The author's own meaning of a name that [`Compiler::name_of_copy`] has compiled.
    pub fn outside_copies(&self) -> Option<&Self> {
        match &self.form {
            Form::If(parts) if matches!(parts[0].form, Form::Special(Special::IsInCopy)) => Some(&parts[2]),
            _ => None,
        }
    }
}
