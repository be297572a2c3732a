//! The frontier search: finish the squares one by one, and keep every state that can arise.
//!
//! Its time is in line with the length of a narrow board. Only some layers of states are kept.
//! The tour is traced back through them, and the layers between are made again on the way.

use rustc_hash::FxHashSet;

use super::net::{Net, Status};
use super::{Backtracker, Finding};
use crate::board::ones;
use crate::engine::course::{HEAD, TAIL, in_course, in_graph, is_terminal};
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

/// A place on the frontier. The terminals keep the first two.
type Slot = u8;

/// The bits of a [`State`] for each slot.
const BITS: u32 = 5;
const SLOTS: Slot = (u128::BITS / BITS) as Slot;
/// The most squares that a frontier can hold.
const WIDEST: usize = SLOTS as usize - 2;

/// What a slot holds: a vertex without links, one with both, or the end of a fragment. An end holds
/// `END` plus the slot of the other end.
const BARE: u8 = 0;
const FULL: u8 = 1;
const END: u8 = 2;

/// All that the unfinished squares need to know of the finished ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State(u128);

impl State {
    /// The made-up link alone.
    fn first() -> Self {
        Self(0).with(0, END + 1).with(1, END)
    }

    fn get(self, slot: Slot) -> u8 {
        (self.0 >> (BITS * u32::from(slot))) as u8 % (1 << BITS)
    }

    fn with(self, slot: Slot, code: u8) -> Self {
        Self(self.0 ^ u128::from(self.get(slot) ^ code) << (BITS * u32::from(slot)))
    }

    /// How many links a slot's vertex has: none if it is bare, two if full, and one at an end.
    fn links(self, slot: Slot) -> u32 {
        [0, 2, 1][usize::from(self.get(slot).min(END))]
    }

    /// The state with one more link. It may close a loop only if that gives `whole`.
    fn linked(self, one: Slot, other: Slot, whole: Option<Self>) -> Option<Self> {
        let far_end = |slot: Slot| match self.get(slot) {
            BARE => Some(slot),
            FULL => None,
            end => Some(end - END),
        };
        let (near, far) = (far_end(one)?, far_end(other)?);
        let filled = self.with(one, FULL).with(other, FULL);
        if near == other {
            whole.filter(|&whole| whole == filled)
        } else {
            Some(filled.with(near, END + far).with(far, END + near))
        }
    }
}

/// A link from the square being finished to a vertex that is not.
struct Arm {
    to: Vertex,
    slot: Slot,
    /// The fewest and the most links that the vertex may have afterwards, given its other links:
    /// those that are left, and those of them that are forced.
    least: u32,
    most: u32,
    is_forced: bool,
}

/// One step of the search: the ways to give one square the links that it lacks.
struct Stage {
    vertex: Vertex,
    slot: Slot,
    arms: Vec<Arm>,
    /// The state in which every vertex is full, once all have reached the frontier.
    whole: Option<State>,
}

/// The arms that a stage takes, a bit for each.
type Choice = u64;

impl Stage {
    /// The stages of an order whose frontier is never wider than [`WIDEST`].
    fn all(net: &Net, order: &[Vertex]) -> Vec<Self> {
        let count = |vertex: Vertex, is_counted: fn(Status) -> bool| {
            net.arms(vertex).iter().filter(|&&(link, _)| is_counted(net.status(link))).count()
                as u32
        };
        let tally = |vertex| {
            [count(vertex, |s| s != Status::Barred), count(vertex, |s| s == Status::Taken)]
        };
        let mut left: Vec<[u32; 2]> = Vertex::all(net.len()).map(tally).collect();
        let (mut slots, mut is_done) = (vec![None; net.len()], vec![false; net.len()]);
        (slots[HEAD], slots[TAIL]) = (Some(0), Some(1));
        let (mut free, mut unmet): (Vec<Slot>, usize) = ((2..SLOTS).rev().collect(), order.len());
        let stage = |&vertex: &Vertex| {
            let mut slot_of = |vertex: Vertex| {
                *slots[vertex].get_or_insert_with(|| {
                    unmet -= 1;
                    free.pop().expect("the frontier fits")
                })
            };
            let (slot, mut arms) = (slot_of(vertex), Vec::new());
            for (link, to) in net.live_arms(vertex).filter(|&(_, to)| !is_done[to]) {
                let is_forced = net.status(link) == Status::Taken;
                left[to] = [left[to][0] - 1, left[to][1] - u32::from(is_forced)];
                let [least, most] = left[to].map(|links| 2_u32.saturating_sub(links));
                arms.push(Arm { to, slot: slot_of(to), least, most, is_forced });
            }
            let held = (0..SLOTS).filter(|slot| !free.contains(slot));
            let whole =
                (unmet == 0).then(|| held.fold(State(0), |state, slot| state.with(slot, FULL)));
            is_done[vertex] = true;
            free.push(slot);
            Self { vertex, slot, arms, whole }
        };
        order.iter().map(stage).collect()
    }

    /// Calls `visit` with each state that this stage can lead to from `state`.
    fn expand(&self, state: State, visit: &mut impl FnMut(State, Choice)) {
        let (mut must, mut may): (Choice, Choice) = (0, 0);
        for (place, arm) in self.arms.iter().enumerate() {
            let links = state.links(arm.slot);
            must |= Choice::from(arm.is_forced || links < arm.least) << place;
            may |= Choice::from(links < arm.most && links + 1 >= arm.least) << place;
        }
        let need = 2 - state.links(self.slot);
        if must & !may == 0 && must.count_ones() <= need {
            let linked = ones(must).try_fold(state, |state, place| self.link(state, place));
            if let Some(state) = linked {
                self.pick(state, must, may & !must, need - must.count_ones(), visit);
            }
        }
    }

    /// Adds to `choice` each `need` of the arms `may`.
    fn pick(
        &self,
        state: State,
        choice: Choice,
        may: Choice,
        need: u32,
        visit: &mut impl FnMut(State, Choice),
    ) {
        if need == 0 {
            return visit(state.with(self.slot, BARE), choice);
        }
        for place in ones(may) {
            if let Some(state) = self.link(state, place) {
                // Clears the bits up to `place`, in two shifts so that neither can be too long.
                let later = may >> place >> 1 << place << 1;
                self.pick(state, choice | 1 << place, later, need - 1, visit);
            }
        }
    }

    fn link(&self, state: State, place: usize) -> Option<State> {
        state.linked(self.slot, self.arms[place].slot, self.whole)
    }

    /// The links of a choice.
    fn links(&self, choice: Choice) -> impl Iterator<Item = [Vertex; 2]> + '_ {
        ones(choice).map(|place| [self.vertex, self.arms[place].to])
    }
}
