//! Alternating trails: those whose steps are in turn missing from a cover and in it.
//!
//! Swapping the two kinds along a trail leaves each node on the way with as many links as it had.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::cover::Cover;
use crate::engine::course::{Course, NONE, Node};
use crate::engine::meter::Meter;
use crate::run::watch::Stopped;

/// How often a search is made again because its trail took one link twice.
const MOST_RETRIES: usize = 16;

/// What the next step does to a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    Gain,
    Lose,
}

/// Where a trail begins and ends, and which way to try first.
pub(super) trait Quest {
    /// The first node, and its turn.
    fn root(&self) -> (Node, Turn);

    /// Whether the trail may stop on `node`, whose turn would be `turn`.
    fn is_goal(&self, node: Node, turn: Turn) -> bool;

    /// The rank of a node reached from one of rank `before`. The lowest is followed first.
    fn rank(&mut self, node: Node, before: u32) -> u32;
}

pub(super) enum Outcome {
    /// The trail's nodes, from the root.
    Found(Vec<Node>),
    /// There is no such trail.
    Nothing,
    GaveUp,
}

/// The working memory of the searches, which each leaves clean.
pub(super) struct Scout {
    /// For each node and turn, the node before it.
    came_from: Vec<[Node; 2]>,
    seen: Vec<Node>,
    queue: BinaryHeap<Reverse<(u32, Node)>>,
    /// Steps that may not be taken, each in one direction.
    barred: Vec<[Node; 2]>,
}

impl Scout {
    pub(super) fn new(nodes: usize) -> Self {
        let came_from = vec![[NONE; 2]; nodes];
        Self { came_from, seen: Vec::new(), queue: BinaryHeap::new(), barred: Vec::new() }
    }

    /// Looks for a trail among the first `limit` nodes met. Without two colours, the way found
    /// may come back along a link. That step is then barred, and a failure proves nothing.
    pub(super) fn search(
        &mut self,
        course: &Course,
        cover: &Cover,
        quest: &mut impl Quest,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Outcome, Stopped> {
        self.barred.clear();
        while self.barred.len() < MOST_RETRIES {
            let outcome = self.explore(course, cover, quest, limit, meter);
            self.seen.drain(..).for_each(|node| self.came_from[node] = [NONE; 2]);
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
        quest: &mut impl Quest,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Outcome, Stopped> {
        let (root, turn) = quest.root();
        self.reach(root, turn, root);
        if turn == Turn::Gain {
            self.queue.push(Reverse((0, root)));
        } else if let Some(trail) = self.lose(cover, quest, root, 0) {
            return Ok(Outcome::Found(trail));
        }
        while let Some(Reverse((rank, node))) = self.queue.pop() {
            for next in course.neighbours(node) {
                meter.add(4)?;
                if self.seen.len() > limit {
                    return Ok(Outcome::GaveUp);
                } else if cover.has_link(node, next) || !self.reach(next, Turn::Lose, node) {
                    continue;
                } else if quest.is_goal(next, Turn::Lose) {
                    return Ok(Outcome::Found(self.trail(next, Turn::Lose)));
                } else if let Some(trail) = self.lose(cover, quest, next, rank) {
                    return Ok(Outcome::Found(trail));
                }
            }
        }
        Ok(Outcome::Nothing)
    }

    /// Follows the links of `node`, and gives the trail if one leads to a goal.
    fn lose(
        &mut self,
        cover: &Cover,
        quest: &mut impl Quest,
        node: Node,
        rank: u32,
    ) -> Option<Vec<Node>> {
        for next in cover.partners(node) {
            if self.reach(next, Turn::Gain, node) {
                if quest.is_goal(next, Turn::Gain) {
                    return Some(self.trail(next, Turn::Gain));
                }
                // A trail that moves an end ranks no lower than its terminal.
                let least = if node.is_terminal() { quest.rank(node, rank) } else { 0 };
                self.queue.push(Reverse((least.max(quest.rank(next, rank)), next)));
            }
        }
        None
    }

    /// Notes a step, unless it is barred or leads nowhere new.
    fn reach(&mut self, node: Node, turn: Turn, from: Node) -> bool {
        let is_new =
            self.came_from[node][turn as usize] == NONE && !self.barred.contains(&[from, node]);
        if is_new {
            self.came_from[node][turn as usize] = from;
            self.seen.push(node);
        }
        is_new
    }

    fn trail(&self, last: Node, turn: Turn) -> Vec<Node> {
        let back = |&(node, turn): &(Node, usize)| {
            Some((self.came_from[node][turn], 1 - turn)).filter(|&(before, _)| before != node)
        };
        let steps = std::iter::successors(Some((last, turn as usize)), back);
        let mut trail: Vec<Node> = steps.map(|(node, _)| node).collect();
        trail.reverse();
        trail
    }
}

/// The first step that goes back along an earlier one.
fn repeated_step(trail: &[Node]) -> Option<[Node; 2]> {
    let mut taken = FxHashSet::default();
    let mut steps = trail.windows(2).map(|step| [step[0], step[1]]);
    steps.find(|&[from, to]| !taken.insert([from.min(to), from.max(to)]))
}

/// The links that a trail gains and those that it loses, if its first step is a gain.
pub(super) fn gains_and_losses(trail: &[Node]) -> [Vec<[Node; 2]>; 2] {
    [0, 1].map(|first| trail[first..].chunks_exact(2).map(|step| [step[0], step[1]]).collect())
}
