//! Counting one question or several, and forecasting that.

use std::path::PathBuf;
use std::slice;
use std::time::Duration;

use itertools::Itertools;

use super::choice::{Method, choose};
use super::counts::Counts;
use super::forecast::{Engine, Forecast};
use super::rows::{By, Rows};
use super::sweeps::Sweeps;
use super::{clued, distinct, listed};
use crate::engine::sweep::{Means, Scratch};
use crate::engine::{naive, walk};
use crate::graph::lanes::Lanes;
use crate::question::Question;
use crate::run::error::{Error, invalid};
use crate::run::watch::{Progress, Watcher};

/// If the largest board of several should take longer than these seconds, it is planned before any
/// is counted. That is soon refused, or a small part of the whole.
const LONG: f64 = 600.0;

/// Counts tours, on the current rayon pool.
///
/// ```
/// use destrier::{Board, Counter, Kind, Question, Unwatched};
///
/// let closed = Question::new(Board::new(5, 6)?).with_kind(Kind::Closed);
/// assert_eq!(Counter::new().count(&closed, &Unwatched)?.cycles(), Some(&8_u8.into()));
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Counter {
    pub(super) engine: Engine,
    pub(super) lanes: Lanes,
    pub(super) by: By,
    pub(super) is_distinct: bool,
    scratch: Option<PathBuf>,
    is_tiny: bool,
    cuts: Option<bool>,
    residues: Option<u32>,
    pub(super) saves_every: Option<Duration>,
}

impl Counter {
    /// A counter that picks its engine to suit the question and the machine.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts with this engine.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Runs on this instruction set.
    #[cfg(feature = "hooks")]
    #[must_use]
    pub fn with_lanes(self, lanes: Lanes) -> Self {
        Self { lanes, ..self }
    }

    /// Lets a sweep that does not fit in memory keep the rest of its layers in
    /// this folder. Under a [`Checkpoint`](crate::Checkpoint), a long pass is saved there too.
    #[must_use]
    pub fn with_scratch(self, folder: impl Into<PathBuf>) -> Self {
        Self { scratch: Some(folder.into()), ..self }
    }

    /// Divides the count at least this finely. [`By::Symmetry`] is the same as [`Self::distinct`].
    #[must_use]
    pub fn by(self, by: By) -> Self {
        if by == By::Symmetry { self.distinct() } else { Self { by, ..self } }
    }

    /// Counts the tours that [`Lister::distinct`](crate::Lister::distinct) gives. The answer has only
    /// totals and [`Counts::by_symmetry`], in which a closed tour stands for a class of cycles.
    ///
    /// This takes little longer than a plain count. But tours with played moves or clues, and closed
    /// ones with both their starts and their end chosen, are listed one by one, on up to 64 squares.
    ///
    /// ```
    /// use destrier::{Board, Counter, Kind, Question, Unwatched};
    ///
    /// let closed = Question::new(Board::new(6, 6)?).with_kind(Kind::Closed);
    /// assert_eq!(Counter::new().distinct().count(&closed, &Unwatched)?.cycles(), Some(&1245_u32.into()));
    /// # Ok::<(), destrier::Error>(())
    /// ```
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { is_distinct: true, ..self }
    }

    /// Makes the limbs, the pieces and the parts of a sweep tiny, and with a scratch folder its memory.
    #[cfg(feature = "hooks")]
    #[must_use]
    pub fn with_tiny_parts(self) -> Self {
        Self { is_tiny: true, ..self }
    }

    /// Has a sweep cut whatever it can in two, or go right across.
    #[cfg(feature = "hooks")]
    #[must_use]
    pub fn with_folds(self, folds: bool) -> Self {
        Self { cuts: Some(folds), ..self }
    }

    /// Sweeps with residues of 4 to 64 bits, and saves their layers this often.
    #[cfg(feature = "hooks")]
    #[must_use]
    pub fn with_residues(self, bits: u32, saves_every: Duration) -> Self {
        Self { residues: Some(bits.clamp(4, 64)), saves_every: Some(saves_every), ..self }
    }

    /// Counts the tours, however many they are. The board may have any size, if a sweep across it
    /// fits in memory.
    ///
    /// ```
    /// use destrier::{Board, By, Counter, Question, Unwatched};
    ///
    /// let question = Question::new(Board::new(3, 48)?);
    /// let counts = Counter::new().by(By::Board).count(&question, &Unwatched)?;
    /// assert_eq!(counts.tours().total().to_string(), "3622994975418038835735808");
    /// # Ok::<(), destrier::Error>(())
    /// ```
    pub fn count(&self, question: &Question, watcher: &dyn Watcher) -> Result<Counts, Error> {
        let counts = if self.is_distinct {
            // The rest of the time is for the symmetric tours.
            let part = watcher.part(0.0..0.95);
            let plain = distinct::plain_rows(question)?;
            let plain: Vec<Counts> =
                plain.iter().map(|rows| self.count_rows(rows, &part)).try_collect()?;
            distinct::count(question, &plain, watcher)?
        } else {
            self.count_rows(&Rows::new(question, self.by), watcher)?
        };
        let tours = u64::try_from(counts.tours().total()).unwrap_or(u64::MAX);
        watcher.progress(Progress::new(1.0, tours));
        Ok(counts)
    }

    /// Gives `take` the totals of each question in turn, as soon as they are known, so that a count
    /// that is stopped has not been in vain. The boards should grow from first to last. If they
    /// differ only in their length, one sweep counts them all.
    pub fn count_each(
        &self,
        questions: &[Question],
        watcher: &dyn Watcher,
        mut take: impl FnMut(Counts),
    ) -> Result<(), Error> {
        let means = self.means(watcher)?;
        match self.nest(questions, means)? {
            (singles, None) => self.count_singly(singles, watcher, &mut take)?,
            (singles, Some(sweeps)) => {
                self.count_singly(singles, &watcher.silent(), &mut take)?;
                sweeps.run(means, self.open_scratch(None)?.as_ref(), &mut take)?;
            }
        }
        watcher.progress(Progress::new(1.0, 0));
        Ok(())
    }

    /// The same counts, divided as finely as this counter asks. Totals that are counted again are
    /// checked.
    pub fn refine(&self, coarse: &Counts, watcher: &dyn Watcher) -> Result<Counts, Error> {
        let question = coarse.question();
        if self.is_distinct && distinct::is_whole(question) {
            return distinct::count(question, slice::from_ref(coarse), watcher);
        }
        let counts = self.count(question, watcher)?;
        if self.is_distinct || counts.tours() == coarse.tours() {
            Ok(counts)
        } else {
            Err(Error::Inconsistent)
        }
    }

    /// What [`Self::count`] would take for one question, or [`Self::count_each`] for several.
    /// For a sweep this makes the first layers, which takes a moment.
    pub fn forecast(
        &self,
        questions: &[Question],
        watcher: &dyn Watcher,
    ) -> Result<Forecast, Error> {
        let means = self.means(watcher)?;
        let (singles, nested) = self.nest(questions, means)?;
        let by = if questions.len() > 1 { By::Board } else { self.by };
        let nested =
            nested.map(|sweeps| Method::Sweep(sweeps.into()).forecast(means)).transpose()?;
        let mut sum = nested.unwrap_or(Forecast::unknown(Engine::Auto));
        for question in singles.iter().rev() {
            let plain = match self.is_distinct {
                true => distinct::plain_rows(question)?,
                false => vec![Rows::new(question, by)],
            };
            for rows in &plain {
                sum = sum.plus(choose(rows, self.engine, means)?.forecast(means)?);
            }
        }
        Ok(sum)
    }

    fn count_rows(&self, rows: &Rows, watcher: &dyn Watcher) -> Result<Counts, Error> {
        let means = self.means(watcher)?;
        self.run(choose(rows, self.engine, means)?, rows, means)
    }

    pub(super) fn run(&self, method: Method, rows: &Rows, means: Means) -> Result<Counts, Error> {
        let (question, watcher) = (&rows.question, means.watcher);
        Ok(match method {
            Method::Settled(counts) => *counts,
            Method::Clued => clued::count(question, watcher, |plain| {
                self.count_rows(&Rows::new(plain, self.by), watcher)
            })?,
            Method::Listed => listed::count(rows, watcher)?,
            Method::Naive => {
                let (plan, tally) = naive::count(question, watcher)?;
                Counts::from_pairs(&plan, &tally)
            }
            Method::Walk(plan) => {
                Counts::from_pairs(&plan, &walk::count(&plan, self.lanes, watcher)?)
            }
            Method::Sweep(sweeps) => {
                let mut found = None;
                sweeps.run(means, self.open_scratch(None)?.as_ref(), &mut |counts| {
                    found = Some(counts)
                })?;
                found.expect("sweeps answer their question")
            }
        })
    }

    /// The first questions, which must be counted one by one, and the sweeps of the others.
    fn nest<'a>(
        &self,
        questions: &'a [Question],
        means: Means,
    ) -> Result<(&'a [Question], Option<Sweeps>), Error> {
        let (tiny, rest) =
            questions.split_at(questions.iter().take_while(|q| is_played_out(q)).count());
        let may_nest = self.takes_any_size()
            && !self.is_distinct
            && rest.iter().all(|q| !is_played_out(q) && q.clues().is_none());
        match may_nest.then(|| Sweeps::nested(rest, means)) {
            Some(Ok(Some(sweeps))) => Ok((tiny, Some(sweeps))),
            // One by one, the boards may need no search, or have another order or engine.
            None | Some(Ok(None) | Err(Error::Memory { .. } | Error::OutOfReach(_))) => {
                Ok((questions, None))
            }
            Some(Err(error)) => Err(error),
        }
    }

    fn count_singly(
        &self,
        questions: &[Question],
        watcher: &dyn Watcher,
        take: &mut dyn FnMut(Counts),
    ) -> Result<(), Error> {
        let counter = self.clone().by(By::Board);
        let largest = questions.iter().rfind(|question| !question.is_barred(watcher));
        let Some(largest) = largest.or(questions.last()) else { return Ok(()) };
        let plan_largest = || counter.forecast(slice::from_ref(largest), &watcher.silent());
        let is_soon_done = (self.takes_any_size() || largest.board().require_exhaustive().is_ok())
            && (is_played_out(largest)
                || Sweeps::rough_seconds(&Rows::new(largest, By::Board))
                    .is_some_and(|seconds| seconds < LONG));
        if !is_soon_done {
            plan_largest()?;
        }
        // The work grows some twenty times with each line of a board's width.
        let width =
            |question: &Question| i32::from(question.board().rows().min(question.board().cols()));
        let work = |question: &Question| 20_f64.powi((width(question) - width(largest)).min(0));
        let (whole, mut done) = (questions.iter().map(work).sum::<f64>(), 0.0);
        for question in questions {
            let part = watcher.part(done / whole..(done + work(question)) / whole);
            match counter.count(question, &part) {
                // The memory that is named must do for them all.
                Err(lack @ Error::Memory { .. }) if !std::ptr::eq(question, largest) => {
                    return plan_largest().and(Err(lack));
                }
                counts => take(counts?),
            }
            done += work(question);
        }
        Ok(())
    }

    /// The rows of a new checkpoint. Distinct tours follow from the totals.
    pub(super) fn recorded_rows(&self) -> By {
        if self.is_distinct { By::Board } else { self.by }
    }

    fn takes_any_size(&self) -> bool {
        matches!(self.engine, Engine::Auto | Engine::Sweep)
    }

    pub(super) fn open_scratch(&self, name: Option<u32>) -> Result<Option<Scratch>, Error> {
        self.scratch.as_deref().map(|parent| Scratch::open(parent, name)).transpose()
    }

    /// What a count may use, unless its scratch folder can be of no use.
    pub(super) fn means<'a>(&self, watcher: &'a dyn Watcher) -> Result<Means<'a>, Error> {
        let Self { lanes, is_tiny, cuts, residues, .. } = *self;
        match &self.scratch {
            Some(_) if !matches!(self.engine, Engine::Auto | Engine::Sweep) => {
                Err(invalid!("only the sweep uses --scratch: leave out --engine"))
            }
            Some(folder) if folder.exists() && !folder.is_dir() => {
                Err(invalid!("--scratch {} is not a folder", folder.display()))
            }
            scratch => {
                let (bytes, has_scratch) = (watcher.cache_size(), scratch.is_some());
                Ok(Means { bytes, held: 0, lanes, is_tiny, cuts, residues, has_scratch, watcher })
            }
        }
    }
}

/// Whether no square is left to visit, so that there is nothing to sweep.
fn is_played_out(question: &Question) -> bool {
    question.played().map_or(1, |played| played.squares().len()) == question.board().square_count()
}
