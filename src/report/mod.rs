//! Answers as tables, CSV, JSON, pictures and pages: the bytes that the command line writes.
//!
//! ```
//! use destrier::report::{self, Format};
//! use destrier::{Board, Rule, Square};
//!
//! let board = Board::new(6, 6)?;
//! let route = Rule::new().route(&board, &[Square::new(0, 0)])?;
//! let mut picture = Vec::new();
//! report::route(&mut picture, Format::Svg, &board, &route)?;
//! assert!(picture.starts_with(b"<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each kind of answer has some of the [`Format`]s. Asked for another, it is written in its
//! plainest. A table holds terminal colours, for the caller to keep or strip.

// Each kind of answer has a file that says what is in it, and each format one that says how.
mod comparisons;
mod counts;
mod csv;
mod hints;
pub mod html;
mod json;
mod listing;
mod path;
mod puzzles;
mod ranges;
mod records;
mod routes;
mod strokes;
mod svg;
mod table;
mod verdicts;

pub use comparisons::comparisons;
pub use counts::counts;
pub use hints::{hints, hints_summary};
pub use listing::Listing;
pub use puzzles::puzzle;
pub use ranges::range;
pub use routes::{Answer, Source, answer, further_answer, route};
pub use verdicts::{Summary, summary, verdict};

use std::fmt::{self, Display};

use crate::board::{Board, Piece, Wrap};

/// A way to write an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns and sentences, for a terminal.
    Table,
    /// A line for each route or verdict.
    Text,
    /// The board, with each square's step.
    Grid,
    /// The number of moves, then `(1 1)->(3 2)->(5 1)`.
    Arrows,
    /// A header, and a line for each row.
    Csv,
    /// One object.
    Json,
    /// An object on each line.
    Jsonl,
    /// A picture.
    Svg,
    /// A replay for a browser.
    Html,
}

impl Format {
    const NAMES: [(Self, &str); 9] = [
        (Self::Table, "table"),
        (Self::Text, "text"),
        (Self::Grid, "grid"),
        (Self::Arrows, "arrows"),
        (Self::Csv, "csv"),
        (Self::Json, "json"),
        (Self::Jsonl, "jsonl"),
        (Self::Svg, "svg"),
        (Self::Html, "html"),
    ];

    /// The format with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES
            .iter()
            .find(|(_, own)| own.eq_ignore_ascii_case(name))
            .map(|&(format, _)| format)
    }

    /// Its name, which is also the extension of its files.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(format, _)| format == self).map_or("", |&(_, name)| name)
    }

    /// Whether it is a picture or a page, which has room for one answer only.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Html)
    }
}

/// A whole number with commas between its thousands.
#[doc(hidden)]
pub struct Grouped<N>(pub N);

impl<N: Display> Display for Grouped<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.0.to_string();
        digits.char_indices().try_for_each(|(place, digit)| {
            let opens_group = place > 0 && (digits.len() - place).is_multiple_of(3);
            write!(f, "{}{digit}", if opens_group { "," } else { "" })
        })
    }
}

/// A board in words: `6x6`, or `6x6 with 2 holes (king, torus)`.
pub fn board_title(board: &Board) -> String {
    let holes = match board.area() - board.square_count() {
        0 => String::new(),
        1 => " with 1 hole".to_owned(),
        holes => format!(" with {holes} holes"),
    };
    let piece = board.piece();
    let is_named = Piece::names().any(|name| name == piece.noun());
    let name = if is_named { piece.noun().to_owned() } else { format!("{piece} leaper") };
    let rules = match board.wrap() {
        Wrap::None if piece == Piece::KNIGHT => String::new(),
        Wrap::None => format!(" ({name})"),
        Wrap::Both => format!(" ({name}, torus)"),
        wrap => format!(" ({name}, cylinder of {wrap})"),
    };
    format!("{}x{}{holes}{rules}", board.rows(), board.cols())
}

/// Text that stays text between the tags of a picture or a page.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

const fn kind_name(is_closed: bool) -> &'static str {
    if is_closed { "closed" } else { "open" }
}
