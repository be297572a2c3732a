//! A legal path of the knight.

use super::{Board, Square};
use crate::Error;

/// A path of knight's moves that visits no square twice, and at least one. It is a *tour* when
/// it visits every square of its board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    squares: Vec<Square>,
    is_tour: bool,
}

impl Route {
    /// Checks that `squares` is a path on `board`. The error names its first fault.
    pub fn new(board: &Board, squares: Vec<Square>) -> Result<Self, Error> {
        let name = |square: Square| board.name(square).to_string();
        let mut unvisited = board.square_set();
        let mut previous: Option<Square> = None;
        for &square in &squares {
            if !unvisited.remove(board.require(square)?) {
                return Err(Error::Repeated { name: name(square) });
            }
            if let Some(from) = previous.replace(square).filter(|from| !from.is_move_from(square)) {
                return Err(Error::IllegalMove { from: name(from), to: name(square) });
            }
        }
        previous.ok_or(Error::Empty)?;
        Ok(Self { is_tour: squares.len() == board.square_count(), squares })
    }

    /// A path that a search made, and so needs no check.
    pub(crate) fn found(board: &Board, squares: Vec<Square>) -> Self {
        debug_assert!(Self::new(board, squares.clone()).is_ok());
        Self { is_tour: squares.len() == board.square_count(), squares }
    }

    /// Room for a tour of `board`, to be filled through [`Self::squares_mut`].
    pub(crate) fn blank_tour(board: &Board) -> Self {
        Self { squares: board.squares().collect(), is_tour: true }
    }

    /// The squares in the order of their visits, to be overwritten with another tour.
    pub(crate) fn squares_mut(&mut self) -> &mut [Square] {
        &mut self.squares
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
        self.is_tour
    }

    /// Whether this is a tour, of more than two squares, that ends a move from its start.
    pub fn is_closed(&self) -> bool {
        self.is_tour && self.squares.len() > 2 && self.end().is_move_from(self.start())
    }
}
