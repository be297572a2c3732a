//! A listing as rounds: batches of tours that the threads find together.

mod images;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::vec;

use rayon::prelude::*;

use super::distinct::Classes;
use super::prefixes::{Prefix, Prefixes};
use super::tails::{self, Level, Tail, Tails};
use crate::board::Route;
use crate::engine::position::Position;
use crate::engine::walk::Halves;
use crate::graph::lanes::Lanes;
use crate::graph::{Bitboard, Cell, Layout};
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::{Stopped, Watcher};
use images::Images;

/// A round ends once it has this many tours. The first rounds are smaller, so that the first tours
/// come at once.
const ROUND: usize = 1 << 17;

/// A prefix counts as this many tours, so that a round of barren ones ends too.
const PREFIX_WEIGHT: usize = 16;

/// The search that is still to be made.
pub(super) struct Rounds {
    task: Task,
    prefixes: Mutex<Prefixes>,
    /// One for each thread.
    rooms: Vec<Room>,
    size: usize,
}

/// What finding the tails of any prefix takes.
struct Task {
    layout: Arc<Layout>,
    halves: Option<Halves>,
    lanes: Lanes,
    classes: Option<Classes>,
    images: Option<Images>,
}

/// Room to work in, kept from task to task, for lanes of either width.
#[derive(Clone, Default)]
struct Room {
    narrow: Vec<Level<u32>>,
    wide: Vec<Level<u64>>,
}

impl Rounds {
    pub(super) fn new(question: &Question, lanes: Lanes, distinct: bool) -> Result<Self, Error> {
        let layout = Arc::new(Layout::new(question.board())?);
        let classes = distinct.then(|| Classes::new(&layout, question));
        let starts = layout.set(question.starts().filter(|&s| question.reason(s).is_none()));
        let is_wanted = |&start: &Cell| classes.as_ref().is_none_or(|c| !c.rules_out(start));
        let starts = starts.into_iter().filter(is_wanted).collect();
        let (halves, images) = (Halves::new(&layout), Images::new(&layout));
        let prefixes = Mutex::new(Prefixes::new(&layout, question, starts, halves.is_some()));
        let task = Task { layout, halves, lanes, classes, images };
        Ok(Self { task, prefixes, rooms: Vec::new(), size: 1 })
    }

    /// The next round, unless the tours have ended.
    pub(super) fn search(&mut self, watcher: &dyn Watcher) -> Result<Option<Round>, Stopped> {
        let Self { task, prefixes, rooms, size } = self;
        rooms.resize(rayon::current_num_threads(), Room::default());
        let (prefixes, filled) = (&*prefixes, AtomicUsize::new(0));
        let work = |room: &mut Room| {
            let mut part = Vec::new();
            while filled.load(Relaxed) < *size {
                watcher.carry_on()?;
                let next = prefixes.lock().unwrap_or_else(PoisonError::into_inner).next(watcher);
                let Some(prefix) = next? else { break };
                let mut tails = task.tails(prefix.position, room);
                filled.fetch_add(tails.len() + PREFIX_WEIGHT, Relaxed);
                task.keep_distinct(&prefix, &mut tails);
                part.push((prefix, tails));
            }
            Ok(part)
        };
        let parts: Vec<Vec<_>> = rooms.par_iter_mut().map(work).collect::<Result<_, Stopped>>()?;
        let mut found: Vec<(Prefix, Vec<Tail>)> = parts.into_iter().flatten().collect();
        found.sort_unstable_by_key(|(prefix, _)| prefix.number);
        *size = (2 * *size).min(ROUND);
        Ok((!found.is_empty()).then(|| Round::new(&task.layout, found)))
    }
}

impl Task {
    fn tails(&self, position: Position, room: &mut Room) -> Vec<Tail> {
        match &self.images {
            Some(images) => images.tails(position, || self.search(position, room)),
            None => self.search(position, room),
        }
    }

    fn search(&self, position: Position, Room { narrow, wide }: &mut Room) -> Vec<Tail> {
        let layout = &*self.layout;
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
        let mut tour: Vec<Cell> = Vec::with_capacity(Bitboard::CAPACITY);
        tails.retain(|tail| {
            tour.clone_from(&prefix.path);
            tour.extend(tail.cells().take(prefix.position.unvisited.len()));
            classes.is_least(&tour)
        });
    }
}

/// Some prefixes with their tails, and a cursor among the tours that they make.
pub(super) struct Round {
    layout: Arc<Layout>,
    found: vec::IntoIter<(Prefix, Vec<Tail>)>,
    prefix: Vec<Cell>,
    /// The ends that close a tour from the prefix's start.
    closing: Bitboard,
    tails: vec::IntoIter<Tail>,
    tour: Route,
}

impl Round {
    fn new(layout: &Arc<Layout>, found: Vec<(Prefix, Vec<Tail>)>) -> Self {
        Self {
            layout: Arc::clone(layout),
            found: found.into_iter(),
            prefix: Vec::new(),
            closing: Bitboard::EMPTY,
            tails: Vec::new().into_iter(),
            tour: Route::blank_tour(layout.board()),
        }
    }

    /// Goes on to the next prefix, and gives the share of the listing that comes before it.
    pub(super) fn next_prefix(&mut self) -> Option<f64> {
        let (Prefix { path, share, .. }, tails) = self.found.next()?;
        let (layout, start) = (&self.layout, self.layout.square(path[0]));
        self.tour.rewrite(0, path.iter().map(|&cell| layout.square(cell)), false);
        let closes = |&end: &Cell| layout.board().closes(start, layout.square(end));
        self.closing = layout.moves(path[0]).into_iter().filter(closes).collect();
        (self.prefix, self.tails) = (path, tails.into_iter());
        Some(share)
    }

    /// Goes on to the prefix's next tour, if it has one.
    #[inline]
    pub(super) fn next_tail(&mut self) -> bool {
        let Some(tail) = self.tails.next() else { return false };
        let end = match self.tour.squares().len() - self.prefix.len() {
            0 => self.prefix[self.prefix.len() - 1],
            left => tail.cell(left - 1),
        };
        let squares = tail.cells().map(|cell| self.layout.square(cell));
        self.tour.rewrite(self.prefix.len(), squares, self.closing.contains(end));
        true
    }

    pub(super) fn tour(&self) -> &Route {
        &self.tour
    }
}
