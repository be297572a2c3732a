//! About how large the layers of a fold will be, which only making them can tell for sure.
//!
//! A layer has no more states than its frontier allows. At first it has far fewer, and it fills up
//! as more links are decided. The figures here are a fit to the layers of some thirty boards, and
//! are mostly right to within a half.

use std::f64::consts::LN_2;

use super::frontier::End;
use super::radix::Radix;
use super::repeats::WIRE_BYTES;
use crate::board::Colouring;
use crate::graph::order::sweep::{Freedoms, freedom, log_states_of, log_tours};
use crate::graph::{Graph, Vertex};

/// Counts of up to about so many bits lie in their rows.
const NARROW_BITS: f64 = 54.0;

/// The counts have about this share of the bits that [`log_tours`] gives.
const TRUE_BITS: f64 = 0.88;

/// The rows repeat once a step has come about so many times, and up to so many bytes of their
/// wires are kept.
const TURNS: usize = 5;
const KEPT_BYTES: f64 = 3e9;

/// That of a [`Sizer`] before its first step.
const LEAST_REACH: [f64; 2] = [1.68, 0.96];

/// About what a layer holds.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) rows: f64,
    pub(super) states: f64,
    /// Those of its largest count.
    pub(super) bits: f64,
    /// Whether its rows and its wires are those of an earlier layer.
    pub(super) is_repeat: bool,
}

impl Size {
    pub(super) fn new(rows: f64, states: f64) -> Self {
        Self { rows, states, bits: 0.0, is_repeat: false }
    }

    /// Its step has come so many times before, and last so many steps ago.
    pub(super) fn note_turn(&mut self, turn: usize, period: usize) {
        self.is_repeat = turn >= TURNS && self.states * (period * WIRE_BYTES) as f64 <= KEPT_BYTES;
    }

    /// The same with residues for its counts.
    pub(super) fn reduced(self) -> Self {
        Self { bits: self.bits.min(NARROW_BITS + 1.0), ..self }
    }

    /// Those of the numbers beside its rows, if it has such.
    fn limbs(self) -> Option<f64> {
        let limbs = Radix::new(0, None, false).limbs(self.bits as u32 + 8);
        (self.is_repeat || self.bits > NARROW_BITS).then_some(limbs as f64)
    }

    pub(super) fn bytes(self) -> f64 {
        let narrow = if self.bits > 40.0 { 8.0 } else { 4.0 };
        20.0 * self.rows + self.limbs().map_or(narrow, |limbs| 2.0 + 8.0 * limbs) * self.states
    }

    /// About the nanoseconds that making it takes.
    pub(super) fn work(self) -> f64 {
        let rows = if self.is_repeat { 0.0 } else { 75.0 * self.rows + 6.0 * self.states };
        2000.0 + self.limbs().map_or(rows, |limbs| 2.0 * rows + (2.0 + limbs) * self.states)
    }

    /// The same of multiplying its counts by their completions, in a half that has this `last` layer.
    pub(super) fn products(self, last: Self) -> f64 {
        let [own, last] = [self, last].map(|size| size.limbs().unwrap_or(0.0));
        0.4 * own * (2.0 * last - own).max(0.0) * self.states
    }
}

/// Follows the steps of a half.
pub(super) struct Sizer<'a> {
    graph: &'a Graph,
    /// For each vertex that is not finished, how many of its links are behind and how many ahead.
    links: Vec<Option<[usize; 2]>>,
    /// What those come to.
    freedoms: Freedoms,
    /// The natural logarithm of about the ways to finish the squares so far.
    log_ways: f64,
    /// The natural logarithms of the share of the frontier's profiles that a full layer has, and
    /// of its states. The hub multiplies them, and colours thin them out.
    log_shares: [f64; 2],
    /// About the natural logarithms of how many of each the steps so far can make.
    log_reach: [f64; 2],
}

impl<'a> Sizer<'a> {
    pub(super) fn new(graph: &'a Graph, ends: &[End]) -> Self {
        let log_shares = match (ends, Colouring::of(graph.board())) {
            ([], Some(_)) => [-1.69, -1.54],
            ([], None) => [-0.42, -0.29],
            _ if ends.contains(&End::Always) => [-0.86, 0.02],
            _ => [0.2, 1.35],
        };
        let links = graph.vertices().map(|own| Some([0, graph.neighbours(own).len()])).collect();
        Self { graph, links, freedoms: [0; 3], log_ways: 0.0, log_shares, log_reach: LEAST_REACH }
    }

    pub(super) fn finish(&mut self, vertex: Vertex) {
        self.set(vertex, None);
        self.log_ways += log_tours([self.graph.neighbours(vertex).len()].into_iter());
        add(&mut self.log_reach, [-0.193, -0.388]);
        for near in self.graph.neighbours(vertex) {
            if self.links[near].is_some() {
                self.offer([vertex, near], false);
            }
        }
        // A corridor takes nothing from the room that it leads to.
        self.log_reach = [0, 1].map(|kind| self.log_reach[kind].max(LEAST_REACH[kind]));
    }

    /// A link that is shared stays ahead, for the other half.
    pub(super) fn offer(&mut self, link: [Vertex; 2], is_shared: bool) {
        if link[0] == link[1] {
            return add(&mut self.log_shares, [-0.036, -0.121]);
        }
        add(&mut self.log_reach, [0.113, 0.242]);
        for end in link {
            if let Some([behind, ahead]) = self.links[end] {
                self.set(end, Some([behind + 1, ahead - usize::from(!is_shared)]));
            }
        }
    }

    fn set(&mut self, vertex: Vertex, links: Option<[usize; 2]>) {
        let kind =
            |links: Option<[usize; 2]>| links.and_then(|[behind, ahead]| freedom(behind, ahead));
        kind(links).into_iter().for_each(|kind| self.freedoms[kind] += 1);
        kind(self.links[vertex]).into_iter().for_each(|kind| self.freedoms[kind] -= 1);
        self.links[vertex] = links;
    }

    pub(super) fn size(&self) -> Size {
        let freedoms = self.freedoms;
        let log_profiles =
            f64::from(freedoms[1]) * 2_f64.ln() + f64::from(freedoms[2]) * 3_f64.ln();
        let occurring = |kind: usize, log_all: f64, power: f64| {
            (log_all + self.log_shares[kind]).exp()
                / (1.0 + (power * log_all - self.log_reach[kind]).exp())
        };
        let size = Size::new(
            occurring(0, log_profiles, 0.41),
            occurring(1, log_states_of(freedoms), 0.602),
        );
        Size { bits: (TRUE_BITS * self.log_ways - size.states.max(1.0).ln() / 2.0) / LN_2, ..size }
    }
}

fn add(logs: &mut [f64; 2], more: [f64; 2]) {
    *logs = [logs[0] + more[0], logs[1] + more[1]];
}
