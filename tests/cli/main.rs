//! The binary, as a user runs it.

mod answers;
mod checkpoints;
mod common;
mod failures;
mod manual;
#[cfg(unix)]
mod processes;
