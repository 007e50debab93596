//! What kind of section a statement stands in, which decides what its key and value mean.

use crate::scene::outline::{Group, Reserved};
use crate::syntax::{Segment, Statement, in_scripts};

/// What a path of names leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Top,
    /// `[vars]`, `[scripts]`, `[input]` or a sheet.
    Reserved(Reserved),
    /// The stage or an actor, named by so many segments, or one of its groups.
    Actor(usize, Group),
}

impl Home {
    /// What holds a statement's last name, in the file at this path.
    pub fn of_key(file: &str, statement: &Statement) -> Self {
        Self::of(file, &statement.path[..statement.path.len() - 1])
    }

    pub fn of(file: &str, path: &[Segment]) -> Self {
        if in_scripts(file) {
            return Self::Reserved(Reserved::Scripts);
        }
        let Some(first) = path.first() else { return Self::Top };
        if let Some(reserved) = Reserved::at_top(first.name).filter(|&word| word != Reserved::Stage) {
            return Self::Reserved(reserved);
        }
        for (at, segment) in path.iter().enumerate().skip(1) {
            if let Some(Reserved::Group(group)) = Reserved::in_actor(segment.name) {
                return Self::Actor(at, group);
            }
        }
        Self::Actor(path.len(), Group::Key)
    }
}
