//! Folding each state together with its left-right mirror image, which has as many cycles.

use super::state::State;
use crate::Square;
use crate::board::{Bitboard, Cell, Layout};

/// The reflection of a sweep's rectangle in its long axis.
pub(super) struct Mirror {
    cells: [Cell; Bitboard::CAPACITY],
    /// Each column of the left half, and how far it is from its image. A sweep wider than nine
    /// has no mirror.
    swaps: [(u64, u32); 4],
}

impl Mirror {
    /// The mirror, if it maps `cells` onto themselves.
    pub(super) fn of(layout: &Layout, cells: Bitboard) -> Option<Self> {
        let cols = layout.board().cols();
        let image =
            |square: Square| layout.cell(Square::new(square.row(), cols - 1 - square.col()));
        let mut mirror = Self { cells: std::array::from_fn(Cell::new), swaps: [(0, 0); 4] };
        for cell in layout.cells() {
            mirror.cells[cell.index()] = image(layout.square(cell));
        }
        for col in 0..cols / 2 {
            let column = layout.select(|square| square.col() == col);
            *mirror.swaps.get_mut(usize::from(col))? = (column.0, u32::from(cols - 1 - 2 * col));
        }
        (mirror.set(cells) == cells).then_some(mirror)
    }

    #[inline(always)]
    pub(super) fn cell(&self, cell: Cell) -> Cell {
        self.cells[cell.index()]
    }

    #[inline(always)]
    pub(super) fn set(&self, set: Bitboard) -> Bitboard {
        let swap = |image: u64, &(column, distance): &(u64, u32)| {
            let unequal = (set.0 ^ set.0 >> distance) & column;
            image ^ unequal ^ unequal << distance
        };
        Bitboard(self.swaps.iter().fold(set.0, swap))
    }

    /// Of a state and its image, keeps the one whose sweep is further along.
    #[inline(always)]
    pub(super) fn fold(&self, state: &mut State) {
        let (open, bare) = (state.open(), state.bare());
        let is_behind = match (open ^ self.set(open)).first() {
            Some(first_difference) => open.contains(first_difference),
            None => self.set(bare) < bare,
        };
        if is_behind {
            state.reflect(self);
        }
    }
}
