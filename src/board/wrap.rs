//! Which edges of a board are joined.

use crate::run::error::{Error, invalid};

/// Which edges are joined, so that a move off one comes in at the other.
///
/// It displays as `none`, `cols`, `rows` or `both`. It parses from those, `cylinder` and `torus`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = no_wrap)]
#[non_exhaustive]
pub enum Wrap {
    /// A flat board
    #[default]
    None,
    /// The left and right edges: a cylinder
    #[strum(to_string = "cols", serialize = "cylinder")]
    Cols,
    /// The top and bottom edges
    Rows,
    /// Both pairs: a torus
    #[strum(to_string = "both", serialize = "torus")]
    Both,
}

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

fn no_wrap(_: &str) -> Error {
    invalid!("a wrap is cols (or cylinder), rows, both (or torus) or none")
}
