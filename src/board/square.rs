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
    /// In whole words, so that passes over it can take a word at a time.
    bits: BitVec,
}

const WORD: usize = usize::BITS as usize;

impl SquareSet {
    /// None of the squares of a rectangle.
    pub(crate) fn empty(rows: u16, cols: u16) -> Self {
        Self::of_words(rows, cols, vec![0; (usize::from(rows) * usize::from(cols)).div_ceil(WORD)])
    }

    pub(super) fn of_words(rows: u16, cols: u16, words: Vec<usize>) -> Self {
        Self { rows, cols, bits: BitVec::from_vec(words) }
    }

    /// Whether the set holds `square`, which may lie outside the rectangle.
    #[inline]
    pub(crate) fn contains(&self, square: Square) -> bool {
        square.row < self.rows && square.col < self.cols && self.bits[square.place(self.cols)]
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
        members(self.bits.as_raw_slice().iter().copied(), self.cols)
    }
}

/// The places of a word's bits, from the lowest.
#[inline]
pub(crate) fn ones(word: u64) -> impl Iterator<Item = usize> {
    // Subtracting one clears the lowest bit, and sets only those below it.
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// The squares whose bits are set, in a rectangle this wide.
pub(super) fn members(
    words: impl Iterator<Item = usize>,
    cols: u16,
) -> impl Iterator<Item = Square> {
    words.enumerate().flat_map(move |(index, word)| {
        ones(word as u64).map(move |place| Square::at_place(WORD * index + place, cols))
    })
}

/// The holes of a rectangle, as the words of a [`SquareSet`]. It has only those from the first hole
/// to the last, so that a range of large boards takes next to no room.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Holes {
    first: usize,
    words: Box<[usize]>,
}

impl Holes {
    pub(super) fn new(holes: SquareSet) -> Self {
        let words = holes.bits.as_raw_slice();
        let end = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let first = words.iter().position(|&word| word != 0).unwrap_or(0);
        Self { first, words: words[first..end].into() }
    }

    #[inline]
    fn word(&self, index: usize) -> usize {
        self.words.get(index.wrapping_sub(self.first)).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn contains(&self, place: usize) -> bool {
        self.word(place / WORD) >> (place % WORD) & 1 == 1
    }

    /// The words of the holes, up to the last of them.
    pub(super) fn words(&self) -> impl Iterator<Item = usize> {
        (0..self.first + self.words.len()).map(|index| self.word(index))
    }

    /// The words of the other places below `area`.
    pub(super) fn others(&self, area: usize) -> impl Iterator<Item = usize> {
        let within = move |index: usize| usize::MAX >> (WORD * (index + 1)).saturating_sub(area);
        (0..area.div_ceil(WORD)).map(move |index| within(index) & !self.word(index))
    }
}

/// A table indexed by the squares of one rectangle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
        let (mut set, squares) =
            (SquareSet::empty(2000, 2000), [0, 2].map(|c| Square::new(1999, c)));
        squares.into_iter().for_each(|square| set.insert(square));
        let holes = Holes::new(set);
        assert!(members(holes.words(), 2000).eq(squares) && holes.words.len() == 1);
    }
}
