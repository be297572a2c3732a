//! Puzzles: clues that leave exactly one tour.

mod setter;

pub use setter::Setter;

use crate::board::Route;
use crate::engine::clues::Search;
use crate::question::{Clues, Question};
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// A grid of clues, and its only solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    question: Question,
    solution: Route,
    seed: u64,
    is_uniform: bool,
    is_minimal: bool,
}

impl Puzzle {
    /// All that a solver is told: the board, the kind of tour and the clues.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The clues of [`Self::question`].
    pub fn clues(&self) -> &Clues {
        self.question.clues().expect("a puzzle keeps at least one clue")
    }

    /// The one tour that answers it.
    pub fn solution(&self) -> &Route {
        &self.solution
    }

    /// The seed that sets it again.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whether its solution was drawn uniformly, as it is wherever a [`Sampler`](crate::Sampler) can.
    pub fn is_uniform(&self) -> bool {
        self.is_uniform
    }

    /// Whether each clue that the setter could have dropped is proven to be needed.
    pub fn is_minimal(&self) -> bool {
        self.is_minimal
    }
}

/// Whether `tour` answers a question on up to 256 squares and no other does, if that is quick to
/// learn: in a second or so, but by a count of work that is the same on any machine.
pub fn is_only_solution(
    question: &Question,
    tour: &Route,
    watcher: &dyn Watcher,
) -> Result<Option<bool>, Error> {
    let board = question.board();
    Clues::require_size(board)?;
    let is_tour = Route::new(board, tour.squares().to_vec())?.is_tour();
    if !is_tour || !question.is_answered_by(tour.squares()) {
        return Ok(Some(false));
    }
    let haul = Search::new(question).some(2, Some(tour), 5 * quick(question), watcher)?;
    Ok((haul.is_all || haul.tours.len() > 1).then_some(haul.is_all))
}

/// The nodes of about a fifth of a second. A node's time grows with the square of the squares.
fn quick(question: &Question) -> u64 {
    200_000_000 / question.board().square_count().max(64).pow(2) as u64
}
