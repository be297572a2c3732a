//! Alternating trails: those whose steps are in turn missing from a cover and in it.
//!
//! Swapping the two kinds along a trail leaves each vertex on the way with as many links as it had.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::cover::Cover;
use crate::engine::course::{Course, NONE, is_terminal};
use crate::engine::meter::Meter;
use crate::graph::Vertex;
use crate::run::watch::Stopped;

/// How often a search is made again because its trail took one link twice.
const MOST_RETRIES: usize = 16;

/// What the next step does to a vertex.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Gain,
    Lose,
}

/// Where a trail begins and ends, and which way to try first.
pub(super) struct Aim<R> {
    pub(super) root: Vertex,
    /// The vertex from which the root has just gained a link, and to which the trail leads back.
    /// Without one the root lacks a link, and the trail leads to any other lack.
    pub(super) home: Option<Vertex>,
    /// The rank of a vertex, from that of the one before it. The lowest is followed first.
    pub(super) rank: R,
}

pub(super) enum Outcome {
    /// The trail's vertices, from the root.
    Found(Vec<Vertex>),
    /// There is no such trail.
    Nothing,
    GaveUp,
}

/// The working memory of the searches, which each leaves clean.
pub(super) struct TrailFinder {
    /// For each vertex and turn, the vertex before it.
    came_from: Vec<[Vertex; 2]>,
    seen: Vec<Vertex>,
    queue: BinaryHeap<Reverse<(u32, Vertex)>>,
    /// Steps that may not be taken, each in one direction.
    barred: Vec<[Vertex; 2]>,
}

impl TrailFinder {
    pub(super) fn new(vertices: usize) -> Self {
        let came_from = vec![[NONE; 2]; vertices];
        Self { came_from, seen: Vec::new(), queue: BinaryHeap::new(), barred: Vec::new() }
    }

    /// Looks for a trail among the first `limit` vertices met. Without two colours, the way found
    /// may come back along a link. That step is then barred, and a failure proves nothing.
    pub(super) fn search(
        &mut self,
        course: &Course,
        cover: &Cover,
        aim: &mut Aim<impl FnMut(Vertex, u32) -> u32>,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Outcome, Stopped> {
        self.barred.clear();
        while self.barred.len() < MOST_RETRIES {
            let outcome = self.explore(course, cover, aim, limit, meter);
            self.seen.drain(..).for_each(|vertex| self.came_from[vertex] = [NONE; 2]);
            self.queue.clear();
            match outcome? {
                Outcome::Found(trail) => match repeated_step(&trail) {
                    Some(step) => self.barred.push(step),
                    None => return Ok(Outcome::Found(trail)),
                },
                Outcome::Nothing if self.barred.is_empty() => return Ok(Outcome::Nothing),
                _ => break,
            }
        }
        Ok(Outcome::GaveUp)
    }

    fn explore(
        &mut self,
        course: &Course,
        cover: &Cover,
        aim: &mut Aim<impl FnMut(Vertex, u32) -> u32>,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Outcome, Stopped> {
        let (root, turn) = (aim.root, if aim.home.is_some() { Turn::Lose } else { Turn::Gain });
        self.reach(root, turn, root);
        if turn == Turn::Gain {
            self.queue.push(Reverse((0, root)));
        } else if let Some(trail) = self.lose(cover, aim, root, 0) {
            return Ok(Outcome::Found(trail));
        }
        while let Some(Reverse((rank, vertex))) = self.queue.pop() {
            for next in course.neighbours(vertex) {
                meter.add(4)?;
                if self.seen.len() > limit {
                    return Ok(Outcome::GaveUp);
                } else if cover.has_link(vertex, next) || !self.reach(next, Turn::Lose, vertex) {
                    continue;
                } else if turn == Turn::Gain && cover.lack(next) > usize::from(next == root) {
                    return Ok(Outcome::Found(self.trail(next, Turn::Lose)));
                } else if let Some(trail) = self.lose(cover, aim, next, rank) {
                    return Ok(Outcome::Found(trail));
                }
            }
        }
        Ok(Outcome::Nothing)
    }

    /// Follows the links of `vertex`, and gives the trail if one leads to a goal.
    fn lose(
        &mut self,
        cover: &Cover,
        aim: &mut Aim<impl FnMut(Vertex, u32) -> u32>,
        vertex: Vertex,
        rank: u32,
    ) -> Option<Vec<Vertex>> {
        for next in cover.partners(vertex) {
            if self.reach(next, Turn::Gain, vertex) {
                if aim.home == Some(next) {
                    return Some(self.trail(next, Turn::Gain));
                }
                // A trail that moves an end ranks no lower than its terminal.
                let least = if is_terminal(vertex) { (aim.rank)(vertex, rank) } else { 0 };
                self.queue.push(Reverse((least.max((aim.rank)(next, rank)), next)));
            }
        }
        None
    }

    /// Notes a step, unless it is barred or leads nowhere new.
    fn reach(&mut self, vertex: Vertex, turn: Turn, from: Vertex) -> bool {
        let is_new =
            self.came_from[vertex][turn as usize] == NONE && !self.barred.contains(&[from, vertex]);
        if is_new {
            self.came_from[vertex][turn as usize] = from;
            self.seen.push(vertex);
        }
        is_new
    }

    fn trail(&self, last: Vertex, turn: Turn) -> Vec<Vertex> {
        let back = |&(vertex, turn): &(Vertex, usize)| {
            Some((self.came_from[vertex][turn], 1 - turn)).filter(|&(before, _)| before != vertex)
        };
        let steps = std::iter::successors(Some((last, turn as usize)), back);
        let mut trail: Vec<Vertex> = steps.map(|(vertex, _)| vertex).collect();
        trail.reverse();
        trail
    }
}

/// The first step that goes back along an earlier one.
fn repeated_step(trail: &[Vertex]) -> Option<[Vertex; 2]> {
    let mut taken = FxHashSet::default();
    let mut steps = trail.windows(2).map(|step| [step[0], step[1]]);
    steps.find(|&[from, to]| !taken.insert([from.min(to), from.max(to)]))
}

/// The links that a trail gains and those that it loses, if its first step is a gain.
pub(super) fn gains_and_losses(trail: &[Vertex]) -> [Vec<[Vertex; 2]>; 2] {
    [0, 1].map(|first| trail[first..].chunks_exact(2).map(|step| [step[0], step[1]]).collect())
}
