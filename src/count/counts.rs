//! The answer to a count.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::board::{Link, Square};
use crate::engine::plan::Plan;
use crate::engine::tally::Tally;
use crate::question::{Kind, Question};

/// A number of tours, by kind. A kind that was not asked for has `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tours {
    open: Option<BigUint>,
    closed: Option<BigUint>,
    total: BigUint,
}

impl Tours {
    fn of(kind: Kind, [open, closed]: [BigUint; 2]) -> Self {
        let open = (kind != Kind::Closed).then_some(open);
        let closed = (kind != Kind::Open).then_some(closed);
        Self { total: open.iter().chain(&closed).sum(), open, closed }
    }

    /// The tours that are not closed.
    pub fn open(&self) -> Option<&BigUint> {
        self.open.as_ref()
    }

    /// The tours that end a move from their start.
    pub fn closed(&self) -> Option<&BigUint> {
        self.closed.as_ref()
    }

    /// The tours of every kind that was asked for.
    pub fn total(&self) -> &BigUint {
        &self.total
    }

    /// The open tours and the closed ones, with none of a kind that was not asked for.
    pub(super) fn both(&self) -> [BigUint; 2] {
        [&self.open, &self.closed].map(|tours| tours.clone().unwrap_or_default())
    }
}

/// A kind of symmetry that a tour can have. They sort from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Symmetry {
    /// How many of the board's symmetries map the tour onto itself or its reverse, or if it is
    /// closed, map its cycle onto itself.
    pub order: usize,
    /// `none`, or words like `half turn` and `diagonal mirror`. Where they are not all turns and
    /// mirrors of a rectangle, it is `cyclic` or `dihedral`.
    pub name: &'static str,
}

/// How many tours answer a [`Question`]. A tour is directed: its reverse is another.
#[derive(Clone, Debug)]
pub struct Counts {
    question: Question,
    tours: Tours,
    cycles: Option<BigUint>,
    by_start: BTreeMap<Square, Tours>,
    by_ends: Option<BTreeMap<(Square, Square), BigUint>>,
    by_move: Vec<(Link, BigUint)>,
    /// Empty unless its numbers are of classes.
    by_symmetry: BTreeMap<Symmetry, Tours>,
    #[cfg_attr(not(feature = "hooks"), expect(dead_code))]
    nodes: u64,
}

impl Counts {
    /// The question that was answered.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The tours from each start that was asked for, in reading order. A count that was asked
    /// only [`By::Board`](super::By) may have none.
    pub fn by_start(&self) -> impl Iterator<Item = (Square, &Tours)> {
        self.by_start.iter().map(|(&start, tours)| (start, tours))
    }

    /// Each start and end that have a tour, in reading order, and how many they have. Only a count
    /// [`By::Ends`](super::By) is sure to have them.
    pub fn by_ends(&self) -> Option<impl Iterator<Item = (Square, Square, &BigUint)>> {
        Some(self.by_ends.as_ref()?.iter().map(|(&(start, end), tours)| (start, end, tours)))
    }

    /// Each of the board's [links](crate::Board::links), and the tours that take it. Only a count
    /// [`By::Move`](super::By) has them.
    pub fn by_move(&self) -> impl Iterator<Item = (Link, &BigUint)> {
        self.by_move.iter().map(|(link, tours)| (*link, tours))
    }

    /// If it [is distinct](Self::is_distinct), the classes with no symmetry, and those with each
    /// kind that occurs.
    pub fn by_symmetry(&self) -> impl Iterator<Item = (Symmetry, &Tours)> {
        self.by_symmetry.iter().map(|(&symmetry, classes)| (symmetry, classes))
    }

    /// The tours from all the starts together.
    pub fn tours(&self) -> &Tours {
        &self.tours
    }

    /// The closed tours, taken without a start or a direction. A question that chose starts, moves
    /// or an end, or left closed tours out, has no such figure.
    pub fn cycles(&self) -> Option<&BigUint> {
        self.cycles.as_ref()
    }

    /// Whether its numbers are of classes, by [`Counter::distinct`](super::Counter::distinct).
    pub fn is_distinct(&self) -> bool {
        !self.by_symmetry.is_empty()
    }

    /// The positions that this run examined.
    #[cfg(feature = "hooks")]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// From the open and the closed tours of all the starts together.
    pub(super) fn from_totals(question: &Question, tours: [BigUint; 2]) -> Self {
        let tours = Tours::of(question.kind(), tours);
        let is_whole = !question.has_chosen_starts() && question.end().is_none();
        let per_cycle = 2 * question.board().square_count();
        let cycles = tours.closed.as_ref().filter(|_| is_whole).map(|closed| closed / per_cycle);
        let (by_start, by_ends, by_move, by_symmetry, nodes) = Default::default();
        Self {
            question: question.clone(),
            tours,
            cycles,
            by_start,
            by_ends,
            by_move,
            by_symmetry,
            nodes,
        }
    }

    /// The same with the tours that take each link.
    pub(super) fn with_moves(self, mut tours: impl FnMut(Link) -> BigUint) -> Self {
        Self {
            by_move: self.question.board().links().map(|link| (link, tours(link))).collect(),
            ..self
        }
    }

    /// From the open and the closed classes of each symmetry. A closed one is a class of cycles.
    pub(super) fn from_classes(
        question: &Question,
        mut classes: BTreeMap<Symmetry, [BigUint; 2]>,
    ) -> Self {
        classes.entry(Symmetry { order: 1, name: "none" }).or_default();
        let sum = |kind: usize| classes.values().map(|own| &own[kind]).sum();
        let totals = Self::from_totals(question, [sum(0), sum(1)]);
        let cycles = totals.cycles.as_ref().and(totals.tours.closed.clone());
        let of_kind = |(symmetry, own)| (symmetry, Tours::of(question.kind(), own));
        Self { cycles, by_symmetry: classes.into_iter().map(of_kind).collect(), ..totals }
    }

    /// From the open and the closed tours of each of the question's starts.
    pub(super) fn from_starts(question: &Question, from: impl Fn(Square) -> [BigUint; 2]) -> Self {
        let by_start: Vec<_> = question.starts().map(|start| (start, from(start))).collect();
        let sum = |kind: usize| by_start.iter().map(|(_, tours)| &tours[kind]).sum();
        let totals = Self::from_totals(question, [sum(0), sum(1)]);
        let of_kind = |(start, tours)| (start, Tours::of(question.kind(), tours));
        Self { by_start: by_start.into_iter().map(of_kind).collect(), ..totals }
    }

    /// From the tours between each start and end.
    pub(super) fn from_ends(
        question: &Question,
        mut by_ends: BTreeMap<(Square, Square), BigUint>,
    ) -> Self {
        by_ends.retain(|_, tours| *tours != BigUint::ZERO);
        let from = |start: Square| {
            let mut sums = [BigUint::ZERO; 2];
            let own = by_ends.range((start, Square::new(0, 0))..);
            for (&(_, end), tours) in own.take_while(|(ends, _)| ends.0 == start) {
                sums[usize::from(question.board().closes(start, end))] += tours;
            }
            sums
        };
        let counts = Self::from_starts(question, from);
        Self { by_ends: Some(by_ends), ..counts }
    }

    /// From the paths of each pair of a plan.
    pub(super) fn from_pairs(plan: &Plan, tally: &Tally) -> Self {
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
}
