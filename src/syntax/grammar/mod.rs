//! The grammar of scripts, expressions and texts with braces.
//!
//! The parsers never stop at a mistake, so that one load reports them all. Each reports what it found, skips
//! to the next comma at its own depth, and goes on from there: an expression leaves an `Error` node in the
//! gap, and a script leaves the step out. Until that comma further errors are held back, since they would be
//! echoes of the first. Whoever gets a tree may rely on this: a part is missing only if an error was reported.
//! [`nesting`] gives the shape of a value with nothing left out, for those who must read broken text.

mod arguments;
mod expr;
mod format;
mod mistakes;
pub mod nesting;
mod number;
mod script;
mod signs;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod tree;

pub use arguments::split_list;
pub use expr::{TABLE_FUNCTION, comprehension_names, is_chinese_in, parse_expr};
pub use format::Format;
pub use script::{parse_call, parse_script};
pub use signs::{UnclosedQuote, is_name_part};
pub use text::{parse_text, unquote};
pub use tokens::{Kind as TokenKind, Tokens, fingerprint};
pub use tree::{Argument, Binary, Call, Clause, Expr, ExprKind, Piece, Script, Unary, Unit};

/// How deep brackets may nest.
const NESTING_LIMIT: usize = 64;

/// How many operators may stand on top of one another, so that walking a tree cannot overflow the stack.
const CHAIN_LIMIT: usize = 256;
