//! Reading squares, paths, grids and maps as people type them.
//!
//! Bytes become text in [`input`], and text becomes [`token`]s. From those, [`squares`] reads a
//! list and [`grid`] a numbered grid; [`tour`] decides which of the two a file holds.

mod error;
mod grid;
pub(crate) mod input;
mod map;
mod squares;
#[cfg(test)]
mod tests;
mod token;
mod tour;

pub(crate) use error::ReadError;
pub(crate) use grid::{Grid, Mark};
pub(crate) use map::read_map;
pub(crate) use squares::{List, read_board, read_path, read_set, read_square};
pub(crate) use tour::{Form, Reading, Written, read_tour};
