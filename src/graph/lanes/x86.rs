//! AVX2 and AVX-512. A value of either type is proof that the processor has the instructions.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{GROUP, Kernel, Sieve, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn compiled<K: Kernel>(set: Avx2, kernel: K) -> K::Output {
            kernel.run(set)
        }
        // SAFETY: `self` comes from `detect`, which found these features.
        unsafe { compiled(self, kernel) }
    }
}

/// For each set of dead 32-bit lanes, the permutation that moves the others to the front. A dead
/// 64-bit lane is two dead halves, so it serves both widths.
static SHUFFLES: Shuffles = {
    let mut shuffles = [[0; 8]; 256];
    let mut dead = 0;
    while dead < 256 {
        let (mut lane, mut kept) = (0, 0);
        while lane < 8 {
            shuffles[dead][kept] = lane;
            kept += !dead >> lane & 1;
            lane += 1;
        }
        dead += 1;
    }
    Shuffles(shuffles)
};

#[repr(align(32))]
struct Shuffles([[u32; 8]; 256]);

impl Sieve for Avx2 {
    #[inline(always)]
    fn sift<W: Word, const N: usize>(self, from: [&[W]; N], mut to: [&mut [W]; N]) -> usize {
        let (rows, halves) = (checked_rows(&from, &to), size_of::<W>() / 4);
        let mut kept = 0;
        for row in (0..rows).step_by(8 / halves) {
            // SAFETY: `self` proves the features. A whole vector starts at `row` in every column,
            // by `checked_rows`, and so at `kept`, which never passes `row`.
            unsafe {
                let keys = _mm256_loadu_si256(from[0].as_ptr().add(row).cast());
                let dead = match halves {
                    1 => _mm256_cmpeq_epi32(keys, _mm256_setzero_si256()),
                    _ => _mm256_cmpeq_epi64(keys, _mm256_setzero_si256()),
                };
                let dead = _mm256_movemask_ps(_mm256_castsi256_ps(dead)) as u8;
                let shuffle = _mm256_loadu_si256(SHUFFLES.0[usize::from(dead)].as_ptr().cast());
                for (from, to) in from.iter().zip(&mut to) {
                    let words = _mm256_loadu_si256(from.as_ptr().add(row).cast());
                    let words = _mm256_permutevar8x32_epi32(words, shuffle);
                    _mm256_storeu_si256(to.as_mut_ptr().add(kept).cast(), words);
                }
                kept += dead.count_zeros() as usize / halves;
            }
        }
        kept
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        Avx2::detect().filter(|_| is_x86_feature_detected!("avx512f")).map(|_| Self(()))
    }

    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx512f,avx2,bmi1,bmi2,popcnt")]
        fn compiled<K: Kernel>(set: Avx512, kernel: K) -> K::Output {
            kernel.run(set)
        }
        // SAFETY: `self` comes from `detect`, which found these features.
        unsafe { compiled(self, kernel) }
    }
}

impl Sieve for Avx512 {
    #[inline(always)]
    fn sift<W: Word, const N: usize>(self, from: [&[W]; N], mut to: [&mut [W]; N]) -> usize {
        let (rows, halves) = (checked_rows(&from, &to), size_of::<W>() / 4);
        let mut kept = 0;
        for row in (0..rows).step_by(16 / halves) {
            // SAFETY: `self` proves the features. A whole vector starts at `row` in every column,
            // by `checked_rows`, and so at `kept`, which never passes `row`.
            unsafe {
                let keys = _mm512_loadu_si512(from[0].as_ptr().add(row).cast());
                let live = match halves {
                    1 => _mm512_test_epi32_mask(keys, keys),
                    _ => u16::from(_mm512_test_epi64_mask(keys, keys)),
                };
                for (from, to) in from.iter().zip(&mut to) {
                    let words = _mm512_loadu_si512(from.as_ptr().add(row).cast());
                    let words = match halves {
                        1 => _mm512_maskz_compress_epi32(live, words),
                        _ => _mm512_maskz_compress_epi64(live as u8, words),
                    };
                    _mm512_storeu_si512(to.as_mut_ptr().add(kept).cast(), words);
                }
                kept += live.count_ones() as usize;
            }
        }
        kept
    }
}

/// The rows to sift, once it is sure that they fill whole vectors and fit in every column.
#[inline(always)]
fn checked_rows<W, const N: usize>(from: &[&[W]; N], to: &[&mut [W]; N]) -> usize {
    let rows = from[0].len();
    assert!(rows.is_multiple_of(GROUP) && matches!(size_of::<W>(), 4 | 8));
    assert!(from.iter().zip(to).all(|(from, to)| from.len() >= rows && to.len() >= rows));
    rows
}
