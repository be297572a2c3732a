//! Numbers of any size as *limbs*: words, the lowest first, each of which holds more than its limb.
//! So they are added word by word, and their carries can wait for several steps.

use itertools::iproduct;
use num_bigint::BigUint;

/// The most bits of a limb.
const LIMB_BITS: u32 = 48;

/// A step may add this many bits to a word, and still leave room for a limb and its carry.
pub(super) const MOST_GAIN: u32 = 28;

/// Where two numbers have no more pairs of words than this, each pair takes a loop of its own.
const FEW_PRODUCTS: usize = 16;

/// How the numbers of a sweep are written.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Radix {
    limb_bits: u32,
    pub(super) word_bits: u32,
    /// If the numbers need only be right modulo this, a carry leaves their residues.
    modulus: Option<u128>,
}

impl Radix {
    /// For steps that add no more than `gain` bits to a word. Tiny limbs are for tests.
    pub(super) fn new(gain: u32, modulus: Option<BigUint>, is_tiny: bool) -> Self {
        let (limb_bits, word_bits) =
            if is_tiny { (2, gain + 4) } else { (LIMB_BITS.min(63 - gain), u64::BITS) };
        // Numbers that are kept in full are right modulo anything.
        let modulus = modulus.filter(|own| own.bits() < u64::from(u128::BITS - 1 - LIMB_BITS));
        Self { limb_bits, word_bits, modulus: modulus.and_then(|own| own.try_into().ok()) }
    }

    /// The words for numbers of so many bits: one, two, or a multiple of four.
    pub(super) fn limbs(self, bits: u32) -> usize {
        match 1 + bits.saturating_sub(self.word_bits).div_ceil(self.limb_bits) as usize {
            limbs @ ..=2 => limbs,
            limbs => limbs.next_multiple_of(4),
        }
    }

    pub(super) fn value(self, words: &[u64]) -> BigUint {
        words.iter().rev().fold(BigUint::ZERO, |high, &word| (high << self.limb_bits) + word)
    }

    /// The most bits that a [carry](Self::carry) leaves of numbers that have so many.
    pub(super) fn carried_bits(self, bits: u32) -> u32 {
        self.modulus.map_or(bits, |modulus| bits.min(modulus.ilog2() + 1))
    }

    /// Copies a number, so that every word but the last holds one limb. It must fit.
    #[inline(always)]
    pub(super) fn carry(self, old: &[u64], new: &mut [u64]) {
        let Self { limb_bits, modulus, .. } = self;
        if let Some(modulus) = modulus {
            let lower =
                |high: u128, &word: &u64| ((high << limb_bits) + u128::from(word)) % modulus;
            new.fill(0);
            return self.add(new, 0, old.iter().rev().fold(0, lower));
        }
        let (mut old, mut carry, mask, top) = (old.iter(), 0, (1 << limb_bits) - 1, new.len() - 1);
        for word in &mut new[..top] {
            let own = old.next().copied().unwrap_or(0);
            let low = (own & mask) + carry;
            (*word, carry) = (low & mask, (own >> limb_bits) + (low >> limb_bits));
        }
        new[top] = carry + old.rev().fold(0, |high, word| (high << limb_bits) + word);
    }

    /// Adds a value that begins at this limb. The sum must fit.
    #[inline(always)]
    pub(super) fn add(self, number: &mut [u64], limb: usize, mut value: u128) {
        let top = number.len() - 1;
        for word in &mut number[limb.min(top)..top] {
            *word += value as u64 % (1 << self.limb_bits);
            value >>= self.limb_bits;
        }
        number[top] +=
            (value as u64).unbounded_shl(limb.saturating_sub(top) as u32 * self.limb_bits);
    }
}

/// A sum of products: for each limb, the sum of the products of words there, and how often it has
/// wrapped.
#[derive(Clone, Default)]
pub(super) struct Products(Vec<(u128, u64)>);

impl Products {
    /// Adds the product of each of some pairs of numbers, which have so many words.
    #[inline(always)]
    pub(super) fn add<'a>(
        &mut self,
        limbs: [usize; 2],
        pairs: impl Iterator<Item = [&'a [u64]; 2]> + Clone,
    ) {
        let add = |(sum, wraps): (u128, u64), (&one, &other): (&u64, &u64)| {
            let (sum, has_wrapped) = sum.overflowing_add(u128::from(one) * u128::from(other));
            (sum, wraps + u64::from(has_wrapped))
        };
        self.0.resize(self.0.len().max(limbs[0] + limbs[1] - 1), (0, 0));
        if limbs[0] * limbs[1] <= FEW_PRODUCTS {
            for (low, high) in iproduct!(0..limbs[0], 0..limbs[1]) {
                let words = pairs.clone().map(|[one, other]| (&one[low], &other[high]));
                self.0[low + high] = words.fold(self.0[low + high], add);
            }
            return;
        }
        let trim =
            |own: &'a [u64]| &own[..own.iter().rposition(|&word| word != 0).unwrap_or(0) + 1];
        for [one, other] in pairs.map(|pair| pair.map(trim)) {
            for (limb, sum) in self.0[..one.len() + other.len() - 1].iter_mut().enumerate() {
                let first = (limb + 1).saturating_sub(other.len());
                *sum = one[first..].iter().zip(other[..=limb - first].iter().rev()).fold(*sum, add);
            }
        }
    }

    pub(super) fn value(&self, radix: Radix) -> BigUint {
        self.0.iter().rev().fold(BigUint::ZERO, |high, &(sum, wraps)| {
            (high << radix.limb_bits) + sum + (BigUint::from(wraps) << u128::BITS)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_are_full_are_carried_and_multiplied_exactly() {
        let radix = Radix::new(8, None, false);
        for (one, other) in [(1, 1), (1, 4), (8, 2), (4, 4), (8, 12), (12, 4)] {
            let [one, other] = [one, other].map(|limbs| vec![u64::MAX; limbs]);
            let mut products = Products::default();
            products.add([one.len(), other.len()], std::iter::repeat_n([&one[..], &other], 5));
            assert_eq!(products.value(radix), radix.value(&one) * radix.value(&other) * 5_u8);
            let (mut carried, mut residue) = (vec![0; one.len() + 1], [0; 2]);
            radix.carry(&one, &mut carried);
            assert_eq!(radix.value(&carried), radix.value(&one));
            assert!(carried.iter().all(|word| word >> LIMB_BITS == 0));
            let modulus = BigUint::from(u64::MAX - 2) << 9_u8;
            Radix::new(8, Some(modulus.clone()), false).carry(&one, &mut residue);
            assert_eq!(radix.value(&residue), radix.value(&one) % modulus);
        }
    }
}
