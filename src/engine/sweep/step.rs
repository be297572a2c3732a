//! Finishing one square: the links that it may take, and what they do to a profile.

use super::frontier::{End, Frontier};
use super::outlook::Outlook;
use super::profile::{HUB, Profile};
use crate::graph::{Graph, Vertex};

/// The way from one layer to the next. Bits are those of the next layer's profiles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step {
    /// The shift of the square's own digit, in the layer before.
    top: u32,
    /// For each square that joins the frontier, the digits below its own.
    arrivals: Vec<u64>,
    /// Each way to finish the square, by the links that it has: the links that it then takes.
    pub(super) ways: [Vec<u64>; 3],
    pub(super) outlook: Outlook,
    /// No profile before this one goes on. Those are the cycles of a shorter board.
    pub(super) least: Profile,
}

impl Step {
    /// The step that finishes the frontier's next square.
    pub(super) fn finishing(graph: &Graph, frontier: &mut Frontier, vertex: Vertex) -> Self {
        let (top, end, least) = (frontier.top(), frontier.end(vertex), frontier.least());
        let arrivals = frontier.pass(vertex).into_iter().map(|bit| bit - 1).collect();
        let later = graph.neighbours(vertex).filter_map(|next| frontier.bit(next));
        let mut links: Vec<u64> = later.chain((end == End::Maybe).then_some(HUB)).collect();
        links.sort_unstable();
        let outlook = frontier.outlook();
        let ways = ways(&links, frontier.used(vertex, graph.neighbours(vertex)), end);
        Self { top, arrivals, ways, outlook, least }
    }

    /// The step that offers a square its links to some `others`, and leaves it on the frontier.
    /// It is offered the hub if it is among them itself. Those that are `kept` stay on offer.
    pub(super) fn offering(
        frontier: &mut Frontier,
        vertex: Vertex,
        others: &[Vertex],
        kept: &[Vertex],
    ) -> Self {
        // No digit lies this high, so the square seems to have no link in any profile.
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
        Self { top, arrivals, ways, outlook: frontier.outlook(), least: frontier.least() }
    }

    /// The links that the square has in a profile.
    #[inline(always)]
    pub(super) fn links_in(&self, profile: Profile) -> usize {
        (profile.0 >> self.top) as usize
    }

    /// The digits of the other squares, where they lie in the next layer.
    #[inline(always)]
    pub(super) fn rest(&self, profile: Profile) -> Profile {
        self.arrivals.iter().fold(self.others(profile), |rest, &below| rest.with_gap(below))
    }

    /// The same of many, in loops that the compiler can spread over lanes.
    #[inline(always)]
    pub(super) fn rests(&self, profiles: &[u64], rests: &mut [u64]) {
        rests.iter_mut().zip(profiles).for_each(|(rest, &own)| *rest = self.others(Profile(own)).0);
        for &below in &self.arrivals {
            rests.iter_mut().for_each(|rest| *rest = Profile(*rest).with_gap(below).0);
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

    /// The least profile in which the square has so many `links`, and from which `way` leads to
    /// `target` or further. So a range of targets has a range of sources.
    pub(super) fn source(&self, links: usize, way: u64, target: Profile) -> Profile {
        let rest = Profile(target.0.saturating_sub(way));
        let others = self.arrivals.iter().rev().fold(rest, |rest, &below| rest.without_gap(below));
        Profile(((links as u64) << self.top) + others.0.min(1 << self.top)).max(self.least)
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
