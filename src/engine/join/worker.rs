//! One thread of a count. It takes turns between a few descents, so that one computes while the
//! cache lines of another arrive.

use super::Run;
use super::descent::{Descent, Shared};
use super::direction::Direction;
use super::pace::Pace;
use crate::engine::tally::Found;
use crate::engine::tasks::Queue;
use crate::graph::lanes::{Kernel, Sieve};
use crate::run::error::Error;
use crate::run::watch::{Progress, Watcher};

const DESCENTS: usize = 3;

/// Turns of each descent between two looks at the watcher.
const POLL: usize = 1 << 11;

#[derive(Clone, Copy)]
pub(super) struct Worker<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) direction: &'a Direction,
    pub(super) shared: Shared<'a>,
    pub(super) pace: &'a Pace,
    pub(super) queue: &'a Queue,
    pub(super) watcher: &'a dyn Watcher,
    /// Its place among the workers.
    pub(super) number: usize,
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
