//! Listing tours in order, in bounded memory.
//!
//! The search runs in rounds. While the caller hears the tours of one round, the other threads
//! take [`prefixes`] in order and find their [`tails`] for the next.

mod distinct;
mod prefixes;
mod tails;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::lanes::{Lanes, Word};
use super::walk::Halves;
use crate::board::{Bitboard, Cell, Layout};
use crate::watch::{Progress, Stopped, Watcher};
use crate::{Error, Question, Route};
use distinct::Classes;
use prefixes::{Prefix, Prefixes};
use tails::{Level, Tail, Tails};

/// A round ends once it has this many tours and prefixes. The first rounds are smaller, so that
/// the first tours come at once.
const ROUND: usize = 1 << 17;

/// Lists tours, on the current rayon pool. They come in one order whatever the threads: ascending
/// by their sequence of squares in reading order.
///
/// ```
/// use std::ops::ControlFlow;
/// use destrier::{Board, Lister, Question, Unwatched};
///
/// let question = Question::new(Board::new(3, 4)?);
/// let mut tours = Vec::new();
/// Lister::new().distinct().list(&question, &Unwatched, |tour| {
///     tours.push(tour.clone());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(tours.len(), 3);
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

    /// Calls `each` with the tours of a board of up to 64 squares, until it breaks or they end.
    /// Returns how many it was given.
    pub fn list(
        &self,
        question: &Question,
        watcher: &dyn Watcher,
        mut each: impl FnMut(&Route) -> ControlFlow<()>,
    ) -> Result<u64, Error> {
        let layout = &Layout::new(question.board())?;
        let classes = self.distinct.then(|| Classes::new(layout, question));
        let mut starts = layout.set(question.starts().filter(|&s| question.obstacle(s).is_none()));
        if let Some(classes) = &classes {
            starts = starts.into_iter().filter(|&start| !classes.rules_out(start)).collect();
        }
        let halt = &Halt { watcher, has_enough: AtomicBool::new(false) };
        let prefixes = Mutex::new(Prefixes::new(layout, question, starts, halt));
        let halves = Halves::new(layout);
        let listing = Listing { layout, halves, lanes: self.lanes, classes, prefixes, halt };
        if listing.halves.fit_in_32_bits() {
            Ok(listing.run::<u32>(&mut each)?)
        } else {
            Ok(listing.run::<u64>(&mut each)?)
        }
    }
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

struct Listing<'a> {
    layout: &'a Layout,
    halves: Halves,
    lanes: Lanes,
    classes: Option<Classes<'a>>,
    prefixes: Mutex<Prefixes<'a>>,
    halt: &'a Halt<'a>,
}

type Round = Vec<(Prefix, Vec<Tail>)>;
type Each<'a> = dyn FnMut(&Route) -> ControlFlow<()> + 'a;

impl Listing<'_> {
    fn run<W: Word>(&self, each: &mut Each) -> Result<u64, Stopped> {
        let mut rooms: Vec<Vec<Level<W>>> = vec![Vec::new(); rayon::current_num_threads()];
        let (mut size, mut given) = (1, 0);
        let mut round = self.search(&mut rooms, size)?;
        while !round.is_empty() {
            size = (2 * size).min(ROUND);
            let mut next = Ok(Round::new());
            let flow = rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = self.search(&mut rooms, size));
                let flow = self.give(&round, &mut given, each);
                self.halt.has_enough.store(flow.is_break(), Relaxed);
                flow
            });
            if flow.is_break() {
                break;
            }
            round = next?;
        }
        self.halt.watcher.progress(Progress::new(1.0, given));
        Ok(given)
    }

    fn search<W: Word>(&self, rooms: &mut [Vec<Level<W>>], size: usize) -> Result<Round, Stopped> {
        let filled = AtomicUsize::new(0);
        let work = |levels: &mut Vec<Level<W>>| {
            let mut part = Round::new();
            while filled.load(Relaxed) < size {
                <dyn Watcher>::carry_on(self.halt)?;
                let next = self.prefixes.lock().unwrap_or_else(PoisonError::into_inner).next();
                let Some(prefix) = next? else { break };
                let mut tails = self.tails(&prefix, levels);
                filled.fetch_add(tails.len() + 16, Relaxed);
                self.keep_distinct(&prefix, &mut tails);
                part.push((prefix, tails));
            }
            Ok(part)
        };
        let parts: Vec<Round> = rooms.par_iter_mut().map(work).collect::<Result<_, Stopped>>()?;
        let mut round: Round = parts.into_iter().flatten().collect();
        round.sort_unstable_by_key(|(prefix, _)| prefix.number);
        Ok(round)
    }

    fn tails<W: Word>(&self, prefix: &Prefix, levels: &mut Vec<Level<W>>) -> Vec<Tail> {
        let (layout, halves, stand) = (self.layout, &self.halves, prefix.stand);
        if stand.is_finished() {
            return vec![Tail::default()];
        }
        self.lanes.run(Tails { layout, halves, stand, levels })
    }

    fn keep_distinct(&self, prefix: &Prefix, tails: &mut Vec<Tail>) {
        let Some(classes) = &self.classes else { return };
        let mut tour: Vec<Cell> = Vec::with_capacity(Bitboard::CAPACITY);
        tails.retain(|tail| {
            tour.clone_from(&prefix.path);
            tour.extend(tail.cells().take(prefix.stand.unvisited.len()));
            classes.is_least(&tour)
        });
    }

    fn give(&self, round: &Round, given: &mut u64, each: &mut Each) -> ControlFlow<()> {
        let mut tour = Route::blank_tour(self.layout.board());
        for (prefix, tails) in round {
            self.halt.watcher.progress(Progress::new(prefix.share, *given));
            for (square, &cell) in tour.squares_mut().iter_mut().zip(&prefix.path) {
                *square = self.layout.square(cell);
            }
            for tail in tails {
                let rest = &mut tour.squares_mut()[prefix.path.len()..];
                for (square, cell) in rest.iter_mut().zip(tail.cells()) {
                    *square = self.layout.square(cell);
                }
                *given += 1;
                each(&tour)?;
            }
        }
        ControlFlow::Continue(())
    }
}
