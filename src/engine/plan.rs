//! A question as a few pairs of end squares, from whose paths every table follows.

use std::collections::BTreeMap;

use super::position::{FixedEnds, Position};
use crate::board::Square;
use crate::graph::{Bitboard, Layout, Symmetry, Vertex};
use crate::question::{Kind, Question, Reason};
use crate::run::error::Error;

/// The pairs of ends whose paths must be counted to answer a question.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    question: Question,
    layout: Layout,
    pairs: Vec<Pair>,
    pivoted: bool,
}

/// Two ends of what is left to search, once any played moves are made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pair {
    pub(crate) ends: [Vertex; 2],
    /// Each start and end between which there are as many tours as this pair has paths.
    pub(crate) stands_for: Vec<[Vertex; 2]>,
}

impl Plan {
    /// Takes one pair from each class under reversal and symmetry. If the tours between each two
    /// squares are not needed (`by_ends`), closed ones are counted from one start only, the
    /// *pivot*: a cycle passes every square, so every start has as many.
    pub(crate) fn new(question: &Question, by_ends: bool) -> Result<Self, Error> {
        let pivoted = !by_ends && Self::can_pivot(question);
        let mut plan = Self::with_pairs(question, Vec::new(), pivoted)?;
        plan.pairs = if pivoted { plan.pivot_pairs() } else { plan.classes(question) };
        Ok(plan)
    }

    /// Whether every start has as many of the tours asked for.
    pub(crate) fn can_pivot(question: &Question) -> bool {
        question.kind() == Kind::Closed && question.played().is_none() && question.end().is_none()
    }

    /// A plan that was made earlier.
    pub(crate) fn with_pairs(
        question: &Question,
        pairs: Vec<Pair>,
        pivoted: bool,
    ) -> Result<Self, Error> {
        let layout = Layout::new(question.board())?;
        Ok(Self { question: question.clone(), layout, pairs, pivoted })
    }

    fn pivot_pairs(&self) -> Vec<Pair> {
        let exits = |square: &Square| self.question.board().neighbours(*square).count();
        let pivot = self.question.board().squares().min_by_key(exits);
        let from_pivot = self.question.with_any_opening().with_starts(pivot);
        let mut pairs = from_pivot.map(|question| self.classes(&question)).unwrap_or_default();
        // Every cycle uses both links of a square that has only two.
        if pivot.as_ref().map(exits) == Some(2) && pairs.len() == 2 {
            let other = pairs.remove(1);
            pairs[0].stands_for.extend(other.stands_for);
        }
        pairs
    }

    fn classes(&self, question: &Question) -> Vec<Pair> {
        let symmetries = self.symmetries();
        let mut classes: BTreeMap<[Vertex; 2], Vec<[Vertex; 2]>> = BTreeMap::new();
        // Stored checkpoints have tasks for what only Schwenk's theorem bars.
        let is_searched =
            |&start: &Square| matches!(question.reason(start), None | Some(Reason::Schwenk));
        for start in question.starts().filter(is_searched) {
            let position = opening(&self.layout, question, start);
            let ends = if position.is_finished() {
                position.at.bit()
            } else {
                position.live_ends(&self.layout)
            };
            for end in ends {
                let image = |symmetry: &Symmetry| {
                    let (one, other) = (symmetry.vertex(position.at), symmetry.vertex(end));
                    [one.min(other), one.max(other)]
                };
                let least = symmetries.iter().map(image).min().unwrap_or([position.at, end]);
                classes.entry(least).or_default().push([self.layout.vertex(start), end]);
            }
        }
        classes.into_iter().map(|(ends, stands_for)| Pair { ends, stands_for }).collect()
    }

    /// The symmetries of what is left to search.
    fn symmetries(&self) -> Vec<Symmetry> {
        let mut symmetries = self.layout.symmetries();
        symmetries.retain(|symmetry| symmetry.set(self.vertices()) == self.vertices());
        symmetries
    }

    pub(crate) fn question(&self) -> &Question {
        &self.question
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// What is left to search: the piece's own square, and those unvisited.
    pub(crate) fn vertices(&self) -> Bitboard {
        let played = self.question.played().map_or(&[][..], |played| played.squares());
        self.layout.vertices() & !self.layout.set(played.iter().rev().skip(1).copied())
    }

    pub(crate) fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The paths of the pair at this index.
    pub(crate) fn span(&self, pair: usize) -> FixedEnds {
        let [from, to] = self.pairs[pair].ends;
        FixedEnds { vertices: self.vertices(), from, to }
    }

    pub(crate) fn spans(&self) -> impl Iterator<Item = FixedEnds> + '_ {
        (0..self.pairs.len()).map(|pair| self.span(pair))
    }

    /// Whether the pairs give the tours of one start, which every start shares.
    pub(crate) fn is_pivoted(&self) -> bool {
        self.pivoted
    }

    /// The tours that one path of `pair` stands for.
    pub(crate) fn weight(&self, pair: &Pair) -> u64 {
        let starts = if self.pivoted { self.question.starts().count() } else { 1 };
        (starts * pair.stands_for.len()) as u64
    }
}

/// Where a tour from `start` stands once the played moves are made, and where it may end.
pub(crate) fn opening(layout: &Layout, question: &Question, start: Square) -> Position {
    Position {
        at: layout.vertex(question.played().map_or(start, |played| played.end())),
        unvisited: layout.vertices() & !layout.set(question.prefix(start)),
        ends: layout.select(|end| question.admits(start, end)),
    }
}
