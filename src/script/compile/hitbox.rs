//! Compiles `box(w, h)`, `circle(r)`, `polygon(…)` and `shape`, the values of `hitbox`.

use super::Compiler;
use crate::math::Vec2;
use crate::script::{Choice, Declaration, Expr, Form, Kind, Parameter, Spellings, Value, choices};
use crate::source::{Name, fold};
use crate::syntax::Snippet;
use crate::syntax::grammar::{self, Binary};

const DRAWN: Spellings = Spellings("shape 形狀 形状");
const POLYGON: Spellings = Spellings("polygon 多邊形 多边形");

#[derive(Clone, Copy, PartialEq)]
enum HitboxShape {
    Box,
    Circle,
}

choices! {
    HitboxShape {
        "box 方框 rect 矩形" => HitboxShape::Box,
        "circle 圓形 圆形 圓 圆" => HitboxShape::Circle,
    }
}

impl Compiler<'_> {
    pub(super) fn hitbox(&mut self, text: &Snippet) -> Expr {
        let (head, name) = (fold(text.text()), Name::new(text.text()));
        if DRAWN.has(name) && !self.is_variable(name) {
            return Expr::constant(Value::Text(DRAWN.first().into()), text.span());
        }
        if head.split_once('(').is_some_and(|(head, _)| POLYGON.has(Name::new(head.trim()))) {
            return self.polygon_hitbox(text);
        }
        let Some(shape) = head.split_once('(').and_then(|(head, _)| HitboxShape::named(head)) else {
            return self.expression_text(text, Kind::Any);
        };
        let size = |names: &'static str| Parameter::new(names, Kind::Size, "").required();
        let declaration = Declaration::command(shape.spellings().0, "");
        let declaration = match shape {
            HitboxShape::Box => declaration.with(size("width 寬 宽 w")).with(size("height 高 h")),
            HitboxShape::Circle => declaration.with(size("radius 半徑 半径 r")),
        };
        let declaration = declaration.with(Parameter::new("at 位於 位于", Kind::Vector, ""));
        let span = text.span();
        let Some(call) = grammar::parse_call(text, self.problems) else {
            return Expr { form: Form::Invalid, span };
        };
        let mut arguments = self.arguments(&call, &declaration);
        let at = arguments.pop().flatten().unwrap_or(Expr::constant(Value::Vector(Vec2::ZERO), span));
        let size = match <[Expr; 1]>::try_from(arguments.into_iter().flatten().collect::<Vec<_>>()) {
            Ok([radius]) => {
                Form::Binary(Binary::Multiply, Box::new([radius, Expr::constant(Value::Number(2.0), span)]))
            }
            Err(sides) => Form::Tuple(sides.into()),
        };
        let shape = Expr::constant(Value::Text(shape.word().into()), span);
        let parts = [shape, self.folded(size, span), at];
        self.folded(Form::List(parts.into()), span)
    }

    /// The corners are given one by one, or as one list.
    fn polygon_hitbox(&mut self, text: &Snippet) -> Expr {
        let span = text.span();
        let Some(call) = grammar::parse_call(text, self.problems) else {
            return Expr { form: Form::Invalid, span };
        };
        if let Some(name) = call.arguments.iter().find_map(|argument| argument.name.as_ref()) {
            let help = "write it like `polygon((0, 0), (40, 0), (40, -20))`";
            return self.error(name.span(), "a polygon takes only its corners", help);
        }
        let corners = match call.arguments.as_slice() {
            [list] => self.value(&list.value, Kind::Points),
            all => {
                let corners = all.iter().map(|corner| self.value(&corner.value, Kind::Vector)).collect();
                self.folded(Form::List(corners), span)
            }
        };
        let parts = [Expr::constant(Value::Text(POLYGON.first().into()), span), corners];
        self.folded(Form::List(parts.into()), span)
    }
}
