//! Changes one part of a value where it lies.
//!
//! Values behave as copies, but lists and records are shared until one of their holders changes them. So an edit
//! copies only those on its path that somebody else still holds, and the next edit finds them unshared. The sizes
//! along the path are corrected by the difference, so the cost does not grow with the list.

use std::sync::Arc;

use super::size::{Size, true_depth};
use super::{MOST_NESTING, Value};
use crate::math::Vec2;
use crate::script::Failure;

/// One step from a value to a part of it.
#[derive(Clone, Debug)]
pub enum Part {
    /// The place of an item in a list, of a field in a record, or of a number in a vector.
    At(usize),
    /// A field that the record does not have yet. It can only be the last step.
    NewField(Arc<str>),
}

/// What to do with the part.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    Replace(&'a Value),
    /// Adds items to the end of a list.
    Append(&'a [Value]),
}

impl Value {
    /// The part at a place. One number counts as a vector, as a `scale` that is the same both ways reads as one.
    pub fn part(&self, at: usize) -> Option<Self> {
        match self {
            Self::List(list) => list.get(at).cloned(),
            Self::Record(record) => record.values.get(at).cloned(),
            Self::Vector(vector) => [vector.x, vector.y].get(at).copied().map(Self::Number),
            Self::Number(both) if at < 2 => Some(Self::Number(*both)),
            _ => None,
        }
    }

    /// Changes the part at the end of a path, and says how many items that copied. A failure changes nothing.
    pub fn edit(&mut self, path: &[Part], edit: Edit<'_>) -> Result<usize, Failure> {
        self.check_room(path, edit)?;
        let mut copied = 0;
        self.edit_within(path, edit, &mut copied)?;
        Ok(copied)
    }

    fn check_room(&self, path: &[Part], edit: Edit<'_>) -> Result<(), Failure> {
        let (incoming, outgoing) = match edit {
            Edit::Replace(value) => (value.size_as_item(), self.size_at(path)),
            Edit::Append(items) => (Size::sum(items), Size::default()),
        };
        let mut after = Size { depth: path.len() + incoming.depth, ..Size::default() };
        if after.depth > MOST_NESTING {
            after.depth = path.len()
                + match edit {
                    Edit::Replace(value) => true_depth(std::slice::from_ref(value)) - 1,
                    Edit::Append(items) => true_depth(items),
                };
        }
        let whole = self.size_as_item();
        if incoming.weight > outgoing.weight {
            after.weight = whole.weight + (incoming.weight - outgoing.weight);
        }
        if incoming.made > outgoing.made {
            // An empty list counts as one item only inside another.
            let made = if path.is_empty() && self.items().is_empty() { 0 } else { whole.made };
            after.made = made + (incoming.made - outgoing.made);
        }
        after.check()
    }

    fn size_at(&self, path: &[Part]) -> Size {
        let inner = match (self, path.first()) {
            (Self::List(list), Some(Part::At(at))) => list.get(*at),
            (Self::Record(record), Some(Part::At(at))) => record.values.get(*at),
            (_, Some(Part::NewField(_))) => None,
            _ => return self.size_as_item(),
        };
        inner.map_or(Size::default(), |inner| inner.size_at(&path[1..]))
    }

    fn edit_within(&mut self, path: &[Part], edit: Edit<'_>, copied: &mut usize) -> Result<(), Failure> {
        match (&mut *self, path, edit) {
            (own, [], Edit::Replace(value)) => *own = value.clone(),
            (Self::List(list), [], Edit::Append(items)) => {
                *copied += if Arc::strong_count(list) > 1 { list.len() } else { 0 };
                let list = Arc::make_mut(list);
                list.size.adopt(&list.items);
                items.iter().for_each(|item| list.size.add(item.size_as_item()));
                list.items.extend_from_slice(items);
            }
            (Self::List(list), [Part::At(at), rest @ ..], _) if *at < list.len() => {
                *copied += if Arc::strong_count(list) > 1 { list.len() } else { 0 };
                let list = Arc::make_mut(list);
                list.size.adopt(&list.items);
                edit_item(&mut list.items[*at], &mut list.size, rest, edit, copied)?;
            }
            (Self::Record(record), [Part::At(at), rest @ ..], _) if *at < record.len() => {
                *copied += if Arc::strong_count(record) > 1 { record.len() } else { 0 };
                let record = Arc::make_mut(record);
                record.size.adopt(&record.values);
                edit_item(&mut record.values[*at], &mut record.size, rest, edit, copied)?;
            }
            (Self::Record(record), [Part::NewField(key)], Edit::Replace(value)) => {
                let is_shared = Arc::strong_count(record) > 1 || Arc::strong_count(&record.keys) > 1;
                *copied += if is_shared { 2 * record.len() } else { 0 };
                let record = Arc::make_mut(record);
                record.size.adopt(&record.values);
                if Arc::make_mut(&mut record.keys).insert(key.clone()).is_ok() {
                    record.size.add(value.size_as_item());
                    record.values.push(value.clone());
                }
            }
            (Self::Vector(vector), [Part::At(0)], Edit::Replace(x)) => vector.x = x.number()?,
            (Self::Vector(vector), [Part::At(1)], Edit::Replace(y)) => vector.y = y.number()?,
            (Self::Number(both), [Part::At(_)], _) => {
                let mut vector = Self::Vector(Vec2::new(*both, *both));
                vector.edit_within(path, edit, copied)?;
                *self = vector;
            }
            (own, ..) => {
                let help = "only those have parts that can be set";
                return Err(Failure::expected("a list, a record or a vector", own, help));
            }
        }
        Ok(())
    }
}

/// Edits an item, and corrects the size of what holds it.
fn edit_item(
    item: &mut Value,
    size: &mut Size,
    path: &[Part],
    edit: Edit<'_>,
    copied: &mut usize,
) -> Result<(), Failure> {
    size.remove(item.size_as_item());
    let outcome = item.edit_within(path, edit, copied);
    size.add(item.size_as_item());
    outcome
}
