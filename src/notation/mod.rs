//! Reading squares, paths, grids and maps as people type them.
//!
//! Bytes become text in [`input`], and text becomes [`token`]s. From those, [`squares`] reads a
//! list and [`grid`] a numbered grid; [`tour`] decides which of the two a file holds.

#![allow(clippy::disallowed_methods, clippy::len_without_is_empty)]

mod error;
mod grid;
pub mod input;
mod map;
mod sizes;
mod squares;
#[cfg(test)]
mod tests;
mod token;
mod tour;

pub use error::ReadError;
pub use grid::{Grid, Mark};
pub use map::read_map;
pub use sizes::{Sizes, read_sizes};
pub use squares::{List, read_board, read_path, read_set, read_square};
pub use tour::{Form, Reading, Written, read_tour};
