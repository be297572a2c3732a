//! The `naive` engine: plain backtracking with no pruning and no symmetry, to judge the others.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::plan::{Pair, Plan, opening};
use super::position::Position;
use super::tally::{Found, Tally};
use super::tasks;
use crate::graph::{Bitboard, Layout};
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::{Progress, Stopped, Watcher};

/// Positions between two looks at the watcher.
const POLL: u64 = 1 << 18;

/// The tasks wanted. With no pruning, even a small board takes long enough to need many.
const TASKS: usize = 4096;

/// Counts the tours from each start to each end. The plan returned has a pair for every such two.
pub(crate) fn count(question: &Question, watcher: &dyn Watcher) -> Result<(Plan, Tally), Error> {
    let layout = Layout::new(question.board())?;
    let mut pairs: Vec<Pair> = Vec::new();
    let mut first_pairs: Vec<(usize, Position)> = Vec::new();
    for start in question.starts() {
        let position = opening(&layout, question, start);
        first_pairs.extend((!position.ends.is_empty()).then_some((pairs.len(), position)));
        let pair =
            |end| Pair { ends: [position.at, end], stands_for: vec![[layout.vertex(start), end]] };
        pairs.extend(position.ends.into_iter().map(pair));
    }
    let plan = Plan::with_pairs(question, pairs, false)?;
    let children = |from: Position| {
        let layout = &layout;
        (layout.moves(from.at) & from.unvisited)
            .into_iter()
            .map(move |step| from.heeding_links(layout, step))
    };
    let tasks = tasks::split(first_pairs, TASKS, |task| task.unvisited.is_empty(), children);
    let (tally, done) = (Tally::new(&plan), AtomicU64::new(0));
    let work = |index: usize| {
        watcher.carry_on()?;
        let (first_pair, position) = tasks[index];
        let mut search = Backtracker { layout: &layout, watcher, ending_on: [0; _], nodes: 0 };
        search.visit(position)?;
        let pairs = plan.pairs().iter().enumerate().skip(first_pair);
        let start = |pair: &Pair| pair.stands_for[0][0];
        let own = |&(_, pair): &(usize, &Pair)| start(pair) == start(&plan.pairs()[first_pair]);
        for (pair, &Pair { ends: [_, end], .. }) in pairs.take_while(own) {
            let nodes = std::mem::take(&mut search.nodes);
            tally.add(pair, Found { paths: search.ending_on[end].into(), nodes });
        }
        let share = (done.fetch_add(1, Relaxed) + 1) as f64 / tasks.len() as f64;
        watcher.progress(Progress::new(share, tally.tours()));
        Ok::<(), Stopped>(())
    };
    tasks::run(tasks.len(), |queue| std::iter::from_fn(|| queue.take()).try_for_each(work))?;
    Ok((plan, tally))
}

struct Backtracker<'a> {
    layout: &'a Layout,
    watcher: &'a dyn Watcher,
    ending_on: [u64; Bitboard::CAPACITY],
    nodes: u64,
}

impl Backtracker<'_> {
    fn visit(&mut self, position: Position) -> Result<(), Stopped> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) {
            self.watcher.carry_on()?;
        }
        self.ending_on[position.at] += u64::from(position.is_finished());
        for step in self.layout.moves(position.at) & position.unvisited {
            self.visit(position.heeding_links(self.layout, step))?;
        }
        Ok(())
    }
}
