//! The bitboards of a small graph: its vertices, their links and their colours.

use itertools::{Itertools, iproduct};

use super::neighbours::{NeighbourCounter, Neighboured};
use super::{Bitboard, Graph, Vertex};
use crate::board::{Board, Colour, Colouring, Route, Square};
use crate::run::error::Error;

/// Some vertices of a [`Graph`] that has at most 64, and the links among them, as bitboards.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    graph: Graph,
    vertices: Bitboard,
    moves: [Bitboard; Bitboard::CAPACITY],
    /// Those of the moves that every tour takes, if there are any.
    used: Option<Box<[Bitboard; Bitboard::CAPACITY]>>,
    /// The vertices of one colour, if every link joins two colours.
    even: Option<Bitboard>,
    width: Option<u16>,
    counter: NeighbourCounter,
}

impl Layout {
    /// The whole of a board that has at most 64 squares, numbered in reading order.
    pub(crate) fn new(board: &Board) -> Result<Self, Error> {
        board.require_exhaustive()?;
        Ok(Self::numbered(board, board.squares().collect()))
    }

    /// Some different squares of a board, unless they are more than 64.
    pub(crate) fn of(board: &Board, squares: impl IntoIterator<Item = Square>) -> Option<Self> {
        let squares: Vec<Square> = squares.into_iter().take(Bitboard::CAPACITY + 1).collect();
        (squares.len() <= Bitboard::CAPACITY).then(|| Self::numbered(board, squares))
    }

    /// Numbers the squares in reading order. If the box around them
    /// fits in the bits, the graph is of that whole box, so that shifts can make moves.
    fn numbered(board: &Board, members: Vec<Square>) -> Self {
        let [rows, cols] = [Square::row, Square::col].map(|line| {
            let lines = members.iter().map(|&square| line(square));
            lines.minmax().into_option().map_or(0..0, |(first, last)| first..last + 1)
        });
        let fits = (1..=Bitboard::CAPACITY).contains(&(rows.len() * cols.len()));
        let width = fits.then_some(cols.len() as u16);
        let graph = match fits {
            true => Graph::new(board, iproduct!(rows, cols).map(|(r, c)| Square::new(r, c))),
            false => Graph::new(board, members.iter().copied().sorted()),
        };
        let vertices: Bitboard = members.iter().map(|&square| graph.vertex(square)).collect();
        let mut moves = [Bitboard::EMPTY; Bitboard::CAPACITY];
        for vertex in vertices {
            moves[vertex] = vertices & graph.neighbours(vertex).collect();
        }
        let counter = NeighbourCounter::new(board.piece(), width, vertices, &moves);
        let even = Colouring::of(board).map(|colouring| {
            let is_even = |&vertex: &Vertex| colouring.colour(graph.square(vertex)) == Colour::Even;
            vertices.into_iter().filter(is_even).collect()
        });
        let used = |index: usize| {
            moves[index].into_iter().filter(|&next| graph.uses(Vertex::new(index), next)).collect()
        };
        let used = board.used().next().map(|_| std::array::from_fn(used).into());
        Self { graph, vertices, moves, used, even, width, counter }
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    pub(crate) fn board(&self) -> &Board {
        self.graph.board()
    }

    pub(crate) fn vertices(&self) -> Bitboard {
        self.vertices
    }

    /// How far a vertex's number is from that of the one in the next line, if that is one distance.
    pub(crate) fn width(&self) -> Option<u16> {
        self.width
    }

    /// The vertex of a square, if it is among these.
    pub(crate) fn find(&self, square: Square) -> Option<Vertex> {
        self.graph.find(square).filter(|&vertex| self.vertices.contains(vertex))
    }

    /// The vertex of one of these squares.
    pub(crate) fn vertex(&self, square: Square) -> Vertex {
        self.find(square).expect("the square is in the layout")
    }

    #[inline]
    pub(crate) fn square(&self, vertex: Vertex) -> Square {
        self.graph.square(vertex)
    }

    /// The route of a path that a search made.
    pub(crate) fn route(&self, path: impl IntoIterator<Item = Vertex>) -> Route {
        self.graph.route(path)
    }

    /// The vertices of those `squares` that are among these.
    pub(crate) fn set(&self, squares: impl IntoIterator<Item = Square>) -> Bitboard {
        squares.into_iter().filter_map(|square| self.find(square)).collect()
    }

    /// The vertices whose squares pass `test`.
    pub(crate) fn select(&self, test: impl Fn(Square) -> bool) -> Bitboard {
        self.vertices.into_iter().filter(|&vertex| test(self.square(vertex))).collect()
    }

    /// The [`Graph::symmetries`] of a whole board's layout.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let mapping = |images: Vec<Vertex>| self.graph.vertices().zip(images).collect();
        self.graph.symmetries().into_iter().map(mapping).collect()
    }

    /// The vertices that have the colour of `vertex`, if every link joins two colours.
    #[inline]
    pub(crate) fn alike(&self, vertex: Vertex) -> Option<Bitboard> {
        self.even.map(|even| if even.contains(vertex) { even } else { self.vertices & !even })
    }

    /// The vertices a move from `vertex`.
    #[inline]
    pub(crate) fn moves(&self, vertex: Vertex) -> Bitboard {
        self.moves[vertex]
    }

    /// Those to which every tour has a link.
    #[inline]
    pub(crate) fn used(&self, vertex: Vertex) -> Bitboard {
        self.used.as_ref().map_or(Bitboard::EMPTY, |used| used[vertex])
    }

    /// The moves between vertices of `set`, each taken one way.
    pub(crate) fn links(&self, set: Bitboard) -> usize {
        set.into_iter().map(|vertex| (self.moves(vertex) & set).len()).sum::<usize>() / 2
    }

    /// Counts every vertex's neighbours in `set` at once. Bits that are no vertices may be set in the
    /// answer.
    #[inline(always)]
    pub(crate) fn neighboured(&self, set: Bitboard) -> Neighboured {
        self.counter.count(set)
    }
}

/// A vertex for each vertex of a layout. It takes one line of the processor's cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mapping([u8; Bitboard::CAPACITY]);

/// A reflection, rotation or shift that maps a layout onto itself.
pub(crate) type Symmetry = Mapping;

impl Mapping {
    pub(crate) const IDENTITY: Self = {
        let (mut images, mut index) = ([0; Bitboard::CAPACITY], 0);
        while index < images.len() {
            images[index] = index as u8;
            index += 1;
        }
        Self(images)
    };

    #[inline]
    pub(crate) fn vertex(&self, vertex: Vertex) -> Vertex {
        Vertex(self.0[vertex].into())
    }

    pub(crate) fn set(&self, set: Bitboard) -> Bitboard {
        set.into_iter().map(|vertex| self.vertex(vertex)).collect()
    }

    #[inline]
    pub(crate) fn insert(&mut self, vertex: Vertex, image: Vertex) {
        self.0[vertex] = image.0 as u8;
    }
}

/// From vertices and their images. Any other is its own.
impl FromIterator<(Vertex, Vertex)> for Mapping {
    fn from_iter<I: IntoIterator<Item = (Vertex, Vertex)>>(pairs: I) -> Self {
        let mut mapping = Self::IDENTITY;
        pairs.into_iter().for_each(|(vertex, image)| mapping.insert(vertex, image));
        mapping
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_are_counted_on_every_rectangle_for_every_kind_of_piece() {
        let sizes = (1..=64).flat_map(|rows| (1..=64 / rows).map(move |cols| (rows, cols)));
        for (rows, cols) in sizes {
            for rest in ["", "piece=zebra", "piece=king", "wrap=cols"] {
                let board = format!("{rows}x{cols} {rest}").parse().unwrap();
                counts_neighbours(&Layout::new(&board).unwrap());
            }
        }
    }

    fn counts_neighbours(layout: &Layout) {
        for pattern in [u64::MAX, 0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9] {
            let set = layout.vertices() & Bitboard::from_word(pattern);
            let Neighboured { once, twice, thrice } = layout.neighboured(set);
            for vertex in layout.vertices() {
                let counted = [once, twice, thrice].iter().filter(|s| s.contains(vertex)).count();
                assert_eq!(
                    counted,
                    (layout.moves(vertex) & set).len().min(3),
                    "{}",
                    layout.board()
                );
            }
        }
    }
}
