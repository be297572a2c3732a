//! How many matchings a state has, rounded up to fit in a word.

/// At least the sum of the weights that a state leads to: some digits, and how far to shift them. A
/// draw in the part that was rounded up fails, so every matching has the same chance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weight(u32);

impl Weight {
    const BITS: u32 = 25;

    pub(super) const ZERO: Self = Self(0);

    /// Sums of 64 weights up to this cannot overflow.
    pub(super) const MOST: u128 = 1 << 120;

    pub(super) fn at_least(sum: u128) -> Self {
        // One bit is left spare for the rounding to carry into.
        let shift = (u128::BITS - sum.leading_zeros()).saturating_sub(Self::BITS - 1);
        Self(shift << Self::BITS | ((sum + (1 << shift) - 1) >> shift) as u32)
    }

    #[inline]
    pub(super) fn digits(self) -> u32 {
        self.0 % (1 << Self::BITS)
    }

    #[inline]
    pub(super) fn shift(self) -> u32 {
        self.0 >> Self::BITS
    }

    #[inline]
    pub(super) fn value(self) -> u128 {
        u128::from(self.digits()) << self.shift()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_is_never_below_its_sum_and_hardly_above_it() {
        for sum in (0..120).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1]) {
            let value = Weight::at_least(sum).value();
            assert!((sum..=sum + (sum >> 23)).contains(&value), "{sum}");
        }
    }
}
