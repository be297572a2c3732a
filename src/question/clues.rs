//! Steps that are given in advance, as in a printed puzzle.

use crate::board::{Board, Colouring, Square};
use crate::run::error::Error;

/// A step, counted from 1, and its square.
pub type Clue = (usize, Square);

/// The steps that a tour must have on some squares. Steps count from 1, as in a grid. The board
/// has at most 1,024 squares.
///
/// ```
/// use destrier::{Board, Lister, Question, Unwatched};
///
/// let board = Board::new(5, 5)?;
/// let clues = [(1, "e1"), (8, "d3"), (24, "d5"), (25, "c3")];
/// let clues = clues.map(|(step, name)| (step, board.square(name).unwrap()));
/// let question = Question::new(board).with_clues(clues)?;
/// assert_eq!(Lister::new().tours(&question, 2, &Unwatched)?.len(), 1);
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clues(Vec<(usize, Square)>);

impl Clues {
    /// The most squares of a board with clues.
    const MAX_SQUARES: usize = 1024;

    /// The most moves from one of them, which only a graph can pass.
    const MAX_MOVES: usize = 64;

    /// Checks the clues against `board` and each other, and names the first that cannot hold.
    pub(super) fn new(board: &Board, mut clues: Vec<(usize, Square)>) -> Result<Self, Error> {
        Self::require_size(board)?;
        clues.sort_unstable();
        clues.dedup();
        clues.iter().try_for_each(|&(_, square)| board.require(square).map(drop))?;
        let colouring = Colouring::of(board);
        let between = |two: &[(usize, Square)]| gap(board, colouring.as_ref(), two[0], two[1]);
        match misnumbering(board, &clues).or_else(|| clues.windows(2).find_map(between)) {
            Some(problem) => Err(Error::Invalid(problem)),
            None => Ok(Self(clues)),
        }
    }

    pub(crate) fn require_size(board: &Board) -> Result<(), Error> {
        let (squares, most) = (board.square_count(), Self::MAX_SQUARES);
        let problem = format!("a board with clues has at most {most} squares, not {squares}");
        if squares > most {
            Err(Error::OutOfReach(problem))
        } else if board.squares().any(|own| board.neighbours(own).nth(Self::MAX_MOVES).is_some()) {
            Err(Error::OutOfReach(format!(
                "with clues, a vertex has at most {} links",
                Self::MAX_MOVES
            )))
        } else {
            Ok(())
        }
    }

    /// Each step with its square, in the order of the steps. There is at least one.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, Square)> + Clone + '_ {
        self.0.iter().copied()
    }

    /// The step that is given on `square`, if any is.
    pub fn step_on(&self, square: Square) -> Option<usize> {
        self.iter().find(|clue| clue.1 == square).map(|clue| clue.0)
    }

    /// The square that is given for `step`, if any is.
    pub fn square_of(&self, step: usize) -> Option<Square> {
        self.iter().find(|clue| clue.0 == step).map(|clue| clue.1)
    }

    /// Whether `tour` has every clue's step on its square.
    pub(crate) fn are_met_by(&self, tour: &[Square]) -> bool {
        self.iter().all(|(step, square)| tour.get(step - 1) == Some(&square))
    }
}

/// A number that is no step, or is given twice, or shares its square.
fn misnumbering(board: &Board, clues: &[(usize, Square)]) -> Option<String> {
    let last = board.square_count();
    clues.iter().enumerate().find_map(|(index, &(step, square))| {
        let name = board.name(square);
        if !(1..=last).contains(&step) {
            return Some(format!("{step} on {name} is no step: they go from 1 to {last}"));
        }
        let &(earlier, on) = clues[..index].iter().find(|c| c.0 == step || c.1 == square)?;
        Some(match earlier == step {
            true => format!("the number {step} is on both {} and {name}", board.name(on)),
            false => format!("{name} has both the numbers {earlier} and {step}"),
        })
    })
}

/// Why the piece cannot go from one clue to the next in just the moves between them.
fn gap(
    board: &Board,
    colouring: Option<&Colouring>,
    (early, from): (usize, Square),
    (late, to): (usize, Square),
) -> Option<String> {
    let (moves, piece) = (late - early, board.piece().noun());
    let pair = format!("{early} on {} and {late} on {}", board.name(from), board.name(to));
    let is_miscoloured = colouring.is_some_and(|c| !c.allows(from, moves, to));
    match distance(board, from, to) {
        None => Some(format!("{pair} are too far apart: no {piece} moves lead between them")),
        Some(least) if least > moves => {
            Some(format!("{pair} are too far apart: the way between them takes {least} moves"))
        }
        _ if is_miscoloured => Some(format!(
            "{pair} are on the wrong colours: every move changes colour, so the way between them \
             takes an {} number of moves",
            if moves.is_multiple_of(2) { "odd" } else { "even" }
        )),
        _ => None,
    }
}

/// The fewest moves between two squares.
fn distance(board: &Board, from: Square, to: Square) -> Option<usize> {
    let (mut unreached, mut reached, mut moves) = (board.square_set(), vec![from], 0);
    while !reached.contains(&to) {
        let near = reached.iter().flat_map(|&square| board.neighbours(square));
        reached = near.filter(|&next| unreached.remove(next)).collect();
        moves += 1;
        if reached.is_empty() {
            return None;
        }
    }
    Some(moves)
}
