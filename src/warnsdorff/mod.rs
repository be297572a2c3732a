//! Warnsdorff's greedy rule, and how it compares with the truth.

mod compare;
mod orders;
mod rule;
mod ties;

pub use compare::{Comparer, Comparison};
pub use rule::{Rule, TieBreak};
pub use ties::Ties;
