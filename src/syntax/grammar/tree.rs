//! What scripts and expressions parse into.

use super::Format;
use crate::math::Color;
use crate::source::Span;
use crate::syntax::{Snippet, Word};

/// A script. A group has at least two members, and so has a sequence unless it stands for brackets round one.
#[derive(Clone, Debug)]
pub enum Script {
    /// `a, b`
    Sequence(Vec<Script>),
    /// `a + b`
    Together(Vec<Script>),
    Call(Call),
    /// Nothing was written, or what was has been reported.
    Empty,
}

/// `name` or `name(arguments)`: a step, an event, or the head of a named script.
#[derive(Clone, Debug)]
pub struct Call {
    pub name: Word,
    pub arguments: Vec<Argument>,
    pub span: Span,
}

/// `value` or `name = value`.
///
/// The value stays text, because only its parameter says whether it is an expression, a script or a
/// file name. So does the name, because `set(other.hp = 0)` puts an expression there. In
/// `set(hp += 1)` the name ends with the `+`.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Snippet>,
    pub value: Snippet,
}

/// An expression and its place.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// The forms of expression.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// `90deg/s` is 90 with the unit `Degrees`, per `Seconds`.
    Number {
        value: f64,
        unit: Option<Unit>,
        per: Option<Unit>,
    },
    /// Quoted text.
    Text(Vec<Piece>),
    /// `#ff0`. Named colours, `true`, `false` and `none` are names.
    Color(Color),
    Name(Word),
    /// `a.b`
    Field(Box<Expr>, Word),
    /// `a[b]`
    Index(Box<Expr>, Box<Expr>),
    /// `f(a, name = b)`
    Call(Word, Vec<(Option<Word>, Expr)>),
    /// `(a, b)`, or `a, b` as a whole value.
    Tuple(Vec<Expr>),
    /// `[a, b]`
    List(Vec<Expr>),
    /// `(name = a, atk = b)`
    Record(Vec<(Word, Expr)>),
    /// `[a for x in list if b]`. The first clause is a `for`.
    Comprehension(Box<Expr>, Vec<Clause>),
    /// `a:.1`, in braces.
    Formatted(Box<Expr>, Format),
    /// `{a}`
    Live(Box<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    /// Something that has been reported.
    Error,
}

/// A part of a comprehension.
#[derive(Clone, Debug)]
pub enum Clause {
    For(Word, Expr),
    If(Expr),
}

/// A part of a text: `Score {score}` has two.
#[derive(Clone, Debug)]
pub enum Piece {
    Literal(String),
    Expr(Expr),
}

/// What follows a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Seconds,
    Milliseconds,
    Ticks,
    Degrees,
    Radians,
    Pixels,
    /// `50%`, with no operand after the sign.
    Percent,
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
}

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
    In,
    /// `1..8`, with both ends.
    Range,
}
