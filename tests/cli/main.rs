//! The binary, as a user runs it.

mod answers;
mod checkpoints;
#[cfg(unix)]
mod clusters;
mod common;
mod failures;
mod files;
mod graphs;
mod manual;
mod pages;
#[cfg(unix)]
mod processes;
mod puzzles;
mod reading;
mod samples;
mod solving;
