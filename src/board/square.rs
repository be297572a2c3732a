//! A square of a board.

/// A square, by its row and column counted from 0 at the top left.
///
/// Squares sort in reading order. A square's chess name depends on the height of the board, so
/// it comes from [`Board::name`](super::Board::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    row: u16,
    col: u16,
}

impl Square {
    /// The square in this row and column, both counted from 0.
    pub const fn new(row: u16, col: u16) -> Self {
        Self { row, col }
    }

    /// The row, from 0 at the top.
    pub const fn row(self) -> u16 {
        self.row
    }

    /// The column, from 0 at the left.
    pub const fn col(self) -> u16 {
        self.col
    }

    /// The place in the reading order of a rectangle this wide.
    #[inline]
    pub(crate) const fn place(self, cols: u16) -> usize {
        self.row as usize * cols as usize + self.col as usize
    }

    /// The square at a [`Self::place`].
    pub(crate) const fn at_place(place: usize, cols: u16) -> Self {
        Self::new((place / cols as usize) as u16, (place % cols as usize) as u16)
    }

    /// The square with row and column exchanged.
    pub(crate) const fn transposed(self) -> Self {
        Self::new(self.col, self.row)
    }
}
