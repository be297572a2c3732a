//! The links of a graph, each open, taken or barred, and what follows from each decision.
//!
//! - *Full.* A vertex with two links takes no more.
//! - *No spare.* A vertex with only as many open links as it needs takes them all.
//! - *Short circuit.* The link between the two ends of a fragment would close a loop, so it is
//!   barred unless it is the last.

use std::ops::{Index, IndexMut};

use crate::engine::course::{Course, HEAD, TAIL};
use crate::graph::Vertex;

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

/// The decisions so far leave no tour. It showed at this vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conflict(pub(super) Vertex);

#[derive(Clone, Copy)]
struct Tally {
    open: u32,
    /// How many more links the vertex has room for.
    room: u32,
    /// The other end of its fragment, or itself if it is bare.
    mate: Vertex,
    /// Whether it has other links, outside the net, so that it need not fill its room here.
    is_rim: bool,
}

pub(super) struct Net {
    ends: Vec<[Vertex; 2]>,
    statuses: Vec<Status>,
    tallies: Vec<Tally>,
    /// Each vertex's links and where they lead, from its place in `firsts` to the next vertex's.
    arms: Vec<(Link, Vertex)>,
    firsts: Vec<u32>,
    /// How many links a whole tour still lacks.
    lacking: usize,
    /// The links decided, in order, each with the far ends of the fragments that it joined.
    history: Vec<(Link, [Vertex; 2])>,
    unchecked: Vec<Vertex>,
}

impl Net {
    /// The net of a whole course.
    pub(super) fn whole(course: &Course) -> Self {
        let links = |vertex: Vertex| {
            course.neighbours(vertex).filter(move |&to| to < vertex).map(move |to| [to, vertex])
        };
        Self::new(
            course.squares().flat_map(links).collect(),
            vec![false; course.len()],
            course.len(),
        )
    }

    /// A net of these links, in a course of `course_len` vertices.
    pub(super) fn new(ends: Vec<[Vertex; 2]>, is_rim: Vec<bool>, course_len: usize) -> Self {
        let bare =
            |vertex: Vertex| Tally { open: 0, room: 2, mate: vertex, is_rim: is_rim[vertex] };
        let mut tallies: Vec<Tally> = Vertex::all(is_rim.len()).map(bare).collect();
        for (terminal, mate) in [(HEAD, TAIL), (TAIL, HEAD)] {
            tallies[terminal] = Tally { room: 1, mate, ..tallies[terminal] };
        }
        ends.iter().flatten().for_each(|&vertex| tallies[vertex].open += 1);
        // Each vertex's place starts at the end of its arms, and comes down as they are filled in.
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
            (vec![Status::Open; ends.len()], Vertex::all(tallies.len()).collect());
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

    pub(super) fn ends(&self, link: Link) -> [Vertex; 2] {
        self.ends[link]
    }

    pub(super) fn status(&self, link: Link) -> Status {
        self.statuses[link]
    }

    /// All the links of `vertex`, whatever their status, and where they lead.
    #[inline]
    pub(super) fn arms(&self, vertex: Vertex) -> &[(Link, Vertex)] {
        &self.arms[self.firsts[vertex] as usize..self.firsts[vertex.index() + 1] as usize]
    }

    pub(super) fn open_arms(&self, vertex: Vertex) -> impl Iterator<Item = (Link, Vertex)> + '_ {
        self.arms(vertex).iter().copied().filter(|&(link, _)| self.statuses[link] == Status::Open)
    }

    /// The links of `vertex` that are not barred.
    pub(super) fn live_arms(&self, vertex: Vertex) -> impl Iterator<Item = (Link, Vertex)> + '_ {
        self.arms(vertex).iter().copied().filter(|&(link, _)| self.statuses[link] != Status::Barred)
    }

    /// How many open links `vertex` has.
    pub(super) fn open(&self, vertex: Vertex) -> u32 {
        self.tallies[vertex].open
    }

    /// How many more links `vertex` must take.
    pub(super) fn need(&self, vertex: Vertex) -> u32 {
        if self.tallies[vertex].is_rim { 0 } else { self.tallies[vertex].room }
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
            for (vertex, mate) in self.ends[link].into_iter().zip(mates) {
                self.tallies[vertex].open += 1;
                if was_taken {
                    self.tallies[vertex].room += 1;
                    self.tallies[mate].mate = vertex;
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
        if let Some(full) = [one, other].into_iter().find(|&vertex| self.tallies[vertex].room == 0)
        {
            return Err(Conflict(full));
        } else if self.statuses[link] == Status::Barred || near == other && self.lacking > 1 {
            return Err(Conflict(other));
        }
        self.decide(link, Status::Taken);
        self.lacking -= 1;
        [one, other].into_iter().for_each(|vertex| self.tallies[vertex].room -= 1);
        (self.tallies[near].mate, self.tallies[far].mate) = (far, near);
        // A terminal is the lesser vertex, and may have very many links.
        let circuit = self.open_arms(near.max(far)).find(|&(_, to)| to == near.min(far));
        if let Some((circuit, _)) = circuit.filter(|_| self.lacking > 1) {
            self.bar(circuit);
        }
        Ok(())
    }

    fn decide(&mut self, link: Link, status: Status) {
        debug_assert_eq!(self.statuses[link], Status::Open);
        self.statuses[link] = status;
        self.history.push((link, self.ends[link].map(|vertex| self.tallies[vertex].mate)));
        for vertex in self.ends[link] {
            self.tallies[vertex].open -= 1;
            self.unchecked.push(vertex);
        }
    }

    /// Draws every conclusion of the three rules.
    pub(super) fn settle(&mut self) -> Result<(), Conflict> {
        while let Some(vertex) = self.unchecked.pop() {
            let (Tally { open, room, .. }, need) = (self.tallies[vertex], self.need(vertex));
            if open < need {
                return Err(Conflict(vertex));
            } else if open == 0 || room > 0 && open > need {
                continue;
            }
            for place in 0..self.arms(vertex).len() {
                match self.arms(vertex)[place].0 {
                    link if self.statuses[link] != Status::Open => {}
                    link if room == 0 => self.bar(link),
                    link => self.take(link)?,
                }
            }
        }
        Ok(())
    }
}
