//! The squares that are not finished but may have a link, as a sweep goes on.

use super::outlook::{Colours, HubRoom, Need, Outlook};
use super::profile::Profile;
use crate::board::{Colour, Colouring};
use crate::graph::{Graph, Vertex};

/// Whether a square is linked to the hub, which makes it an end of the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum End {
    Never,
    Maybe,
    Always,
}

/// The neighbours of the finished squares, and the square to be finished next.
pub(super) struct Frontier<'a> {
    graph: &'a Graph,
    /// The sizes of the boards that are counted on the way, in order.
    heads: &'a [usize],
    /// None if there are such boards, since each has its own surplus.
    colouring: Option<Colouring>,
    /// Empty if there is no hub.
    ends: Vec<End>,
    /// The links between members that were taken or left already, each way round.
    offered: Vec<[Vertex; 2]>,
    /// From the lowest digit up, which is from the last square to the first.
    members: Vec<Vertex>,
    finished: usize,
    /// Of the squares that are not finished, how many are always an end, and how many may be.
    anchors: u64,
    takers: u64,
    /// How many more of them are even than odd.
    surplus: i64,
}

impl<'a> Frontier<'a> {
    pub(super) fn new(graph: &'a Graph, ends: &[End], heads: &'a [usize]) -> Self {
        let count = |end: End| ends.iter().filter(|&&own| own == end).count() as u64;
        let mut frontier = Self {
            graph,
            heads,
            colouring: Colouring::of(graph.board()).filter(|_| heads.is_empty()),
            ends: ends.to_vec(),
            offered: Vec::new(),
            members: vec![Vertex::new(0)],
            finished: 0,
            anchors: count(End::Always),
            takers: count(End::Maybe),
            surplus: 0,
        };
        frontier.surplus = graph.vertices().map(|vertex| frontier.sign(vertex)).sum();
        frontier
    }

    /// A square's colour, if every move changes it.
    fn colour(&self, vertex: Vertex) -> Option<Colour> {
        Some(self.colouring.as_ref()?.colour(self.graph.square(vertex)))
    }

    fn sign(&self, vertex: Vertex) -> i64 {
        self.colour(vertex).map_or(0, |colour| if colour == Colour::Even { 1 } else { -1 })
    }

    pub(super) fn end(&self, vertex: Vertex) -> End {
        self.ends.get(vertex.index()).copied().unwrap_or(End::Never)
    }

    /// The shift of the member at this index. The hub has the digit below them all.
    fn shift(&self, index: usize) -> u32 {
        2 * (index as u32 + u32::from(!self.ends.is_empty()))
    }

    /// The shift of the square to be finished next.
    pub(super) fn top(&self) -> u32 {
        self.shift(self.members.len() - 1)
    }

    /// Whether it would have no more than the `most` digits with some more squares.
    pub(super) fn has_room(&self, others: impl Iterator<Item = Vertex>, most: usize) -> bool {
        let others = others.filter(|&own| own.index() >= self.finished && self.find(own).is_err());
        self.shift(self.members.len() + others.count()) as usize <= 2 * most
    }

    /// The low bits of the members among so many first squares, and that of the hub.
    fn bits_within(&self, squares: usize) -> u64 {
        let own = self.members.iter().filter(|own| own.index() < squares);
        own.filter_map(|&own| self.bit(own)).sum::<u64>() + u64::from(!self.ends.is_empty())
    }

    /// The boards that are not left behind yet, but for the whole.
    fn heads(&self) -> &[usize] {
        &self.heads[self.heads.partition_point(|&squares| squares < self.finished)..]
    }

    /// The least profile that is not the cycle of a board that has just ended.
    pub(super) fn least(&self) -> Profile {
        let has_ended = self.heads().first() == Some(&self.finished);
        Profile(if has_ended { 2 * self.bits_within(0) + 1 } else { 0 })
    }

    fn find(&self, vertex: Vertex) -> Result<usize, usize> {
        self.members.binary_search_by(|own| vertex.cmp(own))
    }

    /// The low bit of a square's digit, if it is a member.
    pub(super) fn bit(&self, vertex: Vertex) -> Option<u64> {
        self.find(vertex).ok().map(|index| 1 << self.shift(index))
    }

    /// The bits of the members among `others` to which a square must be linked.
    pub(super) fn used(&self, vertex: Vertex, others: impl Iterator<Item = Vertex>) -> u64 {
        others.filter(|&other| self.graph.uses(vertex, other)).filter_map(|own| self.bit(own)).sum()
    }

    /// Finishes the next square, and gives the bits of those that join, from the lowest.
    pub(super) fn pass(&mut self, vertex: Vertex) -> Vec<u64> {
        self.members.pop();
        self.finished += 1;
        self.surplus -= self.sign(vertex);
        self.offer(vertex, vertex);
        let later = self.graph.neighbours(vertex).filter(|&next| next > vertex);
        let next = (self.finished < self.graph.len()).then(|| Vertex::new(self.finished));
        self.admit(later.chain(next))
    }

    /// Notes that a square has taken or left its link to another, or if that is itself, to the hub.
    pub(super) fn offer(&mut self, vertex: Vertex, other: Vertex) {
        if other != vertex {
            self.offered.extend([[vertex, other], [other, vertex]]);
        } else if let Some(end) = self.ends.get_mut(vertex.index()) {
            self.anchors -= u64::from(*end == End::Always);
            self.takers -= u64::from(*end == End::Maybe);
            *end = End::Never;
        }
    }

    /// Makes members of some squares, and gives the bits of those that were none, from the lowest.
    pub(super) fn admit(&mut self, vertices: impl Iterator<Item = Vertex>) -> Vec<u64> {
        let mut arrivals = Vec::new();
        for next in vertices {
            if let Err(index) = self.find(next) {
                self.members.insert(index, next);
                arrivals.push(next);
            }
        }
        let mut bits: Vec<u64> = arrivals.into_iter().filter_map(|next| self.bit(next)).collect();
        bits.sort_unstable();
        bits
    }

    pub(super) fn outlook(&self) -> Outlook {
        let beside = self.members.iter().flat_map(|&own| self.graph.neighbours(own));
        let mut watched: Vec<Vertex> = beside
            .chain(self.members.iter().copied())
            .filter(|own| own.index() >= self.finished)
            .collect();
        watched.sort_unstable();
        watched.dedup();
        let has_hub = !self.ends.is_empty();
        let members =
            |squares: usize| self.members.iter().filter(|own| own.index() < squares).count();
        let boards = self.heads().iter().copied().chain([self.graph.len()]);
        let ending = boards.take_while(|&squares| self.finished + members(squares) == squares);
        Outlook {
            needs: watched.into_iter().filter_map(|vertex| self.need(vertex)).collect(),
            hub: has_hub.then(|| HubRoom {
                free: 2 - self.anchors,
                takers: self.takers.min(2),
                colours: self.colours(),
            }),
            finished: ending.map(|squares| Profile(2 * self.bits_within(squares))).collect(),
        }
    }

    fn colours(&self) -> Option<Colours> {
        let digits = [Colour::Even, Colour::Odd].map(|colour| {
            let own = self.members.iter().filter(|&&own| self.colour(own) == Some(colour));
            own.filter_map(|&own| self.bit(own)).sum()
        });
        self.colouring.as_ref().map(|_| Colours { digits, surplus: self.surplus })
    }

    fn need(&self, vertex: Vertex) -> Option<Need> {
        let (mut near, mut beyond) = (0, u64::from(self.end(vertex) == End::Always));
        let left = self.graph.neighbours(vertex).filter(|next| next.index() >= self.finished);
        for next in left.filter(|&next| !self.offered.contains(&[vertex, next])) {
            match self.bit(next) {
                Some(bit) => near |= bit,
                None => beyond += 1,
            }
        }
        let shorter = self.heads().iter().take_while(|&&squares| squares <= vertex.index());
        let proof = || !shorter.last().map_or(0, |&squares| 3 * self.bits_within(squares));
        (beyond < 2).then(|| Need {
            own: self.bit(vertex).unwrap_or(0),
            near,
            beyond,
            proof: proof(),
        })
    }
}
