//! *Shares.* A tour shares out the open links so that each vertex gets just what it needs. A link
//! that is in no such sharing is barred, and one that is in all of them is taken.
//!
//! With two colours this is a matching between them. Without, each vertex gets two sides, and each
//! link joins either side of one vertex to the other side of the other. A tour uses both copies, so
//! the rule still loses none.

use super::net::{Conflict, Link, Net, Status};
use crate::engine::course::NONE;
use crate::graph::Vertex;

/// One side of a vertex. Links lead from side 0 to side 1 until they are used, and then back.
type Side = (Vertex, usize);

/// Marks a side whose strong component is known.
const PLACED: u32 = u32::MAX;

pub(super) struct Matching {
    /// The sides that take part.
    sides: Vec<Side>,
    /// Whether each copy of a link is used. The first has its lesser vertex on side 0.
    is_used: Vec<[bool; 2]>,
    lacks: Vec<[u32; 2]>,
    /// How each side was reached, in a search for a trail.
    came_by: Vec<[Option<(Link, Vertex)>; 2]>,
    /// When each side was met in the search for strong components, from 1; and its component.
    times: Vec<[u32; 2]>,
    components: Vec<[u32; 2]>,
    /// The links looked at since [`Self::take_steps`].
    steps: usize,
}

/// Which copy of its link leads from a side to the vertex `to`.
fn copy((vertex, side): Side, to: Vertex) -> usize {
    side ^ usize::from(vertex > to)
}

impl Matching {
    pub(super) fn new(net: &Net) -> Self {
        let vertices = Vertex::all(net.len());
        let sides = match colours(net) {
            Some(colours) => vertices.zip(colours).collect(),
            None => vertices.flat_map(|vertex| [(vertex, 0), (vertex, 1)]).collect(),
        };
        let (is_used, zeros) = (vec![[false; 2]; net.links().len()], vec![[0; 2]; net.len()]);
        let came_by = vec![[None; 2]; net.len()];
        Self {
            sides,
            is_used,
            lacks: zeros.clone(),
            came_by,
            times: zeros.clone(),
            components: zeros,
            steps: 0,
        }
    }

    /// Starts the next sharing from these links.
    pub(super) fn suggest(&mut self, net: &Net, is_used: impl Fn(Link) -> bool) {
        net.links().for_each(|link| self.is_used[link] = [is_used(link); 2]);
    }

    /// Whether the last sharing uses `link`.
    pub(super) fn uses(&self, link: Link) -> bool {
        self.is_used[link] != [false; 2]
    }

    pub(super) fn take_steps(&mut self) -> usize {
        std::mem::take(&mut self.steps)
    }

    /// Applies the rule to a settled net.
    pub(super) fn prune(&mut self, net: &mut Net) -> Result<(), Conflict> {
        self.steps += 3 * net.links().len();
        let active: Vec<Side> =
            self.sides.iter().copied().filter(|side| net.need(side.0) > 0).collect();
        self.mend(net, &active)?;
        self.find_components(net, &active);
        // A link can change between sharings only along a cycle, so within a strong component.
        let mut fixed: Vec<(Link, bool)> = Vec::new();
        for &(vertex, side) in active.iter().filter(|side| side.1 == 0) {
            let is_across =
                |&(_, to): &(Link, Vertex)| self.components[vertex][0] != self.components[to][1];
            let across = net.open_arms(vertex).filter(is_across);
            fixed.extend(
                across.map(|(link, to)| (link, self.is_used[link][copy((vertex, side), to)])),
            );
        }
        for (link, is_used) in fixed {
            match (net.status(link), is_used) {
                (Status::Open, false) => net.bar(link),
                (Status::Open | Status::Barred, true) => net.take(link)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Keeps what still fits of the last sharing, and completes it.
    fn mend(&mut self, net: &Net, active: &[Side]) -> Result<(), Conflict> {
        active.iter().for_each(|&(vertex, side)| self.lacks[vertex][side] = net.need(vertex));
        for &(vertex, _) in active.iter().filter(|side| side.1 == 0) {
            for (link, to) in net.open_arms(vertex) {
                let is_used = &mut self.is_used[link][copy((vertex, 0), to)];
                *is_used &= self.lacks[vertex][0] > 0 && self.lacks[to][1] > 0;
                self.lacks[vertex][0] -= u32::from(*is_used);
                self.lacks[to][1] -= u32::from(*is_used);
            }
        }
        for &root in active {
            while self.lacks[root.0][root.1] > 0 {
                self.augment(net, root)?;
            }
        }
        Ok(())
    }

    /// Gives `root` one more link, along the shortest trail to another side that lacks one.
    fn augment(&mut self, net: &Net, root: Side) -> Result<(), Conflict> {
        let (mut queue, mut done, mut goal) = (vec![root], 0, None);
        self.came_by[root.0][root.1] = net.arms(root.0).first().map(|&(link, _)| (link, NONE));
        while let (Some(&(vertex, side)), None) = (queue.get(done), goal) {
            done += 1;
            self.steps += net.arms(vertex).len();
            for (link, to) in net.open_arms(vertex) {
                let alternates = self.is_used[link][copy((vertex, side), to)] == (side != root.1);
                if alternates && self.came_by[to][1 - side].is_none() {
                    self.came_by[to][1 - side] = Some((link, vertex));
                    queue.push((to, 1 - side));
                    if side == root.1 && self.lacks[to][1 - side] > 0 {
                        goal = Some((to, 1 - side));
                        break;
                    }
                }
            }
        }
        if let Some(mut at) = goal {
            [root, at].into_iter().for_each(|(vertex, side)| self.lacks[vertex][side] -= 1);
            while let Some((link, from)) = self.came_by[at.0][at.1].filter(|_| at != root) {
                self.is_used[link][copy(at, from)] ^= true;
                at = (from, 1 - at.1);
            }
        }
        queue.into_iter().for_each(|(vertex, side)| self.came_by[vertex][side] = None);
        goal.map(drop).ok_or(Conflict(root.0))
    }

    /// Tarjan's search, with a stack of its own.
    fn find_components(&mut self, net: &Net, active: &[Side]) {
        active.iter().for_each(|&(vertex, side)| self.times[vertex][side] = 0);
        // Each side on the way down, its next arm, and the earliest time that it leads back to.
        let (mut way, mut unplaced, mut time) = (Vec::<(Side, usize, u32)>::new(), Vec::new(), 0);
        for &root in active {
            let mut fresh = Some(root).filter(|&(vertex, side)| self.times[vertex][side] == 0);
            loop {
                if let Some((vertex, side)) = fresh.take() {
                    time += 1;
                    self.times[vertex][side] = time;
                    way.push(((vertex, side), 0, time));
                    unplaced.push((vertex, side));
                }
                let Some(((vertex, side), arm, earliest)) = way.last_mut() else { break };
                let (vertex, side) = (*vertex, *side);
                while let (Some(&(link, to)), None) = (net.arms(vertex).get(*arm), fresh) {
                    *arm += 1;
                    if net.status(link) == Status::Open
                        && self.is_used[link][copy((vertex, side), to)] == (side == 1)
                    {
                        match self.times[to][1 - side] {
                            0 => fresh = Some((to, 1 - side)),
                            met => *earliest = met.min(*earliest),
                        }
                    }
                }
                if fresh.is_none() {
                    let earliest = *earliest;
                    way.pop();
                    if let Some((_, _, parents_earliest)) = way.last_mut() {
                        *parents_earliest = earliest.min(*parents_earliest);
                    }
                    if earliest == self.times[vertex][side] {
                        self.place((vertex, side), &mut unplaced);
                    }
                }
            }
        }
    }

    /// Makes a component of `first` and the sides met after it.
    fn place(&mut self, first: Side, unplaced: &mut Vec<Side>) {
        let component = self.times[first.0][first.1];
        while let Some((vertex, side)) = unplaced.pop() {
            (self.times[vertex][side], self.components[vertex][side]) = (PLACED, component);
            if (vertex, side) == first {
                break;
            }
        }
    }
}

/// A side for each vertex such that every link joins the two, if there is one.
fn colours(net: &Net) -> Option<Vec<usize>> {
    let mut colours: Vec<Option<usize>> = vec![None; net.len()];
    for root in Vertex::all(net.len()) {
        let mut stack = Vec::from_iter(colours[root].is_none().then_some((root, 0)));
        while let Some((vertex, colour)) = stack.pop() {
            match colours[vertex].replace(colour) {
                None => stack.extend(net.arms(vertex).iter().map(|&(_, to)| (to, 1 - colour))),
                Some(known) if known != colour => return None,
                Some(_) => {}
            }
        }
    }
    colours.into_iter().collect()
}
