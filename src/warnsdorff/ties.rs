//! What the plain rule can do from one start, over all the ways to break its ties.

use super::forest::{Forest, Halt, Standing, Tree};
use super::orders::Orders;
use crate::board::Route;
use crate::graph::{Layout, Vertex};
use crate::run::watch::{Stopped, Watcher};

/// What the plain rule can do from one start, exactly.
#[derive(Clone, Debug, PartialEq)]
pub struct Ties {
    tree: Tree,
    worst: Route,
    orders: Option<(u32, u32)>,
}

impl Ties {
    /// The knight's number of move orders: the permutations of its eight moves.
    pub const ORDERS: u32 = 40_320;

    /// The paths that the rule allows.
    pub fn paths(&self) -> u64 {
        self.tree.paths
    }

    /// How many of them are tours.
    pub fn tours(&self) -> u64 {
        self.tree.tours
    }

    /// One of the shortest of them.
    pub fn worst(&self) -> &Route {
        &self.worst
    }

    /// The squares of the longest of them.
    pub fn best_squares(&self) -> usize {
        usize::from(self.tree.best) + 1
    }

    /// The chance of a tour, if each tie is a fair draw.
    pub fn success_chance(&self) -> f64 {
        self.tree.chance
    }

    /// How many move orders give a tour: the first figure of [`Self::orders`], or 0 without one.
    pub fn orders_succeeding(&self) -> u32 {
        self.orders.map_or(0, |(succeeding, _)| succeeding)
    }

    /// How many move orders give a tour, and how many the piece has. A piece of more than eight
    /// moves has none.
    pub fn orders(&self) -> Option<(u32, u32)> {
        self.orders
    }

    /// The same, as seen from the start of `worst`.
    pub(crate) fn with_worst(&self, worst: Route) -> Self {
        Self { worst, ..*self }
    }
}

/// Follows the ties of one board.
pub(crate) struct TieSearch<'a> {
    layout: &'a Layout,
    orders: Option<Orders<'a>>,
    cache_size: usize,
}

impl<'a> TieSearch<'a> {
    /// Each search may take `cache_size` bytes.
    pub(crate) fn new(layout: &'a Layout, cache_size: usize) -> Self {
        Self { layout, orders: Orders::new(layout), cache_size }
    }

    /// The ties from `start` and one of their longest paths, unless they are out of reach.
    pub(crate) fn ties(
        &self,
        start: Vertex,
        watcher: &dyn Watcher,
    ) -> Result<Option<(Ties, Route)>, Stopped> {
        watcher.carry_on()?;
        let (layout, standing) =
            (self.layout, Standing { at: start, unvisited: self.layout.vertices().without(start) });
        let mut forest = Forest::new(layout, self.cache_size, watcher);
        let mut search = || {
            let tree = forest.tree(standing)?;
            let worst = layout.route(forest.path(standing, |tree| tree.worst)?);
            let best = layout.route(forest.path(standing, |tree| u8::MAX - tree.best)?);
            let count = |orders: &Orders| {
                (if tree.tours == 0 { 0 } else { orders.succeeding(standing) }, orders.count)
            };
            Ok((Ties { tree, worst, orders: self.orders.as_ref().map(count) }, best))
        };
        match search() {
            Ok(found) => Ok(Some(found)),
            Err(Halt::OutOfReach) => Ok(None),
            Err(Halt::Stopped) => Err(Stopped),
        }
    }
}
