//! The library, through its public API.

mod agreement;
mod common;
mod judge;
mod known;
mod pieces;
mod routes;
mod signature;
mod sweep;
mod wider;
