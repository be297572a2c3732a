//! The reflections and rotations that map a board onto itself.

use super::{Bitboard, Cell, Layout, Square};

/// A reflection or rotation of a [`Layout`], as the image of each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry([Cell; Bitboard::CAPACITY]);

impl Symmetry {
    /// Every different symmetry that maps holes to holes, the identity first.
    pub(crate) fn all(layout: &Layout) -> Vec<Self> {
        let board = layout.board();
        let ways = if board.rows() == board.cols() { 8 } else { 4 };
        let mut all: Vec<Self> = Vec::new();
        for way in 0..ways {
            let mut images = [Cell::default(); Bitboard::CAPACITY];
            for cell in layout.cells() {
                let square = layout.square(cell);
                let row = if way & 1 == 0 { square.row() } else { board.rows() - 1 - square.row() };
                let col = if way & 2 == 0 { square.col() } else { board.cols() - 1 - square.col() };
                let (row, col) = if way & 4 == 0 { (row, col) } else { (col, row) };
                images[cell.index()] = layout.cell(Square::new(row, col));
            }
            let symmetry = Self(images);
            if symmetry.set(layout.cells()) == layout.cells() && !all.contains(&symmetry) {
                all.push(symmetry);
            }
        }
        all
    }

    #[inline]
    pub(crate) fn cell(&self, cell: Cell) -> Cell {
        self.0[cell.index()]
    }

    pub(crate) fn set(&self, set: Bitboard) -> Bitboard {
        set.into_iter().map(|cell| self.cell(cell)).collect()
    }
}
