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

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::choice::{Method, choose, is_settled};
use super::counter::Counter;
use super::counts::Counts;
use super::distinct;
use super::folds::Folds;
use super::forecast::{Engine, Forecast};
use super::rows::{By, Rows};
use super::sweeps::Sweeps;
use crate::engine::links::{Task, TaskCounter};
use crate::engine::plan::Plan as Pairs;
use crate::engine::sweep::{Bookmarks, Fold, Means, Moduli, Pass};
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

/// A board whose counts have more bits than this is long. Most of its work then comes before the
/// first split, and residues make better tasks than parts.
const LONG_BITS: f64 = 104.0;

/// Parts are the tasks of a count that should take these seconds at the least. Each start then
/// takes a fold of its own, which only a wide board makes up for.
const PARTED_SECONDS: f64 = 0.005;
const PARTED_STARTS_SECONDS: f64 = 3.0;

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
        let fresh = plan(path, question, shard, counter, counter.means(watcher)?)?;
        let (log, journal) =
            Log::open(path, fresh, |found| require_serves(path, found, question, shard, counter))?;
        Ok(Self { log, journal, counter: counter.clone() })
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
        let journal = plan(path, question, shard, counter, means)?;
        let journal = journal.map_or_else(|| file::load(path), Ok)?;
        require_serves(path, &journal, question, shard, counter)?;
        let left = journal.tasks_left().len();
        let mut forecast = match &journal.plan {
            Plan::Sweep(rows, _) if left > 0 => match for_residues(rows, means)? {
                (Method::Sweep(sweeps), true) => sweeps.round_forecast(means)?.times(left),
                (method, _) => method.forecast(means)?,
            },
            Plan::Fold(folds) => folds.forecast(&journal.tasks_left(), false, means)?,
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
        let Self { log, journal, counter } = self;
        let run = Run { log, journal: &journal, counter: &counter, watcher };
        let done = match &journal.plan {
            Plan::Join(pairs, all) => run.join(pairs, all)?,
            Plan::Sweep(rows, moduli) => run.sweep(rows, moduli)?,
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

/// The journal of a new file, unless the file has a plan already.
fn plan(
    path: &Path,
    question: &Question,
    shard: Shard,
    counter: &Counter,
    means: Means,
) -> Result<Option<Journal>, Error> {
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
    if let Some(folds) = parted(&rows, means) {
        require_room(&folds, means)?;
        let each = PARTS_PER_SHARD * shard.of() as usize / folds.folds.len();
        return Ok(Some(Journal::new(Plan::Fold(folds.split(|_| each.max(PARTS)).into()), shard)));
    }
    let moduli = match for_residues(&rows, means)?.0 {
        Method::Sweep(_) => rows.moduli(means)?,
        // What needs no search has one tour at most.
        _ => Moduli::new(Moduli::BITS, 1).expect("there are two such moduli"),
    };
    // Half is left for the header, and for records that two runs both write.
    let own_tasks = moduli.list().len().div_ceil(shard.of() as usize);
    if own_tasks * rows.len() > LIMIT / 2 / " 18446744073709551615".len() {
        return Err(refusal(path, "could not hold so many rows; it could with --by board"));
    }
    Ok(Some(Journal::new(Plan::Sweep(rows.into(), moduli), shard)))
}

/// The folds of some rows, if their parts make good tasks. That depends on the rows alone.
fn parted(rows: &Rows, means: Means) -> Option<Folds> {
    let question = &rows.question;
    let has_starts =
        rows.by == By::Start && !Pairs::can_pivot(question) || question.has_chosen_starts();
    let least = if has_starts && question.starts().nth(1).is_some() {
        PARTED_STARTS_SECONDS
    } else {
        PARTED_SECONDS
    };
    let is_wide = || {
        Sweeps::rough_seconds(rows).is_some_and(|seconds| seconds > least)
            && rows.likely_bits() <= LONG_BITS
    };
    let is_parted = means.residues.is_none()
        && means.cuts.unwrap_or_else(is_wide)
        && !is_settled(question, means.watcher);
    is_parted
        .then(|| Folds::untraced(rows, means))?
        .filter(|folds| folds.folds.iter().all(Fold::has_parts))
}

fn require_room(folds: &Folds, means: Means) -> Result<(), Error> {
    if folds.fits(false, means)? { Ok(()) } else { Err(folds.refusal(folds.need(false), means)) }
}

/// The method that finds the residues of some rows, and whether it takes a round for each. Short
/// counts are no larger than their residues, so one count in full gives them all.
fn for_residues(rows: &Rows, means: Means) -> Result<(Method, bool), Error> {
    let residues = means.residues.or_else(|| {
        (rows.held().is_ok() && rows.likely_bits() > LONG_BITS).then_some(Moduli::BITS)
    });
    Ok((choose(rows, Engine::Sweep, Means { residues, ..means })?, residues.is_some()))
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
                log.record(task, done.entry(task).or_insert(vec![paths.into()]))?;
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
        if !left.is_empty() {
            require_room(folds, means)?;
        }
        let record =
            &mut |task: usize, number| log.record(task, done.entry(task).or_insert(vec![number]));
        let scratch = counter.open_scratch(None)?;
        let outcome =
            folds.run(&left, means, Pass { scratch: scratch.as_ref(), ..Pass::default() }, record);
        outcome.and(log.sync())?;
        watcher.progress(Progress::new(1.0, u64::MAX));
        Ok(done)
    }

    fn sweep(self, rows: &Rows, moduli: &Moduli) -> Result<Done, Error> {
        let Self { mut log, journal, counter, watcher } = self;
        let (left, mut done) = (journal.tasks_left(), journal.done.clone());
        let (scratch, share) = (counter.open_scratch(Some(log.seal))?, 1.0 / left.len() as f64);
        let every = counter.saves_every.unwrap_or(SAVE_EVERY);
        let bookmarks = || scratch.as_ref().map(|scratch| Bookmarks::new(scratch, every));
        let mut record = |task: usize, residues: Vec<u64>| {
            log.record(
                task,
                done.entry(task).or_insert(residues.into_iter().map(BigUint::from).collect()),
            )?;
            log.sync()
        };
        let means = counter.means(watcher)?;
        match (!left.is_empty()).then(|| for_residues(rows, means)).transpose()? {
            None => {}
            Some((Method::Sweep(sweeps), true)) => {
                for (turn, &task) in left.iter().enumerate() {
                    let watcher = &watcher.part(turn as f64 * share..(turn + 1) as f64 * share);
                    let bookmarks = bookmarks();
                    let pass = Pass {
                        modulus: None,
                        scratch: scratch.as_ref(),
                        bookmarks: bookmarks.as_ref(),
                    };
                    record(
                        task,
                        sweeps.residues(moduli.list()[task], Means { watcher, ..means }, pass)?,
                    )?;
                    bookmarks.into_iter().for_each(Bookmarks::finish);
                }
            }
            Some((method, _)) => {
                let counts = counter.run(method, rows, means)?;
                left.iter().try_for_each(|&task| {
                    record(task, rows.residues(&counts, moduli.list()[task]))
                })?;
            }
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
