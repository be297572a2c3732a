//! Which method draws the tours of a question. Only the question decides, so that a seed gives the
//! same tours anywhere. A lack of memory refuses a method, and never passes on to another.

use rayon::prelude::*;

use super::Sampler;
use super::classes::Classes;
use super::descents::Descents;
use super::listed::{Listed, MOST_TOURS};
use super::matchings::Matchings;
use super::wanted::Wanted;
use crate::board::Square;
use crate::list::Lister;
use crate::question::Question;
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// Sweeps of so many states take a moment, and of so many about a minute.
const FEW_STATES: f64 = 3e6;
const MOST_STATES: f64 = 6e9;

/// Matchings that take no more pairs than this for a tour are quicker than a large sweep.
const GOOD_ODDS: f64 = 3e6;

/// A way to draw tours. For tests and benchmarks: no release promises it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleMethod {
    /// Two random matchings, kept if they make a tour.
    Matchings,
    /// A walk down the layers of a sweep.
    Descent,
    /// A pick from the list of them all.
    Listing,
}

/// What a method may use.
#[derive(Clone, Copy)]
pub(super) struct Room<'a> {
    pub(super) bytes: usize,
    pub(super) watcher: &'a dyn Watcher,
}

impl Room<'_> {
    pub(super) fn require(self, bytes: f64) -> Result<(), Error> {
        if bytes <= self.bytes as f64 { Ok(()) } else { Err(self.lack()) }
    }

    pub(super) fn lack(self) -> Error {
        Error::memory("drawing uniform tours", None)
    }
}

/// What came of setting a method up.
pub(super) enum Setup<T> {
    Ready(T),
    NoTour,
    TooHard,
}

impl<T> Setup<T> {
    fn map<U>(self, wrap: impl FnOnce(T) -> U) -> Setup<U> {
        match self {
            Self::Ready(ready) => Setup::Ready(wrap(ready)),
            Self::NoTour => Setup::NoTour,
            Self::TooHard => Setup::TooHard,
        }
    }

    fn or_try(self, other: impl FnOnce() -> Result<Self, Error>) -> Result<Self, Error> {
        if matches!(self, Self::TooHard) { other() } else { Ok(self) }
    }
}

/// A method that is set up, for a question that has tours.
pub(super) enum Source {
    Paths { paths: Paths, wanted: Box<Wanted>, classes: Option<Box<Classes>> },
    Listed(Listed),
}

pub(super) enum Paths {
    Matchings(Matchings),
    Descents(Descents),
}

impl Source {
    /// None if there is no tour.
    pub(super) fn choose(
        sampler: &Sampler,
        question: &Question,
        room: Room,
    ) -> Result<Option<Self>, Error> {
        // With clues, distinct tours are those of their own search, which takes larger boards.
        let plain = question.without_clues().filter(|_| !sampler.distinct);
        let (question, only) = (plain.as_ref().unwrap_or(question), sampler.method);
        let (board, start) = (question.board(), question.first_start());
        let (played, has_clues) = (question.prefix(start), question.clues().is_some());
        let is_thinned = sampler.distinct && !has_clues;
        let classes = is_thinned.then(|| Classes::new(question).map(Box::new)).transpose()?;
        let lister = if sampler.distinct { Lister::new().distinct() } else { Lister::new() };
        let listed = || Ok(Listed::new(&lister, question, room)?.map(Self::Listed));
        let setup = if has_clues || only == Some(SampleMethod::Listing) {
            listed()?
        } else if played.len() == board.square_count() {
            let is_tour = question.is_answered_by(&played);
            if is_tour { Setup::Ready(Self::Listed(Listed::one(played))) } else { Setup::NoTour }
        } else if let Some(wanted) = Wanted::new(question)? {
            let setup = Paths::choose(&wanted, only, room)?;
            let setup = setup.map(|paths| Self::Paths { paths, wanted: wanted.into(), classes });
            if only.is_none() { setup.or_try(listed)? } else { setup }
        } else {
            Setup::NoTour
        };
        let problem = match setup {
            Setup::Ready(source) => return Ok(Some(source)),
            Setup::NoTour => return Ok(None),
            Setup::TooHard if has_clues => {
                format!("more than {MOST_TOURS} tours fit the clues, too many to draw from")
            }
            Setup::TooHard => format!(
                "uniformly random tours of {}x{} are out of reach: the board is too wide for a \
                 sweep, and too hard for random matchings",
                board.rows(),
                board.cols()
            ),
        };
        Err(Error::OutOfReach(problem))
    }

    /// How many attempts are worth making together, if `needed` are, after `made` of them.
    pub(super) fn batch(&self, needed: u64, made: u64) -> u64 {
        match self {
            // Its layers may have to be made again for each batch.
            Self::Paths { paths: Paths::Descents(_), .. } => needed.max(16),
            // The first tours come soon, and no batch keeps the next ones waiting for long.
            _ => needed.min(made).clamp(8, 256) * rayon::current_num_threads().div_ceil(4) as u64,
        }
    }

    /// A tour or none for each of the dice.
    pub(super) fn attempt(
        &self,
        dice: &mut [Dice],
        watcher: &dyn Watcher,
    ) -> Result<Vec<Option<Vec<Square>>>, Error> {
        let (paths, wanted, classes) = match self {
            Self::Paths { paths, wanted, classes } => (paths, wanted, classes),
            Self::Listed(all) => return Ok(dice.iter_mut().map(|d| Some(all.pick(d))).collect()),
        };
        let paths = match paths {
            Paths::Descents(descents) => descents.attempt(wanted, dice, watcher)?,
            Paths::Matchings(matchings) => {
                let attempt =
                    |dice: &mut Dice| watcher.carry_on().map(|()| matchings.attempt(dice));
                dice.par_iter_mut().map(attempt).collect::<Result<_, _>>()?
            }
        };
        let finish = |(path, dice): (Option<Vec<Square>>, &mut Dice)| {
            let tour = path.and_then(|path| wanted.tour(path, dice));
            let Some((tour, classes)) = tour.as_ref().zip(classes.as_ref()) else {
                return Ok(tour);
            };
            watcher.carry_on()?;
            Ok(classes.thin(tour, dice))
        };
        paths.into_par_iter().zip(dice).with_min_len(16).map(finish).collect()
    }
}

impl Paths {
    /// A small sweep, or else matchings with good odds, a large sweep, or any matchings that will do.
    fn choose(
        wanted: &Wanted,
        only: Option<SampleMethod>,
        room: Room,
    ) -> Result<Setup<Self>, Error> {
        let descents = |states: f64| Ok(Descents::new(wanted, states, room)?.map(Self::Descents));
        let matchings = || Ok(Matchings::new(wanted, room)?.map(Self::Matchings));
        match only {
            Some(SampleMethod::Matchings) => matchings(),
            Some(_) => descents(MOST_STATES),
            None => descents(FEW_STATES)?.or_try(|| match matchings()? {
                Setup::Ready(Self::Matchings(slow)) if slow.odds > GOOD_ODDS => {
                    descents(MOST_STATES)?.or_try(|| Ok(Setup::Ready(Self::Matchings(slow))))
                }
                setup => setup.or_try(|| descents(MOST_STATES)),
            }),
        }
    }
}
