//! Solving a puzzle as a person does: one square at a time, each for a reason that has a name.

use super::is_only_solution;
use crate::board::{Board, Square, SquareMap};
use crate::engine::clues::ClueSearch;
use crate::question::{Clue, Clues, Kind, Question};
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// The reasoning that a puzzle needs.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Difficulty {
    /// Some number beside a written one always has only one square within reach
    Easy,
    /// It also takes dead ends and pencil marks, but no guess
    Medium,
    /// Those leave a choice, so one way must be tried
    Hard,
}

impl Difficulty {
    /// Of a puzzle with these clues, and only those `tours` that its other rules allow.
    pub(super) fn of(rules: &Question, tours: &ClueSearch, clues: &[Clue]) -> Self {
        if falls_easily(rules, clues) {
            Self::Easy
        } else if tours.clone().fitting(clues.iter().copied()).settled().len()
            == rules.board().square_count()
        {
            Self::Medium
        } else {
            Self::Hard
        }
    }
}

/// Whether the easy rules fill the whole grid. Some tour must fit the clues.
pub(super) fn falls_easily(rules: &Question, clues: &[Clue]) -> bool {
    let mut grid = Grid::new(rules, clues);
    loop {
        let found = Vec::from_iter(grid.easy_steps().map(|(clue, _)| clue));
        if found.is_empty() {
            return grid.squares.iter().all(Option::is_some);
        }
        found.into_iter().for_each(|clue| grid.write(clue));
    }
}

/// What a solver could write next.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tip {
    /// The puzzle.
    pub question: Question,
    /// Whether it has a solution.
    pub can_finish: bool,
    /// A step and its square, unless there is no solution or the grid is full.
    pub clue: Option<Clue>,
    /// Why, in a sentence.
    pub reason: String,
    /// What the rest of the puzzle needs, if it has a solution.
    pub difficulty: Option<Difficulty>,
}

/// The next square of a question with clues that the simplest reasoning settles.
///
/// ```
/// use destrier::{Board, Question, Unwatched};
///
/// let board: Board = "3x3 piece=wazir".parse()?;
/// let clues = [(1, "a1"), (3, "c1")].map(|(step, name)| (step, board.square(name).unwrap()));
/// let tip = destrier::tip(&Question::new(board).with_clues(clues)?, &Unwatched)?;
/// assert_eq!(tip.reason, "2 goes on b1: no other empty square is a move from both 1 and 3.");
/// # Ok::<(), destrier::Error>(())
/// ```
pub fn tip(question: &Question, watcher: &dyn Watcher) -> Result<Tip, Error> {
    Clues::require_size(question.board())?;
    let (tours, given) = (ClueSearch::new(question), Vec::from_iter(question.given_steps()));
    let tip = |clue, reason: String, difficulty: Option<Difficulty>| Tip {
        question: question.clone(),
        can_finish: difficulty.is_some(),
        clue,
        reason,
        difficulty,
    };
    let Some(solution) = tours.some(1, None, u64::MAX, watcher)?.tours.pop() else {
        return Ok(tip(None, "No tour fits these numbers.".to_owned(), None));
    };
    let (grid, difficulty) =
        (Grid::new(question, &given), Some(Difficulty::of(question, &tours, &given)));
    // A number beside a written one is the easiest to see.
    let first = |clues: Vec<Clue>| {
        let new = clues.into_iter().filter(|&(step, _)| grid.square(step).is_none());
        new.min_by_key(|&clue| {
            (grid.dead_end(clue).is_none(), grid.beside(clue.0).is_none(), clue.0)
        })
    };
    let (clue, why) = if let Some(found) =
        grid.easy_steps().min_by_key(|(_, sighting)| sighting.ahead.map(|own| own.1))
    {
        (found.0, found.1.to_string())
    } else if let Some(clue) = first(tours.settled()) {
        (clue, grid.dead_end(clue).unwrap_or_else(|| PENCIL_MARKS.to_owned()))
    } else if let Some(clue) = first((1..).zip(solution.squares().iter().copied()).collect()) {
        let why = match is_only_solution(question, &solution, watcher)? {
            Some(true) => {
                "no rule settles a square here, but trying it anywhere else leads to a dead end"
            }
            Some(false) => {
                "that is one way of several, since these numbers leave more than one solution"
            }
            None => "no rule settles a square here, but a solution goes on that way",
        };
        (clue, why.to_owned())
    } else {
        return Ok(tip(None, "The puzzle is solved.".to_owned(), difficulty));
    };
    Ok(tip(
        Some(clue),
        format!("{} goes on {}: {why}.", clue.0, question.board().name(clue.1)),
        difficulty,
    ))
}

const PENCIL_MARKS: &str = "pencil in each number's squares, and strike out those that leave some \
                            square or number with no way through; only this one is left";

/// Why a number has only one square: by the written one that it is `next_to`, and perhaps by one
/// that is so many moves `ahead`.
struct Sighting {
    next_to: usize,
    ahead: Option<(usize, usize)>,
}

impl std::fmt::Display for Sighting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let own = self.next_to;
        match self.ahead {
            None => write!(f, "no other empty square is a move from {own}"),
            Some((other, 1)) => {
                write!(f, "no other empty square is a move from both {own} and {other}")
            }
            Some((other, moves)) => write!(
                f,
                "from no other empty square a move from {own} can {other} be reached in {moves} moves"
            ),
        }
    }
}

/// The numbers that are written so far.
struct Grid<'a> {
    board: &'a Board,
    /// Whether 1 follows the last.
    is_closed: bool,
    /// By their steps, from 0.
    squares: Vec<Option<Square>>,
    steps: SquareMap<Option<usize>>,
}

impl<'a> Grid<'a> {
    fn new(rules: &'a Question, clues: &[Clue]) -> Self {
        let (board, is_closed) = (rules.board(), rules.kind() == Kind::Closed);
        let (squares, steps) = (vec![None; board.square_count()], SquareMap::new(board, None));
        let mut grid = Self { board, is_closed, squares, steps };
        clues.iter().for_each(|&clue| grid.write(clue));
        grid
    }

    fn write(&mut self, (step, square): Clue) {
        (self.squares[step - 1], self.steps[square]) = (Some(square), Some(step));
    }

    fn square(&self, step: usize) -> Option<Square> {
        self.squares[step - 1]
    }

    /// The steps after this one, counting up or down.
    fn onwards(&self, step: usize, is_up: bool) -> impl Iterator<Item = usize> + use<> {
        let last = self.squares.len();
        let count = if self.is_closed {
            last
        } else if is_up {
            last - step
        } else {
            step - 1
        };
        (1..=count).map(move |more| (step - 1 + if is_up { more } else { last - more }) % last + 1)
    }

    /// A written number next to this one.
    fn beside(&self, step: usize) -> Option<usize> {
        let mut next =
            [false, true].into_iter().filter_map(|is_up| self.onwards(step, is_up).next());
        next.find(|&own| self.square(own).is_some())
    }

    fn empty_around(&self, square: Square) -> impl Iterator<Item = Square> {
        self.board.neighbours(square).filter(|&own| self.steps[own].is_none())
    }

    /// The easy rules. *Next to:* a number is a move from the one before it and the one after.
    /// *In reach:* the next written number must be near enough, over empty squares.
    fn easy_step(&self, next_to: usize, is_up: bool) -> Option<(Clue, Sighting)> {
        let (from, mut onwards) = (self.square(next_to)?, self.onwards(next_to, is_up));
        let step = onwards.next().filter(|&own| self.square(own).is_none())?;
        let (mut places, mut ahead) = (Vec::from_iter(self.empty_around(from)), None);
        if places.len() > 1 {
            let (other, moves, goal) =
                onwards.zip(1..).find_map(|(own, moves)| Some((own, moves, self.square(own)?)))?;
            let (mut unreached, mut rim) = (self.board.square_set(), vec![goal]);
            for _ in 0..moves {
                rim = rim
                    .iter()
                    .flat_map(|&own| self.empty_around(own))
                    .filter(|&own| unreached.remove(own))
                    .collect();
            }
            places.retain(|&own| !unreached.contains(own));
            ahead = Some((other, moves));
        }
        (places.len() == 1).then(|| ((step, places[0]), Sighting { next_to, ahead }))
    }

    fn easy_steps(&self) -> impl Iterator<Item = (Clue, Sighting)> {
        (1..=self.squares.len())
            .flat_map(move |step| [true, false].map(|is_up| self.easy_step(step, is_up)))
            .flatten()
    }

    /// *Dead end:* a square with only two ways in and out, which is neither the first nor the last,
    /// takes both. Gives the words, if that is what settles this clue.
    fn dead_end(&self, (step, square): Clue) -> Option<String> {
        let lacks = |own: usize| {
            [false, true]
                .into_iter()
                .filter_map(move |is_up| self.onwards(own, is_up).next())
                .filter(|&next| self.square(next).is_none())
        };
        let is_open =
            |&near: &Square| self.steps[near].is_none_or(|own| lacks(own).next().is_some());
        let [one, other] = Vec::from_iter(self.board.neighbours(square).filter(is_open))[..] else {
            return None;
        };
        let has_ends =
            self.is_closed || self.square(1).and(self.square(self.squares.len())).is_some();
        let next_to = [one, other]
            .into_iter()
            .find_map(|near| self.steps[near].filter(|&own| lacks(own).eq([step])))?;
        let [one, other] = [one, other].map(|own| self.board.name(own));
        has_ends.then(|| {
            format!("its only ways in and out are {one} and {other}, so it comes next to {next_to}")
        })
    }
}
