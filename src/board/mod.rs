//! Boards, pieces, squares and paths.
//!
//! A [`Board`] is a rectangle of [`Square`]s less its holes, with a [`Piece`] and a [`Wrap`], or
//! else the [`wiring`] of any graph. It alone says what a move is, and which have [`marks`].

mod automorphisms;
mod colouring;
mod marks;
mod names;
mod piece;
mod rectangle;
mod route;
mod square;
mod symmetry;
mod wiring;
mod wrap;

pub(crate) use colouring::{Colour, Colouring};
pub use marks::Link;
pub use piece::Piece;
pub(crate) use piece::Step;
pub use rectangle::Board;
pub use route::Route;
#[cfg(feature = "notation")]
pub(crate) use route::{Flaw, Misstep};
pub use square::Square;
pub(crate) use square::{SquareMap, SquareSet, ones};
pub(crate) use symmetry::{Images, class, classes, orbit};
pub use wrap::Wrap;
