//! The direction in which `join` crosses the board.

use crate::engine::position::FixedEnds;
use crate::graph::{Bitboard, Cell, Layout};

/// The board, numbered by rows or by columns, whichever is the better way across it. The search
/// finishes those lines in order, so its states differ only along the frontier.
pub(super) struct Direction {
    layout: Layout,
    inward: [Cell; Bitboard::CAPACITY],
    outward: [Cell; Bitboard::CAPACITY],
}

impl Direction {
    /// By rows or by columns, whichever keeps the frontier through `cells` smaller.
    pub(super) fn new(layout: &Layout, cells: Bitboard) -> Self {
        let [rows, columns] = [layout.clone(), layout.by_columns()].map(|l| Self::along(layout, l));
        if columns.cost(cells) < rows.cost(cells) { columns } else { rows }
    }

    fn along(outer: &Layout, layout: Layout) -> Self {
        let [mut inward, mut outward] = [[Cell::default(); Bitboard::CAPACITY]; 2];
        for cell in outer.cells() {
            inward[cell.index()] = layout.cell(outer.square(cell));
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

    /// Where a cell of the board lies in that order.
    pub(super) fn cell(&self, cell: Cell) -> Cell {
        self.inward[cell.index()]
    }

    /// The cell of the board that lies here in that order.
    pub(super) fn outer(&self, cell: Cell) -> Cell {
        self.outward[cell.index()]
    }

    /// Where two cells of the board lie in that order, the later first.
    pub(super) fn passing_order(&self, cells: [Cell; 2]) -> [Cell; 2] {
        let [one, other] = cells.map(|cell| self.cell(cell));
        [one.max(other), one.min(other)]
    }

    pub(super) fn set(&self, set: Bitboard) -> Bitboard {
        set.into_iter().map(|cell| self.cell(cell)).collect()
    }

    pub(super) fn span(&self, span: FixedEnds) -> FixedEnds {
        FixedEnds {
            cells: self.set(span.cells),
            from: self.cell(span.from),
            to: self.cell(span.to),
        }
    }
}
