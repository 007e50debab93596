//! What the player changes through widgets, lists and draggables, with no step to say so.

use std::sync::LazyLock;

use super::writes::places;
use super::{Actors, Context, Holder, How, Scope, Write};
use crate::scene::{Key, STAGE, Scene, Target};
use crate::script::{self, Expr, Form, KeyId};
use crate::source::Span;

/// What a `bind` is given: the widget's `value`, which may be of any type.
static VALUE: LazyLock<Expr> =
    LazyLock::new(|| Expr { form: Form::Key(KeyId(Key::Value as u8)), span: Span::default() });

pub fn writes<'a>(scene: &'a Scene, actors: &Actors<'_>) -> Vec<Write<'a>> {
    let mut writes = Vec::new();
    for id in actors.all() {
        let context = Context { owner: Some(id), subject: Some(id), ..Context::UNKNOWN };
        let scope = Scope { owner: Some(id), script: None };
        let mut add = |holder, target, how, span, value| {
            writes.push(Write { holder, target, how, span, value, context, scope });
        };
        if let Some(place) = scene.definition(id).bind.map(|bind| &scene.binding(bind).expr) {
            for (holder, target, how) in places(scene, actors, place, &context) {
                let is_stages =
                    target.key().is_some_and(|key| key.declaration().holder == script::Holder::Stage);
                let holder = if is_stages { Holder::Actor(STAGE) } else { holder };
                add(holder, target, if how == How::Set { How::Step } else { how }, place.span, Some(&*VALUE));
            }
        }
        let causes = [
            (Key::Widget, Key::Value, How::Step),
            (Key::Scrolls, Key::Scrolled, How::Step),
            (Key::Draggable, Key::Position, How::Motion),
        ];
        for (cause, changed, how) in causes {
            let is_on = |line: &&crate::scene::Binding| line.expr.as_constant().is_none_or(|it| it.is_true());
            // A button holds nothing, so its `value` is the author's own.
            let holds_nothing = |line: &&crate::scene::Binding| {
                line.expr
                    .as_constant()
                    .and_then(|it| it.as_text())
                    .is_some_and(|it| matches!(it, "button" | "none"))
            };
            if let Some(line) = scene.line(id, cause).filter(is_on).filter(|line| !holds_nothing(line)) {
                add(Holder::Actor(id), Target::Key(changed), how, line.expr.span, None);
            }
        }
    }
    writes
}
