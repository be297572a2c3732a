//! Whether what someone wrote is a tour, and if not, its first fault.
//!
//! ```
//! use destrier::check::Judge;
//!
//! let verdict = Judge::new().check("1 4 7 10\n8 11 2 5\n3 6 9 12")?;
//! assert_eq!(verdict.to_string(), "open 3x4 tour from a3 to d1");
//!
//! let verdict = Judge::new().with_piece("king".parse()?).check("a1 b2 b1 a3")?;
//! assert_eq!(verdict.to_string(), "not a tour: b1 (square 3) to a3 is no king move");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `judge` takes a text to `blocks`, which finds the tours in it. For each, `choose` weighs the
// readings: `unsaid` fills in what they leave open, and `trial` and `grids` follow them.
mod blocks;
mod choose;
mod clues;
mod glance;
mod grids;
mod judge;
mod sentence;
#[cfg(test)]
mod tests;
mod trial;
mod unsaid;

pub use judge::Judge;

use crate::board::{Board, Square};
use crate::read::Note;

/// A path that was checked. It displays as one sentence.
#[derive(Clone, Debug)]
pub struct Verdict {
    board: Board,
    path: Vec<Square>,
    fault: Option<Fault>,
    /// The number that the writer gave to the first square.
    first_step: u32,
    /// What a tour should have done, and does not, like `start on a1`.
    unmet: Option<String>,
    notes: Vec<Note>,
    said: Vec<String>,
    line: u64,
}

/// What comes after the legal part of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
    Jump(Square),
    Revisit(Square),
    Hole(Square),
    OffBoard(String),
    RepeatedNumber(u32, [String; 2]),
    MissingNumber(u32),
    /// Nothing, though squares are left.
    Unfinished,
    /// A grid gives this many steps, with nothing against them, and leaves room for the rest.
    Gaps(usize),
}

impl Verdict {
    /// The board that the path was judged on.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The path, as far as it is legal.
    pub fn path(&self) -> &[Square] {
        &self.path
    }

    /// Whether it is a tour.
    pub fn is_tour(&self) -> bool {
        self.fault.is_none()
    }

    /// Whether it is a tour that ends a move from its start.
    pub fn is_closed(&self) -> bool {
        self.is_tour() && self.board.closes(self.path[0], self.path[self.path.len() - 1])
    }

    /// Whether it is a tour, with the start, the end and the kind that the judge asks for.
    pub fn passes(&self) -> bool {
        self.is_tour() && self.unmet.is_none()
    }

    /// The square that the faulty step leads to, if it is on the board.
    #[cfg(feature = "report")]
    pub(crate) fn misstep(&self) -> Option<Square> {
        match self.fault {
            Some(Fault::Jump(to) | Fault::Revisit(to) | Fault::Hole(to)) => Some(to),
            _ => None,
        }
    }

    /// What was assumed in reading it.
    pub fn notes(&self) -> &[String] {
        &self.said
    }

    /// The line of the text on which it begins, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}
