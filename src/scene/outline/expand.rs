//! Works out how large the tree of actors would be, and writes it out if it is within the limits.

use super::draft::{Draft, FROM, STAGE, SectionId, cycle, too_deep, too_many_actors};
use super::inherit::too_many_settings;
use super::{ACTOR_LIMIT, NESTING_LIMIT, Node, NodeId, Outline, SETTING_LIMIT};
use crate::source::{Name, NameMap};

/// What a section expands to, with all its descendants.
#[derive(Clone, Copy, Default)]
struct Size {
    descendants: usize,
    settings: usize,
    height: usize,
}

#[derive(Clone, Copy)]
enum Visit {
    Waiting,
    /// At this place in the stack.
    Begun(usize),
    Done(Size),
}

/// A section whose children are being added up.
struct Open {
    id: SectionId,
    next: usize,
    size: Size,
}

impl Draft<'_> {
    /// Whether the scene would expand within the limits. A child that would hold itself is reported and left out.
    pub fn measure(&mut self) -> bool {
        let mut visits = vec![Visit::Waiting; self.sections.len()];
        let mut stack = vec![self.open_section(STAGE)];
        while let Some(open) = stack.last_mut() {
            let Some(&child) = self.sections[open.id].children.get(open.next) else {
                self.sections[open.id].children.retain(|&child| child != STAGE);
                visits[open.id] = Visit::Done(open.size);
                stack.pop();
                continue;
            };
            match visits[child] {
                Visit::Waiting => {
                    visits[child] = Visit::Begun(stack.len());
                    stack.push(self.open_section(child));
                }
                Visit::Begun(start) => {
                    // The stage is nobody's child, so its id can stand for a child that was left out.
                    self.sections[open.id].children[open.next] = STAGE;
                    open.next += 1;
                    self.endless(&stack[start..]);
                }
                Visit::Done(size) => {
                    open.next += 1;
                    open.size.descendants += size.descendants + 1;
                    open.size.settings += size.settings;
                    open.size.height = open.size.height.max(size.height + 1);
                    if !self.fits(open.size, child) {
                        return false;
                    }
                }
            }
        }
        true
    }

    fn open_section(&self, id: SectionId) -> Open {
        let settings = self.sections[id].winners.len() + self.sections[id].losers.len();
        Open { id, next: 0, size: Size { settings, ..Size::default() } }
    }

    /// Checks a size to which `child` has just been added.
    fn fits(&mut self, size: Size, child: SectionId) -> bool {
        let error = match size {
            Size { descendants, .. } if descendants > ACTOR_LIMIT => too_many_actors,
            Size { settings, .. } if settings > SETTING_LIMIT => too_many_settings,
            Size { height, .. } if height > NESTING_LIMIT => too_deep,
            _ => return true,
        };
        self.problems.push(error(self.sections[child].word.span));
        false
    }

    /// Reports sections that each hold the next, and the last the first.
    fn endless(&mut self, circle: &[Open]) {
        if self.problems.is_full() {
            return;
        }
        let heir = circle.iter().rev().take(NESTING_LIMIT).find(|open| self.sections[open.id].from.is_some());
        let heir = heir.unwrap_or(&circle[0]).id;
        let names = cycle(circle, |open| match self.sections[open.id].base {
            Some(base) => format!("{} (from {})", self.title(open.id), self.title(base)),
            None => self.title(open.id),
        });
        let line = self.own_line(heir, FROM);
        let span = line.map_or(self.sections[heir].word.span, |line| self.lines.get(line).value.span());
        let help = "each would hold a copy of the next without end; remove one `from`";
        self.error(span, format!("`from` makes an actor hold itself: {names}"), help);
    }

    /// The finished outline: the whole tree if it is `within_limits`, else the stage alone.
    pub fn expand(mut self, within_limits: bool) -> Outline {
        if !within_limits {
            self.sections[STAGE].children.clear();
        }
        let mut tree = Tree { nodes: Vec::with_capacity(self.sections.len()), prototypes: Vec::new() };
        self.write(&mut tree, STAGE, 0, Name::default(), None);
        if !tree.prototypes.is_empty() {
            let by_path: NameMap<NodeId> = tree.nodes.iter().map(|node| node.path).zip(0..).collect();
            for (heir, path) in tree.prototypes {
                tree.nodes[heir as usize].prototype = by_path.get(&path).copied();
            }
        }
        Outline { nodes: tree.nodes, settings: self.lines.settings, ..self.outline }
    }

    /// Writes one actor and its descendants. `prototype` is the path of the actor that it inherits from.
    fn write(&self, tree: &mut Tree, id: SectionId, parent: NodeId, path: Name, prototype: Option<Name>) {
        let section = &self.sections[id];
        let node = tree.nodes.len() as NodeId;
        let (settings, overridden) = (section.winners.clone(), section.losers.clone());
        let word = section.word.clone();
        tree.nodes.push(Node { word, path, parent, end: 0, prototype: None, settings, overridden });
        tree.prototypes.extend(prototype.map(|prototype| (node, prototype)));
        for &child in &section.children {
            let inner = &self.sections[child];
            let inner_path = path.child(inner.word.name);
            let mirrored = prototype.map(|prototype| prototype.child(inner.word.name));
            let declared_here = inner.path == inner_path;
            let inner_prototype =
                if declared_here { inner.from.or(inner.base.and(mirrored)) } else { mirrored };
            self.write(tree, child, node, inner_path, inner_prototype);
        }
        tree.nodes[node as usize].end = tree.nodes.len() as NodeId;
    }
}

struct Tree {
    nodes: Vec<Node>,
    /// Heirs, and the paths of their prototypes, which may come later.
    prototypes: Vec<(NodeId, Name)>,
}
