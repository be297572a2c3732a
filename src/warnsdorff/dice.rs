//! Seeded draws, the same on every machine.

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
    }
}
