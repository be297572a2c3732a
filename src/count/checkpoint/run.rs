//! Doing the tasks that a checkpoint has left.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::log::Log;
use super::plan::tally;
use super::{Journal, Shard};
use crate::count::{Counter, Counts, Rows, Tasks};
use crate::engine::join::{self, Task};
use crate::engine::plan::Plan as Pairs;
use crate::engine::sweep::{Bookmarks, Crossing, Moduli};
use crate::run::error::Error;
use crate::run::watch::{Progress, Watcher};

/// A layer can be saved only when it is finished, and this leaves two of ten minutes for that.
const SAVE_EVERY: Duration = Duration::from_secs(8 * 60);

/// Each way to run gives the counts if the journal is of the whole count.
pub(super) struct Run<'a> {
    pub(super) log: Log,
    pub(super) journal: &'a Journal,
    pub(super) counter: &'a Counter,
    pub(super) watcher: &'a dyn Watcher,
}

impl Run<'_> {
    pub(super) fn join(self, pairs: &Pairs, all: &[Task]) -> Result<Option<Counts>, Error> {
        let Self { log, journal, counter, watcher } = self;
        let (left, tally) = (journal.tasks_left(), tally(pairs, all, &journal.done));
        let shared = Mutex::new(log);
        let log = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let record = &|task: usize, paths: u128| log().record(left[task], &[paths]);
        let tasks = left.iter().map(|&index| &all[index]).collect();
        let run = join::Run { plan: pairs, tasks, tally: &tally, record };
        run.count(counter.lanes, watcher.memory(), watcher).and(log().sync())?;
        Ok((journal.shard == Shard::WHOLE).then(|| Counts::from_pairs(pairs, &tally)))
    }

    /// `tasks` are made again if they are needed and not given.
    pub(super) fn sweep(
        self,
        rows: &Rows,
        moduli: &Moduli,
        mut tasks: Option<Tasks>,
    ) -> Result<Option<Counts>, Error> {
        let Self { mut log, journal, counter, watcher } = self;
        let (left, mut done) = (journal.tasks_left(), journal.done.clone());
        let scratch = counter.open_scratch(Some(log.seal))?;
        for (turn, &task) in left.iter().enumerate() {
            let tasks = match &mut tasks {
                Some(tasks) => tasks,
                None => tasks.insert(Tasks::new(rows, Some(moduli), counter.means(watcher))?),
            };
            let every = counter.saves_every.unwrap_or(SAVE_EVERY);
            let bookmarks = scratch.as_ref().map(|scratch| Bookmarks::new(scratch, every));
            let crossing = Crossing {
                modulus: None,
                scratch: scratch.as_ref(),
                bookmarks: bookmarks.as_ref(),
            };
            let report = |part: f64| {
                watcher.progress(Progress::exact((turn as f64 + part) / left.len() as f64));
            };
            report(0.0);
            let residues =
                tasks.residues(moduli.list()[task], counter.means(watcher), crossing, &report)?;
            let residues =
                done.entry(task).or_insert(residues.into_iter().map(u128::from).collect());
            log.record(task, residues).and_then(|()| log.sync())?;
            bookmarks.into_iter().for_each(Bookmarks::finish);
        }
        // A run that was killed just after its last record has left its saved layers.
        scratch.iter().for_each(|scratch| Bookmarks::new(scratch, SAVE_EVERY).finish());
        watcher.progress(Progress::new(1.0, u64::MAX));
        (journal.shard == Shard::WHOLE).then(|| journal.plan.counts(&done)).transpose()
    }
}
