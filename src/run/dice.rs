//! Seeded draws, the same on every machine.

use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// A source of fair draws.
pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// One of a seed's many independent series of draws.
    pub(crate) fn series(seed: u64, number: u64) -> Self {
        let mut dice = Self::new(seed);
        dice.0.set_stream(number);
        dice
    }

    /// A number below `bound`, which is not zero, each as likely as any other.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        loop {
            let draw = self.0.next_u32();
            // The last run of `bound` numbers may be cut short, and would favour the low ones.
            if (draw - draw % bound).checked_add(bound - 1).is_some() {
                return (draw % bound) as usize;
            }
        }
    }

    /// The same by other draws, for inner loops: a bound far below 2^32 seldom takes a division.
    #[inline]
    pub(crate) fn below_small(&mut self, bound: u32) -> u32 {
        loop {
            // Each high half comes with as many low halves, but for the first 2^32 mod `bound`.
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> u32::BITS) as u32;
            }
        }
    }

    /// The same for a bound of up to 128 bits. It draws as many bits, until they are below it.
    #[inline]
    pub(crate) fn below_wide(&mut self, bound: u128) -> u128 {
        let mask = u128::MAX.unbounded_shr((bound - 1).leading_zeros());
        loop {
            let high = if mask >> u64::BITS == 0 { 0 } else { self.0.next_u64() };
            let draw = (u128::from(high) << u64::BITS | u128::from(self.0.next_u64())) & mask;
            if draw < bound {
                return draw;
            }
        }
    }

    /// The same for a bound of any size.
    pub(crate) fn below_big(&mut self, bound: &BigUint) -> BigUint {
        let (words, bits) = (bound.bits().div_ceil(u32::BITS.into()), bound.bits());
        loop {
            let draw = BigUint::new((0..words).map(|_| self.0.next_u32()).collect());
            let draw = draw >> (words * u64::from(u32::BITS) - bits);
            if draw < *bound {
                return draw;
            }
        }
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_that_does_not_divide_the_range_favours_no_numbers() {
        let (mut dice, third) = (Dice::new(1), 1 << 30);
        let low = (0..3000).filter(|_| dice.below(3 * third) < third).count();
        assert!((900..1100).contains(&low), "{low}");
        let thirds = (0..3000).filter(|_| dice.below_small(3 << 30).is_multiple_of(3)).count();
        assert!((900..1100).contains(&thirds), "{thirds}");
        for third in [1, 1 << 62, 1 << 63, 1 << 126] {
            let wide = (0..3000).filter(|_| dice.below_wide(3 * third) < third).count();
            let (bound, third) = (BigUint::from(3 * third), BigUint::from(third));
            let big = (0..3000).filter(|_| dice.below_big(&bound) < third).count();
            assert!([wide, big].iter().all(|low| (900..1100).contains(low)), "{wide} {big}");
        }
    }
}
