//! The `walk` engine: move-by-move backtracking, with a position in each vector lane.

mod batch;
mod halves;

pub(crate) use halves::{Halves, Leaps};

use super::plan::Plan;
use super::position::{FixedEnds, Position};
use super::tally::{Found, Tally};
use super::tasks;
use crate::graph::Layout;
use crate::lanes::{Lanes, Word};
use crate::watch::{Progress, Stopped, Watcher};
use batch::{SETTLED, Walk};

/// Counts the paths of each of the plan's pairs.
pub(crate) fn count(plan: &Plan, lanes: Lanes, watcher: &dyn Watcher) -> Result<Tally, Stopped> {
    match Halves::new(plan.layout()) {
        Some(halves) if halves.fit_in_32_bits() => {
            count_in::<u32>(plan, Some(&halves), lanes, watcher)
        }
        halves => count_in::<u64>(plan, halves.as_ref(), lanes, watcher),
    }
}

fn count_in<W: Word>(
    plan: &Plan,
    halves: Option<&Halves>,
    lanes: Lanes,
    watcher: &dyn Watcher,
) -> Result<Tally, Stopped> {
    let layout = plan.layout();
    let tasks = split(plan);
    let tally = Tally::new(plan);
    tasks::run(tasks.len(), |_, queue| {
        let levels = &mut Vec::new();
        while let Some((pair, position)) = queue.take().map(|index| tasks[index]) {
            watcher.carry_on()?;
            let found = match halves.filter(|_| position.unvisited.len() > SETTLED) {
                Some(halves) => lanes.run(Walk::<W> { layout, halves, position, levels, watcher }),
                None => one_by_one(layout, position, watcher),
            };
            let done = tally.add(pair, found?);
            watcher.progress(Progress::new(done as f64 / tasks.len() as f64, tally.tours()));
        }
        Ok(())
    })?;
    Ok(tally)
}

/// Counts without the vector lanes, which only the flat knight's [`Halves`] can fill.
fn one_by_one(layout: &Layout, from: Position, watcher: &dyn Watcher) -> Result<Found, Stopped> {
    /// Positions between two looks at the watcher.
    const POLL: u64 = 1 << 16;
    let mut found = Found::default();
    from.explore(layout, &mut |position| {
        found.paths += u128::from(position.is_finished());
        found.nodes += 1;
        if found.nodes.is_multiple_of(POLL) { watcher.carry_on() } else { Ok(()) }
    })?;
    Ok(found)
}

/// Plays the first plies of every pair. The tasks are shuffled, so that those done are a fair
/// sample of those to come.
fn split(plan: &Plan) -> Vec<(usize, Position)> {
    let layout = plan.layout();
    let positions = plan.spans().map(|span| from_freer_end(layout, span).position());
    let mut tasks: Vec<(usize, Position)> = positions.enumerate().collect();
    let wanted = tasks::wanted(plan.cells());
    while tasks.len() < wanted && tasks.first().is_some_and(|(_, s)| s.unvisited.len() > SETTLED) {
        let children = |&(pair, position): &(usize, Position)| {
            position.moves(layout).into_iter().map(move |step| (pair, position.after(step)))
        };
        tasks = tasks.iter().flat_map(children).collect();
    }
    tasks::shuffle(&mut tasks);
    tasks
}

/// An end with few neighbours is soon cut off, so as the goal it prunes the most.
fn from_freer_end(layout: &Layout, span: FixedEnds) -> FixedEnds {
    let exits = |span: FixedEnds| (layout.moves(span.from) & span.cells).len();
    if exits(span) < exits(span.reversed()) { span.reversed() } else { span }
}
