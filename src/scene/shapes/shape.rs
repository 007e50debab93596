//! What is known about the records and lists that something may hold.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use crate::script::Value;
use crate::source::Name;

/// Shapes nest no deeper. This is what ends the growth of a var that is put inside itself.
const DEEPEST: usize = 8;
/// A record with more keys is a collection, whose keys are not followed one by one.
const MOST_FIELDS: usize = 256;

/// All the values that something may hold, taken together.
#[derive(Clone, Debug, Default)]
pub enum Shape {
    /// Nothing with fields or items: a number, a text, a flag, `none`, or no value at all.
    #[default]
    Plain,
    /// This very list or record.
    Constant(Value),
    Record(Arc<RecordShape>),
    List(Arc<Shape>),
    Actor,
    Unknown,
}

/// Records, with every field that any of them has.
#[derive(Clone, Debug, Default)]
pub struct RecordShape {
    pub fields: BTreeMap<Name, (Arc<str>, Shape)>,
    /// What is under keys that are not known before the game runs, if there may be such.
    pub others: Option<Shape>,
    /// Whether all are rows of tables.
    pub are_rows: bool,
    /// The fields that some record has from the start, and not only from a `set`.
    declared: BTreeSet<Name>,
}

impl RecordShape {
    pub fn is_declared(&self, key: &str) -> bool {
        self.declared.contains(&field_name(key))
    }
}

impl Shape {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::List(_) | Value::Record(_) => Self::Constant(value.clone()),
            Value::None | Value::Flag(_) | Value::Number(_) | Value::Text(_) | Value::Color(_) => Self::Plain,
            Value::Vector(_) | Value::Actor(_) => Self::Unknown,
        }
    }

    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn record(fields: impl IntoIterator<Item = (Arc<str>, Self)>, others: Option<Self>) -> Self {
        let fields: BTreeMap<_, _> =
            fields.into_iter().map(|(key, shape)| (field_name(&key), (key, shape))).collect();
        Self::Record(Arc::new(RecordShape {
            declared: fields.keys().copied().collect(),
            fields,
            others,
            are_rows: false,
        }))
    }

    /// What a `set` of one field adds to a record.
    pub fn with_set_field(key: Arc<str>, shape: Self) -> Self {
        let fields = BTreeMap::from([(field_name(&key), (key, shape))]);
        Self::Record(Arc::new(RecordShape { fields, ..RecordShape::default() }))
    }

    pub fn is_record(&self) -> bool {
        matches!(self, Self::Record(_) | Self::Constant(Value::Record(_)))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Constant(Value::List(_)))
    }

    /// Whether it is rows of tables, whose fields are columns.
    pub fn is_row(&self) -> bool {
        match self {
            Self::Constant(Value::Record(record)) => record.keys().ignores_case(),
            Self::Record(record) => record.are_rows,
            _ => false,
        }
    }

    /// The keys that are known, of a record.
    pub fn keys(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match self {
            Self::Constant(Value::Record(record)) => Box::new(record.keys().texts().iter().map(|key| &**key)),
            Self::Record(record) => {
                let mut keys: Vec<&str> = record.fields.values().map(|(key, _)| &**key).collect();
                keys.sort_unstable();
                Box::new(keys.into_iter())
            }
            _ => Box::new(std::iter::empty()),
        }
    }

    /// What a record has under a key, unless it surely has no such key.
    pub fn field(&self, key: &str, is_after_dot: bool) -> Option<Self> {
        match self {
            Self::Constant(Value::Record(record)) if is_after_dot => {
                record.field(Name::new(key)).map(Self::of)
            }
            Self::Constant(Value::Record(record)) => record.get(key).map(Self::of),
            Self::Record(record) => match (record.fields.get(&field_name(key)), &record.others) {
                (Some((_, own)), None | Some(Self::Plain)) => Some(own.clone()),
                (Some((_, own)), Some(others)) => {
                    let mut either = own.clone();
                    Joiner::default().join(&mut either, others);
                    Some(either)
                }
                (None, others) => others.clone(),
            },
            _ => None,
        }
    }
}

/// Keys that might be taken for one another count as one.
fn field_name(key: &str) -> Name {
    if key.contains(' ') { Name::new(&key.replace(' ', "_")) } else { Name::new(key) }
}

/// Joins shapes, and remembers what the rows of each table have in common.
#[derive(Default)]
pub struct Joiner {
    /// By the address of a constant, which is kept so that the address stays its own.
    members: HashMap<usize, (Value, Shape)>,
    pub work: usize,
}

fn address(value: &Value) -> usize {
    match value {
        Value::List(list) => Arc::as_ptr(list).addr(),
        Value::Record(record) => Arc::as_ptr(record).addr(),
        _ => 0,
    }
}

impl Joiner {
    /// Widens a shape to cover another too, and says whether it had to.
    pub fn join(&mut self, shape: &mut Shape, other: &Shape) -> bool {
        self.join_at(shape, other, 0)
    }

    pub fn either(&mut self, mut one: Shape, other: &Shape) -> Shape {
        self.join(&mut one, other);
        one
    }

    fn join_at(&mut self, shape: &mut Shape, other: &Shape, depth: usize) -> bool {
        self.work += 1;
        let is_too_much = depth > DEEPEST || self.work > super::MOST_WORK;
        match (&mut *shape, other) {
            (Shape::Unknown, _) | (_, Shape::Plain) | (Shape::Actor, Shape::Actor) => return false,
            (Shape::Constant(own), Shape::Constant(other)) if address(own) == address(other) => return false,
            _ if is_too_much => *shape = Shape::Unknown,
            // These are built up part by part, which holds them to the depth.
            (Shape::Plain, Shape::List(_)) => {
                *shape = Shape::list(Shape::Plain);
                self.join_at(shape, other, depth);
            }
            (Shape::Plain, Shape::Record(record)) => {
                *shape = Shape::Record(Arc::new(RecordShape {
                    are_rows: record.are_rows,
                    ..RecordShape::default()
                }));
                self.join_at(shape, other, depth);
            }
            (Shape::Plain, _) => *shape = other.clone(),
            (Shape::Constant(_), _) => {
                *shape = self.general(shape);
                self.join_at(shape, other, depth);
            }
            (_, Shape::Constant(_)) => {
                let general = self.general(other);
                return self.join_at(shape, &general, depth);
            }
            (Shape::List(own), Shape::List(other)) => {
                return self.join_at(Arc::make_mut(own), other, depth + 1);
            }
            (Shape::Record(own), Shape::Record(other)) => {
                return self.join_records(Arc::make_mut(own), other, depth + 1);
            }
            _ => *shape = Shape::Unknown,
        }
        true
    }

    fn join_records(&mut self, own: &mut RecordShape, other: &RecordShape, depth: usize) -> bool {
        let mut has_grown = own.are_rows && !other.are_rows;
        own.are_rows &= other.are_rows;
        if own.declared.len() < MOST_FIELDS {
            own.declared.extend(&other.declared);
        }
        for (name, (key, shape)) in &other.fields {
            let is_new = !own.fields.contains_key(name);
            let field = if is_new && own.fields.len() >= MOST_FIELDS {
                has_grown |= own.others.is_none();
                own.others.get_or_insert_default()
            } else {
                has_grown |= is_new;
                &mut own.fields.entry(*name).or_insert_with(|| (key.clone(), Shape::Plain)).1
            };
            has_grown |= self.join_at(field, shape, depth);
        }
        if let Some(others) = &other.others {
            has_grown |= own.others.is_none();
            has_grown |= self.join_at(own.others.get_or_insert_default(), others, depth);
        }
        has_grown
    }

    /// A constant as one of many lists or records like it. Any other shape is as it is.
    pub fn general(&mut self, shape: &Shape) -> Shape {
        match shape {
            Shape::Constant(Value::Record(record)) if record.len() <= MOST_FIELDS => {
                let mut general =
                    RecordShape { are_rows: record.keys().ignores_case(), ..RecordShape::default() };
                for (key, value) in record.iter() {
                    let (_, field) =
                        general.fields.entry(field_name(key)).or_insert_with(|| (key.clone(), Shape::Plain));
                    self.join(field, &Shape::of(value));
                }
                general.declared = general.fields.keys().copied().collect();
                Shape::Record(Arc::new(general))
            }
            Shape::Constant(Value::Record(_)) => Shape::record([], Some(self.member(shape))),
            Shape::Constant(_) => Shape::list(self.member(shape)),
            other => other.clone(),
        }
    }

    /// The same all the way down, for a copy that may be changed at any depth.
    pub fn changeable(&mut self, shape: &Shape, depth: usize) -> Shape {
        self.work += 1;
        match self.general(shape) {
            Shape::Plain => Shape::Plain,
            _ if depth > DEEPEST || self.work > super::MOST_WORK => Shape::Unknown,
            Shape::List(item) => Shape::list(self.changeable(&item, depth + 1)),
            Shape::Record(mut record) => {
                let RecordShape { fields, others, .. } = Arc::make_mut(&mut record);
                for field in fields.values_mut().map(|(_, field)| field).chain(others) {
                    *field = self.changeable(field, depth + 1);
                }
                Shape::Record(record)
            }
            other => other,
        }
    }

    /// Any one item of a list, or value of a record.
    pub fn member(&mut self, shape: &Shape) -> Shape {
        match shape {
            Shape::Plain => Shape::Plain,
            Shape::Actor | Shape::Unknown => Shape::Unknown,
            Shape::List(item) => Shape::clone(item),
            Shape::Record(record) => {
                let all = record.fields.values().map(|(_, field)| field).chain(&record.others);
                all.fold(Shape::Plain, |so_far, field| self.either(so_far, field))
            }
            Shape::Constant(value) => self.member_of_constant(value),
        }
    }

    /// What a loop over it names in turn. For a record that is its keys.
    pub fn looped(&mut self, shape: &Shape) -> Shape {
        if shape.is_record() { Shape::Plain } else { self.member(shape) }
    }

    fn member_of_constant(&mut self, value: &Value) -> Shape {
        if let Some((_, known)) = self.members.get(&address(value)) {
            return known.clone();
        }
        let members = value.as_record().map_or(value.items(), |record| record.values());
        let (mut joined, mut last_keys) = (Shape::Plain, None);
        let mut has_row = false;
        for member in members {
            // The rows of a sheet share their keys and hold only plain cells, so two tell all about the rest.
            let is_plain =
                |cell: &Value| !matches!(cell, Value::List(_) | Value::Record(_) | Value::Vector(_));
            let flat = member.as_record().filter(|row| row.values().iter().all(is_plain));
            let keys = flat.map(|row| Arc::as_ptr(row.keys()));
            let is_alike = keys.is_some() && std::mem::replace(&mut last_keys, keys) == keys;
            if !(is_alike && std::mem::replace(&mut has_row, true)) {
                self.join(&mut joined, &Shape::of(member));
            }
        }
        self.members.insert(address(value), (value.clone(), joined.clone()));
        joined
    }
}
