//! The longest paths of a board of any size: a bound, and a tour of the board less some squares.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use crate::board::{Board, Colouring, Route, Square, SquareSet};
use crate::question::{Kind, Question};
use crate::search::longest::{Census, Longest};
use crate::solve::meter::within;
use crate::solve::{Solution, Solver};
use crate::warnsdorff::{Dice, Rule};
use crate::watch::{Stopped, Watcher};

/// How many choices of the squares to leave out are tried for one length.
const TRIES: u64 = 24;

/// On up to this many squares, every choice of a single square is tried.
const MOST_TRIED_SINGLY: usize = 1024;

/// The search of one choice may ask its watcher so often, and once more for every so many squares.
const POLLS: [u64; 2] = [32, 32];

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
        if !longest.is_proven() {
            self.round_the_loop(start).into_iter().for_each(|route| longest.offer(route));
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
            let length = longest.at_most() - shortfall;
            if let Some(route) = self.guess(&reached, start, length, Kind::All)? {
                longest.offer(route);
            } else if length + 1 == reached.len() && reached.len() <= MOST_TRIED_SINGLY {
                self.leave_out_each(&reached, longest)?;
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
            self.guess(&reached, centre, length.max(1), Kind::Closed).ok()?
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
        self.colouring
            .as_ref()
            .is_none_or(|colouring| colouring.colour(one) == colouring.colour(other))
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

    /// Settles whether some path misses just one of the squares `reached`.
    fn leave_out_each(&self, reached: &SquareSet, longest: &mut Longest) -> Result<(), Stopped> {
        let start = longest.route().start();
        for spare in reached.iter().filter(|&square| square != start) {
            let mut kept = reached.clone();
            kept.remove(spare);
            if let Some(route) = self.solve(&kept, start, Kind::All, self.watcher)? {
                longest.offer(route);
                return Ok(());
            }
        }
        longest.limit(reached.len() - 2);
        Ok(())
    }

    /// Tries a few ways to keep `length` squares. Finding no path proves nothing.
    fn guess(
        &self,
        reached: &SquareSet,
        start: Square,
        length: usize,
        kind: Kind,
    ) -> Result<Option<Route>, Stopped> {
        let (polls, tries) =
            (POLLS[0] + length as u64 / POLLS[1], if length < reached.len() { TRIES } else { 1 });
        for attempt in 0..tries {
            self.watcher.carry_on()?;
            if let Some(kept) = self.keep(reached, start, length, attempt)
                && let Some(Some(route)) =
                    within(polls, self.watcher, |fuse| self.solve(&kept, start, kind, fuse))?
            {
                return Ok(Some(route));
            }
        }
        Ok(None)
    }

    /// `length` squares whose colours pair up. Those with the fewest moves are left out, unless
    /// that makes dead ends. Later attempts choose more by chance.
    fn keep(
        &self,
        reached: &SquareSet,
        start: Square,
        length: usize,
        attempt: u64,
    ) -> Option<SquareSet> {
        let (board, mut kept, mut dice) = (self.board, reached.clone(), Dice::new(attempt));
        let alike = reached.iter().filter(|&square| self.is_alike(square, start)).count();
        let own = if self.colouring.is_some() { length.div_ceil(2) } else { length };
        let mut spare =
            [(reached.len() - alike).checked_sub(length - own)?, alike.checked_sub(own)?];
        let worth = |kept: &SquareSet, square: Square| {
            let moves = |square: Square| board.neighbours_in(kept, square).count();
            let stranded =
                board.neighbours_in(kept, square).filter(|&next| moves(next) <= 2).count();
            if moves(square) < 2 { moves(square) } else { 8 * moves(square) + 64 * stranded }
        };
        let mut entry = |kept: &SquareSet, square: Square| {
            let worth = worth(kept, square);
            Reverse((worth + dice.below(2 + 2 * attempt as usize), worth, square))
        };
        let mut queue: BinaryHeap<_> = reached.iter().map(|square| entry(&kept, square)).collect();
        while spare != [0; 2] {
            let Reverse((_, worth_then, square)) = queue.pop()?;
            let spare = &mut spare[usize::from(self.is_alike(square, start))];
            if *spare == 0 || square == start || !kept.contains(square) {
                continue;
            } else if worth(&kept, square) > worth_then {
                queue.push(entry(&kept, square));
                continue;
            }
            kept.remove(square);
            *spare -= 1;
            queue.extend(board.neighbours_in(&kept, square).map(|next| entry(&kept, next)));
        }
        Some(kept)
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
        Ok(match (Solver { question, rule: &Rule::new(), watcher }).only_from(start)? {
            Solution::Impossible(_) => None,
            solution => {
                solution.tour().map(|tour| Route::found(self.board, tour.squares().to_vec()))
            }
        })
    }
}
