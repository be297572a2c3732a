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

    /// The squares of the rectangle that are not in this set.
    pub(super) fn complement(&self) -> Self {
        Self { bits: !self.bits.clone(), ..*self }
    }

    /// Whether the set holds `square`, which may lie outside the rectangle.
    #[inline]
    pub(crate) fn contains(&self, square: Square) -> bool {
        square.row() < self.rows && square.col() < self.cols && self.bits[self.index(square)]
    }

    /// Adds a square of the rectangle.
    #[inline]
    pub(crate) fn insert(&mut self, square: Square) {
        let index = self.index(square);
        self.bits.set(index, true);
    }

    /// Takes `square` out, and says whether it was there.
    #[inline]
    pub(crate) fn remove(&mut self, square: Square) -> bool {
        let (present, index) = (self.contains(square), self.index(square));
        present && self.bits.replace(index, false)
    }

    pub(crate) fn len(&self) -> usize {
        self.bits.count_ones()
    }

    /// The members, in reading order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Square> + '_ {
        self.bits.iter_ones().map(|index| square_at(index, self.cols))
    }

    /// The members that are a knight's move from `square`.
    #[inline]
    pub(crate) fn neighbours(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        let reached = super::KNIGHT_STEPS.into_iter().map(move |step| square.after(step));
        reached.filter(|&next| self.contains(next))
    }

    fn index(&self, square: Square) -> usize {
        usize::from(square.row()) * usize::from(self.cols) + usize::from(square.col())
    }
}

/// The square at this place in reading order.
pub(super) fn square_at(index: usize, cols: u16) -> Square {
    let cols = usize::from(cols);
    Square::new((index / cols) as u16, (index % cols) as u16)
}
