//! Comparisons of names, which ignore letter case, and of a name with the actor that bears it.

use super::Evaluator;
use crate::scene::{Key, STAGE};
use crate::script::{Expr, Form, Kind, Value};
use crate::source::Name;
use crate::syntax::grammar::Binary;
use crate::world::stage::NONE;

impl Evaluator<'_> {
    /// Whether `==` or `in` finds a name on both sides, though their values differ: `wear.hat == cape`.
    pub(super) fn share_a_name(&self, operator: Binary, parts: &[Expr; 2], values: [&Value; 2]) -> bool {
        let [left, right] = values;
        let is_same = |right: &Value| match (left, right) {
            (Value::Text(path), Value::Actor(id)) | (Value::Actor(id), Value::Text(path)) => {
                let Some(slot) = self.sim.stage.actors.find(*id) else { return false };
                let mut section = self.sim.stage.actors.definition.get(slot);
                path.rsplit('.').all(|part| {
                    let definition = self.sim.stage.scene.definition(section);
                    let is_actor = std::mem::replace(&mut section, definition.parent) != STAGE;
                    is_actor && definition.word.name == Name::new(part)
                })
            }
            (Value::Text(left), Value::Text(right)) => {
                parts.iter().any(holds_names) && Name::new(left) == Name::new(right)
            }
            _ => false,
        };
        let lists_its_prototype = || matches!(&parts[1].form, Form::List(items) if items.iter().any(|item| self.is_copy_of(left, item)));
        match (operator, right) {
            (Binary::In, _) if lists_its_prototype() => true,
            (Binary::In, Value::List(items)) => items.iter().any(is_same),
            (Binary::Equal | Binary::NotEqual, _) => {
                is_same(right) || self.is_copy_of(left, &parts[1]) || self.is_copy_of(right, &parts[0])
            }
            _ => false,
        }
    }

    /// `other == coin` holds for every copy of `[coin]`, though the name alone gives just one actor.
    fn is_copy_of(&self, value: &Value, name: &Expr) -> bool {
        let (Value::Actor(id), Form::Actor(name)) = (value, &name.form) else { return false };
        self.sim.stage.actors.copy.get(id.slot) != NONE
            && self.sim.stage.definition(id.slot).word.name == *name
    }
}

fn holds_names(expr: &Expr) -> bool {
    let key = match &expr.form {
        Form::Worn(..) => return true,
        Form::Key(key) => Some(*key),
        Form::Field(_, field) => field.key,
        _ => None,
    };
    key.is_some_and(|key| matches!(Key::from(key).declaration().kind, Kind::Name | Kind::Names))
}
