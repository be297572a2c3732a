//! The instruction sets that the engines run on, chosen at run time.
//!
//! An engine writes its inner loop once, as a [`Kernel`] of plain arithmetic on [`Word`]s. The
//! kernel is compiled once for each instruction set, where the compiler spreads its loops over
//! the vector lanes. The one thing that a compiler will not do is drop the dead lanes, so each
//! set supplies a [`Sieve`].

mod word;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt::{self, Display};

pub(crate) use word::Word;

/// An instruction set that this processor has. It affects speed, and never an answer.
///
/// The default is the widest. It displays as `avx512`, `avx2` or `portable`.
#[cfg_attr(not(feature = "hooks"), allow(unreachable_pub))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

#[cfg_attr(not(feature = "hooks"), allow(unreachable_pub))]
impl Lanes {
    /// Every set that this processor can run, the widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Set::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Set::Avx2),
            Some(Set::Portable),
        ];
        sets.into_iter().flatten().map(Self)
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Set::Portable => kernel.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(set) => set.run(kernel),
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(set) => set.run(kernel),
        }
    }
}

impl Default for Lanes {
    fn default() -> Self {
        Self::available().next().unwrap_or(Self(Set::Portable))
    }
}

impl Display for Lanes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An inner loop. Only code inlined into `run` gets the wider instructions, so `run` and all
/// that it spends time in are `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;

    fn run(self, sieve: impl Sieve) -> Self::Output;
}

/// The rows that a [`Sieve`] takes at once: the most lanes of any vector.
pub(crate) const GROUP: usize = 16;

/// Drops rows from a table that is stored by columns.
pub(crate) trait Sieve: Copy {
    /// Copies the rows whose first column is not zero to the front of `to`, in order, and counts
    /// them. The rows must be a multiple of [`GROUP`]. `to` needs room for them all, and what
    /// follows the rows kept is overwritten.
    fn sift<W: Word, const N: usize>(self, from: [&[W]; N], to: [&mut [W]; N]) -> usize;
}

/// The one for any processor.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Sieve for Portable {
    #[inline(always)]
    fn sift<W: Word, const N: usize>(self, from: [&[W]; N], mut to: [&mut [W]; N]) -> usize {
        let mut kept = 0;
        for (row, &key) in from[0].iter().enumerate() {
            for (from, to) in from.iter().zip(&mut to) {
                to[kept] = from[row];
            }
            kept += usize::from(key != W::ZERO);
        }
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Sift<W>(Vec<W>);

    impl<W: Word> Kernel for Sift<W> {
        type Output = Vec<(W, W)>;

        fn run(self, sieve: impl Sieve) -> Vec<(W, W)> {
            let others: Vec<W> = self.0.iter().map(|&key| !key).collect();
            let (mut one, mut two) = (self.0.clone(), self.0.clone());
            let kept = sieve.sift([&self.0, &others], [&mut one, &mut two]);
            one.into_iter().zip(two).take(kept).collect()
        }
    }

    fn sifts_every_pattern<W: Word>() {
        let key = |row: u32| {
            W::bit(row % (8 * size_of::<W>() as u32)).only_if((row / 16) >> (row % 16) & 1 == 1)
        };
        let keys: Vec<W> = (0..16 << 16).map(key).collect();
        let kept: Vec<(W, W)> = keys.iter().filter(|&&k| k != W::ZERO).map(|&k| (k, !k)).collect();
        for lanes in Lanes::available() {
            assert!(lanes.run(Sift(keys.clone())) == kept, "{lanes}");
        }
    }

    #[test]
    fn every_sieve_keeps_just_the_live_rows_in_order() {
        sifts_every_pattern::<u32>();
        sifts_every_pattern::<u64>();
    }
}
