//! Warnsdorff's greedy rule, and everything that it can do over its ties.

mod comparison;
mod dice;
mod forest;
mod orders;
mod rule;
mod score;
mod ties;

pub use comparison::{Comparison, Study};
pub(crate) use dice::Dice;
#[cfg(feature = "report")]
pub(crate) use orders::order_count;
pub use rule::{Rule, TieBreak};
pub use score::{BoardScore, Score, Trials};
pub(crate) use ties::TieSearch;
pub use ties::Ties;
