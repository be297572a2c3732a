//! Counting: the one place that picks an engine, and the answers.

mod choice;
mod counter;
mod counts;
mod jobs;
mod lengths;
mod sweeps;

pub use choice::Forecast;
pub use counter::{By, Counter, Engine};
pub use counts::{Counts, Tours};
