//! The longest path, proven: come down from the best bound until a path meets it.

use super::shares;

use std::collections::HashMap;

use crate::board::{Route, Square};
use crate::engine::plan::opening;
use crate::engine::position::Position;
use crate::graph::{Bitboard, Layout, Vertex};
use crate::question::Question;
use crate::run::watch::{Stopped, Watcher};

/// The failures remembered, at most: some 3 MB.
const MOST_FAILURES: usize = 100_000;

/// The longest path found, and how long one could be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Longest {
    route: Route,
    at_most: usize,
}

impl Longest {
    pub(crate) fn new(route: Route, at_most: usize) -> Self {
        Self { route, at_most }
    }

    /// Takes a path that is longer than the longest found.
    pub(crate) fn offer(&mut self, route: Route) {
        if route.squares().len() > self.route.squares().len() {
            self.route = route;
        }
    }

    /// Takes a bound that is lower than the lowest known.
    pub(crate) fn limit(&mut self, at_most: usize) {
        self.at_most = self.at_most.min(at_most);
    }

    /// The longest path found.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// No path has more squares than this.
    pub fn at_most(&self) -> usize {
        self.at_most
    }

    /// Whether no path is longer than [`Self::route`].
    pub fn is_proven(&self) -> bool {
        self.route.squares().len() == self.at_most
    }
}

/// Finds the squares of a way to finish one of some positions, if there is any.
pub(crate) type Finisher<'a> = dyn FnMut(&[Position]) -> Result<Option<Vec<Vertex>>, Stopped> + 'a;

/// The longest path of a question that has no end or kind, given any path that is `known`.
pub(crate) fn descend(
    layout: &Layout,
    question: &Question,
    known: Option<Route>,
    finish: &mut Finisher,
    watcher: &dyn Watcher,
) -> Longest {
    let outer = layout.select(|square| layout.board().is_on_outer_line(square));
    let mut search = Search { layout, watcher, finish, failures: HashMap::new(), outer };
    let positions: Vec<(Square, Position)> =
        question.starts().map(|s| (s, opening(layout, question, s))).collect();
    let route = |start: Square, rest: Vec<Vertex>| {
        layout.route(question.prefix(start).into_iter().map(|s| layout.vertex(s)).chain(rest))
    };
    let greedy =
        positions.iter().rev().map(|&(start, position)| route(start, search.greedy(position)));
    let best = known.into_iter().chain(greedy).max_by_key(|route| route.squares().len());
    let mut best = best.expect("a question has a start");
    let (all, played) = (layout.vertices().len(), question.prefix(best.start()).len());
    let bound = |&(start, position): &(Square, Position)| {
        (played + search.bound(position)).min(all - usize::from(question.reason(start).is_some()))
    };
    let bounds: Vec<usize> = positions.iter().map(bound).collect();
    let mut at_most = bounds.iter().copied().fold(best.squares().len(), usize::max);
    while at_most > best.squares().len() {
        let hopeful = positions.iter().zip(&bounds).filter(|&(_, &bound)| bound >= at_most);
        let mut found = hopeful.filter_map(|(&(start, position), _)| {
            search
                .path(position, at_most - played)
                .transpose()
                .map(|rest| rest.map(|r| route(start, r)))
        });
        match found.next() {
            Some(Ok(route)) => best = route,
            Some(Err(Stopped)) => break,
            None => at_most -= 1,
        }
    }
    Longest { route: best, at_most }
}

/// The squares that a path may still visit, counted in the ways that limit its length.
pub(crate) struct Census {
    pub(crate) squares: usize,
    /// Those with the colour of the square that it stands on, if every move changes colour.
    pub(crate) alike: Option<usize>,
    /// Those that are not on the outer lines of a knight's board four wide.
    pub(crate) inner: usize,
    pub(crate) is_from_inner: bool,
}

impl Census {
    /// No path makes more moves than this:
    ///
    /// - *Colours.* Moves alternate colours, so the scarcer one limits them.
    /// - *Outer lines.* No move joins two outer squares, so the inner ones limit them.
    pub(crate) fn most_moves(&self) -> usize {
        let by_colour = |alike: usize| (2 * alike + 1).min(2 * (self.squares - alike));
        self.alike
            .map_or(self.squares, by_colour)
            .min(2 * self.inner + usize::from(self.is_from_inner))
    }
}

struct Search<'a, 'b> {
    layout: &'a Layout,
    watcher: &'a dyn Watcher,
    finish: &'a mut Finisher<'b>,
    /// The fewest moves known to be out of reach from each position.
    failures: HashMap<(Vertex, Bitboard), usize>,
    /// The two outer lines of a board four wide, or nothing.
    outer: Bitboard,
}

impl Search<'_, '_> {
    /// The moves from a position, those with the fewest exits first, but those with none last.
    fn moves(&self, position: Position) -> Vec<Vertex> {
        let exits = |cell: Vertex| self.layout.moves(cell) & position.unvisited;
        let mut moves = Vec::from_iter(exits(position.at));
        moves.sort_by_key(|&step| exits(step).len().wrapping_sub(1));
        moves
    }

    fn greedy(&self, position: Position) -> Vec<Vertex> {
        let next =
            |&position: &Position| self.moves(position).first().map(|&step| position.after(step));
        std::iter::successors(Some(position), next).skip(1).map(|position| position.at).collect()
    }

    /// The position without the squares that it cannot reach.
    fn reachable(&self, position: Position) -> Position {
        let (mut reached, mut fresh) = (Bitboard::EMPTY, position.at.bit());
        while !fresh.is_empty() {
            fresh = self.layout.neighboured(fresh).once & position.unvisited & !reached;
            reached |= fresh;
        }
        Position { unvisited: reached, ..position }
    }

    /// No path makes more moves than this, by its [`Census`], by [`shares`] and by *blind alleys*:
    /// peel off the squares with one neighbour, round after round. A path that enters them never
    /// comes back, and takes at most one from each round.
    fn bound(&self, position: Position) -> usize {
        let alike = self.layout.alike(position.at);
        let moves_through = |squares: Bitboard| {
            let census = Census {
                squares: squares.len(),
                alike: alike.map(|alike| (squares & alike).len()),
                inner: (squares & !self.outer).len(),
                is_from_inner: !self.outer.contains(position.at),
            };
            census.most_moves()
        };
        let mut core = self.reachable(position).unvisited;
        let (mut bound, mut rounds) = (moves_through(core), 0);
        loop {
            let kept = core & self.layout.neighboured(core | position.at.bit()).twice;
            if kept == core {
                let shared = |alike| shares::most_links(self.layout, position.at, core, alike);
                return alike.map_or(bound, |alike| bound.min(shared(alike) + rounds));
            }
            (core, rounds) = (kept, rounds + 1);
            bound = bound.min(moves_through(core) + rounds);
        }
    }

    /// A path of `moves` moves, without its start, if there is one.
    fn path(&mut self, position: Position, moves: usize) -> Result<Option<Vec<Vertex>>, Stopped> {
        let position = self.reachable(position);
        let key = (position.at, position.unvisited);
        if moves == 0 {
            return Ok(Some(Vec::new()));
        } else if self.bound(position) < moves
            || self.failures.get(&key).is_some_and(|&m| m <= moves)
        {
            return Ok(None);
        }
        self.watcher.carry_on()?;
        let without =
            |spare: Vertex| Position { unvisited: position.unvisited.without(spare), ..position };
        let found = match position.unvisited.len() - moves {
            0 => (self.finish)(&[position])?,
            1 => (self.finish)(&Vec::from_iter(position.unvisited.into_iter().map(without)))?,
            _ => self.branch(position, moves)?,
        };
        if self.failures.len() == MOST_FAILURES {
            self.failures.clear();
        }
        self.failures.extend(found.is_none().then_some((key, moves)));
        Ok(found)
    }

    fn branch(&mut self, position: Position, moves: usize) -> Result<Option<Vec<Vertex>>, Stopped> {
        for step in self.moves(position) {
            if let Some(rest) = self.path(position.after(step), moves - 1)? {
                return Ok(Some([step].into_iter().chain(rest).collect()));
            }
        }
        Ok(None)
    }
}
