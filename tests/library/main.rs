//! The library, through its public API.

mod agreement;
mod common;
mod known;
mod routes;
mod signature;
