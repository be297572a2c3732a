//! How the rule did, in figures alone.

use super::Ties;
use crate::board::{Board, Square};

/// The figures of a [`Comparison`](super::Comparison), without the paths that on a large board
/// take far more room. Lengths are in squares.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The start.
    pub start: Square,
    /// How far the rule gets.
    pub rule: usize,
    /// The longest path found.
    pub at_least: usize,
    /// No path is longer.
    pub at_most: usize,
    /// What the plain rule can do over all its ties, if they were all followed.
    pub ties: Option<Ties>,
    /// The trials, if they were asked for and all run.
    pub trials: Option<Trials>,
    /// Whether the watcher stopped the ties or the trials. Ties that are out of reach are not
    /// stopped.
    pub is_cut_short: bool,
}

impl Score {
    /// The longest path, if it is proven.
    pub fn longest(&self) -> Option<usize> {
        (self.at_least == self.at_most).then_some(self.at_most)
    }

    /// How far short of it the rule falls.
    pub fn gap(&self) -> Option<usize> {
        self.longest().map(|longest| longest - self.rule)
    }

    /// Whether a tour of `board` starts here, if that is known.
    pub fn has_tour(&self, board: &Board) -> Option<bool> {
        let [surely, perhaps] = [self.at_least, self.at_most].map(|n| n == board.square_count());
        (surely == perhaps).then_some(surely)
    }
}

/// The scores of one board's starts, summed. What is not known is `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoardScore {
    /// The board.
    pub board: Board,
    /// The starts asked for.
    pub starts: usize,
    /// How many of them have a tour.
    pub starts_with_tour: Option<usize>,
    /// From how many the rule finds one.
    pub rule_finishes: Option<usize>,
    /// The most that the rule falls short of a longest path.
    pub worst_gap: Option<usize>,
    /// The trials from the starts that have a tour.
    pub trials: Option<Trials>,
}

impl BoardScore {
    /// The sum of `scores`, which may be fewer than the `starts` asked for.
    pub(crate) fn new(board: &Board, starts: usize, scores: &[Score], has_trials: bool) -> Self {
        let all = (scores.len() == starts).then_some(scores.iter());
        let with_tour = |score: &Score| score.has_tour(board).map(usize::from);
        let finishes = |score: &&Score| score.rule == board.square_count();
        let worst = |length: fn(&Score) -> usize| all.clone()?.map(|s| length(s) - s.rule).max();
        let add = |sum: Trials, score: &Score| {
            let own = if score.has_tour(board)? { score.trials? } else { Trials::default() };
            Some(Trials { runs: sum.runs + own.runs, tours: sum.tours + own.tours })
        };
        Self {
            board: board.clone(),
            starts,
            starts_with_tour: all.clone().and_then(|all| all.map(with_tour).sum()),
            rule_finishes: all.clone().map(|all| all.filter(finishes).count()),
            worst_gap: worst(|s| s.at_least).filter(|&gap| worst(|s| s.at_most) == Some(gap)),
            trials: all
                .filter(|_| has_trials)
                .and_then(|mut all| all.try_fold(Trials::default(), add)),
        }
    }
}

/// Runs of the plain rule with fair ties, and how many were tours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trials {
    pub(crate) runs: u64,
    pub(crate) tours: u64,
}

impl Trials {
    /// The runs.
    pub fn runs(self) -> u64 {
        self.runs
    }

    /// How many of them were tours.
    pub fn tours(self) -> u64 {
        self.tours
    }
}
