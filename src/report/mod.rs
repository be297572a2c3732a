//! Answers as bytes.
//!
//! Each kind of answer has a file that says what is in it ([`counts`], [`comparisons`], [`hints`],
//! [`routes`], [`listing`]). Each format has one that says how it is written ([`table`], [`csv`],
//! [`json`], [`svg`], and [`path`] for text, grids and arrows).

mod comparisons;
mod counts;
mod csv;
mod hints;
mod json;
mod listing;
mod path;
mod records;
mod routes;
mod svg;
mod table;
mod verdicts;

pub use comparisons::comparisons;
pub use counts::counts;
pub use hints::{hints, hints_summary};
pub use listing::Listing;
pub use routes::{Answer, Source, answer};
pub use verdicts::{Summary, summary, verdict};

use std::fmt::{self, Display};

use crate::board::{Board, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Table,
    Text,
    Grid,
    Arrows,
    Csv,
    Json,
    Jsonl,
    Svg,
}

impl Format {
    const NAMES: [(Self, &str); 8] = [
        (Self::Table, "table"),
        (Self::Text, "text"),
        (Self::Grid, "grid"),
        (Self::Arrows, "arrows"),
        (Self::Csv, "csv"),
        (Self::Json, "json"),
        (Self::Jsonl, "jsonl"),
        (Self::Svg, "svg"),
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
}

/// A whole number with commas between its thousands.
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

/// Squares for a sentence: all of a few, or the first of many.
pub fn some_squares(board: &Board, squares: &[Square]) -> String {
    let named = if squares.len() <= 8 { squares.len() } else { 4 };
    let names: Vec<String> = squares[..named].iter().map(|&s| board.name(s).to_string()).collect();
    match squares.len() - named {
        0 => names.join(" "),
        more => format!("{} and {more} more", names.join(" ")),
    }
}

/// `6x6`, or `6x6 with 2 holes`.
pub fn board_title(board: &Board) -> String {
    let size = format!("{}x{}", board.rows(), board.cols());
    match usize::from(board.rows()) * usize::from(board.cols()) - board.square_count() {
        0 => size,
        1 => format!("{size} with 1 hole"),
        holes => format!("{size} with {holes} holes"),
    }
}

const fn kind_name(is_closed: bool) -> &'static str {
    if is_closed { "closed" } else { "open" }
}
