//! Counts in the narrowest integers that hold them, and past 64 bits as limbs with lazy carries.

use std::marker::PhantomData;
use std::ops::BitOr;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use num_bigint::BigUint;
use num_traits::{WrappingAdd, WrappingSub};

use crate::lanes::{Kernel, Lanes, Sieve};

/// How each count of a layer is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    U16,
    U32,
    /// So many words of 64 bits, the lowest first: one, two, or a multiple of four.
    Limbs(usize),
}

/// The sizes of limbs. A word holds more than its limb, so carries can wait for several layers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Radix {
    limb_bits: u32,
    word_bits: u32,
}

impl Radix {
    pub(crate) const FULL: Self = Self { limb_bits: 48, word_bits: 64 };
    /// So small that the counts of small boards need many limbs. For tests.
    pub(crate) const TINY: Self = Self { limb_bits: 2, word_bits: 6 };

    /// The narrowest format for counts of `bits` bits, which must be able to gain `spare` more.
    pub(super) fn format(self, bits: u32, spare: u32) -> Format {
        let past_one_word = (bits + spare).saturating_sub(self.word_bits);
        match 1 + past_one_word.div_ceil(self.limb_bits) as usize {
            1 if bits + spare <= self.word_bits / 4 => Format::U16,
            1 if bits + spare <= self.word_bits / 2 => Format::U32,
            limbs @ ..=2 => Format::Limbs(limbs),
            limbs => Format::Limbs(limbs.next_multiple_of(4)),
        }
    }

    /// The format to [carry](Self::carry) a layer into before its words gain `spare` bits, unless
    /// they have room. `peaks` has every bit that is set in some count, word by word.
    pub(super) fn room(self, format: Format, peaks: &[u64], spare: u32) -> Option<Format> {
        let word_bits = match format {
            Format::U16 => self.word_bits / 4,
            Format::U32 => self.word_bits / 2,
            Format::Limbs(_) => self.word_bits,
        };
        let is_tight =
            peaks.iter().any(|peak| u64::BITS - peak.leading_zeros() + spare > word_bits);
        // Two bits more than the next step needs put off the next carry.
        is_tight.then(|| self.format(self.value(peaks).bits() as u32, spare + 2))
    }

    pub(super) fn value(self, words: &[u64]) -> BigUint {
        words.iter().rev().fold(BigUint::ZERO, |high, &word| (high << self.limb_bits) + word)
    }

    /// Copies counts into another format, in which every word but the last holds one limb.
    pub(super) fn carry(self, (old, source): (Format, &[u8]), (new, target): (Format, &mut [u8])) {
        let mut words = Vec::new();
        let source = old.words(source, &mut words).chunks_exact(old.limbs());
        match new {
            Format::U16 => Self::narrow(source.map(|count| self.small(count) as u16), target),
            Format::U32 => Self::narrow(source.map(|count| self.small(count) as u32), target),
            Format::Limbs(limbs) => {
                for (old, new) in
                    source.zip(cast_slice_mut::<u8, u64>(target).chunks_exact_mut(limbs))
                {
                    let (mut old, mut carry) = (old.iter(), 0_u64);
                    for word in &mut new[..limbs - 1] {
                        let sum = u128::from(carry) + u128::from(old.next().copied().unwrap_or(0));
                        (*word, carry) =
                            (sum as u64 % (1 << self.limb_bits), (sum >> self.limb_bits) as u64);
                    }
                    new[limbs - 1] = carry + self.small(old.as_slice());
                }
            }
        }
    }

    /// The value of words that is known to fit in one.
    #[inline(always)]
    fn small(self, words: &[u64]) -> u64 {
        words.iter().rev().fold(0, |high, word| (high << self.limb_bits) + word)
    }

    fn narrow<W: Pod>(counts: impl Iterator<Item = W>, target: &mut [u8]) {
        cast_slice_mut::<u8, W>(target).iter_mut().zip(counts).for_each(|(new, old)| *new = old);
    }

    /// The sum of the products of two rows of counts.
    pub(super) fn dot(self, one: (Format, &[u8]), other: (Format, &[u8])) -> BigUint {
        let [mut one_room, mut other_room] = [Vec::new(), Vec::new()];
        let ones = one.0.words(one.1, &mut one_room).chunks_exact(one.0.limbs());
        let others = other.0.words(other.1, &mut other_room).chunks_exact(other.0.limbs());
        // For each place, the sum of its products, and how often that has wrapped.
        let mut sums = vec![(0_u128, 0_u64); one.0.limbs() + other.0.limbs()];
        for (one, other) in
            ones.zip(others).filter(|(_, other)| other.iter().any(|&word| word != 0))
        {
            for (place, &word) in one.iter().enumerate().filter(|&(_, &word)| word != 0) {
                for ((sum, wraps), &factor) in sums[place..].iter_mut().zip(other) {
                    let (added, has_wrapped) =
                        sum.overflowing_add(u128::from(word) * u128::from(factor));
                    (*sum, *wraps) = (added, *wraps + u64::from(has_wrapped));
                }
            }
        }
        sums.into_iter().rev().fold(BigUint::ZERO, |high, (sum, wraps)| {
            (high << self.limb_bits) + sum + (BigUint::from(wraps) << u128::BITS)
        })
    }
}

impl Format {
    pub(super) fn limbs(self) -> usize {
        if let Self::Limbs(limbs) = self { limbs } else { 1 }
    }

    pub(super) fn bytes(self) -> usize {
        match self {
            Self::U16 => 2,
            Self::U32 => 4,
            Self::Limbs(limbs) => 8 * limbs,
        }
    }

    /// The words of these counts, in `room` if they must be widened.
    pub(super) fn words<'a>(self, counts: &'a [u8], room: &'a mut Vec<u64>) -> &'a [u64] {
        match self {
            Self::U16 => room.extend(cast_slice::<u8, u16>(counts).iter().map(|&n| u64::from(n))),
            Self::U32 => room.extend(cast_slice::<u8, u32>(counts).iter().map(|&n| u64::from(n))),
            Self::Limbs(_) => return cast_slice(counts),
        }
        room
    }

    /// Runs the copy of `sums` that is compiled for this format and these lanes.
    pub(super) fn run<S: Sums>(self, lanes: Lanes, sums: S) -> S::Output {
        match self {
            Self::U16 => lanes.run(Typed::<S, u16, 1>(sums, 1, PhantomData)),
            Self::U32 => lanes.run(Typed::<S, u32, 1>(sums, 1, PhantomData)),
            Self::Limbs(1) => lanes.run(Typed::<S, u64, 1>(sums, 1, PhantomData)),
            Self::Limbs(2) => lanes.run(Typed::<S, u64, 2>(sums, 1, PhantomData)),
            Self::Limbs(limbs) => lanes.run(Typed::<S, u64, 4>(sums, limbs / 4, PhantomData)),
        }
    }
}

/// The sums wrap, since a count may be added to a word and then taken off again.
pub(super) trait Word:
    Pod + WrappingAdd + WrappingSub + BitOr<Output = Self> + Into<u64>
{
}

impl<W: Pod + WrappingAdd + WrappingSub + BitOr<Output = W> + Into<u64>> Word for W {}

/// An inner loop over counts, each of which is `vectors` arrays of `L` words.
pub(super) trait Sums {
    type Output;

    fn run<W: Word, const L: usize>(self, vectors: usize) -> Self::Output;
}

struct Typed<S, W, const L: usize>(S, usize, PhantomData<W>);

impl<S: Sums, W: Word, const L: usize> Kernel for Typed<S, W, L> {
    type Output = S::Output;

    #[inline(always)]
    fn run(self, _: impl Sieve) -> S::Output {
        self.0.run::<W, L>(if L < 4 { 1 } else { self.1 })
    }
}

/// Every bit that is set in some of these counts, word by word.
pub(super) struct Peaks<'a>(pub(super) &'a [u8]);

impl Sums for Peaks<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<W: Word, const L: usize>(self, vectors: usize) -> Vec<u64> {
        let counts = cast_slice::<u8, W>(self.0).as_chunks::<L>().0;
        let or =
            |peak: [W; L], vector: &[W; L]| std::array::from_fn(|word| peak[word] | vector[word]);
        let mut peaks = Vec::with_capacity(vectors * L);
        for place in 0..vectors {
            let peak = match vectors {
                1 => counts.iter().fold([W::zeroed(); L], or),
                _ => counts
                    .chunks_exact(vectors)
                    .map(|count| &count[place])
                    .fold([W::zeroed(); L], or),
            };
            peaks.extend(peak.map(W::into));
        }
        peaks
    }
}
