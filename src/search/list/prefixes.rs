//! The first moves of the tours, in order: the tasks of a listing.

use crate::board::{Bitboard, Cell, Layout};
use crate::search::join::Finder;
use crate::search::plan::opening;
use crate::search::span::Stand;
use crate::watch::{Stopped, Watcher};
use crate::{Question, Square};

use super::tails::LONGEST_TAIL;

/// With more squares left than this, a wrong move can hide a vast barren search, so each choice
/// is put to the [`Finder`].
const SAFE_TO_WANDER: usize = 32;

/// A task keeps every position that it meets, and their number grows with the links that are left.
/// This many keep it to some tens of megabytes on the densest boards.
const MOST_LINKS: usize = 50;

/// How some tours begin.
pub(super) struct Prefix {
    /// Its place among the prefixes.
    pub(super) number: u64,
    /// The share of the whole tree that comes before it, if siblings are alike.
    pub(super) share: f64,
    pub(super) path: Vec<Cell>,
    /// Either finished, or with two to [`LONGEST_TAIL`] squares left.
    pub(super) stand: Stand,
}

/// A depth-first search that pauses at each [`Prefix`].
pub(super) struct Prefixes<'a> {
    layout: &'a Layout,
    question: &'a Question,
    finder: Finder<'a>,
    /// The starts still to come, as the moves from a root above them all.
    starts: Fork,
    forks: Vec<(Stand, Fork)>,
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

    fn take(&mut self) -> Option<Cell> {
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
        watcher: &'a dyn Watcher,
    ) -> Self {
        let (finder, starts) = (Finder::new(layout, watcher), Fork::new(starts));
        Self { layout, question, finder, starts, forks: Vec::new(), given: 0 }
    }

    pub(super) fn next(&mut self) -> Result<Option<Prefix>, Stopped> {
        while let Some((stand, was_choice)) = self.advance() {
            let left = stand.unvisited.len();
            if left > SAFE_TO_WANDER && was_choice && self.finder.finish(stand)?.is_none() {
                continue;
            } else if stand.is_finished() || self.is_one_task(stand) {
                self.given += 1;
                let (number, share, path) = (self.given, self.share(), self.path(stand));
                return Ok(Some(Prefix { number, share, path, stand }));
            }
            self.forks.push((stand, Fork::new(stand.moves(self.layout))));
        }
        Ok(None)
    }

    fn is_one_task(&self, stand: Stand) -> bool {
        (2..=LONGEST_TAIL).contains(&stand.unvisited.len())
            && self.layout.links(stand.unvisited) <= MOST_LINKS
    }

    /// The next position in order, and whether the move to it was one of several.
    fn advance(&mut self) -> Option<(Stand, bool)> {
        while let Some((stand, fork)) = self.forks.last_mut() {
            match fork.take() {
                Some(step) => return Some((stand.after(step), fork.moves.has_several())),
                None => self.forks.pop(),
            };
        }
        let start = self.layout.square(self.starts.take()?);
        Some((opening(self.layout, self.question, start), true))
    }

    fn path(&self, stand: Stand) -> Vec<Cell> {
        let played: &[Square] = self.question.played().map_or(&[], |played| played.squares());
        let earlier = played.split_last().map_or(&[][..], |(_, earlier)| earlier);
        let searched = self.forks.iter().map(|(stand, _)| stand.at).chain([stand.at]);
        earlier.iter().map(|&square| self.layout.cell(square)).chain(searched).collect()
    }

    fn share(&self) -> f64 {
        let forks = [&self.starts].into_iter().chain(self.forks.iter().map(|(_, fork)| fork));
        forks.rev().fold(0.0, |within, fork| {
            let before = fork.moves.len() - fork.untried.len() - 1;
            (before as f64 + within) / fork.moves.len() as f64
        })
    }
}
