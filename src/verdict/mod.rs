//! Whether what someone wrote is a tour, and if not, its first fault.

#![allow(clippy::disallowed_methods)]

mod glance;
mod judge;
#[cfg(all(test, feature = "report"))]
mod tests;

pub use judge::Judge;

use std::fmt::{self, Display};

use crate::board::{Board, Square};
use bitvec::vec::BitVec;

/// A path that was checked. It displays as one sentence.
#[derive(Debug)]
pub struct Verdict {
    pub board: Board,
    /// The path, as far as it is legal.
    pub path: Vec<Square>,
    pub fault: Option<Fault>,
    /// What was assumed in reading it.
    pub notes: Vec<String>,
}

/// What comes after the legal part of a path.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    Jump(Square),
    Revisit(Square),
    Hole(Square),
    OffBoard(String),
    RepeatedNumber(u32, [Square; 2]),
    MissingNumber(u32),
    /// Nothing, though squares are left.
    Unfinished,
}

impl Verdict {
    fn cut_at_first_fault(&mut self) {
        let cols = usize::from(self.board.cols());
        let mut visited: BitVec = BitVec::repeat(false, usize::from(self.board.rows()) * cols);
        for (step, &square) in self.path.iter().enumerate() {
            let fault = if step > 0 && !square.is_move_from(self.path[step - 1]) {
                Fault::Jump(square)
            } else if !self.board.contains(square) {
                Fault::Hole(square)
            } else if visited
                .replace(usize::from(square.row()) * cols + usize::from(square.col()), true)
            {
                Fault::Revisit(square)
            } else {
                continue;
            };
            self.path.truncate(step);
            self.fault = Some(fault);
            return;
        }
        if self.fault.is_none() && self.path.len() < self.board.square_count() {
            self.fault = Some(Fault::Unfinished);
        }
    }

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

    pub fn is_closed(&self) -> bool {
        self.fault.is_none()
            && matches!(self.path[..], [start, _, .., end] if end.is_move_from(start))
    }

    /// The square that the faulty step leads to, if it is on the board.
    pub fn misstep(&self) -> Option<Square> {
        match self.fault {
            Some(Fault::Jump(to) | Fault::Revisit(to) | Fault::Hole(to)) => Some(to),
            _ => None,
        }
    }

    fn write_unfinished(&self, f: &mut fmt::Formatter<'_>, ends: &str) -> fmt::Result {
        const MOST_NAMED: usize = 10;
        let (reached, all) = (self.path.len(), self.board.square_count());
        write!(f, "legal so far, {reached} of {all} squares {ends};")?;
        let rest = self.board.clone().with_holes(self.path.iter().copied());
        for square in rest.iter().flat_map(Board::squares).take(MOST_NAMED) {
            write!(f, " {}", self.board.name(square))?;
        }
        match all - reached {
            1 => write!(f, " is missing"),
            ..=MOST_NAMED => write!(f, " are missing"),
            missing => write!(f, " and {} more are missing", missing - MOST_NAMED),
        }
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |square: &Square| self.board.name(*square).to_string();
        let [start, end] =
            [self.path.first(), self.path.last()].map(|s| s.map(name).unwrap_or_default());
        let (ends, step) = (format!("from {start} to {end}"), self.path.len());
        let fault = match &self.fault {
            None => {
                let kind = if self.is_closed() { "closed" } else { "open" };
                let (rows, cols) = (self.board.rows(), self.board.cols());
                write!(f, "{kind} {rows}x{cols} tour {ends}")?;
                return match usize::from(rows) * usize::from(cols) - self.board.square_count() {
                    0 => Ok(()),
                    1 => write!(f, ", with 1 hole"),
                    holes => write!(f, ", with {holes} holes"),
                };
            }
            Some(Fault::Unfinished) => return self.write_unfinished(f, &ends),
            Some(Fault::Jump(to)) => {
                format!("{end} (square {step}) to {} is no knight move", name(to))
            }
            Some(Fault::Revisit(square)) => {
                let first = self.path.iter().position(|earlier| earlier == square).unwrap_or(0) + 1;
                format!("{} is visited twice, as squares {first} and {}", name(square), step + 1)
            }
            Some(Fault::Hole(square)) => {
                format!("{} (square {}) is a hole", name(square), step + 1)
            }
            Some(Fault::OffBoard(square)) => {
                format!("{square} (square {}) is off the board", step + 1)
            }
            Some(Fault::RepeatedNumber(number, [one, other])) => {
                format!("the number {number} is on both {} and {}", name(one), name(other))
            }
            Some(Fault::MissingNumber(number)) => format!("the number {number} is missing"),
        };
        write!(f, "not a tour: {fault}")
    }
}
