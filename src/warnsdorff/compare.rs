//! The rule beside the truth, from each start.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::orders::Orders;
use super::ties::{Forest, Standing, Tree};
use super::{Rule, Ties};
use crate::board::{Board, Route, Square};
use crate::error::Error;
use crate::graph::{Cell, Layout, Symmetry};
use crate::memory;
use crate::question::Question;
use crate::search::{Longest, longest};
use crate::watch::{Progress, Stopped, Watcher};

/// How far the rule gets from one start, and how far is possible.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    greedy: Route,
    longest: Longest,
    ties: Option<Ties>,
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

    /// The longest path. It is unproven if the watcher stopped its search.
    pub fn longest(&self) -> &Longest {
        &self.longest
    }

    /// What the plain rule can do over all its ties, unless the watcher stopped that search.
    pub fn ties(&self) -> Option<&Ties> {
        self.ties.as_ref()
    }
}

/// Compares a [`Rule`] with the longest paths, on the current rayon pool.
///
/// ```
/// use destrier::{Board, Comparer, Rule, Unwatched};
///
/// let board = Board::new(4, 4)?;
/// let corner = &Comparer::new(Rule::new()).compare(&board, board.squares(), &Unwatched)?[0];
/// assert_eq!(corner.greedy().squares().len(), 12);
/// assert_eq!(corner.longest().route().squares().len(), 15);
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Comparer {
    rule: Rule,
    cache_size: Option<u64>,
}

impl Comparer {
    /// A comparer of this rule.
    pub fn new(rule: Rule) -> Self {
        Self { rule, cache_size: None }
    }

    /// Caps the cache of ties at this many bytes. A small one is only slower.
    #[must_use]
    pub fn with_cache_size(self, bytes: u64) -> Self {
        Self { cache_size: Some(bytes), ..self }
    }

    /// A comparison for each of `starts`, in reading order, on a board of up to 64 squares. If
    /// the watcher stops it, each says what it lacks.
    pub fn compare(
        &self,
        board: &Board,
        starts: impl IntoIterator<Item = Square>,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Comparison>, Error> {
        let layout = &Layout::new(board)?;
        let starts = layout.set(Question::new(board.clone()).with_starts(starts)?.starts());
        // The truth is searched once for each class of starts, from its least member.
        let symmetries = Symmetry::all(layout);
        let least = |start: Cell| symmetries.iter().map(|s| s.cell(start)).min().unwrap_or(start);
        let mut classes: Vec<Cell> = starts.into_iter().map(least).collect();
        classes.sort_unstable();
        classes.dedup();
        let truths = self.search(layout, &classes, watcher)?;
        let compare = |start: Cell| {
            let (longest, ties) = &truths[&least(start)];
            let back =
                symmetries.iter().find(|s| s.cell(least(start)) == start).unwrap_or(&symmetries[0]);
            let image = |route: &Route| {
                layout.route(route.squares().iter().map(|&s| back.cell(layout.cell(s))))
            };
            Ok(Comparison {
                greedy: self.rule.route(board, &[layout.square(start)])?,
                longest: Longest::new(image(longest.route()), longest.at_most()),
                ties: ties.as_ref().map(|ties| Ties { worst: image(&ties.worst), ..*ties }),
            })
        };
        starts.into_iter().map(compare).collect()
    }

    fn search(
        &self,
        layout: &Layout,
        starts: &[Cell],
        watcher: &dyn Watcher,
    ) -> Result<BTreeMap<Cell, (Longest, Option<Ties>)>, Error> {
        let (done, orders) = (AtomicUsize::new(0), Orders::new());
        let cache_size = memory::cache_size(self.cache_size) / rayon::current_num_threads();
        let count_one = || {
            let share = (done.fetch_add(1, Relaxed) + 1) as f64 / (2 * starts.len()) as f64;
            watcher.progress(Progress::new(share, 0));
        };
        let find_longest = |&start: &Cell| {
            let question =
                Question::new(layout.board().clone()).with_starts([layout.square(start)])?;
            longest::longest_path(&question, watcher).inspect(|_| count_one())
        };
        let sum_ties = |&start: &Cell| -> Result<Ties, Stopped> {
            watcher.carry_on()?;
            let position = Standing(start, layout.cells().without(start));
            let mut forest = Forest::new(layout, cache_size, watcher);
            let tree: Tree = forest.tree(position)?;
            let worst = layout.route(forest.worst_path(position)?);
            let orders = if tree.tours == 0 { 0 } else { orders.succeeding(layout, position) };
            count_one();
            Ok(Ties { tree, worst, orders })
        };
        // One hard proof must not leave the ties of other starts undone, so the ties come first.
        let ties: Vec<Option<Ties>> =
            starts.par_iter().with_max_len(1).map(|s| sum_ties(s).ok()).collect();
        let longest = starts.par_iter().with_max_len(1).map(find_longest);
        let longest = longest.collect::<Result<Vec<Longest>, Error>>()?;
        Ok(starts.iter().copied().zip(longest.into_iter().zip(ties)).collect())
    }
}
