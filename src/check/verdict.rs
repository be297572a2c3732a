//! What was found of a path, and the sentence that says it. Steps have the writer's own numbers.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::board::{Board, Piece, Square, Wrap};
use crate::puzzle::Review;
use crate::question::Clues;

/// The most squares that a sentence lists.
const MOST_NAMED: usize = 10;

/// A path that was checked. It displays as one sentence.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub(super) board: Board,
    pub(super) path: Vec<Square>,
    pub(super) fault: Option<Fault>,
    /// The number that the writer gave to the first square.
    pub(crate) first_step: u32,
    /// Of a path with a fault, each square in the rectangle that was given a number, in their order.
    pub(super) written: Vec<(u32, Square)>,
    /// Those of the puzzle that it answers, and if it leaves squares empty, what its entries allow.
    pub(crate) clues: Option<Clues>,
    pub(super) review: Option<Review>,
    /// Of a path that is stuck, the place of the square that lost the tour, and one that would have
    /// worked, if those were found.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) fatal: Option<(usize, Square)>,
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

    /// Whether it is legal, and leaves squares out that no move leads on to.
    pub fn is_stuck(&self) -> bool {
        let is_visited = |own: Square| self.path.contains(&own);
        self.fault == Some(Fault::Unfinished)
            && self.board.neighbours(self.path[self.path.len() - 1]).all(is_visited)
    }

    /// If it answers a puzzle and leaves squares empty, whether it can be finished, and what is wrong.
    pub fn review(&self) -> Option<&Review> {
        self.review.as_ref()
    }

    /// The squares that a legal path has not visited.
    pub(crate) fn missing(&self) -> Vec<Square> {
        let is_legal = self.fault == Some(Fault::Unfinished) && self.review.is_none();
        let missing = is_legal.then(|| self.board.square_set().without(self.path.iter().copied()));
        missing.iter().flat_map(|set| set.iter()).collect()
    }

    /// What was written after the legal part, with the writer's own numbers.
    #[cfg(feature = "report")]
    pub(crate) fn later_steps(&self) -> impl Iterator<Item = (u32, Square)> + '_ {
        self.written.iter().copied().skip(self.path.len())
    }

    /// The moves between those, and from the legal part to them.
    #[cfg(feature = "report")]
    pub(crate) fn later_moves(&self) -> impl Iterator<Item = [Square; 2]> + '_ {
        let steps = self.written.iter().skip(self.path.len().saturating_sub(1));
        let numbers = steps.clone().into_group_map_by(|own| own.0);
        let onwards = move |&(number, from): &(u32, Square)| {
            Vec::from_iter(
                numbers.get(&(number + 1)).into_iter().flatten().take(2).map(|next| [from, next.1]),
            )
        };
        steps
            .flat_map(onwards)
            .filter(|&[from, to]| self.board.is_move(from, to) && Some(to) != self.misstep())
    }

    /// The squares in the rectangle that its sentence blames.
    #[cfg(feature = "report")]
    pub(crate) fn blamed(&self) -> Vec<Square> {
        let numbered = |test: &dyn Fn(u32) -> bool| {
            self.written.iter().filter(|own| test(own.0)).map(|own| own.1).collect()
        };
        let (start, end) = (self.path.first().copied(), self.path.last().copied());
        let missed = self
            .clues
            .iter()
            .flat_map(Clues::iter)
            .filter(|&(step, own)| self.path.get(step - 1) != Some(&own));
        match (&self.review, &self.fault) {
            (Some(review), _) => review.wrong.iter().map(|&(_, own)| own).collect(),
            (_, Some(Fault::Jump(to))) => end.into_iter().chain([*to]).collect(),
            (_, Some(Fault::Revisit(own) | Fault::Hole(own))) => vec![*own],
            (_, Some(Fault::RepeatedNumber(number, _))) => numbered(&|own| own == *number),
            (_, Some(Fault::MissingNumber(number))) => numbered(&|own| own.abs_diff(*number) == 1),
            (_, Some(Fault::OffBoard(_))) => end.into_iter().collect(),
            (_, Some(Fault::Unfinished)) => end.into_iter().filter(|_| self.is_stuck()).collect(),
            (_, None) if missed.clone().next().is_some() => missed.map(|(_, own)| own).collect(),
            (_, None) if self.unmet.is_some() => start.into_iter().chain(end).collect(),
            _ => Vec::new(),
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

    fn write_review(
        &self,
        f: &mut Formatter<'_>,
        Review { can_finish, wrong }: &Review,
    ) -> fmt::Result {
        write!(
            f,
            "part-filled, {} of {} squares: ",
            self.written.len(),
            self.board.square_count()
        )?;
        let entry = |&(step, square): &(usize, Square)| {
            let shown = |step: usize| step + self.first_step as usize - 1;
            let mut clues = self.clues.iter().flat_map(Clues::iter);
            let clue = clues.find(|&(own, at)| own == step || at == square);
            let clue = clue.map(|(own, at)| {
                format!(" (the clue is {} on {})", shown(own), self.board.name(at))
            });
            format!("{} on {}{}", shown(step), self.board.name(square), clue.unwrap_or_default())
        };
        let named = wrong.iter().take(MOST_NAMED).map(entry).join(", ");
        match (can_finish, wrong.len()) {
            (Some(true), _) => write!(f, "it can still be finished"),
            (None, _) => write!(f, "a short search did not settle whether it can be finished"),
            (_, 0) => write!(f, "it cannot be finished"),
            (_, 1) => write!(f, "it cannot be finished, since {named} is wrong"),
            (_, ..=MOST_NAMED) => write!(f, "it cannot be finished, since {named} are wrong"),
            (_, all) => write!(
                f,
                "it cannot be finished, since {named} and {} more are wrong",
                all - MOST_NAMED
            ),
        }
    }

    fn write_unfinished(&self, f: &mut Formatter<'_>, ends: &str) -> fmt::Result {
        let (reached, all) = (self.path.len(), self.board.square_count());
        match self.path.last().filter(|_| self.is_stuck()) {
            Some(&end) => write!(f, "stuck on {}", self.board.word(end)),
            None => write!(f, "legal so far"),
        }?;
        write!(f, ", {reached} of {all} {} {ends};", self.board.noun())?;
        for square in self.missing().into_iter().take(MOST_NAMED) {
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
        if let Some(review) = &self.review {
            return self.write_review(f, review);
        }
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
