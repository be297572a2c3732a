//! A board's symmetries, as maps of its cells.

use super::{Bitboard, Cell, Layout};
use crate::board::Motion;

/// A reflection, rotation or shift of a [`Layout`], as the image of each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry([Cell; Bitboard::CAPACITY]);

impl Symmetry {
    /// Every different symmetry of a whole board's layout, the identity first.
    pub(crate) fn all(layout: &Layout) -> Vec<Self> {
        let (board, mut all) = (layout.board(), Vec::new());
        for motion in Motion::symmetries(board) {
            let mut images = [Cell::default(); Bitboard::CAPACITY];
            for cell in layout.cells() {
                images[cell.index()] = layout.cell(motion.apply(board, layout.square(cell)));
            }
            if !all.contains(&Self(images)) {
                all.push(Self(images));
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
