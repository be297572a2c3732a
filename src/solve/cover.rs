//! A cover of the board: one path with the right ends, and loops through all the other squares.
//!
//! Every tour is a cover. Finding one is a matching problem between the two colours, so it is
//! quick, and its failure is a proof.

use std::collections::VecDeque;

use crate::board::{Colour, Colouring, Route, Square, SquareMap, SquareSet};
use crate::question::Question;
use crate::warnsdorff::Rule;
use crate::watch::{Stopped, Watcher};

/// Marks a link that is not made. No board has this square.
const NOWHERE: Square = Square::new(u16::MAX, u16::MAX);

/// Two links for every square still to visit. The path is one more loop: a made-up link joins
/// its ends.
pub(super) struct Cover<'a> {
    question: &'a Question,
    start: Square,
    /// The squares to cover: the knight's own, and those unvisited.
    pub(super) squares: SquareSet,
    pub(super) at: Square,
    pub(super) end: Square,
    colouring: Colouring,
    last_colour: Colour,
    links: SquareMap<[Square; 2]>,
}

impl<'a> Cover<'a> {
    /// Completes the `stuck` route of `rule` to a cover, if there is one. Each `attempt` leans to
    /// another end. The question must have no obstacle.
    pub(super) fn new(
        question: &'a Question,
        colouring: Colouring,
        stuck: Route,
        rule: &Rule,
        attempt: u64,
        watcher: &dyn Watcher,
    ) -> Result<Option<Self>, Stopped> {
        let (start, played) = (stuck.start(), question.prefix(stuck.start()).len());
        let (at, mut squares) = (stuck.squares()[played - 1], question.unvisited(start));
        let last_colour = colouring.colour(at).after(squares.len());
        squares.insert(at);
        let links = SquareMap::new(question.board(), [NOWHERE; 2]);
        let mut cover =
            Self { question, start, squares, at, end: NOWHERE, colouring, last_colour, links };
        // The made-up link holds its place until the end is known.
        cover.links[at][0] = at;
        cover.lay_paths(stuck.squares()[played - 1..].to_vec(), rule, watcher)?;
        drop(stuck);
        Ok(cover.complete(attempt, watcher)?.then_some(cover))
    }

    /// Links `path`, then restarts the rule on each square that is still unvisited.
    fn lay_paths(
        &mut self,
        mut path: Vec<Square>,
        rule: &Rule,
        watcher: &dyn Watcher,
    ) -> Result<(), Stopped> {
        let (board, mut unvisited) = (self.question.board(), self.squares.clone());
        path.iter().for_each(|&square| _ = unvisited.remove(square));
        let mut restarts = board.squares();
        loop {
            watcher.carry_on()?;
            path.windows(2).for_each(|step| self.link(step[0], step[1]));
            let Some(restart) = restarts.find(|&square| unvisited.remove(square)) else {
                return Ok(());
            };
            path = vec![restart];
            rule.extend(board, &mut path, &mut unvisited);
        }
    }

    /// Gives every square its missing links. The last colour has one to spare, and where that
    /// settles is the end.
    fn complete(&mut self, attempt: u64, watcher: &dyn Watcher) -> Result<bool, Stopped> {
        let board = self.question.board();
        let mut came_from = SquareMap::new(board, NOWHERE);
        let lacks = |cover: &Self, square: Square| cover.links[square].contains(&NOWHERE);
        let (squares, last_colour) = (self.squares.clone(), self.last_colour);
        let colouring = self.colouring.clone();
        for square in squares.iter().filter(|&square| colouring.colour(square) != last_colour) {
            while lacks(self, square) {
                watcher.carry_on()?;
                let is_goal = |cover: &Self, met: Square| {
                    colouring.colour(met) == last_colour && lacks(cover, met)
                };
                if self.shift(square, &mut came_from, is_goal).is_none() {
                    return Ok(false);
                }
            }
        }
        let Some(spare) = squares.iter().find(|&square| lacks(self, square)) else {
            return Ok(false);
        };
        // Later attempts pass over some ends, and so does any that would end the path at its first
        // move. If that leaves none, the first will do.
        let mut met_ends = 0;
        let is_later_end = |cover: &Self, met: Square| {
            let is_end = cover.may_end_on(met) && !cover.links[cover.at].contains(&met);
            met_ends += u64::from(is_end);
            met_ends > attempt % 16
        };
        let end = self.shift(spare, &mut came_from, is_later_end);
        let Some(end) = end.or_else(|| self.shift(spare, &mut came_from, Self::may_end_on)) else {
            return Ok(false);
        };
        self.end = end;
        self.links[self.at][0] = NOWHERE;
        self.link(self.at, end);
        Ok(true)
    }

    /// Searches from `root`, which lacks a link, along moves that are in turn unlinked and linked,
    /// and swaps them all up to the nearest goal. A goal of the other colour gains a link too. One
    /// of the same colour loses one.
    fn shift(
        &mut self,
        root: Square,
        came_from: &mut SquareMap<Square>,
        mut is_goal: impl FnMut(&Self, Square) -> bool,
    ) -> Option<Square> {
        let (mut queue, mut seen, mut goal) = (VecDeque::from([root]), Vec::new(), None);
        came_from[root] = root;
        while let Some(square) = queue.pop_front() {
            seen.push(square);
            if is_goal(self, square) {
                goal = Some(square);
                break;
            }
            let wants_link = self.colouring.colour(square) != self.colouring.colour(root);
            for next in self.neighbours(square) {
                if self.links[square].contains(&next) == wants_link && came_from[next] == NOWHERE {
                    came_from[next] = square;
                    queue.push_back(next);
                }
            }
        }
        let trail: Vec<Square> =
            std::iter::successors(goal, |&s| (s != root).then(|| came_from[s])).collect();
        let (gained, lost): (Vec<_>, Vec<_>) = trail
            .windows(2)
            .partition(|step| self.colouring.colour(step[1]) == self.colouring.colour(root));
        lost.into_iter().for_each(|step| self.unlink(step[0], step[1]));
        gained.into_iter().for_each(|step| self.link(step[0], step[1]));
        seen.into_iter().chain(queue).for_each(|square| came_from[square] = NOWHERE);
        goal
    }

    /// The squares to cover that are a move from this one.
    pub(super) fn neighbours(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        self.question.board().neighbours_in(&self.squares, square)
    }

    pub(super) fn question(&self) -> &'a Question {
        self.question
    }

    /// On a whole board four wide, only an outer end can be welded into a tour.
    fn may_end_on(&self, square: Square) -> bool {
        let board = self.question.board();
        let must_be_outer = board.is_flat_knight()
            && board.rows().min(board.cols()) == 4
            && self.squares_are_whole_board();
        square != self.at
            && self.colouring.colour(square) == self.last_colour
            && self.question.admits(self.start, square)
            && (!must_be_outer || board.is_on_outer_line(square))
    }

    fn squares_are_whole_board(&self) -> bool {
        self.at == self.start && !self.question.board().has_holes()
    }

    /// Whether every cover has the links that this square has.
    pub(super) fn is_forced(&self, square: Square) -> bool {
        let is_last = self.question.end() == Some(square);
        let needed = if square == self.at || is_last { 1 } else { 2 };
        self.neighbours(square).count() == needed && (is_last || !self.may_end_on(square))
    }

    /// The squares linked to this one, by a move or by the made-up link.
    pub(super) fn links(&self, square: Square) -> [Square; 2] {
        self.links[square]
    }

    /// Whether a link is the made-up one, or a move that doubles it.
    pub(super) fn is_made_up(&self, one: Square, other: Square) -> bool {
        [one, other] == [self.at, self.end] || [other, one] == [self.at, self.end]
    }

    /// The squares of a loop, from `next` on, leaving `from` behind and ending with it.
    pub(super) fn follow(&self, from: Square, next: Square) -> impl Iterator<Item = Square> + '_ {
        let onward = move |&(behind, here): &(Square, Square)| {
            let [one, other] = self.links[here];
            (here != from).then_some((here, if one == behind { other } else { one }))
        };
        std::iter::successors(Some((from, next)), onward).map(|(_, here)| here)
    }

    pub(super) fn link(&mut self, one: Square, other: Square) {
        self.replace(one, NOWHERE, other);
        self.replace(other, NOWHERE, one);
    }

    pub(super) fn unlink(&mut self, one: Square, other: Square) {
        self.replace(one, other, NOWHERE);
        self.replace(other, one, NOWHERE);
    }

    fn replace(&mut self, square: Square, old: Square, new: Square) {
        let links = &mut self.links[square];
        debug_assert!(links.contains(&old));
        links[usize::from(links[0] != old)] = new;
    }
}
