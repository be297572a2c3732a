//! Counting: the choice of engine, and its run.

use num_bigint::BigUint;

use super::Counts;
use crate::error::Error;
use crate::lanes::Lanes;
use crate::question::Question;
use crate::search::plan::Plan;
use crate::search::tally::Tally;
use crate::search::{join, naive, tasks, walk};
use crate::watch::{Progress, Watcher};

/// How finely a count is divided. Finer ones can take longer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum By {
    /// Not at all: the totals.
    Board,
    /// By the start.
    #[default]
    Start,
    /// By the start and the end.
    Ends,
}

/// A way to count. All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever of `Walk` and `Join` should be faster.
    #[default]
    Auto,
    /// Move-by-move backtracking with pruning, in vector lanes. It needs little memory.
    Walk,
    /// Backtracking over links, with a cache. It is far faster on large and on narrow boards.
    Join,
    /// Plain backtracking, with no pruning and no symmetry: the judge of the others.
    Naive,
}

/// Counts tours, on the current rayon pool.
///
/// ```
/// use destrier::{Board, Counter, Kind, Question, Unwatched};
///
/// let closed = Question::new(Board::new(5, 6)?).with_kind(Kind::Closed);
/// assert_eq!(Counter::new().count(&closed, &Unwatched)?.cycles(), Some(8));
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Counter {
    engine: Engine,
    pub(crate) lanes: Lanes,
    pub(crate) cache_size: Option<u64>,
    pub(crate) by: By,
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
    #[doc(hidden)]
    #[must_use]
    pub fn with_lanes(self, lanes: Lanes) -> Self {
        Self { lanes, ..self }
    }

    /// Caps the cache of [`Engine::Join`] at this many bytes, in place of three quarters of the
    /// free memory. The cache grows only as it fills, and a small one is only slower.
    #[must_use]
    pub fn with_cache_size(self, bytes: u64) -> Self {
        Self { cache_size: Some(bytes), ..self }
    }

    /// Makes sure of [`Counts::by_ends`], which for closed tours alone takes a longer search.
    #[must_use]
    pub fn with_ends(self) -> Self {
        self.by(By::Ends)
    }

    /// Divides the count at least this finely.
    #[must_use]
    pub fn by(self, by: By) -> Self {
        Self { by, ..self }
    }

    /// Counts the tours. If they are too many for 64 bits, that is [`Error::Overflow`].
    pub fn count(&self, question: &Question, watcher: &dyn Watcher) -> Result<Counts, Error> {
        self.count_exact(question, watcher)?.narrow()
    }

    /// Counts the tours, however many they are.
    pub fn count_exact(
        &self,
        question: &Question,
        watcher: &dyn Watcher,
    ) -> Result<Counts<BigUint>, Error> {
        let (plan, tally) = match self.engine {
            Engine::Naive => naive::count(question, watcher)?,
            _ => self.count_pairs(Plan::new(question, self.by == By::Ends)?, watcher)?,
        };
        watcher.progress(Progress::new(1.0, tally.tours()));
        Ok(Counts::from_pairs(&plan, &tally))
    }

    fn count_pairs(&self, mut plan: Plan, watcher: &dyn Watcher) -> Result<(Plan, Tally), Error> {
        if self.engine == Engine::Walk || (self.engine == Engine::Auto && suits_walk(&plan)) {
            let tally = walk::count(&plan, self.lanes, watcher)?;
            return Ok((plan, tally));
        }
        let wanted = tasks::wanted(plan.cells());
        let tasks = join::split(&mut plan, wanted);
        let (tasks, tally) = (tasks.iter().collect(), Tally::new(&plan));
        join::Run { plan: &plan, tasks, tally: &tally, record: &|_, _| Ok(()) }.count(
            self.lanes,
            self.cache_size,
            watcher,
        )?;
        Ok((plan, tally))
    }
}

/// The walk's work grows with the paths, and so with the links. The cache of `join` starts to pay
/// at about 80 of them, and sooner on a narrow board, where states meet more often.
fn suits_walk(plan: &Plan) -> bool {
    let (layout, cells) = (plan.layout(), plan.cells());
    let is_narrow = layout.board().rows().min(layout.board().cols()) < 5;
    layout.board().is_flat_knight()
        && layout.links(cells) <= 80
        && cells.len() <= if is_narrow { 32 } else { 36 }
}
