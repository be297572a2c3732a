//! Listing tours in order, in bounded memory.
//!
//! The search runs in [`rounds`]. While the caller hears the tours of one round, the other threads
//! take [`prefixes`] in order and find their [`tails`] for the next.

mod classes;
mod images;
mod prefixes;
mod rounds;
mod tails;

use std::ops::ControlFlow::{self, Break, Continue};

use crate::board::Route;
use crate::engine::clues::ClueSearch;
use crate::graph::lanes::Lanes;
use crate::graph::{Graph, Layout};
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::{Progress, Watcher};
pub(crate) use classes::Classes;
use rounds::Rounds;

/// Lists tours, on the current rayon pool. They come in one order whatever the threads: ascending
/// by their sequence of squares in reading order.
///
/// ```
/// use destrier::{Board, Lister, Question, Unwatched};
///
/// let question = Question::new(Board::new(3, 4)?);
/// let tours = Lister::new().distinct().tours(&question, usize::MAX, &Unwatched)?;
/// assert_eq!(tours.len(), 3);
/// assert_eq!(tours[0].to_string(), "a3 c2 a1 b3 d2 b1 c3 a2 c1 d3 b2 d1");
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Lister {
    lanes: Lanes,
    distinct: bool,
}

impl Lister {
    /// A lister of every tour.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs on this instruction set.
    #[cfg(feature = "hooks")]
    #[must_use]
    pub fn with_lanes(self, lanes: Lanes) -> Self {
        Self { lanes, ..self }
    }

    /// Lists one tour from each class under the board's symmetries, reversal and, if closed,
    /// choice of start: the least that answers the question.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    /// The first `count` tours of a board of up to 64 squares, or 1,024 with clues, or all if they are
    /// fewer.
    pub fn tours(
        &self,
        question: &Question,
        count: usize,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Route>, Error> {
        let mut tours = Vec::new();
        self.list(question, watcher, |tour| {
            tours.extend((count > 0).then(|| tour.clone()));
            if tours.len() < count { Continue(()) } else { Break(()) }
        })?;
        Ok(tours)
    }

    /// Calls `each` with those tours, in bounded memory, until it breaks or they end. Returns how
    /// many it was given.
    pub fn list(
        &self,
        question: &Question,
        watcher: &dyn Watcher,
        mut each: impl FnMut(&Route) -> ControlFlow<()>,
    ) -> Result<u64, Error> {
        let board = question.board();
        let plain = question.without_clues().filter(|_| board.require_exhaustive().is_ok());
        let question = plain.as_ref().unwrap_or(question);
        Self::require_reach(question)?;
        let mut given = 0;
        let mut give = |tour: &Route, share: Option<f64>| {
            share.into_iter().for_each(|share| watcher.progress(Progress::new(share, given)));
            given += 1;
            each(tour)
        };
        if question.clues().is_some() {
            let classes = self
                .distinct
                .then(|| Classes::new(Graph::new(board, board.squares()), question))
                .transpose()?;
            ClueSearch::new(question).list(watcher, |tour, share| match &classes {
                Some(classes) if !classes.is_least(&classes.vertices(tour.squares())) => {
                    Continue(())
                }
                _ => give(tour, Some(share)),
            })?;
        } else {
            let layout = &Layout::new(board)?;
            let classes = self.distinct.then(|| Classes::new(layout.graph().clone(), question));
            Rounds::new(layout, question, self.lanes, classes.transpose()?)
                .list(watcher, &mut give)?;
        }
        watcher.progress(Progress::new(1.0, given));
        Ok(given)
    }

    /// Refuses a board that is too large to list. Clues have a limit of their own.
    pub(crate) fn require_reach(question: &Question) -> Result<(), Error> {
        let advised = |error| Error::OutOfReach(format!("{error}; `solve` finds one tour"));
        match question.clues() {
            Some(_) => Ok(()),
            None => question.board().require_exhaustive().map_err(advised),
        }
    }
}
