//! One tour, on a board of any size, or the reason why there is none.
//!
//! Warnsdorff's rule goes first. If it fails and the knight has at most 64 squares left, the join
//! search tries them. Otherwise they become a [`course`], on which [`repair`] and the [`exact`]
//! searches take [`turns`]. Clues have a search of their own.

pub(crate) mod hint;
pub(crate) mod longest;
mod rest;
#[cfg(test)]
mod tests;
mod turns;

#[cfg(feature = "report")]
pub(crate) use crate::engine::meter::Fuse;
pub use longest::longest_path;

use crate::board::{Board, Colour, Colouring, Route, Square};
use crate::engine::clues::ClueSearch;
use crate::question::{Kind, Question, Reason};
use crate::run::error::Error;
use crate::run::watch::{Stopped, Watcher};
use crate::warnsdorff::Rule;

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
/// The search goes on until it has one or the other, or the watcher stops it.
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
    rule.check(question.board())?;
    Ok(Solver { question, rule, watcher }.solve()?)
}

/// A question, and a rule that suits its piece.
#[derive(Clone, Copy)]
pub(crate) struct Solver<'a> {
    pub(crate) question: &'a Question,
    pub(crate) rule: &'a Rule,
    pub(crate) watcher: &'a dyn Watcher,
}

impl Solver<'_> {
    fn solve(self) -> Result<Solution, Stopped> {
        let question = self.question;
        if question.clues().is_some() {
            return self.by_clues();
        } else if let (Some(end), false) = (question.end(), question.has_chosen_starts()) {
            return self.backwards(end);
        }
        let starts = starts_to_try(question);
        if starts.len() > 1
            && question.board().require_exhaustive().is_err()
            && let Some(solution) = self.all_at_once(&starts)?
        {
            return Ok(solution);
        }
        let mut reason = None;
        for start in starts {
            match self.only_from(start)? {
                Solution::Impossible(why) if holds_for_every_start(why, question) => {
                    return Ok(Solution::Impossible(why));
                }
                Solution::Impossible(why) => reason = Some(why.beside(reason)),
                solution => return Ok(solution),
            }
        }
        Ok(Solution::Impossible(reason.unwrap_or(Reason::Exhausted)))
    }

    fn by_clues(self) -> Result<Solution, Stopped> {
        if let Some(question) = &self.question.without_clues() {
            return Solver { question, ..self }.solve();
        }
        let reasons = self.question.starts().map(|start| self.question.reason(start));
        if let Some(reason) = reasons.reduce(|all, next| Some(next?.beside(Some(all?)))).flatten() {
            return Ok(Solution::Impossible(reason));
        }
        let tour =
            ClueSearch::new(self.question).some(1, None, u64::MAX, self.watcher)?.tours.pop();
        Ok(tour.map_or(Solution::Impossible(Reason::Exhausted), |tour| self.unless_greedy(tour)))
    }

    /// With only its end fixed, a tour is the reverse of one that starts there.
    fn backwards(self, end: Square) -> Result<Solution, Stopped> {
        let board = self.question.board();
        let question = &self.question.with_any_ending().with_kind(self.question.kind());
        Ok(match (Solver { question, ..self }).only_from(end)? {
            Solution::Greedy(tour) | Solution::Repaired(tour) => self
                .unless_greedy(Route::found(board, tour.squares().iter().rev().copied().collect())),
            Solution::Impossible(reason) => Solution::Impossible(reversed(reason, board)),
        })
    }

    pub(crate) fn only_from(self, start: Square) -> Result<Solution, Stopped> {
        self.watcher.carry_on()?;
        let stuck = self.greedy(start);
        if self.answers(&stuck) {
            return Ok(Solution::Greedy(stuck));
        } else if let Some(reason) = self.question.reason(start) {
            return Ok(Solution::Impossible(reason));
        }
        let tour = rest::after(self.question, stuck, self.watcher)?.map(|tour| self.checked(tour));
        Ok(tour.map_or_else(Solution::Impossible, |tour| {
            assert!(self.answers(&tour), "a repaired route is a tour as asked");
            Solution::Repaired(tour)
        }))
    }

    /// Searches from all of `starts` as one, so that each proof rules out every start that it can.
    /// It cannot ask for a kind, and gives nothing if it finds a tour of the wrong one.
    fn all_at_once(self, starts: &[Square]) -> Result<Option<Solution>, Stopped> {
        self.watcher.carry_on()?;
        let (question, stuck) = (self.question, self.greedy(starts[0]));
        if self.answers(&stuck) {
            return Ok(Some(Solution::Greedy(stuck)));
        }
        let at_once = question.reason(starts[0]);
        if let Some(reason) = at_once.filter(|&why| holds_for_every_start(why, question)) {
            return Ok(Some(Solution::Impossible(reason)));
        }
        Ok(match rest::from_any(question, starts, stuck, self.watcher)? {
            Ok(tour) => {
                Some(self.checked(tour)).filter(|t| self.answers(t)).map(|t| self.unless_greedy(t))
            }
            Err(reason) => Some(Solution::Impossible(reason)),
        })
    }

    fn greedy(self, start: Square) -> Route {
        self.rule.follow(self.question.board(), self.question.prefix(start))
    }

    /// The rule's own route from the start of `tour` if that will do, or else `tour`.
    fn unless_greedy(self, tour: Route) -> Solution {
        let greedy = self.greedy(tour.start());
        if self.answers(&greedy) { Solution::Greedy(greedy) } else { Solution::Repaired(tour) }
    }

    fn answers(self, route: &Route) -> bool {
        route.is_tour()
            && self.question.admits(route.start(), route.end())
            && self.question.clues().is_none_or(|clues| clues.are_met_by(route.squares()))
    }

    /// No naive search can judge a large board, so each repaired tour is checked.
    fn checked(self, squares: Vec<Square>) -> Route {
        let tour = Route::new(self.question.board(), squares).ok().filter(Route::is_tour);
        tour.expect("a repaired route is a tour")
    }
}

/// Some of the question's starts, in reading order: if any start has a tour, one of these has.
fn starts_to_try(question: &Question) -> Vec<Square> {
    let board = question.board();
    if question.kind() == Kind::Closed && question.end().is_none() && question.has_chosen_starts() {
        return question.starts().take(1).collect();
    } else if question.has_chosen_starts() {
        return question.starts().collect();
    }
    // A dead end is one end of every tour, and a cycle passes every square.
    let dead_end = board.squares().find(|&square| board.neighbours(square).nth(1).is_none());
    let first = || board.squares().next().filter(|_| question.kind() == Kind::Closed);
    dead_end.or_else(first).map_or_else(|| commoner_colour(board), |start| vec![start])
}

/// A tour has an end on the commoner colour, and on either if they are level.
fn commoner_colour(board: &Board) -> Vec<Square> {
    let colouring = Colouring::of(board);
    let colour = |square: Square| colouring.as_ref().map(|colouring| colouring.colour(square));
    let first = board.squares().next().and_then(colour);
    let (some, others): (Vec<Square>, Vec<Square>) =
        board.squares().partition(|&s| colour(s) == first);
    if others.len() > some.len() { others } else { some }
}

/// A board in two parts has no tour from either. Starts that were not chosen are tried on the
/// commoner colour, so if one has the wrong colour, all have.
fn holds_for_every_start(reason: Reason, question: &Question) -> bool {
    matches!(reason, Reason::Unreachable(_))
        || reason == Reason::Colours && !question.has_chosen_starts()
}

/// The reason as seen from the other end of the tour.
fn reversed(reason: Reason, board: &Board) -> Reason {
    let Some(colouring) = Colouring::of(board) else { return reason };
    let even = board.squares().filter(|&square| colouring.colour(square) == Colour::Even).count();
    let could_alternate = (2 * even).abs_diff(board.square_count()) <= 1;
    if reason == Reason::Colours && could_alternate { Reason::EndColour } else { reason }
}
