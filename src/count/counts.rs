//! The answer to a count.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::board::Square;
use crate::engine::plan::Plan;
use crate::engine::tally::Tally;
use crate::question::{Kind, Question};
use crate::run::error::Error;

/// A number of tours, by kind. A kind that was not asked for has `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tours<N = u64> {
    open: Option<N>,
    closed: Option<N>,
    total: N,
}

impl<N> Tours<N> {
    /// The tours that are not closed.
    pub fn open(self) -> Option<N> {
        self.open
    }

    /// The tours that end a move from their start.
    pub fn closed(self) -> Option<N> {
        self.closed
    }

    /// The tours of every kind that was asked for.
    pub fn total(self) -> N {
        self.total
    }
}

impl Tours<BigUint> {
    fn of(kind: Kind, [open, closed]: [BigUint; 2]) -> Self {
        let open = (kind != Kind::Closed).then_some(open);
        let closed = (kind != Kind::Open).then_some(closed);
        Self { total: open.iter().chain(&closed).sum(), open, closed }
    }

    fn narrow(&self) -> Result<Tours, Error> {
        let [open, closed] = [&self.open, &self.closed].map(|n| n.as_ref().map(narrow).transpose());
        Ok(Tours { open: open?, closed: closed?, total: narrow(&self.total)? })
    }
}

fn narrow(count: &BigUint) -> Result<u64, Error> {
    count.try_into().or(Err(Error::OutOfReach("the count does not fit in 64 bits".into())))
}

/// How many tours answer a [`Question`]. A tour is directed: its reverse is another.
///
/// Its numbers are `u64`, or from the calls whose names end in `_exact`, [`BigUint`].
#[derive(Clone, Debug)]
pub struct Counts<N = u64> {
    question: Question,
    tours: Tours<N>,
    cycles: Option<N>,
    by_start: BTreeMap<Square, Tours<N>>,
    by_ends: Option<BTreeMap<(Square, Square), N>>,
    is_distinct: bool,
    nodes: u64,
}

impl<N: Clone> Counts<N> {
    /// The question that was answered.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The tours from each start that was asked for, in reading order. A count that was asked
    /// only [`By::Board`](super::By) may have none.
    pub fn by_start(&self) -> impl Iterator<Item = (Square, Tours<N>)> + '_ {
        self.by_start.iter().map(|(&start, tours)| (start, tours.clone()))
    }

    /// Each start and end that have a tour, in reading order, and how many they have.
    /// [`with_ends`](super::Counter::with_ends) makes sure of this.
    pub fn by_ends(&self) -> Option<impl Iterator<Item = (Square, Square, N)> + '_> {
        Some(
            self.by_ends.as_ref()?.iter().map(|(&(start, end), tours)| (start, end, tours.clone())),
        )
    }

    /// The tours from all the starts together.
    pub fn tours(&self) -> Tours<N> {
        self.tours.clone()
    }

    /// The closed tours, taken without a start or a direction. A question that chose starts, moves
    /// or an end, or left closed tours out, has no such figure.
    pub fn cycles(&self) -> Option<N> {
        self.cycles.clone()
    }

    /// Whether its numbers are of classes, by [`Counter::distinct`](super::Counter::distinct).
    pub fn is_distinct(&self) -> bool {
        self.is_distinct
    }

    /// The positions that this run examined. For tests and benchmarks: no release promises it.
    #[doc(hidden)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}

impl Counts<BigUint> {
    /// From the open and the closed tours of all the starts together.
    pub(crate) fn from_totals(question: &Question, tours: [BigUint; 2]) -> Self {
        let tours = Tours::of(question.kind(), tours);
        let is_whole = !question.has_chosen_starts() && question.end().is_none();
        let per_cycle = 2 * question.board().square_count();
        let cycles = tours.closed.as_ref().filter(|_| is_whole).map(|closed| closed / per_cycle);
        let (question, by_start) = (question.clone(), BTreeMap::new());
        Self { question, tours, cycles, by_start, by_ends: None, is_distinct: false, nodes: 0 }
    }

    /// From the open and the closed classes. A closed one is a class of cycles.
    pub(crate) fn from_classes(question: &Question, classes: [BigUint; 2]) -> Self {
        let totals = Self::from_totals(question, classes);
        let cycles = totals.cycles.as_ref().and(totals.tours.closed.clone());
        Self { cycles, is_distinct: true, ..totals }
    }

    /// From the open and the closed tours of each of the question's starts.
    pub(crate) fn from_starts(question: &Question, from: impl Fn(Square) -> [BigUint; 2]) -> Self {
        let by_start: Vec<_> = question.starts().map(|start| (start, from(start))).collect();
        let sum = |kind: usize| by_start.iter().map(|(_, tours)| &tours[kind]).sum();
        let totals = Self::from_totals(question, [sum(0), sum(1)]);
        let of_kind = |(start, tours)| (start, Tours::of(question.kind(), tours));
        Self { by_start: by_start.into_iter().map(of_kind).collect(), ..totals }
    }

    /// From the tours between each start and end.
    pub(crate) fn from_ends(
        question: &Question,
        mut by_ends: BTreeMap<(Square, Square), BigUint>,
    ) -> Self {
        by_ends.retain(|_, tours| *tours != BigUint::ZERO);
        let from = |start: Square| {
            let mut sums = [BigUint::ZERO; 2];
            let own = by_ends.range((start, Square::new(0, 0))..);
            for (&(_, end), tours) in own.take_while(|(ends, _)| ends.0 == start) {
                sums[usize::from(question.closes(start, end))] += tours;
            }
            sums
        };
        let counts = Self::from_starts(question, from);
        Self { by_ends: Some(by_ends), ..counts }
    }

    /// From the paths of each pair of a plan.
    pub(crate) fn from_pairs(plan: &Plan, tally: &Tally) -> Self {
        let mut by_ends: BTreeMap<(Square, Square), BigUint> = BTreeMap::new();
        for (pair, paths) in plan.pairs().iter().zip(tally.paths()) {
            for ends in &pair.stands_for {
                by_ends.insert(ends.map(|cell| plan.layout().square(cell)).into(), paths.clone());
            }
        }
        let counts = if plan.is_pivoted() {
            let shared: BigUint = by_ends.values().sum();
            Self::from_starts(plan.question(), |_| [BigUint::ZERO, shared.clone()])
        } else {
            Self::from_ends(plan.question(), by_ends)
        };
        Self { nodes: tally.nodes(), ..counts }
    }

    /// The same counts in 64 bits, if they fit.
    pub(crate) fn narrow(self) -> Result<Counts, Error> {
        let by_start = self.by_start.iter().map(|(&start, tours)| Ok((start, tours.narrow()?)));
        let by_ends = self.by_ends.as_ref().map(|by_ends| {
            by_ends.iter().map(|(&ends, tours)| narrow(tours).map(|tours| (ends, tours))).collect()
        });
        Ok(Counts {
            tours: self.tours.narrow()?,
            cycles: self.cycles.as_ref().map(narrow).transpose()?,
            by_start: by_start.collect::<Result<_, Error>>()?,
            by_ends: by_ends.transpose()?,
            question: self.question,
            is_distinct: self.is_distinct,
            nodes: self.nodes,
        })
    }
}
