//! Answers as tables, CSV, JSON, pictures and pages: the bytes that the command line writes.
//!
//! ```
//! use destrier::report::{self, Format};
//! use destrier::{Board, Rule, Square, Unwatched};
//!
//! let board = Board::new(6, 6)?;
//! let route = Rule::new().route(&board, &[Square::new(0, 0)], &Unwatched)?;
//! let mut picture = Vec::new();
//! report::route(&mut picture, Format::Svg, &route)?;
//! assert!(picture.starts_with(b"<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Beside each writer is the list of its [`Format`]s, the usual one first. Asked for another, it
//! writes its plainest. A table holds terminal colours, for the caller to keep or strip.

// Each kind of answer has a file that says what is in it, and each format one that says how.
mod comparisons;
mod counts;
mod forecast;
mod format;
mod hints;
pub mod html;
mod json;
mod listing;
mod puzzles;
mod records;
mod routes;
mod strokes;
mod svg;
mod table;
mod title;
mod verdicts;

pub(crate) use comparisons::unknowns;
pub use comparisons::{COMPARISON_FORMATS, comparisons};
pub use counts::{COUNT_FORMATS, RANGE_FORMATS, counts, range};
pub(crate) use counts::{bytes_to_write, range_by, require_room};
pub(crate) use forecast::forecast;
pub use format::Format;
pub use hints::{HINT_FORMATS, hints};
pub(crate) use hints::{hints_summary, tip};
pub use listing::Listing;
pub use puzzles::{PUZZLE_FORMATS, puzzle, puzzle_rules, puzzles};
pub(crate) use routes::{Answer, Source, answer, further_answer};
pub use routes::{MOST_PICTURED, ROUTE_FORMATS, TOUR_FORMATS, gallery, route};
pub use title::board_title;
pub(crate) use verdicts::wrong_squares;
pub use verdicts::{Summary, VERDICT_FORMATS, summary, unreadable, verdict, verdict_header};

use std::fmt::{self, Display};

use itertools::Itertools;

/// A whole number with commas between its thousands.
#[doc(hidden)]
pub struct Grouped<N>(pub N);

impl<N: Display> Display for Grouped<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.0.to_string();
        write!(f, "{}", digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).format(","))
    }
}

/// Text that stays text between the tags of a picture or a page. XML has no way to spell most
/// control characters.
fn escaped(text: &str) -> String {
    let text =
        text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

const fn kind_name(is_closed: bool) -> &'static str {
    if is_closed { "closed" } else { "open" }
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_never_becomes_markup() {
        assert_eq!(super::escaped("<b>&\u{1b}"), "&lt;b&gt;&amp;\u{fffd}");
    }
}
