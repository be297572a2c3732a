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
    #[inline]
    pub(crate) const fn at_place(place: usize, cols: u16) -> Self {
        Self::new((place as u32 / cols as u32) as u16, (place as u32 % cols as u32) as u16)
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
}

/// The places of a rectangle that are holes. It has bits only from the first to the last, so that a
/// range of large boards takes next to no room.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Holes {
    /// The place of the first bit. It begins a word, so that the bits are copied by words.
    first: usize,
    bits: BitVec,
}

impl Holes {
    /// The places that are not among `squares`.
    pub(super) fn besides(squares: SquareSet) -> Self {
        let holes = !squares.bits;
        let Some((first, last)) = holes.first_one().zip(holes.last_one()) else {
            return Self::default();
        };
        let first = first - first % usize::BITS as usize;
        Self { first, bits: holes[first..=last].to_bitvec() }
    }

    /// The other squares of their rectangle.
    pub(super) fn complement(&self, rows: u16, cols: u16) -> SquareSet {
        let mut holes = SquareSet::empty(rows, cols).bits;
        holes[self.first..][..self.bits.len()].copy_from_bitslice(&self.bits);
        SquareSet { rows, cols, bits: !holes }
    }

    #[inline]
    pub(super) fn contains(&self, place: usize) -> bool {
        self.bits.get(place.wrapping_sub(self.first)).is_some_and(|bit| *bit)
    }

    pub(super) fn places(&self) -> impl Iterator<Item = usize> {
        self.bits.iter_ones().map(|place| self.first + place)
    }

    /// The places below `area` that are no holes, in order.
    pub(super) fn others(&self, area: usize) -> impl Iterator<Item = usize> {
        let among = self.bits.iter_zeros().map(|place| self.first + place);
        (0..self.first).chain(among).chain(self.first + self.bits.len()..area)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_take_room_only_from_the_first_to_the_last() {
        let whole = Holes::default().complement(2000, 2000);
        let holes = Holes::besides(whole.without([Square::new(1999, 0), Square::new(1999, 2)]));
        assert!(holes.places().eq([3_998_000, 3_998_002]) && holes.bits.capacity() <= 512);
    }
}
