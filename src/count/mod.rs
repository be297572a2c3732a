//! Counting: the one place that picks an engine, and the answers.

mod counter;
mod counts;

pub use counter::{By, Counter, Engine};
pub use counts::{Counts, Tours};
