//! Is there a path? The search by links, stopped at its first.

use std::collections::HashSet;

use super::state::{Key, Link, Outcome, State};
use crate::engine::position::{FixedEnds, Position};
use crate::graph::order::lines;
use crate::graph::{Bitboard, Layout, Vertex};
use crate::run::watch::{Stopped, Watcher};

/// The dead states remembered, at most: some 13 MB.
const MOST_DEAD: usize = 400_000;

/// Finds one way to finish a path, or proves that there is none.
///
/// Most positions yield at once to some order of branching, and some defeat any one order. So
/// the orders and the possible ends take turns, with budgets that double. All of them share the
/// states found dead, from question to question too.
pub(crate) struct Finder<'a> {
    layout: &'a Layout,
    orders: Vec<Vec<Vertex>>,
    dead: HashSet<Key>,
    links: Vec<Link>,
    budget: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    Found,
    Dead,
    OutOfBudget,
}

impl<'a> Finder<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Self {
        let (orders, dead, links) = (lines::crossings(layout), HashSet::new(), Vec::new());
        Self { layout, orders, dead, links, budget: 0 }
    }

    /// The squares, from the next to the last, of one way to finish whichever of `positions` yields
    /// first.
    pub(crate) fn finish(
        &mut self,
        positions: &[Position],
        watcher: &dyn Watcher,
    ) -> Result<Option<Vec<Vertex>>, Stopped> {
        if positions.iter().any(|position| position.is_finished()) {
            return Ok(Some(Vec::new()));
        }
        let spans = positions.iter().flat_map(|position| position.spans(self.layout));
        let mut undecided: Vec<FixedEnds> = spans.collect();
        let mut round = 0;
        while !undecided.is_empty() {
            for span in std::mem::take(&mut undecided) {
                watcher.carry_on()?;
                self.budget = 64 << (round / self.orders.len()).min(40);
                let Some(state) = self.begin(span) else { continue };
                match self.search(state, round % self.orders.len(), watcher)? {
                    Finding::Found => return Ok(Some(self.path(span))),
                    Finding::Dead => {}
                    Finding::OutOfBudget => undecided.push(span),
                }
            }
            round += 1;
        }
        Ok(None)
    }

    /// The state in which a span's used links are made, if they can be. One that joins its ends or
    /// finishes the cycle is left to the search.
    fn begin(&mut self, span: FixedEnds) -> Option<State> {
        let mut state = State::new(span);
        self.links.clear();
        for one in span.vertices {
            for other in self.layout.used(one) & span.vertices & one.before() {
                if [span.from, span.to].contains(&one) && [span.from, span.to].contains(&other) {
                    continue;
                } else if !state.open().contains(one) || !state.open().contains(other) {
                    return None;
                } else if state.mate(one) != other {
                    state.link([one, other]);
                    self.links.push([one, other]);
                } else if state.open() != one.bit() | other.bit() {
                    return None;
                }
            }
        }
        Some(state)
    }

    fn search(
        &mut self,
        mut state: State,
        order: usize,
        watcher: &dyn Watcher,
    ) -> Result<Finding, Stopped> {
        match state.settle(self.layout, |link| self.links.push(link)) {
            Outcome::Dead => return Ok(Finding::Dead),
            Outcome::Cycle => return Ok(Finding::Found),
            Outcome::Choice => {}
        }
        let key = state.key();
        if key.is_some_and(|key| self.dead.contains(&key)) || !self.is_connected(&state) {
            return Ok(Finding::Dead);
        } else if self.budget == 0 {
            return Ok(Finding::OutOfBudget);
        } else if self.budget.is_multiple_of(1 << 12) {
            watcher.carry_on()?;
        }
        self.budget -= 1;
        let finding = self.branch(&state, order, watcher)?;
        if self.dead.len() == MOST_DEAD {
            self.dead.clear();
        }
        self.dead.extend(key.filter(|_| finding == Finding::Dead));
        Ok(finding)
    }

    fn branch(
        &mut self,
        state: &State,
        order: usize,
        watcher: &dyn Watcher,
    ) -> Result<Finding, Stopped> {
        let Some(&vertex) =
            self.orders[order].iter().find(|&&vertex| state.open().contains(vertex))
        else {
            return Ok(Finding::Dead);
        };
        let made = self.links.len();
        for partners in state.choices(self.layout, vertex) {
            let mut child = *state;
            child.link_all(vertex, partners);
            self.links.truncate(made);
            self.links.extend(partners.into_iter().map(|partner| [vertex, partner]));
            match self.search(child, order, watcher)? {
                Finding::Dead => {}
                finding => return Ok(finding),
            }
        }
        Ok(Finding::Dead)
    }

    /// *Torn.* One cycle cannot cover squares that no moves or fragments connect.
    fn is_connected(&self, state: &State) -> bool {
        let mut reached = state.open() ^ state.open().rest();
        let mut fresh = reached;
        while !fresh.is_empty() {
            let mates: Bitboard =
                (fresh & !state.bare()).into_iter().map(|c| state.mate(c)).collect();
            fresh = (self.layout.neighboured(fresh).once | mates) & state.open() & !reached;
            reached |= fresh;
        }
        reached == state.open()
    }

    /// Follows the links that were made, from the span's first square.
    fn path(&self, span: FixedEnds) -> Vec<Vertex> {
        let mut linked = [Bitboard::EMPTY; Bitboard::CAPACITY];
        for &[one, other] in &self.links {
            linked[one] |= other.bit();
            linked[other] |= one.bit();
        }
        let mut unvisited = span.vertices;
        let next = |&at: &Vertex| {
            unvisited = unvisited.without(at);
            (linked[at] & unvisited).first()
        };
        std::iter::successors(Some(span.from), next).skip(1).collect()
    }
}
