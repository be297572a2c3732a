//! One walk down the layers: its state, and the links that it has taken.

use super::descent::Scales;
use super::half::Stage;
use super::profile::Profile;
use crate::board::Square;
use crate::graph::lanes::{Kernel, Sieve};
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

/// The taking of a step by some walks that are not given up yet, each with its dice.
pub(super) struct Walking<'a, D> {
    pub(super) walks: &'a mut [(Option<Walk>, D)],
    pub(super) stage: &'a Stage,
    /// The bits that were rounded up in the weights before the step.
    pub(super) shift: u32,
    pub(super) next: &'a Scales,
}

impl<D: FnMut(u64) -> u64> Kernel for Walking<'_, D> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Sieve) {
        for (slot, dice) in self.walks {
            let Some(walk) = slot else { continue };
            if !walk.advance(self.stage, dice(walk.weight << self.shift), self.next) {
                *slot = None;
            }
        }
    }
}

impl Walk {
    pub(super) fn new(graph: &Graph, weight: u64) -> Self {
        let (profile, beside) = (Profile::UNTOUCHED, vec![0; graph.len()]);
        Self { profile, pairing: 0, weight, beside, end: Vertex::new(0) }
    }

    /// Finishes a square, unless the draw falls in what was rounded up.
    #[inline(always)]
    fn advance(&mut self, stage: &Stage, mut draw: u64, next: &Scales) -> bool {
        let step = &stage.stride.step;
        let (links, rest) = (step.links_in(self.profile), step.rest(self.profile));
        for way in
            stage.stride.ways.iter().filter(|own| own.links == links && rest.0 & own.barred == 0)
        {
            let profile = rest.with(way.adds);
            let Some((row, weights)) = next.row(profile) else { continue };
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
