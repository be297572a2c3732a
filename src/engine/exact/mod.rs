//! Exact searches of a course of any size. Each runs for a given number of steps, so that they can
//! take turns.

mod backtrack;
mod frontier;
mod matching;
mod net;
pub(crate) mod pocket;

pub(crate) use backtrack::Backtracker;
pub(crate) use frontier::Frontier;

use crate::graph::Vertex;

/// What one turn of an exact search comes to.
pub(crate) enum Finding {
    /// Links that give every vertex what it needs, and close no loop early.
    Links(Vec<[Vertex; 2]>),
    /// There are none.
    Nothing,
    Undecided,
}
