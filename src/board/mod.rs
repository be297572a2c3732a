//! Boards, pieces, squares and paths.
//!
//! A [`Board`] is a rectangle of [`Square`]s less its holes, with a [`Piece`] and a [`Wrap`]. It
//! alone says what a move is.

mod colouring;
mod motion;
mod names;
mod piece;
mod rectangle;
mod route;
mod square;
mod square_map;
mod square_set;
mod wrap;

pub(crate) use colouring::{Colour, Colouring};
pub(crate) use motion::Motion;
pub use piece::Piece;
pub(crate) use piece::Step;
pub use rectangle::Board;
pub use route::Route;
#[cfg(feature = "notation")]
pub(crate) use route::{Flaw, Misstep};
pub use square::Square;
pub(crate) use square_map::SquareMap;
pub(crate) use square_set::SquareSet;
pub use wrap::Wrap;
