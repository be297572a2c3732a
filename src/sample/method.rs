//! Which method draws the tours of a question. Only the question decides, so that a seed gives the
//! same tours anywhere. A lack of memory refuses a method, and never passes on to another.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::descents::Descents;
use super::matchings::Matchings;
use super::wanted::{Wanted, lack_of_memory, out_of_reach};
use crate::board::Square;
use crate::graph::Graph;
use crate::list::{Classes, Lister};
use crate::question::Question;
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// Sweeps of so many states take a moment, and of so many about a minute.
const FEW_STATES: f64 = 3e6;
const MOST_STATES: f64 = 6e9;

/// Matchings that take no more pairs than this for a tour are quicker than a large sweep.
const GOOD_ODDS: f64 = 3e6;

/// The most tours that are listed.
const MOST_TOURS: usize = 600_000;

/// A way to draw tours.
#[cfg_attr(not(feature = "hooks"), allow(unreachable_pub, dead_code))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleMethod {
    /// Two random matchings, kept if they make a tour.
    Matchings,
    /// A walk down the layers of a sweep.
    Descent,
    /// A pick from the list of them all.
    Listing,
}

/// A method that is set up, or none if there is no tour. After [`Error::OutOfReach`] another may do.
type Setup<T> = Result<Option<T>, Error>;

fn or_try<T>(first: Setup<T>, other: impl FnOnce() -> Setup<T>) -> Setup<T> {
    if matches!(first, Err(Error::OutOfReach(_))) { other() } else { first }
}

/// A method that is set up, for a question that has tours.
pub(super) enum Source {
    Paths {
        paths: Paths,
        wanted: Box<Wanted>,
        classes: Option<Box<Classes>>,
    },
    /// Every tour, one after another, and the squares that each has.
    Listed {
        squares: Vec<Square>,
        len: usize,
    },
}

pub(super) enum Paths {
    Matchings(Box<Matchings>),
    Descents(Descents),
}

impl Source {
    pub(super) fn choose(
        question: &Question,
        is_distinct: bool,
        only: Option<SampleMethod>,
        watcher: &dyn Watcher,
    ) -> Setup<Self> {
        // With clues, distinct tours are those of their own search, which takes larger boards.
        let plain = question.without_clues().filter(|_| !is_distinct);
        let question = plain.as_ref().unwrap_or(question);
        let (board, played) = (question.board(), question.prefix(question.first_start()));
        let listed = || Self::listed(question, is_distinct, watcher);
        if question.clues().is_some() || only == Some(SampleMethod::Listing) {
            return listed();
        } else if is_distinct {
            board.require_exhaustive()?;
        }
        if played.len() == board.square_count() {
            let is_tour = question.is_answered_by(&played);
            return Ok(is_tour.then_some(Self::Listed { len: played.len(), squares: played }));
        }
        let Some(wanted) = Wanted::new(question, watcher)?.map(Box::new) else { return Ok(None) };
        let classes = || Classes::new(Graph::new(board, board.squares()), question).map(Box::new);
        let classes = is_distinct.then(classes).transpose()?;
        let drawn = Paths::choose(&wanted, only, watcher)
            .map(|paths| Some(Self::Paths { paths: paths?, wanted, classes }));
        if only.is_none() { or_try(drawn, listed) } else { drawn }
    }

    fn listed(question: &Question, is_distinct: bool, watcher: &dyn Watcher) -> Setup<Self> {
        let lister = if is_distinct { Lister::new().distinct() } else { Lister::new() };
        let (len, bytes) = (question.board().square_count(), watcher.cache_size());
        // A list that grows may be half empty.
        let needed = |tours: usize| 2 * tours * len * size_of::<Square>();
        let (mut squares, mut tours) = (Vec::new(), 0);
        let listed = lister.list(question, &watcher.silent(), |tour| {
            tours += 1;
            if needed(tours) <= bytes {
                squares.extend(tour.squares());
            }
            if tours > MOST_TOURS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match listed {
            Err(Error::OutOfReach(_)) => Err(out_of_reach(question.board())),
            Err(error) => Err(error),
            Ok(_) if tours > MOST_TOURS && question.clues().is_some() => {
                Err(Error::OutOfReach(format!(
                    "more than {MOST_TOURS} tours fit the clues, too many to draw from; `solve` \
                     finds one"
                )))
            }
            Ok(_) if tours > MOST_TOURS => Err(out_of_reach(question.board())),
            Ok(_) if needed(tours) > bytes => Err(lack_of_memory(Some(needed(tours)))),
            Ok(_) => Ok((tours > 0).then_some(Self::Listed { squares, len })),
        }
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
            &Self::Listed { ref squares, len } => {
                let pick =
                    |dice: &mut Dice| &squares[dice.below(squares.len() / len) * len..][..len];
                return Ok(dice.iter_mut().map(|dice| Some(pick(dice).to_vec())).collect());
            }
        };
        let paths = paths.attempt(wanted, dice, watcher)?;
        let finish = |(path, dice): (Option<Vec<Square>>, &mut Dice)| {
            let tour = path.and_then(|path| wanted.tour(path, dice));
            let Some((tour, classes)) = tour.as_ref().zip(classes.as_ref()) else {
                return Ok(tour);
            };
            watcher.carry_on()?;
            // A large class comes more often, so it is kept as much more seldom.
            let tour = classes.vertices(tour);
            let is_kept = dice.below(classes.size(&tour)) < classes.least_size;
            let squares = |least: Vec<_>| least.into_iter().map(|at| classes.graph.square(at));
            Ok(is_kept.then(|| squares(classes.least(&tour)).collect()))
        };
        paths.into_par_iter().zip(dice).with_min_len(16).map(finish).collect()
    }
}

impl Paths {
    fn attempt(
        &self,
        wanted: &Wanted,
        dice: &mut [Dice],
        watcher: &dyn Watcher,
    ) -> Result<Vec<Option<Vec<Square>>>, Error> {
        match self {
            Self::Descents(descents) => descents.attempt(wanted, dice, watcher),
            Self::Matchings(matchings) => {
                let attempt =
                    |dice: &mut Dice| watcher.carry_on().map(|()| matchings.attempt(dice));
                Ok(dice.par_iter_mut().map(attempt).collect::<Result<_, _>>()?)
            }
        }
    }

    /// A small sweep, or else matchings with good odds, a large sweep, or any matchings that will do.
    fn choose(wanted: &Wanted, only: Option<SampleMethod>, watcher: &dyn Watcher) -> Setup<Self> {
        // Marks may turn away every path, and drawing would then go on for ever.
        let tried = |paths: Option<Self>| match paths {
            Some(paths)
                if wanted.question.board().has_marks()
                    && !wanted.keeps_some(|dice| paths.attempt(wanted, dice, watcher))? =>
            {
                Err(out_of_reach(&wanted.board))
            }
            paths => Ok(paths),
        };
        let descents = |states| tried(Descents::new(wanted, states, watcher)?.map(Self::Descents));
        let matchings =
            || tried(Matchings::new(wanted, watcher)?.map(Box::new).map(Self::Matchings));
        match only {
            Some(SampleMethod::Matchings) => matchings(),
            Some(_) => descents(MOST_STATES),
            None => or_try(descents(FEW_STATES), || match matchings() {
                Ok(Some(Self::Matchings(slow))) if slow.odds > GOOD_ODDS => {
                    or_try(descents(MOST_STATES), || Ok(Some(Self::Matchings(slow))))
                }
                setup => or_try(setup, || descents(MOST_STATES)),
            }),
        }
    }
}
