//! Values and step declarations; compiles scripts and expressions against them. Runs nothing.

mod button;
mod code;
mod coerce;
mod compile;
mod declaration;
mod event;
mod expr;
mod failure;
mod flow;
mod function;
pub mod guesses;
mod kind;
mod names;
pub mod operators;
pub mod rhai;
mod value;
mod vocabulary;
mod words;

pub use button::Button;
pub use code::{Code, Gift, NamedScript, Node, NodeId, Op, Spawn, Unit, UnitId};
pub use compile::{Compiler, list_items};
pub use declaration::{Access, Declaration, FOR, Flow, Holder, KeyDeclaration, KeyId, Length, Parameter};
pub use event::{EventKind, Trigger};
pub use expr::{Expr, Field, Form};
pub use failure::Failure;
pub use function::{Function, Pure, Query, SPECIALS, Special, spread};
pub use kind::{ANIMATION, FileKind, Kind};
pub use names::{Linker, Meaning, Names, Reference};
pub use rhai::{Rhai, RhaiFunction};
pub use value::{ActorId, MOST_ITEMS, MOST_NESTING, Value};
pub use vocabulary::{StepId, Vocabulary};
pub use words::{
    CHINESE_COLORS, DIRECTIONS, FLAGS, NONE, Spellings, callee_of, choose, color_named, color_names,
    without_var,
};
