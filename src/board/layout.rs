//! A small board as bits: its cells, their moves, and neighbour counts by shifting.

use super::{Bitboard, Board, Cell, Colour, Route, Square};
use crate::Error;

/// A board of at most 64 squares, holes included, with a [`Cell`] for each.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    board: Board,
    cells: Bitboard,
    even: Bitboard,
    squares: [Square; Bitboard::CAPACITY],
    moves: [Bitboard; Bitboard::CAPACITY],
    /// The moves of one column and two rows, then those of two columns and one row.
    leaps: [Leap; 2],
}

/// The cells that have at least one, two and three neighbours in some set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighboured {
    pub(crate) once: Bitboard,
    pub(crate) twice: Bitboard,
    pub(crate) thrice: Bitboard,
}

/// Four of the knight's moves, as a shift sideways and then one up or down.
#[derive(Clone, Copy, Debug, Default)]
struct Leap {
    room_left: u64,
    room_right: u64,
    row_shift: u32,
}

impl Layout {
    pub(crate) fn new(board: &Board) -> Result<Self, Error> {
        board.require_exhaustive()?;
        let mut layout = Self {
            board: board.clone(),
            cells: Bitboard::EMPTY,
            even: Bitboard::EMPTY,
            squares: std::array::from_fn(|index| board.square_at(index)),
            moves: [Bitboard::EMPTY; Bitboard::CAPACITY],
            leaps: [Leap::default(); 2],
        };
        layout.cells = layout.set(board.squares());
        layout.even = layout.select(|square| square.colour() == Colour::Even);
        layout.leaps = [layout.leap(2, 1), layout.leap(1, 2)];
        for cell in layout.cells {
            layout.moves[cell.index()] = layout.set(board.neighbours(layout.square(cell)));
        }
        Ok(layout)
    }

    fn leap(&self, rows: u16, cols: u16) -> Leap {
        // Only a board too flat for the move is wide enough to overflow its shift.
        if rows >= self.board.rows() {
            return Leap::default();
        }
        Leap {
            room_left: self.select(|square| square.col() >= cols).0,
            room_right: self.select(|square| square.col() + cols < self.board.cols()).0,
            row_shift: u32::from(rows * self.board.cols()),
        }
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// The cells that a tour visits.
    pub(crate) fn cells(&self) -> Bitboard {
        self.cells
    }

    pub(crate) fn cell(&self, square: Square) -> Cell {
        Cell::new(usize::from(square.row() * self.board.cols() + square.col()))
    }

    #[inline]
    pub(crate) fn square(&self, cell: Cell) -> Square {
        self.squares[cell.index()]
    }

    /// The route of a path that a search made.
    pub(crate) fn route(&self, path: impl IntoIterator<Item = Cell>) -> Route {
        Route::found(&self.board, path.into_iter().map(|cell| self.square(cell)).collect())
    }

    pub(crate) fn set(&self, squares: impl IntoIterator<Item = Square>) -> Bitboard {
        squares.into_iter().map(|square| self.cell(square)).collect()
    }

    /// The cells whose squares pass `test`.
    pub(crate) fn select(&self, test: impl Fn(Square) -> bool) -> Bitboard {
        self.cells.into_iter().filter(|&cell| test(self.square(cell))).collect()
    }

    pub(crate) fn colour(&self, cell: Cell) -> Colour {
        self.square(cell).colour()
    }

    pub(crate) fn coloured(&self, colour: Colour) -> Bitboard {
        match colour {
            Colour::Even => self.even,
            Colour::Odd => self.cells & !self.even,
        }
    }

    /// The cells a knight's move from `cell`.
    #[inline]
    pub(crate) fn moves(&self, cell: Cell) -> Bitboard {
        self.moves[cell.index()]
    }

    /// The moves between cells of `set`, each taken one way.
    pub(crate) fn links(&self, set: Bitboard) -> usize {
        (set & self.even).into_iter().map(|cell| (self.moves(cell) & set).len()).sum()
    }

    /// Counts every cell's neighbours in `set` at once. Holes and bits past the board may be
    /// set in the answer.
    #[inline(always)]
    pub(crate) fn neighboured(&self, set: Bitboard) -> Neighboured {
        self.leaps[0].neighboured(set, 1).plus(self.leaps[1].neighboured(set, 2))
    }
}

impl Leap {
    #[inline(always)]
    fn neighboured(self, set: Bitboard, cols: u32) -> Neighboured {
        let (left, right) = ((set.0 & self.room_left) >> cols, (set.0 & self.room_right) << cols);
        let shifted = |shift: fn(u64, u32) -> u64| Neighboured {
            once: Bitboard(shift(left | right, self.row_shift)),
            twice: Bitboard(shift(left & right, self.row_shift)),
            thrice: Bitboard::EMPTY,
        };
        shifted(u64::wrapping_shl).plus(shifted(u64::wrapping_shr))
    }
}

impl Neighboured {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let mixed = (self.twice & other.once) | (self.once & other.twice);
        Self {
            once: self.once | other.once,
            twice: self.twice | other.twice | (self.once & other.once),
            thrice: self.thrice | other.thrice | mixed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_count_neighbours_on_every_rectangle() {
        let sizes = (1..=64).flat_map(|rows| (1..=64 / rows).map(move |cols| (rows, cols)));
        for (rows, cols) in sizes {
            let layout = Layout::new(&Board::new(rows, cols).unwrap()).unwrap();
            for pattern in [u64::MAX, 0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9] {
                let set = layout.cells() & Bitboard(pattern);
                let Neighboured { once, twice, thrice } = layout.neighboured(set);
                for cell in layout.cells() {
                    let counted = [once, twice, thrice].iter().filter(|s| s.contains(cell)).count();
                    assert_eq!(counted, (layout.moves(cell) & set).len().min(3), "{rows}x{cols}");
                }
            }
        }
    }
}
