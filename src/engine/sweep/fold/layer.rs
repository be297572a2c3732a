//! The rows that occur after some steps, and how the next step makes its own from them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use rayon::prelude::*;

use super::Halt;
use super::half::{Stride, Way, Window};
use super::renumber::{MOST_ENDS, Renumbering};
use super::row::{Adder, Form, Head, Row, Term};
use crate::engine::sweep::pager::{Block, Pager};
use crate::engine::sweep::pool::{BLOCK, Buffer, PAGE};
use crate::engine::sweep::profile::Profile;
use crate::engine::sweep::step::Step;
use crate::engine::sweep::{Means, Scratch};
use crate::graph::lanes::{Kernel, Sieve};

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
    writer: Writer<'p>,
    edges: Vec<Edge>,
    profiles: Vec<Profile>,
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
    chunks: Vec<Chunk>,
    /// The steps that led to it.
    pub(super) steps: usize,
    /// Every bit that is set in some count.
    pub(super) peak: u64,
}

/// Some adjacent rows.
#[derive(Clone)]
pub(super) struct Chunk<B = Arc<Block>> {
    /// The first and the last profile.
    span: [Profile; 2],
    len: usize,
    block: B,
    /// Where in the block the profiles lie, then their heads, and then the words of the rows.
    words: Range<usize>,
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
        Chunk { span: self.span, len: self.len, block, words: self.words.clone() }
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
}

impl<'a> Rows<'a> {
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
        let (piece, least_wave) =
            if means.is_tiny { (4 * ROW_BYTES, 2) } else { (PIECE_BYTES, 32 * crew.len()) };
        let bounds = self.bounds(stride, piece, crew.pager)?;
        let pieces = Vec::from_iter(bounds.windows(2).map(|bounds| bounds[0]..bounds[1]));
        // Links only add to a profile, so going down from the top spends the source as it goes.
        let outcome = pieces.rchunks((pieces.len() / WAVES).max(least_wave)).try_for_each(|wave| {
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

    /// Profiles of the next layer, between which about equal weights of this one lead.
    fn bounds(&self, stride: &Stride, piece: usize, pager: &Pager) -> Result<Vec<Profile>, Halt> {
        let mut marks = Vec::new();
        for chunk in &self.chunks {
            let (weight, chunk) = (chunk.weight(), chunk.open(pager)?);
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
        Ok(bounds)
    }
}

/// Packs rows into chunks, and those into blocks.
struct Writer<'p> {
    pager: &'p Pager<'p>,
    /// The bytes of most blocks.
    block: usize,
    /// Of the chunk that is being written.
    profiles: Vec<u64>,
    heads: Vec<u64>,
    words: Vec<u64>,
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
    fn push(&mut self, profile: Profile, head: Head, start: usize) -> Result<(), Halt> {
        self.profiles.push(profile.0);
        self.heads.push(head.pack(start));
        if self.words.len() < CHUNK_WORDS && self.profiles.len() < CHUNK_ROWS {
            Ok(())
        } else {
            self.seal()
        }
    }

    fn seal(&mut self) -> Result<(), Halt> {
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
        self.sealed.push(Chunk { span: [first, last].map(Profile), len, block: (), words });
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

/// A row of the source that one way leads on from.
#[derive(Clone, Copy, Default)]
struct Edge {
    target: Profile,
    /// Its place among the runs of a piece, and its own place there.
    run: u32,
    index: u32,
}

/// The making of the rows whose profiles are among `targets`.
struct Piece<'a, 'p> {
    source: &'a Layer,
    stride: &'a Stride,
    window: Window,
    targets: Range<Profile>,
    worker: &'a mut Worker<'p>,
}

impl Kernel for Piece<'_, '_> {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn run(mut self, _: impl Sieve) -> Result<(), Halt> {
        let sources = self.sources()?;
        let runs = Vec::from_iter(sources.iter().map(|(chunk, way)| (chunk.rows(), *way)));
        let len = self.find_edges(&runs);
        let Worker { adder, writer, edges, profiles: targets } = self.worker;
        let edges = &mut edges[..len];
        // Each way's edges are in order already, which this sort makes use of.
        edges.sort_by_key(|edge| edge.target);
        targets.clear();
        targets.extend(edges.iter().map(|edge| edge.target));
        targets.dedup();
        self.stride.step.outlook.keep_hopeful(targets);
        let (mut edges, mut terms) = (edges.iter().peekable(), Vec::new());
        for &target in &*targets {
            terms.clear();
            while edges.next_if(|edge| edge.target < target).is_some() {}
            while let Some(edge) = edges.next_if(|edge| edge.target == target) {
                let (rows, way) = runs[edge.run as usize];
                let link = Step::link(way.links, Profile(target.0 - way.adds), way.adds);
                let link = if link.sides == 0 { None } else { Some(Renumbering::of(link)) };
                terms.push(Term { row: rows.get(edge.index as usize), link, weight: way.weight });
            }
            let start = writer.words.len();
            if let [Term { row, link: None, weight: 1 }] = terms[..] {
                writer.words.extend_from_slice(&row.words[..row.head.words()]);
                adder.peak |= self.source.peak;
                writer.push(target, row.head, start)?;
            } else if let Some(head) = adder.add(&terms, target.states(), &mut writer.words)? {
                writer.push(target, head, start)?;
            }
        }
        writer.seal()
    }
}

impl<'a> Piece<'a, '_> {
    /// Whether a way leads from a profile, if at all, to one before `bound`.
    #[inline(always)]
    fn is_before(&self, way: &Way, own: Profile, bound: Profile) -> bool {
        let step = &self.stride.step;
        (step.links_in(own), step.rest(own).with(way.adds)) < (way.links, bound)
    }

    /// The chunks that each way leads from.
    fn sources(&self) -> Result<Vec<(OpenChunk, &'a Way)>, Halt> {
        let (chunks, Range { start, end }) = (&self.source.chunks, self.targets.clone());
        let sources = |way: &'a Way| {
            let first = chunks.partition_point(|chunk| self.is_before(way, chunk.span[1], start));
            let own = chunks[first..].iter();
            let own = own.take_while(move |chunk| self.is_before(way, chunk.span[0], end));
            own.map(move |chunk| Ok((chunk.open(self.worker.writer.pager)?, way)))
        };
        self.stride.ways.iter().flat_map(sources).try_collect()
    }

    /// Writes the worker's edges from some runs of rows, and gives their number.
    #[inline(always)]
    fn find_edges(&mut self, runs: &[(Rows, &Way)]) -> usize {
        let (step, window, mut len) = (&self.stride.step, self.window, 0);
        for (&(Rows { profiles, .. }, way), run) in runs.iter().zip(0..) {
            let [from, to] = [self.targets.start, self.targets.end].map(|bound| {
                profiles.partition_point(|&own| self.is_before(way, Profile(own), bound))
            });
            let Worker { edges, profiles: rests, .. } = &mut *self.worker;
            step.rests(profiles[from..to].iter().map(|&own| Profile(own)), rests);
            edges.resize(edges.len().max(len + rests.len()), Edge::default());
            let (edges, Way { adds, barred, .. }) = (&mut edges[..], *way);
            // Each edge is kept or overwritten, so that no branch can be mispredicted.
            for (rest, index) in rests.iter().zip(from as u32..) {
                let target = rest.with(adds);
                edges[len] = Edge { target, run, index };
                len += usize::from((rest.0 & barred == 0) & window.admits(target));
            }
        }
        len
    }
}
