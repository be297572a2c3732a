//! Which tours are asked for.

mod clues;
mod reason;

pub use clues::{Clue, Clues};
pub use reason::Reason;

use crate::board::{Board, Link, Route, Square, SquareSet};
use crate::run::error::{Error, invalid};

/// Which tours count, by whether they could go on to their start.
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
pub enum Kind {
    /// Open and closed tours alike
    #[default]
    All,
    /// Tours that are not closed
    Open,
    /// Tours of more than two squares that end a move from their start
    Closed,
}

/// The tours of a board that pass some filters: where they start, how they begin, where they
/// end, whether they are closed, and which [`Clues`] they fit. Every filter is checked as it is added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    board: Board,
    opening: Opening,
    end: Option<Square>,
    kind: Kind,
    clues: Option<Clues>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Opening {
    Anywhere,
    /// In reading order, each once.
    Starts(Vec<Square>),
    /// With the used links that it has passed over. Only the closing move can still be one.
    Played(Route, Vec<Link>),
}

impl Question {
    /// Every tour of `board`.
    pub fn new(board: Board) -> Self {
        Self { board, opening: Opening::Anywhere, end: None, kind: Kind::All, clues: None }
    }

    /// Only the tours that start on one of `starts`.
    pub fn with_starts(self, starts: impl IntoIterator<Item = Square>) -> Result<Self, Error> {
        if matches!(self.opening, Opening::Played(..)) {
            return Err(invalid!("the played moves already fix the start"));
        }
        let starts = starts.into_iter().map(|start| self.board.require(start));
        let mut starts = starts.collect::<Result<Vec<Square>, Error>>()?;
        starts.sort_unstable();
        starts.dedup();
        starts.first().ok_or_else(|| invalid!("no square is given"))?;
        Self { opening: Opening::Starts(starts), ..self }.consistent()
    }

    /// Only the tours that begin with the squares `played`.
    pub fn with_played(self, played: impl IntoIterator<Item = Square>) -> Result<Self, Error> {
        if matches!(self.opening, Opening::Starts(_)) {
            return Err(invalid!("the played moves already fix the start"));
        }
        let played = Route::new(&self.board, played.into_iter().collect())?;
        let passed = self.board.passed_over(played.squares(), played.squares().len() - 1);
        Self { opening: Opening::Played(played, passed), ..self }.consistent()
    }

    /// Only the tours whose last square is `end`.
    pub fn with_end(self, end: Square) -> Result<Self, Error> {
        Self { end: Some(self.board.require(end)?), ..self }.consistent()
    }

    /// Only the tours of this kind.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Only the tours that have each of these steps, counted from 1, on its square. They replace any
    /// earlier clues. Those that contradict each other are named in the error.
    pub fn with_clues(
        self,
        clues: impl IntoIterator<Item = (usize, Square)>,
    ) -> Result<Self, Error> {
        let clues = Some(Vec::from_iter(clues)).filter(|clues| !clues.is_empty());
        Ok(Self { clues: clues.map(|clues| Clues::new(&self.board, clues)).transpose()?, ..self })
    }

    /// The same filters on a board that has the same squares, and other marks.
    pub(crate) fn on(&self, board: Board) -> Result<Self, Error> {
        let question = Self { board, ..self.clone() };
        match self.played() {
            Some(played) => question.with_any_opening().with_played(played.squares().to_vec()),
            None => Ok(question),
        }
    }

    /// A question without clues that has the same tours, if they only give the first moves or the
    /// end. The engines for those are far quicker where the tours are many.
    pub(crate) fn without_clues(&self) -> Option<Self> {
        let (clues, last) = (self.clues.as_ref()?, self.board.square_count());
        let played: Vec<Square> = (1..last).map_while(|step| clues.square_of(step)).collect();
        let end = clues.square_of(last);
        let is_plain = played.len() + usize::from(end.is_some()) == clues.iter().len()
            && (played.is_empty() || self.opening == Opening::Anywhere)
            && (end.is_none() || self.end.is_none());
        let plain =
            is_plain.then(|| Self { clues: None, end: end.or(self.end), ..self.clone() })?;
        if played.is_empty() { plain.consistent() } else { plain.with_played(played) }.ok()
    }

    /// Fails if there are clues or marks, for a search that cannot heed them. `what` names it.
    pub(crate) fn require_plain(&self, what: &str) -> Result<(), Error> {
        match (self.clues(), self.board.has_marks()) {
            (Some(_), _) => Err(invalid!("{what} takes no clues")),
            (_, true) => Err(invalid!("{what} takes no links to use or avoid")),
            _ => Ok(()),
        }
    }

    /// The same starts or played moves, with no demand on the end or the kind.
    pub(crate) fn with_any_ending(&self) -> Self {
        Self { end: None, kind: Kind::All, ..self.clone() }
    }

    /// The same board, end and kind, with no starts chosen and no moves played.
    pub(crate) fn with_any_opening(&self) -> Self {
        Self { opening: Opening::Anywhere, ..self.clone() }
    }

    /// The same starts, with no other filter.
    pub(crate) fn with_only_starts(&self) -> Self {
        let opening = match self.chosen_starts() {
            [] => Opening::Anywhere,
            starts => Opening::Starts(starts.to_vec()),
        };
        Self { opening, ..Self::new(self.board.clone()) }
    }

    fn consistent(self) -> Result<Self, Error> {
        match self.end {
            Some(end) if self.board.square_count() > 1 && self.chosen_starts() == [end] => {
                let (name, is_closed) = (self.board.name(end), self.kind == Kind::Closed);
                let way = if is_closed { "" } else { "--kind closed and " };
                Err(invalid!(
                    "a tour visits {name} once, so it cannot both start and end there; for tours that come back, use {way}no --end"
                ))
            }
            _ => Ok(self),
        }
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The squares on which a tour may start, in reading order.
    pub fn starts(&self) -> impl Iterator<Item = Square> + '_ {
        let chosen = self.chosen_starts();
        let given = self.clues().filter(|_| chosen.is_empty()).and_then(|clues| clues.square_of(1));
        let every = (chosen.is_empty() && given.is_none()).then(|| self.board.squares());
        every.into_iter().flatten().chain(given).chain(chosen.iter().copied())
    }

    /// The first of [`Self::starts`].
    pub(crate) fn first_start(&self) -> Square {
        self.starts().next().expect("a board has a square, and a choice of starts has one")
    }

    fn chosen_starts(&self) -> &[Square] {
        match &self.opening {
            Opening::Anywhere => &[],
            Opening::Starts(starts) => starts,
            Opening::Played(played, _) => &played.squares()[..1],
        }
    }

    /// Whether the starts were narrowed: by choosing them, by playing moves, or by clues, which
    /// tie a closed tour's numbers to its squares.
    pub fn has_chosen_starts(&self) -> bool {
        self.opening != Opening::Anywhere || self.clues.is_some()
    }

    /// The clues that every tour fits, if there are any.
    pub fn clues(&self) -> Option<&Clues> {
        self.clues.as_ref()
    }

    /// The moves that every tour begins with, if any were played.
    pub fn played(&self) -> Option<&Route> {
        match &self.opening {
            Opening::Played(played, _) => Some(played),
            _ => None,
        }
    }

    /// The last square of every tour, if it is fixed.
    pub fn end(&self) -> Option<Square> {
        self.end
    }

    /// The kind of tour asked for.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The squares that every tour from `start`, one of [`Self::starts`], begins with.
    pub(crate) fn prefix(&self, start: Square) -> Vec<Square> {
        self.played().map_or_else(|| vec![start], |played| played.squares().to_vec())
    }

    /// Each step, from 1, that the played moves, the end or a clue puts on some square.
    pub(crate) fn given_steps(&self) -> impl Iterator<Item = (usize, Square)> + '_ {
        let played = (1..).zip(self.played().map_or(&[][..], Route::squares).iter().copied());
        let end = self.end.map(|end| (self.board.square_count(), end));
        played.chain(end).chain(self.clues.iter().flat_map(Clues::iter))
    }

    /// The squares still to visit after [`Self::prefix`].
    pub(crate) fn unvisited(&self, start: Square) -> SquareSet {
        self.board.square_set().without(self.prefix(start))
    }

    /// Whether a path on the board is a tour that passes every filter.
    pub(crate) fn is_answered_by(&self, tour: &[Square]) -> bool {
        tour.len() == self.board.square_count()
            && self.clues().is_none_or(|clues| clues.are_met_by(tour))
            && self.played().is_none_or(|played| tour.starts_with(played.squares()))
            && self.admits(tour[0], tour[tour.len() - 1])
            && self.board.breach(tour).is_none()
            && (self.chosen_starts().is_empty() || self.chosen_starts().contains(&tour[0]))
    }

    /// Whether a tour from `start` to `end` has the end and the kind asked for, and closes as the
    /// board's marks demand.
    pub(crate) fn admits(&self, start: Square, end: Square) -> bool {
        let passed = if let Opening::Played(_, passed) = &self.opening { &passed[..] } else { &[] };
        self.end.is_none_or(|fixed| fixed == end)
            && !self.board.bars_ends(start, end)
            && passed.iter().all(|&link| link == [start, end])
            && match self.kind {
                Kind::All => true,
                Kind::Open => !self.board.closes(start, end),
                Kind::Closed => self.board.closes(start, end),
            }
    }
}
