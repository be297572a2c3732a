//! One walk down the layers: its state, and the links that it has taken.

use super::descent::Scales;
use super::half::Stage;
use super::profile::Profile;
use crate::board::Square;
use crate::graph::{Graph, Vertex};

pub(super) struct Walk {
    profile: Profile,
    pairing: u32,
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
        Self { profile, pairing: 0, weight, beside, end: Vertex::new(0) }
    }

    /// Finishes a square, unless the draw falls in the `shift` bits that were rounded up.
    pub(super) fn advance(
        &mut self,
        stage: &Stage,
        shift: u32,
        next: &Scales,
        dice: &mut impl FnMut(u64) -> u64,
    ) -> bool {
        let (step, mut draw) = (&stage.stride.step, dice(self.weight << shift));
        let (links, rest) = (step.links_in(self.profile), step.rest(self.profile));
        for way in stage.stride.ways.iter().filter(|way| way.links == links) {
            let profile = rest.with(way.adds);
            let row = (rest.0 & way.barred == 0).then(|| next.row(profile));
            let Some((row, weights)) = row.flatten() else { continue };
            let pairing = way.link(rest).apply(self.pairing);
            let weight = row.place(pairing).map_or(0, |place| weights[place]);
            if draw < weight {
                (self.profile, self.pairing, self.weight) = (profile, pairing, weight);
                self.take(stage, way.adds);
                return true;
            }
            draw -= weight;
        }
        false
    }

    fn take(&mut self, stage: &Stage, adds: u64) {
        for &(_, [one, other]) in stage.links.iter().filter(|(bit, _)| adds & bit != 0) {
            // A link to the hub cancels itself.
            self.beside[one] ^= other.index() as u32 + 1;
            self.beside[other] ^= one.index() as u32 + 1;
            self.end = if one == other { one } else { self.end };
        }
    }

    /// The path of a walk that has finished every square.
    pub(super) fn path(&self, graph: &Graph) -> Vec<Square> {
        let (mut last, mut own) = (0, self.end.index() as u32 + 1);
        let next = |_| {
            let vertex = Vertex::new(own as usize - 1);
            (last, own) = (own, self.beside[vertex] ^ last);
            graph.square(vertex)
        };
        (0..graph.len()).map(next).collect()
    }
}
