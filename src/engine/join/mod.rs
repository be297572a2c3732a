//! The `join` engine: backtracking over links instead of moves.
//!
//! Fragments of path grow wherever a link is forced, and finished subproblems are cached. The
//! same search, stopped at its first path, answers *is there one?*

mod cache;
mod descent;
mod direction;
mod first;
mod mirror;
mod pace;
mod split;
mod state;
mod weave;
mod worker;

pub(crate) use first::Finder;
pub(crate) use split::{Task, split};

use super::plan::Plan;
use super::tally::Tally;
use super::tasks;
use crate::graph::lanes::Lanes;
use crate::question::Kind;
use crate::run::error::Error;
use crate::run::memory;
use crate::run::watch::{Progress, Watcher};
use cache::Cache;
use descent::Shared;
use direction::Direction;
use mirror::Mirror;
use pace::Pace;
use weave::Weave;
use worker::Worker;

/// A run of some of a plan's tasks.
pub(crate) struct Run<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) tasks: Vec<&'a Task>,
    /// Takes the paths found. It may hold those of earlier runs.
    pub(crate) tally: &'a Tally,
    /// Hears of each task as it ends: its index in `tasks`, and its paths.
    pub(crate) record: &'a (dyn Fn(usize, u128) -> Result<(), Error> + Sync),
}

impl Run<'_> {
    pub(crate) fn count(
        self,
        lanes: Lanes,
        cache_size: Option<u64>,
        watcher: &dyn Watcher,
    ) -> Result<(), Error> {
        let plan = self.plan;
        let direction = &Direction::new(plan.layout(), plan.cells());
        let cache = &Cache::new(memory::cache_size(cache_size))
            .map_err(|_| Error::memory("the count", None))?;
        // With free ends the images of a state belong to other pairs, and folding gains nothing.
        let mirror = Mirror::of(direction.layout(), direction.set(plan.cells()))
            .filter(|_| plan.question().kind() == Kind::Closed);
        let weave = &Weave::new(direction.layout());
        let shared = Shared { layout: direction.layout(), weave, cache, mirror: mirror.as_ref() };
        let (run, pace) = (&self, &Pace::new(plan, direction, &self.tasks));
        tasks::run(self.tasks.len(), |number, queue| {
            lanes.run(Worker { run, direction, shared, pace, queue, watcher, number })
        })?;
        watcher.progress(Progress::new(1.0, self.tally.tours()));
        Ok(())
    }
}
