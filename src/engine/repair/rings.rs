//! The loops of a cover, counted as its links change.
//!
//! Each path or loop is a sequence in a splay tree, so a cut or a join takes logarithmic time
//! however long the loop. A loop's last vertex is linked to its first.

use super::cover::Cover;
use crate::engine::course::NONE;
use crate::graph::Vertex;

#[derive(Clone, Copy)]
struct Entry {
    /// The subtrees before and after this vertex.
    sides: [Vertex; 2],
    parent: Vertex,
    size: u32,
}

pub(super) struct Rings {
    entries: Vec<Entry>,
    /// Whether a vertex's subtree has yet to be reversed.
    is_flipped: Vec<bool>,
    /// Whether the tree of a root is a loop.
    is_closed: Vec<bool>,
    count: usize,
    ancestors: Vec<Vertex>,
}

impl Rings {
    /// The loops of a whole cover.
    pub(super) fn new(cover: &Cover) -> Self {
        let vertices = cover.len();
        let entries = vec![Entry { sides: [NONE; 2], parent: NONE, size: 0 }; vertices];
        let (is_flipped, is_closed) = (vec![false; vertices], vec![true; vertices]);
        let mut rings = Self { entries, is_flipped, is_closed, count: 0, ancestors: Vec::new() };
        for vertex in Vertex::all(vertices) {
            if rings.entries[vertex].size == 0 {
                rings.build(&mut cover.follow(vertex), cover.follow(vertex).count());
                rings.count += 1;
            }
        }
        rings
    }

    /// Makes a balanced tree of the next `size` vertices, and gives its root.
    fn build(&mut self, vertices: &mut impl Iterator<Item = Vertex>, size: usize) -> Vertex {
        if size == 0 {
            return NONE;
        }
        let before = self.build(vertices, size / 2);
        let root = vertices.next().expect("the vertices were counted");
        let after = self.build(vertices, size - size / 2 - 1);
        self.attach(root, 0, before);
        self.attach(root, 1, after);
        root
    }

    /// The number of loops.
    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// The number of vertices on the loop of `vertex`.
    pub(super) fn size_at(&mut self, vertex: Vertex) -> u32 {
        self.splay(vertex);
        self.entries[vertex].size
    }

    /// Whether two different vertices are on one path or loop.
    pub(super) fn are_joined(&mut self, one: Vertex, other: Vertex) -> bool {
        self.splay(one);
        self.splay(other);
        self.entries[one].parent != NONE
    }

    /// Links two ends of paths.
    pub(super) fn link(&mut self, one: Vertex, other: Vertex) {
        if self.are_joined(one, other) {
            self.is_closed[other] = true;
            self.count += 1;
            return;
        }
        for (root, free_side) in [(one, 1), (other, 0)] {
            self.is_flipped[root] = self.entries[root].sides[free_side] != NONE;
            self.settle(root);
        }
        self.attach(one, 1, other);
    }

    pub(super) fn unlink(&mut self, one: Vertex, other: Vertex) {
        let (there, here) = (self.position(other), self.position(one));
        let was_closed = std::mem::take(&mut self.is_closed[one]);
        self.count -= usize::from(was_closed);
        // The link from a loop's last vertex to its first is in no tree.
        if here.abs_diff(there) > 1 {
            return;
        }
        let side = usize::from(there > here);
        let cut_off = self.entries[one].sides[side];
        self.attach(one, side, NONE);
        (self.entries[cut_off].parent, self.is_closed[cut_off]) = (NONE, false);
        if was_closed {
            let (near_end, far_end) = (self.end(one, 1 - side), self.end(cut_off, side));
            self.link(near_end, far_end);
        }
    }

    /// Makes `vertex` the root, and gives its place in the sequence.
    fn position(&mut self, vertex: Vertex) -> u32 {
        self.splay(vertex);
        self.size(self.entries[vertex].sides[0])
    }

    /// The first or the last vertex of a tree.
    fn end(&mut self, mut vertex: Vertex, side: usize) -> Vertex {
        loop {
            self.settle(vertex);
            match self.entries[vertex].sides[side] {
                NONE => return vertex,
                next => vertex = next,
            }
        }
    }

    fn size(&self, vertex: Vertex) -> u32 {
        if vertex == NONE { 0 } else { self.entries[vertex].size }
    }

    fn attach(&mut self, parent: Vertex, side: usize, child: Vertex) {
        self.entries[parent].sides[side] = child;
        let [before, after] = self.entries[parent].sides;
        self.entries[parent].size = self.size(before) + 1 + self.size(after);
        if child != NONE {
            self.entries[child].parent = parent;
        }
    }

    /// Hands a pending reversal down to the children.
    fn settle(&mut self, vertex: Vertex) {
        if std::mem::take(&mut self.is_flipped[vertex]) {
            self.entries[vertex].sides.reverse();
            for child in self.entries[vertex].sides.into_iter().filter(|&child| child != NONE) {
                self.is_flipped[child] ^= true;
            }
        }
    }

    /// Which child of its parent `vertex` is.
    fn side(&self, vertex: Vertex) -> usize {
        usize::from(self.entries[self.entries[vertex].parent].sides[1] == vertex)
    }

    /// Lifts `vertex` above its parent.
    fn rotate(&mut self, vertex: Vertex) {
        let (parent, side) = (self.entries[vertex].parent, self.side(vertex));
        let grandparent = self.entries[parent].parent;
        if grandparent != NONE {
            let place = self.side(parent);
            self.entries[grandparent].sides[place] = vertex;
        }
        self.attach(parent, side, self.entries[vertex].sides[1 - side]);
        self.attach(vertex, 1 - side, parent);
        self.entries[vertex].parent = grandparent;
    }

    /// Makes `vertex` the root of its tree.
    fn splay(&mut self, vertex: Vertex) {
        let up =
            |&vertex: &Vertex| Some(self.entries[vertex].parent).filter(|&parent| parent != NONE);
        self.ancestors.extend(std::iter::successors(Some(vertex), up));
        self.is_closed[vertex] = self.is_closed[self.ancestors[self.ancestors.len() - 1]];
        while let Some(ancestor) = self.ancestors.pop() {
            self.settle(ancestor);
        }
        while self.entries[vertex].parent != NONE {
            let parent = self.entries[vertex].parent;
            if self.entries[parent].parent != NONE {
                self.rotate(if self.side(vertex) == self.side(parent) { parent } else { vertex });
            }
            self.rotate(vertex);
        }
    }
}
