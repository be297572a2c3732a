//! Up to 64 squares of a board as numbered cells and links.
//!
//! In a [`Layout`] each square is a [`Cell`], and a set of them a [`Bitboard`].

mod bitboard;
mod layout;
mod neighbours;
mod symmetry;

pub(crate) use bitboard::{Bitboard, Cell};
pub(crate) use layout::Layout;
pub(crate) use symmetry::Symmetry;
