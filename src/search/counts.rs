//! The answer to a count.

use std::collections::BTreeMap;

use super::plan::Plan;
use super::tally::Tally;
use crate::{Kind, Question, Square};

/// A number of tours, by kind. A kind that was not asked for has `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tours {
    open: Option<u64>,
    closed: Option<u64>,
}

impl Tours {
    /// The tours that are not closed.
    pub fn open(self) -> Option<u64> {
        self.open
    }

    /// The tours that end a knight's move from their start.
    pub fn closed(self) -> Option<u64> {
        self.closed
    }

    /// The tours of every kind that was asked for.
    pub fn total(self) -> u64 {
        self.open.unwrap_or(0) + self.closed.unwrap_or(0)
    }

    fn of(kind: Kind, [open, closed]: [u64; 2]) -> Self {
        Self {
            open: (kind != Kind::Closed).then_some(open),
            closed: (kind != Kind::Open).then_some(closed),
        }
    }
}

/// How many tours answer a [`Question`]. A tour is directed: its reverse is another.
#[derive(Clone, Debug)]
pub struct Counts {
    question: Question,
    /// Open, then closed.
    by_start: BTreeMap<Square, [u64; 2]>,
    by_ends: Option<BTreeMap<(Square, Square), u64>>,
    nodes: u64,
}

impl Counts {
    pub(crate) fn new(plan: &Plan, tally: &Tally) -> Self {
        let question = plan.question();
        let mut by_ends: BTreeMap<(Square, Square), u64> = BTreeMap::new();
        for (pair, paths) in plan.pairs().iter().zip(tally.paths()).filter(|&(_, paths)| paths > 0)
        {
            for ends in &pair.stands_for {
                by_ends.insert(ends.map(|cell| plan.layout().square(cell)).into(), paths);
            }
        }
        let shared = if plan.is_pivoted() { by_ends.values().sum() } else { 0 };
        let mut by_start: BTreeMap<Square, [u64; 2]> =
            question.starts().map(|start| (start, [0, shared])).collect();
        let by_ends = (!plan.is_pivoted()).then_some(by_ends);
        for (&(start, end), tours) in by_ends.iter().flatten() {
            by_start.entry(start).or_default()[usize::from(question.closes(start, end))] += tours;
        }
        Self { question: question.clone(), by_start, by_ends, nodes: tally.nodes() }
    }

    /// The question that was answered.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The tours from each start that was asked for, in reading order.
    pub fn by_start(&self) -> impl Iterator<Item = (Square, Tours)> + '_ {
        self.by_start.iter().map(|(&start, &tours)| (start, Tours::of(self.question.kind(), tours)))
    }

    /// Each start and end that have a tour, in reading order, and how many they have. A count
    /// of closed tours alone has this only if asked, by [`with_ends`](crate::Counter::with_ends).
    pub fn by_ends(&self) -> Option<impl Iterator<Item = (Square, Square, u64)> + '_> {
        Some(self.by_ends.as_ref()?.iter().map(|(&(start, end), &tours)| (start, end, tours)))
    }

    /// The tours from all the starts together.
    pub fn tours(&self) -> Tours {
        let sum = |kind: usize| self.by_start.values().map(|tours| tours[kind]).sum();
        Tours::of(self.question.kind(), [sum(0), sum(1)])
    }

    /// The closed tours, taken without a start or a direction. A question that chose starts, moves
    /// or an end, or left closed tours out, has no such figure.
    pub fn cycles(&self) -> Option<u64> {
        let whole = !self.question.has_chosen_starts() && self.question.end().is_none();
        let per_cycle = 2 * self.question.board().square_count() as u64;
        self.tours().closed().filter(|_| whole).map(|closed| closed / per_cycle)
    }

    /// The positions that this run examined. For tests and benchmarks: no release promises it.
    #[doc(hidden)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}
