//! Finishing one square: the links that it may take, and what they do to a profile.

use std::ops::Range;

use super::order::{Graph, Place};
use super::pairings::Link;
use super::profile::{HUB, ONES, Profile};

/// Whether a square is linked to the hub, which makes it an end of the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum End {
    Never,
    Maybe,
    Always,
}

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
    /// The squares that have no move still to come, and those that have one.
    stranded: [u64; 2],
    hub: Option<HubRoom>,
    /// The profile of a finished cycle, if the frontier has every square that is left.
    finished: Option<Profile>,
    /// Whether the squares that are left are counted as a board of their own too.
    pub(super) restarts: bool,
}

/// Of the squares to come: how many links of the hub they leave free, and how many may be an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct HubRoom {
    free: u32,
    takers: u32,
}

/// One profile that leads to another by some links. Each is a place in its layer's list.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) before: u32,
    pub(super) after: u32,
}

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
        let has_hub = !ends.is_empty();
        let end_of = move |place: Place| ends.get(place as usize).copied().unwrap_or(End::Never);
        let count = |end: End| ends.iter().filter(|&&own| own == end).count() as u32;
        let (mut forced, mut takers) = (count(End::Always), count(End::Maybe));
        let mut to_come: Vec<usize> = graph
            .places()
            .map(|p| graph.near(p).len() + usize::from(end_of(p) == End::Always))
            .collect();
        // From the lowest digit up, and without the hub.
        let mut frontier: Vec<Place> = vec![0];
        graph.places().map(move |place| {
            frontier.pop();
            let top = 2 * (frontier.len() as u32 + u32::from(has_hub));
            let later = || graph.near(place).iter().copied().filter(move |&next| next > place);
            let mut arriving: Vec<Place> =
                later().chain(graph.places().nth(place as usize + 1)).collect();
            arriving.retain(|&next| match frontier.binary_search_by(|own| next.cmp(own)) {
                Ok(_) => false,
                Err(index) => (frontier.insert(index, next), true).1,
            });
            let digit = |index: usize| 1_u64 << (2 * (index + usize::from(has_hub)));
            let bit = |place: Place| digit(frontier.partition_point(|&own| own > place));
            later().for_each(|next| to_come[next as usize] -= 1);
            let end = end_of(place);
            (forced, takers) =
                (forced - u32::from(end == End::Always), takers - u32::from(end == End::Maybe));
            let mut arrivals: Vec<u64> = arriving.into_iter().map(|next| bit(next) - 1).collect();
            let mut links: Vec<u64> =
                later().map(bit).chain((end == End::Maybe).then_some(HUB)).collect();
            arrivals.sort_unstable();
            links.sort_unstable();
            let with = |moves: usize| {
                frontier
                    .iter()
                    .filter(|&&own| to_come[own as usize] == moves)
                    .map(|&own| bit(own))
                    .sum()
            };
            let every: u64 = (0..frontier.len()).map(digit).sum::<u64>() + u64::from(has_hub);
            Self {
                top,
                arrivals,
                ways: ways(&links, end),
                links,
                end,
                stranded: [with(0), with(1)],
                hub: has_hub.then(|| HubRoom { free: 2 - forced, takers: takers.min(2) }),
                finished: (place as usize + 1 + frontier.len() == graph.squares.len())
                    .then_some(Profile(2 * every)),
                restarts: cuts.binary_search(&(place as usize + 1)).is_ok(),
            }
        })
    }

    /// The part of a layer in which the square has so many links.
    pub(super) fn part(&self, layer: &[Profile], links: usize) -> Range<usize> {
        let first =
            |links: usize| layer.partition_point(|profile| profile.0 >> self.top < links as u64);
        first(links)..first(links + 1)
    }

    /// The digits of the other squares, where they lie in the next layer.
    #[inline(always)]
    pub(super) fn rest(&self, profile: Profile) -> Profile {
        let open_gap = |digits: u64, below: &u64| digits & below | (digits & !below) << 2;
        Profile(self.arrivals.iter().fold(profile.0 & ((1 << self.top) - 1), open_gap))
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

    /// The profile in which every square has both its links, after the last step.
    pub(super) fn finished(&self) -> Option<Profile> {
        self.finished
    }

    /// Whether a profile of the next layer may yet be finished. The rules lose no tour:
    ///
    /// - *Early cycle.* With no loose end the cycle has closed, so every square must be on it.
    /// - *Starved.* What the moves to come cannot give a square, only the hub can.
    /// - *Idle hub.* Some square must be left to take each link that the hub lacks.
    #[inline(always)]
    pub(super) fn is_hopeful(&self, next: Profile) -> bool {
        let (short, bare) = (!next.0 >> 1, !(next.0 | next.0 >> 1));
        let [no_move, one_move] = self.stranded;
        let lack = (short & no_move).count_ones() + (bare & (no_move | one_move)).count_ones();
        let is_fed = match self.hub {
            Some(HubRoom { free, takers }) => {
                let left = free.wrapping_sub(next.0 as u32 % 4);
                (lack <= left) & (left <= takers)
            }
            None => lack == 0,
        };
        is_fed & ((next.ends() != 0) | (Some(next) == self.finished))
    }

    /// What taking the links of `way` does to the ends of a profile with this [`Self::rest`], in
    /// which the square has so many `links`.
    #[inline(always)]
    pub(super) fn link(links: usize, rest: Profile, way: u64) -> Link {
        // The square comes before every digit, and this bit is no digit's low one.
        let own = if links == 1 { 1 << 63 } else { 0 };
        Link { ends: rest.0 & ONES | own, sides: way | own }
    }

    /// Where one `way` leads from each of some sorted `rests`, if that is among `next`, which
    /// ends in its padding. `edges` is room to work in.
    #[inline(always)]
    pub(super) fn edges<'a>(
        &self,
        rests: &[Profile],
        way: u64,
        next: &[Profile],
        edges: &'a mut Vec<Edge>,
    ) -> &'a [Edge] {
        edges.resize(edges.len().max(rests.len() + 1), Edge::default());
        // Each loop keeps an entry or overwrites it, so that no branch can be mispredicted.
        let mut fitting = 0;
        for (rest, before) in rests.iter().zip(0..) {
            edges[fitting].before = before;
            fitting += usize::from(!rest.is_full_at(way));
        }
        let Some(first) = rests.first() else { return &[] };
        // An untouched profile that starts a board of its own is no way on for this one.
        let least = first.with(way).max(Profile(self.restarts.into()));
        let (mut after, mut found) = (next.partition_point(|&own| own < least), 0);
        for index in 0..fitting {
            let before = edges[index].before;
            let wanted = rests[before as usize].with(way);
            loop {
                let passed = next[after..][..LOOKAHEAD].iter().filter(|&&own| own < wanted).count();
                after += passed;
                if passed < LOOKAHEAD {
                    break;
                }
            }
            edges[found] = Edge { before, after: after as u32 };
            found += usize::from(next[after] == wanted);
        }
        &edges[..found]
    }
}

fn ways(links: &[u64], end: End) -> [Vec<u64>; 3] {
    let pairs = links
        .iter()
        .enumerate()
        .flat_map(|(index, one)| links[..index].iter().map(move |other| one + other));
    match end {
        End::Always => [links.iter().map(|link| link + HUB).collect(), vec![HUB], vec![]],
        _ => [pairs.collect(), links.to_vec(), vec![0]],
    }
}
