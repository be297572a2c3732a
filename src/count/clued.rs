//! Counts of the tours that fit some clues.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::counts::Counts;
use crate::board::Square;
use crate::engine::clues::ClueSearch;
use crate::engine::tasks;
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::{Progress, Stopped, Watcher};

/// A count that takes no more nodes than this is not shared out.
const QUICK: u64 = 4000;

/// The tasks of any other, times the squares of each. It holds some 150 bytes for a square.
const TASK_SQUARES: usize = 1 << 16;

/// The tours between each start and end. Each was found by itself, so they fit.
type ByEnds = BTreeMap<(Square, Square), u64>;

/// Where the clues only fix the ends, a long count goes to `count_plain`, whose engines are quicker.
pub(super) fn count(
    question: &Question,
    watcher: &dyn Watcher,
    count_plain: impl FnOnce(&Question) -> Result<Counts, Error>,
) -> Result<Counts, Error> {
    let search = ClueSearch::new(question);
    let by_ends = match (tally(&search, QUICK, watcher)?, question.without_clues()) {
        (Some(by_ends), _) => by_ends,
        (None, Some(plain)) => {
            return Ok(restated(question, &count_plain(&plain)?));
        }
        (None, None) => tally_in_tasks(
            search,
            TASK_SQUARES / question.board().square_count().max(128),
            watcher,
        )?,
    };
    watcher.progress(Progress::new(1.0, by_ends.values().sum()));
    Ok(Counts::from_ends(question, by_ends.into_iter().map(|(e, n)| (e, n.into())).collect()))
}

/// The tours of a search, if so many `nodes` find them all.
fn tally(
    search: &ClueSearch,
    nodes: u64,
    watcher: &dyn Watcher,
) -> Result<Option<ByEnds>, Stopped> {
    let mut by_ends = ByEnds::new();
    let add = |start: Square, end: Square| *by_ends.entry((start, end)).or_default() += 1;
    Ok(search.each_ends(nodes, watcher, add)?.then_some(by_ends))
}

fn tally_in_tasks(
    search: ClueSearch,
    tasks: usize,
    watcher: &dyn Watcher,
) -> Result<ByEnds, Stopped> {
    let mut parts = search.split(tasks, watcher)?;
    tasks::shuffle(&mut parts);
    let sums = Mutex::new((ByEnds::new(), 0_u32));
    tasks::run(parts.len(), |queue| {
        while let Some(index) = queue.take() {
            let own = tally(&parts[index], u64::MAX, watcher)?.expect("no search has 2^64 nodes");
            let (all, done) = &mut *sums.lock();
            own.into_iter().for_each(|(ends, tours)| *all.entry(ends).or_default() += tours);
            *done += 1;
            let share = f64::from(*done) / parts.len() as f64;
            watcher.progress(Progress::new(share, all.values().sum()));
        }
        Ok::<(), Stopped>(())
    })?;
    Ok(sums.into_inner().0)
}

/// The counts of a question that has the same tours, as those of `question`.
fn restated(question: &Question, counts: &Counts) -> Counts {
    let by_start: BTreeMap<Square, [BigUint; 2]> =
        counts.by_start().map(|(start, tours)| (start, tours.both())).collect();
    match counts.by_ends() {
        Some(by_ends) => {
            Counts::from_ends(question, by_ends.map(|(s, e, n)| ((s, e), n.clone())).collect())
        }
        None if by_start.is_empty() => Counts::from_totals(question, counts.tours().both()),
        None => Counts::from_starts(question, |s| by_start.get(&s).cloned().unwrap_or_default()),
    }
}
