//! The squares that are not finished but may have a link, as a sweep goes on.

use super::order::{Graph, Place};
use super::outlook::{Colours, HubRoom, Need, Outlook};
use super::profile::Profile;
use super::step::End;
use crate::board::Colour;

/// The neighbours of the finished squares, and the square to be finished next.
pub(super) struct Frontier<'a> {
    graph: &'a Graph,
    /// Empty if there is no hub.
    ends: &'a [End],
    /// From the lowest digit up, which is from the last square to the first.
    members: Vec<Place>,
    finished: Place,
    /// Of the squares that are not finished, how many are always an end, and how many may be.
    anchors: u64,
    takers: u64,
    /// How many more of them are even than odd.
    surplus: i64,
}

impl<'a> Frontier<'a> {
    pub(super) fn new(graph: &'a Graph, ends: &'a [End]) -> Self {
        let count = |end: End| ends.iter().filter(|&&own| own == end).count() as u64;
        Self {
            graph,
            ends,
            members: vec![0],
            finished: 0,
            anchors: count(End::Always),
            takers: count(End::Maybe),
            surplus: graph.places().map(|place| sign(graph, place)).sum(),
        }
    }

    pub(super) fn end(&self, place: Place) -> End {
        self.ends.get(place as usize).copied().unwrap_or(End::Never)
    }

    /// The shift of the member at this index. The hub has the digit below them all.
    fn shift(&self, index: usize) -> u32 {
        2 * (index as u32 + u32::from(!self.ends.is_empty()))
    }

    /// The shift of the square to be finished next.
    pub(super) fn top(&self) -> u32 {
        self.shift(self.members.len() - 1)
    }

    fn find(&self, place: Place) -> Result<usize, usize> {
        self.members.binary_search_by(|own| place.cmp(own))
    }

    /// The low bit of a square's digit, if it is a member.
    pub(super) fn bit(&self, place: Place) -> Option<u64> {
        self.find(place).ok().map(|index| 1 << self.shift(index))
    }

    /// Finishes the next square, and gives the bits of those that join, from the lowest.
    pub(super) fn pass(&mut self, place: Place) -> Vec<u64> {
        self.members.pop();
        self.finished += 1;
        self.surplus -= sign(self.graph, place);
        self.anchors -= u64::from(self.end(place) == End::Always);
        self.takers -= u64::from(self.end(place) == End::Maybe);
        let (graph, mut arrivals) = (self.graph, Vec::new());
        for next in graph.near(place).iter().copied().chain(graph.places().nth(place as usize + 1))
        {
            if let (Err(index), true) = (self.find(next), next > place) {
                self.members.insert(index, next);
                arrivals.push(next);
            }
        }
        let mut bits: Vec<u64> = arrivals.into_iter().filter_map(|next| self.bit(next)).collect();
        bits.sort_unstable();
        bits
    }

    pub(super) fn outlook(&self) -> Outlook {
        let beside = self.members.iter().flat_map(|&own| self.graph.near(own));
        let mut watched: Vec<Place> =
            beside.chain(&self.members).copied().filter(|&own| own >= self.finished).collect();
        watched.sort_unstable();
        watched.dedup();
        let has_hub = !self.ends.is_empty();
        let every =
            self.members.iter().filter_map(|&own| self.bit(own)).sum::<u64>() + u64::from(has_hub);
        let has_all = self.finished as usize + self.members.len() == self.graph.squares.len();
        Outlook {
            needs: watched.into_iter().filter_map(|place| self.need(place)).collect(),
            hub: has_hub.then(|| HubRoom {
                free: 2 - self.anchors,
                takers: self.takers.min(2),
                colours: self.colours(),
            }),
            finished: has_all.then_some(Profile(2 * every)),
        }
    }

    fn colours(&self) -> Option<Colours> {
        let digits = [Colour::Even, Colour::Odd].map(|colour| {
            let own = self.members.iter().filter(|&&own| self.graph.colour(own) == Some(colour));
            own.filter_map(|&own| self.bit(own)).sum()
        });
        self.graph.colour(0).map(|_| Colours { digits, surplus: self.surplus })
    }

    fn need(&self, place: Place) -> Option<Need> {
        let (mut near, mut beyond) = (0, u64::from(self.end(place) == End::Always));
        for &next in self.graph.near(place).iter().filter(|&&next| next >= self.finished) {
            match self.bit(next) {
                Some(bit) => near |= bit,
                None => beyond += 1,
            }
        }
        (beyond < 2).then(|| Need { own: self.bit(place).unwrap_or(0), near, beyond })
    }
}

fn sign(graph: &Graph, place: Place) -> i64 {
    graph.colour(place).map_or(0, |colour| if colour == Colour::Even { 1 } else { -1 })
}
