//! Uniformly random tours.
//!
//! A question becomes the paths that are [`wanted`], and a [`method`] is chosen for them: two
//! [`matchings`], [`descents`] of the sweep's layers, or picking from the tours once they are
//! listed. Each makes *attempts*, which give every tour the same chance and may give none. The
//! tours of a seed are those of its attempts, in order, and each attempt has dice of its own.
//!
//! The first two round their counts up to fit a word, and drop a draw that falls in the excess. So
//! rounding costs a little time and no fairness.

mod descents;
mod matchings;
mod method;
mod table;
mod wanted;

use std::ops::ControlFlow;

use crate::board::Route;
use crate::question::Question;
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::{Progress, Watcher};
#[cfg_attr(not(feature = "hooks"), allow(unreachable_pub))]
pub use method::SampleMethod;
use method::Source;

/// The most tours of one batch of attempts, and the most squares in them.
const BATCH_TOURS: usize = 1 << 14;
const BATCH_SQUARES: usize = 1 << 21;

/// Draws tours, on the current rayon pool. Every tour that answers the question is exactly as likely
/// as any other, and the draws are independent, so one may come twice.
///
/// A seed's tours depend on the question alone: not on how many are taken, the threads or the
/// memory. Too little memory makes it slower, or refuses the question.
///
/// ```
/// use destrier::{Board, Kind, Question, Sampler, Unwatched};
///
/// let closed = Question::new(Board::new(6, 6)?).with_kind(Kind::Closed);
/// let tours = Sampler::new(7).sample(&closed, 3, &Unwatched)?;
/// assert!(tours.len() == 3 && tours.iter().all(|tour| tour.is_closed()));
/// assert_eq!(Sampler::new(7).sample(&closed, 1, &Unwatched)?, tours[..1]);
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler {
    seed: u64,
    distinct: bool,
    method: Option<SampleMethod>,
}

impl Sampler {
    /// A sampler of the tours of this seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, distinct: false, method: None }
    }

    /// Draws from the tours that [`Lister::distinct`](crate::Lister::distinct) gives, so that every
    /// class is as likely as any other.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    /// Uses this method or none.
    #[cfg(feature = "hooks")]
    #[must_use]
    pub fn with_method(self, method: SampleMethod) -> Self {
        Self { method: Some(method), ..self }
    }

    /// The first `count` tours, or none if no tour answers the question. If no exact method can
    /// draw them, that is [`Error::OutOfReach`]. If one could with more memory, [`Error::Memory`].
    pub fn sample(
        &self,
        question: &Question,
        count: usize,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Route>, Error> {
        let mut tours = Vec::new();
        self.sample_each(question, count as u64, watcher, |tour| {
            tours.push(tour.clone());
            ControlFlow::Continue(())
        })?;
        Ok(tours)
    }

    /// Calls `each` with the tours of [`Self::sample`] as they are drawn, until it breaks. Returns
    /// how many it was given.
    pub fn sample_each(
        &self,
        question: &Question,
        count: u64,
        watcher: &dyn Watcher,
        mut each: impl FnMut(&Route) -> ControlFlow<()>,
    ) -> Result<u64, Error> {
        let board = question.board();
        watcher.progress(Progress::PLANNING);
        let Some(source) = Source::choose(question, self.distinct, self.method, watcher)? else {
            return Ok(0);
        };
        let (mut made, mut given) = (0, 0);
        while given < count {
            // As many as the attempts so far say are needed, and a few more.
            let needed = (count - given).saturating_mul(made + 1) / (given + 1);
            let most = 1 + (BATCH_SQUARES / board.square_count()).min(BATCH_TOURS) as u64;
            let batch = source.batch(needed.saturating_add(needed / 4), made).min(most);
            let mut dice = Vec::from_iter((made..made + batch).map(|n| Dice::series(self.seed, n)));
            watcher.carry_on()?;
            let tours = source.attempt(&mut dice, watcher)?;
            made += batch;
            for tour in tours.into_iter().flatten() {
                given += 1;
                watcher.progress(Progress::new(given as f64 / count as f64, given));
                if each(&Route::found(board, tour)).is_break() || given == count {
                    return Ok(given);
                }
            }
        }
        Ok(given)
    }
}
