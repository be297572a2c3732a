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

pub(crate) use comparisons::comparisons;
pub(crate) use counts::{By, counts};
pub(crate) use hints::{Hints, Move, Prospect, hints};
pub(crate) use listing::Listing;
pub(crate) use routes::{Answer, Source, Summary, answer, summary, verdict};

use std::fmt::{self, Display};

use destrier::{Board, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Table,
    Text,
    Grid,
    Arrows,
    Csv,
    Json,
    Jsonl,
    Svg,
}

/// A number with commas between its thousands.
pub(crate) struct Grouped(pub(crate) u64);

impl Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            small @ ..1000 => write!(f, "{small}"),
            large => write!(f, "{},{:03}", Self(large / 1000), large % 1000),
        }
    }
}

/// Squares for a sentence: all of a few, or the first of many.
pub(crate) fn some_squares(board: &Board, squares: &[Square]) -> String {
    let named = if squares.len() <= 8 { squares.len() } else { 4 };
    let names: Vec<String> = squares[..named].iter().map(|&s| board.name(s).to_string()).collect();
    match squares.len() - named {
        0 => names.join(" "),
        more => format!("{} and {more} more", names.join(" ")),
    }
}

/// `6x6`, or `6x6 with 2 holes`.
pub(crate) fn board_title(board: &Board) -> String {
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
