//! Which edges of a board are joined.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::run::error::{Error, invalid};

/// Which edges are joined, so that a move off one comes in at the other.
///
/// It displays as `none`, `cols`, `rows` or `both`. It parses from those, `cylinder` and `torus`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// A flat board.
    #[default]
    None,
    /// The left and right edges: a cylinder.
    Cols,
    /// The top and bottom edges.
    Rows,
    /// Both pairs: a torus.
    Both,
}

/// The first word for each is the one displayed.
const WORDS: [(&str, Wrap); 6] = [
    ("none", Wrap::None),
    ("cols", Wrap::Cols),
    ("rows", Wrap::Rows),
    ("both", Wrap::Both),
    ("cylinder", Wrap::Cols),
    ("torus", Wrap::Both),
];

impl Wrap {
    /// Whether the last row is followed by the first.
    pub const fn joins_rows(self) -> bool {
        matches!(self, Self::Rows | Self::Both)
    }

    /// Whether the last column is followed by the first.
    pub const fn joins_cols(self) -> bool {
        matches!(self, Self::Cols | Self::Both)
    }
}

impl Display for Wrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(WORDS.iter().find(|(_, wrap)| wrap == self).map_or("", |(word, _)| word))
    }
}

impl FromStr for Wrap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
        named
            .map(|&(_, wrap)| wrap)
            .ok_or_else(|| invalid!("a wrap is cols (or cylinder), rows, both (or torus) or none"))
    }
}
