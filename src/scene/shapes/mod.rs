//! Works out which records each expression may give, and so finds the columns and fields that are misspelt.
//!
//! Every var, parameter, loop name and function result has one [`Shape`], which covers all that is ever put into it,
//! whenever and by whom. The scene is walked until no shape grows. Shapes only grow, so a field that is missing at
//! the end is missing however the game is played. Whatever cannot be followed is `Unknown`, and nothing is said of it.
//!
//! What comes of it is a list of [`Lookup`]s. The lints report those that must fail, and an editor completes from them.

mod expressions;
mod shape;
mod steps;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

pub use shape::Shape;

use super::tables::LoadedTable;
use super::{DefId, GlobalKind, Scene, Target};
use crate::script::{Expr, Op, Value};
use crate::source::{Name, Span};

/// A shape crosses one function or var a walk at worst. If so many do not settle them, nothing is said.
const MOST_WALKS: usize = 16;
/// The same for the work of joining shapes, which records inside records can multiply.
const MOST_WORK: usize = 5_000_000;

/// What the checker knows of a scene's data.
#[derive(Debug, Default)]
pub struct DataFacts {
    pub tables: Vec<Arc<LoadedTable>>,
    pub lookups: Vec<Lookup>,
    /// The keys that some line asks after with `in` or `get`. Their absence is allowed for.
    pub optional: HashSet<Name>,
    /// Whether Rhai or a map may put records into vars.
    pub has_unseen_writers: bool,
}

/// A field, column or id that is written out: `.price` or `["sword"]`, after something that is a record.
#[derive(Debug)]
pub struct Lookup {
    pub key: Arc<str>,
    /// Of the key alone.
    pub span: Span,
    pub whole: Shape,
    pub whole_span: Span,
    /// Nothing if no record there has it.
    pub found: Option<Shape>,
    /// Whether `set` gives it a value, and so makes it if need be.
    pub is_written: bool,
}

/// Something that holds values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Global(Name),
    /// The vars of this name, of all actors together.
    Var(Name),
    /// A parameter, or the name of a `let` or a `for` step, by where it is declared.
    Local(Span),
    /// What the function at this place among the scene's gives.
    Result(usize),
    /// The `item` of the copies that an actor's `for` makes.
    Item(DefId),
    /// The `item` of any copy.
    AnyItem,
}

struct Inference<'a> {
    scene: &'a Scene,
    held: BTreeMap<Holder, Shape>,
    has_grown: bool,
    joiner: shape::Joiner,
    /// What the locals of the script at hand are, where that is known.
    locals: Vec<Option<Holder>>,
    /// The shapes of the names that the expression at hand has bound.
    bound: Vec<Shape>,
    /// The actors whose `item` the line at hand may mean. With none, it may be any copy's.
    items: Vec<DefId>,
    /// Those of the last walk.
    facts: DataFacts,
}

impl DataFacts {
    /// `folded` are the expressions of constants that have been replaced by their values.
    pub fn of(scene: &Scene, folded: &[Expr], tables: Vec<Arc<LoadedTable>>) -> Self {
        let mut inference = Inference {
            scene,
            held: BTreeMap::new(),
            has_grown: false,
            joiner: shape::Joiner::default(),
            locals: Vec::new(),
            bound: Vec::new(),
            items: Vec::new(),
            facts: Self::default(),
        };
        let users = ItemUsers::of(scene);
        for _ in 0..MOST_WALKS {
            (inference.has_grown, inference.facts) = (false, Self::default());
            inference.walk(&users);
            folded.iter().for_each(|expr| _ = inference.shape_of(expr));
            if inference.joiner.work > MOST_WORK {
                break;
            }
            if !inference.has_grown {
                let calls_rhai = scene.code.nodes.iter().any(|node| matches!(node.op, Op::Rhai(..)));
                let has_unseen_writers = calls_rhai || scene.maps.iter().next().is_some();
                return Self { tables, has_unseen_writers, ..inference.facts };
            }
        }
        Self { tables, ..Self::default() }
    }

    /// The table that this is the whole of.
    pub fn table_of(&self, shape: &Shape) -> Option<&LoadedTable> {
        let Shape::Constant(Value::Record(whole)) = shape else { return None };
        let is_whole =
            |table: &&LoadedTable| matches!(&table.value, Value::Record(own) if Arc::ptr_eq(own, whole));
        self.tables.iter().map(|table| &**table).find(is_whole)
    }
}

/// For each line that an actor with an `item` has, the actors whose `for` gives that.
#[derive(Default)]
struct ItemUsers {
    bindings: HashMap<u32, Vec<DefId>>,
    handlers: HashMap<u32, Vec<DefId>>,
    units: HashMap<u32, Vec<DefId>>,
    /// Each `for` line, with the actors that have it.
    lists: HashMap<u32, Vec<DefId>>,
}

impl ItemUsers {
    fn of(scene: &Scene) -> Self {
        let mut users = Self::default();
        let mut givers: Vec<Option<DefId>> = Vec::with_capacity(scene.definitions.len());
        for (id, definition) in (0..).zip(&scene.definitions) {
            let outer = givers.get(definition.parent as usize).copied().flatten();
            let list = definition.list;
            givers.push(list.map(|_| id).or(outer));
            let note = |lines: &mut HashMap<u32, Vec<DefId>>, line: u32, giver: DefId| {
                lines.entry(line).or_default().push(giver)
            };
            if let Some(list) = list {
                note(&mut users.lists, list, id);
                outer.into_iter().for_each(|outer| note(&mut users.bindings, list, outer));
            }
            let Some(giver) = givers[id as usize] else { continue };
            definition
                .bindings()
                .filter(|&line| Some(line) != list)
                .for_each(|line| note(&mut users.bindings, line, giver));
            definition.handlers.iter().for_each(|&handler| note(&mut users.handlers, handler, giver));
            let units = scene.handlers_of(id).map(|handler| handler.unit).chain(definition.script);
            units.for_each(|unit| note(&mut users.units, unit, giver));
        }
        users
    }
}

impl Inference<'_> {
    fn walk(&mut self, users: &ItemUsers) {
        let scene = self.scene;
        let givers =
            |lines: &HashMap<u32, Vec<DefId>>, line: u32| lines.get(&line).cloned().unwrap_or_default();
        let globals: HashMap<u32, GlobalKind> =
            scene.globals.iter().map(|(_, line)| *line).zip(scene.global_kinds.iter().copied()).collect();
        for (line, binding) in (0..).zip(&scene.bindings) {
            self.items = givers(&users.bindings, line);
            let shape = self.shape_of(&binding.expr);
            match (binding.target, globals.get(&line)) {
                (Target::Var(name), Some(GlobalKind::Const)) => self.hold(Holder::Global(name), &shape),
                (Target::Var(name), Some(_)) => self.hold_changeable(Holder::Global(name), &shape),
                (Target::Var(name), None) => self.hold_changeable(Holder::Var(name), &shape),
                _ => {
                    for giver in givers(&users.lists, line) {
                        let item = self.joiner.looped(&shape);
                        self.hold(Holder::Item(giver), &item);
                        self.hold(Holder::AnyItem, &item);
                    }
                }
            }
        }
        for (id, handler) in (0..).zip(&scene.handlers) {
            self.items = givers(&users.handlers, id);
            handler
                .trigger
                .named_by
                .iter()
                .chain(&handler.trigger.value)
                .for_each(|expr| _ = self.shape_of(expr));
        }
        self.items.clear();
        self.functions();
        self.scripts(&users.units);
    }

    fn held(&self, holder: Holder) -> Shape {
        self.held.get(&holder).cloned().unwrap_or_default()
    }

    fn hold(&mut self, holder: Holder, shape: &Shape) {
        if !matches!(shape, Shape::Plain) {
            self.has_grown |= self.joiner.join(self.held.entry(holder).or_default(), shape);
        }
    }

    /// What a var starts with is not all that it may hold, since other scenes and Rhai can change it.
    fn hold_changeable(&mut self, holder: Holder, shape: &Shape) {
        let general = self.joiner.changeable(shape, 0);
        self.hold(holder, &general);
    }
}
