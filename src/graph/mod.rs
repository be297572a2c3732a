//! The graph that the engines search: a vertex for each square, and a link for each move.
//!
//! Up to 64 vertices also have a [`Layout`] as bits, in which a set of them is a [`Bitboard`].

pub(crate) mod lanes;
mod layout;
mod neighbours;
pub(crate) mod order;
mod set;
mod vertex;

pub(crate) use layout::{Layout, Mapping, Symmetry};
pub(crate) use set::{Bitboard, Numbered, Set};
pub(crate) use vertex::{Offset, Vertex};

use crate::board::{Board, Images, Route, Square, SquareMap};
use crate::run::watch::{Stopped, Unwatched, Watcher};

/// Some squares of a board, numbered, and the links among them.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    board: Board,
    /// None if they are the whole rectangle in reading order, which needs no table.
    squares: Option<Vec<Square>>,
    is_in_reading_order: bool,
    /// Each vertex's run of `offsets`, by its place in `bounds`. Away from edges and holes a vertex
    /// shares the run of the one before, so a large board takes little room.
    runs: Vec<u32>,
    bounds: Vec<usize>,
    offsets: Vec<Offset>,
}

impl Graph {
    /// Some different squares of `board`, numbered in the order given. A hole has no links.
    pub(crate) fn new(board: &Board, squares: impl IntoIterator<Item = Square>) -> Self {
        Self::watched(board, squares, &Unwatched).expect("nothing stops it")
    }

    /// The same, unless the watcher stops it.
    pub(crate) fn watched(
        board: &Board,
        squares: impl IntoIterator<Item = Square>,
        watcher: &dyn Watcher,
    ) -> Result<Self, Stopped> {
        const ABSENT: Vertex = Vertex(u32::MAX);
        let squares = Vec::from_iter(squares);
        let (all, is_in_reading_order) = (Vertex::all(squares.len()), squares.is_sorted());
        let is_whole = is_in_reading_order && squares.len() == board.area();
        let mut graph = Self {
            board: board.clone(),
            runs: Vec::with_capacity(squares.len()),
            squares: Some(squares).filter(|_| !is_whole),
            is_in_reading_order,
            bounds: vec![0, 0],
            offsets: Vec::new(),
        };
        let mut numbers = SquareMap::new(board, ABSENT);
        all.clone().for_each(|vertex| numbers[graph.square(vertex)] = vertex);
        for vertex in all {
            watcher.poll(vertex.index())?;
            let square = graph.square(vertex);
            let Self { runs, bounds, offsets, .. } = &mut graph;
            let (last, fresh) = (bounds[bounds.len() - 2], offsets.len());
            if board.contains(square) {
                let near = board.neighbours(square).map(|next| numbers[next]);
                near.filter(|&next| next != ABSENT)
                    .for_each(|next| offsets.push(vertex.offset_to(next)));
            }
            if offsets[last..fresh] == offsets[fresh..] {
                offsets.truncate(fresh);
            } else {
                bounds.push(offsets.len());
            }
            runs.push(bounds.len() as u32 - 2);
        }
        Ok(graph)
    }

    /// The board that its squares are on.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// The number of vertices.
    pub(crate) fn len(&self) -> usize {
        self.runs.len()
    }

    pub(crate) fn vertices(&self) -> impl DoubleEndedIterator<Item = Vertex> + Clone + use<> {
        Vertex::all(self.len())
    }

    #[inline]
    pub(crate) fn square(&self, vertex: Vertex) -> Square {
        let at_place = || Square::at_place(vertex.index(), self.board.cols());
        self.squares.as_ref().map_or_else(at_place, |squares| squares[vertex])
    }

    /// The vertex of a square, if it has one. Unless they are in reading order, it looks at each.
    pub(crate) fn find(&self, square: Square) -> Option<Vertex> {
        let index = match &self.squares {
            None => self.board.encloses(square).then(|| square.place(self.board.cols())),
            Some(squares) if self.is_in_reading_order => squares.binary_search(&square).ok(),
            Some(squares) => squares.iter().position(|&own| own == square),
        };
        index.map(Vertex::new)
    }

    /// The vertex of one of its squares.
    pub(crate) fn vertex(&self, square: Square) -> Vertex {
        self.find(square).expect("the square is in the graph")
    }

    /// The vertices of a path through its squares, each found among the neighbours of the last.
    pub(crate) fn path(&self, squares: Vec<Square>) -> impl Iterator<Item = Vertex> {
        squares.into_iter().scan(None, |last: &mut Option<Vertex>, square| {
            let near =
                last.and_then(|last| self.neighbours(last).find(|&v| self.square(v) == square));
            *last = near.or_else(|| self.find(square));
            *last
        })
    }

    /// The route of a path that a search made.
    pub(crate) fn route(&self, path: impl IntoIterator<Item = Vertex>) -> Route {
        Route::found(&self.board, path.into_iter().map(|vertex| self.square(vertex)).collect())
    }

    /// Some symmetries of a whole board's graph, as the image of each vertex.
    pub(crate) fn renumbered(&self, symmetries: Vec<Images>) -> Vec<Vec<Vertex>> {
        let renumbered = |images: Images| {
            let moved = |own: Square| if self.board.contains(own) { images[own] } else { own };
            self.vertices().map(|vertex| self.vertex(moved(self.square(vertex)))).collect()
        };
        symmetries.into_iter().map(renumbered).collect()
    }

    /// Those that may save work. The identity is the first.
    pub(crate) fn symmetries(&self) -> Vec<Vec<Vertex>> {
        self.renumbered(self.board.handy_symmetries())
    }

    /// Whether every tour takes the link between two vertices.
    pub(crate) fn uses(&self, one: Vertex, other: Vertex) -> bool {
        self.board.uses([self.square(one), self.square(other)])
    }

    /// The same graph with two more vertices along one of its links, which a path through them all
    /// must then take. Each stands on the square of the end that has its colour.
    pub(crate) fn with_detour(mut self, [one, other]: [Vertex; 2]) -> Self {
        let mut squares = Vec::from_iter(self.vertices().map(|own| self.square(own)));
        squares.extend([squares[other], squares[one]]);
        let [near, far] = [0, 1].map(|more| Vertex::new(self.len() + more));
        let instead = |own: Vertex, old: Vertex, new: Vertex| {
            (
                own,
                Vec::from_iter(
                    self.neighbours(own).map(|next| if next == old { new } else { next }),
                ),
            )
        };
        let ends = [instead(one, other, near), instead(other, one, far)];
        self.runs.extend([0; 2]);
        for (own, links) in
            ends.into_iter().chain([(near, vec![one, far]), (far, vec![near, other])])
        {
            self.runs[own] = self.bounds.len() as u32 - 1;
            self.offsets.extend(links.into_iter().map(|next| own.offset_to(next)));
            self.bounds.push(self.offsets.len());
        }
        Self { squares: Some(squares), is_in_reading_order: false, ..self }
    }

    /// The vertices that are linked to `vertex`, in the order of the piece's moves.
    #[inline]
    pub(crate) fn neighbours(
        &self,
        vertex: Vertex,
    ) -> impl ExactSizeIterator<Item = Vertex> + Clone + '_ {
        vertex.plus(self.offsets(vertex))
    }

    /// The same as offsets from it.
    #[inline]
    pub(crate) fn offsets(&self, vertex: Vertex) -> &[Offset] {
        let run = self.runs[vertex] as usize;
        &self.offsets[self.bounds[run]..self.bounds[run + 1]]
    }

    pub(crate) fn link_count(&self) -> usize {
        self.vertices().map(|vertex| self.neighbours(vertex).len()).sum::<usize>() / 2
    }
}
