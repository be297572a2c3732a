//! The truth about a board of up to 64 squares, searched once for each class of starts.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Truth;
use crate::board::{Route, Square};
use crate::graph::{Layout, Symmetry, Vertex};
use crate::question::Question;
use crate::run::watch::Watcher;
use crate::solve::longest::longest_from;
use crate::solve::longest::small::Longest;
use crate::warnsdorff::TieSearch;

pub(super) struct Truths<'a> {
    layout: &'a Layout,
    symmetries: Vec<Symmetry>,
    /// By the least member of each class.
    known: BTreeMap<Vertex, Truth>,
}

impl<'a> Truths<'a> {
    /// Searches from the question's starts, and follows the ties too if given a cache for them.
    /// `on_share` hears of each share of that work.
    pub(super) fn new(
        layout: &'a Layout,
        question: &Question,
        cache_size: Option<usize>,
        watcher: &dyn Watcher,
        on_share: &(dyn Fn(f64) + Sync),
    ) -> Self {
        let mut truths = Self { layout, symmetries: layout.symmetries(), known: BTreeMap::new() };
        let mut starts: Vec<Vertex> = question.starts().map(|start| truths.least(start)).collect();
        starts.sort_unstable();
        starts.dedup();
        let count_one = || on_share(0.5 / starts.len() as f64);
        // One hard proof must not leave the ties of other starts undone, so the ties come first.
        let search = cache_size.map(|bytes| TieSearch::new(layout, bytes));
        let follow = |&start: &Vertex| {
            let ties = search.as_ref().map_or(Ok(None), |search| search.ties(start, watcher));
            count_one();
            ties
        };
        let ties: Vec<_> = starts.par_iter().with_max_len(1).map(follow).collect();
        let truth = |(&start, ties): (&Vertex, Result<_, _>)| {
            let is_cut_short = ties.is_err();
            let (ties, best) = ties.unwrap_or(None).unzip();
            let longest = longest_from(layout, layout.square(start), best, watcher);
            count_one();
            (start, Truth { longest, ties, is_cut_short })
        };
        truths.known = starts.par_iter().zip(ties).with_max_len(1).map(truth).collect();
        truths
    }

    fn least(&self, start: Square) -> Vertex {
        let start = self.layout.vertex(start);
        self.symmetries.iter().map(|symmetry| symmetry.vertex(start)).fold(start, Vertex::min)
    }

    pub(super) fn of(&self, start: Square) -> Truth {
        let (layout, least) = (self.layout, self.least(start));
        let back = self.symmetries.iter().find(|s| s.vertex(least) == layout.vertex(start));
        let back = back.expect("symmetries have inverses");
        let image = |route: &Route| {
            layout.route(route.squares().iter().map(|&s| back.vertex(layout.vertex(s))))
        };
        let Truth { longest, ties, is_cut_short } = &self.known[&least];
        Truth {
            longest: Longest::new(image(longest.route()), longest.at_most()),
            ties: ties.as_ref().map(|ties| ties.with_worst(image(ties.worst()))),
            is_cut_short: *is_cut_short,
        }
    }
}
