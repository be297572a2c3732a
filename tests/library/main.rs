//! The library, through its public API.

mod agreement;
mod common;
