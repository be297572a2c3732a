//! One walk down the layers: its state, and the links that it has taken.

use super::weights::Weights;
use crate::board::Square;
use crate::engine::sweep::pairings::{self, Link};
use crate::engine::sweep::profile::Profile;
use crate::engine::sweep::step::Step;
use crate::graph::{Graph, Vertex};

pub(super) struct Walk {
    /// The square to be finished next.
    vertex: Vertex,
    profile: Profile,
    /// For each fragment, the bits of its two ends.
    pairs: Vec<u64>,
    weight: u64,
    /// For each square, the exclusive or of one more than the number of each square linked to it.
    /// Given one of them, that leaves the other. The hub is zero.
    beside: Vec<u32>,
    /// A square that is linked to the hub.
    end: Vertex,
}

impl Walk {
    pub(super) fn new(graph: &Graph, weight: u64) -> Self {
        let (profile, beside) = (Profile::UNTOUCHED, vec![0; graph.len()]);
        Self {
            vertex: Vertex::new(0),
            profile,
            pairs: Vec::new(),
            weight,
            beside,
            end: Vertex::new(0),
        }
    }

    /// Finishes a square, unless the draw falls in the `shift` bits that were rounded up.
    pub(super) fn advance(
        &mut self,
        graph: &Graph,
        step: &Step,
        shift: u32,
        next: &Weights,
        dice: &mut impl FnMut(u64) -> u64,
    ) -> bool {
        let links =
            (0..2).find(|&links| !step.part(&[self.profile], links).is_empty()).unwrap_or(2);
        let rest = step.rest(self.profile);
        for pair in &mut self.pairs {
            // The square's own digit is gone from the next layer, and a link names it by this bit.
            let others = step.rest(Profile(*pair)).0;
            *pair = others | u64::from(others.is_power_of_two()) << 63;
        }
        let (mut draw, mut pairs) = (dice(self.weight << shift), Vec::new());
        for &way in step.ways[links].iter().filter(|&&way| !rest.is_full_at(way)) {
            let Some(weights) = next.of(rest.with(way)) else { continue };
            if !join(&self.pairs, Step::link(links, rest, way), &mut pairs) {
                continue;
            }
            let weight = weights[number(&pairs)];
            if draw < weight {
                (self.profile, self.pairs, self.weight) = (rest.with(way), pairs, weight);
                self.take(graph, step, way);
                return true;
            }
            draw -= weight;
        }
        false
    }

    /// The later a square, the lower its digit. The hub's is below them all.
    fn take(&mut self, graph: &Graph, step: &Step, way: u64) {
        let vertex = self.vertex;
        self.vertex = Vertex::new(vertex.index() + 1);
        let mut later = Vec::from_iter(graph.neighbours(vertex).filter(|&next| next > vertex));
        later.sort_unstable();
        let mut untaken = way;
        for (next, link) in later.into_iter().zip(step.links.iter().rev()) {
            if way & link != 0 {
                self.beside[vertex] ^= next.index() as u32 + 1;
                self.beside[next] ^= vertex.index() as u32 + 1;
                untaken ^= link;
            }
        }
        if untaken != 0 {
            self.end = vertex;
        }
    }

    /// The path of a walk that has finished every square.
    pub(super) fn path(&self, graph: &Graph) -> Vec<Square> {
        let onward = |&(last, own): &(u32, u32)| {
            Some((own, self.beside[own as usize - 1] ^ last)).filter(|&(_, next)| next != 0)
        };
        let numbers = std::iter::successors(Some((0, self.end.index() as u32 + 1)), onward);
        numbers.map(|(_, own)| graph.square(Vertex::new(own as usize - 1))).collect()
    }
}

/// Puts the fragments after a link in `joined`, the highest first, unless it closes a loop too soon.
fn join(pairs: &[u64], link: Link, joined: &mut Vec<u64>) -> bool {
    joined.clear();
    joined.extend(pairs.iter().filter(|&pair| pair & link.sides == 0));
    let touched = pairs.iter().filter(|&pair| pair & link.sides != 0);
    let ends = touched.fold(link.sides, |ends, pair| ends ^ pair);
    joined.extend((ends != 0).then_some(ends));
    joined.sort_unstable_by(|one, other| other.cmp(one));
    ends != 0 || link.sides == 0 || link.sides == link.ends
}

/// The number of a pairing, whose pairs come the highest first.
fn number(pairs: &[u64]) -> usize {
    let mut ends: u64 = pairs.iter().sum();
    let digit = |pair: &u64| {
        ends ^= pair;
        (ends >> pair.trailing_zeros()).count_ones() as usize * pairings::count(ends)
    };
    pairs.iter().map(digit).sum()
}
