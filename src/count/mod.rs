//! Counting. A [`Counter`] has [`choice`] pick a method for the [`rows`] that are wanted, and runs it.
//!
//! The backtracking engines take a question as it is. For the sweep it becomes [`jobs`], which are
//! planned and run together as [`sweeps`].

pub(crate) mod checkpoint;
mod choice;
mod clued;
mod counter;
mod counts;
mod distinct;
mod folds;
mod forecast;
mod jobs;
mod listed;
mod rows;
mod sweeps;

pub use counter::Counter;
pub use counts::{Counts, Symmetry, Tours};
pub use forecast::{Engine, Forecast};
pub use rows::By;
