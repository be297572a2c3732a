//! Folding each state together with its left-right mirror image, which has as many cycles.

use super::state::State;
use crate::graph::{Bitboard, Cell, Layout};

/// The reflection of a direction's rectangle in its long axis.
pub(super) struct Mirror {
    cells: [Cell; Bitboard::CAPACITY],
    /// Each column of the left half, and how far it is from its image. A rectangle wider than
    /// nine has no mirror.
    swaps: [(u64, u32); 4],
}

impl Mirror {
    /// The mirror, if it maps `cells` onto themselves and their links onto links.
    pub(super) fn of(layout: &Layout, cells: Bitboard) -> Option<Self> {
        let width = usize::from(layout.width()?);
        let mut mirror = Self { cells: std::array::from_fn(Cell::new), swaps: [(0, 0); 4] };
        for cell in layout.cells() {
            let col = cell.index() % width;
            mirror.cells[cell.index()] = Cell::new(cell.index() - col + (width - 1 - col));
        }
        for col in 0..width / 2 {
            let column = layout.cells().into_iter().filter(|cell| cell.index() % width == col);
            *mirror.swaps.get_mut(col)? =
                (column.collect::<Bitboard>().0, (width - 1 - 2 * col) as u32);
        }
        let keeps_links = |cell: Cell| {
            cells.contains(mirror.cell(cell))
                && mirror.set(layout.moves(cell) & cells) == layout.moves(mirror.cell(cell)) & cells
        };
        cells.into_iter().all(keeps_links).then_some(mirror)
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

    /// Of a state and its image, keeps the one that is further along.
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
