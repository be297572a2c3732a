//! Counts that can be resumed, and shared out.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use destrier::report::Grouped;
use destrier::{BigUint, Checkpoint, Counter, Counts, Engine, Error, Question, Shard};

use super::exit::warn;
use super::resources::SearchFlags;
use super::watch::Watch;

#[derive(Args)]
pub(super) struct CheckpointFlags {
    /// Record finished work here; the same command again resumes from it
    #[arg(long, value_name = "FILE")]
    pub(super) checkpoint: Option<PathBuf>,
    /// Do only share I of N, for `merge` to add up
    #[arg(long, value_name = "I/N", value_parser = read_shard, requires = "checkpoint", conflicts_with = "output")]
    pub(super) shard: Option<Shard>,
}

/// A count with a checkpoint.
pub(super) struct Recorded<'a> {
    pub(super) path: &'a Path,
    pub(super) shard: Option<Shard>,
    pub(super) question: &'a Question,
    pub(super) counter: &'a Counter,
    /// Whether the engine is left to the program.
    pub(super) is_auto: bool,
}

impl Recorded<'_> {
    /// What `plan` makes with the counter that suits a new file. On up to 64 squares, shards use
    /// `join` unless told otherwise: it runs in any memory, and they merge with those of any release.
    pub(super) fn plan<T>(&self, plan: impl Fn(&Counter) -> Result<T, Error>) -> Result<T, Error> {
        if !(self.is_auto && self.shard.is_none() && self.counter.prefers_sweep(self.question)) {
            return plan(self.counter);
        }
        match plan(&self.counter.clone().with_engine(Engine::Sweep)) {
            Err(Error::Memory { .. }) if self.question.board().require_exhaustive().is_ok() => {
                plan(self.counter)
            }
            outcome => outcome,
        }
    }

    /// The counts, unless this is a shard.
    pub(super) fn run(
        &self,
        search: &SearchFlags,
        watch: Watch,
    ) -> Result<Option<Counts<BigUint>>> {
        let (file, shard) = (self.path.display(), self.shard.unwrap_or(Shard::WHOLE));
        let mut is_open = false;
        let outcome = watch.over(|watch| {
            let checkpoint = self.plan(|counter| {
                Checkpoint::open_watched(self.path, self.question, shard, counter, watch)
            })?;
            is_open = true;
            self.introduce(&checkpoint, watch);
            checkpoint.run_exact(watch)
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
        } else if self.is_auto
            && checkpoint.engine() == Engine::Join
            && self.counter.prefers_sweep(self.question)
        {
            watch.note("this file uses join; new ones with --engine sweep should be far quicker");
        }
    }
}

fn read_shard(text: &str) -> Result<Shard, Error> {
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    let (number, of) = numbers.unwrap_or_default();
    Shard::new(number, of)
}
