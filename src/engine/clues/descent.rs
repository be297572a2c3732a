//! Backtracking over guesses, with the rules applied after each.

use std::ops::ControlFlow::{self, Break, Continue};

use super::candidates::{Arm, Candidates, Conflict, Guess, Step};
use crate::graph::{Numbered, Vertex};
use crate::run::watch::Watcher;

/// The nodes between two questions to the watcher.
const NODES_PER_POLL: u64 = 64;

/// The blame of a square before any conflict, so that the first few do not decide everything.
const FIRST_BLAME: u64 = 4;

/// 2^64 divided by the golden ratio.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Why a descent ended before it had seen every tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Enough,
    OutOfNodes,
    OutOfPatience,
    Stopped,
}

/// Hears each tour, as the step of each square.
pub(super) type Visit<'a> = &'a mut dyn FnMut(&[Step]) -> ControlFlow<Halt>;

/// A search's limits, and what it has learnt.
pub(super) struct Descent<'a> {
    watcher: &'a dyn Watcher,
    /// A node is one use of the rules.
    nodes: u64,
    most_nodes: u64,
    /// The most nodes from one tour to the next.
    patience: u64,
    barren_nodes: u64,
    /// For each square, the conflicts that showed there or that a guess there led to. Guesses go where
    /// they are common.
    blame: Vec<u64>,
    /// Ties between links go another way after each.
    restarts: u64,
    /// The steps of a tour whose links are tried first, since its rivals mostly share them.
    pub(super) guide: Option<Vec<Step>>,
}

impl<'a> Descent<'a> {
    pub(super) fn new(squares: usize, most_nodes: u64, watcher: &'a dyn Watcher) -> Self {
        let (blame, patience) = (vec![FIRST_BLAME; squares], u64::MAX);
        Self {
            watcher,
            nodes: 0,
            most_nodes,
            patience,
            barren_nodes: 0,
            blame,
            restarts: 0,
            guide: None,
        }
    }

    /// Readies it to start again, and to trust the old conflicts half as much.
    pub(super) fn restart(&mut self, patience: u64) {
        (self.patience, self.barren_nodes, self.restarts) = (patience, 0, self.restarts + 1);
        self.blame.iter_mut().for_each(|blame| *blame = *blame / 2 + FIRST_BLAME / 2);
    }

    /// Visits the tours, in no order, with sets as narrow as the board allows.
    pub(super) fn run(&mut self, candidates: &Candidates, visit: Visit) -> ControlFlow<Halt> {
        match self.blame.len() {
            ..=64 => self.descend(candidates.resized::<1>(), visit),
            65..=128 => self.descend(candidates.resized::<2>(), visit),
            129..=256 => self.descend(candidates.resized::<4>(), visit),
            257..=512 => self.descend(candidates.resized::<8>(), visit),
            _ => self.descend(candidates.clone(), visit),
        }
    }

    fn descend<const W: usize>(
        &mut self,
        mut here: Candidates<W>,
        visit: Visit,
    ) -> ControlFlow<Halt> {
        // Each guess that stands, and the point before it.
        let mut guesses: Vec<(Guess, usize)> = Vec::new();
        loop {
            self.count_node()?;
            match here.settle().map(|()| self.guess(&here)) {
                Ok(Some(guess)) => {
                    guesses.push((guess, here.now()));
                    here.assume(guess);
                    continue;
                }
                Ok(None) => {
                    self.barren_nodes = 0;
                    visit(&Vec::from_iter(
                        here.vertices().filter_map(|own| here[own].steps.first()),
                    ))?;
                }
                Err(Conflict(vertex)) => {
                    self.blame[vertex] += 1;
                    if let Some(&(Guess::Link(guessed, _), _)) = guesses.last() {
                        self.blame[guessed] += 1;
                    }
                }
            }
            let Some((guess, then)) = guesses.pop() else { return Continue(()) };
            here.rewind(then);
            here.deny(guess);
        }
    }

    fn count_node(&mut self) -> ControlFlow<Halt> {
        if self.nodes.is_multiple_of(NODES_PER_POLL) && self.watcher.should_stop() {
            return Break(Halt::Stopped);
        } else if self.nodes == self.most_nodes {
            return Break(Halt::OutOfNodes);
        } else if self.barren_nodes == self.patience {
            return Break(Halt::OutOfPatience);
        }
        self.nodes += 1;
        self.barren_nodes += 1;
        Continue(())
    }

    /// What to try next in settled candidates, unless they are a tour: a link of the square with
    /// the least choice and the most blame. Once the links are sure, only their numbers are left.
    pub(super) fn guess<const W: usize>(&self, here: &Candidates<W>) -> Option<Guess> {
        let undecided = here.vertices().find(|&vertex| here[vertex].steps.has_several())?;
        let unsure = |vertex: Vertex| here[vertex].links - here[vertex].sure;
        let freedom = |&vertex: &Vertex| {
            let choices = unsure(vertex).len().pow(2) * (here[vertex].steps.len() + 2);
            ((choices as u64) << 30) / self.blame[vertex]
        };
        let open = here.vertices().filter(|&vertex| !unsure(vertex).is_empty());
        let Some(vertex) = open.min_by_key(freedom) else {
            return here[undecided].steps.first().map(|step| Guess::Step(undecided, step));
        };
        let merit = |&arm: &Arm| {
            let other = here.neighbour(vertex, arm);
            // A hash of the link, by two turns of multiplying by the golden ratio.
            let link = self.restarts * 1_000_003 + (67 * vertex.index() + arm.index()) as u64;
            let lot = link.wrapping_mul(GOLDEN).rotate_left(29).wrapping_mul(GOLDEN);
            (!self.is_guided(vertex, other), unsure(other).len(), lot)
        };
        unsure(vertex).into_iter().min_by_key(merit).map(|arm| Guess::Link(vertex, arm))
    }

    fn is_guided(&self, one: Vertex, other: Vertex) -> bool {
        let are_next = |steps: &Vec<Step>| steps[one].index().abs_diff(steps[other].index()) == 1;
        self.guide.as_ref().is_some_and(are_next)
    }
}
