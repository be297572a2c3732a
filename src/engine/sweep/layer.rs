//! The rows that occur after some steps, in chunks, and how they are taken a step on.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::cast_slice_mut;
use num_bigint::BigUint;

use super::crew::Crew;
use super::half::{Stride, Window};
use super::numbers::Numbers;
use super::pager::{Block, Pager};
use super::piece::{Making, Piece};
use super::pool::{Buffer, PAGE};
use super::profile::Profile;
use super::row::{Form, Head, Peak, Row, Words};
use crate::run::error::Error;

/// A chunk ends once it has this many words, rows or states. A bare one has fewer states, so that
/// their numbers stay in the cache.
const CHUNK_WORDS: usize = 16 << 10;
const CHUNK_ROWS: usize = 2048;
const CHUNK_STATES: usize = 32 << 10;
const BARE_STATES: usize = 8 << 10;

/// About the bytes of the rows that a thread reads for one piece of a layer. Each row counts for
/// so many more, for the work of finding it.
const PIECE_BYTES: usize = 4 << 20;
const ROW_BYTES: usize = 200;

/// Clones share their rows and their numbers.
#[derive(Clone)]
pub(super) struct Layer {
    /// In order.
    pub(super) chunks: Vec<Chunk>,
    /// The steps that led to it.
    pub(super) steps: usize,
    /// Of the counts in its rows.
    pub(super) peak: Peak,
    /// Its counts, if its rows are bare.
    pub(super) numbers: Option<Numbers>,
}

/// Some adjacent rows.
#[derive(Clone)]
pub(super) struct Chunk<B = Arc<Block>> {
    /// The first and the last profile.
    pub(super) span: [Profile; 2],
    pub(super) len: usize,
    /// The counts of all its rows, some of which may be zero.
    pub(super) states: usize,
    pub(super) block: B,
    /// Where in the block the profiles lie, then their heads, and then the words of the rows.
    pub(super) words: Range<usize>,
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
        Chunk {
            span: self.span,
            len: self.len,
            states: self.states,
            block,
            words: self.words.clone(),
        }
    }
}

impl Chunk {
    fn weight(&self) -> usize {
        (8 * self.words.len()).max(2 * self.states) + ROW_BYTES * self.len
    }

    pub(super) fn open(&self, pager: &Pager) -> Result<OpenChunk, Error> {
        Ok(self.within(pager.read(&self.block)?))
    }
}

impl OpenChunk {
    /// The row of a profile and the place of its chunk, if that is among some that are in order.
    #[inline(always)]
    pub(super) fn find(chunks: &[Self], profile: Profile) -> Option<(usize, Row<'_>)> {
        let place = chunks.partition_point(|chunk| chunk.span[1] < profile);
        let rows = chunks.get(place)?.rows();
        Some((place, rows.get(rows.profiles.binary_search(&profile.0).ok()?)))
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> Rows<'_> {
        let (profiles, rest) = self.block.words()[self.words.clone()].split_at(self.len);
        let (heads, words) = rest.split_at(self.len);
        Rows { profiles, heads, words }
    }
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub(super) fn get(self, index: usize) -> Row<'a> {
        let (head, start, first) = Head::unpack(self.heads[index]);
        let pairings = Profile(self.profiles[index]).states();
        Row { head, pairings, first, words: &self.words[start..] }
    }

    /// All that one row says.
    fn spelled(self, index: usize) -> (u64, Head, &'a [u8]) {
        (self.profiles[index], self.get(index).head, self.get(index).bytes())
    }
}

impl Layer {
    /// The layer of one profile with no ends, which counts 1.
    pub(super) fn untouched(crew: &Crew) -> Result<Self, Error> {
        let mut writer = Writer::new(crew.pager);
        writer.push(Profile::UNTOUCHED, Head { form: Form::Full, len: 1 })?;
        writer.seal()?;
        Ok(Self { chunks: writer.finish(), steps: 0, peak: Peak::ONE, numbers: None })
    }

    /// The same without its numbers.
    pub(super) fn bare(&self) -> Self {
        Self { chunks: self.chunks.clone(), numbers: None, ..*self }
    }

    /// The places of the chunks that may have some of these profiles.
    pub(super) fn places(&self, profiles: &Range<Profile>) -> Range<usize> {
        let end = self.chunks.partition_point(|chunk| chunk.span[0] < profiles.end);
        self.chunks[..end].partition_point(|chunk| chunk.span[1] < profiles.start)..end
    }

    pub(super) fn open(
        &self,
        places: Range<usize>,
        pager: &Pager,
    ) -> Result<Vec<OpenChunk>, Error> {
        self.chunks[places].iter().map(|chunk| chunk.open(pager)).collect()
    }

    pub(super) fn rows(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len).sum()
    }

    pub(super) fn states(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.states).sum()
    }

    pub(super) fn bytes(&self) -> usize {
        let rows: usize = self.chunks.iter().map(|chunk| 8 * chunk.words.len()).sum();
        rows + self.numbers.as_ref().map_or(0, Numbers::bytes)
    }

    /// About the work of reading it, in bytes.
    pub(super) fn weight(&self) -> usize {
        self.chunks.iter().map(Chunk::weight).sum()
    }

    /// Whether the two share the very memory of their rows.
    pub(super) fn is(&self, other: &Self) -> bool {
        let place = |chunk: &Chunk| (Arc::as_ptr(&chunk.block), chunk.words.start);
        self.chunks.iter().map(place).eq(other.chunks.iter().map(place))
    }

    /// Whether their rows are equal, however they lie in chunks.
    pub(super) fn has_the_rows_of(&self, other: &Self, pager: &Pager) -> Result<bool, Error> {
        fn spelled(chunks: &[OpenChunk]) -> impl Iterator<Item = (u64, Head, &[u8])> {
            chunks.iter().flat_map(|own| (0..own.len).map(|index| own.rows().spelled(index)))
        }
        let open = |own: &Self| own.open(0..own.chunks.len(), pager);
        if self.states() != other.states() {
            return Ok(false);
        }
        let (own, others) = (open(self)?, open(other)?);
        Ok(spelled(&own).eq(spelled(&others)))
    }

    /// The count of its first profile, if that is before this one. Such a profile has no ends.
    pub(super) fn count_before(&self, profile: Profile, crew: &Crew) -> Result<BigUint, Error> {
        let Some(chunk) = self.chunks.first().filter(|chunk| chunk.span[0] < profile) else {
            return Ok(BigUint::ZERO);
        };
        let Some(numbers) = &self.numbers else {
            let mut entries = Vec::new();
            chunk.open(crew.pager)?.rows().get(0).list_all(&mut entries);
            return Ok(entries[0].1.into());
        };
        let buffer = numbers.open(0, crew.pager)?;
        Ok(buffer.map_or(BigUint::ZERO, |own| crew.radix.value(&own.words()[..numbers.limbs])))
    }

    /// The rows within `window` that the next step leads to. Unless those are to be bare, its
    /// counts must lie in its own rows, and have [room](Peak::has_room).
    pub(super) fn advance(
        mut self,
        stride: &Stride,
        window: Window,
        is_bare: bool,
        crew: &mut Crew,
    ) -> Result<Self, Error> {
        let block = (self.bytes() / 16 / crew.workers.len()).next_power_of_two();
        let (block, lanes) = (block.clamp(PAGE, crew.pager.block), crew.means.lanes);
        crew.pager.begin_layer();
        for worker in &mut crew.workers {
            (worker.writer.block, worker.adder.peak) = (block, Peak::ONE);
            worker.writer.most_states = if is_bare { BARE_STATES } else { CHUNK_STATES };
        }
        let pieces = self.pieces(stride, crew)?;
        let outcome = crew.waves(&pieces).try_for_each(|wave| {
            crew.share(wave, |worker, targets, ()| {
                let piece =
                    Piece { source: &self, stride, window, targets: targets.clone(), worker };
                match is_bare {
                    true => lanes.run(Making::<true>(piece)),
                    false => lanes.run(Making::<false>(piece)),
                }
            })?;
            self.chunks.retain(|chunk| stride.step.least_rest(chunk.span) < wave[0].start);
            Ok(())
        });
        let writers = crew.workers.iter_mut().map(|worker| &mut worker.writer);
        let mut chunks = Vec::from_iter(writers.flat_map(Writer::finish));
        chunks.sort_unstable_by_key(|chunk| chunk.span[0]);
        let peak = crew.workers.iter().map(|worker| worker.adder.peak).fold(Peak::ONE, Peak::with);
        outcome.map(|()| Self { chunks, steps: self.steps + 1, peak, numbers: None })
    }

    /// Ranges of the next layer's profiles, to which about equal weights of this one lead.
    fn pieces(&self, stride: &Stride, crew: &Crew) -> Result<Vec<Range<Profile>>, Error> {
        let piece = if crew.means.is_tiny {
            4 * ROW_BYTES
        } else {
            (self.weight() / 2 / crew.workers.len()).clamp(PIECE_BYTES / 32, PIECE_BYTES)
        };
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
        Ok(bounds.windows(2).map(|bounds| bounds[0]..bounds[1]).collect())
    }
}

/// Packs rows into chunks, and those into blocks.
pub(super) struct Writer<'p> {
    pub(super) pager: &'p Pager<'p>,
    /// The bytes of most blocks.
    block: usize,
    most_states: usize,
    /// Of the chunk that is being written.
    states: usize,
    profiles: Vec<u64>,
    heads: Vec<u64>,
    pub(super) words: Words,
    /// The block that is being filled, its words that are not used yet, and its chunks.
    buffer: Option<Buffer>,
    free: Range<usize>,
    sealed: Vec<Chunk<()>>,
    /// Those of the blocks before it.
    chunks: Vec<Chunk>,
}

impl<'p> Writer<'p> {
    pub(super) fn new(pager: &'p Pager<'p>) -> Self {
        let (profiles, heads, words) = Default::default();
        Self {
            pager,
            block: PAGE,
            most_states: CHUNK_STATES,
            states: 0,
            profiles,
            heads,
            words,
            buffer: None,
            free: 0..0,
            sealed: Vec::new(),
            chunks: Vec::new(),
        }
    }

    /// Keeps the row that was written in the room of its words.
    #[inline(always)]
    pub(super) fn push(&mut self, profile: Profile, head: Head) -> Result<(), Error> {
        self.profiles.push(profile.0);
        self.heads.push(head.pack(self.words.len, self.states));
        self.words.len += head.words();
        self.states += head.len;
        if self.words.len < CHUNK_WORDS
            && self.profiles.len() < CHUNK_ROWS
            && self.states < self.most_states
        {
            Ok(())
        } else {
            self.seal()
        }
    }

    pub(super) fn seal(&mut self) -> Result<(), Error> {
        let (Some(&first), Some(&last)) = (self.profiles.first(), self.profiles.last()) else {
            return Ok(());
        };
        let (len, size) = (self.profiles.len(), 2 * self.profiles.len() + self.words.len);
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
        for own in [&self.profiles, &self.heads, &self.words.all()[..self.words.len]] {
            memory[self.free.start..][..own.len()].copy_from_slice(own);
            self.free.start += own.len();
        }
        let (span, states) = ([first, last].map(Profile), self.states);
        self.sealed.push(Chunk { span, len, states, block: (), words });
        self.clear();
        Ok(())
    }

    /// Hands the block that is being filled to the pager. Layers are read from the top down.
    fn close_block(&mut self) {
        let (Some(buffer), Some(first)) = (self.buffer.take(), self.sealed.first()) else { return };
        let block = self.pager.keep(!first.span[0].0 as usize, buffer, 8 * self.free.start);
        self.chunks.extend(self.sealed.drain(..).map(|chunk| chunk.within(block.clone())));
    }

    /// The chunks that were sealed. Any rows after those are dropped.
    fn finish(&mut self) -> Vec<Chunk> {
        self.close_block();
        self.clear();
        std::mem::take(&mut self.chunks)
    }

    fn clear(&mut self) {
        self.profiles.clear();
        self.heads.clear();
        (self.words.len, self.states) = (0, 0);
    }
}
