//! Counting: the one place that picks an engine, and the answers.

mod choice;
mod clued;
mod counter;
mod counts;
mod distinct;
mod forecast;
mod jobs;
mod lengths;
mod passes;
mod rows;
mod several;
mod sweeps;

pub use counter::{By, Counter, Engine};
pub use counts::{Counts, Tours};
pub use forecast::Forecast;
pub(crate) use passes::Passes;
pub(crate) use rows::Rows;
