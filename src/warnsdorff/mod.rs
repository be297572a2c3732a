//! Warnsdorff's greedy rule, and everything that it can do over its ties.

mod comparison;
mod forest;
mod orders;
mod rule;
mod score;
mod ties;

pub use comparison::{Comparison, Study};
#[cfg(feature = "report")]
pub(crate) use orders::order_count;
pub use rule::{Rule, TieBreak};
pub use score::{BoardScore, Score, Trials};
pub(crate) use ties::TieSearch;
pub use ties::Ties;
