//! The threads of a sweep, and the memory that they share.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::adder::Adder;
use super::join::Bench;
use super::layer::Writer;
use super::pager::{Pager, Room};
use super::piece::Edges;
use super::pool::{BLOCK, PAGE};
use super::profile::Profile;
use super::radix::Radix;
use super::wiring::Wiring;
use super::{Means, Scratch};
use crate::run::error::Error;

/// About the bytes of the tables of links, and those that a thread holds besides its large rows.
const TABLE_BYTES: usize = 6 << 20;
const WORKER_BYTES: usize = 3 << 20;

/// A thread may hold this many blocks while it makes a piece, and those cannot go to disk.
const OPEN_BLOCKS: usize = 128;

/// A large layer is made in this many waves, after each of which the spent part of its source is
/// given back.
const WAVES: usize = 24;

pub(super) struct Crew<'p> {
    pub(super) means: Means<'p>,
    pub(super) radix: Radix,
    pub(super) pager: &'p Pager<'p>,
    pub(super) workers: Vec<Worker<'p>>,
}

/// What one thread works with.
pub(super) struct Worker<'p> {
    pub(super) adder: Adder<'p>,
    pub(super) writer: Writer<'p>,
    pub(super) edges: Edges,
    pub(super) profiles: Vec<Profile>,
    pub(super) wiring: Wiring,
    pub(super) bench: Bench,
    /// Those of the rows that it joins, and room for them and their completions.
    pub(super) counts: Vec<u64>,
    pub(super) room: Room,
}

impl<'p> Crew<'p> {
    /// The least bytes that it holds besides the layers.
    pub(super) const BYTES: usize = TABLE_BYTES + WORKER_BYTES;

    /// Fewer than the threads, if they would take much of the memory.
    fn size(means: Means) -> usize {
        (means.bytes / 8 / WORKER_BYTES).clamp(1, rayon::current_num_threads())
    }

    /// The keeper of all the memory that the crew itself leaves.
    pub(super) fn pager(means: Means<'p>, scratch: Option<&'p Scratch>) -> Pager<'p> {
        let workers = Self::size(means);
        let bytes = means.bytes.saturating_sub(TABLE_BYTES + workers * WORKER_BYTES);
        let bytes =
            if means.is_tiny && scratch.is_some() { bytes.min(workers * BLOCK) } else { bytes };
        let block = if scratch.is_some() { bytes / OPEN_BLOCKS / workers } else { BLOCK };
        Pager::new(bytes, 1 << block.clamp(PAGE, BLOCK).ilog2(), scratch, means.watcher)
    }

    pub(super) fn new(pager: &'p Pager<'p>, means: Means<'p>, radix: Radix) -> Self {
        let worker = |_| {
            let (edges, profiles, wiring, bench, counts, room) = Default::default();
            Worker {
                adder: Adder::new(pager),
                writer: Writer::new(pager),
                edges,
                profiles,
                wiring,
                bench,
                counts,
                room,
            }
        };
        Self { workers: (0..Self::size(means)).map(worker).collect(), means, radix, pager }
    }

    /// Some items of a layer in waves. Links only add to a profile, so going down from the top
    /// spends the source on the way.
    pub(super) fn waves<'a, T>(&self, items: &'a [T]) -> std::slice::RChunks<'a, T> {
        // Each thread but one has to wait at the end of a wave.
        let least = if self.means.is_tiny { 2 } else { 8 + 20 * (self.workers.len() - 1) };
        items.rchunks((items.len() / WAVES).max(least))
    }

    /// Has each worker take items from the last down, until none is left. It gives what each has
    /// gathered, from the default on.
    pub(super) fn share<T: Sync, R: Default + Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&mut Worker<'p>, &T, &mut R) -> Result<(), Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let (taken, watcher) = (AtomicUsize::new(0), self.means.watcher);
        let gather = |worker: &mut Worker<'p>| {
            let mut gathered = R::default();
            while let Some(item) = items.iter().nth_back(taken.fetch_add(1, Relaxed)) {
                watcher.carry_on()?;
                work(worker, item, &mut gathered)?;
            }
            Ok(gathered)
        };
        self.workers.par_iter_mut().take(items.len()).with_max_len(1).map(gather).collect()
    }
}
