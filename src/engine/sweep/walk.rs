//! One walk down the layers: its state, and the links that it has taken.

use super::descent::Scales;
use super::pairings::number;
use super::profile::Profile;
use super::step::Step;
use crate::board::Square;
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
        next: &Scales,
        dice: &mut impl FnMut(u64) -> u64,
    ) -> bool {
        let (links, rest) = (step.links_in(self.profile), step.rest(self.profile));
        for pair in &mut self.pairs {
            // The square's own digit is gone from the next layer, and a link names it by this bit.
            let others = step.rest(Profile(*pair)).0;
            *pair = others | u64::from(others.is_power_of_two()) << 63;
        }
        let (mut draw, mut pairs) = (dice(self.weight << shift), Vec::new());
        // A square with two links has the high bit of its digit.
        for &way in step.ways[links].iter().filter(|&&way| rest.0 >> 1 & way == 0) {
            let link = Step::link(links, rest, way);
            let pairing =
                || (link.join(&self.pairs, &mut pairs) || link.is_idle()).then(|| number(&pairs));
            let weight = next.of(rest.with(way), pairing);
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
