//! The `join` engine: backtracking over links instead of moves.
//!
//! Fragments of path grow wherever a link is forced, and finished subproblems are cached. The
//! same search, stopped at its first path, answers *is there one?*

mod cache;
mod descent;
mod finder;
mod pace;
mod split;
mod state;

pub(crate) use finder::Finder;
pub(crate) use split::{Task, split};

use super::plan::Plan;
use super::tally::{Found, Tally};
use super::tasks::{self, Queue};
use crate::graph::lanes::{Kernel, Lanes, Sieve};
use crate::graph::order::lines::{Direction, Weave};
use crate::question::Kind;
use crate::run::error::Error;
use crate::run::watch::{Progress, Watcher};
use cache::Cache;
use descent::{Descent, Shared};
use pace::Pace;
use state::Mirror;

/// The descents of one thread.
const DESCENTS: usize = 3;

/// Turns of each descent between two looks at the watcher.
const POLL: usize = 1 << 11;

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
        cache_bytes: usize,
        watcher: &dyn Watcher,
    ) -> Result<(), Error> {
        let plan = self.plan;
        let direction = &Direction::new(plan.layout(), plan.vertices());
        let layout = &direction.layout;
        let cache = &Cache::new(cache_bytes).map_err(|_| Error::memory("the count", None))?;
        // With free ends the images of a state belong to other pairs, and folding gains nothing.
        let mirror = Mirror::of(layout, direction.inward.set(plan.vertices()))
            .filter(|_| plan.question().kind() == Kind::Closed);
        let weave = &Weave::new(layout);
        let shared = Shared { layout, weave, cache, mirror: mirror.as_ref() };
        let (run, pace) = (&self, &Pace::new(plan, direction, &self.tasks));
        tasks::run(self.tasks.len(), |number, queue| {
            lanes.run(Worker { run, direction, shared, pace, queue, watcher, number })
        })?;
        watcher.progress(Progress::new(1.0, self.tally.tours()));
        Ok(())
    }
}

/// One thread of a count. It takes turns between a few descents, so that one computes while the
/// cache lines of another arrive.
#[derive(Clone, Copy)]
struct Worker<'a> {
    run: &'a Run<'a>,
    direction: &'a Direction,
    shared: Shared<'a>,
    pace: &'a Pace,
    queue: &'a Queue,
    watcher: &'a dyn Watcher,
    /// Its place among the workers.
    number: usize,
}

impl Kernel for Worker<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run(self, _: impl Sieve) -> Result<(), Error> {
        // Each descent, with the index of its task.
        let mut busy: Vec<(Descent, usize)> = Vec::new();
        for number in (DESCENTS * self.number..).take(DESCENTS) {
            let mut descent = Descent::new(self.shared.layout, number);
            busy.extend(self.assign(&mut descent)?.map(|task| (descent, task)));
        }
        while !busy.is_empty() {
            let (mut turn, mut turns) = (0, 0);
            while turns < POLL * DESCENTS && !busy.is_empty() {
                turn = if turn + 1 < busy.len() { turn + 1 } else { 0 };
                turns += 1;
                let (descent, task) = &mut busy[turn];
                if let Some(found) = descent.advance(self.shared) {
                    self.finish(*task, found)?;
                    match self.assign(descent)? {
                        Some(next) => *task = next,
                        None => drop(busy.swap_remove(turn)),
                    }
                }
            }
            self.shared.cache.grow_after(turns, self.watcher)?;
            busy.iter().for_each(|(descent, task)| self.pace.advance(*task, descent.share()));
            self.report()?;
        }
        Ok(())
    }
}

impl Worker<'_> {
    /// Starts `descent` on the next task that needs a search, and gives its index.
    fn assign(&self, descent: &mut Descent) -> Result<Option<usize>, Error> {
        while let Some(index) = self.queue.take() {
            let task = self.run.tasks[index];
            let span = self.run.plan.span(task.pair);
            if span.from == span.to {
                self.finish(index, Found { paths: 1, nodes: 0 })?;
            } else if let Some(root) = task.state(self.direction, span) {
                descent.begin(self.shared, root);
                return Ok(Some(index));
            } else {
                self.finish(index, Found::default())?;
            }
        }
        Ok(None)
    }

    fn finish(&self, index: usize, found: Found) -> Result<(), Error> {
        (self.run.record)(index, found.paths)?;
        self.run.tally.add(self.run.tasks[index].pair, found);
        self.pace.advance(index, 1.0);
        Ok(())
    }

    fn report(&self) -> Result<(), Error> {
        self.watcher.progress(Progress::new(self.pace.share(), self.run.tally.tours()));
        Ok(self.watcher.carry_on()?)
    }
}
