//! Every path that the plain rule allows, over all the ways to break its ties.

use std::collections::HashMap;

use crate::board::Route;
use crate::graph::{Bitboard, Cell, Layout};
use crate::watch::{Stopped, Watcher};

/// What the plain rule can do from one start, exactly.
#[derive(Clone, Debug, PartialEq)]
pub struct Ties {
    pub(super) tree: Tree,
    pub(super) worst: Route,
    pub(super) orders: u32,
}

impl Ties {
    /// The number of move orders: the permutations of the knight's eight moves.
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

    /// How many of the [`Self::ORDERS`] move orders give a tour.
    pub fn orders_succeeding(&self) -> u32 {
        self.orders
    }
}

/// The paths on from one position. Lengths are in moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tree {
    paths: u64,
    pub(super) tours: u64,
    chance: f64,
    worst: u8,
    best: u8,
}

/// The knight's square, and those unvisited.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Standing(pub(super) Cell, pub(super) Bitboard);

impl Standing {
    pub(super) fn after(self, step: Cell) -> Self {
        Self(step, self.1.without(step))
    }

    /// Follows the rule to its next tie, and gives the moves tied there: none if it stopped.
    pub(super) fn advance(&mut self, layout: &Layout) -> Bitboard {
        loop {
            match self.allowed(layout) {
                tied if tied.has_several() => return tied,
                only => match only.first() {
                    Some(step) => *self = self.after(step),
                    None => return only,
                },
            }
        }
    }

    fn allowed(self, layout: &Layout) -> Bitboard {
        let (mut fewest, mut tied) = (usize::MAX, Bitboard::EMPTY);
        for next in layout.moves(self.0) & self.1 {
            let exits = (layout.moves(next) & self.1).len();
            if exits < fewest {
                (fewest, tied) = (exits, next.bit());
            } else if exits == fewest {
                tied |= next.bit();
            }
        }
        tied
    }
}

/// Sums trees of ties. Many ways of breaking them meet again, so trees are cached by position.
pub(super) struct Forest<'a> {
    layout: &'a Layout,
    watcher: &'a dyn Watcher,
    known: HashMap<Standing, Tree>,
    most_known: usize,
}

impl<'a> Forest<'a> {
    pub(super) fn new(layout: &'a Layout, cache_size: usize, watcher: &'a dyn Watcher) -> Self {
        // A table may be under half full, and holds its old self too while it grows.
        let most_known = (cache_size / size_of::<(Standing, Tree)>() / 4).max(1);
        Self { layout, watcher, known: HashMap::new(), most_known }
    }

    pub(super) fn tree(&mut self, from: Standing) -> Result<Tree, Stopped> {
        let mut position = from;
        let tied = position.advance(self.layout);
        let tree = if tied.is_empty() {
            let tours = u8::from(position.1.is_empty());
            Tree { paths: 1, tours: tours.into(), chance: tours.into(), worst: 0, best: 0 }
        } else if let Some(&tree) = self.known.get(&position) {
            tree
        } else {
            self.branch(position, tied)?
        };
        let moves = (from.1.len() - position.1.len()) as u8;
        Ok(Tree { worst: tree.worst + moves, best: tree.best + moves, ..tree })
    }

    fn branch(&mut self, position: Standing, tied: Bitboard) -> Result<Tree, Stopped> {
        let mut sum = Tree { paths: 0, tours: 0, chance: 0.0, worst: u8::MAX, best: 0 };
        for step in tied {
            let tree = self.tree(position.after(step))?;
            sum = Tree {
                paths: sum.paths + tree.paths,
                tours: sum.tours + tree.tours,
                chance: sum.chance + tree.chance,
                worst: sum.worst.min(tree.worst + 1),
                best: sum.best.max(tree.best + 1),
            };
        }
        sum.chance /= tied.len() as f64;
        if self.known.len() == self.most_known {
            self.known.clear();
        }
        if self.known.len().is_multiple_of(1 << 12) {
            self.watcher.carry_on()?;
        }
        self.known.insert(position, sum);
        Ok(sum)
    }

    /// The first of the shortest paths, with its start.
    pub(super) fn worst_path(&mut self, mut position: Standing) -> Result<Vec<Cell>, Stopped> {
        let mut path = vec![position.0];
        loop {
            let moves = position.allowed(self.layout).into_iter();
            let lengths = moves.map(|step| Ok((self.tree(position.after(step))?.worst, step)));
            let Some(&(_, step)) = lengths.collect::<Result<Vec<_>, Stopped>>()?.iter().min()
            else {
                return Ok(path);
            };
            path.push(step);
            position = position.after(step);
        }
    }
}
