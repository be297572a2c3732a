//! Puzzles: clues that leave exactly one tour.
//!
//! To set one, take a whole tour and drop each clue that the others make needless: where no tour
//! fits them but not that one. Most rivals are much like the solution, so its links are tried first.

mod reasoning;
mod review;

pub use reasoning::{Difficulty, Tip, tip};
pub use review::{Review, review};

use std::ops::ControlFlow;

use crate::board::{Route, Square};
use crate::engine::clues::ClueSearch;
use crate::question::{Clue, Clues, Question};
use crate::run::dice::Dice;
use crate::run::error::{Error, invalid};
use crate::run::watch::{Progress, Stopped, Watcher};
use crate::sample::Sampler;
use crate::solve::rule::{Rule, TieBreak};
use crate::solve::tour::solve;

/// The series of a seed's draws that is the setter's own. A sampler's count up from 0.
const SERIES: u64 = u64::MAX;

/// The tours that are tried for a puzzle of some difficulty.
const ATTEMPTS: u64 = 200;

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
    /// Whether each clue that the setter could have dropped is proven to be needed: for there to be
    /// one solution, or to keep the difficulty that was asked for.
    pub is_minimal: bool,
    /// The reasoning that it needs.
    pub difficulty: Difficulty,
    /// Whether the watcher stopped the setter, so that it has more clues than it would have.
    pub was_stopped: bool,
}

impl Puzzle {
    /// The clues of its question.
    pub fn clues(&self) -> &Clues {
        self.question.clues().expect("a puzzle keeps at least one clue")
    }
}

/// Whether `tour` answers a question on up to 1,024 squares and no other does, if that is quick to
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

/// The nodes of about a fifth of a second. A node's time grows with the squares, and at first with
/// their square.
fn quick(question: &Question) -> u64 {
    let squares = question.board().square_count().max(64);
    200_000_000 / (squares * squares.min(256)) as u64
}

/// Sets puzzles on boards of up to 1,024 squares. A seed gives the same one on any machine.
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
    difficulty: Option<Difficulty>,
    shows_ends: bool,
}

impl Setter {
    /// The setter of this seed's puzzles. It keeps a clue whose need is not quickly settled.
    pub fn new(seed: u64) -> Self {
        Self { seed, is_minimal: false, difficulty: None, shows_ends: false }
    }

    /// Goes on until no clue can be dropped, however long that takes.
    #[must_use]
    pub fn minimal(self) -> Self {
        Self { is_minimal: true, ..self }
    }

    /// Sets only puzzles of this grade.
    #[must_use]
    pub fn with_difficulty(self, difficulty: Difficulty) -> Self {
        Self { difficulty: Some(difficulty), ..self }
    }

    /// Keeps the first and the last number.
    #[must_use]
    pub fn showing_ends(self) -> Self {
        Self { shows_ends: true, ..self }
    }

    /// A puzzle whose solution answers `question`, unless no tour does.
    ///
    /// The puzzle keeps the question's kind and its clues. Its starts, moves and end only choose the
    /// solution, which is the only one even without them. If the watcher stops it once it has a solution,
    /// it gives the puzzle that it has so far.
    pub fn puzzle(
        &self,
        question: &Question,
        watcher: &dyn Watcher,
    ) -> Result<Option<Puzzle>, Error> {
        Clues::require_size(question.board())?;
        let mut dice = Dice::series(self.seed, SERIES);
        let is_last = |puzzle: &Result<Puzzle, Error>| {
            puzzle.is_err()
                || puzzle.iter().any(|own| {
                    own.was_stopped || self.difficulty.is_none_or(|grade| grade == own.difficulty)
                })
        };
        let (mut last, attempts) = (None, if self.difficulty.is_some() { ATTEMPTS } else { 1 });
        let drawn =
            Sampler::new(self.seed).sample_each(question, attempts, &watcher.silent(), |tour| {
                match is_last(last.insert(self.set(question, tour.clone(), &mut dice, watcher))) {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
        match drawn {
            Err(Error::OutOfReach(_)) => {
                for attempt in 0..attempts {
                    let Some(tour) = self.any_tour(question, attempt, &mut dice, watcher)? else {
                        break;
                    };
                    let puzzle = self.set(question, tour, &mut dice, watcher);
                    if is_last(last.insert(puzzle.map(|own| Puzzle { is_uniform: false, ..own }))) {
                        break;
                    }
                }
            }
            drawn => drop(drawn?),
        }
        match self.difficulty.filter(|_| !last.iter().all(is_last)) {
            Some(grade) => Err(invalid!(
                "none of {ATTEMPTS} tours of this board made a {grade} puzzle: try a larger one"
            )),
            None => last.transpose(),
        }
    }

    /// Drops what clues it can from a whole tour.
    fn set(
        &self,
        question: &Question,
        solution: Route,
        dice: &mut Dice,
        watcher: &dyn Watcher,
    ) -> Result<Puzzle, Error> {
        let rules = Question::new(question.board().unmarked()).with_kind(question.kind());
        let is_given = |&(step, _): &Clue| {
            self.shows_ends && [1, solution.squares().len()].contains(&step)
                || question.clues().is_some_and(|clues| clues.square_of(step).is_some())
        };
        let (kept, doubtful) = (1..).zip(solution.squares().iter().copied()).partition(is_given);
        let mut draft = Draft {
            rules: &rules,
            tours: ClueSearch::new(&rules),
            solution: &solution,
            kept,
            doubtful,
        };
        dice.shuffle(&mut draft.doubtful);
        let mut thinned = draft.thin(self.difficulty, quick(question), watcher);
        if self.is_minimal {
            thinned = thinned.and_then(|()| draft.thin(self.difficulty, u64::MAX, watcher));
        }
        let (is_minimal, clues) =
            (draft.doubtful.is_empty(), [draft.kept, draft.doubtful].concat());
        let (difficulty, was_stopped) =
            (Difficulty::of(&rules, &draft.tours, &clues), thinned.is_err());
        let (question, seed) = (rules.with_clues(clues)?, self.seed);
        Ok(Puzzle {
            question,
            solution,
            seed,
            is_uniform: true,
            is_minimal,
            difficulty,
            was_stopped,
        })
    }

    /// The rule's tour, with random ties and from a random start, or else that of a search.
    fn any_tour(
        &self,
        question: &Question,
        attempt: u64,
        dice: &mut Dice,
        watcher: &dyn Watcher,
    ) -> Result<Option<Route>, Error> {
        let seed = self.seed.wrapping_add(attempt << u32::BITS);
        let rule = Rule::new().with_tie_break(TieBreak::Random).with_seed(seed);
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

/// Clues that together leave only the solution.
struct Draft<'a> {
    /// The board and the kind, and all the tours that those allow.
    rules: &'a Question,
    tours: ClueSearch,
    solution: &'a Route,
    /// Those that stay. A clue that is needed is still needed once others have gone.
    kept: Vec<Clue>,
    doubtful: Vec<Clue>,
}

impl Draft<'_> {
    /// Keeps or drops each doubtful clue that so many `nodes` settle. Below hard, the rules of the
    /// `grade` must still solve the puzzle, which shows that it has one solution.
    fn thin(
        &mut self,
        grade: Option<Difficulty>,
        nodes: u64,
        watcher: &dyn Watcher,
    ) -> Result<(), Stopped> {
        let count = self.doubtful.len();
        for done in 1..=count {
            watcher.carry_on()?;
            let (clue, others) = (self.doubtful[0], [&self.kept, &self.doubtful[1..]].concat());
            let is_needed = match grade {
                _ if others.is_empty() => Some(true),
                Some(Difficulty::Easy) => Some(!reasoning::falls_easily(self.rules, &others)),
                Some(Difficulty::Medium) => {
                    Some(Difficulty::of(self.rules, &self.tours, &others) == Difficulty::Hard)
                }
                _ => {
                    // A tour that fits this clue too is the solution, so only the others need a search.
                    let rivals = self.tours.clone().fitting(others.into_iter()).missing(clue);
                    let found = rivals.some(1, Some(self.solution), nodes, watcher)?;
                    if found.tours.is_empty() { found.is_all.then_some(false) } else { Some(true) }
                }
            };
            self.doubtful.remove(0);
            match is_needed {
                Some(true) => self.kept.push(clue),
                Some(false) => {}
                None => self.doubtful.push(clue),
            }
            watcher.progress(Progress::new(done as f64 / count as f64, 0));
        }
        Ok(())
    }
}
