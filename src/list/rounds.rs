//! A listing as rounds: batches of tours that the threads find together.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::vec;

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
use crate::run::error::Error;
use crate::run::watch::{Stopped, Watcher};

/// A round ends once it has this many tours. The first rounds are smaller, so that the first tours
/// come at once.
const ROUND: usize = 1 << 17;

/// A prefix counts as this many tours, so that a round of barren ones ends too.
const PREFIX_WEIGHT: usize = 16;

/// The search that is still to be made.
pub(super) struct Rounds {
    search: TailSearch,
    prefixes: Mutex<Prefixes>,
    /// One for each thread.
    all_levels: Vec<Levels>,
    size: usize,
}

/// What finding the tails of any prefix takes.
struct TailSearch {
    layout: Layout,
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

impl Rounds {
    pub(super) fn new(question: &Question, lanes: Lanes, distinct: bool) -> Result<Self, Error> {
        let layout = Layout::new(question.board())?;
        let classes = distinct.then(|| Classes::new(layout.graph().clone(), question));
        let starts = layout.set(question.starts().filter(|&s| question.reason(s).is_none()));
        let is_wanted = |&start: &Vertex| classes.as_ref().is_none_or(|c| !c.rules_out(start));
        let starts = starts.into_iter().filter(is_wanted).collect();
        let (halves, images) = (Halves::new(&layout), Images::new(&layout));
        let prefixes = Mutex::new(Prefixes::new(&layout, question, starts, halves.is_some()));
        let search = TailSearch { layout, halves, lanes, classes, images };
        Ok(Self { search, prefixes, all_levels: Vec::new(), size: 1 })
    }

    /// The next round, unless the tours have ended.
    pub(super) fn search(&mut self, watcher: &dyn Watcher) -> Result<Option<Round>, Stopped> {
        let Self { search, prefixes, all_levels, size } = self;
        all_levels.resize(rayon::current_num_threads(), Levels::default());
        let (prefixes, filled) = (&*prefixes, AtomicUsize::new(0));
        let work = |levels: &mut Levels| {
            let mut part = Vec::new();
            while filled.load(Relaxed) < *size {
                watcher.carry_on()?;
                let next = prefixes.lock().next(watcher);
                let Some(prefix) = next? else { break };
                let mut tails = search.tails(prefix.position, levels);
                filled.fetch_add(tails.len() + PREFIX_WEIGHT, Relaxed);
                search.keep_distinct(&prefix, &mut tails);
                part.push((prefix, tails));
            }
            Ok(part)
        };
        let parts: Vec<Vec<_>> =
            all_levels.par_iter_mut().map(work).collect::<Result<_, Stopped>>()?;
        let mut found: Vec<(Prefix, Vec<Tail>)> = parts.into_iter().flatten().collect();
        found.sort_unstable_by_key(|(prefix, _)| prefix.number);
        *size = (2 * *size).min(ROUND);
        Ok((!found.is_empty()).then(|| Round::new(&search.layout, found)))
    }
}

impl TailSearch {
    fn tails(&self, position: Position, levels: &mut Levels) -> Vec<Tail> {
        match &self.images {
            Some(images) => images.tails(position, || self.afresh(position, levels)),
            None => self.afresh(position, levels),
        }
    }

    fn afresh(&self, position: Position, Levels { narrow, wide }: &mut Levels) -> Vec<Tail> {
        let layout = &self.layout;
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

/// Some prefixes with their tails, and a cursor among the tours that they make.
pub(super) struct Round {
    squares: [Square; Bitboard::CAPACITY],
    /// Each prefix, with the ends that close a tour from its start.
    found: vec::IntoIter<(Prefix, Bitboard, Vec<Tail>)>,
    prefix: Vec<Vertex>,
    closing: Bitboard,
    tails: vec::IntoIter<Tail>,
    tour: Route,
}

impl Round {
    fn new(layout: &Layout, found: Vec<(Prefix, Vec<Tail>)>) -> Self {
        let mut squares = [Square::new(0, 0); Bitboard::CAPACITY];
        layout.vertices().into_iter().for_each(|vertex| squares[vertex] = layout.square(vertex));
        let can_close = layout.vertices().len() > 2;
        let with_closing = |(prefix, tails): (Prefix, Vec<Tail>)| {
            let closing = if can_close { layout.moves(prefix.path[0]) } else { Bitboard::EMPTY };
            (prefix, closing, tails)
        };
        Self {
            squares,
            found: Vec::from_iter(found.into_iter().map(with_closing)).into_iter(),
            prefix: Vec::new(),
            closing: Bitboard::EMPTY,
            tails: vec::IntoIter::default(),
            tour: Route::blank_tour(layout.board()),
        }
    }

    /// The next tour. At each new prefix, `reached` hears the share of the listing before it.
    #[inline]
    pub(super) fn next(&mut self, mut reached: impl FnMut(f64)) -> Option<&Route> {
        while self.tails.as_slice().is_empty() {
            let (Prefix { path, share, .. }, closing, tails) = self.found.next()?;
            self.tour.rewrite(0, path.iter().map(|&vertex| self.squares[vertex]), false);
            (self.prefix, self.closing, self.tails) = (path, closing, tails.into_iter());
            reached(share);
        }
        let tail = self.tails.next()?;
        let end = match self.tour.squares().len() - self.prefix.len() {
            0 => self.prefix[self.prefix.len() - 1],
            left => tail.vertex(left - 1),
        };
        let squares = tail.vertices().map(|vertex| self.squares[vertex]);
        self.tour.rewrite(self.prefix.len(), squares, self.closing.contains(end));
        Some(&self.tour)
    }
}
