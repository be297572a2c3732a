//! A count that records its work as it goes.

use std::fmt::{self, Debug};
use std::path::Path;

use super::log::Log;
use super::plan::Plan;
use super::run::Run;
use super::{Journal, LIMIT, ROWS, Shard, refusal, write};
use crate::count::{By, Counter, Counts, Engine, Forecast, Rows, Tasks};
use crate::engine::plan::Plan as Pairs;
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// A count, or one [`Shard`] of it, that is recorded in a file and can be resumed from there. The
/// file is locked while this value lives.
///
/// A new file uses [`Engine::Sweep`] if the counter names it, or if it is [`Engine::Auto`] and the
/// board has more than 64 squares. Any other uses [`Engine::Join`].
///
/// ```
/// use destrier::{Board, Checkpoint, Counter, Question, Shard, Unwatched};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let question = Question::new(Board::new(5, 5)?);
/// let files = [1, 2].map(|number| folder.path().join(format!("shard-{number}")));
/// for (file, number) in files.iter().zip(1..) {
///     Checkpoint::open(file, &question, Shard::new(number, 2)?, &Counter::new(), &Unwatched)?.run(&Unwatched)?;
/// }
/// assert_eq!(*destrier::merge(&files)?.tours().total(), 1728_u32.into());
/// # Ok::<(), destrier::Error>(())
/// ```
pub struct Checkpoint {
    log: Log,
    journal: Journal,
    counter: Counter,
    /// The schedules that a new plan was made from.
    tasks: Option<Tasks>,
}

impl Checkpoint {
    /// Creates the file, or takes up the plan and the work in it. One that is damaged, in use, or
    /// made for another question or shard is refused, and left as it was.
    /// Planning a wide sweep can take minutes, and `watcher` can stop it.
    pub fn open(
        path: impl AsRef<Path>,
        question: &Question,
        shard: Shard,
        counter: &Counter,
        watcher: &dyn Watcher,
    ) -> Result<Self, Error> {
        let (path, rows) = (path.as_ref(), sweep_rows(question, counter)?);
        let (plan, tasks) = match rows {
            _ if Log::has_plan(path)? => (None, None),
            None => (Some(Plan::of_join(question, counter.by, shard)?), None),
            Some(rows) => {
                let tasks = Tasks::new(&rows, None, counter.means(watcher))?;
                let own_tasks = tasks.moduli.list().len().div_ceil(shard.of() as usize);
                // Half is left for the header, and for records that two runs both write.
                if own_tasks * rows.len() * " 18446744073709551615".len() > LIMIT / 2 {
                    return Err(refusal(path, "could not hold so many rows; use more shards"));
                }
                (Some(Plan::Sweep(rows.into(), tasks.moduli.clone())), Some(tasks))
            }
        };
        let fresh = plan.map(|plan| Journal::new(plan, shard));
        let (log, journal) =
            Log::open(path, fresh, |found| found.check_serves(question, counter.by, shard))?;
        // Another process may have written another plan in the meantime.
        let tasks = tasks.filter(|tasks| match &journal.plan {
            Plan::Sweep(rows, moduli) => (&tasks.rows, &tasks.moduli) == (rows, moduli),
            Plan::Join(..) => false,
        });
        Ok(Self { log, journal, counter: counter.clone(), tasks })
    }

    /// What a new checkpoint of this question would take, in all its shards together.
    pub fn forecast(
        _path: impl AsRef<Path>,
        question: &Question,
        _shard: Shard,
        counter: &Counter,
        watcher: &dyn Watcher,
    ) -> Result<Forecast, Error> {
        let means = counter.means(watcher);
        match sweep_rows(question, counter)? {
            Some(rows) => Ok(Tasks::new(&rows, None, means)?.forecast(means)),
            None => question.board().require_exhaustive().map(|()| Forecast::unknown(Engine::Join)),
        }
    }

    /// The engine that the file's plan is for.
    pub fn engine(&self) -> Engine {
        match self.journal.plan {
            Plan::Join(..) => Engine::Join,
            Plan::Sweep(..) => Engine::Sweep,
        }
    }

    /// Whether the file has coarser rows than were asked for. Those are counted once it is
    /// finished, and are not recorded.
    pub fn lacks_rows(&self) -> bool {
        self.journal.plan.by() < self.counter.by
    }

    /// False if the file system has no locks, so that another process could be doing the same work.
    pub fn is_locked(&self) -> bool {
        self.log.is_locked
    }

    /// How many tasks this shard has.
    pub fn tasks(&self) -> usize {
        self.journal.own_tasks().count()
    }

    /// How many of them the file records as finished.
    pub fn finished_tasks(&self) -> usize {
        self.journal.done.len()
    }

    /// Does the tasks that are left, on the current rayon pool. Only [`Shard::WHOLE`] has counts.
    pub fn run(self, watcher: &dyn Watcher) -> Result<Option<Counts>, Error> {
        let Self { log, journal, counter, tasks } = self;
        let run = Run { log, journal: &journal, counter: &counter, watcher };
        let counts = match &journal.plan {
            Plan::Join(pairs, all) => run.join(pairs, all),
            Plan::Sweep(rows, moduli) => run.sweep(rows, moduli, tasks),
        };
        match counts? {
            Some(coarse) if journal.plan.by() < counter.by => {
                counter.refine(&coarse, watcher).map(Some)
            }
            counts => Ok(counts),
        }
    }
}

impl Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("log", &self.log).finish_non_exhaustive()
    }
}

/// The rows of a new plan, if it is one for the sweep.
fn sweep_rows(question: &Question, counter: &Counter) -> Result<Option<Rows>, Error> {
    /// On a board of up to so many squares, closed tours cost no more by start than in total.
    const MOST_FREE_STARTS: usize = 4096;
    let board = question.board();
    if question.clues().is_some() || counter.is_distinct {
        let problem =
            "a checkpoint cannot hold a count with clues, or of distinct tours".to_owned();
        return Err(Error::OutOfReach(problem));
    }
    let has_free_starts = Pairs::can_pivot(question) && board.square_count() <= MOST_FREE_STARTS;
    let by = if has_free_starts { counter.by.max(By::Start) } else { counter.by };
    let is_swept = counter.engine == Engine::Sweep
        || counter.engine == Engine::Auto && board.require_exhaustive().is_err();
    Ok(is_swept.then(|| Rows { question: question.clone(), by }))
}

impl Journal {
    /// Whether this journal answers what is wanted, by whatever plan.
    fn check_serves(&self, question: &Question, by: By, shard: Shard) -> Result<(), String> {
        let word = |by: By| ROWS.iter().find(|(own, _)| *own == by).map_or("", |(_, word)| word);
        if self.plan.question() != question {
            let question = write::question_lines(self.plan.question()).join(", ");
            Err(format!("belongs to another question ({question}); name another file"))
        } else if self.shard != shard {
            Err(format!("holds shard {}, not {shard}; name another file", self.shard))
        } else if self.plan.by() < by
            && (shard != Shard::WHOLE || matches!(self.plan, Plan::Join(..)))
        {
            let [held, wanted] = [self.plan.by(), by].map(word);
            Err(format!("counts the tours by {held}, not by {wanted}; name another file"))
        } else {
            Ok(())
        }
    }
}
