//! Counting: the one place that picks an engine, and the answers.

mod choice;
pub(crate) mod clued;
mod counter;
mod counts;
mod distinct;
mod jobs;
mod lengths;
mod sweeps;

pub use choice::Forecast;
pub use counter::{By, Counter, Engine};
pub use counts::{Counts, Tours};
