//! Is there a path? The join search, stopped at its first.

use std::collections::HashSet;

use super::state::{Key, Link, Outcome, State};
use crate::board::Square;
use crate::engine::position::{FixedEnds, Position};
use crate::graph::{Bitboard, Cell, Layout};
use crate::run::watch::{Stopped, Watcher};

/// The dead states remembered, at most: some 13 MB.
const MOST_DEAD: usize = 400_000;

/// Finds one way to finish a path, or proves that there is none.
///
/// Most positions yield at once to some order of branching, and some defeat any one order. So
/// the orders and the possible ends take turns, with budgets that double. All of them share the
/// states found dead, from question to question too.
pub(crate) struct Finder {
    layout: Layout,
    orders: Vec<Vec<Cell>>,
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

impl Finder {
    pub(crate) fn new(layout: &Layout) -> Self {
        let by_rows: Vec<Cell> = layout.cells().into_iter().collect();
        let mut by_columns = by_rows.clone();
        by_columns.sort_by_key(|&cell| layout.square(cell).col());
        let lines = |line: fn(Square) -> u16| {
            by_rows.iter().map(|&cell| line(layout.square(cell))).collect::<HashSet<u16>>().len()
        };
        let (rows, cols) = (lines(Square::row), lines(Square::col));
        // An order along the short side has too wide a frontier, unless the sides are near equal.
        let ways = [(by_rows, cols <= rows + 2), (by_columns, rows <= cols + 2)];
        let ways = ways.into_iter().filter(|&(_, is_narrow)| is_narrow).map(|(order, _)| order);
        let orders = ways.flat_map(|order| [order.clone(), order.into_iter().rev().collect()]);
        let (dead, links) = (HashSet::new(), Vec::new());
        Self { layout: layout.clone(), orders: orders.collect(), dead, links, budget: 0 }
    }

    /// The squares of one way to finish `position`, from the next to the last.
    pub(crate) fn finish(
        &mut self,
        position: Position,
        watcher: &dyn Watcher,
    ) -> Result<Option<Vec<Cell>>, Stopped> {
        self.finish_any(&[position], watcher)
    }

    /// The same for whichever of `positions` yields first.
    pub(crate) fn finish_any(
        &mut self,
        positions: &[Position],
        watcher: &dyn Watcher,
    ) -> Result<Option<Vec<Cell>>, Stopped> {
        if positions.iter().any(|position| position.is_finished()) {
            return Ok(Some(Vec::new()));
        }
        let spans_of = |&position: &Position| {
            let (cells, from) = (position.unvisited | position.at.bit(), position.at);
            position.live_ends(&self.layout).into_iter().map(move |to| FixedEnds {
                cells,
                from,
                to,
            })
        };
        let mut undecided: Vec<FixedEnds> = positions.iter().flat_map(spans_of).collect();
        let mut round = 0;
        while !undecided.is_empty() {
            for span in std::mem::take(&mut undecided) {
                watcher.carry_on()?;
                self.budget = 64 << (round / self.orders.len()).min(40);
                self.links.clear();
                match self.search(State::new(span), round % self.orders.len(), watcher)? {
                    Finding::Found => return Ok(Some(self.path(span))),
                    Finding::Dead => {}
                    Finding::OutOfBudget => undecided.push(span),
                }
            }
            round += 1;
        }
        Ok(None)
    }

    fn search(
        &mut self,
        mut state: State,
        order: usize,
        watcher: &dyn Watcher,
    ) -> Result<Finding, Stopped> {
        match state.settle(&self.layout, |link| self.links.push(link)) {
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
        let Some(&cell) = self.orders[order].iter().find(|&&cell| state.open().contains(cell))
        else {
            return Ok(Finding::Dead);
        };
        let made = self.links.len();
        for partners in state.choices(&self.layout, cell) {
            let mut child = *state;
            child.link_all(cell, partners);
            self.links.truncate(made);
            self.links.extend(partners.into_iter().map(|partner| [cell, partner]));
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
    fn path(&self, span: FixedEnds) -> Vec<Cell> {
        let mut linked = [Bitboard::EMPTY; Bitboard::CAPACITY];
        for &[one, other] in &self.links {
            linked[one.index()] |= other.bit();
            linked[other.index()] |= one.bit();
        }
        let mut unvisited = span.cells;
        let next = |&at: &Cell| {
            unvisited = unvisited.without(at);
            (linked[at.index()] & unvisited).first()
        };
        std::iter::successors(Some(span.from), next).skip(1).collect()
    }
}
