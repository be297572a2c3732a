//! What is left of a question, as a graph in which to find one loop through every vertex.
//!
//! Two *terminals* come before the graph's own vertices. [`HEAD`] is a neighbour of each square
//! that the path may start on, and [`TAIL`] of each that it may end on: those are their *gates*. A
//! made-up link joins the two, and closes the path. So all starts and ends are searched as one.

use crate::board::{Colour, Colouring, Square};
use crate::graph::{Graph, Offset, Vertex};

pub(crate) const HEAD: Vertex = Vertex::new(0);
pub(crate) const TAIL: Vertex = Vertex::new(1);
pub(crate) const TERMINALS: [Vertex; 2] = [HEAD, TAIL];
/// Stands where a vertex is lacking.
pub(crate) const NONE: Vertex = Vertex::new(u32::MAX as usize);

#[inline]
pub(crate) fn is_terminal(vertex: Vertex) -> bool {
    vertex <= TAIL
}

/// A course's number for a vertex of its graph.
#[inline]
pub(crate) fn in_course(vertex: Vertex) -> Vertex {
    Vertex::new(vertex.index() + TERMINALS.len())
}

/// The graph's number for a vertex of a course that is no terminal.
#[inline]
pub(crate) fn in_graph(vertex: Vertex) -> Vertex {
    Vertex::new(vertex.index() - TERMINALS.len())
}

/// A graph, and where a path through it may start and end.
pub(crate) struct Course<'a> {
    pub(crate) graph: &'a Graph,
    colouring: Option<&'a Colouring>,
    /// For each vertex, whether it is a gate of each terminal.
    is_gate: Vec<[bool; 2]>,
    /// As offsets from their terminal, so that any vertex has its neighbours in one slice.
    gates: [Vec<Offset>; 2],
}

impl<'a> Course<'a> {
    /// `may_end` says of a vertex of the graph whether a path may start there, and may stop there.
    pub(crate) fn new(
        graph: &'a Graph,
        colouring: Option<&'a Colouring>,
        may_end: impl Fn(Vertex) -> [bool; 2],
    ) -> Self {
        let is_gate =
            Vec::from_iter([[false; 2]; 2].into_iter().chain(graph.vertices().map(may_end)));
        let gates = TERMINALS.map(|end| {
            let gates = Vertex::all(is_gate.len()).filter(|&at| is_gate[at][end.index()]);
            gates.map(|gate| end.offset_to(gate)).collect()
        });
        Self { graph, colouring, is_gate, gates }
    }

    /// The same course, with only those gates of `terminal` that pass `keep`.
    pub(crate) fn narrowed(&self, terminal: Vertex, keep: impl Fn(Vertex) -> bool) -> Self {
        Self::new(self.graph, self.colouring, |vertex| {
            let vertex = in_course(vertex);
            TERMINALS.map(|end| self.is_gate(end, vertex) && (end != terminal || keep(vertex)))
        })
    }

    /// The number of vertices, with the terminals.
    pub(crate) fn len(&self) -> usize {
        self.is_gate.len()
    }

    /// The vertices that are no terminals.
    pub(crate) fn squares(&self) -> impl Iterator<Item = Vertex> + use<> {
        self.graph.vertices().map(in_course)
    }

    pub(crate) fn square(&self, vertex: Vertex) -> Square {
        self.graph.square(in_graph(vertex))
    }

    /// The colour of a square, if every move changes it.
    pub(crate) fn colour(&self, vertex: Vertex) -> Option<Colour> {
        self.colouring.map(|colouring| colouring.colour(self.square(vertex)))
    }

    pub(crate) fn is_gate(&self, terminal: Vertex, vertex: Vertex) -> bool {
        self.is_gate[vertex][terminal.index()]
    }

    pub(crate) fn gates(&self, terminal: Vertex) -> impl ExactSizeIterator<Item = Vertex> {
        terminal.plus(&self.gates[terminal.index()])
    }

    /// Whether every path is allowed backwards too.
    pub(crate) fn is_reversible(&self) -> bool {
        self.gates(HEAD).eq(self.gates(TAIL))
    }

    /// The squares a move from a square.
    #[inline]
    pub(crate) fn moves(&self, vertex: Vertex) -> impl ExactSizeIterator<Item = Vertex> + '_ {
        vertex.plus(self.graph.offsets(in_graph(vertex)))
    }

    /// The vertices that `vertex` may be linked to, but for the made-up link.
    #[inline]
    pub(crate) fn neighbours(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> + '_ {
        let terminals = TERMINALS.into_iter().filter(move |&end| self.is_gate(end, vertex));
        let gates = self.gates.get(vertex.index()).map(Vec::as_slice);
        vertex.plus(gates.unwrap_or_else(|| self.graph.offsets(in_graph(vertex)))).chain(terminals)
    }
}
