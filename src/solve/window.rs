//! A part of a large board that is small enough to search exactly.

use crate::board::{Bitboard, Cell, Layout};
use crate::{Board, Square};

/// A rectangle of up to 64 squares, with a layout of its own.
pub(super) struct Window {
    corner: Square,
    layout: Layout,
}

impl Window {
    fn new(corner: Square, rows: u16, cols: u16) -> Option<Self> {
        Some(Self { corner, layout: Layout::new(&Board::new(rows, cols).ok()?).ok()? })
    }

    /// The smallest that holds `squares`, if one does.
    pub(super) fn around(squares: impl Iterator<Item = Square>) -> Option<Self> {
        let (mut least, mut most) = ([u16::MAX; 2], [0; 2]);
        for square in squares {
            least = [least[0].min(square.row()), least[1].min(square.col())];
            most = [most[0].max(square.row()), most[1].max(square.col())];
        }
        let side = |axis: usize| Some(most[axis].checked_sub(least[axis])? + 1);
        Self::new(Square::new(least[0], least[1]), side(0)?, side(1)?)
    }

    /// The largest and squarest on `board` that is centred, as near as can be, on `centre`.
    pub(super) fn centred(board: &Board, centre: Square) -> Option<Self> {
        let most = Bitboard::CAPACITY as u16;
        let rows = board.rows().min(most / board.cols().min(8));
        let cols = board.cols().min(most / rows);
        let first =
            |line: u16, span: u16, side: u16| line.saturating_sub(span / 2).min(side - span);
        let (top, left) =
            (first(centre.row(), rows, board.rows()), first(centre.col(), cols, board.cols()));
        Self::new(Square::new(top, left), rows, cols)
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The cell of a square of the large board, if it is inside.
    pub(super) fn cell(&self, square: Square) -> Option<Cell> {
        let row = square.row().checked_sub(self.corner.row())?;
        let inner = Square::new(row, square.col().checked_sub(self.corner.col())?);
        self.layout.board().contains(inner).then(|| self.layout.cell(inner))
    }

    pub(super) fn square(&self, cell: Cell) -> Square {
        let inner = self.layout.square(cell);
        Square::new(self.corner.row() + inner.row(), self.corner.col() + inner.col())
    }
}
