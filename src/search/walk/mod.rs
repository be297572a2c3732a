//! The `walk` engine: move-by-move backtracking, with a position in each vector lane.

mod batch;
mod halves;

pub(super) use halves::{Halves, Leaps};

use super::lanes::{Lanes, Word};
use super::plan::Plan;
use super::span::{Span, Stand};
use super::tally::{Found, Tally};
use super::{naive, tasks};
use crate::board::Layout;
use crate::watch::{Progress, Stopped, Watcher};
use batch::{SETTLED, Walk};

/// Counts the paths of each of the plan's pairs.
pub(super) fn count(plan: &Plan, lanes: Lanes, watcher: &dyn Watcher) -> Result<Tally, Stopped> {
    let halves = Halves::new(plan.layout());
    if halves.fit_in_32_bits() {
        count_in::<u32>(plan, &halves, lanes, watcher)
    } else {
        count_in::<u64>(plan, &halves, lanes, watcher)
    }
}

fn count_in<W: Word>(
    plan: &Plan,
    halves: &Halves,
    lanes: Lanes,
    watcher: &dyn Watcher,
) -> Result<Tally, Stopped> {
    let layout = plan.layout();
    let tasks = split(plan);
    let tally = Tally::new(plan);
    tasks::run(tasks.len(), |_, queue| {
        let levels = &mut Vec::new();
        while let Some((pair, stand)) = queue.take().map(|index| tasks[index]) {
            watcher.carry_on()?;
            let found = if stand.unvisited.len() > SETTLED {
                lanes.run(Walk::<W> { layout, halves, stand, levels, watcher })?
            } else {
                Found { paths: naive::paths(layout, stand), nodes: 0 }
            };
            let done = tally.add(pair, found);
            watcher.progress(Progress::new(done as f64 / tasks.len() as f64, tally.tours()));
        }
        Ok(())
    })?;
    Ok(tally)
}

/// Plays the first plies of every pair. The tasks are shuffled, so that those done are a fair
/// sample of those to come.
fn split(plan: &Plan) -> Vec<(usize, Stand)> {
    let layout = plan.layout();
    let stands = plan.spans().map(|span| from_freer_end(layout, span).stand());
    let mut tasks: Vec<(usize, Stand)> = stands.enumerate().collect();
    let wanted = tasks::wanted(plan.cells());
    while tasks.len() < wanted && tasks.first().is_some_and(|(_, s)| s.unvisited.len() > SETTLED) {
        let children = |&(pair, stand): &(usize, Stand)| {
            stand.moves(layout).into_iter().map(move |step| (pair, stand.after(step)))
        };
        tasks = tasks.iter().flat_map(children).collect();
    }
    tasks::shuffle(&mut tasks);
    tasks
}

/// An end with few neighbours is soon cut off, so as the goal it prunes the most.
fn from_freer_end(layout: &Layout, span: Span) -> Span {
    let exits = |span: Span| (layout.moves(span.from) & span.cells).len();
    if exits(span) < exits(span.reversed()) { span.reversed() } else { span }
}
