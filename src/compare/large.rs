//! The longest paths of a board of any size: a bound, and a tour of the board less some squares.

use std::sync::OnceLock;

use super::spares::Spares;
use crate::board::{Board, Colouring, Route, Square, SquareSet};
use crate::engine::meter::within;
use crate::question::{Kind, Question};
use crate::run::watch::{Stopped, Watcher};
use crate::solve::Solver;
use crate::solve::longest::small::{Census, Longest};
use crate::warnsdorff::Rule;

/// How many choices of the squares to leave out are tried for one length.
const TRIES: u64 = 24;

/// Every choice is tried if they have at most this many squares between them.
const MOST_TRIED: u64 = 1 << 23;

/// The search of one choice may ask its watcher so often, and once more for every so many squares.
const POLLS: u64 = 32;
const SQUARES_PER_POLL: u64 = 32;

pub(super) struct Paths<'a> {
    board: &'a Board,
    colouring: Option<Colouring>,
    watcher: &'a dyn Watcher,
    /// A loop as long as the colours allow. It gives a path that long from each of its squares.
    long_loop: OnceLock<Option<Route>>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(board: &'a Board, starts: usize, watcher: &'a dyn Watcher) -> Self {
        let long_loop = if starts > 1 { OnceLock::new() } else { None.into() };
        Self { board, colouring: Colouring::of(board), watcher, long_loop }
    }

    /// The longest path from the start of `known`. It is unproven if no path was found that meets
    /// the bound, or if the watcher stopped the search.
    pub(super) fn longest(&self, known: &Route) -> Longest {
        let mut longest = Longest::new(known.clone(), self.board.square_count());
        self.narrow(&mut longest).ok();
        longest
    }

    fn narrow(&self, longest: &mut Longest) -> Result<(), Stopped> {
        let start = longest.route().start();
        if !longest.is_proven()
            && let Some(route) = self.round_the_loop(start)
        {
            longest.offer(route);
        }
        if longest.is_proven() {
            return Ok(());
        }
        let reached = self.reached(start);
        longest.limit(self.bound(start, &reached));
        if longest.at_most() == reached.len() && !longest.is_proven() {
            match self.solve(&reached, start, Kind::All, self.watcher)? {
                Some(route) => longest.offer(route),
                None => longest.limit(reached.len() - 1),
            }
        }
        if !longest.is_proven() {
            longest.offer(self.to_the_farthest(start));
        }
        let mut shortfall = 0;
        while longest.at_most().saturating_sub(shortfall) > longest.route().squares().len() {
            let spares = self.spares(&reached, start, longest.at_most() - shortfall);
            if let Some(route) = self.guess(&spares, start, Kind::All)? {
                longest.offer(route);
            } else if shortfall == 0 && spares.ways() <= MOST_TRIED / reached.len() as u64 {
                self.try_all(&spares, longest)?;
            } else {
                shortfall = (2 * shortfall).max(1);
            }
        }
        Ok(())
    }

    fn round_the_loop(&self, start: Square) -> Option<Route> {
        let find = || {
            let board = self.board;
            let centre = board.squares().max_by_key(|&square| board.neighbours(square).count())?;
            let reached = self.reached(centre);
            let alike = reached.iter().filter(|&square| self.is_alike(square, centre)).count();
            let length =
                if self.colouring.is_some() { 2 * alike.min(reached.len() - alike) } else { alike };
            self.guess(&self.spares(&reached, centre, length.max(1)), centre, Kind::Closed).ok()?
        };
        let squares = self.long_loop.get_or_init(find).as_ref()?.squares();
        let (before, after) = squares.split_at(squares.iter().position(|&square| square == start)?);
        Some(Route::found(self.board, [after, before].concat()))
    }

    /// A shortest path to the farthest square, and the rule's route on from there. It finds the
    /// long arm of a branching shape, where the rule alone takes any.
    fn to_the_farthest(&self, start: Square) -> Route {
        let (mut unreached, mut ways) = (self.board.square_set(), vec![(start, None)]);
        unreached.remove(start);
        let mut done = 0;
        while let Some(&(square, _)) = ways.get(done) {
            ways.extend(
                self.board
                    .neighbours(square)
                    .filter(|&s| unreached.remove(s))
                    .map(|s| (s, Some(done))),
            );
            done += 1;
        }
        let back = std::iter::successors(Some(done - 1), |&place| ways[place].1);
        let mut path: Vec<Square> = back.map(|place| ways[place].0).collect();
        path.reverse();
        Rule::new().follow(self.board, path)
    }

    fn is_alike(&self, one: Square, other: Square) -> bool {
        self.colouring.as_ref().is_none_or(|colouring| colouring.are_alike(one, other))
    }

    /// The squares that can be reached from `start`, with itself.
    fn reached(&self, start: Square) -> SquareSet {
        let (mut reached, mut fresh) =
            (SquareSet::empty(self.board.rows(), self.board.cols()), vec![start]);
        reached.insert(start);
        while let Some(square) = fresh.pop() {
            for next in self.board.neighbours(square) {
                if !reached.contains(next) {
                    reached.insert(next);
                    fresh.push(next);
                }
            }
        }
        reached
    }

    /// No path has more squares than this, by the bounds of [`Census`] and by blind alleys.
    fn bound(&self, start: Square, reached: &SquareSet) -> usize {
        let board = self.board;
        let count = |test: &dyn Fn(Square) -> bool| {
            reached.iter().filter(|&s| s != start && test(s)).count()
        };
        let mut census = Census {
            squares: reached.len() - 1,
            alike: self.colouring.as_ref().map(|_| count(&|square| self.is_alike(square, start))),
            inner: count(&|square| !board.is_on_outer_line(square)),
            is_from_inner: !board.is_on_outer_line(start),
        };
        let (mut core, mut suspects, mut moves) =
            (reached.clone(), Vec::from_iter(reached.iter()), usize::MAX);
        for rounds in 0.. {
            moves = moves.min(census.most_moves() + rounds);
            suspects.retain(|&s| s != start && board.neighbours_in(&core, s).nth(1).is_none());
            suspects.retain(|&square| core.remove(square));
            if suspects.is_empty() {
                break;
            }
            for &square in &suspects {
                census.squares -= 1;
                census.alike =
                    census.alike.map(|alike| alike - usize::from(self.is_alike(square, start)));
                census.inner -= usize::from(!board.is_on_outer_line(square));
            }
            suspects =
                suspects.iter().flat_map(|&square| board.neighbours_in(&core, square)).collect();
        }
        moves + 1
    }

    /// Tries every way to keep just as many squares as the bound allows, and so meets the bound or
    /// lowers it.
    fn try_all(&self, spares: &Spares, longest: &mut Longest) -> Result<(), Stopped> {
        let start = longest.route().start();
        for kept in spares.every_way() {
            if let Some(route) = self.solve(&kept, start, Kind::All, self.watcher)? {
                longest.offer(route);
                return Ok(());
            }
        }
        longest.limit(longest.at_most() - 1);
        Ok(())
    }

    /// Tries a few ways to keep squares. Finding no path proves nothing.
    fn guess(&self, spares: &Spares, start: Square, kind: Kind) -> Result<Option<Route>, Stopped> {
        let polls = POLLS + self.board.square_count() as u64 / SQUARES_PER_POLL;
        for attempt in 0..spares.ways().min(TRIES) {
            let kept = spares.likely_way(attempt);
            let found = within(polls, self.watcher, |fuse| self.solve(&kept, start, kind, fuse))?;
            if let Some(Some(route)) = found {
                return Ok(Some(route));
            }
        }
        Ok(None)
    }

    fn spares<'b>(&'b self, reached: &'b SquareSet, start: Square, length: usize) -> Spares<'b> {
        Spares::new(self.board, self.colouring.as_ref(), reached, start, length)
    }

    /// A path from `start` through just the squares `kept`, if there is one.
    fn solve(
        &self,
        kept: &SquareSet,
        start: Square,
        kind: Kind,
        watcher: &dyn Watcher,
    ) -> Result<Option<Route>, Stopped> {
        let holes = self.board.squares().filter(|&square| !kept.contains(square));
        let question =
            &Question::new(self.board.clone().with_holes(holes).expect("the start is kept"))
                .with_kind(kind);
        let solution = Solver { question, rule: &Rule::new(), watcher }.only_from(start)?;
        Ok(solution.tour().map(|tour| Route::found(self.board, tour.squares().to_vec())))
    }
}
