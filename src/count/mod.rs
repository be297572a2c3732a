//! Counting: the one place that picks an engine, and the answers.

pub(crate) mod checkpoint;
mod choice;
mod clued;
mod counter;
mod counts;
mod distinct;
mod forecast;
mod jobs;
mod lengths;
mod rows;
mod several;
mod sweeps;
mod tasks;

pub use counter::{By, Counter, Engine};
pub use counts::{Counts, Tours};
pub use forecast::Forecast;
pub(crate) use rows::Rows;
pub(crate) use tasks::Tasks;
