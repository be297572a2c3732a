//! The graph that the engines search: a vertex for each square, and a link for each move.
//!
//! Up to 64 vertices also have a [`Layout`] as bits, in which a set of them is a [`Bitboard`].

mod bitboard;
pub(crate) mod lanes;
mod layout;
mod neighbours;
mod symmetry;

use std::ops::{Index, IndexMut};

pub(crate) use bitboard::{Bitboard, Cell};
pub(crate) use layout::Layout;
pub(crate) use symmetry::Symmetry;

use crate::board::{Board, Square, SquareMap};

/// A vertex of a [`Graph`]. They are numbered from 0, and index a `Vec`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Vertex(u32);

impl Vertex {
    #[inline]
    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl<T> Index<Vertex> for Vec<T> {
    type Output = T;

    #[inline]
    fn index(&self, vertex: Vertex) -> &T {
        &self[vertex.index()]
    }
}

impl<T> IndexMut<Vertex> for Vec<T> {
    #[inline]
    fn index_mut(&mut self, vertex: Vertex) -> &mut T {
        &mut self[vertex.index()]
    }
}

/// Some squares of a board, numbered, and the links among them.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    board: Board,
    squares: Vec<Square>,
    /// Each vertex's run of `offsets`, by its place in `bounds`. Away from edges and holes a vertex
    /// shares the run of the one before, so a large board takes little room.
    runs: Vec<u32>,
    bounds: Vec<usize>,
    /// What to add to a vertex, wrapping, to get each of its neighbours.
    offsets: Vec<u32>,
}

impl Graph {
    /// Some different squares of `board`, numbered in the order given.
    pub(crate) fn new(board: &Board, squares: impl IntoIterator<Item = Square>) -> Self {
        const ABSENT: u32 = u32::MAX;
        let squares = Vec::from_iter(squares);
        let mut numbers = SquareMap::new(board, ABSENT);
        squares.iter().zip(0..).for_each(|(&square, number)| numbers[square] = number);
        let (mut runs, mut bounds) = (Vec::with_capacity(squares.len()), vec![0, 0]);
        let mut offsets = Vec::new();
        for (&square, number) in squares.iter().zip(0..) {
            let (last, fresh) = (bounds[bounds.len() - 2], offsets.len());
            let near = board.neighbours(square).map(|next| numbers[next]);
            near.filter(|&next| next != ABSENT)
                .for_each(|next| offsets.push(next.wrapping_sub(number)));
            if offsets[last..fresh] == offsets[fresh..] {
                offsets.truncate(fresh);
            } else {
                bounds.push(offsets.len());
            }
            runs.push(bounds.len() as u32 - 2);
        }
        Self { board: board.clone(), squares, runs, bounds, offsets }
    }

    /// The board that its squares are on.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// The number of vertices.
    pub(crate) fn len(&self) -> usize {
        self.squares.len()
    }

    pub(crate) fn vertices(&self) -> impl DoubleEndedIterator<Item = Vertex> + Clone + use<> {
        (0..self.len() as u32).map(Vertex)
    }

    #[inline]
    pub(crate) fn square(&self, vertex: Vertex) -> Square {
        self.squares[vertex]
    }

    /// The vertices that are linked to `vertex`, in the order of the piece's moves.
    #[inline]
    pub(crate) fn neighbours(
        &self,
        vertex: Vertex,
    ) -> impl ExactSizeIterator<Item = Vertex> + Clone + '_ {
        let run = self.runs[vertex] as usize;
        let offsets = &self.offsets[self.bounds[run]..self.bounds[run + 1]];
        offsets.iter().map(move |&offset| Vertex(vertex.0.wrapping_add(offset)))
    }

    pub(crate) fn link_count(&self) -> usize {
        self.vertices().map(|vertex| self.neighbours(vertex).len()).sum::<usize>() / 2
    }
}
