//! A set of squares on a board of any size.

use bitvec::vec::BitVec;

use super::Square;

/// A set of the squares of one rectangle, at a bit for each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SquareSet {
    rows: u16,
    cols: u16,
    bits: BitVec,
}

impl SquareSet {
    /// Every square of a rectangle.
    pub(super) fn full(rows: u16, cols: u16) -> Self {
        Self { rows, cols, bits: BitVec::repeat(true, usize::from(rows) * usize::from(cols)) }
    }

    /// None of the squares of a rectangle.
    pub(crate) fn empty(rows: u16, cols: u16) -> Self {
        Self { rows, cols, bits: BitVec::repeat(false, usize::from(rows) * usize::from(cols)) }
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
