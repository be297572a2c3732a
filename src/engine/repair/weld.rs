//! Welding the loops that no simple swap joins.
//!
//! A move from one loop to another is linked, and the shortest alternating trail that closes it
//! restores the cover. The change is kept unless it makes more loops, so a stubborn loop wanders
//! until it finds a place to join.

use std::collections::VecDeque;

use super::cover::Cover;
use super::rings::Rings;
use super::trail::{Aim, Outcome, TrailFinder, gains_and_losses};
use crate::engine::course::{Course, is_terminal};
use crate::engine::meter::Meter;
use crate::graph::Vertex;
use crate::run::dice::Dice;
use crate::run::watch::Stopped;

/// The vertices that the search for a trail may meet. Every second search may meet twice as many,
/// every fourth four times, and so on.
const REACH: usize = 128;

/// One change in this many is kept though it adds a loop, to get out of a blind alley.
const SETBACK_ODDS: usize = 24;

/// The steps that one look at the loops counts for.
const RING_STEPS: usize = 16;

pub(super) struct Welder<'a> {
    course: &'a Course<'a>,
    cover: &'a mut Cover,
    rings: Rings,
    /// Squares that may be a move from another loop, each once.
    border: VecDeque<Vertex>,
    is_queued: Vec<bool>,
}

impl<'a> Welder<'a> {
    pub(super) fn new(course: &'a Course<'a>, cover: &'a mut Cover, border: Vec<Vertex>) -> Self {
        let (rings, is_queued) = (Rings::new(cover), vec![false; course.len()]);
        let mut welder = Self { course, cover, rings, border: VecDeque::new(), is_queued };
        border.into_iter().for_each(|vertex| welder.enqueue(vertex));
        welder
    }

    /// Welds until one loop is left, or `patience` steps pass without a gain. Says which.
    pub(super) fn run(
        &mut self,
        patience: u64,
        finder: &mut TrailFinder,
        dice: &mut Dice,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        let (mut fewest, mut deadline, mut tries) = (usize::MAX, 0, 0_u32);
        while self.rings.count() > 1 {
            if self.rings.count() < fewest {
                (fewest, deadline) = (self.rings.count(), meter.steps() + patience);
            } else if meter.steps() > deadline {
                return Ok(false);
            }
            let Some(vertex) = self.border.pop_front() else {
                self.course.squares().for_each(|vertex| self.enqueue(vertex));
                continue;
            };
            self.is_queued[vertex] = false;
            let foreigners = self.foreigners(vertex);
            meter.add(RING_STEPS * (1 + self.course.moves(vertex).len()))?;
            if foreigners.is_empty() {
                continue;
            }
            self.enqueue(vertex);
            tries = tries.wrapping_add(1);
            let limit = REACH << tries.trailing_zeros().min(16);
            let root = foreigners[dice.below(foreigners.len())];
            // Steps have random lengths, so that a second try finds another trail.
            let rank = |_, before: u32| before + 2 + dice.below(8) as u32;
            let mut aim = Aim { root, home: Some(vertex), rank };
            if let Outcome::Found(trail) =
                finder.search(self.course, self.cover, &mut aim, limit, meter)?
            {
                meter.add(4 * RING_STEPS * trail.len())?;
                self.try_trail(&[&[vertex], &trail[..]].concat(), dice);
            }
        }
        Ok(true)
    }

    /// Squares where loops still meet, those of the smallest loops first.
    pub(super) fn into_snags(mut self) -> Vec<Vertex> {
        let mut snags = Vec::from(std::mem::take(&mut self.border));
        snags.retain(|&vertex| !self.foreigners(vertex).is_empty());
        snags.sort_by_cached_key(|&vertex| self.rings.size_at(vertex));
        snags
    }

    fn enqueue(&mut self, vertex: Vertex) {
        if !is_terminal(vertex) && !std::mem::replace(&mut self.is_queued[vertex], true) {
            self.border.push_back(vertex);
        }
    }

    /// The squares a move from `vertex` on other loops. If there are any, a terminal on another
    /// loop is one more.
    fn foreigners(&mut self, vertex: Vertex) -> Vec<Vertex> {
        let mut foreigners = Vec::new();
        for next in self.course.neighbours(vertex) {
            let counts = !is_terminal(next) || !foreigners.is_empty();
            if counts && !self.cover.has_link(vertex, next) && !self.rings.are_joined(vertex, next)
            {
                foreigners.push(next);
            }
        }
        foreigners
    }

    /// Swaps the links along a closed trail, and swaps them back if that makes more loops.
    fn try_trail(&mut self, trail: &[Vertex], dice: &mut Dice) {
        let (before, [gains, losses]) = (self.rings.count(), gains_and_losses(trail));
        // The search did not know of the first link, and may have gained it again.
        if gains[1..].iter().any(|gain| gain.iter().all(|vertex| gains[0].contains(vertex))) {
            return;
        }
        self.exchange(&losses, &gains);
        if self.rings.count() > before + usize::from(dice.below(SETBACK_ODDS) == 0) {
            self.exchange(&gains, &losses);
        } else {
            trail.iter().for_each(|&vertex| self.enqueue(vertex));
        }
    }

    fn exchange(&mut self, old: &[[Vertex; 2]], new: &[[Vertex; 2]]) {
        for &[one, other] in old {
            self.cover.unlink(one, other);
            self.rings.unlink(one, other);
        }
        for &[one, other] in new {
            self.cover.link(one, other);
            self.rings.link(one, other);
        }
    }
}
