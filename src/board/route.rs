//! A legal path, and the one validator of paths.

use std::fmt::{self, Display};

use itertools::Itertools;

use super::{Board, Square};
use crate::run::error::{Error, invalid};

/// A path of moves that visits no square twice, and at least one. It is a *tour* when it visits
/// every square of its board. It displays as the names of its squares: `a1 b3 c5`. The
/// names of a graph are in quotes unless each is one plain word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    board: Board,
    squares: Vec<Square>,
    is_closed: bool,
}

/// The first square of a list that cannot go on a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Misstep {
    /// Its place in the list, from 0.
    pub(crate) index: usize,
    /// What is wrong with it.
    pub(crate) flaw: Flaw,
}

/// Why a square cannot be the next of a path. Where several hold, the first is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// It is outside the rectangle.
    OffBoard,
    /// It is a hole.
    Hole,
    /// It was visited before.
    Repeated,
    /// No move leads to it from the square before.
    NoMove,
}

impl Route {
    /// Checks that `squares` is a path on `board`. The error names its first fault.
    pub fn new(board: &Board, squares: Vec<Square>) -> Result<Self, Error> {
        let Err(Misstep { index, flaw }) = Self::check(board, &squares) else {
            return if squares.is_empty() {
                Err(invalid!("no square is given"))
            } else {
                Ok(Self::of(board, squares))
            };
        };
        let name = board.name(squares[index]);
        Err(match flaw {
            Flaw::OffBoard => invalid!("{name} is off the board"),
            Flaw::Hole => invalid!("{name} is a hole"),
            Flaw::Repeated => invalid!("{name} is visited twice"),
            Flaw::NoMove => {
                let link @ [from, _] = [squares[index - 1], squares[index]];
                invalid!("{} to {name} is {}", board.name(from), board.no_move(link))
            }
        })
    }

    /// Finds the first fault of a list of squares, if it has one.
    pub(crate) fn check(board: &Board, squares: &[Square]) -> Result<(), Misstep> {
        let mut unvisited = board.square_set();
        for (index, &square) in squares.iter().enumerate() {
            let flaw = if !board.contains(square) {
                if board.encloses(square) { Flaw::Hole } else { Flaw::OffBoard }
            } else if !unvisited.remove(square) {
                Flaw::Repeated
            } else if index > 0 && !board.is_move(squares[index - 1], square) {
                Flaw::NoMove
            } else {
                continue;
            };
            return Err(Misstep { index, flaw });
        }
        Ok(())
    }

    /// A path that a search made, and so needs no check.
    pub(crate) fn found(board: &Board, squares: Vec<Square>) -> Self {
        debug_assert!(Self::check(board, &squares).is_ok());
        Self::of(board, squares)
    }

    fn of(board: &Board, squares: Vec<Square>) -> Self {
        let is_tour = squares.len() == board.square_count();
        let is_closed = is_tour && board.closes(squares[0], squares[squares.len() - 1]);
        Self { board: board.clone(), squares, is_closed }
    }

    /// Room for a tour of `board`, to be filled through [`Self::rewrite`].
    pub(crate) fn blank_tour(board: &Board) -> Self {
        Self::of(board, board.squares().collect())
    }

    /// Makes this another tour, by overwriting its squares from the one at `first`.
    #[inline]
    pub(crate) fn rewrite(
        &mut self,
        first: usize,
        squares: impl Iterator<Item = Square>,
        is_closed: bool,
    ) {
        self.squares[first..].iter_mut().zip(squares).for_each(|(old, new)| *old = new);
        self.is_closed = is_closed;
    }

    /// The board that it is on.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The squares in the order of their visits.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// The first square.
    pub fn start(&self) -> Square {
        self.squares[0]
    }

    /// The last square.
    pub fn end(&self) -> Square {
        self.squares[self.squares.len() - 1]
    }

    /// Whether the route visits every square of its board.
    pub fn is_tour(&self) -> bool {
        self.squares.len() == self.board.square_count()
    }

    /// Whether this is a tour, of more than two squares, that ends a move from its start.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }
}

impl Board {
    /// Whether a tour between these squares is closed.
    #[inline]
    pub(crate) fn closes(&self, start: Square, end: Square) -> bool {
        self.square_count() > 2 && self.is_move(end, start)
    }
}

impl Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.squares.iter().map(|&square| self.board.word(square)).format(" ").fmt(f)
    }
}
