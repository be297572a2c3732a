//! The library, through its public API.

mod agreement;
mod choice;
mod common;
mod distinct;
mod folds;
mod graphs;
mod judge;
mod known;
mod passes;
mod pieces;
mod puzzles;
#[cfg(feature = "report")]
mod requests;
mod routes;
mod samples;
mod signature;
mod sweep;
mod wider;
