//! A square of a board, and sets and tables of squares on a board of any size.

use std::ops::{Index, IndexMut};

use bitvec::vec::BitVec;

/// The most rows or columns that a board can have.
pub(super) const MAX_SIDE: u16 = 2000;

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

/// A set of the squares of one rectangle, at a bit for each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SquareSet {
    rows: u16,
    cols: u16,
    bits: BitVec,
}

impl SquareSet {
    /// None of the squares of a rectangle. Its zeros come from the system, which gives a page of
    /// them no memory until it is written.
    pub(crate) fn empty(rows: u16, cols: u16) -> Self {
        let area = usize::from(rows) * usize::from(cols);
        let mut bits = BitVec::from_vec(vec![0; area.div_ceil(usize::BITS as usize)]);
        bits.truncate(area);
        Self { rows, cols, bits }
    }

    /// The other squares of the rectangle.
    pub(super) fn complement(self) -> Self {
        Self { bits: !self.bits, ..self }
    }

    /// Whether the set holds `square`, which may lie outside the rectangle.
    #[inline]
    pub(crate) fn contains(&self, square: Square) -> bool {
        square.row() < self.rows && square.col() < self.cols && self.bits[square.place(self.cols)]
    }

    /// Adds a square of the rectangle.
    #[inline]
    pub(crate) fn insert(&mut self, square: Square) {
        self.bits.set(square.place(self.cols), true);
    }

    /// Takes `square` out, and says whether it was there.
    #[inline]
    pub(crate) fn remove(&mut self, square: Square) -> bool {
        self.contains(square) && self.bits.replace(square.place(self.cols), false)
    }

    pub(crate) fn without(mut self, squares: impl IntoIterator<Item = Square>) -> Self {
        for square in squares {
            self.remove(square);
        }
        self
    }

    pub(crate) fn len(&self) -> usize {
        self.bits.count_ones()
    }

    /// The members, in reading order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Square> + '_ {
        self.bits.iter_ones().map(|place| Square::at_place(place, self.cols))
    }

    /// The squares of the rectangle that are not members, in reading order.
    pub(super) fn absent(&self) -> impl Iterator<Item = Square> + '_ {
        self.bits.iter_zeros().map(|place| Square::at_place(place, self.cols))
    }
}

/// A table indexed by the squares of one rectangle.
#[derive(Clone, Debug)]
pub(crate) struct SquareMap<T> {
    pub(super) cols: u16,
    pub(super) values: Vec<T>,
}

impl<T> Index<Square> for SquareMap<T> {
    type Output = T;

    fn index(&self, square: Square) -> &T {
        &self.values[square.place(self.cols)]
    }
}

impl<T> IndexMut<Square> for SquareMap<T> {
    fn index_mut(&mut self, square: Square) -> &mut T {
        &mut self.values[square.place(self.cols)]
    }
}
