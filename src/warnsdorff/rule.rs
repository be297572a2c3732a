//! The rule itself, on a board of any size.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::board::{Board, Route, Square, SquareSet, Step};
use crate::error::Error;

/// What settles a tie before the move order does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TieBreak {
    /// Nothing: the order alone decides.
    #[default]
    Order,
    /// Pohl's: the smallest sum of the exits of the candidate's unvisited neighbours.
    Pohl,
    /// Roth's: the candidate farthest from the centre of the board.
    Centre,
    /// A draw from ChaCha8, which is given this seed anew for each route.
    Random(u64),
}

/// Warnsdorff's rule: go to the unvisited neighbour that has the fewest unvisited neighbours, and
/// stop when there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The digits of the moves, in the order of preference, unless that is their own.
    order: Option<[u8; 8]>,
    tie_break: TieBreak,
}

impl Default for Rule {
    fn default() -> Self {
        Self { order: None, tie_break: TieBreak::Order }
    }
}

impl Rule {
    /// The plain rule, with the move order `12345678`.
    pub fn new() -> Self {
        Self::default()
    }

    /// A tie goes to the move that comes first in `order`, a permutation of these digits:
    ///
    /// ```text
    /// . 2 . 3 .
    /// 1 . . . 4
    /// . . N . .
    /// 5 . . . 8
    /// . 6 . 7 .
    /// ```
    pub fn with_order(self, order: [u8; 8]) -> Result<Self, Error> {
        if !(1..=8).all(|digit| order.contains(&digit)) {
            return Err(Error::BadOrder);
        }
        Ok(Self { order: Some(order), ..self })
    }

    /// Ties are put to `tie_break` first.
    #[must_use]
    pub fn with_tie_break(self, tie_break: TieBreak) -> Self {
        Self { tie_break, ..self }
    }

    /// Follows the rule on from `played`, which may be a start alone, until it stops.
    pub fn route(&self, board: &Board, played: &[Square]) -> Result<Route, Error> {
        let mut squares = Route::new(board, played.to_vec())?.squares().to_vec();
        let mut unvisited = board.square_set();
        played.iter().for_each(|&square| _ = unvisited.remove(square));
        self.extend(board, &mut squares, &mut unvisited);
        Ok(Route::found(board, squares))
    }

    /// Follows the rule on from the end of `path`, and strikes its squares from `unvisited`.
    pub(crate) fn extend(&self, board: &Board, path: &mut Vec<Square>, unvisited: &mut SquareSet) {
        let mut random = match self.tie_break {
            TieBreak::Random(seed) => Some(ChaCha8Rng::seed_from_u64(seed)),
            _ => None,
        };
        let (steps, mut tied) = (self.steps(board), Vec::new());
        while let Some(&at) = path.last() {
            Self::fewest_exits(board, &steps, at, unvisited, &mut tied);
            let next = match (&tied[..], &mut random) {
                ([] | [_], _) => tied.first(),
                (_, Some(random)) => tied.get(random.next_u32() as usize % tied.len()),
                _ => tied.iter().min_by_key(|&&square| self.penalty(board, square, unvisited)),
            };
            let Some(&next) = next else { break };
            unvisited.remove(next);
            path.push(next);
        }
    }

    /// The piece's moves, in the order of preference.
    fn steps(&self, board: &Board) -> Vec<Step> {
        let steps = board.steps();
        match self.order.filter(|order| order.len() == steps.len()) {
            Some(order) => order.map(|digit| steps[usize::from(digit) - 1]).into(),
            None => steps,
        }
    }

    /// Fills `tied` with the moves that the plain rule allows, in order.
    fn fewest_exits(
        board: &Board,
        steps: &[Step],
        at: Square,
        unvisited: &SquareSet,
        tied: &mut Vec<Square>,
    ) {
        let mut fewest = usize::MAX;
        tied.clear();
        for next in steps.iter().map(|&step| board.after(at, step)) {
            if unvisited.contains(next) && !tied.contains(&next) {
                let exits = board.neighbours_in(unvisited, next).count();
                if exits < fewest {
                    fewest = exits;
                    tied.clear();
                }
                tied.extend((exits == fewest).then_some(next));
            }
        }
    }

    fn penalty(&self, board: &Board, square: Square, unvisited: &SquareSet) -> i64 {
        let off_centre = |line: u16, side: u16| (2 * i64::from(line) + 1 - i64::from(side)).pow(2);
        match self.tie_break {
            TieBreak::Pohl => board
                .neighbours_in(unvisited, square)
                .flat_map(|next| board.neighbours_in(unvisited, next))
                .count() as i64,
            TieBreak::Centre => {
                -off_centre(square.row(), board.rows()) - off_centre(square.col(), board.cols())
            }
            TieBreak::Order | TieBreak::Random(_) => 0,
        }
    }
}
