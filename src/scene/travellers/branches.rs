//! An outline's tree in a form that sections can be added to and taken from.

use crate::scene::outline::{Node, NodeId};
use crate::source::{Name, NameMap};
use crate::syntax::Word;

struct Branch {
    node: Node,
    prototype: Option<Name>,
    children: Vec<Name>,
}

/// The sections by their paths.
#[derive(Default)]
pub struct Branches {
    by_path: NameMap<Branch>,
    names: NameMap<()>,
}

impl Branches {
    pub fn of(nodes: &[Node]) -> Self {
        let (mut branches, path) = (Self::default(), |node: NodeId| nodes[node as usize].path);
        for node in nodes {
            branches.put(node, path(node.parent), node.prototype.map(path), node.settings.clone());
        }
        branches
    }

    pub fn has_path(&self, path: Name) -> bool {
        self.by_path.contains_key(&path)
    }

    pub fn has_name(&self, name: Name) -> bool {
        self.names.contains_key(&name)
    }

    pub fn lines(&self, path: Name) -> &[u32] {
        self.by_path.get(&path).map_or(&[], |branch| &branch.node.settings)
    }

    pub fn add_to_stage(&mut self, lines: Vec<u32>) {
        self.by_path.entry(Name::default()).and_modify(|stage| stage.node.settings.extend(lines));
    }

    /// Adds a section as its parent's last child, or in the place of one of its path that has been pruned.
    pub fn put(&mut self, node: &Node, parent: Name, prototype: Option<Name>, settings: Vec<u32>) {
        let path = node.path;
        self.names.insert(node.word.name, ());
        let node = Node { settings, overridden: Vec::new(), ..node.clone() };
        let is_new = self.by_path.insert(path, Branch { node, prototype, children: Vec::new() }).is_none();
        if is_new && path != parent {
            self.by_path.entry(parent).and_modify(|parent| parent.children.push(path));
        }
    }

    /// Takes away a section's descendants, and gives their names.
    pub fn prune(&mut self, path: Name) -> Vec<Word> {
        let children = self.by_path.get_mut(&path).map(|branch| std::mem::take(&mut branch.children));
        let (mut pending, mut names) = (children.unwrap_or_default(), Vec::new());
        while let Some(branch) = pending.pop().and_then(|path| self.by_path.remove(&path)) {
            pending.extend(branch.children);
            names.push(branch.node.word);
        }
        names
    }

    pub fn into_nodes(mut self) -> Vec<Node> {
        let (mut nodes, mut prototypes) = (Vec::new(), Vec::new());
        self.write(Name::default(), 0, &mut nodes, &mut prototypes);
        let places: NameMap<NodeId> = nodes.iter().map(|node| node.path).zip(0..).collect();
        for (node, prototype) in nodes.iter_mut().zip(prototypes) {
            node.prototype = prototype.and_then(|path| places.get(&path).copied());
        }
        nodes
    }

    fn write(
        &mut self,
        path: Name,
        parent: NodeId,
        nodes: &mut Vec<Node>,
        prototypes: &mut Vec<Option<Name>>,
    ) {
        let Some(branch) = self.by_path.remove(&path) else { return };
        let id = nodes.len();
        nodes.push(Node { parent, ..branch.node });
        prototypes.push(branch.prototype);
        branch.children.into_iter().for_each(|child| self.write(child, id as NodeId, nodes, prototypes));
        nodes[id].end = nodes.len() as NodeId;
    }
}
