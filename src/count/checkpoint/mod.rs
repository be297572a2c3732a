//! Counts that record their work as they go, so that they can be resumed, or shared out and merged.

mod file;
mod journal;
mod shard;
mod text;

pub use shard::Shard;

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use itertools::Itertools;
use parking_lot::Mutex;

use super::choice::{Method, choose};
use super::counter::Counter;
use super::counts::Counts;
use super::distinct;
use super::folds::Folds;
use super::forecast::{Engine, Forecast};
use super::rows::{By, Rows};
use super::sweeps::Record;
use crate::engine::links::{Task, TaskCounter};
use crate::engine::plan::Plan as Pairs;
use crate::engine::sweep::fold::Halt;
use crate::engine::sweep::{Bookmarks, Crossing, Means, Moduli, Width};
use crate::engine::tasks;
use crate::question::Question;
use crate::run::error::{Error, invalid};
use crate::run::watch::{Progress, Watcher};
use file::{LIMIT, Log, refusal};
use journal::{Done, Journal, Plan};

/// A layer can be saved only when it is finished, and this leaves two of ten minutes for that.
const SAVE_EVERY: Duration = Duration::from_secs(8 * 60);

/// Each fold has at least so many tasks, and so many for each shard.
const PARTS: usize = 128;
const PARTS_PER_SHARD: usize = 8;

/// On a board of up to so many squares, closed tours cost no more by start than in total.
const MOST_FREE_STARTS: usize = 4096;

/// A count, or one [`Shard`] of it, that is recorded in a file and can be resumed from there. The
/// file is locked while this value lives.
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
    /// What a new plan was made from.
    method: Option<Method>,
}

impl Checkpoint {
    /// Creates the file, or takes up the plan and the work in it. One that is damaged, in use, or
    /// made for another question, shard or engine is refused, and left as it was.
    pub fn open(
        path: impl AsRef<Path>,
        question: &Question,
        shard: Shard,
        counter: &Counter,
        watcher: &dyn Watcher,
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let (fresh, method) =
            plan(path, question, shard, counter, counter.means(watcher)?)?.unzip();
        let mut is_found = false;
        let (log, journal) = Log::open(path, fresh, |found| {
            is_found = true;
            require_serves(path, found, question, shard, counter)
        })?;
        // Another process may have written another plan in the meantime.
        let method = method.flatten().filter(|_| !is_found);
        Ok(Self { log, journal, counter: counter.clone(), method })
    }

    /// What opening and running this checkpoint would take: the tasks that its shard has left, by
    /// the file's own plan if it has one. Nothing is written.
    pub fn forecast(
        path: impl AsRef<Path>,
        question: &Question,
        shard: Shard,
        counter: &Counter,
        watcher: &dyn Watcher,
    ) -> Result<Forecast, Error> {
        let (path, means) = (path.as_ref(), counter.means(watcher)?);
        let (journal, method) = plan(path, question, shard, counter, means)?.unzip();
        let journal = journal.map_or_else(|| file::load(path), Ok)?;
        require_serves(path, &journal, question, shard, counter)?;
        let left = journal.tasks_left().len();
        let mut forecast = match &journal.plan {
            Plan::Sweep(rows, moduli) if left > 0 => {
                match resumed(method.flatten(), rows, moduli, means)? {
                    Method::Sweep(sweeps) => sweeps.round.times(left),
                    method => method.forecast(means),
                }
            }
            Plan::Fold(folds) => folds.forecast(&journal.tasks_left(), means),
            Plan::Sweep(..) => Forecast::unknown(Engine::Sweep),
            Plan::Join(..) => Forecast::unknown(Engine::Auto),
        };
        if !counter.is_distinct && journal.lacks_rows(counter) {
            forecast = forecast.plus(counter.forecast(slice::from_ref(question), watcher)?);
        }
        Ok(Forecast { tasks: Some(journal.plan.tasks()), ..forecast })
    }

    /// Whether the file has coarser rows than were asked for. Those are counted once it is
    /// finished, and are not recorded.
    pub fn lacks_rows(&self) -> bool {
        self.journal.lacks_rows(&self.counter)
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
        let Self { log, journal, counter, method } = self;
        let run = Run { log, journal: &journal, counter: &counter, watcher };
        let done = match &journal.plan {
            Plan::Join(pairs, all) => run.join(pairs, all)?,
            Plan::Sweep(rows, moduli) => run.sweep(rows, moduli, method)?,
            Plan::Fold(folds) => run.fold(folds)?,
        };
        if journal.shard != Shard::WHOLE {
            return Ok(None);
        }
        let counts = journal.plan.counts(&done)?;
        Ok(Some(if journal.lacks_rows(&counter) {
            counter.refine(&counts, watcher)?
        } else {
            counts
        }))
    }
}

impl Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("log", &self.log).finish_non_exhaustive()
    }
}

/// The journal of a new file, unless the file has a plan already. Residues come with their method.
fn plan(
    path: &Path,
    question: &Question,
    shard: Shard,
    counter: &Counter,
    means: Means,
) -> Result<Option<(Journal, Option<Method>)>, Error> {
    if question.clues().is_some() || counter.is_distinct && !distinct::is_whole(question) {
        return Err(invalid!(
            "a checkpoint cannot hold a count with clues, or of distinct tours with a start or an end"
        ));
    } else if matches!(counter.engine, Engine::Walk | Engine::Naive) {
        return Err(invalid!("--checkpoint uses the sweep: leave out --engine"));
    } else if file::has_plan(path)? {
        return Ok(None);
    }
    let has_free_starts =
        Pairs::can_pivot(question) && question.board().square_count() <= MOST_FREE_STARTS;
    let by = counter.recorded_rows();
    let rows = Rows::new(question, if has_free_starts { by.max(By::Start) } else { by });
    let record = if shard == Shard::WHOLE { Record::Whole } else { Record::Shard };
    let method = choose(&rows, counter.engine, record, means)?;
    let moduli = match method {
        Method::Fold(folds) => {
            let each = PARTS_PER_SHARD * shard.of() as usize / folds.folds.len();
            let plan = Plan::Fold(folds.split(|_| each.max(PARTS)).into());
            return Ok(Some((Journal::new(plan, shard), None)));
        }
        Method::Sweep(ref sweeps) => sweeps.moduli.clone(),
        // What needs no search has one tour at most.
        _ => Moduli::new(Width::NARROWEST, 1),
    };
    let moduli = moduli.expect("a recorded sweep has residues");
    // Half is left for the header, and for records that two runs both write.
    let own_tasks = moduli.list().len().div_ceil(shard.of() as usize);
    if own_tasks * rows.len() > LIMIT / 2 / " 18446744073709551615".len() {
        return Err(refusal(path, "could not hold so many rows; it could with --by board"));
    }
    Ok(Some((Journal::new(Plan::Sweep(rows.into(), moduli), shard), Some(method))))
}

/// The method for the tasks of a sweep: the one that they were just made from, or one that suits them.
fn resumed(
    method: Option<Method>,
    rows: &Rows,
    moduli: &Moduli,
    means: Means,
) -> Result<Method, Error> {
    method.map_or_else(|| choose(rows, Engine::Sweep, Record::Begun(moduli.width()), means), Ok)
}

/// Refuses a journal that does not answer what is wanted, in the way that it is wanted.
fn require_serves(
    path: &Path,
    journal: &Journal,
    question: &Question,
    shard: Shard,
    counter: &Counter,
) -> Result<(), Error> {
    let (plan, is_join) = (&journal.plan, matches!(journal.plan, Plan::Join(..)));
    let problem = if plan.question() != question {
        let mut lines = text::question_lines(plan.question());
        lines[0] = format!("board {}", plan.question().board());
        format!("belongs to another question ({});", lines.join(", "))
    } else if journal.shard != shard {
        format!("holds shard {}, not {shard};", journal.shard)
    } else if !plan.by().serves(counter.recorded_rows()) && (shard != Shard::WHOLE || is_join) {
        format!("counts the tours by {}, not by {};", plan.by(), counter.by)
    } else if is_join && counter.engine != Engine::Auto {
        format!("holds tasks of join, not of {}; leave out --engine, or", counter.engine)
    } else {
        return Ok(());
    };
    Err(refusal(path, format!("{problem} name another file")))
}

/// Each way to do the tasks that are left gives the numbers of all that are then finished.
struct Run<'a> {
    log: Log,
    journal: &'a Journal,
    counter: &'a Counter,
    watcher: &'a dyn Watcher,
}

impl Run<'_> {
    fn join(self, pairs: &Pairs, all: &[Task]) -> Result<Done, Error> {
        let Self { log, journal, watcher, .. } = self;
        let (left, shared) = (journal.tasks_left(), Mutex::new((log, journal.done.clone())));
        let (own, bytes) = (journal.own_tasks().count(), watcher.cache_size());
        let outcome = tasks::run(left.len(), |queue| {
            let mut counter =
                TaskCounter::new(pairs, bytes / rayon::current_num_threads(), watcher);
            while let Some(task) = queue.take().map(|turn| left[turn]) {
                let paths = counter.paths(&all[task])?;
                let (log, done) = &mut *shared.lock();
                log.record(task, done.entry(task).or_insert(vec![paths]))?;
                watcher.progress(Progress::new(done.len() as f64 / own as f64, u64::MAX));
            }
            Ok(())
        });
        let (mut log, done) = shared.into_inner();
        outcome.and(log.sync()).map(|()| done)
    }

    fn fold(self, folds: &Folds) -> Result<Done, Error> {
        let Self { mut log, journal, counter, watcher } = self;
        let (left, mut done, means) =
            (journal.tasks_left(), journal.done.clone(), counter.means(watcher)?);
        if !left.is_empty() && !folds.fits(means) {
            return Err(folds.refusal(means));
        }
        let record =
            &mut |task: usize, number| log.record(task, done.entry(task).or_insert(vec![number]));
        let scratch = counter.open_scratch(None)?;
        let outcome =
            folds.run(&left, means, scratch.as_ref(), record).map_err(|halt| match halt {
                Halt::Full => folds.refusal(means),
                Halt::Overflow => Error::OutOfReach(
                    "the counts outgrew this checkpoint's tasks: count without --checkpoint"
                        .to_owned(),
                ),
                Halt::Failed(error) => error,
            });
        outcome.and(log.sync())?;
        watcher.progress(Progress::new(1.0, u64::MAX));
        Ok(done)
    }

    fn sweep(
        self,
        rows: &Rows,
        moduli: &Moduli,
        mut method: Option<Method>,
    ) -> Result<Done, Error> {
        let Self { mut log, journal, counter, watcher } = self;
        let (left, mut done) = (journal.tasks_left(), journal.done.clone());
        let (scratch, share) = (counter.open_scratch(Some(log.seal))?, 1.0 / left.len() as f64);
        let every = counter.saves_every.unwrap_or(SAVE_EVERY);
        let bookmarks = || scratch.as_ref().map(|scratch| Bookmarks::new(scratch, every));
        for (turn, &task) in left.iter().enumerate() {
            let part = watcher.part(turn as f64 * share..(turn + 1) as f64 * share);
            let (means, modulus, bookmarks) =
                (counter.means(&part)?, moduli.list()[task], bookmarks());
            let crossing = Crossing {
                modulus: None,
                scratch: scratch.as_ref(),
                bookmarks: bookmarks.as_ref(),
            };
            let residues = match resumed(method.take(), rows, moduli, means)? {
                Method::Sweep(mut sweeps) => {
                    let residues = sweeps.residues(modulus, means, crossing)?;
                    method = Some(Method::Sweep(sweeps));
                    residues
                }
                settled => rows.residues(&counter.run(settled, rows, means)?, modulus),
            };
            log.record(
                task,
                done.entry(task).or_insert(residues.into_iter().map_into().collect()),
            )?;
            log.sync()?;
            bookmarks.into_iter().for_each(Bookmarks::finish);
        }
        // A run that was killed just after its last record has left its saved layers.
        bookmarks().into_iter().for_each(Bookmarks::finish);
        watcher.progress(Progress::new(1.0, u64::MAX));
        Ok(done)
    }
}

/// The counts held by the files of every shard of one count. It checks that they share one plan,
/// and that each of its tasks is there exactly once.
pub fn merge(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Counts, Error> {
    let mut paths = paths.into_iter().map(|path| path.as_ref().to_owned());
    let first_path = paths.next().ok_or_else(|| invalid!("no file is given"))?;
    let first = file::load(&first_path)?;
    let mut all = BTreeMap::new();
    let (mut given, mut gaps): (BTreeMap<u32, PathBuf>, Vec<String>) = Default::default();
    let mut add = |path: &Path, journal: &Journal| {
        let (shard, done, tasks) = (journal.shard, journal.done.len(), journal.own_tasks().count());
        if (&journal.plan, &journal.owners, shard.of())
            != (&first.plan, &first.owners, first.shard.of())
        {
            return Err(refusal(path, format!("has another plan than {}", first_path.display())));
        } else if let Some(other) = given.insert(shard.number(), path.to_owned()) {
            return Err(refusal(path, format!("holds shard {shard}, as {} does", other.display())));
        } else if done < tasks {
            let path = path.display();
            gaps.push(format!("shard {shard} in {path} is unfinished ({done} of {tasks} tasks)"));
        }
        all.extend(journal.done.clone());
        Ok(())
    };
    add(&first_path, &first)?;
    paths.try_for_each(|path| add(&path, &file::load(&path)?))?;
    let of = first.shard.of();
    let missing: Vec<String> =
        (1..=of).filter(|n| !given.contains_key(n)).map(|n| n.to_string()).collect();
    match &missing[..] {
        [] => {}
        [one] => gaps.push(format!("shard {one}/{of} is missing")),
        several => gaps.push(format!("shards {} of {of} are missing", several.join(", "))),
    }
    if gaps.is_empty() {
        first.plan.counts(&all)
    } else {
        Err(invalid!("the count is not complete: {}", gaps.join("; ")))
    }
}
