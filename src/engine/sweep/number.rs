//! Counts in the narrowest integers that hold them, and past 64 bits as limbs with lazy carries.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use num_bigint::BigUint;

use super::Modulus;
use super::ring::{Modulo, Plain, Ring};
use crate::graph::lanes::{Kernel, Lanes, Sieve};

/// How each count of a layer is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    U16,
    U32,
    /// So many words of 64 bits, the lowest first: one, two, or a multiple of four.
    Limbs(usize),
    /// In one word that the modulus fits.
    Residue(Modulus),
}

/// The sizes of limbs. A word holds more than its limb, so carries can wait for several layers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Radix {
    limb_bits: u32,
    word_bits: u32,
}

impl Radix {
    pub(super) const FULL: Self = Self { limb_bits: 48, word_bits: 64 };
    /// So small that the counts of small boards need many limbs. For tests.
    pub(super) const TINY: Self = Self { limb_bits: 2, word_bits: 6 };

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
            Format::Residue(_) => return None,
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
            Format::Residue(_) => unreachable!("a residue always has room"),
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
            Self::Residue(modulus) => modulus.width().bytes().unwrap_or(8),
        }
    }

    /// The words of these counts, in `room` if they must be widened.
    pub(super) fn words<'a>(self, counts: &'a [u8], room: &'a mut Vec<u64>) -> &'a [u64] {
        match self.bytes() {
            2 => room.extend(cast_slice::<u8, u16>(counts).iter().map(|&n| u64::from(n))),
            4 => room.extend(cast_slice::<u8, u32>(counts).iter().map(|&n| u64::from(n))),
            _ => return cast_slice(counts),
        }
        room
    }

    /// Runs the copy of `sums` that is compiled for this format and these lanes.
    pub(super) fn run<S: Sums>(self, lanes: Lanes, sums: S) -> S::Output {
        let limb = Plain::<u64>::default();
        match self {
            Self::U16 => lanes.run(Typed::<S, _, 1>(sums, Plain::<u16>::default(), 1)),
            Self::U32 => lanes.run(Typed::<S, _, 1>(sums, Plain::<u32>::default(), 1)),
            Self::Limbs(1) => lanes.run(Typed::<S, _, 1>(sums, limb, 1)),
            Self::Limbs(2) => lanes.run(Typed::<S, _, 2>(sums, limb, 1)),
            Self::Limbs(limbs) => lanes.run(Typed::<S, _, 4>(sums, limb, limbs / 4)),
            Self::Residue(modulus) => match (self.bytes(), modulus.get()) {
                (2, modulus) => lanes.run(Typed::<S, _, 1>(sums, Modulo(modulus as u16), 1)),
                (4, modulus) => lanes.run(Typed::<S, _, 1>(sums, Modulo(modulus as u32), 1)),
                (_, modulus) => lanes.run(Typed::<S, _, 1>(sums, Modulo(modulus), 1)),
            },
        }
    }
}

/// An inner loop over counts, each of which is `vectors` arrays of `L` words.
pub(super) trait Sums {
    type Output;

    fn run<R: Ring, const L: usize>(self, ring: R, vectors: usize) -> Self::Output;
}

struct Typed<S, R, const L: usize>(S, R, usize);

impl<S: Sums, R: Ring, const L: usize> Kernel for Typed<S, R, L> {
    type Output = S::Output;

    #[inline(always)]
    fn run(self, _: impl Sieve) -> S::Output {
        self.0.run::<R, L>(self.1, if L < 4 { 1 } else { self.2 })
    }
}

/// Every bit that is set in some of these counts, word by word.
pub(super) struct Peaks<'a>(pub(super) &'a [u8]);

impl Sums for Peaks<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<R: Ring, const L: usize>(self, _: R, vectors: usize) -> Vec<u64> {
        let counts = cast_slice::<u8, R::Word>(self.0).as_chunks::<L>().0;
        let or = |peak: [R::Word; L], vector: &[R::Word; L]| {
            std::array::from_fn(|word| peak[word] | vector[word])
        };
        let mut peaks = Vec::with_capacity(vectors * L);
        for place in 0..vectors {
            let peak = match vectors {
                1 => counts.iter().fold([R::Word::zeroed(); L], or),
                _ => counts
                    .chunks_exact(vectors)
                    .map(|count| &count[place])
                    .fold([R::Word::zeroed(); L], or),
            };
            peaks.extend(peak.map(Into::<u64>::into));
        }
        peaks
    }
}
