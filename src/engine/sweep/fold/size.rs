//! About how large the layers of a fold will be, which only making them can tell for sure.
//!
//! A layer has no more states than its frontier allows. At first it has far fewer, and it fills up
//! as more links are decided. The figures here are a fit to the layers of some thirty boards, and
//! are mostly right to within a half.

use crate::board::Colouring;
use crate::engine::sweep::frontier::End;
use crate::graph::order::sweep::{freedom, log_states_of};
use crate::graph::{Graph, Vertex};

/// About what a layer holds.
#[derive(Clone, Copy)]
pub(super) struct Size {
    rows: f64,
    pub(super) states: f64,
}

impl Size {
    pub(super) fn bytes(self) -> f64 {
        20.0 * self.rows + 4.0 * self.states
    }

    /// About the nanoseconds that making it takes.
    pub(super) fn work(self) -> f64 {
        120.0 * self.rows + 10.0 * self.states
    }
}

/// Follows the steps of a half.
pub(super) struct Sizer<'a> {
    graph: &'a Graph,
    /// For each vertex that is not finished, how many of its links are behind and how many ahead.
    links: Vec<Option<[usize; 2]>>,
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
        Self { graph, links, log_shares, log_reach: [1.68, 0.96] }
    }

    pub(super) fn finish(&mut self, vertex: Vertex) {
        self.links[vertex] = None;
        add(&mut self.log_reach, [-0.193, -0.388]);
        for near in self.graph.neighbours(vertex) {
            if self.links[near].is_some() {
                self.offer([vertex, near], false);
            }
        }
    }

    /// A link that is shared stays ahead, for the other half.
    pub(super) fn offer(&mut self, link: [Vertex; 2], is_shared: bool) {
        if link[0] == link[1] {
            return add(&mut self.log_shares, [-0.036, -0.121]);
        }
        add(&mut self.log_reach, [0.113, 0.242]);
        for end in link {
            if let Some([behind, ahead]) = &mut self.links[end] {
                (*behind, *ahead) = (*behind + 1, *ahead - usize::from(!is_shared));
            }
        }
    }

    pub(super) fn size(&self) -> Size {
        let mut freedoms = [0; 3];
        let kinds =
            self.links.iter().flatten().filter_map(|&[behind, ahead]| freedom(behind, ahead));
        kinds.for_each(|kind| freedoms[kind] += 1);
        let log_profiles =
            f64::from(freedoms[1]) * 2_f64.ln() + f64::from(freedoms[2]) * 3_f64.ln();
        let occurring = |kind: usize, log_all: f64, power: f64| {
            (log_all + self.log_shares[kind]).exp()
                / (1.0 + (power * log_all - self.log_reach[kind]).exp())
        };
        Size {
            rows: occurring(0, log_profiles, 0.41),
            states: occurring(1, log_states_of(freedoms), 0.602),
        }
    }
}

fn add(logs: &mut [f64; 2], more: [f64; 2]) {
    *logs = [logs[0] + more[0], logs[1] + more[1]];
}
