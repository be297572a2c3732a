//! The `sweep` engine: it finishes the squares one at a time, and keeps a count for every state of
//! the frontier between the finished squares and the others.
//!
//! A state is a [`profile`], which says how many links each square of the frontier has, and one of
//! the [`pairings`] of its loose ends. A path is a cycle through one more vertex, the *hub*.
//!
//! A [`Job`] gets an [order](crate::graph::order::sweep) of squares, and a [`step`] for each. The [`census`] settles which
//! profiles each [`layer`] has, which makes the [`Schedule`]. Then the [`pass`] adds up the counts,
//! from the last layer to the first.
//!
//! Where the [`cost`] passes the memory, the counts are kept as [`residues`], and if those are
//! still too many, the [`pager`] moves blocks of them to the [`scratch`] folder and back.
//!
//! A job on a wide board may instead take the same steps from both sides, and [`fold`].

mod bookmark;
mod census;
mod cost;
pub(crate) mod descent;
mod fill;
pub(crate) mod fold;
mod frontier;
mod layer;
mod meetings;
mod number;
mod outlook;
mod pager;
mod pairings;
mod pass;
mod pool;
mod profile;
mod residues;
mod ring;
mod run;
mod schedule;
mod scratch;
mod slices;
mod step;

pub(crate) use bookmark::Bookmarks;
pub(crate) use cost::{Cost, Need};
pub(crate) use residues::{Moduli, Modulus, Width};
pub(crate) use run::Crossing;
pub(crate) use schedule::{Schedule, require_few_squares};
pub(crate) use scratch::Scratch;

use num_bigint::BigUint;

use self::frontier::End;
use self::number::Radix;
use crate::board::{Board, Square};
use crate::graph::Graph;
use crate::graph::lanes::Lanes;
use crate::graph::order::sweep::Heading;
use crate::run::watch::Watcher;

/// The cycles or the paths through every square of a board and along every link that it uses, each
/// taken one way.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Job {
    pub(crate) board: Board,
    /// None for cycles.
    pub(crate) ends: Option<Ends>,
    /// Sets of squares on each of which as many paths end. That number is wanted for each set.
    pub(crate) classes: Vec<Vec<Square>>,
    /// Smaller boards to count on the way: those of the last so many squares with this heading.
    pub(crate) tails: Option<(Heading, Vec<usize>)>,
}

impl Job {
    pub(crate) fn new(board: &Board, ends: Option<Ends>) -> Self {
        Self { board: board.tightened(), ends, classes: Vec::new(), tails: None }
    }

    /// All the paths, wherever they end.
    pub(crate) fn paths(board: &Board) -> Self {
        Self::new(board, Some(Ends { anchor: None, others: board.squares().collect() }))
    }

    /// Whether a path ends on each vertex. It is empty for cycles.
    fn ends(&self, graph: &Graph) -> Vec<End> {
        let Some(ends) = &self.ends else { return Vec::new() };
        let end = |square: Square| match ends.others.binary_search(&square) {
            _ if ends.anchor == Some(square) => End::Always,
            Ok(_) => End::Maybe,
            Err(_) => End::Never,
        };
        graph.vertices().map(|vertex| end(graph.square(vertex))).collect()
    }
}

/// Where the paths end. The board must have two squares or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ends {
    /// A square on which every path ends.
    pub(crate) anchor: Option<Square>,
    /// The other squares on which one may, in reading order.
    pub(crate) others: Vec<Square>,
}

/// What a [`Job`] found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sums {
    pub(crate) total: BigUint,
    pub(crate) by_class: Vec<BigUint>,
    pub(crate) by_tail: Vec<BigUint>,
}

/// What a sweep may use.
#[derive(Clone, Copy)]
pub(crate) struct Means<'a> {
    pub(crate) bytes: usize,
    /// The bytes of the watcher's memory that are held besides those. A refusal adds them to its need.
    pub(crate) held: usize,
    pub(crate) lanes: Lanes,
    /// Whether limbs, blocks and the memory for streaming are so small that small boards test them.
    pub(crate) is_tiny: bool,
    /// Whether to fold every job that can be, or none. If neither, the quicker way is taken.
    pub(crate) folds: Option<bool>,
    pub(crate) width: Width,
    /// Whether layers may go to disk.
    pub(crate) has_scratch: bool,
    pub(crate) watcher: &'a dyn Watcher,
}

impl Means<'_> {
    /// What is left when so many more bytes are held.
    pub(crate) fn less(self, bytes: usize) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(bytes),
            held: self.held.saturating_add(bytes),
            ..self
        }
    }

    fn radix(self) -> Radix {
        if self.is_tiny { Radix::TINY } else { Radix::FULL }
    }

    /// The bytes of most blocks.
    fn block(self) -> usize {
        if self.is_tiny { pool::PAGE } else { pool::BLOCK }
    }
}
