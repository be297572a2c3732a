//! Backtracking over links instead of moves: fragments of path grow wherever a link is forced.
//!
//! It answers *is there one?*, and finishes the tasks of checkpoints that name links.

mod finder;
mod state;
mod task;

pub(crate) use finder::Finder;
pub(crate) use task::{Task, TaskCounter};
