//! A number of any size for each state of a layer, beside its rows.

use std::sync::{Arc, OnceLock};

use bytemuck::{cast_slice, cast_slice_mut};

use super::crew::Crew;
use super::layer::Layer;
use super::pager::{Block, Pager};
use super::pool::Buffer;
use crate::run::error::Error;

/// Clones share their blocks, which must then not be edited.
#[derive(Clone)]
pub(super) struct Numbers {
    /// The words of each number.
    pub(super) limbs: usize,
    /// No word has more bits than this.
    pub(super) bits: u32,
    /// One for each chunk of the layer, unless all its numbers are zero.
    pub(super) blocks: Vec<OnceLock<Arc<Block>>>,
}

impl Numbers {
    pub(super) fn zero(layer: &Layer) -> Self {
        Self { limbs: 1, bits: 0, blocks: vec![OnceLock::new(); layer.chunks.len()] }
    }

    /// The counts that lie in a layer's rows.
    pub(super) fn of(layer: &Layer, crew: &mut Crew) -> Result<Self, Error> {
        let (numbers, pager) =
            (Self { bits: bits(layer.peak.counts), ..Self::zero(layer) }, crew.pager);
        pager.begin_layer();
        crew.share(&numbers.places(), |_, &place, entries| {
            let chunk = layer.chunks[place].open(pager)?;
            numbers.edit(place, chunk.states, pager, |words| {
                let (rows, mut words) = (chunk.rows(), words.iter_mut());
                for index in 0..rows.profiles.len() {
                    rows.get(index).list_all(entries);
                    entries.iter().zip(&mut words).for_each(|(&(_, count), word)| *word = count);
                }
            })
        })?;
        Ok(numbers)
    }

    /// Those of all the chunks.
    pub(super) fn places(&self) -> Vec<usize> {
        (0..self.blocks.len()).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        self.blocks.iter().filter_map(OnceLock::get).map(|block| block.bytes).sum()
    }

    /// A buffer that begins with those of a chunk, unless they are all zero.
    pub(super) fn open(&self, chunk: usize, pager: &Pager) -> Result<Option<Arc<Buffer>>, Error> {
        self.blocks[chunk].get().map(|block| pager.read(block)).transpose()
    }

    /// Lends the words of a chunk that has so many states, to one thread at a time.
    pub(super) fn edit<T>(
        &self,
        chunk: usize,
        states: usize,
        pager: &Pager,
        edit: impl FnOnce(&mut [u64]) -> T,
    ) -> Result<T, Error> {
        let (slot, bytes) = (&self.blocks[chunk], 8 * self.limbs * states);
        let block = match slot.get() {
            Some(block) => block,
            None => {
                let mut buffer = pager.take_snug(bytes)?;
                buffer.bytes_mut()[..bytes].fill(0);
                slot.get_or_init(|| pager.keep(!chunk, buffer, bytes))
            }
        };
        pager.edit(block, |bytes| edit(cast_slice_mut(bytes)))
    }

    /// Every bit that is set in some number, word by word.
    pub(super) fn peaks(&self, crew: &mut Crew) -> Result<Vec<u64>, Error> {
        /// So many numbers are taken side by side, which fills the vector lanes.
        const ABREAST: usize = 16;
        let (pager, limbs) = (crew.pager, self.limbs);
        let blocks = Vec::from_iter(self.blocks.iter().filter_map(OnceLock::get));
        let found = crew.share(&blocks, |_, block, peaks: &mut Vec<u64>| {
            peaks.resize(ABREAST * limbs, 0);
            for words in cast_slice(&pager.read(block)?.bytes()[..block.bytes]).chunks(peaks.len())
            {
                peaks.iter_mut().zip(words).for_each(|(peak, word): (_, &u64)| *peak |= word);
            }
            Ok(())
        })?;
        let peak = |limb: usize| union(found.iter().flatten().skip(limb).step_by(limbs));
        Ok((0..limbs).map(peak).collect())
    }

    /// Makes room for it to be added to, from `terms` that gain so many bits on the way.
    pub(super) fn make_room_for(
        &mut self,
        terms: &mut Self,
        gain: u32,
        crew: &mut Crew,
    ) -> Result<(), Error> {
        let mut limbs = 0;
        while limbs != terms.limbs {
            terms.make_room(gain + 1, limbs, crew)?;
            self.make_room(1, terms.limbs, crew)?;
            limbs = self.limbs;
        }
        self.bits = self.bits.max(terms.bits + gain) + u32::from(self.bits > 0);
        Ok(())
    }

    /// Adds other numbers of the same layer.
    pub(super) fn add(&mut self, mut terms: Self, crew: &mut Crew) -> Result<(), Error> {
        self.make_room_for(&mut terms, 0, crew)?;
        for (place, block) in terms.blocks.iter().enumerate() {
            let Some(block) = block.get() else { continue };
            let terms = crew.pager.read(block)?;
            self.edit(place, block.bytes / 8 / self.limbs, crew.pager, |sums| {
                sums.iter_mut().zip(terms.words()).for_each(|(sum, term)| *sum += term);
            })?;
        }
        Ok(())
    }

    /// Sees to it that each word can gain so many bits, and that there are at least so many limbs.
    pub(super) fn make_room(
        &mut self,
        gain: u32,
        limbs: usize,
        crew: &mut Crew,
    ) -> Result<(), Error> {
        let (radix, pager) = (crew.radix, crew.pager);
        let has_room = |own: &Self| own.limbs >= limbs && own.bits + gain <= radix.word_bits;
        if has_room(self) {
            return Ok(());
        }
        let peaks = self.peaks(crew)?;
        self.bits = bits(union(&peaks));
        if has_room(self) {
            return Ok(());
        }
        // Two bits more than the next step needs put off the next carry.
        let needed = radix.carried_bits(radix.value(&peaks).bits() as u32) + gain + 2;
        let blocks = vec![OnceLock::new(); self.blocks.len()];
        let mut carried = Self { limbs: radix.limbs(needed).max(limbs), bits: 0, blocks };
        pager.begin_layer();
        for wave in crew.waves(&self.places()) {
            let peaks = crew.share(wave, |_, &place, peak: &mut u64| {
                let Some(block) = self.blocks[place].get() else { return Ok(()) };
                let (old, states) = (pager.read(block)?, block.bytes / 8 / self.limbs);
                carried.edit(place, states, pager, |new| {
                    let old = old.words().chunks_exact(self.limbs);
                    let each = new.chunks_exact_mut(carried.limbs).zip(old);
                    each.for_each(|(new, old)| radix.carry(old, new));
                    *peak |= union(&*new);
                })
            })?;
            carried.bits = carried.bits.max(bits(union(&peaks)));
            self.blocks.truncate(wave[0]);
        }
        *self = carried;
        Ok(())
    }
}

/// Every bit that is set in some of these words.
#[inline(always)]
pub(super) fn union<'a>(words: impl IntoIterator<Item = &'a u64>) -> u64 {
    words.into_iter().fold(0, |all, word| all | word)
}

/// The length of a word, up to its highest bit.
pub(super) fn bits(word: u64) -> u32 {
    u64::BITS - word.leading_zeros()
}
