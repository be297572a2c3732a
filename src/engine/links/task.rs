//! The tasks of `join`, which checkpoints of versions 1 and 2 may hold.

use std::collections::HashMap;

use super::state::{Key, Link, Outcome, State};
use crate::engine::plan::Plan;
use crate::graph::Vertex;
use crate::graph::order::lines;
use crate::run::watch::{Stopped, Watcher};

/// The most bytes that a known state takes, while its table grows.
const STATE_BYTES: usize = 192;

/// The paths of one pair that use all of some links.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Task {
    /// An index into the plan's pairs.
    pub(crate) pair: usize,
    pub(crate) links: Vec<Link>,
}

/// Counts the paths of a plan's tasks. It finishes the board line by line, so that they meet in the
/// same states, and remembers those.
pub(crate) struct TaskCounter<'a> {
    plan: &'a Plan,
    order: Vec<Vertex>,
    known: HashMap<Key, u128>,
    most_known: usize,
    nodes: u64,
    watcher: &'a dyn Watcher,
}

impl<'a> TaskCounter<'a> {
    pub(crate) fn new(plan: &'a Plan, bytes: usize, watcher: &'a dyn Watcher) -> Self {
        let (order, most_known) = (lines::crossings(plan.layout()).remove(0), bytes / STATE_BYTES);
        Self { plan, order, known: HashMap::new(), most_known, nodes: 0, watcher }
    }

    pub(crate) fn paths(&mut self, task: &Task) -> Result<u128, Stopped> {
        let (span, layout) = (self.plan.span(task.pair), self.plan.layout());
        if span.from == span.to {
            return Ok(1);
        }
        let mut state = State::new(span);
        for &[one, other] in &task.links {
            if !state.open().contains(one) || !state.options(layout, one).contains(other) {
                return Ok(0);
            }
            state.link([one, other]);
        }
        self.cycles(state)
    }

    fn cycles(&mut self, mut state: State) -> Result<u128, Stopped> {
        let layout = self.plan.layout();
        match state.settle(layout, |_| {}) {
            Outcome::Dead => return Ok(0),
            Outcome::Cycle => return Ok(1),
            Outcome::Choice => {}
        }
        let key = state.key();
        if let Some(&cycles) = key.and_then(|key| self.known.get(&key)) {
            return Ok(cycles);
        } else if self.nodes.is_multiple_of(1 << 12) {
            self.watcher.carry_on()?;
        }
        self.nodes += 1;
        let Some(&vertex) = self.order.iter().find(|&&vertex| state.open().contains(vertex)) else {
            return Ok(0);
        };
        let mut cycles = 0;
        for partners in state.choices(layout, vertex) {
            let mut child = state;
            child.link_all(vertex, partners);
            cycles += self.cycles(child)?;
        }
        if self.known.len() >= self.most_known {
            self.known.clear();
        }
        self.known.extend(key.map(|key| (key, cycles)));
        Ok(cycles)
    }
}
