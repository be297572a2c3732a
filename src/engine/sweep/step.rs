//! Finishing one square: the links that it may take, and what they do to a profile.

use std::ops::Range;

use super::frontier::{End, Frontier};
use super::outlook::Outlook;
use super::pairings::Link;
use super::profile::{HUB, ONES, Profile};
use crate::graph::{Graph, Vertex};

/// The way from one layer to the next. Bits are those of the next layer's profiles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step {
    /// The shift of the square's own digit, in the layer before.
    top: u32,
    /// For each square that joins the frontier, the digits below its own.
    arrivals: Vec<u64>,
    /// The links that the square may take or leave.
    pub(super) links: Vec<u64>,
    pub(super) end: End,
    /// Each way to finish the square, by the links that it has: the links that it then takes.
    pub(super) ways: [Vec<u64>; 3],
    pub(super) outlook: Outlook,
    /// Whether the squares that are left are counted as a board of their own too.
    pub(super) restarts: bool,
}

/// One profile that leads to another by some links. Each is a place in its layer's list.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) before: u32,
    pub(super) after: u32,
}

/// Room for [`Step::edges`] to work in.
#[derive(Default)]
pub(super) struct Room {
    fitting: Vec<u32>,
    edges: Vec<Edge>,
}

/// Cursors that take turns, so that each goes on while the others wait for their loads.
const CURSORS: usize = 4;

/// How many profiles a cursor looks at in one go. So many [`Profile::PAST_ALL`] end every list.
pub(super) const LOOKAHEAD: usize = 8;

impl Step {
    /// A step for each square of a graph, in its order. `ends` is empty for cycles. The frontier
    /// must fit in a profile.
    pub(super) fn all<'a>(
        graph: &'a Graph,
        ends: &'a [End],
        cuts: &'a [usize],
    ) -> impl Iterator<Item = Self> + 'a {
        let mut frontier = Frontier::new(graph, ends);
        graph.vertices().map(move |vertex| {
            let restarts = cuts.binary_search(&(vertex.index() + 1)).is_ok();
            Self { restarts, ..Self::finishing(graph, &mut frontier, vertex) }
        })
    }

    /// The step that finishes the frontier's next square.
    pub(super) fn finishing(graph: &Graph, frontier: &mut Frontier, vertex: Vertex) -> Self {
        let (top, end) = (frontier.top(), frontier.end(vertex));
        let arrivals = frontier.pass(vertex).into_iter().map(|bit| bit - 1).collect();
        let later = graph.neighbours(vertex).filter_map(|next| frontier.bit(next));
        let mut links: Vec<u64> = later.chain((end == End::Maybe).then_some(HUB)).collect();
        links.sort_unstable();
        let outlook = frontier.outlook();
        let ways = ways(&links, frontier.used(vertex, graph.neighbours(vertex)), end);
        Self { top, arrivals, ways, links, end, outlook, restarts: false }
    }

    /// The step that offers a square its links to some `others`, and leaves it on the frontier.
    /// It is offered the hub if it is among them itself. Those that are `kept` stay on offer.
    pub(super) fn offering(
        frontier: &mut Frontier,
        vertex: Vertex,
        others: &[Vertex],
        kept: &[Vertex],
    ) -> Self {
        // No digit lies this high, so every profile is in the first part.
        let top = frontier.top() + 2;
        let end = if others.contains(&vertex) { frontier.end(vertex) } else { End::Never };
        let arrivals = frontier.admit(others.iter().copied().chain([vertex]));
        let near = others
            .iter()
            .filter(|&&other| other != vertex)
            .filter_map(|&other| frontier.bit(other));
        let links = Vec::from_iter(near.chain((end == End::Maybe).then_some(HUB)));
        let [two, one, none] = ways(&links, frontier.used(vertex, others.iter().copied()), end);
        let own = frontier.bit(vertex).unwrap_or(0);
        let taking = two.iter().map(|way| way + 2 * own).chain(one.iter().map(|way| way + own));
        for &other in others.iter().filter(|other| !kept.contains(other)) {
            frontier.offer(vertex, other);
        }
        let ways = [taking.chain(none).collect(), Vec::new(), Vec::new()];
        let arrivals = arrivals.into_iter().map(|bit| bit - 1).collect();
        Self { top, arrivals, links, end, ways, outlook: frontier.outlook(), restarts: false }
    }

    /// The links that the square has in a profile.
    #[inline(always)]
    pub(super) fn links_in(&self, profile: Profile) -> usize {
        (profile.0 >> self.top) as usize
    }

    /// The part of a layer in which the square has so many links.
    pub(super) fn part(&self, layer: &[Profile], links: usize) -> Range<usize> {
        let first = |links: usize| layer.partition_point(|profile| self.links_in(*profile) < links);
        first(links)..first(links + 1)
    }

    /// The digits of the other squares, where they lie in the next layer.
    #[inline(always)]
    pub(super) fn rest(&self, profile: Profile) -> Profile {
        self.arrivals.iter().fold(self.others(profile), |rest, &below| rest.with_gap(below))
    }

    /// The same of many, in loops that the compiler can spread over lanes.
    #[inline(always)]
    pub(super) fn rests(&self, profiles: impl Iterator<Item = Profile>, rests: &mut Vec<Profile>) {
        rests.clear();
        rests.extend(profiles.map(|profile| self.others(profile)));
        for &below in &self.arrivals {
            for rest in &mut *rests {
                *rest = rest.with_gap(below);
            }
        }
    }

    #[inline(always)]
    fn others(&self, profile: Profile) -> Profile {
        Profile(profile.0 & ((1 << self.top) - 1))
    }

    /// The least [`Self::rest`] of the profiles from one to another.
    pub(super) fn least_rest(&self, [first, last]: [Profile; 2]) -> Profile {
        if first.0 >> self.top == last.0 >> self.top {
            self.rest(first)
        } else {
            Profile::UNTOUCHED
        }
    }

    /// The places in one `part` of a layer from which `way` leads in among some sorted `targets`.
    pub(super) fn sources(
        &self,
        layer: &[Profile],
        part: Range<usize>,
        way: u64,
        targets: &[Profile],
    ) -> Range<usize> {
        let place = |is_before: &dyn Fn(Profile) -> bool| {
            part.start
                + layer[part.clone()].partition_point(|&own| is_before(self.rest(own).with(way)))
        };
        place(&|next| next < targets[0])..place(&|next| next <= targets[targets.len() - 1])
    }

    /// What taking the links of `way` does to the ends of a profile with this [`Self::rest`], in
    /// which the square has so many `links`.
    #[inline(always)]
    pub(super) fn link(links: usize, rest: Profile, way: u64) -> Link {
        // The square comes before every digit, and this bit is no digit's low one.
        let own = if links == 1 { 1 << 63 } else { 0 };
        Link { ends: rest.0 & ONES | own, sides: way & ONES | own }
    }

    /// Where one `way` leads from each of some sorted `rests`, if that is among `next`, which
    /// ends in its padding.
    #[inline(always)]
    pub(super) fn edges<'a>(
        &self,
        rests: &[Profile],
        way: u64,
        next: &[Profile],
        room: &'a mut Room,
    ) -> &'a [Edge] {
        let Room { fitting, edges } = room;
        fitting.resize(fitting.len().max(rests.len() + CURSORS), 0);
        edges.resize(fitting.len() + 1, Edge::default());
        // Each loop keeps an entry or overwrites it, so that no branch can be mispredicted.
        let mut len = 0;
        for (rest, before) in rests.iter().zip(0..) {
            fitting[len] = before;
            len += usize::from(!rest.is_full_at(way));
        }
        if len == 0 {
            return &[];
        }
        // An untouched profile that starts a board of its own is no way on for this one.
        let first = usize::from(self.restarts && next[0] == Profile::UNTOUCHED);
        let wanted = |index: usize| rests[fitting[index] as usize].with(way);
        let (share, mut found) = (len.div_ceil(CURSORS), 0);
        let mut cursors: [usize; CURSORS] = std::array::from_fn(|cursor| {
            let wanted = wanted((cursor * share).min(len - 1));
            next.partition_point(|&own| own < wanted).max(first)
        });
        for turn in 0..share {
            for (cursor, after) in cursors.iter_mut().enumerate() {
                let index = cursor * share + turn;
                if index >= len {
                    break;
                }
                let wanted = wanted(index);
                while next[*after + LOOKAHEAD - 1] < wanted {
                    *after += LOOKAHEAD;
                }
                for half in (0..LOOKAHEAD.ilog2()).rev().map(|power| 1 << power) {
                    *after += half * usize::from(next[*after + half - 1] < wanted);
                }
                edges[found] = Edge { before: fitting[index], after: *after as u32 };
                found += usize::from(next[*after] == wanted);
            }
        }
        &edges[..found]
    }
}

/// Each takes all the links that are `used`.
fn ways(links: &[u64], used: u64, end: End) -> [Vec<u64>; 3] {
    let pairs = links
        .iter()
        .enumerate()
        .flat_map(|(index, one)| links[..index].iter().map(move |other| one + other));
    let mut ways: [Vec<u64>; 3] = match end {
        End::Always => [links.iter().map(|link| link + HUB).collect(), vec![HUB], vec![]],
        _ => [pairs.collect(), links.to_vec(), vec![0]],
    };
    ways.iter_mut().for_each(|ways| ways.retain(|way| way & used == used));
    ways
}
