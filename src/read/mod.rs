//! Reading squares, boards, maps and tours as people write them.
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

// A tour's way through this folder: `input` makes bytes text, `json` and `markup` make that plain,
// and `token` cuts it up. `prose` and `columns` sift the tokens into a `sheet`, whose `block`s
// each offer every `reading` that fits their shape: as a `list`, or as a `grid` in some `layout`.
// A puzzle may have a `caption`, and its `blanks` are written out first.
mod blanks;
mod block;
mod caption;
mod columns;
mod error;
mod grid;
pub mod input;
mod json;
mod layout;
mod list;
mod map;
mod markup;
mod prose;
mod reading;
mod sheet;
mod sizes;
mod squares;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use blanks::Dotted;
pub(crate) use block::{Block, Cut};
pub(crate) use caption::Caption;
pub(crate) use error::{Lines, Note, Problem, Setting};
pub(crate) use grid::{Grid, Mark};
pub(crate) use json::{Extract, extracts};
pub use list::{List, Pairs};
pub use map::{Map, read_map};
pub use reading::Form;
pub(crate) use reading::{Fit, Numbers, Reading, Written};
pub(crate) use sheet::Sheet;
pub use sizes::{Sizes, read_sizes};
pub use squares::read_path;
