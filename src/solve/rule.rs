//! Warnsdorff's rule, and the ways to break its ties.

use itertools::Itertools;

use crate::board::{Board, Route, Square, Step};
use crate::engine::greedy::Greedy;
use crate::graph::{Graph, Vertex};
use crate::run::dice::Dice;
use crate::run::error::{Error, invalid};
use crate::run::watch::{Stopped, Watcher};

/// The most moves of a piece that can be given an order.
pub(crate) const MOST_ORDERED: usize = 8;

/// What settles a tie before the move order does.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum TieBreak {
    /// Nothing else
    #[default]
    Order,
    /// The fewest exits one move further on
    Pohl,
    /// The farthest from the centre
    #[strum(to_string = "centre", serialize = "center")]
    Centre,
    /// A seeded draw
    Random,
}

/// Warnsdorff's rule: go to the unvisited neighbour that has the fewest unvisited neighbours, and
/// stop when there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    /// The digits of the moves in the order of preference, and then zeros. Without any, the moves
    /// keep their own order.
    order: [u8; MOST_ORDERED],
    tie_break: TieBreak,
    pub(crate) seed: u64,
}

impl Rule {
    /// The plain rule, with the moves in their own order: `12345678` for the knight.
    pub fn new() -> Self {
        Self::default()
    }

    /// A tie goes to the move whose digit comes first. A piece of at most eight moves has a digit
    /// for each: first those that go up, then the level ones, then those that go down.
    ///
    /// ```text
    /// . 2 . 3 .
    /// 1 . . . 4
    /// . . N . .
    /// 5 . . . 8
    /// . 6 . 7 .
    /// ```
    pub fn with_move_order(self, digits: &[u8]) -> Result<Self, Error> {
        // A leap goes in four ways or in eight.
        let is_sized = matches!(digits.len(), 4 | MOST_ORDERED);
        if !is_sized || !(1..=digits.len() as u8).all(|digit| digits.contains(&digit)) {
            return Err(invalid!("a move order has each of the digits 1 to 4 once, or of 1 to 8"));
        }
        let order = std::array::from_fn(|at| digits.get(at).map_or(0, |&digit| digit));
        Ok(Self { order, ..self })
    }

    /// Ties are put to `tie_break` first.
    #[must_use]
    pub fn with_tie_break(self, tie_break: TieBreak) -> Self {
        Self { tie_break, ..self }
    }

    /// The seed of [`TieBreak::Random`] and of a comparison's trials, in place of 0. ChaCha8 is
    /// given it anew for each route.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Refuses a board whose piece has not as many moves as this rule's order.
    pub fn check(&self, board: &Board) -> Result<(), Error> {
        let (piece, moves) = (board.piece(), board.steps().len());
        match self.digits().count() {
            digits if board.is_graph() && (digits > 0 || self.tie_break == TieBreak::Centre) => {
                Err(invalid!(
                    "a graph has no move order and no centre: ties go to its first vertex"
                ))
            }
            digits if digits == 0 || digits == moves => Ok(()),
            _ if moves > MOST_ORDERED => Err(invalid!(
                "the {} has {moves} moves, and a move order needs at most {MOST_ORDERED}",
                piece.noun()
            )),
            _ => Err(invalid!(
                "the {} has {moves} moves, so its order has each of the digits 1 to {moves} once",
                piece.noun()
            )),
        }
    }

    /// How it breaks ties, as a phrase such as `ties by order 15678432`.
    pub fn describe(&self) -> String {
        let digits: String = self.digits().map(|digit| char::from(b'0' + digit)).collect();
        let order =
            if digits.is_empty() { "move order".to_owned() } else { format!("order {digits}") };
        match self.tie_break {
            TieBreak::Order => format!("ties by {order}"),
            TieBreak::Pohl => format!("ties by Pohl's rule, then {order}"),
            TieBreak::Centre => format!("ties away from the centre, then by {order}"),
            TieBreak::Random if digits.is_empty() => format!("ties drawn from seed {}", self.seed),
            TieBreak::Random => format!("ties in {order}, drawn from seed {}", self.seed),
        }
    }

    /// Whether its routes are those of [`Self::new`].
    pub fn is_plain(&self) -> bool {
        self.tie_break == TieBreak::Order && self.digits().is_sorted()
    }

    fn digits(&self) -> impl Iterator<Item = u8> {
        self.order.into_iter().take_while(|&digit| digit != 0)
    }

    /// Follows the rule on from `played`, which may be a start alone, until it stops.
    pub fn route(
        &self,
        board: &Board,
        played: &[Square],
        watcher: &dyn Watcher,
    ) -> Result<Route, Error> {
        self.check(board)?;
        Route::new(board, played.to_vec())?;
        Ok(self.follow(&graph_after(board, played, watcher)?, played.to_vec(), watcher)?)
    }

    /// The same for a legal path and its [`graph_after`], on a board that passes [`Self::check`].
    pub(crate) fn follow(
        &self,
        graph: &Graph,
        mut path: Vec<Square>,
        watcher: &dyn Watcher,
    ) -> Result<Route, Stopped> {
        let board = graph.board();
        let steps = board.steps();
        let order: Vec<Step> = self.digits().map(|digit| steps[usize::from(digit) - 1]).collect();
        let mut dice = None;
        let break_tie = |greedy: &Greedy, at: Vertex, tied: &mut [Vertex]| {
            if !order.is_empty() {
                let leads_to = |&step: &Step| board.after(graph.square(at), step);
                tied.sort_by_key(|&to| order.iter().position(|s| leads_to(s) == graph.square(to)));
            }
            let place = match self.tie_break {
                TieBreak::Order => None,
                TieBreak::Pohl => tied.iter().map(|&to| greedy.exits_beyond(to)).position_min(),
                TieBreak::Centre => {
                    tied.iter().map(|&to| -off_centre(board, graph.square(to))).position_min()
                }
                TieBreak::Random => {
                    Some(dice.get_or_insert_with(|| Dice::new(self.seed)).below(tied.len()))
                }
            };
            tied[place.unwrap_or(0)]
        };
        let at = graph.vertex(path[path.len() - 1]);
        // A path that grew by doubling would leave its old selves in the heap.
        path.reserve_exact(graph.len() - 1);
        Greedy::new(graph).run(at, break_tie, |next| path.push(graph.square(next)), watcher)?;
        Ok(Route::found(board, path))
    }
}

/// The last square of a path and the squares that it has not visited, in reading order.
pub(crate) fn graph_after(
    board: &Board,
    path: &[Square],
    watcher: &dyn Watcher,
) -> Result<Graph, Stopped> {
    let left = board.square_set().without(path.iter().rev().skip(1).copied());
    Graph::watched(board, left.iter(), watcher)
}

/// The square of twice the distance from the centre of the rectangle.
fn off_centre(board: &Board, square: Square) -> i64 {
    let off = |line: u16, side: u16| (2 * i64::from(line) + 1 - i64::from(side)).pow(2);
    off(square.row(), board.rows()) + off(square.col(), board.cols())
}
