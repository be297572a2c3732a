//! Exact searches of a course of any size. Each runs for a given number of steps, so that they can
//! take turns.

mod backtrack;
mod frontier;
mod gates;
mod matching;
mod net;
mod order;
pub(super) mod pocket;
mod stage;

pub(super) use backtrack::Backtracker;
pub(super) use frontier::Frontier;

use super::course::Node;

/// What one turn of an exact search comes to.
pub(super) enum Finding {
    /// Links that give every node what it needs, and close no loop early.
    Links(Vec<[Node; 2]>),
    /// There are none.
    Nothing,
    Undecided,
}
