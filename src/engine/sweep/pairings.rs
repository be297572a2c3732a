//! Pairings: which loose ends belong to one fragment, and what a new link makes of that.
//!
//! The pairings of some ends are numbered densely. The first end's mate is the top digit, and the
//! rest of the number is the pairing of the other ends. Ends are bits of a word, the highest first.

/// With more ends than this, a pairing's number would not fit in 32 bits.
pub(super) const MOST_ENDS: usize = 20;

/// The pairings of `2 * index` ends: 1 × 3 × 5 × …, as far as they can be addressed.
const COUNTS: [usize; 32] = {
    let (mut counts, mut pairs) = ([1_usize; 32], 1);
    while pairs < counts.len() {
        counts[pairs] = counts[pairs - 1].saturating_mul(2 * pairs - 1);
        pairs += 1;
    }
    counts
};

/// The pairings of so many ends.
#[inline(always)]
pub(super) fn pairings(ends: usize) -> usize {
    COUNTS[ends / 2 % COUNTS.len()]
}

/// The pairings of these ends.
#[inline(always)]
pub(super) fn count(ends: u64) -> usize {
    pairings(ends.count_ones() as usize)
}

/// A new link between two `sides`. One that was among the `ends` is an end no more, and any other
/// becomes one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) ends: u64,
    pub(super) sides: u64,
}

impl Link {
    /// Whether it renumbers nothing: there is no link, or it is the one that closes the whole cycle.
    #[inline(always)]
    pub(super) fn is_idle(self) -> bool {
        self.sides == 0 || self.sides == self.ends
    }

    /// The pairs after it, the highest first, unless it closes a loop.
    pub(super) fn join(self, mut pairs: Vec<u64>) -> Option<Vec<u64>> {
        let touched = pairs.extract_if(.., |pair| *pair & self.sides != 0);
        let ends = touched.fold(self.sides, |ends, pair| ends ^ pair);
        pairs.push((ends != 0).then_some(ends)?);
        pairs.sort_unstable_by(|one, other| other.cmp(one));
        Some(pairs)
    }
}

/// The number of a pairing, from the bits of each of its pairs, the highest first.
pub(super) fn number(pairs: &[u64]) -> usize {
    let mut ends: u64 = pairs.iter().sum();
    let digit = |pair: &u64| {
        ends ^= pair;
        (ends >> pair.trailing_zeros()).count_ones() as usize * count(ends)
    };
    pairs.iter().map(digit).sum()
}

/// The reverse of [`number`], for a pairing of these ends.
pub(super) fn pairs(mut ends: u64, mut number: usize) -> Vec<u64> {
    let next = || {
        let len = pairings((ends.count_ones() as usize).checked_sub(2)?);
        let pair = highest(ends) | bits(ends).nth(1 + number / len)?;
        (ends, number) = (ends ^ pair, number % len);
        Some(pair)
    };
    std::iter::from_fn(next).collect()
}

#[inline(always)]
pub(super) fn highest(bits: u64) -> u64 {
    (1 << 63) >> (bits.leading_zeros() % u64::BITS)
}

/// From the highest down.
pub(super) fn bits(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| highest(word))?;
        word ^= bit;
        Some(bit)
    })
}

/// How many of `ends` come before `bit`.
#[inline(always)]
pub(super) fn rank(ends: u64, bit: u64) -> usize {
    (ends & !(bit | (bit - 1))).count_ones() as usize
}
