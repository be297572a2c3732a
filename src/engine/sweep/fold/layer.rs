//! The rows that occur after some steps, and how the next step makes its own from them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::Halt;
use super::half::{Stride, Way, Window};
use super::renumber::{MOST_ENDS, Renumbering};
use super::row::{Adder, Form, Head, Row, Term};
use crate::engine::sweep::Means;
use crate::engine::sweep::pool::{BLOCK, Buffer, PAGE, Pool};
use crate::engine::sweep::profile::Profile;
use crate::engine::sweep::step::Step;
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

/// The memory and the threads of a fold.
pub(super) struct Crew {
    pool: Arc<Pool>,
    workers: Vec<Worker>,
}

/// What one thread works with.
pub(super) struct Worker {
    pub(super) adder: Adder,
    writer: Writer,
    edges: Vec<Edge>,
    profiles: Vec<Profile>,
}

impl Crew {
    /// The least bytes that it holds besides the layers.
    pub(super) const BYTES: usize = TABLE_BYTES + WORKER_BYTES;

    /// It has fewer workers than the threads if they would take much of the memory.
    pub(super) fn new(means: Means) -> Self {
        let workers = (means.bytes / 8 / WORKER_BYTES).clamp(1, rayon::current_num_threads());
        let pool =
            Arc::new(Pool::new(means.bytes.saturating_sub(TABLE_BYTES + workers * WORKER_BYTES)));
        let worker = |_| Worker {
            adder: Adder::new(&pool),
            writer: Writer::new(&pool),
            edges: Vec::new(),
            profiles: Vec::new(),
        };
        Self { workers: (0..workers).map(worker).collect(), pool }
    }

    pub(super) fn len(&self) -> usize {
        self.workers.len()
    }

    /// Has each worker take items from the last down, until none is left.
    pub(super) fn share<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&mut Worker, &mut dyn Iterator<Item = &T>) -> Result<R, Halt> + Sync,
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
pub(super) struct Chunk<Block = Arc<Buffer>> {
    /// The first and the last profile.
    span: [Profile; 2],
    len: usize,
    block: Block,
    /// Where in the block the profiles lie, then their heads, and then the words of the rows.
    words: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) profiles: &'a [u64],
    heads: &'a [u64],
    words: &'a [u64],
}

impl Chunk {
    fn weight(&self) -> usize {
        8 * self.words.len() + ROW_BYTES * self.len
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
        let mut writer = Writer::new(&crew.pool);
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

    pub(super) fn row(&self, profile: Profile) -> Option<Row<'_>> {
        let rows =
            self.chunks.get(self.chunks.partition_point(|chunk| chunk.span[1] < profile))?.rows();
        Some(rows.get(rows.profiles.binary_search(&profile.0).ok()?))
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
        let bytes: usize = self.chunks.iter().map(|chunk| 8 * chunk.words.len()).sum();
        let block = (bytes / 16 / crew.len()).next_power_of_two().clamp(PAGE, BLOCK);
        for worker in &mut crew.workers {
            (worker.writer.block, worker.adder.peak) = (block, 0);
        }
        let (piece, least_wave) =
            if means.is_tiny { (4 * ROW_BYTES, 2) } else { (PIECE_BYTES, 32 * crew.len()) };
        let bounds = self.bounds(stride, piece);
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
    fn bounds(&self, stride: &Stride, piece: usize) -> Vec<Profile> {
        let mut marks = Vec::new();
        for chunk in &self.chunks {
            let weight = chunk.weight();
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
        bounds
    }
}

/// Packs rows into chunks, and those into blocks.
struct Writer {
    pool: Arc<Pool>,
    /// The bytes of most blocks.
    block: usize,
    /// Of the chunk that is being written.
    profiles: Vec<u64>,
    heads: Vec<u64>,
    words: Vec<u64>,
    blocks: Vec<Buffer>,
    /// The words of the last block that are not used yet.
    free: Range<usize>,
    chunks: Vec<Chunk<usize>>,
}

impl Writer {
    fn new(pool: &Arc<Pool>) -> Self {
        let [profiles, heads, words] = Default::default();
        Self {
            pool: pool.clone(),
            block: PAGE,
            profiles,
            heads,
            words,
            blocks: Vec::new(),
            free: 0..0,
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
        if self.free.len() < size {
            let buffer = self.pool.take(self.block.max(8 * size))?.ok_or(Halt::Full)?;
            self.free = 0..buffer.bytes().len() / 8;
            self.blocks.push(buffer);
        }
        let (block, words) = (self.blocks.len() - 1, self.free.start..self.free.start + size);
        let memory: &mut [u64] = cast_slice_mut(self.blocks[block].bytes_mut());
        for own in [&mut self.profiles, &mut self.heads, &mut self.words] {
            memory[self.free.start..][..own.len()].copy_from_slice(own);
            self.free.start += own.len();
            own.clear();
        }
        self.chunks.push(Chunk { span: [first, last].map(Profile), len, block, words });
        Ok(())
    }

    /// The chunks that were sealed. It is then as new.
    fn finish(&mut self) -> Vec<Chunk> {
        let Self { blocks, chunks, .. } = std::mem::replace(self, Self::new(&self.pool));
        let blocks = Vec::from_iter(blocks.into_iter().map(Arc::new));
        let shared = |Chunk { span, len, block, words }: Chunk<usize>| Chunk {
            span,
            len,
            block: blocks[block].clone(),
            words,
        };
        chunks.into_iter().map(shared).collect()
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
struct Piece<'a> {
    source: &'a Layer,
    stride: &'a Stride,
    window: Window,
    targets: Range<Profile>,
    worker: &'a mut Worker,
}

impl Kernel for Piece<'_> {
    type Output = Result<(), Halt>;

    #[inline(always)]
    fn run(mut self, _: impl Sieve) -> Result<(), Halt> {
        let (runs, len) = self.find_edges();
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

impl<'a> Piece<'a> {
    /// Gives the runs of rows that each way leads from, and how many of the worker's edges it wrote.
    #[inline(always)]
    fn find_edges(&mut self) -> (Vec<(Rows<'a>, &'a Way)>, usize) {
        let (chunks, step, window) = (&self.source.chunks, &self.stride.step, self.window);
        let (Worker { edges, profiles: rests, .. }, Range { start, end }) =
            (&mut *self.worker, self.targets.clone());
        let (mut runs, mut len) = (Vec::new(), 0);
        for way in &self.stride.ways {
            let is_before = |own: Profile, bound: Profile| {
                (step.links_in(own), step.rest(own).with(way.adds)) < (way.links, bound)
            };
            let first = chunks.partition_point(|chunk| is_before(chunk.span[1], start));
            for chunk in chunks[first..].iter().take_while(|chunk| is_before(chunk.span[0], end)) {
                let rows = chunk.rows();
                let place =
                    |bound| rows.profiles.partition_point(|&own| is_before(Profile(own), bound));
                let from = if is_before(chunk.span[0], start) { place(start) } else { 0 };
                let to = if is_before(chunk.span[1], end) { chunk.len } else { place(end) };
                step.rests(rows.profiles[from..to].iter().map(|&own| Profile(own)), rests);
                edges.resize(edges.len().max(len + rests.len()), Edge::default());
                let (edges, run, Way { adds, barred, .. }) =
                    (&mut edges[..], runs.len() as u32, *way);
                // Each edge is kept or overwritten, so that no branch can be mispredicted.
                for (rest, index) in rests.iter().zip(from as u32..) {
                    let target = rest.with(adds);
                    edges[len] = Edge { target, run, index };
                    len += usize::from((rest.0 & barred == 0) & window.admits(target));
                }
                runs.push((rows, way));
            }
        }
        (runs, len)
    }
}
