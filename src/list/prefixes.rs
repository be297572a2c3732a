//! The first moves of the tours, in order: the tasks of a listing.

use crate::board::Square;
use crate::engine::links::Finder;
use crate::engine::plan::opening;
use crate::engine::position::Position;
use crate::graph::{Bitboard, Layout, Vertex};
use crate::question::Question;
use crate::run::watch::{Stopped, Watcher};

use super::tails::LONGEST_TAIL;

/// With more squares left than this, a knight's wrong move can hide a vast barren search, so each
/// choice is put to the [`Finder`].
const SAFE_TO_WANDER: usize = 32;

/// A task keeps every position that it meets, and their number grows with the links that are left.
/// This many keep it to some tens of megabytes on the densest boards.
const MOST_LINKS: usize = 50;

/// For any piece: each link beyond one for each square at most doubles the tours of a task.
const MOST_SPARE_LINKS: usize = 12;

/// How some tours begin.
pub(super) struct Prefix {
    /// Its place among the prefixes.
    pub(super) number: u64,
    /// The share of the whole tree that comes before it, if siblings are alike.
    pub(super) share: f64,
    pub(super) path: Vec<Vertex>,
    /// Either finished, or with two to [`LONGEST_TAIL`] squares left.
    pub(super) position: Position,
}

/// A depth-first search that pauses at each [`Prefix`].
pub(super) struct Prefixes<'a> {
    layout: &'a Layout,
    question: &'a Question,
    /// Whether the tasks will run in vector lanes, which are for the flat knight.
    has_lanes: bool,
    finder: Finder<'a>,
    /// The starts still to come, as the moves from a root above them all.
    starts: Fork,
    forks: Vec<(Position, Fork)>,
    given: u64,
}

#[derive(Clone, Copy)]
struct Fork {
    moves: Bitboard,
    untried: Bitboard,
}

impl Fork {
    fn new(moves: Bitboard) -> Self {
        Self { moves, untried: moves }
    }

    fn take(&mut self) -> Option<Vertex> {
        let first = self.untried.first();
        self.untried = self.untried.rest();
        first
    }
}

impl<'a> Prefixes<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        question: &'a Question,
        starts: Bitboard,
        has_lanes: bool,
    ) -> Self {
        let (finder, starts) = (Finder::new(layout), Fork::new(starts));
        Self { layout, question, has_lanes, finder, starts, forks: Vec::new(), given: 0 }
    }

    pub(super) fn next(&mut self, watcher: &dyn Watcher) -> Result<Option<Prefix>, Stopped> {
        while let Some((position, was_choice)) = self.advance() {
            let is_safe = match self.has_lanes {
                true => position.unvisited.len() <= SAFE_TO_WANDER,
                false => self.is_one_task(position),
            };
            if !is_safe && was_choice && self.finder.finish(&[position], watcher)?.is_none() {
                continue;
            } else if position.is_finished() || self.is_one_task(position) {
                self.given += 1;
                let (number, share, path) = (self.given, self.share(), self.path(position));
                return Ok(Some(Prefix { number, share, path, position }));
            }
            self.forks.push((position, Fork::new(position.moves(self.layout))));
        }
        Ok(None)
    }

    fn is_one_task(&self, position: Position) -> bool {
        let left = position.unvisited.len();
        let most_links = if self.has_lanes { MOST_LINKS } else { left + MOST_SPARE_LINKS };
        (2..=LONGEST_TAIL).contains(&left) && self.layout.links(position.unvisited) <= most_links
    }

    /// The next position in order, and whether the move to it was one of several.
    fn advance(&mut self) -> Option<(Position, bool)> {
        while let Some((position, fork)) = self.forks.last_mut() {
            match fork.take() {
                Some(step) => {
                    return Some((
                        position.heeding_links(self.layout, step),
                        fork.moves.has_several(),
                    ));
                }
                None => self.forks.pop(),
            };
        }
        let start = self.layout.square(self.starts.take()?);
        Some((opening(self.layout, self.question, start), true))
    }

    fn path(&self, position: Position) -> Vec<Vertex> {
        let played: &[Square] = self.question.played().map_or(&[], |played| played.squares());
        let earlier = played.split_last().map_or(&[][..], |(_, earlier)| earlier);
        let searched = self.forks.iter().map(|(position, _)| position.at).chain([position.at]);
        earlier.iter().map(|&square| self.layout.vertex(square)).chain(searched).collect()
    }

    fn share(&self) -> f64 {
        let forks = [&self.starts].into_iter().chain(self.forks.iter().map(|(_, fork)| fork));
        forks.rev().fold(0.0, |within, fork| {
            let before = fork.moves.len() - fork.untried.len() - 1;
            (before as f64 + within) / fork.moves.len() as f64
        })
    }
}
