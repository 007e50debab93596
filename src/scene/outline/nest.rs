//! Puts each section under its parent, whether its name or its `parent` key says which.

use super::draft::{Draft, Origin, PARENT, STAGE, SectionId, child_key, cycle, repeated, short, too_deep};
use super::{NESTING_LIMIT, Reserved};

impl Draft<'_> {
    /// Decides every section's parent, path and own children. Gives those that remain, parents first.
    pub fn nest(&mut self) -> Vec<SectionId> {
        let lines: Vec<(SectionId, u32)> =
            (1..self.sections.len()).filter_map(|id| Some((id, self.own_line(id, PARENT)?))).collect();
        if !lines.is_empty() {
            self.index_names(0..self.sections.len());
        }
        // All are looked up where they were written before any moves, so their order does not matter.
        let moves: Vec<(SectionId, SectionId)> =
            lines.into_iter().filter_map(|(id, line)| Some((id, self.find_parent(id, line)?))).collect();
        let written: Vec<SectionId> = self.sections.iter().map(|section| section.parent).collect();
        for &(id, parent) in &moves {
            self.sections[id].parent = parent;
        }
        let depths = self.depths(&written);
        let mut order: Vec<SectionId> = (0..depths.len()).filter(|&id| depths[id] <= NESTING_LIMIT).collect();
        order.sort_by_key(|&id| depths[id]);
        let mut kept = self.place(order);
        if !moves.is_empty() {
            kept.sort_by_cached_key(|&id| {
                let span = self.sections[id].word.span;
                (depths[id], self.file(span.file).0, span.start)
            });
        }
        for &id in &kept[1..] {
            let parent = self.sections[id].parent;
            self.sections[parent].children.push(id);
        }
        kept
    }

    /// The section that a `parent` names. The later parts of its path are made if need be: they may yet
    /// turn out to be inherited, or to move there themselves.
    fn find_parent(&mut self, id: SectionId, line: u32) -> Option<SectionId> {
        let path = self.target(line)?;
        let first = &path[0];
        let visible = self.ancestors(id).find_map(|scope| {
            let found = *self.written.get(&child_key(scope, first.name))?;
            Some(found).filter(|&found| found != id && self.sections[found].origin >= Origin::Implied)
        });
        let start = match visible {
            Some(found) => found,
            None if Reserved::at_top(first.name) == Some(Reserved::Stage) => STAGE,
            None => self.only_namesake(id, line, first)?,
        };
        path[1..].iter().try_fold(start, |above, word| self.open(above, word, Origin::NamedAsParent(line)))
    }

    /// How deep each section is. A cycle is reported, and opened at one of its `parent` keys.
    fn depths(&mut self, written: &[SectionId]) -> Vec<usize> {
        const UNSEEN: usize = usize::MAX;
        const ON_TRAIL: usize = usize::MAX - 1;
        let mut depths = vec![UNSEEN; self.sections.len()];
        depths[STAGE] = 0;
        let mut trail = Vec::new();
        for start in 1..depths.len() {
            let mut at = start;
            while depths[at] == UNSEEN {
                depths[at] = ON_TRAIL;
                trail.push(at);
                at = self.sections[at].parent;
            }
            if depths[at] == ON_TRAIL {
                let circle = trail.iter().position(|&id| id == at).unwrap_or(0);
                self.break_parent_cycle(&mut trail[circle..], written);
            }
            while let Some(id) = trail.pop() {
                depths[id] = depths[self.sections[id].parent] + 1;
                if depths[id] == NESTING_LIMIT + 1 {
                    self.problems.push(too_deep(self.sections[id].word.span));
                }
            }
        }
        depths
    }

    /// Reports sections that are each the child of the next, and turns the ring so that the last of it
    /// is one that now stands on the stage.
    fn break_parent_cycle(&mut self, circle: &mut [SectionId], written: &[SectionId]) {
        let moved = circle.iter().position(|&id| self.sections[id].parent != written[id]).unwrap_or(0);
        circle.rotate_left(moved);
        let id = circle[0];
        if let Some(line) = self.own_line(id, PARENT) {
            let names = cycle(circle, |&id| short(&self.sections[id].word.text));
            let help = "an actor cannot be inside itself; remove one `parent`";
            self.error(
                self.lines.get(line).value.span(),
                format!("`parent` leads in a circle: {names}"),
                help,
            );
        }
        self.sections[id].parent = STAGE;
        circle.rotate_left(1);
    }

    /// Gives each section its path, and makes one of those that come to have the same.
    fn place(&mut self, mut parents_first: Vec<SectionId>) -> Vec<SectionId> {
        let mut merged_into: Vec<SectionId> = (0..self.sections.len()).collect();
        self.placed.reserve(parents_first.len());
        for &id in &parents_first[1..] {
            let (parent, name) = (merged_into[self.sections[id].parent], self.sections[id].word.name);
            self.sections[id].parent = parent;
            self.sections[id].path = self.sections[parent].path.child(name);
            merged_into[id] = *self.placed.entry(child_key(parent, name)).or_insert(id);
            if merged_into[id] != id {
                self.merge(id, merged_into[id]);
            }
        }
        for section in self.written.values_mut() {
            *section = merged_into[*section];
        }
        parents_first.retain(|&id| merged_into[id] == id);
        parents_first.iter().for_each(|&id| self.sections[id].lines.sort_unstable());
        parents_first
    }

    fn merge(&mut self, id: SectionId, into: SectionId) {
        let (word, origin) = (self.sections[id].word.clone(), self.sections[id].origin);
        let other = &self.sections[into];
        let both_declared = origin == Origin::Declared && other.origin == Origin::Declared;
        if both_declared && word.span.file == other.word.span.file {
            let (first, again) =
                if word.span < other.word.span { (&word, &other.word) } else { (&other.word, &word) };
            let help = format!("with `parent`, both are `{}`; rename one, or merge them", self.title(into));
            self.problems.push(repeated("actor", again, first).help(help));
            return;
        }
        self.reopen(into, &word, origin);
        let lines = std::mem::take(&mut self.sections[id].lines);
        self.sections[into].lines.extend(lines);
    }
}
