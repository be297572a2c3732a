//! The loops of a cover, counted as its links change.
//!
//! Each path or loop is a sequence in a splay tree, so a cut or a join takes logarithmic time
//! however long the loop. A loop's last node is linked to its first.

use super::cover::Cover;
use crate::engine::course::{NONE, Node};

#[derive(Clone, Copy)]
struct Bead {
    /// The subtrees before and after this node.
    sides: [Node; 2],
    parent: Node,
    size: u32,
}

pub(super) struct Rings {
    beads: Vec<Bead>,
    /// Whether a node's subtree has yet to be reversed.
    is_flipped: Vec<bool>,
    /// Whether the tree of a root is a loop.
    is_closed: Vec<bool>,
    count: usize,
    ancestors: Vec<Node>,
}

impl Rings {
    /// The loops of a whole cover.
    pub(super) fn new(cover: &Cover) -> Self {
        let nodes = cover.len();
        let beads = vec![Bead { sides: [NONE; 2], parent: NONE, size: 0 }; nodes];
        let (is_flipped, is_closed) = (vec![false; nodes], vec![true; nodes]);
        let mut rings = Self { beads, is_flipped, is_closed, count: 0, ancestors: Vec::new() };
        for node in Node::all(nodes) {
            if rings.beads[node].size == 0 {
                rings.build(&mut cover.follow(node), cover.follow(node).count());
                rings.count += 1;
            }
        }
        rings
    }

    /// Makes a balanced tree of the next `size` nodes, and gives its root.
    fn build(&mut self, nodes: &mut impl Iterator<Item = Node>, size: usize) -> Node {
        if size == 0 {
            return NONE;
        }
        let before = self.build(nodes, size / 2);
        let root = nodes.next().expect("the nodes were counted");
        let after = self.build(nodes, size - size / 2 - 1);
        self.attach(root, 0, before);
        self.attach(root, 1, after);
        root
    }

    /// The number of loops.
    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// The number of nodes on the loop of `node`.
    pub(super) fn size_at(&mut self, node: Node) -> u32 {
        self.splay(node);
        self.beads[node].size
    }

    /// Whether two different nodes are on one path or loop.
    pub(super) fn are_joined(&mut self, one: Node, other: Node) -> bool {
        self.splay(one);
        self.splay(other);
        self.beads[one].parent != NONE
    }

    /// Links two ends of paths.
    pub(super) fn link(&mut self, one: Node, other: Node) {
        if self.are_joined(one, other) {
            self.is_closed[other] = true;
            self.count += 1;
            return;
        }
        for (root, free_side) in [(one, 1), (other, 0)] {
            self.is_flipped[root] = self.beads[root].sides[free_side] != NONE;
            self.settle(root);
        }
        self.attach(one, 1, other);
    }

    pub(super) fn unlink(&mut self, one: Node, other: Node) {
        let (there, here) = (self.position(other), self.position(one));
        let was_closed = std::mem::take(&mut self.is_closed[one]);
        self.count -= usize::from(was_closed);
        // The link from a loop's last node to its first is in no tree.
        if here.abs_diff(there) > 1 {
            return;
        }
        let side = usize::from(there > here);
        let cut_off = self.beads[one].sides[side];
        self.attach(one, side, NONE);
        (self.beads[cut_off].parent, self.is_closed[cut_off]) = (NONE, false);
        if was_closed {
            let (near_end, far_end) = (self.end(one, 1 - side), self.end(cut_off, side));
            self.link(near_end, far_end);
        }
    }

    /// Makes `node` the root, and gives its place in the sequence.
    fn position(&mut self, node: Node) -> u32 {
        self.splay(node);
        self.size(self.beads[node].sides[0])
    }

    /// The first or the last node of a tree.
    fn end(&mut self, mut node: Node, side: usize) -> Node {
        loop {
            self.settle(node);
            match self.beads[node].sides[side] {
                NONE => return node,
                next => node = next,
            }
        }
    }

    fn size(&self, node: Node) -> u32 {
        if node == NONE { 0 } else { self.beads[node].size }
    }

    fn attach(&mut self, parent: Node, side: usize, child: Node) {
        self.beads[parent].sides[side] = child;
        let [before, after] = self.beads[parent].sides;
        self.beads[parent].size = self.size(before) + 1 + self.size(after);
        if child != NONE {
            self.beads[child].parent = parent;
        }
    }

    /// Hands a pending reversal down to the children.
    fn settle(&mut self, node: Node) {
        if std::mem::take(&mut self.is_flipped[node]) {
            self.beads[node].sides.reverse();
            for child in self.beads[node].sides.into_iter().filter(|&child| child != NONE) {
                self.is_flipped[child] ^= true;
            }
        }
    }

    /// Which child of its parent `node` is.
    fn side(&self, node: Node) -> usize {
        usize::from(self.beads[self.beads[node].parent].sides[1] == node)
    }

    /// Lifts `node` above its parent.
    fn rotate(&mut self, node: Node) {
        let (parent, side) = (self.beads[node].parent, self.side(node));
        let grandparent = self.beads[parent].parent;
        if grandparent != NONE {
            let place = self.side(parent);
            self.beads[grandparent].sides[place] = node;
        }
        self.attach(parent, side, self.beads[node].sides[1 - side]);
        self.attach(node, 1 - side, parent);
        self.beads[node].parent = grandparent;
    }

    /// Makes `node` the root of its tree.
    fn splay(&mut self, node: Node) {
        let up = |&node: &Node| Some(self.beads[node].parent).filter(|&parent| parent != NONE);
        self.ancestors.extend(std::iter::successors(Some(node), up));
        self.is_closed[node] = self.is_closed[self.ancestors[self.ancestors.len() - 1]];
        while let Some(ancestor) = self.ancestors.pop() {
            self.settle(ancestor);
        }
        while self.beads[node].parent != NONE {
            let parent = self.beads[node].parent;
            if self.beads[parent].parent != NONE {
                self.rotate(if self.side(node) == self.side(parent) { parent } else { node });
            }
            self.rotate(node);
        }
    }
}
