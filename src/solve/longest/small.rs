//! The longest path on up to 64 squares: branch and bound, until at most one square is spare. What
//! is left is then a tour, which the searches of [`tour`] find or rule out.

use std::collections::HashMap;

use super::bounds::{Census, Longest, most_links};
use crate::board::Square;
use crate::engine::links::Finder;
use crate::engine::plan::opening;
use crate::engine::position::Position;
use crate::graph::{Bitboard, Graph, Layout, Vertex};
use crate::question::Question;
use crate::run::watch::{Stopped, Watcher};
use crate::solve::tour;

/// The failures remembered, at most: some 3 MB.
const MOST_FAILURES: usize = 100_000;

/// Proves the longest path of a question that has no end or kind. What is gained before a stop is
/// kept.
pub(crate) fn narrow(
    layout: &Layout,
    question: &Question,
    longest: &mut Longest,
    watcher: &dyn Watcher,
) -> Result<(), Stopped> {
    let outer = layout.select(|square| layout.board().is_on_outer_line(square));
    let finder = Some(Finder::new(layout));
    let mut brancher = Brancher { layout, watcher, finder, failures: HashMap::new(), outer };
    let route = |start: Square, rest: Vec<Vertex>| {
        layout.route(question.prefix(start).into_iter().map(|s| layout.vertex(s)).chain(rest))
    };
    let (all, played) = (layout.vertices().len(), question.prefix(question.first_start()).len());
    let mut starts = Vec::new();
    for start in question.starts() {
        let position = opening(layout, question, start);
        let without_tour = all - usize::from(question.reason(start).is_some());
        starts.push((start, position, without_tour.min(played + brancher.bound(position))));
    }
    for &(start, position, _) in starts.iter().rev() {
        let greedy = route(start, brancher.greedy(position));
        if greedy.squares().len() >= longest.found() {
            longest.route = greedy;
        }
    }
    longest.at_most = starts.iter().map(|&(.., bound)| bound).fold(longest.found(), usize::max);
    while !longest.is_proven() {
        for &(start, position, _) in starts.iter().filter(|&&(.., bound)| bound >= longest.at_most)
        {
            if let Some(rest) = brancher.path(position, longest.at_most - played)? {
                longest.route = route(start, rest);
                return Ok(());
            }
        }
        longest.at_most -= 1;
    }
    Ok(())
}

struct Brancher<'a> {
    layout: &'a Layout,
    watcher: &'a dyn Watcher,
    /// The search by links, until it first fails. It is then likely to fail again on this board.
    finder: Option<Finder<'a>>,
    /// The fewest moves known to be out of reach from each position.
    failures: HashMap<(Vertex, Bitboard), usize>,
    /// The two outer lines of a board four wide, or nothing.
    outer: Bitboard,
}

impl Brancher<'_> {
    /// The moves from a position, those with the fewest exits first, but those with none last.
    fn moves(&self, position: Position) -> Vec<Vertex> {
        let exits = |vertex: Vertex| self.layout.moves(vertex) & position.unvisited;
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

    /// No path makes more moves than this.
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
                let shared = |alike| most_links(self.layout, position.at, core, alike);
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
            0 => self.finish(&[position])?,
            1 => self.finish(&Vec::from_iter(position.unvisited.into_iter().map(without)))?,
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

    /// A way to visit all the squares of one of `positions`, if there is any.
    fn finish(&mut self, positions: &[Position]) -> Result<Option<Vec<Vertex>>, Stopped> {
        let (layout, watcher) = (self.layout, self.watcher);
        if let Some(finder) = &mut self.finder
            && let Some(answer) = tour::by_links(finder, layout, positions, watcher)?
        {
            return Ok(answer);
        }
        self.finder = None;
        for position in positions.iter().filter(|position| !position.live_ends(layout).is_empty()) {
            let left = (position.unvisited | position.at.bit()).into_iter();
            let graph = Graph::new(layout.board(), left.map(|vertex| layout.square(vertex)));
            let may_end_on = |square: Square| position.ends.contains(layout.vertex(square));
            let first = vec![layout.square(position.at)];
            if let Ok(path) = tour::by_turns(&graph, graph.len(), first, may_end_on, watcher)? {
                return Ok(Some(path[1..].iter().map(|&square| layout.vertex(square)).collect()));
            }
        }
        Ok(None)
    }
}
