//! The direction in which `join` crosses the board.

use crate::board::{Bitboard, Cell, Layout};
use crate::search::span::Span;
use crate::{Board, Square};

/// The board, turned so that reading order is the better way across it. The search finishes
/// squares in that order, and its states differ only along the frontier.
pub(super) struct Sweep {
    layout: Layout,
    inward: [Cell; Bitboard::CAPACITY],
    outward: [Cell; Bitboard::CAPACITY],
}

impl Sweep {
    /// By rows or by columns, whichever keeps the frontier through `cells` smaller.
    pub(super) fn new(layout: &Layout, cells: Bitboard) -> Self {
        let [rows, columns] = [false, true].map(|transposed| Self::turned(layout, transposed));
        if columns.cost(cells) < rows.cost(cells) { columns } else { rows }
    }

    pub(super) fn turned(outer: &Layout, transposed: bool) -> Self {
        let turn = |row: u16, col: u16| if transposed { (col, row) } else { (row, col) };
        let (rows, cols) = turn(outer.board().rows(), outer.board().cols());
        let layout = Board::new(rows, cols).and_then(|board| Layout::new(&board));
        let layout = layout.expect("a board that has a layout has one when turned");
        let [mut inward, mut outward] = [[Cell::default(); Bitboard::CAPACITY]; 2];
        for cell in outer.cells() {
            let (row, col) = turn(outer.square(cell).row(), outer.square(cell).col());
            inward[cell.index()] = layout.cell(Square::new(row, col));
            outward[inward[cell.index()].index()] = cell;
        }
        Self { layout, inward, outward }
    }

    /// A guess at the number of states: it doubles with each square of the frontier.
    pub(super) fn cost(&self, cells: Bitboard) -> u128 {
        let (mut ahead, mut touched, mut cost) = (self.set(cells), Bitboard::EMPTY, 0);
        while let Some(cell) = ahead.first() {
            (ahead, touched) = (ahead.rest(), touched | self.layout.moves(cell));
            cost += 1 << (ahead & touched).len();
        }
        cost
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Where a cell of the board lies in the sweep.
    pub(super) fn cell(&self, cell: Cell) -> Cell {
        self.inward[cell.index()]
    }

    /// The cell of the board that lies here in the sweep.
    pub(super) fn outer(&self, cell: Cell) -> Cell {
        self.outward[cell.index()]
    }

    /// Where two cells of the board lie in the sweep, the later first.
    pub(super) fn passing_order(&self, cells: [Cell; 2]) -> [Cell; 2] {
        let [one, other] = cells.map(|cell| self.cell(cell));
        [one.max(other), one.min(other)]
    }

    pub(super) fn set(&self, set: Bitboard) -> Bitboard {
        set.into_iter().map(|cell| self.cell(cell)).collect()
    }

    pub(super) fn span(&self, span: Span) -> Span {
        Span { cells: self.set(span.cells), from: self.cell(span.from), to: self.cell(span.to) }
    }
}
