//! The memory that searches take besides their caches.

use crate::board::Board;

/// The bytes that a search for one tour, or for the longest path, remembers at most.
pub(crate) const FINDER: u64 = 32 << 20;

/// The bytes that following the rule on `board`, and repairing its route, take at most.
pub(crate) fn to_solve(board: &Board) -> u64 {
    let (area, squares) = (board.area() as u64, board.square_count() as u64);
    let (tables, repair, exact_search) = (4 * area, 56 * squares, (400 * squares).min(80 << 20));
    FINDER + tables + repair + exact_search
}
