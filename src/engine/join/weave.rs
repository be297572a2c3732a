//! Which square `join` finishes next. Any order gives the same count.

use crate::board::Piece;
use crate::graph::{Bitboard, Cell, Layout};

/// Line by line, with the even squares of each going out and the odd ones coming back. The knight's
/// frontier then grows more slowly than in reading order, which other pieces keep.
///
/// ```text
///  0  5  1  4  2  3
///  6 11  7 10  8  9
/// ```
pub(super) struct Weave {
    /// Each cell's line, or the cell alone if it is taken in reading order.
    lines: [Bitboard; Bitboard::CAPACITY],
    outward: Bitboard,
}

impl Weave {
    pub(super) fn new(layout: &Layout) -> Self {
        let is_knight = layout.board().piece() == Piece::KNIGHT;
        let width = layout.width().filter(|_| is_knight).map_or(1, usize::from);
        let cells = || layout.cells().into_iter();
        let line = |place: usize| cells().filter(|c| c.index() / width == place / width).collect();
        let outward = cells().filter(|cell| (cell.index() % width).is_multiple_of(2)).collect();
        Self { lines: std::array::from_fn(line), outward }
    }

    #[inline(always)]
    pub(super) fn first(&self, open: Bitboard) -> Option<Cell> {
        let line = self.lines[open.first()?.index()] & open;
        (line & self.outward).first().or(line.last())
    }
}
