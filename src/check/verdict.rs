//! What was found of a path, and the sentence that says it. Steps have the writer's own numbers.

use std::fmt::{self, Display, Formatter};

use crate::board::{Board, Piece, Square, Wrap};

/// A path that was checked. It displays as one sentence.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub(super) board: Board,
    pub(super) path: Vec<Square>,
    pub(super) fault: Option<Fault>,
    /// The number that the writer gave to the first square.
    pub(super) first_step: u32,
    /// What a tour should have done, and does not, like `start on a1`.
    pub(super) unmet: Option<String>,
    pub(super) notes: Vec<String>,
    pub(super) line: u64,
}

/// What comes after the legal part of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Fault {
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
        &self.notes
    }

    /// The line of the text on which it begins, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The piece and the wrap are named, since the text itself may have chosen them.
    fn write_tour(&self, f: &mut Formatter<'_>, ends: &str) -> fmt::Result {
        let (board, kind) = (&self.board, if self.is_closed() { "closed" } else { "open" });
        let size = if board.is_graph() { String::new() } else { board.title() + " " };
        write!(f, "{kind} {size}tour {ends}")?;
        match board.area() - board.square_count() {
            0 => {}
            1 => write!(f, ", with 1 hole")?,
            holes => write!(f, ", with {holes} holes")?,
        }
        match (board.piece(), board.piece().noun()) {
            (Piece::KNIGHT, _) => {}
            (piece, "leaper") => write!(f, ", for the leaper {piece}")?,
            (_, noun) => write!(f, ", for the {noun}")?,
        }
        match board.wrap() {
            Wrap::None => {}
            Wrap::Both => write!(f, ", on a torus")?,
            Wrap::Cols => write!(f, ", with the left and right edges joined")?,
            Wrap::Rows => write!(f, ", with the top and bottom edges joined")?,
        }
        self.unmet.iter().try_for_each(|unmet| write!(f, ", but it should {unmet}"))
    }

    fn write_unfinished(&self, f: &mut Formatter<'_>, ends: &str) -> fmt::Result {
        const MOST_NAMED: usize = 10;
        let (reached, all) = (self.path.len(), self.board.square_count());
        write!(f, "legal so far, {reached} of {all} {} {ends};", self.board.noun())?;
        let mut missing = self.board.square_set();
        for &square in &self.path {
            missing.remove(square);
        }
        for square in missing.iter().take(MOST_NAMED) {
            write!(f, " {}", self.board.word(square))?;
        }
        match all - reached {
            1 => write!(f, " is missing"),
            ..=MOST_NAMED => write!(f, " are missing"),
            missing => write!(f, " and {} more are missing", missing - MOST_NAMED),
        }
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = |square: &Square| self.board.word(*square).to_string();
        let [start, end] =
            [self.path.first(), self.path.last()].map(|s| s.map(name).unwrap_or_default());
        let ends = format!("from {start} to {end}");
        let number = |index: usize| index + self.first_step as usize;
        let next = number(self.path.len());
        let fault = match &self.fault {
            None => return self.write_tour(f, &ends),
            Some(Fault::Unfinished) => return self.write_unfinished(f, &ends),
            Some(Fault::Gaps(given)) => {
                let all = self.board.square_count();
                return write!(f, "an unfinished grid with gaps: it gives {given} of {all} steps");
            }
            Some(Fault::Jump(to)) => {
                let what = self.board.no_move([self.path[self.path.len() - 1], *to]);
                format!("{end} (square {}) to {} is {what}", next - 1, name(to))
            }
            Some(Fault::Revisit(square)) => {
                let first = number(self.path.iter().position(|s| s == square).unwrap_or(0));
                format!("{} is visited twice, as squares {first} and {next}", name(square))
            }
            Some(Fault::Hole(square)) => format!("{} (square {next}) is a hole", name(square)),
            Some(Fault::OffBoard(square)) => format!("{square} (square {next}) is off the board"),
            Some(Fault::RepeatedNumber(number, [one, other])) => {
                format!("the number {number} is on both {one} and {other}")
            }
            Some(Fault::MissingNumber(number)) => format!("the number {number} is missing"),
        };
        write!(f, "not a tour: {fault}")
    }
}
