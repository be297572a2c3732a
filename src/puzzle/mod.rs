//! Puzzles: clues that leave exactly one tour.
//!
//! To set one, take a whole tour and drop each clue that the others make needless: where no tour
//! fits them but not that one. Most rivals are much like the solution, so its links are tried first.

use crate::board::{Route, Square};
use crate::engine::clues::ClueSearch;
use crate::question::{Clues, Question};
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::{Progress, Stopped, Watcher};
use crate::sample::Sampler;
use crate::solve::rule::{Rule, TieBreak};
use crate::solve::tour::solve;

/// The series of a seed's draws that is the setter's own. A sampler's count up from 0.
const SERIES: u64 = u64::MAX;

/// A grid of clues, and its only solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// All that a solver is told: the board, the kind of tour and the clues.
    pub question: Question,
    /// The one tour that answers it.
    pub solution: Route,
    /// The seed that sets it again.
    pub seed: u64,
    /// Whether its solution was drawn uniformly, as it is wherever a [`Sampler`] can.
    pub is_uniform: bool,
    /// Whether each clue that the setter could have dropped is proven to be needed.
    pub is_minimal: bool,
}

impl Puzzle {
    /// The clues of its question.
    pub fn clues(&self) -> &Clues {
        self.question.clues().expect("a puzzle keeps at least one clue")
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
    if !question.is_answered_by(Route::new(board, tour.squares().to_vec())?.squares()) {
        return Ok(Some(false));
    }
    let found = ClueSearch::new(question).some(2, Some(tour), 5 * quick(question), watcher)?;
    Ok((found.is_all || found.tours.len() > 1).then_some(found.is_all))
}

/// The nodes of about a fifth of a second. A node's time grows with the square of the squares.
fn quick(question: &Question) -> u64 {
    200_000_000 / question.board().square_count().max(64).pow(2) as u64
}

/// Sets puzzles on boards of up to 256 squares. A seed gives the same one on any machine.
///
/// ```
/// use destrier::{Board, Lister, Question, Setter, Unwatched};
///
/// let question = Question::new(Board::new(6, 6)?);
/// let puzzle = Setter::new(7).puzzle(&question, &Unwatched)?.expect("6x6 has tours");
/// let solutions = Lister::new().tours(&puzzle.question, 2, &Unwatched)?;
/// assert_eq!(solutions, [puzzle.solution]);
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setter {
    seed: u64,
    is_minimal: bool,
}

impl Setter {
    /// The setter of this seed's puzzles. It keeps a clue whose need is not quickly settled.
    pub fn new(seed: u64) -> Self {
        Self { seed, is_minimal: false }
    }

    /// Goes on until no clue can be dropped, however long that takes.
    #[must_use]
    pub fn minimal(self) -> Self {
        Self { is_minimal: true, ..self }
    }

    /// A puzzle whose solution answers `question`, unless no tour does.
    ///
    /// The puzzle keeps the question's kind and its clues. Its starts, moves and end only choose the
    /// solution, which is the only one even without them.
    pub fn puzzle(
        &self,
        question: &Question,
        watcher: &dyn Watcher,
    ) -> Result<Option<Puzzle>, Error> {
        Clues::require_size(question.board())?;
        let mut dice = Dice::series(self.seed, SERIES);
        let drawn = Sampler::new(self.seed).sample(question, 1, &watcher.silent());
        let (solution, is_uniform) = match drawn {
            Err(Error::OutOfReach(_)) => (self.any_tour(question, &mut dice, watcher)?, false),
            tours => (tours?.pop(), true),
        };
        let Some(solution) = solution else { return Ok(None) };
        let rules = Question::new(question.board().unmarked()).with_kind(question.kind());
        let is_given =
            |&(step, _): &Clue| question.clues().is_some_and(|c| c.square_of(step).is_some());
        let (kept, doubtful) = (1..).zip(solution.squares().iter().copied()).partition(is_given);
        let mut draft =
            Draft { tours: ClueSearch::new(&rules), solution: &solution, kept, doubtful };
        dice.shuffle(&mut draft.doubtful);
        draft.thin(quick(question), watcher)?;
        if self.is_minimal {
            draft.thin(u64::MAX, watcher)?;
        }
        let is_minimal = draft.doubtful.is_empty();
        let question = rules.with_clues([draft.kept, draft.doubtful].concat())?;
        Ok(Some(Puzzle { question, solution, seed: self.seed, is_uniform, is_minimal }))
    }

    /// The rule's tour, with random ties and from a random start, or else that of a search.
    fn any_tour(
        &self,
        question: &Question,
        dice: &mut Dice,
        watcher: &dyn Watcher,
    ) -> Result<Option<Route>, Error> {
        let rule = Rule::new().with_tie_break(TieBreak::Random).with_seed(self.seed);
        let mut starts: Vec<Square> = question.starts().collect();
        dice.shuffle(&mut starts);
        for start in starts {
            let route = rule.route(question.board(), &question.prefix(start), watcher)?;
            if question.is_answered_by(route.squares()) {
                return Ok(Some(route));
            }
        }
        Ok(solve(question, &rule, watcher)?.tour().cloned())
    }
}

type Clue = (usize, Square);

/// Clues that together leave only the solution.
struct Draft<'a> {
    /// All that the board and the kind allow.
    tours: ClueSearch,
    solution: &'a Route,
    /// Those that stay. A clue that is needed is still needed once others have gone.
    kept: Vec<Clue>,
    doubtful: Vec<Clue>,
}

impl Draft<'_> {
    /// Keeps or drops each doubtful clue that so many `nodes` settle.
    fn thin(&mut self, nodes: u64, watcher: &dyn Watcher) -> Result<(), Stopped> {
        let count = self.doubtful.len();
        for done in 1..=count {
            let clue = self.doubtful.remove(0);
            let others = self.kept.iter().chain(&self.doubtful).copied();
            // A tour that fits this clue too is the solution, so only the others need a search.
            let rivals = self.tours.clone().fitting(others).missing(clue);
            let found = rivals.some(1, Some(self.solution), nodes, watcher)?;
            if !found.tours.is_empty() || self.kept.len() + self.doubtful.len() == 0 {
                self.kept.push(clue);
            } else if !found.is_all {
                self.doubtful.push(clue);
            }
            watcher.progress(Progress::new(done as f64 / count as f64, 0));
        }
        Ok(())
    }
}
