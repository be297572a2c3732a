//! The `walk` engine: move-by-move backtracking, with a position in each vector lane.

mod batch;
mod halves;

pub(crate) use batch::{BATCH, Stepped};
pub(crate) use halves::{Halves, Leaps};

use super::plan::Plan;
use super::position::FixedEnds;
use super::tally::{Found, Tally};
use super::tasks;
use crate::graph::Layout;
use crate::graph::lanes::{Lanes, Word};
use crate::run::watch::{Progress, Stopped, Watcher};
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
    let (spans, wanted) = (plan.spans().enumerate().collect(), tasks::wanted(plan.vertices()));
    let tasks = tasks::split(spans, wanted, is_settled, |span| span.branches(layout));
    let tally = Tally::new(plan);
    tasks::run(tasks.len(), |queue| {
        let levels = &mut Vec::new();
        while let Some((pair, span)) = queue.take().map(|index| tasks[index]) {
            watcher.carry_on()?;
            let found = match halves.filter(|_| !is_settled(span)) {
                Some(halves) => lanes.run(Walk::<W> { layout, halves, span, levels, watcher }),
                None => one_by_one(layout, span, Found::default(), watcher),
            };
            let done = tally.add(pair, found?);
            watcher.progress(Progress::new(done as f64 / tasks.len() as f64, tally.tours()));
        }
        Ok(())
    })?;
    Ok(tally)
}

/// Adds the paths of `span` to `found` without the vector lanes, which only the flat knight's
/// [`Halves`] can fill.
fn one_by_one(
    layout: &Layout,
    span: FixedEnds,
    mut found: Found,
    watcher: &dyn Watcher,
) -> Result<Found, Stopped> {
    /// Positions between two looks at the watcher.
    const POLL: u64 = 1 << 16;
    found.paths += u128::from(span.position().is_finished());
    found.nodes += 1;
    if found.nodes.is_multiple_of(POLL) {
        watcher.carry_on()?;
    }
    span.branches(layout).try_fold(found, |found, span| one_by_one(layout, span, found, watcher))
}

fn is_settled(span: FixedEnds) -> bool {
    span.between().len() <= SETTLED
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IteratorRandom;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::board::{Board, Square};
    use crate::engine::naive;
    use crate::question::Question;
    use crate::run::watch::Unwatched;

    /// The squares of a random path, so that the board has a tour.
    fn trodden(board: Board, squares: usize, dice: &mut ChaCha8Rng) -> Board {
        let mut path: Vec<Square> = Vec::from_iter(board.squares().choose(dice));
        while path.len() < squares {
            let moves = board.neighbours(path[path.len() - 1]).filter(|next| !path.contains(next));
            let Some(next) = moves.choose(dice) else { break };
            path.push(next);
        }
        board.clone().with_holes(board.squares().filter(|square| !path.contains(square))).unwrap()
    }

    fn in_lanes<W: Word>(lanes: Lanes, layout: &Layout, halves: &Halves, span: FixedEnds) -> u128 {
        let walk = Walk::<W> { layout, halves, span, levels: &mut Vec::new(), watcher: &Unwatched };
        lanes.run(walk).unwrap().paths
    }

    /// A whole count of a small board is over before [`tasks::split`] is, and would test no lanes.
    #[test]
    fn the_lanes_agree_with_naive_between_any_two_squares() {
        let (mut dice, mut paths) = (ChaCha8Rng::seed_from_u64(0), 0);
        for (squares, (rows, cols)) in
            (7..=24).flat_map(|n| [(5, 5), (6, 6), (7, 4)].map(|b| (n, b)))
        {
            let board = trodden(Board::new(rows, cols).unwrap(), squares, &mut dice);
            let (plan, tally) = naive::count(&Question::new(board), &Unwatched).unwrap();
            let (layout, halves) = (plan.layout(), &Halves::new(plan.layout()).unwrap());
            let is_for_lanes =
                |&(span, _): &(FixedEnds, _)| !is_settled(span) && span.from != span.to;
            for (span, truth) in plan.spans().zip(tally.paths()).filter(is_for_lanes) {
                let truth = u128::try_from(truth).unwrap();
                for lanes in Lanes::available() {
                    assert_eq!(in_lanes::<u32>(lanes, layout, halves, span), truth, "{span:?}");
                    assert_eq!(in_lanes::<u64>(lanes, layout, halves, span), truth, "{span:?}");
                }
                paths += truth;
            }
        }
        assert!(paths > 1000, "{paths}");
    }
}
