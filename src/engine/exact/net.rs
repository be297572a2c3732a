//! The links of a graph, each open, taken or barred, and what follows from each decision.
//!
//! - *Full.* A node with two links takes no more.
//! - *No spare.* A node with only as many open links as it needs takes them all.
//! - *Short circuit.* The link between the two ends of a fragment would close a loop, so it is
//!   barred unless it is the last.

use std::ops::{Index, IndexMut};

use crate::engine::course::{Course, HEAD, Node, TAIL};

/// A link that a tour might take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link(u32);

impl<T> Index<Link> for Vec<T> {
    type Output = T;

    fn index(&self, link: Link) -> &T {
        &self[link.0 as usize]
    }
}

impl<T> IndexMut<Link> for Vec<T> {
    fn index_mut(&mut self, link: Link) -> &mut T {
        &mut self[link.0 as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Open,
    Taken,
    Barred,
}

/// The decisions so far leave no tour. It showed at this node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conflict(pub(super) Node);

#[derive(Clone, Copy)]
struct Tally {
    open: u32,
    /// How many more links the node has room for.
    room: u32,
    /// The other end of its fragment, or itself if it is bare.
    mate: Node,
    /// Whether it has other links, outside the net, so that it need not fill its room here.
    is_rim: bool,
}

pub(super) struct Net {
    ends: Vec<[Node; 2]>,
    statuses: Vec<Status>,
    tallies: Vec<Tally>,
    /// Each node's links and where they lead, from its place in `firsts` to the next node's.
    arms: Vec<(Link, Node)>,
    firsts: Vec<u32>,
    /// How many links a whole tour still lacks.
    lacking: usize,
    /// The links decided, in order, each with the far ends of the fragments that it joined.
    history: Vec<(Link, [Node; 2])>,
    unchecked: Vec<Node>,
}

impl Net {
    /// The net of a whole course.
    pub(super) fn whole(course: &Course) -> Self {
        let links = |node: Node| {
            course.neighbours(node).filter(move |&to| to < node).map(move |to| [to, node])
        };
        Self::new(
            course.graph.squares().flat_map(links).collect(),
            vec![false; course.len()],
            course.len(),
        )
    }

    /// A net of these links, in a course of `course_len` nodes.
    pub(super) fn new(ends: Vec<[Node; 2]>, is_rim: Vec<bool>, course_len: usize) -> Self {
        let bare = |node: Node| Tally { open: 0, room: 2, mate: node, is_rim: is_rim[node] };
        let mut tallies: Vec<Tally> = Node::all(is_rim.len()).map(bare).collect();
        for (terminal, mate) in [(HEAD, TAIL), (TAIL, HEAD)] {
            tallies[terminal] = Tally { room: 1, mate, ..tallies[terminal] };
        }
        ends.iter().flatten().for_each(|&node| tallies[node].open += 1);
        // Each node's place starts at the end of its arms, and comes down as they are filled in.
        let mut firsts: Vec<u32> = tallies.iter().map(|tally| tally.open).chain([0]).collect();
        (1..firsts.len()).for_each(|place| firsts[place] += firsts[place - 1]);
        let mut arms = vec![(Link(0), HEAD); 2 * ends.len()];
        for (link, &[one, other]) in (0..).map(Link).zip(&ends) {
            for (from, to) in [(one, other), (other, one)] {
                firsts[from] -= 1;
                arms[firsts[from] as usize] = (link, to);
            }
        }
        let (statuses, unchecked) =
            (vec![Status::Open; ends.len()], Node::all(tallies.len()).collect());
        Self {
            ends,
            statuses,
            tallies,
            arms,
            firsts,
            lacking: course_len - 1,
            history: Vec::new(),
            unchecked,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.tallies.len()
    }

    pub(super) fn links(&self) -> impl ExactSizeIterator<Item = Link> + use<> {
        (0..self.ends.len() as u32).map(Link)
    }

    pub(super) fn ends(&self, link: Link) -> [Node; 2] {
        self.ends[link]
    }

    pub(super) fn status(&self, link: Link) -> Status {
        self.statuses[link]
    }

    /// All the links of `node`, whatever their status, and where they lead.
    #[inline]
    pub(super) fn arms(&self, node: Node) -> &[(Link, Node)] {
        &self.arms[self.firsts[node] as usize..self.firsts[node.next()] as usize]
    }

    pub(super) fn open_arms(&self, node: Node) -> impl Iterator<Item = (Link, Node)> + '_ {
        self.arms(node).iter().copied().filter(|&(link, _)| self.statuses[link] == Status::Open)
    }

    /// The links of `node` that are not barred.
    pub(super) fn live_arms(&self, node: Node) -> impl Iterator<Item = (Link, Node)> + '_ {
        self.arms(node).iter().copied().filter(|&(link, _)| self.statuses[link] != Status::Barred)
    }

    /// How many open links `node` has.
    pub(super) fn open(&self, node: Node) -> u32 {
        self.tallies[node].open
    }

    /// How many more links `node` must take.
    pub(super) fn need(&self, node: Node) -> u32 {
        if self.tallies[node].is_rim { 0 } else { self.tallies[node].room }
    }

    /// The number of links decided: a point to [`Self::rewind`] to.
    pub(super) fn decided(&self) -> usize {
        self.history.len()
    }

    /// Opens again all but the first `decided` links.
    pub(super) fn rewind(&mut self, decided: usize) {
        self.unchecked.clear();
        for (link, mates) in self.history.drain(decided..).rev() {
            let was_taken =
                std::mem::replace(&mut self.statuses[link], Status::Open) == Status::Taken;
            self.lacking += usize::from(was_taken);
            for (node, mate) in self.ends[link].into_iter().zip(mates) {
                self.tallies[node].open += 1;
                if was_taken {
                    self.tallies[node].room += 1;
                    self.tallies[mate].mate = node;
                }
            }
        }
    }

    /// Bars an open link.
    pub(super) fn bar(&mut self, link: Link) {
        self.decide(link, Status::Barred);
    }

    /// Takes a link that is not taken yet.
    pub(super) fn take(&mut self, link: Link) -> Result<(), Conflict> {
        let [one, other] = self.ends[link];
        let (near, far) = (self.tallies[one].mate, self.tallies[other].mate);
        if let Some(full) = [one, other].into_iter().find(|&node| self.tallies[node].room == 0) {
            return Err(Conflict(full));
        } else if self.statuses[link] == Status::Barred || near == other && self.lacking > 1 {
            return Err(Conflict(other));
        }
        self.decide(link, Status::Taken);
        self.lacking -= 1;
        [one, other].into_iter().for_each(|node| self.tallies[node].room -= 1);
        (self.tallies[near].mate, self.tallies[far].mate) = (far, near);
        // A terminal is the lesser node, and may have very many links.
        let circuit = self.open_arms(near.max(far)).find(|&(_, to)| to == near.min(far));
        if let Some((circuit, _)) = circuit.filter(|_| self.lacking > 1) {
            self.bar(circuit);
        }
        Ok(())
    }

    fn decide(&mut self, link: Link, status: Status) {
        debug_assert_eq!(self.statuses[link], Status::Open);
        self.statuses[link] = status;
        self.history.push((link, self.ends[link].map(|node| self.tallies[node].mate)));
        for node in self.ends[link] {
            self.tallies[node].open -= 1;
            self.unchecked.push(node);
        }
    }

    /// Draws every conclusion of the three rules.
    pub(super) fn settle(&mut self) -> Result<(), Conflict> {
        while let Some(node) = self.unchecked.pop() {
            let (Tally { open, room, .. }, need) = (self.tallies[node], self.need(node));
            if open < need {
                return Err(Conflict(node));
            } else if open == 0 || room > 0 && open > need {
                continue;
            }
            for place in 0..self.arms(node).len() {
                match self.arms(node)[place].0 {
                    link if self.statuses[link] != Status::Open => {}
                    link if room == 0 => self.bar(link),
                    link => self.take(link)?,
                }
            }
        }
        Ok(())
    }
}
