//! The changed cells of one layer, in a tree that copies of a world share.
//!
//! A snapshot is a clone of the world, and a script may fill a million cells. So the cells are the leaves of a tree
//! of fixed depth, each of whose nodes covers 8 by 8 of the next. A clone shares the root. A write copies only those
//! nodes on its way down that are still shared, which is six at most, whatever the size of the map.

use std::sync::Arc;

use crate::assets::Cell;
use crate::scene::TileCode;

const BITS: u32 = 3;
const SIDE: i32 = 1 << BITS;
/// How many bits of a column or row lie below the root's.
const ROOT_SHIFT: u32 = 5 * BITS;
/// The first column and row that the root covers. No map reaches so far.
const FIRST: i32 = -(1 << (ROOT_SHIFT + BITS - 1));
const CHILDREN: usize = (SIDE * SIDE) as usize;

/// What a script has put in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edit {
    /// [`TileCode::EMPTY`] for no tile.
    pub tile: TileCode,
    /// How often the cell has been given a tile that makes actors. It tells those actors from earlier ones.
    pub round: u32,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "every node is behind an `Arc` already, and most are leaves")]
enum Node {
    Branch([Option<Arc<Node>>; CHILDREN]),
    Leaf([Option<Edit>; CHILDREN]),
}

#[derive(Clone, Debug, Default)]
pub struct Edits {
    root: Option<Arc<Node>>,
    nodes: usize,
}

/// Which child of a node holds a cell, where each child covers `1 << shift` a side.
fn child(cell: Cell, shift: u32) -> usize {
    let part = |line: i32| (line - FIRST) >> shift & (SIDE - 1);
    (part(cell.row) * SIDE + part(cell.column)) as usize
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    /// In bytes, as if it shared nothing.
    pub fn footprint(&self) -> usize {
        self.nodes * (size_of::<Node>() + 32)
    }

    /// The cell must be on a map.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Edit> {
        let (mut node, mut shift) = (self.root.as_deref()?, ROOT_SHIFT);
        loop {
            match node {
                Node::Branch(children) => node = children[child(cell, shift)].as_deref()?,
                Node::Leaf(edits) => return edits[child(cell, shift)],
            }
            shift -= BITS;
        }
    }

    pub fn set(&mut self, cell: Cell, edit: Edit) {
        let (mut link, mut shift, nodes) = (&mut self.root, ROOT_SHIFT, &mut self.nodes);
        loop {
            let node = link.get_or_insert_with(|| {
                *nodes += 1;
                Arc::new(if shift == 0 {
                    Node::Leaf([None; CHILDREN])
                } else {
                    Node::Branch([const { None }; CHILDREN])
                })
            });
            match Arc::make_mut(node) {
                Node::Branch(children) => link = &mut children[child(cell, shift)],
                Node::Leaf(edits) => {
                    edits[child(cell, shift)] = Some(edit);
                    return;
                }
            }
            shift -= BITS;
        }
    }

    /// Visits those from the `first` column and row to the `last`. The cost follows what is found.
    pub fn each_within(&self, [first, last]: [Cell; 2], visit: &mut impl FnMut(Cell, Edit)) {
        if let Some(root) = &self.root {
            root.each_within(Cell::new(FIRST, FIRST), ROOT_SHIFT, [first, last], visit);
        }
    }

    /// All of them, row by row.
    pub fn all(&self) -> Vec<(Cell, Edit)> {
        let mut all = Vec::new();
        self.each_within([Cell::new(FIRST, FIRST), Cell::new(-FIRST, -FIRST)], &mut |cell, edit| {
            all.push((cell, edit))
        });
        all.sort_unstable_by_key(|(cell, _)| (cell.row, cell.column));
        all
    }
}

impl Node {
    fn each_within(
        &self,
        corner: Cell,
        shift: u32,
        [first, last]: [Cell; 2],
        visit: &mut impl FnMut(Cell, Edit),
    ) {
        let span = |first: i32, last: i32, from: i32| {
            (first.saturating_sub(from) >> shift).max(0)..=(last.saturating_sub(from) >> shift).min(SIDE - 1)
        };
        for down in span(first.row, last.row, corner.row) {
            for across in span(first.column, last.column, corner.column) {
                let cell = Cell::new(corner.column + (across << shift), corner.row + (down << shift));
                let at = (down * SIDE + across) as usize;
                match self {
                    Self::Branch(children) => {
                        if let Some(child) = &children[at] {
                            child.each_within(cell, shift - BITS, [first, last], visit);
                        }
                    }
                    Self::Leaf(edits) => edits[at].into_iter().for_each(|edit| visit(cell, edit)),
                }
            }
        }
    }
}
