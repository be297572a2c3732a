//! Counting, with any engine.

use std::path::PathBuf;
use std::time::Duration;

use super::choice::{Method, choose};
use super::sweeps::Sweeps;
use super::{Counts, clued, distinct};
use crate::engine::plan::Plan;
use crate::engine::sweep::{Means, Scratch, Width};
use crate::engine::tally::Tally;
use crate::engine::{join, naive, tasks, walk};
use crate::graph::lanes::Lanes;
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::{Progress, Watcher};

/// How finely a count is divided. Finer ones can take longer.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum By {
    /// All the tours, in one row
    Board,
    /// The tours from each start
    #[default]
    Start,
    /// The tours between each start and end that have any
    Ends,
}

/// A way to count. All give the same answers.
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
#[non_exhaustive]
pub enum Engine {
    /// Whichever should be the fastest
    #[default]
    Auto,
    /// Move by move, in little memory
    Walk,
    /// Link by link, with a cache: for few squares with many moves
    Join,
    /// With no pruning, to check the others
    Naive,
    /// Square by square, with a count for each state of the frontier: for any length
    Sweep,
}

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
    pub(crate) engine: Engine,
    pub(crate) lanes: Lanes,
    pub(crate) by: By,
    pub(crate) is_distinct: bool,
    scratch: Option<PathBuf>,
    is_tiny: bool,
    width: Width,
    pub(crate) saves_every: Option<Duration>,
}

impl Counter {
    /// A counter that picks its engine, lanes and cache to suit the question and the machine.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts with this engine.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Runs on this instruction set. For tests and benchmarks: no release promises it.
    #[cfg(feature = "hooks")]
    #[must_use]
    pub fn with_lanes(self, lanes: Lanes) -> Self {
        Self { lanes, ..self }
    }

    /// Lets a sweep that does not fit in memory, even as residues, keep the rest of its layers in
    /// this folder. Under a [`Checkpoint`](crate::Checkpoint), a long pass is saved there too.
    #[must_use]
    pub fn with_scratch(self, folder: impl Into<PathBuf>) -> Self {
        Self { scratch: Some(folder.into()), ..self }
    }

    /// Divides the count at least this finely.
    #[must_use]
    pub fn by(self, by: By) -> Self {
        Self { by, ..self }
    }

    /// Counts the tours that [`Lister::distinct`](crate::Lister::distinct) gives, on up to 64
    /// squares. The answer has only totals, in which a closed tour stands for a class of cycles.
    ///
    /// This takes little longer than a plain count. But tours with played moves or clues, and closed
    /// ones with both their starts and their end chosen, are listed one by one.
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

    /// Makes the limbs and the blocks of a sweep tiny, and has residues use any scratch folder.
    /// For tests: no release promises it.
    #[cfg(feature = "hooks")]
    #[must_use]
    pub fn with_tiny_parts(self) -> Self {
        Self { is_tiny: true, ..self }
    }

    /// Sweeps with residues of 4 to 64 bits, and saves their layers this often. For tests: no
    /// release promises it.
    #[cfg(feature = "hooks")]
    #[must_use]
    pub fn with_residues(self, bits: u32, saves_every: Duration) -> Self {
        Self { width: Width::Residue(bits.clamp(4, 64)), saves_every: Some(saves_every), ..self }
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
        let counts = match self.is_distinct {
            true => {
                distinct::count(&Self { is_distinct: false, ..self.clone() }, question, watcher)?
            }
            false => self.count_tours(question, watcher)?,
        };
        let tours = u64::try_from(counts.tours().total()).unwrap_or(u64::MAX);
        watcher.progress(Progress::new(1.0, tours));
        Ok(counts)
    }

    /// The same counts, divided as finely as this counter asks. The totals are checked.
    pub fn refine(&self, coarse: &Counts, watcher: &dyn Watcher) -> Result<Counts, Error> {
        let counts = self.count(coarse.question(), watcher)?;
        if counts.tours() == coarse.tours() { Ok(counts) } else { Err(Error::Inconsistent) }
    }

    fn count_tours(&self, question: &Question, watcher: &dyn Watcher) -> Result<Counts, Error> {
        let means = self.means(watcher);
        Ok(match choose(question, self.engine, self.by, means)? {
            Method::Settled(counts) => *counts,
            Method::Clued => clued::count(self, question, watcher)?,
            Method::Naive => {
                let (plan, tally) = naive::count(question, watcher)?;
                Counts::from_pairs(&plan, &tally)
            }
            Method::Walk(plan) => {
                Counts::from_pairs(&plan, &walk::count(&plan, self.lanes, watcher)?)
            }
            Method::Join(plan) => self.join(*plan, watcher)?,
            Method::Sweeping(sweeps) => self.sweep(sweeps, means)?.swap_remove(0),
        })
    }

    pub(super) fn sweep(&self, sweeps: Sweeps, means: Means) -> Result<Vec<Counts>, Error> {
        sweeps.run(means, self.open_scratch(None)?.as_ref())
    }

    pub(crate) fn open_scratch(&self, name: Option<u32>) -> Result<Option<Scratch>, Error> {
        self.scratch.as_deref().map(|parent| Scratch::open(parent, name)).transpose()
    }

    pub(crate) fn means<'a>(&self, watcher: &'a dyn Watcher) -> Means<'a> {
        let (bytes, has_scratch) = (watcher.cache_size(), self.scratch.is_some());
        Means {
            bytes,
            lanes: self.lanes,
            is_tiny: self.is_tiny,
            width: self.width,
            has_scratch,
            watcher,
        }
    }

    fn join(&self, mut plan: Plan, watcher: &dyn Watcher) -> Result<Counts, Error> {
        let wanted = tasks::wanted(plan.vertices());
        let tasks = join::split(&mut plan, wanted);
        let (tasks, tally) = (tasks.iter().collect(), Tally::new(&plan));
        join::Run { plan: &plan, tasks, tally: &tally, record: &|_, _| Ok(()) }.count(
            self.lanes,
            watcher.memory(),
            watcher,
        )?;
        Ok(Counts::from_pairs(&plan, &tally))
    }
}
