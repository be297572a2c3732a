//! Counts that can be resumed, and shared out.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use destrier::report::Grouped;
use destrier::{Checkpoint, Counter, Counts, Error, Question, Shard};

use super::exit::warn;
use super::resources::SearchFlags;
use super::watch::Watch;

#[derive(Args)]
pub(super) struct CheckpointFlags {
    /// Record finished work here; the same command again resumes from it
    #[arg(long, value_name = "FILE")]
    pub(super) checkpoint: Option<PathBuf>,
    /// Do only share I of N, for `merge` to add up
    #[arg(long, value_name = "I/N", requires = "checkpoint", conflicts_with = "output")]
    pub(super) shard: Option<Shard>,
}

/// A count with a checkpoint.
pub(super) struct Recorded<'a> {
    pub(super) path: &'a Path,
    pub(super) shard: Option<Shard>,
    pub(super) question: &'a Question,
    pub(super) counter: &'a Counter,
}

impl Recorded<'_> {
    /// The counts, unless this is a shard.
    pub(super) fn run(&self, search: &SearchFlags, watch: Watch) -> Result<Option<Counts>> {
        let (file, shard) = (self.path.display(), self.shard.unwrap_or(Shard::WHOLE));
        let mut is_open = false;
        let outcome = watch.over(|watch| {
            let checkpoint =
                Checkpoint::open(self.path, self.question, shard, self.counter, watch)?;
            is_open = true;
            self.introduce(&checkpoint, watch);
            checkpoint.run(watch)
        });
        match (&outcome, self.shard) {
            (Ok(_), Some(shard)) => {
                search.note(format_args!("shard {shard} is complete in {file}"))
            }
            (Err(Error::Inconsistent), _) => {
                search.note(format_args!("count again with a new file in place of {file}"))
            }
            (Err(_), _) if is_open => {
                search.note(format_args!("finished work is in {file}; the same command resumes"));
            }
            _ => {}
        }
        Ok(outcome?.filter(|_| self.shard.is_none()))
    }

    fn introduce(&self, checkpoint: &Checkpoint, watch: &Watch) {
        let (done, tasks, file) =
            (checkpoint.finished_tasks(), checkpoint.tasks(), self.path.display());
        if !checkpoint.is_locked() {
            watch.suspend(|| warn(format_args!("{file} cannot be locked here, so a second run on it would repeat this one's work, and spoil its scratch files")));
        }
        if checkpoint.lacks_rows() {
            watch.note(format_args!(
                "{file} has coarser rows, so these are counted after it, and not recorded"
            ));
        }
        if done > 0 {
            let [done, tasks] = [done, tasks].map(|count| Grouped(count as u64));
            watch.note(format_args!("resuming {file}: {done} of {tasks} tasks are done"));
        }
    }
}
