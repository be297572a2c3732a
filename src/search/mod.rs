//! The exhaustive searches, on boards of up to 64 squares.
//!
//! To count, a [`Counter`] turns a question into a [`plan`] of end pairs. An engine ([`walk`],
//! [`join`] or [`naive`]) splits the pairs into [`tasks`] for rayon, and their [`tally`] becomes
//! the [`Counts`].

mod counter;
mod counts;
pub(crate) mod join;
mod lanes;
mod list;
pub(crate) mod longest;
pub(crate) mod memory;
mod naive;
pub(crate) mod plan;
pub(crate) mod span;
pub(crate) mod tally;
pub(crate) mod tasks;
mod walk;

pub use counter::{Counter, Engine};
pub use counts::{Counts, Tours};
pub use lanes::Lanes;
pub use list::Lister;
pub use longest::{Longest, longest_path};
