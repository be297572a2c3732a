//! What a [`Comparer`](crate::Comparer) finds.

use super::ties::Ties;
use crate::board::{Board, Route, Square};
use crate::question::Question;
use crate::solve::rule::Rule;

/// How a rule does from the starts of one board. What is not known is `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The starts asked for.
    pub starts: usize,
    /// How many of them have a tour.
    pub starts_with_tour: Option<usize>,
    /// From how many the rule finds one.
    pub rule_finishes: Option<usize>,
    /// The most squares that the rule falls short of a longest path.
    pub worst_gap: Option<usize>,
    /// How many trials were run from the starts that have a tour, and how many of them were tours.
    pub trials: Option<[u64; 2]>,
    pub(crate) question: Question,
    pub(crate) rule: Rule,
    /// The trials asked for from each start.
    pub(crate) runs: Option<u32>,
    pub(super) scores: Option<Vec<Score>>,
    is_whole: bool,
}

impl Comparison {
    /// The sum of `scores`, which are fewer than the question's starts if the watcher stopped them.
    pub(super) fn new(
        question: &Question,
        rule: Rule,
        runs: Option<u32>,
        scores: Vec<Score>,
    ) -> Self {
        let starts = start_count(question);
        let all = || (scores.len() == starts).then(|| scores.iter());
        let finishes = |score: &&Score| score.rule_squares == question.board().square_count();
        let worst = |length: fn(&Score) -> usize| all()?.map(|s| length(s) - s.rule_squares).max();
        let add = |[all, tours]: [u64; 2], score: &Score| match score.has_tour? {
            true => Some([all + u64::from(runs?), tours + score.trials_succeeding?]),
            false => Some([all, tours]),
        };
        Self {
            question: question.with_only_starts(),
            rule,
            runs,
            starts,
            starts_with_tour: all().and_then(|all| all.map(|s| s.has_tour.map(usize::from)).sum()),
            rule_finishes: all().map(|all| all.filter(finishes).count()),
            worst_gap: worst(|s| s.at_least).filter(|&gap| worst(|s| s.at_most) == Some(gap)),
            trials: runs.and(all()).and_then(|mut all| all.try_fold([0; 2], add)),
            is_whole: all().is_some_and(|mut all| all.all(|score| !score.was_stopped)),
            scores: Some(scores),
        }
    }

    /// The board.
    pub fn board(&self) -> &Board {
        self.question.board()
    }

    /// In a comparison by start, the row of each start that was reached, in reading order.
    pub fn scores(&self) -> Option<&[Score]> {
        self.scores.as_deref()
    }

    /// Whether the watcher stopped none of its searches. More time would then add nothing.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }
}

/// The number of a question's starts, without a pass over a large board.
pub(super) fn start_count(question: &Question) -> usize {
    if question.has_chosen_starts() {
        question.starts().count()
    } else {
        question.board().square_count()
    }
}

/// How a rule does from one start: a row of a [`Comparison`]. What is not known is `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The start.
    pub start: Square,
    /// How many squares the rule visits.
    pub rule_squares: usize,
    /// The squares of the longest path found.
    pub at_least: usize,
    /// No path has more squares.
    pub at_most: usize,
    /// Whether a tour starts here.
    pub has_tour: Option<bool>,
    /// How many of the trials were tours.
    pub trials_succeeding: Option<u64>,
    /// They are out of reach past 64 squares, and for some pieces and wraps.
    pub ties: Option<Box<Ties>>,
    pub(crate) routes: Option<Box<Routes>>,
    pub(crate) was_stopped: bool,
}

/// The paths of one start, which on a large board take far more room than its figures.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Routes {
    pub(crate) rule: Route,
    pub(crate) longest: Route,
    /// If the move by which the rule lost a tour was sought: what that found. It is the place of
    /// a square in the rule's route, and a tour that goes another way there.
    pub(crate) fatal: Option<Option<(usize, Route)>>,
}

impl Score {
    /// The squares of the longest path, if that is proven.
    pub fn longest_squares(&self) -> Option<usize> {
        (self.at_least == self.at_most).then_some(self.at_most)
    }

    /// How far short of it the rule falls.
    pub fn gap(&self) -> Option<usize> {
        Some(self.longest_squares()? - self.rule_squares)
    }

    /// The rule's route and the longest path found, if they were
    /// [kept](crate::Comparer::with_paths).
    pub fn routes(&self) -> Option<[&Route; 2]> {
        self.routes.as_ref().map(|routes| [&routes.rule, &routes.longest])
    }
}
