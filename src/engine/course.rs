//! What is left of a question, as a graph in which to find one loop through every node.
//!
//! Two nodes are no squares. [`HEAD`] is a neighbour of each square that the path may start on,
//! and [`TAIL`] of each that it may end on. A made-up link joins the two, and closes the path.

use std::ops::{Index, IndexMut};

use crate::board::{Board, Square, SquareMap, SquareSet};

/// A square of a [`Graph`], or one of the two [`TERMINALS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node(u32);

pub(crate) const HEAD: Node = Node(0);
pub(crate) const TAIL: Node = Node(1);
pub(crate) const TERMINALS: [Node; 2] = [HEAD, TAIL];
/// Stands where a node is lacking.
pub(crate) const NONE: Node = Node(u32::MAX);

impl Node {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The nodes of a graph that has `count`, terminals first.
    pub(crate) fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..count as u32).map(Self)
    }

    /// The node that is numbered after this one.
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }

    pub(crate) fn is_terminal(self) -> bool {
        self <= TAIL
    }
}

impl<T> Index<Node> for Vec<T> {
    type Output = T;

    fn index(&self, node: Node) -> &T {
        &self[node.0 as usize]
    }
}

impl<T> IndexMut<Node> for Vec<T> {
    fn index_mut(&mut self, node: Node) -> &mut T {
        &mut self[node.0 as usize]
    }
}

/// Some squares of a board, numbered in reading order, and the moves between them.
pub(crate) struct Graph {
    squares: Vec<Square>,
    /// Each node's run of `offsets`, by its place in `bounds`. Away from edges and holes a square
    /// shares the run of the one before, so a large board takes little room.
    runs: Vec<u32>,
    bounds: Vec<usize>,
    /// What to add to a node, wrapping, to get each of its neighbours.
    offsets: Vec<u32>,
}

impl Graph {
    pub(crate) fn new(board: &Board, members: &SquareSet) -> Self {
        let squares: Vec<Square> =
            [Square::new(0, 0); 2].into_iter().chain(members.iter()).collect();
        let mut nodes = SquareMap::new(board, NONE);
        Node::all(squares.len()).skip(2).for_each(|node| nodes[squares[node]] = node);
        let (mut runs, mut bounds, mut offsets) = (vec![0; 2], vec![0, 0], Vec::new());
        runs.reserve_exact(squares.len() - 2);
        for node in Node::all(squares.len()).skip(2) {
            let (last, fresh) = (bounds[bounds.len() - 2], offsets.len());
            let near = board.neighbours(squares[node]).map(|next| nodes[next]);
            near.filter(|&next| next != NONE)
                .for_each(|next| offsets.push(next.0.wrapping_sub(node.0)));
            if offsets[last..fresh] == offsets[fresh..] {
                offsets.truncate(fresh);
            } else {
                bounds.push(offsets.len());
            }
            runs.push(bounds.len() as u32 - 2);
        }
        Self { squares, runs, bounds, offsets }
    }

    /// The number of nodes, with the terminals.
    pub(crate) fn len(&self) -> usize {
        self.squares.len()
    }

    pub(crate) fn square_count(&self) -> usize {
        self.len() - TERMINALS.len()
    }

    /// The number of moves, each taken one way.
    pub(crate) fn link_count(&self) -> usize {
        self.squares().map(|node| self.moves(node).len()).sum::<usize>() / 2
    }

    /// The nodes that are squares.
    pub(crate) fn squares(&self) -> impl DoubleEndedIterator<Item = Node> + Clone + use<> {
        (2..self.len() as u32).map(Node)
    }

    pub(crate) fn square(&self, node: Node) -> Square {
        self.squares[node]
    }

    /// The nodes of a path's squares, which must be in the graph.
    pub(crate) fn path(&self, squares: &[Square]) -> Vec<Node> {
        let search = |square| Node::new(2 + self.squares[2..].partition_point(|&s| s < square));
        let mut last = HEAD;
        let mut next = |square: Square| {
            let near = self.moves(last).find(|&node| self.squares[node] == square);
            last = near.unwrap_or_else(|| search(square));
            last
        };
        squares.iter().map(|&square| next(square)).collect()
    }

    /// The squares a move from `node`.
    #[inline]
    pub(crate) fn moves(&self, node: Node) -> impl ExactSizeIterator<Item = Node> + Clone + '_ {
        shifted(node, self.offsets(node))
    }

    #[inline]
    fn offsets(&self, node: Node) -> &[u32] {
        let run = self.runs[node] as usize;
        &self.offsets[self.bounds[run]..self.bounds[run + 1]]
    }
}

fn shifted(node: Node, offsets: &[u32]) -> impl ExactSizeIterator<Item = Node> + Clone + '_ {
    offsets.iter().map(move |&offset| Node(node.0.wrapping_add(offset)))
}

/// A graph, and where a path through it may start and end.
pub(crate) struct Course<'a> {
    pub(crate) graph: &'a Graph,
    /// For each node, whether it is a neighbour of each terminal.
    is_gate: Vec<[bool; 2]>,
    /// The neighbours of each terminal, as offsets from it.
    gates: [Vec<u32>; 2],
}

impl<'a> Course<'a> {
    /// `is_gate` says whether a square is a neighbour of a terminal.
    pub(crate) fn new(graph: &'a Graph, is_gate: impl Fn(Node, Node) -> bool) -> Self {
        let flags = |node: Node| TERMINALS.map(|end| !node.is_terminal() && is_gate(end, node));
        let is_gate: Vec<[bool; 2]> = Node::all(graph.len()).map(flags).collect();
        let gates = TERMINALS.map(|terminal| {
            let gates = graph.squares().filter(|&node| is_gate[node][terminal.0 as usize]);
            gates.map(|node| node.0 - terminal.0).collect()
        });
        Self { graph, is_gate, gates }
    }

    /// The same course, with only those gates of `terminal` that pass `keep`.
    pub(crate) fn narrowed(&self, terminal: Node, keep: impl Fn(Node) -> bool) -> Self {
        Self::new(self.graph, |end, node| {
            self.is_gate(end, node) && (end != terminal || keep(node))
        })
    }

    /// The number of nodes, with the terminals.
    pub(crate) fn len(&self) -> usize {
        self.graph.len()
    }

    pub(crate) fn is_gate(&self, terminal: Node, node: Node) -> bool {
        self.is_gate[node][terminal.0 as usize]
    }

    /// The neighbours of a terminal.
    pub(crate) fn gates(&self, terminal: Node) -> impl ExactSizeIterator<Item = Node> + Clone + '_ {
        shifted(terminal, &self.gates[terminal.0 as usize])
    }

    /// Whether every path is allowed backwards too.
    pub(crate) fn is_reversible(&self) -> bool {
        self.gates(HEAD).eq(self.gates(TAIL))
    }

    /// The nodes that `node` may be linked to, but for the made-up link.
    #[inline]
    pub(crate) fn neighbours(&self, node: Node) -> impl Iterator<Item = Node> + Clone + '_ {
        let offsets =
            self.gates.get(node.0 as usize).map_or(self.graph.offsets(node), |gates| gates);
        shifted(node, offsets)
            .chain(TERMINALS.into_iter().filter(move |&end| self.is_gate(end, node)))
    }
}
