//! The frontier search: finish the squares one by one, and keep every state that can arise.
//!
//! Its time is in line with the length of a narrow board. Only some layers of states are kept.
//! The tour is traced back through them, and the layers between are made again on the way.

use rustc_hash::FxHashSet;

use super::stage::{Stage, State, WIDEST};
use super::{Backtracker, Finding};
use crate::engine::course::{in_course, in_graph, is_terminal};
use crate::engine::meter::Meter;
use crate::graph::order::nearness::narrowest;
use crate::graph::{Graph, Vertex};
use crate::run::watch::Stopped;

/// The most states in one layer, and in all the layers held at once: some 24 MB.
const MOST_IN_LAYER: usize = 100_000;
const MOST_HELD: usize = 1_200_000;

/// The steps that finding the successors of one state counts for.
const STATE_STEPS: usize = 16;

pub(crate) struct Frontier {
    stages: Vec<Stage>,
    /// Earlier layers, each with the number of stages before it.
    kept: Vec<(usize, Vec<State>)>,
    /// The states in `kept`, and in the layers since the last of those.
    states_kept: usize,
    states_since: usize,
    done: usize,
    layer: Vec<State>,
    met: FxHashSet<State>,
}

impl Frontier {
    /// The search of the links that a backtracker has left, if their frontier is narrow enough.
    pub(crate) fn new(backtracker: &Backtracker, graph: &Graph) -> Option<Self> {
        let net = &backtracker.net;
        let near = |vertex: Vertex| {
            let arms = net.live_arms(in_course(vertex));
            arms.filter(|&(_, next)| !is_terminal(next)).map(|(_, next)| in_graph(next))
        };
        let order = Vec::from_iter(narrowest(graph, near, WIDEST)?.into_iter().map(in_course));
        let stages = Stage::all(net, &order);
        let (layer, met) = (vec![State::first()], FxHashSet::default());
        Some(Self {
            stages,
            kept: vec![(0, layer.clone())],
            states_kept: 1,
            states_since: 0,
            done: 0,
            layer,
            met,
        })
    }

    /// Goes on for about `steps`. It gives nothing once the states are too many.
    pub(crate) fn run(
        &mut self,
        steps: u64,
        meter: &mut Meter,
    ) -> Result<Option<Finding>, Stopped> {
        let deadline = meter.steps() + steps;
        while self.done < self.stages.len() {
            if self.layer.len() > MOST_IN_LAYER || self.states_kept > MOST_HELD / 2 {
                return Ok(None);
            } else if meter.steps() > deadline {
                return Ok(Some(Finding::Undecided));
            }
            self.layer = advance(&self.stages[self.done], &self.layer, &mut self.met, meter)?;
            self.done += 1;
            self.states_since += self.layer.len();
            if self.layer.is_empty() {
                return Ok(Some(Finding::Nothing));
            } else if self.states_since > MOST_HELD / 2 {
                self.kept.push((self.done, self.layer.clone()));
                (self.states_kept, self.states_since) = (self.states_kept + self.layer.len(), 0);
            }
        }
        Ok(Some(Finding::Links(self.trace_back(meter)?)))
    }

    /// The links of one way to the last layer.
    fn trace_back(&mut self, meter: &mut Meter) -> Result<Vec<[Vertex; 2]>, Stopped> {
        let (mut links, mut goal, mut end) = (Vec::new(), self.layer[0], self.done);
        while let Some((first, layer)) = self.kept.pop() {
            let (stages, mut layers) = (&self.stages[first..end], vec![layer]);
            for stage in stages.iter().take(stages.len().saturating_sub(1)) {
                layers.push(advance(stage, &layers[layers.len() - 1], &mut self.met, meter)?);
            }
            for (stage, layer) in stages.iter().zip(&layers).rev() {
                let way_from = |&state: &State| {
                    let mut way = None;
                    stage.expand(state, &mut |next, choice| {
                        way = way.or((next == goal).then_some((state, choice)))
                    });
                    way
                };
                let (state, choice) =
                    layer.iter().find_map(way_from).expect("each state has a source");
                links.extend(stage.links(choice));
                goal = state;
            }
            end = first;
        }
        Ok(links)
    }
}

/// The layer after `layer`, in an order that does not depend on the hash.
fn advance(
    stage: &Stage,
    layer: &[State],
    met: &mut FxHashSet<State>,
    meter: &mut Meter,
) -> Result<Vec<State>, Stopped> {
    let mut next = Vec::new();
    met.clear();
    for &state in layer {
        stage.expand(state, &mut |state, _| next.extend(met.insert(state).then_some(state)));
    }
    meter.add(STATE_STEPS * (1 + layer.len()))?;
    next.shrink_to_fit();
    Ok(next)
}
