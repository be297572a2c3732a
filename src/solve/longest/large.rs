//! The longest path on a board of any size: a tour of the board less some spare squares. Likely
//! ones are tried first, and then every choice if those are few.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use itertools::Itertools;

use super::bounds::{Census, Longest};
use crate::board::{Board, Colouring, Route, Square, SquareSet};
use crate::question::{Kind, Question};
use crate::run::dice::Dice;
use crate::run::watch::{Stopped, Watcher};
use crate::solve::rule::{Rule, graph_after};
use crate::solve::tour::Solver;

/// How many choices of the squares to leave out are tried for one length.
const TRIES: u64 = 24;

/// Every choice is tried if they have at most this many squares between them.
const MOST_TRIED: u64 = 1 << 23;

/// The search of one choice may ask its watcher so often, and once more for every so many squares.
const POLLS: u64 = 32;
const SQUARES_PER_POLL: u64 = 32;

/// Finds the longest paths from some starts of one board.
pub(crate) struct LargeBoard<'a> {
    board: &'a Board,
    colouring: Option<Colouring>,
    watcher: &'a dyn Watcher,
    /// A loop as long as the colours allow. It gives a path that long from each of its squares.
    long_loop: OnceLock<Result<Option<Route>, Stopped>>,
}

impl<'a> LargeBoard<'a> {
    pub(crate) fn new(
        board: &'a Board,
        starts: usize,
        watcher: &'a dyn Watcher,
    ) -> Result<Self, Stopped> {
        let long_loop = if starts > 1 { OnceLock::new() } else { Ok(None).into() };
        Ok(Self { board, colouring: Colouring::watched(board, watcher)?, watcher, long_loop })
    }

    /// Lengthens a path from its start and lowers its bound, though perhaps not until they meet.
    /// What is gained before a stop is kept.
    pub(crate) fn narrow(&self, longest: &mut Longest) -> Result<(), Stopped> {
        let start = longest.route.start();
        if !longest.is_proven()
            && let Some(route) = self.round_the_loop(start)?
        {
            longest.offer(route);
        }
        if longest.is_proven() {
            return Ok(());
        }
        let (reached, to_farthest) = self.spread(start)?;
        longest.at_most = self.bound(start, &reached)?;
        if longest.at_most == reached.len() && !longest.is_proven() {
            match self.solve(&reached, start, Kind::All, self.watcher)? {
                Some(route) => longest.offer(route),
                None => longest.at_most -= 1,
            }
        }
        if !longest.is_proven() {
            // This finds the long arm of a branching shape, where the rule alone takes any.
            let graph = graph_after(self.board, &to_farthest, self.watcher)?;
            longest.offer(Rule::new().follow(&graph, to_farthest, self.watcher)?);
        }
        let mut shortfall = 0;
        while longest.at_most.saturating_sub(shortfall) > longest.found() {
            let spares = Spares::new(self, &reached, start, longest.at_most - shortfall);
            if let Some(route) = self.guess(&spares, start, Kind::All)? {
                longest.offer(route);
            } else if shortfall == 0 && spares.ways() <= MOST_TRIED / reached.len() as u64 {
                let tour = |kept| self.solve(&kept, start, Kind::All, self.watcher).transpose();
                match spares.every_way().find_map(tour) {
                    Some(route) => longest.offer(route?),
                    None => longest.at_most -= 1,
                }
            } else {
                shortfall = (2 * shortfall).max(1);
            }
        }
        Ok(())
    }

    fn round_the_loop(&self, start: Square) -> Result<Option<Route>, Stopped> {
        let long_loop = self.long_loop.get_or_init(|| self.find_loop());
        let squares =
            long_loop.as_ref().map_err(|&stop| stop)?.as_ref().map_or(&[][..], Route::squares);
        let from =
            |place| Route::found(self.board, [&squares[place..], &squares[..place]].concat());
        Ok(squares.iter().position(|&square| square == start).map(from))
    }

    fn find_loop(&self) -> Result<Option<Route>, Stopped> {
        let (mut most_moves, mut centre) = (0, Square::new(0, 0));
        for (round, square) in self.board.squares().enumerate() {
            self.watcher.poll(round)?;
            let moves = self.board.neighbours(square).count();
            (most_moves, centre) = (most_moves, centre).max((moves, square));
        }
        let (reached, _) = self.spread(centre)?;
        let alike = reached.iter().filter(|&square| self.is_alike(square, centre)).count();
        let length =
            if self.colouring.is_some() { 2 * alike.min(reached.len() - alike) } else { alike };
        self.guess(&Spares::new(self, &reached, centre, length.max(1)), centre, Kind::Closed)
    }

    /// The squares that can be reached from `start`, and a shortest path to the farthest of them.
    fn spread(&self, start: Square) -> Result<(SquareSet, Vec<Square>), Stopped> {
        // Each square met, and the place of the one that it was reached from.
        let (mut ways, mut done) = (vec![(start, 0_u32)], 0);
        let mut unreached = self.board.square_set().without([start]);
        while let Some(&(square, _)) = ways.get(done) {
            self.watcher.poll(done)?;
            let fresh = self.board.neighbours(square).filter(|&next| unreached.remove(next));
            ways.extend(fresh.map(|next| (next, done as u32)));
            done += 1;
        }
        let before = |&place: &usize| (place > 0).then_some(ways[place].1 as usize);
        let mut path =
            Vec::from_iter(std::iter::successors(Some(done - 1), before).map(|p| ways[p].0));
        path.reverse();
        Ok((self.board.square_set().without(unreached.iter()), path))
    }

    fn is_alike(&self, one: Square, other: Square) -> bool {
        self.colouring.as_ref().is_none_or(|colouring| colouring.are_alike(one, other))
    }

    /// No path has more squares than this.
    fn bound(&self, start: Square, reached: &SquareSet) -> Result<usize, Stopped> {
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
            self.watcher.poll(rounds)?;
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
        Ok(moves + 1)
    }

    /// Tries a few ways to keep squares. Finding no path proves nothing.
    fn guess(&self, spares: &Spares, start: Square, kind: Kind) -> Result<Option<Route>, Stopped> {
        let polls = POLLS + self.board.square_count() as u64 / SQUARES_PER_POLL;
        for attempt in 0..spares.ways().min(TRIES) {
            let kept = spares.likely_way(attempt)?;
            let found =
                self.watcher.within(polls, |budget| self.solve(&kept, start, kind, budget))?;
            if let Some(Some(route)) = found {
                return Ok(Some(route));
            }
        }
        Ok(None)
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

/// The ways to leave out squares, so that those kept could be a path of a given length.
struct Spares<'a> {
    large: &'a LargeBoard<'a>,
    reached: &'a SquareSet,
    /// For the start's colour and then the other: its squares but the start, and how many of them
    /// are spare. Without colours all count as the start's. There are none if a colour is short.
    colours: Option<[(Vec<Square>, usize); 2]>,
}

impl<'a> Spares<'a> {
    /// For a path of `length` of the squares `reached`, from `start`.
    fn new(large: &'a LargeBoard, reached: &'a SquareSet, start: Square, length: usize) -> Self {
        let (alike, others): (Vec<Square>, Vec<Square>) =
            reached.iter().filter(|&s| s != start).partition(|&s| large.is_alike(s, start));
        let unlike = if large.colouring.is_some() { length / 2 } else { 0 };
        let spare =
            alike.len().checked_sub(length - 1 - unlike).zip(others.len().checked_sub(unlike));
        Self { large, reached, colours: spare.map(|spare| [(alike, spare.0), (others, spare.1)]) }
    }

    /// How many ways there are, or the largest number if they are more.
    fn ways(&self) -> u64 {
        let choices = |(squares, spare): &(Vec<Square>, usize)| {
            let (all, fewer) = (squares.len() as u64, (*spare).min(squares.len() - spare) as u64);
            (0..fewer)
                .try_fold(1_u64, |ways, taken| Some(ways.checked_mul(all - taken)? / (taken + 1)))
        };
        let product = |[one, other]: &[_; 2]| choices(one)?.checked_mul(choices(other)?);
        self.colours.as_ref().map_or(Some(0), product).unwrap_or(u64::MAX)
    }

    /// The squares kept, for each way.
    fn every_way(&self) -> impl Iterator<Item = SquareSet> + '_ {
        let pairs = self.colours.iter().flat_map(|[(alike, some), (others, more)]| {
            alike.iter().combinations(*some).cartesian_product(others.iter().combinations(*more))
        });
        pairs
            .map(|(one, other)| self.reached.clone().without(one.into_iter().chain(other).copied()))
    }

    /// The squares kept by one way that is likely to have a path: those with the fewest moves go,
    /// unless that makes dead ends. Later attempts choose more by chance.
    fn likely_way(&self, attempt: u64) -> Result<SquareSet, Stopped> {
        let (mut kept, mut dice) = (self.reached.clone(), Dice::new(attempt));
        let Some(colours) = &self.colours else { return Ok(kept) };
        let mut spare = [colours[0].1, colours[1].1];
        let side =
            |square: Square| (0..2).find(|&side| colours[side].0.binary_search(&square).is_ok());
        let mut entry = |kept: &SquareSet, square: Square| {
            let worth = self.worth(kept, square);
            Reverse((worth + dice.below(2 + 2 * attempt as usize), worth, square))
        };
        let candidates = colours.iter().filter(|colour| colour.1 > 0).flat_map(|colour| &colour.0);
        let entries = candidates
            .enumerate()
            .map(|(round, &square)| self.large.watcher.poll(round).map(|()| entry(&kept, square)));
        let mut queue: BinaryHeap<_> = entries.try_collect()?;
        while let Some(Reverse((_, worth, square))) = queue.pop().filter(|_| spare != [0; 2]) {
            match side(square).filter(|&side| spare[side] > 0 && kept.contains(square)) {
                None => {}
                Some(_) if self.worth(&kept, square) > worth => queue.push(entry(&kept, square)),
                Some(side) => {
                    kept.remove(square);
                    spare[side] -= 1;
                    queue.extend(
                        self.large
                            .board
                            .neighbours_in(&kept, square)
                            .map(|next| entry(&kept, next)),
                    );
                }
            }
        }
        Ok(kept)
    }

    /// How much a path would miss `square`.
    fn worth(&self, kept: &SquareSet, square: Square) -> usize {
        let moves = |square: Square| self.large.board.neighbours_in(kept, square).count();
        let stranded =
            self.large.board.neighbours_in(kept, square).filter(|&next| moves(next) <= 2);
        if moves(square) < 2 { moves(square) } else { 8 * moves(square) + 64 * stranded.count() }
    }
}
