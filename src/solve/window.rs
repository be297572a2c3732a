//! A part of a large board that is small enough to search exactly.

use crate::board::{Board, Square};
use crate::graph::{Bitboard, Layout};

/// The squares of the largest and squarest rectangle that is centred, as near as can be, on `centre`.
pub(super) fn centred(board: &Board, centre: Square) -> Option<Layout> {
    let most = Bitboard::CAPACITY as u16;
    let rows = board.rows().min(most / board.cols().min(8));
    let cols = board.cols().min(most / rows);
    let lines = |line: u16, span: u16, side: u16| {
        let first = line.saturating_sub(span / 2).min(side - span);
        first..first + span
    };
    let across = lines(centre.col(), cols, board.cols());
    let squares = lines(centre.row(), rows, board.rows())
        .flat_map(|row| across.clone().map(move |col| Square::new(row, col)));
    Layout::of(board, squares.filter(|&square| board.contains(square)))
}
