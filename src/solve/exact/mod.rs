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

pub(super) use backtrack::{Backtracker, Finding};
pub(super) use frontier::Frontier;
