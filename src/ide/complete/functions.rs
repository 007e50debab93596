//! Offers the author's functions, and the names that a function or `sort` binds.

use super::Completer;
use crate::ide::Category;
use crate::ide::context::Context;
use crate::script::{FN, ITEM, Kind, Spellings};
use crate::syntax::Statement;
use crate::syntax::grammar::comprehension_names;

impl Completer<'_> {
    pub(super) fn own_functions(&mut self, kind: Kind, statement: &Statement, context: &Context<'_>) {
        use Kind::{
            Action, Anchor, Choice, File, Hitbox, Item, Name, Names, Place, Prototype, Script, Tag, Text,
        };
        let view = self.view;
        let takes_word =
            matches!(kind, Text | Name | Names | File(_) | Item | Action | Prototype | Choice(_));
        if takes_word || matches!(kind, Anchor | Hitbox | Place | Script) || view.follows_dot(self.start) {
            return;
        }
        let key = (view.file, statement.key().range.start as u32);
        for function in view.functions() {
            if (function.key.span.file, function.key.span.start) == key {
                let parameters = view.parameters(function);
                self.own(parameters.iter().map(|(word, _)| &*word.text), Category::Parameter, "parameter");
            }
            if kind != Tag {
                self.own_call(function);
            }
        }
        // The item of a comprehension is typed before the `for` that names its values.
        if let Some(whole) = view.statement(self.start) {
            let names = comprehension_names(view.text, self.start..whole.range.end);
            self.own(names.into_iter().map(|name| &view.text[name]), Category::Parameter, "local");
        }
        if context.calls.iter().any(|call| call.is_function("sort") && call.arguments.len() > 1) {
            self.spelled(
                ITEM.all(),
                Category::Parameter,
                ITEM.first(),
                "Each item of the list that is sorted.",
            );
        }
    }

    pub(super) fn function_keyword(&mut self) {
        let help = "Names an expression: `fn area(w, h) = w * h`.";
        self.spelled(Spellings(FN).all(), Category::Word, "fn name(…) = …", help);
    }
}
