//! A set of up to 64 squares in one machine word.

use std::fmt::{self, Debug};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::board::Board;

/// A square of a [`Layout`](super::Layout): its place in reading order, below 64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub(crate) struct Cell(u8);

impl Cell {
    #[inline]
    pub(crate) const fn new(index: usize) -> Self {
        debug_assert!(index < Bitboard::CAPACITY);
        Self(index as u8)
    }

    /// The place in reading order. The mask spares tables of 64 their bounds check.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Bitboard::CAPACITY
    }

    /// The set of this cell alone.
    #[inline]
    pub(crate) const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }

    /// The places that come before this one in reading order.
    #[inline]
    pub(crate) const fn before(self) -> Bitboard {
        Bitboard(self.bit().0 - 1)
    }
}

/// A set of [`Cell`]s. It iterates in reading order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bitboard(pub(crate) u64);

impl Bitboard {
    pub(crate) const CAPACITY: usize = Board::MAX_EXHAUSTIVE;
    pub(crate) const EMPTY: Self = Self(0);

    #[inline]
    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub(crate) const fn contains(self, cell: Cell) -> bool {
        self.0 & cell.bit().0 != 0
    }

    #[inline]
    pub(crate) const fn without(self, cell: Cell) -> Self {
        Self(self.0 & !cell.bit().0)
    }

    /// The first cell in reading order.
    #[inline]
    pub(crate) const fn first(self) -> Option<Cell> {
        if self.is_empty() { None } else { Some(Cell(self.0.trailing_zeros() as u8)) }
    }

    /// The last cell in reading order.
    #[inline]
    pub(crate) const fn last(self) -> Option<Cell> {
        if self.is_empty() { None } else { Some(Cell(self.0.ilog2() as u8)) }
    }

    /// All but the first cell.
    #[inline]
    pub(crate) const fn rest(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// Whether the set has two cells or more.
    #[inline]
    pub(crate) const fn has_several(self) -> bool {
        !self.rest().is_empty()
    }
}

/// The cells of a [`Bitboard`], in reading order.
#[derive(Clone)]
pub(crate) struct Cells(Bitboard);

impl Iterator for Cells {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        let first = self.0.first()?;
        self.0 = self.0.rest();
        Some(first)
    }
}

impl IntoIterator for Bitboard {
    type Item = Cell;
    type IntoIter = Cells;

    #[inline]
    fn into_iter(self) -> Cells {
        Cells(self)
    }
}

impl FromIterator<Cell> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, cell| set | cell.bit())
    }
}

impl Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.into_iter().map(Cell::index)).finish()
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operator {
    ($operator:ident $method:ident, $assign:ident $assign_method:ident) => {
        impl $operator for Bitboard {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assign for Bitboard {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign);
