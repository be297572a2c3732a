//! The rule beside the truth: what a [`Comparer`](crate::Comparer) finds.

use super::{BoardScore, Rule, Score, Ties};
use crate::board::{Route, Square};
use crate::solve::longest::small::Longest;

/// How far the rule gets from one start, and how far is possible.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub(crate) score: Score,
    pub(crate) greedy: Route,
    pub(crate) longest: Longest,
}

impl Comparison {
    /// The start.
    pub fn start(&self) -> Square {
        self.greedy.start()
    }

    /// The rule's route.
    pub fn greedy(&self) -> &Route {
        &self.greedy
    }

    /// The longest path. It is unproven if the watcher stopped its search, or if on a board of
    /// more than 64 squares none was found that meets the bound.
    pub fn longest(&self) -> &Longest {
        &self.longest
    }

    /// What the plain rule can do over all its ties, unless they are out of reach or the watcher
    /// stopped that search.
    pub fn ties(&self) -> Option<&Ties> {
        self.score.ties.as_ref()
    }

    /// The figures alone.
    pub fn score(&self) -> &Score {
        &self.score
    }
}

/// How a rule does from the starts of one board, or on several boards.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Study {
    /// The rule.
    pub rule: Rule,
    /// Whether trials were asked for.
    pub has_trials: bool,
    /// The sums of each board.
    pub boards: Vec<BoardScore>,
    /// In a study by start, the figures of each start that was reached, in reading order.
    pub starts: Option<Vec<Score>>,
    /// In a study by start, the paths of the same starts. Past 64 squares, unless all were asked
    /// for, they are those of the one start from which the rule falls the furthest short.
    pub paths: Vec<Comparison>,
}
