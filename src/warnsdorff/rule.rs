//! The rule itself, on a board of any size.

use crate::board::{Board, Route, Square, SquareSet, Step};
use crate::run::dice::Dice;
use crate::run::error::Error;

/// The most moves of a piece that can be given an order.
pub(super) const MOST_ORDERED: usize = 8;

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
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Rule {
    /// The digits of the moves in the order of preference, and then zeros. Without any, the moves
    /// keep their own order.
    order: [u8; MOST_ORDERED],
    tie_break: TieBreak,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        // No order is the same as `12345678`.
        let digits = |rule: &Self| {
            if rule.order[0] == 0 { std::array::from_fn(|at| at as u8 + 1) } else { rule.order }
        };
        digits(self) == digits(other) && self.tie_break == other.tie_break
    }
}

impl Rule {
    /// The plain rule, with the moves in their own order: `12345678` for the knight.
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
        self.with_move_order(&order)
    }

    /// The same for any piece of at most eight moves, with a digit for each. The moves that go up
    /// are numbered first, then the level ones, then those that go down, each from left to right.
    pub fn with_move_order(self, digits: &[u8]) -> Result<Self, Error> {
        // A leap goes in four ways or in eight.
        let is_sized = matches!(digits.len(), 4 | MOST_ORDERED);
        if !is_sized || !(1..=digits.len() as u8).all(|digit| digits.contains(&digit)) {
            let problem =
                "a move order has each of the digits 1 to 4 once, or of 1 to 8".to_owned();
            return Err(Error::Invalid(problem));
        }
        Ok(Self {
            order: std::array::from_fn(|at| digits.get(at).map_or(0, |&digit| digit)),
            ..self
        })
    }

    /// Refuses a board whose piece has not as many moves as this rule's order.
    pub fn check(&self, board: &Board) -> Result<(), Error> {
        let (piece, moves) = (board.piece().noun(), board.steps().len());
        let problem = match self.digits().count() {
            digits if digits == 0 || digits == moves => return Ok(()),
            _ if moves > MOST_ORDERED => {
                format!(
                    "the {piece} has {moves} moves, and a move order needs at most {MOST_ORDERED}"
                )
            }
            _ => format!(
                "the {piece} has {moves} moves, so its order has each of the digits 1 to {moves} once"
            ),
        };
        Err(Error::Invalid(problem))
    }

    /// How it breaks ties, as a phrase such as `ties by order 15678432`.
    #[cfg(feature = "report")]
    pub(crate) fn describe(&self) -> String {
        let digits: String = self.digits().map(|digit| char::from(b'0' + digit)).collect();
        let order =
            if digits.is_empty() { "move order".to_owned() } else { format!("order {digits}") };
        match self.tie_break {
            TieBreak::Order => format!("ties by {order}"),
            TieBreak::Pohl => format!("ties by Pohl's rule, then {order}"),
            TieBreak::Centre => format!("ties away from the centre, then by {order}"),
            TieBreak::Random(seed) => format!("ties drawn from seed {seed}"),
        }
    }

    fn digits(&self) -> impl Iterator<Item = u8> {
        self.order.into_iter().take_while(|&digit| digit != 0)
    }

    /// Ties are put to `tie_break` first.
    #[must_use]
    pub fn with_tie_break(self, tie_break: TieBreak) -> Self {
        Self { tie_break, ..self }
    }

    /// Follows the rule on from `played`, which may be a start alone, until it stops.
    pub fn route(&self, board: &Board, played: &[Square]) -> Result<Route, Error> {
        self.check(board)?;
        Ok(self.follow(board, Route::new(board, played.to_vec())?.squares().to_vec()))
    }

    /// The same for a legal path, on a board that passes [`Self::check`].
    pub(crate) fn follow(&self, board: &Board, mut path: Vec<Square>) -> Route {
        let mut unvisited = board.square_set().without(path.iter().copied());
        let mut dice = match self.tie_break {
            TieBreak::Random(seed) => Some(Dice::new(seed)),
            _ => None,
        };
        let (steps, mut tied) = (self.steps(board), Vec::new());
        while let Some(&at) = path.last() {
            Self::fewest_exits(board, &steps, at, &unvisited, &mut tied);
            let next = match (&tied[..], &mut dice) {
                ([] | [_], _) => tied.first(),
                (_, Some(dice)) => tied.get(dice.below(tied.len())),
                _ => tied.iter().min_by_key(|&&square| self.penalty(board, square, &unvisited)),
            };
            let Some(&next) = next else { break };
            unvisited.remove(next);
            path.push(next);
        }
        Route::found(board, path)
    }

    /// The piece's moves, in the order of preference.
    fn steps(&self, board: &Board) -> Vec<Step> {
        let steps = board.steps();
        let ordered: Vec<Step> = self.digits().map(|digit| steps[usize::from(digit) - 1]).collect();
        if ordered.is_empty() { steps } else { ordered }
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
