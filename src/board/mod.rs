//! Boards, squares and paths.
//!
//! A [`Board`] of any size is made of [`Square`]s. One of up to 64 squares also has a [`Layout`],
//! in which each square is a [`Cell`] and a set of them a [`Bitboard`].

mod bitboard;
mod layout;
mod rectangle;
mod route;
mod square;
mod square_map;
mod square_set;
mod symmetry;

pub(crate) use bitboard::{Bitboard, Cell};
pub(crate) use layout::Layout;
pub use rectangle::Board;
pub use route::Route;
pub use square::Square;
pub(crate) use square::{Colour, KNIGHT_STEPS, Step};
pub(crate) use square_map::SquareMap;
pub(crate) use square_set::SquareSet;
pub(crate) use symmetry::Symmetry;
