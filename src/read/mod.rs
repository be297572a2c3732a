//! Reading squares, boards, maps, graphs and tours as people write them.
//!
//! ```
//! use destrier::read::{read_map, read_path};
//!
//! let map = read_map("# . . .\n. . . .\nS . . .", None)?;
//! assert_eq!(map.board().to_string(), "3x4 a3");
//! assert_eq!(read_path("3,1 -> b3", map.board())?[0], map.start().unwrap());
//! # Ok::<(), destrier::Error>(())
//! ```
//!
//! Whole tours are read by a [`Judge`](crate::check::Judge), since the moves decide how.

// `input` makes bytes text, and `json` and `markup` make that plain. A `sheet` sets the prose
// aside, which leaves a `block` of lines. From there `lists` reads squares in order, and `table`
// finds the cells of a `grid`, for tours, clues and maps alike.
mod block;
mod caption;
mod graph;
mod grid;
pub mod input;
mod json;
mod lists;
mod map;
mod markup;
mod problem;
mod sheet;
mod sizes;
mod squares;
mod table;
#[cfg(test)]
mod tests;
mod token;
pub(crate) mod vertices;

pub(crate) use block::{Block, Cut};
pub(crate) use caption::Caption;
pub use graph::{Graphs, read_graphs};
pub(crate) use grid::{Cell, Grid};
pub(crate) use json::{JsonGrid, JsonTour};
pub use lists::Form;
pub(crate) use lists::Listing;
pub use map::{Map, read_map};
pub(crate) use problem::{LineCounter, Problem};
pub(crate) use sheet::Sheet;
pub use sizes::{Sizes, read_sizes};
pub use squares::{List, Pairs, read_path};
pub(crate) use table::Purpose;
pub(crate) use token::plain;
