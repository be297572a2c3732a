//! Listing tours in order, in bounded memory.
//!
//! The search runs in [`rounds`]. While the caller hears the tours of one round, the other threads
//! take [`prefixes`] in order and find their [`tails`] for the next.

mod distinct;
mod prefixes;
mod rounds;
mod tails;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::board::Route;
use crate::engine::clues::Listing;
use crate::graph::lanes::Lanes;
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::{Progress, Unwatched, Watcher};
use rounds::{Round, Rounds};

/// Lists tours, on the current rayon pool. They come in one order whatever the threads: ascending
/// by their sequence of squares in reading order.
///
/// ```
/// use destrier::{Board, Lister, Question};
///
/// let question = Question::new(Board::new(3, 4)?);
/// let tours: Vec<_> = Lister::new().distinct().tours(&question)?.collect();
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

    /// Runs on this instruction set. For tests and benchmarks: no release promises it.
    #[doc(hidden)]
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
        let given = match self.source(question)? {
            Source::Rounds(rounds) => give_rounds(*rounds, watcher, &mut each)?,
            Source::Clues(listing) => give_clued(*listing, watcher, &mut each)?,
        };
        watcher.progress(Progress::new(1.0, given));
        Ok(given)
    }

    /// The same tours, searched for as they are taken.
    pub fn tours(&self, question: &Question) -> Result<TourIter, Error> {
        Ok(TourIter { source: Some(self.source(question)?), round: None })
    }

    fn source(&self, question: &Question) -> Result<Source, Error> {
        let plain = question.without_clues().filter(|q| q.board().require_exhaustive().is_ok());
        let question = plain.as_ref().unwrap_or(question);
        Ok(match question.clues() {
            Some(_) => Source::Clues(Listing::new(question, self.distinct).into()),
            None => Source::Rounds(Rounds::new(question, self.lanes, self.distinct)?.into()),
        })
    }
}

/// The search that suits a question.
enum Source {
    Rounds(Box<Rounds>),
    Clues(Box<Listing>),
}

type Each<'a> = &'a mut dyn FnMut(&Route) -> ControlFlow<()>;

fn give_clued(mut listing: Listing, watcher: &dyn Watcher, each: Each) -> Result<u64, Error> {
    let mut given = 0;
    while let Some(tour) = listing.next(watcher)? {
        watcher.progress(Progress::new(listing.share(), given));
        given += 1;
        if each(&tour).is_break() {
            break;
        }
    }
    Ok(given)
}

fn give_rounds(mut rounds: Rounds, watcher: &dyn Watcher, each: Each) -> Result<u64, Error> {
    let halt = &Halt { watcher, has_enough: AtomicBool::new(false) };
    let (mut round, mut given) = (rounds.search(halt)?, 0);
    while let Some(mut current) = round {
        let mut next = Ok(None);
        let flow = rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = rounds.search(halt));
            let flow = give(&mut current, watcher, &mut given, each);
            halt.has_enough.store(flow.is_break(), Relaxed);
            flow
        });
        round = if flow.is_break() { None } else { next? };
    }
    Ok(given)
}

fn give(round: &mut Round, watcher: &dyn Watcher, given: &mut u64, each: Each) -> ControlFlow<()> {
    while let Some(share) = round.next_prefix() {
        watcher.progress(Progress::new(share, *given));
        while round.next_tail() {
            *given += 1;
            each(round.tour())?;
        }
    }
    ControlFlow::Continue(())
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

/// The iterator of [`Lister::tours`]. It searches only while it is asked for a tour.
pub struct TourIter {
    /// None once they have ended.
    source: Option<Source>,
    round: Option<Round>,
}

impl TourIter {
    /// The next tour, unless `watcher` stops the search for it. After that there are no more.
    pub fn next_watched(&mut self, watcher: &dyn Watcher) -> Result<Option<Route>, Error> {
        loop {
            if let Some(round) = &mut self.round {
                if round.next_tail() {
                    return Ok(Some(round.tour().clone()));
                } else if round.next_prefix().is_some() {
                    continue;
                }
            }
            match self.source.take() {
                None => return Ok(None),
                Some(Source::Clues(mut listing)) => {
                    let tour = listing.next(watcher)?;
                    self.source = Some(Source::Clues(listing));
                    return Ok(tour);
                }
                Some(Source::Rounds(mut rounds)) => {
                    self.round = rounds.search(watcher)?;
                    self.source = self.round.is_some().then_some(Source::Rounds(rounds));
                }
            }
        }
    }
}

impl Iterator for TourIter {
    type Item = Route;

    fn next(&mut self) -> Option<Route> {
        self.next_watched(&Unwatched).expect("nothing stops an unwatched search")
    }
}
