//! A listing as rounds: batches of tours that the threads find together.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::classes::Classes;
use super::images::Images;
use super::prefixes::{Prefix, Prefixes};
use super::tails::{self, Level, Tail, Tails};
use crate::board::{Route, Square};
use crate::engine::position::Position;
use crate::engine::walk::Halves;
use crate::graph::lanes::Lanes;
use crate::graph::{Bitboard, Layout, Vertex};
use crate::question::Question;
use crate::run::watch::{Stopped, Watcher};

/// A round ends once it has this many tours. The first rounds are smaller, so that the first tours
/// come at once.
const ROUND: usize = 1 << 17;

/// A prefix counts as this many tours, so that a round of barren ones ends too.
const PREFIX_WEIGHT: usize = 16;

/// Hears a tour and, now and then, the share of the listing that came before it.
type Give<'a> = &'a mut dyn FnMut(&Route, Option<f64>) -> ControlFlow<()>;

/// Some prefixes in order, each with its tails.
type Round = Vec<(Prefix, Vec<Tail>)>;

pub(super) struct Rounds<'a> {
    layout: &'a Layout,
    prefixes: Mutex<Prefixes<'a>>,
    halves: Option<Halves>,
    lanes: Lanes,
    classes: Option<Classes>,
    images: Option<Images>,
}

/// Room to work in, kept from task to task, for lanes of either width.
#[derive(Clone, Default)]
struct Levels {
    narrow: Vec<Level<u32>>,
    wide: Vec<Level<u64>>,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        question: &'a Question,
        lanes: Lanes,
        classes: Option<Classes>,
    ) -> Self {
        let starts = layout.set(question.starts().filter(|&s| question.reason(s).is_none()));
        let is_wanted = |&start: &Vertex| classes.as_ref().is_none_or(|c| !c.rules_out(start));
        let starts = starts.into_iter().filter(is_wanted).collect();
        let (halves, images) = (Halves::new(layout), Images::new(layout));
        let prefixes = Mutex::new(Prefixes::new(layout, question, starts, halves.is_some()));
        Self { layout, prefixes, halves, lanes, classes, images }
    }

    /// Gives the tours of each round while the other threads search the next.
    pub(super) fn list(&self, watcher: &dyn Watcher, give: Give) -> Result<(), Stopped> {
        let has_enough = AtomicBool::new(false);
        let is_over = || has_enough.load(Relaxed);
        let watcher = &watcher.until(&is_over);
        let (mut levels, mut size) = (vec![Levels::default(); rayon::current_num_threads()], 1);
        let mut next = self.search(size, &mut levels, watcher);
        while !is_over() {
            let round = std::mem::replace(&mut next, Err(Stopped))?;
            if round.is_empty() {
                break;
            }
            size = (2 * size).min(ROUND);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = self.search(size, &mut levels, watcher));
                has_enough.store(self.give(round, give).is_break(), Relaxed);
            });
        }
        Ok(())
    }

    /// The next round, of about `size` tours. It takes `levels` for each thread.
    fn search(
        &self,
        size: usize,
        levels: &mut [Levels],
        watcher: &dyn Watcher,
    ) -> Result<Round, Stopped> {
        let filled = AtomicUsize::new(0);
        let work = |levels: &mut Levels| {
            let mut part = Vec::new();
            while filled.load(Relaxed) < size {
                watcher.carry_on()?;
                let next = self.prefixes.lock().next(watcher);
                let Some(prefix) = next? else { break };
                let mut tails = self.tails(prefix.position, levels);
                filled.fetch_add(tails.len() + PREFIX_WEIGHT, Relaxed);
                self.keep_distinct(&prefix, &mut tails);
                part.push((prefix, tails));
            }
            Ok(part)
        };
        let parts: Vec<Round> = levels.par_iter_mut().map(work).collect::<Result<_, Stopped>>()?;
        let mut round: Round = parts.into_iter().flatten().collect();
        round.sort_unstable_by_key(|(prefix, _)| prefix.number);
        Ok(round)
    }

    fn give(&self, round: Round, give: Give) -> ControlFlow<()> {
        let (layout, len) = (self.layout, self.layout.vertices().len());
        let mut squares = [Square::new(0, 0); Bitboard::CAPACITY];
        layout.vertices().into_iter().for_each(|vertex| squares[vertex] = layout.square(vertex));
        let mut tour = Route::blank_tour(layout.board());
        for (Prefix { path, share, .. }, tails) in round {
            let closing = if len > 2 { layout.moves(path[0]) } else { Bitboard::EMPTY };
            let (left, mut share) = (len - path.len(), Some(share));
            tour.rewrite(0, path.iter().map(|&vertex| squares[vertex]), false);
            for tail in &tails {
                let end = if left == 0 { path[len - 1] } else { tail.vertex(left - 1) };
                let rest = tail.vertices().map(|vertex| squares[vertex]);
                tour.rewrite(path.len(), rest, closing.contains(end));
                give(&tour, share.take())?;
            }
        }
        ControlFlow::Continue(())
    }

    fn tails(&self, position: Position, levels: &mut Levels) -> Vec<Tail> {
        match &self.images {
            Some(images) => images.tails(position, || self.afresh(position, levels)),
            None => self.afresh(position, levels),
        }
    }

    fn afresh(&self, position: Position, Levels { narrow, wide }: &mut Levels) -> Vec<Tail> {
        let layout = self.layout;
        match self.halves.as_ref().filter(|_| !position.is_finished()) {
            Some(halves) if halves.fit_in_32_bits() => {
                self.lanes.run(Tails { layout, halves, position, levels: narrow })
            }
            Some(halves) => self.lanes.run(Tails { layout, halves, position, levels: wide }),
            None => tails::one_by_one(layout, position),
        }
    }

    fn keep_distinct(&self, prefix: &Prefix, tails: &mut Vec<Tail>) {
        let Some(classes) = &self.classes else { return };
        let mut tour: Vec<Vertex> = Vec::with_capacity(Bitboard::CAPACITY);
        tails.retain(|tail| {
            tour.clone_from(&prefix.path);
            tour.extend(tail.vertices().take(prefix.position.unvisited.len()));
            classes.is_least(&tour)
        });
    }
}
