//! Exact searches of a course of any size. Each runs for a given number of steps, so that they can
//! take turns.

mod backtrack;
mod frontier;
mod gates;
mod matching;
mod net;
mod order;
pub(crate) mod pocket;
mod stage;

pub(crate) use backtrack::Backtracker;
pub(crate) use frontier::Frontier;

use super::course::Node;

/// What one turn of an exact search comes to.
pub(crate) enum Finding {
    /// Links that give every node what it needs, and close no loop early.
    Links(Vec<[Node; 2]>),
    /// There are none.
    Nothing,
    Undecided,
}
