//! The `join` engine: backtracking over links instead of moves.
//!
//! Fragments of path grow wherever a link is forced, and finished subproblems are cached. The
//! same search, stopped at its first path, answers *is there one?*

mod cache;
mod descent;
mod first;
mod mirror;
mod pace;
mod split;
mod state;
mod sweep;

pub(crate) use first::Finder;
pub(crate) use split::{Task, deal, split};

use super::plan::Plan;
use super::span::Span;
use super::tally::{Found, Tally};
use super::{Counter, memory, tasks};
use crate::watch::{Progress, Watcher};
use crate::{Error, Kind};
use cache::Cache;
use descent::{Descent, Stacks};
use mirror::Mirror;
use pace::Pace;
use sweep::Sweep;

/// A run of some of a plan's tasks.
pub(crate) struct Run<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) tasks: Vec<&'a Task>,
    /// How many tasks earlier runs finished.
    pub(crate) earlier: usize,
    /// Takes the paths found. It may hold those of earlier runs.
    pub(crate) tally: &'a Tally,
    /// Hears of each task as it ends: its index in `tasks`, and its paths.
    pub(crate) record: &'a (dyn Fn(usize, u64) -> Result<(), Error> + Sync),
}

impl Run<'_> {
    pub(crate) fn count(self, counter: &Counter, watcher: &dyn Watcher) -> Result<(), Error> {
        let Self { plan, tasks, earlier, tally, record } = self;
        let sweep = Sweep::new(plan.layout(), plan.cells());
        let cache = Cache::new(memory::cache_size(counter.cache_size)).map_err(Error::NoMemory)?;
        // With free ends the images of a state belong to other pairs, and folding gains nothing.
        let mirror = Mirror::of(sweep.layout(), sweep.set(plan.cells()))
            .filter(|_| plan.question().kind() == Kind::Closed);
        let spans: Vec<Span> = plan.spans().collect();
        let pace = Pace::new(tasks.len(), earlier);
        let report = |share: f64| watcher.progress(Progress::new(share, tally.tours()));
        report(pace.share());
        let tasks: Vec<(usize, &Task)> = tasks.into_iter().enumerate().collect();
        tasks::run(&tasks, Stacks::default, |stacks, &(index, task)| {
            watcher.carry_on()?;
            let poll = |share: f64| {
                report(pace.advance(index, share));
                watcher.carry_on()
            };
            let (span, layout, mirror) = (spans[task.pair], sweep.layout(), mirror.as_ref());
            let found = match task.state(&sweep, span) {
                _ if span.from == span.to => Found { paths: 1, nodes: 0 },
                Some(root) => {
                    let cache = &cache;
                    counter.lanes.run(Descent {
                        layout,
                        cache,
                        mirror,
                        root,
                        stacks,
                        poll: &poll,
                    })?
                }
                None => Found::default(),
            };
            record(index, found.paths)?;
            tally.add(task.pair, found);
            report(pace.advance(index, 1.0));
            Ok(())
        })
    }
}
