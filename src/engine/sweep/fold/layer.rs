//! The rows that occur after some steps, and the threads that take them a step on or back.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use rayon::prelude::*;

use super::Halt;
use super::half::{Stride, Window};
use super::piece::{Edge, Piece, Retreat};
use super::renumber::MOST_ENDS;
use super::row::{Adder, Form, Head, Row};
use crate::engine::sweep::pager::{Block, Pager};
use crate::engine::sweep::pool::{BLOCK, Buffer, PAGE};
use crate::engine::sweep::profile::Profile;
use crate::engine::sweep::{Means, Scratch};

/// A chunk ends once it has this many words, or rows.
const CHUNK_WORDS: usize = 16 << 10;
const CHUNK_ROWS: usize = 2048;

/// About the bytes of the rows that a thread reads for one piece of a layer. Each row counts for
/// so many more, for the work of finding it.
const PIECE_BYTES: usize = 1 << 20;
const ROW_BYTES: usize = 200;

/// A large layer is made in this many waves, after each of which the spent part of its source is
/// given back.
const WAVES: usize = 24;

/// About the bytes of the tables of links, and those that a thread holds besides its large rows.
const TABLE_BYTES: usize = 6 << 20;
const WORKER_BYTES: usize = 3 << 20;

/// A thread may hold this many blocks while it makes a piece, and those cannot go to disk.
const OPEN_BLOCKS: usize = 128;

/// The memory and the threads of a fold.
pub(super) struct Crew<'p> {
    pub(super) pager: &'p Pager<'p>,
    workers: Vec<Worker<'p>>,
}

/// What one thread works with.
pub(super) struct Worker<'p> {
    pub(super) adder: Adder<'p>,
    pub(super) writer: Writer<'p>,
    pub(super) edges: Vec<Edge>,
    pub(super) profiles: Vec<Profile>,
}

impl<'p> Crew<'p> {
    /// The least bytes that it holds besides the layers.
    pub(super) const BYTES: usize = TABLE_BYTES + WORKER_BYTES;

    /// Fewer than the threads, if they would take much of the memory.
    fn workers(means: Means) -> usize {
        (means.bytes / 8 / WORKER_BYTES).clamp(1, rayon::current_num_threads())
    }

    /// The keeper of all the memory that the crew itself leaves.
    pub(super) fn pager(means: Means<'p>, scratch: Option<&'p Scratch>) -> Pager<'p> {
        let workers = Self::workers(means);
        let bytes = means.bytes.saturating_sub(TABLE_BYTES + workers * WORKER_BYTES);
        let block = if scratch.is_some() { bytes / OPEN_BLOCKS / workers } else { BLOCK };
        Pager::new(bytes, 1 << block.clamp(PAGE, BLOCK).ilog2(), scratch, means.watcher)
    }

    pub(super) fn new(pager: &'p Pager<'p>, means: Means) -> Self {
        let worker = |_| Worker {
            adder: Adder::new(pager),
            writer: Writer::new(pager),
            edges: Vec::new(),
            profiles: Vec::new(),
        };
        Self { workers: (0..Self::workers(means)).map(worker).collect(), pager }
    }

    pub(super) fn len(&self) -> usize {
        self.workers.len()
    }

    /// Has each worker take items from the last down, until none is left.
    pub(super) fn share<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&mut Worker<'p>, &mut dyn Iterator<Item = &T>) -> Result<R, Halt> + Sync,
    ) -> Result<Vec<R>, Halt> {
        let taken = AtomicUsize::new(0);
        let next = || items.iter().nth_back(taken.fetch_add(1, Relaxed));
        let workers = self.workers.par_iter_mut().take(items.len()).with_max_len(1);
        workers.map(|worker| work(worker, &mut std::iter::from_fn(next))).collect()
    }
}

/// Clones share their rows.
#[derive(Clone)]
pub(super) struct Layer {
    /// In order.
    pub(super) chunks: Vec<Chunk>,
    /// The steps that led to it.
    pub(super) steps: usize,
    /// Every bit that is set in some count.
    pub(super) peak: u64,
}

/// Some adjacent rows.
#[derive(Clone)]
pub(super) struct Chunk<B = Arc<Block>> {
    /// The first and the last profile.
    pub(super) span: [Profile; 2],
    len: usize,
    block: B,
    /// Where in the block the profiles lie, then their heads, and then the words of the rows.
    words: Range<usize>,
    /// Only a [trace](super::trace) makes these.
    completions: Arc<Mutex<Option<Buffer>>>,
}

/// The place of each row's first completion and of the end, and then a completion for each count.
pub(super) struct Completions<'a>(MappedMutexGuard<'a, [u64]>);

impl Completions<'_> {
    #[inline(always)]
    pub(super) fn of(&mut self, row: usize) -> &mut [u64] {
        let places = self.0[row] as usize..self.0[row + 1] as usize;
        &mut self.0[places]
    }
}

/// A chunk that stays in memory for as long as this lives.
pub(super) type OpenChunk = Chunk<Arc<Buffer>>;

#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) profiles: &'a [u64],
    heads: &'a [u64],
    words: &'a [u64],
}

impl<B> Chunk<B> {
    fn within<C>(&self, block: C) -> Chunk<C> {
        let (words, completions) = (self.words.clone(), self.completions.clone());
        Chunk { span: self.span, len: self.len, block, words, completions }
    }
}

impl Chunk {
    fn weight(&self) -> usize {
        8 * self.words.len() + ROW_BYTES * self.len
    }

    pub(super) fn open(&self, pager: &Pager) -> Result<OpenChunk, Halt> {
        Ok(self.within(pager.read(&self.block)?))
    }
}

impl OpenChunk {
    /// The row of a profile, if it is in one of some chunks that are in order.
    pub(super) fn find(chunks: &[Self], profile: Profile) -> Option<Row<'_>> {
        let rows = chunks.get(chunks.partition_point(|chunk| chunk.span[1] < profile))?.rows();
        Some(rows.get(rows.profiles.binary_search(&profile.0).ok()?))
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> Rows<'_> {
        let (profiles, rest) =
            cast_slice(self.block.bytes())[self.words.clone()].split_at(self.len);
        let (heads, words) = rest.split_at(self.len);
        Rows { profiles, heads, words }
    }

    /// They are zero at first, and no other thread has them until they are dropped.
    #[inline(always)]
    pub(super) fn completions(&self, pager: &Pager) -> Result<Completions<'_>, Halt> {
        let mut own = self.completions.lock();
        if own.is_none() {
            *own = Some(self.blank_completions(pager)?);
        }
        Ok(Completions(MutexGuard::map(own, |own| {
            own.as_mut().map_or(&mut [][..], |buffer| cast_slice_mut(buffer.bytes_mut()))
        })))
    }

    #[cold]
    fn blank_completions(&self, pager: &Pager) -> Result<Buffer, Halt> {
        let lens = self.rows().heads.iter().map(|&head| Head::unpack(head).0.len);
        let (mut place, size) = (self.len + 1, self.len + 1 + lens.clone().sum::<usize>());
        let mut buffer = pager.take_snug(8 * size)?;
        let words: &mut [u64] = cast_slice_mut(buffer.bytes_mut());
        words[place..size].fill(0);
        for (word, len) in words.iter_mut().zip(lens.chain([0])) {
            (*word, place) = (place as u64, place + len);
        }
        Ok(buffer)
    }
}

impl<'a> Rows<'a> {
    /// The place and the profile of each row that is among these.
    #[inline(always)]
    pub(super) fn among(self, profiles: Range<Profile>) -> impl Iterator<Item = (usize, Profile)> {
        let all = self.profiles.iter().map(|&own| Profile(own)).enumerate();
        all.filter(move |(_, own)| profiles.contains(own))
    }

    #[inline(always)]
    pub(super) fn get(self, index: usize) -> Row<'a> {
        let (head, start) = Head::unpack(self.heads[index]);
        Row { head, pairings: Profile(self.profiles[index]).states(), words: &self.words[start..] }
    }
}

impl Layer {
    /// No square has a link, and there is one way to that.
    pub(super) fn untouched(crew: &Crew) -> Result<Self, Halt> {
        let mut writer = Writer::new(crew.pager);
        writer.words.push(1);
        writer.push(Profile::UNTOUCHED, Head { form: Form::Dense64, len: 1 }, 0)?;
        writer.seal()?;
        Ok(Self { chunks: writer.finish(), steps: 0, peak: 1 })
    }

    /// The chunks that may have some of these profiles.
    pub(super) fn chunks(&self, profiles: &Range<Profile>) -> &[Chunk] {
        let chunks =
            &self.chunks[..self.chunks.partition_point(|chunk| chunk.span[0] < profiles.end)];
        &chunks[chunks.partition_point(|chunk| chunk.span[1] < profiles.start)..]
    }

    /// The same, in memory.
    pub(super) fn open(
        &self,
        profiles: &Range<Profile>,
        pager: &Pager,
    ) -> Result<Vec<OpenChunk>, Halt> {
        self.chunks(profiles).iter().map(|chunk| chunk.open(pager)).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        self.chunks.iter().map(|chunk| 8 * chunk.words.len()).sum()
    }

    /// About the work of reading it, in bytes.
    pub(super) fn weight(&self) -> usize {
        self.chunks.iter().map(Chunk::weight).sum()
    }

    /// The rows within `window` that the next step leads to.
    pub(super) fn advance(
        mut self,
        stride: &Stride,
        window: Window,
        crew: &mut Crew,
        means: Means,
    ) -> Result<Self, Halt> {
        // A way brings at most one pairing for each end to the same.
        let gain: u64 = stride.ways.iter().map(|way| MOST_ENDS as u64 * way.weight).sum();
        self.peak.checked_mul(gain).ok_or(Halt::Overflow)?;
        let block = (self.bytes() / 16 / crew.len()).next_power_of_two();
        let block = block.clamp(PAGE, crew.pager.block);
        crew.pager.begin_layer();
        for worker in &mut crew.workers {
            (worker.writer.block, worker.adder.peak) = (block, 0);
        }
        let (pieces, wave) = self.pieces(stride, crew, means)?;
        // Links only add to a profile, so going down from the top spends the source as it goes.
        let outcome = pieces.rchunks(wave).try_for_each(|wave| {
            crew.share(wave, |worker, pieces| {
                for targets in pieces.cloned() {
                    means.watcher.carry_on()?;
                    means.lanes.run(Piece { source: &self, stride, window, targets, worker })?;
                }
                Ok(())
            })?;
            self.chunks.retain(|chunk| stride.step.least_rest(chunk.span) < wave[0].start);
            Ok(())
        });
        let writers = crew.workers.iter_mut().map(|worker| &mut worker.writer);
        let mut chunks = Vec::from_iter(writers.flat_map(Writer::finish));
        chunks.sort_unstable_by_key(|chunk| chunk.span[0]);
        let peak = crew.workers.iter().fold(0, |peak, worker| peak | worker.adder.peak);
        outcome.map(|()| Self { chunks, steps: self.steps + 1, peak })
    }

    /// Adds to its completions from those of the `next` layer, which it was advanced to. It gives
    /// the tours that take each way.
    pub(super) fn retreat(
        &self,
        mut next: Self,
        stride: &Stride,
        window: Window,
        crew: &mut Crew,
        means: Means,
    ) -> Result<Vec<u64>, Halt> {
        let ((pieces, wave), mut tours) = (self.pieces(stride, crew, means)?, Vec::new());
        for wave in pieces.rchunks(wave) {
            // Neighbours share chunks, so the threads work far apart.
            let share = wave.len().div_ceil(crew.len());
            let apart = (0..share).flat_map(|first| wave[first..].iter().step_by(share));
            tours.extend(crew.share(&apart.collect_vec(), |worker, pieces| {
                let mut tours = vec![0; stride.ways.len()];
                for targets in pieces.map(|&targets| targets.clone()) {
                    means.watcher.carry_on()?;
                    let piece = Piece { source: self, stride, window, targets, worker };
                    means.lanes.run(Retreat { piece, next: &next, tours: &mut tours })?;
                }
                Ok(tours)
            })?);
            next.chunks.retain(|chunk| chunk.span[0] < wave[0].start);
        }
        let sum = |way: usize| tours.iter().map(|own| own[way]).fold(0, u64::wrapping_add);
        Ok((0..stride.ways.len()).map(sum).collect())
    }

    /// Ranges of the next layer's profiles, to which about equal weights of this one lead, and how
    /// many of them make a wave.
    fn pieces(
        &self,
        stride: &Stride,
        crew: &Crew,
        means: Means,
    ) -> Result<(Vec<Range<Profile>>, usize), Halt> {
        let (piece, least_wave) =
            if means.is_tiny { (4 * ROW_BYTES, 2) } else { (PIECE_BYTES, 32 * crew.len()) };
        let mut marks = Vec::new();
        for chunk in &self.chunks {
            let (weight, chunk) = (chunk.weight(), chunk.open(crew.pager)?);
            let sampled =
                chunk.rows().profiles.iter().step_by(chunk.len.div_ceil(1 + 8 * weight / piece));
            let share = weight / sampled.len();
            for &profile in sampled {
                let (links, rest) =
                    (stride.step.links_in(Profile(profile)), stride.step.rest(Profile(profile)));
                let ways = stride.ways.iter().filter(|way| way.links == links);
                marks.extend(ways.map(|way| (rest.with(way.adds), share)));
            }
        }
        marks.sort_unstable();
        let (mut bounds, mut weight) = (vec![Profile::UNTOUCHED], 0);
        for (profile, share) in marks {
            weight += share;
            if weight > piece {
                bounds.push(profile);
                weight = 0;
            }
        }
        bounds.push(Profile::PAST_ALL);
        let pieces = bounds.windows(2).map(|bounds| bounds[0]..bounds[1]);
        Ok((pieces.collect(), (bounds.len() / WAVES).max(least_wave)))
    }
}

/// Packs rows into chunks, and those into blocks.
pub(super) struct Writer<'p> {
    pub(super) pager: &'p Pager<'p>,
    /// The bytes of most blocks.
    block: usize,
    /// Of the chunk that is being written.
    profiles: Vec<u64>,
    heads: Vec<u64>,
    pub(super) words: Vec<u64>,
    /// The block that is being filled, its words that are not used yet, and its chunks.
    buffer: Option<Buffer>,
    free: Range<usize>,
    sealed: Vec<Chunk<()>>,
    /// Those of the blocks before it.
    chunks: Vec<Chunk>,
}

impl<'p> Writer<'p> {
    fn new(pager: &'p Pager<'p>) -> Self {
        let [profiles, heads, words] = Default::default();
        Self {
            pager,
            block: PAGE,
            profiles,
            heads,
            words,
            buffer: None,
            free: 0..0,
            sealed: Vec::new(),
            chunks: Vec::new(),
        }
    }

    /// Notes the row whose words were appended from `start` on.
    #[inline(always)]
    pub(super) fn push(&mut self, profile: Profile, head: Head, start: usize) -> Result<(), Halt> {
        self.profiles.push(profile.0);
        self.heads.push(head.pack(start));
        if self.words.len() < CHUNK_WORDS && self.profiles.len() < CHUNK_ROWS {
            Ok(())
        } else {
            self.seal()
        }
    }

    pub(super) fn seal(&mut self) -> Result<(), Halt> {
        let (Some(&first), Some(&last)) = (self.profiles.first(), self.profiles.last()) else {
            return Ok(());
        };
        let (len, size) = (self.profiles.len(), 2 * self.profiles.len() + self.words.len());
        let buffer = match &mut self.buffer {
            Some(buffer) if self.free.len() >= size => buffer,
            _ => {
                self.close_block();
                let buffer = self.pager.take(self.block.max(8 * size))?;
                self.free = 0..buffer.bytes().len() / 8;
                self.buffer.insert(buffer)
            }
        };
        let words = self.free.start..self.free.start + size;
        let memory: &mut [u64] = cast_slice_mut(buffer.bytes_mut());
        for own in [&mut self.profiles, &mut self.heads, &mut self.words] {
            memory[self.free.start..][..own.len()].copy_from_slice(own);
            self.free.start += own.len();
            own.clear();
        }
        let (span, completions) = ([first, last].map(Profile), Arc::default());
        self.sealed.push(Chunk { span, len, block: (), words, completions });
        Ok(())
    }

    /// Hands the block that is being filled to the pager. Layers are read from the top down.
    fn close_block(&mut self) {
        let (Some(buffer), Some(first)) = (self.buffer.take(), self.sealed.first()) else { return };
        let block = self.pager.keep(!first.span[0].0 as usize, buffer, 8 * self.free.start);
        self.chunks.extend(self.sealed.drain(..).map(|chunk| chunk.within(block.clone())));
    }

    /// The chunks that were sealed. It is then as new.
    fn finish(&mut self) -> Vec<Chunk> {
        self.close_block();
        std::mem::replace(self, Self::new(self.pager)).chunks
    }
}
