//! The searches, on graphs of any size.
//!
//! To count by backtracking, a question becomes a [`plan`] of end pairs. An engine ([`walk`]
//! or [`naive`]) splits the pairs into [`tasks`] for rayon, and adds up their [`tally`].

pub(crate) mod clues;
pub(crate) mod course;
pub(crate) mod exact;
pub(crate) mod greedy;
pub(crate) mod links;
pub(crate) mod meter;
pub(crate) mod naive;
pub(crate) mod plan;
pub(crate) mod position;
pub(crate) mod repair;
pub(crate) mod sweep;
pub(crate) mod tally;
pub(crate) mod tasks;
pub(crate) mod walk;
