//! One tour, on a board of any size, or the reason why there is none.
//!
//! Warnsdorff's rule goes first. If it fails, and what is left lies within a rectangle of 64
//! squares, that is searched exactly. Otherwise the stuck path is completed to a [`cover`] of the
//! board by loops, which are then [`weld`]ed into one.

mod cover;
mod reason;
mod weld;
mod window;

pub use reason::Reason;

use crate::board::{Colour, Colouring, Route, Square};
use crate::error::Error;
use crate::graph::{Bitboard, Cell, Layout};
use crate::question::{Kind, Question};
use crate::search::join::Finder;
use crate::search::position::Position;
use crate::warnsdorff::{Rule, TieBreak};
use crate::watch::{Stopped, Watcher};
use cover::Cover;

/// The answer to "give me one tour".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    /// The rule's own route is such a tour.
    Greedy(Route),
    /// The rule's route is not, and this tour was found by repair or by search.
    Repaired(Route),
    /// There is no such tour.
    Impossible(Reason),
}

impl Solution {
    /// The tour, if there is one.
    pub fn tour(&self) -> Option<&Route> {
        match self {
            Self::Greedy(tour) | Self::Repaired(tour) => Some(tour),
            Self::Impossible(_) => None,
        }
    }
}

/// One tour from any of the question's starts, or a proof that there is none.
///
/// Past 64 squares a question can be too hard to decide either way. The search then goes on until
/// the watcher stops it.
///
/// ```
/// use destrier::{Board, Kind, Question, Rule, Unwatched};
///
/// let closed = Question::new(Board::new(20, 30)?).with_kind(Kind::Closed);
/// let solution = destrier::solve(&closed, &Rule::new(), &Unwatched)?;
/// assert!(solution.tour().is_some_and(|tour| tour.is_closed()));
/// # Ok::<(), destrier::Error>(())
/// ```
pub fn solve(question: &Question, rule: &Rule, watcher: &dyn Watcher) -> Result<Solution, Error> {
    if let (Some(end), false) = (question.end(), question.has_chosen_starts()) {
        return solve_backwards(question, end, rule, watcher);
    }
    let (mut undecided, mut reason) = (starts_to_try(question), None);
    for attempt in 0.. {
        for start in std::mem::take(&mut undecided) {
            watcher.carry_on()?;
            match try_from(question, start, rule, attempt, watcher)? {
                Some(Solution::Impossible(why)) if why.holds_for_every_start(question) => {
                    return Ok(Solution::Impossible(why));
                }
                Some(Solution::Impossible(why)) => reason = Some(why.beside(reason)),
                Some(solution) => return Ok(solution),
                None => undecided.push(start),
            }
        }
        if undecided.is_empty() {
            break;
        }
    }
    Ok(Solution::Impossible(reason.unwrap_or(Reason::Exhausted)))
}

/// With only its end fixed, a tour is the reverse of one that starts there.
fn solve_backwards(
    question: &Question,
    end: Square,
    rule: &Rule,
    watcher: &dyn Watcher,
) -> Result<Solution, Error> {
    let board = question.board();
    let backwards = question.with_any_ending().with_kind(question.kind()).with_starts([end])?;
    let solution = solve(&backwards, rule, watcher)?;
    let tour = match solution {
        Solution::Greedy(tour) | Solution::Repaired(tour) => tour,
        Solution::Impossible(reason) => return Ok(Solution::Impossible(reason.reversed(board))),
    };
    let tour = Route::found(board, tour.squares().iter().rev().copied().collect());
    let greedy = rule.route(board, &[tour.start()])?;
    Ok(if answers(question, &greedy) { Solution::Greedy(greedy) } else { Solution::Repaired(tour) })
}

/// Some of the question's starts: if any start has a tour, one of these has.
fn starts_to_try(question: &Question) -> Vec<Square> {
    let board = question.board();
    if question.has_chosen_starts() {
        return question.starts().collect();
    }
    // A dead end is one end of every tour, and a cycle passes every square.
    let dead_end = board.squares().find(|&square| board.neighbours(square).nth(1).is_none());
    let first = || board.squares().next().filter(|_| question.kind() == Kind::Closed);
    if let Some(start) = dead_end.or_else(first) {
        return vec![start];
    }
    // A tour has an end on the commoner colour, and on either if they are level.
    let Some(colouring) = Colouring::of(board) else { return board.squares().collect() };
    let first: Option<Colour> = board.squares().next().map(|square| colouring.colour(square));
    let (some, others): (Vec<Square>, Vec<Square>) =
        board.squares().partition(|&square| Some(colouring.colour(square)) == first);
    if others.len() > some.len() { others } else { some }
}

fn answers(question: &Question, route: &Route) -> bool {
    route.is_tour() && question.admits(route.start(), route.end())
}

/// One attempt from one start. It may leave the question open.
fn try_from(
    question: &Question,
    start: Square,
    rule: &Rule,
    attempt: u64,
    watcher: &dyn Watcher,
) -> Result<Option<Solution>, Error> {
    let (board, prefix) = (question.board(), question.prefix(start));
    let rule = if attempt == 0 { *rule } else { rule.with_tie_break(TieBreak::Random(attempt)) };
    let stuck = rule.route(board, &prefix)?;
    if answers(question, &stuck) {
        return Ok(Some(if attempt == 0 {
            Solution::Greedy(stuck)
        } else {
            Solution::Repaired(stuck)
        }));
    } else if let Some(reason) = Reason::at_once(question, start) {
        return Ok(Some(Solution::Impossible(reason)));
    }
    let at = prefix[prefix.len() - 1];
    let rest = match Layout::of(board, question.unvisited(start).iter().chain([at])) {
        Some(window) => search(question, start, at, &window, watcher)?,
        None => match Colouring::of(board) {
            Some(colouring) => {
                match Cover::new(question, colouring, stuck, &rule, attempt, watcher)? {
                    Some(cover) => weld::into_path(cover, watcher)?,
                    None => Rest::Impossible(Reason::NoCover),
                }
            }
            None => Rest::Undecided,
        },
    };
    Ok(match rest {
        Rest::Found(rest) => {
            // No naive search can judge a large board, so each repaired tour is checked.
            let tour =
                Route::new(board, [prefix, rest].concat()).ok().filter(|t| answers(question, t));
            Some(Solution::Repaired(tour.expect("a repaired route is a tour as asked")))
        }
        Rest::Impossible(reason) => Some(Solution::Impossible(reason)),
        Rest::Undecided => None,
    })
}

/// What one attempt learns about the squares after the knight's own.
enum Rest {
    Found(Vec<Square>),
    Impossible(Reason),
    Undecided,
}

/// The squares after `at`, by exact search in a window that holds them all.
fn search(
    question: &Question,
    start: Square,
    at: Square,
    window: &Layout,
    watcher: &dyn Watcher,
) -> Result<Rest, Stopped> {
    let unvisited: Bitboard =
        question.unvisited(start).iter().filter_map(|s| window.find(s)).collect();
    let may_end = |&cell: &Cell| question.admits(start, window.square(cell));
    let ends = unvisited.into_iter().filter(may_end).collect();
    let position = window.find(at).map(|at| Position { at, unvisited, ends });
    let rest = Finder::new(window).finish_any(position.as_slice(), watcher)?;
    let squares = |cells: Vec<Cell>| cells.into_iter().map(|cell| window.square(cell)).collect();
    Ok(rest.map(squares).map_or(Rest::Impossible(Reason::Exhausted), Rest::Found))
}
