//! Listing tours in order, in bounded memory.
//!
//! The search runs in [`rounds`]. While the caller hears the tours of one round, the other threads
//! take [`prefixes`] in order and find their [`tails`] for the next.

mod classes;
mod images;
mod prefixes;
mod rounds;
mod tails;

use std::ops::{ControlFlow, Deref};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::board::Route;
use crate::engine::clues::Listing;
use crate::graph::Graph;
use crate::graph::lanes::Lanes;
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::{Progress, Stopped, Watcher};
pub(crate) use classes::Classes;
use rounds::{Round, Rounds};

/// Lists tours, on the current rayon pool. They come in one order whatever the threads: ascending
/// by their sequence of squares in reading order.
///
/// ```
/// use destrier::{Board, Lister, Question, Unwatched};
///
/// let question = Question::new(Board::new(3, 4)?);
/// let tours = Lister::new().distinct().tours(&question, &Unwatched)?;
/// let tours = tours.collect::<Result<Vec<_>, _>>()?;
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

    /// Calls `each` with the tours of a board of up to 64 squares, or 256 with clues, until it
    /// breaks or they end. Returns how many it was given. This is quicker than [`Self::tours`], as
    /// it allocates none.
    pub fn list(
        &self,
        question: &Question,
        watcher: &dyn Watcher,
        mut each: impl FnMut(&Route) -> ControlFlow<()>,
    ) -> Result<u64, Error> {
        let mut given = 0;
        match self.source(question)? {
            Source::Rounds(rounds, _) => give_rounds(*rounds, watcher, &mut given, &mut each)?,
            mut clued => {
                while let Some(tour) = clued.next(given, watcher)? {
                    given += 1;
                    if each(&tour).is_break() {
                        break;
                    }
                }
            }
        }
        watcher.progress(Progress::new(1.0, given));
        Ok(given)
    }

    /// The same tours, searched for only as they are taken. If `watcher` stops the search, the last
    /// item is [`Error::Stopped`]. With `&Unwatched`, or a watcher in an `Arc`, it borrows nothing.
    pub fn tours<W: Deref<Target: Watcher + Sized> + Send>(
        &self,
        question: &Question,
        watcher: W,
    ) -> Result<impl Iterator<Item = Result<Route, Error>> + Send + use<W>, Error> {
        let mut source = Some(self.source(question)?);
        Ok((0..).map_while(move |given| {
            let next = source.as_mut()?.next(given, &*watcher).transpose();
            source.take_if(|_| !matches!(next, Some(Ok(_))));
            next.map(|tour| Ok(tour?))
        }))
    }

    /// Refuses a board that is too large to list. Clues have a limit of their own.
    pub(crate) fn require_reach(question: &Question) -> Result<(), Error> {
        let advised = |error| Error::OutOfReach(format!("{error}; `solve` finds one tour"));
        match question.clues() {
            Some(_) => Ok(()),
            None => question.board().require_exhaustive().map_err(advised),
        }
    }

    fn source(&self, question: &Question) -> Result<Source, Error> {
        let board = question.board();
        let plain = question.without_clues().filter(|_| board.require_exhaustive().is_ok());
        let question = plain.as_ref().unwrap_or(question);
        if question.clues().is_some() {
            let classes = || Classes::new(Graph::new(board, board.squares()), question).into();
            return Ok(Source::Clues(Listing::new(question), self.distinct.then(classes)));
        }
        Self::require_reach(question)?;
        Ok(Source::Rounds(Rounds::new(question, self.lanes, self.distinct)?.into(), None))
    }
}

/// The search that suits a question.
enum Source {
    Rounds(Box<Rounds>, Option<Box<Round>>),
    Clues(Listing, Option<Box<Classes>>),
}

impl Source {
    /// The tour that follows those `given`.
    fn next(&mut self, given: u64, watcher: &dyn Watcher) -> Result<Option<Route>, Stopped> {
        let reached = |share: f64| watcher.progress(Progress::new(share, given));
        loop {
            match self {
                Self::Rounds(rounds, round) => {
                    if let Some(tour) = round.as_mut().and_then(|round| round.next(reached)) {
                        return Ok(Some(tour.clone()));
                    }
                    let Some(next) = rounds.search(watcher)? else { return Ok(None) };
                    *round = Some(next.into());
                }
                Self::Clues(listing, classes) => {
                    let Some(tour) = listing.next(watcher)? else { return Ok(None) };
                    if classes.as_ref().is_none_or(|c| c.is_least(&c.vertices(tour.squares()))) {
                        reached(listing.share());
                        return Ok(Some(tour));
                    }
                }
            }
        }
    }
}

/// Gives the tours of each round while the other threads search the next.
fn give_rounds(
    mut rounds: Rounds,
    watcher: &dyn Watcher,
    given: &mut u64,
    each: &mut dyn FnMut(&Route) -> ControlFlow<()>,
) -> Result<(), Stopped> {
    let halt = &Halt { watcher, has_enough: AtomicBool::new(false) };
    let mut next = rounds.search(halt);
    while !halt.has_enough.load(Relaxed)
        && let Some(mut round) = std::mem::replace(&mut next, Ok(None))?
    {
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = rounds.search(halt));
            while let Some(tour) = round.next(|at| watcher.progress(Progress::new(at, *given))) {
                *given += 1;
                if each(tour).is_break() {
                    return halt.has_enough.store(true, Relaxed);
                }
            }
        });
    }
    Ok(())
}

/// Stops the next round when the caller's watcher says so, or the caller has had enough.
struct Halt<'a> {
    watcher: &'a dyn Watcher,
    has_enough: AtomicBool,
}

impl Watcher for Halt<'_> {
    fn should_stop(&self) -> bool {
        self.has_enough.load(Relaxed) || self.watcher.should_stop()
    }
}
