//! Where a graph is cut in two, and which symmetries keep that cut.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::frontier::End;
use super::pairings::MOST_ENDS;
use crate::board::orbit;
use crate::graph::order::sweep::{Crossing, Order, crossings, log_states_of, there_and_back};
use crate::graph::{Graph, Vertex};

/// On a graph of more vertices than this, listing every symmetry could take longer than the sweep.
const MOST_THOROUGH: usize = 512;

/// A symmetry of the graph that is its own inverse: the image of each vertex.
type Involution = Vec<Vertex>;

/// A link between two vertices, the lesser first. One that stands twice is linked to the hub.
pub(crate) type SeamLink = [Vertex; 2];

/// Two halves of a graph that have no link between them, and the seam that lies there.
///
/// Checkpoints hold all of this, since it says what their tasks mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cut {
    /// The vertices of the upper half and of the lower, in the order in which they are finished.
    pub(crate) halves: [Vec<Vertex>; 2],
    /// In the order in which they split the count, with each beside its mirror image.
    pub(crate) seam: Vec<Vertex>,
    /// Each half's links within the seam. One that the mirror leaves in place is *shared* by both.
    pub(crate) links: [Vec<SeamLink>; 2],
    /// The images of the seam under a symmetry that exchanges the halves, if one is used.
    pub(crate) mirror: Option<Vec<Vertex>>,
    /// The same under one that maps each half onto itself.
    pub(crate) flip: Option<Vec<Vertex>>,
}

impl Cut {
    /// The one that leaves every vertex in the upper half.
    pub(super) fn across(order: Vec<Vertex>) -> Self {
        let (seam, links, mirror, flip) = Default::default();
        Self { halves: [order, Vec::new()], seam, links, mirror, flip }
    }

    /// Every vertex, from one side across the seam to the other.
    pub(super) fn order(&self, side: usize) -> Vec<Vertex> {
        [&self.halves[side][..], &self.seam, &self.halves[1 - side]].concat()
    }

    pub(super) fn is_shared(&self, link: SeamLink) -> bool {
        self.links.iter().all(|links| links.contains(&sorted(link)))
    }

    pub(super) fn shares_hub(&self) -> bool {
        self.seam.iter().any(|&own| self.is_shared([own, own]))
    }

    /// How many times the weights of the ways double each tour.
    pub(super) fn doublings(&self) -> u32 {
        let shared =
            self.links[0].iter().filter(|&&link| link[0] != link[1] && self.is_shared(link));
        2 * (shared.count() as u32 + u32::from(self.shares_hub()))
    }

    /// The natural logarithm of about the states that its frontiers allow.
    fn log_cost(&self, graph: &Graph) -> f64 {
        let seam = log_states_of([0, 0, self.seam.len() as u32]).exp();
        let cost = |side: usize| {
            let logs = &Order::of(graph, self.order(side)).log_states[..=self.halves[side].len()];
            let seams = 1.0 + self.links[side].len() as f64 / 4.0;
            logs.iter().map(|log| log.exp()).sum::<f64>() + seams * seam
        };
        let halves = if self.mirror.is_some() { cost(0) } else { cost(0) + cost(1) };
        (halves * if self.flip.is_some() { 0.65 } else { 1.0 }).ln()
    }
}

/// What a cut is chosen for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Usual,
    /// It splits the count as soon as it can, which saves memory, though the flip may then save
    /// less time.
    Hasty,
    /// It has no mirror, and may lie off the middle, where the seam is simpler.
    Lopsided,
}

/// Finds the cuts of one graph.
pub(super) struct Cutter<'a> {
    graph: &'a Graph,
    /// Empty for cycles.
    ends: &'a [End],
    /// Those that keep the ends.
    symmetries: Vec<Involution>,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(graph: &'a Graph, ends: &'a [End]) -> Self {
        let keeps_ends = |images: &Involution| {
            ends.iter().zip(images).all(|(&end, image)| ends[image.index()] == end)
        };
        let is_involution =
            |images: &Involution| graph.vertices().all(|own| images[images[own]] == own);
        let is_moving = |images: &Involution| !images.iter().copied().eq(graph.vertices());
        let symmetries = match graph.len() <= MOST_THOROUGH {
            true => graph.symmetries(),
            false => graph.renumbered(graph.board().some_symmetries()),
        };
        let symmetries =
            symmetries.into_iter().filter(is_moving).filter(is_involution).filter(keeps_ends);
        Self { graph, ends, symmetries: symmetries.collect() }
    }

    /// The cheapest of the cuts across each of several orders, or along a long board across its `usual`
    /// one.
    pub(super) fn best(&self, usual: &Order, manner: Manner) -> Option<Cut> {
        let orders = if usual.is_long() {
            vec![there_and_back(usual.vertices.clone())]
        } else {
            crossings(self.graph).collect()
        };
        let cuts = orders.iter().flat_map(|order| self.cuts(order, manner, usual));
        // The forecast is too coarse to overrule the usual order for a small gain.
        let better =
            |best: (f64, Cut), next: (f64, Cut)| if next.0 < best.0 - 0.05 { next } else { best };
        cuts.map(|cut| (cut.log_cost(self.graph), cut)).reduce(better).map(|(_, cut)| cut)
    }

    /// Whether a cut is all that [`Cut`] says.
    pub(super) fn admits(&self, cut: &Cut) -> bool {
        let (graph, [upper, lower]) = (self.graph, &cut.halves);
        let maps = |images: &Option<Vec<Vertex>>, side: usize| {
            let does = |symmetry: &Involution| {
                images.iter().flatten().copied().eq(cut.seam.iter().map(|&own| symmetry[own]))
                    && upper
                        .iter()
                        .map(|&own| symmetry[own])
                        .sorted()
                        .eq(cut.halves[side].iter().copied().sorted())
                    && cut.links[0].iter().map(|&link| image(Some(symmetry), link)).sorted().eq(cut
                        .links[side]
                        .iter()
                        .copied()
                        .sorted())
            };
            self.symmetries.iter().find(|symmetry| does(symmetry))
        };
        if !cut.order(0).into_iter().sorted().eq(graph.vertices())
            || !is_narrow(&cut.halves, graph.len())
            || graph.len() > MOST_THOROUGH
        {
            return false;
        }
        let (mirror, flip) = (maps(&cut.mirror, 1), maps(&cut.flip, 0));
        let shared = |link: &&SeamLink| mirror.is_some() && image(mirror, **link) == **link;
        let all = self.links(&cut.seam);
        let links = all.iter().chain(all.iter().filter(shared));
        !upper.iter().flat_map(|&own| graph.neighbours(own)).any(|near| lower.contains(&near))
            && links.sorted().eq(cut.links.iter().flatten().sorted())
            && cut
                .seam
                .windows(3)
                .all(|three| mirror.is_none_or(|mirror| three.contains(&mirror[three[1]])))
            && (mirror.is_some(), flip.is_some()) == (cut.mirror.is_some(), cut.flip.is_some())
            && mirror.is_none_or(|mirror| {
                self.may_mirror() && flip.is_none_or(|flip| commute(mirror, flip))
            })
    }

    /// Some links, each with those that the symmetries reach from it, if the cut uses any.
    pub(super) fn classes(
        &self,
        cut: &Cut,
        links: impl Iterator<Item = SeamLink>,
    ) -> Vec<Vec<SeamLink>> {
        let symmetries =
            if cut.mirror.is_some() || cut.flip.is_some() { &self.symmetries[..] } else { &[] };
        let images = |own| symmetries.iter().map(move |symmetry| image(Some(symmetry), own));
        let mut met = FxHashSet::default();
        let classes = links.map(|link| orbit(link, images, |&own| met.insert(own)));
        classes.filter(|class| !class.is_empty()).collect()
    }

    /// A link that every tour takes could not be shared.
    fn may_mirror(&self) -> bool {
        !self.ends.contains(&End::Always) && self.graph.board().used().next().is_none()
    }

    /// The cuts whose upper half is made of the first vertices of `order`, or of most of those.
    fn cuts(&self, crossing @ [order, _]: &Crossing, manner: Manner, usual: &Order) -> Vec<Cut> {
        let is_narrow = |(halves, _): &([Vec<Vertex>; 2], _)| is_narrow(halves, order.len());
        let (is_hasty, is_lopsided) = (manner == Manner::Hasty, manner == Manner::Lopsided);
        let mirrors = self.symmetries.iter().filter(|_| self.may_mirror() && !is_lopsided);
        let mirrored = mirrors.map(|mirror| (self.mirrored_halves(order, mirror), Some(mirror)));
        let mut all = Vec::from_iter(mirrored.filter(is_narrow));
        // A mirror saves half of a long board, which no other cut makes up for.
        if all.is_empty() || !usual.is_long() {
            let lens = Vec::from_iter(0..=order.len() / 2);
            let even = lens.partition_point(|&len| len < self.halves(crossing, len)[1].len());
            let slack = if is_lopsided { usual.width / 2 } else { 2 };
            let plain = (even.saturating_sub(slack)..order.len().min(even + 2))
                .map(|len| (self.halves(crossing, len), None));
            all.extend(plain.filter(is_narrow));
        }
        all.into_iter().map(|(halves, mirror)| self.cut(order, halves, mirror, is_hasty)).collect()
    }

    /// Takes each vertex in turn that is not in the image of those taken, nor beside it.
    fn mirrored_halves(&self, order: &[Vertex], mirror: &Involution) -> [Vec<Vertex>; 2] {
        let (mut is_barred, mut upper) = (vec![false; order.len()], Vec::new());
        for &vertex in order {
            let barred = || self.graph.neighbours(mirror[vertex]).chain([mirror[vertex]]);
            if !is_barred[vertex] && !barred().contains(&vertex) {
                barred().for_each(|near| is_barred[near] = true);
                upper.push(vertex);
            }
        }
        let lower = upper.iter().map(|&vertex| mirror[vertex]).collect();
        [upper, lower]
    }

    /// The first so many vertices, and on the way back, the others that are not beside them.
    fn halves(&self, [order, back]: &Crossing, len: usize) -> [Vec<Vertex>; 2] {
        let (upper, mut is_met) = (&order[..len], vec![false; order.len()]);
        let met = upper.iter().flat_map(|&own| self.graph.neighbours(own).chain([own]));
        met.for_each(|near| is_met[near] = true);
        [upper.to_vec(), back.iter().copied().filter(|&own| !is_met[own]).collect()]
    }

    fn links(&self, seam: &[Vertex]) -> Vec<SeamLink> {
        let may_end =
            |own: Vertex| self.ends.get(own.index()).is_some_and(|&end| end != End::Never);
        let is_link = |&[one, other]: &SeamLink| {
            if one == other { may_end(one) } else { self.graph.neighbours(one).contains(&other) }
        };
        let pairs = seam
            .iter()
            .enumerate()
            .flat_map(|(index, &one)| seam[index..].iter().map(move |&other| sorted([one, other])));
        pairs.filter(is_link).collect()
    }

    fn cut(
        &self,
        order: &[Vertex],
        halves: [Vec<Vertex>; 2],
        mirror: Option<&Involution>,
        is_hasty: bool,
    ) -> Cut {
        let graph = self.graph;
        // The half of each vertex, and how many are finished there after it.
        let mut places = vec![None; graph.len()];
        for (side, half) in halves.iter().enumerate() {
            half.iter()
                .rev()
                .enumerate()
                .for_each(|(after, &own)| places[own] = Some((side, after)));
        }
        let mut seam = Vec::from_iter(order.iter().copied().filter(|&own| places[own].is_none()));
        let (side, links) = (|own: Vertex| places[own].map(|(side, _)| side), self.links(&seam));
        let flips = self.symmetries.iter().filter(|flip| {
            graph.vertices().all(|own| side(flip[own]) == side(own))
                && mirror.is_none_or(|mirror| commute(mirror, flip))
        });
        let shared = |flip| Some((share(&links, mirror, flip)?, flip));
        let (links, flip) =
            flips.map(Some).chain([None]).find_map(shared).expect("no flip is needed");
        // A vertex can split the count once it and its mirror image have all their links. Its
        // image under the flip then halves the work.
        let idle = |own: Vertex| {
            graph
                .neighbours(own)
                .filter_map(|near| Some(places[near]?.1))
                .min()
                .unwrap_or(graph.len())
        };
        let first = |own: Vertex| mirror.map_or(own, |mirror| own.min(mirror[own]));
        seam.sort_by_cached_key(|&own| {
            let (own, other) =
                (first(own), first(flip.filter(|_| !is_hasty).map_or(own, |flip| flip[own])));
            let both =
                (Reverse(idle(own).min(idle(other))), graph.neighbours(own).len(), own.min(other));
            (both, Reverse(idle(own)), own)
        });
        let images = |symmetry: &Involution| seam.iter().map(|&own| symmetry[own]).collect();
        Cut { mirror: mirror.map(images), flip: flip.map(images), halves, seam, links }
    }
}

/// Whether there are two halves, which leave a short seam of so many vertices.
fn is_narrow([upper, lower]: &[Vec<Vertex>; 2], vertices: usize) -> bool {
    let seam = vertices - upper.len() - lower.len();
    !upper.is_empty() && !lower.is_empty() && (1..=MOST_ENDS).contains(&seam)
}

/// Shares the links of a seam between the halves, if the symmetries allow that.
fn share(
    links: &[SeamLink],
    mirror: Option<&Involution>,
    flip: Option<&Involution>,
) -> Option<[Vec<SeamLink>; 2]> {
    let mut shares: [Vec<SeamLink>; 2] = Default::default();
    for &link in links {
        if shares.iter().any(|share| share.contains(&link)) {
            continue;
        }
        let own = Vec::from_iter([link, image(flip, link)].into_iter().dedup());
        if mirror.is_none() {
            shares[usize::from(2 * shares[0].len() >= links.len())].extend(own);
        } else if own.get(1) == Some(&image(mirror, link)) {
            return None;
        } else {
            shares[1].extend(own.iter().map(|&link| image(mirror, link)));
            shares[0].extend(own);
        }
    }
    Some(shares)
}

fn image(symmetry: Option<&Involution>, link: SeamLink) -> SeamLink {
    sorted(link.map(|own| symmetry.map_or(own, |images| images[own])))
}

pub(super) fn sorted([one, other]: SeamLink) -> SeamLink {
    [one.min(other), one.max(other)]
}

fn commute(one: &Involution, other: &Involution) -> bool {
    one.iter().zip(other).all(|(&first, &second)| other[first] == one[second])
}
