//! One tour, on a board of any size, or the reason why there is none.
//!
//! The simple reasons go first, and then Warnsdorff's rule. If the flat knight has at most 64
//! squares left, it gets a short run of the search by links. What is still open becomes a [`Course`],
//! on which repair and the exact searches take [`turns`]. Clues have a search of their own.

use itertools::Itertools;

use super::rule::{Rule, graph_after};
use super::turns::{self, Answer};
use crate::board::{Colour, Colouring, Link, Route, Square};
use crate::engine::clues::ClueSearch;
use crate::engine::course::Course;
use crate::engine::links::Finder;
use crate::engine::position::Position;
use crate::graph::{Graph, Layout, Vertex};
use crate::question::{Kind, Question, Reason};
use crate::run::error::Error;
use crate::run::watch::{Stopped, Watcher};

/// The search by links is quickest on most small questions, but has no answer to a few. It asks its
/// watcher before each try of an end, and may do that so often for each, and so often besides.
const POLLS_PER_END: u64 = 12;
const SPARE_POLLS: u64 = 24;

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
pub(super) struct Solver<'a> {
    pub(super) question: &'a Question,
    pub(super) rule: &'a Rule,
    pub(super) watcher: &'a dyn Watcher,
}

impl Solver<'_> {
    fn solve(self) -> Result<Solution, Stopped> {
        let question = self.question;
        if question.clues().is_some() {
            return self.by_clues();
        } else if let (Some(end), false) = (question.end(), question.has_chosen_starts()) {
            return self.backwards(end);
        }
        let starts = self.starts_to_try()?;
        if starts.len() > 1
            && question.board().used().next().is_none()
            && question.board().require_exhaustive().is_err()
            && let Some(solution) = self.all_at_once(&starts)?
        {
            return Ok(solution);
        }
        let mut reason = None;
        for start in starts {
            match self.only_from(start)? {
                Solution::Impossible(why) if !self.bars_every_start(why) => {
                    reason = Some(why.beside(reason));
                }
                solution => return Ok(solution),
            }
        }
        Ok(Solution::Impossible(reason.unwrap_or(Reason::Exhausted)))
    }

    /// Some of the question's starts, in reading order: if any start has a tour, one of these has.
    fn starts_to_try(self) -> Result<Vec<Square>, Stopped> {
        let (question, board) = (self.question, self.question.board());
        let is_cycle = question.kind() == Kind::Closed && question.end().is_none();
        // A cycle passes every square, and a dead end is one end of every tour.
        if question.has_chosen_starts() {
            return Ok(question.starts().take(if is_cycle { 1 } else { usize::MAX }).collect());
        }
        for (round, square) in board.squares().enumerate() {
            self.watcher.poll(round)?;
            if board.neighbours(square).nth(1).is_none() {
                return Ok(vec![square]);
            }
        }
        let first = question.first_start();
        if is_cycle {
            return Ok(vec![first]);
        }
        // A tour has an end on the commoner colour, and on either if they are level.
        let colouring = Colouring::watched(board, self.watcher)?;
        let is_alike = |&s: &Square| colouring.as_ref().is_none_or(|c| c.are_alike(s, first));
        let (alike, others): (Vec<Square>, Vec<Square>) = board.squares().partition(is_alike);
        Ok(if others.len() > alike.len() { others } else { alike })
    }

    /// A board in two parts has no tour from either. Starts that were not chosen are tried on the
    /// commoner colour, so if one has the wrong colour, all have.
    fn bars_every_start(self, reason: Reason) -> bool {
        matches!(reason, Reason::Unreachable(_) | Reason::Overused(_))
            || reason == Reason::Colours && !self.question.has_chosen_starts()
    }

    fn by_clues(self) -> Result<Solution, Stopped> {
        if let Some(question) = &self.question.without_clues() {
            return Solver { question, ..self }.solve();
        }
        let reasons = self.question.starts().map(|start| self.question.reason(start));
        if let Some(reason) = reasons.reduce(|all, next| Some(next?.beside(Some(all?)))).flatten() {
            return Ok(Solution::Impossible(reason));
        }
        match ClueSearch::new(self.question).some(1, None, u64::MAX, self.watcher)?.tours.pop() {
            Some(tour) => self.unless_greedy(tour),
            None => Ok(Solution::Impossible(Reason::Exhausted)),
        }
    }

    /// With only its end fixed, a tour is the reverse of one that starts there.
    fn backwards(self, end: Square) -> Result<Solution, Stopped> {
        let board = self.question.board();
        let question = &self.question.with_any_ending().with_kind(self.question.kind());
        match (Solver { question, ..self }).only_from(end)? {
            Solution::Greedy(tour) | Solution::Repaired(tour) => self
                .unless_greedy(Route::found(board, tour.squares().iter().rev().copied().collect())),
            Solution::Impossible(Reason::Colours) => {
                let colouring = Colouring::watched(board, self.watcher)?;
                let is_alike =
                    |&s: &Square| colouring.as_ref().is_some_and(|c| c.are_alike(s, end));
                let alike = board.squares().filter(is_alike).count();
                let could_alternate = (2 * alike).abs_diff(board.square_count()) <= 1;
                Ok(Solution::Impossible(if could_alternate {
                    Reason::EndColour
                } else {
                    Reason::Colours
                }))
            }
            impossible => Ok(impossible),
        }
    }

    pub(super) fn only_from(self, start: Square) -> Result<Solution, Stopped> {
        self.watcher.carry_on()?;
        if let Some(reason) = self.question.watched_reason(start, self.watcher)? {
            return Ok(Solution::Impossible(reason));
        }
        let (graph, stuck) = self.greedy(start)?;
        if self.answers(&stuck) {
            return Ok(Solution::Greedy(stuck));
        }
        let tour = self.after(graph, stuck)?.map(|tour| self.checked(tour));
        Ok(tour.map_or_else(Solution::Impossible, |tour| {
            assert!(self.answers(&tour), "a repaired route is a tour as asked");
            Solution::Repaired(tour)
        }))
    }

    /// A tour from the start of `stuck`, the rule's route through `graph`.
    fn after(self, graph: Graph, stuck: Route) -> Result<Answer, Stopped> {
        let (board, start) = (self.question.board(), stuck.start());
        let may_end_on = |end: Square| self.question.admits(start, end);
        let (played, first) = stuck.squares().split_at(board.square_count() - graph.len());
        let (played, first) = (played.to_vec(), first.to_vec());
        drop(stuck);
        if board.is_flat_knight()
            && let Some(layout) = Layout::of(board, graph.vertices().map(|at| graph.square(at)))
        {
            let at = layout.vertex(first[0]);
            let unvisited = layout.vertices().without(at);
            let position = Position { at, unvisited, ends: unvisited & layout.select(may_end_on) };
            if let Some(rest) =
                by_links(&mut Finder::new(&layout), &layout, &[position], self.watcher)?
            {
                let Some(rest) = rest else { return Ok(Err(Reason::Exhausted)) };
                let rest = [at].into_iter().chain(rest).map(|vertex| layout.square(vertex));
                return Ok(Ok(played.into_iter().chain(rest).collect()));
            }
        }
        let path = match board.used().next() {
            Some(_) => self.by_detours(&graph, start, first[0])?,
            None => by_turns(&graph, graph.len(), first, may_end_on, self.watcher)?,
        };
        Ok(path.map(|path| [played, path].concat()))
    }

    /// A path through `graph` from `at` that takes its used links, or from the `start` itself, all
    /// but one that it closes by.
    fn by_detours(self, graph: &Graph, start: Square, at: Square) -> Result<Answer, Stopped> {
        let (board, mut reason) = (self.question.board(), None);
        let closings = board.used_from(start).filter(|_| at == start).map(Some);
        for closing in [None].into_iter().chain(closings) {
            let is_closing = |link: &Link| {
                link.contains(&start) && closing.is_some_and(|end| link.contains(&end))
            };
            let links = board.used().filter(|link| !is_closing(link));
            let links =
                links.filter_map(|[one, other]| Some([graph.find(one)?, graph.find(other)?]));
            let longer = links.fold(graph.clone(), Graph::with_detour);
            let may_end_on = |end: Square| {
                self.question.admits(start, end) && closing.is_none_or(|own| own == end)
            };
            match by_turns(&longer, graph.len(), vec![at], may_end_on, self.watcher)? {
                Ok(path) => return Ok(Ok(path.into_iter().unique().collect())),
                Err(why) => reason = Some(why.beside(reason)),
            }
        }
        Ok(Err(reason.unwrap_or(Reason::Exhausted)))
    }

    /// Searches from all of `starts` as one, so that each proof rules out every start that it can.
    /// It cannot ask for a kind, and gives nothing if it finds a tour of the wrong one.
    fn all_at_once(self, starts: &[Square]) -> Result<Option<Solution>, Stopped> {
        self.watcher.carry_on()?;
        let reason = self.question.watched_reason(starts[0], self.watcher)?;
        if let Some(reason) = reason.filter(|&reason| self.bars_every_start(reason)) {
            return Ok(Some(Solution::Impossible(reason)));
        }
        let (graph, stuck) = self.greedy(starts[0])?;
        if self.answers(&stuck) {
            return Ok(Some(Solution::Greedy(stuck)));
        }
        match self.any_from(starts, graph, stuck)?.map(|tour| self.checked(tour)) {
            Ok(tour) => self.answers(&tour).then(|| self.unless_greedy(tour)).transpose(),
            Err(reason) => Ok(Some(Solution::Impossible(reason))),
        }
    }

    /// A tour of any kind from one of `starts`, a colour at a time, to the question's end if it has
    /// one. `stuck` is the rule's route through `graph` from the first.
    fn any_from(self, starts: &[Square], graph: Graph, stuck: Route) -> Result<Answer, Stopped> {
        let (question, board) = (self.question, self.question.board());
        debug_assert!(question.kind() != Kind::Closed || question.end().is_some());
        let colouring = Colouring::watched(board, self.watcher)?;
        let colour = |square: Square| colouring.as_ref().map(|colouring| colouring.colour(square));
        let (mut first, mut reason) = (stuck.squares().to_vec(), None);
        drop(stuck);
        let may_start_on = |square: Square| {
            starts.binary_search(&square).is_ok()
                && question.end().is_none_or(|end| question.admits(square, end))
        };
        let other = starts.iter().map(|&start| colour(start)).find(|&c| c != colour(starts[0]));
        for own in [colour(starts[0])].into_iter().chain(other) {
            let alike = board.squares().filter(|&square| colour(square) == own).count();
            if own.is_some() && alike != board.square_count().div_ceil(2) {
                reason = Some(Reason::Colours.beside(reason));
                continue;
            }
            let last = own.map(|own: Colour| own.after(board.square_count() - 1));
            let course = Course::new(&graph, colouring.as_ref(), |vertex| {
                let square = graph.square(vertex);
                let is_end = question.end().is_none_or(|end| end == square);
                [colour(square) == own && may_start_on(square), colour(square) == last && is_end]
            });
            match turns::decide(course, std::mem::take(&mut first), self.watcher)? {
                Ok(tour) => return Ok(Ok(tour)),
                Err(why) => reason = Some(why.beside(reason)),
            }
        }
        Ok(Err(reason.unwrap_or(Reason::Exhausted)))
    }

    /// The graph of what is left after the opening from `start`, and the rule's route through it.
    fn greedy(self, start: Square) -> Result<(Graph, Route), Stopped> {
        let played = self.question.prefix(start);
        let graph = graph_after(self.question.board(), &played, self.watcher)?;
        let route = self.rule.follow(&graph, played, self.watcher)?;
        Ok((graph, route))
    }

    /// The rule's own route from the start of `tour` if that will do, or else `tour`.
    fn unless_greedy(self, tour: Route) -> Result<Solution, Stopped> {
        let (_, greedy) = self.greedy(tour.start())?;
        Ok(if self.answers(&greedy) { Solution::Greedy(greedy) } else { Solution::Repaired(tour) })
    }

    fn answers(self, route: &Route) -> bool {
        self.question.is_answered_by(route.squares())
    }

    /// No naive search can judge a large board, so each repaired tour is checked.
    fn checked(self, squares: Vec<Square>) -> Route {
        let tour = Route::new(self.question.board(), squares).ok().filter(Route::is_tour);
        tour.expect("a repaired route is a tour")
    }
}

/// A way to finish one of `positions`, or that there is none, if a short search by links can tell.
/// Its orders suit the flat knight, and it is not tried for any other piece or wrap.
pub(super) fn by_links(
    finder: &mut Finder,
    layout: &Layout,
    positions: &[Position],
    watcher: &dyn Watcher,
) -> Result<Option<Option<Vec<Vertex>>>, Stopped> {
    if !layout.board().is_flat_knight() {
        return Ok(None);
    }
    let ends: usize = positions.iter().map(|position| position.live_ends(layout).len()).sum();
    watcher.within(POLLS_PER_END * ends as u64 + SPARE_POLLS, |budget| {
        finder.finish(positions, budget)
    })
}

/// A path through a graph of two or more vertices, from where the path `first` starts. Only its
/// first so many `ends` can be one.
pub(super) fn by_turns(
    graph: &Graph,
    ends: usize,
    first: Vec<Square>,
    may_end_on: impl Fn(Square) -> bool,
    watcher: &dyn Watcher,
) -> Result<Answer, Stopped> {
    let (at, colouring) = (first[0], Colouring::watched(graph.board(), watcher)?);
    let course = Course::new(graph, colouring.as_ref(), |vertex| {
        let square = graph.square(vertex);
        let is_last = colouring.as_ref().is_none_or(|c| c.allows(at, graph.len() - 1, square));
        [square == at, square != at && is_last && may_end_on(square)]
            .map(|may| may && vertex.index() < ends)
    });
    turns::decide(course, first, watcher)
}
