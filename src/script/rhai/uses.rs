//! Reads Rhai's syntax tree for what a function uses: the names that the checker looks at, and how arrays are touched.
//!
//! Rhai copies an array whenever it is assigned or passed, and measures it after each of its own methods, but reads
//! one item at no cost. While a function runs we hear only that a variable was touched, not how. So each name gets a
//! weight here: the average of its uses, in which those in loops count for more. A board that is only indexed in its
//! loops is then nearly free, and a loop that copies it is stopped as quickly as any other.

use std::collections::BTreeSet;

use ::rhai::{AST, ASTFlags, ASTNode, Expr, FnCallExpr, Position, Stmt};

use crate::source::{Name, NameMap};

/// The weight of a use that copies the variable. The others are in proportion to the time that they take.
pub const COPIED: usize = 64;
const MEASURED: usize = 16;
const INDEXED: usize = 1;
/// How many times a loop is taken to go round.
const ROUNDS: f64 = 16.0;

/// A name, and where it is written.
pub type Mention = (Box<str>, Position);

/// The names in one function that Rhai looks up only when it gets there.
#[derive(Debug, Default)]
pub struct Mentions {
    pub calls: Vec<Mention>,
    /// The variables that the function does not declare.
    pub free_variables: Vec<Mention>,
    /// Each `name` of `this.name`.
    pub members: Vec<Mention>,
}

/// What the functions of a game do with their variables.
#[derive(Debug, Default)]
pub struct Uses {
    /// For each variable's name, the sum of its uses' weights, and their number.
    weights: NameMap<(f64, f64)>,
    /// For the dot of each `actor.name[…]`, mixed with the name, how many indices follow.
    indexed: NameMap<usize>,
    /// Whether any function has `**`.
    pub has_power: bool,
}

impl Uses {
    /// From 1 for a variable that is only indexed, to [`COPIED`].
    pub fn weight(&self, variable: &str) -> usize {
        self.weights.get(&Name::exact(variable)).map_or(COPIED, |(sum, count)| (sum / count).round() as usize)
    }

    /// How many indices follow the `.name` whose dot is at this position.
    pub fn indices_after(&self, dot: Position, name: &str) -> usize {
        self.indexed.get(&site(dot, name)).copied().unwrap_or(0)
    }

    /// Takes in the functions of `ast`. `own` has the names of all that are written in Rhai.
    pub(super) fn add(&mut self, ast: &AST, own: &BTreeSet<&str>) -> Mentions {
        let mut walk = Walk { uses: self, own, mentions: Mentions::default() };
        ast.walk(&mut |path: &[ASTNode<'_>]| walk.visit(path, 0));
        walk.mentions
    }
}

fn site(dot: Position, name: &str) -> Name {
    let number = |part: Option<usize>| Name(part.unwrap_or(0) as u64);
    Name::exact(name).child(number(dot.line())).child(number(dot.position()))
}

struct Walk<'a> {
    uses: &'a mut Uses,
    own: &'a BTreeSet<&'a str>,
    mentions: Mentions,
}

impl Walk<'_> {
    /// Looks at the last node of a path, which itself is inside `outer_loops`.
    fn visit(&mut self, path: &[ASTNode<'_>], outer_loops: i32) -> bool {
        match path.last() {
            Some(ASTNode::Expr(Expr::FnCall(call, at) | Expr::MethodCall(call, at)))
            | Some(ASTNode::Stmt(Stmt::FnCall(call, at))) => self.call(call, *at),
            Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
                let operator = assignment.0.get_op_assignment_info();
                self.uses.has_power |= operator.is_some_and(|(_, _, _, spelling, _, _)| spelling == "**=");
            }
            // Rhai's own walk leaves out the value of a `break`.
            Some(ASTNode::Stmt(Stmt::BreakLoop(Some(value), ..))) => {
                let loops = outer_loops + loops_around(path);
                let visit: &mut dyn FnMut(&[ASTNode<'_>]) -> bool = &mut |inner| self.visit(inner, loops);
                value.walk(&mut Vec::new(), visit);
            }
            Some(ASTNode::Expr(variable @ Expr::Variable(parts, near, at))) => {
                let (far, name) = &**parts;
                if far.is_none() && near.is_none() {
                    self.mentions.free_variables.push((name.as_str().into(), *at));
                }
                let weight = self.weight_of(variable, path.len().checked_sub(2).map(|at| &path[at]));
                let count = libm::pow(ROUNDS, f64::from(outer_loops + loops_around(path)));
                let (sum, total) = self.uses.weights.entry(Name::exact(name)).or_default();
                *sum += weight as f64 * count;
                *total += count;
            }
            Some(ASTNode::Expr(Expr::Dot(sides, _, dot))) => self.dot(&sides.lhs, &sides.rhs, *dot),
            _ => {}
        }
        true
    }

    fn call(&mut self, call: &FnCallExpr, at: Position) {
        self.uses.has_power |= call.name.as_str() == "**";
        if call.op_token.is_none()
            && call.name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        {
            self.mentions.calls.push((call.name.as_str().into(), at));
        }
    }

    fn weight_of(&self, variable: &Expr, parent: Option<&ASTNode<'_>>) -> usize {
        match parent {
            Some(ASTNode::Expr(Expr::Index(sides, ..))) if std::ptr::eq(&sides.lhs, variable) => INDEXED,
            Some(ASTNode::Expr(Expr::Dot(sides, ..))) if std::ptr::eq(&sides.lhs, variable) => {
                match first_link(&sides.rhs) {
                    Expr::MethodCall(call, _) if self.own.contains(call.name.as_str()) => INDEXED,
                    _ => MEASURED,
                }
            }
            _ => COPIED,
        }
    }

    fn dot(&mut self, left: &Expr, right: &Expr, dot: Position) {
        let Expr::Property(property, at) = first_link(right) else { return };
        let name = property.2.as_str();
        if matches!(left, Expr::ThisPtr(_)) {
            self.mentions.members.push((name.into(), *at));
        }
        // Two files may have the same name at the same place. The fewer indices are right for both.
        let count = indices_in(right);
        let known = self.uses.indexed.entry(site(dot, name)).or_insert(count);
        *known = count.min(*known);
    }
}

/// The `a` of `a.b` or `a[i]`.
fn first_link(chain: &Expr) -> &Expr {
    match chain {
        Expr::Dot(sides, ..) | Expr::Index(sides, ..) => &sides.lhs,
        _ => chain,
    }
}

/// Rhai keeps `a[i][j]` as an index of `a` by `i[j]`. It marks the last link, to tell that from `a[i[j]]`.
fn indices_in(mut chain: &Expr) -> usize {
    let mut count = 0;
    while let Expr::Index(sides, flags, _) = chain {
        count += 1;
        if flags.contains(ASTFlags::BREAK) {
            break;
        }
        chain = &sides.rhs;
    }
    count
}

/// What a `for` goes through is worked out once, and so is not inside it.
fn loops_around(path: &[ASTNode<'_>]) -> i32 {
    let is_inside = |pair: &&[ASTNode<'_>]| match (&pair[0], &pair[1]) {
        (ASTNode::Stmt(Stmt::For(parts, _)), ASTNode::Expr(inner)) => !std::ptr::eq(&parts.2.expr, *inner),
        (ASTNode::Stmt(Stmt::For(..) | Stmt::While(..) | Stmt::Do(..)), _) => true,
        _ => false,
    };
    path.windows(2).filter(is_inside).count() as i32
}
