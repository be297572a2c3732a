//! The `sweep` engine: it finishes the squares one at a time, and keeps a count for every state of
//! the frontier between the finished squares and the others.
//!
//! A state is a [`profile`], which says how many links each square of the frontier has, and one of
//! the [`pairings`] of its loose ends. A path is a cycle through one more vertex, the *hub*.
//!
//! A [`Job`] becomes a [`fold`]: a [`cut`] leaves two halves with a [`seam`] between them. Each
//! [`half`] is swept from its own side, and the [`join`] multiplies their counts. A [`layer`] keeps
//! only the profiles that occur, with a [`row`] of the pairings that do.
//!
//! Small counts lie in the rows. Any others are [`numbers`] beside them, which a [`passage`] takes
//! over a step, or back for a [`trace`] or a [`descent`]. Along a long board the rows come round
//! again, and then only the numbers are added up: see [`repeats`].
//!
//! A [`run`] takes the parts of the seam one at a time. Where memory still runs short, the numbers
//! can be [`residues`], and the [`pager`] moves blocks to the [`scratch`] folder and back.

mod adder;
mod bookmark;
mod crew;
mod cut;
pub(crate) mod descent;
mod estimate;
mod fold;
mod frontier;
mod half;
mod join;
mod layer;
mod meeting;
mod numbers;
mod outlook;
mod pager;
mod pages;
mod pairings;
mod passage;
mod piece;
mod pool;
mod profile;
mod radix;
mod renumber;
mod repeats;
mod residues;
mod row;
mod run;
mod scratch;
mod seam;
mod size;
mod step;
mod strider;
mod trace;
mod walk;
mod wiring;

pub(crate) use bookmark::Bookmarks;
pub(crate) use cut::{Cut, SeamLink};
pub(crate) use estimate::Need;
pub(crate) use fold::{Fold, Pass, Usage};
pub(crate) use residues::{Moduli, Modulus};
pub(crate) use scratch::Scratch;
pub(crate) use seam::Part;

use num_bigint::BigUint;

use self::frontier::End;
use self::profile::Profile;
use crate::board::{Board, Square};
use crate::graph::Graph;
use crate::graph::lanes::Lanes;
use crate::graph::order::sweep::{Heading, Order};
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// A board with more squares than this has no order with a narrow frontier worth looking for.
const MOST_SQUARES: usize = 1 << 18;

/// The cycles or the paths through every square of a board and along every link that it uses, each
/// taken one way.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Job {
    pub(crate) board: Board,
    /// None for cycles.
    pub(crate) ends: Option<Ends>,
    /// Sets of squares on each of which as many paths end. That number is wanted for each set.
    pub(crate) classes: Vec<Vec<Square>>,
    /// Boards to count on the way: those of the first so many squares with this heading, in order.
    pub(crate) heads: Option<(Heading, Vec<usize>)>,
}

impl Job {
    pub(crate) fn new(board: &Board, ends: Option<Ends>) -> Self {
        Self { board: board.tightened(), ends, classes: Vec::new(), heads: None }
    }

    /// All the paths, wherever they end.
    pub(crate) fn paths(board: &Board) -> Self {
        Self::new(board, Some(Ends { anchor: None, others: board.squares().collect() }))
    }

    /// The natural logarithm of about how many states its frontiers allow.
    pub(crate) fn log_states(&self) -> Result<f64, Error> {
        Ok(self.arrange()?.1.cost)
    }

    /// Its graph in reading order, and the order of a sweep, if that frontier fits in a profile.
    fn arrange(&self) -> Result<(Graph, Order), Error> {
        require_few_squares(&self.board)?;
        let graph = Graph::new(&self.board, self.board.squares());
        let order = Order::best(&graph, self.heads.as_ref().map(|&(heading, _)| heading));
        let fits = order.width + usize::from(self.ends.is_some()) <= Profile::MOST_DIGITS;
        if fits { Ok((graph, order)) } else { Err(too_wide(&self.board)) }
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

/// Refuses a board whose very squares are too many to put in order. Both its sides are then over 130.
pub(crate) fn require_few_squares(board: &Board) -> Result<(), Error> {
    if board.square_count() <= MOST_SQUARES { Ok(()) } else { Err(too_wide(board)) }
}

fn too_wide(board: &Board) -> Error {
    Error::OutOfReach(format!("{} is too wide to count in any amount of memory", board.title()))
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
}

/// What a sweep may use.
#[derive(Clone, Copy)]
pub(crate) struct Means<'a> {
    pub(crate) bytes: usize,
    /// The bytes of the watcher's memory that are held besides those. A refusal adds them to its need.
    pub(crate) held: usize,
    pub(crate) lanes: Lanes,
    /// Whether limbs, pieces and parts are so small that small boards test them.
    pub(crate) is_tiny: bool,
    /// Whether to cut every job that can be, or none. If neither, those that are worth it.
    pub(crate) cuts: Option<bool>,
    /// The bits of the moduli, if the count must be by residues.
    pub(crate) residues: Option<u32>,
    /// Whether layers may go to disk.
    pub(crate) has_scratch: bool,
    pub(crate) watcher: &'a dyn Watcher,
}

impl<'a> Means<'a> {
    pub(crate) fn new(bytes: usize, watcher: &'a dyn Watcher) -> Self {
        let (held, lanes, is_tiny, cuts, residues, has_scratch) = Default::default();
        Self { bytes, held, lanes, is_tiny, cuts, residues, has_scratch, watcher }
    }

    /// What is left when so many more bytes are held.
    pub(crate) fn less(self, bytes: usize) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(bytes),
            held: self.held.saturating_add(bytes),
            ..self
        }
    }
}
