//! Follows `from`: gives each section the settings and children of its prototype.
//!
//! A section inherits from one other, its *base*: the section that its `from` names or, if it has none, the child of
//! the same name under its parent's base. Its lines are laid over the base's. Where two set the same thing the later
//! one wins and takes the earlier one's place in the order; the loser is kept, since it must still be checked.
//! `active` is not passed on through `from`, so that the heirs of an inactive prototype run.
//!
//! The invariant is that a section inherits only once its parent and its base have. A `from` may name a child that
//! is itself inherited, so that order cannot be known beforehand. Instead a look-up that reaches an unfinished
//! section gives up with [`Needs`], that section goes on a stack, and the look-up is tried again afterwards. To meet
//! a section that is on the stack already is to have found a cycle.
//!
//! Children are shared here, not copied, so the work does not grow with the size that the scene would expand to.
//! `expand.rs` checks that size against the limits before it writes the tree out.

use super::draft::{Draft, FROM, PARENT, STAGE, SectionId, child_key, cycle, too_many_actors};
use super::{ACTOR_LIMIT, Reserved, SETTING_LIMIT};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::syntax::Word;

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    /// At this place in the stack.
    Begun(usize),
    Done,
}

/// A section that must inherit before the question can be answered.
struct Needs(SectionId);

/// An actor, as the section that says what it is like and the path at which it stands.
type Actor = (SectionId, Name);

/// The state of one pass over all sections.
struct Inheritance<'a, 'draft> {
    draft: &'a mut Draft<'draft>,
    progress: Vec<Progress>,
    /// Each section's `from`, until it proves wrong.
    lines: Vec<Option<u32>>,
    /// A chain of prototypes may be too long for the call stack.
    stack: Vec<SectionId>,
    children: usize,
    settings: usize,
}

impl Draft<'_> {
    /// Lets every section inherit, and says whether that stayed within the limits.
    pub fn inherit(&mut self, parents_first: &[SectionId]) -> bool {
        self.index_names(parents_first.iter().copied());
        let lines = (0..self.sections.len()).map(|id| self.own_line(id, FROM)).collect();
        let progress = vec![Progress::Waiting; self.sections.len()];
        let mut inheritance =
            Inheritance { draft: self, progress, lines, stack: Vec::new(), children: 0, settings: 0 };
        parents_first.iter().all(|&id| inheritance.resolve(id))
    }
}

pub fn too_many_settings(span: Span) -> Diagnostic {
    Diagnostic::error(
        span,
        "the actors have more settings than the limit of 20,000,000, inherited ones included",
    )
    .help("use fewer keys or fewer heirs; the copies that `count` makes share their settings")
}

impl Inheritance<'_, '_> {
    fn resolve(&mut self, start: SectionId) -> bool {
        self.begin(start);
        while let Some(&id) = self.stack.last() {
            if let Err(Needs(other)) = self.find_base(id) {
                self.begin(other);
                continue;
            }
            self.stack.pop();
            self.progress[id] = Progress::Done;
            self.take_settings(id);
            self.take_children(id);
            let section = &self.draft.sections[id];
            self.children += section.children.len();
            self.settings += section.winners.len() + section.losers.len();
            if self.children > ACTOR_LIMIT || self.settings > SETTING_LIMIT {
                let error = if self.children > ACTOR_LIMIT { too_many_actors } else { too_many_settings };
                self.draft.problems.push(error(section.word.span));
                return false;
            }
        }
        true
    }

    fn begin(&mut self, id: SectionId) {
        match self.progress[id] {
            Progress::Waiting => {
                self.progress[id] = Progress::Begun(self.stack.len());
                self.stack.push(id);
            }
            Progress::Begun(start) => self.break_cycle(start),
            Progress::Done => {}
        }
    }

    /// Reports the cycle from `start` to the top of the stack, and forgets its last `from`. It has one,
    /// since other sections only wait for their parents and for what those have inherited.
    fn break_cycle(&mut self, start: usize) {
        let circle = &self.stack[start..];
        let last =
            circle.iter().rposition(|&id| self.lines[id].is_some()).expect("a cycle runs through a `from`");
        if let Some(line) = self.lines[circle[last]].take()
            && !self.draft.problems.is_full()
        {
            let message = format!("`from` leads in a circle: {}", cycle(circle, |&id| self.draft.title(id)));
            let help = "an actor cannot inherit from itself, its heirs or its children; move what they share into a prototype of its own";
            self.draft.error(self.draft.lines.get(line).value.span(), message, help);
        }
        for id in self.stack.drain(start + last + 1..) {
            self.progress[id] = Progress::Waiting;
        }
    }

    fn need(&self, id: SectionId) -> Result<SectionId, Needs> {
        if self.progress[id] == Progress::Done { Ok(id) } else { Err(Needs(id)) }
    }

    /// An actor's child, own or inherited.
    fn child(&self, (id, path): Actor, name: Name) -> Result<Option<Actor>, Needs> {
        let child = self.draft.placed.get(&child_key(self.need(id)?, name));
        Ok(child.map(|&child| (child, path.child(name))))
    }

    fn actor(&self, id: SectionId) -> Actor {
        (id, self.draft.sections[id].path)
    }

    /// Finds what a section inherits from: what its `from` names, else the child that it reopens.
    fn find_base(&mut self, id: SectionId) -> Result<(), Needs> {
        if id == STAGE {
            return Ok(());
        }
        let parent = self.need(self.draft.sections[id].parent)?;
        if let Some(line) = self.lines[id] {
            if let Some((base, path)) = self.prototype(id, line)? {
                self.draft.sections[id].base = Some(self.need(base)?);
                self.draft.sections[id].from = Some(path);
                return Ok(());
            }
            self.lines[id] = None;
        }
        if let Some(model) = self.draft.sections[parent].base
            && let Some((base, _)) = self.child(self.actor(model), self.draft.sections[id].word.name)?
        {
            self.draft.sections[id].base = Some(self.need(base)?);
        }
        Ok(())
    }

    fn prototype(&mut self, id: SectionId, line: u32) -> Result<Option<Actor>, Needs> {
        let Some(path) = self.draft.target(line) else { return Ok(None) };
        let Some((base, place)) = self.look_up(id, line, &path)? else { return Ok(None) };
        let Some(steps) = self.draft.ancestors(id).position(|above| above == base) else {
            return Ok(Some((base, place)));
        };
        let mut circle: Vec<SectionId> = self.draft.ancestors(id).take(steps + 1).collect();
        circle.push(id);
        circle.reverse();
        let message = format!(
            "an actor cannot inherit from one that holds it: {}",
            cycle(&circle, |&id| self.draft.title(id))
        );
        let help =
            "it would hold a copy of itself without end; move what they share into a prototype of its own";
        self.draft.error(path[0].span, message, help);
        Ok(None)
    }

    /// Looks for a path among a section's siblings, then outward, then from the one actor with its first name.
    fn look_up(&mut self, id: SectionId, line: u32, path: &[Word]) -> Result<Option<Actor>, Needs> {
        let mut dead_end = None;
        for scope in self.draft.ancestors(id) {
            let Some(start) = self.child(self.actor(scope), path[0].name)?.filter(|&(start, _)| start != id)
            else {
                continue;
            };
            match self.descend(start, &path[1..])? {
                Ok(found) => return Ok(Some(found)),
                Err(end) => dead_end = dead_end.or(Some(end)),
            }
        }
        if dead_end.is_none() {
            if Reserved::at_top(path[0].name) == Some(Reserved::Stage) {
                self.draft.error(
                    path[0].span,
                    "the stage is no prototype",
                    "name an actor, or remove the line",
                );
                return Ok(None);
            }
            // One that `parent` has moved is still known by the name that it was written with.
            let moved = self.draft.written.get(&child_key(STAGE, path[0].name)).copied();
            let moved =
                moved.filter(|&moved| moved != id && self.draft.sections[moved].path != Name::default());
            let Some(start) = moved.or_else(|| self.draft.only_namesake(id, line, &path[0])) else {
                return Ok(None);
            };
            match self.descend(self.actor(start), &path[1..])? {
                Ok(found) => return Ok(Some(found)),
                Err(end) => dead_end = Some(end),
            }
        }
        let near = dead_end.and_then(|(above, word)| {
            let near = self.draft.nearest(&word.text, self.draft.sections[above].children.iter().copied())?;
            Some(format!("{}.{}", self.draft.title(above), self.draft.sections[near].word.text))
        });
        self.draft.unknown(line, near);
        Ok(None)
    }

    /// The actor at the end of a path, or else the last section on it and the name that this lacks.
    fn descend<'p>(
        &self,
        mut at: Actor,
        path: &'p [Word],
    ) -> Result<Result<Actor, (SectionId, &'p Word)>, Needs> {
        for word in path {
            match self.child(at, word.name)? {
                Some(child) => at = child,
                None => return Ok(Err((at.0, word))),
            }
        }
        Ok(Ok(at))
    }

    fn take_settings(&mut self, id: SectionId) {
        let Draft { sections, lines, problems, words, .. } = &mut *self.draft;
        let (mut winners, mut losers) = lines.pick_winners(&sections[id].lines, problems);
        for list in [&mut winners, &mut losers] {
            list.retain(|&line| !lines.has_key(line, FROM) && !lines.has_key(line, PARENT));
        }
        if let Some(base) = sections[id].base {
            // A reopened child stays as active as it was; an heir does not take that from its prototype.
            let dropped = sections[id].from.map(|_| (words.key)(Name::exact("active")));
            let passed_on = |list: &[u32], spare_capacity: usize| {
                let mut kept = Vec::with_capacity(list.len() + spare_capacity);
                kept.extend(list.iter().filter(|&&line| dropped.is_none_or(|key| !lines.has_key(line, key))));
                kept
            };
            let (mut inherited, mut lost) =
                (passed_on(&sections[base].winners, winners.len()), passed_on(&sections[base].losers, 0));
            lines.overlay(&mut inherited, &winners, |_, loser, _| lost.push(loser));
            lost.append(&mut losers);
            (winners, losers) = (inherited, lost);
        }
        (sections[id].winners, sections[id].losers) = (winners, losers);
    }

    fn take_children(&mut self, id: SectionId) {
        let Draft { sections, placed, .. } = &mut *self.draft;
        let Some(base) = sections[id].base else { return };
        let name = |child: SectionId| sections[child].word.name;
        let inherited = sections[base]
            .children
            .iter()
            .map(|&child| *placed.entry(child_key(id, name(child))).or_insert(child));
        let mut children: Vec<SectionId> = inherited.collect();
        children.extend(
            sections[id]
                .children
                .iter()
                .filter(|&&child| !placed.contains_key(&child_key(base, name(child)))),
        );
        sections[id].children = children;
    }
}
