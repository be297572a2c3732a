//! Cutting a plan into tasks, by the engine's own branching.
//!
//! Checkpoints name these tasks by number, so a change to them needs a new format.

use super::state::{Link, Outcome, State};
use crate::engine::plan::{Pair, Plan};
use crate::engine::position::FixedEnds;
use crate::graph::order::lines::Direction;
use crate::graph::{Symmetry, Vertex};

/// The paths of one pair that use all of some links. Its meaning rests on nothing in the engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Task {
    /// An index into the plan's pairs.
    pub(crate) pair: usize,
    pub(crate) links: Vec<Link>,
}

/// Tasks that share out the paths of each pair: about one to three times `wanted`, unless the
/// search is smaller. The result depends on nothing but the arguments. Related tasks are adjacent.
pub(crate) fn split(plan: &mut Plan, wanted: usize) -> Vec<Task> {
    let direction = Direction::new(plan.layout(), plan.vertices());
    bring_ends_forward(plan, &direction);
    let share = wanted.div_ceil(plan.pairs().len().max(1));
    let tasks = |(pair, span): (usize, FixedEnds)| {
        split_span(&direction, span, share).into_iter().map(move |links| Task { pair, links })
    };
    plan.spans().enumerate().flat_map(tasks).collect()
}

/// Once the search has passed both ends, a pair's states are those of any other pair. So each
/// class is searched as the member whose ends are passed first.
fn bring_ends_forward(plan: &mut Plan, direction: &Direction) {
    let passed = |&ends: &[Vertex; 2]| direction.passing_order(ends);
    let symmetries = plan.symmetries();
    for pair in plan.pairs_mut() {
        let image = |symmetry: &Symmetry| pair.ends.map(|end| symmetry.vertex(end));
        pair.ends = symmetries.iter().map(image).min_by_key(passed).unwrap_or(pair.ends);
    }
    plan.pairs_mut().sort_by_key(|pair: &Pair| passed(&pair.ends));
}

fn split_span(direction: &Direction, span: FixedEnds, wanted: usize) -> Vec<Vec<Link>> {
    if span.from == span.to {
        return vec![Vec::new()];
    }
    let layout = &direction.layout;
    let settled = |mut state: State, links: Vec<Link>| match state.settle(layout, |_| {}) {
        Outcome::Dead => None,
        Outcome::Cycle => Some((None, links)),
        Outcome::Choice => Some((Some(state), links)),
    };
    let mut parts = Vec::from_iter(settled(State::new(span.image(&direction.inward)), Vec::new()));
    while parts.len() < wanted && parts.iter().any(|(state, _)| state.is_some()) {
        let parents = std::mem::take(&mut parts);
        for (later, (state, links)) in (0..parents.len()).rev().zip(parents) {
            // A ply can multiply the parts many times. Past thrice enough, the rest stay whole.
            let state = state.filter(|_| parts.len() + later < 3 * wanted);
            let Some((state, vertex)) = state.and_then(|s| Some((s, s.open().first()?))) else {
                parts.push((None, links));
                continue;
            };
            for partners in state.choices(layout, vertex) {
                let mut child = state;
                child.link_all(vertex, partners);
                let chosen = partners
                    .into_iter()
                    .map(|to| [vertex, to].map(|c| direction.outward.vertex(c)));
                parts.extend(settled(child, links.iter().copied().chain(chosen).collect()));
            }
        }
    }
    parts.into_iter().map(|(_, links)| links).collect()
}

impl Task {
    /// The state with the task's links made, in the direction's vertices. It has none if they are not
    /// fragments of one path between the span's ends.
    pub(super) fn state(&self, direction: &Direction, span: FixedEnds) -> Option<State> {
        let mut state = State::new(span.image(&direction.inward));
        for link in &self.links {
            let [one, other] = link.map(|vertex| direction.inward.vertex(vertex));
            if !state.open().contains(one) || !state.options(&direction.layout, one).contains(other)
            {
                return None;
            }
            state.link([one, other]);
        }
        Some(state)
    }
}
